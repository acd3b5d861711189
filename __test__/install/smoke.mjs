// The smoke test of an installed package: run it, on any system and any supported Node, from a folder that has dsh-retake.
// It uses only the public entries. SMOKE_NODE names the program that starts this Node, where an emulator is needed.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import * as fs from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { dirname, join, sep, toNamespacedPath } from 'node:path'
import { after, test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath, pathToFileURL } from 'node:url'

const require = createRequire(join(process.cwd(), 'index.js'))
const { fingerprint, openWorkspace, prove, redact } = await import(pathToFileURL(require.resolve('dsh-retake')).href)
const bin = join(dirname(require.resolve('dsh-retake/package.json')), require('dsh-retake/package.json').bin.retake)
const node = process.env.SMOKE_NODE ?? process.execPath
const isWindows = process.platform === 'win32'
const golden = fileURLToPath(new URL('../fixtures/cassette/golden', import.meta.url))

const scratch = fs.mkdtempSync(join(tmpdir(), 'retake smoke 烟-'))
after(() => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }))
process.env.DSH_HOME = join(scratch, 'home')

function write(root, files) {
  for (const [path, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true })
    fs.writeFileSync(join(root, path), content)
  }
  return root
}
const folder = files => write(fs.mkdtempSync(join(scratch, 'w')), files)
const read = (...path) => fs.readFileSync(join(...path), 'latin1')
const retake = (cwd, ...args) => spawnSync(node, [bin, ...args], { cwd, encoding: 'utf8', timeout: 240_000 })

function answer(cwd, job, command, ...args) {
  const { status, stdout, stderr } = retake(cwd, job, command, '--json', ...args)
  assert.equal(status, 0, stdout + stderr)
  return JSON.parse(stdout)
}

/** Every entry by its name as the disk spells it. */
function contents(root) {
  const describe = path => {
    const stat = fs.lstatSync(path)
    return stat.isSymbolicLink()
      ? `-> ${fs.readlinkSync(path)}`
      : stat.isDirectory()
        ? 'folder'
        : [stat.mode, read(path)]
  }
  return Object.fromEntries(fs.readdirSync(root, { recursive: true }).map(path => [path, describe(join(root, path))]))
}

test('fingerprints and redaction', () => {
  assert.equal(fingerprint('{ }'), 'sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a')
  assert.deepEqual(redact(`Authorization: Bearer ${'aB3'.repeat(12)}`).count, 1)
})

test('a cassette verifies, with either line ending, and a damaged one does not', () => {
  for (const name of ['valid/unicode', 'accepted/crlf'])
    assert.equal(retake(golden, 'cassette', 'verify', `${name}.cassette.jsonl`).status, 0)
  const damaged = retake(golden, 'cassette', 'verify', 'invalid/record-hash.cassette.jsonl')
  assert.notEqual(damaged.status, 0)
  assert.match(damaged.stdout + damaged.stderr, /hash/i)
})

test('a restore brings back bytes, names and modes, and its guard undoes it', async () => {
  const root = folder({
    'crlf.txt': 'one\r\ntwo\r\n',
    'src/深/说明.md': 'nested',
    'cafe\u0301.txt': 'decomposed name',
    'large.bin': Buffer.from(Array.from({ length: 3 << 20 }, (_, at) => (at * at) >> 7)),
    'locked.txt': 'read-only',
    [`${'long-name/'.repeat(30)}file`]: 'past 260 characters',
  })
  fs.mkdirSync(join(root, 'empty'))
  fs.chmodSync(join(root, 'locked.txt'), 0o444)
  // Windows lets only a privileged user make a link.
  if (!isWindows) fs.symlinkSync('crlf.txt', join(root, 'link'))
  const before = contents(root)
  const workspace = await openWorkspace({ root })
  const { id, skipped } = await workspace.capture()
  assert.deepEqual(skipped, [])

  for (const path of ['src', 'empty', 'link', 'long-name', 'cafe\u0301.txt'])
    fs.rmSync(join(root, path), { recursive: true, force: true })
  fs.chmodSync(join(root, 'locked.txt'), 0o644)
  write(root, { 'crlf.txt': 'one\ntwo\n', 'large.bin': 'cut', 'locked.txt': 'edited', 'newer.txt': 'stays' })
  fs.chmodSync(join(root, 'locked.txt'), 0o444)
  const edited = contents(root)

  const { kept, guard } = await workspace.restore(id)
  await workspace.close()
  assert.deepEqual(kept, ['newer.txt'])
  assert.deepEqual(contents(root), { ...before, 'newer.txt': edited['newer.txt'] })

  answer(root, 'checkpoint', 'restore', guard, '--yes', '--exact')
  assert.deepEqual(contents(root), edited)
  answer(root, 'checkpoint', 'verify')
})

test('a file renamed only in case loses neither version', () => {
  const root = folder({ 'Readme.md': 'old' })
  const { id } = answer(root, 'checkpoint', 'create')
  fs.rmSync(join(root, 'Readme.md'))
  write(root, { 'README.md': 'new' })

  const { guard } = answer(root, 'checkpoint', 'restore', id, '--yes')
  assert.equal(read(root, 'Readme.md'), 'old')
  answer(root, 'checkpoint', 'restore', guard, '--yes')
  assert.equal(read(root, 'README.md'), 'new')
  answer(root, 'checkpoint', 'restore', id, '--yes', '--exact')
  assert.deepEqual(Object.keys(contents(root)), ['Readme.md'])
  assert.equal(read(root, 'Readme.md'), 'old')
})

test('names that Windows reserves are files like any other', () => {
  const root = folder({})
  const paths = ['nul', 'aux.c', 'ends in a dot.'].map(name => toNamespacedPath(root) + sep + name)
  for (const path of paths) fs.writeFileSync(path, 'old')
  const { id, files } = answer(root, 'checkpoint', 'create')
  assert.equal(files, paths.length)
  for (const path of paths) fs.writeFileSync(path, 'new')
  answer(root, 'checkpoint', 'restore', id, '--yes')
  for (const path of paths) assert.equal(fs.readFileSync(path, 'utf8'), 'old')
  for (const path of paths) fs.unlinkSync(path)
})

test('a file that is open is replaced whole, or the restore can be finished later', () => {
  const root = folder({ 'open.txt': 'old' })
  const { id } = answer(root, 'checkpoint', 'create')
  const held = fs.openSync(join(write(root, { 'open.txt': 'new' }), 'open.txt'), 'r')
  const { status, stderr } = retake(root, 'checkpoint', 'restore', id, '--yes')
  assert.equal(fs.readFileSync(held, 'utf8'), 'new')
  fs.closeSync(held)
  if (status !== 0 && isWindows) {
    assert.match(stderr, /open\.txt.*have it open/)
    answer(root, 'checkpoint', 'recover', 'finish', '--yes')
  }
  assert.deepEqual([fs.readdirSync(root), read(root, 'open.txt')], [['open.txt'], 'old'])
})

test('retake record starts a command by the name a shell would take, and its lock stops no capture', () => {
  const root = folder({ 'host.cmd': `@"${node}" "%RETAKE_BIN%" checkpoint create\r\n` })
  process.env.RETAKE_BIN = bin
  const { stderr } = retake(
    root,
    'record',
    'run.cassette.jsonl',
    '--',
    ...(isWindows ? ['./host'] : [node, bin, 'checkpoint', 'create']),
  )
  assert.match(stderr, /CASSETTE_NO_HOST/)
  assert.equal(answer(root, 'checkpoint', 'list').length, 1, stderr)
})

test('bisect runs a command at each checkpoint, and does not wait for what that leaves running', () => {
  const root = folder({
    'check.cjs': `
      require('child_process').spawn(${JSON.stringify(node)}, ['-e', 'setTimeout(() => {}, 600_000)'], { detached: ${isWindows}, stdio: 'inherit' }).unref()
      process.exitCode = require('./count.json') < 2 ? 0 : 1`,
    'check.cmd': `@"${node}" check.cjs\r\n`,
  })
  const ids = [0, 1, 2, 3].map(count => answer(write(root, { 'count.json': `${count}` }), 'checkpoint', 'create').id)
  // On Windows, npm and most other tools are .cmd files that are named without the extension.
  const command = isWindows ? ['./check'] : [node, 'check.cjs']
  const { lastGood, firstBad } = answer(root, 'checkpoint', 'bisect', '--', ...command)
  assert.deepEqual([lastGood, firstBad], [ids[1], ids[2]])
})

test('a timeout ends the command and what it started', async () => {
  const beats = join(folder({}), 'beats')
  const root = folder({
    'hang.cjs': `require('child_process').spawn(${JSON.stringify(node)}, ['beat.cjs'], { stdio: 'ignore' })`,
    'beat.cjs': `require('fs').appendFileSync(${JSON.stringify(beats)}, process.pid + ' '); setTimeout(() => {}, 600_000)`,
  })
  answer(root, 'checkpoint', 'create')
  write(root, { 'later.txt': '' })
  // A slow machine may need longer to get both processes going.
  for (let timeout = 1000; !fs.existsSync(beats); timeout *= 3) {
    const { status, stdout, stderr } = retake(
      root,
      'checkpoint',
      'bisect',
      '--timeout-ms',
      `${timeout}`,
      '--',
      node,
      'hang.cjs',
    )
    assert.notEqual(status, 0)
    assert.match(stdout + stderr, /timed.out/i)
  }
  const isAlive = pid => {
    try {
      // A killed process lingers on Linux until its new parent collects it.
      return process.kill(pid, 0) && !(process.platform === 'linux' && /\) Z /.test(read(`/proc/${pid}/stat`)))
    } catch {
      return false
    }
  }
  const pids = read(beats).split(' ').filter(Boolean).map(Number)
  for (const deadline = Date.now() + 60_000; pids.some(isAlive); await sleep(20))
    assert.ok(Date.now() < deadline, 'it lives on')
})

test(
  'a fix is proven',
  { skip: !process.env.CI && spawnSync('git', ['--version']).status !== 0 && 'git is not installed' },
  async () => {
    const cwd = folder({ 'add.cjs': 'module.exports = (a, b) => a - b\n' })
    for (const args of [
      ['init'],
      ['add', '.'],
      ['-c', 'user.name=smoke', '-c', 'user.email=smoke@example.invalid', 'commit', '-m', 'bug'],
    ]) {
      assert.equal(spawnSync('git', args, { cwd }).status, 0)
    }
    write(cwd, {
      'add.cjs': 'module.exports = (a, b) => a + b\n',
      'add.test.cjs': `require('node:test')('adds', () => require('node:assert').equal(require('./add.cjs')(1, 2), 3))\n`,
    })
    const report = await prove({ cwd, command: ['node', '--test'], repeat: 1 })
    assert.equal(report.verdict, 'proven', JSON.stringify(report))
  },
)
