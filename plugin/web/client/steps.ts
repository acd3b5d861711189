// Arranges the core's history for the timeline: by session, newest first.
import type { Step as StoredStep, ToolCall, Turn } from '../../core/wire.js'
import { oneLine, shortId } from './format.js'
import type { Messages } from './messages/en.js'

export interface Step extends StoredStep {
  /** The id of its session's next checkpoint. */
  nextId: string | undefined
  of: Turn
}

export interface Session {
  id: string | undefined
  steps: Step[]
}

/** With `openSession`, the turns are one conversation, though a fork's first ones were taken in its parent. */
export function sessionsOf(turns: readonly Turn[], openSession: string | undefined): Session[] {
  const newestFirst = turns.flatMap(turn => turn.steps.map(step => ({ ...step, of: turn }))).toReversed()
  const sessions = [...Map.groupBy(newestFirst, step => openSession ?? step.sessionId)].map(([id, steps]) => ({
    id,
    steps: steps.map((step, index) => ({ ...step, nextId: steps[index - 1]?.id })),
  }))
  // The browser opens a blank session by itself, which must not push the real work down.
  return sessions.toSorted((a, b) => Number(a.steps.every(isOpening)) - Number(b.steps.every(isOpening)))
}

const isOpening = ({ kind, turn }: Step): boolean => kind === 'auto' && turn === undefined

/** The sessions cut down to the steps that hold every word of `query`. */
export function search(sessions: Session[], query: string): Session[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean)
  if (words.length === 0) return sessions
  const matches = ({ id, of, note, calls = [], changes, byOthers }: Step): boolean => {
    const paths = [...changes, ...byOthers].map(({ path }) => path)
    const fields = [`#${shortId(id)}`, of.prompt, note, ...calls.flatMap(call => [call.name, call.summary]), ...paths]
    const text = fields.join(' ').toLowerCase()
    return words.every(word => text.includes(word))
  }
  return sessions.map(({ id, steps }) => ({ id, steps: steps.filter(matches) })).filter(({ steps }) => steps.length > 0)
}

/** Those that changed files come first, and then the newest, so that a harmless call never hides them. */
export function tellingCalls({ calls = [] }: Step): ToolCall[] {
  const changing = calls.filter(({ changed }) => changed?.length)
  return changing.length > 0 ? changing : calls.toReversed()
}

/** What stands in place of the tool calls, for a step that has none. */
export function captionOf(step: Step, t: Messages): string {
  if (step.takesBack && step.guardFor) return t.beforeUndo(shortId(step.guardFor))
  if (step.kind === 'guard') return t.beforeRewind(step.guardFor && shortId(step.guardFor))
  if (step.kind === 'manual') return t.savedByHand
  if (step.kind === 'mutation' && step.triggerTool) return t.beforeTool(oneLine(step.triggerTool))
  if (isOpening(step)) return t.sessionOpened
  if (step.legacy) return t.automatic
  if (!step.nextId) return t.latestState
  const lastWithCalls = step.of.steps.findLastIndex(({ calls }) => calls?.length)
  const followsLastCall = lastWithCalls >= 0 && step.of.steps[lastWithCalls + 1]?.id === step.id
  return followsLastCall ? t.endOfTurn : t.noToolCall
}

export function titleOf(step: Step, t: Messages): string {
  const [call] = tellingCalls(step)
  return oneLine(call ? `${call.name} ${call.summary ?? ''}` : step.note || captionOf(step, t))
}
