// `npm run lint:platforms` lints what Linux never runs: the Windows and macOS code, and the GitHub workflow.
import { delimiter, join } from 'node:path'
import { root, run } from '../steps.mjs'
import { actionlint, crossRust } from './tools.ts'

const withPath = (folder: string): NodeJS.ProcessEnv => ({ PATH: [folder, process.env.PATH].join(delimiter) })

run('actionlint', [], withPath(actionlint()))

const triples = ['x86_64-pc-windows-msvc', 'aarch64-apple-darwin']
// Nothing is linked, so SQLite and zstd need no C compiler for these systems.
const noCompiler = join(import.meta.dirname, 'no-compiler.sh')
const compilers = triples.flatMap(triple => ['CC', 'AR'].map(tool => [`${tool}_${triple}`, noCompiler]))
run(
  'cargo',
  [
    'clippy',
    '--quiet',
    '--locked',
    '--keep-going',
    ...triples.flatMap(triple => ['--target', triple]),
    '--',
    '-D',
    'warnings',
  ],
  {
    ...withPath(crossRust()),
    ...Object.fromEntries(compilers),
    CARGO_TARGET_DIR: join(root, 'target', 'check'),
  },
)
