// Places in a session's log.
import type { Session } from '@deepseek-ai/dsh-session'
import type { Label, Viewpoint } from '../core/wire.js'
import type { ForkPoint } from '../host/forks.js'
import { eventsOf, inheritedEvents, promptIn } from '../host/sessions.js'
import { excerpt } from './excerpts.js'

/** Where the session stands now, or where it stood just before event `seq`. */
export function positionOf(
  session: Session,
  seq = session.seq,
): Pick<Label, 'turn' | 'step' | 'sessionBoundary'> & { seq: number } {
  const events = eventsOf(session)
  const step = events.findLast(event => event.seq < seq && event.type === 'step/start')
  const turnEnd = events.findLast(event => event.seq < seq && event.type === 'turn/end')
  return {
    seq,
    sessionBoundary: turnEnd?.seq,
    ...(step?.type === 'step/start' && { turn: step.data.turn, step: step.data.step }),
  }
}

/** What the user last typed in the newest turn, or in the one that was newest just before event `seq`. */
export function promptOf(session: Session, seq = session.seq): string | undefined {
  const found = eventsOf(session).findLast(
    event => event.seq < seq && (event.type === 'turn/start' || promptIn(event) !== undefined),
  )
  const prompt = found && promptIn(found)
  return prompt && excerpt(prompt)
}

/** The end of the newest step with this number, in any turn. */
export function endOfStep(session: Session, step: number): number | undefined {
  return eventsOf(session).findLast(event => event.type === 'step/end' && event.data.step === step)?.seq
}

export function isInStep(session: Session, seq = session.seq): boolean {
  return (
    eventsOf(session).findLast(event => event.seq < seq && ['step/start', 'step/end'].includes(event.type))?.type ===
    'step/start'
  )
}

/** With the session that it was forked from, and the last of that one's turns that it has. */
export function viewpointOf(session: Session): Viewpoint {
  const { parentSession, origin } = session.header
  if (!parentSession || origin === 'subagent') return { sessionId: session.id }
  const lastStep = inheritedEvents(session).findLast(event => event.type === 'step/start')
  return { sessionId: session.id, parentSession, inheritedTurns: lastStep?.data.turn ?? 0 }
}

export function turnOfAnswer(session: Session, messageId: string): number | undefined {
  const answers = eventsOf(session).filter(event => event.type === 'assistant/message')
  return answers.findLast(({ data }) => data.message.id === messageId)?.data.turn
}

/** The whole prompt of the turn that a fork at this point is in the middle of, or nothing between turns. */
export function promptAfter(session: Session, { boundary = -1, seq }: ForkPoint): string {
  const later = eventsOf(session).slice(boundary + 1)
  if (!later.some(event => event.type === 'turn/start' && event.seq < seq)) return ''
  return later.map(promptIn).find(prompt => prompt !== undefined) ?? ''
}
