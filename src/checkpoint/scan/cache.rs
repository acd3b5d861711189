//! Remembers each file's digest by its stat, one row per folder, so that unchanged files are not read.
//!
//! Every digest in a row is in the store: pruning forgets the rows whose objects it removes.

use std::collections::HashMap;

use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::checkpoint::store::Store;
use crate::checkpoint::tree::{Entry, ObjectId, Reader, Tree};
use crate::error::Result;
use crate::fs::{RelPath, Stat};

pub const FOLDERS: &str = "folders";

/// Another file system may round its times down, FAT by two seconds.
const FOREIGN_CLOCK_MARGIN: i64 = 2_000_000_000;

pub type Stamp = [u8; 34];

pub fn stamp(stat: &Stat) -> Stamp {
    let mut stamp = [0; 34];
    let wide = [stat.size, stat.mtime as u64, stat.ctime as u64, stat.inode].map(u64::to_le_bytes);
    stamp[..32].copy_from_slice(wide.as_flattened());
    stamp[32..].copy_from_slice(&stat.mode.to_le_bytes());
    stamp
}

/// Whether any later write must change the stat. One in the same clock tick as the last might not.
pub fn is_settled(stat: &Stat, scan_start: &Stat) -> bool {
    let margin = if stat.device == scan_start.device {
        0
    } else {
        FOREIGN_CLOCK_MARGIN
    };
    stat.mtime.max(stat.ctime) < scan_start.mtime - margin
}

/// Every row ends with a checksum, since a flipped bit in one would pass silently into new checkpoints.
pub fn with_checksum(mut row: Vec<u8>) -> Vec<u8> {
    row.extend(xxh3_64(&row).to_le_bytes());
    row
}

/// The row without its checksum, if that is right.
pub fn checked(row: &[u8]) -> Option<&[u8]> {
    let (body, checksum) = row.split_last_chunk()?;
    (xxh3_64(body).to_le_bytes() == *checksum).then_some(body)
}

/// A folder's tree at the last scan.
#[derive(Clone, Copy)]
pub struct KnownTree {
    pub digest: ObjectId,
    pub fingerprint: u128,
}

/// Tells that a folder is unchanged at a fraction of the cost of its digest.
pub fn fingerprint(entries: &[Entry]) -> u128 {
    xxh3_128(&Tree::encode(entries))
}

/// Files in the order of their names, then the folder's tree.
#[derive(Default)]
pub struct Row<'a> {
    files: Vec<(&'a [u8], &'a Stamp, &'a [u8; 32])>,
    pub tree: Option<KnownTree>,
}

impl<'a> Row<'a> {
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (bytes, fingerprint) = checked(bytes)?.split_last_chunk()?;
        let (files, digest) = bytes.split_last_chunk()?;
        let tree = KnownTree {
            digest: ObjectId(*digest),
            fingerprint: u128::from_le_bytes(*fingerprint),
        };
        let (mut reader, mut files) = (Reader(files), Vec::with_capacity(files.len() / 72));
        while !reader.0.is_empty() {
            files.push((reader.until_nul()?, reader.array()?, reader.array()?));
        }
        Some(Self {
            files,
            tree: Some(tree),
        })
    }

    pub fn digest(&self, name: &[u8], stat: &Stat) -> Option<ObjectId> {
        let (_, known, digest) = &self.files[self.files.binary_search_by_key(&name, |file| file.0).ok()?];
        (**known == stamp(stat)).then_some(ObjectId(**digest))
    }
}

/// The modification times that files had at the last scan.
pub struct CachedTimes(HashMap<Vec<u8>, Vec<u8>>);

impl CachedTimes {
    pub fn of(store: &Store) -> Result<Self> {
        store.cache(FOLDERS).map(Self)
    }

    pub fn mtime_of(&self, path: &RelPath) -> Option<i64> {
        let (folder, name) = path.split();
        let row = Row::parse(self.0.get(folder.as_bytes())?)?;
        let (_, stamp, _) = row.files.iter().find(|file| file.0 == name)?;
        stamp[8..].first_chunk().copied().map(i64::from_le_bytes)
    }
}

pub struct RowWriter(Vec<u8>);

impl RowWriter {
    pub fn with_capacity(bytes: usize) -> Self {
        Self(Vec::with_capacity(bytes))
    }

    pub fn add(&mut self, name: &[u8], stat: &Stat, digest: ObjectId) {
        for part in [name, b"\0", &stamp(stat), &digest.0] {
            self.0.extend_from_slice(part);
        }
    }

    /// `None` if it says the same as `old`.
    pub fn finish(mut self, tree: KnownTree, old: Option<&[u8]>) -> Option<Vec<u8>> {
        self.0.extend(tree.digest.0);
        self.0.extend(tree.fingerprint.to_le_bytes());
        if old
            .and_then(<[u8]>::split_last_chunk::<8>)
            .is_some_and(|(old, _)| old == self.0)
        {
            return None;
        }
        Some(with_checksum(self.0))
    }
}
