import assert from 'node:assert/strict'
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { test } from 'node:test'
import { runAgent } from 'dsh-retake/testing'
import { projectRoot, tempDir } from '../support/files.ts'
import { run, sealedEnv } from '../support/programs.ts'
import { CURRENT, sandboxedNodeFolder } from '../support/releases.ts'
import { startScriptedModel } from '../support/scripted-model.ts'
import { agents, bash, newCassette } from './rig.mjs'

process.env.RETAKE_DSH = sealedEnv.RETAKE_DSH = CURRENT.command()[0]

const example = join(projectRoot, 'examples', 'fix-a-test')

test('the example passes under node:test and vitest at once, and leaves nothing behind', async () => {
  const temp = tempDir()
  const before = readFileSync(join(example, 'project', 'total.js'), 'utf8')
  const vitest = join(projectRoot, 'node_modules', 'vitest', 'vitest.mjs')
  const options = {
    cwd: projectRoot,
    env: { PATH: [sandboxedNodeFolder(), process.env.PATH].join(delimiter), TMPDIR: temp, CI: 'true', NO_COLOR: '1' },
  }
  const [node, vite] = await Promise.all([
    run([process.execPath, '--test', '--test-reporter=tap', join(example, 'agent.node.test.mjs')], options),
    run([process.execPath, vitest, 'run', '--no-cache', '--dir', example, 'agent.vitest'], options),
  ])
  assert.match(node.stdout, /^# pass 1\n# fail 0$/m)
  assert.match(vite.stdout, /Tests {2}1 passed \(1\)/, vite.stderr)
  assert.deepEqual([node.code, vite.code], [0, 0])
  assert.equal(readFileSync(join(example, 'project', 'total.js'), 'utf8'), before)
  assert.deepEqual(
    readdirSync(temp).filter(name => name.startsWith('retake-')),
    [],
  )
})

test('runAgent records when asked, reports changes, and rejects a replay that differs', async t => {
  const command = 'cat input.txt; rm gone.txt; mkdir sub; echo new > sub/new.txt; chmod +x run.sh'
  const model = await startScriptedModel(
    agents({ 'Tidy.': [bash(command), 'tidied'], 'Fail.': [{ status: 400, error: 'no' }], '- Rest.': ['rested'] }),
  )
  t.after(model.close)
  const env = { DEEPSEEK_API_KEY: 'dummy', DEEPSEEK_BASE_URL: model.url, CI: undefined }
  const fixture = input => tempDir({ 'input.txt': input, 'gone.txt': '', 'run.sh': 'true' })
  const options = { cassette: newCassette(), task: 'Tidy.', env }

  await assert.rejects(runAgent(options), { code: 'CASSETTE_MISSING', message: /RETAKE_MODE=auto/ })
  const recorded = await runAgent({ ...options, mode: 'auto', fixture: fixture('one') })
  assert.deepEqual(recorded, {
    answer: 'tidied',
    toolCalls: [
      { agent: 'main', name: 'bash', arguments: { command, description: 'Run it' }, result: 'one', isError: false },
    ],
    changedFiles: [
      { path: 'gone.txt', change: 'deleted' },
      { path: 'run.sh', change: 'modified', text: 'true' },
      { path: 'sub/new.txt', change: 'added', text: 'new\n' },
    ],
    warnings: [],
    workspace: recorded.workspace,
  })
  assert.ok(!existsSync(recorded.workspace))

  await assert.rejects(
    runAgent({ ...options, mode: 'auto', fixture: fixture('two'), showDiff: false }),
    ({ code, message, details }) => {
      const { advice, ...place } = details
      assert.equal(code, 'CASSETTE_MISMATCH')
      assert.match(message, /step 2: the result of tool call call_1/)
      assert.match(advice, /RETAKE_MODE=update/)
      assert.deepEqual(place, {
        cassette: options.cassette,
        agent: 'main',
        step: 2,
        part: 'result',
        name: 'bash',
        callId: 'call_1',
        arguments: { command, description: 'Run it' },
        actual: 'two',
      })
      return true
    },
  )
  await assert.rejects(
    runAgent({ ...options, fixture: fixture('two'), env: { ...env, CI: 'true' } }),
    ({ details }) => {
      assert.deepEqual([details.step, details.actual], [2, undefined])
      return true
    },
  )
  const loose = await runAgent({ ...options, fixture: fixture('two'), match: 'loose', keepWorkspace: true })
  t.after(() => rmSync(dirname(loose.workspace), { recursive: true }))
  assert.match(loose.warnings.join('|'), /^drift: agent main, step 2: [^|]*$/)
  assert.ok(existsSync(join(loose.workspace, 'sub', 'new.txt')))
  assert.equal(model.requests.length, 2)

  await assert.rejects(runAgent({ cassette: newCassette(), task: 'Fail.', mode: 'record', env }), {
    code: 'AGENT_FAILED',
  })

  // A task that reads as an option, and a cassette that comes to be inside the fixture.
  const project = tempDir()
  const idle = await runAgent({
    cassette: join(project, 'run.cassette.jsonl'),
    fixture: project,
    task: '- Rest.',
    mode: 'record',
    env,
  })
  assert.deepEqual([idle.answer, idle.changedFiles], ['rested', []])
})

test('runAgent passes on why the plugin under test did not load', async () => {
  const row = join(
    tempDir({ 'row.mjs': "export function apply() { throw new Error('the plugin under test broke') }" }),
    'row.mjs',
  )
  const options = {
    cassette: join(example, 'fix.cassette.jsonl'),
    task: 'Fix the failing test.',
    patch: [{ insert: [{ id: 'broken', name: row }] }],
  }
  await assert.rejects(runAgent(options), { code: 'ROW_FAILED', message: /the plugin under test broke/ })
})

test('runAgent takes the dsh on PATH in a project that has none, and says what to do without one', async () => {
  const cwd = tempDir()
  const shipped = readdirSync(projectRoot).filter(name =>
    /^(dist|package\.json|cordis\.patch\.yml|retake\..*\.node)$/.test(name),
  )
  for (const name of shipped)
    cpSync(join(projectRoot, name), join(cwd, 'node_modules', 'dsh-retake', name), { recursive: true })
  cpSync(example, cwd, { recursive: true })
  const bin = tempDir()
  const env = { RETAKE_DSH: undefined, PATH: [bin, sandboxedNodeFolder(), '/usr/bin', '/bin'].join(delimiter) }
  const runTest = () => run([process.execPath, '--test', 'agent.node.test.mjs'], { cwd, env })
  assert.match((await runTest()).stdout, /put dsh on PATH[^]*CASSETTE_NO_HOST/)
  symlinkSync(CURRENT.command()[0], join(bin, 'dsh'))
  const { code, stdout } = await runTest()
  assert.equal(code, 0, stdout)
})

test('runAgent refuses bad options before it starts anything', async () => {
  const good = { cassette: newCassette(), task: 'Go.' }
  await assert.rejects(runAgent({ ...good, mode: 'live' }), { code: 'INVALID_ARGUMENT' })
  await assert.rejects(runAgent({ ...good, dsh: [] }), { code: 'INVALID_ARGUMENT' })
  for (const bad of [
    { plugins: '.' },
    { plugins: [tempDir({ 'package.json': '{}' })] },
    { setup: 'x' },
    { liveFrom: 0 },
  ])
    await assert.rejects(runAgent({ ...good, ...bad }), { code: 'INVALID_ARGUMENT' })
  await assert.rejects(runAgent({ ...good, plugins: [join(tempDir(), 'none')] }), { code: 'NOT_FOUND' })
  await assert.rejects(runAgent({ ...good, task: '' }), { code: 'INVALID_ARGUMENT' })
  await assert.rejects(runAgent({ task: 'Go.' }), { code: 'INVALID_ARGUMENT' })
  await assert.rejects(runAgent({ ...good, fixture: join(tempDir(), 'none') }), { code: 'NOT_FOUND' })
})
