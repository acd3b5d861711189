// The HTTP API that a host's browser client uses.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import type { Question, QuestionDesk } from './driver.ts'

export interface WebApi {
  /** Calls a method that takes named arguments, and throws if the host refuses. */
  call<T = unknown>(method: string, args: object): Promise<T>
  /** Calls one of the host's methods that take a single request, such as `session/create`. */
  request<T = unknown>(method: string, request: object): Promise<T>
  /** The arguments that a slash command needs besides its line. */
  noAttachments: object
  socket: WebSocket
}

function client(origin: string, cookie = '') {
  async function post(path: string, body: object): Promise<unknown> {
    const headers = { 'content-type': 'application/json', cookie }
    const response = await fetch(`${origin}/api/${path}`, { method: 'POST', headers, body: JSON.stringify(body) })
    if (!response.ok) throw new Error(`${path}: HTTP ${response.status} ${await response.text()}`)
    return response.json()
  }
  async function send<T>(method: string, payload: object): Promise<T> {
    const reply = await post(method, { type: 'client-request', rpcId: randomUUID(), method, payload })
    const { result } = reply as { result: { ok: boolean; value: T; error: unknown } }
    if (!result.ok) throw new Error(`${method}: ${JSON.stringify(result.error)}`)
    return result.value
  }
  return { post, send, call: <T>(method: string, args: object): Promise<T> => send<T>(method, { args }) }
}

/** Questions that `desk` does not expect are left for a browser to answer. */
export function connectApi(link: string, desk: QuestionDesk): Promise<WebApi> {
  return new URL(link).searchParams.has('token') ? withToken(link, desk) : withoutToken(link, desk)
}

interface RemoteEvent {
  type?: string
  clientId?: string
  event?: string
  eventId: string
  agentId: string
  request: { questions: Question[] }
}

async function withToken(link: string, desk: QuestionDesk): Promise<WebApi> {
  const { origin, host } = new URL(link)
  const [cookie] = (await fetch(link, { redirect: 'manual' })).headers.getSetCookie()[0]!.split(';')
  const { call } = client(origin, cookie)
  const socket = new WebSocket(`ws://${host}/api/remote.mux`, { headers: { cookie } } as never)
  const clientId = Promise.withResolvers<string>()
  socket.addEventListener('message', async ({ data }) => {
    const { value } = JSON.parse(String(data)) as { value?: RemoteEvent }
    if (value?.type === 'ready') clientId.resolve(value.clientId!)
    if (value?.event !== 'user-questions/request' || !desk.expects(value.agentId)) return
    const outcome = await desk.answer(value.agentId, value.request.questions).then(
      answer => ({ kind: 'result', value: answer }),
      (error: unknown) => ({ kind: 'rejected', error: { name: 'Error', message: String(error) } }),
    )
    await call('$events/result', { clientId: await clientId.promise, eventId: value.eventId, outcome })
  })
  await once(socket, 'open')
  socket.send(JSON.stringify({ type: 'open', streamId: 'events', endpoint: '$events', payload: { args: {} } }))
  await clientId.promise
  return {
    call,
    request(method, request) {
      if (method === 'session/list') return call(method, { _request: request })
      return call(method, { request: method === 'session/prompt' ? { ...request, requestId: randomUUID() } : request })
    },
    noAttachments: { submittedAttachments: [] },
    socket,
  }
}

interface Frame {
  rpcId: string
  payload: { type: string; sessionId: string; questions?: Question[] }
}

/** DSH 0.1.0-rc.8. */
async function withoutToken(link: string, desk: QuestionDesk): Promise<WebApi> {
  const { origin, host } = new URL(link)
  const { post, send, call } = client(origin)
  const socket = new WebSocket(`ws://${host}/api/events.mux`)
  socket.addEventListener('message', async ({ data }) => {
    const { rpcId, payload } = JSON.parse(String(data)) as Frame
    const { type, sessionId, questions = [] } = payload
    if (type !== 'question/requested' || !desk.expects(sessionId)) return
    const result = await desk.answer(sessionId, questions).then(
      answer => ({ ok: true, value: { sessionId, answer } }),
      (error: unknown) => ({ ok: false, error: { code: 'cancelled', message: String(error), details: {} } }),
    )
    await post('respond', { type: 'client-response', rpcId, result })
  })
  await once(socket, 'open')
  return {
    call,
    request: (method, request) => send(method.replace('/', '.'), request),
    noAttachments: { images: [] },
    socket,
  }
}
