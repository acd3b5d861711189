// Which of a session's folders a command acts on: the one that the agent is in, unless the command points to another.
import type { Agent } from '@deepseek-ai/dsh-agent'
import { listWorkspaces } from '../checkpoint/store.js'
import type { Checkpoint, Reader } from '../core/wire.js'
import { codedError } from '../core/errors.js'
import { isWithin } from '../core/paths.js'
import { lastNotice } from '../host/forks.js'
import type { Command } from './grammar.js'
import type { Invocation, Row } from './invocation.js'
import { NOTICE_KIND } from './notice.js'
import { SHORT_ID_LENGTH, shown } from './text.js'
import type { Checkpointer } from './checkpointer.js'
import { MESSAGES } from './messages.js'

interface Folder {
  checkpointer: Checkpointer
  records: Checkpoint[]
  /** Those of this session. */
  own: Checkpoint[]
  isInterrupted: boolean
}

export async function invoke(
  row: Row,
  agent: Agent | undefined,
  signal: AbortSignal,
  command: Command,
): Promise<Invocation> {
  const current = await row.checkpointers.current(agent?.session)
  const { session } = agent!
  // The rewind that made this session may have been of a folder which it has not been in.
  const rewoundRoot = lastNotice(session, NOTICE_KIND)?.root
  const visited = await row.checkpointers.visited(session, [
    ...(rewoundRoot ? [rewoundRoot] : []),
    ...(await innerHolders(row, current, command, signal)),
  ])
  const language = row.activities.languageOf(session.id)
  const reader: Reader = { audience: 'session', language, commandNames: row.commandNames }
  const invocation = { ...row, agent: agent!, signal, reader, say: MESSAGES[language] }
  if (visited.length === 1) return { ...invocation, checkpointer: current, elsewhere: [] }

  const folders = await Promise.all(visited.map(checkpointer => folderOf(checkpointer, signal)))
  const inUse = folders.filter(({ own }) => own.length > 0).map(({ checkpointer }) => checkpointer)
  // A folder that the agent can only read has no checkpoints, and is not what the user wants to rewind.
  const [writable] = await row.checkpointers.writable(session)
  const checkpointer =
    namedBy(command, folders, rewoundRoot) ?? (inUse.includes(current) ? current : (writable ?? current))
  return { ...invocation, checkpointer, elsewhere: inUse.filter(other => other !== checkpointer) }
}

/** The folders inside this one that have the checkpoint, such as a worktree in which another session worked. */
async function innerHolders(
  { settings, checkpointers }: Row,
  current: Checkpointer,
  command: Command,
  signal: AbortSignal,
): Promise<string[]> {
  const prefix = idIn(command) ?? ''
  if (prefix.length < SHORT_ID_LENGTH) return []
  const roots = await listWorkspaces(settings.current.snapshotDir, { signal }).catch(() => [])
  const holders: string[] = []
  for (const root of roots.filter(other => other !== current.root && isWithin(current.root, other))) {
    const store = checkpointers.stores.openUnshared(root)
    if (await store.call('find', { id: prefix }, { signal }).catch(() => false)) holders.push(root)
    await store.close()
  }
  return holders
}

/** A folder whose store cannot be read must not keep the others from being restored. */
async function folderOf(checkpointer: Checkpointer, signal: AbortSignal): Promise<Folder> {
  const records = await checkpointer.enqueue(() => checkpointer.store.call('list', {}, { signal })).catch(() => [])
  const status = await checkpointer.store.call('status', null, { signal }).catch(() => undefined)
  const own = records.filter(({ sessionId }) => sessionId === checkpointer.session.id)
  return { checkpointer, records, own, isInterrupted: status?.interrupted !== undefined }
}

function namedBy(command: Command, folders: Folder[], rewoundRoot: string | undefined): Checkpointer | undefined {
  if (command.verb === 'undo' || command.verb === 'finish') {
    const guards = folders.flatMap(({ checkpointer, own }) =>
      own.filter(({ kind }) => kind === 'guard').map(({ time }) => ({ checkpointer, time })),
    )
    const found = folders.find(({ isInterrupted }) => isInterrupted) ?? guards.toSorted((a, b) => b.time - a.time)[0]
    return (found ?? folders.find(({ checkpointer }) => checkpointer.root === rewoundRoot))?.checkpointer
  }
  if (command.verb === 'takeBack' && typeof command.target === 'string') {
    // The folder in which files were last changed, by the agent for an undo and by an undo for a redo.
    const isWanted = ({ calls = [], takesBack }: Checkpoint): boolean =>
      command.target === 'redo' ? takesBack !== undefined : calls.some(({ changed }) => changed?.length)
    const newest = ({ own }: Folder): number => own.findLast(isWanted)?.time ?? 0
    return folders.filter(folder => newest(folder) > 0).toSorted((a, b) => newest(b) - newest(a))[0]?.checkpointer
  }
  const prefix = idIn(command)
  if (!prefix) return undefined
  const matches = ({ id }: Checkpoint): boolean => id.toLowerCase().startsWith(prefix)
  const holders = folders.filter(({ own }) => own.some(matches))
  if (holders.length > 1)
    throw codedError(
      'AMBIGUOUS_ID',
      `"${shown(prefix)}" matches checkpoints of ${holders.length} folders (use a longer prefix)`,
    )
  return (holders[0] ?? folders.find(({ records }) => records.some(matches)))?.checkpointer
}

function idIn(command: Command): string | undefined {
  if (command.verb === 'bisect') return (command.options.good ?? command.options.bad)?.replace(/^#/, '').toLowerCase()
  const targets = command.verb === 'diff' ? [command.from, command.to] : 'target' in command ? [command.target] : []
  const names = targets.map(target => (typeof target === 'object' && target.by === 'name' ? target.name : ''))
  return names.map(name => name.replace(/^#/, '')).find(name => /^[\da-f-]+$/.test(name))
}
