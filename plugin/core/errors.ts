/** Every error of ours has a stable `code`; some carry `details` for programs. */
export interface CodedError extends Error {
  code: string
  details?: unknown
}

export function codedError(code: string, message: string, options?: ErrorOptions): CodedError {
  return Object.assign(new Error(message, options), { code })
}

export function isCodedError(error: unknown): error is CodedError {
  return error instanceof Error && 'code' in error && typeof error.code === 'string'
}

/** `CODE: message`, or the message alone when there is no code. */
export function describeError(error: unknown): string {
  if (isCodedError(error)) return `${error.code}: ${error.message}`
  return error instanceof Error ? error.message : String(error)
}
