// Faults that users of coding agents have reported in other checkpoint tools.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { tempDir } from '../support/files.ts'
import { git, tempRepo } from '../support/programs.ts'
import { CACHE_TAG, diskBytes, linuxOnly, manyFiles, picture, reasons, setUp } from './support.mjs'

test('a file changed with sed -i comes back', linuxOnly, async () => {
  const { store, at, read } = setUp({ a: 'one\n' })
  const { id } = await store.capture()
  execFileSync('sed', ['-i', 's/one/two/', at('a')])
  await store.restore(id)
  assert.equal(read('a'), 'one\n')
})

test('three edits, with brackets and Chinese in their names, are restored and counted as three', async () => {
  const files = { 'app/[locale]/page.tsx': '1', '公共.cpp': '2', 'a.cpp': '3' }
  const { store, root, write } = setUp(tempRepo({ ...files, same: '4' }))
  const before = picture(root)
  const { id } = await store.capture()
  write(Object.fromEntries(Object.keys(files).map(path => [path, 'edited'])))
  const { restored, paths } = await store.restore(id)
  assert.deepEqual([restored, paths.toSorted()], [3, Object.keys(files).toSorted()])
  assert.deepEqual(picture(root), before)
})

test('a store full of NULs says so and captures afresh, and the next workspace is unaffected', async () => {
  const damaged = setUp({ a: '1' })
  const old = await damaged.store.capture()
  const database = damaged.database()
  const other = setUp({ b: '1' }, {}, damaged.snapshotDir)
  const kept = await other.store.capture()
  const nuls = Buffer.alloc(statSync(database).size)
  writeFileSync(database, nuls)

  damaged.write({ a: '2' })
  await assert.rejects(damaged.store.restore(old.id), { code: 'STORE_DAMAGED' })
  const fresh = await damaged.store.capture()
  assert.deepEqual(
    fresh.warnings.map(warning => warning.code),
    ['STORE_DAMAGED'],
  )
  assert.deepEqual(readFileSync(join(fresh.warnings[0].message.split('copy is in ')[1], 'store.db')), nuls)
  damaged.write({ a: '3' })
  await damaged.store.restore(fresh.id)
  assert.equal(damaged.read('a'), '2')

  assert.deepEqual((await other.store.capture()).warnings, [])
  assert.equal((await other.store.list())[0].id, kept.id)
})

test('two repositories under one parent both come back, and neither .git changes', async () => {
  const { store, root, at, write } = setUp({ 'api/a': '1', 'web/b': '2' })
  for (const name of ['api', 'web'])
    for (const args of [
      ['init', '-q'],
      ['add', '-A'],
      ['commit', '-qm', 'x'],
    ])
      git(at(name), ...args)
  write({ 'api/node_modules/x': 'makes the scan ask git' })
  const before = picture(root, { git: true })
  const { id } = await store.capture()
  write({ 'api/a': 'edited', 'web/b': 'edited' })
  await store.restore(id, { exact: true })
  assert.deepEqual(picture(root, { git: true }), before)
})

test('a capture that fails partway is not offered, and deletes nothing', async () => {
  const { store, root, write, settings } = setUp({ a: '1' })
  const first = await store.capture()
  write(manyFiles(50, String))
  const before = picture(root)
  settings.maxFiles = 30
  await assert.rejects(store.capture(), { code: 'LIMIT_EXCEEDED' })
  delete settings.maxFiles
  await assert.rejects(store.capture({ signal: AbortSignal.abort() }), { code: 'CANCELLED' })
  assert.deepEqual(
    (await store.list()).map(record => record.id),
    [first.id],
  )
  assert.deepEqual(picture(root), before)
})

test('it works with no git on PATH, and says when git was needed', async () => {
  const env = { PATH: tempDir() }
  const { cli, read, write } = setUp({ a: '1', 'node_modules/x': '' })
  const created = await cli(['create', '--json'], { env })
  write({ a: '2' })
  assert.equal((await cli(['restore', JSON.parse(created.stdout).id, '--yes'], { env })).code, 0)
  assert.deepEqual([read('a'), created.stderr], ['1', ''])

  const inRepository = await setUp(tempRepo({ 'build/a': '1', 'build/CACHEDIR.TAG': CACHE_TAG })).cli(['create'], {
    env,
  })
  assert.match(inRepository.stderr, /SPAWN_FAILED: tracked files in .* may have been skipped/)
  assert.match(inRepository.stdout, /build \(generated\)/)
})

test("undoing one chat flags the other chat's edit", async () => {
  const { store, write } = setUp({ a: '1', b: '1' })
  const first = await store.capture({ sessionId: 'one', calls: [{ name: 'write' }] })
  write({ a: '2' })
  assert.deepEqual((await store.preview(first.id)).outside, [])
  await store.settle(first.id)
  await store.capture({ sessionId: 'two', calls: [{ name: 'write' }] })
  write({ b: '2' })
  assert.deepEqual((await store.preview(first.id)).outside, ['b'])

  await store.capture({ sessionId: 'one', calls: [{ name: 'bash' }] })
  write({ a: '3' })
  assert.deepEqual((await store.preview(first.id)).outside, ['b'])
})

test('a file that the user added stays, and its removal is listed and reversible', async () => {
  const { store, at, read, write } = setUp({ a: '1' })
  const { id } = await store.capture()
  write({ 'docs/in.pdf': 'mine' })
  assert.deepEqual([(await store.restore(id)).kept, read('docs/in.pdf')], [['docs/in.pdf'], 'mine'])

  assert.deepEqual((await store.preview(id, { exact: true })).setAside, ['docs/in.pdf'])
  const exact = await store.restore(id, { exact: true })
  assert.deepEqual([exact.setAside, existsSync(at('docs'))], [['docs/in.pdf'], false])
  await store.restore(exact.guard)
  assert.equal(read('docs/in.pdf'), 'mine')
  await store.clear()
  assert.equal(readFileSync(join(exact.setAsideDir, 'docs/in.pdf'), 'utf8'), 'mine')
})

for (const [limit, allowed] of [
  ['maxFiles', 110],
  ['maxTotalBytes', 1_000_000],
]) {
  test(`a workspace over ${limit} stops early, says why and stores nothing`, async () => {
    const { store, snapshotDir, settings } = setUp(
      manyFiles(100, () => randomBytes(10_000)),
      { [limit]: allowed - 1 },
    )
    await assert.rejects(store.capture(), { code: 'LIMIT_EXCEEDED', message: new RegExp(limit) })
    assert.ok(diskBytes(snapshotDir) < 100_000)
    settings[limit] = allowed
    assert.equal((await store.capture()).files, 100)
  })
}

test('the working copy comes back and the index keeps its bytes', async () => {
  const { store, root, at, read, write } = setUp(tempRepo({ a: 'committed', 'build/b': '' }))
  write({ a: 'staged' })
  git(root, 'add', 'a')
  write({ a: 'unstaged' })
  const before = picture(at('.git'))
  const { id } = await store.capture()
  write({ a: 'edited' })
  await store.restore(id)
  assert.equal(read('a'), 'unstaged')
  assert.deepEqual(picture(at('.git')), before)
})

test('a large file that changes at every step stays within the quota and out of .git', async () => {
  const quota = 3_000_000
  const { store, snapshotDir, at, write } = setUp(tempRepo({ large: '' }), {
    maxSnapshotBytes: quota,
    maxFileBytes: 600_000,
  })
  const before = picture(at('.git'))
  write({ larger: Buffer.alloc(600_001) })
  for (let step = 0; step < 20; step++) {
    write({ large: randomBytes(600_000) })
    assert.deepEqual(reasons((await store.capture()).skipped), { larger: 'too-large' })
    assert.ok(diskBytes(snapshotDir) <= quota + 1000)
  }
  assert.deepEqual(
    (await store.list()).map(({ evicted = 0 }) => evicted),
    [...Array(16).fill(1), 0, 0, 0, 0],
  )
  assert.deepEqual(picture(at('.git')), before)
})

test('every edit is captured, however soon it follows the last', async () => {
  const { store, read, write } = setUp()
  const ids = []
  for (let digit = 0; digit < 10; digit++) {
    write({ a: String(digit) })
    ids.push((await store.capture()).id)
  }
  for (const [digit, id] of ids.entries()) {
    await store.restore(id)
    assert.equal(read('a'), String(digit))
  }
})

test('git gc takes nothing from a checkpoint, with either provider', async () => {
  for (const provider of ['auto', 'git']) {
    const { store, root, write } = setUp(tempRepo({ a: '1' }), { provider })
    write({ a: 'dirty', untracked: 'new' })
    const before = picture(root)
    const { id } = await store.capture()
    git(root, 'gc', '-q', '--prune=now')
    write({ a: 'edited', untracked: 'edited' })
    await store.restore(id)
    assert.deepEqual(picture(root), before)
  }
})
