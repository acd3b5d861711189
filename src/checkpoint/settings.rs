//! What a checkpoint holds, and how many are kept.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::{Code, Error, Result};

pub const DEFAULT_QUOTA_BYTES: u64 = 512 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    /// Our store alone.
    #[default]
    #[serde(alias = "auto")]
    Copy,
    /// Our store, and a commit of the tracked files in the user's repository.
    Git,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[ts(rename = "CheckpointSettings", optional_fields)]
pub struct Settings {
    #[ts(type = "'auto' | 'git' | 'copy'")]
    pub provider: Provider,
    pub git_bin: String,
    /// Names and paths to leave out. They never hide a tracked file or one that a write tool named.
    pub exclude_globs: Vec<String>,
    /// Keep ignored files of up to 1 MiB, such as `.env`, that lie outside ignored folders.
    pub keep_ignored_files: bool,
    /// Read every file at every capture, instead of trusting unchanged times.
    pub verify_by_hash: bool,
    /// A larger file is skipped and named.
    pub max_file_bytes: u64,
    /// More files and folders than this fail the capture.
    pub max_files: u64,
    /// More content than this fails the capture.
    pub max_total_bytes: u64,
    /// Behind this many states of a session, the steps inside turns are dropped. Absent: as at the last capture.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_snapshots: Option<u64>,
    /// Above this size of the store, older in-between states lose their large files. Absent: as at the last capture.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_snapshot_bytes: Option<u64>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            provider: Provider::Copy,
            git_bin: "git".into(),
            exclude_globs: Vec::new(),
            keep_ignored_files: true,
            verify_by_hash: false,
            max_file_bytes: 100 << 20,
            max_files: 1_000_000,
            max_total_bytes: 2 << 30,
            max_snapshots: None,
            max_snapshot_bytes: None,
        }
    }
}

impl Settings {
    pub(super) fn check(&self) -> Result<()> {
        let faults = [
            (self.git_bin.is_empty(), "gitBin must not be empty"),
            (
                self.exclude_globs.iter().any(String::is_empty),
                "excludeGlobs must not hold an empty pattern",
            ),
            (self.max_file_bytes == 0, "maxFileBytes must be at least 1"),
            (self.max_files == 0, "maxFiles must be at least 1"),
            (self.max_total_bytes == 0, "maxTotalBytes must be at least 1"),
            (self.max_snapshots == Some(0), "maxSnapshots must be at least 1"),
            (
                self.max_snapshot_bytes.is_some_and(|bytes| bytes < 1024),
                "maxSnapshotBytes must be at least 1024",
            ),
        ];
        match faults.into_iter().find(|(is_so, _)| *is_so) {
            Some((_, fault)) => Err(Error::new(Code::InvalidConfig, fault)),
            None => Ok(()),
        }
    }
}
