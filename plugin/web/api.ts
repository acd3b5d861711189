// What the browser can ask the host. Both sides are built from this file. No method writes a file: that takes a command.
import type { InvocationDescriptor, TypertSchema } from '@deepseek-ai/dsh-typert-protocol'
import type { Activity } from '../rewind/activities.js'
import type { Diff, Language, Preview, SessionProof, Status, Totals, Turn } from '../core/wire.js'
import { codecOf } from '../host/browser.js'

export const PACKAGE = 'dsh-retake'
export const SERVICE = 'retakeTimeline'
export const MAX_SPANS = 200

/** Two trees: the files before some steps, and after them. */
export type Span = [before: string, after: string]

export interface Preferences {
  sideBySide: boolean
  selectiveRestore: boolean
  alwaysExact: boolean
}

export interface Timeline {
  /** Oldest first. */
  turns: Turn[]
  status: Status
  preferences: Preferences
}

export interface Requests {
  workspaces: { sessionId?: string | undefined }
  /** With a session, only its conversation. */
  timeline: { root: string; sessionId?: string | undefined }
  revision: { root: string }
  /** Says which language the session is read in. */
  attach: { sessionId: string; language: Language }
  activity: { sessionId: string }
  stop: { sessionId: string }
  proofs: { sessionId: string }
  totals: { root: string; spans: Span[] }
  /** Of `span` if that is given, and against the workspace when `to` is left out too. */
  diff: { root: string; from: string; span?: Span | undefined; to?: string | undefined; file?: string | undefined }
  preview: { root: string; id: string; exact: boolean; sessionId?: string | undefined }
}

export interface WithConfig {
  /** One `key: old → new` line for each setting of the `checkpoint-rewind` row that differs. */
  config: string[]
}

export interface Replies {
  /** `own` are those that the session has worked in, the current one first. */
  workspaces: { enabled: boolean; roots: string[]; own: string[] }
  /** Differs once the timeline may. */
  revision: string
  /** The name under which each command is registered. None while checkpoints are off. */
  attach: Record<string, string>
  activity: Activity
  stop: null
  proofs: SessionProof[]
  timeline: Timeline
  totals: (Totals | null)[]
  diff: Diff & WithConfig
  preview: Preview
}

export type Method = keyof Requests
export type Api = { [M in Method]: (request: Requests[M], signal: AbortSignal) => Promise<Replies[M]> }

export const METHODS: readonly Method[] = [
  'workspaces',
  'timeline',
  'revision',
  'attach',
  'activity',
  'stop',
  'proofs',
  'totals',
  'diff',
  'preview',
]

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
