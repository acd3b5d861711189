// The host's side of the Checkpoints tab.
import type { Context } from '@deepseek-ai/cordis'
import { TypertRemoteService } from '@deepseek-ai/dsh-typert-protocol'
import { engineSettings } from '../checkpoint/settings.js'
import { listWorkspaces, Store } from '../checkpoint/store.js'
import { codedError, describeError } from '../core/errors.js'
import { configAt, configChanges, type Config } from '../rewind/config.js'
import { sharedConfig } from '../rewind/shared-config.js'
import { SERVICE, type Api, type Replies, type Requests } from './api.js'
import type { Session, SessionId } from '@deepseek-ai/dsh-session'
import type { Viewpoint } from '../core/wire.js'
import { viewpointOf } from '../rewind/position.js'
import { sharedProofs } from '../proof/shared-proofs.js'

/** Enough for a search by name, and little enough for a step that installed ten thousand files. */
const PATHS_PER_STEP = 500

export class TimelineService extends TypertRemoteService implements Api {
  constructor(ctx: Context) {
    super(ctx, SERVICE)
  }

  async workspaces({ sessionId }: Requests['workspaces'], signal: AbortSignal): Promise<Replies['workspaces']> {
    const shared = sharedConfig(this.ctx)
    if (!shared) return { enabled: false, roots: [], own: [] }
    const roots = await listWorkspaces(shared.current().snapshotDir, { signal }).catch(throwWithCode)
    const session = this.liveSession(sessionId)
    const own = session?.header.cwd ? await shared.foldersOf(session) : []
    return { enabled: true, roots, own: own.filter(root => roots.includes(root)) }
  }

  async attach({ sessionId, language }: Requests['attach']): Promise<Replies['attach']> {
    const shared = sharedConfig(this.ctx)
    shared?.activities.setLanguage(sessionId, language)
    return shared?.commandNames ?? {}
  }

  async activity({ sessionId }: Requests['activity']): Promise<Replies['activity']> {
    return sharedConfig(this.ctx)?.activities.of(sessionId) ?? {}
  }

  async stop({ sessionId }: Requests['stop']): Promise<Replies['stop']> {
    sharedConfig(this.ctx)?.activities.stop(sessionId)
    return null
  }

  proofs({ sessionId }: Requests['proofs']): Promise<Replies['proofs']> {
    return sharedProofs(this.ctx, sessionId).catch(throwWithCode)
  }

  revision({ root }: Requests['revision'], signal: AbortSignal): Promise<Replies['revision']> {
    return this.read(root, signal, store => store.call('revision', null, { signal }))
  }

  timeline({ root, sessionId }: Requests['timeline'], signal: AbortSignal): Promise<Replies['timeline']> {
    return this.read(root, signal, async (store, config) => {
      const { turns } = await store.call(
        'log',
        { viewpoint: this.viewpoint(sessionId), paths: PATHS_PER_STEP },
        { signal },
      )
      const status = await store.call('status', null, { signal })
      const preferences = {
        sideBySide: config.diffRenderer === 'side-by-side',
        selectiveRestore: config.selectiveRestore,
        alwaysExact: config.workspaceRestore === 'reset-hard',
      }
      return { turns, status, preferences }
    })
  }

  totals({ root, spans }: Requests['totals'], signal: AbortSignal): Promise<Replies['totals']> {
    return this.read(root, signal, store => store.call('totals', spans, { signal }))
  }

  diff({ root, from, span, to, file }: Requests['diff'], signal: AbortSignal): Promise<Replies['diff']> {
    return this.read(root, signal, async (store, current) => {
      const options = { files: file === undefined ? undefined : [file] }
      if (span) return { ...(await store.call('diffSpan', [...span, options], { signal })), config: [] }
      const diff = await store.call('diff', { from, to, options }, { signal })
      const configOf = async (id: string | undefined) =>
        id === undefined ? current : configAt(await store.call('find', { id }, { signal }), current)
      return { ...diff, config: configChanges(await configOf(from), await configOf(to)) }
    })
  }

  preview({ root, id, exact, sessionId }: Requests['preview'], signal: AbortSignal): Promise<Replies['preview']> {
    return this.read(root, signal, store =>
      store.call('preview', { id, selection: { exact, viewpoint: this.viewpoint(sessionId) } }, { signal }),
    )
  }

  private liveSession(id: string | undefined): Session | undefined {
    return id === undefined ? undefined : this.ctx.get('sessions')?.get(id as SessionId)
  }

  private viewpoint(sessionId: string | undefined): Viewpoint {
    const session = this.liveSession(sessionId)
    return session ? viewpointOf(session) : { sessionId }
  }

  /** Absent while the `checkpoint-rewind` row is off. */
  private rewindConfig(): Config | undefined {
    return sharedConfig(this.ctx)?.current()
  }

  /** Each request has a store of its own, so that the agent's next checkpoint waits for the running one at most, never for a queue. */
  private async read<T>(
    root: string,
    signal: AbortSignal,
    work: (store: Store, config: Config) => Promise<T>,
  ): Promise<T> {
    const config = this.rewindConfig()
    // The browser names the root, and a diff reads what lies under it.
    const { roots } = await this.workspaces({}, signal)
    if (!config || !roots.includes(root))
      throwWithCode(codedError('NOT_FOUND', `${root} has no checkpoints. Refresh the list of workspaces.`))
    const store = new Store({ root, snapshotDir: config.snapshotDir, settings: () => engineSettings(config) })
    try {
      return await work(store, config).catch(throwWithCode)
    } finally {
      await store.close()
    }
  }
}

/** The host passes on an error's message alone. */
function throwWithCode(cause: unknown): never {
  throw new Error(describeError(cause), { cause })
}
