// Which checkpoint a command means. The core knows ids, notes and turns; steps and answers need the session's log.
import type { Session } from '@deepseek-ai/dsh-session'
import { codedError, isMissing } from '../core/errors.js'
import type { Checkpoint } from '../core/wire.js'
import type { Target } from './grammar.js'
import { spelled, type Invocation, type Row } from './invocation.js'
import { endOfStep, positionOf, promptOf, turnOfAnswer, viewpointOf } from './position.js'
import { shown } from './text.js'

const notFound = (row: Row, what: string): Error =>
  codedError('NOT_FOUND', `${what} ${spelled(row, '(run /rewind to list checkpoints)')}`)

export async function resolveTarget(invocation: Invocation, target: Target): Promise<Checkpoint> {
  const { checkpointer, signal } = invocation
  const { session } = checkpointer
  if (target.by === 'step') return beforeStep(invocation, target.step, await checkpointer.list(signal))
  const request = { name: await nameOf(invocation, target), viewpoint: viewpointOf(session) }
  try {
    return await checkpointer.enqueue(() => checkpointer.store.call('resolve', request, { signal }))
  } catch (error) {
    if (!isMissing(error, 'checkpoint')) throw error
    if (/^(latest|last)$/i.test(request.name)) throw codedError('NOT_FOUND', 'no checkpoints yet')
    throw notFound(invocation, `unknown checkpoint "${shown(request.name)}"`)
  }
}

/** A name that the core understands. */
export async function nameOf(invocation: Invocation, target: Target): Promise<string> {
  if (target.by === 'name') return target.name
  if (target.by === 'step') return (await resolveTarget(invocation, target)).id
  const turn = turnOfAnswer(invocation.checkpointer.session, target.messageId)
  if (turn === undefined) throw notFound(invocation, 'that answer is not in this session')
  return `turn ${turn}`
}

/** The first checkpoint of that step, or else the nearest one before it. `records` are the session's, oldest first. */
function beforeStep(invocation: Invocation, step: number, records: readonly Checkpoint[]): Checkpoint {
  const { session } = invocation.checkpointer
  const end = endOfStep(session, step)
  if (end === undefined)
    throw notFound(invocation, `step ${step} has not ended or does not exist; steps restart at each turn`)
  // A record that later captures were merged into stands for every step from `since` to its own.
  const reach = ({ seq = 0, stepEndSeq = 0 }: Checkpoint): number => Math.min(Math.max(seq, stepEndSeq), end)
  const [found] = records
    .filter(record => record.kind !== 'guard' && ((record.since ?? record).seq ?? 0) <= end)
    .toSorted((a, b) => reach(b) - reach(a))
  if (!found) throw notFound(invocation, `this folder has no checkpoint at or before step ${step}`)
  if ((found.seq ?? 0) <= end) return found
  return { ...found, ...positionOf(session, end), prompt: promptOf(session, end), calls: undefined }
}

/** The step or the start of the turn may have no checkpoint, if its capture failed, none was due, or it was pruned. */
export function missesTarget(target: Target, record: Checkpoint, session: Session): 'earlier' | 'later' | undefined {
  if (target.by === 'step') {
    const { turn, step } = positionOf(session, endOfStep(session, target.step))
    return record.turn === turn && record.step === step ? undefined : 'earlier'
  }
  const isTurn = target.by === 'answer' || /^turn\s*\d+$/i.test(target.name)
  return isTurn && record.prunedBefore && ((record.since ?? record).step ?? 1) > 1 ? 'later' : undefined
}

/** A fork can be made only from the turns that this session's log holds. */
export async function isInConversation({ checkpointer, signal }: Invocation, record: Checkpoint): Promise<boolean> {
  if (record.sessionId === checkpointer.session.id) return true
  const request = { viewpoint: viewpointOf(checkpointer.session), paths: 0 }
  const { turns } = await checkpointer.store.call('log', request, { signal })
  return turns.some(({ steps }) => steps.some(({ id }) => id === record.id))
}
