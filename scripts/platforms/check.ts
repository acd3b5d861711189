// `npm run lint:platforms` lints what Linux never runs: the Windows and macOS code, and the GitHub workflow.
import { delimiter, join } from 'node:path'
import { root, run } from '../steps.mjs'
import { actionlint, crossRust } from './tools.ts'
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'

const withPath = (folder: string): NodeJS.ProcessEnv => ({ PATH: [folder, process.env.PATH].join(delimiter) })

run('actionlint', [], withPath(actionlint()))
// actionlint reads an action's own file only through a workflow that uses it from the same repository.
const example = readFileSync(join(root, 'examples/prove-a-fix.yml'), 'utf8')
for (const input of [example, example.replace('OWNER/dsh-retake@main', './')]) {
  const flags = ['-stdin-filename', join(root, '.github/workflows/ci.yml'), '-']
  execFileSync('actionlint', flags, {
    cwd: root,
    input,
    stdio: ['pipe', 'inherit', 'inherit'],
    env: { ...process.env, ...withPath(actionlint()) },
  })
}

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
