import type { Ambiguous, ErrorCode, Missing, RestoreFailure } from './wire.js'

export type ErrorDetails = Missing | Ambiguous | RestoreFailure

/** Every error of ours has a stable `code`; some carry `details` for programs. */
export interface CodedError extends Error {
  code: ErrorCode
  details?: ErrorDetails
}

export function codedError(code: ErrorCode, message: string, options?: ErrorOptions): CodedError {
  return Object.assign(new Error(message, options), { code })
}

/** Whether it has a code, be it ours, Node's or the host's. */
export function isCodedError(error: unknown): error is Error & { code: string; details?: unknown } {
  return error instanceof Error && 'code' in error && typeof error.code === 'string'
}

export function hasCode(error: unknown, code: ErrorCode): error is CodedError {
  return isCodedError(error) && error.code === code
}

/** Whether it says that there is no such checkpoint, or no such path in one. Any missing file has the same code. */
export function isMissing(error: unknown, what: Missing['what']): boolean {
  return (
    hasCode(error, 'NOT_FOUND') && error.details !== undefined && 'what' in error.details && error.details.what === what
  )
}

/** `CODE: message`, or the message alone when there is no code. */
export function describeError(error: unknown): string {
  if (isCodedError(error)) return `${error.code}: ${error.message}`
  return error instanceof Error ? error.message : String(error)
}
