// Joins a stream's deltas, so that no path, id or secret is split, and makes a stream of the result again.
import type { StreamChunk } from '@deepseek-ai/dsh-llm'
import type { ModelReply, RunFailure } from '../core/wire.js'

interface Block {
  type: string
  text?: string
  id?: string
  name?: string
  arguments?: string
}

export class ReplyBuilder {
  private readonly blocks = new Map<number, Block>()
  private readonly closed = new Set<number>()
  private readonly chunks: StreamChunk[] = []
  thrown: RunFailure | undefined

  push(chunk: StreamChunk): void {
    if ('index' in chunk && this.closed.has(chunk.index)) return
    switch (chunk.type) {
      case 'block-start':
        this.block(chunk.index, chunk.blockType)
        return
      case 'text-delta':
      case 'reasoning-delta': {
        const block = this.block(chunk.index, chunk.type === 'text-delta' ? 'text' : 'reasoning')
        block.text += chunk.text
        return
      }
      case 'tool-call-delta': {
        const block = this.block(chunk.index, 'tool-call')
        Object.assign(block, {
          id: chunk.id,
          name: chunk.name || block.name,
          arguments: block.arguments + chunk.argumentsDelta,
        })
        return
      }
      case 'block-end':
        this.blocks.set(chunk.index, chunk.block)
        this.closed.add(chunk.index)
        return
      case 'finish': {
        // `replayState` and `requestId` mean something only to the provider, which a replay never calls.
        const reason =
          'failure' in chunk.reason
            ? { ...chunk.reason, failure: { ...chunk.reason.failure, requestId: undefined } }
            : chunk.reason
        this.chunks.push({ type: 'finish', reason })
        return
      }
      default:
        this.chunks.push(chunk)
    }
  }

  /** `ended` says whether the stream ran to its end with the caller still listening. */
  build(ended: boolean): ModelReply {
    const abandoned = !ended && !this.thrown && !this.chunks.some(({ type }) => type === 'finish')
    const unclosed = this.blocks.size - this.closed.size
    return { blocks: [...this.blocks.values()], unclosed, chunks: this.chunks, abandoned, thrown: this.thrown }
  }

  private block(index: number, type: string): Block {
    const block =
      this.blocks.get(index) ??
      (type === 'tool-call' ? { type, id: `call-${index}`, name: '', arguments: '' } : { type, text: '' })
    this.blocks.set(index, block)
    return block
  }
}

export function* chunksOf({ blocks, unclosed = 0, chunks }: ModelReply): Generator<StreamChunk> {
  for (const [index, block] of (blocks as Block[]).entries()) {
    const { type, text, id, name } = block
    const own: object[] = [{ type: 'block-start', index, blockType: type }]
    if (type === 'tool-call') own.push({ type: 'tool-call-delta', index, id, name, argumentsDelta: block.arguments })
    if (type === 'text' || type === 'reasoning') own.push({ type: `${type}-delta`, index, text })
    if (index < blocks.length - unclosed) own.push({ type: 'block-end', index, block })
    yield* own as StreamChunk[]
  }
  yield* chunks as StreamChunk[]
}
