//! The folder of one search. It goes when the search ends, or at the next search if its process was killed.

use std::fs;
use std::path::{Path, PathBuf};

use crate::checkpoint::Workspace;
use crate::error::Result;
use crate::fs::{create_private_dir, real_path};
use crate::lock::KernelLock;
use crate::scratch::{discard, remove_tree};

const PREFIX: &str = "retake-bisect-";
const SCRATCH: &str = "scratch";

pub struct SearchDir {
    folder: PathBuf,
    lock: Option<KernelLock>,
}

impl SearchDir {
    pub fn claim(workspace: &Workspace) -> Result<Self> {
        // From a copy inside the workspace, tools that look upwards would find the real files.
        let parent = match workspace.snapshot_dir().join("bisect") {
            inside if inside.starts_with(workspace.root()) => real_path(&std::env::temp_dir())?,
            parent => create_private_dir(&parent).map(|()| parent)?,
        };
        sweep(&parent);
        // The lock comes first, so a folder whose lock is free has no living owner.
        let search_dir = Self::lock(parent.join(format!("{PREFIX}{}", uuid::Uuid::new_v4().simple())))?;
        create_private_dir(&search_dir.folder).map(|()| search_dir)
    }

    fn lock(folder: PathBuf) -> Result<Self> {
        Ok(Self {
            lock: KernelLock::try_acquire(&folder.with_extension("lock"))?,
            folder,
        })
    }

    pub fn scratch(&self) -> PathBuf {
        self.folder.join(SCRATCH)
    }

    /// Out of a sandboxed command's reach.
    pub fn log(&self) -> PathBuf {
        self.folder.join("output.log")
    }
}

impl Drop for SearchDir {
    fn drop(&mut self) {
        // Whatever cannot be removed now is tried again by the next search.
        if self.lock.is_some()
            && discard(&self.scratch())
                .and_then(|()| remove_tree(&self.folder))
                .is_ok()
        {
            self.lock = None;
            let _ = fs::remove_file(self.folder.with_extension("lock"));
        }
    }
}

fn sweep(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(PREFIX) && entry.file_type().is_ok_and(|kind| kind.is_dir())
        {
            drop(SearchDir::lock(entry.path()));
        }
    }
}
