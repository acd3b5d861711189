//! The working files beside a cassette that is being recorded. Checkpoints must know them too, to leave them out.

/// `FILE.writer.lock` is a folder, as in dsh-subagent-cassette.
pub const LOCK_EXTENSION: &str = "writer.lock";
/// `FILE.partial` holds the recording until it is whole.
pub const DRAFT_EXTENSION: &str = "partial";
