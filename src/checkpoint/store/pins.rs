//! Keeps a record or a tree from every process's pruning. A pin is a locked file, so it ends with its process.

use std::collections::HashSet;
use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use super::Store;
use crate::error::{IoContext, Result};
use crate::fs::create_private_dir;
use crate::lock::KernelLock;

/// Released when dropped.
#[derive(Debug)]
pub struct Pin {
    path: PathBuf,
    lock: Option<KernelLock>,
}

impl Drop for Pin {
    fn drop(&mut self) {
        self.lock = None;
        let _ = fs::remove_file(&self.path);
    }
}

impl Store<'_> {
    /// `what` is the id of a checkpoint or of a tree.
    pub fn pin(&self, what: &str) -> Result<Pin> {
        // Whoever can only read the store cannot keep its owner from pruning.
        if self.is_read_only() {
            return Ok(Pin {
                path: PathBuf::new(),
                lock: None,
            });
        }
        let folder = self.folder.join("pins");
        create_private_dir(&folder)?;
        let path = folder.join(format!("{}.{}", hex::encode(what), uuid::Uuid::new_v4().simple()));
        Ok(Pin {
            lock: KernelLock::try_acquire(&path)?,
            path,
        })
    }

    /// What living processes have pinned. The pins of dead ones are removed.
    pub fn pinned(&self) -> Result<HashSet<String>> {
        let folder = self.folder.join("pins");
        let mut pinned = HashSet::new();
        let entries = match fs::read_dir(&folder) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(pinned),
            entries => entries.at("list", &folder)?,
        };
        for entry in entries {
            let path = entry.at("list", &folder)?.path();
            match KernelLock::try_acquire(&path)? {
                // The lock was free, so its process has ended. Dropping the pin removes its file.
                Some(lock) => drop(Pin { path, lock: Some(lock) }),
                None => {
                    let what = path
                        .file_stem()
                        .and_then(|stem| String::from_utf8(hex::decode(stem.as_encoded_bytes()).ok()?).ok());
                    if let Some(what) = what {
                        pinned.insert(what);
                    }
                }
            }
        }
        Ok(pinned)
    }
}
