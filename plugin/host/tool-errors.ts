import { describeError, isCodedError } from '../core/errors.js'
import { native } from '../core/native.js'

/** The host shows the model only an error's message, so the code goes in it. */
export async function showingCode<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (cause) {
    if (!isCodedError(cause)) throw cause
    throw Object.assign(new Error(native.escapeLines(describeError(cause)), { cause }), { code: cause.code })
  }
}
