// Arranges checkpoints as a person remembers them: by session, then by prompt, newest first.
import type { Checkpoint, Span } from '../api.js'
import { oneLine, shortId } from './format.js'
import type { Messages } from './messages/en.js'

/** A checkpoint, and what happened between it and the next of its session. */
export interface Step extends Checkpoint {
  next: Checkpoint | undefined
  span: Span | undefined
  /** The files changed again after the tool calls had ended. */
  editedAfterwards: boolean
}

export interface Session {
  id: string | undefined
  steps: Step[]
}

export interface PromptGroup {
  turn: number | undefined
  prompt: string | undefined
  steps: Step[]
}

export function sessionsOf(checkpoints: readonly Checkpoint[]): Session[] {
  const sessions = new Map<string | undefined, Step[]>()
  for (const checkpoint of checkpoints.toReversed()) {
    const { sessionId, tree, after, calls } = checkpoint
    if (!sessions.has(sessionId)) sessions.set(sessionId, [])
    const steps = sessions.get(sessionId)!
    const next = steps.at(-1)
    // Across a gap, the next checkpoint also holds the work of the steps that were pruned.
    const end = next && !(next.prunedBefore && after) ? next.tree : after
    const editedAfterwards = Boolean(calls?.length && after && end && after !== end)
    steps.push({ ...checkpoint, next, span: tree && end ? [tree, end] : undefined, editedAfterwards })
  }
  // The browser opens a blank session by itself, which must not push the real work down.
  return [...sessions]
    .map(([id, steps]) => ({ id, steps }))
    .sort((a, b) => Number(a.steps.every(isOpening)) - Number(b.steps.every(isOpening)))
}

const isOpening = ({ kind, turn }: Step): boolean => kind === 'auto' && turn === undefined

export function promptGroupsOf(steps: readonly Step[]): PromptGroup[] {
  const groups: PromptGroup[] = []
  for (const step of steps) {
    if (groups.length === 0 || groups.at(-1)!.turn !== step.turn)
      groups.push({ turn: step.turn, prompt: undefined, steps: [] })
    const group = groups.at(-1)!
    group.prompt ??= step.prompt
    group.steps.push(step)
  }
  return groups
}

/** The sessions cut down to the steps that hold every word of `query`. */
export function search(sessions: Session[], query: string): Session[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean)
  if (words.length === 0) return sessions
  const matches = ({ id, prompt, note, calls = [] }: Step): boolean => {
    const text = [`#${shortId(id)}`, prompt, note, ...calls.flatMap(call => [call.name, call.summary])]
      .join(' ')
      .toLowerCase()
    return words.every(word => text.includes(word))
  }
  return sessions.map(({ id, steps }) => ({ id, steps: steps.filter(matches) })).filter(({ steps }) => steps.length > 0)
}

/** What stands in place of the tool calls, for a step that has none. */
export function captionOf(step: Step, t: Messages): string {
  if (step.kind === 'guard') return t.beforeRewind(step.guardFor && shortId(step.guardFor))
  if (step.kind === 'manual') return t.savedByHand
  if (step.kind === 'mutation' && step.triggerTool) return t.beforeTool(oneLine(step.triggerTool))
  if (isOpening(step)) return t.sessionOpened
  if (step.legacy) return t.automatic
  return step.next ? t.noToolCall : t.latestState
}

export function titleOf(step: Step, t: Messages): string {
  const call = step.calls?.[0]
  return oneLine(call ? `${call.name} ${call.summary ?? ''}` : step.note || captionOf(step, t))
}
