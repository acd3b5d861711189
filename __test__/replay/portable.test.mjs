import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { projectRoot } from '../support/files.ts'
import { git } from '../support/programs.ts'
import { call } from '../support/scripted-model.ts'
import { startWeb } from '../support/web-driver.ts'
import { agents, assertFailed, assertPassed, bash, machine, newCassette, recordsOf } from './rig.mjs'

const split = reply => ({ ...reply, chunkSize: 3 })
const last = ({ toolResults }) => toolResults.at(-1)

test('a run with real test runners replays in another folder, home and day, from a CRLF checkout', async t => {
  const check = from =>
    `${from}\ntest('adds', () => { if (add(2, 3) !== 5) throw new Error('wrong sum') })\ntest('is a function', () => {})\n`
  const files = {
    'package.json': '{}',
    'add.cjs': 'exports.add = (a, b) => a - b\n',
    'node.test.cjs': check("const { test } = require('node:test'), { add } = require('./add.cjs')"),
    'vite.spec.mjs': check("import { add } from './add.cjs'"),
    'jest.spec.js': check("const { add } = require('./add.cjs')"),
  }
  const runners = bash(
    'node --test node.test.cjs; node --test --test-reporter=tap node.test.cjs; vitest run --globals vite; jest jest.spec',
  )
  const script = agents({
    'Fix it.': [
      bash(
        'ls -la; date; date -Iseconds; node -p "new Date().toISOString()"; echo $HOME $DSH_HOME; mktemp -d; node -p "crypto.randomUUID()"',
      ),
      request => {
        const [scratch, id] = last(request).trim().split('\n').slice(-2)
        return split(
          bash(
            `echo ${id} > ${scratch}/id && cat ${scratch}/id && echo ${here.home} ${id.slice(0, 8)} > ${here.cwd}/aimed.txt`,
          ),
        )
      },
      runners,
      () => split(call('read', { file_path: join(here.cwd, 'add.cjs') })),
      () =>
        split(
          call('edit', {
            file_path: join(here.cwd, 'add.cjs'),
            old_string: 'a - b',
            new_string: 'a + b /* ⟦workspace⟧ 🙂 */',
          }),
        ),
      runners,
      call('glob', { pattern: '*.*js' }),
      call('grep', { pattern: 'add', include: '*js' }),
      bash('for i in $(seq 3000); do echo "$PWD/$i"; done'),
      () => split({ reasoning: 'Done.', text: `Fixed ${here.cwd}/add.cjs.` }),
    ],
  })
  const here = await machine(t, { script, files })
  const file = newCassette()
  // In the sandbox, each command would get a temp folder of its own.
  const unconfined = { DSH_PERMISSION_MODE: 'danger-full-access' }
  assertPassed(
    await here.record(file, 'Fix it.', { flags: ['--request-storage', 'full'], env: unconfined }),
    `Fixed ${here.cwd}/add.cjs.`,
  )
  const results = here.host.model.requests.at(-1).toolResults
  assert.equal(results[2].match(/fail 1|1 failed \| 1 passed|1 failed, 1 passed/g).length, 4, results[2])
  assert.match(results.at(-1), /Full formatted result stored at/)

  const text = readFileSync(file, 'utf8')
  for (const path of [here.cwd, here.home, here.temp, here.host.home]) assert.ok(!text.includes(path), path)
  const laterSteps = recordsOf(file).filter(record => record.step > 1)
  const newParts = laterSteps.map(({ request }) => request.parts.filter(part => !Array.isArray(part)).length)
  assert.equal(Math.max(...newParts), 2, 'a step stores one reply and one result, never the history')
  writeFileSync(file, `\ufeff${text.replaceAll('\n', '\r\n')}\r\n`)

  const there = await machine(t, {
    files: Object.fromEntries(Object.entries(files).toReversed()),
    folder: 'a rather longer 项目',
  })
  const nextYear = join(projectRoot, '__test__', 'replay', 'next-year.mjs')
  const env = { ...unconfined, NODE_OPTIONS: `--import=${nextYear}`, TZ: 'Asia/Tokyo', CI: 'true' }
  // The wheel ignores NODE_OPTIONS, but evaluates this before it loads the row.
  const patch = [
    {
      id: 'tape',
      disabled: {
        __jsExpr: `(process.getBuiltinModule('module').createRequire('/')(${JSON.stringify(nextYear)}), false)`,
      },
    },
  ]
  assertPassed(
    await there.replay(file, 'Fix it.', { flags: ['--show-diff'], env, patch }),
    `Fixed ${there.cwd}/add.cjs.`,
  )
  assert.equal(there.read('add.cjs'), here.read('add.cjs'))
  assert.match(there.read('aimed.txt'), new RegExp(`^${there.home} [0-9a-f]{8}\n$`))
  assert.notEqual(there.read('aimed.txt').slice(-9), here.read('aimed.txt').slice(-9))
})

test('pruning and compaction replay, with a user-defined id carried through the summary', async t => {
  const noisy = bash('for i in $(seq 400); do echo "$PWD line $i of the log"; done; echo "worker $$ is up"')
  const overflow = { status: 400, error: "This model's maximum context length is 1000 tokens" }
  let ticket
  const steps = [
    bash('echo "ticket T$RANDOM$RANDOM" | tee ticket.txt'),
    request => ((ticket = /T\d+/.exec(last(request))[0]), noisy),
    noisy,
    overflow,
    () => bash(`grep -c ${ticket} ticket.txt > found.txt`),
    'compacted',
  ]
  const script = request =>
    request.userTexts.at(-1).includes('compaction engine')
      ? `We are in ${here.cwd}, on ${ticket}.`
      : next(steps.shift(), request)
  const next = (reply, request) => (typeof reply === 'function' ? reply(request) : reply)
  const here = await machine(t, { script })
  const file = newCassette()
  const flags = ['--request-storage', 'full', '--id', 'ticket (T\\d+)', '--ignore', '^worker (\\d+) is up']
  assertPassed(await here.record(file, 'Work.', { flags }), 'compacted')
  const sent = JSON.stringify(here.host.model.requests.map(request => request.body))
  assert.match(sent, /middle pruned/)
  assert.match(sent, /automatically generated checkpoint/)

  const there = await machine(t, { folder: 'elsewhere-entirely' })
  assertPassed(await there.replay(file, 'Work.', { flags: ['--show-diff'] }), 'compacted')
  assert.notEqual(there.read('ticket.txt'), here.read('ticket.txt'))
  assert.equal(there.read('found.txt'), '1\n')
})

test('a cassette inside the workspace replays, though the agent lists and searches it', async t => {
  const looks = [
    bash(
      'ls; ls -la; ls -R; find . -type f -not -path "./.git/*" | sort; grep -rn needle . --exclude-dir=.git; git status',
    ),
    bash('git status --short'),
    call('glob', { pattern: '**/*' }),
    call('glob', { pattern: '*.json*' }),
    call('grep', { pattern: 'needle' }),
    call('grep', { pattern: 'nowhere' }),
  ]
  const script = agents({
    'Look.': [
      { text: 'A needle, or nowhere.', ...bash('true') },
      { toolCalls: looks.flatMap(look => look.toolCalls) },
      bash('echo more >> a.txt; git status'),
      'seen',
    ],
  })
  const commit = ({ cwd }) =>
    [
      ['init', '-q'],
      ['add', '-A'],
      ['commit', '-qm', 'initial'],
    ].forEach(command => git(cwd, ...command))
  const name = '修 fix.cassette.jsonl'
  const here = await machine(t, { script, files: { 'a.txt': 'needle\n' } })
  commit(here)
  assertPassed(await here.record(name, 'Look.', { flags: ['--request-storage', 'full'] }), 'seen')
  assert.match(here.host.model.requests.at(-1).toolResults[5], /fix\.cassette\.jsonl\.partial/)

  const there = await machine(t, { files: { 'a.txt': 'needle\n', [name]: here.read(name) } })
  commit(there)
  assertPassed(await there.replay(name, 'Look.', { flags: ['--show-diff'] }), 'seen')
  git(there.cwd, 'checkout', '.')
  writeFileSync(join(there.cwd, 'other.txt'), '')
  assertFailed(await there.replay(name, 'Look.'), 2, /step 3: the result of tool call call_2 \(bash\) differs/)
})

test('listed commits are re-aimed, and an id from the uncompared start of a long output is left as it is', async t => {
  const early = `commit ${'5e'.repeat(20)}`
  const script = agents({
    'Look back.': [
      bash('git log --oneline --graph; git rev-parse HEAD; git blame -s a.txt'),
      request => bash(`git show ${/[0-9a-f]{7,}/.exec(last(request))[0]}:a.txt > shown.txt`),
      bash(`seq 9000; echo ${early}; seq 9000`),
      request => /^commit .*/m.exec(last(request))[0],
    ],
  })
  async function repository(year, options) {
    const made = await machine(t, { files: { 'a.txt': 'one\n' }, ...options })
    for (const command of [
      ['init', '-q'],
      ['add', '-A'],
      ['commit', '-qm', 'initial', `--date=${year}-01-01T00:00:00Z`],
    ])
      git(made.cwd, ...command)
    return made
  }
  const file = newCassette()
  const patch = [{ id: 'spill-policy', disabled: true }]
  assertPassed(
    await (
      await repository(2001, { script })
    ).record(file, 'Look back.', { patch, flags: ['--request-storage', 'full'] }),
    early,
  )
  const there = await repository(2002)
  assertPassed(await there.replay(file, 'Look back.', { patch, flags: ['--show-diff'] }), early)
  assert.equal(there.read('shown.txt'), 'one\n')
})

test('in code mode, timings are normalised though the program prints them as strings', async t => {
  const code =
    "const ran = await tools.bash({ command: 'node --test --test-reporter=spec; pwd', description: 'Test' }); console.log(ran); return ran"
  const script = agents({ 'Test.': [call('run_code', { description: 'Test', code }), 'tested'] })
  const files = name => ({ 'a.test.cjs': `require('node:test')('${name}', () => {})` })
  const [file, env] = [newCassette(), { DSH_TOOLS_MODE: 'ptc' }]
  assertPassed(
    await (
      await machine(t, { script, files: files('adds') })
    ).record(file, 'Test.', { env, flags: ['--request-storage', 'full'] }),
    'tested',
  )
  assertPassed(
    await (
      await machine(t, { files: files('adds'), folder: 'elsewhere' })
    ).replay(file, 'Test.', { env, flags: ['--show-diff'] }),
    'tested',
  )
  assertFailed(
    await (await machine(t, { files: files('sums') })).replay(file, 'Test.', { env }),
    2,
    /\(run_code\) differs/,
  )
})

test('a session of the web host records and replays', async t => {
  const file = newCassette()
  async function work({ host, cwd, env, read }) {
    const driver = await startWeb(host, {
      env,
      patch: [{ id: 'tape', config: { mode: 'auto', file, requestStorage: 'full', showDiff: true } }],
    })
    t.after(driver.stop)
    await driver.prompt(await driver.openSession(cwd), 'Write.')
    const { code, stderr } = await driver.stop()
    assert.deepEqual([code, stderr], [0, ''])
    assert.equal(read('out.txt'), 'made\n')
  }
  await work(await machine(t, { script: agents({ 'Write.': [bash('echo made > out.txt'), 'written'] }) }))
  await work(await machine(t))
})

test("CI variables, the order of listings and git's hashes are no differences, but a name is", async t => {
  const script = agents({
    'Look.': [
      bash('echo "[$CI|$GITHUB_ACTIONS|$GITLAB_CI|$GITHUB_REF]"'),
      bash('ls $ORDER; cat a.txt; ls -lR $ORDER'),
      bash(
        'date +%N > stamp; git add stamp; git commit -qm next; git tag -a -m v v1 HEAD~; git describe; git branch -v; ' +
          'git ls-tree HEAD; git cat-file -p HEAD~ | head -1; git diff HEAD~ --raw; git reset --hard HEAD~; git worktree list',
      ),
      ({ toolResults }) => bash(`git show -s --format=%s ${/-g([0-9a-f]+)/.exec(toolResults[2])[1]} > subject.txt`),
      bash('echo "$GITHUB_SHA" > kept.txt'),
      'seen',
    ],
  })
  async function repository(name, options) {
    const made = await machine(t, { files: { 'a.txt': 'one\n', 'sub/x': '', 'sub/y': '', [name]: '' }, ...options })
    git(made.cwd, 'init', '-q')
    git(made.cwd, 'add', '-A')
    git(made.cwd, 'commit', '-qm', 'initial')
    return made
  }
  const file = newCassette()
  const env = { DSH_PERMISSION_MODE: 'danger-full-access' }
  const here = await repository('b.txt', { script })
  assertPassed(await here.record(file, 'Look.', { env, flags: ['--request-storage', 'full'] }), 'seen')

  const inCi = {
    ...env,
    ORDER: '-r',
    CI: 'true',
    GITHUB_ACTIONS: 'true',
    GITLAB_CI: '1',
    GITHUB_REF: 'x',
    GITHUB_SHA: 'kept',
  }
  const there = await repository('b.txt')
  assertPassed(
    await there.replay(file, 'Look.', { env: inCi, flags: ['--show-diff', '--keep-env', 'GITHUB_SHA'] }),
    'seen',
  )
  assert.deepEqual([there.read('subject.txt'), there.read('kept.txt')], ['next\n', 'kept\n'])
  assertFailed(await (await repository('c.txt')).replay(file, 'Look.', { env: inCi }), 2, /step 3: the result/)
})
