// A damaged store, a full disk and missing permissions: a clear error before any write.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { chmodSync, cpSync, readdirSync, statfsSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { zstdCompressSync } from 'node:zlib'
import { fixtures, projectRoot, tempDir } from '../support/files.ts'
import { retakeBin, run, sealedEnv, tempRepo } from '../support/programs.ts'
import { picture, posixOnly, reasons, setUp, sha256, sql } from './support.mjs'

const digest = content => Buffer.from(sha256(content), 'hex')
const spoil = (database, content) => sql(database, 'UPDATE objects SET data = ? WHERE digest = ?', zstdCompressSync('evil'), digest(content))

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
  sql(database(), 'PRAGMA user_version = 2')
  const before = picture(snapshotDir)
  await assert.rejects(store.capture(), { code: 'STORE_TOO_NEW' })
  assert.deepEqual(picture(snapshotDir), before)
})

test('a store of format 1 opens and restores', posixOnly, async () => {
  const { store, root, cli, database } = setUp()
  await store.capture()
  cpSync(join(fixtures, 'checkpoint', 'store-1.db'), database())
  const [record] = await store.list()
  assert.deepEqual([record.note, record.sessionId, record.calls], ['format 1', 'fixture', [{ name: 'bash', summary: 'ls' }]])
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

test('a store that cannot grow fails the capture and the restore, and changes nothing', posixOnly, async () => {
  const { store, root, place, write } = setUp({ a: '1' })
  const { id } = await store.capture()
  write({ a: randomBytes(2_000_000) })
  const before = picture(root)
  for (const args of [['create'], ['restore', id, '--yes']]) {
    const { code, stderr } = await run(['sh', '-c', 'ulimit -f 500; exec "$@"', 'sh', process.execPath, retakeBin, 'checkpoint', ...args, ...place])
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
  const [{ id }] = sql(database(), "UPDATE records SET json = json_set(json, '$.tree', ?) RETURNING id", sha256(tree))
  await assert.rejects(store.restore(id), { code: 'DISK_FULL' })
  assert.deepEqual(readdirSync(root), ['a'])
})

test('without privileges: read-only folders are restored, and unreadable things are named and never lost', posixOnly, () => {
  const home = tempDir()
  chmodSync(home, 0o777)
  const { status, stderr } = spawnSync(process.execPath, [join(import.meta.dirname, 'unprivileged.mjs'), home], {
    cwd: projectRoot,
    env: { ...sealedEnv, DSH_HOME: join(home, 'dsh') },
    encoding: 'utf8',
  })
  assert.equal(status, 0, stderr)
})

test('a damaged list of tracked files hides none of them', async () => {
  const { store, database } = setUp(tempRepo({ 'build/tracked.js': '' }))
  // The list is cached only once the index is older than a scan.
  while ((await store.capture(), sql(database(), 'SELECT 1 FROM tracked')).length === 0);
  const [{ data }] = sql(database(), 'SELECT data FROM tracked')
  sql(database(), 'UPDATE tracked SET data = ?', Buffer.from(Buffer.from(data).toString('latin1').replace('tracked', 'cracked'), 'latin1'))
  assert.deepEqual((await store.capture()).skipped, [])
})
