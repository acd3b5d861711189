import assert from 'node:assert/strict'
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { canonicalJson } from 'dsh-retake'
import { CassetteWriter, loadCassette, parseCassette } from 'dsh-retake/cassette/format'
import { seeded } from '../support/random.ts'
import { answer, chained, golden, header, newFile, readGolden, recorded, recordsOf, written } from './rig.mjs'

const clean = readGolden('valid/metadata.cassette.jsonl')
const { hash: _, previousHash: __, ...body } = recordsOf(join(golden, 'valid/metadata.cassette.jsonl'))[1]

test('the chain exposes an edit, a reordering, a removed middle record and a torn write', () => {
  const [first, a, b, c] = clean.split('\n')
  assert.throws(() => parseCassette([first, b, a, c].join('\n')), /line 2 .*wrong previous record/)
  assert.throws(() => parseCassette([first, a, c].join('\n')), /line 3 .*wrong previous record/)
  assert.throws(() => parseCassette(clean.slice(0, -2)), /line 4 is not valid JSON/)
  assert.throws(() => parseCassette(clean.replace('"local":', '"local":true,"local":')), /duplicate JSON object member/)
  const random = seeded(3)
  for (let round = 0; round < 1000; round++) {
    const at = random.below(clean.length - 1)
    const edited = clean.slice(0, at) + (clean[at] === '7' ? '8' : '7') + clean.slice(at + 1)
    assert.throws(() => parseCassette(edited), { name: 'CassetteFormatError' }, `offset ${at}`)
  }
})

test('wrappers accept no unknown member, while results and unknown blocks stay open', async () => {
  const extended = path => {
    const records = recordsOf(join(golden, 'valid/full.cassette.jsonl'))
    path.split('.').reduce((value, name) => value[name], records).extra = 1
    return loadCassette(chained(records))
  }
  for (const path of [
    '0',
    '0.target',
    '0.provider',
    '0.provider.capabilities',
    '1',
    '1.request',
    '1.request.value',
    '1.request.value.toolFilter',
    '1.timing',
    '1.outcome',
  ]) {
    await assert.rejects(extended(path), /\.extra is not supported/, path)
  }
  for (const path of ['1.outcome.result', '1.outcome.result.output.0', '1.outcome.result.output.3'])
    await extended(path)
})

test('a file reads the same however it was saved, or the message names the cause', async () => {
  const { interactions } = parseCassette(clean)
  for (const text of [
    `\ufeff${clean}`,
    clean.replaceAll('\n', '\r\n'),
    `\ufeff\n${clean.replaceAll('\n', ' \n\u3000\n')}`,
    clean.trimEnd(),
  ]) {
    const file = join(dirname(newFile()), '録音 é.jsonl')
    writeFileSync(file, text)
    assert.deepEqual((await loadCassette(file)).interactions, interactions)
  }
  await assert.rejects(loadCassette(written(Buffer.from(`\ufeff${clean}`, 'utf16le'))), /line 1 is not valid UTF-8/)
  await assert.rejects(
    loadCassette(written(Buffer.from(clean.replace('Audit', 'Aüdit'), 'latin1'))),
    /line 2 is not valid UTF-8/,
  )
  await assert.rejects(
    loadCassette(written(clean.replaceAll('\n', '\r'))),
    /line 1 is not valid JSON: its lines end in CR alone/,
  )
  await assert.rejects(
    loadCassette(written(JSON.stringify(header(), null, 2))),
    /line 1 is not valid JSON: .*one whole record on each line/,
  )
  await assert.rejects(
    loadCassette(newFile()),
    error => /cannot read cassette/.test(error.message) && error.cause.code === 'ENOENT',
  )
})

test('size and nesting are refused exactly past their limits', async () => {
  const first = clean.slice(0, clean.indexOf('\n') + 1)
  const string = bytes => `"${'é'.repeat(1000)}${'a'.repeat(bytes - 2002)}"`
  await assert.rejects(loadCassette(written(`${first}${string(2 ** 26)}\r\n`)), /line 2 is not a cassette interaction/)
  await assert.rejects(loadCassette(written(first + string(2 ** 26 + 1))), /line 2 is larger than the limit of 64 MiB/)
  assert.throws(() => parseCassette(first + '['.repeat(200_000) + ']'.repeat(200_000)), /not a cassette interaction/)
  assert.throws(() => parseCassette(first + '['.repeat(200_001)), /line 2 is nested deeper than the limit of 200000/)
})

test('in a file of many batches, the first fault is the one reported', async () => {
  const calls = Array.from({ length: 2500 }, (_unused, index) => ({
    ...body,
    sequence: index + 1,
    occurrence: index + 1,
    callKey: `k${index}`,
  }))
  const lines = readFileSync(chained([header(), ...calls]), 'utf8').split('\n')
  assert.deepEqual(
    parseCassette(lines.join('\n')).interactions.map(call => call.callKey),
    calls.map(call => call.callKey),
  )
  assert.throws(
    () => parseCassette(lines.toSpliced(1600, 1, '{').toSpliced(1500, 1).join('\n')),
    /line 1501 .*wrong previous record/,
  )
})

test('one writer at a time, by any name of the file, and a leftover lock is never taken', async () => {
  const file = newFile()
  const writer = await CassetteWriter.open(file, header(), 'create')
  const [marker, ...others] = readdirSync(`${file}.writer.lock`)
  const owner = JSON.parse(readFileSync(join(`${file}.writer.lock`, marker), 'utf8'))
  assert.deepEqual(
    [others, owner],
    [[], { ownerToken: marker.slice(0, -5), pid: process.pid, acquiredAt: new Date(owner.acquiredAt).toISOString() }],
  )
  const alias = newFile()
  symlinkSync(file, alias)
  for (const path of [file, alias])
    await assert.rejects(CassetteWriter.open(path, header(), 'truncate'), /writer lock.*another writer may be active/)

  writeFileSync(join(`${file}.writer.lock`, 'foreign'), '')
  await assert.rejects(writer.close(), { name: 'CassetteFormatError', message: /writer lock/ })
  await assert.rejects(CassetteWriter.open(file, header(), 'append'), /another writer may be active/)
  assert.equal(recordsOf(file).length, 1)
})

test('create refuses an existing file, append verifies first, and truncate starts again', async () => {
  const file = await recorded(['a'])
  const before = readFileSync(file, 'utf8')
  await assert.rejects(CassetteWriter.open(file, header(), 'create'), /cannot open cassette/)
  await assert.rejects(CassetteWriter.open(file, header({ upstream: 'fork' }), 'append'), /provider.upstream differs/)
  await assert.rejects(CassetteWriter.open(written(before.replace('"A"', '"B"')), header(), 'append'), /hash mismatch/)
  assert.equal(readFileSync(file, 'utf8'), before)

  writeFileSync(file, before.trimEnd())
  await recorded(['a'], { file, writeMode: 'append' })
  assert.deepEqual(
    (await loadCassette(file)).interactions.map(call => [call.sequence, call.occurrence]),
    [
      [1, 1],
      [2, 2],
    ],
  )
  assert.ok(readFileSync(file, 'utf8').startsWith(before))
  for (const line of readFileSync(file, 'utf8').trimEnd().split('\n')) assert.equal(line, canonicalJson(line))
  await recorded([], { file, writeMode: 'truncate' })
  assert.equal(recordsOf(file).length, 1)
})

test('after one refused record the writer writes nothing more, and still unlocks', async () => {
  for (const [bad, message] of [
    [{ local: 1 }, /line 2.published and line 2.local must be booleans/],
    [{ sequence: NaN }, /not lossless canonical JSON/],
  ]) {
    const writer = await CassetteWriter.open(join(newFile(), 'in/new/folders.jsonl'), header(), 'append')
    const attempts = await Promise.allSettled([writer.append({ ...body, ...bad }), writer.append(body), writer.close()])
    assert.match(attempts[0].reason.message, message)
    assert.ok(attempts.every(({ reason }) => reason === attempts[0].reason))
    await assert.rejects(writer.append(body), /writer is closed/)
    assert.deepEqual([recordsOf(writer.path).length, existsSync(`${writer.path}.writer.lock`)], [1, false])
  }
})

test('the date of a header is accepted only in spellings that JavaScript reads too', async () => {
  const dated = createdAt => loadCassette(chained([{ ...header(), createdAt }]))
  for (const date of [
    '2026-01-02',
    '2026-01-02T03:04',
    '2026-01-02T03:04:05Z',
    '2026-01-02 03:04:05.678912+05:30',
    '2026-01-02t03:04:05-0800',
  ]) {
    assert.ok(Number.isFinite(Date.parse((await dated(date)).header.createdAt)), date)
  }
  for (const date of [
    '20260102T030405Z',
    '2026-01-02T03:04:05Z[UTC]',
    '2026-01-02T03:04:60Z',
    '2026-01-02T03Z',
    '2026-13-02',
    'January 2, 2026',
  ]) {
    await assert.rejects(dated(date), /createdAt must be an ISO timestamp/, date)
  }
})

test('a result past the size limit is refused, and the file keeps what it had', async () => {
  const writer = await CassetteWriter.open(newFile(), header(), 'create')
  await writer.append({ ...body, sequence: 1 })
  const outcome = { kind: 'result', redactions: 0, result: answer('a'.repeat(2 ** 26)) }
  await assert.rejects(writer.append({ ...body, sequence: 2, outcome }), {
    code: 'CASSETTE_FORMAT',
    message: /larger than the limit of 64 MiB/,
  })
  await assert.rejects(writer.close(), /larger than the limit/)
  assert.equal((await loadCassette(writer.path)).interactions.length, 1)
})
