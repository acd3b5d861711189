// Loads the Rust core: a binary built in this folder wins over the prebuilt platform package.
import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { fileURLToPath } from 'node:url'
import type * as Binding from '../../binding.js'
import { codedError } from './errors.js'

const require = createRequire(import.meta.url)

function platformName(): string {
  const name = `${process.platform}-${process.arch}`
  if (process.platform === 'win32') return `${name}-msvc`
  if (process.platform !== 'linux') return name
  // process.report knows the C library too, but takes far longer to ask.
  const maps = existsSync('/proc/self/maps') ? readFileSync('/proc/self/maps', 'latin1') : ''
  return `${name}-${maps.includes('/ld-musl-') ? 'musl' : 'gnu'}`
}

function load(): typeof Binding {
  const platform = platformName()
  const local = fileURLToPath(new URL(`../../retake.${platform}.node`, import.meta.url))
  const prebuilt = `dsh-retake-${platform}`
  try {
    return require(existsSync(local) ? local : prebuilt) as typeof Binding
  } catch (cause) {
    throw codedError(
      'BINARY_MISSING',
      `dsh-retake cannot load its native core for ${platform}. Reinstall with optional dependencies enabled, ` +
        `or install ${prebuilt} at the same version, or build from source with "npm run build" (needs Rust).`,
      { cause },
    )
  }
}

export const native: typeof Binding = load()
