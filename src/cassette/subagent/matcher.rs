//! Decides which record answers a call, and explains it when none does.

use std::collections::HashMap;

use serde::Serialize;

use super::call::{Call, Cassette, Group, interactions, text};
use super::header::Header;
use super::metadata::Metadata;
use super::reader::{Reader, into_text};
use super::summary::ambiguous_groups;
use crate::cancel::Cancel;
use crate::cassette::lines::Lines;
use crate::error::{Code, Error, Result};
use crate::json::{Text, Value};
use crate::redact::Redactor;

const EXHAUSTED: &str = "group-exhausted";
const CONTEXT_CHANGED: &str = "parent-context-changed";

#[derive(Clone, Copy)]
pub struct ReplayPolicy {
    /// Serve the different outcomes of identical calls in their recorded order.
    pub allow_ambiguous: bool,
    pub allow_redacted: bool,
}

/// Records are named by their index in file order.
pub struct Matcher {
    header: Header,
    calls: Vec<Call>,
    metadata: Vec<Metadata>,
    consumed: Vec<bool>,
    /// Each group's records that are still to serve, the next one last.
    queues: HashMap<Group, Vec<usize>>,
    /// The records of the calls made under each parent key.
    children: HashMap<Text<'static>, Vec<usize>>,
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "camelCase")]
pub enum Diagnostic<'m> {
    Match {
        actual: Actual,
        candidate: Candidate<'m>,
    },
    Mismatch {
        reason: &'static str,
        actual: Actual,
        candidates: Vec<Candidate<'m>>,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Actual {
    #[serde(flatten)]
    group: Group,
    request_metadata: Metadata,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Candidate<'m> {
    sequence: u64,
    call_key: &'m Text<'static>,
    parent_key: &'m Text<'static>,
    parent_context_fingerprint: &'m Text<'static>,
    occurrence: u64,
    request_fingerprint: &'m Text<'static>,
    request_metadata: Metadata,
    consumed: bool,
}

impl Matcher {
    /// From `{header, interactions}`, unverified.
    pub fn of(cassette: Value, policy: ReplayPolicy) -> Result<Self> {
        Self::new(
            Cassette::of(cassette),
            interactions(cassette).map(Metadata::of_record).collect(),
            policy,
        )
    }

    /// Verifies the lines, and gives their text too, the header first.
    pub fn load(lines: Lines, policy: ReplayPolicy, cancel: &Cancel) -> Result<(Self, Vec<String>)> {
        let reader = Reader::start(lines)?;
        let (mut calls, mut metadata) = (Vec::new(), Vec::new());
        let mut records = vec![into_text(reader.header_line.bytes.clone())];
        let study = |call: Call, record: Value| (call.with_outcome_of(record), Metadata::of_record(record));
        let verified = reader.read(cancel, study, |line, call, request| {
            records.push(into_text(line.bytes));
            calls.push(call);
            metadata.push(request);
        })?;
        Ok((
            Self::new(
                Cassette {
                    header: verified.header,
                    calls,
                },
                metadata,
                policy,
            )?,
            records,
        ))
    }

    fn new(Cassette { header, calls }: Cassette, metadata: Vec<Metadata>, policy: ReplayPolicy) -> Result<Self> {
        check_replayable(&calls, policy)?;
        let (mut queues, mut children) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        let mut order = Vec::from_iter(0..calls.len());
        order.sort_by_key(|&index| calls[index].occurrence);
        for index in order.into_iter().rev() {
            let group = &calls[index].group;
            queues.entry(group.clone()).or_default().push(index);
            children.entry(group.parent_key.clone()).or_default().push(index);
        }
        Ok(Self {
            header,
            consumed: vec![false; calls.len()],
            calls,
            metadata,
            queues,
            children,
        })
    }

    /// Consumes the record for `live`, which is `{parentKey, parentContext, request}`. The calls made under that
    /// record go with it: no child runs in a replay, so nothing could ask for them.
    pub fn take(&mut self, live: Value) -> Option<usize> {
        let taken = self.queues.get_mut(&group_of(live))?.pop()?;
        let mut pending = vec![taken];
        while let Some(index) = pending.pop() {
            self.consumed[index] = true;
            if let Some(children) = self.children.remove(&self.calls[index].call_key) {
                pending.extend(children);
            }
        }
        Some(taken)
    }

    pub fn diagnose(&self, live: Value) -> Diagnostic<'_> {
        let redactor = self
            .header
            .redact_secrets
            .then(|| self.header.redactor().unwrap_or_default());
        let metadata = live.get("request").map(Metadata::of_request).unwrap_or_default();
        let actual = Actual {
            group: group_of(live),
            request_metadata: metadata.redacted(redactor.as_ref()),
        };
        let candidate = |index| self.candidate(index, redactor.as_ref());
        if let Some(&next) = self.queues.get(&actual.group).and_then(|queue| queue.last()) {
            return Diagnostic::Match {
                actual,
                candidate: candidate(next),
            };
        }
        let (reason, mut nearest) = self.nearest(&actual.group);
        nearest.sort_by_key(|&index| self.calls[index].sequence);
        Diagnostic::Mismatch {
            reason,
            actual,
            candidates: nearest.into_iter().map(candidate).collect(),
        }
    }

    pub fn check_consumed(&self) -> Result<()> {
        let left = Vec::from_iter(
            self.calls
                .iter()
                .zip(&self.consumed)
                .filter(|(_, consumed)| !**consumed),
        );
        if left.is_empty() {
            return Ok(());
        }
        let keys = list_keys(left.iter().map(|(call, _)| &call.call_key), 5);
        Err(Error::new(
            Code::CassetteMismatch,
            format!("{} cassette interaction(s) were not consumed: {keys}", left.len()),
        ))
    }

    fn nearest(&self, wanted: &Group) -> (&'static str, Vec<usize>) {
        let all = || 0..self.calls.len();
        let siblings = Vec::from_iter(all().filter(|&index| self.calls[index].group.parent_key == wanted.parent_key));
        if siblings.is_empty() {
            return ("parent-not-found", all().collect());
        }
        let likeness = |index: usize| {
            let group = &self.calls[index].group;
            let same_context = group.parent_context_fingerprint == wanted.parent_context_fingerprint;
            (same_context, group.request_fingerprint == wanted.request_fingerprint)
        };
        let reasons = [
            (EXHAUSTED, (true, true)),
            (CONTEXT_CHANGED, (false, true)),
            ("request-changed", (true, false)),
        ];
        for (reason, alike) in reasons {
            let nearest = Vec::from_iter(siblings.iter().copied().filter(|&index| likeness(index) == alike));
            if !nearest.is_empty() {
                return (reason, nearest);
            }
        }
        ("parent-and-request-changed", siblings)
    }

    fn candidate(&self, index: usize, redactor: Option<&Redactor>) -> Candidate<'_> {
        let Call {
            sequence,
            call_key,
            group,
            occurrence,
            ..
        } = &self.calls[index];
        Candidate {
            sequence: *sequence,
            call_key,
            parent_key: &group.parent_key,
            parent_context_fingerprint: &group.parent_context_fingerprint,
            occurrence: *occurrence,
            request_fingerprint: &group.request_fingerprint,
            request_metadata: self.metadata[index].clone().redacted(redactor),
            consumed: self.consumed[index],
        }
    }
}

impl Diagnostic<'_> {
    /// The error message for a mismatch; `None` for a match.
    pub fn explain(&self) -> Option<String> {
        let Self::Mismatch {
            reason,
            actual,
            candidates,
        } = self
        else {
            return None;
        };
        let Group {
            parent_key,
            parent_context_fingerprint,
            request_fingerprint,
        } = &actual.group;
        let label = actual
            .request_metadata
            .label
            .as_ref()
            .map_or("none".into(), Text::to_json);
        let call = format!("parent {parent_key:?}, label {label}");
        let keys = list_keys(candidates.iter().map(|candidate| candidate.call_key), 3);
        let cause = match *reason {
            CONTEXT_CHANGED => {
                "The parent's working folder, model options, preset, sandbox mode or inherited history differ"
            }
            _ => "Record again if the change is intended",
        };
        Some(match *reason {
            EXHAUSTED => {
                format!(
                    "cassette exhausted all {} recorded occurrence(s) for {call}: {keys}",
                    candidates.len()
                )
            }
            _ => format!(
                "no cassette interaction matches {call} ({reason}); parent context {parent_context_fingerprint}, \
                 request {request_fingerprint}; candidates: {keys}. {cause}"
            ),
        })
    }
}

fn check_replayable(calls: &[Call], policy: ReplayPolicy) -> Result<()> {
    let ambiguous = if policy.allow_ambiguous {
        0
    } else {
        ambiguous_groups(calls).len()
    };
    if ambiguous > 0 {
        let message = format!(
            "cassette has {ambiguous} ambiguous duplicate group(s): identical requests with different outcomes; \
             make the requests differ, or set duplicatePolicy to \"sequence\" to serve them in recorded order"
        );
        return Err(Error::new(Code::CassetteAmbiguous, message));
    }
    let Some(redacted) = calls.iter().find(|call| call.redacted && !policy.allow_redacted) else {
        return Ok(());
    };
    let message = format!(
        "interaction {:?} contains a redacted result; set allowRedactedReplay only if substituted output is acceptable",
        redacted.call_key
    );
    Err(Error::new(Code::CassetteMismatch, message))
}

fn group_of(live: Value) -> Group {
    let fingerprint = |name| {
        live.get(name)
            .map(|value| value.digest().to_string())
            .unwrap_or_default()
            .into()
    };
    Group {
        parent_key: text(live.get("parentKey")),
        parent_context_fingerprint: fingerprint("parentContext"),
        request_fingerprint: fingerprint("request"),
    }
}

fn list_keys<'k>(keys: impl ExactSizeIterator<Item = &'k Text<'static>>, most: usize) -> String {
    let count = keys.len();
    let shown = Vec::from_iter(keys.take(most).map(Text::to_string)).join(", ");
    match count {
        0 => "none".into(),
        _ if count > most => format!("{shown}, and {} more", count - most),
        _ => shown,
    }
}
