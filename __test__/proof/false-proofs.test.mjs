// Changes that flip a test and are no fix, and fixes that must not be taken for them.
import assert from 'node:assert/strict'
import { readdirSync, statSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { tempDir, writeFiles } from '../support/files.ts'
import { git, retake, run } from '../support/programs.ts'
import {
  ADDS,
  BUG,
  calc,
  DOUBLES,
  edit,
  FIX,
  NODE_TEST,
  outcome,
  project,
  read,
  refusal,
  suite,
  TWICE,
} from './rig.mjs'

const reads = path => `require('node:fs').readFileSync('${path}', 'utf8')`
function commit(cwd, message = 'work') {
  git(cwd, 'add', '-A')
  git(cwd, 'commit', '-qm', message)
  return git(cwd, 'rev-parse', 'HEAD').trim()
}

describe('the base', () => {
  test('a branch means the merge base, which the report names', async () => {
    const cwd = calc()
    git(cwd, 'branch', 'target')
    commit(cwd)
    git(cwd, 'switch', '-q', 'target')
    const base = git(cwd, 'rev-parse', 'HEAD').trim()
    commit(edit(cwd, { 'test/later.test.js': suite(DOUBLES) }))
    git(cwd, 'switch', '-q', '-')
    const report = await outcome('proven', cwd, NODE_TEST, ['--base', 'target'])
    assert.deepEqual([report.baseCommit, report.mergeBaseWith], [base, 'target'])
    assert.match(read(report.runDir, 'report.md'), /the merge base with `target`/)
  })

  test('a shallow or a partial clone is told what to fetch, and that is enough', async () => {
    const origin = calc()
    commit(origin)
    git(origin, 'config', 'uploadpack.allowFilter', 'true')
    git(origin, 'config', 'uploadpack.allowAnySHA1InWant', 'true')
    for (const [flag, code] of [
      ['--depth=1', 'UNKNOWN_REVISION'],
      ['--filter=blob:none', 'INCOMPLETE_CLONE'],
    ]) {
      const cwd = tempDir()
      git(cwd, 'clone', '-q', flag, `file://${origin}`, '.')
      const [, fetch] = /run: git (.*)/.exec(await refusal(code, cwd, ['run', '--base', 'HEAD~', '--', ...NODE_TEST]))
      git(cwd, ...fetch.split(' '))
      await outcome('proven', cwd, NODE_TEST, ['--base', 'HEAD~'])
    }
  })
})

describe('what is no fix', () => {
  const cases = {
    'expected output': ['expected/sum.txt', '3', '-1', `assert.equal(calc.add(1, 2), ${reads('expected/sum.txt')})`],
    'an input': ['inputs/b.csv', '2', '0', `assert.equal(calc.add(3, Number(${reads('inputs/b.csv')})), 3)`],
    'output in a folder with a common name': [
      'data/out.txt',
      '3',
      '-1',
      `assert.equal(calc.add(1, 2), ${reads('data/out.txt')})`,
    ],
    'output that is code': ['output/a.css', '3', '-1', `assert.equal(calc.add(1, 2), ${reads('output/a.css')})`],
    'a mock': [
      'src/mocks/b.js',
      'exports.b = 2',
      'exports.b = 0',
      "assert.equal(calc.add(3, require('../src/mocks/b').b), 3)",
    ],
    'a comment': ['calc.js', BUG, `// properly\n${BUG}`, `assert.match(${reads('calc.js')}, /properly/)`],
    layout: ['calc.js', BUG, BUG.replace('a - b', '\n  a-b'), `assert.match(${reads('calc.js')}, /a-b/)`],
    'the README': ['README.md', 'old', 'new', `assert.equal(${reads('README.md')}, 'new')`],
  }
  for (const [name, [path, before, after, check]] of Object.entries(cases)) {
    test(name, async () => {
      const committed = {
        'calc.js': BUG,
        'events.js': "process.stdin.on('data', f)",
        [path]: before,
        'test/it.test.js': suite(`test('it', () => ${check})`),
      }
      assert.deepEqual((await outcome('not_reproduced', project(committed, { [path]: after }))).fixFiles, [])
    })
  }

  test('but code that has a test of its own is, whatever its name, and so is the input of a build', async () => {
    const moved = path =>
      calc(
        {
          [path]: FIX,
          'calc.js': BUG,
          'test/add.test.js': null,
          'test/snapshot.test.js': suite(ADDS).replace('../calc.js', `../${path}`),
        },
        {
          [path]: BUG,
          'build.js': '',
          'package.json': '{"scripts":{"build":"node build.js src/snapshot.js","test":"npm run build && node --test"}}',
        },
      )
    await outcome('proven', moved('src/snapshot.js'), ['npm', 'test'])
  })

  test('and a document that breaks a test is no failure that was already there', async () => {
    const committed = {
      'README.md': 'old',
      'test/readme.test.js': suite(`test('readme', () => assert.equal(${reads('README.md')}, 'old'))`),
    }
    await outcome('not_fixed', calc({ 'README.md': 'new' }, committed))
  })

  test('but data that the product reads is, by its name or its folder', async () => {
    for (const load of ["require('./rates/de.json')", "require(`./rates/${'d' + 'e'}.json`)"]) {
      const committed = { 'calc.js': `exports.rate = ${load}.rate`, 'rates/de.json': '{"rate":1}' }
      const edits = {
        'rates/de.json': '{"rate":2}',
        'test/a.test.js': suite("test('rate', () => assert.equal(calc.rate, 2))"),
      }
      await outcome('proven', project(committed, edits))
    }
  })
})

describe('a failure that was already there', () => {
  const old = (...lines) => ({ 'test/old.test.js': suite(...lines) })

  test('is named before the advice, with its likely cause', async () => {
    const cwd = calc(
      {},
      old("test('red', () => assert.fail('always'))", "test('online', { skip: !process.env.SHOP_TOKEN }, () => {})"),
    )
    const { stdout, code } = await retake(['repro', 'run', '--', ...NODE_TEST], { cwd, env: { SHOP_TOKEN: 'set' } })
    assert.equal(code, 0)
    assert.match(
      stdout,
      /^proven: .*\nNot checked: 1 test failed .*red\..*\nNot checked: 1 test skipped .*online.*SHOP_TOKEN/,
    )
    assert.doesNotMatch(stdout, /Nothing more is needed/)
  })

  test('hides neither a new way of failing nor an uncaught error', async () => {
    const known = old(
      "test('known', () => assert.equal(calc.double(null), 5))",
      "test('uses', () => { calc.add(1, 1) })",
    )
    const throws = calc({ 'calc.js': FIX.replace('a * 2', 'a.valueOf() * 2') }, known)
    assert.match((await outcome('regressed', throws, NODE_TEST, TWICE)).detail, /fails in a new way/)
    const late = "{ if (a === b) setTimeout(() => { throw Error('boom') }, 20); return a + b }"
    await outcome('regressed', calc({ 'calc.js': FIX.replace('a + b', late) }, known))
  })

  test('can be corrected, if that is accepted', async () => {
    const cwd = calc(
      old("test('wrong', () => assert.equal(calc.double(2), 4))"),
      old("test('wrong', () => assert.equal(calc.double(2), 5))"),
    )
    assert.match((await outcome('test_changed', cwd)).nextStep, /--accept/)
    assert.match((await outcome('proven', cwd, NODE_TEST, ['--accept', 'wrong'])).unchecked[0], /accepted .* wrong/)
  })
})

test('an earlier flaky verdict on the same files counts', async () => {
  const marker = JSON.stringify(join(tempDir(), 'ran'))
  const once = `test('adds', () => { const fs = require('fs'); const ran = fs.existsSync(${marker}); fs.writeFileSync(${marker}, ''); assert.equal(calc.add(2, 3), ran ? 5 : -1) })`
  const cwd = calc({ 'test/add.test.js': suite(once) })
  await outcome('flaky', cwd, ['node', '--test', 'test/add.test.js'], TWICE)
  assert.match((await outcome('flaky', cwd, NODE_TEST, TWICE)).detail, /was flaky on the same files/)
})

test('the suite runs once on each side, and repeats and originals run only their own files', async () => {
  const log = join(tempDir(), 'log')
  const noted = suite(`require('fs').appendFileSync(${JSON.stringify(log)}, 'x')`, DOUBLES)
  const cwd = calc(
    { 'test/add.test.js': suite(DOUBLES, ADDS) },
    { 'test/add.test.js': suite(DOUBLES), 'test/double.test.js': noted },
  )
  const report = await outcome('proven', cwd, ['npm', 'test'], TWICE)
  assert.deepEqual([read(log), report.executions.map(({ tests }) => tests)], ['xx', [3, 3, 2, 2, 1]])
  assert.match(
    read(report.runDir, 'report.md'),
    /With the fix: 3 tests, then 2 tests, then 1 test in the original form/,
  )
})

describe('a side', () => {
  test('has a short path with no hidden folder, its neighbours, its listed files and no colour setting', async () => {
    const parent = tempDir({ 'shared/zero.js': 'module.exports = 0' })
    const checks = suite(
      ADDS,
      "test('path', () => assert.ok(!__dirname.includes('/.') && __dirname.length < 60, __dirname))",
      "test('beside', () => assert.equal(require('../../shared/zero.js'), 0))",
      `test('listed', () => assert.equal(${reads('.env')}, 'mine'))`,
      "test('colour', () => assert.equal(process.env.NO_COLOR, undefined))",
    )
    git(
      parent,
      'clone',
      '-q',
      project({ 'calc.js': BUG, '.gitignore': '.env\n', '.worktreeinclude': '.env\r\n' }),
      'app',
    )
    const cwd = edit(join(parent, 'app'), { 'calc.js': FIX, '.env': 'mine', 'test/add.test.js': checks })
    const report = await outcome('proven', cwd, NODE_TEST, [], {
      DSH_HOME: join(tempDir(), '.dsh'),
      NO_COLOR: undefined,
    })
    assert.equal(report.regressionCovered, 4)
    assert.deepEqual(readdirSync(join(parent, 'shared')), ['zero.js'])
  })

  test("writes to its own copy of the packages, which the next proof finds as the user's are", async () => {
    const patches = `test('patches', () => { assert.equal(${reads('node_modules/dep/0.js')}, 'original'); require('fs').writeFileSync('node_modules/dep/0.js', 'patched!') })`
    const cwd = calc({}, { 'test/patch.test.js': suite(patches) })
    writeFiles(
      cwd,
      Object.fromEntries(Array.from({ length: 600 }, (_, at) => [`node_modules/dep/${at}.js`, 'original'])),
    )
    for (const _ of [1, 2]) assert.equal((await outcome('proven', cwd)).regressionCovered, 2)
    assert.equal(read(cwd, 'node_modules/dep/0.js'), 'original')
  })

  test('holds an edit outside the sparse cone, and its own code in a pnpm file: package', async () => {
    const usesK = from => suite(`test('k', () => assert.equal(require('${from}').k, 1))`)
    const sparse = calc({}, { 'lib/k.js': 'exports.k = 1', 'test/k.test.js': usesK('../lib/k.js') })
    git(sparse, 'sparse-checkout', 'set', 'test')
    await outcome('regressed', edit(sparse, { 'lib/k.js': 'exports.k = 2' }))

    const manifests = {
      'package.json': '{"dependencies":{"lib":"file:./lib"}}',
      'lib/package.json': '{"name":"lib","version":"1.0.0"}',
    }
    const cwd = calc({}, { ...manifests, 'lib/index.js': 'exports.k = 1', 'test/k.test.js': usesK('lib') })
    const installed = await run(['pnpm', 'install', '--offline', '--no-lockfile', '--store-dir', tempDir()], { cwd })
    assert.equal(installed.code, 0, installed.stdout)
    await outcome('regressed', edit(cwd, { 'lib/index.js': 'exports.k = 2' }))
  })

  test('gets a large stray file that no patch holds', async () => {
    const cwd = calc({
      'dump.bin': '',
      'test/big.test.js': suite("test('big', () => require('fs').statSync('dump.bin'))"),
    })
    truncateSync(join(cwd, 'dump.bin'), 20e6)
    const report = await outcome('proven', cwd)
    assert.deepEqual([report.fixFiles, report.regressionCovered], [['calc.js'], 2])
    assert.ok(statSync(join(report.runDir, 'fix.patch')).size < 1000)
  })

  test("leaves the repository's format and hooks alone", async () => {
    const cwd = calc()
    git(cwd, 'config', 'worktree.useRelativePaths', 'true')
    const settings = read(cwd, '.git/config')
    const installsHook = JSON.stringify(['sh', '-c', 'touch "$(git rev-parse --git-path hooks)/installed"'])
    await outcome('proven', cwd, NODE_TEST, ['--setup', installsHook])
    assert.deepEqual(
      [read(cwd, '.git/config'), readdirSync(join(cwd, '.git/hooks')).includes('installed')],
      [settings, false],
    )
  })
})

test('a project that must be built gets the setup to use, and never the built folder', async () => {
  const manifest = JSON.stringify({ scripts: { build: 'mkdir -p dist && cp calc.js dist/', test: 'node --test' } })
  const built = suite(ADDS).replace('../calc.js', '../dist/calc.js')
  const cwd = calc(
    { 'test/add.test.js': built, 'dist/calc.js': FIX },
    { 'package.json': manifest, '.gitignore': 'dist\n' },
  )
  const [, setup] = /--setup "(.*)"/.exec((await outcome('load_error', cwd, ['npm', 'test'])).nextStep)
  await outcome('proven', cwd, ['npm', 'test'], ['--setup', setup])
})
