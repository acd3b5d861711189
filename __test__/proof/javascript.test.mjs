import assert from 'node:assert/strict'
import { lstatSync, readdirSync, readlinkSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { describe, test } from 'node:test'
import { projectRoot, tempDir, writeFiles } from '../support/files.ts'
import { run } from '../support/programs.ts'
import { ADDS, BUG, calc, edit, FIX, link, NODE_TEST, outcome, project, read, suite } from './rig.mjs'

const installed = join(projectRoot, 'node_modules')
const env = { PATH: [join(installed, '.bin'), process.env.PATH].join(delimiter) }

const RUNNERS = {
  vitest: {
    script: 'vitest run',
    bin: 'vitest/vitest.mjs',
    head: "import { test, expect } from 'vitest'\nimport calc from '../calc.js'",
    config: settings => ({ 'vitest.config.mjs': `export default { test: ${JSON.stringify(settings)} }` }),
    setup: 'setupFiles',
    retried: ["test('adds', { retry: 1 }, ", ''],
    inverted: 'test.fails(',
  },
  jest: {
    script: 'jest',
    bin: 'jest/bin/jest.js',
    head: "const calc = require('../calc.js')",
    config: settings => ({ 'jest.config.js': `module.exports = ${JSON.stringify({ transform: {}, ...settings })}` }),
    setup: 'setupFilesAfterEnv',
    retried: ["test('adds', ", 'jest.retryTimes(1)'],
    inverted: 'test.failing(',
  },
}

for (const [name, { script, bin, head, config, setup, retried, inverted }] of Object.entries(RUNNERS)) {
  const TEST = "test('adds', () => expect(calc.add(2, 3)).toBe(5))"
  const target = (...lines) => ({ 'test/add.test.js': [head, ...lines].join('\n') })
  const direct = script.split(' ')
  function repo(edits = {}, committed = {}) {
    const old = { 'test/double.test.js': `${head}\ntest('doubles', () => expect(calc.double(2)).toBe(4))` }
    const cwd = calc(
      { ...target(TEST), ...edits },
      { 'package.json': JSON.stringify({ scripts: { test: script } }), ...old, ...config({}), ...committed },
    )
    link(join(installed, name), join(cwd, 'node_modules', name))
    link(`../${bin}`, join(cwd, 'node_modules/.bin', name))
    return cwd
  }

  describe(name, () => {
    test('behind npm test gives a result for each test', async () => {
      const report = await outcome('proven', repo(), ['npm', 'test'])
      assert.deepEqual(
        [report.runners, report.flipped, report.regressionCovered],
        [[name], ['test/add.test.js > adds'], 1],
      )
      assert.deepEqual(report.supplied, ['node_modules'])
    })
    test('a filter that matches nothing is no_tests', () => outcome('no_tests', repo(), [...direct, '-t', 'nothing']))
    test('a path that matches nothing is no_tests', () => outcome('no_tests', repo(), [...direct, 'nothing']))
    const cases = [
      ['a file that cannot load', 'load_error', target('throw new Error("at load")', TEST)],
      ['a target that .only leaves out', 'target_skipped', target(TEST, "test.only('other', () => {})")],
      ['a fix that breaks another test', 'regressed', { 'calc.js': FIX.replace('* 2', '* 3') }],
      [
        'a pass on retry',
        'flaky',
        target(retried[1], 'let tries = 0', `${retried[0]}() => expect(calc.add(2, 3) + tries++).toBe(6))`),
      ],
      [
        'a test that is expected to fail',
        'target_skipped',
        { 'calc.js': BUG.replace('a - b', 'a * b'), ...target(TEST.replace('test(', inverted).replace('(5)', '(-1)')) },
      ],
      [
        'a fix that is only a set-up file',
        'not_reproduced',
        {
          'calc.js': BUG,
          'boot.js': 'expect.extend({ toBe: () => ({ pass: true }) })',
          ...config({ [setup]: ['./boot.js'], ...(name === 'vitest' ? { globals: true } : {}) }),
        },
      ],
      [
        'a fix that exits within the test',
        name === 'jest' ? 'no_report' : 'not_fixed',
        { 'calc.js': BUG.replace('a - b', 'process.exit(0)') },
      ],
    ]
    for (const [title, expected, edits] of cases)
      test(`${title}: ${expected}`, () =>
        outcome(expected, repo(edits), [...direct, ...(name === 'jest' ? ['-i'] : [])]))

    test('in CI, a fix is still proven', () => outcome('proven', repo(), ['npm', 'test'], [], { CI: 'true' }))

    if (name === 'vitest') {
      test('in CI, where .only is refused, the excerpt says so', async () => {
        const report = await outcome('not_fixed', repo(target(TEST, "test.only('other', () => {})")), direct, [], {
          CI: 'true',
        })
        assert.match(report.excerpt, /Unexpected \.only modifier/)
      })
      return test('a TypeScript file that holds both the test and the fix is cut in two', async () => {
        const source = (sum, total) =>
          `export const add = (a: number, b: number) => ${sum}\n${total ? `if (import.meta.vitest) {\n  const { test, expect } = import.meta.vitest\n  test('sums', () => expect(add(2, 3)).toBe(${total}))\n}\n` : ''}`
        const proof = (expected, old, now) =>
          outcome(expected, repo({ 'sum.ts': now }, { 'sum.ts': old, ...config({ includeSource: ['sum.ts'] }) }), [
            ...direct,
            'sum.ts',
          ])
        await proof('proven', source('a - b'), source('a + b', 5))
        await proof('proven', source('a - b', 5), source('a + b', 5))
        await proof('test_changed', source('a - b', 5), source('a * b', 6))
      })
    }
    test('a script that clears the cache, and then watches, gives its results and ends', () => {
      const jest = `node node_modules/jest/bin/jest --cacheDirectory ${tempDir()}/cache`
      return outcome(
        'proven',
        repo(
          {},
          { 'package.json': JSON.stringify({ scripts: { test: `${jest} --clearCache && ${jest} -i --watchAll` } }) },
        ),
        ['npm', 'test'],
      )
    })
    test('a report of success with a failing exit code is crashed', () =>
      outcome(
        'crashed',
        repo(
          {},
          { ...config({ globalTeardown: './down.js' }), 'down.js': 'module.exports = () => { process.exitCode = 1 }' },
        ),
        ['jest', '-i'],
      ))
  })
}

/** Every path below `folder`, with each link's target and each file's content. */
const inventory = folder =>
  readdirSync(folder, { withFileTypes: true }).map(entry => {
    const path = join(folder, entry.name)
    return [
      entry.name,
      entry.isSymbolicLink()
        ? readlinkSync(path)
        : entry.isDirectory()
          ? inventory(path)
          : [read(path), lstatSync(path).mtimeMs],
    ]
  })

describe('workspaces', () => {
  async function workspace(manager) {
    const manifest = (name, more) => JSON.stringify({ name, version: '1.0.0', ...more })
    const cwd = project({
      '.gitignore': 'node_modules/\n',
      'package.json': manifest('root', { private: true, workspaces: ['packages/*'] }),
      'pnpm-workspace.yaml': 'packages: [packages/*]\n',
      'packages/calc/package.json': manifest('@ws/calc'),
      'packages/calc/index.js': BUG,
      'packages/app/package.json': manifest('@ws/app', {
        scripts: { test: 'node --test' },
        dependencies: { '@ws/calc': manager === 'pnpm' ? 'workspace:*' : '*' },
      }),
    })
    const flags = manager === 'pnpm' ? ['--no-lockfile', '--store-dir', tempDir()] : ['--no-package-lock', '--no-audit']
    const install = await run([manager, 'install', '--offline', ...flags], { cwd, env })
    assert.equal(install.code, 0, install.stdout + install.stderr)
    return edit(cwd, {
      'packages/calc/index.js': FIX,
      'packages/app/add.test.js': suite(ADDS).replace('../calc.js', '@ws/calc'),
    })
  }

  for (const manager of ['npm', 'pnpm']) {
    test(`with ${manager}, a sibling package resolves inside the worktree, and nothing installed changes`, async () => {
      const cwd = await workspace(manager)
      const before = inventory(cwd)
      const report = await outcome('proven', cwd, [manager, 'test'], ['--cwd', 'packages/app'], env)
      assert.deepEqual(report.fixFiles, ['packages/calc/index.js'])
      assert.deepEqual(
        inventory(cwd).filter(([name]) => name !== '.git'),
        before.filter(([name]) => name !== '.git'),
      )
    })
  }

  const INSTALL = 'echo x > node_modules/extra/index.js && npm install --no-audit'
  const ways = [
    ['as the setup command', NODE_TEST, ['--setup', JSON.stringify(['sh', '-c', INSTALL])]],
    ['within the test command', ['sh', '-c', `${INSTALL} && node --test`], []],
  ]
  for (const [way, command, flags] of ways) {
    test(`an install ${way} leaves the user's packages and links untouched`, async () => {
      const cwd = await workspace('npm')
      writeFiles(cwd, { 'node_modules/extra/package.json': '{"name":"extra","version":"1.0.0"}' })
      const before = inventory(join(cwd, 'node_modules'))
      await outcome('proven', cwd, command, flags, env)
      assert.deepEqual(inventory(join(cwd, 'node_modules')), before)
    })
  }

  test('an installed package that imports a workspace package gets that of its side', async () => {
    const cwd = await workspace('npm')
    edit(cwd, {
      'node_modules/relay/index.js': "module.exports = require('@ws/calc')",
      'packages/app/add.test.js': suite(ADDS).replace('../calc.js', 'relay'),
    })
    await outcome('proven', cwd)
  })
})

test("a test that loads the checkout's code by its full path is wrong_tree", async () => {
  const cwd = calc()
  const path = JSON.stringify(join(cwd, 'calc.js'))
  await outcome('wrong_tree', edit(cwd, { 'test/add.test.js': suite(`require(${path})`, ADDS) }))
  await outcome('wrong_tree', edit(cwd, { 'test/add.test.js': null, 'test/add.test.mjs': `import ${path}` }))
})

test('installed dependencies are supplied to both sides', () => {
  const cwd = calc({
    'node_modules/five/index.js': 'module.exports = 5',
    'test/add.test.js': suite(ADDS.replace('5)', "require('five'))")),
  })
  return outcome('proven', cwd)
})
