import assert from 'node:assert/strict'
import { test } from 'node:test'
import { OLDEST } from '../support/releases.ts'
import { call } from '../support/scripted-model.ts'
import { agents, always, assertFailed, assertPassed, bash, machine, newCassette, recordsOf } from './rig.mjs'

const child = (prompt, background = false, name = 'subagent') => ({
  name,
  args: { description: 'Help', prompt, run_in_background: background },
})
const calls = (...toolCalls) => ({ toolCalls })
const write = (file_path, content) => call('write', { file_path, content })
const full = { flags: ['--request-storage', 'full'] }
const showing = { flags: ['--show-diff'] }
const waitFor = file => `until [ -e ${file} ]; do sleep 0.05; done`

test('spawned, forked, nested and identical children, their messages and a job replay, whichever is the slower', async t => {
  let twins = 0
  const parentOf = ({ userTexts }) => /parent agent id is "(.*?)"/.exec(userTexts.join())[1]
  const heard = ({ userTexts }) =>
    userTexts
      .filter(text => /^(left|right|twin|fork|halfway|background job)/.test(text))
      .map(text => text.split(' ')[0])
      .join()
  const script = agents({
    'Lead.': [
      calls(child('Left.'), child('Right.'), child('Twin.'), child('Twin.')),
      bash('sleep ${JOB:-0}', { run_in_background: true }),
      calls(child('Fork.', false, 'subagent_fork')),
      bash('sleep ${LEAD:-0}'),
      always(heard),
    ],
    'Left.': [
      bash('sleep ${LEFT:-0}'),
      request => call('send_message', { agent_id: parentOf(request), message: 'halfway' }),
      write('left.txt', 'left'),
      'left done',
    ],
    'Right.': [bash('sleep ${RIGHT:-0}'), calls(child('Inner.')), always('right done')],
    'Inner.': [write('inner.txt', 'inner'), 'inner done'],
    'Twin.': [() => `twin ${++twins}`],
    'Fork.': [write('fork.txt', 'fork'), 'fork done'],
  })
  const file = newCassette()
  const patch = [{ id: 'subagent', config: { maxDepth: 2 } }]
  const recorded = await (await machine(t, { script })).record(file, 'Lead.', { ...full, patch, env: { LEFT: '1' } })
  assert.deepEqual(
    recorded.stdout.trim().split(',').toSorted(),
    ['background', 'fork', 'halfway', 'left', 'right', 'twin', 'twin'],
    recorded.stderr,
  )
  const notices = recordsOf(file).flatMap(record => record.order?.notices ?? [])
  assert.deepEqual(
    new Set(notices.map(label => label.replace(/\d+/, 'N'))),
    new Set(['subagent-settled call_N', 'agent-message call_N', 'job call_N']),
  )

  for (const env of [{ RIGHT: '1', JOB: '1' }, { LEAD: '1' }]) {
    const there = await machine(t)
    assertPassed(await there.replay(file, 'Lead.', { ...showing, patch, env }), recorded.stdout.trim())
    assert.deepEqual(['left.txt', 'inner.txt', 'fork.txt'].map(there.read), ['left', 'inner', 'fork'])
  }
  const changed = await machine(t, { files: { 'inner.txt': 'already here' } })
  assertFailed(
    await changed.replay(file, 'Lead.', { patch }),
    2,
    /CASSETTE_MISMATCH: agent main\/call_\d+\/call_\d+, step 2: the result of tool call call_\d+ \(write\) differs/,
  )
})

// Only hosts before 0.2 run a child in the foreground, or exit while one is at work.
const release = OLDEST

test('children in the foreground replay, whichever is the slower', async t => {
  let twins = 0
  const script = agents({
    'Lead.': [
      calls(child('Left.'), child('Right.'), child('Twin.'), child('Twin.')),
      calls(child('Fork.', false, 'subagent_fork')),
      ({ toolResults }) => toolResults.join('|'),
    ],
    'Left.': [bash('sleep ${LEFT:-0}'), write('left.txt', 'left'), 'left done'],
    'Right.': [bash('sleep ${RIGHT:-0}'), calls(child('Inner.')), 'right done'],
    'Inner.': [write('inner.txt', 'inner'), 'inner done'],
    'Twin.': [() => `twin ${++twins}`],
    'Fork.': [write('fork.txt', 'fork'), 'fork done'],
  })
  const here = await machine(t, { script, release })
  const file = newCassette()
  const recorded = await here.record(file, 'Lead.', { ...full, env: { LEFT: '1' } })
  assert.match(recorded.stdout, /^left done\|right done\|twin [12]\|twin [12]\|fork done\n$/, recorded.stderr)
  const calling = new Set(recordsOf(file).map(record => record.agent?.replaceAll(/call_\d+/g, 'c')))
  assert.deepEqual([...calling].toSorted(), ['main', 'main/c', 'main/c/c', undefined])

  const there = await machine(t, { release })
  assertPassed(await there.replay(file, 'Lead.', { ...showing, env: { RIGHT: '1' } }), recorded.stdout.trim())
  assert.deepEqual(['left.txt', 'inner.txt', 'fork.txt'].map(there.read), ['left', 'inner', 'fork'])

  const changed = await machine(t, { release, files: { 'inner.txt': 'already here' } })
  assertFailed(
    await changed.replay(file, 'Lead.'),
    2,
    /retake: CASSETTE_MISMATCH: agent main\/call_\d+\/call_\d+, step 2: the result of tool call call_\d+ \(write\) differs/,
  )
})

test('background children and commands report at their recorded steps, and one is cut off by the exit', async t => {
  const idOf = ({ toolResults }, at) => /started subagent (\S+)/.exec(toolResults[at])[1]
  const stuck = Promise.withResolvers()
  const interrupted = Promise.withResolvers()
  const script = agents({
    'Lead.': [
      calls(child('Worker.', true), child('Hang.', true)),
      bash(`[ -n "$EARLY" ] || ${waitFor('go')}; sleep \${LATE:-0}`, { run_in_background: true }),
      bash('true'),
      request => interrupted.promise.then(() => call('interrupt_agent', { agent_id: idOf(request, 1) })),
      bash('touch go; sleep ${PAUSE:-0}'),
      calls(child('Stuck.', true)),
      request => stuck.promise.then(() => `worker ${idOf(request, 0).length}`),
      'after a late notice',
    ],
    'Worker.': [bash(`[ -n "$EARLY" ] || ${waitFor('go')}; echo built > built.txt`), 'worker done'],
    'Hang.': [() => (interrupted.resolve(), new Promise(() => {}))],
    'Stuck.': [() => (stuck.resolve(), new Promise(() => {}))],
  })
  const here = await machine(t, { script, release })
  const file = newCassette()
  const recorded = await here.record(file, 'Lead.', { ...full, env: { PAUSE: '2' } })
  assert.equal(recorded.code, 0, recorded.stderr)
  const records = recordsOf(file)
  assert.equal(records.flatMap(record => record.order?.notices ?? []).length, 3)
  assert.equal(records.filter(record => record.response?.abandoned).length, 2)

  for (const env of [{ EARLY: '1' }, { LATE: '1' }]) {
    const there = await machine(t, { release })
    assertPassed(await there.replay(file, 'Lead.', { ...showing, env }), recorded.stdout.trim())
    assert.equal(there.read('built.txt'), 'built\n')
  }
})
