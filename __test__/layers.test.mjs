import assert from 'node:assert/strict'
import { globSync, readFileSync } from 'node:fs'
import { join, sep } from 'node:path'
import { test } from 'node:test'
import { projectRoot } from './support/files.ts'

/** From the ground up, as in docs/architecture.md. */
const ROWS = [
  ['error', 'cancel', 'terminal', 'json', 'redact', 'lock', 'fs', 'process', 'git'],
  ['cassette', 'checkpoint', 'scratch'],
  ['repro', 'bisect', 'doctor'],
  ['cli', 'bindings'],
]
const rowOf = module => ROWS.findIndex(row => row.includes(module))

test('a Rust module imports nothing from a row above its own, and only bindings name napi', () => {
  const files = globSync('**/*.rs', { cwd: join(projectRoot, 'src') }).filter(file => file !== 'lib.rs')
  assert.ok(files.length > 0)
  for (const file of files) {
    const module = file.split(sep)[0].replace('.rs', '')
    const source = readFileSync(join(projectRoot, 'src', file), 'utf8')
    assert.notEqual(rowOf(module), -1, `${module} is in no row`)
    for (const [, used] of source.matchAll(/crate::(\{[^;]*|\w+)/g)) {
      for (const name of used.match(/\w+/g)) assert.ok(rowOf(name) <= rowOf(module), `${file} imports ${name}`)
    }
    assert.ok(module === 'bindings' || !/\bnapi(_derive)?::/.test(source), `${file} names napi`)
  }
})

test("the plugin's core and its host adapter import no job", () => {
  const files = globSync('plugin/{core,host}/*.ts', { cwd: projectRoot })
  assert.ok(files.length > 0)
  for (const file of files) {
    for (const [, path] of readFileSync(join(projectRoot, file), 'utf8').matchAll(
      /(?:from |import\(?)'\.\.\/([^']*)'/g,
    )) {
      assert.match(path, /^core\/|^\.\.\/binding\.js$/, file)
    }
  }
})
