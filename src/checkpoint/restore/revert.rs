//! Undo, redo and revert: takes back what some steps did, and keeps what anyone did since.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::ends::{RestoreEnds, look};
use super::failure::RestoreFailure;
use super::merge::Reverter;
use super::{GuardOptions, Preview, Purpose, Restored, Selection};
use crate::checkpoint::Workspace;
use crate::checkpoint::history::{History, Named, Viewpoint};
use crate::checkpoint::journal::Journal;
use crate::checkpoint::record::{Checkpoint, Kind};
use crate::checkpoint::store::Store;
use crate::checkpoint::tree::{Skipped, Tree, pair};
use crate::error::{Code, Error, Result};
use crate::fs::RelPath;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum RevertTarget {
    /// The newest turn whose changes still stand.
    Undo,
    /// The newest undo or revert that still stands.
    Redo,
    /// A step or a restore by its checkpoint's name, or `turn N`.
    Named(String),
    /// The steps that a preview showed, whatever has happened since.
    Steps(Vec<String>),
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RevertRequest {
    pub target: RevertTarget,
    pub viewpoint: Viewpoint,
    /// Leaves conflicting files as they are and takes back the rest, instead of nothing.
    pub keep_conflicts: bool,
}

/// What is taken back, beyond the files that are written.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Reversal {
    /// The checkpoints whose steps are taken back.
    pub steps: Vec<String>,
    /// Absent unless they are the steps of an agent.
    pub turn: Option<i64>,
    pub prompt: Option<String>,
    /// They are a restore or an undo.
    pub of_restore: bool,
    /// If they are a restore: the checkpoint that it went to.
    pub restored_to: Option<String>,
    /// Files in which later edits are kept.
    pub merged: Vec<RelPath>,
    /// These stay as they are.
    pub conflicts: Vec<RelPath>,
    pub not_held: Vec<Skipped>,
    /// The end of a step was not recorded, so later edits may be taken for the agent's.
    pub is_unsettled: bool,
}

impl RevertRequest {
    fn nothing_to_take_back(&self) -> Error {
        RestoreFailure::NothingToTakeBack {
            target: self.target.clone(),
        }
        .into()
    }
}

impl Workspace {
    /// Changes neither the workspace nor the store.
    pub fn preview_revert(&self, request: &RevertRequest) -> Result<Preview> {
        let preview = self.if_stored(|store| {
            let (ends, reversal) = self.plan_revert(store, request)?;
            self.preview_of(store, &ends, Some(reversal))
        })?;
        preview.ok_or_else(|| request.nothing_to_take_back())
    }

    /// It always takes a guard, since that is what a redo returns to.
    pub fn revert(&self, request: &RevertRequest, options: &GuardOptions) -> Result<Restored> {
        let restored = self.if_stored(|store| {
            store.make_durable()?;
            let (ends, reversal) = self.plan_revert(store, request)?;
            let files = ends.chosen.iter().flatten().map(RelPath::spelled).collect();
            let selection = Selection {
                files: Some(files),
                exact: true,
                ..Selection::default()
            };
            self.carry_out(store, ends, &selection, options, Purpose::Revert(reversal))
        })?;
        restored.ok_or_else(|| request.nothing_to_take_back())
    }

    fn plan_revert(&self, store: &Store, request: &RevertRequest) -> Result<(RestoreEnds, Reversal)> {
        if Journal::read(store)?.is_some() {
            return Err(Error::new(
                Code::RestoreInterrupted,
                "a restore was interrupted, so the files are a mix of two states; finish or undo that first",
            ));
        }
        let newest = store
            .records()?
            .pop()
            .and_then(|checkpoint| checkpoint.after.or(checkpoint.tree));
        let newest = match newest {
            Some(tree) => store.tree(tree)?,
            None => store.put_tree(Vec::new())?,
        };
        let now = look(self, store, &newest)?;
        let history = History::load(self, store, Some(now.tree.digest))?;
        for steps in candidates(&history, request)? {
            check_no_gap(&history, &steps)?;
            let mut reverter = Reverter::new(store, &self.cancel);
            let target = reverter.revert(&history.work_of(&steps), &now.tree)?;
            if !reverter.conflicts.is_empty() && !request.keep_conflicts {
                return Err(RestoreFailure::Conflicts {
                    conflicts: reverter.conflicts.into_iter().collect(),
                }
                .into());
            }
            // Someone has taken all of it back by hand. A file that is too large to hold is not passed over.
            let is_lost = reverter.not_held.values().any(|reason| !reason.is_rule());
            if target == now.tree && reverter.conflicts.is_empty() && !is_lost {
                continue;
            }
            let checkpoints: Vec<&Checkpoint> = steps.iter().map(|&index| &history.checkpoints[index]).collect();
            let first = checkpoints[0];
            let reversal = Reversal {
                steps: checkpoints.iter().map(|checkpoint| checkpoint.id.clone()).collect(),
                turn: first.label.turn.filter(|_| !first.guards_files()),
                prompt: first.label.prompt.clone().filter(|_| !first.guards_files()),
                of_restore: first.guards_files(),
                restored_to: first.guard_for.clone().filter(|_| first.takes_back.is_none()),
                merged: reverter.merged.into_iter().collect(),
                conflicts: reverter.conflicts.into_iter().collect(),
                not_held: reverter
                    .not_held
                    .into_iter()
                    .map(|(path, reason)| Skipped { path, reason })
                    .collect(),
                is_unsettled: checkpoints.iter().any(|checkpoint| checkpoint.is_unsettled()),
            };
            let mut touched = Vec::new();
            note_differences(&now.tree, &target, &RelPath::default(), &mut touched);
            touched.sort();
            let mut start = first.clone();
            // A commit that came after these steps is no reason to move HEAD back.
            let next_head = history.checkpoints[steps[steps.len() - 1] + 1..]
                .iter()
                .find_map(|later| later.git.as_ref());
            if next_head == start.git.as_ref() {
                start.git = None;
            }
            return Ok((RestoreEnds::towards(start, now, target, touched), reversal));
        }
        Err(request.nothing_to_take_back())
    }
}

/// Each is the steps of one turn, step or restore. The first that changes anything is meant.
fn candidates(history: &History, request: &RevertRequest) -> Result<Vec<Vec<usize>>> {
    let checkpoints = &history.checkpoints;
    let taken_back = history.taken_back();
    let lineage = request.viewpoint.lineage(checkpoints);
    let is_candidate = |index: &usize| !taken_back.contains(index) && lineage.has_work(*index, &checkpoints[*index]);
    let standing = || (0..checkpoints.len()).filter(is_candidate);
    Ok(match &request.target {
        RevertTarget::Undo => {
            let turn_of = |index: usize| (&checkpoints[index].label.session_id, checkpoints[index].label.turn);
            let steps: Vec<_> = standing()
                .filter(|&index| checkpoints[index].kind() != Kind::Guard && turn_of(index).0.is_some())
                .collect();
            let mut seen = BTreeSet::new();
            let newest_first = steps
                .iter()
                .rev()
                .filter(|&&index| !checkpoints[index].calls().is_empty())
                .map(|&index| turn_of(index));
            let turns = newest_first.filter(|turn| seen.insert(*turn));
            turns
                .map(|turn| steps.iter().copied().filter(|&index| turn_of(index) == turn).collect())
                .collect()
        }
        RevertTarget::Redo => {
            let is_restore = |id: &String| {
                history
                    .index_of(id)
                    .is_some_and(|index| checkpoints[index].guards_files())
            };
            let is_undo = |index: &usize| {
                checkpoints[*index]
                    .takes_back
                    .as_ref()
                    .is_some_and(|ids| !ids.iter().any(is_restore))
            };
            // An undo from a terminal can be redone in the session whose turn it took back.
            let is_ours = |index: &usize| {
                let undone = checkpoints[*index]
                    .guard_for
                    .as_deref()
                    .and_then(|id| history.index_of(id))
                    .unwrap_or(*index);
                [*index, undone]
                    .iter()
                    .any(|&it| lineage.has_work(it, &checkpoints[it]))
            };
            (0..checkpoints.len())
                .rev()
                .filter(|index| !taken_back.contains(index))
                .filter(is_undo)
                .filter(is_ours)
                .map(|index| vec![index])
                .collect()
        }
        RevertTarget::Named(name) => match Named::find(checkpoints, name, &request.viewpoint)? {
            Named::Checkpoint(index) => vec![vec![index]],
            Named::Turn(mut steps) => {
                steps.retain(|index| !taken_back.contains(index));
                if steps.is_empty() { Vec::new() } else { vec![steps] }
            }
        },
        RevertTarget::Steps(ids) => {
            let steps: Option<Vec<_>> = ids.iter().map(|id| history.index_of(id)).collect();
            steps.filter(|steps| !steps.is_empty()).into_iter().collect()
        }
    })
}

/// Across a gap, the agent's changes cannot be told from anyone else's.
fn check_no_gap(history: &History, steps: &[usize]) -> Result<()> {
    let checkpoints = &history.checkpoints;
    let has_gap_after = |index: usize| {
        let session = &checkpoints[index].label.session_id;
        let next = checkpoints[index + 1..]
            .iter()
            .find(|later| later.label.session_id == *session);
        next.is_some_and(|next| next.pruned_before.is_some())
    };
    let is_whole = |index: usize| {
        !has_gap_after(index)
            || (steps.len() == 1 && checkpoints[index].guards_files() && !checkpoints[index].is_unsettled())
    };
    if steps.iter().all(|&index| is_whole(index)) {
        return Ok(());
    }
    let start = checkpoints[steps[0]].short_id();
    let message = format!(
        "some of these steps were pruned, so their changes cannot be told from yours; restore {start} to go back to before them"
    );
    Err(Error::new(Code::NotFound, message))
}

/// The topmost paths at which two trees differ.
fn note_differences(now: &Tree, target: &Tree, folder: &RelPath, paths: &mut Vec<RelPath>) {
    use crate::checkpoint::tree::Node::Folder;
    for (name, found, wanted) in pair(Some(now), Some(target)).filter(|(_, found, wanted)| found != wanted) {
        match (found, wanted) {
            (
                Some(Folder { mode, tree }),
                Some(Folder {
                    mode: wanted_mode,
                    tree: wanted,
                }),
            ) if mode == wanted_mode => {
                note_differences(tree, wanted, &folder.join(name), paths);
            }
            _ => paths.push(folder.join(name)),
        }
    }
}
