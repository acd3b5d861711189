import assert from 'node:assert/strict'
import { existsSync, readFileSync } from 'node:fs'
import { test } from 'node:test'
import * as cassette from 'dsh-retake/cassette'
import {
  agent,
  answer,
  child,
  header,
  newFile,
  recording,
  recordsOf,
  replaying,
  request,
  runOf,
  runtime,
  secret,
  upstream,
} from './rig.mjs'

const { installCassette, loadCassette, RecordingSubagentProvider, TopologyTracker } = cassette
const echo = ({ prompt }) => runOf(answer(prompt[0].text))

test('by default neither the prompt nor the parent history is stored', async () => {
  const ctx = await runtime(upstream(() => runOf(answer('done')), { inheritsParentContext: true }))
  const handle = await installCassette(ctx, { mode: 'record', file: newFile() })
  for (const said of ['private history', 'private other history']) {
    const message = { id: 'm', role: 'user', source: { kind: 'user' }, content: [{ type: 'text', text: said }] }
    const events = [
      { seq: 0, type: 'user/message', surfaceOp: 'append', data: message },
      { seq: 1, type: 'turn/end', data: {} },
    ]
    const parent = agent('root', { options: { model: 'private model' }, events })
    await (
      await ctx.subagents.start('cassette', request('private prompt', { persona: 'private persona', parent }))
    ).result
  }
  await handle.dispose()
  const [, first, second] = recordsOf(handle.file)
  assert.notEqual(first.parentContextFingerprint, second.parentContextFingerprint)
  assert.doesNotMatch(readFileSync(handle.file, 'utf8'), /private/)
})

test('results, full requests and errors are stored redacted, and the caller gets the original', async () => {
  const failure = Object.assign(new Error(`bad key ${secret}`), { code: 'AUTH' })
  const live = await recording(asked => (asked.label ? Promise.reject(failure) : echo(asked)), {
    requestStorage: 'full',
  })
  assert.deepEqual(await live.ask(request(`use ${secret}`)), answer(`use ${secret}`))
  await assert.rejects(live.start(request('fail', { label: 'fail' })), error => error === failure)
  await live.dispose()

  const [, first, second] = recordsOf(live.file)
  assert.deepEqual(first.request, {
    storage: 'full',
    redactions: 1,
    value: { prompt: answer('use [REDACTED]').output },
  })
  assert.deepEqual(first.outcome, { kind: 'result', redactions: 1, result: answer('use [REDACTED]') })
  assert.deepEqual(second.outcome, {
    kind: 'start-error',
    error: { name: 'Error', message: 'bad key [REDACTED]', code: 'AUTH' },
  })
  assert.equal(first.requestFingerprint, new TopologyTracker().reserve(request(`use ${secret}`)).requestFingerprint)
})

test('a secret in a label reaches neither the metadata nor the call key, and the call still replays', async () => {
  const asked = () => request('go', { label: `push ${secret} acme-1234` })
  const [hidden, plain] = [
    await recording(echo, { redactionPatterns: ['acme-\\d+'] }),
    await recording(echo, { redactSecrets: false }),
  ]
  for (const live of [hidden, plain]) await live.ask(asked()).then(live.dispose)
  const [ours, theirs] = [recordsOf(hidden.file)[1], recordsOf(plain.file)[1]]
  assert.equal(ours.request.metadata.label, 'push [REDACTED] [REDACTED]')
  assert.match(ours.callKey, /^root\/push-redacted-redacted-[0-9a-f]{12}~1$/)
  assert.equal(theirs.request.metadata.label, asked().label)
  assert.equal(ours.requestFingerprint, theirs.requestFingerprint)

  const replay = await replaying(hidden.file)
  assert.deepEqual(await replay.ask(asked()), answer('go'))
  await assert.rejects(
    replay.ask(asked()),
    error => /exhausted/.test(error.message) && !/ghp_|1234/.test(error.message + JSON.stringify(error)),
  )
})

test('a rule that would change a block type or a media type fails the recording', async () => {
  const attachment = { attachmentId: 'a', mediaType: 'image/png', bytes: 1, width: 1, height: 1 }
  const result = {
    output: [{ type: 'tool-result', toolCallId: 'c', content: [{ type: 'image', attachment }] }],
    stopReason: 'completed',
  }
  for (const [pattern, field] of [
    ['^image$', 'type'],
    ['png', 'mediaType'],
  ]) {
    const live = await recording(() => runOf(result), { redactionPatterns: [pattern] })
    await assert.rejects(live.ask(request('go')), {
      name: 'CassetteError',
      code: 'INVALID_CONFIG',
      message: new RegExp(`protected content-block field "${field}"`),
    })
    await live.dispose()
    assert.equal(recordsOf(live.file)[1].outcome.kind, 'result-error')
  }
})

test('20,000 nested tool results record, redact, load and replay', async () => {
  let block = { type: 'text', text: secret }
  for (let depth = 0; depth < 20_000; depth++) block = { type: 'tool-result', toolCallId: 'c', content: [block] }
  const innermost = ({ output: [outer] }) => {
    while (outer.content) outer = outer.content[0]
    return outer.text
  }
  const live = await recording(() => runOf({ output: [block], stopReason: 'completed' }), { requestStorage: 'full' })
  assert.equal(innermost(await live.ask(request('', { prompt: [block] }))), secret)
  await live.dispose()
  const loaded = await loadCassette(live.file)
  assert.ok(cassette.diffCassettes(loaded, loaded).equivalent)
  const replay = await replaying(live.file, { allowRedactedReplay: true })
  assert.equal(innermost(await replay.ask(request('', { prompt: [block] }))), '[REDACTED]')
})

test('sequences follow admission and lines follow completion; disposal waits for both', async () => {
  const slow = Promise.withResolvers()
  const live = await recording(({ prompt }) => runOf(prompt[0].text === 'slow' ? slow.promise : answer('fast')))
  const controller = new AbortController()
  const run = await live.start(request('slow', { signal: controller.signal }))
  await live.ask(request('fast'))
  controller.abort()
  const disposals = [run.dispose(), live.dispose()]
  assert.deepEqual(
    [run.dispose() === disposals[0], live.dispose() === disposals[1], live.ctx.subagents.list()],
    [true, true, ['spawn']],
  )
  slow.resolve(answer('slow'))
  await Promise.all(disposals)

  const [fast, late] = (await loadCassette(live.file)).interactions
  assert.deepEqual([fast.sequence, late.sequence], [2, 1])
  assert.ok(
    late.timing.signalAbortedAtMs <= late.timing.disposeCalledAtMs &&
      late.timing.disposeCalledAtMs <= late.timing.durationMs,
  )
  assert.deepEqual(Object.keys(fast.timing), ['durationMs', 'startLatencyMs', 'startedAt'])
})

test('whatever goes wrong with one call, the file stays valid', async () => {
  const nameless = Object.assign(new Error('x'), { name: '' })
  const runs = [
    () => runOf({ ...answer('a'), structured: NaN }),
    () => Promise.reject(Object.create(null)),
    () => runOf(Promise.reject(nameless)),
  ]
  const live = await recording(() => runs.shift()())
  await assert.rejects(live.ask(request('a', { toolFilter: { only: [] } })), {
    name: 'TypeError',
    message: /toolFilter.only is not supported/,
  })
  await assert.rejects(live.ask(request('a', { parent: child('stranger') })), { code: 'CASSETTE_AMBIGUOUS' })
  await assert.rejects(live.ask(request('a')), { name: 'TypeError', message: /not lossless plain JSON/ })
  await assert.rejects(live.ask(request('b')), error => Object.getPrototypeOf(error) === null)
  await assert.rejects(live.ask(request('c')), error => error === nameless)
  await assert.rejects(live.ask(request('d', { parent: agent('second') })), {
    message: /more than one top-level parent/,
  })
  await live.dispose()
  assert.deepEqual(
    (await loadCassette(live.file)).interactions.map(record => record.outcome.kind),
    ['result-error', 'start-error', 'result-error'],
  )
})

test('a child claimed by two calls is disposed, and a failed write replaces the result', async () => {
  let disposals = 0
  const live = await recording(() => ({ ...runOf(answer('a'), child('same')), dispose: async () => void disposals++ }))
  await live.ask(request('a'))
  await assert.rejects(live.start(request('b')), { name: 'CassetteAmbiguityError' })
  assert.equal(disposals, 1)
  await live.dispose()

  const writer = await cassette.CassetteWriter.open(newFile(), header(), 'create')
  await writer.close()
  const stuck = upstream(() => ({ ...runOf(answer('a')), dispose: () => Promise.reject(new Error('stuck')) }))
  const provider = new RecordingSubagentProvider('cassette', stuck, writer, {
    requestStorage: 'metadata',
    redactSecrets: true,
  })
  const run = await provider.start(request('a'))
  await assert.rejects(run.result, /writer is closed/)
  await assert.rejects(run.dispose(), error => error instanceof AggregateError && error.errors.length === 2)
  await provider.whenIdle()
})

test('a slug is cut after it is cleaned', () => {
  const slug = label =>
    new TopologyTracker().reserve(request('a', { label })).callKey.slice('root/'.length, -'-0123456789ab~1'.length)
  assert.deepEqual(['\u212a\u0130x', '代码', `--${'a'.repeat(31)} b`].map(slug), [
    'ki-x',
    'agent',
    `${'a'.repeat(31)}-`,
  ])
})

test('a bad config is refused before any file is made', async () => {
  const [ctx, file] = [await runtime(upstream(echo)), newFile()]
  const refused = (config, expected) =>
    assert.rejects(installCassette(ctx, { mode: 'record', file, ...config }), expected)
  for (const config of [
    { provider: ' a' },
    { file: '' },
    { upstreamProvider: 'cassette' },
    { mode: 'replay', speed: 0 },
    { mode: 'replay', timing: 'x' },
  ]) {
    await refused(config, { code: 'INVALID_CONFIG' })
  }
  await refused({ upstreamProvider: 'absent' }, { code: 'NO_UPSTREAM' })
  await refused({ redactionPatterns: ['('] }, { name: 'Error', message: /invalid cassette redaction pattern/ })
  assert.ok(!existsSync(file))

  ctx.subagents.registerProvider(upstream(echo, { name: 'cassette' }))
  await refused({}, { code: 'DUPLICATE_PROVIDER' })
  assert.ok(!existsSync(`${file}.writer.lock`))
})

test('the row waits for its upstream, and stops recording if that is replaced', async () => {
  const [ctx, file] = [await runtime(), newFile()]
  const row = await ctx.plugin(cassette, { file })
  const registered = new Promise(resolve =>
    ctx.on('subagent/provider-added', ({ name }) => name === 'cassette' && resolve()),
  )
  const remove = ctx.subagents.registerProvider(upstream(echo))
  await registered
  assert.deepEqual(await (await ctx.subagents.start('cassette', request('a'))).result, answer('a'))
  await remove()
  ctx.subagents.registerProvider(upstream(echo))
  await assert.rejects(ctx.subagents.start('cassette', request('b')), { code: 'NO_UPSTREAM' })
  await row.dispose()
  assert.deepEqual([recordsOf(file).length, existsSync(`${file}.writer.lock`)], [2, false])
})

test('a result large enough to be shared among threads is redacted like a small one', async () => {
  const resultWith = value => ({
    stopReason: 'completed',
    output: [1, 30_000, 1, 5].map(lines => ({
      type: 'text',
      text: `${'检查 ✅ a harmless line\n'.repeat(lines)}use ${value}\n`.repeat(3),
    })),
  })
  const live = await recording(() => runOf(resultWith(secret)))
  await live.ask(request('go'))
  await live.dispose()
  assert.deepEqual(recordsOf(live.file)[1].outcome, {
    kind: 'result',
    redactions: 12,
    result: resultWith('[REDACTED]'),
  })
})
