// What the two quotas may take, and what they never do.
import assert from 'node:assert/strict'
import { randomBytes } from 'node:crypto'
import { rmSync } from 'node:fs'
import { test } from 'node:test'
import { retake } from '../support/programs.ts'
import { diskBytes, picture, reasons, setUp } from './support.mjs'

const ids = records => records.map(record => record.id)

/** One checkpoint before each step of a turn. */
async function turnOf({ store, write }, turn, edits, sessionId = 's') {
  const records = []
  for (const [index, edit] of edits.entries()) {
    records.push(await store.capture({ sessionId, kind: 'auto', turn, step: index + 1 }))
    write(edit)
  }
  return records
}

const counting = (count, from = 0) => Array.from({ length: count }, (_, index) => ({ a: String(from + index) }))

test('by default no count limits checkpoints', async () => {
  const workspace = setUp()
  const records = await turnOf(workspace, 1, counting(120))
  assert.deepEqual((await workspace.store.prune()).pruned, [])
  assert.deepEqual(ids(await workspace.store.list()), ids(records))
})

test('maxSnapshots thins steps, spares the starts of the session and its turns and a note, and leaves gaps', async () => {
  const workspace = setUp({}, { maxSnapshots: 2 })
  const { store, write, cli } = workspace
  const one = await turnOf(workspace, 1, counting(4))
  const noted = await store.capture({ sessionId: 's', turn: 1, step: 5, note: 'works' })
  write({ a: 'later' })
  const two = await turnOf(workspace, 2, counting(5, 10))
  const kept = await store.list()
  assert.deepEqual(ids(kept), ids([one[0], noted, two[0], two[3], two[4]]))
  assert.deepEqual(
    kept.map(record => record.prunedBefore),
    [undefined, 3, undefined, 2, undefined],
  )
  assert.match((await cli(['list'])).stdout, /3 checkpoints pruned[^]*2 checkpoints pruned/)
})

test('repeated captures of an unchanged tree evict nothing', async () => {
  const workspace = setUp({}, { maxSnapshots: 3 })
  const records = await turnOf(workspace, 1, counting(3))
  workspace.write({ a: '1' })
  for (let count = 0; count < 10; count++) await workspace.store.capture({ sessionId: 's', turn: 1, kind: 'guard' })
  await workspace.store.prune()
  assert.deepEqual(ids(await workspace.store.list()).slice(0, 3), ids(records))
})

test('the byte quota takes the large files of older steps, which keep their other files', async () => {
  const workspace = setUp({ large: randomBytes(300_000), a: 'start' }, { maxSnapshotBytes: 1_500_000 })
  const { store, root, read, cli } = workspace
  const start = picture(root)
  const records = await turnOf(
    workspace,
    1,
    counting(10).map(edit => ({ ...edit, large: randomBytes(300_000) })),
  )
  const kept = await store.list()
  assert.deepEqual([ids(kept), kept.map(({ evicted = 0 }) => evicted)], [ids(records), [0, 1, 1, 1, 1, 1, 1, 0, 0, 0]])
  assert.ok(diskBytes(workspace.snapshotDir) < 1_510_000)
  assert.match((await cli(['list'])).stdout, /no longer held/)

  const large = picture(root).large
  const { skipped } = await store.restore(records[3].id)
  assert.deepEqual([reasons(skipped), read('a'), picture(root).large], [{ large: 'evicted' }, '2', large])
  await store.restore(records[0].id)
  assert.deepEqual(picture(root), start)
})

test('what must stay is kept above the quota, with a warning, and no small record is dropped for it', async () => {
  const workspace = setUp({ large: randomBytes(300_000), notes: 'draft' }, { maxSnapshotBytes: 200_000 })
  const { store, root, at, write } = workspace
  const records = await turnOf(workspace, 1, counting(8))
  const before = picture(root)
  const beforeDamage = await store.capture({ sessionId: 's', turn: 1 })
  rmSync(at('notes'))
  write({ large: randomBytes(300_000) })
  const damaged = await store.capture({ sessionId: 's', turn: 1 })
  assert.deepEqual([damaged.warnings.map(({ code }) => code), (await store.prune()).pruned], [['LIMIT_EXCEEDED'], []])
  assert.deepEqual(ids(await store.list()), ids([...records, beforeDamage, damaged]))
  await store.restore(beforeDamage.id)
  assert.deepEqual(picture(root), before)
})

test('a restore prunes neither its target nor its guard', async () => {
  const workspace = setUp()
  const records = await turnOf(workspace, 1, counting(6))
  workspace.settings.maxSnapshots = 1
  const { guard } = await workspace.store.restore(records[2].id, { label: { sessionId: 's', turn: 1 } })
  assert.deepEqual(
    [ids(await workspace.store.list()), workspace.read('a')],
    [[records[0].id, records[2].id, records[5].id, guard], '1'],
  )
})

test('many closed sessions do not outgrow the quota, and an open one keeps its start', async () => {
  const { store, write } = setUp({}, { maxSnapshotBytes: 1_600_000 })
  for (let session = 0; session < 25; session++) {
    write({ large: randomBytes(100_000) })
    await store.capture({ sessionId: String(session), turn: 1, step: 1, liveSessions: ['0'] })
  }
  const records = await store.list()
  assert.ok((await store.status()).usedBytes <= 1_600_000)
  assert.deepEqual([records.length, [records[0], ...records.slice(-10)].filter(({ evicted }) => evicted)], [25, []])
})

test('a bisection does not test a state that has lost a large file', async () => {
  const workspace = setUp({ a: 'good' }, { maxSnapshotBytes: 1024 })
  const records = await turnOf(
    workspace,
    1,
    ['good', 'bad', 'bad', 'bad'].map(a => ({ a, large: randomBytes(100_000) })),
  )
  const check = [process.execPath, '-e', 'process.exit(+(fs.readFileSync("a", "utf8") !== "good"))']
  const { stdout } = await retake(['checkpoint', 'bisect', ...workspace.place, '--', ...check])
  assert.match(stdout, new RegExp(`${records[1].id.slice(0, 8)}.*no longer holds all its files and was not tested`))
})
