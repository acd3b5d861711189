// What a rewind and an undo share: the warnings that only the host can give, and the write itself.
import type { Session } from '@deepseek-ai/dsh-session'
import { describeError, isCodedError } from '../core/errors.js'
import type { FileChange, GuardOptions, Skipped, ToldRestore } from '../core/wire.js'
import { directoryOf } from '../host/directory.js'
import { hasRunningJob } from '../host/jobs.js'
import { ask, failure, spelled, type Invocation, type Outcome } from './invocation.js'
import { section, shown, withReason } from './text.js'

export const detailsOf = <T>(error: unknown): Partial<T> =>
  (isCodedError(error) && (error.details as Partial<T> | undefined)) || {}

export const linesOf = (text: string): string[] => text.split('\n').filter(Boolean)

export function hostWarnings({ ctx, checkpointer, elsewhere, say }: Invocation): string[] {
  const worksHere = (session: Session): boolean =>
    [session.header.cwd, directoryOf(ctx, session)].includes(checkpointer.root)
  const agents = (ctx.get('agents')?.list() ?? []).filter(({ session }) => worksHere(session))
  const warnings: string[] = []
  if (elsewhere.length > 0)
    warnings.push(shown(say.oneFolder(checkpointer.root, elsewhere.map(({ root }) => root).join(', '))))
  if (agents.some(({ status }) => status === 'running')) warnings.push(say.agentAtWork)
  if (agents.some(agent => hasRunningJob(ctx, agent))) warnings.push(say.jobAtWork)
  return warnings
}

/** The engine takes the guard. `unprotected` are the files that the user agreed to overwrite without one. */
export async function changeFiles(
  invocation: Invocation,
  change: FileChange,
  approveLabel: string,
  unprotected: string[] = [],
): Promise<ToldRestore | Outcome> {
  const { checkpointer, settings, say } = invocation
  try {
    return await checkpointer.enqueue(() => write(invocation, change, unprotected))
  } catch (error) {
    const details = detailsOf<{ unprotected: Skipped[]; guard: string; interrupted: boolean }>(error)
    const atRisk = details.unprotected ?? []
    const names = section(say.unguarded(atRisk.length), atRisk.map(withReason))
    if (settings.current.preRewindCheckpoint !== 'require' && atRisk.some(({ path }) => !unprotected.includes(path))) {
      const question = { question: say.unguardedQuestion, approveLabels: [approveLabel], lines: names }
      const verdict = await ask(invocation, question)
      if (!verdict.allowed) return failure(say.cancelled(shown(verdict.reason)))
      return changeFiles(invocation, change, approveLabel, [...unprotected, ...atRisk.map(({ path }) => path)])
    }
    return failure(
      say.writeFailed(shown(describeError(error))),
      ...names,
      details.interrupted ? spelled(invocation, say.halfWritten) : say.unchanged,
      ...(details.guard ? [spelled(invocation, say.guard(details.guard))] : []),
    )
  }
}

async function write(invocation: Invocation, change: FileChange, unprotected: string[]): Promise<ToldRestore> {
  const { checkpointer, checkpointers, settings, signal, reader } = invocation
  const options: GuardOptions = {
    guard: settings.current.preRewindCheckpoint,
    unprotected,
    label: checkpointer.label('guard', 'rewind'),
    liveSessions: checkpointers.liveSessions(),
  }
  // Once begun, the restore is not cancelled: a closed browser tab must not leave the files half restored.
  signal.throwIfAborted()
  // Even one that fails may have written files.
  checkpointer.startAfresh()
  const told = await checkpointer.store.call('changeFiles', { change, options, reader })
  if (told.restored.guard) checkpointer.untoldRestores.push(told.restored.guard)
  return told
}
