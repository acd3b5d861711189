// Drives the real web profile through the HTTP API that its browser client uses.
import { on } from 'node:events'
import { startDriven } from './driven-host.ts'
import { cancel, type CommandOutcome, type Driver, type DriverOptions } from './driver.ts'
import type { Host } from './host.ts'
import { connectApi, type WebApi } from './web-api.ts'

export interface WebDriver extends Driver, Pick<WebApi, 'call' | 'request'> {
  /** The link that the host prints for a browser. */
  url: string
}

export async function startWeb(host: Host, options: DriverOptions = {}): Promise<WebDriver> {
  const driven = await startDriven(host, {
    ...options,
    profile: 'web',
    args: ['--no-open', '--port', '0'],
    answers: false,
  })
  const { desk, whileRunning, history, evaluate } = driven

  const announced = Promise.withResolvers<string>()
  let printed = ''
  driven.child.stdout.on('data', (text: string) => {
    const address = /dsh web: (http\S+)\s/.exec((printed += text))?.[1]
    if (address) announced.resolve(address)
  })
  const [url] = await whileRunning(Promise.all([announced.promise, driven.ready]))
  const { call, request, noAttachments, socket } = await whileRunning(connectApi(url, desk))

  return {
    url,
    call,
    request,
    history,
    evaluate,
    async openSession(cwd) {
      const { workspace } = await request<{ workspace: { workspaceId: string } }>('workspace/create', { path: cwd })
      return (await request<{ sessionId: string }>('session/create', { workspaceId: workspace.workspaceId })).sessionId
    },
    async prompt(sessionId, text, turns = 1) {
      const ends = on(driven.turnEnds, sessionId)
      await request('session/prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text }] })
      for (let turn = 0; turn < turns; turn++) await whileRunning(ends.next())
      await ends.return?.()
    },
    command: (sessionId, line, answerer = cancel) =>
      desk.during(sessionId, answerer, async () => {
        const reply = await call<{ result: CommandOutcome } | undefined>('commands/execute', {
          agentId: sessionId,
          line,
          ...noAttachments,
        })
        if (!reply) throw new Error(`unknown command: ${line}`)
        return reply.result
      }),
    stop() {
      socket.close()
      return driven.stop()
    },
  }
}
