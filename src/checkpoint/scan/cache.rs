//! Remembers each file's digest by its stat, one row per folder, so that unchanged files are not read.
//!
//! Every digest in a row is in the store: pruning forgets the rows whose objects it removes.

use crate::checkpoint::tree::{Digest, Reader};
use crate::fs::Stat;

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
    let margin = if stat.device == scan_start.device { 0 } else { FOREIGN_CLOCK_MARGIN };
    stat.mtime.max(stat.ctime) < scan_start.mtime - margin
}

/// Files in the order of their names, then the digest of the folder's tree.
#[derive(Default)]
pub struct Row<'a> {
    files: Vec<(&'a [u8], Stamp, Digest)>,
    pub tree: Option<Digest>,
}

impl<'a> Row<'a> {
    /// A row ends with a checksum, since a wrong digest in it would pass silently into new checkpoints.
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (bytes, checksum) = bytes.split_last_chunk()?;
        let (files, tree) = bytes.split_last_chunk().filter(|_| Digest::of(bytes) == Digest(*checksum))?;
        let (mut reader, mut files) = (Reader(files), Vec::with_capacity(files.len() / 72));
        while !reader.0.is_empty() {
            files.push((reader.until_nul()?, reader.take()?, Digest(reader.take()?)));
        }
        Some(Self { files, tree: Some(Digest(*tree)) })
    }

    pub fn digest(&self, name: &[u8], stat: &Stat) -> Option<Digest> {
        let (_, known, digest) = &self.files[self.files.binary_search_by_key(&name, |file| file.0).ok()?];
        (*known == stamp(stat)).then_some(*digest)
    }
}

#[derive(Default)]
pub struct RowWriter(Vec<u8>);

impl RowWriter {
    pub fn add(&mut self, name: &[u8], stat: &Stat, digest: Digest) {
        for part in [name, b"\0", &stamp(stat), &digest.0] {
            self.0.extend_from_slice(part);
        }
    }

    /// `None` if it says the same as `old`.
    pub fn finish(mut self, tree: Digest, old: Option<&[u8]>) -> Option<Vec<u8>> {
        self.0.extend(tree.0);
        if old.and_then(<[u8]>::split_last_chunk::<32>).is_some_and(|(old, _)| old == self.0) {
            return None;
        }
        self.0.extend(Digest::of(&self.0).0);
        Some(self.0)
    }
}
