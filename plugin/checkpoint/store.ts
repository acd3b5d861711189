// The checkpoint engine, for the rest of this package. types.ts describes it.
import { cancellable } from '../core/cancel.js'
import { codedError } from '../core/errors.js'
import { native } from '../core/native.js'
import type { Canceller } from '../../binding.js'
import type { Abortable, CheckpointRecord, Store, StoreOptions } from './types.js'

/** A string cut in the middle of an emoji would not parse in Rust. */
const toJson = (value: unknown): string =>
  JSON.stringify(value, (_, member: unknown) => (typeof member === 'string' ? member.toWellFormed() : member))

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

interface NativeStore extends Store {
  /** Fails if the root is not a folder and has no checkpoints, or if a setting is bad. */
  check(): Promise<void>
}

/** Touches no disk until the first call. Calls on one store run in the order in which they were made. */
export function openStore({ root, snapshotDir, settings }: StoreOptions): NativeStore {
  const pins = new Set<() => void>()
  let queue: Promise<unknown> = Promise.resolve()
  let closed = false

  function enqueue<T>(
    signal: AbortSignal | undefined,
    work: (place: string, canceller: Canceller) => Promise<T>,
  ): Promise<T> {
    if (closed)
      return Promise.reject(codedError('CLOSED', `the checkpoints of ${root} have been closed; open them again`))
    const result = untilAborted(queue, signal).then(() =>
      cancellable(signal, canceller => work(toJson({ root, snapshotDir, settings: settings?.() ?? {} }), canceller)),
    )
    queue = Promise.allSettled([queue, result]).then(() => {})
    return result
  }

  async function call<T>(operation: string, request: object, signal?: AbortSignal): Promise<T> {
    const json = toJson({ [operation]: request })
    return (JSON.parse(await enqueue(signal, (place, canceller) => native.checkpointCall(place, json, canceller))) ??
      undefined) as T
  }

  return {
    check: () => call('open', {}),
    capture: ({ signal, paths, liveSessions, ...label } = {}) =>
      call('capture', { label, paths, liveSessions }, signal),
    include: (id, paths, { signal } = {}) => call('include', { id, paths }, signal),
    update: (id, fields) => call<CheckpointRecord | undefined>('update', { id, fields }),
    settle: (id, { signal } = {}) => call('settle', { id }, signal),
    list: ({ sessionId, signal } = {}) => call('list', { sessionId }, signal),
    find: (id, { sessionId, signal } = {}) => call('find', { id, sessionId }, signal),
    preview: (id, { files, exact, signal } = {}) => call('preview', { id, selection: { files, exact } }, signal),
    restore: (id, { files, exact, signal, ...options } = {}) =>
      call('restore', { id, selection: { files, exact }, options }, signal),
    recover: (how, { signal, ...options } = {}) => call('recover', { how, options }, signal),
    diff: (from, to, { signal, ...options } = {}) => call('diff', { from, to, options }, signal),
    totals: (pairs, { signal } = {}) => call('totals', { pairs }, signal),
    prune: ({ liveSessions = [], thorough = true, signal } = {}) => call('prune', { liveSessions, thorough }, signal),
    clear: ({ sessionId, signal } = {}) => call('clear', { sessionId }, signal),
    status: ({ signal } = {}) => call('status', {}, signal),
    otherRootFor: folder => call('otherRootFor', { folder }),

    pin: (id, { signal } = {}) =>
      enqueue(signal, async (place, canceller) => {
        const pin = await native.checkpointPin(place, id, canceller)
        const release = (): void => {
          pins.delete(release)
          pin.release()
        }
        pins.add(release)
        return release
      }),

    async close() {
      closed = true
      await queue
      for (const release of pins) release()
    },
  }
}

/** The roots of all workspaces with checkpoints under `snapshotDir`, the old plugin's included. They need not exist. */
export async function listWorkspaces(snapshotDir = '', { signal }: Abortable = {}): Promise<string[]> {
  return JSON.parse((await untilAborted(native.checkpointWorkspaces(snapshotDir), signal)) as string) as string[]
}
