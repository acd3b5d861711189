import assert from 'node:assert/strict'
import { existsSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { callText } from '../dist/core/call.js'
import { prove } from '../dist/index.js'
import { formatBytes } from '../dist/web/bytes.js'
import { linuxOnly, manyFiles, posixOnly, setUp } from './checkpoint/support.mjs'
import { until } from './support/conditions.ts'
import { tempDir } from './support/files.ts'
import { retakeBin, run, tempRepo } from './support/programs.ts'

test('an unknown field is an error at any depth, and nothing is stored', async () => {
  const { store } = setUp({ a: '1' })
  for (const [request, path] of [
    [{ lable: {} }, /lable/],
    [{ label: { modle: 'x' } }, /label\.modle/],
    [{ label: { calls: [{ name: 'bash', sumary: 'ls' }] } }, /sumary/],
  ]) {
    await assert.rejects(store.call('capture', request), { code: 'INVALID_ARGUMENT', message: path })
  }
  assert.deepEqual(await store.list(), [])
})

test('a missing checkpoint and a missing path say which they are', async () => {
  const { store } = setUp({ a: '1' })
  const { id } = await store.capture()
  await assert.rejects(store.restore('0'.repeat(9)), {
    code: 'NOT_FOUND',
    details: { what: 'checkpoint', id: '0'.repeat(9) },
  })
  await assert.rejects(
    store.restore(id, { files: ['b'] }),
    ({ details }) => details.what === 'path' && details.path === 'b',
  )
})

test('300 calls in flight share a few threads', linuxOnly, async () => {
  const threads = () => readdirSync('/proc/self/task').length
  const [before, snapshotDir] = [threads(), tempDir()]
  let most = 0
  const stores = Array.from({ length: 300 }, (_, index) => setUp({ a: `${index}` }, {}, snapshotDir).store)
  const captured = await Promise.all(
    stores.map(store => store.capture().finally(() => (most = Math.max(most, threads())))),
  )
  assert.equal(new Set(captured.map(({ tree }) => tree)).size, 300)
  assert.ok(most - before <= 16, `${most - before} threads`)
})

test('more proofs than there are threads do not hold up a capture', posixOnly, async () => {
  const shared = tempDir()
  const command = ['sh', '-c', `touch ${shared}/$$; until [ -e ${shared}/go ]; do sleep 0.1; done`]
  const proofs = Array.from({ length: 10 }, () => prove({ cwd: tempRepo({ a: '' }), command, expectFailure: 'x' }))
  await until(() => readdirSync(shared).length >= 8)
  assert.equal((await setUp({ a: '1' }).store.capture()).files, 1)
  assert.ok(!existsSync(join(shared, 'go')))
  writeFileSync(join(shared, 'go'), '')
  assert.deepEqual(new Set((await Promise.all(proofs)).map(({ verdict }) => verdict)), new Set(['not_reproduced']))
})

test('long output reaches a non-blocking pipe whole', posixOnly, async () => {
  const { store, write, place } = setUp({})
  const { id } = await store.capture()
  write(manyFiles(1500, index => `line ${index}\n`))
  // The reader starts only once the pipe is full.
  const reader = `
import array, fcntl, os, subprocess, sys, termios
read_end, write_end = os.pipe()
os.set_blocking(write_end, False)
child = subprocess.Popen(sys.argv[1:], stdout=write_end)
os.close(write_end)
waiting = array.array('i', [0])
while waiting[0] < 8192 and child.poll() is None: fcntl.ioctl(read_end, termios.FIONREAD, waiting)
sys.stdout.buffer.write(os.fdopen(read_end, 'rb').read())`
  const { stdout, stderr } = await run([
    'python3',
    '-c',
    reader,
    process.execPath,
    retakeBin,
    'checkpoint',
    'diff',
    id,
    '--json',
    ...place,
  ])
  assert.deepEqual([JSON.parse(stdout).files.length, stderr], [1500, ''])
})

test('the browser spells sizes as the core does', () => {
  for (const count of [0, 999, 1000, 1049, 1050, 1150, 999_949, 999_950, 1e6, 2 ** 29, 1e9, 2 ** 42]) {
    assert.equal(formatBytes(count), callText('formatBytes', count))
  }
  assert.equal(formatBytes(1_550_000), '1.6 MB')
})
