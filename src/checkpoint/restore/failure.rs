//! Why a restore did not happen, or did not end.

use serde::Serialize;
use ts_rs::TS;

use super::plan::Obstacle;
use super::revert::RevertTarget;
use crate::checkpoint::tree::Skipped;
use crate::error::{Cause, Code, Error};
use crate::fs::RelPath;
use crate::wording::some_of;

/// The `details` of a failed restore. Only one that is `interrupted` has changed a file.
#[derive(Debug, thiserror::Error, Serialize, TS)]
#[serde(untagged)]
pub enum RestoreFailure {
    #[error(
        "nothing was restored, because of what is in the way: {}; an exact restore (--exact) moves it aside",
        some_of(obstacles)
    )]
    InTheWay { obstacles: Vec<Obstacle> },
    #[error(
        "nothing was restored, because the guard cannot hold {}; move it away",
        some_of(unprotected)
    )]
    Unprotected { unprotected: Vec<Skipped> },
    #[error(
        "nothing was changed, because later edits overlap the changes to take back: {}; pass --keep-conflicts to leave \
         those files as they are and take back the rest",
        conflicts.iter().take(20).map(RelPath::to_string).collect::<Vec<_>>().join(", ")
    )]
    Conflicts { conflicts: Vec<RelPath> },
    #[error("{}", match target {
        RevertTarget::Undo => "nothing to undo: no turn has changes that still stand",
        RevertTarget::Redo => "nothing to redo: no undo is left to take back",
        _ => "nothing to take back: that changed no file, or has been taken back already",
    })]
    NothingToTakeBack { target: RevertTarget },
    #[error("{}; the restore stopped partway, so finish or undo it", cause.message)]
    Interrupted {
        guard: Option<String>,
        #[ts(type = "true")]
        interrupted: bool,
        #[serde(skip)]
        #[source]
        cause: Error,
    },
}

impl Cause for RestoreFailure {
    fn code(&self) -> Code {
        match self {
            Self::InTheWay { .. } => Code::RestoreObstacle,
            Self::Unprotected { .. } => Code::GuardIncomplete,
            Self::Conflicts { .. } => Code::UndoConflict,
            Self::NothingToTakeBack { .. } => Code::NotFound,
            Self::Interrupted { cause, .. } => cause.code,
        }
    }

    fn details(&self) -> Option<serde_json::Value> {
        serde_json::to_value(self).ok()
    }
}
