//! Turns the workspace into a stored tree: first a walk that only looks, so that limits stop it early, then the reads.

mod cache;
mod coverage;
mod databases;
mod evidence;
mod read;
mod rules;
mod tally;
mod tracked;
mod walk;

use std::collections::{HashMap, HashSet};
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

pub use self::cache::CachedTimes;
use self::cache::{FOLDERS, KnownTree, Row, is_settled};
pub use self::coverage::Coverage;
use self::read::Sealer;
use self::rules::Excludes;
use self::tally::Tally;
pub use self::tally::TooLarge;
pub use self::tracked::PathSet;
use self::tracked::TRACKED;
use super::Workspace;
use super::record::Warning;
use super::store::Store;
use super::tree::{Node, ObjectId, SkipReason, Tree};
use crate::error::{Error, IoContext, Result};
use crate::fs::{Folder, RelPath, Stat};
use crate::workers::in_parallel;

#[derive(Clone, Copy, Default)]
pub struct Reach<'a> {
    /// A checkpoint about to be restored or compared. No rule hides a path that it holds.
    pub target: Option<&'a Tree>,
    /// Look at nothing else, for a workspace that has outgrown the limits.
    pub target_only: bool,
    /// The temporary name of an interrupted restore.
    pub leftover: Option<&'a [u8]>,
    /// Look only at the folders on the way to this one.
    pub only_towards: Option<&'a RelPath>,
}

pub struct Scanned {
    pub tree: Arc<Tree>,
    /// Repositories that lie inside the project's own, and are no submodule of it.
    pub clones: Vec<RelPath>,
    pub leftovers: Vec<RelPath>,
    pub warnings: Vec<Warning>,
}

/// A folder that has been walked.
#[derive(Default)]
struct Listing {
    path: RelPath,
    items: Vec<(Vec<u8>, Item)>,
    /// The names of the databases among them that are held with companions.
    databases: Vec<Vec<u8>>,
    /// Some file in it or below must be read.
    has_unread: bool,
    known_tree: Option<KnownTree>,
    /// Why it would have been skipped, had it not held an exempt path.
    hidden: Option<SkipReason>,
}

enum Item {
    Done(Node),
    File(Stat, Option<ObjectId>),
    Folder(u16, Box<Listing>),
    /// Removed since its folder was listed.
    Gone,
}

struct Scan<'a> {
    workspace: &'a Workspace,
    reach: Reach<'a>,
    excludes: Excludes,
    named: PathSet,
    /// The two caches, which are empty when they are not to be trusted.
    folders: HashMap<Vec<u8>, Vec<u8>>,
    tracked: HashMap<Vec<u8>, Vec<u8>>,
    tally: Tally,
    notes: Mutex<Notes>,
}

#[derive(Default)]
struct Notes {
    visited: HashSet<Vec<u8>>,
    clones: Vec<RelPath>,
    leftovers: Vec<RelPath>,
    warnings: Vec<Warning>,
    /// For the cache of tracked paths: a repository's folder, the stat of its index, and the row.
    tracked: Vec<(RelPath, Stat, Vec<u8>)>,
}

impl<'a> Scan<'a> {
    fn new(workspace: &'a Workspace, reach: Reach<'a>, named: &[Vec<u8>]) -> Result<Self> {
        Ok(Self {
            workspace,
            reach,
            excludes: Excludes::new(&workspace.settings.exclude_globs)?,
            named: PathSet::new(named.iter().map(Vec::as_slice).collect()),
            folders: HashMap::new(),
            tracked: HashMap::new(),
            tally: Tally::default(),
            notes: Mutex::default(),
        })
    }

    fn note(&self, write: impl FnOnce(&mut Notes)) {
        write(&mut self.notes.lock().unwrap_or_else(PoisonError::into_inner));
    }

    fn warn(&self, warning: Warning) {
        self.note(|notes| notes.warnings.push(warning));
    }

    fn failure(&self, path: &RelPath, cause: &std::io::Error) -> Error {
        Error::io("read", self.workspace.root.join(path.native()), cause)
    }
}

/// Maps `items` in order, sharing them among threads if there are more than one `batch`.
fn map_all<T: Send, U: Send>(
    items: Vec<T>,
    batch: usize,
    map: impl Fn(T) -> Result<U> + Send + Sync,
) -> Result<Vec<U>> {
    if items.len() > batch {
        return items.into_par_iter().with_min_len(batch).map(map).collect();
    }
    let mut mapped = Vec::with_capacity(items.len());
    for item in items {
        mapped.push(map(item)?);
    }
    Ok(mapped)
}

/// Stores the workspace as it is now, in the store's open transaction.
pub fn store_files(workspace: &Workspace, store: &Store, reach: Reach) -> Result<Scanned> {
    let root = Folder::open(&workspace.root).at("open the workspace", &workspace.root)?;
    let mut scan = Scan::new(workspace, reach, &store.named()?)?;
    let start = store.clock()?;
    let folders = store.cache(FOLDERS)?;
    let cached_paths: Vec<_> = folders.keys().cloned().collect();
    if !store.suspect {
        scan.tracked = store.cache(TRACKED)?;
    }
    if !store.suspect && !workspace.settings.verify_by_hash {
        scan.folders = folders;
    }
    let sealer = Sealer {
        scan: &scan,
        store,
        start,
        files_read: AtomicU64::new(0),
    };
    let tree = in_parallel(|| sealer.seal(scan.walk_root(&root)?, Some(&root)))?;
    let Notes {
        visited,
        clones,
        leftovers,
        warnings,
        tracked,
    } = scan.notes.into_inner().unwrap_or_else(PoisonError::into_inner);
    for path in cached_paths.iter().filter(|path| !visited.contains(*path)) {
        store.forget_cached(FOLDERS, path)?;
    }
    for (folder, _, row) in tracked.iter().filter(|(_, index, _)| is_settled(index, &start)) {
        store.set_cached(TRACKED, folder.as_bytes(), row)?;
    }
    Ok(Scanned {
        tree,
        clones,
        leftovers,
        warnings,
    })
}

/// Keeps the cache true when objects are removed. A folder's files stay as long as its tree does.
pub fn forget_removed(store: &Store, tree_stays: impl Fn(ObjectId) -> bool) -> Result<()> {
    for (path, row) in store.cache(FOLDERS)? {
        if !Row::parse(&row)
            .and_then(|row| row.tree)
            .is_some_and(|tree| tree_stays(tree.digest))
        {
            store.forget_cached(FOLDERS, &path)?;
        }
    }
    Ok(())
}
