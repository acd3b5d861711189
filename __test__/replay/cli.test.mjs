import assert from 'node:assert/strict'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { fingerprint } from 'dsh-retake'
import { fixtures, tempDir } from '../support/files.ts'
import { git, retake, retakeBin, start, tempRepo } from '../support/programs.ts'
import { OLDEST } from '../support/releases.ts'
import { assertFailed, machine, newCassette, recordsOf, released } from './rig.mjs'

const cassette = (...words) => retake(['cassette', ...words])
const json = async (...words) => JSON.parse((await cassette(...words, '--json')).stdout)
const lines = readFileSync(released, 'utf8').trimEnd().split('\n')
const token = ['ghp', 'ax7Kq2LmZ9vB4nR8tY1wC5dF3gH6jP0sA8eU'].join('_')

function saved(text) {
  const file = newCassette()
  writeFileSync(file, Array.isArray(text) ? `${text.join('\n')}\n` : text)
  return file
}

/** The released cassette with a change, and a chain that is right again. `step(n)` is the parent's nth step. */
function forged(change) {
  const records = recordsOf(released)
  change({ records, step: number => records.find(it => it.agent === 'main' && !it.purpose && it.step === number) })
  let previous
  return saved(
    records.map(record => {
      delete record.hash
      if (previous) record.previousHash = previous
      previous = fingerprint(JSON.stringify(record))
      return JSON.stringify({ ...record, hash: previous })
    }),
  )
}

test('a released cassette still replays, with its rules, its child and its ids', async t => {
  const there = await machine(t, {
    release: OLDEST,
    files: { 'runners.txt': readFileSync(join(fixtures, 'tape', 'project', 'runners.txt')) },
  })
  const { code, stdout, stderr } = await there.replay(released, 'Survey.')
  assert.deepEqual([code, stdout], [0, 'surveyed\n'], stderr)
  assert.equal(there.read('note.txt').split(' ')[0], /T\d+/.exec(there.read('ticket.txt'))[0])
})

test('verify and inspect give listed metadata only, however the file was saved', async () => {
  const lastHash = JSON.parse(lines.at(-1)).hash
  const resaved = saved(`\ufeff${lines.join('\r\n\r\n')}`)
  assert.deepEqual(await cassette('verify', resaved, '--expect', lastHash), {
    code: 0,
    stdout: 'OK: 7 model call(s), hash chain and seal verified\n',
    stderr: '',
  })
  assertFailed(await cassette('verify', released, '--expect', JSON.parse(lines[1]).hash), 2, /CASSETTE_MISMATCH/)
  assert.deepEqual(await json('verify', resaved), {
    file: resaved,
    format: 'dsh-retake/tape',
    version: 2,
    createdAt: JSON.parse(lines[0]).createdAt,
    hostVersion: '0.1.0-rc.8',
    normaliser: 1,
    rules: 2,
    requestStorage: 'metadata',
    agents: 2,
    modelCalls: 7,
    toolCalls: 4,
    redactedReplies: 0,
    redactedArguments: 0,
    repaired: false,
    lastHash,
  })

  const odd = forged(({ step }) => {
    step(4).response.chunks.at(-1).reason.kind = 'private words'
    step(2).response.blocks[0].name = 'a\u001b[2Jb'
  })
  const { stdout } = await cassette('inspect', odd, '--show-calls')
  assert.match(stdout, /agent main\/call_3, step 1 {2}tool-calls {2}write$/m)
  assert.match(stdout, /agent main, step 2 {2}tool-calls {2}a\\u\{001b\}\[2Jb$/m)
  assert.match(stdout, /agent main, step 4 {2}other$/m)
  assert.doesNotMatch(
    stdout + JSON.stringify(await json('inspect', odd, '--show-calls')),
    /private|survey|Look first|runners|ticket/i,
  )
})

test('verify refuses a cut, an edit, a reordering, a duplicate member and an unknown field', async () => {
  const damaged = [
    [saved(lines.slice(0, -1)), /the seal is missing after 7 calls/],
    [saved(lines.slice(0, 1)), /the seal is missing after 0 calls/],
    [saved(lines.join('\n').slice(0, -20)), /line 9 is not valid JSON/],
    [saved(lines.toSpliced(2, 0, '<<<<<<< HEAD')), /line 3 is not valid JSON: it starts a merge conflict/],
    [saved(lines.toSpliced(3, 1)), /line 4 hash chain/],
    [saved(lines.toSpliced(3, 2, lines[4], lines[3])), /line 4 hash chain/],
    [saved([...lines, lines[1]]), /the seal is not the last record/],
    [saved(lines.join('\n').replace('cat runners', 'rm runners')), /hash mismatch/],
    [saved(lines.join('\n').replace('"step":1', '"step":1,"step":1')), /duplicate JSON object member/],
    [forged(({ records }) => records.splice(-2, 1)), /the seal counts other calls/],
    [forged(({ step }) => (step(2).order.extra = 1)), /order.*unknown field/],
    [forged(({ step }) => (step(2).step = token)), /step: has the wrong type or value; restore/],
    [forged(({ step }) => (step(2).request.parts[0] = [0, 9999])), /range outside its base/],
    [forged(({ step }) => (step(2).request.base = 7)), /request.base is not an earlier call/],
    [forged(({ records }) => (records[0].normaliser = 3)), /normaliser is unknown here; upgrade/],
  ]
  for (const [file, cause] of damaged) assertFailed(await cassette('verify', file), 1, /CASSETTE_FORMAT/, cause)
})

test('a stored tool call with a redacted argument is never executed, and verify says so', async t => {
  const dead = forged(({ step }) => (step(2).redacted = { arguments: ['bash'] }))
  const { code, stdout } = await cassette('verify', dead)
  assert.equal(code, 2)
  assert.match(stdout, /cannot be replayed: agent main, step 2: an argument of tool "bash" was redacted/)
  const there = await machine(t)
  assertFailed(await there.replay(dead, 'Survey.', { flags: ['--allow-redacted-replay'] }), 1, /CASSETTE_REDACTED/)
  const patch = [{ id: 'tape', config: { mode: 'replay', file: dead, allowRedactedReplay: true } }]
  assertFailed(await there.host.headless('Survey.', { cwd: there.cwd, env: there.env, patch }), 1, /CASSETTE_REDACTED/)
  assert.ok(!existsSync(join(there.cwd, 'ticket.txt')))
})

test('show prints commands and edits as text, and serves git as a textconv', async () => {
  const withEdit = new_string =>
    forged(({ step }) => {
      step(1).response.blocks.at(-1).arguments = { command: 'make\nagent main, step 9\u001b[2J', workdir: 'src' }
      Object.assign(step(2).response.blocks[0], {
        name: 'edit',
        arguments: { file_path: 'a.js', new_string, old_string: 'a\n\tb' },
      })
    })
  const { code, stdout } = await cassette('show', withEdit('c'))
  assert.equal(code, 0)
  assert.ok(
    stdout.includes('  calls bash\n    workdir: src\n    $ make\n    $ agent main, step 9\\u{001b}[2J\n'),
    stdout,
  )
  assert.ok(stdout.includes('  calls edit\n    file_path: a.js\n    - a\n    - \tb\n    + c\n'), stdout)
  assert.equal((await json('show', released)).calls.length, 7)
  assert.match(
    (await cassette('show', join(fixtures, 'cassette', 'format-1.cassette.jsonl'))).stdout,
    /cassette\/header/,
  )
  assertFailed(await cassette('show', saved(lines.slice(0, -1))), 1, /the seal is missing/)

  const name = 'run.cassette.jsonl'
  const cwd = tempRepo({ '.gitattributes': '*.cassette.jsonl diff=cassette\n', [name]: readFileSync(withEdit('c')) })
  git(cwd, 'config', 'diff.cassette.textconv', `"${process.execPath}" "${retakeBin}" cassette show`)
  writeFileSync(join(cwd, name), readFileSync(withEdit('d')))
  assert.deepEqual(git(cwd, 'diff').match(/^[+-] .*/gm), ['-    + c', '+    + d'])
})

test('diff ignores what a provider makes up afresh, and names what really changed', async () => {
  const again = forged(({ records }) => {
    records.splice(
      0,
      Infinity,
      ...JSON.parse(
        JSON.stringify(records).replaceAll('call_', 'other_').replaceAll('"inputTokens":10', '"inputTokens":11'),
      ),
    )
  })
  assert.equal((await cassette('diff', released, again)).code, 0)

  const changed = forged(({ records, step }) => {
    step(2).request.parts.at(-1).digest = `sha256:${'0'.repeat(64)}`
    step(3).response.blocks[0].arguments.prompt = 'Private words.'
    records.splice(-2, 1)
    records.at(-1).calls--
  })
  const { code, stdout } = await cassette('diff', released, changed, '--show-calls')
  assert.equal(code, 2)
  assert.deepEqual(stdout.match(/^[~+-] .*/gm), [
    '~ agent main, step 2: the result of tool call 1.1 (bash) differs from the recording',
    '~ agent main, step 3: the reply differs',
    '- agent main, step 4',
  ])
  assert.deepEqual((await json('diff', changed, released)).added, ['agent main, step 4'])

  const formatOne = join(fixtures, 'cassette', 'format-1.cassette.jsonl')
  assertFailed(
    await cassette('diff', released, formatOne),
    1,
    /\.jsonl: this is not a recording of a whole run: it is a subagent cassette/,
  )
  assertFailed(
    await cassette('diff', formatOne, released),
    1,
    /\.jsonl is a recording of a whole run; compare two cassettes of one kind/,
  )
  assertFailed(await cassette('diff', formatOne, released), 1, /CASSETTE_FORMAT/)
})

test('scan lists secrets by line and rule, never by value', async () => {
  assert.deepEqual(await cassette('scan', released), {
    code: 0,
    stdout: 'OK: no secrets found in 7 model call(s)\n',
    stderr: '',
  })
  const leaky = forged(({ step }) => {
    Object.assign(step(4).response.blocks[0], {
      text: `use ${token}, with password=⟦id:1⟧`,
      extra: { [token]: 1, password: 'hunter2', DB_PASSWORD: 'Zq7vKx29LmTp' },
    })
  })
  const { code, stdout } = await cassette('scan', leaky)
  assert.equal(code, 2)
  assert.equal(
    stdout,
    'line 8  response  github-token x2\nline 8  response  secret-member x2\n4 possible secret(s) in 7 model call(s); revoke them and record again\n',
  )
})

test('repair seals the calls before the damage in a new file, and says that it did', async () => {
  const text = `${lines.slice(0, 4).join('\n')}\n${lines[4].slice(0, 50)}\n${lines[5]}\n`
  const torn = saved(text)
  const { output, kept, droppedLines, damage } = await json('repair', torn)
  assert.deepEqual(
    [output, kept, droppedLines, damage],
    [join(dirname(torn), 'run.repaired.cassette.jsonl'), 3, 2, 'line 5 is not valid JSON'],
  )
  assert.equal(readFileSync(torn, 'utf8'), text)
  assert.deepEqual(readFileSync(output, 'utf8').split('\n').slice(0, 4), lines.slice(0, 4))
  assert.match((await cassette('verify', output)).stdout, /^OK: 3 model call.*repaired, and may lack calls/)
  assertFailed(await cassette('repair', torn), 1, /exists already/)

  const copy = join(tempDir(), 'copy.jsonl')
  assertFailed(
    await cassette('repair', saved(lines.toSpliced(1, 1)), '--out', copy),
    1,
    /there is no whole call to keep/,
  )
  assert.match((await cassette('repair', saved(lines), '--out', copy)).stdout, /^Damage: none$/m)
  assert.equal(readFileSync(copy, 'utf8'), readFileSync(released, 'utf8'))
})

test('repair clears the lock of a recording that was killed, given its draft or a cassette that never came to be', async () => {
  const { pid } = await new Promise(resolve => {
    const child = start([process.execPath, '-e', '']).once('close', () => resolve(child))
  })
  const file = newCassette()
  const lock = `${file}.writer.lock`
  function leaveLock() {
    mkdirSync(lock)
    writeFileSync(
      join(lock, 'owner.json'),
      JSON.stringify({ ownerToken: 'owner', pid, acquiredAt: new Date().toISOString() }),
    )
  }
  leaveLock()
  assertFailed(await retake(['record', file, '--', 'true']), 1, /writer lock/)
  assertFailed(await cassette('repair', file), 1, /Lock: cleared/)

  leaveLock()
  writeFileSync(`${file}.partial`, `${lines.slice(0, 3).join('\n')}\n`)
  assert.match(
    (await cassette('repair', `${file}.partial`)).stdout,
    /^Wrote .*run\.repaired\.cassette\.jsonl\nKept 2 model call[^]*Lock: cleared/,
  )
  assert.ok(!existsSync(lock))
})
