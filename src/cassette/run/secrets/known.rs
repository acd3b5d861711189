//! Values that are known to be secret, found again wherever they stand.

use std::collections::{BTreeMap, HashSet};
use std::ops::{Bound, Range};

use crate::redact::Finding;

/// Nothing shorter can be told from chance.
pub const SHORTEST: usize = 4;
/// From this length a value counts inside a word too, as in `-pVALUE`.
const UNMISTAKABLE: usize = 8;

#[derive(Default)]
pub struct KnownSecrets {
    /// Each value, and the rule that found it.
    rules: BTreeMap<Vec<u8>, &'static str>,
    starts: HashSet<[u8; SHORTEST]>,
}

impl KnownSecrets {
    /// A short word is left out, since it would be found in any prose.
    pub fn add(&mut self, value: &str, rule: &'static str) {
        if let Some(start) = value.as_bytes().first_chunk()
            && !is_short_word(value)
        {
            self.starts.insert(*start);
            self.rules.entry(value.into()).or_insert(rule);
        }
    }

    /// In order and without overlaps.
    pub fn find(&self, text: &str) -> Vec<Finding> {
        let mut findings = Vec::new();
        let mut at = 0;
        while !self.rules.is_empty() && at < text.len() {
            match self.longest_at(&text.as_bytes()[at..]) {
                Some((length, rule)) if stands_out(text, &(at..at + length)) => {
                    let span = at..at + length;
                    findings.push(Finding::new(rule, span));
                    at += length;
                }
                _ => at += 1,
            }
        }
        findings
    }

    fn longest_at(&self, mut rest: &[u8]) -> Option<(usize, &'static str)> {
        while self.starts.contains(rest.first_chunk::<SHORTEST>()?) {
            let up_to_rest = (Bound::Unbounded, Bound::Included(rest));
            let (value, rule) = self.rules.range::<[u8], _>(up_to_rest).next_back()?;
            let shared = value.iter().zip(rest).take_while(|(one, other)| one == other).count();
            if shared == value.len() {
                return Some((shared, rule));
            }
            rest = &rest[..shared];
        }
        None
    }
}

pub fn is_short_word(value: &str) -> bool {
    value.len() < UNMISTAKABLE && value.chars().all(char::is_alphabetic)
}

pub fn occurrences(text: &str, value: &str) -> Vec<Range<usize>> {
    let spans = text.match_indices(value).map(|(start, _)| start..start + value.len());
    spans.filter(|span| stands_out(text, span)).collect()
}

fn stands_out(text: &str, span: &Range<usize>) -> bool {
    let is_word = |character: char| character.is_ascii_alphanumeric();
    span.len() >= UNMISTAKABLE || !(text[..span.start].ends_with(is_word) || text[span.end..].starts_with(is_word))
}
