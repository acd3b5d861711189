import assert from 'node:assert/strict'
import { mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { after, before, test } from 'node:test'
import { parseRewind } from '../../dist/rewind/grammar.js'
import { bash, startRig, write } from '../rewind/rig.mjs'
import { approve } from '../support/driver.ts'
import { call } from '../support/scripted-model.ts'

let rig
before(async () => (rig = await startRig()))
after(() => rig.close())

async function brokenSession() {
  const session = await rig.open({
    'sum.js': 'exports.sum = (a, b) => a + b\n',
    'check.js': 'require("assert").equal(require("./sum.js").sum(1, 2), 3)\n',
  })
  await session.turn('add notes', write('notes.md', 'one'), 'done')
  await session.turn(
    'tidy up',
    bash('echo two > notes.md'),
    bash('sed -i "s/+/-/" sum.js'),
    write('more.md', 'three'),
    'done',
  )
  return session
}

test('/rewind bisect names the prompt and the call that broke it, and its command brings back a state that passes', async () => {
  const session = await brokenSession()
  const { text, questions } = await session.ok('/rewind bisect node check.js')
  assert.match(text, /\n {2}prompt: tidy up\n {2}call: bash sed -i "s\/\+\/-\/" sum\.js\n\n/)
  assert.match(text, /\nChanged \(1\):\n {2}sum\.js \(\+1 -1\)\n/)
  assert.deepEqual([questions, text.match(/call:/g).length], [[], 1])

  await session.ok(/in DSH: (.*)$/.exec(text)[1], approve)
  assert.deepEqual([session.read('sum.js'), session.read('notes.md')], ['exports.sum = (a, b) => a + b\n', 'two\n'])
  await session.fails('/rewind bisect node check.js', /no break to find/)
})

test("no slash command puts a file's contents in the session's log, which the host sends to the model's provider", async () => {
  const session = await rig.open({ 'notes.txt': 'private before\n' })
  const before = await session.checkpoint()
  session.edit({ 'notes.txt': 'private after\n' })
  const later = await session.checkpoint()
  await session.ok(`/rewind bisect sh -c "cat notes.txt; grep -q before notes.txt"`)
  await session.fails('/rewind bisect sh -c "cat notes.txt; false"', /already fails/)
  for (const line of ['', `diff ${before} ${later}`, `preview ${before}`, `workspace ${before}`, 'undo'])
    await session.ok(`/rewind ${line}`, approve)
  await session.turn('Hello')
  const sent = JSON.stringify(rig.host.model.requests.at(-1).body)
  assert.match(sent, /notes\.txt \(\+1 -1\)/)
  assert.doesNotMatch(sent, /private (before|after)/)
})

test('a change that the user made between turns is not blamed on the calls', async () => {
  const session = await rig.open({ 'flag.txt': 'on' })
  await session.turn('add notes', write('notes.md', 'one'), 'done')
  session.edit({ 'flag.txt': 'off' })
  const { text } = await session.ok('/rewind bisect grep -qx on flag.txt')
  assert.match(text, /first fails at the workspace as it is now[^]*no tool call was recorded/)
})

test('the model can bisect, and the sandbox keeps its command from writing anywhere else', async t => {
  const session = await brokenSession()
  // The sandbox leaves the usual temporary folder writable, and a checkout may lie in it.
  const outside = mkdtempSync('/var/tmp/retake-test-')
  t.after(() => rmSync(outside, { recursive: true }))
  const command = ['sh', '-c', 'touch "$0/file"; node check.js', outside]
  await session.turn(
    'what broke it?',
    call('checkpoint_bisect', { command, good: '' }),
    call('checkpoint_bisect', { command, good: 'zz' }),
    'done',
  )
  const [found, refused] = rig.host.model.requests.at(-1).toolResults.slice(-2)
  assert.match(found, /first fails at checkpoint[^]*call: bash sed -i[^]*\n\+exports\.sum = \(a, b\) => a - b\n/)
  assert.match(refused, /NOT_FOUND/)
  assert.deepEqual(readdirSync(outside), [])
})

test('a read-only session refuses before anything runs', async () => {
  const session = await brokenSession()
  await session.ok('/permission read-only')
  await session.fails('/rewind bisect node check.js', /SANDBOX_READ_ONLY/)
})

const parseBisect = text => parseRewind(`bisect ${text}`).options

test('the command is split at spaces and quotes, and what needs a shell is refused', () => {
  assert.deepEqual(
    parseBisect(String.raw`--good AB --include=a --include "b c" --network -- --x 'a && b' "say \"hi\"" C:\Dir -t=''`),
    {
      command: ['--x', 'a && b', 'say "hi"', String.raw`C:\Dir`, '-t='],
      good: 'AB',
      env: {},
      include: ['a', 'b c'],
      network: true,
    },
  )
  for (const text of ['', '--good', '--fast x', '--timeout-ms soon x', 'echo "a', 'make && make test', 'a | b']) {
    assert.throws(() => parseBisect(text), { code: 'USAGE' }, text)
  }
})
