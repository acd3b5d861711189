import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import { createUserMessage, type MessageSource } from '@deepseek-ai/dsh-llm'
import { SessionId, type Session, type SessionEvent } from '@deepseek-ai/dsh-session'
import { codedError } from '../core/errors.js'
import { eventsOf } from './sessions.js'

interface WebServices {
  agentPresets: { mount(scope: Context, preset: string | undefined): Promise<unknown> }
  workspaceRegistry: { list(): { path: string; sessionIds: string[]; attachSession(id: string): Promise<void> }[] }
  sessionController: { fork(request: { sessionId: string; atSeq: number }): Promise<{ sessionId: SessionId }> }
  sessionTitle: { get(session: Session): { title: string } | undefined; rename(session: Session, title: string): unknown }
}

const service = <Name extends keyof WebServices>(ctx: Context, name: Name): WebServices[Name] | undefined => ctx.get(name as string)

export interface ForkPoint {
  /** The `turn/end` after which the child goes its own way; absent to keep no turn. */
  boundary: number | undefined
  /** No event from here on is inherited. */
  seq: number
}

/** Starts a new agent on the first turns of `parent`'s session. A bare `sessions.fork` child cannot be prompted in web. */
export async function forkAgent(ctx: Context, parent: Agent, point: ForkPoint): Promise<Session> {
  const { session } = parent
  const events = eventsOf(session)
  if (point.boundary !== undefined && events[point.boundary]?.type !== 'turn/end') {
    throw codedError('FORK_FAILED', `the log of ${session.id} has no turn that ends at event ${point.boundary}`)
  }
  const controller = service(ctx, 'sessionController')
  if (controller && point.boundary !== undefined) {
    const { sessionId } = await controller.fork({ sessionId: session.id, atSeq: point.boundary })
    const child = ctx.sessions.get(sessionId)
    if (!child) throw codedError('FORK_FAILED', `the host forked ${sessionId} but did not open it`)
    return child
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
    agentOptions: parent.options,
    setup: async scope => void (await service(ctx, 'agentPresets')?.mount(scope, agentPreset)),
  })
  const workspaces = service(ctx, 'workspaceRegistry')?.list() ?? []
  const home = workspaces.find(({ sessionIds }) => sessionIds.includes(session.id)) ?? workspaces.find(({ path }) => path === cwd)
  await home?.attachSession(child.id)
  return child.session
}

/** The kept turns and what was set after them, such as the permission mode, less anything that had only begun. */
function seedOf(events: readonly SessionEvent[], { boundary = -1, seq }: ForkPoint): SessionEvent[] {
  let end = boundary + 1
  while (end < Math.min(seq, events.length) && events[end]!.type !== 'turn/start') end++
  while (['agent/inbox/spliced', 'command/run'].includes(events[end - 1]?.type ?? '')) end--
  return events.slice(0, end)
}

/** A blank session may switch presets, which its header does not show. */
function presetOf(session: Session): string | undefined {
  const selected = eventsOf(session).findLast(({ type }) => (type as string) === 'agent-preset/selected')
  return (selected?.data as { agentPreset?: string } | undefined)?.agentPreset ?? session.header.agentPreset
}

/** A child that inherited no title gets one from its first prompt, as any session does. */
export function retitle(ctx: Context, child: Session, rewrite: (inherited: string) => string): void {
  const titles = service(ctx, 'sessionTitle')
  const inherited = titles?.get(child)?.title
  if (inherited) titles?.rename(child, rewrite(inherited))
}

/** Newer hosts refuse the kind `plugin`, and every host accepts a producer's own. */
export interface NoticeSource {
  kind: string
  summary: string
  [fact: string]: string
}

/** Writes a message for the model straight into the log, so that it is there after a restart too. */
export async function addNotice(ctx: Context, session: Session, source: NoticeSource, text: string): Promise<void> {
  const message = createUserMessage({ content: [{ type: 'text', text }], source: { ...source, form: 'notice' } as MessageSource })
  session.append('user/message', message, { surfaceOp: 'append' })
  await ctx.sessions.flush(session)
}

export function lastNotice(session: Session, kind: string): NoticeSource | undefined {
  const notice = eventsOf(session).findLast(event => event.type === 'user/message' && event.data.source.kind === kind)
  return (notice?.data as { source: NoticeSource } | undefined)?.source
}
