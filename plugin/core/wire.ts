// Generated from the Rust core by "npm run build". Do not edit it.

/** A field that is left out has its default. */
export type Defaulted<Fields> = { [Name in keyof Fields]?: Readonly<Fields[Name]> | undefined }

export const DEFAULTS = {
  checkpoints: {
    provider: 'copy',
    gitBin: 'git',
    excludeGlobs: [],
    keepIgnoredFiles: true,
    verifyByHash: false,
    maxFileBytes: 104857600,
    maxFiles: 1000000,
    maxTotalBytes: 2147483648,
  },
  maxSnapshotBytes: 536870912,
  proofRepeats: 2,
  commandTimeoutMs: 600000,
} as const

export type CheckpointOperations = {
  check: { request: null; reply: null }
  capture: { request: CaptureRequest; reply: Captured }
  captureInHost: { request: HostCaptureRequest; reply: HostCaptured }
  releaseWatches: { request: null; reply: null }
  include: { request: IncludeRequest; reply: null }
  update: { request: UpdateRequest; reply: Checkpoint | null }
  settle: { request: SettleRequest; reply: null }
  list: { request: OfSession; reply: Array<Checkpoint> }
  find: { request: FindRequest; reply: Checkpoint }
  preview: { request: PreviewRequest; reply: Preview }
  restore: { request: RestoreRequest; reply: Restored }
  recover: { request: RecoverRequest; reply: Restored }
  diff: { request: DiffRequest; reply: Diff }
  diffSpan: { request: [ObjectId, ObjectId, DiffOptions]; reply: Diff }
  totals: { request: Array<[string, string]>; reply: Array<Totals | null> }
  prune: { request: PruneRequest; reply: PruneReport }
  clear: { request: OfSession; reply: Array<string> }
  status: { request: null; reply: Status }
  otherRootFor: { request: string; reply: string | null }
  workspaces: { request: null; reply: Array<string> }
  resolve: { request: ResolveRequest; reply: Checkpoint }
  log: { request: LogRequest; reply: Log }
  briefLog: { request: LogCall; reply: string }
  restoredSince: { request: RestoresSince; reply: Array<PathChange> }
  revision: { request: null; reply: string }
  question: { request: AskCall; reply: Question }
  changeFiles: { request: ChangeCall; reply: ToldRestore }
  bisect: { request: BisectCall; reply: Bisected }
}

export type ProofOperations = {
  prove: { request: ProveCall; reply: Proved }
  show: { request: ProofQuery; reply: string }
  standing: { request: null; reply: Standing }
  ofSession: { request: string; reply: Array<SessionProof> }
  cleanUp: { request: string | null; reply: string }
}

export type ReplayOperations = {
  schedule: { request: null; reply: Schedule | null }
  nextStep: { request: string; reply: number | null }
  addPart: { request: RequestPart; reply: number }
  begin: { request: ModelCall; reply: CallAction }
  end: { request: SubmittedReply; reply: RunFailure | null }
  fail: { request: RunFailure; reply: RunFailure }
  hiddenVariables: { request: Array<string>; reply: Array<string> }
  close: { request: RunEnding; reply: CloseReport }
}

export type TextOperations = {
  formatBytes: { request: number; reply: string }
  describeCheckpoint: { request: [Checkpoint, Reader]; reply: string }
  describeInterrupted: { request: [Interrupted, Reader]; reply: string }
  parseBisect: { request: string; reply: BisectRequest }
  secretValues: { request: null; reply: Array<string> }
}

/**
 * The `details` of `AMBIGUOUS_ID`.
 */
export type Ambiguous = { name: string; candidates: Array<string> }

export type AskCall = { change: FileChange; reader: Reader }

/**
 * The turn in which an agent asked for a proof.
 */
export type AskedIn = { sessionId: string; turn: number }

/**
 * Who reads a text, which decides how it spells an option.
 */
export type Audience = 'terminal' | 'session' | 'tool' | 'library'

export type BisectCall = { search: BisectRequest; reader: Reader }

export type BisectRequest = Defaulted<{
  command: Array<string>
  good?: string
  bad?: string
  /**
   * The DSH session that asks. Its first checkpoint is the default for `good`.
   */
  sessionId?: string
  cwd?: string
  env: { [key in string]: string }
  /**
   * Paths that every state takes from the workspace as it is now.
   */
  include: Array<string>
  timeoutMs?: number
  network: boolean
}>

export type Bisected = { text: string; verdict: Conclusion; firstBad: string | null; lastGood: string | null }

/**
 * What the row does with a model call.
 */
export type CallAction =
  { kind: 'ask'; ticket: number } | { kind: 'fail'; code: string; message: string } | RecordedAnswer

/**
 * For a scan that runs on after the call has returned, while people may already be editing.
 */
export type CallEnd = {
  /**
   * Since the epoch.
   */
  timeMs: number
  /**
   * The files that the call names, as it left them.
   */
  files: Array<EndedFile>
}

/**
 * Who makes a call, and why.
 */
export type CallHead = {
  /**
   * `main`, or a parent's name, a slash and the id of the tool call that started the child.
   */
  agent: string
  /**
   * Absent for a step of the conversation.
   */
  purpose?: string
}

/**
 * What a replay needs in order to interleave agents as they were.
 */
export type CallOrder = {
  /**
   * How many calls had ended when this one began.
   */
  after: number
  /**
   * The notices from background work that this step was the first to see.
   */
  notices?: Array<string>
  opensTurn?: boolean
  /**
   * It raced with the host's exit, so a replay may end without it.
   */
  optional?: boolean
}

export type CaptureRequest = Defaulted<{
  label: Label
  /**
   * Paths that a write tool is about to change. No rule hides them, now or later.
   */
  paths: Array<string>
  /**
   * Sessions whose first and newest checkpoints survive the byte quota.
   */
  liveSessions: Array<string>
}>

export type Captured = {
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

export type Change = 'added' | 'removed' | 'changed'

export type ChangeCall = { change: FileChange; options: GuardOptions; reader: Reader }

export type Checkpoint = {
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

export type CheckpointKind = 'manual' | 'auto' | 'guard' | 'mutation'

export type CheckpointSettings = Defaulted<{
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

/**
 * What the host prints as it ends. Under `retake` that is nothing, since the command prints it.
 */
export type CloseReport = { lines: Array<string>; failed: boolean }

export type CommandKind = 'setup' | 'test' | 'regression'

/**
 * The name under which each slash command is registered. It is not its own if another plugin has that.
 */
export type CommandNames = Record<string, string>

export type Conclusion = 'found' | 'never_fails' | 'never_passes' | 'untestable'

/**
 * Where a run departs from its recording.
 */
export type Departure = {
  agent: string
  step: number
  /**
   * Absent for a step of the conversation.
   */
  purpose?: string
  /**
   * The kind of part that differs. Absent if a whole call is extra or unused.
   */
  part?: PartKind
  /**
   * The tool, or the sender of a message.
   */
  name?: string
  callId?: string
  /**
   * Of the tool call whose result differs, as the cassette stores them.
   */
  arguments?: unknown
  /**
   * This run's text, normalised and redacted. Under CI, only with `showDiff`.
   */
  actual?: string
  /**
   * The same as a unified diff, if the cassette stores full requests.
   */
  diff?: string
  advice: string
}

export type Detail = 'names' | 'counts' | 'hunks'

export type Diff = {
  from: string
  /**
   * `None` for the workspace as it is now.
   */
  to: string | null
  files: Array<FileDiff>
  skipped: Array<Skipped>
  skippedByBoth: Array<Skipped>
}

export type DiffOptions = Defaulted<{ files?: Array<string>; detail: Detail }>

export type DiffRequest = {
  from: string
  /**
   * Absent for the workspace as it is now.
   */
  to?: string
  options: DiffOptions
}

export type EndedFile = { path: string; base64: string }

/**
 * What callers match on. A released code never changes its spelling or meaning.
 */
export type ErrorCode =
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

export type Evidence = 'tests' | 'exit_code'

export type Execution = {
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

/**
 * A restore of a checkpoint, an undo, or the end of one that was interrupted.
 */
export type FileChange =
  { restore: { id: string; selection: Selection } } | { revert: RevertRequest } | { recover: Recovery }

export type FileDiff = {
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

export type FindRequest = { id: string; sessionId?: string }

export type GitHead = {
  /**
   * Absent if HEAD is detached.
   */
  branch?: string
  /**
   * Absent before the first commit.
   */
  commit?: string
}

export type GitMove = {
  then: GitHead
  now: GitHead
  /**
   * The git command that goes back. Absent if there was no commit then.
   */
  command: string | null
}

export type Guard = 'require' | 'warn' | 'off'

export type GuardOptions = Defaulted<{
  guard: Guard
  unprotected: Array<RelPath>
  label: Label
  liveSessions: Array<string>
}>

export type HostCaptureRequest = { capture: CaptureRequest; look: Look }

export type HostCaptured = {
  captured: Captured
  /**
   * The next scan will walk the whole of a large workspace.
   */
  isScanSlow: boolean
}

export type Hunk = { oldStart: number; oldLines: number; newStart: number; newLines: number; lines: Array<string> }

export type InUse = { path: RelPath; pid: number; program: string }

export type IncludeRequest = { id: string; paths: Array<string> }

/**
 * A restore that began to write and did not end.
 */
export type Interrupted = {
  target: string
  guard?: string
  sessionId?: string
  time: number
  exact: boolean
  setAsideDir: string
}

/**
 * What the caller knows about a checkpoint.
 */
export type Label = {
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

export type Language = 'en' | 'zh'

export type LockFile = { path: RelPath; install: string }

export type Log = {
  /**
   * Oldest first.
   */
  turns: Array<Turn>
  /**
   * How many earlier checkpoints are left out, and the first of all.
   */
  earlier: number
  firstId: string | null
}

export type LogCall = { log: LogRequest; reader: Reader }

export type LogRequest = Defaulted<{
  viewpoint: Viewpoint
  /**
   * Only this many of the newest checkpoints.
   */
  steps?: number
  /**
   * Only this many paths in each list of changes.
   */
  paths?: number
}>

/**
 * How the running host looks at the files.
 */
export type Look = {
  /**
   * How long ago the request fell due. A folder that another scan has listed since need not be listed again.
   */
  waitedMs: number
}

/**
 * Where and when the host runs, as the host sees it.
 */
export type Machine = {
  hostVersion: string
  dshHome: string
  home: string
  temp: string
  /**
   * An RFC 3339 time.
   */
  now: string
}

export type Matching = 'strict' | 'loose'

/**
 * The `details` of a `NOT_FOUND` about checkpoints.
 */
export type Missing =
  | { what: 'checkpoint'; id: string }
  | { what: 'project'; id: string; store: string }
  | { what: 'path'; id: string; path: RelPath; skipped: boolean }

export type ModelCall = {
  head: CallHead
  workspace: string
  /**
   * Handles from `addPart`.
   */
  parts: Array<number>
  notices: Array<string>
  opensTurn: boolean
  /**
   * Every prompt has been answered, so a headless host is on its way out.
   */
  atRest: boolean
}

/**
 * A stream with its deltas joined.
 */
export type ModelReply = {
  blocks: object[]
  /**
   * How many of the last blocks the stream never closed.
   */
  unclosed?: number
  /**
   * The chunks that belong to no block: usage, the finish, and any kind that a later host adds.
   */
  chunks: object[]
  /**
   * The caller gave up before the stream ended.
   */
  abandoned?: boolean
  /**
   * What the stream threw in place of a finish.
   */
  thrown?: { code: string; message: string }
}

/**
 * The SHA-256 of a file's content or of a tree's encoding.
 */
export type ObjectId = string

export type Obstacle = {
  path: RelPath
  found: 'file' | 'link' | 'folder' | 'special' | 'unreadable folder'
  wanted: 'file' | 'link' | 'folder'
}

export type OfSession = {
  /**
   * Absent for the whole workspace.
   */
  sessionId?: string
}

export type PartKind = 'settings' | 'system' | 'tool' | 'user' | 'context' | 'assistant' | 'result'

/**
 * A file or a link, or a folder that holds none.
 */
export type PathChange = { path: RelPath; status: Change }

export type Preview = {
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

export type PreviewRequest = { id: string; selection: Selection }

/**
 * What the probe row saw inside the host.
 */
export type Probed = {
  rows: Array<ProbedRow>
  /**
   * Of every row, the host's own too.
   */
  ids: Array<string>
  /**
   * Settings that load, but cannot be what the user meant.
   */
  mistakes: Array<string>
  /**
   * Absent unless checkpoints are on.
   */
  checkpoints?: ProbedCheckpoints
  sandbox: SandboxState
}

/**
 * The settings under which a profile takes checkpoints.
 */
export type ProbedCheckpoints = { snapshotDir: string; settings: CheckpointSettings }

export type ProbedRow = { id: string } & (
  { state: 'loaded' } | { state: 'disabled' } | { state: 'failed'; cause: string }
)

/**
 * The folder that the user works in, and where its runs go.
 */
export type ProofLocation = {
  workspace: string
  storeDir?: string
  /**
   * Where checkpoints are kept, if not in the default place.
   */
  snapshotDir?: string
}

export type ProofQuery = Defaulted<{
  runId?: string
  /**
   * `summary`, `report`, `log`, a patch, or the name of a log.
   */
  section?: string
  /**
   * From 1. Without it, the whole section.
   */
  page?: number
}>

export type ProofRequest = Defaulted<{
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

export type ProveCall = { proof: ProofRequest; audience: Audience; askedIn?: AskedIn }

export type Proved = {
  report: Report
  /**
   * About 2 kB, for the model.
   */
  summary: string
}

export type Provider = 'copy' | 'git'

export type PruneReport = { pruned: Array<Pruned>; freedBytes: number; warnings: Array<Warning> }

export type PruneRequest = {
  liveSessions: Array<string>
  /**
   * Otherwise unused objects may stay in a store that is within its quota.
   */
  thorough: boolean
}

export type Pruned = {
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

export type Question = {
  preview: Preview
  /**
   * A line for each thing that matters.
   */
  brief: string
  details: string
}

/**
 * Who reads a text.
 */
export type Reader = { audience: Audience; language: Language; commandNames?: CommandNames }

export type Reason =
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

export type RecordedAnswer =
  | {
      kind: 'recorded'
      /**
       * `None` for a reply that the recording does not hold.
       */
      index: number | null
      response: ModelReply
      /**
       * In an update, the reply is handed in under this as if the model had given it.
       */
      ticket: number | null
    }
  | { kind: 'beyond'; message: string }

export type RecoverRequest = { how: Recovery; options: GuardOptions }

export type Recovery = 'finish' | 'undo'

export type RedactOptions = Defaulted<{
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
export type RelPath = string

export type ReplayMode = 'off' | 'record' | 'replay' | 'auto' | 'update'

export type ReplaySettings = Defaulted<{
  /**
   * Default: off, until `retake record` or `retake replay` starts the host.
   */
  mode: ReplayMode
  /**
   * The cassette, relative to the folder in which the host starts.
   */
  file: string
  /**
   * `loose` tolerates changed tool output and reports each drift. Default: strict.
   */
  match: Matching
  /**
   * `full` stores each request too, redacted. Default: metadata.
   */
  requestStorage: RequestStorage
  /**
   * Updates the cassette up to this step of the main agent, and records with the live model from there.
   */
  liveFrom: number | null
  /**
   * Shows this run's side of a difference, redacted. Default: only on a terminal, outside CI.
   */
  showDiff: boolean
  /**
   * Replays prose from which a secret was redacted. A redacted tool argument is never replayed.
   */
  allowRedactedReplay: boolean
  /**
   * Regular expressions whose matches are left out of the comparison.
   */
  ignore: Array<string>
  /**
   * Regular expressions whose matches are generated ids. A replay puts its own values in the model's replies.
   */
  ids: Array<string>
  /**
   * Regular expressions whose matches are redacted too.
   */
  redactionPatterns: Array<string>
  /**
   * Regular expressions whose matches stay, though they look like secrets.
   */
  redactionAllow: Array<string>
  /**
   * The names of CI variables that the host and the agent's commands still see.
   */
  keepEnv: Array<string>
}>

export type Report = {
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
 * The settings, the system prompt, a tool's schema or a message.
 */
export type RequestPart = {
  workspace: string
  kind: PartKind
  name?: string
  call?: string
  /**
   * Of the call that a result answers.
   */
  arguments?: string
  texts: Array<string>
  isError?: boolean
  /**
   * A tool's schema, or what one of our own tools returned.
   */
  value?: unknown
}

export type RequestStorage = 'metadata' | 'full'

export type ResolveRequest = {
  /**
   * `latest`, `turn N`, the start of an id, or a note's text.
   */
  name: string
  viewpoint: Viewpoint
}

/**
 * The `details` of a failed restore. Only one that is `interrupted` has changed a file.
 */
export type RestoreFailure =
  | { obstacles: Array<Obstacle> }
  | { unprotected: Array<Skipped> }
  | { conflicts: Array<RelPath> }
  | { target: RevertTarget }
  | { guard: string | null; interrupted: true }

export type RestoreRequest = { id: string; selection: Selection; options: GuardOptions }

export type Restored = {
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
 * The restores that a session's model has not been told of.
 */
export type RestoresSince = {
  sessionId: string
  /**
   * These count even if the session has taken a checkpoint since.
   */
  guards: Array<string>
}

/**
 * What is taken back, beyond the files that are written.
 */
export type Reversal = {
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

export type RevertRequest = {
  target: RevertTarget
  viewpoint: Viewpoint
  /**
   * Leaves conflicting files as they are and takes back the rest, instead of nothing.
   */
  keepConflicts: boolean
}

export type RevertTarget = 'undo' | 'redo' | { named: string } | { steps: Array<string> }

export type RunEnding = {
  /**
   * The host is going down with a prompt unanswered.
   */
  cutShort: boolean
  /**
   * The last prompt ended in an error.
   */
  failed: boolean
  unfinished: Array<string>
}

export type RunFailure = {
  code: string
  message: string
  /**
   * Further lines, for the terminal only.
   */
  more?: string
  details?: Departure
}

export type RunOutcome = {
  calls: number
  /**
   * An update found nothing to change.
   */
  isUnchanged: boolean
  warnings: Array<string>
  failure: RunFailure | null
}

export type SandboxState =
  { state: 'confines' } | { state: 'unconfined' } | { state: 'read-only' } | { state: 'unavailable'; cause: string }

/**
 * What the row needs in order to interleave calls and notices as they were.
 */
export type Schedule = { calls: Array<CallOrder>; longestWait: number }

export type Selection = Defaulted<{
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

export type SessionProof = {
  turn: number
  verdict: Verdict
  reason: Reason | null
  detail: string
  flipped: Array<string>
  unchecked: Array<string>
  /**
   * `report.md`.
   */
  report: string
}

export type SettleRequest = {
  id: string
  /**
   * The call that has ended.
   */
  callId?: string
  look?: Look
  end?: CallEnd
}

export type Side = { type: 'file' | 'link' | 'folder'; bytes: number; mode?: string }

/**
 * The position at which a state was first seen.
 */
export type Since = {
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

export type SkipReason =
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

export type Skipped = { path: RelPath; reason: SkipReason }

export type Stage = 'reproduce' | 'prove'

export type Standing = {
  /**
   * A digest of the checkout's source files, without its tests.
   */
  source: string
  /**
   * A run has proven exactly the files that are there now.
   */
  isProven: boolean
}

export type Status = {
  root: string
  folder: string
  checkpoints: number
  usedBytes: number
  quotaBytes: number
  interrupted?: Interrupted
  warnings: Array<Warning>
}

/**
 * A checkpoint, and what followed it.
 */
export type Step = {
  /**
   * What its calls changed, or the restore that it guards.
   */
  changes: Array<PathChange>
  changeCount: number
  /**
   * What anyone else changed until its session's next checkpoint.
   */
  byOthers: Array<PathChange>
  byOthersCount: number
  /**
   * The trees before and after `changes`.
   */
  span?: [ObjectId, ObjectId]
  /**
   * By an undo, or by a restore of an earlier checkpoint.
   */
  takenBack: boolean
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

export type StoredConfig = Record<string, unknown>

export type SubmittedReply = { ticket: number; reply: ModelReply }

/**
 * Why a change of content has no hunks.
 */
export type Summary = 'binary' | 'too-large' | 'redacted' | 'truncated'

/**
 * A status is absent where the test was not seen.
 */
export type TestResult = { name: string; before: TestStatus | null; after: TestStatus | null; target: boolean }

export type TestStatus = 'passed' | 'failed' | 'skipped' | 'error' | 'flaky'

export type ToldRestore = { restored: Restored; text: string }

export type ToolCall = {
  name: string
  summary?: string
  callId?: string
  /**
   * The first of the paths that it changed. Absent if it has not been seen to end.
   */
  changed?: Array<RelPath>
}

export type Totals = {
  files: number
  additions: number
  deletions: number
  /**
   * Paths that appeared, went or outgrew a limit, and cannot be compared.
   */
  skipped: number
}

/**
 * Git tree ids. Each patch leads from one to the next.
 */
export type Trees = { base: string; baseline: string; before: string; after: string }

/**
 * Checkpoints that belong to no turn, such as those of the command line, are grouped in the same way.
 */
export type Turn = { sessionId?: string; number?: number; prompt?: string; steps: Array<Step> }

export type UpdateRequest = { id: string; fields: Label }

export type Verdict = 'proven' | 'reproduced' | 'not_reproduced' | 'not_fixed' | 'regressed' | 'flaky' | 'inconclusive'

/**
 * The session that asks. The default is the command line, which sees the whole workspace.
 */
export type Viewpoint = {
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
export type Warning = { code: ErrorCode; message: string }

export type WorkspaceLocation = {
  root: string
  /**
   * As configured. Empty or absent: `$DSH_HOME/dsh-checkpoint-rewind`. Relative: under `$DSH_HOME` if that is set.
   */
  snapshotDir?: string
  settings: CheckpointSettings
}

export type Write = { path: RelPath; action: WriteAction; bytes: number }

export type WriteAction = 'overwrite' | 'create'
