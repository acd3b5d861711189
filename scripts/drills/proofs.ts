// A checkout with a fix to prove, and all that a proof must leave as it found it.
import assert from 'node:assert/strict'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { writeFiles } from '../../__test__/support/files.ts'
import { git, tempRepo } from '../../__test__/support/programs.ts'
import { contents, type Contents } from './trees.ts'

/** It leaves a process behind, in a session of its own, as a test that starts a server can. */
const TEST = `
require('node:child_process').spawn('sleep', ['600'], { detached: true, stdio: 'ignore' }).unref()
require('node:test')('adds', () => require('node:assert').equal(require('./add.cjs')(1, 2), 3))
`
export const PROVE = ['--repeat', '1', '--', process.execPath, '--test']

export function fixedCheckout(): string {
  const others = Object.fromEntries(
    Array.from({ length: 300 }, (_, number) => [`docs/${number % 9}/${number}.md`, `page ${number}\n`]),
  )
  const checkout = tempRepo({ ...others, 'add.cjs': 'module.exports = (a, b) => a - b\n' })
  writeFiles(checkout, { 'add.cjs': 'module.exports = (a, b) => a + b\n', 'add.test.cjs': TEST })
  git(checkout, 'add', 'add.cjs')
  return checkout
}

/** `before` holds `.git` too, so this covers HEAD, the index, objects and the list of worktrees. */
export function assertTidy(checkout: string, before: Contents, store: string): void {
  assert.deepEqual(contents(checkout), before, 'the checkout or its .git has changed')
  const list = (folder: string): string[] =>
    existsSync(folder) ? readdirSync(folder).map(name => join(folder, name)) : []
  assert.deepEqual(
    list(join(store, 'runs'))
      .map(run => join(run, 'work'))
      .filter(existsSync),
    [],
    'working folders were left',
  )
  const owners = list(join(store, 'locks')).filter(path => path.endsWith('.json'))
  assert.deepEqual(
    owners.map(path => readFileSync(path, 'utf8')),
    [],
    'a lock was left',
  )
}
