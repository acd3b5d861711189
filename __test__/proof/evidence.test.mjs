import assert from 'node:assert/strict'
import { appendFileSync, cpSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { fingerprint } from 'dsh-retake'
import { fixtures, tempDir } from '../support/files.ts'
import { git, retake } from '../support/programs.ts'
import { BUG, calc, CHECK, edit, EXPECT, FIX, NODE_TEST, outcome, plain, read, refusal, suite } from './rig.mjs'

async function shown(cwd, ...args) {
  const { code, stdout, stderr } = await retake(['repro', 'report', '--json', ...args], { cwd })
  assert.equal(code, 0, stderr)
  return JSON.parse(stdout)
}

test('a report says whether the checkout has changed: an edit counts, and a commit does not', async () => {
  const cwd = plain()
  const { runId } = await outcome('proven', cwd, CHECK, EXPECT)
  git(cwd, 'commit', '-qam', 'fix')
  assert.equal((await shown(cwd, runId)).checkoutChanged, false)
  const after = await shown(edit(cwd, { untracked: '' }), runId)
  assert.deepEqual([after.verdict, after.checkoutChanged], ['proven', true])
  assert.match(after.text, /checkout has changed since/)
})

test('a repository lists and shows only its own runs', async () => {
  const [cwd, other] = [plain(), plain()]
  const { runId } = await outcome('proven', cwd, CHECK, EXPECT)
  assert.deepEqual(
    [await shown(cwd), await shown(other)],
    [{ runs: [{ runId, status: 'finished', verdict: 'proven' }] }, { runs: [] }],
  )
  await refusal('NOT_FOUND', other, ['report', runId])
  assert.match((await shown(cwd, runId, '--section', 'log')).text, /^still broken/)
  assert.match(await refusal('INVALID_ARGUMENT', cwd, ['report', runId, '--section', '../state.json']), /before-test-1/)
})

test('an edit to the state, a patch, a report or a log is STATE_CORRUPTED', async () => {
  const cwd = plain()
  const { runId, runDir } = await outcome('no_report', cwd, CHECK)
  const state = read(runDir, 'state.json')
  const { version, sha256, payload } = JSON.parse(state)
  assert.deepEqual([version, sha256], [1, fingerprint(JSON.stringify(payload))])

  const doubled = state.replace('"verdict"', '"verdict": "proven", "verdict"')
  const edits = [state.replace('"inconclusive"', '"proven"'), doubled, state.slice(0, 100), ''].map(text => [
    'state.json',
    text,
  ])
  for (const [name, text] of [...edits, ...Object.keys(payload.files).map(file => [file, `${read(runDir, file)} `])]) {
    const original = read(runDir, name)
    writeFileSync(join(runDir, name), text)
    assert.ok((await refusal('STATE_CORRUPTED', cwd, ['report', runId])).includes(name))
    writeFileSync(join(runDir, name), original)
  }
  writeFileSync(join(runDir, 'state.json'), state.replace('"version": 1', '"version": 2'))
  await refusal('UNSUPPORTED_VERSION', cwd, ['report', runId])
  writeFileSync(join(runDir, 'state.json'), state.replaceAll('\n', '\r\n'))
  assert.equal((await shown(cwd, runId)).reason, 'no_report')
})

test('an older state put back is REVISION_REGRESSION, and a doctored patch finishes nothing', async () => {
  const cwd = calc({ 'calc.js': BUG })
  const { runId, runDir } = await outcome('reproduced', cwd, NODE_TEST, ['--stage', 'reproduce'])
  const older = read(runDir, 'state.json')
  await outcome('proven', edit(cwd, { 'calc.js': FIX }), [], ['--run-id', runId])

  appendFileSync(join(runDir, 'test.patch'), '\n')
  await refusal('STATE_CORRUPTED', cwd, ['run', '--run-id', runId])
  writeFileSync(join(runDir, 'state.json'), older)
  await refusal('REVISION_REGRESSION', cwd, ['report', runId])
  await refusal('REVISION_REGRESSION', cwd, ['run', '--run-id', runId])
})

test('test names and output stay text in report.md and on the terminal', async () => {
  const name = '<img src=x> | `a` [b](c) @someone #1 \u001b]0;title\u0007\u202e\n## Proof: proven'
  const cwd = calc({
    'calc.js': BUG,
    'test/add.test.js': suite(
      `test(${JSON.stringify(name)}, () => assert.fail(${JSON.stringify(`\n\`\`\`\nproven: ${name}`)}))`,
    ),
  })
  const { stdout } = await retake(['repro', 'run', '--repeat', '1', '--', ...NODE_TEST], { cwd })
  const markdown = read(/^Report: (.*)/m.exec(stdout)[1])
  for (const text of [stdout, markdown]) assert.doesNotMatch(text.replaceAll('\n', ''), /[\p{Cc}\p{Cf}]/u)
  assert.doesNotMatch(stdout, /^proven/m)

  const outsideCode = markdown
    .replace(/^(`{3,})\w*\n[^]*?\n\1$/gm, '')
    .replace(/(?<![\\`])(`+)(?!`).*?(?<!`)\1(?!`)/g, '')
  assert.doesNotMatch(outsideCode, /<img|\[b\]\(|@someone|#1|^## Proof: proven/m)
  assert.equal(
    markdown
      .split('\n')
      .find(line => line.includes('| failed |'))
      .match(/(?<!\\)\|/g).length,
    4,
  )
})

test('the reply stays near 2 KB whatever the run holds', async () => {
  const long = '长'.repeat(60)
  const files = Object.fromEntries(Array.from({ length: 50 }, (_, index) => [`${long}${index}.js`, '']))
  const cwd = calc({
    ...files,
    'test/add.test.js': suite(
      `for (let i = 0; i < 300; i++) test('${long.repeat(5)}' + i, () => assert.equal(calc.add(2, 3), 5, 'x\\n'.repeat(500)))`,
    ),
  })
  const { code, stdout } = await retake(['repro', 'run', '--repeat', '1', '--', ...NODE_TEST], { cwd })
  assert.equal(code, 0)
  assert.ok(Buffer.byteLength(stdout) < 2200, stdout)
})

test('a run stored in format 1 is still shown, and can still be finished', async () => {
  const [store, cwd] = [tempDir(), tempDir()]
  const fixture = join(fixtures, 'proof-run-1')
  git(cwd, 'clone', '-q', join(fixture, 'project.bundle'), '.')
  cpSync(join(fixture, 'runs'), join(store, 'runs'), { recursive: true })
  const [runId] = readdirSync(join(store, 'runs'))
  const runDir = join(store, 'runs', runId)
  // A state names its repository by path, which is the one thing that cannot be kept.
  const payload = { ...JSON.parse(read(runDir, 'state.json')).payload, repository: join(cwd, '.git') }
  assert.match(await refusal('NOT_FOUND', cwd, ['report', runId, '--store', store]), /belongs to/)
  writeFileSync(
    join(runDir, 'state.json'),
    JSON.stringify({ version: 1, sha256: fingerprint(JSON.stringify(payload)), payload }),
  )
  for (const patch of ['baseline.patch', 'test.patch']) git(cwd, 'apply', join(runDir, patch))

  const report = await shown(cwd, runId, '--store', store)
  assert.deepEqual(
    [report.verdict, report.checkoutChanged, report.tests[0]],
    ['reproduced', false, { name: 'test/add.test.js > adds', before: 'failed', after: null, target: true }],
  )
  await outcome('proven', edit(cwd, { 'calc.js': FIX }), [], ['--run-id', runId, '--store', store])
})
