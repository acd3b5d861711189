// The host's real subagent runtime, with agents and an upstream that a test scripts.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Context } from '@deepseek-ai/cordis'
import SubagentRuntime from '@deepseek-ai/dsh-subagent'
import { canonicalJson, fingerprint } from 'dsh-retake'
import { createHeader, installCassette } from 'dsh-retake/cassette'
import { runCli } from 'dsh-retake/cassette/cli'
import { fixtures, tempDir } from '../support/files.ts'
import { ALPHANUMERIC, seeded } from '../support/random.ts'

export const golden = join(fixtures, 'cassette', 'golden')
export const readGolden = name => readFileSync(join(golden, name), 'utf8')
export const newFile = () => join(tempDir(), 'calls.cassette.jsonl')
export const recordsOf = file =>
  readFileSync(file, 'utf8')
    .trimEnd()
    .split('\n')
    .map(line => JSON.parse(line))

export const capabilities = { outputSchema: true, depthLimit: true, toolFilter: true, persona: true }
export const secret = `ghp_${seeded(5).text(ALPHANUMERIC, 36)}`
export const answer = text => ({ output: [{ type: 'text', text }], stopReason: 'completed' })
export const header = (changes = {}) =>
  createHeader({
    cassette: 'cassette',
    upstream: 'spawn',
    capabilities,
    inheritsParentContext: false,
    requestStorage: 'metadata',
    redactSecrets: true,
    ...changes,
  })

export function agent(
  id = 'root',
  { options = {}, header: session = { cwd: '/project' }, events, services = {} } = {},
) {
  const known = {
    agentPresets: services.composedPreset && { composedPreset: () => services.composedPreset },
    sandboxPolicy: services.sandboxOverride && { overrideOf: () => services.sandboxOverride },
    approval: services.approval ? {} : undefined,
  }
  return { id, options, session: { header: session, events }, ctx: { get: name => known[name] } }
}

export const child = id => agent(id, { header: { cwd: '/project', origin: 'subagent' } })
export const request = (text, more = {}) => ({
  prompt: [{ type: 'text', text }],
  parent: agent(),
  signal: new AbortController().signal,
  ...more,
})
export const runOf = (result, localAgent) => ({
  id: 'upstream-run',
  localAgent,
  result: Promise.resolve(result),
  dispose: async () => {},
})
export const upstream = (start, facts = {}) => ({
  name: 'spawn',
  capabilities,
  inheritsParentContext: false,
  start: async asked => start(asked),
  ...facts,
})

export async function runtime(...providers) {
  const ctx = new Context()
  await ctx.plugin(SubagentRuntime)
  for (const provider of providers) ctx.subagents.registerProvider(provider)
  return ctx
}

async function session(ctx, config) {
  const handle = await installCassette(ctx, config)
  const start = asked => ctx.subagents.start(handle.providerName, asked)
  return { ...handle, ctx, start, ask: async asked => (await start(asked)).result }
}

export const recording = async (start, config = {}) =>
  session(await runtime(upstream(start)), { mode: 'record', file: newFile(), ...config })
export const replaying = async (file, config = {}) => session(await runtime(), { mode: 'replay', file, ...config })

/** A finished cassette in which each of `prompts` is answered with itself in upper case. */
export async function recorded(prompts, config) {
  const live = await recording(({ prompt }) => runOf(answer(prompt[0].text.toUpperCase())), config)
  for (const text of prompts) await live.ask(request(text))
  await live.dispose()
  return live.file
}

/** Writes records with their hashes put right. */
export function chained(records) {
  let previousHash
  const lines = records.map(record => {
    const linked = { ...record, hash: undefined, previousHash }
    previousHash = fingerprint(JSON.stringify(linked))
    return `${canonicalJson(JSON.stringify({ ...linked, hash: previousHash }))}\n`
  })
  return written(lines.join(''))
}

export function written(content) {
  const file = newFile()
  writeFileSync(file, content)
  return file
}

export async function cli(...args) {
  const [out, err] = [[], []]
  const status = await runCli(args, { out: text => out.push(text), err: text => err.push(text) })
  return { status, out, err: err.join('\n'), text: out.map(line => `${line}\n`).join('') }
}
