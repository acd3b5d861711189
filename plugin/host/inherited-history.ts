// What a forked subagent inherits of its parent's conversation.
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { Message } from '@deepseek-ai/dsh-llm'
import type { SessionEvent } from '@deepseek-ai/dsh-session'
import { snapshot } from '../core/json-text.js'
import { sessionPackage } from './packages.js'
import { eventsOf } from './sessions.js'

export function completedTurns(parent: Agent): readonly SessionEvent[] {
  const events = eventsOf(parent.session) ?? []
  return events.slice(0, (events.findLast(event => event.type === 'turn/end')?.seq ?? -1) + 1)
}

/** The history that a child would inherit, without the ids that differ from run to run. */
export function inheritedMessages(prefix: readonly SessionEvent[]): unknown[] {
  const { deriveEventMessage, foldSurface } = sessionPackage()
  const stableIds = new Map<unknown, string>()
  const stable = (id: unknown): string => stableIds.get(id) ?? stableIds.set(id, `call-${stableIds.size + 1}`).get(id)!
  return foldSurface(prefix).nodes.flatMap(seq => {
    const event = prefix[seq]
    if (event?.seq !== seq) throw new TypeError(`the parent's history has no event ${seq} at that index`)
    const message = deriveEventMessage(event)
    return message === null ? [] : [withStableIds(message, stable)]
  })
}

type Loose = Record<string, unknown> | null | undefined

function withStableIds({ id: _id, ...rest }: Message, stable: (id: unknown) => string): unknown {
  const message = snapshot(rest, 'inherited message') as { source?: Loose; content?: unknown }
  const rename = (holder: Loose, name: string): void => {
    if (typeof holder?.[name] === 'string') holder[name] = stable(holder[name])
  }
  if (message.source?.kind === 'tool') rename(message.source, 'callId')
  rename(message, 'toolCallId')
  const pending: Loose[] = []
  const enter = (content: unknown): void => {
    if (Array.isArray(content)) for (const block of content.toReversed()) pending.push(block)
  }
  enter(message.content)
  while (pending.length > 0) {
    const block = pending.pop()
    if (block?.type === 'tool-call') rename(block, 'id')
    if (block?.type !== 'tool-result') continue
    rename(block, 'toolCallId')
    enter(block.content)
  }
  return message
}
