// A scripted stand-in for the DeepSeek chat API, bound to 127.0.0.1.
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'

interface WireRequest {
  messages: { role: string; content?: string | { text?: string }[] | null }[]
  tools?: { function: { name: string } }[]
}

export interface ModelRequest {
  /** Each subagent has its own. */
  sessionId: string | undefined
  system: string
  /** The task, and the context that the host injects after it. */
  userTexts: string[]
  /** Oldest first. An agent that makes one call a step is at step `toolResults.length`. */
  toolResults: string[]
  toolNames: string[]
  body: WireRequest
}

interface Message {
  text?: string
  reasoning?: string
  toolCalls?: { name: string; args?: object }[]
  /** Streams text and arguments in pieces of this many characters. */
  chunkSize?: number
}

export type Reply = string | Message | { status: number; error: string }
export type Script = (request: ModelRequest) => Reply | undefined | Promise<Reply | undefined>

export interface ScriptedModel {
  url: string
  /** Title requests get a fixed answer and are kept apart. */
  requests: ModelRequest[]
  titleRequests: ModelRequest[]
  /** What the script threw. The host saw HTTP 400, which it does not retry. */
  errors: unknown[]
  close(): Promise<void>
}

/** A reply that calls one tool. */
export const call = (name: string, args: object = {}): Message => ({ toolCalls: [{ name, args }] })

export async function startScriptedModel(script: Script): Promise<ScriptedModel> {
  const requests: ModelRequest[] = []
  const titleRequests: ModelRequest[] = []
  const errors: unknown[] = []
  let callCount = 0

  const server = createServer(async (incoming, response) => {
    try {
      if (!incoming.url?.endsWith('/chat/completions')) throw new Error(`unscripted route ${incoming.url}`)
      const request = summarize((await json(incoming)) as WireRequest, incoming)
      const forTitle = request.toolNames.length === 0 && /\btitle\b/i.test(request.system)
      const log = forTitle ? titleRequests : requests
      log.push(request)
      const answer = forTitle ? 'Scripted session' : await script(request)
      if (answer === undefined) throw new Error('the script returned no reply')
      const reply = typeof answer === 'string' ? { text: answer } : answer
      if ('status' in reply) sendError(response, reply.status, reply.error)
      else sendStream(response, reply, () => `call_${++callCount}`)
    } catch (error) {
      errors.push(error)
      sendError(response, 400, `scripted model failed: ${error}`)
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  async function close(): Promise<void> {
    server.close().closeAllConnections()
    await once(server, 'close')
  }
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests, titleRequests, errors, close }
}

function summarize(body: WireRequest, { headers }: IncomingMessage): ModelRequest {
  const texts = (role: string): string[] =>
    body.messages
      .filter(message => message.role === role)
      .map(({ content }) => (Array.isArray(content) ? content.map(part => part.text ?? '').join('') : (content ?? '')))
  return {
    sessionId: headers['x-deepseek-harness-session-id']?.toString(),
    system: texts('system').join('\n'),
    userTexts: texts('user'),
    toolResults: texts('tool'),
    toolNames: (body.tools ?? []).map(tool => tool.function.name),
    body,
  }
}

function sendStream(response: ServerResponse, message: Message, nextCallId: () => string): void {
  const { text = '', reasoning = '', toolCalls = [], chunkSize } = message
  const pieces = (whole: string): string[] => whole.match(new RegExp(`.{1,${chunkSize ?? ''}}`, 'gs')) ?? []
  const deltas = [
    ...pieces(reasoning).map(piece => ({ reasoning_content: piece })),
    ...pieces(text).map(piece => ({ content: piece })),
    ...toolCalls.flatMap(({ name, args = {} }, index) =>
      pieces(JSON.stringify(args)).map((piece, at) => ({
        tool_calls: [at === 0 ? { index, id: nextCallId(), type: 'function', function: { name, arguments: piece } } : { index, function: { arguments: piece } }],
      })),
    ),
  ]
  const events = [
    ...deltas.map(delta => ({ choices: [{ index: 0, delta: { role: 'assistant', ...delta } }] })),
    {
      choices: [{ index: 0, delta: {}, finish_reason: toolCalls.length > 0 ? 'tool_calls' : 'stop' }],
      usage: { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 },
    },
  ]
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  response.end([...events.map(event => JSON.stringify(event)), '[DONE]'].map(data => `data: ${data}\n\n`).join(''))
}

function sendError(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { 'content-type': 'application/json' })
  response.end(JSON.stringify({ error: { message } }))
}
