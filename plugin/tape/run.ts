// Stands on the host's `llm/stream` seam for the length of one recording or replay.
import type { Context } from '@deepseek-ai/cordis'
import type { GenerateOptions, StreamChunk } from '@deepseek-ai/dsh-llm'
import { codedError, describeError, isCodedError } from '../core/errors.js'
import { failOnExit, warnUser } from '../host/exit.js'
import { finishWith } from '../host/messages.js'
import { Agents } from './agents.js'
import { chunksOf, ReplyBuilder, type Reply } from './chunks.js'
import { Core, type Action, type Failure } from './core.js'
import type { Config } from './index.js'
import { Notices } from './notices.js'
import { Pacer } from './pacer.js'
import { Requests } from './request.js'

type Stream = AsyncIterable<StreamChunk>

const ABORTED: Failure = { code: 'ABORTED', message: 'the model call was aborted, as in the recording' }

export class Run {
  private readonly core: Core
  private readonly agents: Agents
  private readonly requests: Requests
  private readonly notices: Notices
  private readonly pacer: Pacer | undefined
  private readonly asking = new Map<number, ReplyBuilder>()
  private failure: Failure | undefined
  private isClosed = false

  static async start(ctx: Context, config: Config): Promise<void> {
    const run = new Run(ctx, await Core.open(config))
    ctx.on('llm/stream', (options, next) => run.answer(options, next), { global: true })
    // A host that is told twice to stop exits without disposing of its rows.
    const close = (): void => run.close()
    process.once('exit', close)
    ctx.effect(() => () => {
      process.off('exit', close)
      close()
    })
  }

  private constructor(ctx: Context, core: Core) {
    this.core = core
    this.agents = new Agents(ctx)
    this.requests = new Requests(ctx, core)
    this.pacer = core.schedule && new Pacer(core.schedule)
    this.notices = new Notices(ctx, this.agents, core, this.pacer)
  }

  private async *answer(options: GenerateOptions, ask: () => Stream): Stream {
    const { signal } = options
    const action = this.begin(options)
    switch (action.kind) {
      case 'ask':
        return yield* this.record(action.ticket, ask, signal)
      case 'recorded':
        return yield* this.replay(action.index, action.response, signal)
      case 'beyond':
        if (await this.pacer?.until(() => false, signal)) return yield finishWith('aborted', ABORTED)
        return yield finishWith('error', this.fail({ code: 'CASSETTE_MISMATCH', message: action.message }))
      case 'fail':
        return yield finishWith('error', this.fail(action))
    }
  }

  private begin(options: GenerateOptions): Action {
    const { sessionId, purpose } = options
    const { name, workspace } = this.agents.of(sessionId)
    const entry = (purpose ? undefined : this.notices.takeEntry(sessionId)) ?? { notices: [], opensTurn: false }
    try {
      const parts = this.requests.partsOf(options, workspace)
      return this.core.begin({ head: { agent: name, purpose }, workspace, parts, atRest: this.agents.atRest, ...entry })
    } catch (error) {
      return { kind: 'fail', ...failureOf(error) }
    }
  }

  private async *record(ticket: number, ask: () => Stream, signal: AbortSignal | undefined): Stream {
    const reply = new ReplyBuilder()
    this.asking.set(ticket, reply)
    let ended = false
    try {
      for await (const chunk of ask()) {
        // The caller drops what arrives after its abort.
        if (!signal?.aborted) reply.push(chunk)
        yield chunk
      }
      ended = !signal?.aborted
    } catch (error) {
      if (!signal?.aborted) reply.thrown = failureOf(error)
      throw error
    } finally {
      this.handIn(ticket, ended)
    }
  }

  private handIn(ticket: number, ended: boolean): void {
    const reply = this.asking.get(ticket)
    this.asking.delete(ticket)
    try {
      if (reply) this.core.end(ticket, reply.build(ended))
    } catch (error) {
      this.fail(failureOf(error))
    }
  }

  private async *replay(index: number, reply: Reply, signal: AbortSignal | undefined): Stream {
    const pacer = this.pacer!
    pacer.begin(index)
    try {
      if (!reply.abandoned) await pacer.turnOf(index, signal)
      if (this.failure) return yield finishWith('error', this.failure)
      if (this.isClosed) return yield finishWith('aborted', ABORTED)
      yield* chunksOf(reply)
      if (reply.thrown) throw codedError(reply.thrown.code, reply.thrown.message)
      if (!reply.abandoned) return
      await pacer.until(() => false, signal)
      yield finishWith('aborted', ABORTED)
    } finally {
      pacer.end(index)
    }
  }

  private fail({ code, message }: Failure): Failure {
    this.failure ??= { code, message }
    this.core.fail(this.failure)
    this.pacer?.stop()
    if (!this.isClosed) failOnExit()
    return this.failure
  }

  private close(): void {
    this.isClosed = true
    this.pacer?.stop()
    for (const ticket of this.asking.keys()) this.handIn(ticket, false)
    const { lines, failed } = this.farewell()
    lines.forEach(warnUser)
    if (!failed) return
    failOnExit()
    // A listener that is added while the process exits is not called.
    process.exitCode ||= 1
  }

  private farewell(): { lines: string[]; failed: boolean } {
    try {
      return this.core.close(this.agents.ending)
    } catch (error) {
      return { lines: [describeError(error)], failed: true }
    }
  }
}

function failureOf(error: unknown): Failure {
  return {
    code: isCodedError(error) ? error.code : 'UNKNOWN',
    message: error instanceof Error ? error.message : String(error),
  }
}
