// What dsh-subagent-cassette 0.2.0 said of the same files and scenarios.
import assert from 'node:assert/strict'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { fingerprint } from 'dsh-retake'
import * as api from 'dsh-retake/cassette'
import { agent, cli, golden, newFile, readGolden, recordsOf, replaying, runOf, runtime, upstream } from './rig.mjs'

process.chdir(golden)
const json = name => JSON.parse(readGolden(name))
const names = readdirSync('valid')
  .filter(name => name.endsWith('.scenario.json'))
  .map(name => name.split('.')[0])
const bySequence = records => records.toSorted((a, b) => a.sequence - b.sequence)
const withAbsolute = (text, file) => text.replace(file, join(golden, file))

test('each invalid file is refused in the same words', async () => {
  const { 'bom.cassette.jsonl': _, ...cases } = json('invalid/expected.json')
  for (const [name, { code, message, exitCode, name: errorName }] of Object.entries(cases)) {
    const expected = { name: errorName, code, message }
    await assert.rejects(api.loadCassette(`invalid/${name}`), expected)
    assert.throws(() => api.parseCassette(readGolden(`invalid/${name}`)), expected)
    assert.deepEqual(await cli('verify', '--json', `invalid/${name}`), {
      status: exitCode,
      out: [],
      err: message,
      text: '',
    })
  }
})

test('odd files that verified still do, and so does one with a byte order mark', async () => {
  for (const [name, { summary }] of Object.entries(json('accepted/expected.json'))) {
    const expected = { ...summary, file: join(golden, summary.file) }
    assert.deepEqual((await cli('verify', `accepted/${name}`, '--json')).out, [JSON.stringify(expected, null, 2)])
    assert.deepEqual(api.summarizeCassette(await api.loadCassette(`accepted/${name}`)), expected)
  }
  assert.equal(api.parseCassette(readGolden('invalid/bom.cassette.jsonl')).interactions.length, 3)
})

test('inspect prints the same bytes', async () => {
  for (const name of names) {
    const file = `valid/${name}.cassette.jsonl`
    const { text, out } = await cli('inspect', file, '--show-calls')
    assert.equal(text, withAbsolute(readGolden(`valid/${name}.inspect.txt`), file))
    assert.equal(out.length, recordsOf(file).length)
    assert.equal(
      (await cli('inspect', '--json', '--show-calls', file)).text,
      withAbsolute(readGolden(`valid/${name}.inspect.json`), file),
    )
  }
})

test('diff prints the same bytes and exits alike', async () => {
  for (const { name, expected, actual, exitCode, json: report, text } of json('diff/cases.json')) {
    for (const [flag, output] of [
      ['--json', report],
      ['--show-calls', text],
    ]) {
      const answer = await cli('diff', expected, actual, flag)
      assert.deepEqual([answer.status, answer.text], [exitCode, output ? readGolden(output) : ''], name)
    }
    if (report)
      assert.deepEqual(
        api.diffCassettes(await api.loadCassette(expected), await api.loadCassette(actual)),
        json(report),
      )
  }
})

for (const name of names) {
  const scenario = json(`valid/${name}.scenario.json`)
  const file = `valid/${name}.cassette.jsonl`
  const parent = key => agent(scenario.parents[key].id ?? key, scenario.parents[key])
  const live = call => ({ ...call.request, parent: parent(call.parent), signal: new AbortController().signal })

  test(`${name} records again to the same keys, fingerprints and bodies`, async () => {
    const plans = bySequence(recordsOf(file).slice(1)).map(({ local }, index) => ({
      ...scenario.calls[index].upstream,
      local,
    }))
    const start = () => {
      const { result, startError, resultError, delayMs = 0, localAgent, local } = plans.shift()
      const error = Object.assign(new Error(), startError ?? resultError)
      if (startError) throw error
      return runOf(
        sleep(delayMs).then(() => result ?? Promise.reject(error)),
        localAgent ? parent(localAgent) : local ? agent(`leaf ${plans.length}`) : undefined,
      )
    }
    const ctx = await runtime(upstream(start, scenario.record.upstream))
    const handle = await api.installCassette(ctx, {
      upstreamProvider: scenario.record.upstream.name,
      ...scenario.record.config,
      mode: 'record',
      file: newFile(),
    })
    for (const call of scenario.calls) await ctx.subagents.start(handle.providerName, live(call)).catch(() => {})
    await handle.dispose()

    const [ours, theirs] = [await api.loadCassette(handle.file), await api.loadCassette(file)]
    // The built-in rules are our own, and may take "FAKE" for a placeholder. Patterns and the member rule are as they were.
    const redacted = theirs.interactions
      .filter(record => JSON.stringify(record).includes('[REDACTED]'))
      .map(record => record.sequence)
    const bodies = ({ sequence, request, outcome }) =>
      redacted.includes(sequence) ? { outcome: outcome.kind } : { request, outcome }
    const stable = record => ({
      ...record,
      timing: 0,
      hash: 0,
      previousHash: 0,
      request: 0,
      outcome: 0,
      ...bodies(record),
    })
    assert.deepEqual(bySequence(ours.interactions).map(stable), bySequence(theirs.interactions).map(stable))
    assert.deepEqual(api.diffCassettes(theirs, ours).policyChanges, [])
    assert.doesNotMatch(JSON.stringify(ours.interactions), /"apiKey":"FAKE"|ACME-1234/)
    const contexts = Object.values(scenario.normalizedParents).map(value =>
      fingerprint(JSON.stringify({ kind: 'dsh-subagent/parent-context', value })),
    )
    assert.ok(ours.interactions.every(record => contexts.includes(record.parentContextFingerprint)))
  })

  test(`${name} replays and diagnoses as it did`, async () => {
    if (scenario.defaultInstallError) {
      const { name: errorName, code } = scenario.defaultInstallError
      await assert.rejects(replaying(file), { name: errorName, code })
    }
    const replay = await replaying(file, scenario.replayConfig)
    for (const call of scenario.calls) {
      const { result, startError, resultError } = call.replay
      if (startError) await assert.rejects(replay.start(live(call)), startError)
      else if (resultError) await assert.rejects((await replay.start(live(call))).result, resultError)
      else assert.deepEqual(await replay.ask(live(call)), result)
    }
    // 0.2.0 failed here whenever a call was nested.
    await replay.dispose()
    for (const probe of scenario.probes ?? []) {
      const matcher = new api.InteractionMatcher(await api.loadCassette(file), 'sequence', true)
      assert.equal(JSON.stringify(matcher.diagnose(live(probe))), JSON.stringify(probe.diagnostic))
    }
  })
}

test('the entries export what 0.2.0 exported', async () => {
  const format = [
    'CassetteWriter',
    'ambiguousGroups',
    'classifyStopReason',
    'createHeader',
    'loadCassette',
    'parseCassette',
    'resolveCassettePath',
    'summarizeCassette',
  ]
  const errors = ['', 'Format', 'Mismatch', 'Ambiguity', 'Recorded'].map(kind => `Cassette${kind}Error`)
  const rest =
    `CASSETTE_FORMAT CASSETTE_VERSION TARGET_DSH_SUBAGENT_VERSION name inject Config apply installCassette diffCassettes
    TopologyTracker InteractionMatcher RecordingSubagentProvider ReplaySubagentProvider`.split(/\s+/)
  assert.deepEqual(Object.keys(api), [...format, ...errors, ...rest].toSorted())
  assert.deepEqual(Object.keys(await import('dsh-retake/cassette/format')), format)
  assert.deepEqual(Object.keys(await import('dsh-retake/cassette/diff')), ['diffCassettes'])
  assert.equal(
    api.resolveCassettePath('/{pid}/{timestamp}-{pid}', new Date('2026-01-02T03:04:05.678Z'), 7),
    '/7/20260102T030405678Z-7',
  )
  assert.deepEqual(['refusal', 'new', 7].map(api.classifyStopReason), ['refusal', 'other', 'other'])
})
