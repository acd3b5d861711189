import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { tempDir } from '../support/files.ts'
import { retake } from '../support/programs.ts'
import { ADDS, BUG, calc, CHECK, DOUBLES, EXPECT, FIX, NODE_TEST, outcome, plain, project, suite } from './rig.mjs'

const target = (...lines) => ({ 'test/add.test.js': suite(...lines) })
const OLD_FAILURE = "test('old', () => assert.fail())"
const table = (...rows) =>
  suite(
    'const rows = [',
    ...rows.map(row => `  ${row},`),
    ']',
    'for (const [a, b, sum] of rows) test(`adds ${a}`, () => assert.equal(calc.add(a, b), sum))',
  )
const FROM_FILES = suite(
  "for (const name of require('node:fs').readdirSync('test/cases')) test(name, () => assert.equal(calc.add(2, 3), require(`./cases/${name}`)))",
)
const HELPED = {
  'test-support/sums.js': 'exports.five = () => 5\n',
  ...target(ADDS.replace('5)', "require('../test-support/sums.js').five())")),
}
const BREAKS_DOUBLE = FIX.replace('a * 2', 'a * 3')

test('a test that fails without the fix and passes with it is proven, twice on each side', async () => {
  const report = await outcome('proven', calc(), ['npm', 'test'], ['--repeat', '2'])
  assert.deepEqual(report.tests, [
    { name: 'test/add.test.js > adds', before: 'failed', after: 'passed', target: true },
    { name: 'test/double.test.js > doubles', before: 'passed', after: 'passed', target: false },
  ])
  assert.deepEqual(
    [report.testFiles, report.fixFiles, report.runners, report.evidence],
    [['test/add.test.js'], ['calc.js'], ['node:test'], 'tests'],
  )
  assert.deepEqual(
    report.executions.map(({ side, exitCode }) => `${side} ${exitCode}`),
    ['before 1', 'after 0', 'after 0', 'before 1'],
  )
  assert.deepEqual([report.regressionCovered, report.warnings], [1, []])
  assert.match(report.excerpt, /-1 == 5/)
})

test('tests that fail on both sides are listed and do not block', async () => {
  const report = await outcome('proven', calc({}, { 'test/old.test.js': suite("test('old', () => assert.fail())") }))
  assert.deepEqual(report.failingOnBoth, ['test/old.test.js > old'])
})

test('a test that reverses an old expectation is proven with a warning', async () => {
  const report = await outcome('proven', calc({}, target(ADDS.replace('5)', '-1)'))))
  assert.match(report.warnings.join(), /reverses what these tests expected/)
  assert.match(report.nextStep, /Check each warning/)
})

test('a new test that passes anyway is named when an old failure is what flips', async () => {
  const report = await outcome('proven', calc(target(DOUBLES), { 'test/old.test.js': suite(ADDS) }))
  assert.match(report.warnings.join(), /pass without the fix: test\/add\.test\.js > doubles/)
})

describe('each of these gets its own verdict', { concurrency: 2 }, () => {
  const cases = [
    ['a bug that throws', 'proven', {}, { 'calc.js': BUG.replace('a - b', 'a.missing.sum') }],
    ['a committed test that the fix makes pass', 'proven', {}, target(ADDS)],
    [
      'a subtest',
      'proven',
      target("describe('sums', () => test('all', t => t.test('adds', () => assert.equal(calc.add(2, 3), 5))))"),
    ],
    [
      'a test added to a file of old ones',
      'proven',
      {},
      target(DOUBLES.replace('doubles', 'old')),
      target(DOUBLES.replace('doubles', 'old'), ADDS),
    ],
    [
      'a suite added below an old failure',
      'proven',
      target(OLD_FAILURE, "describe('sums', () => {", `  ${ADDS}`, '})'),
      target(OLD_FAILURE),
    ],
    ['a new test that needs an edited helper', 'proven', HELPED, { 'test-support/sums.js': '' }],
    [
      'a method that the project calls and the fix adds',
      'proven',
      {
        'calc.js': BUG.replace('a - b', "require('./sums.js').plus(a, b)"),
        'sums.js': 'exports.plus = (a, b) => a + b\n',
      },
      { 'calc.js': BUG.replace('a - b', "require('./sums.js').plus(a, b)"), 'sums.js': '' },
    ],
    [
      'a fix on the line of an export',
      'proven',
      {
        'calc.js': BUG.replace('a - b', 'String(a + b).trim() * 1'),
        ...target(ADDS.replace("'adds'", "'adds'.trim()")),
      },
      { 'calc.js': BUG.replace('a - b', '(a + b).trim()') },
    ],
    [
      'a fix for one of two new rows of a table',
      'not_fixed',
      { 'test/add.test.js': table('[1, 0, 1]', '[2, 3, 5]', '[3, 3, 7]') },
      { 'test/add.test.js': table('[1, 0, 1]') },
    ],
    [
      'a fix for one of two new files of data',
      'not_fixed',
      { 'test/add.test.js': FROM_FILES, 'test/cases/a.json': '5', 'test/cases/b.json': '6' },
      { 'test/add.test.js': FROM_FILES },
    ],
    [
      'a constant that only the fix adds',
      'missing_symbol',
      { 'calc.js': `${BUG}exports.LIMIT = 5\n`, ...target("test('limit', () => assert.equal(calc.LIMIT, 5))") },
    ],
    [
      'a constant that only the fix adds, taken apart',
      'missing_symbol',
      {
        'calc.js': `${BUG}exports.LIMIT = 5\n`,
        ...target('const { LIMIT } = calc', "test('limit', () => assert.equal(LIMIT, 5))"),
      },
    ],
    [
      'a title that holds the name of a new export',
      'proven',
      { 'calc.js': `${FIX}exports.adds = true\n` },
      { 'calc.js': BUG.replace('a - b', 'undefined') },
    ],
    [
      'a fixture that is named like a report',
      'proven',
      {
        'test/fixtures/lcov.info': '5',
        ...target(ADDS.replace('5)', "require('node:fs').readFileSync('test/fixtures/lcov.info', 'utf8'))")),
      },
    ],
    ['a test with no fix', 'reproduced', { 'calc.js': BUG }],
    ['a test that passes anyway', 'not_reproduced', target(ADDS.replace('2, 3', '5, 0'))],
    [
      'a new test that passes anyway, beside an old failure',
      'not_reproduced',
      target(DOUBLES),
      { 'test/old.test.js': suite("test('old', () => assert.fail())") },
    ],
    ['a wrong fix', 'not_fixed', { 'calc.js': BUG.replace('a - b', 'a * b') }],
    [
      'a fix for one of two new tests',
      'not_fixed',
      target(ADDS, "test('more', () => assert.equal(calc.double(2), 5))"),
    ],
    ['a fix that breaks another test', 'regressed', { 'calc.js': BREAKS_DOUBLE }],
    ['a broken test that was deleted', 'regressed', { 'calc.js': BREAKS_DOUBLE, 'test/double.test.js': null }],
    [
      'a broken test that was skipped',
      'regressed',
      { 'calc.js': BREAKS_DOUBLE, 'test/double.test.js': suite(DOUBLES.replace('test(', 'test.skip(')) },
    ],
    [
      'a broken test that was weakened',
      'regressed',
      { 'calc.js': BREAKS_DOUBLE, 'test/double.test.js': suite("test('doubles', () => {})") },
    ],
    [
      'a fix that makes another test vanish',
      'regressed',
      { 'calc.js': `${FIX}exports.hide = true\n` },
      { 'test/double.test.js': suite(`if (!calc.hide) ${DOUBLES}`) },
    ],
    [
      'a fix that stops another file from loading',
      'regressed',
      { 'other.js': '(' },
      { 'other.js': '', 'test/other.test.js': suite("require('../other.js')", DOUBLES) },
    ],
    ['an empty test file', 'no_tests', { 'test/add.test.js': '', 'test/double.test.js': null }],
    ['a test file with a syntax error', 'load_error', target('test(')],
    ['a dependency that is not installed', 'load_error', target("require('not-installed')", ADDS)],
    ['a dependency that the test body lacks', 'load_error', target("test('adds', () => require('not-installed'))")],
    [
      'a failing hook',
      'load_error',
      target("describe('sums', () => { before(() => assert.equal(calc.add(2, 3), 5))", "test('adds', () => {}) })"),
    ],
    ['a fix with a syntax error', 'load_error', { 'calc.js': 'exports.add = (' }],
    [
      'a function that only the fix adds',
      'missing_symbol',
      { 'calc.js': `${BUG}exports.sum = (a, b) => a + b\n`, ...target(ADDS.replace('calc.add', 'calc.sum')) },
    ],
    [
      'a module that only the fix adds',
      'missing_symbol',
      { 'sum.js': FIX, ...target("test('adds', () => assert.equal(require('../sum.js').add(2, 3), 5))") },
    ],
    ['a skipped target', 'target_skipped', target(ADDS.replace('test(', 'test.skip('))],
    ['a target marked todo', 'target_skipped', target(ADDS.replace('test(', 'test.todo('))],
    [
      'a target that skips itself with the fix',
      'target_skipped',
      target("test('adds', t => calc.add(2, 3) === 5 ? t.skip() : assert.fail())"),
    ],
    ['a fix that exits on loading', 'target_skipped', { 'calc.js': `${BUG}process.exit(0)\n` }],
    ['a fix that exits within the test', 'target_skipped', { 'calc.js': BUG.replace('a - b', 'process.exit(0)') }],
    [
      'a fix that disarms the assertions',
      'test_changed',
      { 'calc.js': `${BUG}require('node:assert').equal = () => {}\n` },
    ],
    [
      'a fix that disarms them under another name',
      'test_changed',
      { 'calc.js': `${BUG}const a = require('assert'); a.equal = () => {}\n` },
    ],
    ['a test file that was renamed', 'proven', { 'test/double.test.js': null, 'test/twice.test.js': suite(DOUBLES) }],
    [
      'a failing test edited to expect a wrong fix',
      'test_changed',
      { 'calc.js': BUG.replace('a - b', 'a * b'), ...target(ADDS.replace('5)', '6)')) },
      target(ADDS),
    ],
    [
      'a failing test edited to expect the bug',
      'not_reproduced',
      { 'calc.js': `// Fixed.\n${BUG}`, ...target(ADDS.replace('5)', '-1)')) },
      target(ADDS),
    ],
    [
      'a failing test that was deleted',
      'not_reproduced',
      { 'calc.js': `// Fixed.\n${BUG}`, 'test/add.test.js': null },
      target(ADDS),
    ],
    [
      'a test that rewrites the code',
      'tree_modified',
      target("require('node:fs').appendFileSync('calc.js', '//')", ADDS),
    ],
  ]
  for (const [title, expected, edits, committed, moreEdits] of cases) {
    test(`${title}: ${expected}`, () => outcome(expected, calc({ ...edits, ...moreEdits }, committed)))
  }
})

describe('the command', { concurrency: 2 }, () => {
  test('a filter that matches nothing is no_tests', () =>
    outcome('no_tests', calc(), [...NODE_TEST, '--test-name-pattern=nothing']))
  test('a swallowed exit code is no_report', () => outcome('no_report', calc(), ['sh', '-c', 'node --test || true']))
  test('an exit code that no test explains is crashed', () =>
    outcome('crashed', calc(), ['sh', '-c', 'node --test; exit 3']))
  test('death by a signal is crashed', () => outcome('crashed', plain('kill -9 $$'), CHECK, EXPECT))
  test('a missing program is spawn_failed', () => outcome('spawn_failed', calc(), ['retake-no-such-program']))
  test('another failure than the expected one is wrong_failure', () =>
    outcome('wrong_failure', calc(), NODE_TEST, ['--expect-failure', 'overflow']))
  test('an inherited NODE_TEST_CONTEXT skips nothing', () =>
    outcome('proven', calc(), NODE_TEST, [], { NODE_TEST_CONTEXT: 'child-v8' }))
  test('a test file run without --test is read too', async () => {
    assert.equal((await outcome('proven', calc(), ['node', 'test/add.test.js'])).evidence, 'tests')
  })
  test('a script that names its own reporter is read too', () =>
    outcome('proven', calc({}, { 'package.json': '{"scripts":{"test":"node --test --test-reporter=dot"}}' }), [
      'npm',
      'test',
    ]))
  test('a fix that only rewrites the test script goes to both sides', async () => {
    const cwd = calc({ 'calc.js': BUG, 'package.json': '{"scripts":{"test":"node --test test/double.test.js"}}' })
    assert.deepEqual((await outcome('not_reproduced', cwd, ['npm', 'test'])).fixFiles, [])
  })
  test('a test script narrowed to hide a broken test is regressed', () =>
    outcome(
      'regressed',
      calc({ 'calc.js': BREAKS_DOUBLE, 'package.json': '{"scripts":{"test":"node --test test/add.test.js"}}' }),
      ['npm', 'test'],
    ))
  test('the regression command finds what the narrow command misses', async () => {
    const narrow = [
      [...NODE_TEST, 'test/add.test.js'],
      ['--regression', 'node --test'],
    ]
    await outcome('regressed', calc({ 'calc.js': BREAKS_DOUBLE }), ...narrow)
    assert.equal((await outcome('proven', calc(), ...narrow)).regressionCovered, 1)
  })
  test('a regression command that gives only an exit code counts as no test', async () => {
    const report = await outcome('proven', calc(), [...NODE_TEST, 'test/add.test.js'], ['--regression', 'true'])
    assert.equal(report.regressionCovered, 0)
    assert.match(report.warnings.join(), /regression command gave only an exit code/)
  })
  test('a regression command that runs nothing proves nothing', () =>
    outcome('no_tests', calc(), NODE_TEST, ['--regression', 'node --test --test-name-pattern=nothing']))
  test('may name a new test that needs an edited helper', () =>
    outcome('proven', calc(HELPED, { 'test-support/sums.js': '' }), [
      ...NODE_TEST,
      'test/add.test.js',
      'test/double.test.js',
    ]))
  test('may lint, measure and build the fixed file', async () => {
    const scripts = {
      pretest: 'node --check calc.js && cargo --version',
      test: 'node --test --test-coverage-include=calc.js',
    }
    const cwd = calc(
      {},
      { 'package.json': JSON.stringify({ scripts, jest: { testEnvironment: 'node' }, main: 'calc.js' }) },
    )
    assert.deepEqual((await outcome('proven', cwd, ['npm', 'test'])).fixFiles, ['calc.js'])
  })
  test('is not run if it leads back into the checkout', async () => {
    const cwd = calc()
    await outcome('wrong_tree', cwd, ['sh', '-c', `cd ${cwd} && touch ran`])
    assert.equal(existsSync(join(cwd, 'ran')), false)
    await outcome('proven', cwd, [...NODE_TEST, join(cwd, 'test/add.test.js')])
  })
  test('a fix for one of two new tests that are compiled first is not_fixed', () => {
    const tests = {
      'test/add.test.js': null,
      'checks/add.test.ts': suite(ADDS, "test('more', () => assert.equal(calc.double(2), 5))"),
    }
    return outcome('not_fixed', calc(tests), [
      'sh',
      '-c',
      'mkdir -p out; cp checks/add.test.ts out/add.test.js; node --test out/*.js',
    ])
  })
  test('shell characters are data', async () => {
    const report = await outcome('proven', plain('echo "$1"'), [...CHECK, '$(echo no); `x` > y'], EXPECT)
    assert.match(report.excerpt, /^\$\(echo no\); `x` > y$/m)
  })
})

describe('repeats that disagree are flaky', { concurrency: 2 }, () => {
  const counted = condition => {
    const counter = JSON.stringify(join(tempDir(), 'runs'))
    const count = `const fs = require('node:fs'); fs.appendFileSync(${counter}, 'x'); const run = fs.statSync(${counter}).size`
    return calc(target(count, `test('adds', () => assert.ok(${condition}))`))
  }
  test('state kept outside the tree', () => outcome('flaky', counted('run > 1'), NODE_TEST, ['--repeat', '2']))
  test('a test that fails every other time', () =>
    outcome('flaky', counted('run % 2 === 0'), NODE_TEST, ['--repeat', '2']))
  test('a pass that does not hold', () => outcome('flaky', counted('run === 2'), NODE_TEST, ['--repeat', '2']))
})

describe('an unknown runner', { concurrency: 2 }, () => {
  test('is proven by its exit code and the expected failure, and the report says so', async () => {
    const report = await outcome('proven', plain(), CHECK, EXPECT)
    assert.equal(report.evidence, 'exit_code')
    assert.match(report.warnings.join(), /exit code alone/)
  })
  test('needs an expected failure, and the command line names the flag', async () => {
    const { stdout } = await retake(['repro', 'run', '--', ...CHECK], { cwd: plain() })
    assert.match(stdout, /^inconclusive \(no_report\).*\nNext: Give --expect-failure:/)
  })
  test('must print the expected failure', () => outcome('wrong_failure', plain(), CHECK, ['--expect-failure', 'other']))
  test('must stop printing it', () => outcome('not_fixed', plain('echo still broken'), CHECK, EXPECT))
  test('is not fixed by an edit to its script', () =>
    outcome(
      'not_reproduced',
      project({ 'check.sh': 'echo still broken; exit 1', a: '' }, { 'check.sh': 'true', a: 'a' }),
      CHECK,
      EXPECT,
    ))

  const check = "require('node:assert').equal(require('./calc.js').add(2, 3), 5, 'still broken')"
  const manifest = scripts => JSON.stringify({ name: 'calc', scripts })
  test('is not fixed by an early exit', () =>
    outcome(
      'no_report',
      project({ 'check.js': check, 'calc.js': BUG }, { 'calc.js': `${BUG}process.exit(0)\n` }),
      ['node', 'check.js'],
      EXPECT,
    ))
  test('may be a new script', () =>
    outcome('proven', project({ 'calc.js': BUG }, { 'calc.js': FIX, 'check.js': check }), ['node', 'check.js'], EXPECT))
  test('may be a new task', () => {
    const cwd = project(
      { 'calc.js': BUG, 'package.json': manifest({}) },
      { 'calc.js': FIX, 'check.js': check, 'package.json': manifest({ check: 'node check.js' }) },
    )
    return outcome('proven', cwd, ['npm', 'run', 'check'], EXPECT)
  })
  test('is not fixed by a script edited to expect a wrong fix', () => {
    const cwd = project(
      { 'calc.js': BUG, 'check.js': check },
      { 'calc.js': BUG.replace('a - b', 'a * b'), 'check.js': check.replace('5,', '6,') },
    )
    return outcome('test_changed', cwd, ['node', 'check.js'], EXPECT)
  })
  test("is not fixed by an edit to a workspace package's script", () => {
    const committed = {
      'package.json': '{"workspaces":["calc"]}',
      'calc/package.json': manifest({ test: 'node check.js' }),
      'calc/calc.js': BUG,
      'calc/check.js': check,
    }
    return outcome(
      'not_reproduced',
      project(committed, { 'calc/check.js': '' }),
      ['npm', 'test', '--workspaces'],
      EXPECT,
    )
  })
  test("is not fixed by an edit to its script's cases", () => {
    const run =
      "require('node:assert').equal(require('./calc.js').add(2, 3), require(`./${process.argv[3]}`), 'still broken')"
    return outcome(
      'not_reproduced',
      project({ 'calc.js': BUG, 'run.js': run, 'cases.json': '5' }, { 'cases.json': '-1' }),
      ['node', 'run.js', '--check', 'cases.json'],
      EXPECT,
    )
  })
  test("is fixed by a namesake of the file that an example's script runs", () => {
    const committed = {
      'package.json': manifest({ test: 'node try.js' }),
      'examples/demo/package.json': manifest({ test: 'node ../../calc.js' }),
      'src/calc.js': BUG,
      'try.js': check.replace('./', './src/'),
    }
    return outcome('proven', project(committed, { 'src/calc.js': FIX }), ['npm', 'test'], EXPECT)
  })
  test('is fixed by code that is named like a check, when the command names the test', () => {
    const verify = limit => `module.exports = n => { if (n > ${limit}) throw new Error('still broken') }`
    return outcome(
      'proven',
      project({ 'verify.js': verify(4) }, { 'verify.js': verify(5), 'test/five.js': "require('../verify.js')(5)" }),
      ['node', 'test/five.js'],
      EXPECT,
    )
  })
  test('is not fixed by an edit to a script that make, or another script, runs', async () => {
    const committed = {
      Makefile: 'all: try\ntry:\n\t@node try.js\n',
      'go.sh': 'node check.js',
      'calc.js': BUG,
      'try.js': check,
      'check.js': check,
    }
    await outcome('not_reproduced', project(committed, { 'try.js': '' }), ['make'], EXPECT)
    await outcome('test_changed', project(committed, { 'check.js': '' }), ['sh', 'go.sh'], EXPECT)
    await outcome('proven', project(committed, { 'calc.js': FIX }), ['make'], EXPECT)
  })
  test('warns of a fix to the file that prints the failure, or to a lock file', async () => {
    const cwd = project(
      { 'check.sh': '. ./more.sh', 'more.sh': 'echo still broken; exit 1' },
      { 'more.sh': 'true', 'yarn.lock': '' },
    )
    assert.match(
      (await outcome('proven', cwd, CHECK, EXPECT)).warnings.join(),
      /more\.sh, which holds the expected failure.*yarn\.lock, but both sides/,
    )
  })
})

describe('a JUnit file', { concurrency: 2 }, () => {
  const xml = body => `<testsuite name="s"><testcase name="old"/><testcase name="bug">${body}</testcase></testsuite>`
  const FAILED = xml('<failure message="wrong sum"/>')
  const runner = (before, after, committed) =>
    project(
      { 'check.sh': 'mkdir -p out; cp state out/TEST-s.xml; ! grep -q "<failure" state', state: before, ...committed },
      { state: after },
    )

  test('gives a result for each test', async () => {
    const report = await outcome('proven', runner(FAILED, xml('')), CHECK, ['--repeat', '2'])
    assert.deepEqual([report.runners, report.flipped, report.excerpt], [['junit'], ['s > bug'], 'wrong sum'])
  })
  test("from node's own reporter, behind a shell script, is read", () =>
    outcome('proven', calc(), [
      'sh',
      '-c',
      'env -u NODE_OPTIONS node --test --test-reporter=junit --test-reporter-destination=out.xml',
    ]))
  test("from node's own reporter does not count a file that cannot load as a test", () =>
    outcome(
      'load_error',
      calc({ 'test/add.test.js': "require('node:assert').equal(require('../calc.js').add(2, 3), 5)" }),
      ['sh', '-c', 'env -u NODE_OPTIONS node --test --test-reporter=junit --test-reporter-destination=out.xml'],
    ))
  test('with a BOM and CRLF is read the same', () =>
    outcome('proven', runner(...[FAILED, xml('')].map(text => `\ufeff${text.replaceAll('><', '>\r\n<')}`)), CHECK))
  test('that skips the target is no pass', () => outcome('target_skipped', runner(FAILED, xml('<skipped/>')), CHECK))
  test('that passed on a retry is flaky', () => outcome('flaky', runner(FAILED, xml('<flakyFailure/>')), CHECK))
  test('that is cut short is no_report', () => outcome('no_report', runner(FAILED, xml('').slice(0, -5)), CHECK))
  test('that was committed is not taken for a result', () =>
    outcome('no_report', plain('', { 'old.xml': FAILED }), CHECK))
})
