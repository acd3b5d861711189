import assert from 'node:assert/strict'
import { mkdirSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { projectRoot, writeFiles } from '../support/files.ts'
import { run } from '../support/programs.ts'
import { mainTarball, npmInstall, readJson, registryOf } from './release.ts'

const compilerOptions = {
  strict: true,
  exactOptionalPropertyTypes: true,
  noEmit: true,
  module: 'nodenext',
  target: 'es2023',
}

const LIBRARY_USER = `
import { fingerprint, openWorkspace, prove, redact } from 'dsh-retake'

const workspace = await openWorkspace({ root: '.' })
const { id } = await workspace.capture({ note: fingerprint('{}') })
export const kept: string[] = (await workspace.restore(id, { exact: true })).kept
export const count: number = redact('text').count
export const isProven = (await prove({ cwd: '.', command: ['npm', 'test'] })).verdict === 'proven'

// @ts-expect-error
await workspace.restore(id, { file: ['a'] })
// @ts-expect-error
await prove({ cwd: '.', command: 'npm test' })
`

async function compiles(t, source, { borrowed, ...options }) {
  const cwd = await npmInstall(await registryOf(t), [mainTarball])
  for (const name of borrowed) {
    mkdirSync(dirname(join(cwd, 'node_modules', name)), { recursive: true })
    symlinkSync(join(projectRoot, 'node_modules', name), join(cwd, 'node_modules', name))
  }
  writeFiles(cwd, {
    'user.ts': source,
    'tsconfig.json': JSON.stringify({ compilerOptions: { ...compilerOptions, ...options } }),
  })
  const { code, stdout, stderr } = await run(
    [process.execPath, join(projectRoot, 'node_modules', 'typescript', 'bin', 'tsc')],
    { cwd },
  )
  // Faults inside the host's own typings are not ours to mend.
  const faults = (stdout + stderr).split('\n').filter(line => /^\S/.test(line))
  assert.deepEqual(
    faults.filter(line => !/^[^(]*node_modules\/@deepseek-ai\//.test(line)),
    [],
  )
  assert.equal(code === 0, faults.length === 0)
}

test('the library compiles in a strict project with no DSH, and misuse does not', t =>
  compiles(t, LIBRARY_USER, { borrowed: [], types: [] }))

test('every typed entry compiles in a strict project that has the host', t => {
  const entries = Object.entries(readJson(projectRoot, 'package.json').exports).filter(([, target]) => target.types)
  const source = entries
    .map(([path], number) => `export * as entry${number} from 'dsh-retake${path.slice(1)}'\n`)
    .join('')
  return compiles(t, source, { borrowed: ['@deepseek-ai', '@types/node'], types: ['node'] })
})
