//! Notes the files as a tool call left them. Whatever changes from then until the next checkpoint is someone else's doing.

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
            let Some(Node::File { mode, digest, .. }) = change.after else {
                continue;
            };
            match named.iter().find(|(path, _)| path.as_ref() == Some(&change.path)) {
                Some((_, file)) => {
                    let bytes = file.bytes()?;
                    if ObjectId::of(&bytes) == digest {
                        continue;
                    }
                    let size = bytes.len() as u64;
                    let digest = store
                        .put_content(&bytes[..], size, &self.cancel)?
                        .at("store", &self.root)?;
                    corrections.push((change.path, Some(Node::File { mode, size, digest })));
                }
                None if was_written_after(end, &root, &change.path, &clock) => corrections.push((change.path, None)),
                None => {}
            }
        }
        if corrections.is_empty() {
            return Ok(now);
        }
        let (before, mut now) = (store.tree(before)?, store.tree(now)?);
        for (path, node) in corrections {
            let node = node.or_else(|| before.lookup(&path).cloned());
            now = with_node(store, &now, Some(&before), &path.names().collect::<Vec<_>>(), node)?;
        }
        Ok(now.digest)
    }
}

impl EndedFile {
    fn bytes(&self) -> Result<Vec<u8>> {
        let decoded = BASE64_STANDARD.decode(&self.base64);
        decoded.map_err(|cause| Error::new(Code::InvalidArgument, format!("{}: {cause}", self.path)))
    }
}

/// By both times, since any program can set the first, and an indexer's attributes move the second.
fn was_written_after(end: &CallEnd, root: &Folder, path: &RelPath, store_clock: &Stat) -> bool {
    let (parent, name) = path.split();
    let folder = root
        .descend(&parent)
        .ok()
        .filter(|folder| has_system_clock(folder, store_clock));
    let stat = folder.and_then(|folder| folder.stat(name).ok());
    stat.is_some_and(|stat| stat.mtime.min(stat.ctime) / NANOSECONDS_PER_MILLISECOND > end.time_ms)
}

/// `tree` with another node at the end of `names`, or with none. A database and its companions stay together as they are.
fn with_node(
    store: &Store,
    tree: &Tree,
    before: Option<&Tree>,
    names: &[&[u8]],
    node: Option<Node>,
) -> Result<Arc<Tree>> {
    let mut entries = tree.entries.clone();
    let is_database = |name: &[u8]| {
        database::main_of(name).is_some() || entries.iter().any(|(other, _)| database::main_of(other) == Some(name))
    };
    if let Some((name, rest)) = names.split_first()
        && let Some(at) = entries.iter().position(|(other, _)| other == name)
        && !(rest.is_empty() && is_database(name))
    {
        match (&mut entries[at].1, node) {
            (Node::Folder { tree, .. }, node) => {
                let before = before.and_then(|before| before.get(name)?.tree());
                *tree = with_node(store, tree, before, rest, node)?;
                // It came with the file.
                if tree.entries.is_empty() && before.is_none() {
                    entries.remove(at);
                }
            }
            (held, Some(node)) => *held = node,
            (_, None) => drop(entries.remove(at)),
        }
    }
    store.put_tree(entries)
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
