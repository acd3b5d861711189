// What the messages of a conversation are, whichever way the host writes them.
import type { ContentBlock, Message, StreamChunk } from '@deepseek-ai/dsh-llm'
import { stringify } from '../core/json-text.js'
import { JOB_NOTICE } from './vocabulary.js'

const AGENT_NOTICES = ['subagent-settled', 'subagent-report', 'agent-message']

/** Plugins name themselves in `source.plugin` before 0.2, and in `source.kind` since. A one-off request may name nobody. */
export function senderOf({ source }: Message): string {
  const { kind = 'host', plugin } = (source ?? {}) as { kind?: string; plugin?: string }
  return plugin ?? kind
}

export interface ToolResult {
  toolCallId: string
  isError?: boolean
  content: readonly ContentBlock[]
}

/** A result is a block in a message before 0.2, and a message of its own since. */
export function toolResultIn(message: Message): ToolResult | undefined {
  if ((message.role as string) === 'tool') return message as unknown as ToolResult
  const [first] = message.content
  return first?.type === 'tool-result' ? first : undefined
}

/** A message that background work sends whenever it is ready. */
export type Notice = { from: 'job'; jobId: string } | { from: 'agent'; kind: string; sessionId: string | undefined }

export function noticeIn(message: Message): Notice | undefined {
  const kind = senderOf(message)
  if (AGENT_NOTICES.includes(kind))
    return { from: 'agent', kind, sessionId: (message.source as { senderSessionId?: string }).senderSessionId }
  if (kind !== 'tool-jobs') return undefined
  const [first] = message.content
  return { from: 'job', jobId: /^[\w-]*/.exec(first?.type === 'text' ? first.text.slice(JOB_NOTICE.length) : '')![0] }
}

/** The id of the job that a tool's value announces, if it is random, as from 0.2. Earlier hosts count their jobs. */
export function randomJobIdIn(value: unknown): string | undefined {
  const jobId = (value as { jobId?: unknown } | null | undefined)?.jobId
  return typeof jobId === 'string' && /-[0-9a-f]{16}$/.test(jobId) ? jobId : undefined
}

/** The chunk that ends a model call without a reply. For the root agent, an error fails the turn and a headless run. */
export function finishWith(
  kind: 'error' | 'aborted',
  { code, message }: { code: string; message: string },
): StreamChunk {
  return { type: 'finish', reason: { kind, failure: { code, message } } }
}

/** Every text of some content. It follows nested results without recursing. */
export function textsOf(content: readonly ContentBlock[]): string[] {
  const texts: string[] = []
  const pending = content.toReversed()
  for (let block = pending.pop(); block; block = pending.pop()) {
    if (block.type === 'tool-result') for (const inner of block.content.toReversed()) pending.push(inner)
    else if (block.type === 'tool-call') texts.push(block.name, block.arguments)
    else texts.push('text' in block ? block.text : stringify(block))
  }
  return texts
}
