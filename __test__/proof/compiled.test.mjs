import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { tempDir } from '../support/files.ts'
import { git } from '../support/programs.ts'
import { edit, outcome, project, read } from './rig.mjs'
import { needs } from '../support/conditions.ts'

describe('cargo test', () => {
  const BUG = 'pub fn add(a: i32, b: i32) -> i32 { a - b }\npub fn double(a: i32) -> i32 { a * 2 }\n'
  const FIX = BUG.replace('a - b', 'a + b')
  const ADDS = '#[test]\nfn works() { assert_eq!(calc::add(2, 3), 5) }\n'
  const inline = body => `\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() { ${body} }\n}\n`
  const INLINE = inline('assert_eq!(super::add(2, 3), 5)')
  const manifest = '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n'
  const repo = (edits, committed) =>
    project({ 'Cargo.toml': manifest, 'src/lib.rs': BUG, ...committed }, { 'src/lib.rs': FIX, ...edits })
  const CARGO = ['cargo', 'test']

  test('each side builds its own binaries, whose tests may share a name', async () => {
    const shared = tempDir()
    const cwd = repo(
      { 'tests/add.rs': ADDS },
      { 'tests/double.rs': '#[test]\nfn works() { assert_eq!(calc::double(2), 4) }\n' },
    )
    const report = await outcome('proven', cwd, [...CARGO, '-q', '--color=always'], ['--repeat', '2'], {
      CARGO_TARGET_DIR: shared,
    })
    assert.deepEqual(
      [report.runners, report.flipped, report.regressionCovered],
      [['cargo'], ['tests/add.rs (add) > works'], 1],
    )
    assert.match(report.excerpt, /left: -1/)
    assert.deepEqual(readdirSync(shared), [])
    assert.equal(git(cwd, 'status', '--porcelain'), ' M src/lib.rs\n?? tests/add.rs\n')
  })
  test("a third-party crate is built once for two proofs, the project's own on each side, and none in the checkout", async () => {
    const log = join(tempDir(), 'builds')
    const noting = name =>
      `fn main() { std::io::Write::write_all(&mut std::fs::File::options().create(true).append(true).open(${JSON.stringify(log)}).unwrap(), b"${name} ").unwrap() }\n`
    const dependency = project({
      'Cargo.toml': manifest.replace('calc', 'dep'),
      'src/lib.rs': '',
      'build.rs': noting('dep'),
    })
    const cwd = repo(
      { 'tests/add.rs': ADDS },
      {
        'Cargo.toml': `${manifest}[dependencies]\ndep = { git = "${pathToFileURL(dependency)}" }\n`,
        'build.rs': noting('own'),
      },
    )
    const env = { CARGO_HOME: tempDir() }
    assert.equal(spawnSync('cargo', ['fetch'], { cwd, env: { ...process.env, ...env } }).status, 0)
    await outcome('proven', cwd, CARGO, [], env)
    await outcome('proven', cwd, CARGO, [], env)
    assert.deepEqual(read(log).trim().split(' ').toSorted(), ['dep', 'own', 'own', 'own', 'own'])
    assert.equal(existsSync(join(cwd, 'target')), false)
  })
  test('a build folder that both sides share is wrong_tree', () => {
    const shared = tempDir()
    return outcome('wrong_tree', repo({ 'tests/add.rs': ADDS }), [
      ...CARGO,
      '--target-dir',
      shared,
      '--config',
      `build.build-dir="${shared}"`,
    ])
  })
  test('a file that holds both the test and the fix is cut in two', async () => {
    const report = await outcome('proven', repo({ 'src/lib.rs': FIX + INLINE }), [...CARGO, '--verbose'])
    assert.doesNotMatch(read(report.runDir, 'test.patch'), /a \+ b/)
    assert.doesNotMatch(read(report.runDir, 'fix.patch'), /^\+.*assert_eq/m)
  })
  test('an inline test is frozen by the first stage', async () => {
    const cwd = repo({ 'src/lib.rs': BUG + INLINE })
    const { runId } = await outcome('reproduced', cwd, CARGO, ['--stage', 'reproduce'])
    await outcome('test_changed', edit(cwd, { 'src/lib.rs': FIX + inline('') }), [], ['--run-id', runId])
    const lock = 'version = 3\n\n[[package]]\nname = "calc"\nversion = "0.1.0"\n'
    await outcome('proven', edit(cwd, { 'src/lib.rs': FIX + INLINE, 'Cargo.lock': lock }), [], ['--run-id', runId])
  })
  test('a script of another runner finds what Cargo built in target', async () => {
    const check =
      "require('node:test')('adds', () => require('node:assert').equal(`${require('node:child_process').execFileSync('target/debug/calc')}`, '5'))"
    const committed = {
      'src/main.rs': 'fn main() { print!("{}", calc::add(2, 3)) }',
      'package.json': '{"scripts":{"test":"cargo build && node --test"}}',
    }
    assert.deepEqual((await outcome('proven', repo({ 'add.test.js': check }, committed), ['npm', 'test'])).runners, [
      'node:test',
    ])
  })
  const cases = [
    ['no test at all', 'no_tests', {}],
    ['a filter that matches nothing', 'no_tests', { 'src/lib.rs': FIX + INLINE }, ['nothing']],
    ['a build error', 'compile_error', { 'src/lib.rs': FIX + inline('let _: u8 = "";') }],
    [
      'a function that only the fix adds',
      'missing_symbol',
      { 'src/lib.rs': `${BUG}pub fn sum() {}\n${inline('super::sum()')}` },
    ],
    ['an ignored target', 'target_skipped', { 'src/lib.rs': FIX + INLINE.replace('#[test]', '#[test] #[ignore]') }],
    [
      'a fix that exits within the test',
      'no_report',
      { 'src/lib.rs': BUG.replace('a - b', 'std::process::exit(0)') + INLINE },
    ],
  ]
  for (const [title, expected, edits, flags = []] of cases)
    test(`${title}: ${expected}`, () => outcome(expected, repo(edits), [...CARGO, ...flags]))

  test('under nextest', needs('nextest', spawnSync('cargo', ['nextest', '--version']).status === 0), async () => {
    const NEXTEST = ['cargo', 'nextest', 'run']
    const report = await outcome('proven', repo({ 'src/lib.rs': FIX + INLINE }), NEXTEST)
    assert.deepEqual([report.runners, report.flipped], [['nextest'], ['calc > tests::adds']])
    await outcome('no_tests', repo({ 'src/lib.rs': FIX + INLINE }), [...NEXTEST, 'nothing'])
    await outcome('compile_error', repo({ 'src/lib.rs': FIX + inline('let _: u8 = "";') }), NEXTEST)
    const secondTry = inline('assert!(super::add(2, 3) == 5 && std::fs::create_dir("tried").is_err())')
    await outcome('flaky', repo({ 'src/lib.rs': FIX + secondTry }), [...NEXTEST, '--retries', '1'])
  })
})

describe('go test', needs('go', spawnSync('go', ['version']).status === 0), () => {
  const BUG = 'package calc\n\nfunc Add(a, b int) int { return a - b }\nfunc Double(a int) int { return a * 2 }\n'
  const FIX = BUG.replace('a - b', 'a + b')
  const file = (name, body) => `package calc\n\nimport "testing"\n\nfunc Test${name}(t *testing.T) {\n\t${body}\n}\n`
  const ADDS = 'if Add(2, 3) != 5 { t.Fatal("wrong sum") }'
  const target = body => ({ 'add_test.go': file('Add', body) })
  const committed = {
    'go.mod': 'module calc\n\ngo 1.19\n',
    'package.json': '{"scripts":{"test":"go test -vet=off ./..."}}',
    'calc.go': BUG,
    'double_test.go': file('Double', 'if Double(2) != 4 { t.Fail() }'),
  }
  const repo = edits => project(committed, { 'calc.go': FIX, ...target(ADDS), ...edits })
  const GO = ['go', 'test', '-vet=off', './...']

  for (const command of [GO, ['npm', 'test']]) {
    test(`${command.join(' ')} gives a result for each test`, async () => {
      const report = await outcome('proven', repo(), command)
      assert.deepEqual([report.runners, report.flipped, report.regressionCovered], [['go'], ['calc > TestAdd'], 1])
      assert.match(report.excerpt, /wrong sum/)
    })
  }
  const cases = [
    ['a subtest', 'proven', target(`t.Run("small", func(t *testing.T) { ${ADDS} })`)],
    ['a filter that matches nothing', 'no_tests', {}, ['-run', 'Nothing']],
    ['a build error', 'compile_error', target('var _ int = ""')],
    ['a function that only the fix adds', 'missing_symbol', { 'calc.go': `${BUG}func Sum() {}\n`, ...target('Sum()') }],
    ['a skipped target', 'target_skipped', target('t.Skip()')],
    ['a fix that breaks another test', 'regressed', { 'calc.go': FIX.replace('* 2', '* 3') }],
    [
      'a weakened test, beside a new one that needs its helper',
      'regressed',
      {
        'calc.go': FIX.replace('* 2', '* 3'),
        'double_test.go': `${file('Double', '')}const five = 5\n`,
        ...target(ADDS.replace('5', 'five')),
      },
    ],
    [
      'a fix that exits on loading',
      'target_skipped',
      { 'calc.go': `${BUG.replace('\n\n', '\n\nimport "syscall"\n')}func init() { syscall.Exit(0) }\n` },
    ],
  ]
  for (const [title, expected, edits, flags = []] of cases)
    test(`${title}: ${expected}`, () => outcome(expected, repo(edits), [...GO, ...flags]))
})
