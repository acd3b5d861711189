// Drives the real headless profile, which by itself runs one task and no slash command.
import { startDriven } from './driven-host.ts'
import { cancel, type Driver, type DriverOptions } from './driver.ts'
import type { Host } from './host.ts'

export interface HeadlessOptions extends DriverOptions {
  /** `false` leaves the host with nobody to answer questions, as it ships. */
  answers?: boolean
}

export async function startHeadless(
  host: Host,
  { patch = [], env, answers = true }: HeadlessOptions = {},
): Promise<Driver> {
  const withoutRunner = [{ id: 'headless-runner', disabled: true }, ...patch]
  const driven = await startDriven(host, { profile: 'headless', args: ['unused'], answers, patch: withoutRunner, env })
  const { call, desk, history, evaluate, stop } = driven
  await driven.whileRunning(driven.ready)
  return {
    openSession: cwd => call('openSession', cwd),
    prompt: (sessionId, text) => call('prompt', sessionId, text),
    command: (sessionId, line, answerer = cancel) =>
      desk.during(sessionId, answerer, () => call('command', sessionId, line)),
    history,
    evaluate,
    stop,
  }
}
