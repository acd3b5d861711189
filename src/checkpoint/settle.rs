//! Notes the files as a tool call left them. Whatever changes from then until the next checkpoint is someone else's doing.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Deserialize;
use ts_rs::TS;

use super::history::changed_paths;
use super::record::Checkpoint;
use super::scan::Look;
use super::store::Store;
use super::tree::{Node, ObjectId, Tree};
use super::{Workspace, database};
use crate::error::{Code, Error, IoContext, Result};
use crate::fs::{Folder, RelPath, Stat, has_system_clock};

/// The history lists all that a step changed. A call keeps only enough to say which of its calls did what.
const MAX_CREDITED_PATHS: usize = 50;
const NANOSECONDS_PER_MILLISECOND: i64 = 1_000_000;

/// For a scan that runs on after the call has returned, while people may already be editing.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CallEnd {
    /// Since the epoch.
    time_ms: i64,
    /// The files that the call names, as it left them.
    files: Vec<EndedFile>,
}

#[derive(Debug, Deserialize, TS)]
struct EndedFile {
    path: String,
    base64: String,
}

/// A file or a link that the scan found in a later state than the call left it in.
struct Correction {
    path: RelPath,
    /// `None` to take it as it was before the call.
    as_left: Option<Node>,
}

impl Workspace {
    /// Credits a call that followed the checkpoint `id` with what has changed.
    pub fn settle(&self, id: &str, call_id: Option<&str>, look: Option<Look>, end: Option<&CallEnd>) -> Result<()> {
        let settled = self.amend(id, |store, record| {
            let mut now = self.outline(store, look)?.tree.digest;
            if let Some((end, before)) = end.zip(record.after.or(record.tree)) {
                now = self.without_later_writes(store, [before, now], end)?;
            }
            note_settled(store, record, call_id, now)?;
            Ok(true)
        })?;
        // If the calls have replaced the folder, it is still the same project.
        if settled.is_some() {
            self.claim_root()?;
        }
        Ok(())
    }

    /// A file that was written after the call's end is taken as the call left it, or else as it was before the call.
    fn without_later_writes(&self, store: &Store, [before, now]: [ObjectId; 2], end: &CallEnd) -> Result<ObjectId> {
        let (root, clock) = (
            Folder::open(&self.root).at("open the workspace", &self.root)?,
            store.clock()?,
        );
        let named: Vec<_> = end.files.iter().map(|file| (self.file_at(&file.path), file)).collect();
        let mut corrections = Vec::new();
        for change in changed_paths(store, before, now)? {
            let named = named.iter().find(|(path, _)| path.as_ref() == Some(&change.path));
            let as_left = match (change.after, named) {
                (Some(Node::File { mode, digest, .. }), Some((_, file))) => {
                    let bytes = file.bytes()?;
                    if ObjectId::of(&bytes) == digest {
                        continue;
                    }
                    let size = bytes.len() as u64;
                    let digest = store
                        .put_content(&bytes[..], size, &self.cancel)?
                        .at("store", &self.root)?;
                    Some(Node::File { mode, size, digest })
                }
                (Some(_), _) if was_written_after(end, &root, &change.path, &clock) => None,
                _ => continue,
            };
            corrections.push(Correction {
                path: change.path,
                as_left,
            });
        }
        if corrections.is_empty() {
            return Ok(now);
        }
        let (before, now) = (store.tree(before)?, store.tree(now)?);
        Ok(corrected(store, &now, Some(&before), &corrections, 0)?.digest)
    }
}

impl EndedFile {
    fn bytes(&self) -> Result<Vec<u8>> {
        let decoded = BASE64_STANDARD.decode(&self.base64);
        decoded.map_err(|cause| Error::new(Code::InvalidArgument, format!("{}: {cause}", self.path)))
    }
}

/// Both must be later: a program can set any mtime, and an indexer moves the ctime of a file that it has only tagged.
fn was_written_after(end: &CallEnd, root: &Folder, path: &RelPath, store_clock: &Stat) -> bool {
    let (parent, name) = path.split();
    let folder = root
        .descend(&parent)
        .ok()
        .filter(|folder| has_system_clock(folder, store_clock));
    let stat = folder.and_then(|folder| folder.stat(name).ok());
    stat.is_some_and(|stat| stat.mtime.min(stat.ctime) / NANOSECONDS_PER_MILLISECOND > end.time_ms)
}

/// `corrections` are in the tree's order, and all lie in this folder, which is `depth` names below the root.
fn corrected(
    store: &Store,
    now: &Tree,
    before: Option<&Tree>,
    corrections: &[Correction],
    depth: usize,
) -> Result<Arc<Tree>> {
    let mut entries: BTreeMap<_, _> = now.entries.iter().cloned().collect();
    let databases: HashSet<_> = now
        .entries
        .iter()
        .filter_map(|(name, _)| database::main_of(name))
        .collect();
    for group in corrections.chunk_by(|one, other| one.path.names().nth(depth) == other.path.names().nth(depth)) {
        let name = group[0].path.names().nth(depth).unwrap_or_default();
        let earlier = before.and_then(|before| before.get(name));
        let node = match now.get(name) {
            Some(Node::Folder { mode, tree }) => {
                let tree = corrected(store, tree, earlier.and_then(Node::tree), group, depth + 1)?;
                // A new folder that held only later files was made for them.
                (earlier.is_some() || !tree.entries.is_empty()).then_some(Node::Folder { mode: *mode, tree })
            }
            // A database and its journal are whole only as they were read together.
            _ if databases.contains(database::main_of(name).unwrap_or(name)) => continue,
            _ => group[0].as_left.as_ref().or(earlier).cloned(),
        };
        match node {
            Some(node) => entries.insert(name.to_vec(), node),
            None => entries.remove(name),
        };
    }
    store.put_tree(entries.into_iter().collect())
}

pub(super) fn note_settled(store: &Store, record: &mut Checkpoint, call_id: Option<&str>, now: ObjectId) -> Result<()> {
    let before = record.after.or(record.tree);
    let mut calls = record.label.calls.iter_mut().flatten().rev();
    if let Some(call) = calls.find(|call| call.call_id.as_deref() == call_id)
        && let Some(before) = before
    {
        let changes = changed_paths(store, before, now)?.into_iter().take(MAX_CREDITED_PATHS);
        call.changed = Some(changes.map(|change| change.path).collect());
    }
    record.after = Some(now);
    record.settled_at_scan = Some(store.next_scan_number()?);
    Ok(())
}
