//! Decides everything that a restore will do, from two trees and without touching a file.

use std::fmt;

use serde::Serialize;
use ts_rs::TS;

use crate::checkpoint::compare::Filter;
use crate::checkpoint::diff::kind_name;
use crate::checkpoint::tree::{Node, SkipReason, Skipped, Tree, UNKNOWN_MODE, pair};
use crate::fs::{FileKind, RelPath};

#[derive(Clone, Debug, Serialize, TS)]
pub struct Obstacle {
    pub path: RelPath,
    #[ts(type = "'file' | 'link' | 'folder' | 'special' | 'unreadable folder'")]
    pub found: &'static str,
    #[ts(type = "'file' | 'link' | 'folder'")]
    pub wanted: &'static str,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}, was {})", self.path, self.found, self.wanted)
    }
}

/// What to do to one entry of a folder.
pub enum Step<'a> {
    /// Put a file or link in the place of what the scan `found`.
    Write {
        node: Node,
        found: Option<&'a Node>,
    },
    SetAside,
    /// Take away a file that the guard holds.
    Remove {
        found: &'a Node,
    },
    /// Work inside a folder, making it if it is `missing`, and then give it `mode`.
    Enter {
        missing: bool,
        mode: Option<u16>,
        steps: Steps<'a>,
    },
    /// Remove a newer folder, if it is empty by now.
    RemoveIfEmpty,
}

pub type Steps<'a> = Vec<(&'a [u8], Step<'a>)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "WriteAction")]
pub enum Action {
    Overwrite,
    Create,
}

#[derive(Debug, Serialize, TS)]
pub struct Write {
    pub path: RelPath,
    pub action: Action,
    pub bytes: u64,
}

/// The plan as people see it.
#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Outline {
    pub changes: Vec<Write>,
    pub folders: Vec<RelPath>,
    pub unchanged: u64,
    pub kept: Vec<RelPath>,
    pub set_aside: Vec<RelPath>,
    pub obstacles: Vec<Obstacle>,
    pub skipped: Vec<Skipped>,
    /// Those of `skipped` that are no longer there, and that nothing here can bring back.
    pub gone: Vec<Skipped>,
    pub unprotected: Vec<Skipped>,
}

pub struct PlanRules<'a> {
    pub filter: Filter<'a>,
    pub exact: bool,
    pub moves_newer: bool,
    /// Whether something that the target lacks may be moved aside. An old checkpoint lacks some things that were there.
    pub is_newer: &'a dyn Fn(&RelPath, &Node) -> bool,
    /// Git knows only whether a file is executable, so other bits stay as they are.
    pub git_modes: bool,
    pub protected: &'a [RelPath],
    /// Repositories inside the project that hold somebody else's work.
    pub other_checkouts: &'a [RelPath],
    pub is_database: &'a dyn Fn(&Node) -> bool,
    pub is_in_use: &'a dyn Fn(&RelPath) -> bool,
}

pub fn plan<'a>(current: &'a Tree, target: &'a Tree, rules: &PlanRules) -> (Steps<'a>, Outline) {
    let mut planner = Planner {
        rules,
        outline: Outline::default(),
    };
    (
        planner.folder(Some(current), Some(target), &RelPath::default()),
        planner.outline,
    )
}

pub(super) struct Planner<'r> {
    pub rules: &'r PlanRules<'r>,
    pub outline: Outline,
}

impl Planner<'_> {
    fn folder<'a>(&mut self, current: Option<&'a Tree>, target: Option<&'a Tree>, folder: &RelPath) -> Steps<'a> {
        // What leaves goes first: on a disk that ignores case, a newer `readme` is in the way of `README`.
        let (mut leaving, mut steps) = (Steps::new(), Steps::new());
        let databases = self.databases_in(current, target);
        for (name, found, wanted) in pair(current, target) {
            let path = folder.join(name);
            if !self.rules.filter.touches(&path) || databases.iter().any(|database| database.has(name)) {
                continue;
            }
            match (found, wanted) {
                (found, Some(&Node::Skipped { reason, kind })) => {
                    self.leave(path, reason, found.is_none() && kind != FileKind::Special)
                }
                (Some(&Node::Skipped { reason, .. }), _)
                    if reason.is_never_restored() || reason == SkipReason::Database =>
                {
                    self.skip(path, reason)
                }
                _ if found != wanted && self.rules.other_checkouts.contains(&path) => {
                    self.skip(path, SkipReason::Checkout)
                }
                _ if self.rules.protected.contains(&path) => self.skip(path, SkipReason::Protected),
                (Some(found), None) => leaving.extend(self.newer(found, path).into_iter().map(|step| (name, step))),
                (Some(found), Some(wanted)) if found == wanted && self.rules.filter.covers(&path) => {
                    self.outline.unchanged += wanted.totals().0;
                    self.outline
                        .skipped
                        .extend(wanted.tree().into_iter().flat_map(|tree| tree.skipped(&path)));
                }
                (Some(found), Some(wanted)) if is_obstacle(found, wanted) => {
                    if self.obstacle(found, wanted, &path) {
                        leaving.push((name, Step::SetAside));
                        steps.extend(self.restore(None, wanted, path).map(|step| (name, step)));
                    }
                }
                (found, Some(wanted)) => steps.extend(self.restore(found, wanted, path).map(|step| (name, step))),
                (None, None) => {}
            }
        }
        leaving.extend(steps);
        leaving.extend(databases.iter().flat_map(|database| self.database(database, folder)));
        leaving
    }

    pub(super) fn leave(&mut self, path: RelPath, reason: SkipReason, is_gone: bool) {
        self.outline.gone.extend(is_gone.then(|| Skipped {
            path: path.clone(),
            reason,
        }));
        self.skip(path, reason);
    }

    /// Whether an entry that the target lacks is to be set aside.
    pub(super) fn would_leave(&self, path: &RelPath, found: &Node) -> bool {
        self.rules.moves_newer && self.rules.filter.covers(path) && (self.rules.is_newer)(path, found)
    }

    fn skip(&mut self, path: RelPath, reason: SkipReason) {
        self.outline.skipped.push(Skipped { path, reason });
    }

    /// Says whether to plan on as if it were gone.
    fn obstacle(&mut self, found: &Node, wanted: &Node, path: &RelPath) -> bool {
        if self
            .rules
            .protected
            .iter()
            .any(|protected| protected.after(path).is_some())
        {
            self.skip(path.clone(), SkipReason::Protected);
            return false;
        }
        let found = if found.kind() == wanted.kind() {
            "unreadable folder"
        } else {
            kind_name(found.kind())
        };
        self.outline.obstacles.push(Obstacle {
            path: path.clone(),
            found,
            wanted: kind_name(wanted.kind()),
        });
        self.outline.set_aside.extend(self.rules.exact.then(|| path.clone()));
        true
    }

    /// `found` is of the same kind as `wanted`.
    fn restore<'a>(&mut self, found: Option<&'a Node>, wanted: &'a Node, path: RelPath) -> Option<Step<'a>> {
        if let Node::Folder { mode, tree } = wanted {
            let has_mode = matches!(found, Some(Node::Folder { mode: now, .. }) if now == mode);
            let sets_mode = *mode != UNKNOWN_MODE && !has_mode && (found.is_none() || self.rules.filter.covers(&path));
            let (missing, mode) = (found.is_none(), sets_mode.then_some(*mode));
            self.outline
                .folders
                .extend((missing || sets_mode).then(|| path.clone()));
            let steps = self.folder(found.and_then(Node::tree), Some(tree), &path);
            return (missing || sets_mode || !steps.is_empty()).then_some(Step::Enter { missing, mode, steps });
        }
        let mut node = wanted.clone();
        if let (Node::File { mode, .. }, Some(Node::File { mode: now, .. })) = (&mut node, found)
            && self.rules.git_modes
            && (*mode ^ now) & 0o100 == 0
        {
            *mode = *now;
        }
        if found == Some(&node) {
            self.outline.unchanged += 1;
            return None;
        }
        if let Some(Node::Skipped { reason, .. }) = found {
            self.outline.unprotected.push(Skipped {
                path: path.clone(),
                reason: *reason,
            });
        }
        let action = if found.is_some() {
            Action::Overwrite
        } else {
            Action::Create
        };
        self.outline.changes.push(Write {
            path,
            action,
            bytes: node.totals().1,
        });
        Some(Step::Write { node, found })
    }

    /// Files leave one by one, so that a `.git` or anything skipped among them stays where it is.
    fn newer<'a>(&mut self, found: &'a Node, path: RelPath) -> Vec<Step<'a>> {
        let covered = self.rules.filter.covers(&path);
        let leaves = self.would_leave(&path, found);
        match found {
            Node::Folder { tree, .. } => {
                let steps = self.folder(Some(tree), None, &path);
                self.outline
                    .kept
                    .extend((tree.entries.is_empty() && covered && !leaves).then_some(path));
                let enter = (!steps.is_empty()).then_some(Step::Enter {
                    missing: false,
                    mode: None,
                    steps,
                });
                return enter.into_iter().chain(leaves.then_some(Step::RemoveIfEmpty)).collect();
            }
            Node::Skipped { reason, .. } if reason.is_rule() || *reason == SkipReason::OverLimit => {
                self.skip(path, *reason)
            }
            Node::File { .. } | Node::Link { .. } if leaves => {
                self.outline.set_aside.push(path);
                return vec![Step::SetAside];
            }
            _ => self.outline.kept.extend(covered.then_some(path)),
        }
        Vec::new()
    }
}

fn is_obstacle(found: &Node, wanted: &Node) -> bool {
    found.kind() != wanted.kind()
        || matches!(
            found,
            Node::Skipped {
                kind: FileKind::Folder,
                ..
            }
        )
}
