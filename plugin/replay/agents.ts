// Names each agent by where it was started, which is the same in every run, and follows who is at work.
import { AsyncLocalStorage } from 'node:async_hooks'
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-agent'
import type { Session, SessionEvent } from '@deepseek-ai/dsh-session'
import type {} from '@deepseek-ai/dsh-tools'
import type { RunEnding } from '../core/wire.js'

export interface Identity {
  name: string
  workspace: string
}

const isChild = (name: string): boolean => name.includes('/')

export class Agents {
  private readonly toolCall = new AsyncLocalStorage<string>()
  private readonly bySession = new Map<string, Identity>()
  private readonly countByStem = new Map<string, number>()
  private readonly turnSignals = new Map<string, AbortSignal>()
  /** Root agents that owe an answer to a prompt. */
  private readonly prompted = new Set<string>()
  private readonly busyChildren = new Set<string>()
  private readonly stoppedChildren = new Set<string>()
  /** The children that have been at work since the last prompt was answered. */
  private stragglers = new Set<string>()
  private hasAnswered = false
  private cutShort = false
  private failed = false

  constructor(ctx: Context) {
    ctx.on('tools/execute', (exec, next) => this.toolCall.run(exec.callId, next), { global: true })
    ctx.on(
      'session/created',
      session => {
        this.register(session)
      },
      { global: true },
    )
    ctx.on('session/event', (session, event) => this.follow(this.register(session).name, event), { global: true })
    ctx.on(
      'agent/pre-step',
      ({ agent, signal }, next) => {
        this.turnSignals.set(this.of(agent.id).name, signal)
        return next()
      },
      { global: true },
    )
    ctx.on(
      'agent/status',
      ({ agent, status }) => {
        if (status === 'idle') this.noteIdle(this.of(agent.id).name)
      },
      { global: true },
    )
  }

  /** A call that belongs to no session is the host's own. */
  of(sessionId: string | undefined): Identity {
    return this.bySession.get(sessionId ?? '') ?? { name: 'host', workspace: process.cwd() }
  }

  get atRest(): boolean {
    return this.hasAnswered && this.prompted.size === 0
  }

  get ending(): RunEnding {
    const unfinished = [...new Set([...this.stragglers, ...this.stoppedChildren])].toSorted()
    return { cutShort: this.cutShort || this.prompted.size > 0, failed: this.failed, unfinished }
  }

  private register({ id, header }: Session): Identity {
    const known = this.bySession.get(id)
    if (known) return known
    const origin = (this.toolCall.getStore() ?? 'child').replaceAll('/', '_')
    const stem = header.origin === 'subagent' ? `${this.of(header.parentSession).name}/${origin}` : 'main'
    const count = (this.countByStem.get(stem) ?? 0) + 1
    this.countByStem.set(stem, count)
    const identity = { name: count === 1 ? stem : `${stem}#${count}`, workspace: header.cwd ?? process.cwd() }
    this.bySession.set(id, identity)
    if (isChild(stem)) this.noteBusy(identity.name)
    return identity
  }

  private follow(name: string, event: SessionEvent): void {
    if (isChild(name)) {
      if (event.type === 'turn/start') this.noteBusy(name)
      return
    }
    if (event.type === 'user/message' && event.data.source.kind === 'user') this.prompted.add(name)
    if (event.type === 'turn/end') this.failed = event.data.reason.kind === 'error'
  }

  /** Not read from `turn/end`, which the host fails to log when `fetch` has added a stack to an abort's reason. */
  private noteIdle(name: string): void {
    const signal = this.turnSignals.get(name)
    this.busyChildren.delete(name)
    if (isChild(name) && signal?.aborted) this.stoppedChildren.add(name)
    const wasPrompted = this.prompted.delete(name)
    if (!wasPrompted) return
    this.cutShort ||= (signal?.reason as { kind?: string } | undefined)?.kind === 'disposed'
    this.hasAnswered = true
    this.stragglers = new Set(this.busyChildren)
  }

  private noteBusy(child: string): void {
    this.busyChildren.add(child)
    if (this.atRest) this.stragglers.add(child)
  }
}
