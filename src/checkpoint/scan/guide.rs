//! Tells a walk which folders it may pass by, and takes down what the next walk needs to know of the others.

use std::collections::HashSet;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use super::Listing;
use super::known::{Known, Visit};
use super::rules::Ignores;
use super::tracked::{Repository, Tracked};
use crate::checkpoint::tree::SkipReason;
use crate::fs::{Folder, RelPath, Stat, WatchId, Watches};

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct FileId {
    device: u64,
    inode: u64,
}

impl FileId {
    pub fn of(stat: &Stat) -> Self {
        Self {
            device: stat.device,
            inode: stat.inode,
        }
    }
}

/// All that a folder's tree depends on besides what lies in it.
#[derive(Clone, Copy, Default)]
pub struct Surroundings {
    id: FileId,
    hidden: Option<SkipReason>,
    ignores: u128,
    /// `None` if it cannot be told whether git tracks the same paths later.
    tracked: Option<u128>,
}

/// What a guided walk has found out about a folder.
pub struct Walked {
    pub watch: Option<WatchId>,
    /// Nothing in the folder was looked at before this.
    pub began: Instant,
    surroundings: Surroundings,
    /// Something directly in it can change without an event.
    pub may_change_unannounced: bool,
    /// These three cover all below it too.
    pub depends_on_git: bool,
    pub entries: u64,
    pub bytes: u64,
}

impl Walked {
    pub fn changes_unannounced(&mut self) {
        self.may_change_unannounced = true;
    }

    pub fn count(&mut self, entries: u64, bytes: u64) {
        self.entries += entries;
        self.bytes += bytes;
    }

    pub fn include(&mut self, below: &Self) {
        self.count(below.entries, below.bytes);
        self.depends_on_git |= below.depends_on_git;
    }
}

/// A [`Walked`] that several threads are filling in.
pub struct Notebook(Mutex<Walked>);

impl Notebook {
    pub fn write(&self, write: impl FnOnce(&mut Walked)) {
        write(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner));
    }

    pub fn close(self) -> Walked {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Guide<'a> {
    watches: Option<&'a Watches>,
    known: &'a Known,
    /// With all their ancestors.
    stale: Option<HashSet<RelPath>>,
    /// When the request fell due, if that was during the last scan.
    pub due: Option<Instant>,
    scan_start: Stat,
    added: Mutex<Vec<WatchId>>,
    has_failed: AtomicBool,
}

impl<'a> Guide<'a> {
    /// `stale` names the folders to look at again, or is `None` for every folder.
    pub fn new(watches: Option<&'a Watches>, known: &'a Known, stale: Option<Vec<RelPath>>, scan_start: Stat) -> Self {
        Self {
            watches,
            known,
            stale: stale.map(with_ancestors),
            due: None,
            scan_start,
            added: Mutex::default(),
            has_failed: AtomicBool::new(false),
        }
    }

    pub fn spares_folders(&self) -> bool {
        self.stale.is_some()
    }

    pub fn was_read_since_due(&self, folder: &RelPath) -> bool {
        let visit = self.due.zip(self.known.visits.get(folder));
        visit.is_some_and(|(due, visit)| visit.reading_began >= due)
    }

    pub fn tracked_in(&self, repository: &RelPath) -> Option<&Tracked> {
        self.known.tracked.get(repository)
    }

    pub(super) fn surroundings(
        &self,
        listing: &Listing,
        ignores: &Ignores,
        repository: Option<&Repository>,
    ) -> Surroundings {
        Surroundings {
            id: listing.id,
            hidden: listing.hidden,
            ignores: ignores.fingerprint(),
            tracked: repository.map_or(Some(0), |repository| repository.fingerprint(&self.scan_start)),
        }
    }

    /// The last visit, if a walk would find the same now.
    pub fn unchanged(&self, path: &RelPath, now: &Surroundings) -> Option<&Visit> {
        if self.stale.as_ref()?.contains(path) {
            return None;
        }
        let visit = self.known.visits.get(path)?;
        let then = &visit.walked.surroundings;
        let tracks_same = now.tracked.is_some() && now.tracked == then.tracked && !self.known.has_git_failed;
        let is_same = (now.id, now.hidden, now.ignores) == (then.id, then.hidden, then.ignores);
        (is_same && (tracks_same || !visit.walked.depends_on_git)).then_some(visit)
    }

    /// Call it before the folder is listed. Once one folder cannot be watched, no more are.
    pub fn begin(&self, folder: &Folder, surroundings: Surroundings) -> Notebook {
        let watch = self
            .watches
            .filter(|_| !self.has_failed.load(Relaxed))
            .and_then(|watches| watches.add(folder));
        match watch {
            Some(watch) => self.added.lock().unwrap_or_else(PoisonError::into_inner).push(watch),
            None => self.has_failed.store(true, Relaxed),
        }
        Notebook(Mutex::new(Walked {
            watch,
            began: Instant::now(),
            surroundings,
            may_change_unannounced: false,
            depends_on_git: false,
            entries: 0,
            bytes: 0,
        }))
    }

    pub fn is_watching(&self) -> bool {
        self.watches.is_some()
    }

    /// The watches of the folders that the walk opened. `None` if one of them has none.
    pub fn into_watches(self) -> Option<Vec<WatchId>> {
        let added = self.added.into_inner().unwrap_or_else(PoisonError::into_inner);
        (!self.has_failed.into_inner()).then_some(added)
    }
}

fn with_ancestors(folders: Vec<RelPath>) -> HashSet<RelPath> {
    let mut all = HashSet::new();
    for mut folder in folders {
        while all.insert(folder.clone()) {
            folder = folder.split().0;
        }
    }
    all
}
