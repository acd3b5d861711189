// Repeats and originals run as little as the runner allows, and find what the whole command would.
import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { needs } from '../support/conditions.ts'
import { tempDir } from '../support/files.ts'
import { ADDS, calc, counts, DOUBLES, edit, has, outcome, project, read, suite, TWICE } from './rig.mjs'

test('node:test starts no process for a file that is left out', async () => {
  const log = join(tempDir(), 'log')
  const noting = `require('fs').appendFileSync(${JSON.stringify(log)}, require('path').basename(process.argv[1] ?? '') + ' ')`
  const cwd = calc({}, { 'note.js': noting, 'test/double.test.js': suite(DOUBLES), 'test/add.test.js': suite(ADDS) })
  await outcome('proven', cwd, ['node', '--require', './note.js', '--test'], TWICE)
  assert.deepEqual([read(log).match(/double/g).length, read(log).match(/add/g).length], [2, 4])
})

test('a removed file runs alone in its original form', async () => {
  const cwd = calc({ 'test/gone.test.js': null }, { 'test/gone.test.js': suite(DOUBLES.replace('doubles', 'gone')) })
  assert.deepEqual(counts(await outcome('regressed', cwd)), [2, 2, 1, 1])
})

test("node:test's own TAP is not counted again where it escapes a name", async () => {
  const cwd = calc(
    { 'test/add.test.js': suite(ADDS.replace('adds', 'fixes #1')) },
    { 'test/double.test.js': suite(DOUBLES.replace('doubles', 'a \\\\ b')) },
  )
  assert.deepEqual(counts(await outcome('proven', cwd, ['node', '--test', '--test-reporter=tap'])), [2, 2])
})

describe('Go', has('go'), () => {
  const code = (sign, factor) =>
    `package calc\n\nfunc Add(a, b int) int { return a ${sign} b }\nfunc Double(a int) int { return a * ${factor} }\n`
  const check = (name, call, wanted) =>
    `func Test${name}(t *testing.T) {\n\tif ${call} != ${wanted} {\n\t\tt.Fail()\n\t}\n}\n`
  const file = (...items) => `package calc\n\nimport "testing"\n\n${items.join('\n')}`
  const [ZERO, ADD] = [check('Zero', 'Add(1, 0)', 1), check('Add', 'Add(2, 3)', 5)]
  const helper = factor => `func factor() int {\n\treturn ${factor}\n}\n`
  const repo = (edits, committed) =>
    project(
      {
        'go.mod': 'module example.com/m\n\ngo 1.19\n',
        Makefile: 'test:\n\tgo test ./... -vet=off\n',
        'calc/calc.go': code('-', 2),
        'calc/add_test.go': file(ZERO, helper(2)),
        'calc/double_test.go': file(check('Double', 'Double(1)', 'factor()')),
        'other/other_test.go': file(check('Zero', 0, 0), check('Add', 1, 1)),
        ...committed,
      },
      { 'calc/calc.go': code('+', 2), 'calc/add_test.go': file(ZERO, ADD, helper(2)), ...edits },
    )
  const GO = ['go', 'test', '-vet=off', './...']

  for (const command of [GO, ['make', 'test']]) {
    test(`${command.join(' ')} runs only the edited file's tests, in their own package`, async () =>
      assert.deepEqual(counts(await outcome('proven', repo(), command, TWICE)), [5, 5, 1, 1, 1]))
  }
  test('a removed test is missed, although another package has its name', async () => {
    const cwd = repo({ 'calc/add_test.go': file(ADD, helper(2)), 'calc/calc.go': code('* 0 + 2 +', 2) })
    const report = await outcome('regressed', cwd, GO)
    assert.deepEqual([counts(report), report.detail.includes('calc > TestZero')], [[4, 4, 1, 1], true])
  })
  test('a new helper runs no other file, and a new file no originals', async () => {
    const added = `${ADD}\nfunc five() int {\n\treturn 5\n}\n`
    const edited = repo({ 'calc/add_test.go': `\uFEFF${file(ZERO, added, helper(2))}`.replaceAll('\n', '\r\n') })
    assert.deepEqual(counts(await outcome('proven', edited, GO)), [5, 5, 1])
    edit(edited, { 'calc/add_test.go': file(ZERO, helper(2)), 'calc/new_test.go': file(added) })
    assert.deepEqual(counts(await outcome('proven', edited, GO)), [5, 5])
  })
  test('a test that needs another to have run is judged in the whole suite', async () => {
    const setsUp = file('var isReady bool\n', 'func TestSetUp(t *testing.T) { isReady = true }\n')
    const needy = (otherwise, wanted) =>
      check('Double', 'Double(1)', wanted).replace('\n', `\n\tif !isReady { t.${otherwise}() }\n`)
    const withNeedy = (old, edited, factor) =>
      repo(
        { 'calc/calc.go': code('+', factor), 'calc/double_test.go': file(edited, check('More', 1, 1)) },
        { 'calc/a_test.go': setsUp, 'calc/double_test.go': file(old) },
      )
    await outcome('proven', withNeedy(needy('FailNow', 2), needy('FailNow', 2), 2), GO)
    await outcome('regressed', withNeedy(needy('Skip', 2), needy('Skip', 'Double(1)'), 3), GO)
  })
  test('a file that a build tag hides is not taken for one of another package', async () => {
    const hidden = file(check('Double', 'Double(1)', 2))
    const edits = { 'calc/calc.go': code('+', 3), 'calc/double_test.go': `//go:build slow\n\n${hidden}` }
    await outcome(
      'regressed',
      repo(edits, { 'calc/double_test.go': hidden, 'top_test.go': file(check('Double', 0, 0)) }),
      GO,
    )
  })
  test('a script that tests two modules of a workspace is repeated whole', async () => {
    const committed = {
      'go.work': 'go 1.19\nuse .\nuse ./other\n',
      'other/go.mod': 'module example.com/other\n\ngo 1.19\n',
      'run.sh': 'for m in . other; do (cd $m && go test -vet=off ./...) || failed=1; done; exit $failed\n',
    }
    const report = await outcome('proven', repo({}, committed), ['sh', 'run.sh'], TWICE)
    assert.deepEqual(counts(report), [5, 5, 2, 5, 5, 2, 4])
  })
  test('a changed helper runs its package', async () => {
    const cwd = repo({ 'calc/add_test.go': file(ZERO, ADD, helper('Double(1)')), 'calc/calc.go': code('+', 3) })
    const report = await outcome('regressed', cwd, GO)
    assert.deepEqual([counts(report), report.detail.includes('TestDouble')], [[5, 5, 2, 2], true])
  })
})

describe('Rust', () => {
  const check = (name, call, wanted) => `#[test]\nfn ${name}() { assert_eq!(${call}, ${wanted}) }\n`
  const inline = (...items) => `#[cfg(test)]\npub(crate) mod tests {\nuse super::*;\n${items.join('')}}\n`
  const own = (...items) => inline(...items).replace('pub(crate) ', '')
  const add = body => `pub fn add(a: i32, b: i32) -> i32 { ${body} }\n`
  const double = (factor, wanted) =>
    `pub fn double(a: i32) -> i32 { a * ${factor} }\n${own(check('works', 'double(1)', wanted))}`
  const [ZERO, ADD] = [check('works', 'add(1, 0)', 1), check('adds', 'add(2, 3)', 5)]
  const USE = 'use calc::add::add;\n'
  const repo = (edits, committed) =>
    project(
      {
        'Cargo.toml': '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n',
        'run.sh': 'cargo test\n',
        'src/lib.rs': 'pub mod add;\npub mod double;\n',
        'src/add.rs': add('a - b') + own(ZERO),
        'src/double.rs': double(2, 2),
        'tests/add.rs': USE + ZERO,
        'tests/other.rs': USE + ZERO,
        ...committed,
      },
      { 'src/add.rs': add('a + b') + own(ZERO), ...edits },
    )
  const [CARGO, NEXTEST] = [
    ['cargo', 'test'],
    ['cargo', 'nextest', 'run'],
  ]
  const inFile = { 'tests/add.rs': USE + ZERO + ADD }
  const inModule = { 'src/add.rs': add('a + b') + own(ZERO, ADD) }

  const cases = [
    ['a test file', inFile, CARGO, [5, 5, 1, 1, 1]],
    ['a module', inModule, CARGO, [5, 5, 1, 1, 1]],
    ['a test file', inFile, ['sh', 'run.sh'], [5, 5, 2, 2, 1]],
    ['a test file', inFile, NEXTEST, [5, 5, 1, 1, 1]],
    ['a module', inModule, NEXTEST, [5, 5, 1, 1, 1]],
    ['a module', inModule, [...CARGO, 'adds'], [1, 1, 1, 1, 0, 0, 0]],
  ]
  for (const [place, edits, command, expected] of cases) {
    test(
      `${command.join(' ')} runs little again for a test added to ${place}`,
      command === NEXTEST ? has('cargo-nextest') : {},
      async () => assert.deepEqual(counts(await outcome('proven', repo(edits), command, TWICE)), expected),
    )
  }
  test("a module's first tests need no originals", async () =>
    assert.deepEqual(counts(await outcome('proven', repo(inModule, { 'src/add.rs': add('a - b') }), CARGO)), [5, 5]))
  test('a removed test is missed, although other files have its name', async () => {
    const edits = { 'src/add.rs': add('if a == 7 { 0 } else { a + b }') + own(ZERO), 'tests/add.rs': USE + ADD }
    const cwd = repo(edits, { 'tests/add.rs': USE + check('works', 'add(7, 0)', 7) })
    const report = await outcome('regressed', cwd, CARGO)
    assert.deepEqual([counts(report), report.detail.includes('tests/add.rs (add) > works')], [[4, 4, 1, 1], true])
  })
  const main = tests => `fn main() {}\n${tests}`
  const defaults = value => `impl Default for crate::Factor { fn default() -> Self { Self(${value}) } }\n`
  const untested = factor => `pub fn double(a: i32) -> i32 { a * ${factor} }\n`
  const FIXTURE = 'tests/fixtures/demo/src/main.rs'
  const hidings = {
    "a program's only tests": [
      { 'src/main.rs': main(own(check('works', 'calc::double::double(1)', 2))), 'src/double.rs': untested(2) },
      { ...inModule, 'src/main.rs': main(''), 'src/double.rs': untested(3) },
    ],
    'a crate that is a fixture': [
      {
        [FIXTURE]: 'fn main() { 2; }',
        'tests/other.rs': check(
          'works',
          `std::fs::read_to_string("${FIXTURE}").unwrap().contains(&calc::double::double(1).to_string())`,
          true,
        ),
        'src/double.rs': untested(2),
      },
      { ...inModule, [FIXTURE]: 'fn main() { 23; }', 'src/double.rs': untested(3) },
    ],
    'an impl in a module of tests': [
      {
        'src/lib.rs': 'pub mod add;\npub mod double;\npub struct Factor(pub i32);\n',
        'src/add.rs': add('a - b') + own(ZERO, defaults(2)),
        'src/double.rs': double(2, 'crate::Factor::default().0'),
      },
      {
        'src/add.rs': add('a + b') + own(ZERO, ADD, defaults('crate::double::double(1)')),
        'src/double.rs': double(3, 'crate::Factor::default().0'),
      },
    ],
  }
  for (const [what, [committed, edits]] of Object.entries(hidings))
    test(`an edit to ${what} hides nothing`, () => outcome('regressed', repo(edits, committed), CARGO))
  test('a doctest that is weakened beside the fix hides nothing', async () => {
    const documented = (...sums) =>
      `/// \`\`\`\n${sums.map(([a, sum]) => `/// assert_eq!(calc::add::add(${a}, 0), ${sum});\n`).join('')}/// \`\`\`\n`
    const committed = {
      'Cargo.toml': '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/add.rs': documented([1, 1], [7, 7]) + add('a - b') + own(ZERO),
    }
    const cwd = repo(
      { 'src/add.rs': documented([1, 1]) + add('if a == 7 { 0 } else { a + b }') + own(ZERO, ADD) },
      committed,
    )
    assert.match((await outcome('regressed', cwd, CARGO)).detail, /doc-tests/)
    await outcome(
      'proven',
      edit(cwd, { 'src/add.rs': documented([1, 1]) + add('a + b') + own(ZERO), ...inFile }),
      CARGO,
    )
    const corrected = repo(
      { 'src/add.rs': documented([1, 1]) + add('a + b') + own(ZERO, ADD) },
      { ...committed, 'src/add.rs': documented([1, 0]) + add('a * b') },
    )
    assert.match((await outcome('proven', corrected, CARGO)).warnings.join(), /reverses .*doc-tests/)
  })
  test('a script that runs Cargo twice is not flaky', async () => {
    const cwd = repo(inFile, { 'run.sh': 'cargo test --test other && cargo test --test add\n' })
    await outcome('proven', cwd, ['sh', 'run.sh'], TWICE)
  })
  test('a changed helper that other modules use runs all the unit tests', async () => {
    const helper = value => `pub fn factor() -> i32 { ${value} }\n`
    const wanted = 'crate::add::tests::factor()'
    const cwd = repo(
      {
        'src/add.rs': add('a + b') + inline(ADD, helper('crate::double::double(1)')),
        'src/double.rs': double(3, wanted),
      },
      { 'src/add.rs': add('a - b') + inline(helper(2)), 'src/double.rs': double(2, wanted) },
    )
    const report = await outcome('regressed', cwd, CARGO)
    assert.deepEqual([counts(report), report.detail.includes('double::tests::works')], [[4, 4, 1, 1], true])
  })
})

const DEBIAN_JARS = '/usr/share/maven-repo'

test(
  'Maven runs only the classes that it needs',
  needs("Debian's Maven plugins", existsSync(`${DEBIAN_JARS}/org/apache/maven/plugins/maven-surefire-plugin`)),
  async () => {
    const code = sign => `package calc;\nclass Calc { static int add(int a, int b) { return a ${sign} b; } }\n`
    const check = (name, call, wanted) =>
      `@org.junit.Test public void ${name}() { org.junit.Assert.assertEquals(${wanted}, Calc.${call}); }\n`
    const file = (name, ...checks) => `package calc;\npublic class ${name} {\n${checks.join('')}}\n`
    const [ZERO, ADD] = [check('zero', 'add(1, 0)', 1), check('adds', 'add(2, 3)', 5)]
    const cwd = project({
      'pom.xml': `<project><modelVersion>4.0.0</modelVersion><groupId>calc</groupId><artifactId>calc</artifactId><version>1</version>
      <properties><maven.compiler.source>11</maven.compiler.source><maven.compiler.target>11</maven.compiler.target></properties>
      <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency></dependencies>
      </project>`,
      'src/main/java/calc/Calc.java': code('-'),
      'src/test/java/calc/AddTest.java': file('AddTest', ZERO),
      'src/test/java/calc/OtherTest.java': file('OtherTest', ZERO),
    })
    edit(cwd, {
      'src/main/java/calc/Calc.java': code('+'),
      'src/test/java/calc/AddTest.java': file('AddTest', ZERO, ADD),
    })
    const MAVEN = ['mvn', `-Dmaven.repo.local=${DEBIAN_JARS}`, '-DforkCount=0', 'test']
    const report = await outcome('proven', cwd, MAVEN, TWICE)
    assert.deepEqual([report.flipped, counts(report)], [['calc.AddTest > adds'], [3, 3, 2, 2, 1]])

    // Any test of the package may use a second class of the file.
    edit(cwd, { 'src/test/java/calc/AddTest.java': `${file('AddTest', ZERO, ADD)}class Samples {}\n` })
    assert.deepEqual(counts(await outcome('proven', cwd, MAVEN)), [3, 3, 2])
  },
)
