//! Which store belongs to a folder.
//!
//! A store is named after its workspace's path, and remembers which folder that was. When the folder moves, the store
//! follows it. When another project takes the path, the store is retired: it gets a random name, and keeps its `root`.
//! A folder that only looks like a store's own gets a copy, so that a wrong guess takes nothing from anyone.

use std::fs;
use std::path::{Path, PathBuf};

use super::Workspace;
use super::identity::{Identity, Likeness, Owner};
use super::lookup;
use super::record::Warning;
use super::store::{DATABASE, LOCK_PATIENCE, Lease, ROOT_FILE, Store};
use super::tree::ObjectId;
use crate::cancel::Cancel;
use crate::error::{Code, IoContext, Result};
use crate::fs::{create_private_dir, hand_to_owner, native_path, real_path, write_atomic};
use crate::lock::KernelLock;

pub const STORES: &str = "workspaces";

pub fn store_folder(snapshot_dir: &Path, root: &Path) -> PathBuf {
    snapshot_dir
        .join(STORES)
        .join(&ObjectId::of(root.as_os_str().as_encoded_bytes()).to_string()[..32])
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
            let (folder, root) = (
                entry.path(),
                native_path(&fs::read(entry.path().join(ROOT_FILE)).ok()?).into_owned(),
            );
            Some(Self {
                is_retired: store_folder(snapshot_dir, &root) != folder,
                folder,
                root,
            })
        };
        fs::read_dir(snapshot_dir.join(STORES))
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(known)
            .collect()
    }

    /// The name of its folder, by which the user picks it.
    pub fn id(&self) -> String {
        self.folder
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }

    /// Where its folder is now, if it was renamed within its parent or has left a link behind.
    pub fn renamed_to(&self) -> Option<PathBuf> {
        let identity = Owner::of(&self.folder)
            .map(|owner| owner.folder)
            .filter(|identity| identity.is_unique())?;
        let siblings = fs::read_dir(self.root.parent()?).ok()?.flatten();
        let folders = siblings.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        let mut paths = real_path(&self.root)
            .into_iter()
            .chain(folders.map(|entry| entry.path()));
        paths.find(|path| *path != self.root && Identity::of(path) == Some(identity))
    }

    /// Whether a folder is still at its path, and not through a link.
    pub fn has_root(&self) -> bool {
        self.root.symlink_metadata().is_ok_and(|found| found.is_dir())
    }

    pub fn last_used(&self) -> Option<std::time::SystemTime> {
        self.folder
            .join(DATABASE)
            .metadata()
            .and_then(|found| found.modified())
            .ok()
    }

    fn read<T>(&self, cancel: &Cancel, read: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        read(&Store::open(&Lease::acquire(&self.folder, cancel)?, &self.root)?)
    }

    /// Gives `root`, which must have no store, a copy of this one.
    fn copy_for(&self, snapshot_dir: &Path, root: &Path, cancel: &Cancel) -> Result<()> {
        let folder = self.folder.with_file_name(uuid::Uuid::new_v4().simple().to_string());
        create_private_dir(&folder)?;
        let database = folder.join(DATABASE);
        let copied = self.read(cancel, |_| {
            fs::copy(self.folder.join(DATABASE), &database).at("write", &database)
        });
        if let Err(cause) = copied {
            let _ = fs::remove_dir_all(&folder);
            return Err(cause);
        }
        hand_to_owner(&database);
        Self {
            folder,
            root: root.into(),
            is_retired: true,
        }
        .attach(snapshot_dir, root, cancel)
    }

    /// Makes it the store of `root`, which must have none.
    pub fn attach(&self, snapshot_dir: &Path, root: &Path, cancel: &Cancel) -> Result<()> {
        // If the rename is cut off, the store counts as retired, and is found again by its identity.
        let lease = Lease::acquire(&self.folder, cancel)?;
        write_atomic(&self.folder.join(ROOT_FILE), root.as_os_str().as_encoded_bytes())?;
        Owner::remember(&self.folder, root)?;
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
        fs::rename(&self.folder, self.folder.with_file_name(&name)).at("move", &self.folder)?;
        Ok(name)
    }
}

/// Held while stores change their names.
pub fn lock_names(snapshot_dir: &Path, cancel: &Cancel) -> Result<KernelLock> {
    KernelLock::acquire(&snapshot_dir.join("names.lock"), LOCK_PATIENCE, cancel)
}

pub fn is_vacant(root: &Path) -> bool {
    fs::read_dir(root).is_ok_and(|mut entries| entries.next().is_none()) || !root.exists()
}

enum Change {
    Attach(Known, PathBuf),
    Copy(Known),
    Retire(Known),
}

impl Workspace {
    /// Notes that the folder which is at the root now is the one that the store belongs to.
    pub(super) fn claim_root(&self) -> Result<()> {
        Owner::remember(&self.folder, &self.root)
    }

    /// Gives this workspace the store that belongs to its folder, and takes away one that does not.
    ///
    /// An empty folder may be a deleted project's, to be restored. Only when work `begins` in it is it a new project.
    pub fn locate_store(&mut self, begins: bool) -> Result<()> {
        if self.next_change(begins).is_none() {
            return Ok(());
        }
        let Ok(_lock) = lock_names(&self.snapshot_dir, &self.cancel) else {
            return self.use_in_place(begins);
        };
        // At most two changes: move the previous folder's store away, then bring in this folder's.
        for _ in 0..2 {
            let done = match self.next_change(begins) {
                Some(Change::Attach(known, root)) => known.attach(&self.snapshot_dir, &root, &self.cancel),
                Some(Change::Copy(known)) => known.copy_for(&self.snapshot_dir, &self.root, &self.cancel),
                Some(Change::Retire(known)) => self.retire_with_notice(&known),
                None => break,
            };
            if let Err(cause) = done {
                self.use_in_place(begins)?;
                if Store::exists(&self.folder) {
                    return Ok(());
                }
                return Err(cause);
            }
        }
        Ok(())
    }

    fn retire_with_notice(&mut self, known: &Known) -> Result<()> {
        let name = known.retire(&self.cancel)?;
        let message = format!(
            "another project was at this path before, and its checkpoints are set apart; if it is this one, \
             run: retake store attach {}",
            &name[..8]
        );
        self.notice = Some(Warning {
            code: Code::WorkspaceReplaced,
            message,
        });
        Ok(())
    }

    /// The short id of the retired store, of an earlier project at this path, that holds the checkpoint `id`.
    pub(super) fn retired_holder_of(&self, id: &str) -> Option<String> {
        let mut retired = Known::all(&self.snapshot_dir)
            .into_iter()
            .filter(|it| it.is_retired && it.root == self.root);
        let holder = retired.find(|it| {
            it.read(&self.cancel, |store| lookup::with_prefix(store.records()?, id))
                .is_ok()
        })?;
        Some(holder.id().chars().take(8).collect())
    }

    /// The fallback when stores cannot be renamed, as on a read-only disk: uses this folder's store where it lies,
    /// and points away from one that belongs to another folder.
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
        let is_like = |known: &Known, test: fn(&Likeness) -> bool| {
            known
                .read(&self.cancel, |store| Likeness::between(store, &self.root))
                .map(|likeness| test(&likeness))
        };
        if Store::exists(&self.folder) {
            let stored = Owner::of(&self.folder).map(|owner| owner.folder);
            let known = Known {
                folder: self.folder.clone(),
                root: self.root.clone(),
                is_retired: false,
            };
            if now.is_none() || stored == now {
                return None;
            }
            if let Some(renamed) = known
                .renamed_to()
                .filter(|path| !Store::exists(&store_folder(&self.snapshot_dir, path)))
            {
                return Some(Change::Attach(known, renamed));
            }
            // Store format 1 kept no identity, so such a store stays with its path.
            let stays = stored.is_none()
                || (is_vacant(&self.root) && !begins)
                || is_like(&known, Likeness::is_same_project).unwrap_or(true);
            if stays {
                return None;
            }
            return Some(Change::Retire(known));
        }

        let mut others = Known::all(&self.snapshot_dir);
        others.sort_by_cached_key(|known| std::cmp::Reverse(known.last_used()));
        let is_owner = |known: &Known, test: &dyn Fn(Owner, Identity) -> bool| {
            Owner::of(&known.folder)
                .zip(now)
                .is_some_and(|(owner, now)| now.is_unique() && test(owner, now))
        };
        let is_moved_here = |known: &Known| {
            let has_left = known.is_retired || !known.has_root() || Identity::of(&known.root) != now;
            has_left && is_owner(known, &|owner, now| owner.folder == now)
        };
        let is_deleted_here = |known: &Known| known.root == self.root && !begins && is_vacant(&self.root);
        if let Some(index) = others
            .iter()
            .position(is_moved_here)
            .or_else(|| others.iter().position(is_deleted_here))
        {
            return Some(Change::Attach(others.swap_remove(index), self.root.clone()));
        }

        let was_its_own = |known: &Known| is_owner(known, &|owner, now| owner.earlier.contains(&now));
        let is_copied_here = |known: &Known| {
            let is_orphan = (known.is_retired || !known.has_root()) && known.renamed_to().is_none();
            is_orphan && !is_vacant(&self.root) && is_like(known, Likeness::is_later_copy).unwrap_or(false)
        };
        let index = others
            .iter()
            .position(was_its_own)
            .or_else(|| others.iter().position(is_copied_here))?;
        Some(Change::Copy(others.swap_remove(index)))
    }
}
