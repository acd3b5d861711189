//! Turns the workspace into a stored tree: first a walk that only looks, so that limits stop it early, then the reads.

mod cache;
mod coverage;
mod databases;
mod evidence;
mod guide;
mod known;
mod memory;
mod read;
mod rules;
#[cfg(all(test, target_os = "linux"))]
mod shortcut_tests;
mod tally;
mod tracked;
mod walk;
mod watcher;

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

pub use self::cache::CachedTimes;
use self::cache::{FOLDERS, KnownTree, Row, is_settled};
pub use self::coverage::Coverage;
use self::guide::{FileId, Guide, Walked};
use self::known::Visit;
pub use self::memory::{Look, Memory};
use self::read::Sealer;
use self::rules::Excludes;
use self::tally::Tally;
pub use self::tally::TooLarge;
pub use self::tracked::PathSet;
use self::tracked::{TRACKED, Tracked};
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

/// What a record needs of a scan.
pub struct Outline {
    /// As [`Tree::into_outline`] leaves it.
    pub tree: Arc<Tree>,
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
    id: FileId,
    /// Present in a guided scan.
    walked: Option<Walked>,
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
    /// The store, if its caches are to be trusted.
    cache: Option<&'a Store<'a>>,
    /// The whole cache of folders, if it was read at once.
    folders: Option<HashMap<Vec<u8>, Vec<u8>>>,
    guide: Option<&'a Guide<'a>>,
    /// Each folder's tree is cut down to its outline once it is stored.
    keeps_outlines: bool,
    tally: Tally,
    notes: Mutex<Notes>,
}

#[derive(Default)]
struct Notes {
    visited: HashSet<Vec<u8>>,
    clones: Vec<RelPath>,
    leftovers: Vec<RelPath>,
    warnings: Vec<Warning>,
    /// A repository's folder, what it tracks, and whether the store's cache has that.
    tracked: Vec<(RelPath, Tracked, bool)>,
    /// Of a guided scan.
    visits: Vec<(RelPath, Visit)>,
    hard_linked: Vec<Stat>,
}

impl<'a> Scan<'a> {
    fn new(workspace: &'a Workspace, reach: Reach<'a>, named: &[Vec<u8>]) -> Result<Self> {
        Ok(Self {
            workspace,
            reach,
            excludes: Excludes::new(&workspace.settings.exclude_globs)?,
            named: PathSet::new(named.iter().map(Vec::as_slice).collect()),
            cache: None,
            folders: None,
            guide: None,
            keeps_outlines: false,
            tally: Tally::default(),
            notes: Mutex::default(),
        })
    }

    fn guided(workspace: &'a Workspace, reach: Reach<'a>, named: &[Vec<u8>], guide: &'a Guide) -> Result<Self> {
        Ok(Self {
            guide: Some(guide),
            keeps_outlines: true,
            ..Self::new(workspace, reach, named)?
        })
    }

    fn cached_row(&self, folder: &RelPath) -> Result<Option<Cow<'_, [u8]>>> {
        let was_just_read = || self.guide.is_some_and(|guide| guide.was_read_since_due(folder));
        if self.workspace.settings.verify_by_hash && !was_just_read() {
            return Ok(None);
        }
        Ok(match (&self.folders, self.cache) {
            (Some(rows), _) => rows.get(folder.as_bytes()).map(|row| Cow::Borrowed(&row[..])),
            (None, Some(store)) => store.cached(FOLDERS, folder.as_bytes())?.map(Cow::Owned),
            (None, None) => None,
        })
    }

    /// Stores the files in the store's open transaction. `start` is the store's clock before anything was looked at.
    fn run(mut self, root: &Folder, store: &'a Store, start: Stat) -> Result<(Arc<Tree>, Notes)> {
        if !store.suspect {
            self.cache = Some(store);
        }
        let mut cached_paths = Vec::new();
        if !self.guide.is_some_and(Guide::spares_folders) {
            let mut folders = store.cache(FOLDERS)?;
            cached_paths.extend(folders.keys().cloned());
            if store.suspect {
                folders.clear();
            }
            self.folders = Some(folders);
        }
        let sealer = Sealer::new(&self, store, start);
        let tree = in_parallel(|| sealer.seal(self.walk_root(root)?, Some(root)))?;
        let mut notes = self.notes.into_inner().unwrap_or_else(PoisonError::into_inner);
        for path in cached_paths.iter().filter(|path| !notes.visited.contains(*path)) {
            store.forget_cached(FOLDERS, path)?;
        }
        notes
            .tracked
            .retain(|(_, tracked, _)| is_settled(&tracked.index, &start));
        for (folder, tracked, is_cached) in &notes.tracked {
            if !is_cached {
                store.set_cached(TRACKED, folder.as_bytes(), &tracked.to_row())?;
            }
        }
        Ok((tree, notes))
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

fn open_root(workspace: &Workspace) -> Result<Folder> {
    Folder::open(&workspace.root).at("open the workspace", &workspace.root)
}

/// Stores the workspace as it is now, in the store's open transaction.
pub fn store_files(workspace: &Workspace, store: &Store, reach: Reach) -> Result<Scanned> {
    let root = open_root(workspace)?;
    let (tree, notes) = Scan::new(workspace, reach, &store.named()?)?.run(&root, store, store.clock()?)?;
    Ok(Scanned {
        tree,
        clones: notes.clones,
        leftovers: notes.leftovers,
        warnings: notes.warnings,
    })
}

/// The same in less memory.
pub fn store_files_in_outline(workspace: &Workspace, store: &Store, reach: Reach) -> Result<Outline> {
    let root = open_root(workspace)?;
    let mut scan = Scan::new(workspace, reach, &store.named()?)?;
    scan.keeps_outlines = true;
    let (tree, notes) = scan.run(&root, store, store.clock()?)?;
    Ok(Outline {
        tree,
        warnings: notes.warnings,
    })
}

/// Keeps a running host from taking its last scan for the newest.
pub fn forget_newest(store: &Store) -> Result<()> {
    store.forget_cached(FOLDERS, b"")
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
