// The host's side of the Checkpoints tab.
import type { Context } from '@deepseek-ai/cordis'
import { TypertRemoteService } from '@deepseek-ai/dsh-typert-protocol'
import { engineSettings } from '../checkpoint/settings.js'
import { listWorkspaces, Store } from '../checkpoint/store.js'
import { codedError, describeError } from '../core/errors.js'
import { configAt, configChanges, type Config } from '../rewind/config.js'
import { sharedConfig } from '../rewind/shared-config.js'
import { SERVICE, type Api, type Replies, type Requests } from './api.js'

export class TimelineService extends TypertRemoteService implements Api {
  constructor(ctx: Context) {
    super(ctx, SERVICE)
  }

  async workspaces(_: Requests['workspaces'], signal: AbortSignal): Promise<Replies['workspaces']> {
    const config = this.rewindConfig()
    if (!config) return { enabled: false, roots: [] }
    return { enabled: true, roots: await listWorkspaces(config.snapshotDir, { signal }).catch(throwWithCode) }
  }

  timeline({ root }: Requests['timeline'], signal: AbortSignal): Promise<Replies['timeline']> {
    return this.read(root, signal, async (store, config) => {
      const records = await store.call('list', {}, { signal })
      const status = await store.call('status', null, { signal })
      const preferences = {
        sideBySide: config.diffRenderer === 'side-by-side',
        selectiveRestore: config.selectiveRestore,
        alwaysExact: config.workspaceRestore === 'reset-hard',
      }
      return { checkpoints: records.map(({ config: _config, ...checkpoint }) => checkpoint), status, preferences }
    })
  }

  totals({ root, spans }: Requests['totals'], signal: AbortSignal): Promise<Replies['totals']> {
    return this.read(root, signal, store => store.call('totals', spans, { signal }))
  }

  diff({ root, from, to, file }: Requests['diff'], signal: AbortSignal): Promise<Replies['diff']> {
    return this.read(root, signal, async (store, current) => {
      const diff = await store.call(
        'diff',
        { from, to, options: { files: file === undefined ? undefined : [file] } },
        { signal },
      )
      const configOf = async (id: string | undefined) =>
        id === undefined ? current : configAt(await store.call('find', { id }, { signal }), current)
      return { ...diff, config: configChanges(await configOf(from), await configOf(to)) }
    })
  }

  preview({ root, id, exact }: Requests['preview'], signal: AbortSignal): Promise<Replies['preview']> {
    return this.read(root, signal, store => store.call('preview', { id, selection: { exact } }, { signal }))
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
