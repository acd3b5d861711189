import assert from 'node:assert/strict'
import { copyFileSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { call } from '../support/scripted-model.ts'
import { agents, always, assertFailed, assertPassed, bash, machine, newCassette, released } from './rig.mjs'

const token = seed => ['ghp', `${seed}x7Kq2LmZ9vB4nR8tY1wC5dF3gH6jP0sA8eU`].join('_')

test('secrets split across chunks are redacted, and redacted prose replays only when allowed', async t => {
  const [spoken, stored] = [token('a'), token('b')]
  const script = agents({
    'Lead.': [
      bash('cat notes.txt'),
      call('subagent', { description: 'Ask', prompt: 'Child.', run_in_background: false }),
      always({ reasoning: `It is ${spoken}`, text: `Use ${spoken} for project osprey.`, chunkSize: 2 }),
    ],
    'Child.': [{ text: `Found ${spoken}.`, chunkSize: 5 }],
  })
  const notes = (secret, count) => ({ 'notes.txt': `key ${secret}\n${count} birds\n` })
  const here = await machine(t, { script, files: notes(stored, 1) })
  const file = newCassette()
  const recorded = await here.record(file, 'Lead.', { flags: ['--request-storage', 'full', '--redact', 'osprey'] })
  assertPassed(recorded, `Use ${spoken} for project osprey.`)
  assert.match(recorded.stderr, /agent main, step 3: a secret was redacted from the reply/)
  // The host itself prints the live model's reasoning.
  assert.doesNotMatch(
    readFileSync(file, 'utf8') + recorded.stderr.replace(/^dsh: reasoning:\n.*\n/gm, ''),
    /x7Kq2|osprey/,
  )

  const there = await machine(t, { files: notes(stored, 1) })
  assertFailed(await there.replay(file, 'Lead.'), 1, /CASSETTE_REDACTED: .*--allow-redacted-replay/)
  const flags = ['--allow-redacted-replay']
  assertPassed(await there.replay(file, 'Lead.', { flags }), 'Use [REDACTED] for project [REDACTED].')

  const otherSecret = await machine(t, { files: notes(token('c'), 1) })
  assertFailed(
    await otherSecret.replay(file, 'Lead.', { flags: [...flags, '--show-diff'] }),
    2,
    /differ only in what is redacted/,
  )
  const otherCount = await machine(t, { files: notes(token('c'), '2\u202e') })
  const shown = await otherCount.replay(file, 'Lead.', { flags: [...flags, '--show-diff'] })
  assertFailed(shown, 2, /^ key \[REDACTED\]\n-1 birds\n\+2\\u\{202e\} birds$/m)
})

test('a stored request keeps no secret that colour, an ignored stretch or an escape had broken up', async t => {
  const [head, tail] = [token('a').slice(0, 12), token('a').slice(12)]
  const files = {
    'coloured.txt': `${head}\x1b[31m${tail.slice(0, 9)}\x1b[0m${tail.slice(9)}\n`,
    'wrapped.txt': `${head} (wrap) ${tail.slice(0, 14)} (wrap) ${tail.slice(14)}\n`,
  }
  const here = await machine(t, {
    files,
    script: ({ toolResults }) => (toolResults.length > 0 ? 'seen' : bash('cat coloured.txt wrapped.txt')),
  })
  const file = newCassette()
  const task = `Use this:\n${token('b')}\nwith password="Zq7vKx29LmTp"`
  assertPassed(
    await here.record(file, task, { flags: ['--request-storage', 'full', '--ignore', ' \\(wrap\\) '] }),
    'seen',
  )
  assert.deepEqual(readFileSync(file, 'utf8').match(/.{0,30}(x7Kq2|P0sA8eU|Zq7vKx)/g), null)
})

test('a redacted tool argument is reported when recording and never executed', async t => {
  const byName = { DB_PASSWORD: 'Zq7vKx29LmTp', env: [{ name: 'SMTP_PASSWORD', value: 'Wb4nRy83HdQs' }] }
  const script = agents({
    'Save.': [
      bash('touch first.txt'),
      { ...call('write', { file_path: 'key.txt', content: `line\n${token('a')}` }), chunkSize: 4 },
      call('glob', { pattern: '*', password: 'hunter2', ...byName }),
      'saved',
    ],
  })
  const here = await machine(t, { script })
  const file = newCassette()
  const recorded = await here.record(file, 'Save.')
  assertPassed(recorded, 'saved')
  assert.match(
    recorded.stderr,
    /step 2: a secret was redacted from an argument of tool "write".*\n.*step 3: .* of tool "glob"/,
  )
  assert.equal(here.read('key.txt'), `line\n${token('a')}`)
  assert.doesNotMatch(readFileSync(file, 'utf8'), /x7Kq2|hunter2|Zq7vKx|Wb4nRy/)

  const earlier = newCassette()
  copyFileSync(released, earlier)
  assertFailed(
    await here.record(earlier, 'Save.'),
    1,
    /CASSETTE_REDACTED: the new recording cannot be replayed, so .* is unchanged/,
  )
  assert.equal(readFileSync(earlier, 'utf8'), readFileSync(released, 'utf8'))

  const there = await machine(t)
  assertFailed(
    await there.replay(file, 'Save.', { flags: ['--allow-redacted-replay'] }),
    1,
    /CASSETTE_REDACTED: agent main, step 2: an argument of tool "write"/,
  )
  const patch = [{ id: 'tape', config: { mode: 'replay', file, allowRedactedReplay: true } }]
  assertFailed(await there.host.headless('Save.', { cwd: there.cwd, env: there.env, patch }), 1, /CASSETTE_REDACTED/)
  assert.ok(!existsSync(join(there.cwd, 'first.txt')))

  const other = newCassette()
  assertFailed(
    await here.record(other, 'Save.', { flags: ['--redact', '^tool-call$'] }),
    1,
    /INVALID_CONFIG: redaction would change the protected field "type"/,
  )
  assert.ok(!existsSync(other))
})
