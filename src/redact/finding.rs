//! Where secrets are, and how their places become marks.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use serde::Serialize;

use super::{MARK, Redacted};

/// The place of a secret, in bytes, and the rule that found it. It never holds the secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub span: Range<usize>,
    pub rule: &'static str,
    /// For a value found by its name, the entry of [`super::RULES`] that masks it.
    pub value_rule: Option<&'static str>,
    pub encoding: Encoding,
}

/// Of the text that a mark replaces, and so of the mark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl Finding {
    pub fn new(rule: &'static str, span: Range<usize>) -> Self {
        Self {
            span,
            rule,
            value_rule: None,
            encoding: Encoding::Utf8,
        }
    }

    pub(super) fn shifted(mut self, by: usize) -> Self {
        self.span = self.span.start + by..self.span.end + by;
        self
    }

    pub(super) fn mark(&self) -> &'static [u8] {
        const WIDE: &[u8] = b"\0[\0R\0E\0D\0A\0C\0T\0E\0D\0]\0";
        match self.encoding {
            Encoding::Utf8 => MARK.as_bytes(),
            Encoding::Utf16Le => &WIDE[1..],
            Encoding::Utf16Be => &WIDE[..WIDE.len() - 1],
        }
    }
}

/// How many marks each rule wrote. Serialises as `{ "rule-name": count }`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts(BTreeMap<&'static str, u64>);

impl Counts {
    pub fn add(&mut self, rule: &'static str, count: u64) {
        *self.0.entry(rule).or_default() += count;
    }

    pub fn merge(&mut self, other: &Self) {
        other.iter().for_each(|(rule, count)| self.add(rule, count));
    }

    pub fn total(&self) -> u64 {
        self.0.values().sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// In order of rule name.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, u64)> {
        self.0.iter().map(|(&rule, &count)| (rule, count))
    }
}

/// Sorts findings and joins those that overlap. The one that starts first names the whole; then the one found first.
pub(super) fn join_overlaps(findings: &mut Vec<Finding>) {
    findings.sort_by_key(|finding| (finding.span.start, !finding.span.is_empty()));
    findings.dedup_by(|next, kept| {
        let overlaps = next.span.start < kept.span.end;
        if overlaps {
            kept.span.end = kept.span.end.max(next.span.end);
        }
        overlaps
    });
}

pub(super) fn redact<'a>(text: &'a [u8], findings: &[Finding]) -> Redacted<Cow<'a, [u8]>> {
    let mut counts = Counts::default();
    findings.iter().for_each(|finding| counts.add(finding.rule, 1));
    Redacted {
        text: with_marks(text, findings),
        counts,
    }
}

pub(super) fn with_marks<'a>(text: &'a [u8], findings: &[Finding]) -> Cow<'a, [u8]> {
    if findings.is_empty() {
        return Cow::Borrowed(text);
    }
    let mut marked = Vec::with_capacity(text.len());
    let mut copied = 0;
    for found @ Finding { span, .. } in findings {
        marked.extend_from_slice(&text[copied..span.start]);
        marked.extend_from_slice(found.mark());
        copied = span.end;
    }
    marked.extend_from_slice(&text[copied..]);
    Cow::Owned(marked)
}

/// Adds `later`, which were found in the text as [`with_marks`] left it, to the `findings` in the original.
pub(super) fn add_later(findings: &mut Vec<Finding>, later: Vec<Finding>) {
    let (mut copied, mut length) = (0, 0);
    let mark_starts: Vec<usize> = (findings.iter())
        .map(|found| {
            length += found.span.start - copied + found.mark().len();
            copied = found.span.end;
            length - found.mark().len()
        })
        .collect();
    let original = |at: usize, edge: fn(&Range<usize>) -> usize| {
        let Some(index) = mark_starts.partition_point(|&start| start < at).checked_sub(1) else {
            return at;
        };
        let span = &findings[index].span;
        at.checked_sub(mark_starts[index] + findings[index].mark().len())
            .map_or(edge(span), |past| span.end + past)
    };
    let moved: Vec<Finding> = (later.into_iter())
        .map(|found| Finding {
            span: original(found.span.start, |s| s.start)..original(found.span.end, |s| s.end),
            ..found
        })
        .collect();
    findings.extend(moved);
    join_overlaps(findings);
}

/// Whether `span` is a mark or a part of one, which no rule may redact again.
pub(super) fn is_within_mark(text: &[u8], span: &Range<usize>) -> bool {
    (span.end.saturating_sub(MARK.len())..=span.start)
        .any(|start| text[start..].starts_with(MARK.as_bytes()) && span.end > start && span.start < start + MARK.len())
}
