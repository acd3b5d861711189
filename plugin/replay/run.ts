// Stands on the host's `llm/stream` seam for the length of one recording or replay.
import type { Context } from '@deepseek-ai/cordis'
import type { GenerateOptions, StreamChunk } from '@deepseek-ai/dsh-llm'
import { describeError, isCodedError } from '../core/errors.js'
import type { CallAction, CloseReport, ModelReply, ReplaySettings, RunFailure } from '../core/wire.js'
import { failOnExit, warnUser } from '../host/exit.js'
import { finishWith } from '../host/messages.js'
import { Agents } from './agents.js'
import { chunksOf, ReplyBuilder } from './chunks.js'
import { Cassette } from './cassette.js'
import { Notices } from './notices.js'
import { Pacer } from './pacer.js'
import { Requests } from './request.js'

type Stream = AsyncIterable<StreamChunk>

const ABORTED: RunFailure = { code: 'ABORTED', message: 'the model call was aborted, as in the recording' }

export class Run {
  private readonly cassette: Cassette
  private readonly agents: Agents
  private readonly requests: Requests
  private readonly notices: Notices
  private readonly pacer: Pacer | undefined
  private readonly asking = new Map<number, ReplyBuilder>()
  private failure: RunFailure | undefined
  private isClosed = false

  static async start(ctx: Context, config: ReplaySettings): Promise<void> {
    const cassette = await Cassette.open(config)
    // Commands inherit the host's variables, and test runners print other things once they see CI's.
    for (const name of cassette.call('hiddenVariables', Object.keys(process.env))) delete process.env[name]
    const run = new Run(ctx, cassette)
    ctx.on('llm/stream', (options, next) => run.answer(options, next), { global: true })
    // A host that is told twice to stop exits without disposing of its rows.
    const close = (): void => run.close()
    process.once('exit', close)
    ctx.effect(() => () => {
      process.off('exit', close)
      close()
    })
  }

  private constructor(ctx: Context, cassette: Cassette) {
    this.cassette = cassette
    this.agents = new Agents(ctx)
    this.requests = new Requests(ctx, cassette)
    this.pacer = cassette.schedule && new Pacer(cassette.schedule)
    this.notices = new Notices(ctx, this.agents, cassette, this.pacer)
  }

  private async *answer(options: GenerateOptions, ask: () => Stream): Stream {
    const { signal } = options
    const action = this.begin(options)
    switch (action.kind) {
      case 'ask':
        this.pacer?.abandonOrder()
        this.notices.stopPacing()
        return yield* this.record(action.ticket, ask, signal)
      case 'recorded': {
        const { index, response, ticket } = action
        const replay = (): Stream => this.replay(index, response, signal)
        return yield* ticket === null ? replay() : this.record(ticket, replay, signal)
      }
      case 'beyond':
        if (await this.pacer?.until(() => false, signal)) return yield finishWith('aborted', ABORTED)
        return yield finishWith('error', this.fail({ code: 'CASSETTE_MISMATCH', message: action.message }))
      case 'fail':
        return yield finishWith('error', this.fail(action))
    }
  }

  private begin(options: GenerateOptions): CallAction {
    const { sessionId, purpose } = options
    const { name, workspace } = this.agents.of(sessionId)
    const entry = (purpose ? undefined : this.notices.takeEntry(sessionId)) ?? { notices: [], opensTurn: false }
    try {
      const parts = this.requests.partsOf(options, workspace)
      return this.cassette.call('begin', {
        head: { agent: name, purpose },
        workspace,
        parts,
        atRest: this.agents.atRest,
        ...entry,
      })
    } catch (error) {
      return { kind: 'fail', ...failureOf(error) }
    }
  }

  private async *record(ticket: number, ask: () => Stream, signal: AbortSignal | undefined): Stream {
    const reply = new ReplyBuilder()
    this.asking.set(ticket, reply)
    // The host runs the tools once it has the finish, so that waits until the reply is known to be recordable.
    const heldBack: StreamChunk[] = []
    let ended = false
    try {
      for await (const chunk of ask()) {
        // The caller drops what arrives after its abort.
        if (!signal?.aborted) reply.push(chunk)
        if (chunk.type === 'finish' || heldBack.length > 0) heldBack.push(chunk)
        else yield chunk
      }
      ended = !signal?.aborted
    } catch (error) {
      if (!signal?.aborted) reply.thrown = failureOf(error)
      throw error
    } finally {
      this.submitReply(ticket, ended)
    }
    yield* this.failure ? [finishWith('error', this.failure)] : heldBack
  }

  private submitReply(ticket: number, ended: boolean): void {
    const reply = this.asking.get(ticket)
    this.asking.delete(ticket)
    try {
      const failure = reply && this.cassette.call('end', { ticket, reply: reply.build(ended) })
      if (failure) this.fail(failure)
    } catch (error) {
      this.fail(failureOf(error))
    }
  }

  private async *replay(index: number | null, reply: ModelReply, signal: AbortSignal | undefined): Stream {
    if (index === null) return yield* chunksOf(reply)
    const pacer = this.pacer!
    pacer.begin(index)
    try {
      if (!reply.abandoned) await pacer.turnOf(index, signal)
      if (this.failure) return yield finishWith('error', this.failure)
      if (this.isClosed) return yield finishWith('aborted', ABORTED)
      yield* chunksOf(reply)
      if (reply.thrown) throw Object.assign(new Error(reply.thrown.message), { code: reply.thrown.code })
      if (!reply.abandoned) return
      await pacer.until(() => false, signal)
      yield finishWith('aborted', ABORTED)
    } finally {
      pacer.end(index)
    }
  }

  private fail({ code, message }: RunFailure): RunFailure {
    this.failure ??= this.cassette.call('fail', { code, message })
    this.pacer?.stop()
    if (!this.isClosed) failOnExit()
    return this.failure
  }

  private close(): void {
    this.isClosed = true
    this.pacer?.stop()
    for (const ticket of this.asking.keys()) this.submitReply(ticket, false)
    const { lines, failed } = this.closeReport()
    lines.forEach(warnUser)
    if (!failed) return
    failOnExit()
    // A listener that is added while the process exits is not called.
    process.exitCode ||= 1
  }

  private closeReport(): CloseReport {
    try {
      return this.cassette.call('close', this.agents.ending)
    } catch (error) {
      return { lines: [describeError(error)], failed: true }
    }
  }
}

function failureOf(error: unknown): RunFailure {
  return {
    code: isCodedError(error) ? error.code : 'UNKNOWN',
    message: error instanceof Error ? error.message : String(error),
  }
}
