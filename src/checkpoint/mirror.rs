//! Keeps a scratch folder equal to one tree after another, for commands to run in.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use super::Workspace;
use super::restore::digest_of;
use super::store::Store;
use super::tree::{Digest, Node, Tree, UNKNOWN_MODE, pair};
use crate::error::{Error, IoContext, Result};
use crate::fs::{FileKind, Folder, RelPath, Stat};

/// A folder of ours; unlike a restore, a sync deletes. What no tree held, such as a build cache, stays.
pub struct Mirror {
    folder: PathBuf,
    held: Option<Arc<Tree>>,
    /// Each file as we left it.
    written: HashMap<RelPath, (Stat, Digest)>,
}

impl Mirror {
    /// The folder is made if need be.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), held: None, written: HashMap::new() }
    }

    /// Rewrites what differs from the last tree or was modified since, and returns how many files and links that was.
    pub fn sync(&mut self, workspace: &Workspace, tree: Digest) -> Result<u64> {
        let root =
            std::fs::create_dir_all(&self.folder).and_then(|()| Folder::open(&self.folder)).at("open", &self.folder)?;
        workspace.with_store(|store| {
            let (tree, before) = (store.tree(tree)?, std::mem::take(&mut self.written));
            let newest = before.values().map(|(stat, _)| stat.ctime).max().unwrap_or_default();
            let held = self.held.clone();
            let mut sync = Sync { workspace, store, mirror: self, before, newest, count: 0 };
            sync.folder(&root, &RelPath::default(), held.as_deref(), Some(&tree))?;
            let count = sync.count;
            self.held = Some(tree);
            Ok(count)
        })
    }
}

struct Sync<'a> {
    workspace: &'a Workspace,
    store: &'a Store<'a>,
    mirror: &'a mut Mirror,
    before: HashMap<RelPath, (Stat, Digest)>,
    /// A file written in this clock tick could have been modified with no change to its stat.
    newest: i64,
    count: u64,
}

impl Sync<'_> {
    fn folder(&mut self, folder: &Folder, path: &RelPath, held: Option<&Tree>, wanted: Option<&Tree>) -> Result<()> {
        let is_held = |node: &&Node| !matches!(node, Node::Skipped { .. });
        for (name, held, wanted) in pair(held, wanted) {
            self.workspace.cancel.check()?;
            let path = path.join(name);
            let place = self.mirror.folder.join(path.native());
            let failed = |cause: io::Error| Error::io("write", &place, &cause);
            match (held.filter(is_held), wanted.filter(is_held)) {
                (None, None) => {}
                // Caches go with their folder: Python would import a package from a folder that held only those.
                (Some(_), None) => folder.remove_all(name).map_err(failed)?,
                (_, Some(Node::Folder { mode, tree })) => {
                    let child = open_or_make(folder, name).map_err(failed)?;
                    self.folder(&child, &path, held.and_then(Node::tree), Some(tree))?;
                    child.set_mode(if *mode == UNKNOWN_MODE { 0o755 } else { mode | 0o700 }).map_err(failed)?;
                }
                (_, Some(Node::Link { target })) if folder.read_link(name).ok().as_ref() != Some(target) => {
                    folder.remove_all(name).and_then(|()| folder.create_link(name, target)).map_err(failed)?;
                    self.count += 1;
                }
                (_, Some(&Node::File { mode, digest, .. })) => {
                    if !self.is_current(folder, name, &path, mode, digest) {
                        let mut file =
                            folder.remove_all(name).and_then(|()| folder.create_file(name)).map_err(failed)?;
                        self.store.stream(digest, |bytes| file.write_all(bytes).map_err(failed))?;
                        Folder::set_file_mode(&file, mode).map_err(failed)?;
                        self.count += 1;
                    }
                    self.mirror.written.insert(path, (folder.stat(name).map_err(failed)?, digest));
                }
                (_, Some(_)) => {}
            }
        }
        Ok(())
    }

    fn is_current(&self, folder: &Folder, name: &[u8], path: &RelPath, mode: u16, digest: Digest) -> bool {
        let Some(stat) = folder.stat(name).ok().filter(|stat| stat.kind == FileKind::File && stat.mode == mode) else {
            return false;
        };
        match self.before.get(path) {
            Some((known, held)) if *known == stat && stat.ctime < self.newest => *held == digest,
            _ => folder.open_file(name).and_then(|(file, _)| digest_of(file)).is_ok_and(|found| found == digest),
        }
    }
}

fn open_or_make(parent: &Folder, name: &[u8]) -> io::Result<Folder> {
    if parent.find(name)?.is_some_and(|stat| stat.kind != FileKind::Folder) {
        parent.remove_file(name)?;
    }
    let folder = parent.ensure_child(name, 0o700)?;
    folder.set_mode(0o700).map(|()| folder)
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;

    use super::*;
    use crate::cancel::Cancel;
    use crate::checkpoint::{DiffOptions, Settings};

    #[test]
    fn a_mirror_follows_pinned_trees_and_repairs_what_a_command_changed() {
        let outer = tempfile::tempdir().unwrap();
        let [root, store, scratch] = ["root", "store", "scratch"].map(|name| outer.path().join(name));
        fs::create_dir_all(root.join("old")).unwrap();
        ["same", "edited", "spoiled", "old/gone"].iter().for_each(|name| fs::write(root.join(name), "1").unwrap());
        let workspace = Workspace::open(&root, Some(&store), Settings::default(), &Cancel::default()).unwrap();
        let first = workspace.pin_workspace().unwrap();
        fs::write(root.join("edited"), "2").unwrap();
        fs::remove_dir_all(root.join("old")).unwrap();
        let second = workspace.pin_workspace().unwrap();
        workspace.prune(&[]).unwrap();
        assert_eq!(workspace.diff_trees(first.tree, second.tree, &DiffOptions::default()).unwrap().files.len(), 2);

        let mut mirror = Mirror::new(&scratch);
        assert_eq!(mirror.sync(&workspace, first.tree).unwrap(), 4);
        ["spoiled", "cache"].iter().for_each(|name| fs::write(scratch.join(name), "x").unwrap());
        assert_eq!(mirror.sync(&workspace, second.tree).unwrap(), 2);
        let read = |name| fs::read_to_string(scratch.join(name)).unwrap_or_default();
        assert_eq!(["same", "edited", "spoiled", "cache", "old/gone"].map(read), ["1", "2", "1", "x", ""]);
    }
}
