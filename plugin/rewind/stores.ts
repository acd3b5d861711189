import { engineSettings } from '../checkpoint/settings.js'
import { Store } from '../checkpoint/store.js'
import type { Config } from './config.js'

/** One open store for each workspace in use, shared by its sessions. */
export class Stores {
  private readonly open = new Map<string, { root: string; store: Store }>()
  private readonly config: () => Config

  constructor(config: () => Config) {
    this.config = config
  }

  /** Under the `snapshotDir` that is set now. */
  of(root: string): Store {
    const key = JSON.stringify([root, this.config().snapshotDir])
    const entry = this.open.get(key) ?? { root, store: this.openUnshared(root) }
    this.open.set(key, entry)
    return entry.store
  }

  /** The caller closes it. */
  openUnshared(root: string): Store {
    return new Store({ root, snapshotDir: this.config().snapshotDir, settings: () => engineSettings(this.config()) })
  }

  async closeExcept(roots: readonly string[]): Promise<void> {
    const unused = [...this.open].filter(([, { root }]) => !roots.includes(root))
    for (const [key] of unused) this.open.delete(key)
    await Promise.all(
      unused.map(async ([, { store }]) => {
        // It fails only for a root or settings that no capture could use either.
        await store.call('releaseWatches', null).catch(() => undefined)
        await store.close()
      }),
    )
  }
}
