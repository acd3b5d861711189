import type { Context } from '@deepseek-ai/cordis'
import type { Session, SessionEvent } from '@deepseek-ai/dsh-session'

/** From 0.1.5 the host replaces the `events` getter with `snapshotEvents()`. */
export function eventsOf(session: Session): readonly SessionEvent[] {
  return (session as { snapshotEvents?: () => readonly SessionEvent[] }).snapshotEvents?.() ?? session.events
}

/** The session that a person talks to: a subagent's topmost live ancestor, or else the session itself. */
export function rootSessionOf(ctx: Context, session: Session): Session {
  const { origin, parentSession } = session.header
  const parent = origin === 'subagent' && parentSession ? ctx.sessions.get(parentSession) : undefined
  return parent ? rootSessionOf(ctx, parent) : session
}

/** The text of a message that the user typed, as opposed to context that the host or a plugin added. */
export function promptIn(event: SessionEvent): string | undefined {
  if (event.type !== 'user/message' || event.data.source.kind !== 'user') return undefined
  return event.data.content.map(block => (block.type === 'text' ? block.text : `[${block.type}]`)).join(' ')
}

/** The events that a fork began with. From 0.1.5 their number is on the session, and before that in its header. */
export function inheritedEvents(session: Session): readonly SessionEvent[] {
  const count = (session as { inheritedEventCount?: number }).inheritedEventCount ?? session.header.seedLength
  return eventsOf(session).slice(0, count ?? 0)
}

/** The newest turn of the session that a person talks to. */
export function openTurnOf(ctx: Context, session: Session): { sessionId: string; turn: number } {
  const root = rootSessionOf(ctx, session)
  return { sessionId: root.id, turn: eventsOf(root).findLast(event => event.type === 'turn/start')?.data.turn ?? 0 }
}
