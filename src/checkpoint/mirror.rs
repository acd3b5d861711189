//! Keeps a scratch folder equal to one tree after another, for commands to run in.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use super::Workspace;
use super::restore::digest_of;
use super::store::Store;
use super::tree::{Digest, Node, Skipped, Tree, UNKNOWN_MODE};
use crate::error::{Error, IoContext, Result};
use crate::fs::{FileKind, Folder, RelPath, Stat, native_path, real_path};

/// A folder of ours; unlike a restore, a sync deletes. What lies where a tree skipped, such as a build cache, stays.
pub struct Mirror {
    folder: PathBuf,
    spared: Vec<RelPath>,
    aims_links: bool,
    held: Option<Arc<Tree>>,
    /// Each file as we left it.
    written: HashMap<RelPath, (Stat, Digest)>,
}

impl Mirror {
    /// The folder is made if need be.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), spared: Vec::new(), aims_links: false, held: None, written: HashMap::new() }
    }

    /// Links to full paths in the workspace lead into the mirror instead, and `spared` paths are left to the caller.
    pub fn for_commands(folder: impl Into<PathBuf>, spared: Vec<RelPath>) -> Self {
        Self { spared, aims_links: true, ..Self::new(folder) }
    }

    /// What the last tree did not hold.
    pub fn skipped(&self) -> Vec<Skipped> {
        self.held.iter().flat_map(|tree| tree.skipped(&RelPath::default())).collect()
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
            sync.folder(&root, &RelPath::default(), held.as_deref(), &tree)?;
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
    fn folder(&mut self, folder: &Folder, path: &RelPath, held: Option<&Tree>, wanted: &Tree) -> Result<()> {
        // Left by another tree or by a command; either could decide the next command's result.
        let here = self.mirror.folder.join(path.native());
        for name in folder.names().at("list", &here)? {
            if wanted.get(&name).is_none() && !self.mirror.spared.contains(&path.join(&name)) {
                folder.remove_all(&name).at("remove", here.join(native_path(&name)))?;
            }
        }
        for (name, node) in &wanted.entries {
            self.workspace.cancel.check()?;
            let (path, held) = (path.join(name), held.and_then(|held| held.get(name)));
            let place = self.mirror.folder.join(path.native());
            let failed = |cause: io::Error| Error::io("write", &place, &cause);
            match node {
                _ if self.mirror.spared.contains(&path) => {}
                Node::Skipped { .. } if matches!(held, Some(Node::Skipped { .. }) | None) => {}
                Node::Skipped { .. } => folder.remove_all(name).map_err(failed)?,
                Node::Folder { mode, tree } => {
                    let child = open_or_make(folder, name).map_err(failed)?;
                    self.folder(&child, &path, held.and_then(Node::tree), tree)?;
                    child.set_mode(if *mode == UNKNOWN_MODE { 0o755 } else { mode | 0o700 }).map_err(failed)?;
                }
                Node::Link { target } => {
                    let target = if self.mirror.aims_links { self.aim(target) } else { target.clone() };
                    if folder.read_link(name).ok().as_ref() != Some(&target) {
                        folder.remove_all(name).and_then(|()| folder.create_link(name, &target)).map_err(failed)?;
                        self.count += 1;
                    }
                }
                &Node::File { mode, digest, .. } => {
                    if !self.is_current(folder, name, &path, mode, digest) {
                        let mut file =
                            folder.remove_all(name).and_then(|()| folder.create_file(name)).map_err(failed)?;
                        self.store.stream(digest, |bytes| file.write_all(bytes).map_err(failed))?;
                        Folder::set_file_mode(&file, mode).map_err(failed)?;
                        self.count += 1;
                    }
                    self.mirror.written.insert(path, (folder.stat(name).map_err(failed)?, digest));
                }
            }
        }
        Ok(())
    }

    /// A link to a full path in the workspace would let a command read and write the real files.
    fn aim(&self, target: &[u8]) -> Vec<u8> {
        let written = native_path(target);
        let real = written.is_absolute().then(|| real_path(&written).ok()).flatten();
        let within = [Some(&*written), real.as_deref()]
            .into_iter()
            .flatten()
            .find_map(|path| path.strip_prefix(&self.workspace.root).ok());
        within
            .map_or_else(|| target.to_vec(), |path| self.mirror.folder.join(path).into_os_string().into_encoded_bytes())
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
        fs::create_dir(root.join("dist")).unwrap();
        let workspace = Workspace::open(&root, Some(&store), Settings::default(), &Cancel::default()).unwrap();
        let first = workspace.pin_workspace().unwrap();
        fs::write(root.join("edited"), "2").unwrap();
        fs::remove_dir_all(root.join("old")).unwrap();
        let second = workspace.pin_workspace().unwrap();
        workspace.prune(&[]).unwrap();
        assert_eq!(workspace.diff_trees(first.tree, second.tree, &DiffOptions::default()).unwrap().files.len(), 2);

        let mut mirror = Mirror::new(&scratch);
        assert_eq!(mirror.sync(&workspace, first.tree).unwrap(), 4);
        fs::create_dir(scratch.join("dist")).unwrap();
        ["spoiled", "litter", "dist/cache"].iter().for_each(|name| fs::write(scratch.join(name), "x").unwrap());
        assert_eq!(mirror.sync(&workspace, second.tree).unwrap(), 2);
        let read = |name| fs::read_to_string(scratch.join(name)).unwrap_or_default();
        assert_eq!(
            ["same", "edited", "spoiled", "litter", "dist/cache", "old/gone"].map(read),
            ["1", "2", "1", "", "x", ""]
        );
    }
}
