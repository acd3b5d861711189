// Calls the core's operations by name, with the types that wire.ts gives them.
import type { Canceller, Confiner } from '../../binding.js'
import { native } from './native.js'
import type { CheckpointOperations, ProofLocation, ProofOperations, TextOperations, WorkspaceLocation } from './wire.js'

export interface CallOptions {
  /** The call settles only once the work has really stopped. */
  signal?: AbortSignal | undefined
  /** Without one, commands run with no sandbox. */
  confiner?: Confiner | undefined
  onProgress?: ((status: string) => void) | undefined
}

/** A string that was cut in the middle of an emoji has no spelling in UTF-8. */
export function toJson(value: unknown): string {
  return JSON.stringify(value, (_, member: unknown) => (typeof member === 'string' ? member.toWellFormed() : member))
}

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

export async function callCheckpoints<Name extends keyof CheckpointOperations>(
  name: Name,
  location: WorkspaceLocation,
  request: CheckpointOperations[Name]['request'],
  { signal, confiner, onProgress }: CallOptions = {},
): Promise<CheckpointOperations[Name]['reply']> {
  return JSON.parse(
    await cancellable(signal, canceller =>
      native.callCheckpoints(name, toJson(location), toJson(request), canceller, confiner, onProgress),
    ),
  )
}

export async function callProofs<Name extends keyof ProofOperations>(
  name: Name,
  location: ProofLocation,
  request: ProofOperations[Name]['request'],
  { signal, confiner, onProgress }: CallOptions = {},
): Promise<ProofOperations[Name]['reply']> {
  return JSON.parse(
    await cancellable(signal, canceller =>
      native.callProofs(name, toJson(location), toJson(request), canceller, confiner, onProgress),
    ),
  )
}

export function callText<Name extends keyof TextOperations>(
  name: Name,
  request: TextOperations[Name]['request'],
): TextOperations[Name]['reply'] {
  return JSON.parse(native.callText(name, toJson(request)))
}
