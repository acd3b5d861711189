//! Finds the checkpoint that an id names.

use serde::Serialize;
use ts_rs::TS;

use super::record::Checkpoint;
use crate::error::{Cause, Code, Error, Result};
use crate::fs::RelPath;
use crate::wording::some_of;

/// The `details` of a `NOT_FOUND` about checkpoints.
#[derive(Debug, thiserror::Error, Serialize, TS)]
#[serde(tag = "what", rename_all = "camelCase")]
pub enum Missing {
    #[error("unknown checkpoint id, turn or note \"{id}\"; list the checkpoints to pick one")]
    Checkpoint { id: String },
    #[error(
        "{id} is a checkpoint of an earlier project at this path; give it a folder with \
         \"retake store attach {store} DIR\", and restore it there"
    )]
    Project { id: String, store: String },
    #[error("checkpoint {id} {} {path}", if *skipped { "skipped" } else { "does not hold" })]
    Path { id: String, path: RelPath, skipped: bool },
}

impl Cause for Missing {
    fn code(&self) -> Code {
        Code::NotFound
    }

    fn details(&self) -> Option<serde_json::Value> {
        serde_json::to_value(self).ok()
    }
}

/// The `details` of `AMBIGUOUS_ID`.
#[derive(Debug, thiserror::Error, Serialize, TS)]
#[error("{name} could mean {}; give more of it", some_of(candidates))]
pub struct Ambiguous {
    pub name: String,
    pub candidates: Vec<String>,
}

impl Cause for Ambiguous {
    fn code(&self) -> Code {
        Code::AmbiguousId
    }

    fn details(&self) -> Option<serde_json::Value> {
        serde_json::to_value(self).ok()
    }
}

/// The one checkpoint whose id starts with `prefix`, in either case. Lists in DSH put `#` before an id.
pub(super) fn with_prefix(mut checkpoints: Vec<Checkpoint>, prefix: &str) -> Result<Checkpoint> {
    let prefix = prefix.strip_prefix('#').unwrap_or(prefix);
    if prefix.is_empty() {
        return Err(Error::new(Code::InvalidArgument, "the checkpoint id is empty"));
    }
    checkpoints.retain(|found| {
        found
            .id
            .get(..prefix.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    });
    if checkpoints.len() > 1 {
        let candidates = checkpoints.into_iter().map(|found| found.id).collect();
        return Err(Ambiguous {
            name: prefix.into(),
            candidates,
        }
        .into());
    }
    checkpoints
        .pop()
        .ok_or_else(|| Missing::Checkpoint { id: prefix.into() }.into())
}
