// A running host with driver-row.ts in it, and the calls between the two.
import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process'
import { EventEmitter } from 'node:events'
import { join } from 'node:path'
import { QuestionDesk, type Driver, type DriverOptions } from './driver.ts'
import { tempDir } from './files.ts'
import type { Host } from './host.ts'
import { connect } from './peer.ts'
import { finished, sealedEnv } from './programs.ts'

export interface DrivenHost extends Pick<Driver, 'history' | 'evaluate' | 'stop'> {
  child: ChildProcessWithoutNullStreams
  desk: QuestionDesk
  /** Emits a session's id when a turn of it ends. */
  turnEnds: EventEmitter
  /** Resolves once every row has loaded. */
  ready: Promise<void>
  /** Calls a method of the row. */
  call<T>(method: string, ...args: unknown[]): Promise<T>
  /** Rejects if the host ends first. */
  whileRunning<T>(work: Promise<T>): Promise<T>
}

interface Launch extends DriverOptions {
  profile: string
  args: string[]
  /** Whether the row answers questions. */
  answers: boolean
}

export async function startDriven(
  host: Host,
  { profile, args, answers, patch = [], env }: Launch,
): Promise<DrivenHost> {
  const row = { id: 'test-driver', name: join(import.meta.dirname, 'driver-row.ts'), config: { answers } }
  const [program, ...boot] = await host.boot(profile, [{ insert: [row] }, ...patch])
  const child = spawn(program!, [...boot, ...args], {
    cwd: tempDir(),
    env: { ...sealedEnv, ...host.env, ...env },
    stdio: ['pipe', 'pipe', 'pipe', 'ipc'],
    timeout: 900_000,
    killSignal: 'SIGKILL',
  }) as ChildProcessWithoutNullStreams
  const exited = finished(child)
  const whileRunning = <T>(work: Promise<T>): Promise<T> =>
    Promise.race([work, exited.then(({ stderr }) => Promise.reject(new Error(`the ${profile} host ended: ${stderr}`)))])

  const desk = new QuestionDesk()
  const turnEnds = new EventEmitter()
  const ready = Promise.withResolvers<void>()
  const callHost = connect(child, {
    ready: () => ready.resolve(),
    answer: desk.answer.bind(desk),
    turnEnded: (sessionId: string) => turnEnds.emit(sessionId),
  })
  const call = <T>(method: string, ...callArgs: unknown[]): Promise<T> => whileRunning(callHost<T>(method, ...callArgs))
  return {
    child,
    desk,
    turnEnds,
    ready: ready.promise,
    call,
    whileRunning,
    history: sessionId => call('history', sessionId),
    evaluate: (work, ...workArgs) => call('evaluate', String(work), workArgs),
    stop() {
      if (!child.killed) child.kill('SIGTERM')
      return exited
    },
  }
}
