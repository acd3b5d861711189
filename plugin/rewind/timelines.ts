import type { Context } from '@deepseek-ai/cordis'
import type { Session } from '@deepseek-ai/dsh-session'
import { codedError } from '../core/errors.js'
import { rootSessionOf } from '../host/sessions.js'
import type { Config } from './config.js'
import { Stores } from './stores.js'
import { Timeline, type TimelineServices } from './timeline.js'

/** The timelines of the open sessions, and the stores under them. */
export class Timelines {
  readonly stores: Stores
  private readonly open = new Map<Session, Timeline>()
  private readonly unloading = new AbortController()
  private readonly services: TimelineServices
  private readonly ctx: Context

  constructor(ctx: Context, config: () => Config) {
    this.ctx = ctx
    this.stores = new Stores(config)
    this.services = { config, stores: this.stores, liveSessions: () => this.liveSessions(), lifetime: this.unloading.signal }
  }

  /** A subagent shares the timeline of the session that it works for. A session with no workspace has none. */
  of(session: Session | undefined): Timeline | undefined {
    if (!session || this.unloading.signal.aborted) return undefined
    const owner = rootSessionOf(this.ctx, session)
    const root = owner.header.cwd
    if (!root) return undefined
    const timeline = this.open.get(owner) ?? new Timeline(this.services, owner, root)
    this.open.set(owner, timeline)
    return timeline
  }

  require(session: Session | undefined): Timeline {
    const timeline = this.of(session)
    if (!timeline) throw codedError('NO_WORKSPACE', 'this session has no workspace (cwd) to checkpoint')
    return timeline
  }

  liveSessions(): string[] {
    return this.ctx.get('sessions')?.list().map(({ id }) => id) ?? []
  }

  async release(session: Session): Promise<void> {
    await this.open.get(session)?.idle()
    if (this.open.delete(session)) await this.stores.closeExcept([...this.open.values()].map(({ root }) => root))
  }

  async close(): Promise<void> {
    this.unloading.abort()
    await Promise.all([...this.open.values()].map(timeline => timeline.idle()))
    await this.stores.closeExcept([])
  }
}
