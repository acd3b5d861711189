// Evidence that leaves its author's machine: the export, its verification, and the check of a pull request.
import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { cpSync, existsSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, relative } from 'node:path'
import { before, describe, test } from 'node:test'
import { fixtures, tempDir } from '../support/files.ts'
import { git, retake, run, retakeBin } from '../support/programs.ts'
import { ADDS, BUG, calc, edit, filesIn, FIX, link, NODE_TEST, outcome, read, refusal, suite } from './rig.mjs'

const head = cwd => git(cwd, 'rev-parse', 'HEAD').trim()
function commit(cwd) {
  git(cwd, 'add', '-A')
  git(cwd, 'commit', '-qm', 'work')
  return cwd
}
function clone(origin, ...flags) {
  const cwd = tempDir()
  git(cwd, 'clone', '-q', ...flags, `file://${origin}`, '.')
  return cwd
}
const verify = (cwd, folder, ...flags) =>
  retake(['repro', 'verify', folder, ...flags], { cwd, env: { DSH_HOME: tempDir() } })

/** Changes the report as a forger would, with every hash put right. */
function forge(folder, change) {
  const copy = tempDir()
  cpSync(folder, copy, { recursive: true })
  const rewrite = (name, edit) => {
    const value = JSON.parse(read(copy, name))
    edit(value)
    writeFileSync(join(copy, name), JSON.stringify(value))
    return createHash('sha256').update(read(copy, name)).digest('hex')
  }
  const report = rewrite('report.json', change)
  const statement = rewrite('statement.json', ({ predicate }) => {
    predicate.configuration.find(({ name }) => name === 'report.json').digest.sha256 = report
  })
  rewrite('evidence.json', ({ files }) =>
    Object.assign(files, { 'report.json': `sha256:${report}`, 'statement.json': `sha256:${statement}` }),
  )
  return copy
}

describe('exported evidence', () => {
  const out = join(tempDir(), 'proof')
  let author, report
  before(async () => {
    const many = Array.from({ length: 300 }, (_, at) => `test('old ${at}', () => {})`)
    author = calc({}, { 'test/many.test.js': suite(...many) })
    report = await outcome('proven', author, [process.execPath, '--test'], ['--out', out])
    commit(author)
  })

  test("holds no path of its author's, a short report, and a statement about the tree", () => {
    for (const file of filesIn(out)) {
      for (const path of [author, report.runDir, homedir(), '/var/tmp/retake-', process.execPath])
        assert.ok(!read(file).includes(path), `${relative(out, file)} holds ${path}`)
    }
    assert.ok(read(out, 'report.md').split('\n').length < 60)
    assert.match(read(out, 'report.md'), /301 other tests passed on both sides/)
    const { subject, predicate } = JSON.parse(read(out, 'statement.json'))
    assert.deepEqual(
      [subject[0].digest.gitTree, predicate.result],
      [git(author, 'rev-parse', 'HEAD^{tree}').trim(), 'PASSED'],
    )
  })

  test('is verified in any clone, once its commands are agreed to', async () => {
    const cwd = clone(author)
    const asked = await verify(cwd, out)
    assert.match(asked.stderr, /test: node --test\n[^]*CONFIRMATION_REQUIRED/)
    const verified = await verify(cwd, out, '--yes')
    assert.deepEqual([asked.code, verified.code], [1, 0])
    assert.match(verified.stdout, /^verified: /)
  })

  test("the report's own command repeats the proof", async () => {
    const [, line] = /```sh\nretake (.*)\n/.exec(read(out, 'report.md'))
    assert.equal(
      (await run(['sh', '-c', `"$0" "$1" ${line}`, process.execPath, retakeBin], { cwd: clone(author) })).code,
      0,
    )
  })

  test('is not verified on other files, or if the new run disagrees', async () => {
    const other = await verify(edit(clone(author), { 'calc.js': `${FIX}evil()` }), out, '--yes')
    assert.match(other.stdout, /^not verified: .* differ: calc\.js/)
    const idle = await verify(
      clone(author),
      forge(out, forged => forged.command.push('test/double.test.js')),
      '--yes',
    )
    assert.match(idle.stdout, /^not verified: The evidence says proven, and the new run not_reproduced/)
    assert.deepEqual([other.code, idle.code], [2, 2])
    assert.match(
      (await verify(clone(author), out, '--yes', '--base', 'HEAD')).stdout,
      /^not verified: The proof's base/,
    )
  })

  test('is refused if it is altered, or leads outside the run', async () => {
    const cwd = clone(author)
    const altered = change => {
      const copy = forge(out, () => {})
      change(copy)
      return copy
    }
    const cases = [
      ['EVIDENCE_INVALID', altered(copy => edit(copy, { 'fix.patch': '' }))],
      ['EVIDENCE_INVALID', altered(copy => edit(copy, { 'report.md': null }))],
      ['EVIDENCE_INVALID', altered(copy => edit(copy, { 'smuggled.js': '' }))],
      ['EVIDENCE_INVALID', altered(copy => link(join(cwd, 'calc.js'), join(copy, 'logs/linked.log')))],
      ['UNSUPPORTED_VERSION', altered(copy => edit(copy, { 'evidence.json': '{"version":2}' }))],
      ['EVIDENCE_INVALID', forge(out, forged => (forged.baseCommit = '--all'))],
      ['OUTSIDE_ROOT', forge(out, forged => (forged.cwd = '..'))],
      ['OUTSIDE_ROOT', forge(out, forged => (forged.include = [author]))],
    ]
    for (const [code, folder] of cases) await refusal(code, cwd, ['verify', folder, '--yes'])
  })

  test('may be committed with the fix, and never replaces other files', async () => {
    const cwd = calc({}, { '.gitignore': '*.log\nlogs\n' })
    for (const flags of [['--out', 'proof'], ['--out', 'proof'], []])
      assert.deepEqual((await outcome('proven', cwd, NODE_TEST, flags)).fixFiles, ['calc.js'])
    assert.equal((await verify(clone(commit(cwd)), 'proof', '--yes')).code, 0)
    await refusal('INVALID_ARGUMENT', cwd, ['run', '--out', 'test', '--', ...NODE_TEST])
  })

  test('a patch that seems to hold a secret is exported only with a flag', async () => {
    const cwd = calc({ 'calc.js': `${FIX}exports.key = '${'ghp_' + 'a1B2c3D4e5F6'.repeat(3)}'\n` })
    const folder = join(tempDir(), 'proof')
    const [, runId] = /export (\S+)/.exec(
      await refusal('SECRET_IN_PATCH', cwd, ['run', '--out', folder, '--', ...NODE_TEST]),
    )
    assert.equal(existsSync(folder), false)
    assert.equal((await retake(['repro', 'export', runId, '--out', folder, '--allow-secrets'], { cwd })).code, 0)
    assert.match(read(folder, 'fix.patch'), /ghp_/)
    const given = calc({ 'calc.js': `${FIX}exports.place = 'plumtree-harbour'` })
    await refusal('SECRET_IN_PATCH', given, [
      'run',
      '--out',
      folder,
      '--env',
      'PLACE=plumtree-harbour',
      '--',
      ...NODE_TEST,
    ])
  })

  test('of format 1 still verifies', async () => {
    const cwd = tempDir()
    git(cwd, 'clone', '-q', join(fixtures, 'evidence-1', 'project.bundle'), '.')
    assert.equal((await verify(cwd, join(fixtures, 'evidence-1', 'proof'), '--yes')).code, 0)
  })
})

describe('the check of a pull request', () => {
  /** A merge of the request into a base that has moved on, as GitHub checks it out. */
  function pullRequest(edits) {
    const origin = calc({ 'calc.js': BUG, 'test/add.test.js': null })
    const base = head(origin)
    git(origin, 'switch', '-qc', 'request')
    const tip = head(commit(edit(origin, edits)))
    git(origin, 'switch', '-q', '-')
    commit(edit(origin, { 'later.js': 'exports.later = 1' }))
    git(origin, 'merge', '-q', '--no-ff', '-m', 'merge', 'request')
    return { origin, ends: { base: { sha: base }, head: { sha: tip } } }
  }
  async function check(cwd, request) {
    const job = tempDir({ 'event.json': JSON.stringify({ pull_request: request }) })
    const [summary, output] = ['summary', 'output'].map(name => join(job, name))
    const env = {
      GITHUB_ACTIONS: 'true',
      GITHUB_EVENT_PATH: join(job, 'event.json'),
      GITHUB_STEP_SUMMARY: summary,
      GITHUB_OUTPUT: output,
    }
    const ended = await retake(['repro', 'check', '--command=node --test', '--setup=', `--out=${job}/proof`], {
      cwd,
      env,
    })
    return { ...ended, proof: join(job, 'proof'), summary: read(summary), output: existsSync(output) && read(output) }
  }
  const FIXED = { 'calc.js': FIX, 'test/add.test.js': suite(ADDS) }
  const FEATURE = {
    'calc.js': `${BUG}exports.half = a => a / 2`,
    'test/half.test.js': suite("test('halves', () => calc.half(2))"),
  }
  const hostile = '\n::error::$(touch pwned) <img src=x>'
  const cases = [
    ['a fix', 0, 'proven', FIXED, { title: `Fix add${hostile}` }],
    ['a docs change', 0, 'not_a_fix', { 'README.md': 'words' }, { title: 'Fix a typo' }],
    ['a feature', 0, 'not_a_fix', FEATURE, { title: 'feat: halve', body: 'Fixes #1' }],
    ['a fix with no test', 2, 'not_proven', { 'calc.js': FIX }, { title: 'Adds properly', labels: [{ name: 'bug' }] }],
  ]
  for (const [name, code, outcome, edits, text] of cases) {
    test(`${name} is ${outcome}`, async () => {
      const { origin, ends } = pullRequest(edits)
      const checked = await check(clone(origin, '--depth=2'), { ...ends, ...text })
      assert.deepEqual([checked.code, checked.output], [code, `outcome=${outcome}\n`])
      assert.match(checked.stdout, /^::stop-commands::(\w+)\n[^]*\n::\1::\n$/)
      assert.doesNotMatch(checked.stdout + checked.summary, /pwned/)
      assert.match(
        checked.summary,
        { proven: /^## Proof: proven/, not_a_fix: /^## Not a fix/, not_proven: /^\*\*Not proven/ }[outcome],
      )
      if (outcome === 'proven') assert.equal((await verify(clone(origin), checked.proof, '--yes')).code, 0)
    })
  }

  test('a shallow clone is told exactly what to fetch', async () => {
    const { origin, ends } = pullRequest(FIXED)
    for (const flags of [['--depth=1'], ['--depth=1', '--branch=request']]) {
      const cwd = clone(origin, ...flags)
      const refused = await check(cwd, ends)
      git(cwd, .../INCOMPLETE_CLONE.* run: git (.*)/.exec(refused.stderr)[1].split(' '))
      assert.deepEqual([refused.code, (await check(cwd, ends)).output], [1, 'outcome=proven\n'])
    }
  })
})
