// Whose a store is, who can use it, and how it is removed.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import {
  chownSync,
  cpSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  truncateSync,
} from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { fixtures, tempDir, writeFiles } from '../support/files.ts'
import { git, retake, tempRepo } from '../support/programs.ts'
import { picture, posixOnly, reasons, setUp, sha256, sql, nextClockTick } from './support.mjs'
import { needs } from '../support/conditions.ts'

const ids = async ({ store }) => (await store.list()).map(({ id }) => id)

for (const [kind, make] of [
  ['repository', tempRepo],
  ['plain folder', tempDir],
]) {
  test(
    `checkpoints follow a ${kind} that is moved, and not a copy or a new project at the old path`,
    posixOnly,
    async () => {
      const old = setUp(make({ a: 'mine' }))
      const { id } = await old.store.capture()
      const [moved, copy] = ['moved', 'copy'].map(name => setUp(join(tempDir(), name), {}, old.snapshotDir))
      cpSync(old.root, copy.root, { recursive: true })
      assert.deepEqual(await ids(copy), [])
      renameSync(old.root, moved.root)
      writeFiles(old.root, { other: 'project' })
      assert.deepEqual(await ids(old), [])
      moved.write({ a: 'changed' })
      await moved.store.restore(id)
      assert.equal(moved.read('a'), 'mine')
    },
  )
}

const STARTER = { LICENSE: 'MIT', '.gitignore': '.env', 'tsconfig.json': '{}', 'main.ts': 'export {}' }

function cloneOf(upstream, root = join(tempDir(), 'clone')) {
  git(upstream, 'clone', '-q', '.', root)
  return root
}

test(
  'a new clone at the old path keeps the checkpoints, and so does the project that was moved from there',
  posixOnly,
  async () => {
    const upstream = tempRepo(STARTER)
    const old = setUp(cloneOf(upstream))
    const { id } = await old.store.capture()
    const moved = setUp(join(tempDir(), 'moved'), {}, old.snapshotDir)
    renameSync(old.root, moved.root)
    cloneOf(upstream, old.root)
    await old.store.capture({ note: 'in the clone' })
    assert.deepEqual([(await ids(old))[0], (await ids(moved))[0]], [id, id])
  },
)

test(
  "neither another clone nor a project from the same template gets a deleted project's checkpoints",
  posixOnly,
  async () => {
    const upstream = tempRepo(STARTER)
    const older = cloneOf(upstream)
    const mine = setUp(cloneOf(upstream))
    const backup = join(tempDir(), 'backup')
    cpSync(mine.root, backup, { recursive: true, preserveTimestamps: true })
    await nextClockTick()
    const { id } = await mine.store.capture()
    rmSync(mine.root, { recursive: true })
    for (const other of [older, backup]) assert.deepEqual(await ids(setUp(other, {}, mine.snapshotDir)), [])
    renameSync(tempRepo(STARTER), mine.root)
    assert.deepEqual(await ids(mine), [])
    await assert.rejects(mine.store.find(id), { code: 'NOT_FOUND', message: /earlier project.*retake store attach/ })
  },
)

test('checkpoints follow a move to another disk, and the old path can still be brought back', posixOnly, async () => {
  const old = setUp(STARTER)
  await nextClockTick()
  const { id } = await old.store.capture()
  await nextClockTick()
  const moved = setUp(join(tempDir(), 'moved'), {}, old.snapshotDir)
  execFileSync('cp', ['-a', old.root, moved.root])
  rmSync(old.root, { recursive: true })
  assert.deepEqual([await ids(moved), (await old.store.restore(id)).restored], [[id], 4])
})

test('store clean spares a project that has left a link behind', posixOnly, async () => {
  const workspace = setUp(STARTER)
  const { id } = await workspace.store.capture()
  const moved = join(tempDir(), 'moved')
  renameSync(workspace.root, moved)
  symlinkSync(moved, workspace.root)
  await retake(['store', 'clean', '--yes', '--store', workspace.snapshotDir])
  assert.deepEqual(await ids(workspace), [id])
})

test('a deleted folder comes back, also after another project has had its path', posixOnly, async () => {
  const workspace = setUp(tempRepo({ a: 'mine' }))
  const { store, root, snapshotDir } = workspace
  const { id } = await store.capture()
  rmSync(root, { recursive: true })
  await store.restore(id)
  assert.equal(workspace.read('a'), 'mine')

  rmSync(root, { recursive: true })
  writeFiles(root, { other: 'project' })
  git(root, 'init', '-q')
  git(root, 'add', '-A')
  git(root, 'commit', '-qm', 'another')
  const fresh = await store.capture()
  assert.deepEqual(await ids(workspace), [fresh.id])
  const { stores } = JSON.parse((await retake(['store', 'list', '--json', '--store', snapshotDir])).stdout)
  const back = setUp(join(tempDir(), 'back'), {}, snapshotDir)
  const attached = await retake([
    'store',
    'attach',
    stores.find(({ standing }) => standing === 'replaced').id,
    back.root,
    '--store',
    snapshotDir,
  ])
  assert.equal(attached.code, 0, attached.stderr)
  await back.store.restore(id)
  assert.equal(back.read('a'), 'mine')
})

test('store clean asks, and removes only the stores of deleted workspaces and old proof runs', async () => {
  const env = { DSH_HOME: tempDir() }
  const [kept, deleted] = [tempRepo({ 'check.mjs': '' }), tempDir({ a: '1' })]
  for (const cwd of [kept, deleted]) await retake(['checkpoint', 'create'], { cwd, env })
  writeFiles(kept, { 'a.test.mjs': 'throw new Error("broken")' })
  await retake(['repro', 'run', '--stage', 'reproduce', '--', process.execPath, '--test'], { cwd: kept, env })
  rmSync(deleted, { recursive: true })
  const listed = async () => {
    const { stores, runs } = JSON.parse((await retake(['store', 'list', '--json'], { env })).stdout)
    assert.ok([...stores, ...runs].every(({ bytes }) => bytes > 0))
    return [Object.fromEntries(stores.map(({ root, standing }) => [root, standing])), runs.length]
  }
  const refused = await retake(['store', 'clean'], { env })
  assert.deepEqual([refused.code, /CONFIRMATION_REQUIRED/.test(refused.stderr)], [1, true])
  assert.deepEqual(await listed(), [{ [kept]: 'present', [deleted]: 'deleted' }, 1])
  await retake(['store', 'clean', '--yes'], { env })
  assert.deepEqual(await listed(), [{ [kept]: 'present' }, 1])
  await retake(['store', 'clean', '--yes', '--older-than', '0'], { env })
  assert.deepEqual(await listed(), [{ [kept]: 'present' }, 0])
})

test(
  "what root adds to another user's store and workspace is that user's",
  needs('root', process.getuid?.() === 0),
  async () => {
    const OWNER = 65534
    const home = tempDir({ 'project/src/a': '1' })
    mkdirSync(join(home, 'store'))
    const everything = () => ['', ...readdirSync(home, { recursive: true })]
    for (const name of everything()) chownSync(join(home, name), OWNER, OWNER)
    const { store, at, write } = setUp(join(home, 'project'), {}, join(home, 'store'))
    const { id } = await store.capture()
    rmSync(at('src'), { recursive: true })
    write({ newer: '' })
    chownSync(at('newer'), OWNER, OWNER)
    await store.restore(id, { exact: true })
    assert.deepEqual(
      everything().filter(name => lstatSync(join(home, name)).uid !== OWNER),
      [],
    )
  },
)

async function fromFixture(name) {
  const workspace = setUp()
  await workspace.store.capture()
  cpSync(join(fixtures, 'checkpoint', name), workspace.database())
  return workspace
}

test('a store of format 1 opens and restores', posixOnly, async () => {
  const { store, root, cli } = await fromFixture('store-1.db')
  const [record] = await store.list()
  assert.deepEqual(
    [record.note, record.sessionId, record.calls],
    ['format 1', 'fixture', [{ name: 'bash', summary: 'ls' }]],
  )
  const { skipped } = await store.restore(record.id)
  assert.deepEqual([reasons(skipped), (await cli(['verify'])).code], [{ node_modules: 'excluded' }, 0])
  assert.deepEqual(picture(root), {
    chunked: `file 644 ${sha256('0123456789'.repeat(60_000))}`,
    empty: 'folder 700',
    link: 'link src/run.sh',
    src: 'folder 755',
    'src/run.sh': `file 755 ${sha256('echo ok\n')}`,
  })
})

// Written by the release at 2fc894b: a note from the command line, then 53 steps that each put their number in `a`.
test('a full store of format 1 opens whole, shows its gap and forgets the old count', async () => {
  const { store, cli, read, write, database } = await fromFixture('store-1-full.db')
  const stored = sql(database(), 'SELECT json FROM records ORDER BY position').map(({ json }) => JSON.parse(json))
  const records = await store.list()
  assert.deepEqual(records, stored.with(1, { ...stored[1], prunedBefore: 3 }))
  assert.equal(records.length, 51)
  for (let count = 0; count < 52; count++)
    await (write({ a: `new ${count}` }), store.capture({ sessionId: 'fixture', turn: 1 }))
  for (const { id, step = 'noted' } of records) assert.equal((await store.restore(id), read('a')), String(step))
  assert.equal((await cli(['verify'])).code, 0)
})

test('a store of format 1 with a cut tail is migrated too', async () => {
  const { store, database } = await fromFixture('store-1-full.db')
  truncateSync(database(), lstatSync(database()).size - 4096)
  assert.ok((await store.list()).length > 30)
  assert.ok(JSON.parse(sql(database(), "SELECT json FROM facts WHERE key = 'quota'")[0].json).maxSnapshots > 50)
})

test('a store of format 2 opens and restores', async () => {
  const { store, at } = await fromFixture('store-2.db')
  const records = await store.list()
  assert.deepEqual(
    records.map(({ step, prunedBefore, evicted }) => [step, prunedBefore, evicted]),
    [
      [1, undefined, undefined],
      [3, 1, 1],
      [4, undefined, undefined],
      [5, undefined, undefined],
    ],
  )
  const { skipped } = await store.restore(records[1].id)
  assert.deepEqual(
    [readFileSync(at('a'), 'utf8'), reasons(skipped)],
    ['3', { '.hg': 'history', cache: 'generated', large: 'evicted' }],
  )
})
