//! Finds the objects in use by marking from the records, not by counting references, whose errors would accumulate.

use std::collections::{HashMap, HashSet};

use super::DROPPED;
use crate::checkpoint::scan;
use crate::checkpoint::store::Damage;
use crate::checkpoint::store::{Object, Store};
use crate::checkpoint::tree::{Node, ObjectId, Stored};
use crate::error::Result;

/// About what SQLite spends on a row and its index entry.
const ROW_OVERHEAD: u64 = 100;

/// Removes, in the open transaction, every object that no record or pin reaches.
pub fn collect_garbage(store: &Store) -> Result<()> {
    let mut marker = Marker::new(store)?;
    for head in store.heads()? {
        marker.mark_all(&head.trees)?;
    }
    if !marker.unmarked.is_empty() {
        scan::forget_removed(store, |tree| marker.trees.contains(&tree))?;
        for digest in marker.unmarked.keys() {
            store.delete_object(*digest)?;
        }
    }
    store.set_fact(DROPPED, &0)?;
    store.shrink()
}

pub(super) struct Marker<'a> {
    store: &'a Store<'a>,
    unmarked: HashMap<ObjectId, Object>,
    /// Kept apart from the marks, because a file may hold the very bytes of a tree.
    trees: HashSet<ObjectId>,
    marked_bytes: u64,
    /// Each file's content that was not marked before, with what it added.
    pub contents: Vec<(ObjectId, u64)>,
}

impl<'a> Marker<'a> {
    /// Starts with the pinned trees marked.
    pub fn new(store: &'a Store) -> Result<Self> {
        let mut marker = Self {
            store,
            unmarked: store.objects()?.into_iter().collect(),
            trees: HashSet::new(),
            marked_bytes: 0,
            contents: Vec::new(),
        };
        marker.mark_all(
            &store
                .pinned()?
                .iter()
                .filter_map(|what| ObjectId::parse(what))
                .collect::<Vec<_>>(),
        )?;
        Ok(marker)
    }

    /// Returns the size of what was not marked before.
    pub fn mark_all(&mut self, trees: &[ObjectId]) -> Result<u64> {
        let before = self.marked_bytes;
        for tree in trees {
            self.mark_tree(*tree)?;
        }
        Ok(self.marked_bytes - before)
    }

    fn mark_tree(&mut self, tree: ObjectId) -> Result<()> {
        // Reading a tree that is known to be lost would flag the store as damaged again at every sweep.
        if self.trees.contains(&tree) || !(self.unmarked.contains_key(&tree) || self.store.has(tree)?) {
            return Ok(());
        }
        self.mark(tree)?;
        let entries = match self.store.entries(tree) {
            // One lost folder must not stop all pruning for good.
            Err(cause) if cause.is::<Damage>() => return Ok(()),
            entries => entries?,
        };
        self.trees.insert(tree);
        for (_, stored) in entries {
            match stored {
                Stored::Folder { digest, .. } => self.mark_tree(digest)?,
                Stored::Leaf(Node::File { digest, .. }) => self.mark_content(digest)?,
                Stored::Leaf(_) => {}
            }
        }
        Ok(())
    }

    fn mark_content(&mut self, digest: ObjectId) -> Result<()> {
        let before = self.marked_bytes;
        self.mark(digest)?;
        if self.marked_bytes > before {
            self.contents.push((digest, self.marked_bytes - before));
        }
        Ok(())
    }

    /// The size of what `tree` holds that is not marked, without marking it. `weighed` remembers folders between calls.
    pub fn weigh(&self, tree: ObjectId, weighed: &mut HashMap<ObjectId, u64>) -> Result<u64> {
        let Some(own) = self.unmarked.get(&tree) else {
            return Ok(0);
        };
        if let Some(known) = weighed.get(&tree) {
            return Ok(*known);
        }
        let mut bytes = own.stored_bytes + ROW_OVERHEAD;
        for (_, stored) in self.store.entries(tree).unwrap_or_default() {
            bytes += match stored {
                Stored::Folder { digest, .. } => self.weigh(digest, weighed)?,
                Stored::Leaf(Node::File { digest, .. }) => self.weigh_content(digest)?,
                Stored::Leaf(_) => 0,
            };
        }
        weighed.insert(tree, bytes);
        Ok(bytes)
    }

    fn weigh_content(&self, digest: ObjectId) -> Result<u64> {
        let Some(object) = self.unmarked.get(&digest) else {
            return Ok(0);
        };
        let chunks = if object.chunked {
            self.store.chunks(digest)?
        } else {
            Vec::new()
        };
        let unmarked = chunks
            .iter()
            .filter_map(|chunk| self.unmarked.get(chunk))
            .chain([object]);
        Ok(unmarked.map(|object| object.stored_bytes + ROW_OVERHEAD).sum())
    }

    fn mark(&mut self, digest: ObjectId) -> Result<()> {
        let Some(object) = self.unmarked.remove(&digest) else {
            return Ok(());
        };
        self.marked_bytes += object.stored_bytes + ROW_OVERHEAD;
        if object.chunked {
            for chunk in self.store.chunks(digest)? {
                self.mark(chunk)?;
            }
        }
        Ok(())
    }
}
