import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Store } from '../../dist/checkpoint/store.js'
import { tempDir, writeFiles } from '../support/files.ts'

test('a queued checkpoint does not share a scan that a restore with no guard has outdated', async () => {
  const root = tempDir(Object.fromEntries(Array.from({ length: 2000 }, (_, at) => [`f${at}`, 'old'])))
  // Nothing is watched where every file has to be read.
  const store = new Store({ root, snapshotDir: tempDir(), settings: () => ({ verifyByHash: true }) })
  const capture = async look =>
    (await store.call('captureInHost', { capture: { label: { kind: 'mutation' } }, look })).captured
  const first = await capture({ waitedMs: 0 })
  writeFiles(root, { f0: 'new' })
  assert.notEqual((await capture({ waitedMs: 0 })).tree, first.tree)
  await store.call('restore', { id: first.id, selection: {}, options: { guard: 'off' } })
  assert.equal((await capture({ waitedMs: 60_000 })).tree, first.tree)
})
