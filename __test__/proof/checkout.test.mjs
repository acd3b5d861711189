import assert from 'node:assert/strict'
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { openWorkspace } from 'dsh-retake'
import { tempDir, writeFiles } from '../support/files.ts'
import { git, sealedEnv, tempRepo } from '../support/programs.ts'
import {
  ADDS,
  BUG,
  calc,
  CHECK,
  edit,
  EXPECT,
  filesIn,
  FIX,
  link,
  NODE_TEST,
  outcome,
  plain,
  project,
  read,
  refusal,
  suite,
  worktrees,
} from './rig.mjs'

const BINARY = Buffer.from([0, 255, 13, 10, 0, 128])

/** Every kind of change at once, under settings that spoil a plain `git diff`. */
function busyCheckout() {
  const cwd = plain('test -x tool && test -f renamed && test ! -e gone && test -f staged && echo all there', {
    'image.bin': BINARY,
    'dos.txt': 'a\r\nb\r\n',
    tool: '',
    moved: 'same\n',
    gone: '',
    both: '1\n',
    'no newline': 'a',
  })
  git(cwd, 'mv', 'moved', 'renamed')
  git(edit(cwd, { staged: 'new\n', both: '2\n' }), 'add', 'staged', 'both')
  edit(cwd, {
    both: '3\n',
    gone: null,
    'image.bin': BINARY.toReversed(),
    'dos.txt': 'a\r\nc \r\n',
    'no newline': 'b',
    'tests/数据 "é".bin': BINARY,
  })
  chmodSync(join(cwd, 'tool'), 0o755)
  link('dos.txt', join(cwd, 'alias'))
  for (const setting of [
    'diff.noprefix=true',
    'color.ui=always',
    'diff.external=false',
    'diff.context=0',
    'apply.whitespace=error',
  ])
    git(cwd, 'config', ...setting.split('='))
  return cwd
}

describe('a checkout', { concurrency: 2 }, () => {
  test('with every kind of change gives patches that plain git turns into the same files', async () => {
    const cwd = busyCheckout()
    const report = await outcome('proven', cwd, CHECK, EXPECT)
    assert.equal(read(report.runDir, 'logs/after-test-1.log'), 'all there\n')
    assert.deepEqual(report.testFiles, ['tests/数据 "é".bin'])

    const clone = tempDir()
    git(clone, 'clone', '-q', cwd, '.')
    for (const [patch, tree] of [
      ['test.patch', 'before'],
      ['fix.patch', 'after'],
    ]) {
      git(clone, 'apply', '--index', join(report.runDir, patch))
      assert.equal(git(clone, 'write-tree').trim(), report.trees[tree])
    }
    const contents = top =>
      filesIn(top)
        .filter(path => !path.includes('/.git/'))
        .map(path => [path.slice(top.length), readFileSync(path), statSync(path).mode & 0o100])
    assert.deepEqual(contents(clone), contents(cwd))
    assert.equal(readlinkSync(join(clone, 'alias')), 'dos.txt')
  })

  test("keeps its HEAD, branches, index, status and every byte of git's folder", async () => {
    const cwd = busyCheckout()
    git(cwd, 'branch', 'other')
    const everything = () => filesIn(cwd).map(path => [path, readFileSync(path)])
    const status = git(cwd, 'status', '--porcelain')
    const before = everything()
    await outcome('proven', cwd, CHECK, EXPECT)
    assert.deepEqual(everything(), before)
    assert.equal(git(cwd, 'status', '--porcelain'), status)
  })

  test("runs none of the repository's hooks", async () => {
    const [cwd, fired] = [plain(), tempDir()]
    for (const hook of ['post-checkout', 'reference-transaction', 'post-index-change']) {
      writeFileSync(join(cwd, '.git/hooks', hook), `#!/bin/sh\ntouch ${fired}/${hook}\nexit 1\n`, { mode: 0o755 })
    }
    await outcome('proven', cwd, CHECK, EXPECT)
    assert.deepEqual(filesIn(fired), [])
  })

  test('with an LFS filter whose program is absent is proven, and its pointer files are disclosed', async () => {
    const cwd = plain('', { '.gitattributes': '*.dat filter=lfs\n', 'big.dat': 'version 1\n' })
    for (const key of ['clean', 'smudge', 'process']) git(cwd, 'config', `filter.lfs.${key}`, 'retake-no-such-program')
    git(cwd, 'config', 'filter.lfs.required', 'true')
    assert.match((await outcome('proven', cwd, CHECK, EXPECT)).warnings.join(), /pointer files.*big\.dat/)
  })

  test('with core.autocrlf sees no change in a file that only has CRLF', async () => {
    const cwd = plain('', { 'notes.txt': 'a\nb\n', '.gitattributes': '*.sh eol=lf\n' })
    git(edit(cwd, { 'notes.txt': 'a\r\nb\r\n' }), 'config', 'core.autocrlf', 'true')
    assert.deepEqual((await outcome('proven', cwd, CHECK, EXPECT)).fixFiles, ['state'])
  })

  function withSubmodule() {
    const cwd = project({ 'test/add.test.js': suite(ADDS).replace('../calc.js', '../lib/calc.js'), notes: '' })
    git(cwd, '-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', tempRepo({ 'calc.js': BUG }), 'lib')
    git(cwd, 'commit', '-qm', 'library')
    return cwd
  }
  test('has its submodule filled at the commit of each side', async () => {
    const cwd = withSubmodule()
    git(edit(join(cwd, 'lib'), { 'calc.js': FIX }), 'commit', '-qam', 'fix')
    assert.deepEqual((await outcome('proven', cwd)).fixFiles, ['lib'])
  })
  test('says that uncommitted work in a submodule is on neither side', async () => {
    const report = await outcome('reproduced', edit(withSubmodule(), { 'lib/calc.js': FIX }))
    assert.match(report.warnings.join(), /submodules are on neither side.*lib/)
  })
  test('says that a submodule is empty', async () => {
    const cwd = withSubmodule()
    git(cwd, 'submodule', '-q', 'deinit', 'lib')
    assert.match((await outcome('load_error', cwd)).warnings.join(), /submodules are empty.*lib/)
  })

  test('may hold the project in a subfolder', async () => {
    const top = project({ 'my app/calc.js': BUG }, { 'my app/calc.js': FIX, 'my app/test/add.test.js': suite(ADDS) })
    assert.equal((await outcome('proven', join(top, 'my app'))).cwd, 'my app')
  })
  test('may have any script in its name', async () => {
    const cwd = join(tempDir(), `项目 it's "é" $x`)
    renameSync(calc(), cwd)
    await outcome('proven', cwd, NODE_TEST, ['--store', join(tempDir(), "记录 it's")])
  })
  test('may itself be a linked worktree', async () => {
    const cwd = join(tempDir(), 'linked')
    git(plain(), 'worktree', 'add', '-q', cwd)
    await outcome('proven', edit(cwd, { state: 'fixed\n' }), CHECK, EXPECT)
    assert.deepEqual(worktrees(cwd), [cwd])
  })
  test('shows a fix in a file marked assume-unchanged', () => {
    const cwd = plain()
    git(cwd, 'update-index', '--assume-unchanged', 'state')
    return outcome('proven', cwd, CHECK, EXPECT)
  })
  test('leaves runner leftovers out of the change', async () => {
    const leftovers = [
      '__pycache__/a.pyc',
      'b.pyc',
      '.pytest_cache/v',
      '.coverage',
      'node_modules/a/index.js',
      'target/debug/a',
      'a.egg-info/PKG-INFO',
      'junit.xml',
      'coverage/lcov.info',
    ]
    const cwd = edit(
      plain('mkdir -p __pycache__; touch __pycache__/c.pyc'),
      Object.fromEntries(leftovers.map(path => [path, 'x'])),
    )
    const report = await outcome('proven', cwd, CHECK, EXPECT)
    assert.deepEqual([report.testFiles, report.fixFiles], [[], ['state']])
  })
  test('supplies an ignored file only when it is included', async () => {
    const cwd = edit(plain('test -f local/settings || exit 9', { '.gitignore': 'local\n' }), { 'local/settings': '' })
    await outcome('wrong_failure', cwd, CHECK, EXPECT)
    assert.deepEqual((await outcome('proven', cwd, CHECK, [...EXPECT, '--include', 'local'])).supplied, ['local'])
  })
  test('takes a declared file for part of the test', async () => {
    const cwd = plain()
    assert.deepEqual((await outcome('not_reproduced', cwd, CHECK, [...EXPECT, '--test', 'state'])).testFiles, ['state'])
  })
  test('is built on each side by the setup command', async () => {
    const cwd = project({ 'source.js': BUG }, { 'source.js': FIX, 'test/add.test.js': suite(ADDS) })
    await outcome('proven', cwd, NODE_TEST, ['--setup', 'cp source.js calc.js'])
    await outcome('load_error', cwd, NODE_TEST, ['--setup', 'false'])
  })
})

describe('the base', { concurrency: 2 }, () => {
  test('may be the commit before a committed fix', async () => {
    const cwd = calc()
    git(cwd, 'add', '-A')
    git(cwd, 'commit', '-qm', 'fix')
    assert.match((await outcome('not_reproduced', cwd)).nextStep, /set --base/)
    await outcome('proven', cwd, NODE_TEST, ['--base', 'HEAD~'])
  })

  for (const folder of ['.', 'app']) {
    test(`may be a checkpoint of ${folder}, with a bug that was never committed`, async () => {
      const top = project({ '.gitignore': '.env\n', [`${folder}/calc.js`]: FIX, [`${folder}/old`]: '', outside: '' })
      const cwd = edit(join(top, folder), { 'calc.js': BUG, draft: 'mine\n', '.env': 'before' })
      const workspace = await openWorkspace({ root: cwd, storeDir: join(sealedEnv.DSH_HOME, 'dsh-checkpoint-rewind') })
      const { id } = await workspace.capture()
      await workspace.close()
      edit(cwd, { 'calc.js': FIX, old: null, 'test/add.test.js': suite(ADDS), '.env': 'after' })

      const report = await outcome('proven', cwd, NODE_TEST, ['--base', `checkpoint:${id.slice(0, 8)}`])
      assert.deepEqual(report.fixFiles, [join(folder, 'calc.js'), join(folder, 'old')])
      assert.deepEqual(read(report.runDir, 'baseline.patch').match(/(?<=^diff --git a\/)\S+/gm), [
        join(folder, 'calc.js'),
        join(folder, 'draft'),
      ])
    })
  }
})

describe('two stages', { concurrency: 2 }, () => {
  async function reproduced(edits = {}, committed = {}, flags = [], command = NODE_TEST) {
    const cwd = calc({ 'calc.js': BUG, ...edits }, committed)
    const { runId } = await outcome('reproduced', cwd, command, ['--stage', 'reproduce', ...flags])
    return {
      cwd,
      runId,
      finish: (expected, files, more = [], argv = []) =>
        outcome(expected, edit(cwd, files), argv, ['--run-id', runId, ...more]),
    }
  }

  test('keep earlier uncommitted work out of the fix, and allow another try', async () => {
    const { finish, runId } = await reproduced({ 'draft.js': 'mine\n' })
    await finish('not_fixed', { 'calc.js': BUG.replace('a - b', 'a * b') })
    const report = await finish('proven', { 'calc.js': FIX })
    assert.deepEqual([report.runId, report.fixFiles], [runId, ['calc.js']])
    assert.match(read(report.runDir, 'baseline.patch'), /^\+mine$/m)
  })
  test('refuse an edit to the frozen test, its settings or its command', async () => {
    const { finish } = await reproduced()
    await finish('test_changed', { 'calc.js': FIX, 'test/add.test.js': suite("test('adds', () => {})") })
    await finish('test_changed', { 'test/add.test.js': null })
    await finish('test_changed', { 'test/add.test.js': suite(ADDS), '.npmrc': '' })
    await finish('test_changed', { '.npmrc': null }, [], [...NODE_TEST, 'test/add.test.js'])
    await finish('proven', {})
  })
  test('let no later test stand in for the one that was reproduced', async () => {
    const { finish } = await reproduced({}, { 'test/add.test.js': suite(ADDS) })
    await finish('not_fixed', {
      'calc.js': BUG.replace('a - b', 'a * b'),
      'test/easy.test.js': suite(ADDS.replace('5)', '6)')),
    })
  })
  test('need the same variables again, whose values are not stored', async () => {
    const flags = ['--env', 'FLAVOUR=gooseberry-fool']
    const { cwd, runId, finish } = await reproduced({}, {}, flags)
    assert.match(await refusal('INVALID_ARGUMENT', cwd, ['run', '--run-id', runId]), /FLAVOUR/)
    await finish('test_changed', { 'calc.js': FIX }, ['--env', 'FLAVOUR=other'])
    const { runDir } = await finish('proven', {}, flags)
    assert.deepEqual(
      filesIn(runDir).filter(path => read(path).includes('gooseberry')),
      [],
    )
  })
  test('cannot finish a run that reproduced nothing', async () => {
    const cwd = plain()
    const { runId } = await outcome('not_reproduced', cwd, CHECK, [...EXPECT, '--stage', 'reproduce'])
    await refusal('INVALID_ARGUMENT', cwd, ['run', '--run-id', runId])
  })
})

test('bad input is refused with a code, and leaves no run behind', async () => {
  const [cwd, store, empty] = [plain(), tempDir(), tempDir()]
  git(empty, 'init', '-q')
  const cases = [
    ['NOT_A_REPOSITORY', tempDir(), []],
    ['UNKNOWN_REVISION', empty, []],
    ['UNKNOWN_REVISION', cwd, ['--base=--all']],
    ['NOT_FOUND', cwd, ['--base', 'checkpoint:0123abcd']],
    ['NOT_FOUND', cwd, ['--run-id', '20260101-000000-abcdef']],
    ['INVALID_ARGUMENT', cwd, ['--run-id', '../../outside']],
    ['INVALID_ARGUMENT', cwd, ['--repeat', '0']],
    ['INVALID_ARGUMENT', cwd, ['--test', 'missing']],
    ['INVALID_ARGUMENT', cwd, ['--include', '.git/config']],
    ['INVALID_ARGUMENT', cwd, ['--expect-failure', ' ']],
    ['INVALID_ARGUMENT', cwd, ['--regression', 'true && false']],
    ['INVALID_ARGUMENT', cwd, ['--regression', 'true; false']],
    ['INVALID_ARGUMENT', cwd, ['--regression', '["true","&&","false"]']],
    ['INVALID_ARGUMENT', cwd, ['--setup', "sh -c 'a b"]],
  ]
  for (const [code, folder, flags] of cases)
    await refusal(code, folder, ['run', '--store', store, ...flags, '--', ...CHECK])
  await refusal('INVALID_ARGUMENT', cwd, ['run', '--store', store])
  await refusal('INVALID_ARGUMENT', cwd, ['run', '--store', 'inside', '--', ...CHECK])
  assert.deepEqual(
    [filesIn(store).filter(path => !path.endsWith('.lock')), existsSync(join(cwd, 'inside'))],
    [[], false],
  )
})

test('no declared path leads outside, by dots or by a link', async () => {
  const [cwd, outside] = [plain('', { '.gitignore': 'local\n' }), tempDir({ file: '' })]
  link(outside, join(cwd, 'door'))
  link(join(outside, 'file'), join(cwd, 'local/inner'))
  for (const option of ['--cwd', '--test', '--include']) {
    for (const path of ['..', outside, 'door', 'door/not/yet', 'missing/../..'])
      await refusal('OUTSIDE_ROOT', cwd, ['run', option, path, '--', ...CHECK])
  }
  await refusal('OUTSIDE_ROOT', cwd, ['run', '--include', 'local', '--', ...CHECK])
  assert.deepEqual(worktrees(cwd), [])
})

test('an included path is not written through a link that only the base has', async () => {
  const [cwd, outside] = [plain('', { '.gitignore': 'settings\n' }), tempDir()]
  link(outside, join(cwd, 'local'))
  git(cwd, 'add', 'local')
  git(cwd, 'commit', '-qm', 'link')
  mkdirSync(join(edit(cwd, { local: null }), 'local'))
  writeFiles(cwd, { 'local/settings': '' })
  await refusal('OUTSIDE_ROOT', cwd, ['run', '--include', 'local/settings', '--', ...CHECK])
  assert.deepEqual(filesIn(outside), [])
})
