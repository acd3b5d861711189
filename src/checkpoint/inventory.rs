//! Every store under one `snapshotDir`, for a person who wants to know what takes the space.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::location::{Known, lock_names, store_folder};
use super::store::{Lease, Store};
use super::workspace::resolve_snapshot_dir;
use crate::cancel::Cancel;
use crate::error::{Code, Error, IoContext, Result};
use crate::fs::{bytes_below, real_path};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Present,
    /// Its folder has another name now, and the store follows at its next use.
    Renamed,
    /// Nothing is at its path. It may have been moved elsewhere, or be on a disk that is not mounted.
    Deleted,
    /// Another project has taken its path.
    Replaced,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StoreEntry {
    pub id: String,
    pub root: String,
    pub standing: Standing,
    pub bytes: u64,
    /// Milliseconds since the epoch.
    pub last_used: Option<i64>,
}

pub struct Inventory {
    snapshot_dir: PathBuf,
}

fn standing_of(known: &Known) -> Standing {
    // A folder that cannot be looked at may well be there.
    if (!known.is_retired && known.has_root()) || known.root.try_exists().is_err() {
        Standing::Present
    } else if known.renamed_to().is_some() {
        Standing::Renamed
    } else if known.has_root() {
        Standing::Replaced
    } else {
        Standing::Deleted
    }
}

impl Inventory {
    pub fn of(snapshot_dir: Option<&Path>) -> Result<Self> {
        Ok(Self {
            snapshot_dir: resolve_snapshot_dir(snapshot_dir)?,
        })
    }

    /// In the order of their workspaces' paths.
    pub fn stores(&self) -> Vec<StoreEntry> {
        let entry = |known: Known| StoreEntry {
            id: known.id(),
            root: known.root.display().to_string(),
            standing: standing_of(&known),
            bytes: bytes_below(&known.folder),
            last_used: known
                .last_used()
                .and_then(|time| jiff::Timestamp::try_from(time).ok())
                .map(|time| time.as_millisecond()),
        };
        let mut stores: Vec<_> = Known::all(&self.snapshot_dir).into_iter().map(entry).collect();
        stores.sort_by(|one, other| (&one.root, &one.id).cmp(&(&other.root, &other.id)));
        stores
    }

    /// Where restores have moved people's files to.
    pub fn set_aside_folder(&self) -> PathBuf {
        self.snapshot_dir.join("set-aside")
    }

    fn find(&self, prefix: &str) -> Result<Known> {
        let mut found = Known::all(&self.snapshot_dir);
        found.retain(|known| !prefix.is_empty() && known.id().starts_with(prefix));
        match (found.pop(), found.is_empty()) {
            (Some(only), true) => Ok(only),
            (Some(_), false) => Err(Error::new(
                Code::InvalidArgument,
                format!("{prefix} could mean several stores; give more of the id"),
            )),
            (None, _) => Err(Error::new(
                Code::NotFound,
                format!("no store has the id {prefix}; \"retake store list\" shows them"),
            )),
        }
    }

    /// Removes a store, unless its workspace has come back. Says whether it did.
    pub fn remove_abandoned(&self, id: &str, cancel: &Cancel) -> Result<bool> {
        let _lock = lock_names(&self.snapshot_dir, cancel)?;
        let known = self.find(id)?;
        // Wait for any running restore, which may be bringing the folder back.
        drop(Lease::acquire(&known.folder, cancel)?);
        if !matches!(standing_of(&known), Standing::Deleted | Standing::Replaced) {
            return Ok(false);
        }
        fs::remove_dir_all(&known.folder).at("remove", &known.folder)?;
        Ok(true)
    }

    /// Makes a store that of the folder `root`, which need not exist. Returns the id that its earlier store has now.
    pub fn attach(&self, id: &str, root: &Path, cancel: &Cancel) -> Result<Option<String>> {
        let (known, root) = (self.find(id)?, real_path(root)?);
        let _lock = lock_names(&self.snapshot_dir, cancel)?;
        let folder = store_folder(&self.snapshot_dir, &root);
        let mut retired = None;
        if folder != known.folder && Store::exists(&folder) {
            let earlier = Known {
                folder,
                root: root.clone(),
                is_retired: false,
            };
            retired = Some(earlier.retire(cancel)?);
        }
        known.attach(&self.snapshot_dir, &root, cancel)?;
        Ok(retired)
    }
}
