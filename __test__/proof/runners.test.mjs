// The runners that have no file of their own here, each behind a script.
import assert from 'node:assert/strict'
import { existsSync, mkdtempSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { before, describe, test } from 'node:test'
import { projectRoot } from '../support/files.ts'
import { run } from '../support/programs.ts'
import { BUG, counts, edit, FIX, has, link, outcome, project, TWICE } from './rig.mjs'

describe('JavaScript', () => {
  const PACKAGES = ['mocha@12.0.3', 'ava@7.0.0', 'tape@5.12.0']
  const tools = join(projectRoot, 'target', `node-${PACKAGES.join('-')}`)
  before(async () => {
    if (existsSync(tools)) return
    const staging = mkdtempSync(`${tools}-`)
    writeFileSync(join(staging, 'package.json'), '{}')
    const { code, stderr } = await run(['npm', 'install', '--ignore-scripts', '--no-audit', ...PACKAGES], {
      cwd: staging,
    })
    assert.equal(code, 0, stderr)
    renameSync(staging, tools)
  })

  const RUNNERS = {
    mocha: {
      script: 'NODE_OPTIONS=--no-warnings mocha --bail',
      each: (name, a, b) => `it('${name}', () => require('assert').equal(${a}, ${b}))`,
    },
    ava: { script: 'ava --fail-fast', each: (name, a, b) => `require('ava')('${name}', t => t.is(${a}, ${b}))` },
    tape: {
      script: "bash -o pipefail -c 'tape test/*.js | tail -1'",
      label: 'tap',
      each: (name, a, b) => `require('tape')('${name}', t => { t.equal(${a}, ${b}); t.end() })`,
    },
    jest: {
      script: 'jest --bail',
      from: projectRoot,
      each: (name, a, b) =>
        `test('${name}', () => { expect(process.argv.join()).not.toMatch(/json/); expect(${a}).toBe(${b}) })`,
    },
    vitest: {
      script: 'vitest run --globals',
      from: projectRoot,
      each: (name, a, b) => `test('${name}', () => expect(${a}).toBe(${b}))`,
    },
  }
  function repo(name, edits = {}, committed = {}) {
    const { script, each, from = tools } = RUNNERS[name]
    const file = (...args) => `const calc = require('../calc.js')\n${each(...args)}\n`
    const cwd = project(
      {
        'package.json': JSON.stringify({ scripts: { test: script } }),
        'calc.js': BUG,
        'test/double.test.js': file('doubles', 'calc.double(2)', 4),
        ...committed,
      },
      { 'calc.js': FIX, 'test/add.test.js': file('adds', 'calc.add(2, 3)', 5), ...edits },
    )
    for (const path of [name, `.bin/${name}`]) link(join(from, 'node_modules', path), join(cwd, 'node_modules', path))
    return cwd
  }

  for (const [name, { label = name }] of Object.entries(RUNNERS)) {
    test(`${name} reports on each test, and repeats what it can select`, async () => {
      const cwd = repo(name)
      const report = await outcome('proven', cwd, ['npm', 'test'], TWICE)
      assert.deepEqual([report.runners, report.regressionCovered], [[label], 1])
      assert.deepEqual(counts(report), name === 'tape' ? [2, 2, 2, 2] : [2, 2, 1, 1])
      assert.match(report.flipped.join(), /adds$/)
      assert.doesNotMatch(report.excerpt, /_retake/)
      await outcome('regressed', edit(cwd, { 'calc.js': FIX.replace('* 2', '* 3') }), ['npm', 'test'])
    })
  }

  test("vitest's unhandled error is not hidden by a test that was already red", async () => {
    const rejects = FIX.replace('a + b', "{ Promise.reject(Error('boom')); return a + b }")
    const cwd = repo('vitest', { 'calc.js': rejects }, { 'test/red.test.js': "test('red', () => expect(1).toBe(2))" })
    assert.match((await outcome('regressed', cwd, ['npm', 'test'])).excerpt, /boom/)
  })

  test('ava tells tests of one title apart by their files, and runs only an edited file in the original form', async () => {
    const file = (...checks) =>
      `const calc = require('../calc.js')\n${checks.map(args => RUNNERS.ava.each(...args)).join('\n')}\n`
    const [works, adds] = [
      ['doubles', 'calc.add(1, 0)', 1],
      ['adds', 'calc.add(2, 3)', 5],
    ]
    const cwd = repo('ava', { 'test/add.test.js': file(works, adds) }, { 'test/add.test.js': file(works) })
    const report = await outcome('proven', cwd, ['npm', 'test'])
    assert.deepEqual([report.flipped, counts(report)], [['test/add.test.js > adds'], [3, 3, 1]])
    edit(cwd, { 'test/add.test.js': file(adds), 'calc.js': FIX.replace('a + b', 'b + 2') })
    assert.match((await outcome('regressed', cwd, ['npm', 'test'])).detail, /add.test.js > doubles/)
  })

  test('a changed snapshot runs only its own test file in the original form', async () => {
    const snapshot = value =>
      `// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\nexports[\`adds 1\`] = \`${value}\`;\n`
    const [source, stored] = ['test/add.test.js', 'test/__snapshots__/add.test.js.snap']
    const adds = "test('adds', () => expect(require('../calc.js').add(2, 3)).toMatchSnapshot())\n"
    const cwd = repo('jest', { [source]: adds, [stored]: snapshot(5) }, { [source]: adds, [stored]: snapshot(-1) })
    const report = await outcome('proven', cwd, ['npm', 'test'])
    assert.deepEqual(counts(report), [2, 2, 1, 1])
    assert.match(report.warnings.join(), /reverses what these tests expected/)
  })

  test('a script whose first runner has none of the edited files runs whole in the original form', async () => {
    const mocha = body => `it('triples', () => { ${body} })\n`
    const cwd = repo(
      'jest',
      { 'calc.js': `${FIX}exports.triple = a => a * 4\n`, 'spec/triple.js': mocha('') },
      {
        'package.json': JSON.stringify({ scripts: { test: 'jest test/double && mocha spec' } }),
        'calc.js': `${BUG}exports.triple = a => a * 3\n`,
        'spec/add.js': RUNNERS.mocha.each('adds', "require('../calc.js').add(2, 3)", 5),
        'spec/triple.js': mocha("require('assert').equal(require('../calc.js').triple(1), 3)"),
      },
    )
    for (const path of ['mocha', '.bin/mocha']) link(join(tools, 'node_modules', path), join(cwd, 'node_modules', path))
    edit(cwd, { 'test/add.test.js': null })
    assert.match((await outcome('regressed', cwd, ['npm', 'test'])).detail, /triples/)
  })

  test("jest's projects are told apart", async () => {
    const projects = ['one', 'two'].map(displayName => ({ displayName, transform: {} }))
    const report = await outcome(
      'proven',
      repo('jest', {}, { 'jest.config.js': `module.exports = ${JSON.stringify({ projects })}` }),
      ['npm', 'test'],
    )
    assert.deepEqual(report.flipped, ['test/add.test.js > [one] > adds', 'test/add.test.js > [two] > adds'])
  })
})

test('unittest behind make, which sets PYTHONPATH', async () => {
  const file = body => `import unittest, m\nclass T(unittest.TestCase):\n    ${body}\n`
  const cwd = project(
    {
      Makefile: 'test:\n\tPYTHONPATH=src python3 -m unittest -f\n',
      'src/m.py': 'def half(n): return n // 2\n',
      'test_even.py': file('def test_even(self): self.assertEqual(m.half(2), 1)'),
    },
    {
      'src/m.py': 'def half(n): return n / 2\n',
      'test_odd.py': file('def test_odd(self):\n        with self.subTest(): self.assertEqual(m.half(3), 1.5)'),
    },
  )
  const report = await outcome('proven', cwd, ['make', 'test'], TWICE)
  assert.deepEqual(
    [report.runners, report.flipped, counts(report)],
    [['unittest'], ['test_odd.T > test_odd'], [2, 2, 1, 1]],
  )
})

test('go test behind make really runs each time, and a type error can be the bug', has('go'), async () => {
  const check = (name, call) =>
    `package calc\nimport "testing"\nfunc Test${name}(t *testing.T) { if ${call} != 5 { t.Fail() } }\n`
  const committed = {
    'go.mod': 'module calc\ngo 1.19\n',
    Makefile: 'GO = go\ntest:\n\t$(GO) test ./...\n',
    'calc.go': 'package calc\nfunc Add(a, b int) int { return a - b }\n',
    'old_test.go': check('Old', 'Add(5, 0)'),
  }
  const cwd = project(committed, {
    'calc.go': committed['calc.go'].replace('-', '+'),
    'add_test.go': check('Add', 'Add(2, 3)'),
  })
  const report = await outcome('proven', cwd, ['make', 'test'], TWICE)
  assert.deepEqual([report.flipped, counts(report)], [['calc > TestAdd'], [2, 2, 1, 1]])

  edit(cwd, {
    'calc.go': 'package calc\nfunc Add(a, b float64) float64 { return a + b }\n',
    'add_test.go': check('Add', 'Add(2.5, 2.5)'),
  })
  assert.match((await outcome('compile_error', cwd, ['make', 'test'])).nextStep, /--expect-failure/)
  await outcome('proven', cwd, ['make', 'test'], ['--expect-failure', 'truncated'])
})

test('cargo behind a script, with a child that writes into the result lines, and doctests of one name', async () => {
  const doctest = (call, wanted) => `/// \`\`\`\n/// assert_eq!(calc::add(${call}), ${wanted});\n/// \`\`\`\n`
  const library = body => `${doctest('2, 3', 5)}${doctest('1, 0', 1)}pub fn add(a: i32, b: i32) -> i32 { ${body} }\n`
  const noisy = '#[test]\nfn noisy() { std::process::Command::new("printf").arg("noise").status().unwrap(); }\n'
  const cwd = project(
    {
      'Cargo.toml': '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
      'run.sh': 'cargo test -q -- --test-threads=1\n',
      'src/lib.rs': library('a - b'),
      'tests/noisy.rs': noisy,
    },
    { 'src/lib.rs': library('a + b') },
  )
  assert.equal((await outcome('proven', cwd, ['sh', 'run.sh'])).regressionCovered, 2)
  await outcome('regressed', edit(cwd, { 'src/lib.rs': library('a + 3 + b * 0') }), ['sh', 'run.sh'])
})

test('a crash of a Rust test binary can be the bug', async () => {
  const manifest = '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n'
  const edits = { 'src/lib.rs': 'pub fn stop() {}', 'tests/stop.rs': '#[test]\nfn stops() { calc::stop() }' }
  const cwd = project({ 'Cargo.toml': manifest, 'src/lib.rs': 'pub fn stop() { std::process::abort() }' }, edits)
  assert.match((await outcome('proven', cwd, ['cargo', 'test'], TWICE)).excerpt, /SIGABRT/)
})

test('ctest, which is told how to build', has('ctest'), async () => {
  const cwd = project(
    {
      'CMakeLists.txt': `cmake_minimum_required(VERSION 3.16)\nproject(calc NONE)\nenable_testing()
add_test(NAME adds COMMAND sh \${CMAKE_SOURCE_DIR}/tests/is.sh 2 3 5)\nadd_test(NAME zero COMMAND sh \${CMAKE_SOURCE_DIR}/tests/is.sh 2 0 2)\n`,
      'tests/is.sh': 'test "$(sh "$(dirname "$0")/../add.sh" $1 $2)" = $3\n',
      'add.sh': 'echo $(($1 - $2))\n',
    },
    { 'add.sh': 'echo $(($1 + $2))\n' },
  )
  const command = ['ctest', '--test-dir', 'build']
  const [, setup] = /--setup "(.*)"/.exec((await outcome('no_tests', cwd, command)).nextStep)
  const report = await outcome('proven', cwd, command, ['--setup', setup, ...TWICE])
  assert.deepEqual([report.runners, report.flipped, counts(report)], [['ctest'], ['adds'], [2, 2, 1, 1]])
})

test('a JUnit file beside a known runner is read, unless it repeats that runner', async () => {
  const junit = `printf '<testsuite><testcase name="other">%s</testcase></testsuite>' "$(grep -q 'a + b' calc.js && echo '<failure/>')" > other.xml`
  const script = `node --test --test-reporter=junit --test-reporter-destination=own.xml; ${junit}; exit 1`
  const adds = "require('node:test')('adds', () => require('assert').equal(require('../calc.js').add(2, 3), 5))"
  const cwd = project({ 'calc.js': BUG, 'run.sh': script }, { 'calc.js': FIX, 'test/add.test.js': adds })
  const report = await outcome('regressed', cwd, ['sh', 'run.sh'])
  assert.deepEqual(
    report.tests.map(({ name }) => name),
    ['test/add.test.js > adds', 'other'],
  )
})
