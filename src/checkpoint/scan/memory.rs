//! What a running host remembers of its last scan of a workspace, so that an agent's step need not pay for a whole one.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde::Deserialize;
use ts_rs::TS;

use super::cache::{FOLDERS, Row};
use super::guide::Guide;
use super::known::{Known, Visit};
use super::watcher::Watcher;
use super::{Outline, Reach, Scan, open_root};
use crate::checkpoint::store::Store;
use crate::checkpoint::tree::ObjectId;
use crate::checkpoint::{Settings, Workspace};
use crate::error::Result;
use crate::fs::{RelPath, Watches};

/// With fewer files a whole scan takes a few milliseconds, which is worth no shortcut.
const FILES_OF_LARGE_WORKSPACE: u64 = 2000;

/// A request that has waited longer than this behind other work since the last scan shares nothing with that scan.
const MAX_PAUSE: Duration = Duration::from_millis(500);

/// By `snapshotDir` and root.
static MEMORIES: Mutex<BTreeMap<(PathBuf, PathBuf), Memory>> = Mutex::new(BTreeMap::new());

/// How the running host looks at the files.
#[derive(Clone, Copy, Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Look {
    /// How long ago the request fell due. A folder that another scan has listed since need not be listed again.
    pub waited_ms: u64,
    /// A watcher's word is not enough.
    #[serde(skip)]
    pub is_thorough: bool,
}

/// All that a tree depends on, besides the files and the named paths.
#[derive(PartialEq)]
struct Terms {
    settings: Settings,
    store: PathBuf,
    protected: Vec<RelPath>,
    leftover: Option<Vec<u8>>,
}

pub(super) struct LastScan {
    tree: ObjectId,
    terms: Terms,
    pub ended: Instant,
    /// Empty while a watcher has it.
    pub known: Known,
}

impl LastScan {
    /// Whether it has just done some of the work of a request that fell due at that moment.
    fn can_serve(&self, due: Instant) -> bool {
        let is_of_use = |visit: &Visit| {
            visit.walked.began >= due || (self.terms.settings.verify_by_hash && visit.reading_began >= due)
        };
        self.ended.elapsed() < MAX_PAUSE && self.known.visits.values().any(is_of_use)
    }
}

#[derive(Default)]
pub struct Memory {
    pub(super) is_large: bool,
    pub(super) last: Option<LastScan>,
    pub(super) watcher: Option<Watcher>,
    /// Watching has failed, and is not tried again before the next look at everything.
    is_unwatchable: bool,
}

fn memories() -> MutexGuard<'static, BTreeMap<(PathBuf, PathBuf), Memory>> {
    MEMORIES.lock().unwrap_or_else(PoisonError::into_inner)
}

fn key_of(workspace: &Workspace) -> (PathBuf, PathBuf) {
    (workspace.snapshot_dir.clone(), workspace.root.clone())
}

impl Memory {
    /// Stores the workspace in the store's open transaction. The store's lock keeps other scans of it out.
    pub fn scan(workspace: &Workspace, store: &Store, reach: Reach, look: Look) -> Result<Outline> {
        let mut memory = memories().remove(&key_of(workspace)).unwrap_or_default();
        let outline = memory.look(workspace, store, reach, look);
        memories().insert(key_of(workspace), memory);
        outline
    }

    /// Whether the next scan will walk the whole of a large workspace.
    pub fn is_scan_slow(workspace: &Workspace) -> bool {
        memories()
            .get(&key_of(workspace))
            .is_some_and(|memory| memory.is_large && memory.watcher.is_none())
    }

    /// Gives back the watches, and all memory that grows with the workspace.
    pub fn release(workspace: &Workspace) {
        let released = memories()
            .get_mut(&key_of(workspace))
            .map(|memory| (memory.watcher.take(), memory.last.take()));
        // Ending a watcher takes a while, so it happens outside the lock.
        drop(released);
    }

    pub(super) fn look(&mut self, workspace: &Workspace, store: &Store, reach: Reach, look: Look) -> Result<Outline> {
        let terms = Terms {
            settings: workspace.settings.clone(),
            store: workspace.folder.clone(),
            protected: workspace.protected.clone(),
            leftover: reach.leftover.map(<[u8]>::to_vec),
        };
        let last = match self.last.take() {
            Some(last) if last.terms == terms && is_newest_in(store, last.tree)? => Some(last),
            _ => None,
        };
        if look.is_thorough {
            self.is_unwatchable = false;
        }
        let due = Instant::now().checked_sub(Duration::from_millis(look.waited_ms));
        let (outline, known) = match (last, due) {
            (Some(last), Some(due)) if self.is_large && last.can_serve(due) => {
                scan_unwatched(workspace, store, reach, Some((last, due)))?
            }
            (last, _) => self.scan_anew(workspace, store, reach, look, last.is_some())?,
        };
        self.is_large = outline.tree.files >= FILES_OF_LARGE_WORKSPACE;
        self.last = Some(LastScan {
            tree: outline.tree.digest,
            terms,
            ended: Instant::now(),
            known,
        });
        Ok(outline)
    }

    fn scan_anew(
        &mut self,
        workspace: &Workspace,
        store: &Store,
        reach: Reach,
        look: Look,
        is_last_scan_newest: bool,
    ) -> Result<(Outline, Known)> {
        let Some(mut watcher) = self.take_watcher(workspace) else {
            return scan_unwatched(workspace, store, reach, None);
        };
        let outline = watcher.scan(workspace, store, reach, is_last_scan_newest && !look.is_thorough)?;
        self.is_unwatchable = watcher.has_failed;
        if watcher.has_failed {
            return Ok((outline, watcher.known));
        }
        self.watcher = Some(watcher);
        Ok((outline, Known::default()))
    }

    fn take_watcher(&mut self, workspace: &Workspace) -> Option<Watcher> {
        let running = self.watcher.take();
        if !self.is_large || self.is_unwatchable || workspace.settings.verify_by_hash {
            return None;
        }
        running.or_else(|| Watches::start().map(Watcher::new))
    }
}

/// `overlap` is a scan during which the request fell due, and that moment. Only what the scan had passed by then is
/// looked at. That takes as long as the scan had run, so the request waits for one scan in all.
fn scan_unwatched(
    workspace: &Workspace,
    store: &Store,
    reach: Reach,
    overlap: Option<(LastScan, Instant)>,
) -> Result<(Outline, Known)> {
    let (root, named, start) = (open_root(workspace)?, store.named()?, store.clock()?);
    let due = overlap.as_ref().map(|(_, due)| *due);
    let mut known = overlap.map(|(last, _)| last.known).unwrap_or_default();
    let mut stale = known.replace_named(&named);
    stale.extend(due.iter().flat_map(|due| known.listed_before(*due)).cloned());
    let mut guide = Guide::new(None, &known, due.map(|_| stale), start);
    guide.due = due;
    let (tree, mut notes) = Scan::guided(workspace, reach, &named, &guide)?.run(&root, store, start)?;
    known.learn(store, &mut notes)?;
    let warnings = notes.warnings;
    Ok((Outline { tree, warnings }, known))
}

/// Whether the store holds all of this tree, and no scan has seen another since. The cache's row for the root tells
/// both: a rollback, a repair, pruning and another process's scan all change or remove it.
fn is_newest_in(store: &Store, tree: ObjectId) -> Result<bool> {
    let row = store.cached(FOLDERS, b"")?;
    let newest = row.as_deref().and_then(Row::parse).and_then(|row| row.tree);
    Ok(!store.suspect && newest.is_some_and(|newest| newest.digest == tree))
}
