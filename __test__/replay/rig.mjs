// Records on one made-up machine and replays on another.
import assert from 'node:assert/strict'
import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fixtures, tempDir, visibleTempDir, writeFiles } from '../support/files.ts'
import { createHost, patchArgs } from '../support/host.ts'
import { retake } from '../support/programs.ts'
import { call } from '../support/scripted-model.ts'

export const bash = (command, more) => call('bash', { command, description: 'Run it', ...more })
export const newCassette = () => join(tempDir(), 'run.cassette.jsonl')
export const released = join(fixtures, 'tape', 'format-2.cassette.jsonl')
export const recordsOf = file =>
  readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map(line => JSON.parse(line))

/** As the last of an agent's replies, it also answers each notice that wakes the agent again. */
export const always = reply => ({ always: reply })

/** A script that gives each agent, known by its prompt, its list of replies. A reply may be a function of the request. */
export function agents(replies) {
  const steps = new Map()
  return request => {
    const name = request.userTexts.findLast(text => text in replies)
    const step = steps.get(request.sessionId) ?? 0
    steps.set(request.sessionId, step + 1)
    const { always: final } = replies[name].at(-1)
    const reply = final && step >= replies[name].length - 1 ? final : replies[name][step]
    return typeof reply === 'function' ? reply(request) : reply
  }
}

/** A workspace, a home, a temp folder and a host of its own. With no script, it has no key and its model must stay idle. */
export async function machine(t, { script, files = {}, folder = 'project', release } = {}) {
  const host = await createHost(script ?? (() => undefined), release)
  t.after(host.close)
  const root = visibleTempDir()
  const [cwd, home, temp] = [folder, 'home', 'temp'].map(name => join(root, name))
  for (const path of [cwd, home, temp]) mkdirSync(path)
  writeFiles(cwd, files)
  const env = { ...host.env, HOME: home, TMPDIR: temp, ...(!script && { DEEPSEEK_API_KEY: undefined }) }
  const boot = await host.boot('headless')
  const dsh = (task, patch) => [...boot, ...patchArgs(patch), task]

  async function wrap(verb, file, task, { flags = [], patch, env: more } = {}) {
    const finished = await retake([verb, file, ...flags, '--', ...dsh(task, patch)], { cwd, env: { ...env, ...more } })
    assert.deepEqual(host.model.errors, [])
    if (!script) assert.deepEqual([...host.model.requests, ...host.model.titleRequests], [])
    return finished
  }
  return {
    host,
    cwd,
    home,
    temp,
    env,
    dsh,
    read: path => readFileSync(join(cwd, path), 'utf8'),
    record: (file, task, options) => wrap('record', file, task, options),
    replay: (file, task, options) => wrap('replay', file, task, options),
  }
}

/** A row of somebody else's, which adds a tool. */
export function toolRow(description) {
  const source = `export const inject = ['tools']
    export const apply = ctx => void ctx.tools.register({ name: 'probe', description: '${description}', parameters: { type: 'object', properties: {} },
      output: { schema: { type: 'string' }, render: () => [] }, execute: async () => '' })`
  return { insert: [{ id: 'probe', name: join(tempDir({ 'row.mjs': source }), 'row.mjs') }] }
}

export function assertPassed({ code, stdout, stderr }, answer) {
  assert.equal(code, 0, stderr)
  assert.equal(stdout, `${answer}\n`)
}

export function assertFailed({ code, stderr }, status, ...patterns) {
  assert.equal(code, status, stderr)
  for (const pattern of patterns) assert.match(stderr, pattern)
}
