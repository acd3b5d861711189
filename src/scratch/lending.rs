//! Installed packages are lent as copies, so that nothing a command writes can reach the user's own.
//!
//! A large copy is put on a shelf afterwards. The next tree takes it from there, and copies only what differs.

use std::collections::HashSet;
use std::fs::{self, File, Metadata};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::files::{copy_missing, entries, is_absent, link, remove_tree};
use super::tree::Scratch;
use crate::cancel::Cancel;
use crate::error::{IoContext, Result};
use crate::fs::{create_private_dir, real_path};
use crate::json::Digest;

/// Fewer files are copied in about the time that it takes to compare them.
const FILES_WORTH_SHELVING: usize = 500;
/// A build tool that found these would take the other tree's outputs for its own.
const CACHES: [&str; 4] = [".cache", ".tmp", ".vite", ".vite-temp"];

#[derive(Debug)]
pub struct Loan {
    copy: PathBuf,
    shelved: PathBuf,
}

impl Scratch {
    pub(super) fn lend(&mut self, from: &Path, to: &Path, cancel: &Cancel) -> Result<()> {
        let from = real_path(from)?;
        // The project tracks some of it, and those files must stay as the tree has them.
        if !is_absent(to) {
            return copy_missing(&from, to, cancel, &|found, at| self.copy_link(found, at));
        }
        let place = self.shelf.join(
            Digest::of(from.as_os_str().as_encoded_bytes())
                .short()
                .replace(':', "-"),
        );
        let (shelved, stamp) = (place.join("files"), place.join("copied"));
        // It fails if there is none, or the shelf is on another disk.
        let _ = fs::rename(&shelved, to);
        let copied_at = fs::metadata(&stamp)
            .and_then(|found| found.modified())
            .unwrap_or(SystemTime::UNIX_EPOCH);
        let mut copier = Copier {
            scratch: self,
            root: &from,
            copy: to,
            copied_at,
            files: 0,
            cancel,
        };
        copier.folder(&from, to)?;
        if copier.files >= FILES_WORTH_SHELVING {
            create_private_dir(&place)?;
            fs::write(&stamp, "\n").at("write", &stamp)?;
            self.loans.push(Loan {
                copy: to.into(),
                shelved,
            });
        }
        Ok(())
    }

    /// Moves the large copies out of the tree, for the next one. A failure only makes that one slower.
    pub fn shelve_packages(&mut self) {
        for Loan { copy, shelved } in self.loans.drain(..) {
            // A command may have put a link to someone's own folder on the way.
            if real_path(&copy).is_ok_and(|real| real == copy) && remove_tree(&shelved).is_ok() {
                let _ = fs::rename(&copy, &shelved);
            }
        }
    }
}

struct Copier<'a> {
    scratch: &'a Scratch,
    root: &'a Path,
    copy: &'a Path,
    /// When the shelved copy was last made equal. A file that changed since, on either side, is copied again.
    copied_at: SystemTime,
    files: usize,
    cancel: &'a Cancel,
}

impl Copier<'_> {
    fn folder(&mut self, from: &Path, to: &Path) -> Result<()> {
        self.cancel.check()?;
        let mut wanted = entries(from)?;
        wanted.retain(|entry| from != self.root || !CACHES.iter().any(|name| entry.file_name() == *name));
        if fs::symlink_metadata(to).is_ok_and(|found| found.is_dir() && !found.permissions().readonly()) {
            let names: HashSet<_> = wanted.iter().map(|entry| entry.file_name()).collect();
            for stray in entries(to)?.iter().filter(|entry| !names.contains(&entry.file_name())) {
                remove(&stray.path())?;
            }
        } else {
            remove(to)?;
            fs::create_dir(to).at("create the folder", to)?;
        }
        for entry in wanted {
            let (source, target) = (entry.path(), to.join(entry.file_name()));
            let found = entry.metadata().at("read", &source)?;
            if found.is_dir() {
                self.folder(&source, &target)?;
            } else if found.is_symlink() {
                remove(&target)?;
                self.link(&source, &target)?;
            } else if found.is_file() {
                self.files += 1;
                if !self.is_same(&found, &target) {
                    remove(&target)?;
                    copy_with_time(&source, &target)?;
                }
            }
        }
        Ok(())
    }

    fn is_same(&self, source: &Metadata, target: &Path) -> bool {
        let Ok(copy) = fs::symlink_metadata(target) else {
            return false;
        };
        let is_untouched = [source, &copy]
            .into_iter()
            .all(|found| changed_at(found) < self.copied_at);
        copy.is_file() && is_untouched && source.len() == copy.len() && source.modified().ok() == copy.modified().ok()
    }

    fn link(&self, source: &Path, at: &Path) -> Result<()> {
        let written = fs::read_link(source).at("read the link", source)?;
        match real_path(source)?.strip_prefix(self.root) {
            Ok(_) if written.is_relative() => link(&written, at),
            Ok(within) => link(&self.copy.join(within), at),
            Err(_) => self.scratch.copy_link(source, at),
        }
    }
}

/// A program can set the time of a write, but not this one.
fn changed_at(found: &Metadata) -> SystemTime {
    #[cfg(unix)]
    let since_epoch = {
        use std::os::unix::fs::MetadataExt;
        Duration::new(found.ctime().unsigned_abs(), found.ctime_nsec() as u32)
    };
    #[cfg(not(unix))]
    let since_epoch = found
        .modified()
        .ok()
        .and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok())
        .unwrap_or(Duration::MAX / 4);
    SystemTime::UNIX_EPOCH
        .checked_add(since_epoch)
        .unwrap_or_else(SystemTime::now)
}

/// Whatever is there, if anything.
pub(super) fn remove(path: &Path) -> Result<()> {
    match fs::symlink_metadata(path) {
        Err(_) => Ok(()),
        Ok(found) if found.is_dir() || found.is_symlink() => remove_tree(path),
        Ok(_) => fs::remove_file(path).at("remove", path),
    }
}

/// Python's bytecode and Cargo's outputs count as fresh by their times.
pub(super) fn copy_with_time(from: &Path, to: &Path) -> Result<()> {
    let copy = || {
        fs::copy(from, to)?;
        let file = File::options().read(true).write(cfg!(windows)).open(to)?;
        file.set_modified(fs::metadata(from)?.modified()?)
    };
    copy().at("copy", from)
}
