// The entry `dsh-retake/cassette`: all that dsh-subagent-cassette 0.2.0 exports.

export { Config } from './config.js'
export type { InstallConfig, RecordConfig, ReplayConfig } from './config.js'
export * from './diff.js'
export {
  CassetteAmbiguityError,
  CassetteError,
  CassetteFormatError,
  CassetteMismatchError,
  CassetteRecordedError,
} from './errors.js'
export type { CassetteMismatchErrorOptions } from './errors.js'
export {
  ambiguousGroups,
  CassetteWriter,
  classifyStopReason,
  createHeader,
  loadCassette,
  parseCassette,
  resolveCassettePath,
  summarizeCassette,
} from './format.js'
export { installCassette, type CassetteHandle } from './install.js'
export { InteractionMatcher } from './matcher.js'
export { RecordingSubagentProvider } from './recording.js'
export { ReplaySubagentProvider } from './replay.js'
export { apply, inject, name } from './row.js'
export { TopologyTracker } from './topology.js'
export { CASSETTE_FORMAT, CASSETTE_VERSION, TARGET_DSH_SUBAGENT_VERSION } from './types.js'
export type {
  CassetteDiagnostic,
  CassetteDiagnosticCandidate,
  CassetteDiagnosticRequest,
  CassetteFile,
  CassetteHeader,
  CassetteInteraction,
  CassetteMatchDiagnostic,
  CassetteMismatchDiagnostic,
  CassetteMismatchReason,
  CassetteMode,
  CassetteStopReasonCategory,
  CassetteSummary,
  CassetteWriteMode,
  DuplicatePolicy,
  ReplayTiming,
  RequestStorage,
} from './types.js'
