import assert from 'node:assert/strict'
import { globSync, readFileSync } from 'node:fs'
import { join, sep } from 'node:path'
import { test } from 'node:test'
import { projectRoot } from './support/files.ts'

/** From the ground up, as in docs/architecture.md. */
const LAYERS = [
  [
    'error',
    'ecosystem',
    'cancel',
    'progress',
    'terminal',
    'wording',
    'workers',
    'json',
    'redact',
    'lock',
    'fs',
    'process',
    'git',
  ],
  ['cassette', 'checkpoint', 'scratch'],
  ['proof', 'bisect', 'doctor'],
  ['present'],
  ['cli', 'wire'],
]
const layerOf = module => LAYERS.findIndex(layer => layer.includes(module))

/** The modules of the core that each of them imports. */
function imports() {
  const found = new Map()
  for (const file of globSync('**/*.rs', { cwd: join(projectRoot, 'src') }).filter(file => file !== 'lib.rs')) {
    const module = file.split(sep)[0].replace('.rs', '')
    const source = readFileSync(join(projectRoot, 'src', file), 'utf8')
    const names = [...source.matchAll(/crate::(\{[^;]*|\w+)/g)].flatMap(([, used]) => used.match(/\w+/g))
    const others = names.filter(name => name !== module && layerOf(name) !== -1)
    found.set(module, new Set([...(found.get(module) ?? []), ...others]))
  }
  return found
}

test('a Rust module imports nothing from a layer above its own, and no two import each other', () => {
  const graph = imports()
  assert.deepEqual([...graph.keys()].toSorted(), LAYERS.flat().toSorted())
  const visit = (module, path) => {
    assert.ok(!path.includes(module), `a cycle: ${[...path, module].join(' → ')}`)
    for (const used of graph.get(module)) {
      assert.ok(layerOf(used) <= layerOf(module), `${module} imports ${used}`)
      visit(used, [...path, module])
    }
  }
  for (const module of graph.keys()) visit(module, [])
  assert.ok(!graph.get('wire').has('cli'))
})

test('of the binding, only the entry of the commands imports the command line', () => {
  const files = globSync('binding/src/*.rs', { cwd: projectRoot })
  const importers = files.filter(file => /retake_core::cli\b/.test(readFileSync(join(projectRoot, file), 'utf8')))
  assert.deepEqual(importers, [join('binding', 'src', 'command_line.rs')])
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
