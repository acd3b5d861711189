//! Which paths differ between two stored trees, reading only the folders that differ.

use std::collections::BTreeMap;

use serde::Serialize;
use ts_rs::TS;

use crate::checkpoint::diff::Change;
use crate::checkpoint::store::Store;
use crate::checkpoint::tree::{Node, ObjectId, Stored};
use crate::error::Result;
use crate::fs::RelPath;

/// A file or a link, or a folder that holds none.
#[derive(Clone, Debug, Serialize, TS)]
pub struct PathChange {
    pub path: RelPath,
    pub status: Change,
    #[serde(skip)]
    pub(super) before: Option<Node>,
    #[serde(skip)]
    pub(in crate::checkpoint) after: Option<Node>,
}

/// A path that either side skipped is left out, since nobody knows whether it changed.
pub fn changed_paths(store: &Store, from: ObjectId, to: ObjectId) -> Result<Vec<PathChange>> {
    let mut changes = Vec::new();
    compare(store, [Some(from), Some(to)], &RelPath::default(), &mut changes)?;
    Ok(changes)
}

fn compare(store: &Store, trees: [Option<ObjectId>; 2], folder: &RelPath, changes: &mut Vec<PathChange>) -> Result<()> {
    if trees[0] == trees[1] {
        return Ok(());
    }
    let mut entries: BTreeMap<Vec<u8>, [Option<Stored>; 2]> = BTreeMap::new();
    for (side, tree) in trees.into_iter().enumerate() {
        let Some(tree) = tree else { continue };
        for (name, stored) in store.entries(tree)? {
            entries.entry(name).or_default()[side] = Some(stored);
        }
    }
    if entries.is_empty() {
        let status = if trees[0].is_some() {
            Change::Removed
        } else {
            Change::Added
        };
        changes.push(PathChange {
            path: folder.clone(),
            status,
            before: None,
            after: None,
        });
    }
    for (name, sides) in entries {
        let [(before, old_folder), (after, new_folder)] = sides.map(|stored| match stored {
            Some(Stored::Leaf(node)) => (Some(node), None),
            Some(Stored::Folder { digest, .. }) => (None, Some(digest)),
            None => (None, None),
        });
        let is_skipped = [&before, &after]
            .iter()
            .any(|node| matches!(node, Some(Node::Skipped { .. })));
        if is_skipped || (before == after && old_folder == new_folder) {
            continue;
        }
        let path = folder.join(&name);
        compare(store, [old_folder, new_folder], &path, changes)?;
        let status = match (&before, &after) {
            (None, None) => continue,
            (None, Some(_)) => Change::Added,
            (Some(_), None) => Change::Removed,
            (Some(_), Some(_)) => Change::Changed,
        };
        changes.push(PathChange {
            path,
            status,
            before,
            after,
        });
    }
    Ok(())
}
