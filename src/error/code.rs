//! Every code that an error or a warning can have, in Rust or in TypeScript.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What callers match on. A released code never changes its spelling or meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[ts(rename = "ErrorCode")]
pub enum Code {
    // Any operation
    /// An argument is missing, unknown, or of the wrong type or value.
    InvalidArgument,
    /// A setting is unknown, or of the wrong type or value.
    InvalidConfig,
    /// A slash command is malformed.
    Usage,
    /// The input is past a stated limit, or the system allows no more threads.
    LimitExceeded,
    /// There is no such file, checkpoint or proof run.
    NotFound,
    /// The system refused access to a file.
    PermissionDenied,
    /// The disk is full, or nearly so.
    DiskFull,
    /// Any other failure to read or write.
    IoError,
    /// A path leads out of the folder that it must stay in.
    OutsideRoot,
    /// The caller's signal fired, or the user pressed Ctrl-C.
    Cancelled,
    /// The workspace object was closed.
    Closed,
    /// There is no terminal to ask on.
    ConfirmationRequired,
    /// Another process holds the lock.
    LockBusy,
    /// A lock's owner may still be at work on another machine.
    LockOwnerUnverifiable,
    /// A program could not be started.
    SpawnFailed,
    /// A bug in dsh-retake.
    Internal,

    // Loading
    /// The native core is not installed.
    BinaryMissing,
    /// The native core does not load, or is of another release.
    BinaryUnusable,
    /// A row did not load in the host.
    RowFailed,

    // JSON
    /// The text is not JSON.
    InvalidJson,
    /// An object names a member twice.
    DuplicateMember,
    /// A number reads as -0 or as infinite.
    NonLosslessNumber,

    // Cassettes
    /// The file cannot be read, written, locked or trusted.
    CassetteFormat,
    /// The run differs from the recording.
    CassetteMismatch,
    /// The recording does not say which answer belongs to a call.
    CassetteAmbiguous,
    /// There is no file to replay.
    CassetteMissing,
    /// The run ended with recorded calls left over.
    CassetteUnused,
    /// Redaction changed what the model said.
    CassetteRedacted,
    /// The run did not end in a way that makes a recording or a replay whole.
    CassetteIncomplete,
    /// The command did not start exactly one host that took the cassette.
    CassetteNoHost,
    /// A recorded failure that had no code of its own.
    CassetteRecordedError,
    /// The run matched its cassette, and ended in failure.
    AgentFailed,

    // Checkpoints
    /// Several checkpoints fit the name.
    AmbiguousId,
    /// The session has no folder.
    NoWorkspace,
    /// The host could not start the rewound session.
    ForkFailed,
    /// Another project has taken the workspace's path.
    WorkspaceReplaced,
    /// Part of the checkpoint store is lost.
    StoreDamaged,
    /// A later release wrote the checkpoint store.
    StoreTooNew,
    /// What dsh-checkpoint-rewind stored cannot be read.
    LegacyUnreadable,
    /// Something of another type stands where a file or folder must go.
    RestoreObstacle,
    /// A restore was cut short, and must be finished or undone first.
    RestoreInterrupted,
    /// A file has been changed since, in the lines that an undo would take back.
    UndoConflict,
    /// The guard cannot hold a file that would be overwritten.
    GuardIncomplete,
    /// A running program has the database open.
    DatabaseInUse,

    // Proofs and bisections
    /// The folder is in no git checkout.
    NotARepository,
    /// The base names no commit.
    UnknownRevision,
    /// A shallow or partial clone lacks what a proof needs.
    IncompleteClone,
    /// A folder of evidence is incomplete, altered or malformed.
    EvidenceInvalid,
    /// A patch seems to hold a secret, and was not exported.
    SecretInPatch,
    /// A git command failed.
    GitFailed,
    /// A patch does not lead to the tree that it should.
    PatchFailed,
    /// A proof run does not match its hashes.
    StateCorrupted,
    /// An older state of a proof run was put back.
    RevisionRegression,
    /// A later release wrote the proof run.
    UnsupportedVersion,
    /// The command loaded code from the workspace instead of the copy.
    WrongTree,
    /// The session may not write.
    SandboxReadOnly,
    /// The host cannot confine commands.
    SandboxUnavailable,
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
