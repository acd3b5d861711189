// Which of a session's folders a command acts on: the one that the agent is in, unless the command points to another.
import type { Agent } from '@deepseek-ai/dsh-agent'
import { lastNotice } from '../host/forks.js'
import type { Command } from './grammar.js'
import type { Invocation, Row } from './invocation.js'
import { NOTICE_KIND } from './notice.js'
import type { Timeline } from './timeline.js'

export async function invoke(row: Row, agent: Agent | undefined, signal: AbortSignal, command?: Command): Promise<Invocation> {
  const current = await row.timelines.current(agent?.session)
  // The rewind that made this session may have been of a folder which it has not been in.
  const rewoundRoot = lastNotice(agent!.session, NOTICE_KIND)?.root
  const visited = await row.timelines.visited(agent!.session, rewoundRoot ? [rewoundRoot] : [])
  const named = command && visited.length > 1 ? await namedBy(command, visited, rewoundRoot, signal) : undefined
  const timeline = named ?? current
  return { ...row, agent: agent!, signal, timeline, elsewhere: visited.filter(other => other !== timeline) }
}

async function namedBy(command: Command, visited: Timeline[], rewoundRoot: string | undefined, signal: AbortSignal): Promise<Timeline | undefined> {
  // A folder whose store cannot be read must not keep the others from being restored.
  const folders = await Promise.all(
    visited.map(async timeline => ({
      timeline,
      records: await timeline.store.list({ signal }).catch(() => []),
      status: await timeline.store.status({ signal }).catch(() => undefined),
    })),
  )
  if (command.verb === 'undo' || command.verb === 'finish') {
    const guards = folders.flatMap(({ timeline, records }) =>
      records.filter(({ kind, sessionId }) => kind === 'guard' && sessionId === timeline.session.id).map(({ time }) => ({ timeline, time })),
    )
    const found = folders.find(({ status }) => status?.interrupted) ?? guards.toSorted((a, b) => b.time - a.time)[0]
    return found?.timeline ?? visited.find(({ root }) => root === rewoundRoot)
  }
  const targets = command.verb === 'diff' ? [command.from, command.to] : 'target' in command ? [command.target] : []
  const prefix = targets.find(target => target.by === 'id')?.prefix
  return prefix ? folders.find(({ records }) => records.some(({ id }) => id.toLowerCase().startsWith(prefix)))?.timeline : undefined
}
