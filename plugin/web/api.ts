// What the Checkpoints tab can ask the host. Both sides are built from this file, and no method writes.
import type { InvocationDescriptor, TypertSchema } from '@deepseek-ai/dsh-typert-protocol'
import type { Checkpoint as StoredCheckpoint, Diff, Preview, Status, Totals } from '../core/wire.js'
import { codecOf } from '../host/browser.js'

export const PACKAGE = 'dsh-retake'
export const SERVICE = 'retakeTimeline'
export const MAX_SPANS = 200

/** Two trees: the files before some steps, and after them. */
export type Span = [before: string, after: string]

export type Checkpoint = Omit<StoredCheckpoint, 'config'>

export interface Preferences {
  sideBySide: boolean
  selectiveRestore: boolean
  alwaysExact: boolean
}

export interface Timeline {
  /** Oldest first. */
  checkpoints: Checkpoint[]
  status: Status
  preferences: Preferences
}

export interface Requests {
  workspaces: Record<string, never>
  timeline: { root: string }
  totals: { root: string; spans: Span[] }
  /** Against the workspace when `to` is left out. */
  diff: { root: string; from: string; to?: string | undefined; file?: string | undefined }
  preview: { root: string; id: string; exact: boolean }
}

export interface WithConfig {
  /** One `key: old → new` line for each setting of the `checkpoint-rewind` row that differs. */
  config: string[]
}

export interface Replies {
  workspaces: { enabled: boolean; roots: string[] }
  timeline: Timeline
  totals: (Totals | null)[]
  diff: Diff & WithConfig
  preview: Preview
}

export type Method = keyof Requests
export type Api = { [M in Method]: (request: Requests[M], signal: AbortSignal) => Promise<Replies[M]> }

export const METHODS: readonly Method[] = ['workspaces', 'timeline', 'totals', 'diff', 'preview']

export function describeMethod(method: Method, request: TypertSchema, reply: TypertSchema): InvocationDescriptor {
  const codec = (name: string, schema: TypertSchema) => codecOf(`${PACKAGE}#${method}${name}`, schema)
  return {
    id: `${PACKAGE}#${SERVICE}/${method}`,
    service: SERVICE,
    namespace: SERVICE,
    method,
    invocation: { kind: 'direct' },
    parameters: [{ name: 'request', wire: 'request', source: 'json', codec: codec('Request', request) }],
    cancellation: { parameter: 'signal' },
    result: codec('Reply', reply),
  }
}
