import type {
  ResolvedSubagentStartRequest,
  SubagentCapabilities,
  SubagentProvider,
  SubagentResult,
  SubagentRun,
} from '@deepseek-ai/dsh-subagent'
import type { CassetteRecorder } from '../../binding.js'
import { snapshot, stringify } from '../core/json-text.js'
import { native } from '../core/native.js'
import { CassetteError, rethrowAsClass, settleAll, withErrorClasses } from './errors.js'
import { snapshotBytes } from './records.js'
import { normalizeRequest } from './snapshots.js'
import { Stopwatch } from './stopwatch.js'
import { Topology } from './topology.js'
import type { InteractionBody, Outcome, RequestStorage, StoredError, StoredRequest, Timing } from './types.js'
import type { CassetteWriter } from './writer.js'

interface RecordingOptions {
  readonly requestStorage: RequestStorage
  readonly redactSecrets: boolean
  readonly redactionPatterns?: readonly string[]
  readonly isUpstreamAvailable?: () => boolean
}

/** All of a record that is known before the upstream is asked. */
type Admitted = Omit<InteractionBody, 'timing' | 'published' | 'local' | 'outcome'>

type Ending = { result: SubagentResult } | { error: unknown }

const unrecorded = new WeakSet<Error>()

/** Whether this error kept a call, or its result, out of the cassette. Any other is the upstream's, and is recorded. */
export const isUnrecorded = (error: unknown): boolean => error instanceof Error && unrecorded.has(error)

/** Passes each call to the upstream untouched, and writes down how it ended before the caller hears of it. */
export class RecordingSubagentProvider implements SubagentProvider {
  readonly name: string
  readonly capabilities: SubagentCapabilities
  readonly inheritsParentContext: boolean
  private readonly upstream: SubagentProvider
  private readonly writer: CassetteWriter
  private readonly options: RecordingOptions
  private readonly recorder: CassetteRecorder
  private readonly topology: Topology
  private readonly unfinished = new Set<Promise<unknown>>()
  private nextSequence: number
  /** Redaction runs on another thread, so writes are queued to keep the file in the order of completion. */
  private lastWrite: Promise<unknown> = Promise.resolve()

  constructor(name: string, upstream: SubagentProvider, writer: CassetteWriter, options: RecordingOptions) {
    if (typeof upstream.start !== 'function') {
      throw new CassetteError(
        `the host runs the children of "${upstream.name}" itself; record them with installCassette`,
        'NO_UPSTREAM',
      )
    }
    this.name = name
    this.capabilities = { ...upstream.capabilities }
    this.inheritsParentContext = upstream.inheritsParentContext
    this.upstream = upstream
    this.writer = writer
    this.options = options
    this.recorder = new native.CassetteRecorder(options.redactSecrets, [...(options.redactionPatterns ?? [])])
    this.topology = new Topology(upstream.inheritsParentContext, writer.existingInteractions ?? [], this.recorder)
    this.nextSequence = writer.nextSequence
  }

  async start(request: ResolvedSubagentStartRequest): Promise<SubagentRun> {
    let admitted: Admitted
    try {
      admitted = this.admit(request)
    } catch (error) {
      if (error instanceof Error) unrecorded.add(error)
      throw error
    }
    const { promise: finished, resolve: finish } = Promise.withResolvers<void>()
    this.unfinished.add(finished)
    void finished.then(() => this.unfinished.delete(finished))

    const stopwatch = new Stopwatch(request.signal)
    let run: SubagentRun
    try {
      run = await this.publish(request, admitted.callKey)
    } catch (error) {
      await this.write(admitted, stopwatch.stop(), undefined, { error }).finally(finish)
      throw error
    }
    stopwatch.mark('startLatencyMs')
    const written = endingOf(run).then(ending => this.write(admitted, stopwatch.stop(), run, ending))
    const result = written.then(ending => ('result' in ending ? ending.result : Promise.reject(ending.error)))
    void result.then(
      () => finish(),
      () => finish(),
    )

    let disposed: Promise<void> | undefined
    const dispose = (): Promise<void> => {
      stopwatch.mark('disposeCalledAtMs')
      disposed ??= settleAll(
        [(async () => run.dispose())(), written],
        'subagent disposal and cassette write both failed',
      )
      return disposed
    }
    return { id: run.id, localAgent: run.localAgent, result, dispose }
  }

  /** Resolves once no admitted call is unfinished. */
  async whenIdle(): Promise<void> {
    while (this.unfinished.size > 0) await Promise.all(this.unfinished)
  }

  /** Synchronous, so sequences follow the order of the calls. A failure uses up no sequence or occurrence. */
  private admit(request: ResolvedSubagentStartRequest): Admitted {
    if (this.options.isUpstreamAvailable?.() === false) {
      throw new CassetteError(
        `upstream subagent provider "${this.upstream.name}" is no longer registered`,
        'NO_UPSTREAM',
      )
    }
    const normalized = normalizeRequest(request)
    const stored = withErrorClasses(() =>
      this.recorder.storeRequest(stringify(normalized), this.options.requestStorage === 'full'),
    )
    const place = this.topology.reserve(request, normalized)
    return {
      kind: 'cassette/interaction',
      sequence: this.nextSequence++,
      ...place,
      request: JSON.parse(stored) as StoredRequest,
    }
  }

  private async publish(request: ResolvedSubagentStartRequest, callKey: string): Promise<SubagentRun> {
    const run = await this.upstream.start(request)
    try {
      if (run.localAgent) this.topology.registerLocalChild(run.localAgent, callKey)
      return run
    } catch (error) {
      // The caller never gets this run, so handle its result and dispose of it here.
      void endingOf(run)
      await settleAll(
        [Promise.reject(error), (async () => run.dispose())()],
        'subagent could be neither registered nor disposed',
      )
      throw error
    }
  }

  /** Gives the ending that was stored, which is an error if the result could not be. Rejects only if the write fails. */
  private write(admitted: Admitted, timing: Timing, run: SubagentRun | undefined, ending: Ending): Promise<Ending> {
    const written = this.lastWrite.then(async () => {
      const [stored, outcome] = await this.outcomeOf(ending, run ? 'result-error' : 'start-error')
      await this.writer.append({
        ...admitted,
        timing,
        published: run !== undefined,
        local: run?.localAgent !== undefined,
        outcome,
      })
      return stored
    })
    this.lastWrite = written.catch(() => {})
    return written
  }

  private async outcomeOf(ending: Ending, errorKind: 'start-error' | 'result-error'): Promise<[Ending, Outcome]> {
    if ('error' in ending)
      return [ending, { kind: errorKind, error: (await this.redact(storedError(ending.error))).value }]
    try {
      const { value, count } = await this.redact(ending.result)
      return [ending, { kind: 'result', result: value, redactions: count }]
    } catch (error) {
      if (error instanceof Error) unrecorded.add(error)
      return this.outcomeOf({ error }, errorKind)
    }
  }

  private async redact<T>(value: T): Promise<{ value: T; count: number }> {
    const redacted = this.options.redactSecrets
      ? await this.recorder.redact(snapshotBytes(value)).catch(rethrowAsClass)
      : null
    return redacted ? { value: JSON.parse(redacted.json) as T, count: redacted.count } : { value, count: 0 }
  }
}

async function endingOf(run: SubagentRun): Promise<Ending> {
  try {
    return { result: snapshot(await run.result, 'subagent result') }
  } catch (error) {
    return { error }
  }
}

/** Anything can be thrown, and every admitted call needs its record, or the file has a gap. */
function storedError(error: unknown): StoredError {
  try {
    const code = (error as { code?: unknown } | null | undefined)?.code
    const [name, message] = error instanceof Error ? [error.name || 'Error', error.message] : ['Error', error]
    return { name: String(name), message: String(message), ...(typeof code === 'string' && { code }) }
  } catch {
    return { name: 'Error', message: 'a value that cannot be shown as text was thrown' }
  }
}
