import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { test } from 'node:test'
import { redact } from 'dsh-retake'
import { retake, retakeBin } from '../support/programs.ts'
import { ALPHANUMERIC, seeded } from '../support/random.ts'
import { secondCorpus } from './second-corpus.ts'

const token = `ghp_${seeded(2).text(ALPHANUMERIC, 36)}`

test('retake redact writes what redact() returns', async () => {
  const input = secondCorpus(5)
    .map(row => row.text)
    .join('\n')
  assert.deepEqual(await retake(['redact'], { input }), { code: 0, stdout: redact(input).text, stderr: '' })
})

test('bytes that are not UTF-8 pass through', () => {
  const around = middle => Buffer.from(`\xff\xfe\0 ${middle}\xc3 \xed\xa0\x80\r\n\x80`, 'latin1')
  assert.deepEqual(
    execFileSync(process.execPath, [retakeBin, 'redact', '--pattern', 'zz'], { input: around(`${token} zz`) }),
    around('[REDACTED] [REDACTED]'),
  )
})

test('counts name the rules and never the secrets, and --check answers with the exit code', async () => {
  const found = await retake(['redact', '--counts', '--check'], { input: `${token}\nGH=${token}\npassword=hunter22\n` })
  assert.equal(found.code, 2)
  assert.match(found.stderr, /^.*github-token: 2\n.*named-secret: 1\n$/)
  assert.deepEqual(await retake(['redact', '--check'], { input: 'token = lexer.next()' }), {
    code: 0,
    stdout: 'token = lexer.next()',
    stderr: '',
  })
})

test("named variables and the host's model key are masked", async () => {
  const env = { FORWARDED: 'lemon-melon', DEEPSEEK_API_KEY: 'apple-grape', OTHER: 'peach-mango' }
  const { stdout } = await retake(['redact', '--env', 'FORWARDED'], {
    env,
    input: 'lemon-melon apple-grape peach-mango',
  })
  assert.equal(stdout, '[REDACTED] [REDACTED] peach-mango')
})

test('a pattern sees one line at a time', async () => {
  const { stdout } = await retake(['redact', '--pattern', '^id-\\d+$', '--allow', 'id-0'], {
    input: 'id-1\r\nid-0\nan id-2\nID-3',
  })
  assert.equal(stdout, '[REDACTED]\r\nid-0\nan id-2\n[REDACTED]')
})

test('a bad pattern or a missing variable stops it before any output', async () => {
  for (const [args, code] of [
    [['--pattern', '('], /INVALID_CONFIG/],
    [['--env', 'RETAKE_UNSET'], /INVALID_ARGUMENT/],
  ]) {
    const run = await retake(['redact', ...args], { input: token })
    assert.deepEqual([run.code, run.stdout], [1, ''])
    assert.match(run.stderr, code)
  }
})

test('a secret given by mistake as an argument is not repeated', async () => {
  for (const [args, advice] of [
    [[token], /< FILE/],
    [['--env', token], /--env number 1: the variable is not set/],
    [['--pattern', `(${token}`], /pattern 1 of 1/],
  ]) {
    const run = await retake(['redact', ...args], { input: '' })
    assert.equal(run.code, 1)
    assert.match(run.stderr, advice)
    assert.ok(!run.stderr.includes(token))
  }
})

test('a variable too short to mask draws a warning', async () => {
  const run = await retake(['redact', '--env', 'PIN'], { env: { PIN: '4321' }, input: 'x 4321' })
  assert.equal(run.stdout, 'x 4321')
  assert.match(run.stderr, /--env PIN: the value is too short to mask/)
})

test('a byte order mark is not part of the first line', async () => {
  assert.equal(
    (await retake(['redact', '--pattern', '^id-\\d$'], { input: '\ufeffid-1\n' })).stdout,
    '\ufeff[REDACTED]\n',
  )
})

test('--explain gives the place and the rule of each finding, and none of its text', async () => {
  const { stderr } = await retake(['redact', '--explain'], {
    input: `ok\nuse ${token} or password=Winter24!\n\n${token}`,
  })
  assert.deepEqual(stderr.split('\n'), [
    '2:5: github-token: it has the shape of this kind of token',
    '2:58: named-secret/letters-and-symbols: it mixes letters and symbols as no identifier does',
    '4:1: github-token: it has the shape of this kind of token',
    '',
  ])
})

test('--rules lists each rule with an example on each side', async () => {
  const { stdout } = await retake(['redact', '--rules'])
  assert.match(stdout, /^(?:(?:mask|keep) [a-z-]+: .+\n {2}masked: .+\n {2}kept: .+\n)+$/)
})

test('--keep-dummies lets a check pass on stock dummies alone', async () => {
  const check = async input => (await retake(['redact', '--check', '--keep-dummies'], { input })).code
  assert.deepEqual([await check('password=password123'), await check('password=Winter24!')], [0, 2])
})
