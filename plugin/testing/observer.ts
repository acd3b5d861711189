// A row that lists a host's tool calls, and the rows that did not load, for the test that started it.
import { writeFileSync } from 'node:fs'
import type { Context } from '@deepseek-ai/cordis'
import { finishWith } from '../host/messages.js'
import { allRowIds, failedRows, rowsSettled } from '../host/rows.js'
import { Agents } from '../replay/agents.js'
import type { Plugin } from './plugins.js'

export interface ToolCall {
  /** `main`, or a subagent's name, such as `main/call_3`. */
  agent: string
  name: string
  arguments: unknown
  /** The text that the tool gave in this run; empty if it never ended. */
  result: string
  isError: boolean
}

export interface Observed {
  toolCalls: ToolCall[]
  /** Of rows that did not load. */
  failures: string[]
}

export const name = 'dsh-retake/testing'

interface Config {
  log: string
  rows: string[]
  plugins: Plugin[]
}

export function apply(ctx: Context, { log, rows, plugins }: Config): void {
  // The host passes over a bundle that does not support its version, with only a warning.
  function skippedPlugins(): string[] {
    const present = allRowIds(ctx)
    const skipped = plugins.filter(plugin => plugin.rows.length > 0 && !plugin.rows.some(id => present.includes(id)))
    return skipped.map(plugin => `the host did not load the bundle ${plugin.name}`)
  }
  let failures: string[] = []
  void rowsSettled(ctx).then(
    async settled => (failures = [...(await failedRows(ctx, rows)), ...(settled ? skippedPlugins() : [])]),
  )
  ctx.on(
    'llm/stream',
    async function* (_request, next) {
      if (skippedPlugins().length === 0) return yield* next()
      yield finishWith('error', { code: 'ROW_FAILED', message: 'a plugin under test is missing' })
    },
    { global: true, prepend: true },
  )
  const agents = new Agents(ctx)
  const calls = new Map<unknown, ToolCall>()
  ctx.on(
    'tools/pre-execute',
    (exec, next) => {
      calls.set(exec.token, {
        agent: agents.of(exec.agent?.id).name,
        name: exec.name,
        arguments: exec.arguments,
        result: '',
        isError: true,
      })
      return next()
    },
    { global: true, prepend: true },
  )
  ctx.on(
    'tools/result',
    (exec, { content, isError }) => {
      const result = content.flatMap(block => (block.type === 'text' ? block.text : [])).join('\n')
      calls.set(exec.token, {
        agent: agents.of(exec.agent?.id).name,
        name: exec.name,
        arguments: exec.arguments,
        result,
        isError,
      })
    },
    { global: true },
  )
  process.once('exit', () =>
    writeFileSync(log, JSON.stringify({ toolCalls: [...calls.values()], failures } satisfies Observed)),
  )
}
