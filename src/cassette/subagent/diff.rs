//! Compares two cassettes call by call. Calls pair up by identity, never by key or sequence.

use std::collections::BTreeMap;

use serde::Serialize;

use super::call::{Call, Cassette, Group, StopReason};
use super::summary::ambiguous_groups;
use crate::json::{Digest, Number, Text};

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Diff<'c> {
    schema_version: u32,
    pub comparable: bool,
    pub equivalent: bool,
    pub expected_interactions: usize,
    pub actual_interactions: usize,
    pub policy_changes: Vec<&'static str>,
    pub issues: Vec<&'static str>,
    expected_ambiguous_groups: usize,
    actual_ambiguous_groups: usize,
    pub added: Vec<Side<'c>>,
    pub removed: Vec<Side<'c>>,
    pub outcome_changed: Vec<Change<'c>>,
    pub boundary_changed: Vec<Change<'c>>,
    pub timing: Vec<Timing<'c>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Identity<'c> {
    #[serde(flatten)]
    group: &'c Group,
    occurrence: u64,
}

/// What the report may say of a call.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Side<'c> {
    #[serde(flatten)]
    identity: Identity<'c>,
    pub call_key: &'c Text<'static>,
    outcome_kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    stop_reason: Option<StopReason>,
    outcome_fingerprint: Option<Digest>,
    published: bool,
    local: bool,
    duration_ms: Number,
    #[serde(skip)]
    pub ending: &'static str,
}

#[derive(Serialize)]
pub struct Change<'c> {
    pub expected: Side<'c>,
    pub actual: Side<'c>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<&'static str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Timing<'c> {
    #[serde(flatten)]
    identity: Identity<'c>,
    expected_call_key: &'c Text<'static>,
    pub actual_call_key: &'c Text<'static>,
    expected_start_latency_ms: Number,
    actual_start_latency_ms: Number,
    pub start_latency_delta_ms: Number,
    expected_duration_ms: Number,
    actual_duration_ms: Number,
    pub delta_ms: Number,
}

pub fn diff<'c>(expected: &'c Cassette, actual: &'c Cassette) -> Diff<'c> {
    let mut diff = Diff {
        schema_version: 1,
        expected_interactions: expected.calls.len(),
        actual_interactions: actual.calls.len(),
        policy_changes: expected.header.differences(&actual.header),
        expected_ambiguous_groups: ambiguous_groups(&expected.calls).len(),
        actual_ambiguous_groups: ambiguous_groups(&actual.calls).len(),
        ..Diff::default()
    };
    let inherits = |cassette: &Cassette| cassette.header.provider.inherits_parent_context;
    diff.issues = names_where_true([
        (
            "expected-ambiguous-duplicate-groups",
            diff.expected_ambiguous_groups > 0,
        ),
        ("actual-ambiguous-duplicate-groups", diff.actual_ambiguous_groups > 0),
        (
            "parent-context-semantics-changed",
            inherits(expected) != inherits(actual),
        ),
    ]);

    let by_identity =
        |cassette: &'c Cassette| BTreeMap::from_iter(cassette.calls.iter().map(|call| (identity(call), call)));
    let mut unpaired = by_identity(actual);
    for (identity, before) in by_identity(expected) {
        match unpaired.remove(&identity) {
            Some(after) => diff.compare(before, after),
            None => diff.removed.push(side(before)),
        }
    }
    diff.added = unpaired.into_values().map(side).collect();

    let changes = diff.added.len() + diff.removed.len() + diff.outcome_changed.len() + diff.boundary_changed.len();
    diff.comparable = diff.issues.is_empty();
    diff.equivalent = diff.comparable && diff.policy_changes.is_empty() && changes == 0;
    diff
}

impl<'c> Diff<'c> {
    fn compare(&mut self, expected: &'c Call, actual: &'c Call) {
        let change = |fields| Change {
            expected: side(expected),
            actual: side(actual),
            fields,
        };
        if expected.outcome != actual.outcome {
            self.outcome_changed.push(change(Vec::new()));
        }
        let fields = names_where_true([
            ("published", expected.published != actual.published),
            ("local", expected.local != actual.local),
        ]);
        if !fields.is_empty() {
            self.boundary_changed.push(change(fields));
        }
        self.timing.push(Timing {
            identity: identity(expected),
            expected_call_key: &expected.call_key,
            actual_call_key: &actual.call_key,
            expected_start_latency_ms: expected.start_latency_ms,
            actual_start_latency_ms: actual.start_latency_ms,
            start_latency_delta_ms: Number(actual.start_latency_ms.0 - expected.start_latency_ms.0),
            expected_duration_ms: expected.duration_ms,
            actual_duration_ms: actual.duration_ms,
            delta_ms: Number(actual.duration_ms.0 - expected.duration_ms.0),
        });
    }
}

fn names_where_true<const N: usize>(facts: [(&'static str, bool); N]) -> Vec<&'static str> {
    facts
        .into_iter()
        .filter_map(|(name, holds)| holds.then_some(name))
        .collect()
}

fn identity(call: &Call) -> Identity<'_> {
    Identity {
        group: &call.group,
        occurrence: call.occurrence,
    }
}

fn side(call: &Call) -> Side<'_> {
    Side {
        identity: identity(call),
        call_key: &call.call_key,
        outcome_kind: call.outcome_kind,
        stop_reason: call.stop_reason,
        outcome_fingerprint: call.outcome_fingerprint,
        published: call.published,
        local: call.local,
        duration_ms: call.duration_ms,
        ending: call.ending(),
    }
}
