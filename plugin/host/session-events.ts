// A host cannot load a session that holds an event of a type which it does not know, so we add only its own.
import { randomUUID } from 'node:crypto'
import type { Session } from '@deepseek-ai/dsh-session'
import { warnUser } from './exit.js'

/**
 * Puts a problem where the user is looking, and not among the model's messages: on stderr, and in the
 * browser's transcript as a `/command` row of that kind.
 */
export function showProblem(
  session: Session,
  command: string,
  text: string,
  kind: 'error' | 'success' = 'error',
): void {
  warnUser(text)
  const log = session as unknown as { append(type: string, data: object): void }
  const commandId = `retake-${randomUUID()}`
  log.append('command/run', { commandId, name: command, source: { kind: 'user' } })
  log.append('command/done', { commandId, kind, text })
}
