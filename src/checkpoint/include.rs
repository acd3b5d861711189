//! Adds to checkpoints what they skipped by rule, when a write tool is about to change it.

use std::sync::Arc;

use super::Workspace;
use super::store::Store;
use super::tree::{Node, ObjectId, Stored, Tree};
use crate::checkpoint::Missing;
use crate::error::Result;
use crate::fs::{RelPath, native_path, real_path, unspell};

impl Workspace {
    /// Adds `paths` to each checkpoint of `id`'s session that skipped them by rule, in their earliest known state.
    pub fn include(&self, id: &str, paths: &[String]) -> Result<()> {
        let included = self.if_stored(|store| {
            let session = match self.find_in(store, id) {
                Err(cause) if cause.is::<Missing>() => return Ok(()),
                found => found?.label.session_id,
            };
            let mut now = None;
            for path in self.name_paths(store, paths)? {
                self.include_path(store, session.as_deref(), &path, &mut now)?;
            }
            store.commit()
        });
        included.map(drop)
    }

    fn include_path(
        &self,
        store: &Store,
        session: Option<&str>,
        path: &RelPath,
        now: &mut Option<Arc<Tree>>,
    ) -> Result<()> {
        let names: Vec<&[u8]> = path.names().collect();
        let mut next_known = None;
        for head in store
            .heads()?
            .into_iter()
            .rev()
            .filter(|head| head.session.as_deref() == session)
        {
            let tree = head.trees[0];
            if !is_skipped_by_rule(store, tree, &names)? {
                next_known = Some(tree);
                continue;
            }
            let source = match (next_known, now.clone()) {
                (Some(digest), _) => store.tree(digest)?,
                (None, Some(now)) => now,
                (None, None) => now.insert(self.scan(store, None)?.tree).clone(),
            };
            let grafted = graft(store, &*store.tree(tree)?, &source, &names)?;
            if let Some(mut record) = store.record(&head.id)? {
                // Otherwise its step would seem to have hidden the file.
                if let Some(after) = record.after {
                    record.after = Some(graft(store, &*store.tree(after)?, &source, &names)?.digest);
                }
                let added_bytes = record.added_bytes;
                store.put_record(&record.holding(&grafted, added_bytes))?;
            }
        }
        Ok(())
    }

    /// Remembers where writes to `paths` will land. Paths outside the workspace are ignored.
    pub(super) fn name_paths(&self, store: &Store, paths: &[String]) -> Result<Vec<RelPath>> {
        let mut named = Vec::new();
        for text in paths {
            if let Some(path) = self.file_at(text) {
                store.add_named(&path)?;
                named.push(path);
            }
        }
        Ok(named)
    }

    /// Where a write to `text` would land; `None` for a folder, or a place outside the workspace.
    pub(super) fn file_at(&self, text: &str) -> Option<RelPath> {
        let real = real_path(&self.root.join(native_path(&unspell(text))))
            .ok()
            .filter(|real| !real.is_dir())?;
        RelPath::below(&self.root, &real).filter(|path| !path.is_root())
    }
}

/// Whether a rule left out something on the way down `names`. Only the folders on that way are read.
fn is_skipped_by_rule(store: &Store, tree: ObjectId, names: &[&[u8]]) -> Result<bool> {
    let Some((name, rest)) = names.split_first() else {
        return Ok(false);
    };
    match store.entries(tree)?.into_iter().find(|(other, _)| other == name) {
        Some((_, Stored::Folder { digest, .. })) => is_skipped_by_rule(store, digest, rest),
        Some((_, Stored::Leaf(Node::Skipped { reason, .. }))) => Ok(reason.is_rule()),
        _ => Ok(false),
    }
}

/// `held`, with the entry that it skipped on the way down `names` taken from `source`.
fn graft(store: &Store, held: &Tree, source: &Tree, names: &[&[u8]]) -> Result<Arc<Tree>> {
    let mut entries = held.entries.clone();
    if let Some((name, rest)) = names.split_first()
        && let Some((_, node)) = entries.iter_mut().find(|(other, _)| other == name)
    {
        match (&mut *node, source.get(name)) {
            (Node::Skipped { reason, .. }, Some(current)) if reason.is_rule() => *node = current.clone(),
            (Node::Folder { tree, .. }, Some(Node::Folder { tree: current, .. })) => {
                *tree = graft(store, tree, current, rest)?
            }
            _ => {}
        }
    }
    store.put_tree(entries)
}
