//! Which paths differ between two trees.

use super::tree::{Node, Skipped, Tree, UNKNOWN_MODE, pair};
use crate::fs::RelPath;

/// Files or folders that the user chose; `None` is everything.
#[derive(Clone, Copy, Default)]
pub struct Filter<'a>(pub Option<&'a [RelPath]>);

impl Filter<'_> {
    pub fn covers(self, path: &RelPath) -> bool {
        self.0
            .is_none_or(|chosen| chosen.iter().any(|chosen| path.after(chosen).is_some()))
    }

    /// Whether `path` is chosen, or lies on the way to something that is.
    pub fn touches(self, path: &RelPath) -> bool {
        self.covers(path)
            || self
                .0
                .is_some_and(|chosen| chosen.iter().any(|chosen| chosen.after(path).is_some()))
    }
}

pub struct Difference<'a> {
    pub path: RelPath,
    pub before: Option<&'a Node>,
    pub after: Option<&'a Node>,
}

#[derive(Default)]
pub struct Comparison<'a> {
    /// A folder is listed only for what its files do not show: a new mode, a change of type, or being empty.
    pub differences: Vec<Difference<'a>>,
    /// Skipped on one side only.
    pub skipped: Vec<Skipped>,
}

pub fn compare<'a>(before: &'a Tree, after: &'a Tree, filter: Filter) -> Comparison<'a> {
    let mut comparison = Comparison::default();
    comparison.folders(Some(before), Some(after), &RelPath::default(), filter);
    comparison
}

impl<'a> Comparison<'a> {
    fn folders(&mut self, before: Option<&'a Tree>, after: Option<&'a Tree>, folder: &RelPath, filter: Filter) {
        for (name, before, after) in pair(before, after).filter(|(_, before, after)| before != after) {
            let path = folder.join(name);
            if !filter.touches(&path) {
                continue;
            }
            let differs = match (before, after) {
                (Some(Node::Skipped { reason, .. }), _) | (_, Some(Node::Skipped { reason, .. })) => {
                    self.skipped.push(Skipped { path, reason: *reason });
                    continue;
                }
                (Some(Node::Folder { mode: old, .. }), Some(Node::Folder { mode: new, .. })) => {
                    old != new && ![*old, *new].contains(&UNKNOWN_MODE)
                }
                (Some(Node::Folder { tree, .. }), None) | (None, Some(Node::Folder { tree, .. })) => {
                    tree.entries.is_empty()
                }
                _ => true,
            };
            if differs && filter.covers(&path) {
                self.differences.push(Difference {
                    path: path.clone(),
                    before,
                    after,
                });
            }
            self.folders(before.and_then(Node::tree), after.and_then(Node::tree), &path, filter);
        }
    }
}
