// Calls in both directions over the IPC channel between a test and the host that it started.
import type { ChildProcess } from 'node:child_process'

type Message = { id: number; method: string; args: unknown[] } | { id: number; value?: unknown; error?: string }
type Methods = Record<string, (...args: never[]) => unknown>

/** Serves `methods` to the other side, and gives a function that calls theirs. */
export function connect(
  channel: ChildProcess | NodeJS.Process,
  methods: Methods,
): <T>(method: string, ...args: unknown[]) => Promise<T> {
  const waiting = new Map<number, PromiseWithResolvers<unknown>>()
  const send = (message: Message): unknown => channel.connected && channel.send?.(message)
  let lastId = 0

  channel.on('message', async (message: Message) => {
    const { id } = message
    if ('method' in message) {
      try {
        send({ id, value: await methods[message.method]!(...(message.args as never[])) })
      } catch (error) {
        send({ id, error: String(error) })
      }
      return
    }
    if (message.error === undefined) waiting.get(id)?.resolve(message.value)
    else waiting.get(id)?.reject(new Error(message.error))
    waiting.delete(id)
  })

  return <T>(method: string, ...args: unknown[]) => {
    const reply = Promise.withResolvers<unknown>()
    waiting.set(++lastId, reply)
    send({ id: lastId, method, args })
    return reply.promise as Promise<T>
  }
}
