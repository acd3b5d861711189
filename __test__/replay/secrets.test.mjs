import assert from 'node:assert/strict'
import { copyFileSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { call } from '../support/scripted-model.ts'
import { agents, always, assertFailed, assertPassed, bash, machine, newCassette, released } from './rig.mjs'
import { retake } from '../support/programs.ts'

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

  assertFailed(await there.replay(file, 'Lead.', { flags: [...flags, '--update'] }), 1, /give the update the same ones/)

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

test('a secret that the model repeats is stored as a reference, and a replay fills in its own', async t => {
  // The bare value is no secret to any rule until the model names it one.
  const [inFile, unused, bare, inVariable] = [token('a'), token('b'), ['wb4n', 'ry83hd'].join(''), token('c')]
  const script = agents({
    'Deploy.': [
      bash('cat .env; cat pin.txt'),
      { ...bash(`printf '%s\\n' '${inFile}' '${bare}' | tee out.txt`), text: `Using ${inFile}.`, chunkSize: 3 },
      call('write', { file_path: 'config.txt', content: `password="${bare}"\n${inVariable}\n` }),
      call('glob', { pattern: 'config.txt', token: inFile }),
      bash('cat config.txt'),
      'deployed',
    ],
  })
  const files = (first, second, pin, port = 80) => ({
    '.env': `PORT=${port}\nAPI_TOKEN=${first}\nOTHER_TOKEN=${second}\n`,
    'pin.txt': `${pin}\n`,
  })
  const file = newCassette()
  const here = await machine(t, { script, files: files(inFile, unused, bare) })
  const flags = ['--request-storage', 'full']
  assertPassed(await here.record(file, 'Deploy.', { flags, env: { DEPLOY_TOKEN: inVariable } }), 'deployed')
  assert.doesNotMatch(readFileSync(file, 'utf8'), /x7Kq2|ry83hd/)
  assert.match((await retake(['cassette', 'verify', file])).stdout, /^OK.*needs the variable DEPLOY_TOKEN/)
  assert.equal((await retake(['cassette', 'scan', file])).code, 0)

  const env = { DEPLOY_TOKEN: 'from-ci' }
  const there = await machine(t, { files: files("it's-$x", 'spare', 'another-pin') })
  assertPassed(await there.replay(file, 'Deploy.', { flags: ['--show-diff'], env }), 'deployed')
  assert.equal(there.read('out.txt'), "it's-$x\nanother-pin\n")
  assert.equal(there.read('config.txt'), 'password="another-pin"\nfrom-ci\n')

  // An update keeps the references, though no rule finds its values, or else refuses.
  const plain = await machine(t, { files: files('test', 'spare', 'another-pin') })
  assertFailed(await plain.replay(file, 'Deploy.', { flags: ['--update'], env }), 1, /too plain/)
  const updating = await machine(t, { files: files('local-9', unused, 'another-pin') })
  assertFailed(await updating.replay(file, 'Deploy.', { flags: ['--update'], env }), 0, /retake: updated/)
  assert.doesNotMatch(readFileSync(file, 'utf8'), /local-9|another-pin|from-ci/)

  const changed = await machine(t, { files: files(token('d'), unused, bare, 81) })
  const shown = await changed.replay(file, 'Deploy.', { flags: ['--show-diff'], env })
  assertFailed(shown, 2, /^\+PORT=81$/m)
  assert.doesNotMatch(shown.stderr, /x7Kq2/)
  const unset = await machine(t, { files: files(inFile, unused, bare) })
  assertFailed(await unset.replay(file, 'Deploy.'), 2, /the variable DEPLOY_TOKEN, which this run lacks/)
})

test('a stock dummy that the model made up stays', async t => {
  const content = 'login({ password: "password123" })\n'
  const script = agents({
    'Test.': [
      call('write', { file_path: 'login.js', content }),
      bash('cat login.js'),
      call('write', { file_path: 'again.js', content }),
      call('glob', { pattern: 'none', password: 'password123' }),
      'It uses password="password123".',
    ],
  })
  const file = newCassette()
  assertPassed(await (await machine(t, { script })).record(file, 'Test.'), 'It uses password="password123".')
  assert.equal(readFileSync(file, 'utf8').match(/password123/g).length, 4)
  assert.equal((await retake(['cassette', 'scan', file])).code, 0)
  const there = await machine(t)
  assertPassed(await there.replay(file, 'Test.'), 'It uses password="password123".')
  assert.equal(there.read('again.js'), content)
})

test('any other secret in a tool argument fails the recording at once', async t => {
  const script = agents({
    'Save.': [
      bash('touch first.txt'),
      { ...call('write', { file_path: 'key.txt', content: `line\n${token('a')}` }), chunkSize: 4 },
    ],
    'Name.': [
      call('glob', { pattern: '*', env: [{ name: 'SMTP_PASSWORD', value: 'Wb4nRy83HdQs' }], token: 'page-7' }),
      'named',
    ],
  })
  const here = await machine(t, { script })
  const file = newCassette()
  copyFileSync(released, file)
  assertFailed(
    await here.record(file, 'Save.'),
    1,
    /CASSETTE_REDACTED: agent main, step 2: the rule github-token .* tool "write".*--redact-allow/,
  )
  assert.ok(!existsSync(join(here.cwd, 'key.txt')))
  assert.equal(here.host.model.requests.length, 2)
  assert.equal(readFileSync(file, 'utf8'), readFileSync(released, 'utf8'))
  assert.doesNotMatch(readFileSync(`${file}.partial`, 'utf8'), /x7Kq2/)

  const other = newCassette()
  assertFailed(await here.record(other, 'Name.'), 1, /step 1: the rule secret-member .* tool "glob"/)
  assertFailed(
    await here.record(other, 'Save.', { flags: ['--redact', '^tool-call$'] }),
    1,
    /INVALID_CONFIG: redaction would change the protected field "type"/,
  )
  assert.ok(!existsSync(other))
  assertPassed(await here.record(other, 'Name.', { flags: ['--redact-allow', 'Wb4n\\w+|page-\\d'] }), 'named')
})

test('a secret is not stored, whether it was said twice or only recognised later', async t => {
  const value = 'Xk29fjq7' + 'LmT4'
  const files = { 'app.conf': `DB_PASSWORD=${value}\n`, 'word.txt': `${value}\n` }
  const runs = [
    [[bash('cat word.txt'), bash(`true ${value}`), bash('cat app.conf'), 'done'], []],
    [
      [bash('cat app.conf'), { ...bash('true'), text: `I will use ${value}` }, bash(`true ${value}`), 'done'],
      ['--ignore', 'DB_PASSWORD=(.*)'],
    ],
  ]
  for (const [replies, flags] of runs) {
    const file = newCassette()
    const here = await machine(t, { files, script: ({ toolResults }) => replies[toolResults.length] })
    const { code } = await here.record(file, 'Log in.', { flags })
    assert.equal(code === 0, flags.length === 0)
    for (const stored of [file, `${file}.partial`].filter(existsSync))
      assert.ok(!readFileSync(stored, 'utf8').includes(value))
  }
})
