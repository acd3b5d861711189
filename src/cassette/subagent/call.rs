//! A record without its request and result bodies: all that matching, summaries and diffs need.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use serde::Serialize;

use super::header::Header;
use crate::json::{Digest, Number, Text, Value};

pub struct Cassette {
    pub header: Header,
    /// In file order.
    pub calls: Vec<Call>,
}

impl Cassette {
    /// From `{header, interactions}`, which a caller may have built or edited by hand. Nothing is verified.
    pub fn of(cassette: Value) -> Self {
        let calls = interactions(cassette)
            .map(|record| Call::of(record).with_outcome_of(record))
            .collect();
        Self {
            header: Header::of(cassette.get("header")),
            calls,
        }
    }

    /// Like [`Self::of`], with the fingerprints that a diff reports.
    pub fn fingerprinted(cassette: Value) -> Self {
        let mut read = Self::of(cassette);
        for (call, record) in read.calls.iter_mut().zip(interactions(cassette)) {
            call.outcome_fingerprint = outcome_fingerprint(record);
        }
        read
    }
}

pub(super) fn interactions(cassette: Value) -> impl Iterator<Item = Value> {
    cassette.get("interactions").into_iter().flat_map(Value::items)
}

pub(super) fn outcome_fingerprint(record: Value) -> Option<Digest> {
    record.get("outcome").map(Value::digest)
}

/// Tells outcomes apart within one process, several times faster than SHA-256 does without hardware help.
/// The key is random, so no file can be made to collide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OutcomeId(u64);

impl OutcomeId {
    fn of(outcome: Value) -> Self {
        static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::new);
        Self(KEY.hash_one(outcome.canonical()))
    }
}

/// Calls that nothing but their order tells apart.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Group {
    pub parent_key: Text<'static>,
    pub parent_context_fingerprint: Text<'static>,
    pub request_fingerprint: Text<'static>,
}

impl Group {
    pub fn key(&self) -> Text<'static> {
        let parts = [
            &self.parent_key,
            &self.parent_context_fingerprint,
            &self.request_fingerprint,
        ];
        Text::from_wtf8(parts.map(Text::as_bytes).join(&0))
    }

    /// Stands for the group in tables that must stay small.
    pub fn id(&self) -> Digest {
        Digest::of(self.key().as_bytes())
    }
}

/// A stop reason is free text from a provider, so only these words are ever shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct StopReason(pub &'static str);

impl StopReason {
    pub const COMPLETED: Self = Self("completed");
    pub const ABORTED: Self = Self("aborted");

    pub fn classify(reason: &Text) -> Self {
        let known = ["completed", "aborted", "error", "max-tokens", "refusal"];
        Self(known.into_iter().find(|known| reason == known).unwrap_or("other"))
    }
}

#[derive(Clone, Debug)]
pub struct Call {
    pub sequence: u64,
    pub call_key: Text<'static>,
    pub group: Group,
    pub occurrence: u64,
    pub outcome_kind: &'static str,
    /// Only a result has one.
    pub stop_reason: Option<StopReason>,
    /// This and the fingerprint are absent unless asked for, since each costs a pass over most of the record.
    pub outcome: Option<OutcomeId>,
    pub outcome_fingerprint: Option<Digest>,
    pub redacted: bool,
    pub published: bool,
    pub local: bool,
    pub start_latency_ms: Number,
    pub duration_ms: Number,
}

impl Call {
    /// What is missing reads as empty.
    pub(super) fn of(record: Value) -> Self {
        let within = |outer, name| record.get(outer).and_then(|outer| outer.get(name));
        let kind = text(within("outcome", "kind"));
        let outcome_kind = ["result", "start-error"]
            .into_iter()
            .find(|known| kind == *known)
            .unwrap_or("result-error");
        let stop_reason = text(within("outcome", "result").and_then(|result| result.get("stopReason")));
        Self {
            sequence: number(record.get("sequence")) as u64,
            call_key: text(record.get("callKey")),
            group: Group {
                parent_key: text(record.get("parentKey")),
                parent_context_fingerprint: text(record.get("parentContextFingerprint")),
                request_fingerprint: text(record.get("requestFingerprint")),
            },
            occurrence: number(record.get("occurrence")) as u64,
            outcome_kind,
            stop_reason: (outcome_kind == "result").then(|| StopReason::classify(&stop_reason)),
            outcome: None,
            outcome_fingerprint: None,
            redacted: outcome_kind == "result" && number(within("outcome", "redactions")) > 0.0,
            published: flag(record.get("published")),
            local: flag(record.get("local")),
            start_latency_ms: Number(number(within("timing", "startLatencyMs"))),
            duration_ms: Number(number(within("timing", "durationMs"))),
        }
    }

    pub(super) fn with_outcome_of(self, record: Value) -> Self {
        Self {
            outcome: record.get("outcome").map(OutcomeId::of),
            ..self
        }
    }

    /// How it ended, in one word.
    pub fn ending(&self) -> &'static str {
        self.stop_reason.map_or(self.outcome_kind, |reason| reason.0)
    }
}

pub(super) fn text(value: Option<Value>) -> Text<'static> {
    value.and_then(Value::as_text).unwrap_or_default().into_owned()
}

pub(super) fn number(value: Option<Value>) -> f64 {
    value.and_then(Value::as_f64).unwrap_or_default()
}

pub(super) fn flag(value: Option<Value>) -> bool {
    value.and_then(Value::as_bool).unwrap_or_default()
}
