import type { Session } from '@deepseek-ai/dsh-session'
import type { Captured, Checkpoint, CheckpointKind, Label, PathChange, ToolCall } from '../core/wire.js'
import type { Store } from '../checkpoint/store.js'
import { describeError, isMissing } from '../core/errors.js'
import { withStatusLine } from '../host/status-line.js'
import { noteCallEnd, wordsOf } from './call-end.js'
import { ANY_TOOL, configToStore, type Config } from './config.js'
import { isInStep, positionOf, promptOf, viewpointOf } from './position.js'
import { Problems } from './problems.js'
import type { Stores } from './stores.js'

/** A longer wait between two calls of a step is time in which a person may have edited, as during an approval. */
const PAUSE_MS = 500

export interface CheckpointerServices {
  config(): Config
  stores: Stores
  liveSessions(): string[]
  /** Aborted when the row unloads. */
  lifetime: AbortSignal
}

interface CaptureRequest extends Label {
  paths?: string[]
  signal?: AbortSignal | undefined
  /** Of an automatic capture: when it joined the queue. What a scan has seen since then serves it. */
  queuedAt?: number
}

export interface Mutation {
  /** The session that makes the call: the checkpointer's own, or a subagent's. */
  caller: Session
  triggerTool: string
  /** The file that a write tool is about to change. */
  path?: string | undefined
  signal?: AbortSignal | undefined
}

export interface RunningCall {
  caller: Session
  call: ToolCall
  /** Its path or command, whole. */
  gist: string
  /** In a `run_code` program, which goes on after it. */
  isNested: boolean
  signal?: AbortSignal | undefined
}

/** The checkpoints that one session and its subagents have of one folder. All work on them takes turns in one queue. */
export class Checkpointer {
  readonly session: Session
  readonly root: string
  readonly problems: Problems
  /** The guards of this session's restores that its model has not been told of. */
  readonly untoldRestores: string[] = []
  private readonly services: CheckpointerServices
  private queue: Promise<unknown> = Promise.resolve()
  /** The checkpoint that the running calls follow. */
  private newest: { store: Store; id: string } | undefined
  /** The sessions whose open step has had its one capture attempt. */
  private readonly attempted = new Set<string>()
  /** Taken in the open step, and so waiting for its `stepEndSeq`. */
  private readonly unbound = new Set<string>()
  private lastAutoTime = -Infinity
  private runningCalls = 0
  private lastCallEnded = Infinity
  /** The workspace is large, and no watcher says what has changed in it. */
  private isScanSlow = false
  /** The scan for the last call that ended in the open step. */
  private settling: { caller: Session; stop: AbortController } | undefined
  /** A call's scan was dropped, so the next one cannot tell which call changed what. */
  private hasDroppedScan = false
  /** What may be the paths in the calls that no scan has followed yet. */
  private unscannedWords: string[] = []

  constructor(services: CheckpointerServices, session: Session, root: string) {
    this.services = services
    this.session = session
    this.root = root
    this.problems = new Problems(session, root)
  }

  get store(): Store {
    return this.services.stores.of(this.root)
  }

  list(signal?: AbortSignal): Promise<Checkpoint[]> {
    return this.enqueue(() => this.store.call('list', { sessionId: this.session.id }, { signal }))
  }

  /** Runs `work` after all that is queued. No tool that may write starts meanwhile. */
  enqueue<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work)
    this.queue = result.catch(() => undefined)
    return result
  }

  /** Resolves once the work queued so far has ended, or `signal` has fired. */
  async idle(signal?: AbortSignal): Promise<void> {
    if (signal?.aborted) return
    const { promise, resolve } = Promise.withResolvers<unknown>()
    signal?.addEventListener('abort', resolve)
    await Promise.race([this.queue, promise])
    signal?.removeEventListener('abort', resolve)
  }

  /** Pays for the slow first capture while the user is still typing. A resumed session's `latest` stays what it was. */
  opened(): void {
    if (!this.services.config().autoCheckpoint.enabled) return
    this.inBackground(async () => {
      const known = await this.store.call('list', { sessionId: this.session.id }).catch(() => [])
      if (known.length > 0) return
      await this.captureOrTell({ kind: 'auto', triggerTool: 'auto', seq: 0, queuedAt: performance.now() })
      // A session may be left open with no prompt ever sent.
      if (!isInStep(this.session)) await this.store.call('releaseWatches', null)
    })
  }

  stepStarted(): void {
    const { autoCheckpoint, mutationTools } = this.services.config()
    const position = positionOf(this.session)
    // Every prompt is a point to return to.
    const isDue = position.step === 1 || Date.now() - this.lastAutoTime >= autoCheckpoint.intervalMinutes * 60_000
    // A turn begins with a whole scan, also when it has no checkpoint of its own.
    if (!autoCheckpoint.enabled && position.step === 1) this.releaseWatches()
    if (!autoCheckpoint.enabled || !isDue) return
    // A workspace that cannot be captured is not scanned in vain at every step, if every mutation tries again.
    if (this.problems.captureFailure && mutationTools.includes(ANY_TOOL)) return
    this.lastAutoTime = Date.now()
    const queuedAt = performance.now()
    this.inBackground(() =>
      this.captureOrTell({ ...position, kind: 'auto', triggerTool: 'auto', prompt: promptOf(this.session), queuedAt }),
    )
  }

  beforeMutation({ caller, triggerTool, path, signal }: Mutation): void {
    const paths = path === undefined ? [] : [path]
    const queuedAt = performance.now()
    const pauseEnds = this.runningCalls === 0 ? this.lastCallEnded + PAUSE_MS : Infinity
    this.lastCallEnded = Infinity
    // Calls that follow each other at once share the scan after the last of them.
    if (this.isScanSlow && queuedAt <= pauseEnds && path === undefined && this.settling?.caller === caller)
      this.settling.stop.abort()
    this.inBackground(async () => {
      // Waiting for the last call's scan is a pause too.
      if (performance.now() > pauseEnds || !this.attempted.has(caller.id)) {
        this.attempted.add(caller.id)
        await this.captureOrTell({ ...this.label('mutation', triggerTool), paths, signal, queuedAt })
        // One call may be cancelled while the step goes on.
        if (signal?.aborted) this.attempted.delete(caller.id)
      }
      if (paths.length > 0) await this.newest?.store.call('include', { id: this.newest.id, paths })
    })
  }

  /** Credits the call to the checkpoint that precedes it. What changes after it has ended is someone else's doing. */
  async during<T>(running: RunningCall, run: () => Promise<T>): Promise<T> {
    const { caller, call, gist, isNested } = running
    const credit = (): void =>
      this.inBackground(async () =>
        this.newest?.store.call('update', { id: this.newest.id, fields: { calls: [call] } }),
      )
    // A write tool that is not in `mutationTools` gets its checkpoint only as it runs.
    const hasCheckpoint = this.attempted.has(caller.id)
    if (hasCheckpoint) credit()
    this.runningCalls++
    try {
      return await run()
    } finally {
      this.runningCalls--
      if (!hasCheckpoint) credit()
      if (this.isScanSlow) this.unscannedWords = [...wordsOf(gist), ...this.unscannedWords]
      if (!isNested) await this.settle(running)
      this.lastCallEnded = performance.now()
    }
  }

  /** The call returns once a quick scan is over. A slow one runs on while the model answers. */
  private async settle({ caller, call, signal: callSignal }: RunningCall): Promise<void> {
    const words = this.unscannedWords
    const end = this.isScanSlow ? await noteCallEnd(this.root, words) : undefined
    const stop = new AbortController()
    this.settling = { caller, stop }
    this.inBackground(async () => {
      if (!this.newest) return
      const { store, id } = this.newest
      const callId = this.hasDroppedScan ? undefined : call.callId
      const signal = AbortSignal.any([stop.signal, this.services.lifetime])
      try {
        await store.call('settle', { id, callId, look: { waitedMs: 0 }, end }, { signal })
        this.hasDroppedScan = false
        if (this.unscannedWords === words) this.unscannedWords = []
      } catch (error) {
        if (!stop.signal.aborted) throw error
        this.hasDroppedScan = true
      }
    })
    if (!end) await this.idle(callSignal)
  }

  stepEnded(caller: Session, stepEndSeq: number): void {
    if (this.settling?.caller === caller) this.settling = undefined
    this.inBackground(async () => {
      this.attempted.delete(caller.id)
      if (caller !== this.session) return
      const ids = [...this.unbound]
      this.unbound.clear()
      // A turn's first checkpoint is taken before the host has logged the prompt.
      const fields = { stepEndSeq, prompt: promptOf(this.session, stepEndSeq) }
      for (const id of ids) await this.store.call('update', { id, fields })
    })
  }

  turnEnded(): void {
    this.unscannedWords = []
    this.problems.turnEnded()
    // The next turn begins with a whole scan in any case.
    this.releaseWatches()
    if (!this.services.config().pruneOnTurnEnd || this.problems.captureFailure) return
    this.inBackground(async () => {
      const { warnings } = await this.store.call(
        'prune',
        { liveSessions: this.services.liveSessions(), thorough: false },
        { signal: this.services.lifetime },
      )
      this.problems.warn(warnings)
    })
  }

  /** A subagent in the background may outlast the turn that started it. */
  subagentEnded(): void {
    if (!isInStep(this.session)) this.releaseWatches()
  }

  private releaseWatches(): void {
    this.inBackground(() => this.store.call('releaseWatches', null))
  }

  captureManually(note: string | undefined, signal: AbortSignal): Promise<Captured> {
    return this.enqueue(() => this.capture({ ...this.label('manual', 'checkpoint'), note, signal }))
  }

  /** What restores have changed behind the model's back. Those from elsewhere are looked for only as a turn opens. */
  async takeUntoldRestores(opensTurn: boolean): Promise<PathChange[]> {
    if (!opensTurn && this.untoldRestores.length === 0) return []
    const request = { sessionId: this.session.id, guards: this.untoldRestores.splice(0) }
    // A store that cannot be read is the next capture's to report.
    return this.enqueue(() => this.store.call('restoredSince', request)).catch(() => [])
  }

  /** For a checkpoint taken now. */
  label(kind: CheckpointKind, triggerTool: string): Label {
    const { session } = this
    const config = configToStore(this.services.config())
    return { ...positionOf(session), ...viewpointOf(session), kind, triggerTool, prompt: promptOf(session), config }
  }

  /** Call it from queued work. */
  private async capture(request: CaptureRequest): Promise<Captured> {
    const { store, services } = this
    const { paths, signal, queuedAt, ...fields } = request
    const label = { ...viewpointOf(this.session), config: configToStore(services.config()), ...fields }
    const capture = { label, paths, liveSessions: services.liveSessions() }
    const stopped = signal ? AbortSignal.any([signal, services.lifetime]) : services.lifetime
    const captured = await withStatusLine('checkpoint', async onProgress => {
      // One that is asked for may come between turns, when nothing would release the watches.
      if (queuedAt === undefined) return store.call('capture', capture, { signal: stopped, onProgress })
      const look = { waitedMs: Math.floor(performance.now() - queuedAt) }
      const reply = await store.call('captureInHost', { capture, look }, { signal: stopped, onProgress })
      this.isScanSlow = reply.isScanSlow
      return reply.captured
    })
    this.newest = { store, id: captured.id }
    if (isInStep(this.session, request.seq)) this.unbound.add(captured.id)
    this.problems.captureSucceeded(captured)
    return captured
  }

  /** For a rewind that writes no file. No call follows it, so whatever changes next is someone else's doing. */
  captureGuard(triggerTool: string, signal: AbortSignal): Promise<string> {
    return this.enqueue(async () => {
      const { id } = await this.capture({ ...this.label('guard', triggerTool), signal })
      this.startAfresh()
      this.inBackground(() => this.store.call('settle', { id }))
      return id
    })
  }

  /** Call it from queued work, once the open step's checkpoint is gone or no longer shows the state before its next call. */
  startAfresh(): void {
    this.attempted.clear()
    this.newest = undefined
  }

  private async captureOrTell(request: CaptureRequest): Promise<void> {
    try {
      await this.capture(request)
    } catch (error) {
      // Calls must not be credited to an older checkpoint as if nothing lay between.
      this.newest = undefined
      if (!request.signal?.aborted && !this.services.lifetime.aborted) this.problems.captureFailed(error)
    }
  }

  private inBackground(work: () => Promise<unknown>): void {
    this.enqueue(work).catch((error: unknown) => {
      // The checkpoint may have been pruned or cleared since.
      const isGone = isMissing(error, 'checkpoint')
      if (!isGone && !this.services.lifetime.aborted) this.problems.tell(describeError(error))
    })
  }
}
