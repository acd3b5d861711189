// Where a session works. From 0.2 an agent can move, while the session's header keeps the folder that it began in.
import type { Context } from '@deepseek-ai/cordis'
import type { Session } from '@deepseek-ai/dsh-session'
import { eventsOf } from './sessions.js'

export function directoryOf(ctx: Context, session: Session): string | undefined {
  const service = ctx.get('workingDirectory') as { get(session: Session): string } | undefined
  return service?.get(session) ?? session.header.cwd
}

/** Each folder that the session has moved to, in order. */
export function movesOf(session: Session): string[] {
  const moves = eventsOf(session).filter(({ type }) => (type as string) === 'working-directory/change')
  return moves.map(({ data }) => (data as unknown as { cwd: string }).cwd)
}
