import type { Context } from '@deepseek-ai/cordis'
import type { Session } from '@deepseek-ai/dsh-session'
import { codedError } from '../core/errors.js'
import { directoryOf, movesOf } from '../host/directory.js'
import { mayWriteIn } from '../host/sandbox.js'
import { rootSessionOf } from '../host/sessions.js'
import type { Config } from './config.js'
import { Folders } from './folders.js'
import { Stores } from './stores.js'
import type { Checkpointer, CheckpointerServices } from './checkpointer.js'

/** The checkpointers of the open sessions, and the stores under them. */
export class Checkpointers {
  readonly stores: Stores
  private readonly open = new Map<Session, Folders>()
  private readonly unloading = new AbortController()
  private readonly services: CheckpointerServices
  private readonly ctx: Context

  constructor(ctx: Context, config: () => Config) {
    this.ctx = ctx
    this.stores = new Stores(config)
    this.services = {
      config,
      stores: this.stores,
      liveSessions: () => this.liveSessions(),
      lifetime: this.unloading.signal,
    }
  }

  /** A subagent shares the checkpointers of the session that it works for. A session with no workspace has none. */
  of(session: Session | undefined): Folders | undefined {
    if (!session || this.unloading.signal.aborted) return undefined
    const owner = rootSessionOf(this.ctx, session)
    const root = owner.header.cwd
    if (!root) return undefined
    const folders = this.open.get(owner) ?? new Folders(this.services, owner, root)
    this.open.set(owner, folders)
    return folders
  }

  /** The checkpointer of the folder that the agent is in now. */
  async current(session: Session | undefined): Promise<Checkpointer> {
    const folders = this.require(session)
    return folders.at(directoryOf(this.ctx, session!) ?? folders.home.root)
  }

  /** The workspace's, since the agent can write there from anywhere, and the current one unless it can only read there. */
  async writable(session: Session, callArguments?: unknown): Promise<Checkpointer[]> {
    const folders = this.of(session)
    if (!folders) return []
    const current = await this.current(session)
    return current !== folders.home && mayWriteIn(this.ctx, session, current.root, callArguments)
      ? [current, folders.home]
      : [folders.home]
  }

  /** Those of every folder that the session has been in, before a restart too. The current one is first. */
  async visited(session: Session, more: readonly string[] = []): Promise<Checkpointer[]> {
    const folders = this.require(session)
    for (const directory of [...movesOf(session), ...more]) await folders.at(directory)
    return [...new Set([await this.current(session), ...folders.open])]
  }

  private require(session: Session | undefined): Folders {
    const folders = this.of(session)
    if (!folders) throw codedError('NO_WORKSPACE', 'this session has no workspace (cwd) to checkpoint')
    return folders
  }

  liveSessions(): string[] {
    return (
      this.ctx
        .get('sessions')
        ?.list()
        .map(({ id }) => id) ?? []
    )
  }

  async release(session: Session): Promise<void> {
    await Promise.all(this.open.get(session)?.open.map(checkpointer => checkpointer.idle()) ?? [])
    if (this.open.delete(session)) await this.stores.closeExcept(this.all().map(({ root }) => root))
  }

  async close(): Promise<void> {
    this.unloading.abort()
    await Promise.all(this.all().map(checkpointer => checkpointer.idle()))
    await this.stores.closeExcept([])
  }

  private all(): Checkpointer[] {
    return [...this.open.values()].flatMap(folders => folders.open)
  }
}
