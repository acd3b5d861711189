// The profiles that programs drive, with JSON-RPC on standard input and output.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { test } from 'node:test'
import { write } from '../rewind/rig.mjs'
import { tempDir } from '../support/files.ts'
import { createHost } from '../support/host.ts'
import { finished, retake, retakeBin, sealedEnv } from '../support/programs.ts'
import { CURRENT, PREVIOUS } from '../support/releases.ts'
import { call } from '../support/scripted-model.ts'
import { newCassette } from '../replay/rig.mjs'

function startServer([program, ...args], { cwd, env }) {
  const child = spawn(program, args, { cwd, env: { ...sealedEnv, ...env }, timeout: 300_000, killSignal: 'SIGKILL' })
  const exited = finished(child)
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]()
  async function until(isWanted) {
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const message = JSON.parse(line.value)
      assert.ifError(message.error)
      if (isWanted(message)) return message
    }
    assert.fail(`the host ended: ${(await exited).stderr}`)
  }
  let lastId = 0
  const send = (method, params) =>
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++lastId, method, params })}\n`)
  async function request(method, params) {
    send(method, params)
    const { result } = await until(({ id, method: asked }) => id === lastId && !asked)
    return result
  }
  return { send, request, until, end: () => (child.stdin.end(), exited) }
}

const prompt = [{ type: 'text', text: 'Change it.' }]

async function driveSdk({ send, request, until, end }, cwd) {
  await request('initialize', { cwd, provider: 'deepseek-official', model: 'deepseek-flash' })
  send('session/prompt', { sessionId: `session-${randomUUID()}`, contentBlocks: prompt })
  await until(({ params }) => params?.event?.type === 'turn/end')
  await request('shutdown', {})
  return end()
}

async function driveAcp({ request, end }, cwd) {
  await request('initialize', { protocolVersion: 1, clientCapabilities: {} })
  const { sessionId } = await request('session/new', { cwd, mcpServers: [] })
  await request('session/prompt', { sessionId, prompt })
  return end()
}

const steps = [call('read', { file_path: 'a.txt' }), write('a.txt', 'two'), 'done']

for (const release of [CURRENT, PREVIOUS]) {
  for (const [profile, drive] of [
    ['sdk', driveSdk],
    ['acp', driveAcp],
  ]) {
    test(`DSH ${release.version}, ${profile}: a run is checkpointed, recorded and replayed`, async t => {
      const host = await createHost(({ toolResults }) => steps[toolResults.length], release)
      t.after(host.close)
      const file = newCassette()
      for (const verb of ['record', 'replay']) {
        const options = { cwd: tempDir({ 'a.txt': 'one' }), env: host.env }
        const read = () => readFileSync(join(options.cwd, 'a.txt'), 'utf8')
        const server = startServer(
          [process.execPath, retakeBin, verb, file, '--', ...(await host.boot(profile))],
          options,
        )
        const { code, stderr } = await drive(server, options.cwd)
        assert.deepEqual([code, read(), host.model.requests.length], [0, 'two', steps.length], stderr)
        assert.match(stderr, new RegExp(`^retake: ${verb}ed \\d model calls .*\n$`))

        const [oldest] = JSON.parse((await retake(['checkpoint', 'list', '--json'], options)).stdout)
        await retake(['checkpoint', 'restore', oldest.id, '--yes'], options)
        assert.equal(read(), 'one')
      }
    })
  }

  test(`DSH ${release.version}, sdk-minimal: it boots without a warning and takes checkpoints, but cannot pretend to record subagents`, async t => {
    const host = await createHost(() => 'done', release)
    t.after(host.close)
    const options = { cwd: tempDir({ 'a.txt': 'one' }), env: host.env }
    const { code, stderr } = await driveSdk(startServer(await host.boot('sdk-minimal'), options), options.cwd)
    assert.deepEqual([code, stderr], [0, ''])
    assert.equal(JSON.parse((await retake(['checkpoint', 'list', '--json'], options)).stdout).length, 1)

    const patch = [{ id: 'subagent-cassette', config: { mode: 'record', file: newCassette() } }]
    const asked = await driveSdk(startServer(await host.boot('sdk-minimal', patch), options), options.cwd)
    assert.equal(asked.code, 1)
    assert.match(asked.stderr, /NO_UPSTREAM: this profile has no subagents/)
  })
}
