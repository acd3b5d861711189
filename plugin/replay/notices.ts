// Background children and commands report to their agent whenever they end. A recording notes the step that first
// saw each notice, and a replay delivers it to that step, by holding the notice back or by waiting for it.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { UserMessage } from '@deepseek-ai/dsh-llm'
import type { ModelCall } from '../core/wire.js'
import { noticeIn, randomJobIdIn } from '../host/messages.js'
import type { Agents } from './agents.js'
import type { Cassette } from './cassette.js'
import type { Pacer } from './pacer.js'

/** The notices that a step received, and whether it is the first of its turn. */
type Entry = Pick<ModelCall, 'notices' | 'opensTurn'>

export class Notices {
  private readonly agents: Agents
  private readonly cassette: Cassette
  private readonly entries = new Map<string, Entry>()
  private readonly held = new Map<Agent, UserMessage[]>()
  private readonly recorded: Set<string>
  /** A job with a random id goes by the tool call that started it. */
  private readonly jobNames = new Map<string, string>()
  private isLive = false

  constructor(ctx: Context, agents: Agents, cassette: Cassette, pacer: Pacer | undefined) {
    this.agents = agents
    this.cassette = cassette
    this.recorded = new Set(cassette.schedule?.calls.flatMap(call => call.notices ?? []))
    ctx.on(
      'agent/pre-step',
      async ({ agent, step, signal }, next) => {
        const decision = await next()
        if (decision.kind !== 'enter') return decision
        const messages = pacer
          ? await this.asRecorded(agent, decision.messages, step === 1, pacer, signal)
          : decision.messages
        this.entries.set(agent.id, {
          notices: messages.flatMap(message => this.labelOf(message) ?? []),
          opensTurn: step === 1,
        })
        return { ...decision, messages }
      },
      { global: true, prepend: true },
    )
    ctx.on(
      'tools/execute',
      async (exec, next) => {
        const result = await next()
        const jobId = result.isError ? undefined : randomJobIdIn(result.value)
        if (jobId) this.jobNames.set(jobId, exec.callId)
        return result
      },
      { global: true },
    )
    if (pacer) this.reproduceTurnBoundaries(ctx, pacer)
  }

  /** A live model has taken over, so the notices that were held for a recorded step are due now. */
  stopPacing(): void {
    this.isLive = true
    for (const [agent, held] of this.held) {
      for (const message of held.splice(0)) {
        if (agent.status === 'idle') agent.followup(message)
        else agent.inject(message)
      }
    }
  }

  /** A retry of the same step has no entry. */
  takeEntry(sessionId: string | undefined): Entry | undefined {
    const entry = this.entries.get(sessionId ?? '')
    this.entries.delete(sessionId ?? '')
    return entry
  }

  /** A notice can prolong a turn or start a new one. This delivers held notices so that it happens as recorded. */
  private reproduceTurnBoundaries(ctx: Context, pacer: Pacer): void {
    ctx.on('agent/inbox/inserted', () => pacer.wake(), { global: true })
    ctx.on(
      'agent/turn-stopping',
      async ({ agent, signal }) => {
        const { notices = [], opensTurn } = this.nextStep(agent)
        if (opensTurn) return
        const [first] = await this.collect(agent, notices.slice(0, 1), pacer, signal)
        if (first) agent.inject(first)
      },
      { global: true },
    )
    ctx.on(
      'agent/status',
      ({ agent, status }) => {
        if (status !== 'idle') return
        const [first] = this.take(agent, this.nextStep(agent).notices?.slice(0, 1) ?? [])
        if (first) queueMicrotask(() => agent.followup(first))
      },
      { global: true },
    )
  }

  private async asRecorded(
    agent: Agent,
    claimed: UserMessage[],
    opensTurn: boolean,
    pacer: Pacer,
    signal: AbortSignal,
  ): Promise<UserMessage[]> {
    const next = this.nextStep(agent)
    const others = claimed.filter(message => !this.isPaced(message))
    this.heldFor(agent).push(...claimed.filter(message => this.isPaced(message)))
    // Notices that opened a new turn in the recording must not join the current one.
    const labels = next.opensTurn && !opensTurn ? [] : (next.notices ?? [])
    const due = await this.collect(agent, labels, pacer, signal)
    const firstPaced = claimed.findIndex(message => this.isPaced(message))
    return others.toSpliced(Math.max(0, firstPaced), 0, ...due)
  }

  /** Waits for the notices with these labels. If one never arrives, the next request lacks it and fails as a mismatch. */
  private async collect(agent: Agent, labels: string[], pacer: Pacer, signal: AbortSignal): Promise<UserMessage[]> {
    if (labels.length === 0) return []
    const held = this.heldFor(agent)
    const count = (list: (string | undefined)[], label: string): number => list.filter(other => other === label).length
    await pacer.until(() => {
      if (this.isLive) return true
      const { inbox } = agent
      const removed: UserMessage[] = []
      for (const message of [...inbox.nextStep, ...inbox.nextTurn]) {
        if (!this.isPaced(message)) continue
        if (inbox.remove(message.id)) removed.push(message)
      }
      held.push(...removed)
      const arrived = held.map(message => this.labelOf(message))
      return labels.every(label => count(arrived, label) >= count(labels, label))
    }, signal)
    return this.take(agent, labels)
  }

  private take(agent: Agent, labels: string[]): UserMessage[] {
    const held = this.heldFor(agent)
    const taken: UserMessage[] = []
    for (const label of labels) {
      const at = held.findIndex(message => this.labelOf(message) === label)
      if (at >= 0) taken.push(...held.splice(at, 1))
    }
    return taken
  }

  /**
   * Whether this is a notice to hold until its recorded step. A job's notice that the recording lacks is not held:
   * the command behaves differently now, which should show as a mismatch.
   */
  private isPaced(message: UserMessage): boolean {
    if (this.isLive) return false
    const label = this.labelOf(message)
    return label !== undefined && (!label.startsWith('job ') || this.recorded.has(label))
  }

  private labelOf(message: UserMessage): string | undefined {
    const notice = noticeIn(message)
    if (notice?.from === 'job') return `job ${this.jobNames.get(notice.jobId) ?? notice.jobId}`
    return notice && `${notice.kind} ${this.agents.of(notice.sessionId).name.split('/').at(-1)}`
  }

  private nextStep(agent: Agent): Partial<Entry> {
    return this.cassette.nextStep(this.agents.of(agent.id).name) ?? {}
  }

  private heldFor(agent: Agent): UserMessage[] {
    const held = this.held.get(agent) ?? []
    this.held.set(agent, held)
    return held
  }
}
