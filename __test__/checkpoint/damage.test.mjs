// A damaged store, a full disk and missing permissions: a clear error before any write.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { chmodSync, readdirSync, statfsSync, statSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { zstdCompressSync } from 'node:zlib'
import { projectRoot, tempDir } from '../support/files.ts'
import { retakeBin, run, sealedEnv, tempRepo } from '../support/programs.ts'
import { picture, posixOnly, setUp, sha256, sql } from './support.mjs'

const digest = content => Buffer.from(sha256(content), 'hex')
const spoil = (database, content) =>
  sql(database, 'UPDATE objects SET data = ? WHERE digest = ?', zstdCompressSync('evil'), digest(content))

test('a damaged file in the target stops the restore before any write, and verify names it', async () => {
  const { store, root, cli, write, database } = setUp({ a: 'good', z: 'last' })
  const { id } = await store.capture()
  assert.equal((await cli(['verify'])).code, 0)
  spoil(database(), 'last')
  write({ a: '2', z: '2' })
  const before = picture(root)
  await assert.rejects(store.restore(id), { code: 'STORE_DAMAGED' })
  assert.deepEqual(picture(root), before)
  const { code, stdout } = await cli(['verify', '--json'])
  assert.deepEqual([code, JSON.parse(stdout).damaged], [2, [{ id, paths: ['z'] }]])
  assert.deepEqual((await store.restore(id, { files: ['a'] })).paths, ['a'])
})

test('a guard that would rest on a damaged copy stops the restore, and the next try stores it afresh', async () => {
  const { store, read, write, database } = setUp({ a: 'old' })
  const { id } = await store.capture()
  write({ a: 'work' })
  await store.capture()
  spoil(database(), 'work')
  await assert.rejects(store.restore(id), { code: 'STORE_DAMAGED' })
  await store.restore((await store.restore(id)).guard)
  assert.equal(read('a'), 'work')
})

test('a capture after verify repairs what the workspace still holds', async () => {
  const { store, cli, database } = setUp({ a: 'good' })
  await store.capture()
  sql(database(), 'DELETE FROM objects WHERE digest = ?', digest('good'))
  assert.equal((await cli(['verify'])).code, 2)
  await store.capture()
  assert.equal((await cli(['verify'])).code, 0)
})

test('a damaged copy of content that comes back later spoils no new checkpoint', async () => {
  const { store, cli, read, write, database } = setUp({ a: 'first' })
  await store.capture()
  spoil(database(), 'first')
  assert.equal((await cli(['verify'])).code, 2)
  await (write({ a: 'second' }), store.capture())
  const { id } = await (write({ a: 'first' }), store.capture())
  write({ a: 'third' })
  await store.restore(id)
  assert.deepEqual([read('a'), (await cli(['verify'])).code], ['first', 0])
})

for (const size of [0, 100, 10_000]) {
  test(`a database cut to ${size} bytes is reported, not taken for empty`, async () => {
    const { store, cli, database } = setUp({ a: randomBytes(100_000) })
    await store.capture()
    truncateSync(database(), size)
    await assert.rejects(store.list(), { code: 'STORE_DAMAGED' })
    assert.equal((await cli(['verify'])).code, 2)
    const created = await cli(['create'])
    assert.deepEqual([created.code, /STORE_DAMAGED/.test(created.stderr)], [0, true])
  })
}

test('a store from a later release is refused and left as it is', async () => {
  const { store, snapshotDir, database } = setUp({ a: '1' })
  await store.capture()
  sql(database(), 'PRAGMA user_version = 3')
  const before = picture(snapshotDir)
  await assert.rejects(store.capture(), { code: 'STORE_TOO_NEW' })
  assert.deepEqual(picture(snapshotDir), before)
})

test('a record that cannot be read costs only its description', async () => {
  const { store, read, write, database } = setUp()
  const ids = []
  for (const content of ['0', '1', '2']) ids.push((await (write({ a: content }), store.capture({ note: content }))).id)
  sql(database(), "UPDATE records SET json = '{' WHERE position = 2")
  assert.deepEqual(
    (await store.list()).map(({ id }) => id),
    ids,
  )
  for (const [index, id] of ids.entries()) assert.equal((await store.restore(id), read('a')), String(index))
})

for (const lost of [1, 4096, 100_000]) {
  test(`a tail cut by ${lost} bytes costs only the file that lay there`, async () => {
    const { store, cli, read, write, database } = setUp({ a: 'first' })
    const first = await store.capture({ note: 'first' })
    write({ a: 'second', large: randomBytes(500_000) })
    const second = await store.capture()
    truncateSync(database(), statSync(database()).size - lost)
    write({ a: 'third', large: 'gone' })
    assert.deepEqual(
      [(await store.restore(first.id), read('a')), (await store.find(first.id)).note],
      ['first', 'first'],
    )
    if (lost === 1) return
    const { code, stdout, stderr } = await cli(['restore', second.id, '--yes', '--skip-damaged'])
    assert.equal(read('large'), 'gone')
    // The folder's own listing may have been in the tail too.
    if (read('a') === 'second') assert.deepEqual([code, /large \(damaged\)/.test(stdout)], [2, true], stdout + stderr)
    else assert.notEqual(code, 0)
  })
}

test('a store that cannot grow fails the capture and the restore, and changes nothing', posixOnly, async () => {
  const { store, root, place, write } = setUp({ a: '1' })
  const { id } = await store.capture()
  write({ a: randomBytes(2_000_000) })
  const before = picture(root)
  for (const args of [['create'], ['restore', id, '--yes']]) {
    const { code, stderr } = await run([
      'sh',
      '-c',
      'ulimit -f 500; exec "$@"',
      'sh',
      process.execPath,
      retakeBin,
      'checkpoint',
      ...args,
      ...place,
    ])
    assert.deepEqual([code, /cannot use the checkpoint store .*free space/.test(stderr)], [1, true], stderr)
  }
  assert.deepEqual([picture(root), (await store.list()).length, (await store.capture()).warnings], [before, 1, []])
})

test('a restore that needs more space than the disk has is refused before any write', posixOnly, async () => {
  const { store, root, database } = setUp({ a: '1' })
  await store.capture()
  // A checkpoint that claims a file larger than this disk.
  const { blocks, bsize } = statfsSync(root)
  const size = Buffer.alloc(8)
  size.writeBigUInt64LE(BigInt(blocks) * BigInt(bsize))
  const tree = Buffer.concat([Buffer.from('huge\0f\xa4\x01', 'latin1'), size, digest('1')])
  sql(database(), 'INSERT INTO objects VALUES (?, ?, 0, ?)', digest(tree), tree.length, zstdCompressSync(tree))
  const [{ id }] = sql(
    database(),
    "UPDATE records SET json = json_set(json, '$.tree', ?), tree = ? RETURNING id",
    sha256(tree),
    digest(tree),
  )
  await assert.rejects(store.restore(id), { code: 'DISK_FULL' })
  assert.deepEqual(readdirSync(root), ['a'])
})

test(
  'without privileges: read-only folders are restored, and unreadable things are named and never lost',
  posixOnly,
  () => {
    const home = tempDir()
    chmodSync(home, 0o777)
    const { status, stderr } = spawnSync(process.execPath, [join(import.meta.dirname, 'unprivileged.mjs'), home], {
      cwd: projectRoot,
      env: { ...sealedEnv, DSH_HOME: join(home, 'dsh') },
      encoding: 'utf8',
    })
    assert.equal(status, 0, stderr)
  },
)

test('a damaged list of tracked files hides none of them', async () => {
  const { store, database } = setUp(tempRepo({ 'build/tracked.js': '' }), { excludeGlobs: ['build'] })
  // The list is cached only once the index is older than a scan.
  while ((await store.capture(), sql(database(), 'SELECT 1 FROM tracked')).length === 0);
  const [{ data }] = sql(database(), 'SELECT data FROM tracked')
  sql(
    database(),
    'UPDATE tracked SET data = ?',
    Buffer.from(Buffer.from(data).toString('latin1').replace('tracked', 'cracked'), 'latin1'),
  )
  assert.deepEqual((await store.capture()).skipped, [])
})
