// What the guide for plugin authors and its examples promise.
import assert from 'node:assert/strict'
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { test } from 'node:test'
import { runAgent } from 'dsh-retake/testing'
import { projectRoot, tempDir } from '../support/files.ts'
import { git, retake, run, tempRepo } from '../support/programs.ts'
import { CURRENT, sandboxedNodeFolder } from '../support/releases.ts'
import { call, startScriptedModel } from '../support/scripted-model.ts'
import { agents, assertPassed, bash, machine, newCassette } from './rig.mjs'

const example = join(projectRoot, 'examples', 'word-count-plugin')
const read = (...path) => readFileSync(join(...path), 'utf8')
const [dsh] = CURRENT.command()

async function modelFor(t, replies) {
  const model = await startScriptedModel(agents(replies))
  t.after(model.close)
  return { DEEPSEEK_API_KEY: 'dummy', DEEPSEEK_BASE_URL: model.url, CI: undefined }
}

/** Stands for `npm install`, and gives the function that runs `npm test` there. */
function installIn(cwd) {
  mkdirSync(join(cwd, 'node_modules'))
  symlinkSync(projectRoot, join(cwd, 'node_modules', 'dsh-retake'), 'junction')
  const PATH = [sandboxedNodeFolder(), process.env.PATH].join(delimiter)
  return async (env, command = 'npm test') => {
    const { code, stdout, stderr } = await run(command.split(' '), { cwd, env: { PATH, RETAKE_DSH: dsh, ...env } })
    return { code, said: stdout + stderr }
  }
}

test("the example plugin passes its workflow's test step, and an update mends a reworded tool", async () => {
  const cwd = tempDir()
  cpSync(example, cwd, { recursive: true })
  const npmTest = installIn(cwd)
  const [, lastStep] = [...read(cwd, '.github', 'workflows', 'test.yml').matchAll(/run: (.*)/g)].at(-1)
  const inCi = () => npmTest({ CI: 'true', GITHUB_ACTIONS: 'true' }, lastStep)
  const passed = await inCi()
  assert.equal(passed.code, 0, passed.said)
  assert.match(passed.said, /pass 1/)

  writeFileSync(join(cwd, 'index.js'), read(cwd, 'index.js').replace('Counts the words', 'Tells how many words are'))
  assert.match((await inCi()).said, /the schema of tool "word_count" differs[^]*RETAKE_MODE=update/)
  assert.match((await npmTest({ RETAKE_MODE: 'update' })).said, /changed: .*"word_count" differs[^]*pass 1/)
  assert.equal((await inCi()).code, 0)
})

test('the files of the guide record, and then pass offline', async t => {
  const blocks = read(projectRoot, 'docs', 'testing-plugins.md').matchAll(/^`([\w./-]+)`:\n\n```\w+\n([^]*?)^```/gm)
  const cwd = tempDir(Object.fromEntries([...blocks].map(([, name, text]) => [name, text])))
  const npmTest = installIn(cwd)
  const counts = [call('word_count', { text: 'the fog comes and goes' }), '5']
  const env = await modelFor(t, { 'Count the words in "the fog comes and goes".': counts })
  for (const mode of [{ ...env, RETAKE_MODE: 'auto' }, { CI: 'true' }]) {
    const { code, said } = await npmTest(mode)
    assert.equal(code, 0, said)
    assert.match(said, /pass 1/)
  }
})

test('a plugin gets its dependencies, and fails the test if its package would not load', async t => {
  const manifest = JSON.parse(read(example, 'package.json'))
  const plugin = more =>
    tempDir({
      'package.json': JSON.stringify({ ...manifest, dependencies: { helper: '*' }, ...more }),
      'cordis.patch.yml': read(example, 'cordis.patch.yml'),
      'index.js': `import 'helper'\nimport './lib/part.js'\n${read(example, 'index.js')}`,
      'lib/part.js': '',
      'node_modules/helper/package.json': '{ "name": "helper" }',
      'node_modules/helper/index.js': '',
    })
  const env = await modelFor(t, { 'Count.': [call('word_count', { text: 'a b' }), 'two'] })
  const options = { dsh, env, mode: 'record', task: 'Count.', cassette: newCassette() }
  await assert.rejects(runAgent({ ...options, plugins: [plugin()] }), { code: 'ROW_FAILED', message: /word-count/ })
  const files = [...manifest.files, 'lib']
  await assert.rejects(runAgent({ ...options, plugins: [plugin({ files, engines: { dsh: '<0.0.1' } })] }), {
    code: 'ROW_FAILED',
    message: /did not load the bundle dsh-word-count/,
  })
  assert.ok(!existsSync(options.cassette))
  assert.equal((await runAgent({ ...options, plugins: [plugin({ files })] })).toolCalls[0].result, '2 words')
})

test('git and setup prepare the copy, and leave alone the repository that a fixture points at', async t => {
  const own = tempRepo({ 'own.txt': '' })
  const fixture = tempDir({ 'a.txt': 'one\n', '.git': `gitdir: ${join(own, '.git')}\n` })
  const command = 'git status --short; git log --format=%s; git commit -qam more && echo committed'
  const env = await modelFor(t, { 'Look.': [bash(command), 'seen'] })
  const { toolCalls, changedFiles } = await runAgent({
    dsh,
    env: { ...env, DSH_PERMISSION_MODE: 'danger-full-access' },
    mode: 'record',
    task: 'Look.',
    cassette: newCassette(),
    fixture,
    git: true,
    setup: async workspace => writeFileSync(join(workspace, 'a.txt'), 'two\n'),
  })
  assert.equal(toolCalls[0].result, ' M a.txt\nAdd the fixture\ncommitted\n')
  assert.deepEqual(changedFiles, [])
  assert.equal(git(own, 'log', '--format=%s'), 'initial\n')
})

/** The SDK, installed once under target/, and the wheel of the host that it starts. */
async function pythonPath() {
  const sdk = join(projectRoot, 'target', 'python-sdk-0.2.1rc2')
  if (!existsSync(sdk)) {
    const staging = mkdtempSync(`${sdk}-`)
    for (const wanted of [['--no-deps', 'deepseek-harness-sdk==0.2.1rc2'], ['pydantic==2.13.4']]) {
      const { code, stderr } = await run(['python3', '-m', 'pip', 'install', '--quiet', '--target', staging, ...wanted])
      assert.equal(code, 0, stderr)
    }
    renameSync(staging, sdk)
  }
  return [sdk, dirname(dirname(dirname(dsh)))].join(delimiter)
}

test('a program that uses the Python SDK records and replays', async t => {
  const PYTHONPATH = await pythonPath()
  const script = agents({
    'Write hello to greeting.txt.': [call('write', { file_path: 'greeting.txt', content: 'hello' }), 'written'],
  })
  const file = newCassette()
  const program = ['python3', join(projectRoot, 'examples', 'python-sdk', 'agent.py')]
  for (const [verb, options] of [
    ['record', { script }],
    ['replay', {}],
  ]) {
    const { host, cwd, env } = await machine(t, options)
    await host.boot('sdk')
    assertPassed(await retake([verb, file, '--', ...program], { cwd, env: { ...env, PYTHONPATH } }), 'written')
    assert.equal(read(cwd, 'greeting.txt'), 'hello')
  }
})
