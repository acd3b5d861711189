// Loads the Rust core: a binary built in this folder wins over the prebuilt platform package.
import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { fileURLToPath } from 'node:url'
import type * as Binding from '../../binding.js'
import { codedError, isCodedError } from './errors.js'

const PREBUILT = ['linux-x64-gnu', 'linux-arm64-gnu', 'linux-x64-musl', 'darwin-arm64', 'darwin-x64', 'win32-x64-msvc']
const FROM_SOURCE =
  'build it from source: with Rust installed, run "npm run build" and "npm pack" in a clone, and install that tarball'

const require = createRequire(import.meta.url)
const versionOf = (manifest: string): string => (require(manifest) as { version: string }).version

function platformName(): string {
  const name = `${process.platform}-${process.arch}`
  if (process.platform === 'win32') return `${name}-msvc`
  if (process.platform !== 'linux') return name
  // process.report knows the C library too, but takes far longer to ask.
  const maps = existsSync('/proc/self/maps') ? readFileSync('/proc/self/maps', 'latin1') : ''
  return `${name}-${/\/ld-musl-|-linux-musl\/libc\.so/.test(maps) ? 'musl' : 'gnu'}`
}

/** The platform package, which must come from the same release: the calls between the two are private and may change. */
function prebuiltPackage(platform: string): string {
  if (!PREBUILT.includes(platform))
    throw codedError('BINARY_MISSING', `dsh-retake has no prebuilt core for ${platform}; ${FROM_SOURCE}`)
  const name = `dsh-retake-${platform}`
  const wanted = versionOf('../../package.json')
  let found: string
  try {
    found = versionOf(`${name}/package.json`)
  } catch (cause) {
    if (!isCodedError(cause) || cause.code !== 'MODULE_NOT_FOUND') throw cause
    const why = 'optional dependencies were left out, or node_modules was installed on another system'
    throw codedError(
      'BINARY_MISSING',
      `the native core of dsh-retake is not installed (${why}); install ${name}@${wanted}, or ${FROM_SOURCE}`,
    )
  }
  if (found === wanted) return name
  throw codedError(
    'BINARY_UNUSABLE',
    `${name} is at ${found} but dsh-retake is at ${wanted}; install ${name}@${wanted}`,
  )
}

function load(): { native: typeof Binding; file: string } {
  const platform = platformName()
  const local = fileURLToPath(new URL(`../../retake.${platform}.node`, import.meta.url))
  const binary = existsSync(local) ? local : prebuiltPackage(platform)
  try {
    return { native: require(binary) as typeof Binding, file: require.resolve(binary) }
  } catch (cause) {
    const [reason] = (cause as Error).message.split('\n')
    throw codedError(
      'BINARY_UNUSABLE',
      `cannot load the native core of dsh-retake (${reason}); install it again, or ${FROM_SOURCE}`,
      { cause },
    )
  }
}

export const { native, file: nativeFile } = load()
