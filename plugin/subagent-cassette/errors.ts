import { isCodedError } from '../core/errors.js'
import type { CassetteMismatchDiagnostic } from './types.js'

export class CassetteError extends Error {
  override name = 'CassetteError'
  readonly code: string

  constructor(message: string, code: string, options?: ErrorOptions) {
    super(message, options)
    this.code = code
  }
}

/** The file cannot be read, written, locked or trusted. */
export class CassetteFormatError extends CassetteError {
  override name = 'CassetteFormatError'

  constructor(message: string, options?: ErrorOptions) {
    super(message, 'CASSETTE_FORMAT', options)
  }
}

export interface CassetteMismatchErrorOptions extends ErrorOptions {
  readonly diagnostic?: CassetteMismatchDiagnostic
}

/** The run differs from the recording. */
export class CassetteMismatchError extends CassetteError {
  override name = 'CassetteMismatchError'
  declare readonly diagnostic?: CassetteMismatchDiagnostic

  constructor(message: string, options?: CassetteMismatchErrorOptions) {
    super(message, 'CASSETTE_MISMATCH', options)
    if (options?.diagnostic) this.diagnostic = options.diagnostic
  }
}

/** Nothing says which record, or which parent, a call belongs to. */
export class CassetteAmbiguityError extends CassetteError {
  override name = 'CassetteAmbiguityError'

  constructor(message: string, options?: ErrorOptions) {
    super(message, 'CASSETTE_AMBIGUOUS', options)
  }
}

/** An error that the upstream gave while recording, given again. */
export class CassetteRecordedError extends CassetteError {
  override name = 'CassetteRecordedError'
  readonly recordedName: string

  constructor(message: string, recordedName: string, recordedCode?: string) {
    super(message, recordedCode ?? 'CASSETTE_RECORDED_ERROR')
    this.recordedName = recordedName
  }
}

/** Throws an error of the core as the class that callers catch. */
export function rethrowAsClass(error: unknown): never {
  if (!isCodedError(error) || error instanceof CassetteError) throw error
  const { code, message, details } = error
  if (code === 'CASSETTE_MISMATCH') throw new CassetteMismatchError(message)
  if (code === 'CASSETTE_AMBIGUOUS') throw new CassetteAmbiguityError(message)
  if (code !== 'CASSETTE_FORMAT') throw new CassetteError(message, code)
  const cause = (details as { cause?: { message: string } } | undefined)?.cause
  throw new CassetteFormatError(message, cause && { cause: Object.assign(new Error(cause.message), cause) })
}

export function withErrorClasses<T>(work: () => T): T {
  try {
    return work()
  } catch (error) {
    rethrowAsClass(error)
  }
}

/** Waits for every step. One failure is thrown as it is, and several together. */
export async function settleAll(steps: Promise<unknown>[], message: string): Promise<void> {
  const failures = (await Promise.allSettled(steps)).flatMap(step => (step.status === 'rejected' ? [step.reason] : []))
  if (failures.length > 1) throw new AggregateError(failures, message)
  if (failures.length > 0) throw failures[0]
}
