//! Scans only the folders that may have changed since the last scan. A folder is walked again if
//!
//! - an event names it or a folder below it;
//! - it holds what can change without an event: a repository, a mount, a file with several names, a file that is
//!   open for writing, or a folder that was left out on evidence;
//! - the rules for it are others: ignore files, what git tracks, or the paths that write tools have named.
//!
//! When the events may not tell everything, every folder is.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::ErrorKind;
use std::mem::take;
use std::path::Path;

use super::cache::is_settled;
use super::guide::{FileId, Guide};
use super::known::Known;
use super::{Notes, Outline, Reach, Scan, open_root};
use crate::checkpoint::Workspace;
use crate::checkpoint::store::Store;
use crate::error::Result;
use crate::fs::{
    FileKind, Folder, Mount, RelPath, Stat, WatchId, Watches, holders_below, mapped_below, may_have_writer,
    mounts_around,
};

/// How many files are held open at once, to be asked whether they have a writer.
const OPEN_AT_ONCE: usize = 32;

pub struct Watcher {
    watches: Watches,
    pub known: Known,
    paths: HashMap<WatchId, RelPath>,
    /// The folders that every scan walks.
    unannounced: Vec<RelPath>,
    /// Files that a program may have open for writing, and so may write through `mmap` at any time.
    open_files: HashSet<RelPath>,
    /// Files with several names, all of whose folders are in `unannounced`.
    hard_linked: HashSet<FileId>,
    mounts: Option<Vec<Mount>>,
    /// Some folder has no watch, so this watcher is of no further use.
    pub has_failed: bool,
    /// How many folders the last scan walked.
    #[cfg(all(test, target_os = "linux"))]
    pub walked: usize,
}

impl Watcher {
    pub fn new(watches: Watches) -> Self {
        Self {
            watches,
            known: Known::default(),
            paths: HashMap::new(),
            unannounced: Vec::new(),
            open_files: HashSet::new(),
            hard_linked: HashSet::new(),
            mounts: None,
            has_failed: false,
            #[cfg(all(test, target_os = "linux"))]
            walked: 0,
        }
    }

    #[cfg(all(test, target_os = "linux"))]
    pub fn folder_count(&self) -> usize {
        self.paths.len()
    }

    /// Unless `may_spare`, it walks every folder. After an error the watcher must be dropped, since events are lost.
    pub fn scan(&mut self, workspace: &Workspace, store: &Store, reach: Reach, may_spare: bool) -> Result<Outline> {
        let (root, named, start) = (open_root(workspace)?, store.named()?, store.clock()?);
        let changed = self.changed_folders(&root, &workspace.root, &named);
        let guide = Guide::new(Some(&self.watches), &self.known, changed.filter(|_| may_spare), start);
        let (tree, mut notes) = Scan::guided(workspace, reach, &named, &guide)?.run(&root, store, start)?;

        // Making a hard link is not announced to the folder of the file's first name, which could be any.
        let is_known = |file: &Stat| self.hard_linked.contains(&FileId::of(file));
        let has_missed_link = guide.spares_folders() && !notes.hard_linked.iter().all(is_known);
        // If the link was made during the walk, that folder may have been passed before.
        let found_under_all_names = notes
            .hard_linked
            .iter()
            .filter(|file| is_known(file) || is_settled(file, &start));
        self.hard_linked = found_under_all_names.map(FileId::of).collect();
        let is_whole = !guide.spares_folders();
        let added = guide.into_watches();
        self.has_failed |= added.is_none();
        self.remember(store, &mut notes, added.unwrap_or_default())?;
        if has_missed_link {
            return self.scan(workspace, store, reach, false);
        }
        if is_whole && !self.has_failed {
            self.open_files.extend(holders_below(&workspace.root).into_keys());
            self.open_files.extend(mapped_below(&workspace.root));
        }
        Ok(Outline {
            tree,
            warnings: notes.warnings,
        })
    }

    /// `None` if it could be any.
    fn changed_folders(&mut self, root: &Folder, root_path: &Path, named: &[Vec<u8>]) -> Option<Vec<RelPath>> {
        let mut files: Vec<RelPath> = self.open_files.iter().cloned().collect();
        self.find_open_files(root);
        files.extend(self.open_files.iter().cloned());
        // After the search for writers, so that one who has left during it is known by the event of that.
        let announced = self.watches.take_changed();

        let mut folders = take(&mut self.unannounced);
        folders.extend(self.known.replace_named(named));

        let earlier_mounts = std::mem::replace(&mut self.mounts, mounts_around(root_path));
        let mounts = self.mounts.as_ref().filter(|_| self.mounts == earlier_mounts)?;
        // A file that is mounted here is written under another name.
        files.extend(
            mounts
                .iter()
                .filter_map(|mount| RelPath::below(root_path, &mount.point)),
        );

        folders.extend(announced?.iter().filter_map(|watch| self.paths.get(watch)).cloned());
        folders.extend(files.iter().map(|file| file.split().0));
        Some(folders)
    }

    /// Adds the files that have been opened to `open_files`, and keeps those that may have a writer.
    fn find_open_files(&mut self, root: &Folder) {
        let mut suspects = take(&mut self.open_files);
        for (watch, name) in self.watches.take_opened() {
            suspects.extend(self.paths.get(&watch).map(|folder| folder.join(&name)));
        }
        for batch in Vec::from_iter(suspects).chunks(OPEN_AT_ONCE) {
            let mut opened = Vec::new();
            for path in batch {
                let (folder, name) = path.split();
                let Some(watch) = self.known.visits.get(&folder).and_then(|visit| visit.walked.watch) else {
                    continue;
                };
                match root.descend(&folder).and_then(|folder| open_if_plain(&folder, name)) {
                    Ok(file) => opened.push((path, file, (watch, name))),
                    Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::InvalidInput) => {}
                    Err(_) => drop(self.open_files.insert(path.clone())),
                }
            }
            // Our own opening was announced too. Whoever else has opened one by now is found by the question below.
            self.watches.forget_opened(opened.iter().map(|(_, _, entry)| *entry));
            for (path, file, _) in opened {
                if may_have_writer(&file) {
                    self.open_files.insert(path.clone());
                }
            }
        }
    }

    /// Takes in a scan that has set `watches`, and releases those that no folder needs any more.
    fn remember(&mut self, store: &Store, notes: &mut Notes, mut watches: Vec<WatchId>) -> Result<()> {
        #[cfg(all(test, target_os = "linux"))]
        {
            self.walked = notes.visits.len();
        }
        let mut watched = Vec::new();
        for (path, visit) in &notes.visits {
            watched.extend(visit.walked.watch.map(|watch| (watch, path.clone())));
            if visit.walked.may_change_unannounced {
                self.unannounced.push(path.clone());
            }
        }
        for watch in self
            .known
            .learn(store, notes)?
            .iter()
            .filter_map(|visit| visit.walked.watch)
        {
            self.paths.remove(&watch);
            watches.push(watch);
        }
        for (watch, path) in watched {
            // A folder that is mounted twice, or was moved during the walk, has one watch for two paths.
            self.has_failed |= self.paths.insert(watch, path).is_some();
        }
        for watch in watches.into_iter().filter(|watch| !self.paths.contains_key(watch)) {
            self.watches.remove(watch);
        }
        Ok(())
    }
}

/// Opening a named pipe would wake a program that waits to write to it.
fn open_if_plain(folder: &Folder, name: &[u8]) -> std::io::Result<File> {
    if folder.stat(name)?.kind != FileKind::File {
        return Err(ErrorKind::InvalidInput.into());
    }
    Ok(folder.open_file(name)?.0)
}
