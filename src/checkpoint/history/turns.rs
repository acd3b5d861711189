//! The history as people think of it: turns, and the steps in them.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Author, History, Named, PathChange, Span, Viewpoint};
use crate::checkpoint::Workspace;
use crate::checkpoint::record::{Checkpoint, Kind};
use crate::checkpoint::tree::ObjectId;
use crate::error::Result;
use crate::fs::RelPath;

#[derive(Debug, Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct LogRequest {
    pub viewpoint: Viewpoint,
    /// Only this many of the newest checkpoints.
    pub steps: Option<usize>,
    /// Only this many paths in each list of changes.
    pub paths: Option<usize>,
}

#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Log {
    /// Oldest first.
    pub turns: Vec<Turn>,
    /// How many earlier checkpoints are left out, and the first of all.
    pub earlier: usize,
    pub first_id: Option<String>,
}

/// Checkpoints that belong to no turn, such as those of the command line, are grouped in the same way.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Turn {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prompt: Option<String>,
    pub steps: Vec<Step>,
}

/// A checkpoint, and what followed it.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    #[serde(flatten)]
    pub checkpoint: Checkpoint,
    /// What its calls changed, or the restore that it guards.
    pub changes: Vec<PathChange>,
    pub change_count: usize,
    /// What anyone else changed until its session's next checkpoint.
    pub by_others: Vec<PathChange>,
    pub by_others_count: usize,
    /// The trees before and after `changes`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub span: Option<(ObjectId, ObjectId)>,
    /// By an undo, or by a restore of an earlier checkpoint.
    pub taken_back: bool,
}

/// The restores that a session's model has not been told of.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RestoresSince {
    pub session_id: String,
    /// These count even if the session has taken a checkpoint since.
    pub guards: Vec<String>,
}

impl History<'_> {
    fn spans_by(&self, index: usize) -> impl Iterator<Item = &Span> {
        // A step ends before its session's next checkpoint, or soon after it.
        let end = self.checkpoints[index].settled_at_scan;
        let may_be_within =
            move |span: &&Span| span.follows == index || self.checkpoints[span.follows].taken_at_scan < end;
        self.spans_since(index)
            .iter()
            .take_while(may_be_within)
            .filter(move |span| span.author == Author::Step(index))
    }

    /// The spans of these steps, oldest first, with neighbours joined.
    pub fn work_of(&self, steps: &[usize]) -> Vec<(ObjectId, ObjectId)> {
        let mut joined: Vec<(ObjectId, ObjectId)> = Vec::new();
        for span in steps.iter().flat_map(|&index| self.spans_by(index)) {
            match joined.last_mut() {
                Some((_, end)) if *end == span.from => *end = span.to,
                _ => joined.push((span.from, span.to)),
            }
        }
        joined.retain(|(from, to)| from != to);
        joined
    }

    /// Each path once, as it was first changed.
    fn changes_in(&self, spans: impl IntoIterator<Item = (ObjectId, ObjectId)>) -> Result<Vec<PathChange>> {
        let mut by_path: BTreeMap<RelPath, PathChange> = BTreeMap::new();
        for (from, to) in spans {
            for change in self.changes(from, to)?.iter() {
                by_path.entry(change.path.clone()).or_insert_with(|| change.clone());
            }
        }
        Ok(by_path.into_values().collect())
    }

    /// `next` is the checkpoint up to which others' changes count.
    fn step(&self, index: usize, next: usize, most_paths: usize, taken_back: &BTreeSet<usize>) -> Result<Step> {
        let own = self.work_of(&[index]);
        let until_next = self.spans_since(index).iter().take_while(|span| span.follows < next);
        let others = until_next.filter(|span| ![Author::Step(index), Author::Unknown].contains(&span.author));
        let mut changes = self.changes_in(own.iter().copied())?;
        let mut by_others = self.changes_in(others.map(|span| (span.from, span.to)))?;
        let (change_count, by_others_count) = (changes.len(), by_others.len());
        changes.truncate(most_paths);
        by_others.truncate(most_paths);
        let mut checkpoint = self.checkpoints[index].clone();
        checkpoint.label.config = None;
        Ok(Step {
            checkpoint,
            changes,
            change_count,
            by_others,
            by_others_count,
            span: own.first().zip(own.last()).map(|(first, last)| (first.0, last.1)),
            taken_back: change_count > 0 && taken_back.contains(&index),
        })
    }

    fn turns(&self, indexes: &[usize], most_paths: usize) -> Result<Vec<Turn>> {
        let taken_back = self.taken_back();
        let mut turns: Vec<Turn> = Vec::new();
        let mut open_turns: HashMap<Option<&String>, usize> = HashMap::new();
        for &index in indexes {
            let label = &self.checkpoints[index].label;
            let session = label.session_id.as_ref();
            let next = (index + 1..self.checkpoints.len())
                .find(|&later| self.checkpoints[later].label.session_id.as_ref() == session);
            let step = self.step(
                index,
                next.filter(|_| session.is_some()).unwrap_or(index + 1),
                most_paths,
                &taken_back,
            )?;
            // The command line's checkpoints stay in order among the turns.
            let goes_on =
                |at: &&usize| turns[**at].number == label.turn && (session.is_some() || **at + 1 == turns.len());
            if let Some(&at) = open_turns.get(&session).filter(goes_on) {
                turns[at].prompt = turns[at].prompt.take().or(label.prompt.clone());
                turns[at].steps.push(step);
            } else {
                open_turns.insert(session, turns.len());
                turns.push(Turn {
                    session_id: session.cloned(),
                    number: label.turn,
                    prompt: label.prompt.clone(),
                    steps: vec![step],
                });
            }
        }
        Ok(turns)
    }
}

impl Workspace {
    /// Changes nothing, and does not look at the files.
    pub fn log(&self, request: &LogRequest) -> Result<Log> {
        if self.list(None)?.is_empty() {
            return Ok(Log::default());
        }
        self.with_store(|store| {
            let history = History::load(self, store, None)?;
            let lineage = request.viewpoint.lineage(&history.checkpoints);
            let is_visible = |index: &usize| lineage.has_in_conversation(&history.checkpoints[*index]);
            let indexes: Vec<_> = (0..history.checkpoints.len()).filter(is_visible).collect();
            let earlier = indexes.len().saturating_sub(request.steps.unwrap_or(usize::MAX));
            Ok(Log {
                turns: history.turns(&indexes[earlier..], request.paths.unwrap_or(usize::MAX))?,
                earlier,
                first_id: indexes.first().map(|&index| history.checkpoints[index].id.clone()),
            })
        })
    }

    /// The step or the turn that `name` stands for.
    pub fn turn_named(&self, name: &str, viewpoint: &Viewpoint) -> Result<Turn> {
        self.resolve(name, viewpoint)?;
        self.with_store(|store| {
            let history = History::load(self, store, None)?;
            let named = Named::find(&history.checkpoints, name, viewpoint)?;
            Ok(history.turns(named.indexes(), usize::MAX)?.swap_remove(0))
        })
    }

    /// What changed with no call running, between the checkpoint `id` and the next of any session, or else `now`.
    pub fn changed_outside_after(&self, id: &str, now: Option<ObjectId>) -> Result<Vec<RelPath>> {
        self.with_store(|store| {
            let history = History::load(self, store, now)?;
            let Some(index) = history.index_of(id) else {
                return Ok(Vec::new());
            };
            let spans = history
                .spans_since(index)
                .iter()
                .take_while(|span| span.follows == index);
            let outside = spans
                .filter(|span| span.author == Author::Outside)
                .map(|span| (span.from, span.to));
            Ok(history
                .changes_in(outside)?
                .into_iter()
                .map(|change| change.path)
                .collect())
        })
    }

    /// The paths that restores, from anywhere, have changed since the session's last checkpoint of its own work.
    pub fn restored_since(&self, request: &RestoresSince) -> Result<Vec<PathChange>> {
        let found = self.if_stored(|store| {
            let history = History::load(self, store, None)?;
            let is_own_work = |it: &Checkpoint| {
                it.label.session_id.as_ref() == Some(&request.session_id)
                    && !matches!(it.kind(), Kind::Guard | Kind::Manual)
                    && it.label.turn.is_some()
            };
            let last = history.checkpoints.iter().rposition(is_own_work).unwrap_or(usize::MAX);
            let is_news = |(index, it): &(usize, &Checkpoint)| {
                it.guards_files() && (*index > last || request.guards.contains(&it.id))
            };
            let guards: Vec<_> = history
                .checkpoints
                .iter()
                .enumerate()
                .filter(is_news)
                .map(|(index, _)| index)
                .collect();
            history.changes_in(history.work_of(&guards))
        })?;
        Ok(found.unwrap_or_default())
    }
}
