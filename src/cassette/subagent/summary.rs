//! Counts over a whole cassette.

use std::collections::BTreeMap;

use serde::Serialize;

use super::call::{Call, Cassette, OutcomeId, StopReason};
use super::header::{Header, Provider};
use super::reader::Reader;
use crate::cancel::Cancel;
use crate::cassette::lines::Lines;
use crate::error::Result;
use crate::json::{Digest, Number, Text};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub cassette_id: Text<'static>,
    pub provider: Provider,
    pub interactions: u64,
    pub completed: u64,
    pub failed: u64,
    pub aborted: u64,
    pub ambiguous_groups: usize,
    pub redacted_results: u64,
    pub duration_ms: Number,
    #[serde(skip)]
    ambiguity: Ambiguity,
}

impl Summary {
    fn empty(header: &Header) -> Self {
        Self {
            cassette_id: header.id.clone(),
            provider: header.provider.clone(),
            interactions: 0,
            completed: 0,
            failed: 0,
            aborted: 0,
            ambiguous_groups: 0,
            redacted_results: 0,
            duration_ms: Number(0.0),
            ambiguity: Ambiguity::default(),
        }
    }

    fn add(&mut self, call: &Call) {
        self.interactions += 1;
        match call.stop_reason {
            Some(StopReason::COMPLETED) => self.completed += 1,
            Some(StopReason::ABORTED) => self.aborted += 1,
            _ => self.failed += 1,
        }
        self.redacted_results += u64::from(call.redacted);
        self.duration_ms.0 = self.duration_ms.0.max(call.duration_ms.0);
        self.ambiguity.add(call);
        self.ambiguous_groups = self.ambiguity.keys.len();
    }
}

pub fn summarize(cassette: &Cassette) -> Summary {
    let mut summary = Summary::empty(&cassette.header);
    for call in &cassette.calls {
        summary.add(call);
    }
    summary
}

/// Verifies too, and gives the last record's hash. Each call is handed to `visit`, and not kept.
pub fn summarize_lines(lines: Lines, cancel: &Cancel, mut visit: impl FnMut(Call) + Send) -> Result<(Summary, Digest)> {
    let reader = Reader::start(lines)?;
    let mut summary = Summary::empty(&reader.header);
    let count = |_, call, ()| {
        summary.add(&call);
        visit(call);
    };
    let verified = reader.read(cancel, |call, record| (call.with_outcome_of(record), ()), count)?;
    Ok((summary, verified.last_hash))
}

/// The keys of the groups whose outcomes are not all equal, in the order that the groups first appear.
pub fn ambiguous_groups(calls: &[Call]) -> Vec<Text<'static>> {
    let mut ambiguity = Ambiguity::default();
    for call in calls {
        ambiguity.add(call);
    }
    ambiguity.keys.into_values().collect()
}

#[derive(Default)]
struct Ambiguity {
    /// Each group's rank, and its first outcome.
    groups: BTreeMap<Digest, (usize, Option<OutcomeId>)>,
    keys: BTreeMap<usize, Text<'static>>,
}

impl Ambiguity {
    fn add(&mut self, call: &Call) {
        let next = self.groups.len();
        let (rank, first) = *self.groups.entry(call.group.id()).or_insert((next, call.outcome));
        if first != call.outcome {
            self.keys.entry(rank).or_insert_with(|| call.group.key());
        }
    }
}
