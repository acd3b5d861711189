// Plain copies of the live values that identify a call.
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { Message } from '@deepseek-ai/dsh-llm'
import { deriveEventMessage, foldSurface, snapshotJsonValue, type SessionEvent } from '@deepseek-ai/dsh-session'
import type { SubagentStartRequest } from '@deepseek-ai/dsh-subagent'
import { eventsOf } from '../host/sessions.js'
import type { NormalizedRequest } from './types.js'

export function snapshot<T>(value: T, what: string): T {
  const copy = snapshotJsonValue(value)
  if (copy === undefined) throw new TypeError(`${what} is not lossless plain JSON`)
  return copy as T
}

export function normalizeRequest(request: SubagentStartRequest): NormalizedRequest {
  const { prompt, label, agentOptions, outputSchema, maxDepth, toolFilter, persona } = request
  const optional = defined({ label, agentOptions, outputSchema, maxDepth, toolFilter, persona })
  const normalized = snapshot({ prompt, ...optional }, 'subagent request')
  if (normalized.toolFilter !== undefined) checkToolFilter(normalized.toolFilter)
  return normalized
}

/** What the parent's fingerprint covers: all of it that can change what a child does. */
export function parentContextOf(parent: Agent, inherits: boolean): object {
  const { cwd, origin, delegationDepth, agentPreset } = parent.session.header
  const prefix = inherits ? completedTurns(parent) : []
  const { system, tools } = prefix.findLast(event => event.type === 'request/header')?.data.header ?? {}
  const composition = defined({ ...servicesOf(parent), system, tools })
  const value = defined({
    options: parent.options,
    session: defined({ cwd, origin, delegationDepth, agentPreset }),
    composition: Object.keys(composition).length > 0 ? composition : undefined,
    inheritedMessages: inherits ? inheritedMessages(prefix) : undefined,
  })
  return { kind: 'dsh-subagent/parent-context', value: snapshot(value, 'subagent parent context') }
}

function defined<T extends object>(members: T): Partial<T> {
  return Object.fromEntries(Object.entries(members).filter(([, value]) => value !== undefined)) as Partial<T>
}

function checkToolFilter(filter: unknown): void {
  if (typeof filter !== 'object' || filter === null || Array.isArray(filter)) throw new TypeError('subagent request toolFilter must be an object')
  for (const [name, names] of Object.entries(filter)) {
    if (name !== 'allow' && name !== 'deny') throw new TypeError(`subagent request toolFilter.${name} is not supported`)
    if (!Array.isArray(names) || names.some(tool => typeof tool !== 'string')) {
      throw new TypeError(`subagent request toolFilter.${name} must be an array of strings`)
    }
  }
}

/** Any of the services, or of their methods, may be missing. */
function servicesOf({ ctx, session }: Agent): object {
  const service = (name: string): Partial<Record<string, (subject: unknown) => unknown>> | undefined => ctx?.get?.(name)
  const agentPreset = service('agentPresets')?.composedPreset?.(ctx)
  if (agentPreset !== undefined && typeof agentPreset !== 'string') throw new TypeError('the composed agent preset must be a string')
  return { agentPreset, sandboxMode: service('sandboxPolicy')?.overrideOf?.(session), approvalPolicy: service('approval') && 'never' }
}

function completedTurns(parent: Agent): readonly SessionEvent[] {
  const events = eventsOf(parent.session) ?? []
  return events.slice(0, (events.findLast(event => event.type === 'turn/end')?.seq ?? -1) + 1)
}

/** The history that a child would inherit, without the ids that differ from run to run. */
function inheritedMessages(prefix: readonly SessionEvent[]): unknown[] {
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
