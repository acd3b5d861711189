import assert from 'node:assert/strict'
import { chmodSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { hostname } from 'node:os'
import { basename, join, relative } from 'node:path'
import { describe, test } from 'node:test'
import { prove } from 'dsh-retake'
import { withStrace } from '../checkpoint/support.mjs'
import { tempDir, writeFiles } from '../support/files.ts'
import { finished, git, retake, retakeBin, run, start } from '../support/programs.ts'
import { ALPHANUMERIC, seeded } from '../support/random.ts'
import {
  assertOutcome,
  calc,
  CHECK,
  EXPECT,
  filesIn,
  isAlive,
  link,
  NODE_TEST,
  outcome,
  pidsIn,
  plain,
  read,
  refusal,
  suite,
  worktrees,
} from './rig.mjs'
import { once } from 'node:events'
import { until } from '../support/conditions.ts'

const variables = report =>
  Object.fromEntries(
    read(report.runDir, 'logs/before-test-1.log')
      .split('\n')
      .map(line => line.split(/=(.*)/, 2)),
  )

test('a command gets no secret or host variable, unless it is given one', async () => {
  const withheld = {
    MONKEY: 'a',
    db_password: 'a',
    A_SECRET: 'a',
    NPM_TOKEN: 'a',
    DSH_ANY: 'a',
    GIT_DIR: tempDir(),
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: 'a.b',
    GIT_CONFIG_VALUE_0: 'c',
  }
  const report = await outcome(
    'proven',
    plain('env; git status > /dev/null || exit 9'),
    CHECK,
    [...EXPECT, '--env', 'GIVEN_KEY=a'],
    { ...withheld, ORDINARY: 'kept' },
  )
  const seen = variables(report)
  assert.deepEqual(
    [...Object.keys(withheld), 'DSH_HOME'].filter(name => name in seen),
    [],
  )
  assert.deepEqual([seen.ORDINARY, 'GIVEN_KEY' in seen, report.env], ['kept', true, ['GIVEN_KEY']])
})

test('package managers are offline unless the command declares the network, which the report discloses', async () => {
  const cwd = plain('echo "cargo=$CARGO_NET_OFFLINE"; echo "go=$GOPROXY"')
  const unset = { CARGO_NET_OFFLINE: undefined, GOPROXY: undefined }
  const offline = await outcome('proven', cwd, CHECK, [...EXPECT, '--env', 'CARGO_NET_OFFLINE=0'], unset)
  const online = await outcome('proven', cwd, CHECK, [...EXPECT, '--network'], unset)
  assert.deepEqual(
    [offline, online].map(report => [report.network, variables(report).cargo, variables(report).go]),
    [
      [false, 'true', 'off'],
      [true, '', ''],
    ],
  )
  assert.match(read(online.runDir, 'report.md'), /declared that it uses the network/)
})

test('a package that is not installed is not fetched', async () => {
  let requests = 0
  const registry = createServer((_, response) => response.writeHead(404).end(String(requests++))).listen(0, '127.0.0.1')
  await once(registry, 'listening')
  const env = {
    npm_config_registry: `http://127.0.0.1:${registry.address().port}`,
    npm_config_cache: tempDir(),
    npm_config_noproxy: '127.0.0.1',
  }
  const command = ['npx', '--yes', 'not-installed']
  try {
    await outcome('no_report', calc(), command, [], env)
    assert.equal(requests, 0)
    await outcome('no_report', calc(), command, ['--network'], env)
    assert.ok(requests > 0)
  } finally {
    registry.close()
  }
})

test("a run writes only in its own folder, which keeps the evidence and is the user's alone", async () => {
  const [store, home, temporary] = [tempDir(), tempDir(), tempDir()]
  const report = await outcome('proven', plain(), CHECK, [...EXPECT, '--store', store], {
    HOME: home,
    TMPDIR: temporary,
    DSH_HOME: home,
  })
  assert.deepEqual(
    [readdirSync(home), readdirSync(temporary), report.runDir],
    [[], [], join(store, 'runs', report.runId)],
  )
  assert.deepEqual(
    filesIn(store)
      .filter(path => !path.endsWith('.lock'))
      .map(path => relative(report.runDir, path)),
    [
      'baseline.patch',
      'fix.patch',
      'logs/after-test-1.log',
      'logs/before-test-1.log',
      'report.json',
      'report.md',
      'revision',
      'state.json',
      'test.patch',
    ],
  )
  assert.equal(statSync(report.runDir).mode & 0o077, 0)
})

test('no secret in the output, a failure, a test name or the command stays on disk or reaches the reply', async () => {
  const random = seeded(6)
  const [bearer, assigned, cookie, pem, signature, vendor, blob, forwarded] = [30, 20, 24, 64, 43, 36, 48, 12].map(
    length => random.text(ALPHANUMERIC, length),
  )
  const part = value => Buffer.from(JSON.stringify(value)).toString('base64url')
  const fence = word => `-----${word} PRIVATE KEY-----`
  const leaks = [
    `Authorization: Bearer ${bearer}`,
    `password=${assigned}`,
    `Cookie: session=${cookie}`,
    fence('BEGIN'),
    pem,
    fence('END'),
    [part({ alg: 'HS256' }), part({ sub: 'someone' }), signature].join('.'),
    `ghp_${vendor}`,
    blob,
    `plain ${forwarded}`,
  ]
  const source = JSON.stringify(join(tempDir({ leaks: leaks.join('\n') }), 'leaks'))
  const cwd = calc({
    'test/add.test.js': suite(
      `const leaks = require('node:fs').readFileSync(${source}, 'utf8')`,
      'test(`adds ${process.env.GIVEN}`, () => { console.log(leaks); assert.equal(calc.add(2, 3), 5, leaks) })',
    ),
  })
  const store = tempDir()
  const report = await outcome(
    'proven',
    cwd,
    [...NODE_TEST, `--title=ghp_${vendor}`],
    ['--store', store, '--env', `GIVEN=${forwarded}`],
  )

  assert.match(report.excerpt, /REDACTED/)
  assert.ok(Object.keys(report.redactions).length >= 5)
  const everything =
    JSON.stringify(report) +
    filesIn(store)
      .map(path => read(path))
      .join()
  assert.deepEqual(
    [bearer, assigned, cookie, pem, signature, vendor, blob, forwarded].filter(secret => everything.includes(secret)),
    [],
  )
})

test('a secret in UTF-16 is redacted in the logs and the report', async () => {
  const secret = seeded(8).text(ALPHANUMERIC, 16)
  const wide = value => Buffer.from(`\ufeffDB_PASSWORD=${value}\r\n`, 'utf16le')
  const source = join(tempDir(), 'output')
  writeFileSync(source, wide(secret))
  const report = await outcome('proven', plain(`echo first; cat '${source}'; echo`), CHECK, EXPECT)

  assert.ok(readFileSync(join(report.runDir, 'logs/before-test-1.log')).includes(wide('[REDACTED]')))
  const everything = [JSON.stringify(report), ...filesIn(report.runDir).map(path => read(path))].join()
  assert.ok(!everything.replaceAll('\0', '').replaceAll('\\u0000', '').includes(secret))
})

test('a secret in a patch is kept exact and flagged, and is redacted when shown', async () => {
  const token = `ghp_${seeded(7).text(ALPHANUMERIC, 36)}`
  const cwd = plain()
  writeFileSync(join(cwd, 'state'), `fixed ${token}\n`)
  const report = await outcome('proven', cwd, CHECK, EXPECT)
  assert.ok(read(report.runDir, 'fix.patch').includes(token))
  assert.match(report.warnings.join(), /may hold a secret: state/)
  assert.match(
    (await retake(['repro', 'report', report.runId, '--section', 'fix.patch'], { cwd })).stdout,
    /^\+fixed \[REDACTED/m,
  )
})

test('a flood of output leaves a capped log with its start and its end', async () => {
  const report = await outcome(
    'proven',
    plain('echo first; grep -q fixed state || yes "a line of output" | head -c 20000000'),
    CHECK,
    EXPECT,
  )
  const log = read(report.runDir, 'logs/before-test-1.log')
  assert.ok(log.length < 4.1 * 2 ** 20 && log.startsWith('first\n') && log.endsWith('still broken\n'))
  assert.match(log, /\[\d+ bytes of output left out\]/)
})

/** A project whose command starts a stubborn grandchild, and on Linux one in a session of its own, and then hangs. */
function hanging() {
  const pids = join(tempDir(), 'pids')
  const starters = process.platform === 'linux' ? ['', 'setsid'] : ['']
  const lines = starters.map(starter => `${starter} sh -c 'trap "" TERM; echo $$ >> ${pids}; exec sleep 300' &`)
  return {
    cwd: plain(`if [ -n "$HANG" ]; then\n${lines.join('\n')}\nwait\nfi`),
    started: () => pidsIn(pids, starters.length),
  }
}

describe('the whole process tree ends', { concurrency: 2 }, () => {
  test('on a timeout', async () => {
    const { cwd, started } = hanging()
    await outcome('timed_out', cwd, CHECK, [...EXPECT, '--env', 'HANG=1', '--timeout-ms', '3000'])
    assert.deepEqual([(await started()).filter(isAlive), worktrees(cwd)], [[], []])
  })
  test("when the library's signal aborts", async () => {
    const { cwd, started } = hanging()
    const controller = new AbortController()
    const running = prove({ cwd, command: CHECK, env: { HANG: '1' }, storeDir: tempDir(), signal: controller.signal })
    const pids = await started()
    controller.abort()
    assertOutcome(await running, 'cancelled')
    assert.deepEqual([pids.filter(isAlive), worktrees(cwd)], [[], []])
  })
  test('on Ctrl-C', async () => {
    const { cwd, started } = hanging()
    const child = start([process.execPath, retakeBin, 'repro', 'run', '--env', 'HANG=1', '--', ...CHECK], { cwd })
    const ended = finished(child)
    const pids = await started()
    child.kill('SIGINT')
    assert.match((await ended).stdout, /^inconclusive \(cancelled\)/)
    assert.deepEqual([pids.filter(isAlive), worktrees(cwd)], [[], []])
  })
  test('when the command exits and leaves one behind', async () => {
    const pids = join(tempDir(), 'pids')
    const report = await outcome('proven', plain(`sleep 300 & echo $! >> ${pids}`), CHECK, EXPECT)
    assert.deepEqual((await pidsIn(pids, 2)).filter(isAlive), [])
    assert.match(report.warnings.join(), /left processes running/)
  })
})

describe('after kill -9', { concurrency: 2 }, () => {
  async function killed(t) {
    const [pidFile, store] = [join(tempDir(), 'pids'), tempDir()]
    const cwd = plain(`[ -z "$HANG" ] || { echo $$ >> ${pidFile}; exec sleep 300; }`)
    const child = start(
      [process.execPath, retakeBin, 'repro', 'run', '--store', store, '--env', 'HANG=1', '--', ...CHECK],
      { cwd },
    )
    const ended = finished(child)
    const [pid] = await pidsIn(pidFile)
    t.after(() => isAlive(pid) && process.kill(pid, 'SIGKILL'))
    child.kill('SIGKILL')
    await ended
    const [runId] = readdirSync(join(store, 'runs'))
    const cleanup = async () => {
      const { code, stdout } = await retake(['repro', 'cleanup', '--json', '--store', store], { cwd })
      return { code, ...JSON.parse(stdout) }
    }
    // Some tests leave the trees on purpose, and they lie outside the store.
    const folder = join(worktrees(cwd)[0], '../..')
    t.after(() => rmSync(folder, { recursive: true, force: true }))
    const record = filesIn(join(store, 'locks')).find(path => path.endsWith('.json'))
    return {
      cwd,
      store,
      runId,
      pid,
      owner: child.pid,
      record,
      cleanup,
      trees: worktrees(cwd),
      work: join(store, 'runs', runId, 'work'),
    }
  }
  const gitDirOf = tree => git(tree, 'rev-parse', '--absolute-git-dir').trim()

  test('the lock names its owner, and the next run takes it over and tidies up', async t => {
    const { cwd, store, runId, pid, owner, record, trees, work } = await killed(t)
    const { lockId, startedAt, ...lock } = JSON.parse(read(record))
    assert.deepEqual(lock, { version: 1, pid: owner, hostName: hostname(), repository: join(cwd, '.git'), runId })
    assert.ok(lockId.length === 36 && Date.parse(startedAt) > 0 && trees.length === 2)

    await outcome('proven', cwd, CHECK, [...EXPECT, '--store', store])
    assert.deepEqual(
      [worktrees(cwd), existsSync(work), process.platform === 'linux' && isAlive(pid)],
      [[], false, false],
    )
    assert.match(
      (await retake(['repro', 'report', '--store', store], { cwd })).stdout,
      new RegExp(`${runId}  interrupted`),
    )
  })
  test("another host's lock is not taken", async t => {
    const { cwd, store, record, trees } = await killed(t)
    writeFileSync(record, JSON.stringify({ ...JSON.parse(read(record)), hostName: 'elsewhere.invalid' }))
    await refusal('LOCK_OWNER_UNVERIFIABLE', cwd, ['run', '--store', store, '--', ...CHECK])
    await refusal('LOCK_OWNER_UNVERIFIABLE', cwd, ['cleanup', '--store', store])
    assert.deepEqual(worktrees(cwd), trees)
  })
  test("cleanup removes our worktrees, and keeps the user's, the evidence and whatever a link reaches", async t => {
    const { cwd, work, trees, cleanup } = await killed(t)
    const [mine, stale, precious] = [join(tempDir(), 'mine'), join(tempDir(), 'unmounted'), tempDir({ file: 'kept' })]
    for (const folder of [mine, stale]) git(cwd, 'worktree', 'add', '-q', '--detach', folder)
    rmSync(stale, { recursive: true })
    writeFileSync(join(gitDirOf(mine), 'retake-owner'), read(gitDirOf(trees[0]), 'retake-owner'))
    link(precious, join(trees[0], 'door'))

    const { code, removed, kept } = await cleanup()
    assert.deepEqual([code, removed.toSorted(), kept], [0, [...trees, join(trees[0], '../..'), work].toSorted(), []])
    assert.deepEqual(
      [worktrees(cwd).toSorted(), read(precious, 'file'), existsSync(join(work, '../fix.patch'))],
      [[mine, stale].toSorted(), 'kept', true],
    )
  })
  test('cleanup keeps a worktree whose marker names another run, or that git does not list', async t => {
    const {
      trees: [marked, unlisted],
      cleanup,
    } = await killed(t)
    const markedGitDir = gitDirOf(marked)
    writeFileSync(join(markedGitDir, 'retake-owner'), '20260101-000000-abcdef')
    rmSync(gitDirOf(unlisted), { recursive: true })
    const first = await cleanup()
    assert.deepEqual(
      [first.code, first.removed, first.kept],
      [2, [], [{ path: marked, reason: 'its marker does not name this run' }]],
    )
    rmSync(markedGitDir, { recursive: true })
    assert.match((await cleanup()).kept[0].reason, /git does not list it/)
    assert.ok([marked, unlisted].every(tree => existsSync(join(tree, 'check.sh'))))
  })
  test('cleanup removes a worktree that git had only just registered', async () => {
    const [cwd, store] = [plain(''), tempDir()]
    const shims = tempDir({
      git: '#!/bin/sh\nPATH=${PATH#*:}\ngit "$@" || exit\ncase "$*" in *"worktree add"*) kill -9 $PPID; esac\n',
    })
    chmodSync(join(shims, 'git'), 0o755)
    await retake(['repro', 'run', '--store', store, '--', ...CHECK], {
      cwd,
      env: { PATH: `${shims}:${process.env.PATH}` },
    })
    assert.equal(existsSync(join(gitDirOf(worktrees(cwd)[0]), 'retake-owner')), false)
    assert.deepEqual([(await retake(['repro', 'cleanup', '--store', store], { cwd })).code, worktrees(cwd)], [0, []])
  })
  test('a run killed as it begins is interrupted or absent, never damaged', withStrace, async () => {
    const [cwd, store] = [plain(''), tempDir()]
    for (let nth = 1; nth <= 6; nth++) {
      const strace = [
        'strace',
        '-f',
        '-o',
        '/dev/null',
        '-e',
        'trace=fsync',
        '-e',
        `inject=fsync:signal=KILL:when=${nth}`,
      ]
      assert.equal(
        (await run([...strace, process.execPath, retakeBin, 'repro', 'run', '--store', store, '--', ...CHECK], { cwd }))
          .code,
        null,
      )
      assert.equal((await retake(['repro', 'cleanup', '--store', store], { cwd })).code, 0)
    }
    const { runs } = JSON.parse((await retake(['repro', 'report', '--json', '--store', store], { cwd })).stdout)
    assert.deepEqual([...new Set(runs.map(({ status }) => status))], ['interrupted'])
    assert.equal(readdirSync(join(store, 'runs')).length, runs.length)
  })
  test('cleanup follows no link out of the run', async t => {
    const { trees, cleanup } = await killed(t)
    const folder = join(trees[0], '../..')
    const elsewhere = join(tempDir({}, join(folder, '..')), basename(folder))
    renameSync(folder, elsewhere)
    link(elsewhere, folder)
    assert.deepEqual((await cleanup()).removed, [])
    assert.ok(trees.every(tree => existsSync(join(tree, 'check.sh'))))
  })
})

test('runs of one repository take turns', async () => {
  const [shared, store] = [tempDir(), tempDir()]
  const cwd = plain(`echo "$WHO" >> ${shared}/order; until [ -e ${shared}/go ]; do sleep 0.01; done`)
  const args = who => ['repro', 'run', '--store', store, '--env', `WHO=${who}`, ...EXPECT, '--', ...CHECK]
  const first = retake(args('first'), { cwd })
  await until(() => existsSync(join(shared, 'order')))
  const second = start([process.execPath, retakeBin, ...args('second')], { cwd })
  const ended = finished(second)
  await once(second.stderr, 'data')
  writeFiles(shared, { go: '' })
  assert.deepEqual([(await first).code, (await ended).code], [0, 0])
  assert.match((await ended).stderr, /waiting for another proof/)
  assert.match(read(shared, 'order'), /^(first\n)+(second\n)+$/)
})

test('the library proves, and rejects bad options with a code', async () => {
  const options = { cwd: plain(), command: CHECK, expectFailure: 'still broken', storeDir: tempDir() }
  const report = assertOutcome(await prove(options), 'proven')
  assert.deepEqual(JSON.parse(read(report.runDir, 'report.json')), report)
  for (const bad of [{ command: 'sh check.sh' }, { repeats: 2 }, { env: { A: 1 } }, { timeoutMs: -1 }])
    await assert.rejects(prove({ ...options, ...bad }), { code: 'INVALID_ARGUMENT' })
  await assert.rejects(prove({ ...options, signal: AbortSignal.abort() }), { code: 'CANCELLED' })
})
