// What a forked subagent inherits of its parent's conversation.
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { Message } from '@deepseek-ai/dsh-llm'
import type { SessionEvent } from '@deepseek-ai/dsh-session'
import { snapshot, stringify } from '../core/json-text.js'
import { senderOf } from './messages.js'
import { sessionPackage } from './packages.js'
import { eventsOf } from './sessions.js'

/** A UUID, which for a replayed child has a prefix, or a job's id. */
const RANDOM_ID =
  /(?:cassette-\d+-[0-9a-f]{12}-)?[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b(?:bash|pwsh)-[0-9a-f]{16}\b/g

/** The prompt, tools and messages that a child would inherit, without what differs from run to run. */
export function inheritedFrom(parent: Agent): { system: unknown; tools: unknown; messages: unknown[] } {
  const events = eventsOf(parent.session) ?? []
  const prefix = events.slice(0, (events.findLast(event => event.type === 'turn/end')?.seq ?? -1) + 1)
  // From 0.1.5 the system prompt is among the messages instead.
  const { system, tools } = prefix.findLast(event => event.type === 'request/header')?.data.header ?? {}
  const messages = messagesIn(prefix)
  const isFromActivations = 'startActivation' in (parent.ctx?.get?.('subagents') ?? {})
  return { system, tools, messages: isFromActivations ? withoutChance(messages as Message[]) : messages }
}

/** From 0.2 a conversation names children and jobs by random ids, and holds the time. Earlier hosts' fingerprints must stay as they are. */
function withoutChance(messages: Message[]): unknown[] {
  const numbers = new Map<string, number>()
  const numbered = (id: string): string => `id-${numbers.get(id) ?? numbers.set(id, numbers.size + 1).size}`
  const untimed = messages.filter(message => senderOf(message) !== 'time-context')
  return JSON.parse(stringify(untimed).replace(RANDOM_ID, numbered)) as unknown[]
}

function messagesIn(prefix: readonly SessionEvent[]): unknown[] {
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
