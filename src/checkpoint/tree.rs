//! A folder as a checkpoint holds it, and its stored encoding.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};
use ts_rs::TS;

use crate::fs::{FileKind, RelPath, is_plain_name};
use crate::wording::label;

/// The mode of a folder in a checkpoint of the old plugin, which kept none.
pub const UNKNOWN_MODE: u16 = u16::MAX;
/// Folders nested deeper are skipped; this bounds every recursion over a tree.
pub const MAX_DEPTH: usize = 256;

/// The SHA-256 of a file's content or of a tree's encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(into = "String", try_from = "String")]
#[ts(type = "string")]
pub struct ObjectId(pub(super) [u8; 32]);

impl ObjectId {
    pub(super) fn of(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    pub fn parse(text: &str) -> Option<Self> {
        hex::decode(text).ok()?.try_into().ok().map(Self)
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

impl From<ObjectId> for String {
    fn from(digest: ObjectId) -> Self {
        digest.to_string()
    }
}

impl TryFrom<String> for ObjectId {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Self::parse(&text).ok_or("expected 64 hex digits")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum SkipReason {
    Ignored,
    Excluded,
    TooLarge,
    Unreadable,
    Special,
    Changing,
    TooDeep,
    Protected,
    OverLimit,
    /// A folder that marks itself as a cache, a virtual environment or installed packages.
    Generated,
    /// A version control system's own data.
    History,
    /// Another checkout, which merely lies inside the workspace.
    Checkout,
    /// The data folder of a database server, or a file of a database that is not held whole.
    Database,
    /// It was held, until the quota took its content.
    Evicted,
    /// It was held, but the store has lost it.
    Damaged,
    /// Only in a restore: a database that a running program has open.
    InUse,
}

/// Stored by position in these lists, which may only grow at the end.
const REASONS: [SkipReason; 15] = {
    use SkipReason::*;
    [
        Ignored, Excluded, TooLarge, Unreadable, Special, Changing, TooDeep, Protected, OverLimit, Generated, History,
        Checkout, Database, Evicted, Damaged,
    ]
};
const KINDS: [FileKind; 4] = [FileKind::File, FileKind::Link, FileKind::Folder, FileKind::Special];

impl SkipReason {
    /// Left out by a rule, which a tracked or named path overrides.
    pub fn is_rule(self) -> bool {
        matches!(
            self,
            Self::Ignored | Self::Excluded | Self::Generated | Self::Checkout | Self::Database
        )
    }

    /// Never written, though a checkpoint from before the rule may hold it.
    pub fn is_never_restored(self) -> bool {
        matches!(self, Self::History | Self::Checkout)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, TS)]
pub struct Skipped {
    pub path: RelPath,
    pub reason: SkipReason,
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.path, label(self.reason))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    File {
        mode: u16,
        size: u64,
        digest: ObjectId,
    },
    Link {
        target: Vec<u8>,
    },
    Folder {
        mode: u16,
        tree: Arc<Tree>,
    },
    /// It was there, but is not held.
    Skipped {
        reason: SkipReason,
        kind: FileKind,
    },
}

impl Node {
    pub fn kind(&self) -> FileKind {
        match self {
            Self::File { .. } => FileKind::File,
            Self::Link { .. } => FileKind::Link,
            Self::Folder { .. } => FileKind::Folder,
            Self::Skipped { kind, .. } => *kind,
        }
    }

    pub fn tree(&self) -> Option<&Tree> {
        if let Self::Folder { tree, .. } = self {
            Some(tree)
        } else {
            None
        }
    }

    fn has_skipped(&self) -> bool {
        matches!(self, Self::Skipped { .. }) || self.tree().is_some_and(|tree| tree.has_skipped)
    }

    /// How many files and links it holds, and their size.
    pub fn totals(&self) -> (u64, u64) {
        match self {
            Self::File { size, .. } => (1, *size),
            Self::Link { target } => (1, target.len() as u64),
            Self::Folder { tree, .. } => (tree.files, tree.bytes),
            Self::Skipped { .. } => (0, 0),
        }
    }
}

pub type Entry = (Vec<u8>, Node);

#[derive(Clone, Debug)]
pub struct Tree {
    pub digest: ObjectId,
    /// Sorted by name.
    pub entries: Vec<Entry>,
    pub files: u64,
    pub bytes: u64,
    has_skipped: bool,
}

impl PartialEq for Tree {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl Tree {
    /// The stored form of sorted `entries`.
    pub fn encode(entries: &[Entry]) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(entries.len() * 64);
        let mut put = |parts: &[&[u8]]| {
            for part in parts {
                bytes.extend_from_slice(part);
            }
        };
        for (name, node) in entries {
            put(&[name, b"\0"]);
            match node {
                Node::File { mode, size, digest } => put(&[b"f", &mode.to_le_bytes(), &size.to_le_bytes(), &digest.0]),
                Node::Link { target } => put(&[b"l", target, b"\0"]),
                Node::Folder { mode, tree } => put(&[b"d", &mode.to_le_bytes(), &tree.digest.0]),
                Node::Skipped { reason, kind } => put(&[b"s", &[*reason as u8, *kind as u8]]),
            }
        }
        bytes
    }

    pub fn new(digest: ObjectId, entries: Vec<Entry>) -> Self {
        let add = |(files, bytes), (more_files, more_bytes)| (files + more_files, bytes + more_bytes);
        let (files, bytes) = entries.iter().map(|(_, node)| node.totals()).fold((0, 0), add);
        Self {
            digest,
            files,
            bytes,
            has_skipped: entries.iter().any(|(_, node)| node.has_skipped()),
            entries,
        }
    }

    /// Keeps the digest and the totals, but of the entries only those that [`Self::skipped`] needs.
    pub fn into_outline(mut self) -> Self {
        self.entries.retain(|(_, node)| node.has_skipped());
        self.entries.shrink_to_fit();
        self
    }

    pub fn entry(&self, name: &[u8]) -> Option<&Entry> {
        self.entries
            .binary_search_by(|(other, _)| other[..].cmp(name))
            .ok()
            .map(|index| &self.entries[index])
    }

    pub fn get(&self, name: &[u8]) -> Option<&Node> {
        self.entry(name).map(|(_, node)| node)
    }

    /// The node at `path`, or the skipped one that hides it.
    pub fn lookup(&self, path: &RelPath) -> Option<&Node> {
        let mut names = path.names();
        let first = self.get(names.next()?)?;
        names.try_fold(first, |node, name| match node {
            Node::Skipped { .. } => Some(node),
            _ => node.tree()?.get(name),
        })
    }

    /// Every node below, parents first.
    pub fn visit(&self, path: &RelPath, visitor: &mut impl FnMut(&RelPath, &Node)) {
        for (name, node) in &self.entries {
            let path = path.join(name);
            visitor(&path, node);
            if let Some(tree) = node.tree() {
                tree.visit(&path, visitor);
            }
        }
    }

    pub fn skipped(&self, path: &RelPath) -> Vec<Skipped> {
        let below = |(name, node): &Entry| match node {
            Node::Skipped { reason, .. } => vec![Skipped {
                path: path.join(name),
                reason: *reason,
            }],
            Node::Folder { tree, .. } if tree.has_skipped => tree.skipped(&path.join(name)),
            _ => Vec::new(),
        };
        self.entries.iter().flat_map(below).collect()
    }
}

/// The entries of two folders, matched by name.
pub fn pair<'a>(
    left: Option<&'a Tree>,
    right: Option<&'a Tree>,
) -> impl Iterator<Item = (&'a [u8], Option<&'a Node>, Option<&'a Node>)> {
    let [mut left, mut right] = [left, right].map(|tree| tree.map_or(&[][..], |tree| &tree.entries).iter().peekable());
    std::iter::from_fn(move || {
        let order = match (left.peek(), right.peek()) {
            (Some(left), Some(right)) => left.0.cmp(&right.0),
            (Some(_), None) => Ordering::Less,
            (None, _) => Ordering::Greater,
        };
        let (left, right) = (left.next_if(|_| order.is_le()), right.next_if(|_| order.is_ge()));
        Some((
            &left.or(right)?.0[..],
            left.map(|entry| &entry.1),
            right.map(|entry| &entry.1),
        ))
    })
}

/// A decoded entry whose folder has not been read yet.
pub enum Stored {
    Leaf(Node),
    Folder { mode: u16, digest: ObjectId },
}

/// `None` unless the bytes are a tree that is safe to write out.
pub fn decode(bytes: &[u8]) -> Option<Vec<(Vec<u8>, Stored)>> {
    let mut reader = Reader(bytes);
    let mut entries: Vec<(Vec<u8>, Stored)> = Vec::new();
    while !reader.0.is_empty() {
        let name = reader.until_nul()?;
        let [tag] = reader.take()?;
        let stored = match tag {
            b'f' => Stored::Leaf(Node::File {
                mode: u16::from_le_bytes(reader.take()?),
                size: u64::from_le_bytes(reader.take()?),
                digest: ObjectId(reader.take()?),
            }),
            b'l' => Stored::Leaf(Node::Link {
                target: reader.until_nul()?.to_vec(),
            }),
            b'd' => Stored::Folder {
                mode: u16::from_le_bytes(reader.take()?),
                digest: ObjectId(reader.take()?),
            },
            b's' => {
                let [reason, kind] = reader.take()?.map(usize::from);
                Stored::Leaf(Node::Skipped {
                    reason: *REASONS.get(reason)?,
                    kind: *KINDS.get(kind)?,
                })
            }
            _ => return None,
        };
        let in_order = entries.last().is_none_or(|(last, _)| last[..] < *name);
        if !in_order || !is_plain_name(name) || (is_git_name(name) && tag != b's') {
            return None;
        }
        entries.push((name.to_vec(), stored));
    }
    Some(entries)
}

/// In any case, since on many disks `.GIT` is `.git`.
pub fn is_git_name(name: &[u8]) -> bool {
    name.eq_ignore_ascii_case(b".git")
}

pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.array().copied()
    }

    pub fn array<const N: usize>(&mut self) -> Option<&'a [u8; N]> {
        let (taken, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(taken)
    }

    pub fn until_nul(&mut self) -> Option<&'a [u8]> {
        let (taken, rest) = self.0.split_at(memchr::memchr(0, self.0)?);
        self.0 = &rest[1..];
        Some(taken)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn encoded(names: &[&str]) -> Vec<u8> {
        let link = |&name: &&str| (name.into(), Node::Link { target: b"x".to_vec() });
        Tree::encode(&names.iter().map(link).collect::<Vec<Entry>>())
    }

    #[test]
    fn a_tree_that_could_write_elsewhere_is_refused() {
        assert!(decode(&encoded(&["a", "b..c"])).is_some());
        for names in [&[".."][..], &["a/b"], &[".GIT"], &[""], &["a", "a"], &["b", "a"]] {
            assert!(decode(&encoded(names)).is_none(), "{names:?}");
        }
    }

    #[test]
    fn stored_numbers_match_their_lists() {
        assert!(
            REASONS
                .iter()
                .enumerate()
                .all(|(index, reason)| *reason as usize == index)
        );
        assert!(KINDS.iter().enumerate().all(|(index, kind)| *kind as usize == index));
    }
}
