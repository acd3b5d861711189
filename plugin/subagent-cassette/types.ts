// The stored shapes of format 1, and what replay says about them.
import type { SubagentResult, SubagentStartRequest } from '@deepseek-ai/dsh-subagent'

export const CASSETTE_FORMAT = 'dsh-subagent-cassette'
export const CASSETTE_VERSION = 1
/** Part of the format: every header says this, whichever host is running. */
export const TARGET_DSH_SUBAGENT_VERSION = '0.1.0-rc.7'

export type CassetteMode = 'record' | 'replay'
export type CassetteWriteMode = 'create' | 'append' | 'truncate'
export type RequestStorage = 'metadata' | 'full'
export type ReplayTiming = 'instant' | 'recorded'
export type DuplicatePolicy = 'reject' | 'sequence'
export type CassetteStopReasonCategory = 'completed' | 'aborted' | 'error' | 'max-tokens' | 'refusal' | 'other'

export interface Capabilities {
  readonly outputSchema: boolean
  readonly depthLimit: boolean
  readonly toolFilter: boolean
  readonly persona: boolean
}

export interface CassetteHeader {
  readonly kind: 'cassette/header'
  readonly format: typeof CASSETTE_FORMAT
  readonly version: typeof CASSETTE_VERSION
  readonly cassetteId: string
  readonly createdAt: string
  readonly target: { readonly dshSubagent: typeof TARGET_DSH_SUBAGENT_VERSION }
  readonly provider: {
    readonly cassette: string
    readonly upstream: string
    readonly capabilities: Capabilities
    readonly inheritsParentContext: boolean
  }
  readonly requestStorage: RequestStorage
  readonly redactSecrets: boolean
  readonly redactionPatterns: readonly string[]
  readonly hash: string
}

/** The part of a request that its fingerprint covers. */
export type NormalizedRequest = Omit<SubagentStartRequest, 'parent' | 'signal'>

export interface RequestMetadata {
  readonly label?: string
  readonly promptBlocks: number
  readonly promptBytes: number
  readonly hasOutputSchema: boolean
  readonly maxDepth?: number
  readonly childProvider?: string
  readonly childModel?: string
  readonly toolFilter?: { readonly allow?: readonly string[]; readonly deny?: readonly string[] }
  readonly hasPersona: boolean
}

export type StoredRequest =
  | { readonly storage: 'metadata'; readonly metadata: RequestMetadata }
  | { readonly storage: 'full'; readonly value: NormalizedRequest; readonly redactions: number }

export interface StoredError {
  readonly name: string
  readonly message: string
  readonly code?: string
}

export type Outcome =
  | { readonly kind: 'result'; readonly result: SubagentResult; readonly redactions: number }
  | { readonly kind: 'start-error' | 'result-error'; readonly error: StoredError }

/** Milliseconds count from the moment that the upstream was asked. */
export interface Timing {
  readonly startedAt: string
  readonly startLatencyMs: number
  readonly durationMs: number
  readonly signalAbortedAtMs?: number
  readonly disposeCalledAtMs?: number
}

/** Calls that nothing but their order tells apart. */
export interface CallGroup {
  readonly parentKey: string
  readonly parentContextFingerprint: string
  readonly requestFingerprint: string
}

export interface InteractionBody extends CallGroup {
  readonly kind: 'cassette/interaction'
  readonly sequence: number
  readonly callKey: string
  readonly occurrence: number
  readonly request: StoredRequest
  readonly timing: Timing
  readonly published: boolean
  readonly local: boolean
  readonly outcome: Outcome
}

export interface CassetteInteraction extends InteractionBody {
  readonly previousHash: string
  readonly hash: string
}

export interface CassetteFile {
  readonly header: CassetteHeader
  /** In file order, which is the order of completion. */
  readonly interactions: readonly CassetteInteraction[]
  readonly source?: string
}

export interface CassetteSummary {
  readonly file?: string
  readonly cassetteId: string
  readonly provider: CassetteHeader['provider']
  readonly interactions: number
  readonly completed: number
  /** Errors, and every stop reason but `completed` and `aborted`. */
  readonly failed: number
  readonly aborted: number
  readonly ambiguousGroups: number
  readonly redactedResults: number
  /** Of the longest call. */
  readonly durationMs: number
}

export type CassetteMismatchReason =
  'group-exhausted' | 'parent-not-found' | 'parent-context-changed' | 'request-changed' | 'parent-and-request-changed'

export interface CassetteDiagnosticRequest extends CallGroup {
  readonly requestMetadata: RequestMetadata
}

export interface CassetteDiagnosticCandidate extends CassetteDiagnosticRequest {
  readonly sequence: number
  readonly callKey: string
  readonly occurrence: number
  readonly consumed: boolean
}

export interface CassetteMatchDiagnostic {
  readonly status: 'match'
  readonly actual: CassetteDiagnosticRequest
  readonly candidate: CassetteDiagnosticCandidate
}

export interface CassetteMismatchDiagnostic {
  readonly status: 'mismatch'
  readonly reason: CassetteMismatchReason
  readonly actual: CassetteDiagnosticRequest
  readonly candidates: readonly CassetteDiagnosticCandidate[]
}

export type CassetteDiagnostic = CassetteMatchDiagnostic | CassetteMismatchDiagnostic
