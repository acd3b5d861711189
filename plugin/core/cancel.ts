import type { Canceller } from '../../binding.js'
import { native } from './native.js'

/** Runs native work that `signal` can stop. It settles only once the work has really stopped. */
export async function cancellable<T>(
  signal: AbortSignal | undefined,
  work: (canceller: Canceller) => Promise<T>,
): Promise<T> {
  const canceller = new native.Canceller()
  const cancel = (): void => canceller.cancel()
  if (signal?.aborted) cancel()
  signal?.addEventListener('abort', cancel)
  try {
    return await work(canceller)
  } finally {
    signal?.removeEventListener('abort', cancel)
  }
}
