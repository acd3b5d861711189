//! Reads the files that the cache does not vouch for, and stores each folder's tree.

use std::fs::File;
use std::io::{self, ErrorKind, Seek};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use super::cache::{FOLDERS, KnownTree, RowWriter, fingerprint, is_settled};
use super::databases::header_of;
use super::known::Visit;
use super::walk::skip_for;
use super::{Item, Listing, Scan, map_all};
use crate::checkpoint::database::{self, Header, SMALLEST_PAGE};
use crate::checkpoint::store::Store;
use crate::checkpoint::tree::{Node, ObjectId, SkipReason, Tree};
use crate::error::Result;
use crate::fs::{FileKind, Folder, RelPath, Stat, may_change_unseen};
use crate::wording;

/// How often a file that changes while it is read is tried before it is skipped.
const ATTEMPTS: usize = 4;
const FILES_PER_REPORT: u64 = 1000;
const BYTES_PER_REPORT: u64 = 16 << 20;

/// What is known of a file whose content is in the store.
#[derive(Clone, Copy)]
pub(super) struct Seen {
    /// The stat that its content was read under.
    pub stat: Stat,
    /// Whether an equal stat will show that the content is still the same.
    is_cacheable: bool,
    /// Found out only for a file that was read.
    is_database: bool,
}

/// `None` for an entry that has gone.
pub(super) type Sealed = Option<(Node, Option<Seen>)>;

fn file_node(seen: Seen, digest: ObjectId) -> Sealed {
    Some((
        Node::File {
            mode: seen.stat.mode,
            size: seen.stat.size,
            digest,
        },
        Some(seen),
    ))
}

fn must_be_read_again(sealed: &Sealed) -> bool {
    match sealed {
        Some((_, Some(seen))) => !seen.is_cacheable,
        Some((Node::Skipped { reason, .. }, _)) => matches!(reason, SkipReason::Changing | SkipReason::Unreadable),
        _ => false,
    }
}

pub(super) struct Sealer<'a> {
    pub scan: &'a Scan<'a>,
    pub store: &'a Store<'a>,
    /// The store's clock before the walk.
    pub start: Stat,
    files_read: AtomicU64,
    bytes_read: AtomicU64,
}

impl<'a> Sealer<'a> {
    pub(super) fn new(scan: &'a Scan, store: &'a Store, start: Stat) -> Self {
        Self {
            scan,
            store,
            start,
            files_read: AtomicU64::new(0),
            bytes_read: AtomicU64::new(0),
        }
    }

    fn report_reading(&self, size: u64) {
        let files = self.files_read.fetch_add(1, Relaxed) + 1;
        let bytes = self.bytes_read.fetch_add(size, Relaxed) + size;
        if files.is_multiple_of(FILES_PER_REPORT) || bytes / BYTES_PER_REPORT > (bytes - size) / BYTES_PER_REPORT {
            self.scan
                .workspace
                .show(&format!("{files} files read, {}", wording::bytes(bytes)));
        }
    }

    /// `folder` is open only if something in it must be read.
    pub(super) fn seal(&self, listing: Listing, folder: Option<&Folder>) -> Result<Arc<Tree>> {
        let Listing {
            path,
            mut items,
            mut databases,
            has_unread,
            known_tree,
            mut walked,
            ..
        } = listing;
        let reading_began = Instant::now();
        let is_member = |name: &[u8], main: &[u8]| name == main || database::main_of(name) == Some(main);
        let is_unread = |main: &[u8]| {
            items
                .iter()
                .any(|(name, item)| is_member(name, main) && matches!(item, Item::File(_, None)))
        };
        databases.retain(|main| is_unread(main));
        items.retain(|(name, _)| !databases.iter().any(|main| is_member(name, main)));
        let is_slow = has_unread || items.iter().any(|(_, item)| matches!(item, Item::Folder(..)));
        let seal = |(name, item): (Vec<u8>, Item)| Ok((self.seal_item(folder, &path, &name, item)?, name));
        let mut sealed = map_all(items, if is_slow { 1 } else { usize::MAX }, seal)?;
        // One that had no companion when its folder was listed may have had one while it was read.
        let is_database = |sealed: &Sealed| matches!(sealed, Some((_, Some(Seen { is_database: true, .. }))));
        databases.extend(
            sealed
                .iter()
                .filter(|(sealed, _)| is_database(sealed))
                .map(|(_, name)| name.clone()),
        );
        for (folder, main) in folder
            .into_iter()
            .flat_map(|folder| databases.iter().map(move |main| (folder, main)))
        {
            sealed.retain(|(_, name)| !is_member(name, main));
            sealed.extend(self.read_database(folder, main)?);
            sealed.sort_by(|(_, one), (_, other)| one.cmp(other));
        }

        if let Some(walked) = &mut walked
            && sealed.iter().any(|(sealed, _)| must_be_read_again(sealed))
        {
            walked.changes_unannounced();
        }

        let old = self.scan.cached_row(&path)?.filter(|_| known_tree.is_some());
        let mut entries = Vec::with_capacity(sealed.len());
        let mut row = RowWriter::with_capacity(old.as_deref().map_or(0, <[u8]>::len));
        for (sealed, name) in sealed {
            let Some((node, seen)) = sealed else { continue };
            if let (
                Node::File { digest, .. },
                Some(Seen {
                    stat,
                    is_cacheable: true,
                    ..
                }),
            ) = (&node, seen)
            {
                row.add(&name, &stat, *digest);
            }
            entries.push((name, node));
        }
        let fingerprint = fingerprint(&entries);
        let tree = match known_tree {
            Some(known) if known.fingerprint == fingerprint => Arc::new(Tree::new(known.digest, entries)),
            _ => self.store.put_tree(entries)?,
        };
        if let Some(row) = row.finish(
            KnownTree {
                digest: tree.digest,
                fingerprint,
            },
            old.as_deref(),
        ) {
            self.store.set_cached(FOLDERS, path.as_bytes(), &row)?;
        }
        self.scan.note(|notes| notes.visited.extend([path.as_bytes().to_vec()]));
        if !self.scan.keeps_outlines {
            return Ok(tree);
        }
        let folders = tree.entries.iter().filter(|(_, node)| node.tree().is_some());
        let folders = folders.map(|(name, _)| name.clone()).collect();
        let tree = Arc::new(Arc::unwrap_or_clone(tree).into_outline());
        if let Some(walked) = walked {
            let visit = Visit {
                walked,
                reading_began,
                tree: tree.clone(),
                folders,
            };
            self.scan.note(|notes| notes.visits.push((path, visit)));
        }
        Ok(tree)
    }

    fn seal_item(&self, folder: Option<&Folder>, parent: &RelPath, name: &[u8], item: Item) -> Result<Sealed> {
        let open = || folder.expect("a folder with unread files is open");
        let failed = |cause, kind| match skip_for(cause, kind) {
            Ok(node) => Ok(node.map(|node| (node, None))),
            Err(cause) => Err(self.scan.failure(&parent.join(name), &cause)),
        };
        match item {
            Item::Gone => Ok(None),
            Item::Done(node) => Ok(Some((node, None))),
            Item::File(stat, Some(digest)) => Ok(file_node(
                Seen {
                    stat,
                    is_cacheable: true,
                    is_database: false,
                },
                digest,
            )),
            Item::File(_, None) => self.read(open(), name)?.or_else(|cause| failed(cause, FileKind::File)),
            Item::Folder(mode, listing) => match listing.has_unread.then(|| open().child(name)).transpose() {
                Ok(child) => Ok(Some((
                    Node::Folder {
                        mode,
                        tree: self.seal(*listing, child.as_ref())?,
                    },
                    None,
                ))),
                Err(cause) => failed(cause, FileKind::Folder),
            },
        }
    }

    /// The inner error is the file's; the outer one is the store's.
    pub(super) fn read(&self, folder: &Folder, name: &[u8]) -> Result<io::Result<Sealed>> {
        let skip = |reason| {
            Ok(Ok(Some((
                Node::Skipped {
                    reason,
                    kind: FileKind::File,
                },
                None,
            ))))
        };
        for _ in 0..ATTEMPTS {
            self.scan.workspace.cancel.check()?;
            let (file, before) = match folder.open_file(name) {
                Ok(opened) => opened,
                Err(cause) => return Ok(Err(cause)),
            };
            if before.size > self.scan.workspace.settings.max_file_bytes {
                return skip(SkipReason::TooLarge);
            }
            // Asked first: a writer that comes later must open the file, and its first write then sets the times.
            let is_cacheable = is_settled(&before, &self.start) && !may_change_unseen(&file, &before, &self.start);
            let header = match header_if_paged(&file, before.size) {
                Ok(Header::Fossil) => return skip(SkipReason::History),
                Ok(header) => header,
                Err(cause) => return Ok(Err(cause)),
            };
            let seen = Seen {
                stat: before,
                is_cacheable,
                is_database: header == Header::Database,
            };
            let stored = self
                .store
                .put_content(&file, before.size, &self.scan.workspace.cancel)?;
            match stored.and_then(|digest| Ok((digest, Stat::of(&file)?))) {
                Ok((digest, after)) if after == before => {
                    self.report_reading(before.size);
                    return Ok(Ok(file_node(seen, digest)));
                }
                Err(cause) if cause.kind() != ErrorKind::UnexpectedEof => return Ok(Err(cause)),
                _ => {}
            }
        }
        skip(SkipReason::Changing)
    }
}

/// Leaves the file at its start.
fn header_if_paged(mut file: &File, size: u64) -> io::Result<Header> {
    if size == 0 || !size.is_multiple_of(SMALLEST_PAGE) {
        return Ok(Header::Other);
    }
    let header = header_of(file)?;
    file.rewind().map(|()| header)
}
