// A host that meets an event type it does not know refuses to load the saved session, so every append is gated.
import { randomUUID } from 'node:crypto'
import { Context } from '@deepseek-ai/cordis'
import { KNOWN_SESSION_EVENT_TYPES, SessionStore, type Session } from '@deepseek-ai/dsh-session'
import { warnUser } from './exit.js'

interface OpenLog {
  append(type: string, data: object, envelope?: { ignorable: true }): { ignorable?: boolean }
}

let keepsIgnorable: boolean | undefined

/** Tried on a store of its own, to which no persistence listens. */
function tryIgnorable(): boolean {
  try {
    const log = new SessionStore(new Context()).create() as unknown as OpenLog
    return log.append('dsh-retake/trial', {}, { ignorable: true }).ignorable === true
  } catch {
    return false
  }
}

/** Adds an informational event, if this host can load the session again afterwards. */
export function appendIfSafe(session: Session, type: string, data: object): void {
  const known = KNOWN_SESSION_EVENT_TYPES.has(type)
  if (!known && !(keepsIgnorable ??= tryIgnorable())) return
  // The log refuses `undefined` members, which JSON drops.
  const payload = JSON.parse(JSON.stringify(data)) as object
  ;(session as unknown as OpenLog).append(type, payload, known ? undefined : { ignorable: true })
}

/**
 * Puts a problem where the user is looking, and where the model is not: on stderr, and in the
 * browser's transcript as a failed `/command` row.
 */
export function showProblem(session: Session, command: string, text: string): void {
  warnUser(text)
  const commandId = `retake-${randomUUID()}`
  appendIfSafe(session, 'command/run', { commandId, name: command, source: { kind: 'user' } })
  appendIfSafe(session, 'command/done', { commandId, kind: 'error', text })
}
