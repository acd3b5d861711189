// Which of a session's folders a command acts on: the one that the agent is in, unless the command points to another.
import type { Agent } from '@deepseek-ai/dsh-agent'
import { listWorkspaces } from '../checkpoint/store.js'
import type { CheckpointRecord } from '../checkpoint/types.js'
import { codedError } from '../core/errors.js'
import { isWithin } from '../core/paths.js'
import { lastNotice } from '../host/forks.js'
import type { Command } from './grammar.js'
import type { Invocation, Row } from './invocation.js'
import { NOTICE_KIND } from './notice.js'
import { SHORT_ID_LENGTH, shown } from './text.js'
import type { Timeline } from './timeline.js'

interface Folder {
  timeline: Timeline
  records: CheckpointRecord[]
  /** Those of this session. */
  own: CheckpointRecord[]
  isInterrupted: boolean
}

export async function invoke(
  row: Row,
  agent: Agent | undefined,
  signal: AbortSignal,
  command: Command,
): Promise<Invocation> {
  const current = await row.timelines.current(agent?.session)
  const { session } = agent!
  // The rewind that made this session may have been of a folder which it has not been in.
  const rewoundRoot = lastNotice(session, NOTICE_KIND)?.root
  const visited = await row.timelines.visited(session, [
    ...(rewoundRoot ? [rewoundRoot] : []),
    ...(await innerHolders(row, current, command, signal)),
  ])
  const invocation = { ...row, agent: agent!, signal }
  if (visited.length === 1) return { ...invocation, timeline: current, elsewhere: [] }

  const folders = await Promise.all(visited.map(timeline => folderOf(timeline, signal)))
  const inUse = folders.filter(({ own }) => own.length > 0).map(({ timeline }) => timeline)
  // A folder that the agent can only read has no checkpoints, and is not what the user wants to rewind.
  const [writable] = await row.timelines.writable(session)
  const timeline = namedBy(command, folders, rewoundRoot) ?? (inUse.includes(current) ? current : (writable ?? current))
  return { ...invocation, timeline, elsewhere: inUse.filter(other => other !== timeline) }
}

/** The folders inside this one that have the checkpoint, such as a worktree in which another session worked. */
async function innerHolders(
  { settings, timelines }: Row,
  current: Timeline,
  command: Command,
  signal: AbortSignal,
): Promise<string[]> {
  const prefix = idIn(command) ?? ''
  if (prefix.length < SHORT_ID_LENGTH) return []
  const roots = await listWorkspaces(settings.current.snapshotDir, { signal }).catch(() => [])
  const holders: string[] = []
  for (const root of roots.filter(other => other !== current.root && isWithin(current.root, other))) {
    const store = timelines.stores.openUnshared(root)
    if (await store.find(prefix, { signal }).catch(() => false)) holders.push(root)
    await store.close()
  }
  return holders
}

/** A folder whose store cannot be read must not keep the others from being restored. */
async function folderOf(timeline: Timeline, signal: AbortSignal): Promise<Folder> {
  const records = await timeline.inTurn(() => timeline.store.list({ signal })).catch(() => [])
  const status = await timeline.store.status({ signal }).catch(() => undefined)
  const own = records.filter(({ sessionId }) => sessionId === timeline.session.id)
  return { timeline, records, own, isInterrupted: status?.interrupted !== undefined }
}

function namedBy(command: Command, folders: Folder[], rewoundRoot: string | undefined): Timeline | undefined {
  if (command.verb === 'undo' || command.verb === 'finish') {
    const guards = folders.flatMap(({ timeline, own }) =>
      own.filter(({ kind }) => kind === 'guard').map(({ time }) => ({ timeline, time })),
    )
    const found = folders.find(({ isInterrupted }) => isInterrupted) ?? guards.toSorted((a, b) => b.time - a.time)[0]
    return (found ?? folders.find(({ timeline }) => timeline.root === rewoundRoot))?.timeline
  }
  const prefix = idIn(command)
  if (!prefix) return undefined
  const matches = ({ id }: CheckpointRecord): boolean => id.toLowerCase().startsWith(prefix)
  const holders = folders.filter(({ own }) => own.some(matches))
  if (holders.length > 1)
    throw codedError(
      'AMBIGUOUS_ID',
      `"${shown(prefix)}" matches checkpoints of ${holders.length} folders (use a longer prefix)`,
    )
  return (holders[0] ?? folders.find(({ records }) => records.some(matches)))?.timeline
}

function idIn(command: Command): string | undefined {
  if (command.verb === 'bisect') return (command.options.good ?? command.options.bad)?.replace(/^#/, '').toLowerCase()
  const targets = command.verb === 'diff' ? [command.from, command.to] : 'target' in command ? [command.target] : []
  return targets.find(target => target.by === 'id')?.prefix
}
