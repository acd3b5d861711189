// A user who is not root, among files and folders that it cannot read or write. Root runs it as `nobody`.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { projectRoot, tempDir, writeFiles } from '../../__test__/support/files.ts'
import { git, sealedEnv, type Finished } from '../../__test__/support/programs.ts'
import { assertTidy, fixedCheckout } from './proofs.ts'
import { count, drill, succeeded } from './rig.ts'
import { contents } from './trees.ts'

const user = process.getuid!() === 0 ? { uid: 65_534, gid: 65_534 } : { uid: process.getuid!(), gid: process.getgid!() }

function give(folder: string): string {
  assert.equal(spawnSync('chown', ['-R', `${user.uid}:${user.gid}`, folder]).status, 0)
  return folder
}

// The checkout may lie in a home folder that this user cannot enter.
const installed = tempDir()
for (const name of readdirSync(projectRoot).filter(name => /^(dist|package\.json|.*\.node)$/.test(name))) {
  cpSync(join(projectRoot, name), join(installed, name), { recursive: true })
}
const node = join(installed, 'node')
cpSync(process.execPath, node)
give(installed)
const home = give(tempDir())

function retake(cwd: string, ...args: string[]): Finished {
  const env = { ...sealedEnv, HOME: home, DSH_HOME: join(home, '.dsh'), TMPDIR: home }
  const { status, stdout, stderr } = spawnSync(node, [join(installed, 'dist', 'bin', 'retake.js'), ...args], {
    ...user,
    cwd,
    env,
    encoding: 'utf8',
  })
  count('commands')
  return { code: status, stdout, stderr }
}

function assertRefused({ code, stdout, stderr }: Finished, cause: RegExp): void {
  assert.match(`exit ${code}: ${stderr}${stdout}`, new RegExp(`^exit 1: .*${cause.source}`, 's'))
  count('refused with the cause')
}

/** The modes hold only while `work` runs, so that the drill itself can read everything, root or not. */
function withModes<Result>(root: string, modes: Record<string, number>, work: () => Result): Result {
  const entries = Object.entries(modes).map(([path, mode]) => ({
    path: join(root, path),
    mode,
    was: statSync(join(root, path)).mode,
  }))
  for (const { path, mode } of entries) chmodSync(path, mode)
  try {
    return work()
  } finally {
    for (const { path, was } of entries.toReversed()) if (existsSync(path)) chmodSync(path, was)
  }
}

await drill('checkpoints without privilege', async () => {
  const root = give(
    tempDir({
      plain: '1',
      'read-only': '1',
      'sealed/inner': '1',
      secret: '1',
      'closed/inner': '1',
      'unlisted/inner': '1',
    }),
  )
  const modes = { 'read-only': 0o444, sealed: 0o555, secret: 0, closed: 0, unlisted: 0o111 }
  const create = (...more: string[]): Finished => retake(root, 'checkpoint', 'create', '--json', ...more)
  const { id, skipped } = succeeded<{ id: string; skipped: object[] }>(withModes(root, modes, create))
  assert.deepEqual(
    skipped,
    ['closed', 'secret', 'unlisted'].map(path => ({ path, reason: 'unreadable' })),
  )

  const original = contents(root)
  writeFiles(root, { plain: '2', 'read-only': '2', 'sealed/inner': '2', 'sealed/newer': '2' })
  const edited = contents(give(root))
  const restore = (id: string, ...more: string[]): Finished =>
    retake(root, 'checkpoint', 'restore', id, '--yes', '--exact', '--json', ...more)

  assertRefused(
    withModes(root, { ...modes, plain: 0 }, () => restore(id)),
    /GUARD_INCOMPLETE.*plain/,
  )
  assertRefused(
    withModes(home, { '.dsh/dsh-checkpoint-rewind': 0 }, () => restore(id)),
    /PERMISSION_DENIED/,
  )
  assertRefused(
    withModes(home, { '.': 0o555 }, () => create('--store', join(home, 'new'))),
    /PERMISSION_DENIED/,
  )
  assert.deepEqual(contents(root), edited)

  const { guard } = withModes(root, modes, () => {
    const restored = succeeded<{ guard: string }>(restore(id))
    for (const [path, mode] of Object.entries(modes)) assert.equal(statSync(join(root, path)).mode & 0o777, mode, path)
    return restored
  })
  assert.deepEqual(contents(root), original)
  withModes(root, modes, () => succeeded(restore(guard)))
  assert.deepEqual(contents(root), edited)

  const { setAsideDir } = withModes(root, modes, () => {
    chmodSync(join(root, 'plain'), 0)
    return succeeded<{ setAsideDir: string }>(restore(id, '--allow-unprotected'))
  })
  assert.equal(
    withModes(setAsideDir, { plain: 0o400 }, () => readFileSync(join(setAsideDir, 'plain'), 'utf8')),
    '2',
  )
  succeeded(retake(root, 'checkpoint', 'verify', '--json'))
})

await drill('proofs without privilege', async () => {
  const checkout = fixedCheckout()
  // As Go's module cache does.
  const seal = `const fs = require('node:fs')\nfs.mkdirSync('cache/sealed', { recursive: true })\nfs.chmodSync('cache/sealed', 0)\nfs.chmodSync('cache', 0o555)\n`
  writeFiles(checkout, { 'seal.test.cjs': seal, '.gitignore': 'cache\nprivate\n', 'private/key': '' })
  git(checkout, 'add', '.gitignore')
  const before = contents(give(checkout))
  const store = give(tempDir())
  const prove = (): Finished =>
    retake(checkout, 'repro', 'run', '--json', '--store', store, '--repeat', '1', '--', node, '--test')

  succeeded(withModes(checkout, { 'add.cjs': 0o444, docs: 0o555, private: 0 }, prove))
  assertRefused(withModes(checkout, { 'add.test.cjs': 0 }, prove), /add\.test\.cjs/)
  assertRefused(withModes(checkout, { '.git': 0o555 }, prove), /Permission denied/)
  assertRefused(withModes(store, { runs: 0o555 }, prove), /PERMISSION_DENIED/)
  assertTidy(checkout, before, store)
})

await drill('cassettes without privilege', async () => {
  const folder = give(
    tempDir({
      'old.cassette.jsonl': readFileSync(
        join(projectRoot, '__test__/fixtures/cassette/golden/valid/full.cassette.jsonl'),
      ),
    }),
  )
  const before = contents(folder)
  const verify = (): Finished => retake(folder, 'cassette', 'verify', '--json', 'old.cassette.jsonl')
  succeeded(withModes(folder, { 'old.cassette.jsonl': 0o444, '.': 0o555 }, verify))
  assertRefused(withModes(folder, { 'old.cassette.jsonl': 0 }, verify), /Permission denied/)
  for (const args of [
    ['record', 'new.cassette.jsonl', '--', 'true'],
    ['cassette', 'repair', 'old.cassette.jsonl'],
  ]) {
    assertRefused(
      withModes(folder, { '.': 0o555 }, () => retake(folder, ...args)),
      /Permission denied/,
    )
  }
  assert.deepEqual(contents(folder), before)
})
