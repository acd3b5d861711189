// Builds the core for any target on Linux x64, with Zig as the C compiler and linker.
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { root, run } from '../steps.mjs'
import { binaryOf, type Target } from './targets.ts'
import { crossRust, zigbuild } from './tools.ts'

const buildFolder = join(root, 'target', 'cross')

/** Leaves the binary in the target's folder under npm/. */
export function compile({ platform, triple, rustFlags = '', buildsStd }: Target): void {
  const rust = crossRust()
  run(
    join(rust, 'cargo'),
    ['zigbuild', '--release', '--locked', '--target', triple, ...(buildsStd ? ['-Zbuild-std'] : [])],
    {
      PATH: [rust, zigbuild(), process.env.PATH].join(delimiter),
      CARGO_TARGET_DIR: buildFolder,
      RUSTC: join(rust, 'rustc'),
      RUSTC_BOOTSTRAP: '1',
      RUSTFLAGS: rustFlags,
      MACOSX_DEPLOYMENT_TARGET: '11.0',
      LIBNODE_PATH: emptyLibnode(),
    },
  )
  const library = platform.startsWith('win32')
    ? 'dsh_retake.dll'
    : platform.startsWith('darwin')
      ? 'libdsh_retake.dylib'
      : 'libdsh_retake.so'
  copyFileSync(join(buildFolder, triple.split('.')[0]!, 'release', library), binaryOf(platform))
}

/** napi's build script insists on a libnode for MinGW, although it finds Node's symbols at run time. */
function emptyLibnode(): string {
  const folder = join(buildFolder, 'libnode')
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'libnode.dll'), '')
  writeFileSync(join(folder, 'libnode.a'), '!<arch>\n')
  return folder
}
