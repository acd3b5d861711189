//! What a running host remembers of its last scan of a workspace, so that an agent's step need not pay for a whole one.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde::Deserialize;
use ts_rs::TS;

use super::cache::{FOLDERS, Row};
use super::watcher::Watcher;
use super::{Outline, Reach, store_files_in_outline};
use crate::checkpoint::store::Store;
use crate::checkpoint::{Settings, Workspace};
use crate::error::Result;
use crate::fs::{RelPath, Watches};

/// With fewer files a whole scan takes a few milliseconds, which is worth no shortcut.
const FILES_OF_LARGE_WORKSPACE: u64 = 2000;

/// A scan that began longer than this before a request was made may have passed a file that a person then edited.
const MAX_HEAD_START: Duration = Duration::from_millis(500);

/// By `snapshotDir` and root.
static MEMORIES: Mutex<BTreeMap<(PathBuf, PathBuf), Memory>> = Mutex::new(BTreeMap::new());

/// How the running host looks at the files.
#[derive(Clone, Copy, Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Look {
    /// At every folder.
    Everything,
    /// At the folders that have changed, if a watcher knows them.
    Changes,
    /// As `changes`. But with no watcher, a scan will do that began just before this request was made, and ended
    /// while it was waiting.
    #[serde(rename_all = "camelCase")]
    Queued { waited_ms: u64 },
}

/// All that a tree depends on, besides the files and the named paths.
#[derive(PartialEq)]
struct Terms {
    settings: Settings,
    store: PathBuf,
    protected: Vec<RelPath>,
    leftover: Option<Vec<u8>>,
}

struct LastScan {
    outline: Outline,
    terms: Terms,
    began: Instant,
    ended: Instant,
}

#[derive(Default)]
pub struct Memory {
    pub(super) is_large: bool,
    last: Option<LastScan>,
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
            Some(last) if last.terms == terms && is_newest_in(store, &last.outline)? => Some(last),
            _ => None,
        };
        if let (Some(recent), Look::Queued { waited_ms }) = (&last, look)
            && self.is_large
            && self.watcher.is_none()
            && recent.ended.elapsed() < Duration::from_millis(waited_ms)
            && recent.began.elapsed() < Duration::from_millis(waited_ms) + MAX_HEAD_START
        {
            let outline = recent.outline.clone();
            self.last = last;
            return Ok(outline);
        }

        let began = Instant::now();
        let is_thorough = matches!(look, Look::Everything);
        if is_thorough {
            self.is_unwatchable = false;
        }
        let outline = match self.take_watcher(workspace) {
            Some(mut watcher) => {
                let outline = watcher.scan(workspace, store, reach, last.is_some() && !is_thorough)?;
                self.is_unwatchable = watcher.has_failed;
                self.watcher = (!watcher.has_failed).then_some(watcher);
                outline
            }
            None => store_files_in_outline(workspace, store, reach)?,
        };
        self.is_large = outline.tree.files >= FILES_OF_LARGE_WORKSPACE;
        self.last = Some(LastScan {
            outline: outline.clone(),
            terms,
            began,
            ended: Instant::now(),
        });
        Ok(outline)
    }

    fn take_watcher(&mut self, workspace: &Workspace) -> Option<Watcher> {
        let running = self.watcher.take();
        if !self.is_large || self.is_unwatchable || workspace.settings.verify_by_hash {
            return None;
        }
        running.or_else(|| Watches::start().map(Watcher::new))
    }
}

/// Whether the store holds all of this tree, and no scan has seen another since. The cache's row for the root tells
/// both: a rollback, a repair, pruning and another process's scan all change or remove it.
fn is_newest_in(store: &Store, outline: &Outline) -> Result<bool> {
    let row = store.cached(FOLDERS, b"")?;
    let newest = row.as_deref().and_then(Row::parse).and_then(|row| row.tree);
    Ok(!store.suspect && newest.is_some_and(|tree| tree.digest == outline.tree.digest))
}
