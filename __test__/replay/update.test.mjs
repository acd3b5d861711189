import assert from 'node:assert/strict'
import { copyFileSync, existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { fixtures, writeFiles } from '../support/files.ts'
import { retakeBin, run } from '../support/programs.ts'
import { OLDEST, PREVIOUS } from '../support/releases.ts'
import { call } from '../support/scripted-model.ts'
import {
  agents,
  always,
  assertFailed,
  assertPassed,
  bash,
  machine,
  newCassette,
  recordsOf,
  released,
  toolRow,
} from './rig.mjs'

const update = (...flags) => ({ flags: ['--update', ...flags] })
const text = file => readFileSync(file, 'utf8')

test('an update asks no model, shows what differed, and replaces the file only if the replies still fit', async t => {
  const script = agents({
    'Count.': [
      call('read', { file_path: 'herd.txt' }),
      call('subagent', { description: 'Help', prompt: 'Child.' }),
      always('counted'),
    ],
    'Child.': [bash('echo helped > child.txt'), 'helped'],
  })
  const file = newCassette()
  const here = await machine(t, { script, files: { 'herd.txt': '12 okapis\n' } })
  assertPassed(await here.record(file, 'Count.', { patch: [toolRow('Probes.')] }), 'counted')
  const recorded = text(file)
  const patch = [toolRow('Prods.')]

  const there = await machine(t)
  assertFailed(
    await there.replay(file, 'Count.', { ...update(), patch }),
    2,
    /step 2: the result of tool call call_1 \(read\) differs from the recording, and is an error/,
    /--live-from 2/,
  )
  assertFailed(await there.replay(file, 'Count.', { ...update(), env: { CI: 'true' } }), 1, /while CI is set/)
  assert.deepEqual([text(file), readdirSync(dirname(file))], [recorded, ['run.cassette.jsonl']])

  writeFiles(there.cwd, { 'herd.txt': '13 okapis\n', 'AGENTS.md': 'Be brief.\n' })
  const updated = await there.replay(file, 'Count.', { ...update('--show-diff'), patch })
  assertPassed(updated, 'counted')
  assert.equal(updated.stderr.match(/changed: .*the schema of tool "probe" differs/g).length, 1)
  assert.match(
    updated.stderr,
    /changed: agent main, step 2: .*\nThe call: read .*herd\.txt[^]*13 okapis[^]*retake: updated /,
  )
  assert.equal(there.read('child.txt'), 'helped\n')
  assert.doesNotMatch(text(file), /okapis/)
  assertPassed(await there.replay(file, 'Count.', { patch }), 'counted')

  const current = text(file)
  assertFailed(await there.replay(file, 'Count.', { patch, env: { RETAKE_MODE: 'update' } }), 0, /is up to date/)
  assert.deepEqual([text(file), readdirSync(dirname(file))], [current, ['run.cassette.jsonl']])
})

test('an update adds rules, and ties a value in the old replies to a new id rule', async t => {
  const script = agents({
    'File it.': [
      bash('echo "ticket T$RANDOM$RANDOM" | tee ticket.txt'),
      bash('echo "port $RANDOM$RANDOM"'),
      ({ toolResults }) => bash(`echo ${/T\d+/.exec(toolResults[0])[0]} T1 > copy.txt`),
      'filed',
    ],
  })
  const file = newCassette()
  assertPassed(await (await machine(t, { script })).record(file, 'File it.'), 'filed')
  const there = await machine(t)
  for (const options of [update('--id', 'ticket (\\w+)', '--ignore', '^port (\\d+)'), {}]) {
    assertPassed(await there.replay(file, 'File it.', options), 'filed')
    assert.equal(there.read('copy.txt'), `${/T\d+/.exec(there.read('ticket.txt'))[0]} T1\n`)
  }
})

test('an update carries a cassette to another host, and one of normaliser 1 to the latest', async t => {
  const script = agents({
    'Write.': [call('write', { file_path: 'a.txt', content: 'a' }), bash('cat a.txt'), 'written'],
  })
  const file = newCassette()
  assertPassed(await (await machine(t, { script, release: PREVIOUS })).record(file, 'Write.'), 'written')
  for (const options of [update(), {}])
    assertPassed(await (await machine(t)).replay(file, 'Write.', options), 'written')
  assert.equal(recordsOf(file)[0].hostVersion, '0.2.1-rc.2')

  copyFileSync(released, file)
  const files = { 'runners.txt': text(join(fixtures, 'tape', 'project', 'runners.txt')) }
  for (const options of [update(), {}])
    assertPassed(await (await machine(t, { release: OLDEST, files })).replay(file, 'Survey.', options), 'surveyed')
  const [{ normaliser, rules }] = recordsOf(file)
  assert.deepEqual([normaliser, rules], [2, recordsOf(released)[0].rules])
})

test('--live-from replays the steps before it, and records the rest', async t => {
  const file = newCassette()
  const first = agents({ 'Work.': [bash('echo one > one.txt; pwd'), bash('echo old > two.txt'), 'old ending'] })
  assertPassed(await (await machine(t, { script: first })).record(file, 'Work.'), 'old ending')

  const script = ({ toolResults }) =>
    [undefined, bash('echo new > three.txt'), bash('true'), 'new ending'][toolResults.length]
  const here = await machine(t, { script })
  for (const step of ['0', '5'])
    assertFailed(await here.replay(file, 'Work.', { flags: ['--live-from', step] }), 1, /has 3 recorded steps/)
  assertPassed(await here.replay(file, 'Work.', { flags: ['--live-from', '2'] }), 'new ending')
  assert.deepEqual(
    here.host.model.requests.map(request => request.toolResults[0].trim()),
    Array(3).fill(here.cwd),
  )

  const there = await machine(t)
  assertPassed(await there.replay(file, 'Work.'), 'new ending')
  assert.deepEqual([there.read('one.txt'), there.read('three.txt')], ['one\n', 'new\n'])
  assert.ok(!existsSync(join(there.cwd, 'two.txt')))
})

test(
  "a mismatch shows this run's result on a terminal, but not in CI",
  { skip: process.platform === 'win32' },
  async t => {
    const file = newCassette()
    const script = agents({ 'Count.': [bash('cat herd.txt'), 'counted'] })
    assertPassed(
      await (await machine(t, { script, files: { 'herd.txt': '12 okapis' } })).record(file, 'Count.'),
      'counted',
    )
    const password = ['Zq7v', 'Kx29LmTp'].join('')
    const there = await machine(t, { files: { 'herd.txt': `13 okapis\npassword=${password}\n${password}\n` } })
    const inTerminal = ['python3', '-c', 'import pty, sys; pty.spawn(sys.argv[1:])']
    const argv = [...inTerminal, process.execPath, retakeBin, 'replay', file, '--', ...there.dsh('Count.')]
    assert.match((await run(argv, there)).stdout, /\| 13 okapis\s+\| password=\[REDACTED\]\s+\| \[REDACTED\]/)
    const { stdout } = await run(argv, { cwd: there.cwd, env: { ...there.env, CI: 'true' } })
    assert.match(stdout, /CASSETTE_MISMATCH/)
    assert.doesNotMatch(stdout, /okapis/)
  },
)
