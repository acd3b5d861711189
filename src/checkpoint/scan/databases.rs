//! Holds the files of a database together, as they were at one moment, or not at all.

use std::io::{self, Read};

use super::cache::{Row, is_settled};
use super::read::{Sealed, Sealer};
use super::walk::skip_for;
use super::{Item, Scan};
use crate::checkpoint::database::{self, HEADER_BYTES, Header};
use crate::checkpoint::tree::{Node, SkipReason};
use crate::error::{IoContext, Result};
use crate::fs::{FileKind, Folder, native_path};

/// How often a database that is being written is read again before it is skipped.
const ATTEMPTS: usize = 8;

pub(super) fn header_of(file: impl Read) -> io::Result<Header> {
    let mut start = Vec::with_capacity(HEADER_BYTES);
    file.take(HEADER_BYTES as u64).read_to_end(&mut start)?;
    Ok(Header::of(&start))
}

impl Scan<'_> {
    /// Makes companions share the fate of their database. Returns the names of the databases that are held with some.
    pub(super) fn join_companions(&self, folder: &Folder, items: &mut [(Vec<u8>, Item)], known: &Row) -> Vec<Vec<u8>> {
        let mut mains: Vec<_> = items
            .iter()
            .filter_map(|(name, _)| database::main_of(name))
            .map(<[u8]>::to_vec)
            .collect();
        mains.sort_unstable();
        mains.dedup();
        mains.retain(|main| self.join(folder, main, items, known));
        mains
    }

    fn join(&self, folder: &Folder, main: &[u8], items: &mut [(Vec<u8>, Item)], known: &Row) -> bool {
        let position = |name: &[u8]| items.binary_search_by(|(other, _)| other[..].cmp(name)).ok();
        let Some(main_at) = position(main) else { return false };
        // One that is encrypted, or cannot be read, shows no header.
        let is_database = match folder.open_file(main) {
            Ok((file, stat)) => {
                stat.size.is_multiple_of(database::SMALLEST_PAGE)
                    || header_of(file).is_ok_and(|header| header != Header::Other)
            }
            Err(cause) => cause.kind() == io::ErrorKind::PermissionDenied,
        };
        if !is_database {
            return false;
        }
        let members: Vec<usize> = database::files_of(main).filter_map(|name| position(&name)).collect();
        if matches!(items[main_at].1, Item::File(..)) {
            for &at in &members {
                let (name, item) = &mut items[at];
                let is_hidden = |reason: SkipReason| reason.is_rule() || reason == SkipReason::OverLimit;
                if matches!(item, Item::Done(Node::Skipped { reason, kind: FileKind::File }) if is_hidden(*reason))
                    && let Ok(stat) = folder.stat(name)
                {
                    *item = Item::File(stat, known.digest(name, &stat));
                }
            }
        }
        let missing = members.iter().find_map(|&at| match items[at].1 {
            Item::Done(Node::Skipped {
                reason,
                kind: FileKind::File,
            }) => Some(reason),
            _ => None,
        });
        let Some(reason) = missing else { return true };
        for at in members {
            if matches!(items[at].1, Item::File(..)) {
                items[at].1 = Item::Done(Node::Skipped {
                    reason,
                    kind: FileKind::File,
                });
            }
        }
        false
    }
}

impl Sealer<'_> {
    fn read_member(&self, folder: &Folder, name: &[u8]) -> Result<Sealed> {
        let outcome = self
            .read(folder, name)?
            .or_else(|cause| Ok(skip_for(cause, FileKind::File)?.map(|node| (node, None))));
        outcome.at("read", native_path(name))
    }

    /// The files that the database `main` has now, all read while none of them changed.
    pub(super) fn read_database(&self, folder: &Folder, main: &[u8]) -> Result<Vec<(Sealed, Vec<u8>)>> {
        let mut reason = SkipReason::Changing;
        let mut earlier = Vec::new();
        for _ in 0..ATTEMPTS {
            let mut files = Vec::new();
            for name in database::files_of(main) {
                let sealed = self.read_member(folder, &name)?;
                files.push((sealed, name));
            }
            let skipped = files.iter().find_map(|(sealed, _)| match sealed {
                Some((
                    Node::Skipped {
                        reason,
                        kind: FileKind::File,
                    },
                    _,
                )) => Some(*reason),
                _ => None,
            });
            if let Some(found) = skipped.filter(|found| *found != SkipReason::Changing) {
                reason = found;
                break;
            }
            let lasting = || files.iter().filter(|(_, name)| !database::is_index(name));
            let stat_of = |sealed: &Sealed| {
                sealed
                    .as_ref()
                    .and_then(|(_, read)| read.as_ref())
                    .map(|read| read.stat)
            };
            // The database is looked at last: a transaction that has come and gone with its journal has changed it.
            let is_still = lasting()
                .rev()
                .all(|(sealed, name)| folder.find(name).ok() == Some(stat_of(sealed)));
            // Times say nothing of a write in their own clock tick, so new contents must be seen twice.
            let is_old = lasting()
                .filter_map(|(sealed, _)| stat_of(sealed))
                .all(|stat| is_settled(&stat, &self.start));
            let nodes: Vec<_> = lasting()
                .map(|(sealed, _)| sealed.as_ref().map(|(node, _)| node.clone()))
                .collect();
            if skipped.is_none() && is_still && (is_old || nodes == earlier) {
                return Ok(files);
            }
            earlier = nodes;
        }
        let present = database::files_of(main).filter(|name| folder.stat(name).is_ok());
        Ok(present
            .map(|name| {
                (
                    Some((
                        Node::Skipped {
                            reason,
                            kind: FileKind::File,
                        },
                        None,
                    )),
                    name,
                )
            })
            .collect())
    }
}
