// Which checkpoint a command means.
import type { Session } from '@deepseek-ai/dsh-session'
import type { Checkpoint } from '../core/wire.js'
import { codedError } from '../core/errors.js'
import type { Target } from './grammar.js'
import { endOfStep, positionOf, promptOf } from './position.js'
import { SHORT_ID_LENGTH, shown } from './text.js'

const notFound = (what: string): Error => codedError('NOT_FOUND', `${what} (run /rewind to list checkpoints)`)

/** `records` are the session's, oldest first. */
export function resolveTarget(target: Target, records: readonly Checkpoint[], session: Session): Checkpoint {
  if (target.by === 'step') return beforeStep(target.step, records, session)
  if (target.by === 'id') return withPrefix(target.prefix, records)
  const latest = records.at(-1)
  if (!latest) throw codedError('NOT_FOUND', 'no checkpoints yet')
  return latest
}

/** A checkpoint of another session or of the CLI. It takes an id as long as lists show, so that a slip reaches none. */
export function foreignTarget(
  target: Target,
  workspace: readonly Checkpoint[],
  session: Session,
): Checkpoint | undefined {
  if (target.by !== 'id' || target.prefix.length < SHORT_ID_LENGTH) return undefined
  const matches = workspace.filter(({ id }) => id.toLowerCase().startsWith(target.prefix))
  return matches.length > 0 && matches.every(({ sessionId }) => sessionId !== session.id)
    ? withPrefix(target.prefix, matches)
    : undefined
}

function withPrefix(prefix: string, records: readonly Checkpoint[]): Checkpoint {
  const [only, ...others] = records.filter(({ id }) => id.toLowerCase().startsWith(prefix))
  if (!only) throw notFound(`unknown checkpoint id "${shown(prefix)}"`)
  if (others.length === 0) return only
  const ids = [only, ...others].map(({ id }) => id)
  throw codedError(
    'AMBIGUOUS_ID',
    `"${prefix}" is ambiguous: it matches ${ids.length} checkpoints: ${ids.join(', ')} (use a longer prefix)`,
  )
}

/** The first checkpoint of that step, or else the nearest one before it. */
function beforeStep(step: number, records: readonly Checkpoint[], session: Session): Checkpoint {
  const end = endOfStep(session, step)
  if (end === undefined) throw notFound(`step ${step} has not ended or does not exist; steps restart at each turn`)
  // A record that later captures were merged into stands for every step from `since` to its own.
  const reach = ({ seq = 0, stepEndSeq = 0 }: Checkpoint): number => Math.min(Math.max(seq, stepEndSeq), end)
  const [found] = records
    .filter(record => record.kind !== 'guard' && ((record.since ?? record).seq ?? 0) <= end)
    .toSorted((a, b) => reach(b) - reach(a))
  if (!found) throw notFound(`this folder has no checkpoint at or before step ${step}`)
  if ((found.seq ?? 0) <= end) return found
  return { ...found, ...positionOf(session, end), prompt: promptOf(session, end), calls: undefined }
}

/** A step may have no checkpoint, if its capture failed or none was due. An earlier one takes back more than was asked. */
export function isEarlierThanAsked(target: Target, record: Checkpoint, session: Session): boolean {
  if (target.by !== 'step') return false
  const { turn, step } = positionOf(session, endOfStep(session, target.step))
  return record.turn !== turn || record.step !== step
}
