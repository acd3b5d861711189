// The two formats in which hosts talk to the model: chat completions up to DSH 0.1.5, and messages from 0.2.

interface Block {
  type?: string
  text?: string
  content?: Content
}
type Content = string | Block[] | null | undefined

export interface WireRequest {
  system?: Content
  messages: { role: string; content?: Content }[]
  tools?: { name?: string; function?: { name: string } }[]
}

export interface Conversation {
  system: string
  /** The task, and the context that the host injects after it. */
  userTexts: string[]
  /** Oldest first. An agent that makes one call a step is at step `toolResults.length`. */
  toolResults: string[]
  toolNames: string[]
  /** Every text in order, with who it is from. */
  transcript: { role: string; text: string }[]
}

export interface Message {
  text?: string
  reasoning?: string
  toolCalls?: { name: string; args?: object }[]
  /** Streams text and arguments in pieces of this many characters. */
  chunkSize?: number
}

interface Wire {
  route: string
  read(body: WireRequest): Conversation
  /** The body of the event stream. */
  write(message: Message, nextCallId: () => string): string
}

const textOf = (content: Content): string =>
  Array.isArray(content) ? content.map(part => part.text ?? '').join('') : (content ?? '')
const piecesOf = (whole: string, size: number | undefined): string[] =>
  whole.match(new RegExp(`.{1,${size ?? ''}}`, 'gs')) ?? []

function conversationOf(transcript: Conversation['transcript'], { tools = [] }: WireRequest): Conversation {
  const texts = (wanted: string): string[] => transcript.filter(({ role }) => role === wanted).map(({ text }) => text)
  const toolNames = tools.map(tool => tool.function?.name ?? tool.name!)
  return {
    system: texts('system').join('\n'),
    userTexts: texts('user'),
    toolResults: texts('tool'),
    toolNames,
    transcript,
  }
}

const chat: Wire = {
  route: '/chat/completions',
  read: body =>
    conversationOf(
      body.messages.map(({ role, content }) => ({ role, text: textOf(content) })),
      body,
    ),
  write({ text = '', reasoning = '', toolCalls = [], chunkSize }, nextCallId) {
    const deltas = [
      ...piecesOf(reasoning, chunkSize).map(piece => ({ reasoning_content: piece })),
      ...piecesOf(text, chunkSize).map(piece => ({ content: piece })),
      ...toolCalls.flatMap(({ name, args = {} }, index) =>
        piecesOf(JSON.stringify(args), chunkSize).map((piece, at) => {
          const opening = {
            index,
            id: at === 0 && nextCallId(),
            type: 'function',
            function: { name, arguments: piece },
          }
          return { tool_calls: [at === 0 ? opening : { index, function: { arguments: piece } }] }
        }),
      ),
    ]
    const events = [
      ...deltas.map(delta => ({ choices: [{ index: 0, delta: { role: 'assistant', ...delta } }] })),
      {
        choices: [{ index: 0, delta: {}, finish_reason: toolCalls.length > 0 ? 'tool_calls' : 'stop' }],
        usage: { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 },
      },
    ]
    return [...events.map(event => JSON.stringify(event)), '[DONE]'].map(data => `data: ${data}\n\n`).join('')
  },
}

const messages: Wire = {
  route: '/messages',
  // The host merges neighbouring messages of one role, so each block counts as a message here.
  read(body) {
    const transcript = body.messages.flatMap(({ role, content }) =>
      (Array.isArray(content) ? content : [{ type: 'text', text: content ?? '' }]).flatMap((block: Block) => {
        if (block.type === 'tool_result') return { role: 'tool', text: textOf(block.content) }
        return block.type === 'text' ? { role, text: block.text! } : []
      }),
    )
    return conversationOf([{ role: 'system', text: textOf(body.system) }, ...transcript], body)
  },
  write({ text, reasoning, toolCalls = [], chunkSize }, nextCallId) {
    const deltas = (type: string, field: string, whole: string): object[] =>
      piecesOf(whole, chunkSize).map(piece => ({ type, [field]: piece }))
    const blocks: { opening: object; deltas: object[] }[] = []
    if (reasoning) {
      const signature = { type: 'signature_delta', signature: 'scripted' }
      blocks.push({
        opening: { type: 'thinking', thinking: '' },
        deltas: [...deltas('thinking_delta', 'thinking', reasoning), signature],
      })
    }
    if (text) blocks.push({ opening: { type: 'text', text: '' }, deltas: deltas('text_delta', 'text', text) })
    for (const { name, args = {} } of toolCalls) {
      const opening = { type: 'tool_use', id: nextCallId(), name, input: {} }
      blocks.push({ opening, deltas: deltas('input_json_delta', 'partial_json', JSON.stringify(args)) })
    }
    const usage = { input_tokens: 10, output_tokens: 0 }
    const events = [
      {
        type: 'message_start',
        message: { id: 'msg_scripted', type: 'message', role: 'assistant', model: 'scripted', content: [], usage },
      },
      ...blocks.flatMap((block, index) => [
        { type: 'content_block_start', index, content_block: block.opening },
        ...block.deltas.map(delta => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
      {
        type: 'message_delta',
        delta: { stop_reason: toolCalls.length > 0 ? 'tool_use' : 'end_turn' },
        usage: { output_tokens: 5 },
      },
      { type: 'message_stop' },
    ]
    return events.map(event => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('')
  },
}

export const WIRES = [chat, messages]
