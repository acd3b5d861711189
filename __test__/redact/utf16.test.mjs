import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { test } from 'node:test'
import { redact } from 'dsh-retake'
import { retakeBin } from '../support/programs.ts'
import { ALPHANUMERIC, seeded } from '../support/random.ts'
import { assertRedacts } from './marks.ts'

const token = `ghp_${seeded(3).text(ALPHANUMERIC, 36)}`
const little = text => Buffer.from(text, 'utf16le')
const big = text => little(text).swap16()
const plain = text => text.replaceAll(/[«»]/g, '')
const marked = text => text.replaceAll(/«.*?»/g, '[REDACTED]')
const run = (input, ...args) =>
  spawnSync(process.execPath, [retakeBin, 'redact', ...args], { input, env: { ...process.env, KNOWN: 'лимон и дыня' } })

test('UTF-16 is redacted anywhere in a stream, and stays UTF-16', () => {
  const ascii = `DB_PASSWORD=«hunter22»\r\n«${token}»\r\n- value: «hunter22»\r\n  name: API_KEY\r\n«acme-12»\r\n`
  const scripts = '\ufeff密码：«hunter22»\r\nPASSWORD=«пароль123é»\r\n«лимон и дыня»\r\n😀 done\r\n'
  const stream = show =>
    Buffer.concat([
      Buffer.from(show('started\npassword=«hunter22»\ntool says: ')),
      little(show(ascii)),
      Buffer.from(show(`\n«${token}»\n`)),
      big(show(ascii)),
      little(show(scripts + ascii)),
      big(show(scripts + ascii)),
      Buffer.from(show('password=«hunter22»\n')),
    ])
  const options = ['--check', '--env', 'KNOWN', '--pattern', 'acme-\\d+']
  const first = run(stream(plain), ...options)
  assert.deepEqual([first.status, first.stdout.toString('latin1')], [2, stream(marked).toString('latin1')])
  assert.equal(run(first.stdout, ...options).status, 0)
})

test('UTF-16 that was read as UTF-8, escaped or put in base64 is redacted', () => {
  const text = '\ufeffDB_PASSWORD=«hunter22»\r\n'
  assert.equal(redact(little(plain(text)).toString()).text, little(marked(text)).toString())
  const escaped = part => JSON.stringify(little(part).toString()).slice(1, -1)
  assertRedacts([
    `"${escaped('PASSWORD=')}«${escaped('hunter22')}»${escaped('\r\n')}"`,
    `powershell -EncodedCommand «${little("$password = 'hunter22'").toString('base64')}»`,
  ])
})

test('a list with NUL between its items is not UTF-16', () => {
  assertRedacts(['A=1\0PASSWORD=«hunter22»\0B=2\0', `\0«${token}»\0ab`])
})
