//! Which paths differ between two trees.

use super::tree::{Node, Skipped, Tree, UNKNOWN_MODE, pair};
use crate::fs::RelPath;

/// Files or folders that the user chose, sorted; `None` is everything.
#[derive(Clone, Copy, Default)]
pub struct Filter<'a>(pub Option<&'a [RelPath]>);

impl Filter<'_> {
    pub fn covers(self, path: &RelPath) -> bool {
        let Some(chosen) = self.0 else { return true };
        let is_chosen = |bytes: &[u8]| chosen.binary_search_by(|other| other.as_bytes().cmp(bytes)).is_ok();
        let bytes = path.as_bytes();
        is_chosen(b"") || is_chosen(bytes) || memchr::memchr_iter(b'/', bytes).any(|slash| is_chosen(&bytes[..slash]))
    }

    /// Whether `path` is chosen, or lies on the way to something that is.
    pub fn touches(self, path: &RelPath) -> bool {
        let Some(chosen) = self.0 else { return true };
        let folder = path.join(b"");
        let first_below = chosen.get(chosen.partition_point(|other| *other < folder));
        self.covers(path) || first_below.is_some_and(|other| other.after(path).is_some())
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
