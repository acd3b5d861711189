//! The paths that no rule may hide: those that git tracks, and those that write tools named.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use xxhash_rust::xxh3::xxh3_128;

use super::Scan;
use super::cache::{checked, is_settled, stamp, with_checksum};
use crate::cancel::Cancelled;
use crate::checkpoint::record::Warning;
use crate::error::Result;
use crate::fs::{RelPath, Stat};
use crate::git::git_dir_of;

pub const TRACKED: &str = "tracked";

/// Sorted paths, each ended by a NUL. It is searched in place, since a scan asks about only a few.
#[derive(Default)]
pub struct PathSet(Vec<u8>);

impl PathSet {
    pub fn new(mut paths: Vec<&[u8]>) -> Self {
        paths.sort_unstable();
        paths.push(b"");
        Self(paths.join(&0))
    }

    /// From git's `-z` output.
    pub fn parse(listing: &[u8]) -> Self {
        Self::new(
            listing
                .split(|byte| *byte == 0)
                .filter(|path| !path.is_empty())
                .collect(),
        )
    }

    /// Whether it holds `path` or anything below it.
    pub fn reaches(&self, path: &[u8]) -> bool {
        let folder = [path, b"/"].concat();
        self.first_from(path) == path || self.first_from(&folder).starts_with(&folder)
    }

    /// Empty if all sort before `start`.
    fn first_from(&self, start: &[u8]) -> &[u8] {
        let (mut rest, mut first) = (&self.0[..], &[][..]);
        while !rest.is_empty() {
            let begin = memchr::memrchr(0, &rest[..rest.len() / 2]).map_or(0, |nul| nul + 1);
            let (before, from_middle) = rest.split_at(begin);
            let middle = &from_middle[..memchr::memchr(0, from_middle).unwrap_or(from_middle.len())];
            if middle < start {
                rest = from_middle.get(middle.len() + 1..).unwrap_or_default();
            } else {
                (rest, first) = (before, middle);
            }
        }
        first
    }
}

/// A git work tree. Git is asked about it only once a rule matches there.
pub struct Repository {
    /// Where it starts in the workspace; the root if it starts above.
    folder: RelPath,
    /// The folder that holds its `.git`.
    top: PathBuf,
    index: OnceLock<Option<Stat>>,
    tracked: OnceLock<Result<Arc<PathSet>>>,
}

/// What git tracked while its index had this stat.
#[derive(Clone)]
pub struct Tracked {
    pub index: Stat,
    pub paths: Arc<PathSet>,
}

impl Tracked {
    pub fn to_row(&self) -> Vec<u8> {
        with_checksum([&stamp(&self.index)[..], &self.paths.0].concat())
    }
}

impl Repository {
    pub fn new(folder: RelPath, top: PathBuf) -> Self {
        Self {
            folder,
            top,
            index: OnceLock::new(),
            tracked: OnceLock::new(),
        }
    }

    fn index(&self) -> Option<Stat> {
        *self.index.get_or_init(|| index_stat(&self.top))
    }

    /// Equal as long as the same paths are tracked. `None` if the index is too new to tell.
    pub fn fingerprint(&self, scan_start: &Stat) -> Option<u128> {
        match self.index() {
            None => Some(0),
            Some(index) if is_settled(&index, scan_start) => {
                Some(xxh3_128(&[&stamp(&index), self.folder.as_bytes()].concat()))
            }
            Some(_) => None,
        }
    }

    pub fn tracks(&self, path: &RelPath, scan: &Scan) -> Result<bool> {
        let tracked = self
            .tracked
            .get_or_init(|| self.list(scan))
            .as_ref()
            .map_err(Clone::clone)?;
        Ok(path.after(&self.folder).is_some_and(|below| tracked.reaches(below)))
    }

    /// Whether it holds the workspace's own files, and knows nothing of the repository at `path`.
    pub fn merely_surrounds(&self, path: &RelPath, scan: &Scan) -> Result<bool> {
        let is_submodule = self.tracks(path, scan)?;
        Ok(!is_submodule
            && self
                .tracked
                .get()
                .is_some_and(|tracked| tracked.as_ref().is_ok_and(|set| !set.0.is_empty())))
    }

    fn list(&self, scan: &Scan) -> Result<Arc<PathSet>> {
        let Some(index) = self.index() else {
            return Ok(Arc::default());
        };
        let remembered = scan.guide.and_then(|guide| guide.tracked_in(&self.folder));
        if let Some(known) = remembered.filter(|known| known.index == index) {
            return Ok(known.paths.clone());
        }
        let row = match scan.cache {
            Some(store) => store.cached(TRACKED, self.folder.as_bytes())?,
            None => None,
        };
        let cached = row.as_ref().and_then(|row| checked(row)?.strip_prefix(&stamp(&index)));
        let paths = match cached {
            Some(listing) => PathSet(listing.into()),
            None => match self.ask_git(scan)? {
                Some(paths) => paths,
                None => return Ok(Arc::default()),
            },
        };
        let tracked = Tracked {
            index,
            paths: Arc::new(paths),
        };
        scan.note(|notes| {
            notes
                .tracked
                .push((self.folder.clone(), tracked.clone(), cached.is_some()))
        });
        Ok(tracked.paths)
    }

    /// `None`, with a warning, if git fails.
    fn ask_git(&self, scan: &Scan) -> Result<Option<PathSet>> {
        let folder = scan.workspace.root.join(self.folder.native());
        match scan.workspace.git().in_folder(&folder).run(&["ls-files", "-z"]) {
            Ok(listing) => Ok(Some(PathSet::parse(&listing))),
            Err(cause) if cause.is::<Cancelled>() => Err(cause),
            Err(cause) => {
                scan.warn(Warning::new(
                    &format!("tracked files in {} may have been skipped", folder.display()),
                    &cause,
                ));
                Ok(None)
            }
        }
    }
}

fn index_stat(top: &Path) -> Option<Stat> {
    Stat::of(&File::open(git_dir_of(top)?.join("index")).ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_agrees_with_looking_at_every_path() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut path = || -> Vec<u8> { (0..random.usize(1..5)).map(|_| b"a./0"[random.usize(..4)]).collect() };
        for count in 0..200 {
            let paths: Vec<_> = (0..count).map(|_| path()).collect();
            let set = PathSet::new(paths.iter().map(Vec::as_slice).collect());
            for asked in (0..50).map(|_| path()) {
                let reaches = |path: &Vec<u8>| matches!(path.strip_prefix(&asked[..]), Some([] | [b'/', ..]));
                assert_eq!(set.reaches(&asked), paths.iter().any(reaches));
            }
        }
    }
}
