//! Which checkpoints a person relies on. No quota takes those.

use std::collections::HashMap;

use crate::checkpoint::record::{Checkpoint, Kind};

/// How many of a workspace's newest turns count as recent.
const RECENT_TURNS: usize = 10;

/// How much may be taken from a record, from nothing to all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Worth {
    Kept,
    /// The end of a session, on which a gap before it is noted. It may lose large contents.
    Last,
    /// The start of an older turn or of a closed session. Only the byte quota may take it, after the steps.
    OldTurn,
    Step,
}

/// The worth of each of `records`, which are oldest first.
pub fn worth_of(records: &[Checkpoint], is_live: impl Fn(&str) -> bool) -> Vec<Worth> {
    let mut worth = vec![Worth::Step; records.len()];
    let mut raise = |index: usize, to: Worth| worth[index] = worth[index].min(to);
    let mut sessions: HashMap<Option<&str>, Vec<usize>> = HashMap::new();
    for (index, record) in records.iter().enumerate() {
        sessions
            .entry(record.label.session_id.as_deref())
            .or_default()
            .push(index);
        if record.label.note.is_some() {
            raise(index, Worth::Kept);
        }
    }

    let mut turn_starts = Vec::new();
    for (session, own) in &sessions {
        let last = own[own.len() - 1];
        raise(last, Worth::Last);
        // A record takes the position of the captures merged into it, so the first with a new turn held that turn's start.
        let is_turn_start = |pair: &&[usize]| records[pair[0]].label.turn != records[pair[1]].label.turn;
        let first = session.map(|_| own[0]);
        let later_starts = own.windows(2).filter(is_turn_start).map(|pair| pair[1]);
        let starts: Vec<usize> = first
            .filter(|&index| records[index].label.turn.is_some())
            .into_iter()
            .chain(later_starts)
            .collect();
        first.into_iter().for_each(|index| raise(index, Worth::OldTurn));
        if session.is_some_and(&is_live) || last == records.len() - 1 {
            let guard = own.iter().rev().find(|&&index| records[index].kind() == Kind::Guard);
            let latest = [
                first.as_ref(),
                Some(&last),
                before_latest_changes(records, own),
                starts.last(),
                guard,
            ];
            latest
                .into_iter()
                .flatten()
                .for_each(|&index| raise(index, Worth::Kept));
        }
        turn_starts.extend(starts);
    }
    let all: Vec<usize> = (0..records.len()).collect();
    before_latest_changes(records, &all)
        .into_iter()
        .for_each(|&index| raise(index, Worth::Kept));

    turn_starts.sort_unstable();
    for (age, index) in turn_starts.into_iter().rev().enumerate() {
        raise(
            index,
            if age < RECENT_TURNS {
                Worth::Kept
            } else {
                Worth::OldTurn
            },
        );
    }
    worth
}

/// The newest among `indexes` whose files differ from those of the last.
fn before_latest_changes<'a>(records: &[Checkpoint], indexes: &'a [usize]) -> Option<&'a usize> {
    let latest = records[*indexes.last()?].tree;
    indexes.iter().rev().find(|&&index| records[index].tree != latest)
}
