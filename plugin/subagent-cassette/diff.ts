// The entry `dsh-retake/cassette/diff`. It needs no host.
import { stringify } from '../core/json-text.js'
import { native } from '../core/native.js'
import type { CallGroup, CassetteFile, CassetteStopReasonCategory, Outcome } from './types.js'

export interface CassetteCallIdentity extends CallGroup {
  readonly occurrence: number
}

export interface CassetteCallSummary extends CassetteCallIdentity {
  readonly callKey: string
  readonly outcomeKind: Outcome['kind']
  readonly stopReason?: CassetteStopReasonCategory
  readonly outcomeFingerprint: string
  readonly published: boolean
  readonly local: boolean
  readonly durationMs: number
}

export interface CassetteChangedCall {
  readonly expected: CassetteCallSummary
  readonly actual: CassetteCallSummary
}

export interface CassetteBoundaryChangedCall extends CassetteChangedCall {
  readonly fields: readonly ('published' | 'local')[]
}

/** Deltas are actual minus expected. */
export interface CassetteTimingDelta extends CassetteCallIdentity {
  readonly expectedCallKey: string
  readonly actualCallKey: string
  readonly expectedStartLatencyMs: number
  readonly actualStartLatencyMs: number
  readonly startLatencyDeltaMs: number
  readonly expectedDurationMs: number
  readonly actualDurationMs: number
  readonly deltaMs: number
}

export type CassettePolicyField =
  | 'provider.cassette'
  | 'provider.upstream'
  | 'provider.capabilities'
  | 'provider.inheritsParentContext'
  | 'requestStorage'
  | 'redactSecrets'
  | 'redactionPatterns'

export type CassetteComparisonIssue =
  'expected-ambiguous-duplicate-groups' | 'actual-ambiguous-duplicate-groups' | 'parent-context-semantics-changed'

export interface CassetteDiff {
  readonly schemaVersion: 1
  /** There are no `issues`. */
  readonly comparable: boolean
  /** Comparable, and nothing differs but timing. */
  readonly equivalent: boolean
  readonly expectedInteractions: number
  readonly actualInteractions: number
  readonly policyChanges: readonly CassettePolicyField[]
  readonly issues: readonly CassetteComparisonIssue[]
  readonly expectedAmbiguousGroups: number
  readonly actualAmbiguousGroups: number
  readonly added: readonly CassetteCallSummary[]
  readonly removed: readonly CassetteCallSummary[]
  readonly outcomeChanged: readonly CassetteChangedCall[]
  readonly boundaryChanged: readonly CassetteBoundaryChangedCall[]
  /** One for every pair of calls. */
  readonly timing: readonly CassetteTimingDelta[]
}

/** Pairs calls by identity and compares them. The report holds no prompt, result or error text. */
export function diffCassettes(expected: CassetteFile, actual: CassetteFile): CassetteDiff {
  return JSON.parse(native.diffCassettes(stringify(expected), stringify(actual))) as CassetteDiff
}
