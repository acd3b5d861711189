// Turns a command into what is to be restored.
import type { Checkpoint, RevertTarget, Selection } from '../core/wire.js'
import { codedError, isMissing } from '../core/errors.js'
import { lastNotice } from '../host/forks.js'
import type { Flags, Scope, Target } from './grammar.js'
import { spelled, type Invocation } from './invocation.js'
import { NOTICE_KIND } from './notice.js'
import { isInConversation, missesTarget, resolveTarget } from './targets.js'
import { shortId } from './text.js'

/** The `triggerTool` of a guard that was taken before the settings were restored. */
export const CONFIG_REWIND = 'rewind config'

export interface Plan {
  record: Checkpoint
  scope: Scope
  /** Absent if the files are to stay. */
  workspace?: Selection & { recover?: 'finish' | 'undo' }
  fork: boolean
  /** Why this may not be the checkpoint that the user has in mind. */
  caveat?: 'foreign' | 'earlier' | 'later' | undefined
}

export async function planRestore(
  invocation: Invocation,
  command: { scope: Scope; target: Target } & Flags,
): Promise<Plan> {
  const { scope, target } = command
  const covers = (state: Scope): boolean => scope === state || scope === 'all'
  const workspace = covers('workspace') && { workspace: selectionOf(invocation, command) }
  const record = await resolveTarget(invocation, target)
  const plan = { record, scope, ...workspace, fork: covers('session') }
  if (await isInConversation(invocation, record))
    return { ...plan, caveat: missesTarget(target, record, invocation.checkpointer.session) }
  if (scope === 'workspace') return { ...plan, caveat: 'foreign' }
  const id = shortId(record.id)
  throw codedError(
    'NOT_FOUND',
    spelled(
      invocation,
      `unknown checkpoint id "${id}" in this session; its files alone come back with "/rewind workspace ${id}"`,
    ),
  )
}

/** Takes back what the last rewind restored. The session that was rewound is still there, so nothing is forked. */
export async function planUndo(invocation: Invocation, flags: Flags): Promise<Plan | { revert: RevertTarget }> {
  const { checkpointer, signal } = invocation
  const records = await checkpointer.list(signal)
  const { interrupted } = await checkpointer.store.call('status', null, { signal })
  if (interrupted?.guard) return recovery(invocation, interrupted.guard, { exact: interrupted.exact, recover: 'undo' })
  if (interrupted)
    throw codedError(
      'NOT_FOUND',
      spelled(invocation, 'the interrupted restore had no guard, so it cannot be undone; run "/rewind finish"'),
    )

  // A forked child has no checkpoints of its own at first, but its notice names the guard of the rewind that made it.
  const id =
    records.findLast(({ kind }) => kind === 'guard')?.id ?? lastNotice(checkpointer.session, NOTICE_KIND)?.guard
  if (id === undefined) throw codedError('NOT_FOUND', 'nothing to undo: this session has no guard checkpoint')
  const record = await checkpointer.store.call('find', { id }, { signal }).catch((error: unknown) => {
    const isGone = isMissing(error, 'checkpoint')
    throw isGone ? codedError('NOT_FOUND', `nothing to undo: the guard ${id} has been pruned or cleared`) : error
  })
  if (record.triggerTool === CONFIG_REWIND) return { record, scope: 'config', fork: false }
  // What a restore did is known only if its end was seen. Otherwise the guard as a whole is the way back.
  if (record.guardFor && record.after && (record.selective || !flags.exact)) return { revert: { steps: [record.id] } }
  return { record, scope: 'all', workspace: selectionOf(invocation, flags), fork: false }
}

export async function planFinish(invocation: Invocation): Promise<Plan> {
  const { interrupted } = await invocation.checkpointer.store.call('status', null, { signal: invocation.signal })
  if (!interrupted) throw codedError('NOT_FOUND', 'nothing to finish: no restore was interrupted in this workspace')
  return recovery(invocation, interrupted.target, { exact: interrupted.exact, recover: 'finish' })
}

async function recovery(
  { checkpointer, signal }: Invocation,
  id: string,
  workspace: NonNullable<Plan['workspace']>,
): Promise<Plan> {
  return {
    record: await checkpointer.store.call('find', { id }, { signal }),
    scope: 'workspace',
    workspace,
    fork: false,
  }
}

function selectionOf({ settings }: Invocation, { files, exact, moveNew }: Flags): Selection {
  const { selectiveRestore, workspaceRestore } = settings.current
  const isHard = workspaceRestore === 'reset-hard'
  if (files && !selectiveRestore)
    throw codedError('USAGE', 'selective restore is disabled (selectiveRestore: false); drop --files or enable it')
  if (files && isHard)
    throw codedError('USAGE', '--files cannot be used with workspaceRestore: reset-hard; set it to restore')
  return { files, exact: exact || isHard, moveNew }
}
