import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import { confirm, type Verdict } from '../host/questions.js'
import type { LiveSettings } from '../host/settings.js'
import type { Config } from './config.js'
import type { Checkpointer } from './checkpointer.js'
import type { Checkpointers } from './checkpointers.js'

export interface Row {
  ctx: Context
  settings: LiveSettings<Config>
  checkpointers: Checkpointers
}

/** One run of a command or a tool. */
export interface Invocation extends Row {
  agent: Agent
  signal: AbortSignal
  /** That of the folder which it acts on. */
  checkpointer: Checkpointer
  /** Those of the session's other folders. */
  elsewhere: Checkpointer[]
}

/** The command's name is put before the first line. */
export interface Outcome {
  kind: 'success' | 'error'
  lines: string[]
}

export const success = (...lines: string[]): Outcome => ({ kind: 'success', lines })
export const failure = (...lines: string[]): Outcome => ({ kind: 'error', lines })

export function ask(
  { ctx, settings, agent, signal }: Invocation,
  question: string,
  approveLabel: string,
  lines: string[],
): Promise<Verdict> {
  const request = {
    id: 'rewind-confirm',
    toolName: 'rewind',
    question,
    approveLabel,
    detail: lines.join('\n'),
    agent,
    signal,
  }
  return confirm(ctx, settings.current.confirmVia, request)
}
