//! Takes one change out of the present files, and keeps all else.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use crate::cancel::Cancel;
use crate::checkpoint::database;
use crate::checkpoint::store::Store;
use crate::checkpoint::tree::{Node, ObjectId, SkipReason, Tree};
use crate::error::{IoContext, Result};
use crate::fs::RelPath;

/// A merge holds three versions in memory. A larger file that both have changed is a conflict.
const MAX_MERGED_BYTES: u64 = 8 << 20;

/// A merge's time grows with the square of the changed lines. A file rewritten beyond this is a conflict.
const MAX_MERGED_LINES: usize = 20_000;

pub struct Reverter<'a> {
    store: &'a Store<'a>,
    cancel: &'a Cancel,
    /// Changed since in a way that cannot be told apart from the change. They stay as they are.
    pub conflicts: BTreeSet<RelPath>,
    /// Files in which later edits were kept.
    pub merged: BTreeSet<RelPath>,
    /// Changed, but not held before or after, so they stay as they are.
    pub not_held: BTreeMap<RelPath, SkipReason>,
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
            not_held: BTreeMap::new(),
        }
    }

    /// `now` without `changes`, which are pairs of trees, oldest first.
    pub fn revert(&mut self, changes: &[(ObjectId, ObjectId)], now: &Arc<Tree>) -> Result<Arc<Tree>> {
        let target = self.revert_each(changes, now)?;
        if self.conflicts.is_empty() || changes.len() == 1 {
            return Ok(target);
        }
        // A file that conflicts with one change must not lose the others, so start again with the conflicts known.
        self.merged.clear();
        self.revert_each(changes, now)
    }

    fn revert_each(&mut self, changes: &[(ObjectId, ObjectId)], now: &Arc<Tree>) -> Result<Arc<Tree>> {
        let mut target = Arc::clone(now);
        for &(before, after) in changes.iter().rev() {
            let (before, after) = (self.store.tree(before)?, self.store.tree(after)?);
            target = self.folder([Some(&before), Some(&after), Some(&target)], &RelPath::default())?;
        }
        Ok(target)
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
            let node = if before == after || self.conflicts.contains(&folder.join(name)) {
                now.cloned()
            } else if is_in_changed_database(trees, name) {
                self.conflict(folder.join(name), now)
            } else if is_index_of_database(trees, name) && skip_reason(before).or(skip_reason(after)).is_none() {
                // Readers write to it, and SQLite rebuilds it.
                before.cloned()
            } else {
                self.entry(versions, folder.join(name))?
            };
            entries.extend(node.map(|node| (name.clone(), node)));
        }
        self.store.put_tree(entries)
    }

    fn entry(&mut self, versions @ [before, after, now]: Versions<Node>, path: RelPath) -> Result<Option<Node>> {
        if let Some(reason) = skip_reason(before).or(skip_reason(after)) {
            self.not_held.entry(path).or_insert(reason);
            return Ok(now.cloned());
        }
        if versions.iter().flatten().all(|node| node.tree().is_some()) {
            return self.subfolder(versions, &path);
        }
        if now == after || now == before {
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
        if unshared_lines(after, before).max(unshared_lines(after, now)) > MAX_MERGED_LINES {
            return Ok(None);
        }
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

fn is_index_of_database(trees: Versions<Tree>, name: &[u8]) -> bool {
    database::is_index(name)
        && database::main_of(name).is_some_and(|main| versions_of(trees, main).iter().any(Option::is_some))
}

/// How many lines a diff of the two must add or remove, at the least.
fn unshared_lines(one: &[u8], other: &[u8]) -> usize {
    let mut surplus: HashMap<&[u8], isize> = HashMap::new();
    for (text, weight) in [(one, 1), (other, -1)] {
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            *surplus.entry(line).or_default() += weight;
        }
    }
    surplus.values().map(|count| count.unsigned_abs()).sum()
}
