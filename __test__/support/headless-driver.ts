// Drives the real headless profile, which by itself runs one task and no slash command.
import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process'
import type { Context } from '@deepseek-ai/cordis'
import { cancel, QuestionDesk, type Driver, type DriverOptions } from './driver.ts'
import { tempDir } from './files.ts'
import { dshBin, patchArgs, type Host } from './host.ts'
import { connect } from './peer.ts'
import { finished, sealedEnv } from './programs.ts'

export interface HeadlessDriver extends Driver {
  /** Runs `work` inside the host. It travels as source text, so it sees only its arguments. */
  evaluate<Args extends unknown[], T>(work: (ctx: Context, ...args: Args) => T, ...args: Args): Promise<Awaited<T>>
}

export interface HeadlessOptions extends DriverOptions {
  /** `false` leaves the host with nobody to answer questions, as it ships. */
  answers?: boolean
}

export async function startHeadless(host: Host, { patch = [], env, answers = true }: HeadlessOptions = {}): Promise<HeadlessDriver> {
  const row = { id: 'headless-driver', name: new URL('headless-row.ts', import.meta.url).href, config: { answers } }
  const rows = [{ id: 'headless-runner', disabled: true }, { insert: [row] }, ...patch]
  const child = spawn(process.execPath, [dshBin, '--profile', 'headless', ...patchArgs(rows), 'unused'], {
    cwd: tempDir(),
    env: { ...sealedEnv, ...host.env, ...env },
    stdio: ['pipe', 'pipe', 'pipe', 'ipc'],
    timeout: 600_000,
    killSignal: 'SIGKILL',
  }) as ChildProcessWithoutNullStreams
  const exited = finished(child)
  const whileRunning = <T>(work: Promise<T>): Promise<T> =>
    Promise.race([work, exited.then(({ stderr }) => Promise.reject(new Error(`the headless host ended: ${stderr}`)))])

  const desk = new QuestionDesk()
  const ready = Promise.withResolvers<void>()
  const callHost = connect(child, { ready: () => ready.resolve(), answer: desk.answer.bind(desk) })
  const call = <T>(method: string, ...args: unknown[]): Promise<T> => whileRunning(callHost<T>(method, ...args))
  await whileRunning(ready.promise)

  return {
    openSession: cwd => call('openSession', cwd),
    prompt: (sessionId, text) => call('prompt', sessionId, text),
    command: (sessionId, line, answerer = cancel) => desk.during(sessionId, answerer, () => call('command', sessionId, line)),
    history: sessionId => call('history', sessionId),
    evaluate: (work, ...args) => call('evaluate', String(work), args),
    stop() {
      if (!child.killed) child.kill('SIGTERM')
      return exited
    },
  }
}
