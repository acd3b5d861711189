import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { test } from 'node:test'
import { loadCassette } from 'dsh-retake/cassette/format'
import { tempDir } from '../support/files.ts'
import { startHeadless } from '../support/headless-driver.ts'
import { createHost } from '../support/host.ts'
import { call } from '../support/scripted-model.ts'
import { startWeb } from '../support/web-driver.ts'
import { newFile, written } from './rig.mjs'

const row = config => [
  { id: 'subagent-cassette', config: { routeSubagentTool: true, ...config } },
  { id: 'subagent', config: { maxDepth: 3 } },
]

/** The parent delegates the words after "Delegate", and the child "outer" delegates again. */
async function delegatingHost(t) {
  const asked = []
  const host = await createHost(({ userTexts, toolResults }) => {
    const task = userTexts.find(text => /^(Delegate|Idle|private)/.test(text))
    asked.push(task)
    const next = task === 'private outer' ? 'inner' : /^Delegate (\w+)/.exec(task)?.[1]
    if (!next) return `answer to ${task.split(' ').at(-1)}`
    return toolResults.length === 0
      ? call('subagent', { description: next, prompt: `private ${next}` })
      : `heard ${userTexts.findLast(text => /^(heard|answer)/.test(text))}`
  })
  t.after(host.close)
  return { host, childRequests: () => asked.splice(0).filter(task => task.startsWith('private')).length }
}

test('headless: the stock tool records through spawn and replays with no child; a miss or a leftover fails the run', async t => {
  const { host, childRequests } = await delegatingHost(t)
  const [cwd, file] = [tempDir(), newFile()]
  const answered = { code: 0, stdout: 'heard heard answer to inner\n', stderr: '' }

  assert.deepEqual(await host.headless('Delegate outer', { cwd, patch: row({ mode: 'record', file }) }), answered)
  const [inner, outer] = (await loadCassette(file)).interactions
  assert.deepEqual(
    [childRequests(), inner.parentKey, outer.request.metadata.maxDepth, existsSync(`${file}.writer.lock`)],
    [3, outer.callKey, 3, false],
  )

  const patch = row({ mode: 'replay', file })
  assert.deepEqual(await host.headless('Delegate outer', { cwd, patch }), answered)

  const missed = await host.headless('Delegate other', {
    cwd,
    patch: row({ mode: 'replay', file, assertConsumed: false }),
  })
  assert.equal(missed.code, 1)
  assert.match(missed.stderr, /^dsh-retake: CASSETTE_MISMATCH: .*label "other" \(request-changed\).*\n$/)
  assert.doesNotMatch(missed.stderr, /private/)

  const idle = await host.headless('Idle', { cwd, patch })
  assert.equal(idle.code, 1)
  assert.match(idle.stderr, /2 cassette interaction\(s\) were not consumed/)
  assert.equal(childRequests(), 0)
})

test("headless: a tool row that names the provider finds it in the first turn, and the routed tool keeps its row's restrictions", async t => {
  const { host } = await delegatingHost(t)
  const [cwd, file] = [tempDir(), newFile()]
  const tool = config => ({
    id: 'tool-subagent',
    config: { toolName: 'subagent', maxDepth: 2, agentOptions: { maxTokens: 1000 }, ...config },
  })
  const recorded = await host.headless('Delegate leaf', {
    cwd,
    patch: [...row({ file, routeSubagentTool: false }), tool({ provider: 'cassette' })],
  })
  assert.deepEqual(recorded, { code: 0, stdout: 'heard answer to leaf\n', stderr: '' })
  assert.deepEqual(
    await host.headless('Delegate leaf', {
      cwd,
      patch: [...row({ mode: 'replay', file }), tool({ provider: 'spawn' })],
    }),
    recorded,
  )
})

test('headless: as many children as the host allows record at once, in their own folders, and a call that makes a choice fails the run', async t => {
  const help = args => ({ name: 'subagent', args: { description: 'help', prompt: 'Help', ...args } })
  const folders = [...'abcdefgh']
  const calls = {
    Many: folders.map(cwd => help({ cwd })),
    Swapped: folders.map(() => help({ cwd: 'a' })),
    Picky: [help({ model: 'other' })],
  }
  const host = await createHost(({ userTexts, toolResults }) => {
    if (userTexts.includes('Help')) return `in ${/directory: ".*\/(.)"/.exec(userTexts.join())[1]}`
    return toolResults.length === 0
      ? { toolCalls: calls[userTexts[0]] }
      : userTexts
          .filter(text => text.startsWith('in '))
          .toSorted()
          .join()
  })
  t.after(host.close)
  const [cwd, file] = [tempDir(Object.fromEntries(folders.map(name => [`${name}/file`, '']))), newFile()]
  for (const mode of ['record', 'replay']) {
    const stdout = `${folders.map(name => `in ${name}`)}\n`
    assert.deepEqual(await host.headless('Many', { cwd, patch: row({ mode, file }) }), { code: 0, stdout, stderr: '' })
  }
  assert.equal((await host.headless('Swapped', { cwd, patch: row({ mode: 'replay', file }) })).code, 1)
  const picky = await host.headless('Picky', { cwd, patch: row({ mode: 'record', file: newFile() }) })
  assert.equal(picky.code, 1)
  assert.match(picky.stderr, /INVALID_CONFIG: .*argument model/)
})

test('a fork replays though the turns that it inherits name an earlier child', async t => {
  const host = await createHost(({ userTexts, toolResults }) => {
    if (userTexts.includes('Part 2')) return 'did part 2'
    if (userTexts.includes('Part 1')) return 'did part 1'
    const turn = userTexts.filter(text => text === 'Go').length
    return toolResults.length < turn
      ? call(turn === 1 ? 'subagent' : 'subagent_fork', { description: 'help', prompt: `Part ${turn}` })
      : 'done'
  })
  t.after(host.close)
  const [cwd, file] = [tempDir(), newFile()]
  for (const mode of ['record', 'replay']) {
    const patch = [
      ...row({ mode, file, upstreamProvider: 'fork' }),
      { id: 'tool-subagent-fork', config: { provider: 'cassette', toolName: 'subagent_fork' } },
    ]
    const driver = await startHeadless(host, { patch })
    t.after(driver.stop)
    const session = await driver.openSession(cwd)
    for (const prompt of ['Go', 'Go']) await driver.prompt(session, prompt)
    assert.match(JSON.stringify(await driver.history(session)), /did part 2/)
    const { code, stderr } = await driver.stop()
    assert.deepEqual([code, stderr], [0, ''], mode)
  }
})

test('headless: an upstream that never comes is named', async t => {
  const { host } = await delegatingHost(t)
  const file = newFile()
  const { code, stdout, stderr } = await host.headless('Idle', {
    cwd: tempDir(),
    patch: row({ file, upstreamProvider: 'absent' }),
  })
  assert.deepEqual([code, stdout, existsSync(file)], [1, 'answer to Idle\n', false])
  assert.match(stderr, /NO_UPSTREAM: upstream subagent provider "absent" was never registered/)
})

test('headless: a cassette that cannot be opened fails the run before the model is asked, and says what to do', async t => {
  const { host } = await delegatingHost(t)
  const mistakes = [
    [{ mode: 'replay', file: newFile() }, /cannot read cassette .*record it first/],
    [{ mode: 'record', file: written('kept') }, /cannot open cassette .*writeMode: truncate/],
  ]
  for (const [config, advice] of mistakes) {
    const { code, stdout, stderr } = await host.headless('Idle', { cwd: tempDir(), patch: row(config) })
    assert.deepEqual([code, stdout.trim(), stderr.trimEnd().split('\n').length], [1, '', 2], stderr)
    assert.match(stderr, advice)
  }
  assert.deepEqual([...host.model.requests, ...host.model.titleRequests], [])
})

test('web: the same setting records and replays the tool of the preset', async t => {
  const { host, childRequests } = await delegatingHost(t)
  const [cwd, file] = [tempDir(), newFile()]
  for (const [mode, expectedRequests] of [
    ['record', 3],
    ['replay', 0],
  ]) {
    const web = await startWeb(host, { patch: row({ mode, file }) })
    t.after(web.stop)
    const session = await web.openSession(cwd)
    await web.prompt(session, 'Delegate outer')
    assert.match(JSON.stringify(await web.history(session)), /heard heard answer to inner/)
    const { code, stderr } = await web.stop()
    assert.deepEqual([code, stderr, childRequests()], [0, '', expectedRequests], mode)
  }
})
