// Format 1 as this package writes it. The fixture is never regenerated: later releases must keep reading it.
import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { CassetteWriter, loadCassette } from 'dsh-retake/cassette/format'
import { fixtures } from '../support/files.ts'
import { answer, child, cli, newFile, recording, recordsOf, replaying, request, runOf, secret } from './rig.mjs'

const fixture = join(fixtures, 'cassette', 'format-1.cassette.jsonl')
const failure = Object.assign(new Error('no capacity'), { code: 'BUSY' })
const unusual = {
  ...answer('é 代码 \ud83d \u2028 \0'),
  structured: { 10: 1e21, 9: 1.5e-7, '\u{1f600}': null, '\uff5e': [true] },
}
const labelled = () => request('push', { label: `push ${secret}` })

async function recordScenario(config) {
  const runs = [
    () => runOf(answer('planned'), child('planner')),
    () => runOf(unusual),
    () => runOf(answer(`used ${secret}`)),
    () => Promise.reject(failure),
    () => runOf(Promise.reject(failure)),
  ]
  const live = await recording(() => runs.shift()(), config)
  await live.ask(request('plan', { label: 'Plan', maxDepth: 2, toolFilter: { deny: ['bash'] } }))
  await live.ask(request('look', { parent: child('planner') }))
  await live.ask(labelled())
  for (const text of ['refused', 'broken']) await assert.rejects(live.ask(request(text)), failure)
  await live.dispose()
  return live.file
}

/** The format's definition in plain JavaScript, which is how 0.2.0 checks a hash. */
function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`
  if (typeof value !== 'object' || value === null) return JSON.stringify(value)
  return `{${Object.keys(value)
    .toSorted()
    .map(name => `${JSON.stringify(name)}:${canonical(value[name])}`)}}`
}

test('the fixture verifies and replays', async () => {
  assert.equal(
    (
      await cli(
        'verify',
        fixture,
        '--expect',
        'sha256:3eeab760d0b2adf0e887ea6eba18578f7ca54f990e681ec380ecc96006a7aefe',
      )
    ).status,
    0,
  )
  const replay = await replaying(fixture, { allowRedactedReplay: true })
  assert.deepEqual(
    await replay.ask(request('plan', { label: 'Plan', maxDepth: 2, toolFilter: { deny: ['bash'] } })),
    answer('planned'),
  )
  assert.deepEqual(await replay.ask(labelled()), answer('used [REDACTED]'))
  for (const text of ['refused', 'broken'])
    await assert.rejects(replay.ask(request(text)), { name: 'CassetteRecordedError', code: 'BUSY' })
  await replay.dispose()
  assert.deepEqual((await loadCassette(fixture)).interactions[1].outcome.result, unusual)
})

test('the same calls give the records of the fixture, and the same records its bytes', async () => {
  const stable = record => ({ ...record, cassetteId: 0, createdAt: 0, timing: 0, hash: 0, previousHash: 0 })
  assert.deepEqual(recordsOf(await recordScenario()).map(stable), recordsOf(fixture).map(stable))

  const [header, ...interactions] = recordsOf(fixture)
  const writer = await CassetteWriter.open(newFile(), header, 'create')
  for (const { hash: _, previousHash: __, ...body } of interactions) await writer.append(body)
  await writer.close()
  assert.deepEqual(readFileSync(writer.path), readFileSync(fixture))
})

test('plain JavaScript arrives at the text and the hashes that we write', async () => {
  for (const requestStorage of ['metadata', 'full']) {
    const file = await recordScenario({ requestStorage })
    const records = recordsOf(file)
    assert.equal(readFileSync(file, 'utf8'), records.map(record => `${canonical(record)}\n`).join(''))
    for (const [index, { hash, ...rest }] of records.entries()) {
      assert.equal(hash, `sha256:${createHash('sha256').update(canonical(rest)).digest('hex')}`)
      assert.equal(rest.previousHash, records[index - 1]?.hash)
    }
  }
})
