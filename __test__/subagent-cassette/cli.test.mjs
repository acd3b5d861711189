import assert from 'node:assert/strict'
import { once } from 'node:events'
import { appendFileSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { fingerprint } from 'dsh-retake'
import { CassetteWriter, loadCassette } from 'dsh-retake/cassette'
import { projectRoot } from '../support/files.ts'
import { retake, run, start } from '../support/programs.ts'
import {
  agent,
  answer,
  chained,
  child,
  cli,
  header,
  newFile,
  recorded,
  recording,
  recordsOf,
  replaying,
  request,
  runOf,
  secret,
  written,
} from './rig.mjs'

const manifest = JSON.parse(readFileSync(join(projectRoot, 'package.json'), 'utf8'))
const repaired = file => file.replace('.cassette.jsonl', '.repaired.cassette.jsonl')

test('usage, help and version', async () => {
  assert.deepEqual((await cli('--version')).out, [manifest.version])
  for (const [args, status] of [
    [[], 1],
    [['-h'], 0],
    [['diff', 'a', '--help'], 0],
  ]) {
    const shown = await cli(...args)
    assert.deepEqual([shown.status, shown.text.slice(0, 6), shown.err], [status, 'Usage:', ''])
  }
  const mistakes = {
    'Unknown command: play': ['play'],
    'Unknown option for inspect: --expect': ['inspect', 'a', '--expect'],
    'Expected 1 cassette file': ['verify'],
    'Expected 2 cassette files': ['diff', 'a'],
    '--expect needs': ['verify', 'a', '--expect', 'abc'],
  }
  for (const [message, args] of Object.entries(mistakes)) {
    const { status, out, err } = await cli(...args)
    assert.deepEqual([status, out, err.startsWith(message), err.includes('Usage:')], [1, [], true, true], err)
  }
})

test('both bins run the same command, through a link too', async () => {
  const [file, link] = [await recorded(['a']), newFile()]
  symlinkSync(join(projectRoot, manifest.bin['dsh-cassette']), link)
  const expected = {
    code: 0,
    stdout: `OK: 1 interaction(s), hash chain verified (${recordsOf(file)[0].cassetteId})\n`,
    stderr: '',
  }
  assert.deepEqual(await run([process.execPath, link, 'verify', file]), expected)
  assert.deepEqual(await retake(['cassette', 'verify', file]), expected)
  assert.match((await retake(['cassette', '--help'])).stdout, /^Usage:\n {2}dsh-cassette verify/)
  assert.equal((await run([process.execPath, link, 'diff', file, await recorded(['b'])])).code, 2)
  assert.deepEqual(await retake(['cassette', 'verify', written('')]), {
    code: 1,
    stdout: '',
    stderr: 'retake: CASSETTE_FORMAT: cassette is empty\n',
  })
})

test('text from a file cannot drive the terminal', async () => {
  const [first, call] = recordsOf(await recorded(['a']))
  const hostile = 'a\u001b[2J\n\u202e'
  const file = chained([
    { ...first, cassetteId: hostile },
    { ...call, callKey: hostile },
  ])
  assert.equal((await cli('inspect', file, '--show-calls')).text.split('a\\u{001b}[2J\\u{000a}\\u{202e}').length, 3)
  const { text } = await cli('inspect', file, '--show-calls', '--json')
  assert.deepEqual([JSON.parse(text).cassetteId, /[^\n -~]/.test(text)], [hostile, false])
  assert.equal(
    (await cli('verify', chained([{ ...first, [hostile]: 1 }]))).err,
    'header.a\\u{001b}[2J\\u{000a}\\u{202e} is not supported',
  )
})

test('verify --expect exposes a removed tail', async () => {
  const records = recordsOf(await recorded(['a', 'b']))
  const cut = chained(records.slice(0, -1))
  assert.equal((await cli('verify', chained(records), '--expect', records[2].hash)).status, 0)
  assert.equal((await cli('verify', cut)).status, 0)
  for (const flags of [[], ['--json']]) {
    const { status, out, err } = await cli('verify', cut, `--expect=${records[2].hash}`, ...flags)
    assert.deepEqual([status, out, err.includes(records[1].hash)], [2, [], true])
  }
})

test('diff compares outcomes by value, and reports their fingerprints whichever file has them', async () => {
  const [first, a, b] = recordsOf(await recorded(['a', 'b']))
  const expected = chained([first, a, b])
  const respelled = written(readFileSync(expected, 'utf8').replace('"text":"A"', '"text" : "\\u0041"'))
  assert.equal((await cli('diff', expected, respelled)).status, 0)

  const fresh = { ...b.outcome, result: answer('new') }
  const { status, text } = await cli(
    'diff',
    expected,
    chained([first, { ...a, outcome: b.outcome }, { ...b, outcome: fresh }]),
    '--json',
  )
  const reported = JSON.parse(text).outcomeChanged.map(pair => [
    pair.actual.callKey,
    [pair.expected.outcomeFingerprint, pair.actual.outcomeFingerprint],
  ])
  const digests = (...outcomes) => outcomes.map(outcome => fingerprint(JSON.stringify(outcome)))
  assert.deepEqual(
    [status, Object.fromEntries(reported)],
    [2, { [a.callKey]: digests(a.outcome, b.outcome), [b.callKey]: digests(b.outcome, fresh) }],
  )
})

test('scan names the record and the rule, never the value', async () => {
  const scanned = async config => {
    const live = await recording(
      ({ label }) => runOf({ ...answer('fine'), ...(label && { structured: { note: secret, password: 'x' } }) }),
      config,
    )
    await live.ask(request('clean'))
    await live.ask(request('dirty', { label: secret })).then(live.dispose)
    return [await cli('scan', live.file), await cli('scan', live.file, '--json')]
  }
  assert.deepEqual(
    (await scanned({})).map(scan => scan.status),
    [0, 0],
  )
  const [text, json] = await scanned({ redactSecrets: false })
  const { findings } = JSON.parse(json.text)
  assert.deepEqual([text.status, json.status], [2, 2])
  assert.deepEqual(
    findings.filter(({ field }) => field !== 'callKey').map(({ line, sequence, field }) => [line, sequence, field]),
    [
      [3, 2, 'request'],
      [3, 2, 'outcome'],
      [3, 2, 'outcome'],
    ],
  )
  assert.match(text.text, /^line 3 \(sequence 2\) {2}outcome {2}secret-member x1$/m)
  assert.doesNotMatch(text.text + json.text, new RegExp(secret.slice(4, 14), 'i'))
})

test('repair recovers from a killed recorder: a lost call, a torn line and a lock', async t => {
  const file = newFile()
  const script = `
    import { answer, recording, request, runOf } from ${JSON.stringify(import.meta.resolve('./rig.mjs'))}
    const results = [new Promise(() => {}), answer('second'), answer('third')]
    const live = await recording(() => runOf(results.shift()), { file: process.argv[1] })
    await live.start(request('a'))
    await live.ask(request('a'))
    await live.ask(request('b'))
    console.log('ready')
    setInterval(() => {}, 1000)`
  const recorder = start([process.execPath, '--input-type=module', '-e', script, file])
  t.after(() => recorder.kill('SIGKILL'))
  await once(recorder.stdout, 'data')
  const early = await cli('repair', file, '--out', newFile())
  assert.deepEqual(
    [early.status, early.out.at(-1).startsWith('Lock: kept'), existsSync(`${file}.writer.lock`)],
    [2, true, true],
  )

  recorder.kill('SIGKILL')
  await once(recorder, 'close')
  appendFileSync(file, Buffer.from('{"callKey":"é').subarray(0, -1))
  const damaged = readFileSync(file)
  const { status, text } = await cli('repair', file, '--json')
  const { kept, dropped, missingCalls, lock, lastHash } = JSON.parse(text)
  assert.deepEqual(
    [status, kept, dropped.map(line => line.line), missingCalls, lock],
    [0, 2, [4], 1, { state: 'cleared', pid: recorder.pid }],
  )
  assert.deepEqual([readFileSync(file), existsSync(`${file}.writer.lock`)], [damaged, false])
  assert.equal((await cli('verify', repaired(file), '--expect', lastHash)).status, 0)

  const replay = await replaying(repaired(file))
  assert.deepEqual(
    [await replay.ask(request('a')), await replay.ask(request('b'))],
    [answer('second'), answer('third')],
  )
  await replay.dispose()
  await loadCassette(await recorded(['a'], { file: repaired(file), writeMode: 'append' }))
  assert.match((await cli('repair', file)).err, /exists already/)
})

test('repair drops an edited record, and gives its children to no other parent', async () => {
  let count = 0
  const live = await recording(() => runOf(answer(`answer ${++count}`), child(`child ${count}`)))
  for (const parent of [agent(), agent(), child('child 1'), child('child 2')]) await live.ask(request('a', { parent }))
  await live.dispose()
  const file = written(readFileSync(live.file, 'utf8').replace('answer 1', 'edited'))
  const { text } = await cli('repair', file)
  assert.match(
    text,
    /Kept 3 interaction\(s\), dropped 1\nDropped line 2 .*hash mismatch\nMissing: 1 .*\nRelinked line 3.*\nOrphaned line 4/,
  )
  const [parent, orphan, nested] = (await loadCassette(repaired(file))).interactions
  assert.deepEqual([parent.callKey.at(-1), orphan.parentKey.at(-1), nested.parentKey], ['1', '2', parent.callKey])
  assert.deepEqual(nested.outcome.result, answer('answer 4'))
})

test('repair keeps a lock unless its owner is known to be dead', async () => {
  const ended = start([process.execPath, '-e', ''])
  await once(ended, 'close')
  const marker = pid => JSON.stringify({ ownerToken: 'a', pid, acquiredAt: 'then' })
  for (const [content, stays] of [
    [marker(process.pid), true],
    [marker(0), true],
    ['{', true],
    [undefined, true],
    [marker(ended.pid), false],
  ]) {
    const file = await recorded(['a'])
    mkdirSync(`${file}.writer.lock`)
    if (content) writeFileSync(`${file}.writer.lock/a.json`, content)
    await assert.rejects(CassetteWriter.open(file, header(), 'append'), /writer lock/)
    assert.deepEqual(
      [(await cli('repair', file)).status, existsSync(`${file}.writer.lock`)],
      [stays ? 2 : 0, stays],
      content,
    )
    assert.deepEqual(readFileSync(repaired(file)), readFileSync(file))
  }
  const deleted = newFile()
  mkdirSync(`${deleted}.writer.lock`)
  writeFileSync(`${deleted}.writer.lock/a.json`, marker(ended.pid))
  assert.match((await cli('repair', deleted)).err, /cannot read cassette.*Lock: cleared/)
  await recorded(['a'], { file: deleted })
  const headless = written('{"kind"')
  assert.deepEqual([(await cli('repair', headless)).status, existsSync(repaired(headless))], [1, false])
})
