//! Keeps a scratch folder equal to one tree after another, for commands to run in.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::Workspace;
use super::restore::digest_of;
use super::store::Store;
use super::tree::{Node, ObjectId, Skipped, Tree, UNKNOWN_MODE};
use crate::error::{Error, IoContext, Result};
use crate::fs::{FileKind, Folder, RelPath, Stat, native_path, real_path};

const COMPILED_EXTENSIONS: [&str; 9] = ["o", "obj", "a", "lib", "so", "dylib", "dll", "exe", "class"];
/// In 2001, which every file system and archive format can hold.
const LONG_AGO: Duration = Duration::from_secs(1_000_000_000);

/// A folder of ours. Unlike a restore, a sync deletes all that the tree does not hold.
pub struct Mirror {
    folder: PathBuf,
    omitted: Vec<RelPath>,
    is_for_commands: bool,
    skipped: Vec<Skipped>,
    /// Each file as we left it.
    written: HashMap<RelPath, (Stat, ObjectId)>,
}

impl Mirror {
    /// The folder is made if need be.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            omitted: Vec::new(),
            is_for_commands: false,
            skipped: Vec::new(),
            written: HashMap::new(),
        }
    }

    /// Links are redirected for the new place, compiled files look out of date, and `omitted` paths are for the caller to fill.
    pub fn for_commands(folder: impl Into<PathBuf>, omitted: Vec<RelPath>) -> Self {
        Self {
            omitted,
            is_for_commands: true,
            ..Self::new(folder)
        }
    }

    /// What the last tree did not hold.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    /// Rewrites what differs from the last tree or was modified since, and returns how many files and links that was.
    pub fn sync(&mut self, workspace: &Workspace, tree: ObjectId) -> Result<u64> {
        let root = std::fs::create_dir_all(&self.folder)
            .and_then(|()| Folder::open(&self.folder))
            .at("open", &self.folder)?;
        workspace.with_store(|store| {
            let (tree, before) = (store.tree(tree)?, std::mem::take(&mut self.written));
            let newest = before.values().map(|(stat, _)| stat.ctime).max().unwrap_or_default();
            self.skipped = tree.skipped(&RelPath::default());
            let mut sync = Sync {
                workspace,
                store,
                mirror: self,
                before,
                newest,
                count: 0,
            };
            sync.folder(&root, &RelPath::default(), &tree)?;
            Ok(sync.count)
        })
    }
}

struct Sync<'a> {
    workspace: &'a Workspace,
    store: &'a Store<'a>,
    mirror: &'a mut Mirror,
    before: HashMap<RelPath, (Stat, ObjectId)>,
    /// The latest ctime in `before`. A file written in that clock tick could have been modified with no change to its
    /// stat, so it is hashed again.
    newest: i64,
    count: u64,
}

impl Sync<'_> {
    fn folder(&mut self, folder: &Folder, path: &RelPath, wanted: &Tree) -> Result<()> {
        // Remove all that another tree or a command left, even in ignored folders: it could affect the next command.
        let here = self.mirror.folder.join(path.native());
        for name in folder.names().at("list", &here)? {
            if matches!(wanted.get(&name), None | Some(Node::Skipped { .. }))
                || self.mirror.omitted.contains(&path.join(&name))
            {
                folder.remove_all(&name).at("remove", here.join(native_path(&name)))?;
            }
        }
        for (name, node) in &wanted.entries {
            self.workspace.cancel.check()?;
            let path = path.join(name);
            let place = self.mirror.folder.join(path.native());
            let failed = |cause: io::Error| Error::io("write", &place, &cause);
            match node {
                _ if self.mirror.omitted.contains(&path) => {}
                Node::Skipped { .. } => {}
                Node::Folder { mode, tree } => {
                    let child = open_or_make(folder, name).map_err(failed)?;
                    self.folder(&child, &path, tree)?;
                    child
                        .set_mode(if *mode == UNKNOWN_MODE { 0o755 } else { mode | 0o700 })
                        .map_err(failed)?;
                }
                Node::Link { target } => {
                    let mut target = target.clone();
                    if self.mirror.is_for_commands
                        && let Some(redirected) = self.redirect(&path, &native_path(&target))
                    {
                        target = redirected.into_os_string().into_encoded_bytes();
                    }
                    if folder.read_link(name).ok().as_ref() != Some(&target) {
                        folder
                            .remove_all(name)
                            .and_then(|()| folder.create_link(name, &target))
                            .map_err(failed)?;
                        self.count += 1;
                    }
                }
                &Node::File { mode, digest, .. } => {
                    if !self.is_current(folder, name, &path, mode, digest) {
                        self.write(folder, &path, mode, digest)?;
                        self.count += 1;
                    }
                    self.mirror
                        .written
                        .insert(path, (folder.stat(name).map_err(failed)?, digest));
                }
            }
        }
        Ok(())
    }

    fn write(&self, folder: &Folder, path: &RelPath, mode: u16, digest: ObjectId) -> Result<()> {
        let (name, place) = (path.split().1, self.mirror.folder.join(path.native()));
        let failed = |cause: io::Error| Error::io("write", &place, &cause);
        let mut file = folder
            .remove_all(name)
            .and_then(|()| folder.create_file(name))
            .map_err(failed)?;
        let mut is_compiled = place
            .extension()
            .is_some_and(|found| COMPILED_EXTENSIONS.iter().any(|known| found == *known));
        self.store.stream(digest, |bytes| {
            is_compiled |= mode & 0o100 != 0 && bytes.contains(&0);
            file.write_all(bytes).map_err(failed)
        })?;
        // A checkpoint keeps no times. With a fresh one, `make` would trust what was built before the last edit.
        if is_compiled && self.mirror.is_for_commands {
            file.set_modified(SystemTime::UNIX_EPOCH + LONG_AGO).map_err(failed)?;
        }
        Folder::set_file_mode(&file, mode).map_err(failed)
    }

    /// A new target for a link that would reach the real workspace from here, or whose relative target outside
    /// the workspace would no longer resolve.
    fn redirect(&self, link: &RelPath, target: &Path) -> Option<PathBuf> {
        let (root, parent) = (&self.workspace.root, link.split().0);
        let stays_inside = target
            .components()
            .try_fold(parent.names().count(), |depth, part| match part {
                Component::Normal(_) => Some(depth + 1),
                Component::CurDir => Some(depth),
                Component::ParentDir => depth.checked_sub(1),
                Component::Prefix(_) | Component::RootDir => None,
            });
        if stays_inside.is_some() {
            return None;
        }
        let place = root.join(parent.native()).join(target);
        let real = real_path(&place).unwrap_or_else(|_| place.clone());
        match RelPath::below(root, &place).or_else(|| RelPath::below(root, &real)) {
            Some(within) => Some(self.mirror.folder.join(within.native())),
            None => (target.is_relative() && !root.starts_with(&real)).then_some(real),
        }
    }

    fn is_current(&self, folder: &Folder, name: &[u8], path: &RelPath, mode: u16, digest: ObjectId) -> bool {
        let Some(stat) = folder
            .stat(name)
            .ok()
            .filter(|stat| stat.kind == FileKind::File && stat.mode == mode)
        else {
            return false;
        };
        match self.before.get(path) {
            Some((known, held)) if *known == stat && stat.ctime < self.newest => *held == digest,
            _ => folder
                .open_file(name)
                .and_then(|(file, _)| digest_of(file))
                .is_ok_and(|found| found == digest),
        }
    }
}

fn open_or_make(parent: &Folder, name: &[u8]) -> io::Result<Folder> {
    if parent.find(name)?.is_some_and(|stat| stat.kind != FileKind::Folder) {
        parent.remove_file(name)?;
    }
    let folder = parent.ensure_child(name, 0o700)?;
    folder.set_mode(0o700)?;
    Ok(folder)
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
        ["same", "edited", "spoiled", "old/gone"]
            .iter()
            .for_each(|name| fs::write(root.join(name), "1").unwrap());
        fs::create_dir(root.join("dist")).unwrap();
        let settings = Settings {
            exclude_globs: vec!["dist".into()],
            ..Settings::default()
        };
        let workspace = Workspace::open(&root, Some(&store), settings, &Cancel::default()).unwrap();
        let first = workspace.pin_workspace().unwrap();
        fs::write(root.join("edited"), "2").unwrap();
        fs::remove_dir_all(root.join("old")).unwrap();
        let second = workspace.pin_workspace().unwrap();
        workspace.prune(&[], true).unwrap();
        assert_eq!(
            workspace
                .diff_trees(first.tree, second.tree, &DiffOptions::default())
                .unwrap()
                .files
                .len(),
            2
        );

        let mut mirror = Mirror::new(&scratch);
        assert_eq!(mirror.sync(&workspace, first.tree).unwrap(), 4);
        fs::create_dir(scratch.join("dist")).unwrap();
        ["spoiled", "litter", "dist/cache"]
            .iter()
            .for_each(|name| fs::write(scratch.join(name), "x").unwrap());
        assert_eq!(mirror.sync(&workspace, second.tree).unwrap(), 2);
        let read = |name| fs::read_to_string(scratch.join(name)).unwrap_or_default();
        assert_eq!(
            ["same", "edited", "spoiled", "litter", "dist/cache", "old/gone"].map(read),
            ["1", "2", "1", "", "", ""]
        );
    }
}
