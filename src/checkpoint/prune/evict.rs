//! Takes large contents out of checkpoints, which go on holding all their other files.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::checkpoint::record::Checkpoint;
use crate::checkpoint::store::Store;
use crate::checkpoint::tree::{Entry, Node, ObjectId, SkipReason, Tree};
use crate::error::Result;
use crate::fs::{FileKind, RelPath};

/// Marks `contents` as evicted wherever a record holds them. Returns the ids of those that have lost a file.
pub fn evict(store: &Store, records: &[Checkpoint], contents: &HashSet<ObjectId>) -> Result<Vec<String>> {
    let mut eviction = Eviction {
        store,
        contents,
        rewritten: HashMap::new(),
    };
    let mut thinned = Vec::new();
    for record in records {
        // A tree that is lost holds nothing to evict.
        let [tree, after] = [record.tree, record.after].map(|digest| store.tree(digest?).ok());
        let Some(tree) = tree else {
            continue;
        };
        let tree = eviction.rewrite(&tree)?;
        let after = match after {
            Some(after) => Some(eviction.rewrite(&after)?.digest),
            None => None,
        };
        if (Some(tree.digest), after) == (record.tree, record.after) {
            continue;
        }
        let skipped = tree.skipped(&RelPath::default());
        let count = skipped
            .iter()
            .filter(|skipped| skipped.reason == SkipReason::Evicted)
            .count() as u64;
        let changed = Checkpoint {
            after,
            evicted: (count > 0).then_some(count),
            ..record.clone()
        };
        store.put_record(&changed.holding(&tree, record.added_bytes))?;
        if Some(tree.digest) != record.tree {
            thinned.push(record.id.clone());
        }
    }
    Ok(thinned)
}

struct Eviction<'a> {
    store: &'a Store<'a>,
    contents: &'a HashSet<ObjectId>,
    rewritten: HashMap<ObjectId, Arc<Tree>>,
}

impl Eviction<'_> {
    fn rewrite(&mut self, tree: &Arc<Tree>) -> Result<Arc<Tree>> {
        if let Some(known) = self.rewritten.get(&tree.digest) {
            return Ok(known.clone());
        }
        let entries = tree
            .entries
            .iter()
            .map(|entry| self.rewrite_entry(entry))
            .collect::<Result<Vec<_>>>()?;
        let new = if entries == tree.entries {
            tree.clone()
        } else {
            self.store.put_tree(entries)?
        };
        self.rewritten.insert(tree.digest, new.clone());
        Ok(new)
    }

    fn rewrite_entry(&mut self, (name, node): &Entry) -> Result<Entry> {
        let node = match node {
            Node::File { digest, .. } if self.contents.contains(digest) => Node::Skipped {
                reason: SkipReason::Evicted,
                kind: FileKind::File,
            },
            Node::Folder { mode, tree } => Node::Folder {
                mode: *mode,
                tree: self.rewrite(tree)?,
            },
            other => other.clone(),
        };
        Ok((name.clone(), node))
    }
}
