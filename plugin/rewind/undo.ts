// `/undo`, `/redo` and `/rewind revert`: they take back some steps, and keep what anyone did since.
import type { Question, RevertTarget } from '../core/wire.js'
import { changeFiles, detailsOf, hostWarnings, linesOf } from './files.js'
import { ask, failure, success, type Invocation, type Outcome } from './invocation.js'
import { viewpointOf } from './position.js'
import { section, shown } from './text.js'

export async function takeBack(invocation: Invocation, target: RevertTarget, keepConflicts: boolean): Promise<Outcome> {
  const { checkpointer, reader, say, signal } = invocation
  const request = { target, keepConflicts, viewpoint: viewpointOf(checkpointer.session) }
  let asked: Question
  try {
    asked = await checkpointer.enqueue(() =>
      checkpointer.store.call('question', { change: { revert: request }, reader }, { signal }),
    )
  } catch (error) {
    const details = detailsOf<{ conflicts: string[]; target: RevertTarget }>(error)
    if (details.conflicts)
      return failure(...section(say.conflicts(details.conflicts.length), details.conflicts), say.unchanged)
    if (details.target) return failure(say.nothingToTakeBack(target === 'redo'))
    throw error
  }

  const warnings = hostWarnings(invocation)
  const verdict = await ask(invocation, {
    question: say.takeBackQuestion,
    approveLabels: [say.takeBack],
    lines: [...warnings, ...linesOf(asked.brief)],
    details: [...warnings, asked.details],
  })
  if (!verdict.allowed) return failure(say.cancelled(shown(verdict.reason)))

  // A turn that ended while the question was open must not be taken back in place of the one that was shown.
  const shownSteps = { ...request, target: { steps: asked.preview.reversal!.steps } }
  const result = await changeFiles(invocation, { revert: shownSteps }, say.takeBack)
  if ('kind' in result) return result
  return (result.restored.partial ? failure : success)(result.text)
}
