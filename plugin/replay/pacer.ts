// Ends the calls of a replay in their recorded order, since agents share files and see each other's progress.
import type { Schedule } from '../core/wire.js'

const BASE_PATIENCE_MS = 10_000

export class Pacer {
  private readonly after: number[]
  /** Call indexes, in the order in which they began. */
  private readonly byStart: number[]
  private readonly begun = new Set<number>()
  private readonly ended = new Set<number>()
  private readonly patienceMs: number
  private readonly waiters = new Set<() => void>()
  private begunInOrder = 0
  private endedInOrder = 0
  private keepsOrder = true
  private isStopped = false

  constructor({ calls, longestWait }: Schedule) {
    this.after = calls.map(call => call.after)
    this.byStart = [...this.after.keys()].toSorted((a, b) => this.after[a]! - this.after[b]!)
    this.patienceMs = Math.min(BASE_PATIENCE_MS + 2000 * longestWait, 600_000)
  }

  begin(index: number): void {
    this.begun.add(index)
    while (this.begun.has(this.byStart[this.begunInOrder]!)) this.begunInOrder++
    this.wake()
  }

  end(index: number): void {
    this.ended.add(index)
    while (this.ended.has(this.endedInOrder)) this.endedInOrder++
    this.wake()
  }

  /**
   * Waits for every call that, in the recording, began or ended before this one ended. If that times out, the run has
   * taken another order, and order is no longer enforced.
   */
  async turnOf(index: number, signal: AbortSignal | undefined): Promise<void> {
    const nextToBegin = (): number => this.after[this.byStart[this.begunInOrder]!] ?? Infinity
    const isDue = (): boolean => !this.keepsOrder || (this.endedInOrder >= index && nextToBegin() > index)
    if (!(await this.until(isDue, signal))) this.abandonOrder()
  }

  abandonOrder(): void {
    this.keepsOrder = false
    this.wake()
  }

  /** Waits for `isDone`, a stop or an abort. False if nothing happened for far longer than any recorded wait. */
  async until(isDone: () => boolean, signal: AbortSignal | undefined): Promise<boolean> {
    while (!this.isStopped && !signal?.aborted && !isDone()) {
      const { promise, resolve } = Promise.withResolvers<boolean>()
      const wake = (): void => resolve(true)
      const timer = setTimeout(resolve, this.patienceMs, false)
      this.waiters.add(wake)
      signal?.addEventListener('abort', wake)
      const hasMoved = await promise
      clearTimeout(timer)
      this.waiters.delete(wake)
      signal?.removeEventListener('abort', wake)
      if (!hasMoved) return false
    }
    return true
  }

  wake(): void {
    for (const wake of this.waiters) wake()
  }

  /** After a failure or the end, nothing is worth waiting for. */
  stop(): void {
    this.isStopped = true
    this.wake()
  }
}
