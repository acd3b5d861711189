import assert from 'node:assert/strict'
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { tempDir } from '../support/files.ts'
import { createHost } from '../support/host.ts'
import { finished, git, start } from '../support/programs.ts'
import { call } from '../support/scripted-model.ts'
import { ADDS, BUG, calc, CHECK, FIX, plain, project, read, suite, until, worktrees } from './rig.mjs'

const runIdIn = reply => /^Run: (\S+)/m.exec(reply)[1]
const check = more => call('repro_run', { command: CHECK, expect_failure: 'still broken', repeat: 1, ...more })

/** Has the model take `steps`, each a reply or a function of the results so far, and gives the results. */
async function session(t, steps, options) {
  const host = await createHost(({ toolResults }) => {
    const step = steps[toolResults.length] ?? 'done'
    return typeof step === 'function' ? step(toolResults) : step
  })
  t.after(host.close)
  assert.deepEqual(await host.headless('Fix the bug.', options), { code: 0, stdout: 'done\n', stderr: '' })
  return { replies: host.model.requests.at(-1).toolResults, store: join(host.home, 'dsh-retake-repro') }
}

test('a model reproduces a bug, fixes it, proves the fix and reads the report', async t => {
  const cwd = calc({ 'calc.js': BUG, 'test/add.test.js': null })
  const { replies, store } = await session(
    t,
    [
      call('write', { file_path: 'test/add.test.js', content: suite(ADDS) }),
      call('repro_run', { command: ['npm', 'test'], stage: 'reproduce' }),
      call('read', { file_path: 'calc.js' }),
      call('write', { file_path: 'calc.js', content: FIX }),
      results => call('repro_run', { run_id: runIdIn(results[1]) }),
      results => call('repro_report', { run_id: runIdIn(results[1]), section: 'report' }),
      call('repro_run', { command: ['npm', 'test'], base: '', repeat: 1 }),
      call('repro_report'),
      call('repro_cleanup'),
      call('repro_run', { command: ['npm', 'test'], cwd: '..' }),
    ],
    { cwd },
  )

  const [, reproduced, , , proven, report, atOnce, listed, cleaned, refused] = replies
  assert.match(reproduced, /^reproduced: .*adds.*\nNext: Write the fix/)
  for (const reply of [proven, atOnce]) assert.match(reply, /^proven: [^]*Fix files: calc\.js/)
  assert.match(report, /^## Proof: proven[^]*Sandbox: (full|partial)[^]*checkout is unchanged/)
  assert.deepEqual([listed.match(/proven/g).length, cleaned], [2, 'Nothing was left to remove.'])
  assert.match(refused, /OUTSIDE_ROOT/)
  assert.ok(replies.every(reply => Buffer.byteLength(reply) < 2200))
  assert.deepEqual(
    [readdirSync(join(store, 'runs')).length, worktrees(cwd), git(cwd, 'status', '--porcelain')],
    [2, [], ' M calc.js\n?? test/add.test.js\n'],
  )
})

test("a model proves against a checkpoint in the host's own store", async t => {
  const cwd = plain()
  git(cwd, 'commit', '-qam', 'fixed')
  const { replies } = await session(
    t,
    [
      call('bash', { command: 'echo bug > state', description: 'Break it' }),
      call('checkpoint', { note: 'broken' }),
      call('bash', { command: 'echo fixed > state', description: 'Fix it' }),
      results => check({ base: `checkpoint:${/[\da-f]{8}/.exec(results[1])[0]}` }),
    ],
    { cwd, patch: [{ id: 'checkpoint-rewind', config: { snapshotDir: tempDir() } }] },
  )
  assert.match(replies[3], /^proven/)
})

test("the session's sandbox confines the test, setup and regression commands", async t => {
  // The sandbox leaves the usual temporary folder writable.
  const outside = mkdtempSync('/var/tmp/retake-test-')
  t.after(() => rmSync(outside, { recursive: true }))
  const touch = name => ['touch', join(outside, name)]
  const steps = [
    check({ command: touch('test') }),
    check({ setup_command: touch('setup') }),
    check({ regression_command: touch('regression') }),
  ]

  const { replies } = await session(t, steps, { cwd: plain() })
  for (const reply of replies) assert.match(reply, /^inconclusive \(sandbox_denied\)/)
  assert.deepEqual(readdirSync(outside), [])
  await session(t, steps, { cwd: plain(), env: { DSH_PERMISSION_MODE: 'danger-full-access' } })
  assert.deepEqual(readdirSync(outside), ['regression', 'setup', 'test'])
})

test('Cargo builds and tests within the sandbox', async t => {
  const source = sum =>
    `pub fn add(a: i32, b: i32) -> i32 { ${sum} }\n#[test]\nfn adds() { assert_eq!(add(2, 3), 5) }\n`
  const manifest = '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n'
  const cwd = project({ 'Cargo.toml': manifest, 'src/lib.rs': source('a - b') }, { 'src/lib.rs': source('a + b') })
  const { replies } = await session(t, [call('repro_run', { command: ['cargo', 'test', '--lib'], repeat: 1 })], { cwd })
  assert.match(replies[0], /^proven/)
})

test('a read-only session is refused before anything is written', async t => {
  const { replies, store } = await session(t, [check(), call('repro_cleanup'), call('repro_report')], {
    cwd: plain(),
    env: { DSH_PERMISSION_MODE: 'read-only' },
  })
  assert.match(replies[0], /SANDBOX_READ_ONLY/)
  assert.match(replies[1], /SANDBOX_READ_ONLY/)
  assert.deepEqual([replies[2], existsSync(store)], ['This repository has 0 runs.', false])
})

test('a host whose sandbox is unavailable is refused before anything is written', async t => {
  const row = join(
    tempDir({
      'row.mjs':
        "export const inject = ['sandbox']\nexport function apply(ctx) { ctx.sandbox.confine = () => { throw new Error('no usable backend') } }",
    }),
    'row.mjs',
  )
  const { replies, store } = await session(t, [check()], {
    cwd: plain(),
    patch: [{ insert: [{ id: 'no-sandbox', name: row }] }],
  })
  assert.match(replies[0], /SANDBOX_UNAVAILABLE.*no usable backend/)
  assert.equal(existsSync(store), false)
})

test('after kill -9 of the host, the next session recovers the lock and the worktrees', async t => {
  const cwd = plain('[ -z "$HANG" ] || { touch started; exec sleep 300; }')
  let step = check({ env: { HANG: '1' } })
  const host = await createHost(({ toolResults }) => (toolResults.length === 0 ? step : 'done'))
  t.after(host.close)
  const child = start([...(await host.boot('headless')), 'Prove it.'], { cwd, env: host.env })
  const ended = finished(child)
  await until(
    () => existsSync(join(cwd, '.git/worktrees')) && worktrees(cwd).some(tree => existsSync(join(tree, 'started'))),
  )
  child.kill('SIGKILL')
  await ended
  assert.equal(worktrees(cwd).length, 2)

  step = check()
  await host.headless('Prove it.', { cwd })
  assert.match(host.model.requests.at(-1).toolResults[0], /^proven/)
  assert.deepEqual([worktrees(cwd), read(cwd, 'state')], [[], 'fixed\n'])
})

test('requireProof sends an agent back once, and a run that ends unproven says so', async t => {
  const fix = call('bash', { command: 'sed -i "s/a - b/a + b/" calc.js', description: 'Fix it' })
  const scripts = [
    { replies: ['done'], isAsked: false, isUnproven: false },
    {
      replies: [fix, 'done', call('repro_run', { command: ['npm', 'test'], repeat: 1 }), 'done'],
      isAsked: true,
      isUnproven: false,
    },
    { replies: [fix, 'done', 'It is no bug fix.'], isAsked: true, isUnproven: true },
  ]
  for (const { replies, isAsked, isUnproven } of scripts) {
    const host = await createHost(() => replies.shift() ?? 'one reply too many')
    t.after(host.close)
    const patch = [{ id: 'retake-repro', config: { requireProof: true } }]
    const { code, stdout, stderr } = await host.headless('Fix the bug.', { cwd: calc({ 'calc.js': BUG }), patch })
    const asks = host.model.requests.at(-1).userTexts.filter(text => text.includes('no proof covers'))
    assert.deepEqual(
      [code, replies, asks.length, /ended with no proof/.test(stderr)],
      [0, [], Number(isAsked), isUnproven],
    )
    assert.doesNotMatch(stdout, /too many/)
  }
})
