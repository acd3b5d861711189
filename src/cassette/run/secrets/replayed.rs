//! Finds this run's value for each secret that a recording refers to.

use std::collections::HashMap;

use super::{Secrets, holes, secret_spans};
use crate::cassette::run::format::{Call, Hole, Part, SecretPart};
use crate::cassette::run::parts::LivePart;
use crate::json::Digest;

/// Where a secret stood, these say that there is none.
const NO_VALUE: [&str; 10] = [
    "undefined",
    "null",
    "none",
    "nil",
    "nan",
    "false",
    "true",
    "error",
    "unauthorized",
    "forbidden",
];

pub struct ReplayedSecrets {
    located: HashMap<Digest, SecretPart>,
    /// Every later request repeats a pair of parts.
    verdicts: HashMap<(Digest, Digest), bool>,
    pub values: HashMap<u32, String>,
}

impl ReplayedSecrets {
    pub fn of(calls: &[Call]) -> Self {
        let located = calls.iter().flat_map(|call| &call.secrets);
        Self {
            located: located.map(|it| (it.part, it.clone())).collect(),
            verdicts: HashMap::new(),
            values: HashMap::new(),
        }
    }

    /// Whether `recorded` holds a repeated secret, and `live` is the same but for the secrets. Learns their values.
    pub fn accepts(&mut self, recorded: &Part, live: &LivePart, secrets: &mut Secrets) -> bool {
        let Some(located) = self.located.get(&recorded.digest) else {
            return false;
        };
        let pair = (recorded.digest, live.part.digest);
        if let Some(&verdict) = self.verdicts.get(&pair) {
            return verdict;
        }
        let is_identical = live.matches(recorded);
        // Words such as "not found" where a secret stood are a difference.
        let could_be_secret = |text: &str, value: &str| {
            let is_found = || (secret_spans(&secrets.redactor, text).into_iter()).any(|span| &text[span] == value);
            let is_absent = NO_VALUE.iter().any(|word| value.eq_ignore_ascii_case(word));
            is_identical || (!is_absent && (!value.contains(char::is_whitespace) || is_found()))
        };
        let mut texts = [Some(&live.text), live.dated_text.as_ref()].into_iter().flatten();
        let found = texts.find_map(|text| {
            let spans = holes::find(text, &located.holes)?;
            let values = Vec::from_iter(spans.iter().map(|span| &text[span.clone()]));
            let is_same = holes::digest_without(text, spans) == located.digest;
            (is_same && values.iter().all(|value| could_be_secret(text, value))).then_some(values)
        });
        let mut verdict = found.is_some();
        for (hole, value) in located.holes.iter().zip(found.unwrap_or_default()) {
            secrets.note_secret(value);
            if hole.secret != 0 {
                verdict &= self.values.entry(hole.secret).or_insert_with(|| value.to_owned()) == value;
            }
        }
        self.verdicts.insert(pair, verdict);
        verdict
    }

    /// In a part that has changed in other ways too, finds each secret by the shape of its line, if that leaves no doubt.
    pub fn learn_despite_change(&mut self, recorded: &Part, live: &LivePart, secrets: &Secrets) {
        let Some(located) = self.located.get(&recorded.digest) else {
            return;
        };
        let spans = Vec::from_iter(
            secret_spans(&secrets.redactor, &live.text)
                .into_iter()
                .map(|it| (it, 0)),
        );
        let spans = super::kept_apart(spans);
        let live_holes = holes::describe(&live.text, &spans);
        let shape = |hole: &Hole| (hole.gap, hole.until, hole.rest);
        for hole in located.holes.iter().filter(|hole| hole.secret != 0) {
            let then = Vec::from_iter(located.holes.iter().filter(|other| shape(other) == shape(hole)));
            let now = Vec::from_iter(
                live_holes
                    .iter()
                    .zip(&spans)
                    .filter(|(other, _)| shape(other) == shape(hole)),
            );
            if then.len() != now.len() {
                continue;
            }
            let (_, (span, _)) = now[then.iter().position(|other| *other == hole).unwrap_or_default()];
            let value = &live.text[span.clone()];
            self.values.entry(hole.secret).or_insert_with(|| value.to_owned());
        }
    }
}
