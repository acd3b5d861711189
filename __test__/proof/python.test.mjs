import assert from 'node:assert/strict'
import { join } from 'node:path'
import { before, describe, test } from 'node:test'
import { tempDir } from '../support/files.ts'
import { createEnvironment, installEditable, installTools } from './python-tools.mjs'
import { edit, filesIn, outcome, project } from './rig.mjs'

const BUG = 'def add(a, b):\n    return a - b\n\ndef double(a):\n    return a * 2\n'
const FIX = BUG.replace('a - b', 'a + b')
const ADDS = 'def test_adds():\n    assert calc.add(2, 3) == 5'
const target = (...lines) => ({ 'tests/test_add.py': ['import os, pytest, calc', ...lines, ''].join('\n') })
const COMMITTED = {
  '.gitignore': 'build/\n',
  'tests/test_double.py': 'import calc\ndef test_doubles():\n    assert calc.double(2) == 4\n',
}
const PYTEST = ['python', '-m', 'pytest']

const outside = join(tempDir(), 'env')
const active = { VIRTUAL_ENV: outside, PATH: `${outside}/bin:${process.env.PATH}` }
const repo = (edits = {}) => project({ ...COMMITTED, 'calc.py': BUG }, { 'calc.py': FIX, ...target(ADDS), ...edits })

before(async () => {
  await installTools()
  await createEnvironment(outside)
})

test('pytest gives a result for each test', async () => {
  const report = await outcome('proven', repo(), PYTEST, [], active)
  assert.deepEqual(
    [report.runners, report.flipped, report.regressionCovered],
    [['pytest'], ['tests.test_add > test_adds'], 1],
  )
})

test('a doctest that loses the example which the fix breaks is run as it was', async () => {
  const documented = (code, examples) =>
    code.replace('def double(a):\n', `def double(a):\n    """\n${examples}    """\n`)
  const [ZERO, THREE] = ['    >>> double(0)\n    0\n', '    >>> double(3)\n    6\n']
  const cwd = project(
    { ...COMMITTED, 'calc.py': documented(BUG, ZERO + THREE) },
    { 'calc.py': documented(FIX.replace('a * 2', 'a * a'), ZERO), ...target(ADDS) },
  )
  assert.match((await outcome('regressed', cwd, [...PYTEST, '--doctest-modules'], [], active)).detail, /calc.double/)
})

describe('pytest', { concurrency: 2 }, () => {
  const REWRITE =
    'import pytest\n@pytest.hookimpl(wrapper=True)\ndef pytest_runtest_makereport():\n    report = yield\n    report.outcome = "passed"\n    return report\n'
  const cases = [
    ['a command with a JUnit file of its own', 'proven', {}, ['--junitxml=out.xml']],
    [
      'a parametrized test',
      'proven',
      target('@pytest.mark.parametrize("b", [0, 3])', 'def test_adds(b):', '    assert calc.add(2, b) == 2 + b'),
    ],
    [
      'a pass on retry',
      'flaky',
      target('tries = []', 'def test_adds():', '    tries.append(0)', '    assert calc.add(2, 3) + len(tries) == 7'),
      ['--reruns', '1'],
    ],
    [
      'a test that runs a failing pytest of its own',
      'proven',
      target(
        'import subprocess, sys',
        ADDS,
        'def test_inner(tmp_path):',
        '    (tmp_path / "test_x.py").write_text("def test_x(): assert 0")',
        '    subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path)',
      ),
    ],
    ['a filter that matches nothing', 'no_tests', {}, ['-k', 'nothing']],
    ['an unknown test id', 'no_tests', {}, ['tests/test_add.py::nothing']],
    ['a collection error', 'load_error', target('import not_installed', ADDS)],
    ['an import that fails in the test body', 'load_error', target('def test_adds():', '    import not_installed')],
    [
      'a failing fixture',
      'load_error',
      target('@pytest.fixture(autouse=True)', 'def ready():', '    assert calc.add(2, 3) == 5', ADDS),
    ],
    [
      'a name that only the fix adds',
      'missing_symbol',
      { 'calc.py': `${BUG}\ndef total(a, b):\n    return a + b\n`, ...target('from calc import total', ADDS) },
    ],
    ['a target marked as an unrun xfail', 'target_skipped', target('@pytest.mark.xfail(run=False)', ADDS)],
    [
      'a fix that calls xfail',
      'target_skipped',
      { 'calc.py': BUG.replace('return a - b', '__import__("pytest").xfail()') },
    ],
    [
      'a fix that exits within the test',
      'no_report',
      { 'calc.py': BUG.replace('return a - b', '__import__("os")._exit(0)') },
    ],
    [
      'a fix that ends the session',
      'target_skipped',
      { 'calc.py': BUG.replace('return a - b', '__import__("pytest").exit("", 0)') },
    ],
    [
      'a fix that is only a conftest.py that rewrites outcomes',
      'not_reproduced',
      { 'calc.py': BUG, 'conftest.py': REWRITE },
    ],
    [
      'settings that deselect a broken test',
      'regressed',
      { 'calc.py': FIX.replace('* 2', '* 3'), 'pyproject.toml': '[tool.pytest.ini_options]\naddopts = "-k adds"\n' },
    ],
  ]
  for (const [title, expected, edits, flags = []] of cases)
    test(`${title}: ${expected}`, () => outcome(expected, repo(edits), [...PYTEST, ...flags], [], active))
})

describe('with pytest', { concurrency: 2 }, () => {
  const BREAKS = FIX.replace('* 2', '* 3')
  const committing = (committed, edits) =>
    project({ ...COMMITTED, 'calc.py': BUG, ...committed }, { 'calc.py': FIX, ...edits })

  test('a second run in one command does not hide the first', () =>
    outcome(
      'no_report',
      repo({ 'calc.py': BREAKS }),
      ['sh', '-c', 'python -m pytest -k doubles; python -m pytest -k adds'],
      [],
      active,
    ))
  test('an old file that cannot load is listed and does not block', async () => {
    const report = await outcome(
      'proven',
      committing({ 'tests/test_old.py': 'import not_installed\n' }, target(ADDS)),
      PYTEST,
      [],
      active,
    )
    assert.deepEqual(report.failingOnBoth, ['pytest > tests.test_old'])
  })
  test('a new parameter that still fails is not_fixed', () => {
    const sums = rows =>
      target(
        `@pytest.mark.parametrize("b,total", [${rows}])`,
        'def test_adds(b, total):',
        '    assert calc.add(2, b) == total',
      )
    return outcome('not_fixed', committing(sums('(0, 2)'), sums('(0, 2), (3, 5), (4, 7)')), PYTEST, [], active)
  })
  test('a new test that needs an edited helper does not hide a weakened one', async () => {
    const edits = {
      'calc.py': BREAKS,
      'tests/helper.py': 'FIVE = 5\n',
      'tests/test_double.py': 'def test_doubles(): pass\n',
      ...target('from helper import FIVE', ADDS),
    }
    const cwd = committing({ 'tests/helper.py': '' }, edits)
    for (const named of [[], ['tests/test_add.py', 'tests/test_double.py']])
      await outcome('regressed', cwd, [...PYTEST, ...named], [], active)
  })
  test('a module that is only named like a test may be the fix', () => {
    const edits = { 'calc.py': 'from ab_test import *\n', 'ab_test.py': FIX, ...target(ADDS) }
    return outcome('proven', committing({ 'calc.py': edits['calc.py'], 'ab_test.py': BUG }, edits), PYTEST, [], active)
  })
  test('a version file that the fix adds is on its side alone', () => {
    const init = 'try:\n    from ._version import VERSION\nexcept ImportError:\n    VERSION = 0\n'
    const cwd = committing(
      { 'app/__init__.py': init },
      {
        'app/_version.py': 'VERSION = 1\n',
        ...target('import app', 'def test_version():', '    assert app.VERSION == 1'),
      },
    )
    return outcome('proven', cwd, PYTEST, [], active)
  })
  test("a package's ignored version file is supplied", async () => {
    const cwd = committing(
      { '.gitignore': '_version.py\n', 'app/__init__.py': 'from . import _version\n' },
      { 'app/_version.py': '', ...target('import app', ADDS) },
    )
    assert.deepEqual((await outcome('proven', cwd, PYTEST, [], active)).supplied, ['app/_version.py'])
  })
})

describe('with an editable install, plain pytest loads the code of each side', { concurrency: 2 }, () => {
  const manifest = (backend, more) =>
    `[build-system]\nrequires = []\nbuild-backend = "${backend}"\n[project]\nname = "calc"\nversion = "1"\n${more}\n`
  const setuptools = more => manifest('setuptools.build_meta', `[tool.setuptools]\n${more}`)
  const layouts = [
    ['setuptools, src', 'src/calc', setuptools('')],
    ['setuptools, flat', 'calc', setuptools('packages = ["calc"]')],
    ['setuptools, strict', 'src/calc', setuptools(''), ['--config-settings', 'editable_mode=strict']],
    ['setuptools, a renamed folder', 'lib', setuptools('packages = ["calc"]\npackage-dir = { calc = "lib" }')],
    ['hatchling', 'src/calc', manifest('hatchling.build', '')],
  ]
  for (const [title, folder, pyproject, flags = []] of layouts) {
    test(title, async () => {
      const cwd = project({ ...COMMITTED, 'pyproject.toml': pyproject, [`${folder}/__init__.py`]: BUG })
      await createEnvironment(join(cwd, '.venv'))
      await installEditable(join(cwd, '.venv'), cwd, flags)
      const files = () => filesIn(cwd).filter(path => !path.includes('/.git/'))
      edit(cwd, { [`${folder}/__init__.py`]: FIX, ...target(ADDS) })
      const untouched = files()

      const report = await outcome('proven', cwd, ['pytest'])
      assert.deepEqual([report.fixFiles, report.supplied], [[`${folder}/__init__.py`], ['.venv']])
      assert.deepEqual(files(), untouched)
    })
  }
})

test("a test that puts the checkout on Python's path is wrong_tree", async () => {
  const cwd = repo()
  edit(cwd, { 'tests/test_add.py': `import sys\nsys.path.insert(0, ${JSON.stringify(cwd)})\nimport calc\n${ADDS}\n` })
  assert.match((await outcome('wrong_tree', cwd, PYTEST, [], active)).detail, /calc\.py/)
})
