//! Tells whether a folder is the one that a store was made for.

use std::fs;
use std::path::Path;
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

use super::restore::digest_of;
use super::scan::CachedTimes;
use super::store::Store;
use super::tree::{Node, ObjectId};
use crate::error::{IoContext, Result};
use crate::fs::{Folder, RelPath, write_atomic};

const OWNER_FILE: &str = "identity";
const EARLIER_KEPT: usize = 16;

const SAMPLED_FILES: usize = 64;
const LARGEST_SAMPLE_BYTES: u64 = 1 << 20;
const SECOND: i64 = 1_000_000_000;
const MILLISECOND: i64 = 1_000_000;

/// What stays the same when a folder is renamed. Inode numbers are reused, hence the creation time. The device
/// number is left out because it can change at boot.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    inode: u64,
    /// Nanoseconds since the epoch, where the file system keeps it.
    born: Option<i64>,
}

impl Identity {
    pub fn of(folder: &Path) -> Option<Self> {
        let inode = Folder::open(folder).and_then(|folder| folder.own_stat()).ok()?.inode;
        let born = folder.metadata().and_then(|found| found.created()).ok();
        let born = born.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        Some(Self {
            inode,
            born: born.map(|age| age.as_nanos() as i64),
        })
    }

    /// Whether it has a creation time, without which the folder cannot be recognised under another path.
    pub fn is_unique(self) -> bool {
        self.born.is_some()
    }
}

/// The folder that a store belongs to.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Owner {
    pub folder: Identity,
    /// Those that it belonged to before, newest first. One of them may have been moved, and turn up again.
    pub earlier: Vec<Identity>,
    origin: Option<ObjectId>,
}

impl Owner {
    pub fn of(store: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(store.join(OWNER_FILE)).ok()?).ok()
    }

    pub fn remember(store: &Path, root: &Path) -> Result<()> {
        let Some(folder) = Identity::of(root) else {
            return Ok(());
        };
        let old = Self::of(store);
        let all = old
            .iter()
            .flat_map(|old| std::iter::once(&old.folder).chain(&old.earlier));
        let earlier = all
            .copied()
            .filter(|other| *other != folder)
            .take(EARLIER_KEPT)
            .collect();
        let new = Self {
            folder,
            earlier,
            origin: origin_of(root),
        };
        if old.as_ref() == Some(&new) {
            return Ok(());
        }
        write_atomic(&store.join(OWNER_FILE), serde_json::json!(new).to_string().as_bytes())
    }
}

/// The first remote of a repository, hashed because a URL may hold a password.
fn origin_of(root: &Path) -> Option<ObjectId> {
    let config = fs::read_to_string(root.join(".git/config")).ok()?;
    config
        .lines()
        .find_map(|line| line.trim().strip_prefix("url = "))
        .map(|url| ObjectId::of(url.as_bytes()))
}

/// How a sample of the newest checkpoint's files compares with those in a folder.
#[derive(Default)]
pub struct Likeness {
    sampled: usize,
    present: usize,
    same: usize,
    /// The same down to their times, which a move keeps and a clone does not.
    untouched: usize,
    has_git: bool,
    has_same_origin: bool,
    is_older_than_checkpoint: bool,
}

impl Likeness {
    pub fn between(store: &Store, root: &Path) -> Result<Self> {
        let Some(record) = store.newest_record_with_files()? else {
            return Ok(Self::default());
        };
        let Some(tree) = record.after.or(record.tree) else {
            return Ok(Self::default());
        };
        let mut files = Vec::new();
        store.tree(tree)?.visit(&RelPath::default(), &mut |path, node| {
            if let Node::File {
                size: 1..=LARGEST_SAMPLE_BYTES,
                digest,
                ..
            } = node
            {
                files.push((path.clone(), *digest));
            }
        });
        let (owner, taken) = (Owner::of(store.folder), record.time * MILLISECOND);
        let born = Identity::of(root).and_then(|identity| identity.born);
        let mut likeness = Self {
            has_git: root.join(".git").exists(),
            // Store format 1 kept no owner, so an older folder may still be the store's own.
            is_older_than_checkpoint: owner.is_some() && born.is_some_and(|born| born < taken),
            has_same_origin: owner
                .and_then(|owner| owner.origin)
                .is_some_and(|known| origin_of(root) == Some(known)),
            ..Self::default()
        };
        let (top, times) = (Folder::open(root).at("open", root)?, CachedTimes::of(store)?);
        for (path, digest) in files.iter().step_by(files.len().div_ceil(SAMPLED_FILES).max(1)) {
            likeness.sampled += 1;
            let (parent, name) = path.split();
            let Ok((file, stat)) = top.descend(&parent).and_then(|folder| folder.open_file(name)) else {
                continue;
            };
            likeness.present += 1;
            if stat.size <= LARGEST_SAMPLE_BYTES && digest_of(file).is_ok_and(|found| found == *digest) {
                likeness.same += 1;
                // Archives and some disks keep whole seconds only.
                let is_kept = |then: i64| stat.mtime == then || stat.mtime == then - then % SECOND;
                let is_untouched = match times.mtime_of(path) {
                    Some(then) => is_kept(then),
                    None => stat.mtime < taken + MILLISECOND,
                };
                if is_untouched {
                    likeness.untouched += 1;
                }
            }
        }
        Ok(likeness)
    }

    /// For a folder at the store's own path: a new clone, or the same files on a disk whose inodes do not last.
    pub fn is_same_project(&self) -> bool {
        let is_similar = self.same * 2 >= self.sampled || (self.same > 0 && self.present * 5 >= self.sampled * 4);
        // Two repositories made from one template are as alike as two clones.
        let is_same_content = if self.has_git {
            self.has_same_origin && is_similar
        } else {
            self.same * 10 >= self.sampled * 9
        };
        is_same_content || self.keeps_times()
    }

    /// For a folder at another path: a copy of the project as it last was, which is what a move to another disk makes.
    pub fn is_later_copy(&self) -> bool {
        self.keeps_times() && !self.is_older_than_checkpoint
    }

    fn keeps_times(&self) -> bool {
        self.untouched * 2 > self.sampled
    }
}
