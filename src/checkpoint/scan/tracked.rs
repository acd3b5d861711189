//! The paths that no rule may hide: those that git tracks, and those that write tools named.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::Scan;
use super::cache::{is_settled, stamp};
use crate::cancel::CANCELLED;
use crate::checkpoint::record::Warning;
use crate::error::Result;
use crate::fs::{RelPath, Stat};

pub const TRACKED: &str = "tracked";

#[derive(Default)]
pub struct PathSet(Vec<Vec<u8>>);

impl PathSet {
    pub fn new(mut paths: Vec<Vec<u8>>) -> Self {
        paths.sort_unstable();
        Self(paths)
    }

    /// From git's `-z` output.
    pub fn parse(listing: &[u8]) -> Self {
        Self::new(listing.split(|byte| *byte == 0).filter(|path| !path.is_empty()).map(Vec::from).collect())
    }

    /// Whether it holds `path` or anything below it.
    pub fn reaches(&self, path: &[u8]) -> bool {
        let first_from = |start: &[u8]| self.0.get(self.0.partition_point(|other| other[..] < *start));
        let folder = [path, b"/"].concat();
        first_from(path).is_some_and(|found| found == path)
            || first_from(&folder).is_some_and(|found| found.starts_with(&folder))
    }
}

/// A git work tree. Git is asked about it only once a rule matches there.
pub struct Repository {
    /// Where it starts in the workspace; the root if it starts above.
    folder: RelPath,
    /// The folder that holds its `.git`.
    top: PathBuf,
    tracked: OnceLock<Result<PathSet>>,
}

impl Repository {
    pub fn new(folder: RelPath, top: PathBuf) -> Self {
        Self { folder, top, tracked: OnceLock::new() }
    }

    pub fn tracks(&self, path: &RelPath, scan: &Scan) -> Result<bool> {
        let tracked = self.tracked.get_or_init(|| self.list(scan)).as_ref().map_err(Clone::clone)?;
        Ok(path.after(&self.folder).is_some_and(|below| tracked.reaches(below)))
    }

    fn list(&self, scan: &Scan) -> Result<PathSet> {
        let Some(index) = index_stat(&self.top) else { return Ok(PathSet::default()) };
        let known = scan.tracked.get(self.folder.as_bytes());
        if let Some(listing) = known.and_then(|row| row.strip_prefix(&stamp(&index))) {
            return Ok(PathSet::parse(listing));
        }
        let folder = scan.workspace.root.join(self.folder.native());
        match scan.workspace.git().in_folder(&folder).run(&["ls-files", "-z"]) {
            Ok(listing) => {
                if is_settled(&index, &scan.start) {
                    scan.store.set_cached(TRACKED, self.folder.as_bytes(), &[&stamp(&index)[..], &listing].concat())?;
                }
                Ok(PathSet::parse(&listing))
            }
            Err(cause) if cause.code == CANCELLED => Err(cause),
            Err(cause) => {
                scan.warn(Warning::new(
                    &format!("tracked files in {} may have been skipped", folder.display()),
                    &cause,
                ));
                Ok(PathSet::default())
            }
        }
    }
}

/// In a submodule or a linked work tree, `.git` is a file that names the real folder.
fn index_stat(top: &Path) -> Option<Stat> {
    let mut git = top.join(".git");
    if git.is_file() {
        git = top.join(fs::read_to_string(&git).ok()?.strip_prefix("gitdir:")?.trim());
    }
    Stat::of(&File::open(git.join("index")).ok()?).ok()
}
