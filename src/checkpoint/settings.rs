//! What a checkpoint holds, and how many are kept.

use serde::{Deserialize, Serialize};

use crate::error::{Error, INVALID_CONFIG, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    /// Our store alone.
    #[default]
    #[serde(alias = "auto")]
    Copy,
    /// Our store, and a commit of the tracked files in the user's repository.
    Git,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Settings {
    pub provider: Provider,
    pub git_bin: String,
    pub exclude_globs: Vec<String>,
    pub keep_ignored_files: bool,
    pub verify_by_hash: bool,
    pub max_file_bytes: u64,
    pub max_files: u64,
    pub max_total_bytes: u64,
    /// When absent, this and the next are what the last capture used, so the command line keeps the plugin's quota.
    pub max_snapshots: Option<u64>,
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
            max_files: 250_000,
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
        faults
            .iter()
            .find(|(found, _)| *found)
            .map_or(Ok(()), |(_, fault)| Err(Error::new(INVALID_CONFIG, *fault)))
    }
}
