// A row that lists a host's tool calls, and the rows that did not load, for the test that started it.
import { writeFileSync } from 'node:fs'
import type { Context } from '@deepseek-ai/cordis'
import { failedRows, rowsSettled } from '../host/rows.js'
import { Agents } from '../replay/agents.js'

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

export function apply(ctx: Context, { log, rows }: { log: string; rows: string[] }): void {
  let failures: string[] = []
  void rowsSettled(ctx).then(async () => (failures = await failedRows(ctx, rows)))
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
