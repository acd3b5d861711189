// Generated from plugin/ by "npm run build". Do not edit it.
/** A field that is left out has its default. */
type Defaulted<Fields> = { [Name in keyof Fields]?: Readonly<Fields[Name]> | undefined }
/**
 * The `details` of `AMBIGUOUS_ID`.
 */
type Ambiguous = {
  name: string
  candidates: Array<string>
}
type Captured = {
  skipped: Array<Skipped>
  /**
   * Those of `skipped` that their owner would want to know about.
   */
  unprotected: Array<Skipped>
  /**
   * The files equal those of this session's previous checkpoint.
   */
  unchanged: boolean
  /**
   * That previous record was reused.
   */
  merged: boolean
  pruned: Array<Pruned>
  warnings: Array<Warning>
  interrupted?: Interrupted
  id: string
  /**
   * Milliseconds since the epoch.
   */
  time: number
  provider: Provider
  files: number
  bytes: number
  addedBytes: number
  /**
   * Absent from the old plugin's records; see [`super::Workspace::pin_checkpoint`].
   */
  tree?: ObjectId
  /**
   * The commit of a git record, or the folder of a legacy copy.
   */
  ref?: string
  legacy?: boolean
  since?: Since
  guardFor?: string
  /**
   * On a guard: the checkpoints whose changes were then taken back, by an undo, a revert or a redo.
   */
  takesBack?: Array<string>
  /**
   * On a guard: only some of the files were restored.
   */
  selective?: boolean
  /**
   * Where git stood.
   */
  git?: GitHead
  /**
   * The store counts its scans. These say which took this checkpoint, and which gave `after`.
   */
  takenAtScan?: number
  settledAtScan?: number
  /**
   * The tree after the calls that followed, or after the restore that it guards.
   */
  after?: ObjectId
  /**
   * How many records, of any session, were dropped between this one and the next.
   */
  prunedAfter?: number
  /**
   * How many records of this one's session were pruned just before it.
   */
  prunedBefore?: number
  /**
   * How many of its files the quota has taken.
   */
  evicted?: number
  sessionId?: string
  /**
   * Of a fork: the session that it began as a copy of.
   */
  parentSession?: string
  /**
   * Of a fork: the last turn that it has from its parent.
   */
  inheritedTurns?: number
  /**
   * Default: manual.
   */
  kind?: CheckpointKind
  triggerTool?: string
  turn?: number
  step?: number
  /**
   * How many events the session's log had.
   */
  seq?: number
  /**
   * The event that ended the step.
   */
  stepEndSeq?: number
  /**
   * The event that ended the last whole turn, where a fork would start.
   */
  sessionBoundary?: number
  /**
   * Cut to 500 characters.
   */
  note?: string
  /**
   * The settings of the row `checkpoint-rewind`.
   */
  config?: StoredConfig
  /**
   * The user's prompt for this turn. Stored as given: redact and shorten it first.
   */
  prompt?: string
  /**
   * The tool calls that followed.
   */
  calls?: Array<ToolCall>
}
type Change = 'added' | 'removed' | 'changed'
type Checkpoint = {
  id: string
  /**
   * Milliseconds since the epoch.
   */
  time: number
  provider: Provider
  files: number
  bytes: number
  addedBytes: number
  /**
   * Absent from the old plugin's records; see [`super::Workspace::pin_checkpoint`].
   */
  tree?: ObjectId
  /**
   * The commit of a git record, or the folder of a legacy copy.
   */
  ref?: string
  legacy?: boolean
  since?: Since
  guardFor?: string
  /**
   * On a guard: the checkpoints whose changes were then taken back, by an undo, a revert or a redo.
   */
  takesBack?: Array<string>
  /**
   * On a guard: only some of the files were restored.
   */
  selective?: boolean
  /**
   * Where git stood.
   */
  git?: GitHead
  /**
   * The store counts its scans. These say which took this checkpoint, and which gave `after`.
   */
  takenAtScan?: number
  settledAtScan?: number
  /**
   * The tree after the calls that followed, or after the restore that it guards.
   */
  after?: ObjectId
  /**
   * How many records, of any session, were dropped between this one and the next.
   */
  prunedAfter?: number
  /**
   * How many records of this one's session were pruned just before it.
   */
  prunedBefore?: number
  /**
   * How many of its files the quota has taken.
   */
  evicted?: number
  sessionId?: string
  /**
   * Of a fork: the session that it began as a copy of.
   */
  parentSession?: string
  /**
   * Of a fork: the last turn that it has from its parent.
   */
  inheritedTurns?: number
  /**
   * Default: manual.
   */
  kind?: CheckpointKind
  triggerTool?: string
  turn?: number
  step?: number
  /**
   * How many events the session's log had.
   */
  seq?: number
  /**
   * The event that ended the step.
   */
  stepEndSeq?: number
  /**
   * The event that ended the last whole turn, where a fork would start.
   */
  sessionBoundary?: number
  /**
   * Cut to 500 characters.
   */
  note?: string
  /**
   * The settings of the row `checkpoint-rewind`.
   */
  config?: StoredConfig
  /**
   * The user's prompt for this turn. Stored as given: redact and shorten it first.
   */
  prompt?: string
  /**
   * The tool calls that followed.
   */
  calls?: Array<ToolCall>
}
type CheckpointKind = 'manual' | 'auto' | 'guard' | 'mutation'
type CheckpointSettings = Defaulted<{
  provider: 'auto' | 'git' | 'copy'
  gitBin: string
  /**
   * Names and paths to leave out. They never hide a tracked file or one that a write tool named.
   */
  excludeGlobs: Array<string>
  /**
   * Keep ignored files of up to 1 MiB, such as `.env`, that lie outside ignored folders.
   */
  keepIgnoredFiles: boolean
  /**
   * Read every file at every capture, instead of trusting unchanged times.
   */
  verifyByHash: boolean
  /**
   * A larger file is skipped and named.
   */
  maxFileBytes: number
  /**
   * More files and folders than this fail the capture.
   */
  maxFiles: number
  /**
   * More content than this fails the capture.
   */
  maxTotalBytes: number
  /**
   * Behind this many states of a session, the steps inside turns are dropped. Absent: as at the last capture.
   */
  maxSnapshots?: number
  /**
   * Above this size of the store, older in-between states lose their large files. Absent: as at the last capture.
   */
  maxSnapshotBytes?: number
}>
type CommandKind = 'setup' | 'test' | 'regression'
type Diff = {
  from: string
  /**
   * `None` for the workspace as it is now.
   */
  to: string | null
  files: Array<FileDiff>
  skipped: Array<Skipped>
  skippedByBoth: Array<Skipped>
}
/**
 * What callers match on. A released code never changes its spelling or meaning.
 */
type ErrorCode =
  | 'INVALID_ARGUMENT'
  | 'INVALID_CONFIG'
  | 'USAGE'
  | 'LIMIT_EXCEEDED'
  | 'NOT_FOUND'
  | 'PERMISSION_DENIED'
  | 'DISK_FULL'
  | 'IO_ERROR'
  | 'OUTSIDE_ROOT'
  | 'CANCELLED'
  | 'CLOSED'
  | 'CONFIRMATION_REQUIRED'
  | 'LOCK_BUSY'
  | 'LOCK_OWNER_UNVERIFIABLE'
  | 'SPAWN_FAILED'
  | 'INTERNAL'
  | 'BINARY_MISSING'
  | 'BINARY_UNUSABLE'
  | 'ROW_FAILED'
  | 'INVALID_JSON'
  | 'DUPLICATE_MEMBER'
  | 'NON_LOSSLESS_NUMBER'
  | 'CASSETTE_FORMAT'
  | 'CASSETTE_MISMATCH'
  | 'CASSETTE_AMBIGUOUS'
  | 'CASSETTE_MISSING'
  | 'CASSETTE_UNUSED'
  | 'CASSETTE_REDACTED'
  | 'CASSETTE_INCOMPLETE'
  | 'CASSETTE_NO_HOST'
  | 'CASSETTE_RECORDED_ERROR'
  | 'AGENT_FAILED'
  | 'AMBIGUOUS_ID'
  | 'NO_WORKSPACE'
  | 'FORK_FAILED'
  | 'WORKSPACE_REPLACED'
  | 'STORE_DAMAGED'
  | 'STORE_TOO_NEW'
  | 'LEGACY_UNREADABLE'
  | 'RESTORE_OBSTACLE'
  | 'RESTORE_INTERRUPTED'
  | 'UNDO_CONFLICT'
  | 'GUARD_INCOMPLETE'
  | 'DATABASE_IN_USE'
  | 'NOT_A_REPOSITORY'
  | 'UNKNOWN_REVISION'
  | 'INCOMPLETE_CLONE'
  | 'EVIDENCE_INVALID'
  | 'SECRET_IN_PATCH'
  | 'GIT_FAILED'
  | 'PATCH_FAILED'
  | 'STATE_CORRUPTED'
  | 'REVISION_REGRESSION'
  | 'UNSUPPORTED_VERSION'
  | 'WRONG_TREE'
  | 'SANDBOX_READ_ONLY'
  | 'SANDBOX_UNAVAILABLE'
type Evidence = 'tests' | 'exit_code'
type Execution = {
  side: 'before' | 'after'
  kind: CommandKind
  /**
   * With the tests and settings that the test patch rewrote put back.
   */
  originalTests: boolean
  /**
   * How many tests reported. A repeat runs only those that the verdict rests on, where the runner can select them.
   */
  tests: number | null
  exitCode: number | null
  signal: number | null
  timedOut: boolean
  durationMs: number
  log: string
}
type FileDiff = {
  path: RelPath
  status: Change
  before?: Side
  after?: Side
  additions: number
  deletions: number
  /**
   * Redacted.
   */
  hunks: Array<Hunk>
  /**
   * A secret in the hunks was masked, so they are not the files' own lines.
   */
  masked?: boolean
  summary?: Summary
}
type GitHead = {
  /**
   * Absent if HEAD is detached.
   */
  branch?: string
  /**
   * Absent before the first commit.
   */
  commit?: string
}
type GitMove = {
  then: GitHead
  now: GitHead
  /**
   * The git command that goes back. Absent if there was no commit then.
   */
  command: string | null
}
type Hunk = {
  oldStart: number
  oldLines: number
  newStart: number
  newLines: number
  lines: Array<string>
}
type InUse = {
  path: RelPath
  pid: number
  program: string
}
/**
 * A restore that began to write and did not end.
 */
type Interrupted = {
  target: string
  guard?: string
  sessionId?: string
  time: number
  exact: boolean
  setAsideDir: string
}
type LockFile = {
  path: RelPath
  install: string
}
/**
 * The `details` of a `NOT_FOUND` about checkpoints.
 */
type Missing =
  | {
      what: 'checkpoint'
      id: string
    }
  | {
      what: 'project'
      id: string
      store: string
    }
  | {
      what: 'path'
      id: string
      path: RelPath
      skipped: boolean
    }
/**
 * The SHA-256 of a file's content or of a tree's encoding.
 */
type ObjectId = string
type Obstacle = {
  path: RelPath
  found: 'file' | 'link' | 'folder' | 'special' | 'unreadable folder'
  wanted: 'file' | 'link' | 'folder'
}
type Preview = {
  id: string
  /**
   * Files to be written or moved that hold a change by anyone but the agent.
   */
  outside: Array<RelPath>
  /**
   * Those of `kept` that the agent made, which `moveNew` would move aside.
   */
  madeByAgent: Array<RelPath>
  /**
   * Present for an undo, a redo or a revert.
   */
  reversal?: Reversal
  /**
   * Files that a running program has open: those to be written or moved, and databases that therefore stay.
   */
  inUse: Array<InUse>
  interrupted?: Interrupted
  changes: Array<Write>
  folders: Array<RelPath>
  unchanged: number
  kept: Array<RelPath>
  setAside: Array<RelPath>
  obstacles: Array<Obstacle>
  skipped: Array<Skipped>
  /**
   * Those of `skipped` that are no longer there, and that nothing here can bring back.
   */
  gone: Array<Skipped>
  unprotected: Array<Skipped>
  /**
   * Present if git has moved since the checkpoint. A restore never moves it back.
   */
  gitMoved?: GitMove
  /**
   * Lock files that change, so that the installed packages no longer match them.
   */
  lockFiles: Array<LockFile>
}
type ProofRequest = Defaulted<{
  /**
   * The test command, as an argv. It may be left out with `runId`.
   */
  command: Array<string>
  /**
   * The state without the fix: a commit, a branch for its merge base, or `checkpoint:ID`. Default: `HEAD`.
   */
  base?: string
  /**
   * `reproduce`: there is no fix yet. The checkout must fail, and its test and command are frozen.
   */
  stage?: Stage
  /**
   * Finishes a reproduced run: every edit since is the fix.
   */
  runId?: string
  /**
   * Changed files or folders that are part of the test, besides those inferred.
   */
  testPaths: Array<string>
  /**
   * Text that the failure must contain. Required for a runner that reports no tests.
   */
  expectFailure?: string
  /**
   * Tests, by any part of their name, whose edit or removal is meant: one that was wrong, or that used what the fix replaces.
   */
  accept: Array<string>
  /**
   * A wider suite that must not get worse.
   */
  regressionCommand: Array<string>
  /**
   * Runs first on each side, to build.
   */
  setupCommand: Array<string>
  cwd?: string
  /**
   * Added to the commands' environment. The values are redacted and never stored.
   */
  env: { [key in string]: string }
  /**
   * Ignored files or folders that both sides need.
   */
  include: Array<string>
  /**
   * Runs on each side.
   */
  repeat?: number
  /**
   * The limit for each command.
   */
  timeoutMs?: number
  /**
   * Lets package managers go online, and says so in the report.
   */
  network?: boolean
}>
type Provider = 'copy' | 'git'
type Pruned = {
  ids: Array<string>
  /**
   * Checkpoints that stay, but no longer hold some large files.
   */
  thinned?: Array<string>
  /**
   * The setting that they exceeded.
   */
  reason: 'maxSnapshots' | 'maxSnapshotBytes'
}
type Reason =
  | 'no_tests'
  | 'load_error'
  | 'missing_symbol'
  | 'compile_error'
  | 'wrong_failure'
  | 'target_skipped'
  | 'test_changed'
  | 'wrong_tree'
  | 'tree_modified'
  | 'no_report'
  | 'timed_out'
  | 'crashed'
  | 'spawn_failed'
  | 'sandbox_denied'
  | 'cancelled'
type Recovery = 'finish' | 'undo'
type RedactOptions = Defaulted<{
  /**
   * JavaScript regular expressions, with the flags `gi`, whose matches are redacted too.
   */
  patterns: Array<string>
  /**
   * JavaScript regular expressions; a finding that lies within a match stays, unless it is a known value.
   */
  allow: Array<string>
  /**
   * Values to mask in any spelling. Very short ones are ignored. The host's model key is always added.
   */
  knownValues: Array<string>
  /**
   * Leaves stock dummies such as `password123` as they are, unless they are known values or match a pattern.
   */
  keepDummies: boolean
}>
/**
 * Names joined by `/`; empty for the root. In JSON, a byte that is not UTF-8 is NUL and two hex digits.
 */
type RelPath = string
type Report = {
  version: 1
  runId: string
  runDir: string
  verdict: Verdict
  reason?: Reason
  detail: string
  /**
   * In the spelling of whoever asked.
   */
  nextStep: string
  /**
   * What the verdict does not cover, such as tests that skipped or failed on both sides.
   */
  unchecked: Array<string>
  evidence: Evidence
  runners: Array<string>
  flipped: Array<string>
  failingOnBoth: Array<string>
  /**
   * How many tests passed without the fix and were run with it.
   */
  regressionCovered: number
  tests: Array<TestResult>
  excerpt: string
  testFiles: Array<string>
  fixFiles: Array<string>
  /**
   * Documents, and changes of comments or layout. Both sides got them.
   */
  inertFiles: Array<string>
  warnings: Array<string>
  command: Array<string>
  setupCommand: Array<string>
  regressionCommand: Array<string>
  expectFailure: string | null
  cwd: string
  /**
   * The options of these names, with paths from the top of the checkout.
   */
  testPaths: Array<string>
  include: Array<string>
  accept: Array<string>
  timeoutMs: number | null
  /**
   * Names only.
   */
  env: Array<string>
  network: boolean
  repeat: number
  sandbox: 'full' | 'partial' | null
  supplied: Array<string>
  baseCommit: string
  /**
   * The base as it was given, if `baseCommit` is where the checkout left it.
   */
  mergeBaseWith: string | null
  trees: Trees
  /**
   * Of each patch, and of the command as this report spells it.
   */
  hashes: { [key in string]: string }
  executions: Array<Execution>
  redactions: { [key in string]: number }
  versions: { [key in string]: string }
  startedAt: string
  finishedAt: string
}
/**
 * The `details` of a failed restore. Only one that is `interrupted` has changed a file.
 */
type RestoreFailure =
  | {
      obstacles: Array<Obstacle>
    }
  | {
      unprotected: Array<Skipped>
    }
  | {
      conflicts: Array<RelPath>
    }
  | {
      target: RevertTarget
    }
  | {
      guard: string | null
      interrupted: true
    }
type Restored = {
  id: string
  restored: number
  paths: Array<RelPath>
  kept: Array<RelPath>
  /**
   * Those of `kept` that the agent made.
   */
  madeByAgent: Array<RelPath>
  /**
   * Some files could not be brought back: they are in use, lost, or no longer held.
   */
  partial: boolean
  /**
   * Present for an undo, a redo or a revert.
   */
  reversal?: Reversal
  guard: string | null
  setAside: Array<RelPath>
  setAsideDir?: string
  skipped: Array<Skipped>
  gone: Array<Skipped>
  pruned: Array<Pruned>
  warnings: Array<Warning>
  /**
   * Present if git has moved since the checkpoint. A restore never moves it back.
   */
  gitMoved?: GitMove
  /**
   * Lock files that change, so that the installed packages no longer match them.
   */
  lockFiles: Array<LockFile>
}
/**
 * What is taken back, beyond the files that are written.
 */
type Reversal = {
  /**
   * The checkpoints whose steps are taken back.
   */
  steps: Array<string>
  /**
   * Absent unless they are the steps of an agent.
   */
  turn: number | null
  prompt: string | null
  /**
   * They are a restore or an undo.
   */
  ofRestore: boolean
  /**
   * If they are a restore: the checkpoint that it went to.
   */
  restoredTo: string | null
  /**
   * Files in which later edits are kept.
   */
  merged: Array<RelPath>
  /**
   * These stay as they are.
   */
  conflicts: Array<RelPath>
  notHeld: Array<Skipped>
  /**
   * The end of a step was not recorded, so later edits may be taken for the agent's.
   */
  isUnsettled: boolean
}
type RevertTarget =
  | 'undo'
  | 'redo'
  | {
      named: string
    }
  | {
      steps: Array<string>
    }
type Selection = Defaulted<{
  /**
   * Only these files or folders.
   */
  files?: Array<string>
  /**
   * Move obstacles and newer files aside.
   */
  exact: boolean
  /**
   * Move aside the newer files that the agent made, and leave the others.
   */
  moveNew: boolean
  /**
   * Whose agent that is.
   */
  viewpoint: Viewpoint
}>
type Side = {
  type: 'file' | 'link' | 'folder'
  bytes: number
  mode?: string
}
/**
 * The position at which a state was first seen.
 */
type Since = {
  time: number
  sessionId?: string
  /**
   * Of a fork: the session that it began as a copy of.
   */
  parentSession?: string
  /**
   * Of a fork: the last turn that it has from its parent.
   */
  inheritedTurns?: number
  /**
   * Default: manual.
   */
  kind?: CheckpointKind
  triggerTool?: string
  turn?: number
  step?: number
  /**
   * How many events the session's log had.
   */
  seq?: number
  /**
   * The event that ended the step.
   */
  stepEndSeq?: number
  /**
   * The event that ended the last whole turn, where a fork would start.
   */
  sessionBoundary?: number
  /**
   * Cut to 500 characters.
   */
  note?: string
  /**
   * The settings of the row `checkpoint-rewind`.
   */
  config?: StoredConfig
  /**
   * The user's prompt for this turn. Stored as given: redact and shorten it first.
   */
  prompt?: string
  /**
   * The tool calls that followed.
   */
  calls?: Array<ToolCall>
}
type SkipReason =
  | 'ignored'
  | 'excluded'
  | 'too-large'
  | 'unreadable'
  | 'special'
  | 'changing'
  | 'too-deep'
  | 'protected'
  | 'over-limit'
  | 'generated'
  | 'history'
  | 'checkout'
  | 'database'
  | 'evicted'
  | 'damaged'
  | 'in-use'
type Skipped = {
  path: RelPath
  reason: SkipReason
}
type Stage = 'reproduce' | 'prove'
type StoredConfig = Record<string, unknown>
/**
 * Why a change of content has no hunks.
 */
type Summary = 'binary' | 'too-large' | 'redacted' | 'truncated'
/**
 * A status is absent where the test was not seen.
 */
type TestResult = {
  name: string
  before: TestStatus | null
  after: TestStatus | null
  target: boolean
}
type TestStatus = 'passed' | 'failed' | 'skipped' | 'error' | 'flaky'
type ToolCall = {
  name: string
  summary?: string
  callId?: string
  /**
   * The first of the paths that it changed. Absent if it has not been seen to end.
   */
  changed?: Array<RelPath>
}
/**
 * Git tree ids. Each patch leads from one to the next.
 */
type Trees = {
  base: string
  baseline: string
  before: string
  after: string
}
type Verdict = 'proven' | 'reproduced' | 'not_reproduced' | 'not_fixed' | 'regressed' | 'flaky' | 'inconclusive'
/**
 * The session that asks. The default is the command line, which sees the whole workspace.
 */
type Viewpoint = {
  sessionId?: string
  /**
   * As on its checkpoints, of which a new fork has none.
   */
  parentSession?: string
  inheritedTurns?: number
}
/**
 * Worth telling the user, though the call succeeded.
 */
type Warning = {
  code: ErrorCode
  message: string
}
type Write = {
  path: RelPath
  action: WriteAction
  bytes: number
}
type WriteAction = 'overwrite' | 'create'
interface Abortable {
  signal?: AbortSignal | undefined
}
interface WorkspaceOptions extends Omit<CheckpointSettings, 'provider' | 'gitBin'> {
  root: string
  /** Where checkpoints are kept. Default: `$DSH_HOME/dsh-checkpoint-rewind`, as for the plugin. */
  storeDir?: string | undefined
}
/** Wherever an id is taken, a unique prefix will do. Calls run in the order in which they were made. */
interface Workspace {
  /** Takes a checkpoint, complete or not at all. No rule hides the files in `paths`, now or later. */
  capture(
    options?: {
      note?: string | undefined
      paths?: readonly string[] | undefined
    } & Abortable,
  ): Promise<Captured>
  /** Oldest first. */
  list(options?: Abortable): Promise<Checkpoint[]>
  /** Changes of content, redacted. Against the workspace when `to` is left out. */
  diff(from: string, to?: string, options?: Pick<Selection, 'files'> & Abortable): Promise<Diff>
  /** What `restore` would do. */
  preview(id: string, options?: Selection & Abortable): Promise<Preview>
  /** Takes a guard checkpoint, which undoes it, and puts the files back. It deletes nothing. */
  restore(id: string, options?: Selection & Abortable): Promise<Restored>
  /** Ends a restore that `capture` or `preview` reports as `interrupted`. */
  recover(how: Recovery, options?: Abortable): Promise<Restored>
  /** Waits for running calls. Later ones fail with CLOSED. */
  close(): Promise<void>
}
export declare function openWorkspace(options: WorkspaceOptions): Promise<Workspace>
/**
 * The canonical spelling of a JSON text: no white space, members in UTF-16 order, and strings and numbers as
 * `JSON.stringify` writes them. Any depth is accepted.
 *
 * @throws `INVALID_JSON`, `DUPLICATE_MEMBER`, or `NON_LOSSLESS_NUMBER` for a number that reads as -0 or as infinite.
 */
export declare function canonicalJson(jsonText: string): string
/** `sha256:` and the hex SHA-256 of the text's {@link canonicalJson}. It throws as that does. */
export declare function fingerprint(jsonText: string): string
interface RedactResult {
  /** The text with `[REDACTED]` in place of each secret. */
  text: string
  /** How many marks were written. */
  count: number
}
/** Replaces the secrets in `text`. A pattern that does not compile throws `INVALID_CONFIG`. */
export declare function redact(text: string, options?: RedactOptions): RedactResult
interface ProveOptions extends ProofRequest {
  /** The folder, in a git checkout, that the commands run in. Default: the current one. */
  cwd?: string | undefined
  /** Where runs are kept. Default: `$DSH_HOME/dsh-retake-repro`. */
  storeDir?: string | undefined
  /** Once commands are running, an abort gives the reason `cancelled`. Before that it rejects with `CANCELLED`. */
  signal?: AbortSignal | undefined
}
/** Runs a test without and with the checkout's fix, in worktrees of its own, and stores the evidence. */
export declare function prove(options: ProveOptions): Promise<Report>
type ErrorDetails = Missing | Ambiguous | RestoreFailure
/** Every error of ours has a stable `code`; some carry `details` for programs. */
interface CodedError extends Error {
  code: ErrorCode
  details?: ErrorDetails
}
export declare const name = 'dsh-retake'
/** Called by the host, to serve the Checkpoints tab. */
export declare function apply(ctx: object): void
export type { CodedError, ErrorCode, ProveOptions, RedactOptions, RedactResult, Report, Workspace, WorkspaceOptions }
