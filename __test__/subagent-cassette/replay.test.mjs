import assert from 'node:assert/strict'
import { join } from 'node:path'
import { test } from 'node:test'
import { ambiguousGroups, installCassette, InteractionMatcher, loadCassette } from 'dsh-retake/cassette'
import {
  agent,
  answer,
  chained,
  child,
  cli,
  golden,
  recorded,
  recording,
  recordsOf,
  replaying,
  request,
  runOf,
  runtime,
  secret,
} from './rig.mjs'

test('replay never looks up the upstream, and hands out fresh copies', async () => {
  const real = await runtime()
  const ctx = {
    subagents: {
      registerProvider: provider => real.subagents.registerProvider(provider),
      getProvider: assert.fail,
      start: assert.fail,
    },
  }
  const handle = await installCassette(ctx, { mode: 'replay', file: await recorded(['a', 'a']) })
  const first = await real.subagents.start('cassette', request('a'))
  assert.match(first.id, /^cassette-1-[0-9a-f]{12}-[0-9a-f-]{36}$/)
  ;(await first.result).output.pop()
  assert.deepEqual(await (await real.subagents.start('cassette', request('a'))).result, answer('A'))
  await handle.dispose()
})

test('a changed request, an extra call and an unused record each fail', async () => {
  const file = await recorded(['a', 'b'])
  const replay = await replaying(file)
  const missed = (asked, reason) =>
    assert.rejects(
      replay.ask(asked),
      error => error.name === 'CassetteMismatchError' && error.diagnostic.reason === reason,
    )
  const moved = agent('root', { header: { cwd: '/elsewhere' } })
  await missed(request('c', { parent: agent('never bound') }), 'request-changed')
  await missed(request('a', { parent: moved }), 'parent-context-changed')
  await missed(request('c', { parent: moved }), 'parent-and-request-changed')
  await replay.ask(request('a'))
  await missed(request('a'), 'group-exhausted')
  await assert.rejects(replay.dispose(), {
    code: 'CASSETTE_MISMATCH',
    message: `1 cassette interaction(s) were not consumed: ${recordsOf(file)[2].callKey}`,
  })
  await (await replaying(file, { assertConsumed: false })).dispose()
  await assert.rejects((await replaying(await recorded([]))).ask(request('a')), /parent-not-found/)
})

test('an ambiguous duplicate and a redacted result are refused unless allowed', async () => {
  const ambiguous = join(golden, 'valid/ambiguous.cassette.jsonl')
  await assert.rejects(replaying(ambiguous), { name: 'CassetteAmbiguityError' })
  const { parentKey, parentContextFingerprint, requestFingerprint } = recordsOf(ambiguous)[1]
  assert.deepEqual(ambiguousGroups(await loadCassette(ambiguous)), [
    [parentKey, parentContextFingerprint, requestFingerprint].join('\0'),
  ])

  const live = await recording(() => runOf(answer(secret)))
  await live.ask(request('a')).then(live.dispose)
  await assert.rejects(replaying(live.file), { name: 'CassetteMismatchError', message: /redacted result/ })
  assert.deepEqual(
    await (await replaying(live.file, { allowRedactedReplay: true })).ask(request('a')),
    answer('[REDACTED]'),
  )
})

test('replaying a call consumes its descendants, and no others', async () => {
  let count = 0
  const live = await recording(() => runOf(answer('ok'), child(`child ${++count}`)))
  for (const parent of [agent(), agent(), child('child 1'), child('child 3'), child('child 2')])
    await live.ask(request('a', { parent }))
  await live.dispose()
  const replay = await replaying(live.file)
  await replay.ask(request('a'))
  assert.throws(replay.assertConsumed, /^CassetteMismatchError: 2 cassette .*~2, .*~2\/.*~1$/)
  await replay.ask(request('a'))
  await replay.dispose()
})

test('diagnostics, inspect and diff show no prompt, result, error text or unknown stop reason', async () => {
  const runs = [
    () => runOf({ ...answer('private result'), stopReason: 'private reason' }),
    () => Promise.reject(new Error('private error')),
  ]
  const live = await recording(() => runs.shift()(), { requestStorage: 'full' })
  for (const text of ['private one', 'private two'])
    await live.ask(request(text, { persona: 'private persona' })).catch(() => {})
  await live.dispose()
  const other = await recorded(['x'])
  const edited = await loadCassette(other)
  Object.assign(edited.interactions[0].request.metadata, { prompt: 'private', toolFilter: { note: 'private' } })

  const shown = []
  for (const cassette of [await loadCassette(live.file), edited]) {
    const matcher = new InteractionMatcher(cassette, 'reject', false)
    assert.throws(
      () => matcher.match(request('private three')),
      error => shown.push(error.message, error.diagnostic) > 0,
    )
    assert.match(matcher.describe(request('private three')), /^\{"parentContextFingerprint":"sha256:.*private three/)
  }
  for (const flags of [['--show-calls'], ['--show-calls', '--json']])
    shown.push(await cli('inspect', live.file, ...flags), await cli('diff', live.file, other, ...flags))
  assert.doesNotMatch(JSON.stringify(shown), /private/)
  assert.match(JSON.stringify(shown), / other /)
})

test('recorded timing is scaled, sliced for the timer, and cut short by an abort or a disposal', async t => {
  const [header, ...calls] = recordsOf(await recorded(['a', 'a', 'a', 'a']))
  const timing = { startedAt: 'then', startLatencyMs: 100, durationMs: 100 + 2 ** 32 + 8 }
  const file = chained([header, ...calls.map(call => ({ ...call, timing }))])
  const replay = await replaying(file, { timing: 'recorded', speed: 2 })
  const timers = []
  t.mock.method(globalThis, 'setTimeout', (fire, ms) => void timers.push({ fire, ms }))
  const started = asked => {
    const starting = replay.start(asked)
    timers.at(-1).fire()
    return starting
  }

  const whole = await started(request('a'))
  timers.at(-1).fire()
  timers.at(-1).fire()
  assert.deepEqual([await whole.result, timers.map(timer => timer.ms)], [answer('A'), [50, 2 ** 31 - 1, 5]])

  const controller = new AbortController()
  const [aborted, disposed] = [await started(request('a', { signal: controller.signal })), await started(request('a'))]
  controller.abort()
  await disposed.dispose()
  for (const run of [aborted, disposed]) assert.deepEqual(await run.result, { output: [], stopReason: 'aborted' })
  await assert.rejects(replay.start(request('a', { signal: controller.signal })), {
    code: 'ABORTED',
    recordedName: 'AbortError',
  })
  await replay.dispose()
})

test('a miss in another folder names the folder as a cause', async () => {
  const replay = await replaying(await recorded(['a']))
  const parent = agent('root', { header: { cwd: '/elsewhere' } })
  await assert.rejects(replay.ask(request('a', { parent })), /parent-context-changed.*working folder/)
})
