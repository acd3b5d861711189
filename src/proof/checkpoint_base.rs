//! A checkpoint as the state without the fix.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use super::split::leftovers;
use super::store::ProofStore;
use crate::cancel::Cancel;
use crate::checkpoint::Missing;
use crate::checkpoint::{Detail, DiffOptions, Mirror, Settings, Workspace};
use crate::error::{Code, Error, Result};
use crate::git::{Change, Objects, to_path};

/// The checkout's tree with every change since the checkpoint undone. What a checkpoint skips stays as it is now.
pub fn tree_at(store: &ProofStore, objects: &Objects, id: &str, folder: &Path, cancel: &Cancel) -> Result<String> {
    let top = &store.repository.top;
    let (workspace, id) = find(store, id, cancel)?;
    let within = workspace.root().strip_prefix(top).unwrap_or(Path::new(""));
    let pinned = workspace.pin_checkpoint(&id)?;
    Mirror::new(folder.join(within)).sync(&workspace, pinned.tree)?;
    let diff = workspace.diff(
        &id,
        None,
        &DiffOptions {
            files: None,
            detail: Detail::Names,
        },
    )?;
    let changed: HashSet<_> = diff.files.iter().map(|file| within.join(file.path.native())).collect();

    let now = objects.snapshot(&leftovers())?.tree;
    let then = objects.snapshot_folder(&store.repository, folder, &leftovers())?;
    let is_undone = |change: &Change| {
        let path = to_path(&change.path);
        let is_ignored = change.old.is_none() && fs::symlink_metadata(top.join(&path)).is_ok_and(|now| !now.is_dir());
        changed.contains(&path) && !is_ignored
    };
    let undone = objects.changes(&now, &then)?.into_iter().filter(is_undone);
    objects.edit(
        &now,
        &undone.map(|change| (change.path, change.new)).collect::<Vec<_>>(),
    )
}

/// The workspace or a folder above it in its checkout, whichever has the checkpoint, and the checkpoint's full id.
fn find(store: &ProofStore, id: &str, cancel: &Cancel) -> Result<(Workspace, String)> {
    for root in store
        .workspace
        .ancestors()
        .take_while(|root| root.starts_with(&store.repository.top))
    {
        for folder in &store.checkpoint_dirs {
            let workspace = Workspace::open(root, folder.as_deref(), Settings::default(), cancel)?;
            match workspace.find(id, None) {
                Err(error) if error.is::<Missing>() => {}
                found => return found.map(|record| (workspace, record.id)),
            }
        }
    }
    let message = format!(
        "base: {} has no checkpoint {id:?}; list them and give one's id",
        store.workspace.display()
    );
    Err(Error::new(Code::NotFound, message))
}
