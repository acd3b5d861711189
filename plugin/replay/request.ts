// Cuts a request into parts, and hands the core only those that it has not seen.
import type { Context } from '@deepseek-ai/cordis'
import type { GenerateOptions, Message } from '@deepseek-ai/dsh-llm'
import type {} from '@deepseek-ai/dsh-system-prompt'
import { native } from '../core/native.js'
import type { RequestPart } from '../core/wire.js'
import { senderOf, textsOf, toolResultIn } from '../host/messages.js'
import { PRUNED, SPILLED } from '../host/vocabulary.js'
import type { Cassette } from './cassette.js'

const OWN_SECTION = /^(?:dsh-retake|checkpoint-rewind):/

/** What a tool returned, before the host shortened it. */
interface Returned {
  texts: string[]
  value: unknown
}

export class Requests {
  private readonly cassette: Cassette
  private readonly ownSections = new Set<string>()
  private readonly byContent = new Map<string, number>()
  private readonly byMessage = new WeakMap<Message, number>()
  private readonly toolCalls = new Map<string, { name: string; arguments: string }>()
  private readonly unlogged = new Map<string, Returned>()
  /** By message id, which pruning and forking keep. */
  private readonly returned = new Map<string, Returned>()

  constructor(ctx: Context, cassette: Cassette) {
    this.cassette = cassette
    const everywhere = { global: true }
    ctx.on(
      'system-prompt/assemble',
      (assembly, _, next) => {
        for (const { name, text } of assembly.sections) if (text && OWN_SECTION.test(name)) this.ownSections.add(text)
        return next()
      },
      everywhere,
    )
    ctx.on(
      'tools/execute',
      async (exec, next) => {
        const result = await next()
        const value = !result.isError && native.isOwnTool(exec.name) ? result.value : undefined
        if (!exec.parent)
          this.unlogged.set(`${exec.agent?.id} ${exec.callId}`, { texts: textsOf(result.content), value })
        // A program in code mode may print our ids, which the core must know by then.
        else if (value) cassette.call('addPart', { workspace: '', kind: 'result', name: exec.name, texts: [], value })
        return result
      },
      everywhere,
    )
    ctx.on(
      'session/event',
      (session, event) => {
        if (event.type === 'tool/result') this.keepReturned(session.id, event.data.message)
      },
      everywhere,
    )
  }

  partsOf(options: GenerateOptions, workspace: string): number[] {
    const { provider, model, reasoningEffort, temperature, maxTokens, stop, system, tools = [], messages } = options
    const envelope: Omit<RequestPart, 'workspace'>[] = [
      { kind: 'settings', texts: [], value: { provider, model, reasoningEffort, temperature, maxTokens, stop } },
      ...(system === undefined ? [] : [{ kind: 'system' as const, texts: [this.withoutOwnSections(system)] }]),
      ...tools.map(({ name, description, parameters }) => ({
        kind: 'tool' as const,
        name,
        texts: [description],
        value: parameters,
      })),
    ]
    return [
      ...envelope.map(part =>
        cached(this.byContent, workspace + JSON.stringify(part), () =>
          this.cassette.call('addPart', { workspace, ...part }),
        ),
      ),
      ...messages.map(message =>
        cached(this.byMessage, message, () => this.cassette.call('addPart', { workspace, ...this.partOf(message) })),
      ),
    ]
  }

  private partOf(message: Message): Omit<RequestPart, 'workspace'> {
    const texts = textsOf(message.content)
    if (message.role === 'system') return { kind: 'system', texts: texts.map(text => this.withoutOwnSections(text)) }
    if (message.role === 'assistant') {
      for (const block of message.content)
        if (block.type === 'tool-call') this.toolCalls.set(block.id, { name: block.name, arguments: block.arguments })
      return { kind: 'assistant', texts }
    }
    const result = toolResultIn(message)
    if (!result) {
      const name = senderOf(message)
      return name === 'user' ? { kind: 'user', texts } : { kind: 'context', name, texts }
    }
    const returned = this.returned.get(message.id)
    // The host shortens a long result at a count of characters, so the cut moves with every path and timing before it.
    const isShortened = texts.some(text => text.includes(PRUNED) || text.includes(SPILLED))
    const { toolCallId: call, isError = false } = result
    return {
      kind: 'result',
      ...this.toolCalls.get(call),
      call,
      isError,
      texts: (isShortened && returned?.texts) || texts,
      value: returned?.value,
    }
  }

  private keepReturned(sessionId: string, message: Message): void {
    const result = toolResultIn(message)
    if (!result || this.returned.has(message.id)) return
    const key = `${sessionId} ${result.toolCallId}`
    const raw = this.unlogged.get(key)
    this.unlogged.delete(key)
    const logged = textsOf(result.content)
    const [, ...locators] = logged.join('\n').split(SPILLED)
    const texts = raw && locators.length > 0 ? [...raw.texts, locators.at(-1)!] : logged
    this.returned.set(message.id, { texts, value: raw?.value })
  }

  private withoutOwnSections(system: string): string {
    return [...this.ownSections].reduce((text, own) => text.replace(`\n\n${own}`, '').replace(`${own}\n\n`, ''), system)
  }
}

function cached<Key>(
  cache: { get(key: Key): number | undefined; set(key: Key, value: number): unknown },
  key: Key,
  make: () => number,
): number {
  const handle = cache.get(key) ?? make()
  cache.set(key, handle)
  return handle
}
