// kill -9, and several processes on one workspace.
import assert from 'node:assert/strict'
import { randomBytes } from 'node:crypto'
import { existsSync, rmSync, statSync } from 'node:fs'
import { test } from 'node:test'
import { finished, git, retakeBin, start, tempRepo } from '../support/programs.ts'
import { linuxOnly, manyFiles, picture, setUp, until } from './support.mjs'

/** Kills the command as soon as `isUnderWay`, and says whether that was before it ended. */
async function kill({ place }, args, isUnderWay) {
  const child = start([process.execPath, retakeBin, 'checkpoint', ...args, ...place])
  const ended = finished(child)
  await until(() => child.exitCode !== null || isUnderWay())
  child.kill('SIGKILL')
  return (await ended).code === null
}

const isWriting = database => (statSync(`${database}-journal`, { throwIfNoEntry: false })?.size ?? 0) > 0

test('a killed capture wrote nothing in the workspace, and needs no clean-up', async () => {
  const w = setUp(tempRepo({ a: '1' }))
  git(w.root, '-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', tempRepo({ b: '1' }), 'sub')
  const first = await w.store.capture()
  w.write(manyFiles(30, () => randomBytes(1_000_000)))
  const before = picture(w.root, { git: true })
  // Once as it begins, and once when it has spilled into the database.
  await kill(w, ['create'], () => isWriting(w.database()))
  await kill(w, ['create'], () => statSync(w.database()).size > 1_000_000)
  assert.deepEqual(picture(w.root, { git: true }), before)

  const records = await w.store.list()
  assert.equal(records[0].id, first.id)
  for (const record of records.slice(1)) assert.equal(record.files, first.files + 30)
  const { id, warnings } = await w.store.capture()
  w.write({ 'd1/f1': '', 'sub/b': '' })
  await w.store.restore(id)
  assert.deepEqual([picture(w.root, { git: true }), warnings, (await w.cli(['verify'])).code], [before, [], 0])
})

test('a capture killed while it creates the store leaves one that opens', async () => {
  const w = setUp({ a: '1' })
  await kill(w, ['create'], () => {
    try {
      return existsSync(w.database())
    } catch {
      return false
    }
  })
  assert.deepEqual((await w.store.capture()).warnings, [])
})

/** A workspace whose restore was killed after its first write. */
async function interrupted() {
  const w = setUp({ a: 'old', 'b/deleted': 'old', ...manyFiles(800, index => `old ${index}`.repeat(500)) })
  const target = picture(w.root)
  const { id } = await w.store.capture()
  for (;;) {
    w.write({ a: 'new', newer: 'new', ...manyFiles(800, index => `new ${index}`) })
    rmSync(w.at('b'), { recursive: true })
    const spoiled = picture(w.root)
    await kill(w, ['restore', id, '--yes'], () => existsSync(w.at('b/deleted')))
    if ((await w.store.status()).interrupted) return { ...w, id, target, spoiled }
  }
}

test('a killed restore leaves only whole files, is reported, and can be finished', linuxOnly, async () => {
  const { store, root, cli, id, target, spoiled } = await interrupted()
  const now = picture(root)
  for (const path of Object.keys({ ...spoiled, ...now }))
    assert.ok(now[path] && [target[path], spoiled[path]].includes(now[path]), path)

  assert.match((await cli(['list'])).stderr, /was interrupted[^]*recover finish[^]*recover undo/)
  await store.clear()
  assert.equal((await store.capture()).interrupted.target, id)
  assert.equal((await cli(['recover', 'finish', '--yes'])).code, 0)
  assert.deepEqual(picture(root), { ...spoiled, ...target })
  await assert.rejects(store.recover('finish'), { code: 'NOT_FOUND' })
})

test('a killed restore can be undone, keeping what was done since', async () => {
  const { store, root, at, read, write, spoiled } = await interrupted()
  write({ a: 'since', since: 'since' })
  const { guard } = await store.recover('undo')
  rmSync(at('since'))
  assert.deepEqual([picture(root), (await store.status()).interrupted], [spoiled, undefined])
  await store.restore(guard)
  assert.equal(read('a'), 'since')
})

test('restoring one file does not hide that an earlier restore was killed', async () => {
  const { store, root, id, target, spoiled } = await interrupted()
  const before = (await store.status()).interrupted
  await store.restore(id, { files: ['a'] })
  assert.deepEqual((await store.status()).interrupted, before)
  await store.recover('finish')
  assert.deepEqual(picture(root), { ...spoiled, ...target })
})

test('a cancelled restore says that it stopped partway, and a plain restore ends it', async () => {
  const { store, root, read, write } = setUp({ a: 'old', ...manyFiles(600, () => 'old') })
  const before = picture(root)
  const { id } = await store.capture()
  let outcome
  while (!(outcome instanceof Error)) {
    write({ a: 'new', ...manyFiles(600, () => 'new') })
    const controller = new AbortController()
    const restoring = store.restore(id, { signal: controller.signal }).catch(error => error)
    await until(() => read('a') === 'old')
    controller.abort()
    outcome = await restoring
  }
  assert.deepEqual(
    [outcome.code, outcome.details],
    ['CANCELLED', { guard: (await store.status()).interrupted.guard, interrupted: true }],
  )
  await store.restore(id)
  assert.deepEqual([picture(root), (await store.status()).interrupted], [before, undefined])
})

test('a killed prune leaves every listed checkpoint whole', async () => {
  const w = setUp()
  for (let step = 0; step < 6; step++) {
    w.write(manyFiles(4, () => randomBytes(1_000_000)))
    await w.store.capture()
  }
  await kill(w, ['prune', '--max-snapshots', '1'], () => isWriting(w.database()))
  const { ok, checkpoints } = JSON.parse((await w.cli(['verify', '--json'])).stdout)
  assert.ok(ok && [1, 6].includes(checkpoints))
})

test('processes that capture, restore and prune at once each get a complete result', async () => {
  const w = setUp(manyFiles(200, String))
  const before = picture(w.root)
  const created = await Promise.all([1, 2, 3, 4].map(() => w.cli(['create', '--json'])))
  const records = created.map(({ stdout }) => JSON.parse(stdout))
  assert.deepEqual(
    records.map(record => record.files),
    [200, 200, 200, 200],
  )

  w.write(manyFiles(200, () => 'edited'))
  const edited = await w.store.capture()
  const commands = [
    ['restore', records[0].id, '--yes'],
    ['create'],
    ['prune'],
    ['restore', records[1].id, '--yes'],
    ['create'],
  ]
  for (const { code, stderr } of await Promise.all(commands.map(args => w.cli(args))))
    assert.deepEqual([code, stderr], [0, ''])
  assert.deepEqual(picture(w.root), before)
  assert.deepEqual(new Set((await w.store.list()).map(record => record.tree)), new Set([records[0].tree, edited.tree]))
})
