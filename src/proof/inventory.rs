//! Every proof run in one store, whatever its repository.

use std::path::{Path, PathBuf};

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde::Serialize;

use super::store::{Run, root_of, runs_in};
use super::trees_folder;
use crate::error::Result;
use crate::fs::bytes_below;
use crate::scratch::remove_tree;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RunEntry {
    pub id: String,
    /// Absent if its state cannot be read.
    pub checkout: Option<String>,
    /// Milliseconds since the epoch.
    pub started: Option<i64>,
    pub bytes: u64,
    /// Its repository no longer exists.
    pub is_orphan: bool,
    /// It is under way, or was interrupted; its repository may list worktrees in it.
    pub has_worktrees: bool,
    #[serde(skip)]
    folder: PathBuf,
}

impl RunEntry {
    pub fn all(store_dir: Option<&Path>) -> Result<Vec<Self>> {
        Ok(runs_in(&root_of(store_dir)?).into_iter().map(Self::of).collect())
    }

    fn of(run: Run) -> Self {
        let state = run.load().ok();
        let started =
            DateTime::strptime("%Y%m%d-%H%M%S", &run.id[..15]).and_then(|time| TimeZone::UTC.to_timestamp(time));
        Self {
            started: started.ok().map(|time| time.as_millisecond()),
            bytes: bytes_below(&run.folder),
            is_orphan: state
                .as_ref()
                .is_some_and(|state| !Path::new(&state.repository).exists()),
            has_worktrees: run.work().exists(),
            checkout: state.map(|state| state.checkout),
            id: run.id,
            folder: run.folder,
        }
    }

    pub fn remove(&self) -> Result<()> {
        let run = Run {
            id: self.id.clone(),
            folder: self.folder.clone(),
        };
        let trees = run.load().ok().and_then(|state| state.trees_folder).map(PathBuf::from);
        if let Some(trees) = trees.filter(|trees| trees_folder::belongs_to(trees, &run)) {
            remove_tree(&trees)?;
        }
        remove_tree(&self.folder)
    }
}
