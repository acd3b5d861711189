import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { runInThisContext } from 'node:vm'
import { canonicalJson, fingerprint } from 'dsh-retake'
import { fixtures } from '../support/files.ts'
import { seeded } from '../support/random.ts'

const CODES = {
  'invalid-json': 'INVALID_JSON',
  'duplicate-member': 'DUPLICATE_MEMBER',
  'non-lossless-number': 'NON_LOSSLESS_NUMBER',
}
const UNITS = [
  'a',
  'Z',
  '1',
  '9',
  '"',
  '\\',
  '/',
  ' ',
  '\0',
  '\b',
  '\n',
  '\x1f',
  '\x7f',
  'é',
  '\u2028',
  '\ud7ff',
  '\ud83d',
  '\ude00',
  '\ue000',
  '\uff5e',
]

/** JavaScript's own answer. */
function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`
  if (typeof value !== 'object' || value === null) return JSON.stringify(value)
  return `{${Object.keys(value)
    .toSorted()
    .map(name => `${JSON.stringify(name)}:${canonical(value[name])}`)}}`
}

/** JSON text in any of the spellings that JSON allows, raw lone surrogates included. */
function randomJson(random, depth) {
  const space = () => random.pick(['', '', '', ' ', '\t', '\r\n'])
  const some = make => Array.from({ length: random.below(5) }, make)
  const escaped = unit => {
    const hex = unit.charCodeAt(0).toString(16).padStart(4, '0')
    const plain = unit.isWellFormed() ? JSON.stringify(unit).slice(1, -1) : unit
    return random.pick([plain, plain, `\\u${hex}`, `\\u${hex.toUpperCase()}`])
  }
  const quoted = text => `"${text.split('').map(escaped).join('')}"`
  const word = () => random.text(UNITS, random.below(4))
  const scalars = [
    () => quoted(word()),
    () => random.pick(['null', 'true', 'false', '0', '0.0', '1e21', '1e-7', '9007199254740993']),
    () =>
      `${random.pick(['', '-'])}${1 + random.below(9)}.${random.text('0123456789', 1 + random.below(24))}e${random.below(600) - 300}`,
    () =>
      String(Math.abs(new Float64Array(new Uint32Array([random.below(2 ** 32), random.below(0x7fe00000)]).buffer)[0])),
  ]
  const containers = [
    () => `[${some(() => randomJson(random, depth - 1))}${space()}]`,
    () =>
      `{${[...new Set(some(word))].map(name => `${space()}${quoted(name)}${space()}:${randomJson(random, depth - 1)}`)}}`,
  ]
  return space() + random.pick(depth > 0 && random.below(3) > 0 ? containers : scalars)() + space()
}

test('every golden case gives its text and fingerprint, or its error', () => {
  const cases = readFileSync(join(fixtures, 'cassette/golden/canonical.jsonl'), 'utf8')
    .trimEnd()
    .split('\n')
    .map(line => JSON.parse(line))
  assert.ok(cases.length > 50)
  for (const { input, error, ...expected } of cases) {
    if (error)
      for (const convert of [canonicalJson, fingerprint])
        assert.throws(() => convert(input), { code: CODES[error] }, input)
    else assert.deepEqual({ canonical: canonicalJson(input), fingerprint: fingerprint(input) }, expected, input)
  }
})

test('any spelling of any value gives what JavaScript gives', () => {
  const random = seeded(1)
  for (let round = 0; round < 5000; round++) {
    const text = randomJson(random, 4)
    // Read as a literal, because Node 24's JSON.parse can mistake an escaped member name for one that it saw before.
    const expected = canonical(runInThisContext(`(${text})`))
    assert.equal(canonicalJson(text), expected, text)
    assert.equal(fingerprint(text), `sha256:${createHash('sha256').update(expected).digest('hex')}`, text)
  }
})

test('a damaged text is a syntax error exactly when JavaScript says so', () => {
  const random = seeded(2)
  const failure = parse => {
    try {
      return void parse()
    } catch (error) {
      return error
    }
  }
  for (let round = 0; round < 5000; round++) {
    const whole = randomJson(random, 3)
    const at = random.below(whole.length)
    const text =
      whole.slice(0, at) + random.pick(['', ...'{}[]",:\\0.e-u \n\ufeff']) + whole.slice(at + random.below(2))
    assert.equal(
      failure(() => canonicalJson(text))?.code === 'INVALID_JSON',
      failure(() => JSON.parse(text)) !== undefined,
      text,
    )
  }
})

test('a value that is not text is refused', () => {
  assert.throws(() => canonicalJson({}), { code: 'INVALID_ARGUMENT' })
})
