// The platforms that get a prebuilt binary. Each has a folder of its name under npm/.
import { join } from 'node:path'
import { root } from '../steps.mjs'

export interface Target {
  /** As plugin/core/native.ts spells it. */
  platform: string
  /** What cargo-zigbuild calls it. A suffix is the oldest glibc that the binary runs on. */
  triple: string
  rustFlags?: string
  /** conda-forge has no standard library for it. */
  buildsStd?: boolean
}

// Without a name of its own, a Mach-O library records the path it was built at.
const macFlags = '-C link-arg=-Wl,-install_name,@rpath/retake.node'

export const targets: Target[] = [
  { platform: 'linux-x64-gnu', triple: 'x86_64-unknown-linux-gnu.2.17' },
  { platform: 'linux-arm64-gnu', triple: 'aarch64-unknown-linux-gnu.2.17' },
  {
    platform: 'linux-x64-musl',
    triple: 'x86_64-unknown-linux-musl',
    rustFlags: '-C target-feature=-crt-static',
    buildsStd: true,
  },
  { platform: 'darwin-arm64', triple: 'aarch64-apple-darwin', rustFlags: macFlags },
  { platform: 'darwin-x64', triple: 'x86_64-apple-darwin', rustFlags: macFlags },
  // Microsoft's linker runs only on Windows. A MinGW build loads in the same Node.
  { platform: 'win32-x64-msvc', triple: 'x86_64-pc-windows-gnu', buildsStd: true },
]

export const binaryOf = (platform: string): string => join(root, 'npm', platform, `retake.${platform}.node`)

/** The targets named on a command line, or all of them. */
export function chooseTargets(names: string[]): Target[] {
  if (names.length === 0) return targets
  return names.map(name => {
    const target = targets.find(({ platform }) => platform === name)
    if (!target)
      throw new Error(`unknown platform ${name}; choose from ${targets.map(({ platform }) => platform).join(', ')}`)
    return target
  })
}
