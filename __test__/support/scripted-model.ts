// A scripted stand-in for the DeepSeek API, bound to 127.0.0.1. The route picks the wire format, so one script serves every host.
import { once } from 'node:events'
import { createServer, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { WIRES, type Conversation, type Message, type WireRequest } from './wires.ts'

export interface ModelRequest extends Conversation {
  /** Each subagent has its own. */
  sessionId: string | undefined
  body: WireRequest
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
      const wire = WIRES.find(({ route }) => incoming.url?.endsWith(route))
      if (!wire) throw new Error(`unscripted route ${incoming.url}`)
      const body = (await json(incoming)) as WireRequest
      const request = {
        ...wire.read(body),
        body,
        sessionId: incoming.headers['x-deepseek-harness-session-id']?.toString(),
      }
      const forTitle = request.toolNames.length === 0 && /\btitle\b/i.test(request.system)
      const log = forTitle ? titleRequests : requests
      log.push(request)
      const answer = forTitle ? 'Scripted session' : await script(request)
      if (answer === undefined) throw new Error('the script returned no reply')
      const reply = typeof answer === 'string' ? { text: answer } : answer
      if ('status' in reply) return sendError(response, reply.status, reply.error)
      const stream = wire.write(reply, () => `call_${++callCount}`)
      response.writeHead(200, { 'content-type': 'text/event-stream' })
      response.end(stream)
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

function sendError(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { 'content-type': 'application/json' })
  response.end(
    JSON.stringify({ type: 'error', error: { type: status < 500 ? 'invalid_request_error' : 'api_error', message } }),
  )
}
