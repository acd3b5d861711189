use std::collections::HashSet;

use super::WatchId;
use crate::fs::Folder;

/// There are none on this system.
pub enum Watches {}

impl Watches {
    pub fn start() -> Option<Self> {
        None
    }

    pub fn add(&self, _folder: &Folder) -> Option<WatchId> {
        match *self {}
    }

    pub fn remove(&self, _watch: WatchId) {
        match *self {}
    }

    pub fn take_opened(&self) -> HashSet<(WatchId, Vec<u8>)> {
        match *self {}
    }

    pub fn forget_opened<'a>(&self, _files: impl Iterator<Item = (WatchId, &'a [u8])>) {
        match *self {}
    }

    pub fn take_changed(&self) -> Option<HashSet<WatchId>> {
        match *self {}
    }
}
