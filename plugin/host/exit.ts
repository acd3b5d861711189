import { native } from '../core/native.js'

/** Tells the user on stderr, since the host's logger prints nothing in a headless run. */
export function warnUser(message: string): void {
  process.stderr.write(`dsh-retake: ${native.escapeLines(message)}\n`)
}

/** Makes the host end with a failure. It overwrites `process.exitCode` after disposal, so only an exit listener lasts. */
export function failOnExit(): void {
  if (!process.listeners('exit').includes(forceFailure)) process.once('exit', forceFailure)
}

function forceFailure(status: number): void {
  if (status === 0) process.exitCode = 1
}
