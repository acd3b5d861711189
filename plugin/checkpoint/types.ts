// What the checkpoint engine offers the rest of this package. The library exports a part of it: see workspace.ts.
//
// Paths are relative to the workspace, with `/`. A byte that is not UTF-8 is spelled as NUL and two hex digits.
// Wherever an id is taken, a unique case-blind prefix will do: NOT_FOUND and AMBIGUOUS_ID (`details.candidates`) say why not.

export interface Abortable {
  signal?: AbortSignal | undefined
}

/** What a checkpoint holds and how many are kept. A key left out has its default. */
export interface Limits {
  /** Names and paths to leave out. They never hide a tracked file or one that a write tool named. Default: none. */
  excludeGlobs?: readonly string[] | undefined
  /** Keep ignored files of up to 1 MiB, such as `.env`, that lie outside ignored folders. Default: true. */
  keepIgnoredFiles?: boolean | undefined
  /** Read every file at every capture, instead of trusting unchanged times. Default: false. */
  verifyByHash?: boolean | undefined
  /** A larger file is skipped and named. Default: 100 MiB. */
  maxFileBytes?: number | undefined
  /** More files and folders than this fail the capture with LIMIT_EXCEEDED. Default: 250,000. */
  maxFiles?: number | undefined
  /** More content than this fails the capture with LIMIT_EXCEEDED. Default: 2 GiB. */
  maxTotalBytes?: number | undefined
  /** Behind this many states of a session, the steps inside turns are dropped. Default: no limit. */
  maxSnapshots?: number | undefined
  /** The size of this workspace's store above which older in-between states lose their large files. Default: 512 MiB. */
  maxSnapshotBytes?: number | undefined
}

export interface Settings extends Limits {
  provider?: 'auto' | 'git' | 'copy' | undefined
  gitBin?: string | undefined
}

export interface StoreOptions {
  root: string
  /** As configured. Empty or absent: `$DSH_HOME/dsh-checkpoint-rewind`. Relative: under `$DSH_HOME` if set, else the cwd. */
  snapshotDir?: string | undefined
  /** Read at the start of every call, so edits apply live. Unknown keys are refused. */
  settings?: () => Settings
}

export type Kind = 'manual' | 'auto' | 'guard' | 'mutation'

export interface ToolCall {
  name: string
  /** One line on its arguments. Stored as given: redact and shorten it first. */
  summary?: string | undefined
  callId?: string | undefined
}

/** Where in a session a checkpoint was taken. */
export interface Position {
  turn?: number | undefined
  step?: number | undefined
  seq?: number | undefined
  stepEndSeq?: number | undefined
  sessionBoundary?: number | undefined
}

/** What the caller knows about a checkpoint. */
export interface Label extends Position {
  sessionId?: string | undefined
  /** Default: manual. */
  kind?: Kind | undefined
  triggerTool?: string | undefined
  /** Cut to 500 characters. */
  note?: string | undefined
  config?: Record<string, unknown> | undefined
  /** The user's prompt for this turn. Stored as given: redact and shorten it first. */
  prompt?: string | undefined
  /** The tool calls that followed. */
  calls?: ToolCall[] | undefined
}

export interface CheckpointRecord extends Label {
  id: string
  kind: Kind
  /** Milliseconds since the epoch. */
  time: number
  /** `copy` is our store, or a folder of the old plugin when `legacy`. */
  provider: 'copy' | 'git'
  /** Files and links held. */
  files: number
  /** Their total size. */
  bytes: number
  /** What this capture added to the store, compressed. */
  addedBytes: number
  /** Equal trees mean equal files. Absent from the old plugin's records. */
  tree?: string
  /** The commit of a git record, or the folder of a legacy copy. */
  ref?: string
  /** Written by dsh-checkpoint-rewind. It is never updated or pruned, and `clear` only hides it. */
  legacy?: true
  /** On a record that later captures were merged into: the position at which this state was first seen. */
  since?: Position & { time: number }
  /** On a guard: the checkpoint that was restored next. */
  guardFor?: string
  /** Once settled: the tree after the calls that followed. */
  after?: string
  /** How many records, of any session, were pruned or cleared between this one and the next. */
  prunedAfter?: number
  /** How many records of its own session were pruned just before it. */
  prunedBefore?: number
  /** How many large files the byte quota has taken out of it. It still holds the others. */
  evicted?: number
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

export interface Skipped {
  path: string
  reason: SkipReason
}

/** A restore that began to write and did not end. */
export interface Interrupted {
  target: string
  /** Absent if the guard was off, in which case it cannot be undone. */
  guard?: string
  sessionId?: string
  time: number
  exact: boolean
  /** The folder to which it may have moved files. */
  setAsideDir: string
}

/** What is worth telling the user, though the call succeeded: a damaged store was set aside, git could not list files. */
export interface Warning {
  code: string
  message: string
}

export interface Pruned {
  ids: string[]
  /** Checkpoints that stay, but no longer hold some large files. */
  thinned?: string[]
  reason: 'maxSnapshots' | 'maxSnapshotBytes'
}

export interface Retention {
  /** Their first and newest checkpoints survive the byte quota. */
  liveSessions?: readonly string[] | undefined
}

export interface CaptureRequest extends Label, Retention, Abortable {
  /** Files that a write tool is about to change, absolute or relative. No rule hides them, now or in later captures. */
  paths?: readonly string[] | undefined
}

export interface Captured extends CheckpointRecord {
  skipped: Skipped[]
  /** Those of `skipped` that look like work or data, which no build would bring back. */
  unprotected: Skipped[]
  /** The files equal those of this session's previous checkpoint. */
  unchanged: boolean
  /**
   * No record was added: that previous one took this position, prompt and note, and keeps its first position in `since`.
   * Never merged into: a guard, a record with a note or another config, and a manual one at another `sessionBoundary`.
   */
  merged: boolean
  pruned: Pruned[]
  warnings: Warning[]
  interrupted?: Interrupted
}

export interface Selection {
  /** Only these files or folders. One that the checkpoint lacks fails with NOT_FOUND before any write. */
  files?: readonly string[] | undefined
  /** Move obstacles and newer files to a folder under `snapshotDir`. */
  exact?: boolean | undefined
}

export interface Obstacle {
  path: string
  found: 'file' | 'link' | 'folder' | 'special' | 'unreadable folder'
  wanted: 'file' | 'link' | 'folder'
}

export interface Preview {
  id: string
  /** Files and links that would be written, with their size in the checkpoint. */
  changes: { path: string; action: 'overwrite' | 'create'; bytes: number }[]
  /** Folders that would be made, or given back their mode. */
  folders: string[]
  unchanged: number
  /** Newer files that would stay. */
  kept: string[]
  /** What `exact` would move away. */
  setAside: string[]
  /** Unless `exact`, any of these stops the restore with RESTORE_OBSTACLE (`details.obstacles`). */
  obstacles: Obstacle[]
  /** What the checkpoint does not hold, and the restore leaves alone. */
  skipped: Skipped[]
  /** Those of `skipped` that are no longer there, and cannot be brought back. */
  gone: Skipped[]
  /** Files that would be overwritten although no guard can hold them. */
  unprotected: Skipped[]
  /** Files to be written or moved that changed outside the tool calls of the checkpoint's session. See `settle`. */
  outside: string[]
  /** Files to be written or moved that a running program holds open, where the system can tell. */
  inUse: { path: string; pid: number; program: string }[]
  interrupted?: Interrupted
}

export interface GuardOptions extends Retention, Abortable {
  /**
   * If the guard cannot hold a file that would be overwritten, the restore fails before any write with
   * GUARD_INCOMPLETE (`details.unprotected: Skipped[]`). Under `warn`, ask again and pass those paths as `unprotected`.
   * Default: require.
   */
  guard?: 'require' | 'warn' | 'off' | undefined
  unprotected?: readonly string[] | undefined
  /** For the guard's record. */
  label?: Label | undefined
}

/** A failure after the first write has `details: { guard, interrupted: true }`; any other has changed no file. */
export interface Restored {
  id: string
  /** How many files and links were written. */
  restored: number
  paths: string[]
  kept: string[]
  /** The checkpoint that undoes this restore; null if the guard was off. */
  guard: string | null
  /** What was moved to `setAsideDir`: by `exact`, or because it changed between the guard and the write. */
  setAside: string[]
  setAsideDir?: string
  skipped: Skipped[]
  gone: Skipped[]
  pruned: Pruned[]
  warnings: Warning[]
}

export interface Hunk {
  oldStart: number
  oldLines: number
  newStart: number
  newLines: number
  /** Each begins with ` `, `-` or `+`, and has no line feed. One that begins with `\` marks a missing last line feed. */
  lines: string[]
}

export interface Side {
  type: 'file' | 'link' | 'folder'
  bytes: number
  /** Octal, such as `644`. */
  mode?: string
}

export interface FileDiff {
  path: string
  status: 'added' | 'removed' | 'changed'
  before?: Side
  after?: Side
  additions: number
  deletions: number
  /** Redacted. */
  hunks: Hunk[]
  /** Why a change of content has no hunks. `redacted`: only secrets differ. `truncated`: the diff as a whole is too long. */
  summary?: 'binary' | 'too-large' | 'redacted' | 'truncated'
}

export interface Diff {
  from: string
  /** Null for the workspace as it is now. */
  to: string | null
  files: FileDiff[]
  /** Paths that only one side skipped, so that they cannot be compared. */
  skipped: Skipped[]
  /** These may differ too. */
  skippedByBoth: Skipped[]
}

export interface DiffOptions extends Abortable {
  /** Only these files or folders. */
  files?: readonly string[] | undefined
  /** `names` reads no content; `counts` adds lines added and removed. Default: hunks. */
  detail?: 'names' | 'counts' | 'hunks' | undefined
}

export interface Totals {
  files: number
  additions: number
  deletions: number
  /** Paths that only one side skipped. */
  skipped: number
}

export interface Status {
  root: string
  /** The folder of this workspace's store. */
  folder: string
  checkpoints: number
  usedBytes: number
  quotaBytes: number
  interrupted?: Interrupted
  /** For instance, that the old plugin's records cannot be read. */
  warnings: Warning[]
}

export interface Store {
  /** Complete or rejected. Prunes afterwards. */
  capture(request?: CaptureRequest): Promise<Captured>
  /**
   * For a write tool that is about to change `paths`: adds them to each checkpoint of `id`'s session that skipped them
   * as ignored or excluded, as the next checkpoint holds them or else as they are now. No scan if all hold them already.
   */
  include(id: string, paths: readonly string[], options?: Abortable): Promise<void>
  /** Sets the given fields, but appends `calls`. Resolves to undefined if the record is gone. */
  update(id: string, fields: Label): Promise<CheckpointRecord | undefined>
  /**
   * Call when the tool calls that followed a checkpoint have ended, and on a guard after its restore. Whatever changes
   * from then to the session's next checkpoint counts as `outside` in a preview. It costs one scan.
   */
  settle(id: string, options?: Abortable): Promise<void>
  /** Oldest first, the old plugin's included. */
  list(options?: { sessionId?: string | undefined } & Abortable): Promise<CheckpointRecord[]>
  /** The one record with this id or prefix, among a session's if that is given. */
  find(id: string, options?: { sessionId?: string | undefined } & Abortable): Promise<CheckpointRecord>
  /** Keeps a checkpoint from being pruned, by any process, until the returned function is called. */
  pin(id: string, options?: Abortable): Promise<() => void>
  preview(id: string, options?: Selection & Abortable): Promise<Preview>
  /** Plans afresh, so files that changed since a preview are in the guard. Prunes afterwards, sparing target and guard. */
  restore(id: string, options?: Selection & GuardOptions): Promise<Restored>
  /** Ends the interrupted restore, taking a new guard first. NOT_FOUND if there is none. */
  recover(how: 'finish' | 'undo', options?: GuardOptions): Promise<Restored>
  /** Against the workspace when `to` is left out. */
  diff(from: string, to?: string, options?: DiffOptions): Promise<Diff>
  /** For a timeline: what changed between each pair of `tree` or `after` values; null where one is not in our store. */
  totals(pairs: readonly (readonly [string, string])[], options?: Abortable): Promise<(Totals | null)[]>
  /** Unless `thorough` (the default), unused objects may stay in a store that is within its quota. */
  prune(
    options?: { thorough?: boolean } & Retention & Abortable,
  ): Promise<{ pruned: Pruned[]; freedBytes: number; warnings: Warning[] }>
  /** Drops one session's checkpoints, or all of this workspace, and resolves to their ids. Pinned ones stay. */
  clear(options?: { sessionId?: string | undefined } & Abortable): Promise<string[]>
  status(options?: Abortable): Promise<Status>
  /** The root of the checkpoints that protect work in `folder`, unless it is this one. */
  otherRootFor(folder: string): Promise<string | undefined>
  /** Waits for running calls and releases pins. Later calls fail with CLOSED. */
  close(): Promise<void>
}
