import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import { createUserMessage, type MessageSource, type UserMessage } from '@deepseek-ai/dsh-llm'
import { SessionId, type Session, type SessionEvent } from '@deepseek-ai/dsh-session'
import { codedError } from '../core/errors.js'
import { followMoves } from './directory.js'
import { eventsOf } from './sessions.js'

interface WebServices {
  agentPresets: { mount(scope: Context, preset: string | undefined): Promise<unknown> }
  workspaceRegistry: { list(): { path: string; sessionIds: string[]; attachSession(id: string): Promise<void> }[] }
  sessionTitle: {
    get(session: Session): { title: string } | undefined
    rename(session: Session, title: string): unknown
  }
}

const service = <Name extends keyof WebServices>(ctx: Context, name: Name): WebServices[Name] | undefined =>
  ctx.get(name as string)

export interface ForkPoint {
  /** The `turn/end` after which the child goes its own way; absent to keep no turn. */
  boundary: number | undefined
  /** No event from here on is inherited. */
  seq: number
}

/**
 * Starts a new agent on the first turns of `parent`'s session. The host's own forks will not do: a bare
 * `sessions.fork` child cannot be prompted in web, and `sessionController.fork` may keep the next prompt.
 */
export async function forkAgent(ctx: Context, parent: Agent, point: ForkPoint): Promise<Agent> {
  const { session } = parent
  const events = eventsOf(session)
  if (point.boundary !== undefined && events[point.boundary]?.type !== 'turn/end') {
    throw codedError('FORK_FAILED', `the log of ${session.id} has no turn that ends at event ${point.boundary}`)
  }
  const seed = seedOf(events, point)
  const { cwd } = session.header
  const agentPreset = presetOf(session)
  const isSeededByCount = 'snapshotEvents' in session
  // An agent lives as long as the context that made it, and the child must outlive a reload of our row.
  const agents: Context['agents'] = ctx.root.get('agents')!
  const { agent: child } = await agents.create({
    sessionId: SessionId(`session-${randomUUID()}`),
    seed,
    ...(isSeededByCount && { inheritedEventCount: seed.length }),
    meta: {
      parentSession: session.id,
      ...(cwd && { cwd }),
      ...(agentPreset && { agentPreset }),
      ...(isSeededByCount ? { isSeeded: true } : { seedLength: seed.length }),
    },
    agentOptions: optionsInUse(parent),
    setup: async scope => void (await service(ctx, 'agentPresets')?.mount(scope, agentPreset)),
  })
  // A prompt that was queued during a kept turn would run again, and redo what is being undone.
  for (const { id } of [...child.inbox.nextStep, ...child.inbox.nextTurn]) child.inbox.remove(id)
  const workspaces = service(ctx, 'workspaceRegistry')?.list() ?? []
  const home =
    workspaces.find(({ sessionIds }) => sessionIds.includes(session.id)) ?? workspaces.find(({ path }) => path === cwd)
  await home?.attachSession(child.id)
  await followMoves(ctx, child, session, point.seq)
  return child
}

/** The kept turns and what was set after them, such as the permission mode, less anything that had only begun. */
function seedOf(events: readonly SessionEvent[], { boundary = -1, seq }: ForkPoint): SessionEvent[] {
  let end = boundary + 1
  while (end < Math.min(seq, events.length) && events[end]!.type !== 'turn/start') end++
  while (['agent/inbox/spliced', 'command/run'].includes(events[end - 1]?.type ?? '')) end--
  const kept = events.slice(0, end)
  return boundary < 0 ? [...kept, ...emptyTurn(kept.length)] : kept
}

/** The browser hides a session that has had no turn, and from 0.2 offers no way to open it. */
function emptyTurn(seq: number): SessionEvent[] {
  const time = Date.now()
  return [
    { type: 'turn/start', seq, time, data: { turn: 1 } },
    { type: 'turn/end', seq: seq + 1, time, data: { turn: 1, reason: { kind: 'completed' } } },
  ]
}

/** An agent's options name the model that it began with. The user may have picked another since. */
function optionsInUse({ options, session }: Agent): Agent['options'] {
  type Choice = { provider: string; model: string; reasoningEffort?: string }
  const event = eventsOf(session).findLast(
    ({ type }) => type === 'request/header' || (type as string) === 'model/selection',
  )
  if (!event) return options
  const { provider, model, reasoningEffort } = (
    event.type === 'request/header' ? event.data.header.config : event.data
  ) as Choice
  const { reasoningEffort: _earlier, ...others } = options as Partial<Choice>
  return { ...others, provider, model, ...(reasoningEffort && { reasoningEffort }) }
}

/** A blank session may switch presets, which its header does not show. */
function presetOf(session: Session): string | undefined {
  const selected = eventsOf(session).findLast(({ type }) => (type as string) === 'agent-preset/selected')
  return (selected?.data as { agentPreset?: string } | undefined)?.agentPreset ?? session.header.agentPreset
}

export function retitle(ctx: Context, child: Session, parent: Session, rewrite: (title: string) => string): void {
  const titles = service(ctx, 'sessionTitle')
  const title = (titles?.get(child) ?? titles?.get(parent))?.title
  if (title) titles?.rename(child, rewrite(title))
}

/** Newer hosts refuse the kind `plugin`, and every host accepts a producer's own. */
export interface NoticeSource {
  kind: string
  summary: string
  [fact: string]: string
}

/** Gives the model a message that is there after a restart too. */
export async function addNotice(ctx: Context, agent: Agent, source: NoticeSource, text: string): Promise<void> {
  const { session } = agent
  const message = createUserMessage({
    content: [{ type: 'text', text }],
    source: { ...source, form: 'notice' } as MessageSource,
  })
  // The host calls a log corrupt if a message precedes the system prompt, which the first request writes.
  if (eventsOf(session).some(({ type }) => type === 'request/header'))
    session.append('user/message', message, { surfaceOp: 'append' })
  else agent.inject(message)
  await ctx.sessions.flush(session)
}

/** A host empties every inbox as it stops, so a notice that was waiting for the first prompt is queued again. */
export function keepNoticesWaiting(ctx: Context, kind: string): void {
  ctx.on('agent/created', ({ agent }) => {
    const notice = lastNoticeMessage(agent.session, kind)
    if (!notice || eventsOf(agent.session).some(({ type }) => type === 'request/header')) return
    const isWaiting = agent.inbox.nextStep.some(({ source }) => source.kind === kind)
    if (!isWaiting) agent.inject(createUserMessage({ content: notice.content, source: notice.source }))
  })
}

/** Also one that still waits for the session's first prompt. */
export function lastNotice(session: Session, kind: string): NoticeSource | undefined {
  return lastNoticeMessage(session, kind)?.source as NoticeSource | undefined
}

function lastNoticeMessage(session: Session, kind: string): UserMessage | undefined {
  const messages = eventsOf(session).flatMap(event => {
    if (event.type === 'user/message') return event.data
    return event.type === 'agent/inbox/spliced' ? event.data.inserted : []
  })
  return messages.findLast(({ source }) => source.kind === kind)
}
