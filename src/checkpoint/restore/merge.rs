//! Takes one change out of the present files, and keeps all else.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::cancel::Cancel;
use crate::checkpoint::database;
use crate::checkpoint::store::Store;
use crate::checkpoint::tree::{Node, ObjectId, SkipReason, Skipped, Tree};
use crate::error::{IoContext, Result};
use crate::fs::RelPath;

/// A merge holds three versions in memory. A larger file that both have changed is a conflict.
const MAX_MERGED_BYTES: u64 = 8 << 20;

pub struct Reverter<'a> {
    store: &'a Store<'a>,
    cancel: &'a Cancel,
    /// Changed since in a way that cannot be told apart from the change. They stay as they are.
    pub conflicts: BTreeSet<RelPath>,
    /// Files in which later edits were kept.
    pub merged: BTreeSet<RelPath>,
    /// Changed, but not held before or after, so they stay as they are.
    pub not_held: Vec<Skipped>,
}

/// One entry: before the change, after it, and now.
type Versions<'a, T> = [Option<&'a T>; 3];

impl<'a> Reverter<'a> {
    pub fn new(store: &'a Store<'a>, cancel: &'a Cancel) -> Self {
        Self {
            store,
            cancel,
            conflicts: BTreeSet::new(),
            merged: BTreeSet::new(),
            not_held: Vec::new(),
        }
    }

    /// `now`, without the change from `before` to `after`.
    pub fn revert(&mut self, before: ObjectId, after: ObjectId, now: &Tree) -> Result<Arc<Tree>> {
        let (before, after) = (self.store.tree(before)?, self.store.tree(after)?);
        self.folder([Some(&before), Some(&after), Some(now)], &RelPath::default())
    }

    fn folder(&mut self, trees: Versions<Tree>, folder: &RelPath) -> Result<Arc<Tree>> {
        self.cancel.check()?;
        let names: BTreeSet<_> = trees
            .iter()
            .flatten()
            .flat_map(|tree| &tree.entries)
            .map(|(name, _)| name)
            .collect();
        let mut entries = Vec::new();
        for name in names {
            let versions @ [before, after, now] = versions_of(trees, name);
            let node = if before == after {
                now.cloned()
            } else if is_in_changed_database(trees, name) {
                self.conflict(folder.join(name), now)
            } else {
                self.entry(versions, folder.join(name))?
            };
            entries.extend(node.map(|node| (name.clone(), node)));
        }
        self.store.put_tree(entries)
    }

    fn entry(&mut self, versions @ [before, after, now]: Versions<Node>, path: RelPath) -> Result<Option<Node>> {
        if let Some(reason) = skip_reason(before).or(skip_reason(after)) {
            self.not_held.push(Skipped { path, reason });
            return Ok(now.cloned());
        }
        if versions.iter().flatten().all(|node| node.tree().is_some()) {
            return self.subfolder(versions, &path);
        }
        // Readers write to a database's index, and SQLite rebuilds it.
        if now == after || now == before || database::is_index(path.split().1) {
            return Ok(before.cloned());
        }
        match self.merge_files(versions)? {
            Some(merged) => {
                self.merged.insert(path);
                Ok(Some(merged))
            }
            None => Ok(self.conflict(path, now)),
        }
    }

    fn conflict(&mut self, path: RelPath, now: Option<&Node>) -> Option<Node> {
        self.conflicts.insert(path);
        now.cloned()
    }

    /// A folder that the change made stays for as long as it holds anything else.
    fn subfolder(&mut self, versions @ [before, after, now]: Versions<Node>, path: &RelPath) -> Result<Option<Node>> {
        let tree = self.folder(versions.map(|node| node?.tree()), path)?;
        let exists = reverted(before.is_some(), after.is_some(), now.is_some()) || !tree.entries.is_empty();
        let [before, after, now] = versions.map(|node| match node {
            Some(Node::Folder { mode, .. }) => Some(*mode),
            _ => None,
        });
        let mode = reverted(before, after, now).or(now).or(before).or(after);
        Ok(mode.filter(|_| exists).map(|mode| Node::Folder { mode, tree }))
    }

    /// `None` for a conflict.
    fn merge_files(&self, versions: Versions<Node>) -> Result<Option<Node>> {
        let files = versions.map(|node| match node {
            Some(&Node::File { mode, size, digest }) => Some((mode, size, digest)),
            _ => None,
        });
        let [Some(before), Some(after), Some(now)] = files else {
            return Ok(None);
        };
        let mode = reverted(before.0, after.0, now.0);
        if before.2 == after.2 || now.2 == after.2 || now.2 == before.2 {
            let (size, digest) = reverted((before.1, before.2), (after.1, after.2), (now.1, now.2));
            return Ok(Some(Node::File { mode, size, digest }));
        }
        if [before, after, now].iter().any(|(_, size, _)| *size > MAX_MERGED_BYTES) {
            return Ok(None);
        }
        let texts = [
            self.store.read(before.2)?,
            self.store.read(after.2)?,
            self.store.read(now.2)?,
        ];
        if texts.iter().any(|text| text.contains(&0)) {
            return Ok(None);
        }
        let [before, after, now] = &texts;
        let Ok(merged) = diffy::merge_bytes(after, now, before) else {
            return Ok(None);
        };
        let size = merged.len() as u64;
        let digest = self
            .store
            .put_content(&merged[..], size, self.cancel)?
            .at("store a merge in", self.store.folder)?;
        Ok(Some(Node::File { mode, size, digest }))
    }
}

fn versions_of<'a>(trees: Versions<'a, Tree>, name: &[u8]) -> Versions<'a, Node> {
    trees.map(|tree| tree?.get(name))
}

/// The earlier value, unless someone has set another since.
fn reverted<T: PartialEq>(before: T, after: T, now: T) -> T {
    if now == after { before } else { now }
}

fn skip_reason(node: Option<&Node>) -> Option<SkipReason> {
    match node {
        Some(Node::Skipped { reason, .. }) => Some(*reason),
        _ => None,
    }
}

/// A database and its log make sense only together, so a later write to either keeps both as they are.
fn is_in_changed_database(trees: Versions<Tree>, name: &[u8]) -> bool {
    let members =
        database::files_of(database::main_of(name).unwrap_or(name)).filter(|member| !database::is_index(member));
    let versions: Vec<_> = members.map(|member| versions_of(trees, &member)).collect();
    let has_log = versions[1..].iter().flatten().any(Option::is_some);
    let differs_from = |side: usize| versions.iter().any(|member| member[side] != member[2]);
    has_log && differs_from(0) && differs_from(1)
}
