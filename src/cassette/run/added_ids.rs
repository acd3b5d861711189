//! Carries recorded replies over to `--id` rules that an update adds.
//!
//! The replies hold the old values as plain text, and of the results that gave them there is mostly just a digest. So
//! each word of the replies is tried in the place of this run's value, until the digest comes out.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::format::{Call, Part};
use super::normalise::{compile, matches_of, splice};
use super::response::texts_in;
use crate::error::Result;
use crate::json::Digest;

pub struct AddedIds {
    rules: Vec<regress::Regex>,
    /// From a recorded value to this run's.
    pub renamed: HashMap<String, String>,
    proven: HashSet<String>,
    /// Recorded values that could stand for more than one of this run's.
    doubtful: HashSet<String>,
}

impl AddedIds {
    pub fn new(rules: &[String]) -> Result<Self> {
        Ok(Self {
            rules: compile("ids", rules)?,
            renamed: HashMap::new(),
            proven: HashSet::new(),
            doubtful: HashSet::new(),
        })
    }

    /// `live` is the text that has taken the place of `recorded`, and `later` the calls that may repeat its ids.
    pub fn learn(&mut self, recorded: &Part, live: &str, later: &[Call]) {
        let mut values = self.selected(live);
        if values.is_empty() {
            return;
        }
        if let Some(text) = &recorded.text
            && self.selected(text).len() == values.len()
        {
            return self.prove(self.selected(text).into_iter().zip(values));
        }
        let back: HashMap<String, String> = self
            .renamed
            .iter()
            .map(|(old, new)| (new.clone(), old.clone()))
            .collect();
        values.retain(|value| !back.contains_key(value));
        let gives_digest = |pairs: &[(String, String)]| {
            let mut back = back.clone();
            back.extend(pairs.iter().map(|(old, new)| (new.clone(), old.clone())));
            Digest::of(rename(live, &back).as_str()) == recorded.digest
        };
        let mut words = words_of(later);
        words.retain(|word| !self.proven.contains(word) && values.iter().any(|value| self.fits(word, value, live)));
        let mut trials: Vec<Vec<(String, String)>> = vec![words.iter().cloned().zip(values.iter().cloned()).collect()];
        for value in &values {
            trials.extend(words.iter().map(|word| vec![(word.clone(), value.clone())]));
        }
        if let Some(pairs) = trials.into_iter().find(|pairs| gives_digest(pairs)) {
            return self.prove(pairs);
        }
        // Something else has changed too. One candidate for one value is still clear.
        let has_digit = |text: &str| text.contains(|character: char| character.is_ascii_digit());
        words.retain(|word| has_digit(word) && values.iter().any(|value| has_digit(value)) && !live.contains(word));
        for word in &words {
            if words.len() == 1 && values.len() == 1 && !self.renamed.contains_key(word) {
                self.renamed.insert(word.clone(), values[0].clone());
            } else {
                self.doubtful.insert(word.clone());
            }
        }
    }

    /// Whether the reply holds an id that could not be tied to one of this run.
    pub fn is_in_doubt(&self, call: &Call) -> bool {
        !self.doubtful.is_empty()
            && words_of(std::slice::from_ref(call))
                .iter()
                .any(|word| self.doubtful.contains(word))
    }

    fn prove(&mut self, pairs: impl IntoIterator<Item = (String, String)>) {
        for (old, new) in pairs {
            self.doubtful.remove(&old);
            self.proven.insert(old.clone());
            self.renamed.insert(old, new);
        }
    }

    /// Each value once, in the order of the rules and then of the text.
    fn selected(&self, text: &str) -> Vec<String> {
        let ranges = self.rules.iter().flat_map(|rule| matches_of(rule, text));
        distinct(ranges.map(|range| &text[range]))
    }

    /// Whether a rule would have selected `word`, had it stood where `value` does.
    fn fits(&self, word: &str, value: &str, text: &str) -> bool {
        let mut lines = text.lines().filter(|line| line.contains(value));
        lines.any(|line| self.selected(&line.replace(value, word)).iter().any(|it| it == word))
    }
}

/// Replaces whole words, all at once.
pub fn rename(text: &str, names: &HashMap<String, String>) -> String {
    let is_word = |character: char| character.is_ascii_alphanumeric();
    let mut spans: Vec<(Range<usize>, &String)> = Vec::new();
    for (old, new) in names {
        for (start, _) in text.match_indices(old.as_str()) {
            let end = start + old.len();
            if !text[..start].ends_with(is_word) && !text[end..].starts_with(is_word) {
                spans.push((start..end, new));
            }
        }
    }
    spans.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
    spans.dedup_by(|next, kept| next.0.start < kept.0.end);
    splice(text, spans, String::push_str)
}

/// The words of the replies, cut in each of the ways in which an id may end.
fn words_of(calls: &[Call]) -> Vec<String> {
    static WORDS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [
            "[0-9A-Za-z]+",
            "[0-9A-Za-z_-]+",
            "[0-9A-Za-z_#@](?:[0-9A-Za-z_./:-]*[0-9A-Za-z])?",
        ]
        .map(|source| Regex::new(source).expect("the pattern is valid"))
    });
    let blocks = calls.iter().flat_map(|call| &call.response.blocks);
    let texts = blocks
        .flat_map(|block| [&block["text"], &block["arguments"]])
        .flat_map(texts_in);
    distinct(texts.flat_map(|text| {
        WORDS
            .iter()
            .flat_map(|word| word.find_iter(text))
            .map(|found| found.as_str())
    }))
}

fn distinct<'a>(values: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut seen = HashSet::new();
    values.filter(|value| seen.insert(*value)).map(str::to_owned).collect()
}
