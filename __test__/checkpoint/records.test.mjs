// Records, merging and pruning.
import assert from 'node:assert/strict'
import { randomBytes } from 'node:crypto'
import { test } from 'node:test'
import { listWorkspaces, openStore } from '../support/store.mjs'
import { diskBytes, setUp } from './support.mjs'

const ids = records => records.map(record => record.id)

async function captureEach({ store, write }, contents, request = {}) {
  const records = []
  for (const content of contents) {
    write({ a: content })
    records.push(await store.capture(request))
  }
  return records
}

test('an unchanged capture takes over the previous record, and its note is kept', async () => {
  const { store } = setUp({ a: '1' })
  const first = await store.capture({
    sessionId: 's',
    kind: 'auto',
    turn: 1,
    step: 1,
    stepEndSeq: 4,
    calls: [{ name: 'bash' }],
  })
  const noted = await store.capture({ sessionId: 's', turn: 2, step: 1, note: '😀'.repeat(501) })
  assert.deepEqual(
    [noted.id, noted.merged, noted.kind, noted.turn, noted.stepEndSeq],
    [first.id, true, 'manual', 2, undefined],
  )
  assert.deepEqual([noted.note, noted.since], ['😀'.repeat(500), { time: first.time, turn: 1, step: 1, stepEndSeq: 4 }])

  for (const request of [
    { note: 'second' },
    { kind: 'auto' },
    { config: { a: 1 } },
    { config: { a: 1 }, kind: 'guard' },
    { config: { a: 1 } },
  ]) {
    const { merged, unchanged } = await store.capture({ sessionId: 's', ...request })
    assert.deepEqual([merged, unchanged], [false, true])
  }
  const updated = await store.update(first.id, { prompt: 'half \ud83d', calls: [{ name: 'edit' }] })
  assert.deepEqual([updated.prompt, updated.calls], ['half \ufffd', [{ name: 'bash' }, { name: 'edit' }]])
  assert.equal(await store.update('gone', {}), undefined)
})

test('a manual checkpoint keeps its place in the conversation', async () => {
  const { store } = setUp({ a: '1' })
  const manual = await store.capture({ sessionId: 's', sessionBoundary: 4 })
  const captureAt = async sessionBoundary =>
    (await store.capture({ sessionId: 's', kind: 'auto', sessionBoundary })).merged
  assert.deepEqual(
    [await captureAt(4), await captureAt(9), (await store.find(manual.id)).sessionBoundary],
    [true, false, 4],
  )
})

test('an id is a unique prefix in either case, and never a path', async () => {
  const workspace = setUp()
  const records = await captureEach(
    workspace,
    Array.from({ length: 17 }, (_, index) => String(index)),
    { sessionId: 's' },
  )
  const { store } = workspace
  assert.equal((await store.find(records[0].id.slice(0, 13).toUpperCase())).id, records[0].id)
  const [shared, candidates] = Object.entries(Object.groupBy(ids(records), id => id[0])).find(
    ([, group]) => group.length > 1,
  )
  await assert.rejects(store.find(shared), { code: 'AMBIGUOUS_ID', details: { candidates, name: shared } })
  await assert.rejects(store.find(records[0].id, { sessionId: 'other' }), { code: 'NOT_FOUND' })
  for (const id of ['../..', '%', '公']) await assert.rejects(store.restore(id), { code: 'NOT_FOUND' })
  await assert.rejects(store.restore(''), { code: 'INVALID_ARGUMENT' })
})

test('pruning gives space back, and what stays is whole', async () => {
  const workspace = setUp({ shared: randomBytes(300_000) })
  const records = await captureEach(
    workspace,
    Array.from({ length: 5 }, () => randomBytes(1_000_000)),
  )
  const before = diskBytes(workspace.snapshotDir)
  const { pruned, freedBytes } = JSON.parse((await workspace.cli(['prune', '--max-snapshots', '1', '--json'])).stdout)
  assert.deepEqual(pruned, [{ ids: ids(records.slice(0, 3)), reason: 'maxSnapshots' }])
  assert.ok(freedBytes > 2_900_000 && diskBytes(workspace.snapshotDir) === before - freedBytes)
  assert.equal((await workspace.cli(['verify'])).code, 0)

  await workspace.store.clear()
  assert.ok(diskBytes(workspace.snapshotDir) < 100_000)
  assert.ok((await workspace.store.capture()).addedBytes > 1_300_000)
})

test("a pin holds against another process's pruning until it is released", async () => {
  const workspace = setUp()
  const records = await captureEach(workspace, ['1', '2', '3'])
  const release = await workspace.store.pin(records[0].id)
  await workspace.cli(['prune', '--max-snapshots', '1'])
  assert.deepEqual(await workspace.store.clear(), ids(records.slice(1)))
  release()
  assert.deepEqual(await workspace.store.clear(), [records[0].id])
})

test("the command line keeps the plugin's quota", async () => {
  const workspace = setUp({}, { maxSnapshots: 3 })
  await captureEach(workspace, ['0', '1', '2', '3'])
  workspace.write({ a: '4' })
  await workspace.cli(['create'])
  assert.equal((await workspace.store.list()).length, 3)
})

test('calls run in order, workspaces are listed, and a closed store refuses', async () => {
  const { root, snapshotDir } = setUp({ a: '1' })
  const store = openStore({ root, snapshotDir })
  const [{ id }, listed] = await Promise.all([store.capture(), store.list(), store.close()])
  assert.deepEqual([ids(listed), await listWorkspaces(snapshotDir)], [[id], [root]])
  await assert.rejects(store.list(), { code: 'CLOSED' })
})
