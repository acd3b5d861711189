//! Whose checkpoints a name such as `latest` or `turn 2` is looked up among.

use serde::Deserialize;
use ts_rs::TS;

use crate::checkpoint::Workspace;
use crate::checkpoint::lookup::{self, Ambiguous, Missing};
use crate::checkpoint::record::{Checkpoint, Kind};
use crate::error::Result;

/// A shorter piece of a note could be a slip.
const SHORTEST_PIECE_OF_NOTE: usize = 3;

/// The session that asks. The default is the command line, which sees the whole workspace.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Viewpoint {
    pub session_id: Option<String>,
    /// As on its checkpoints, of which a new fork has none.
    pub parent_session: Option<String>,
    pub inherited_turns: Option<i64>,
}

/// A session and those that it was forked from.
pub struct Lineage(Option<Vec<Member>>);

struct Member {
    id: String,
    /// The last of its turns that the asking session has.
    last_turn: i64,
    /// The index of its fork's first checkpoint. From there on the two work side by side.
    forked_at: usize,
}

impl Viewpoint {
    pub fn of(checkpoint: &Checkpoint) -> Self {
        Self {
            session_id: checkpoint.label.session_id.clone(),
            ..Self::default()
        }
    }

    pub fn lineage(&self, checkpoints: &[Checkpoint]) -> Lineage {
        let Some(own) = self.session_id.clone() else {
            return Lineage(None);
        };
        let recorded_parent = |session: &str| {
            let mut labels = checkpoints
                .iter()
                .map(|it| &it.label)
                .filter(|it| it.session_id.as_deref() == Some(session));
            labels.find_map(|label| label.parent_session.clone().zip(label.inherited_turns))
        };
        let mut next = self
            .parent_session
            .clone()
            .zip(self.inherited_turns)
            .or_else(|| recorded_parent(&own));
        let mut sessions = vec![Member {
            id: own,
            last_turn: i64::MAX,
            forked_at: usize::MAX,
        }];
        while let Some((parent, turns)) = next.filter(|(parent, _)| sessions.iter().all(|known| known.id != *parent)) {
            next = recorded_parent(&parent);
            let fork = &sessions[sessions.len() - 1];
            let first_of_fork = checkpoints
                .iter()
                .position(|it| it.label.session_id.as_ref() == Some(&fork.id));
            sessions.push(Member {
                id: parent,
                last_turn: turns.min(fork.last_turn),
                forked_at: first_of_fork.unwrap_or(usize::MAX).min(fork.forked_at),
            });
        }
        Lineage(Some(sessions))
    }
}

impl Lineage {
    pub fn has_session(&self, session: Option<&str>) -> bool {
        self.0
            .as_ref()
            .is_none_or(|sessions| sessions.iter().any(|it| Some(it.id.as_str()) == session))
    }

    /// Whether the step with this index is the session's own work, or a parent's from before the fork.
    pub fn has_work(&self, index: usize, checkpoint: &Checkpoint) -> bool {
        let Some(sessions) = &self.0 else { return true };
        let session = checkpoint.label.session_id.as_ref();
        sessions
            .iter()
            .any(|it| session == Some(&it.id) && index < it.forked_at)
    }

    /// Whether it lies in the conversation, and not in a turn that a fork has left behind.
    pub fn has_in_conversation(&self, checkpoint: &Checkpoint) -> bool {
        let Some(sessions) = &self.0 else { return true };
        let label = &checkpoint.label;
        sessions
            .iter()
            .any(|it| label.session_id.as_ref() == Some(&it.id) && label.turn.unwrap_or(0) <= it.last_turn)
    }
}

/// What a name stands for.
pub enum Named {
    Checkpoint(usize),
    /// The indexes of the turn's checkpoints. The first is its start.
    Turn(Vec<usize>),
}

impl Named {
    /// `name` is `latest`, `turn N`, the start of an id, or a note's text.
    pub fn find(checkpoints: &[Checkpoint], name: &str, viewpoint: &Viewpoint) -> Result<Self> {
        let lineage = viewpoint.lineage(checkpoints);
        let visible = || {
            checkpoints
                .iter()
                .enumerate()
                .rev()
                .filter(|(_, it)| lineage.has_in_conversation(it))
        };
        let missing = || Missing::Checkpoint { id: name.into() };
        let folded = fold(name);
        if matches!(folded.as_str(), "latest" | "last") {
            return Ok(Self::Checkpoint(visible().next().ok_or_else(missing)?.0));
        }
        if let Some(Ok(number)) = folded.strip_prefix("turn").map(|rest| rest.trim().parse()) {
            let is_in_turn = |it: &Checkpoint| it.label.turn == Some(number) && it.kind() != Kind::Guard;
            let (_, newest) = visible().find(|(_, it)| is_in_turn(it)).ok_or_else(missing)?;
            let is_part = |index: &usize| {
                is_in_turn(&checkpoints[*index]) && checkpoints[*index].label.session_id == newest.label.session_id
            };
            return Ok(Self::Turn((0..checkpoints.len()).filter(is_part).collect()));
        }
        let notes = || {
            checkpoints
                .iter()
                .enumerate()
                .rev()
                .filter_map(|(index, it)| Some((index, fold(it.label.note.as_ref()?))))
        };
        let exact: Vec<_> = notes()
            .filter(|(_, note)| *note == folded)
            .map(|(index, _)| index)
            .collect();
        let own = exact
            .iter()
            .find(|&&index| lineage.has_in_conversation(&checkpoints[index]));
        // A note such as "1" or "bad" may also be the start of some id. An id as long as lists show means itself.
        let is_whole = folded.trim_start_matches('#').len() >= 8;
        let is_id = is_whole
            && checkpoints
                .iter()
                .any(|it| it.id.starts_with(folded.trim_start_matches('#')));
        if !is_id && let Some(&index) = own.or(exact.first()) {
            return Ok(Self::Checkpoint(index));
        }
        // Another session's checkpoint takes an id as long as lists show, so that a slip reaches none.
        let reachable = checkpoints
            .iter()
            .filter(|it| is_whole || lineage.has_session(it.label.session_id.as_deref()));
        match lookup::with_prefix(reachable.cloned().collect(), name.trim()) {
            Err(cause) if cause.is::<Missing>() => {}
            found => {
                let id = found?.id;
                return Ok(Self::Checkpoint(
                    checkpoints.iter().position(|it| it.id == id).ok_or_else(missing)?,
                ));
            }
        }
        let is_long_enough = folded.chars().count() >= SHORTEST_PIECE_OF_NOTE || !folded.is_ascii();
        let partial: Vec<_> = notes()
            .filter(|(_, note)| is_long_enough && note.contains(&folded))
            .map(|(index, _)| index)
            .collect();
        match partial[..] {
            [] => Err(missing().into()),
            [only] => Ok(Self::Checkpoint(only)),
            _ => Err(Ambiguous {
                name: name.into(),
                candidates: partial.iter().map(|&index| checkpoints[index].id.clone()).collect(),
            }
            .into()),
        }
    }

    pub fn indexes(&self) -> &[usize] {
        match self {
            Self::Checkpoint(index) => std::slice::from_ref(index),
            Self::Turn(indexes) => indexes,
        }
    }
}

/// Names match in any case and spacing.
fn fold(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

impl Workspace {
    /// The checkpoint that a person means by `name`. For a turn, that is the state before it.
    pub fn resolve(&self, name: &str, viewpoint: &Viewpoint) -> Result<Checkpoint> {
        let mut checkpoints = self.list(None)?;
        match Named::find(&checkpoints, name, viewpoint) {
            Ok(named) => Ok(checkpoints.swap_remove(named.indexes()[0])),
            Err(cause) => Err(self.explain_missing(cause, name)),
        }
    }
}
