//! The note that a restore has begun. It is committed with the guard and removed after the last write.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::checkpoint::store::Store;
use crate::checkpoint::tree::ObjectId;
use crate::error::Result;

const KEY: &str = "restore";

/// A restore that began to write and did not end.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Interrupted {
    pub target: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub guard: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub session_id: Option<String>,
    pub time: i64,
    pub exact: bool,
    pub set_aside_dir: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Journal {
    #[serde(flatten)]
    pub restore: Interrupted,
    pub files: Option<Vec<String>>,
    /// Whether the files that the agent made are moved aside.
    #[serde(default)]
    pub move_new: bool,
    /// For an undo, whose result is no checkpoint: the tree that it writes. It is also the `after` of its guard.
    pub tree: Option<ObjectId>,
    /// The one name under which it stages files.
    pub temp_name: String,
}

impl Journal {
    /// Whoever can read one holds the lock, so its restore is no longer running.
    pub fn read(store: &Store) -> Result<Option<Self>> {
        store.fact(KEY)
    }

    pub fn interrupted(store: &Store) -> Result<Option<Interrupted>> {
        Ok(Self::read(store)?.map(|journal| journal.restore))
    }

    pub fn write(store: &Store, journal: Option<&Self>) -> Result<()> {
        store.set_fact(KEY, &journal)
    }
}
