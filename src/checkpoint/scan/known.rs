//! What the host's scans so far have found in each folder, so that the next one may pass some of them by.

use std::collections::{HashMap, HashSet};
use std::mem::take;
use std::sync::Arc;
use std::time::Instant;

use super::Notes;
use super::cache::FOLDERS;
use super::guide::Walked;
use super::tracked::Tracked;
use crate::checkpoint::store::Store;
use crate::checkpoint::tree::Tree;
use crate::error::Result;
use crate::fs::RelPath;

/// A folder as it was last walked and stored.
pub struct Visit {
    pub walked: Walked,
    /// No file in it was read before this.
    pub reading_began: Instant,
    /// In outline.
    pub tree: Arc<Tree>,
    /// The sorted names of the folders in it that are held.
    pub folders: Vec<Vec<u8>>,
}

#[derive(Default)]
pub struct Known {
    pub visits: HashMap<RelPath, Visit>,
    pub tracked: HashMap<RelPath, Tracked>,
    pub has_git_failed: bool,
    named: HashSet<Vec<u8>>,
}

impl Known {
    /// Takes note of the paths that write tools have named, and returns those that have come or gone.
    pub fn replace_named(&mut self, named: &[Vec<u8>]) -> Vec<RelPath> {
        let earlier = std::mem::replace(&mut self.named, named.iter().cloned().collect());
        let changed = earlier.symmetric_difference(&self.named);
        changed.filter_map(|path| RelPath::parse(path)).collect()
    }

    pub fn listed_before(&self, time: Instant) -> impl Iterator<Item = &RelPath> {
        let earlier = self.visits.iter().filter(move |(_, visit)| visit.walked.began < time);
        earlier.map(|(path, _)| path)
    }

    /// Takes in what a scan has found. Returns the visits that it replaces, and those of folders that are no longer held.
    pub(super) fn learn(&mut self, store: &Store, notes: &mut Notes) -> Result<Vec<Visit>> {
        let (mut outdated, mut gone) = (Vec::new(), Vec::new());
        for (path, visit) in &notes.visits {
            let Some(earlier) = self.visits.remove(path) else {
                continue;
            };
            let is_missing = |name: &&Vec<u8>| visit.folders.binary_search(name).is_err();
            gone.extend(earlier.folders.iter().filter(is_missing).map(|name| path.join(name)));
            outdated.push(earlier);
        }
        while let Some(path) = gone.pop() {
            store.forget_cached(FOLDERS, path.as_bytes())?;
            self.tracked.remove(&path);
            if let Some(earlier) = self.visits.remove(&path) {
                gone.extend(earlier.folders.iter().map(|name| path.join(name)));
                outdated.push(earlier);
            }
        }
        self.visits.extend(take(&mut notes.visits));
        let tracked = take(&mut notes.tracked).into_iter();
        self.tracked
            .extend(tracked.map(|(folder, tracked, _)| (folder, tracked)));
        self.has_git_failed = !notes.warnings.is_empty();
        Ok(outdated)
    }
}
