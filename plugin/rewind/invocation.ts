import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { Reader } from '../core/wire.js'
import { confirm, type Verdict } from '../host/questions.js'
import type { LiveSettings } from '../host/settings.js'
import type { Activities } from './activities.js'
import type { Checkpointer } from './checkpointer.js'
import type { Checkpointers } from './checkpointers.js'
import type { Config } from './config.js'
import type { Messages } from './messages.js'

/** With more, the host's card scrolls and hides the options. */
const QUESTION_LINES = 7

export interface Row {
  ctx: Context
  settings: LiveSettings<Config>
  checkpointers: Checkpointers
  activities: Activities
  commandNames: Record<string, string>
}

/** One run of a command or a tool. */
export interface Invocation extends Row {
  agent: Agent
  signal: AbortSignal
  reader: Reader
  say: Messages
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

/** A suggested command must reach us, and not a plugin that has its name. `ownText` holds no path, note or prompt. */
export function spelled({ commandNames }: Row, ownText: string): string {
  return ownText.replace(/\/(rewind|checkpoint|undo|redo)\b/g, (_, name: string) => `/${commandNames[name] ?? name}`)
}

export interface Question {
  question: string
  approveLabels: string[]
  /** Warnings first. */
  lines: string[]
  details?: string[]
}

export async function ask(invocation: Invocation, { lines, details = lines, ...question }: Question): Promise<Verdict> {
  const { ctx, settings, activities, agent, signal, say } = invocation
  // A warning is never left out, whatever room it takes.
  const room = Math.max(QUESTION_LINES, lines.findLastIndex(line => line.startsWith(say.warning)) + 2)
  const shown = lines.length > room ? [...lines.slice(0, room - 1), say.moreInDetails] : lines
  activities.update(agent.session.id, { details: details.join('\n') })
  try {
    return await confirm(ctx, settings.current.confirmVia, {
      ...question,
      id: 'rewind-confirm',
      toolName: 'rewind',
      cancelLabel: say.cancel,
      detail: shown.join('\n'),
      agent,
      signal,
    })
  } finally {
    activities.update(agent.session.id, { details: undefined })
  }
}
