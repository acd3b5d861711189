//! What happened in a workspace, and who did it. Previews, undo, bisect, the lists and the browser all read this.
//!
//! The store has seen the files at each checkpoint, and again when the calls that followed it ended. Between two such
//! sightings lies a [`Span`], which belongs to whoever was at work then.

mod blame;
mod changes;
mod standing;
mod turns;
mod viewpoint;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

pub use self::blame::Blame;
pub use self::changes::{PathChange, changed_paths};
pub use self::turns::{Log, LogRequest, RestoresSince, Step, Turn};
pub use self::viewpoint::{Named, Viewpoint};
use super::Workspace;
use super::record::{Checkpoint, Kind};
use super::store::{Damage, Store};
use super::tree::ObjectId;
use crate::error::Result;

/// Who was at work during a span.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    /// The tool calls that followed the checkpoint with this index, or the restore that it guards.
    Step(usize),
    /// No call was running: the user, an editor or a background job.
    Outside,
    /// The checkpoints that would tell have been pruned.
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub from: ObjectId,
    pub to: ObjectId,
    pub author: Author,
    /// The index of the newest checkpoint when it began.
    pub follows: usize,
}

type Changes = Rc<Vec<PathChange>>;

pub struct History<'a> {
    store: &'a Store<'a>,
    /// Oldest first, the old plugin's included.
    pub checkpoints: Vec<Checkpoint>,
    /// In order. Only those in which something changed.
    pub spans: Vec<Span>,
    changes: RefCell<HashMap<(ObjectId, ObjectId), Changes>>,
}

enum Sighting {
    Taken(usize),
    Settled(usize),
}

impl<'a> History<'a> {
    /// It ends with the last sighting, or with `now` if the files have just been scanned.
    pub fn load(workspace: &Workspace, store: &'a Store<'a>, now: Option<ObjectId>) -> Result<Self> {
        let checkpoints = workspace.records(Some(store))?;
        Ok(Self {
            store,
            spans: spans_of(&checkpoints, now),
            checkpoints,
            changes: RefCell::default(),
        })
    }

    pub fn index_of(&self, id: &str) -> Option<usize> {
        self.checkpoints.iter().position(|checkpoint| checkpoint.id == id)
    }

    /// Damage to one old tree must not hide the rest of the history, so such a span shows no changes.
    pub fn changes(&self, from: ObjectId, to: ObjectId) -> Result<Changes> {
        if let Some(known) = self.changes.borrow().get(&(from, to)) {
            return Ok(known.clone());
        }
        let changes = match changed_paths(self.store, from, to) {
            Err(damage) if damage.is::<Damage>() => Rc::default(),
            found => Rc::new(found?),
        };
        self.changes.borrow_mut().insert((from, to), Rc::clone(&changes));
        Ok(changes)
    }

    /// The spans that began once the checkpoint with this index had been taken.
    pub fn spans_since(&self, index: usize) -> &[Span] {
        &self.spans[self.spans.partition_point(|span| span.follows < index)..]
    }
}

impl Checkpoint {
    /// Whether a restore, an undo or a redo followed it. A guard of a fork or of the settings writes no file.
    pub fn guards_files(&self) -> bool {
        self.kind() == Kind::Guard && self.guard_for.is_some()
    }

    /// Whether its calls or its restore were not seen to end, so that later changes may be taken for theirs.
    pub fn is_unsettled(&self) -> bool {
        self.after.is_none() && self.is_followed_by_work()
    }

    fn is_followed_by_work(&self) -> bool {
        !self.calls().is_empty() || self.guards_files()
    }
}

/// Checkpoints stand in their order. Each end stands where its scan's number puts it, or else right after its start.
fn sightings_of(checkpoints: &[Checkpoint]) -> Vec<Sighting> {
    let mut sightings = Vec::new();
    let mut running: Vec<usize> = Vec::new();
    for (index, checkpoint) in checkpoints
        .iter()
        .enumerate()
        .filter(|(_, checkpoint)| checkpoint.tree.is_some())
    {
        let ended = running.partition_point(|&other| checkpoints[other].settled_at_scan <= checkpoint.taken_at_scan);
        sightings.extend(running.drain(..ended).map(Sighting::Settled));
        sightings.push(Sighting::Taken(index));
        if checkpoint.after.is_some() && checkpoint.is_followed_by_work() {
            running.push(index);
            running.sort_by_key(|&other| checkpoints[other].settled_at_scan);
        }
    }
    sightings.extend(running.into_iter().map(Sighting::Settled));
    sightings
}

fn spans_of(checkpoints: &[Checkpoint], now: Option<ObjectId>) -> Vec<Span> {
    let mut spans = Vec::new();
    // Of steps that overlap, the one that began last gets the credit: a short call inside another session's long one.
    let mut at_work: Vec<usize> = Vec::new();
    let mut last: Option<(ObjectId, usize)> = None;
    for sighting in sightings_of(checkpoints).into_iter().map(Some).chain([None]) {
        let seen = match sighting {
            Some(Sighting::Taken(index)) => checkpoints[index].tree,
            Some(Sighting::Settled(index)) => checkpoints[index].after,
            None => now,
        };
        let Some(to) = seen else { continue };
        if let Some((from, follows)) = last
            && from != to
        {
            let is_gap = checkpoints[follows].pruned_after.is_some();
            let author = match at_work.last() {
                Some(&index) if !is_gap || !checkpoints[index].is_unsettled() => Author::Step(index),
                _ if is_gap => Author::Unknown,
                _ => Author::Outside,
            };
            spans.push(Span {
                from,
                to,
                author,
                follows,
            });
        }
        at_work.retain(|&index| !checkpoints[index].is_unsettled());
        match sighting {
            Some(Sighting::Taken(index)) => {
                if checkpoints[index].is_followed_by_work() {
                    at_work.push(index);
                }
                last = Some((to, index));
            }
            Some(Sighting::Settled(index)) => {
                at_work.retain(|&other| other != index);
                last = last.map(|(_, follows)| (to, follows));
            }
            None => {}
        }
    }
    spans
}
