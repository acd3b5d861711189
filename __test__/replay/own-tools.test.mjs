import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { git, retake } from '../support/programs.ts'
import { call } from '../support/scripted-model.ts'
import { agents, assertFailed, assertPassed, bash, machine, newCassette } from './rig.mjs'

const files = {
  'add.cjs': 'exports.add = (a, b) => a - b\n',
  'add.test.cjs':
    "require('node:test')('adds', () => require('node:assert').equal(require('./add.cjs').add(2, 3), 5))\n",
}

async function repository(t, options) {
  const made = await machine(t, { files, ...options })
  for (const command of [
    ['init', '-q'],
    ['add', '-A'],
    ['commit', '-qm', 'initial'],
  ])
    git(made.cwd, ...command)
  return made
}

test('checkpoint and run ids are re-aimed, and a changed verdict is a difference', async t => {
  let checkpoint, runId, runDir
  const script = agents({
    'Prove it.': [
      call('checkpoint', { note: 'before the fix' }),
      ({ toolResults }) => {
        checkpoint = /#([0-9a-f-]+)/.exec(toolResults[0])[1]
        return bash('[ -n "$NO_FIX" ] && echo "// no fix" >> add.cjs || echo "exports.add = (a, b) => a + b" > add.cjs')
      },
      () => ({
        ...call('repro_run', { command: ['node', '--test'], base: `checkpoint:${checkpoint}`, repeat: 1 }),
        chunkSize: 3,
      }),
      ({ toolResults }) => {
        assert.match(toolResults[2], /^Report: /m)
        runId = /^Run: (\S+)/m.exec(toolResults[2])[1]
        runDir = /^Report: (.*)\/report\.md/m.exec(toolResults[2])[1]
        return { ...call('repro_report', { run_id: runId }), chunkSize: 3 }
      },
      () => bash(`cp ${runDir}/fix.patch kept.patch`),
      () => `Run ${runId} from ${checkpoint.slice(0, 8)}`,
    ],
  })
  const here = await repository(t, { script })
  const file = newCassette()
  const recorded = await here.record(file, 'Prove it.', { flags: ['--request-storage', 'full'] })
  assertPassed(recorded, `Run ${runId} from ${checkpoint?.slice(0, 8)}`)
  const text = readFileSync(file, 'utf8')
  assert.match(text, /verdict: proven/)
  for (const id of [runId, checkpoint.slice(0, 8)]) assert.ok(!text.includes(id), id)
  assert.equal((await retake(['cassette', 'scan', file])).code, 0)

  const there = await repository(t, { folder: 'elsewhere' })
  const replayed = await there.replay(file, 'Prove it.', { flags: ['--show-diff'] })
  assert.equal(replayed.code, 0, replayed.stderr)
  const [, newRun, newCheckpoint] = /^Run (\S+) from (\S+)\n$/.exec(replayed.stdout)
  assert.match((await retake(['repro', 'report'], there)).stdout, new RegExp(newRun))
  assert.match((await retake(['checkpoint', 'list', '--json'], there)).stdout, new RegExp(newCheckpoint))
  assert.match(there.read('kept.patch'), /^\+exports.add = \(a, b\) => a \+ b$/m)

  const unfixed = await repository(t)
  assertFailed(
    await unfixed.replay(file, 'Prove it.', { env: { NO_FIX: '1' } }),
    2,
    /step 4: the result of tool call call_3 \(repro_run\) differs/,
  )
})

test('a bisection replays, with its checkpoint ids re-aimed, and another verdict is a difference', async t => {
  const bisect = more => call('checkpoint_bisect', { command: ['grep', '-qx', 'on', 'flag.txt'], ...more })
  let good
  const script = agents({
    'Find it.': [
      bash('echo one > notes.txt'),
      {
        toolCalls: [bash('[ -n "$NO_BREAK" ] && echo two > notes.txt || echo off > flag.txt'), bisect()].flatMap(
          reply => reply.toolCalls,
        ),
      },
      ({ toolResults }) => {
        assert.match(toolResults[2], /first fails at the workspace as it is now/)
        good = /last passes at checkpoint #?([0-9a-f]+)/.exec(toolResults[2])[1]
        return { ...bisect({ good }), chunkSize: 3 }
      },
      () => `The workspace last passed at ${good}`,
    ],
  })
  const start = { files: { 'flag.txt': 'on\n' } }
  // With no checkpoint just before the search, the first bad state has a word for an id.
  const patch = [{ id: 'checkpoint-rewind', config: { mutationTools: ['bash'] } }]
  const file = newCassette()
  assertPassed(
    await (await machine(t, { script, ...start })).record(file, 'Find it.', { patch }),
    `The workspace last passed at ${good}`,
  )
  assert.match(readFileSync(file, 'utf8'), /"The workspace last passed at ⟦id:\d+:\d+⟧"/)

  const there = await machine(t, { ...start, folder: 'elsewhere' })
  const replayed = await there.replay(file, 'Find it.', { patch })
  assert.equal(replayed.code, 0, replayed.stderr)
  const [, newGood] = /^The workspace last passed at ([0-9a-f]+)\n$/.exec(replayed.stdout)
  assert.match((await retake(['checkpoint', 'list', '--json'], there)).stdout, new RegExp(`"${newGood}`))

  const unbroken = await (await machine(t, start)).replay(file, 'Find it.', { patch, env: { NO_BREAK: '1' } })
  assertFailed(unbroken, 2, /step 3: the result of tool call call_3 \(checkpoint_bisect\) differs/)
})

test('our own tools and prompt section are not fingerprinted', async t => {
  const here = await machine(t, { script: () => 'hello' })
  const file = newCassette()
  assertPassed(await here.record(file, 'Greet.'), 'hello')
  const [{ system, toolNames }] = here.host.model.requests
  assert.ok(system.includes('/rewind') && toolNames.includes('checkpoint') && toolNames.includes('repro_run'))

  const patch = [
    { id: 'checkpoint-rewind', config: { promptSection: false, checkpointTool: false } },
    { id: 'retake-repro', disabled: true },
  ]
  assertPassed(await (await machine(t)).replay(file, 'Greet.', { patch }), 'hello')
})
