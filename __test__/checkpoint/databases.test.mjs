// A database and its logs are held, guarded and restored together, or not at all.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { test } from 'node:test'
import { start } from '../support/programs.ts'
import { linuxOnly, reasons, setUp, sql } from './support.mjs'

const CREATE = 'PRAGMA journal_mode = WAL; CREATE TABLE t (v);'
const add = rows =>
  `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${rows}) INSERT INTO t SELECT randomblob(500) FROM n;`
const stateOf = path => [
  sql(path, 'PRAGMA integrity_check')[0].integrity_check,
  sql(path, 'SELECT count(*) AS rows FROM t')[0].rows,
]

/** Runs `statements` in another process, which then holds the database open. `stop` leaves its logs behind. */
async function serve(t, path, statements) {
  const script =
    'const db = new (require("node:sqlite").DatabaseSync)(process.argv[1]); db.exec(process.argv[2]); console.log(); setInterval(() => db, 1e3)'
  const child = start([process.execPath, '-e', script, path, statements])
  const exited = once(child, 'exit')
  const stop = () => (child.kill('SIGKILL'), exited)
  t.after(stop)
  await Promise.race([once(child.stdout, 'data'), exited])
  return { pid: child.pid, stop }
}
const crashAfter = async (t, path, statements) => (await serve(t, path, statements)).stop()

test('a database comes back with the log that it had, and the guard undoes that', async t => {
  const { store, at } = setUp()
  await crashAfter(t, at('app.db'), CREATE + add(10))
  const { id } = await store.capture()
  await crashAfter(t, at('app.db'), `${add(500)} PRAGMA wal_checkpoint(TRUNCATE); ${add(5)}`)
  const { guard } = await store.restore(id, { files: ['app.db'] })
  assert.deepEqual(stateOf(at('app.db')), ['ok', 10])
  await store.restore(guard)
  assert.deepEqual(stateOf(at('app.db')), ['ok', 515])
})

for (const [log, statements] of [
  ['wal', `PRAGMA journal_mode = WAL; ${add(300)}`],
  ['journal', `${add(300)} PRAGMA cache_size = 1; BEGIN; DELETE FROM t; ${add(900)}`],
]) {
  test(`a newer ${log} is not left to be played over the restored database`, async t => {
    const { store, at } = setUp()
    await crashAfter(t, at('data'), `CREATE TABLE t (v); ${add(10)}`)
    const { id } = await store.capture()
    await crashAfter(t, at('data'), statements)
    assert.ok(existsSync(at(`data-${log}`)))
    const { guard } = await store.restore(id)
    assert.deepEqual(stateOf(at('data')), ['ok', 10])
    await store.restore(guard)
    assert.deepEqual(stateOf(at('data')), ['ok', 310])
  })
}

test('the small log of a database that is left out is left out too', async t => {
  const { store, at } = setUp({ '.gitignore': 'dev.db*\n' })
  await crashAfter(t, at('dev.db'), `${CREATE + add(4000)} PRAGMA wal_checkpoint(TRUNCATE); ${add(10)}`)
  const { id, unprotected } = await store.capture()
  assert.equal(reasons(unprotected)['dev.db'], 'ignored')
  await crashAfter(t, at('dev.db'), `${add(5000)} PRAGMA wal_checkpoint(TRUNCATE)`)
  assert.deepEqual([(await store.restore(id, { exact: true })).paths, stateOf(at('dev.db'))], [[], ['ok', 9010]])
})

test('a database that a program holds open is flagged first, left untouched, and no success', linuxOnly, async t => {
  const { store, cli, at, read, write } = setUp({ a: '1' })
  await crashAfter(t, at('app.db'), CREATE + add(10))
  const { id } = await store.capture()
  const server = await serve(t, at('app.db'), add(5))
  write({ a: '2' })
  assert.deepEqual([...new Set((await store.preview(id)).inUse.map(({ pid }) => pid))], [server.pid])
  const { code, stdout } = await cli(['restore', id, '--yes'])
  assert.deepEqual(
    [code, /app\.db \(in-use\)/.test(stdout), read('a'), stateOf(at('app.db'))],
    [2, true, '1', ['ok', 15]],
  )
  await server.stop()
  await store.restore(id)
  assert.deepEqual(stateOf(at('app.db')), ['ok', 10])
})

test("a server's data folder is left out whole, and named", async () => {
  const { store } = setUp({ 'pg/PG_VERSION': '17', 'pg/global/pg_control': '', 'pg/base/1': '' })
  assert.deepEqual(reasons((await store.capture()).unprotected), { pg: 'database' })
})

test('an encrypted database, which shows no header, does not meet a newer log either', async () => {
  const { store, write } = setUp({ 'a.db': Buffer.alloc(4096, 1) })
  const { id } = await store.capture()
  write({ 'a.db': Buffer.alloc(8192, 2), 'a.db-wal': 'newer' })
  const { paths, setAside } = await store.restore(id)
  assert.deepEqual([paths, setAside], [['a.db'], ['a.db-wal']])
})
