// Where a session works. From 0.2 an agent can move, while the session's header keeps the folder that it began in.
import { existsSync } from 'node:fs'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { Session } from '@deepseek-ai/dsh-session'
import { eventsOf } from './sessions.js'

interface WorkingDirectory {
  get(session: Session): string
  set(agent: Agent, path: string): Promise<string>
}

const serviceOf = (ctx: Context): WorkingDirectory | undefined =>
  ctx.get('workingDirectory') as WorkingDirectory | undefined

export function directoryOf(ctx: Context, session: Session): string | undefined {
  return serviceOf(ctx)?.get(session) ?? session.header.cwd
}

/** Puts `agent` where `leader` was just before event `seq`, if that folder is still there. */
export async function followMoves(ctx: Context, agent: Agent, leader: Session, seq: number): Promise<void> {
  const directory = movesOf(leader, seq).at(-1)
  if (directory && existsSync(directory)) await serviceOf(ctx)?.set(agent, directory)
}

/** Each folder that the session has moved to before event `seq`, in order. */
export function movesOf(session: Session, seq = Infinity): string[] {
  const moves = eventsOf(session).filter(
    event => (event.type as string) === 'working-directory/change' && event.seq < seq,
  )
  return moves.map(({ data }) => (data as unknown as { cwd: string }).cwd)
}
