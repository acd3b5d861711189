import type { Timing } from './types.js'

/** Times one call, from the moment that the upstream is asked. */
export class Stopwatch {
  private readonly startedAt = new Date().toISOString()
  private readonly origin = performance.now()
  private readonly marks: { startLatencyMs?: number; signalAbortedAtMs?: number; disposeCalledAtMs?: number } = {}
  private readonly signal: AbortSignal
  private readonly onAbort = (): void => this.mark('signalAbortedAtMs')

  constructor(signal: AbortSignal) {
    this.signal = signal
    if (signal.aborted) this.marks.signalAbortedAtMs = 0
    else signal.addEventListener('abort', this.onAbort)
  }

  mark(moment: 'startLatencyMs' | 'signalAbortedAtMs' | 'disposeCalledAtMs'): void {
    this.marks[moment] ??= this.elapsed()
  }

  /** A call that never started spent all its time starting. */
  stop(): Timing {
    this.signal.removeEventListener('abort', this.onAbort)
    const durationMs = this.elapsed()
    return { startedAt: this.startedAt, startLatencyMs: durationMs, durationMs, ...this.marks }
  }

  private elapsed(): number {
    return Math.max(0, Math.round((performance.now() - this.origin) * 1000) / 1000)
  }
}
