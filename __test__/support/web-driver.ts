// Drives the real web profile through the HTTP API that its browser client uses.
import { randomUUID } from 'node:crypto'
import { EventEmitter, once } from 'node:events'
import { cancel, QuestionDesk, type CommandOutcome, type Driver, type DriverOptions, type LoggedEvent, type Question } from './driver.ts'
import { tempDir } from './files.ts'
import { dshBin, patchArgs, type Host } from './host.ts'
import { finished, start } from './programs.ts'

export interface WebDriver extends Driver {
  /** Where a browser finds this host. */
  url: string
  /** Calls any method of the API, and throws if the host refuses. */
  call<T = unknown>(method: string, payload?: object): Promise<T>
}

interface Frame {
  rpcId: string
  payload: { type: string; sessionId: string; event?: LoggedEvent; questions?: Question[] }
}

/** Questions that come from no `command()` call are left for a browser to answer. */
export async function startWeb(host: Host, { patch, env }: DriverOptions = {}): Promise<WebDriver> {
  const argv = [process.execPath, dshBin, 'web', ...patchArgs(patch), '--no-open', '--port', '0']
  const child = start(argv, { cwd: tempDir(), env: { ...host.env, ...env } })
  const exited = finished(child)
  const whileRunning = <T>(work: Promise<T>): Promise<T> =>
    Promise.race([work, exited.then(({ stderr }) => Promise.reject(new Error(`the web host ended: ${stderr}`)))])

  const announced = Promise.withResolvers<string>()
  let printed = ''
  child.stdout.on('data', (text: string) => {
    const address = /dsh web: (http\S+?)\/?\s/.exec((printed += text))?.[1]
    if (address) announced.resolve(address)
  })
  const url = await whileRunning(announced.promise)

  async function post(path: string, body: object): Promise<unknown> {
    const headers = { 'content-type': 'application/json' }
    const response = await fetch(`${url}/api/${path}`, { method: 'POST', headers, body: JSON.stringify(body) })
    if (!response.ok) throw new Error(`${path}: HTTP ${response.status} ${await response.text()}`)
    return response.json()
  }

  async function call<T>(method: string, payload: object = {}): Promise<T> {
    const reply = await post(method, { type: 'client-request', rpcId: randomUUID(), method, payload })
    const { result } = reply as { result: { ok: boolean; value: T; error: unknown } }
    if (!result.ok) throw new Error(`${method}: ${JSON.stringify(result.error)}`)
    return result.value
  }

  const desk = new QuestionDesk()
  const turnEnds = new EventEmitter()
  const socket = new WebSocket(`${url.replace('http', 'ws')}/api/events.mux`)
  socket.addEventListener('message', async ({ data }) => {
    const { rpcId, payload: { type, sessionId, event, questions = [] } } = JSON.parse(String(data)) as Frame
    if (event?.type === 'turn/end') turnEnds.emit(sessionId)
    if (type !== 'question/requested' || !desk.expects(sessionId)) return
    const result = await desk.answer(sessionId, questions).then(
      answer => ({ ok: true, value: { sessionId, answer } }),
      (error: unknown) => ({ ok: false, error: { code: 'cancelled', message: String(error), details: {} } }),
    )
    await post('respond', { type: 'client-response', rpcId, result })
  })
  await whileRunning(once(socket, 'open'))

  return {
    url,
    call,
    async openSession(cwd) {
      const { workspace } = await call<{ workspace: { workspaceId: string } }>('workspace.create', { path: cwd })
      return (await call<{ sessionId: string }>('session.create', { workspaceId: workspace.workspaceId })).sessionId
    },
    async prompt(sessionId, text) {
      const ended = once(turnEnds, sessionId)
      await call('session.prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text }] })
      await whileRunning(ended)
    },
    command: (sessionId, line, answerer = cancel) =>
      desk.during(sessionId, answerer, async () => {
        const args = { agentId: sessionId, line, images: [] }
        const reply = await call<{ result: CommandOutcome } | undefined>('commands/execute', { args })
        if (!reply) throw new Error(`unknown command: ${line}`)
        return reply.result
      }),
    async history(sessionId) {
      const { events } = await call<{ events: { event: LoggedEvent }[] }>('session.history', { sessionId })
      return events.map(({ event }) => event)
    },
    stop() {
      socket.close()
      if (!child.killed) child.kill('SIGTERM')
      return exited
    },
  }
}
