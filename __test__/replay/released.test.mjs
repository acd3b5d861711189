// Cassettes that stand for those which users hold. See fixtures/tape/README.md.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { test } from 'node:test'
import { fixtures } from '../support/files.ts'
import { CURRENT, OLDEST } from '../support/releases.ts'
import { assertFailed, assertPassed, machine, recordsOf } from './rig.mjs'

const fixture = normaliser => join(fixtures, 'tape', `normaliser-${normaliser}.cassette.jsonl`)

for (const [normaliser, release] of [
  [1, OLDEST],
  [2, CURRENT],
]) {
  test(`a cassette of normaliser ${normaliser} replays on DSH ${release.version}`, async t => {
    assert.equal(recordsOf(fixture(normaliser))[0].normaliser, normaliser)
    const there = await machine(t, { release })
    assertPassed(await there.replay(fixture(normaliser), 'Build.'), 'built')
    assert.equal(there.read('child.txt'), 'helped')
  })
}

test('on another host, the error names both versions', async t => {
  assertFailed(
    await (await machine(t)).replay(fixture(1), 'Build.'),
    2,
    /CASSETTE_MISMATCH[^]*0\.1\.0-rc\.8.*0\.2\.1-rc\.2/,
  )
})
