//! Finds, before the first write, whatever would stop a restore halfway.

use std::path::Path;

use super::plan::{Step, Steps};
use crate::checkpoint::Workspace;
use crate::checkpoint::store::Store;
use crate::checkpoint::tree::Node;
use crate::error::{Code, Error, IoContext, Result};
use crate::fs::{Folder, native_path};
use crate::wording;

const BLOCK: u64 = 4096;

pub struct Preflight<'a> {
    workspace: &'a Workspace,
    store: &'a Store<'a>,
    /// How much more the workspace takes after the steps so far, and the most that it takes on the way.
    growth: i64,
    peak: i64,
}

impl<'a> Preflight<'a> {
    pub fn run(workspace: &'a Workspace, store: &'a Store, steps: &Steps) -> Result<()> {
        let path = &workspace.root;
        let root = if path.exists() {
            Some(Folder::open(path).at("open the workspace", path)?)
        } else {
            None
        };
        let mut preflight = Self {
            workspace,
            store,
            growth: 0,
            peak: 0,
        };
        preflight.folder(root.as_ref(), path, steps)?;
        match root.and_then(|root| root.free_bytes()) {
            Some(free) if free < preflight.peak as u64 => {
                let [needed, free] = [preflight.peak as u64, free].map(wording::bytes);
                let message = format!(
                    "the restore needs {needed} in {}, which has {free}; free some space",
                    path.display()
                );
                Err(Error::new(Code::DiskFull, message))
            }
            _ => Ok(()),
        }
    }

    /// `folder` is `None` if the restore will make it.
    fn folder(&mut self, folder: Option<&Folder>, path: &Path, steps: &Steps) -> Result<()> {
        if let Some(folder) = folder
            && changes_entries(steps)
        {
            folder.check_writable().at("write in", path)?;
        }
        for (name, step) in steps {
            self.workspace.cancel.check()?;
            match step {
                Step::Write { node, found } => {
                    self.grow(self.check_content(Some(node))?);
                    self.growth -= self.check_content(*found)?;
                }
                Step::Remove { found } => self.growth -= self.check_content(Some(found))?,
                Step::Enter { missing, mode, steps } => {
                    let path = path.join(native_path(name));
                    let child = match folder {
                        Some(folder) if !missing => Some(folder.child(name).at("open", &path)?),
                        _ => None,
                    };
                    if let Some(child) = &child
                        && mode.is_some()
                    {
                        child.check_writable().at("change the mode of", &path)?;
                    }
                    self.grow(if *missing { BLOCK as i64 } else { 0 });
                    self.folder(child.as_ref(), &path, steps)?;
                }
                Step::SetAside | Step::RemoveIfEmpty => {}
            }
        }
        Ok(())
    }

    fn grow(&mut self, bytes: i64) {
        self.growth += bytes;
        self.peak = self.peak.max(self.growth);
    }

    /// Reads back the stored copy of a file, be it the target's or the guard's, and returns its size on disk.
    fn check_content(&self, node: Option<&Node>) -> Result<i64> {
        let Some(Node::File { digest, size, .. }) = node else {
            return Ok(0);
        };
        self.store.stream(*digest, |_| Ok(()))?;
        Ok(size.next_multiple_of(BLOCK) as i64)
    }
}

/// Whether the steps add or remove entries of their own folder.
pub fn changes_entries(steps: &Steps) -> bool {
    steps
        .iter()
        .any(|(_, step)| !matches!(step, Step::Enter { missing: false, .. }))
}
