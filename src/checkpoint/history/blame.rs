//! Whose work a restore would take away.

use std::collections::{BTreeSet, HashMap};

use super::{Author, History};
use crate::checkpoint::diff::Change;
use crate::checkpoint::tree::Node;
use crate::error::Result;
use crate::fs::RelPath;

#[derive(Debug, Default)]
pub struct Blame {
    /// Paths that now hold a change by anyone but the agent.
    pub others: BTreeSet<RelPath>,
    /// Paths that the agent made, and that nobody else has changed.
    pub created: BTreeSet<RelPath>,
}

#[derive(Clone, Copy, Default)]
struct Origin {
    has_others_work: bool,
    is_agents_creation: bool,
}

/// The contents that one path has had. A restore brings one back, and with it whose work that was.
#[derive(Default)]
struct Versions {
    seen: Vec<(Option<Node>, Origin)>,
    current: Origin,
}

impl History<'_> {
    /// Of all that has changed since the checkpoint with the index `since`. `is_agent` tells its steps by their index.
    pub fn blame(&self, since: usize, is_agent: impl Fn(usize) -> bool) -> Result<Blame> {
        let mut paths: HashMap<RelPath, Versions> = HashMap::new();
        for span in self.spans_since(since) {
            for change in self.changes(span.from, span.to)?.iter() {
                let versions = paths.entry(change.path.clone()).or_insert_with(|| Versions {
                    seen: vec![(change.before.clone(), Origin::default())],
                    current: Origin::default(),
                });
                let was_absent_at_first = versions.seen[0].0.is_none();
                let earlier = versions
                    .seen
                    .iter()
                    .rev()
                    .find(|(node, _)| *node == change.after)
                    .map(|(_, origin)| *origin);
                versions.current = match span.author {
                    Author::Step(index) if self.checkpoints[index].guards_files() => {
                        // Only an undo makes new content, by merging into what was there.
                        let is_merge = self.checkpoints[index].takes_back.is_some();
                        earlier.unwrap_or(if is_merge { versions.current } else { Origin::default() })
                    }
                    Author::Step(index) if is_agent(index) => Origin {
                        is_agents_creation: versions.current.is_agents_creation
                            || (was_absent_at_first && change.status == Change::Added),
                        ..versions.current
                    },
                    Author::Unknown => versions.current,
                    Author::Step(_) | Author::Outside => Origin {
                        has_others_work: true,
                        is_agents_creation: false,
                    },
                };
                versions.seen.push((change.after.clone(), versions.current));
            }
        }
        let mut blame = Blame::default();
        for (path, versions) in paths {
            if versions.current.has_others_work {
                blame.others.insert(path);
            } else if versions.current.is_agents_creation {
                blame.created.insert(path);
            }
        }
        Ok(blame)
    }
}
