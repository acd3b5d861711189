import { constants } from 'node:os'
import { describeError } from './errors.js'

/** How long an interrupted command may tidy up; it may be blocked on input that never comes. */
const GRACE_MS = 10_000

/** Runs the native command line as this process. A first interrupt asks it to stop; a second one insists. */
export async function runAsProcess(args: string[], probePatch: string): Promise<void> {
  try {
    const { native } = await import('./native.js')
    const canceller = new native.Canceller()
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
      process.once(signal, () => {
        canceller.cancel()
        setTimeout(() => process.exit(128 + constants.signals[signal]), GRACE_MS).unref()
      })
    }
    process.exitCode = await native.runCli(args, probePatch, canceller)
  } catch (error) {
    console.error(`retake: ${describeError(error)}`)
    process.exitCode = 1
  }
}
