// Names each agent by where it was started, which is the same in every run, and follows who is at work.
import { AsyncLocalStorage } from 'node:async_hooks'
import type { Context } from '@deepseek-ai/cordis'
import type { Session, SessionEvent } from '@deepseek-ai/dsh-session'
import type {} from '@deepseek-ai/dsh-tools'
import type { Ending } from './core.js'

export interface Identity {
  name: string
  workspace: string
}

export class Agents {
  private readonly toolCall = new AsyncLocalStorage<string>()
  private readonly bySession = new Map<string, Identity>()
  private readonly namesakes = new Map<string, number>()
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
    ctx.on('session/created', session => void this.enrol(session), { global: true })
    ctx.on('session/event', (session, event) => this.follow(this.enrol(session).name, event), { global: true })
  }

  /** A call that belongs to no session is the host's own. */
  of(sessionId: string | undefined): Identity {
    return this.bySession.get(sessionId ?? '') ?? { name: 'host', workspace: process.cwd() }
  }

  get atRest(): boolean {
    return this.hasAnswered && this.prompted.size === 0
  }

  get ending(): Ending {
    const unfinished = [...new Set([...this.stragglers, ...this.stoppedChildren])].toSorted()
    return { cutShort: this.cutShort || this.prompted.size > 0, failed: this.failed, unfinished }
  }

  private enrol({ id, header }: Session): Identity {
    const known = this.bySession.get(id)
    if (known) return known
    const isChild = header.origin === 'subagent'
    const stem = isChild ? `${this.of(header.parentSession).name}/${(this.toolCall.getStore() ?? 'child').replaceAll('/', '_')}` : 'main'
    const count = (this.namesakes.get(stem) ?? 0) + 1
    this.namesakes.set(stem, count)
    const identity = { name: count === 1 ? stem : `${stem}#${count}`, workspace: header.cwd ?? process.cwd() }
    this.bySession.set(id, identity)
    if (isChild) this.noteBusy(identity.name)
    return identity
  }

  private follow(name: string, event: SessionEvent): void {
    if (name.includes('/')) {
      if (event.type === 'turn/start') this.noteBusy(name)
      if (event.type === 'turn/end') this.busyChildren.delete(name)
      if (event.type === 'turn/end' && event.data.reason.kind === 'aborted') this.stoppedChildren.add(name)
    } else if (event.type === 'user/message' && event.data.source.kind === 'user') {
      this.prompted.add(name)
    } else if (event.type === 'turn/end' && this.prompted.delete(name)) {
      const { reason } = event.data
      this.cutShort ||= reason.kind === 'aborted' && reason.reason.kind === 'disposed'
      this.failed = reason.kind === 'error'
      this.hasAnswered = true
      this.stragglers = new Set(this.busyChildren)
    }
  }

  private noteBusy(child: string): void {
    this.busyChildren.add(child)
    if (this.atRest) this.stragglers.add(child)
  }
}
