//! Builds a stored tree from a list of files.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::unreadable;
use crate::checkpoint::Workspace;
use crate::checkpoint::store::Store;
use crate::checkpoint::tree::{MAX_DEPTH, Node, SkipReason, Tree, UNKNOWN_MODE, is_git_name};
use crate::error::Result;
use crate::fs::{FileKind, Folder, RelPath};

pub fn parse_path(bytes: &[u8]) -> Result<RelPath> {
    let path = RelPath::parse(bytes).filter(|path| path.names().count() <= MAX_DEPTH);
    path.ok_or_else(|| unreadable(format!("it lists the unsafe path {:?}", String::from_utf8_lossy(bytes))))
}

/// Stores the regular file at `path` below `source`, reaching it through no link.
pub fn read_file(workspace: &Workspace, store: &Store, source: &Folder, path: &RelPath) -> Result<Node> {
    workspace.cancel.check()?;
    let failed = |cause| unreadable(format!("cannot read its copy of {path}: {cause}"));
    let (parent, name) = path.split();
    let (file, stat) = source
        .descend(&parent)
        .and_then(|folder| folder.open_file(name))
        .map_err(failed)?;
    let digest = store
        .put_content(&file, stat.size, &workspace.cancel)?
        .map_err(failed)?;
    Ok(Node::File {
        mode: stat.mode,
        size: stat.size,
        digest,
    })
}

#[derive(Default)]
pub struct Builder {
    leaves: BTreeMap<Vec<u8>, Node>,
    folders: BTreeMap<Vec<u8>, Builder>,
}

impl Builder {
    pub fn add(&mut self, path: &RelPath, node: Node) {
        let (parent, name) = path.split();
        let folder = parent
            .names()
            .fold(self, |builder, name| builder.folders.entry(name.into()).or_default());
        folder.leaves.insert(name.into(), node);
    }

    pub fn store(mut self, store: &Store) -> Result<Arc<Tree>> {
        for (name, builder) in self.folders {
            let folder = Node::Folder {
                mode: UNKNOWN_MODE,
                tree: builder.store(store)?,
            };
            if self.leaves.insert(name, folder).is_some() {
                return Err(unreadable("it lists one path as both a file and a folder"));
            }
        }
        for (_, node) in self.leaves.iter_mut().filter(|(name, _)| is_git_name(name)) {
            *node = Node::Skipped {
                reason: SkipReason::Protected,
                kind: FileKind::Folder,
            };
        }
        store.put_tree(self.leaves.into_iter().collect())
    }
}
