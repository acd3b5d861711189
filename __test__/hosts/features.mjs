// One test of each feature, which runs on every release of the host.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { describe, test } from 'node:test'
import { loadCassette } from 'dsh-retake/cassette/format'
import { runAgent } from 'dsh-retake/testing'
import { bash, childOf, idOf, startRig, write } from '../rewind/rig.mjs'
import { approve } from '../support/driver.ts'
import { tempDir } from '../support/files.ts'
import { createHost } from '../support/host.ts'
import { git, retake } from '../support/programs.ts'
import { call, startScriptedModel } from '../support/scripted-model.ts'
import { startWeb } from '../support/web-driver.ts'
import { agents, assertFailed, assertPassed, machine, newCassette } from '../replay/rig.mjs'
import { eventually, needsBrowser, openTab, startSite, texts } from '../web/browser.ts'

const BUGGY = { 'add.cjs': 'exports.add = (a, b) => a - b\n' }
const FIXED = 'exports.add = (a, b) => a + b\n'
const TEST = "require('node:test')('adds', () => require('node:assert').equal(require('./add.cjs').add(2, 3), 5))\n"

export function testEveryFeature(release) {
  describe(`DSH ${release.version}`, () => {
    test('/rewind restores and forks, and its children work after a restart', t => rewinds(t, release))
    test('the tab opens on the workspace of the open session', needsBrowser, t => showsTab(t, release))
    test('a run with a proof, a checkpoint and a background job records and replays', t => replays(t, release))
    test('subagent calls record and replay, and a miss fails the run', t => replaysSubagents(t, release))
    test('runAgent records and replays with a named host', t => runsAgent(t, release))
    test('the doctor passes a sound profile; a bad setting fails it, and stops the agent', t => diagnoses(t, release))
  })
}

async function rewinds(t, release) {
  const rig = await startRig(startWeb, {}, release)
  t.after(rig.close)
  const lastPrompts = () => rig.host.model.requests.at(-1).userTexts.join('\n')
  const session = await rig.open({ 'a.txt': 'one\n' })
  // The second prompt is queued while the first turn runs, so its place in the log is inside that turn.
  const queueSecond = async () => {
    await rig.driver.request('session/prompt', {
      sessionId: session.id,
      mode: 'queue',
      content: [{ type: 'text', text: 'Spoil it' }],
    })
    return write('b.txt', 'b\n')
  }
  await session.turns(2, 'Write a file', queueSecond, 'written', bash('echo two > a.txt'))
  const [first, second] = (await session.rows()).filter(row => / · (write|bash)/.test(row)).map(idOf)

  const { text: found } = await session.ok('/rewind bisect grep -qx one a.txt')
  assert.match(found, /call: bash echo two > a\.txt[^]*a\.txt \(\+1 -1\)/)

  const child = rig.attach(childOf(await session.ok(`/rewind ${second}`, approve)), session.cwd)
  assert.equal(session.read('a.txt'), 'one\n')
  await child.turn('Do better', bash('echo three > a.txt'))
  assert.match(lastPrompts(), /Write a file.*rewound.*Do better/s)
  assert.doesNotMatch(lastPrompts(), /Spoil it/)

  const fresh = rig.attach(childOf(await session.ok(`/rewind ${first}`, approve)), session.cwd)
  assert.equal(session.read('a.txt'), 'one\n')
  await fresh.ok('/rewind undo', approve)
  assert.equal(session.read('a.txt'), 'three\n')
  await fresh.turn('From the top', 'ready')
  assert.match(lastPrompts(), /rewound/)
  assert.doesNotMatch(lastPrompts(), /Write a file/)

  await rig.configure({ listLimit: 1 })
  assert.equal((await rig.restart()).stderr, '')
  assert.equal((await session.rows()).length, 1)
  await fresh.turn('Still there?')
  assert.match(lastPrompts(), /From the top.*Still there/s)
  await child.turn('And you?')
  const again = rig.attach(childOf(await session.ok(`/rewind ${second}`, approve)), session.cwd)
  await again.turn('Once more')
  assert.match(lastPrompts(), /Write a file.*rewound.*Once more/s)
  assert.doesNotMatch(lastPrompts(), /Spoil it/)
}

async function showsTab(t, release) {
  const site = await startSite(({ toolResults }) => [bash('echo two > a.txt'), 'done'][toolResults.length], {}, release)
  t.after(site.close)
  // The tab lists workspaces in the order of their paths.
  const [other, root] = [tempDir({ 'a.txt': 'other\n' }), tempDir({ 'a.txt': 'one\n' })].toSorted()
  for (const [folder, title] of [
    [other, 'Elsewhere'],
    [root, 'Right here'],
  ]) {
    const sessionId = await site.web.openSession(folder)
    await site.web.prompt(sessionId, 'Change it')
    await site.web.request('session/rename', { sessionId, title })
  }
  const page = await site.visit()
  await page.getByText('Right here').first().click()
  const tab = await openTab(page, release)
  await eventually(() => tab.getByLabel('Workspace').inputValue().then(basename), basename(root))
  await eventually(() => texts(tab.locator('.rt-session h3 .rt-tag')), ['Current'])
  await tab.locator('.rt-step', { hasText: 'echo two' }).click()
  await tab.locator('.rt-lines', { hasText: 'two' }).waitFor()
}

async function replays(t, release) {
  const jobIn = ({ toolResults }) => /background job (\S+)/.exec(toolResults.join('\n'))[1]
  const script = agents({
    'Fix it.': [
      call('checkpoint', { note: 'before' }),
      call('bash', {
        command: 'until [ -e add.test.cjs ]; do sleep 0.05; done; echo built',
        description: 'Build',
        run_in_background: true,
      }),
      write('add.test.cjs', TEST),
      bash(`echo '${FIXED.trim()}' > add.cjs`),
      call('repro_run', { command: ['node', '--test'], repeat: 1 }),
      request => call('job_output', { job_id: jobIn(request), wait: true }),
      ({ toolResults }) => `${toolResults[4].split(':')[0]}, ${/built/.exec(toolResults[5])}`,
    ],
  })
  async function repository(options) {
    const made = await machine(t, { files: BUGGY, release, ...options })
    for (const command of [
      ['init', '-q'],
      ['add', '-A'],
      ['commit', '-qm', 'initial'],
    ])
      git(made.cwd, ...command)
    return made
  }
  const file = newCassette()
  assertPassed(
    await (await repository({ script })).record(file, 'Fix it.', { flags: ['--request-storage', 'full'] }),
    'proven, built',
  )
  const there = await repository({ folder: 'elsewhere' })
  assertPassed(await there.replay(file, 'Fix it.', { flags: ['--show-diff'] }), 'proven, built')
  assert.equal(there.read('add.cjs'), FIXED)

  const blocked = await repository({ files: { ...BUGGY, 'add.test.cjs': 'not read first' } })
  assertFailed(await blocked.replay(file, 'Fix it.'), 2, /CASSETTE_MISMATCH/)
}

async function replaysSubagents(t, release) {
  let childRequests = 0
  const host = await createHost(({ transcript, userTexts, toolResults }) => {
    if (userTexts.includes('Review it')) return `finding ${++childRequests}`
    const [, tool, label] = /^Use (\w+) for (\w+)/m.exec(userTexts.join('\n'))
    if (toolResults.length === 0) return call(tool, { description: label, prompt: 'Review it' })
    return `heard ${/finding \d/.exec(transcript.map(({ text }) => text).join('\n'))}`
  }, release)
  t.after(host.close)
  const cwd = tempDir()
  const routed = config => [{ id: 'subagent-cassette', config: { routeSubagentTool: true, ...config } }]

  const file = newCassette()
  const answered = { code: 0, stdout: 'heard finding 1\n', stderr: '' }
  assert.deepEqual(
    await host.headless('Use subagent for review', { cwd, patch: routed({ mode: 'record', file }) }),
    answered,
  )
  const { header, interactions } = await loadCassette(file)
  assert.deepEqual(
    [header.version, interactions.map(({ outcome }) => outcome.result.output)],
    [1, [[{ type: 'text', text: 'finding 1' }]]],
  )
  assert.deepEqual(
    await host.headless('Use subagent for review', { cwd, patch: routed({ mode: 'replay', file }) }),
    answered,
  )
  assertFailed(
    await host.headless('Use subagent for other', { cwd, patch: routed({ mode: 'replay', file }) }),
    1,
    /CASSETTE_MISMATCH/,
  )

  // A fork's fingerprint covers what it inherits, for which the host's own package is loaded.
  const forks = newCassette()
  const forked = mode => [
    { id: 'subagent-cassette', config: { mode, file: forks, upstreamProvider: 'fork' } },
    { id: 'tool-subagent-fork', config: { provider: 'cassette', toolName: 'subagent_fork' } },
  ]
  for (const mode of ['record', 'replay']) {
    const finished = await host.headless('Use subagent_fork for review', { cwd, patch: forked(mode) })
    assert.deepEqual(finished, { code: 0, stdout: 'heard finding 2\n', stderr: '' })
  }
  assert.equal(childRequests, 2)
}

async function runsAgent(t, release) {
  const model = await startScriptedModel(({ toolResults }) => [write('note.txt', 'hello'), 'noted'][toolResults.length])
  t.after(model.close)
  const env = { DEEPSEEK_API_KEY: 'dummy', DEEPSEEK_BASE_URL: model.url }
  const options = {
    dsh: release.command(),
    patch: release.patch('headless'),
    cassette: newCassette(),
    task: 'Take a note.',
    env,
  }
  for (const mode of ['record', 'replay']) {
    const { answer, changedFiles, toolCalls } = await runAgent({ ...options, mode })
    assert.deepEqual(
      [answer, changedFiles, toolCalls.length],
      ['noted', [{ path: 'note.txt', change: 'added', text: 'hello' }], 1],
    )
  }
  assert.equal(model.requests.length, 2)
  assert.equal(JSON.parse(readFileSync(options.cassette, 'utf8').split('\n')[0]).hostVersion, release.version)
}

async function diagnoses(t, release) {
  const host = await createHost(() => 'done', release)
  t.after(host.close)
  await host.boot('headless')
  const cwd = tempDir({ 'a.txt': 'a' })
  const doctor = () => retake(['doctor', ...release.command().flatMap(word => ['--dsh', word])], { cwd, env: host.env })
  const sound = await doctor()
  assert.equal(sound.code, 0, sound.stdout)
  assert.match(
    sound.stdout,
    new RegExp(
      `DSH ${release.version}\n.*accepts dsh-retake[^]*rows that load: .*checkpoint-rewind[^]*is protected in headless`,
    ),
  )

  host.patchHome([{ id: 'checkpoint-rewind', config: { listLimit: 0 } }])
  const unsound = await doctor()
  assert.equal(unsound.code, 2, unsound.stdout)
  assert.match(unsound.stdout, /FAIL .*listLimit.*\n +Correct [^]*is not protected/)
  assertFailed(await host.headless('Work.', { cwd }), 1, /listLimit/)
  assert.deepEqual([...host.model.requests, ...host.model.titleRequests], [])
  assert.equal(readFileSync(join(cwd, 'a.txt'), 'utf8'), 'a')
}
