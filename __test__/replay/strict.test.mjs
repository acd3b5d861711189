import assert from 'node:assert/strict'
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { fixtures, tempDir, writeFiles } from '../support/files.ts'
import { startHeadless } from '../support/headless-driver.ts'
import { finished, retake, retakeBin, run, start } from '../support/programs.ts'
import { call } from '../support/scripted-model.ts'
import { agents, assertFailed, assertPassed, bash, machine, newCassette, recordsOf, released, toolRow } from './rig.mjs'

test('a replay that departs from its recording fails, and names the place without its text', async t => {
  const script = agents({
    'Count the herd.': [bash('cat herd.txt'), call('write', { file_path: 'done.txt', content: 'done' }), 'counted'],
  })
  const here = await machine(t, { script, files: { 'herd.txt': '12 okapis\n' } })
  const file = newCassette()
  const patch = [toolRow('Probes.')]
  assertPassed(await here.record(file, 'Count the herd.', { patch }), 'counted')
  assert.doesNotMatch(readFileSync(file, 'utf8'), /okapis|Count the herd|DeepSeek Harness/)
  assert.deepEqual(readdirSync(dirname(file)), ['run.cassette.jsonl'])

  const there = await machine(t, { files: { 'herd.txt': '13 okapis\n' } })
  const changed = await there.replay(file, 'Count the herd.', { patch })
  assertFailed(
    changed,
    2,
    /^retake: CASSETTE_MISMATCH: agent main, step 2: the result of tool call call_1 \(bash\) differs/m,
    /^The call: bash \{"command":"cat herd.txt"/m,
    /If this is a regression, fix it.* Only if the change is intended, accept it with --update/,
  )
  assert.equal(changed.stderr.match(/CASSETTE_MISMATCH|differs/g).length, 2, 'one report')
  assert.doesNotMatch(changed.stderr, /record again/i)
  assert.doesNotMatch(changed.stdout + changed.stderr, /okapis/)
  assert.ok(!existsSync(join(there.cwd, 'done.txt')))

  const loose = { patch, flags: ['--match', 'loose'] }
  const drifted = await there.replay(file, 'Count the herd.', loose)
  assertPassed(drifted, 'counted')
  assert.deepEqual(drifted.stderr.match(/drift: .*/g), [
    'drift: agent main, step 2: the result of tool call call_1 (bash) differs from the recording',
  ])
  rmSync(join(there.cwd, 'done.txt'))
  writeFiles(there.cwd, { 'herd.txt': '12 okapis\n' })

  assertFailed(
    await there.replay(file, 'Count the flock.', loose),
    2,
    /agent main, (step|session-title call) 1: the user message/,
  )
  assertFailed(
    await there.replay(file, 'Count the herd.', { patch: [toolRow('Prods.')] }),
    2,
    /step 1: the schema of tool "probe" differs/,
  )
  const persona = { id: 'system-prompt', config: { persona: 'Be terse.' } }
  assertFailed(
    await there.replay(file, 'Count the herd.', { patch: [...patch, persona] }),
    2,
    /step 1: the system prompt differs/,
  )

  // The row alone, and a command that hides the host's status.
  const unused = await there.host.headless('Count the herd.', {
    cwd: there.cwd,
    env: there.env,
    patch: [...patch, { id: 'session-title-llm', disabled: true }, { id: 'tape', config: { mode: 'replay', file } }],
  })
  assertFailed(
    unused,
    1,
    /^dsh-retake: CASSETTE_UNUSED: 1 of 4 recorded calls went unused, the first being agent main, session-title call 1$/m,
  )
  const hidden = await retake(
    ['replay', file, '--', 'sh', '-c', '"$@"; exit 0', 'sh', ...there.dsh('Count the herd.')],
    there,
  )
  assertFailed(hidden, 2, /the schema of tool "probe" is in the recording, and missing here/)
})

test('a call that was never recorded fails the replay', async t => {
  const file = newCassette()
  const patch = [{ id: 'session-title-llm', disabled: true }]
  assertPassed(await (await machine(t, { script: () => 'hello' })).record(file, 'Greet.', { patch }), 'hello')
  assertFailed(
    await (await machine(t)).replay(file, 'Greet.'),
    2,
    /CASSETTE_MISMATCH: agent main, session-title call 1: this call is not in the recording/,
  )
})

test('the command gets its words as they are, with no shell', async () => {
  const words = ['$(echo a); `echo b`', '* > c', '']
  const { stdout } = await retake(
    ['record', newCassette(), '--', process.execPath, '-p', 'JSON.stringify(process.argv.slice(1))', ...words],
    { cwd: tempDir() },
  )
  assert.deepEqual(JSON.parse(stdout), words)
})

test('model errors replay, and a failed or killed run never replaces a recording', async t => {
  const reached = Promise.withResolvers()
  const script = agents({
    'Retry.': [{ status: 500, error: 'overloaded' }, bash('true'), { status: 400, error: 'refused outright' }],
    'Hang.': [bash('true'), () => (reached.resolve(), new Promise(() => {}))],
    'Die.': [bash('true'), bash('kill -9 $PPID')],
  })
  const here = await machine(t, { script })
  const file = newCassette()
  assertFailed(
    await here.record(file, 'Retry.'),
    1,
    /refused outright/,
    /the run failed, and is recorded as it went/,
    /recorded 4 model calls/,
  )
  const there = await machine(t)
  assertFailed(await there.replay(file, 'Retry.'), 1, /refused outright/, /replayed 4 model calls/)

  const before = readFileSync(file, 'utf8')
  assertFailed(await here.record(file, 'Retry.'), 1, /CASSETTE_INCOMPLETE: the run failed, so .* is unchanged/)
  assertFailed(await there.record(newCassette(), 'Retry.'), 1, /CASSETTE_INCOMPLETE: nothing was recorded: .* API key/)

  const recording = start([process.execPath, retakeBin, 'record', file, '--', ...here.dsh('Hang.')], here)
  await reached.promise
  assertFailed(await here.record(file, 'Retry.'), 1, /writer lock/)
  recording.kill('SIGTERM')
  assertFailed(
    await finished(recording),
    1,
    /CASSETTE_INCOMPLETE: nothing was recorded: the host was stopped/,
    /The calls so far are in .*\.partial/,
  )

  assertFailed(
    await here.record(file, 'Die.', { env: { DSH_PERMISSION_MODE: 'danger-full-access' } }),
    1,
    /CASSETTE_INCOMPLETE: the host did not finish/,
  )
  assert.equal(readFileSync(file, 'utf8'), before)
  assert.deepEqual(readdirSync(dirname(file)).toSorted(), ['run.cassette.jsonl', 'run.cassette.jsonl.partial'])
  assert.equal(recordsOf(`${file}.partial`).filter(record => record.kind === 'call' && !record.purpose).length, 2)
})

test('a cancelled turn, later prompts and repeated requests replay through the row alone', async t => {
  let answers = 0
  const script = ({ userTexts }) =>
    userTexts.includes('Hang.') && !userTexts.includes('Go on.') ? new Promise(() => {}) : `answer ${++answers}`
  const file = newCassette()
  async function converse({ host, cwd, env }) {
    const driver = await startHeadless(host, {
      env,
      patch: [
        { id: 'session-title-llm', disabled: true },
        { id: 'tape', config: { mode: 'auto', file } },
      ],
    })
    t.after(driver.stop)
    const [first, second] = [await driver.openSession(cwd), await driver.openSession(cwd)]
    await driver.prompt(first, 'Same.')
    await driver.prompt(second, 'Same.')
    await driver.evaluate((ctx, id) => {
      const off = ctx.on(
        'llm/stream',
        async function* (_, next) {
          off()
          const stream = next()[Symbol.asyncIterator]()
          // The cassette sees the call when its first chunk is asked for, which takes only promise jobs.
          const first = stream.next()
          setImmediate(() => ctx.agents.get(id).cancel({ kind: 'user' }))
          for (let chunk = await first; !chunk.done; chunk = await stream.next()) yield chunk.value
        },
        { prepend: true },
      )
    }, first)
    await driver.prompt(first, 'Hang.')
    await driver.prompt(first, 'Go on.')
    const said = async id =>
      (await driver.history(id))
        .filter(event => event.type === 'assistant/message')
        .map(event => event.data.message.content[0].text)
    assert.deepEqual([await said(first), await said(second)], [['answer 1', 'answer 3'], ['answer 2']])
    assert.deepEqual(await driver.stop(), { code: 0, stdout: '', stderr: '' })
  }
  await converse(await machine(t, { script }))
  assert.deepEqual(
    // The host does not wait for an abandoned call to end before it makes the next.
    recordsOf(file)
      .map(record => (record.response?.abandoned ? 'abandoned' : record.kind))
      .sort(),
    ['abandoned', 'call', 'call', 'call', 'header', 'seal'],
  )
  await converse(await machine(t))
})

test('a missing cassette says how to record it, and auto never records in CI', async () => {
  const file = newCassette()
  const marker = join(tempDir(), 'ran')
  const command = ['--', process.execPath, '-e', 'fs.writeFileSync(process.argv[1], "")', marker]
  assertFailed(await retake(['replay', file, ...command]), 1, /CASSETTE_MISSING: .*retake record /)
  assertFailed(
    await retake(['replay', '--auto', file, ...command], { env: { CI: '1' } }),
    1,
    /CASSETTE_MISSING: .*while CI is set/,
  )
  assertFailed(await retake(['record', file, '--ignore', '(', ...command]), 1, /INVALID_CONFIG: ignore\[0\]/)
  writeFileSync(`${file}.old`, 'not JSON\n')
  assertFailed(await retake(['replay', `${file}.old`, ...command]), 1, /CASSETTE_FORMAT/)
  assert.ok(!existsSync(marker))

  assertFailed(
    await retake(['replay', '--auto', file, ...command], { env: { CI: undefined } }),
    1,
    /CASSETTE_NO_HOST: no host picked up/,
  )
  assertFailed(await retake(['record', file, '--', join(tempDir(), 'no-such-program')]), 1, /SPAWN_FAILED/)
  assert.deepEqual(readdirSync(dirname(file)), ['run.cassette.jsonl.old'])
})

test('a recording replaces only a recording, an empty file or a wrecked cassette', async () => {
  const subagents = readFileSync(join(fixtures, 'cassette', 'format-1.cassette.jsonl'))
  const kept = { 'package.json': '{}', 'data.jsonl': '{"a":1}\n', 'subagents.cassette.jsonl': subagents }
  const replaceable = { 'run.jsonl': readFileSync(released), empty: '', 'merged.cassette.jsonl': '<<<<<<< HEAD\n' }
  const cwd = tempDir({ ...kept, ...replaceable })
  const record = name => retake(['record', name, '--', process.execPath, '-e', ''], { cwd })
  for (const name of Object.keys(kept))
    assertFailed(await record(name), 1, /INVALID_CONFIG: .* exists, and is not a recording of a whole run/)
  for (const name of Object.keys(replaceable)) assertFailed(await record(name), 1, /CASSETTE_NO_HOST/)
})

test('a host that does not take the cassette, or takes it second, never reaches the model', async t => {
  const here = await machine(t, { script: () => 'hello' })
  const file = newCassette()
  assertPassed(await here.record(file, 'Greet.'), 'hello')
  const patch = [
    { id: 'tape', disabled: true },
    { id: 'llm-retry', disabled: true },
  ]
  assertFailed(await here.replay(file, 'Greet.', { patch }), 1, /CASSETTE_NO_HOST/)
  assertFailed(
    await retake(['replay', file, '--', 'sh', '-c', '"$@"; "$@"', 'sh', ...here.dsh('Greet.')], here),
    1,
    /more than one host/,
  )
  const misspelt = await run(
    here.dsh('Greet.', [{ id: 'tape', config: { mode: 'replay', file, mach: 'loose' } }]),
    here,
  )
  assertFailed(misspelt, 1, /INVALID_CONFIG: .*mach/)
  assert.equal(here.host.model.requests.length, 1)
})
