//! Content by its SHA-256: compressed, and in chunks when large, so that memory does not grow with a file.

use std::cell::RefCell;
use std::io::{self, Read};
use std::sync::atomic::Ordering;
use std::sync::{Arc, PoisonError};

use fastcdc::v2020::{FastCDC, StreamCDC};
use sha2::{Digest as _, Sha256};
use zstd::bulk::{Compressor, Decompressor};

use super::Store;
use crate::cancel::Cancel;
use crate::checkpoint::store::Damage;
use crate::checkpoint::tree::{self, Entry, Node, ObjectId, SkipReason, Stored, Tree};
use crate::error::{Code, Error, IoContext, Result};
use crate::fs::{FileKind, Folder};
use crate::wording;

/// The smallest, usual and largest chunk. Anything longer than the largest has at least two.
const FILE_CHUNKS: [usize; 3] = [16 << 10, 64 << 10, 256 << 10];
/// Finer, so that one edit in a folder of thousands of files stores little.
const TREE_CHUNKS: [usize; 3] = [1 << 10, 4 << 10, 16 << 10];
const BYTES_PER_SPACE_CHECK: u64 = 8 << 20;
/// A disk counts as nearly full with less free than this, or than a fiftieth of its size if that is less.
const DISK_RESERVE: u64 = 256 << 20;
const COMPRESSION_LEVEL: i32 = 1;

thread_local! {
    static COMPRESSOR: RefCell<Compressor<'static>> =
        RefCell::new(Compressor::new(COMPRESSION_LEVEL).expect("the level is valid"));
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

pub struct Object {
    pub stored_bytes: u64,
    pub chunked: bool,
}

impl Store<'_> {
    /// What this operation has added, compressed.
    pub fn added_bytes(&self) -> u64 {
        self.added_bytes.load(Ordering::Relaxed)
    }

    fn lacks(&self, digest: ObjectId) -> Result<bool> {
        Ok((self.suspect && !self.is_read_only()) || !self.has(digest)?)
    }

    pub(super) fn insert(&self, digest: ObjectId, size: u64, chunked: bool, data: &[u8]) -> Result<()> {
        if let Some(mut unsaved) = self.unsaved() {
            unsaved.insert(digest, (chunked, data.to_vec(), size as i64));
            return Ok(());
        }
        let before = self.added_bytes.fetch_add(data.len() as u64, Ordering::Relaxed);
        if before / BYTES_PER_SPACE_CHECK != (before + data.len() as u64) / BYTES_PER_SPACE_CHECK {
            self.check_space()?;
        }
        let row = (digest.0, size as i64, chunked, data);
        if self.suspect {
            self.delete_object(digest)?;
        }
        // Unlike a conflict that aborts or replaces, one that is ignored needs no statement journal.
        self.change("INSERT OR IGNORE INTO objects VALUES (?, ?, ?, ?)", row)
            .map(drop)
    }

    /// Checkpoints must not take the last room from the work that they protect.
    fn check_space(&self) -> Result<()> {
        let disk = Folder::open(self.folder).at("open", self.folder)?;
        match disk.free_bytes().zip(disk.disk_bytes()) {
            Some((free, size)) if free < DISK_RESERVE.min(size / 50) => {
                let (folder, free) = (self.folder.display(), wording::bytes(free));
                Err(Error::new(
                    Code::DiskFull,
                    format!("the disk of {folder} is nearly full ({free} left); free some space and try again"),
                ))
            }
            _ => Ok(()),
        }
    }

    fn put_piece(&self, bytes: &[u8]) -> Result<ObjectId> {
        let digest = ObjectId::of(bytes);
        if self.lacks(digest)? {
            let data = COMPRESSOR
                .with_borrow_mut(|compressor| compressor.compress(bytes))
                .at("compress for", self.folder)?;
            self.insert(digest, bytes.len() as u64, false, &data)?;
        }
        Ok(digest)
    }

    fn put_chunk_list(&self, digest: ObjectId, size: u64, list: &[u8]) -> Result<()> {
        if self.lacks(digest)? {
            self.insert(digest, size, true, list)
        } else {
            Ok(())
        }
    }

    /// Stores the first `size` bytes of `source`. The inner error is the source's; running short is `UnexpectedEof`.
    pub fn put_content(&self, mut source: impl Read, size: u64, cancel: &Cancel) -> Result<io::Result<ObjectId>> {
        let [smallest, usual, largest] = FILE_CHUNKS;
        if size <= largest as u64 {
            let mut bytes = vec![0; size as usize];
            return match source.read_exact(&mut bytes) {
                Ok(()) => self.put_piece(&bytes).map(Ok),
                Err(cause) => Ok(Err(cause)),
            };
        }
        let (mut whole, mut list, mut read) = (Sha256::new(), Vec::new(), 0);
        for chunk in StreamCDC::new(source.take(size), smallest, usual, largest) {
            cancel.check()?;
            let chunk = match chunk {
                Ok(chunk) => chunk.data,
                Err(cause) => return Ok(Err(cause.into())),
            };
            whole.update(&chunk);
            read += chunk.len() as u64;
            list.extend(self.put_piece(&chunk)?.0);
        }
        if read < size {
            return Ok(Err(io::ErrorKind::UnexpectedEof.into()));
        }
        let digest = ObjectId(whole.finalize().into());
        self.put_chunk_list(digest, size, &list)?;
        Ok(Ok(digest))
    }

    /// Stores the tree of sorted `entries`.
    pub fn put_tree(&self, entries: Vec<Entry>) -> Result<Arc<Tree>> {
        let bytes = Tree::encode(&entries);
        let tree = Tree::new(ObjectId::of(&bytes), entries);
        let [smallest, usual, largest] = TREE_CHUNKS;
        if bytes.len() <= largest {
            self.put_piece(&bytes)?;
        } else {
            let mut list = Vec::new();
            for chunk in FastCDC::new(&bytes, smallest, usual, largest) {
                list.extend(self.put_piece(&bytes[chunk.offset..][..chunk.length])?.0);
            }
            self.put_chunk_list(tree.digest, bytes.len() as u64, &list)?;
        }
        Ok(Arc::new(tree))
    }

    /// Whether it is a list of chunks, and that list or its unchecked bytes.
    fn fetch(&self, digest: ObjectId) -> Result<(bool, Vec<u8>)> {
        let read = |row: &rusqlite::Row| Ok((row.get::<_, bool>(0)?, row.get::<_, Vec<u8>>(1)?, row.get::<_, i64>(2)?));
        let stored = self
            .rows(
                "SELECT chunked, data, size FROM objects WHERE digest = ?",
                [digest.0],
                read,
            )?
            .pop();
        match stored.or_else(|| self.unsaved()?.get(&digest).cloned()) {
            None => Err(self.damaged(&format!("object {digest} is missing"))),
            Some((true, list, _)) => Ok((true, list)),
            Some((false, data, size)) => {
                let capacity = (size as usize).min(FILE_CHUNKS[2]);
                let bytes = DECOMPRESSOR.with_borrow_mut(|decompressor| decompressor.decompress(&data, capacity));
                Ok((
                    false,
                    bytes.map_err(|_| self.damaged(&format!("object {digest} does not decompress")))?,
                ))
            }
        }
    }

    pub fn chunks(&self, digest: ObjectId) -> Result<Vec<ObjectId>> {
        Ok(self
            .fetch(digest)?
            .1
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(ObjectId)
            .collect())
    }

    /// The start of some content, unchecked.
    pub fn first_piece(&self, digest: ObjectId) -> Result<Vec<u8>> {
        match self.fetch(digest)? {
            (true, list) => match list.first_chunk() {
                Some(chunk) => Ok(self.fetch(ObjectId(*chunk))?.1),
                None => Ok(Vec::new()),
            },
            (false, bytes) => Ok(bytes),
        }
    }

    /// Hands the content to `sink` piece by piece. Only success at the end shows that the pieces were right.
    pub fn stream(&self, digest: ObjectId, mut sink: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let mut whole = Sha256::new();
        let mut emit = |bytes: &[u8]| {
            whole.update(bytes);
            sink(bytes)
        };
        match self.fetch(digest)? {
            (false, bytes) => emit(&bytes)?,
            (true, list) => {
                for chunk in list.as_chunks().0 {
                    let (_, bytes) = self.fetch(ObjectId(*chunk))?;
                    emit(&bytes)?;
                }
            }
        }
        if ObjectId(whole.finalize().into()) == digest {
            return Ok(());
        }
        Err(self.damaged(&format!("object {digest} does not match its hash")))
    }

    pub fn read(&self, digest: ObjectId) -> Result<Vec<u8>> {
        let mut content = Vec::new();
        self.stream(digest, |bytes| {
            content.extend_from_slice(bytes);
            Ok(())
        })?;
        Ok(content)
    }

    pub fn has(&self, digest: ObjectId) -> Result<bool> {
        let is_unsaved = self.unsaved().is_some_and(|unsaved| unsaved.contains_key(&digest));
        Ok(is_unsaved
            || !self
                .rows("SELECT 1 FROM objects WHERE digest = ?", [digest.0], |_| Ok(()))?
                .is_empty())
    }

    /// One folder's entries.
    pub fn entries(&self, digest: ObjectId) -> Result<Vec<(Vec<u8>, Stored)>> {
        tree::decode(&self.read(digest)?).ok_or_else(|| self.damaged(&format!("object {digest} is not a tree")))
    }

    /// A whole tree. Folders that checkpoints share are read once.
    pub fn tree(&self, digest: ObjectId) -> Result<Arc<Tree>> {
        let trees = || self.trees.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(tree) = trees().get(&digest) {
            return Ok(tree.clone());
        }
        let load = |(name, stored)| match stored {
            Stored::Leaf(node) => Ok((name, node)),
            Stored::Folder { mode, digest } => Ok((
                name,
                Node::Folder {
                    mode,
                    tree: self.tree(digest)?,
                },
            )),
        };
        let tree = Arc::new(Tree::new(
            digest,
            self.entries(digest)?.into_iter().map(load).collect::<Result<_>>()?,
        ));
        trees().insert(digest, tree.clone());
        Ok(tree)
    }

    /// A tree in which each file and folder that the store has lost is skipped as damaged.
    pub fn sound_part_of(&self, digest: ObjectId, cancel: &Cancel) -> Result<Arc<Tree>> {
        let mut entries = Vec::new();
        for (name, stored) in self.entries(digest)? {
            let (kind, checked) = match stored {
                Stored::Folder { mode, digest } => (
                    FileKind::Folder,
                    self.sound_part_of(digest, cancel)
                        .map(|tree| Node::Folder { mode, tree }),
                ),
                Stored::Leaf(node @ Node::File { digest, .. }) => match self.stream(digest, |_| cancel.check()) {
                    Ok(()) => (FileKind::File, Ok(node)),
                    Err(cause) => (FileKind::File, Err(cause)),
                },
                Stored::Leaf(node) => (node.kind(), Ok(node)),
            };
            let node = match checked {
                Err(cause) if cause.is::<Damage>() => Node::Skipped {
                    reason: SkipReason::Damaged,
                    kind,
                },
                checked => checked?,
            };
            entries.push((name, node));
        }
        Ok(Arc::new(Tree::new(ObjectId::of(&Tree::encode(&entries)), entries)))
    }

    pub fn objects(&self) -> Result<Vec<(ObjectId, Object)>> {
        self.rows("SELECT digest, length(data), chunked FROM objects", [], |row| {
            Ok((
                ObjectId(row.get(0)?),
                Object {
                    stored_bytes: row.get::<_, i64>(1)? as u64,
                    chunked: row.get(2)?,
                },
            ))
        })
    }

    /// Deletes damaged objects. Otherwise a later capture of the same content would take it as stored already.
    pub(super) fn drop_unsound(&self, cancel: &Cancel) -> Result<()> {
        for (digest, _) in self.objects()? {
            match self.stream(digest, |_| cancel.check()) {
                Err(cause) if cause.is::<Damage>() => {
                    self.delete_object(digest)?;
                    // The cache may name only what is in the store.
                    self.change("DELETE FROM folders", [])?;
                }
                checked => checked?,
            }
        }
        Ok(())
    }

    pub fn delete_object(&self, digest: ObjectId) -> Result<()> {
        self.change("DELETE FROM objects WHERE digest = ?", [digest.0])
            .map(drop)
    }
}
