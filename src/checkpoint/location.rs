//! Which store belongs to a folder.
//!
//! A store is named after its workspace's path, and remembers which folder that was. When the folder moves, the store
//! follows it. When another project takes the path, the store is retired: it gets a random name, and keeps its `root`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use super::Workspace;
use super::record::Warning;
use super::restore::digest_of;
use super::store::{Lease, ROOT_FILE, Store};
use super::tree::{Digest, Node};
use crate::cancel::Cancel;
use crate::error::{Code, IoContext, Result};
use crate::fs::{Folder, RelPath, native_path, write_atomic};
use crate::lock::KernelLock;

pub const STORES: &str = "workspaces";
const IDENTITY_FILE: &str = "identity";
const WORKSPACE_REPLACED: Code = Code("WORKSPACE_REPLACED");

const SAMPLED_FILES: usize = 64;
const LARGEST_SAMPLE_BYTES: u64 = 1 << 20;

/// What stays the same when a folder is renamed. An inode alone is used again, and a device's number changes at boot.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Identity {
    inode: u64,
    /// Nanoseconds since the epoch, where the file system keeps it.
    born: Option<u64>,
}

impl Identity {
    fn of(folder: &Path) -> Option<Self> {
        let inode = Folder::open(folder).and_then(|folder| folder.own_stat()).ok()?.inode;
        let born = folder.metadata().and_then(|found| found.created()).ok();
        Some(Self {
            inode,
            born: born.and_then(|time| time.duration_since(UNIX_EPOCH).ok()).map(|age| age.as_nanos() as u64),
        })
    }

    fn stored_in(store: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(store.join(IDENTITY_FILE)).ok()?).ok()
    }
}

pub fn store_folder(snapshot_dir: &Path, root: &Path) -> PathBuf {
    snapshot_dir.join(STORES).join(&Digest::of(root.as_os_str().as_encoded_bytes()).to_string()[..32])
}

/// A store's folder, and the path of the workspace that it last belonged to.
pub struct Known {
    pub folder: PathBuf,
    pub root: PathBuf,
    pub is_retired: bool,
}

impl Known {
    pub fn all(snapshot_dir: &Path) -> Vec<Self> {
        let known = |entry: fs::DirEntry| {
            let (folder, root) =
                (entry.path(), native_path(&fs::read(entry.path().join(ROOT_FILE)).ok()?).into_owned());
            Some(Self { is_retired: store_folder(snapshot_dir, &root) != folder, folder, root })
        };
        fs::read_dir(snapshot_dir.join(STORES)).into_iter().flatten().flatten().filter_map(known).collect()
    }

    /// Where its folder is now, if it was renamed within its parent.
    pub fn renamed_to(&self) -> Option<PathBuf> {
        let identity = Identity::stored_in(&self.folder).filter(|identity| identity.born.is_some())?;
        let siblings = fs::read_dir(self.root.parent()?).ok()?.flatten();
        let mut folders =
            siblings.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())).map(|entry| entry.path());
        folders.find(|path| *path != self.root && Identity::of(path) == Some(identity))
    }

    /// Whether a folder is still at its path, and not through a link.
    pub fn has_root(&self) -> bool {
        self.root.symlink_metadata().is_ok_and(|found| found.is_dir())
    }

    pub fn last_used(&self) -> Option<std::time::SystemTime> {
        self.folder.join(super::store::DATABASE).metadata().and_then(|found| found.modified()).ok()
    }

    /// How a sample of the newest checkpoint's files compares with those in `root`.
    fn likeness(&self, root: &Path, cancel: &Cancel) -> Result<Likeness> {
        let lease = Lease::acquire(&self.folder, cancel)?;
        let store = Store::open(&lease, &self.root)?;
        let newest = store.records()?.into_iter().rev().find(|record| record.files > 0);
        let Some((tree, time)) = newest.and_then(|record| Some((record.after.or(record.tree)?, record.time))) else {
            return Ok(Likeness::default());
        };
        let mut files = Vec::new();
        store.tree(tree)?.visit(&RelPath::default(), &mut |path, node| {
            if let Node::File { size: 1..=LARGEST_SAMPLE_BYTES, digest, .. } = node {
                files.push((path.clone(), *digest));
            }
        });
        let top = Folder::open(root).at("open", root)?;
        let mut likeness = Likeness::default();
        for (path, digest) in files.iter().step_by(files.len().div_ceil(SAMPLED_FILES).max(1)) {
            likeness.sampled += 1;
            let (parent, name) = path.split();
            let Ok((file, stat)) = top.descend(&parent).and_then(|folder| folder.open_file(name)) else { continue };
            likeness.present += 1;
            if stat.size <= LARGEST_SAMPLE_BYTES && digest_of(file).is_ok_and(|found| found == *digest) {
                likeness.same += 1;
                likeness.as_old += usize::from(stat.mtime / 1_000_000 <= time);
            }
        }
        Ok(likeness)
    }

    /// Makes it the store of `root`, which must have none.
    pub fn attach(&self, snapshot_dir: &Path, root: &Path, cancel: &Cancel) -> Result<()> {
        // If the rename is cut off, the store counts as retired, and is found again by its identity.
        let lease = Lease::acquire(&self.folder, cancel)?;
        write_atomic(&self.folder.join(ROOT_FILE), root.as_os_str().as_encoded_bytes())?;
        remember_identity(&self.folder, root)?;
        drop(lease);
        let folder = store_folder(snapshot_dir, root);
        // An attempt to read may have left a lock there.
        if !Store::exists(&folder) && fs::remove_file(folder.join("lock")).is_ok() {
            let _ = fs::remove_dir(&folder);
        }
        fs::rename(&self.folder, &folder).at("move", &self.folder)
    }

    /// Returns the name that it has from now on.
    pub fn retire(&self, cancel: &Cancel) -> Result<String> {
        drop(Lease::acquire(&self.folder, cancel)?);
        let name = uuid::Uuid::new_v4().simple().to_string();
        fs::rename(&self.folder, self.folder.with_file_name(&name)).at("move", &self.folder).map(|()| name)
    }
}

#[derive(Default)]
struct Likeness {
    sampled: usize,
    present: usize,
    same: usize,
    /// The same, and no newer than the checkpoint: a move keeps times, and a clone does not.
    as_old: usize,
}

impl Likeness {
    /// As after a new clone, or on a disk whose inodes do not last. A store that holds no file has nothing to leak.
    fn is_same_project(&self) -> bool {
        self.same * 2 >= self.sampled || (self.same > 0 && self.present * 5 >= self.sampled * 4)
    }

    fn is_same_folder(&self) -> bool {
        self.as_old * 2 > self.sampled
    }
}

fn remember_identity(store: &Path, root: &Path) -> Result<()> {
    match Identity::of(root).filter(|now| Identity::stored_in(store) != Some(*now)) {
        Some(identity) => write_atomic(&store.join(IDENTITY_FILE), serde_json::json!(identity).to_string().as_bytes()),
        None => Ok(()),
    }
}

/// Held while stores change their names.
pub fn lock_names(snapshot_dir: &Path, cancel: &Cancel) -> Result<KernelLock> {
    KernelLock::acquire(&snapshot_dir.join("names.lock"), Duration::from_secs(600), cancel)
}

pub fn is_vacant(root: &Path) -> bool {
    fs::read_dir(root).is_ok_and(|mut entries| entries.next().is_none()) || !root.exists()
}

enum Change {
    Attach(Known, PathBuf),
    Retire(Known),
}

impl Workspace {
    /// Notes that the folder which is at the root now is the one that the store belongs to.
    pub(super) fn claim_root(&self) -> Result<()> {
        remember_identity(&self.folder, &self.root)
    }

    /// Gives this workspace the store that belongs to its folder, and takes away one that does not.
    ///
    /// An empty folder may be a deleted project's, to be restored. Only when work `begins` in it is it a new project.
    pub fn locate_store(&mut self, begins: bool) -> Result<()> {
        if self.next_change(begins).is_none() {
            return Ok(());
        }
        let Ok(_lock) = lock_names(&self.snapshot_dir, &self.cancel) else { return self.use_in_place(begins) };
        // The store of the old folder goes, and then that of the new one comes.
        for _ in 0..2 {
            let done = match self.next_change(begins) {
                Some(Change::Attach(known, root)) => known.attach(&self.snapshot_dir, &root, &self.cancel),
                Some(Change::Retire(known)) => known.retire(&self.cancel).map(|name| {
                    let message = format!(
                        "another project was at this path before, and its checkpoints are set apart; if it is this one, \
                         run: retake store attach {}",
                        &name[..8]
                    );
                    self.notice = Some(Warning { code: WORKSPACE_REPLACED, message });
                }),
                None => break,
            };
            if done.is_err() {
                return self.use_in_place(begins).and(if Store::exists(&self.folder) { Ok(()) } else { done });
            }
        }
        Ok(())
    }

    /// For stores that can only be read.
    fn use_in_place(&mut self, begins: bool) -> Result<()> {
        match self.next_change(begins) {
            Some(Change::Attach(known, root)) if root == self.root => self.folder = known.folder,
            Some(_) => self.folder = self.folder.with_extension("none"),
            None => {}
        }
        self.cancel.check()
    }

    fn next_change(&self, begins: bool) -> Option<Change> {
        let now = Identity::of(&self.root);
        let is_like =
            |known: &Known, test: fn(&Likeness) -> bool| known.likeness(&self.root, &self.cancel).map(|it| test(&it));
        if Store::exists(&self.folder) {
            let stored = Identity::stored_in(&self.folder);
            let known = Known { folder: self.folder.clone(), root: self.root.clone(), is_retired: false };
            if now.is_none() || stored == now {
                return None;
            }
            if let Some(renamed) =
                known.renamed_to().filter(|path| !Store::exists(&store_folder(&self.snapshot_dir, path)))
            {
                return Some(Change::Attach(known, renamed));
            }
            // Format 1 kept no identity, and its store stays with its path.
            let stays = stored.is_none()
                || (is_vacant(&self.root) && !begins)
                || is_like(&known, Likeness::is_same_project).unwrap_or(true);
            return (!stays).then_some(Change::Retire(known));
        }

        let mut others = Known::all(&self.snapshot_dir);
        others.sort_by_cached_key(|known| std::cmp::Reverse(known.last_used()));
        let is_moved_here = |known: &Known| {
            let has_left = known.is_retired || !known.has_root() || Identity::of(&known.root) != now;
            now.is_some_and(|now| now.born.is_some()) && Identity::stored_in(&known.folder) == now && has_left
        };
        let is_copied_here = |known: &Known| {
            let is_orphan = (known.is_retired || !known.has_root()) && known.renamed_to().is_none();
            is_orphan && is_like(known, Likeness::is_same_folder).unwrap_or(false)
        };
        let found = others.iter().position(is_moved_here).or_else(|| match is_vacant(&self.root) {
            true => others.iter().position(|known| known.root == self.root && !begins),
            false => others.iter().position(is_copied_here),
        });
        found.map(|index| Change::Attach(others.swap_remove(index), self.root.clone()))
    }
}
