// One workspace's checkpoints, for the rest of this package. Wherever an id is taken, a unique prefix will do.
import { callCheckpoints, cancellable, toJson, type CallOptions } from '../core/call.js'
import { codedError } from '../core/errors.js'
import { native } from '../core/native.js'
import type { CheckpointOperations, CheckpointSettings, WorkspaceLocation } from '../core/wire.js'

export interface StoreOptions extends Omit<WorkspaceLocation, 'settings'> {
  /** Read at the start of every call, so edits apply live. */
  settings?: () => CheckpointSettings
}

/** Touches no disk until the first call. Calls on one store run in the order in which they were made. */
export class Store {
  private readonly options: StoreOptions
  private readonly pins = new Set<() => void>()
  private queue: Promise<unknown> = Promise.resolve()
  private isClosed = false

  constructor(options: StoreOptions) {
    this.options = options
  }

  get location(): WorkspaceLocation {
    const { root, snapshotDir, settings } = this.options
    return { root, snapshotDir, settings: settings?.() ?? {} }
  }

  call<Name extends keyof CheckpointOperations>(
    name: Name,
    request: CheckpointOperations[Name]['request'],
    options: CallOptions = {},
  ): Promise<CheckpointOperations[Name]['reply']> {
    return this.enqueue(options.signal, () => callCheckpoints(name, this.location, request, options))
  }

  /** Keeps a checkpoint from being pruned, by any process, until the returned function is called. */
  pin(id: string, { signal }: CallOptions = {}): Promise<() => void> {
    return this.enqueue(signal, async () => {
      const pin = await cancellable(signal, canceller => native.pinCheckpoint(toJson(this.location), id, canceller))
      const release = (): void => {
        this.pins.delete(release)
        pin.release()
      }
      this.pins.add(release)
      return release
    })
  }

  /** Waits for running calls and releases pins. Later calls fail with CLOSED. */
  async close(): Promise<void> {
    this.isClosed = true
    await this.queue
    for (const release of this.pins) release()
  }

  private enqueue<T>(signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T> {
    if (this.isClosed) {
      return Promise.reject(
        codedError('CLOSED', `the checkpoints of ${this.options.root} have been closed; open them again`),
      )
    }
    const result = untilAborted(this.queue, signal).then(work)
    this.queue = Promise.allSettled([this.queue, result]).then(() => {})
    return result
  }
}

/** Rejects when `signal` fires, so that a call need not wait its turn only to be cancelled. */
function untilAborted(turn: Promise<unknown>, signal: AbortSignal | undefined): Promise<unknown> {
  if (signal === undefined) return turn
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(codedError('CANCELLED', 'the operation was cancelled'))
    if (signal.aborted) return abort()
    signal.addEventListener('abort', abort, { once: true })
    void turn.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort))
  })
}

/** The roots of all workspaces with checkpoints under `snapshotDir`, the old plugin's included. They need not exist. */
export function listWorkspaces(snapshotDir = '', options: CallOptions = {}): Promise<string[]> {
  return callCheckpoints('workspaces', { root: '', snapshotDir, settings: {} }, null, options)
}
