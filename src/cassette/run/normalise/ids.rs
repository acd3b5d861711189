//! Generated ids: UUIDs, commit hashes, the ids of our own tools, and whatever the user's rules select.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Bound, Range};
use std::sync::LazyLock;

use regex::Regex;

use super::{Version, matches_of, pattern};

const UUID_LENGTH: usize = 36;
/// Below this, a value turns up by chance, so it counts only where a rule selects it.
const SHORTEST_WORD: usize = 4;

static UUID_OR_HEX: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b[0-9a-f]{7,}\b"));
static COMMIT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\[[^ \]]+ (?:\(root-commit\) |HEAD )?([0-9a-f]{7,})\] |^commit ([0-9a-f]{40,64})\b"));

/// A hash that a letter precedes: in what `git describe` prints, and after an escape in a printed string.
static JOINED_HEX: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:-g|\\[nt])([0-9a-f]{7,})\b"));

pub struct Ids {
    version: Version,
    rules: Vec<regress::Regex>,
    /// Every value met so far, numbered in that order.
    numbers: BTreeMap<String, u32>,
    /// The values that nothing in their shape gives away.
    words: BTreeSet<String>,
}

impl Ids {
    pub(super) fn new(version: Version, rules: Vec<regress::Regex>) -> Self {
        Self {
            version,
            rules,
            numbers: BTreeMap::new(),
            words: BTreeSet::new(),
        }
    }

    pub fn number(&mut self, value: &str) -> u32 {
        let next = self.numbers.len() as u32 + 1;
        *self.numbers.entry(value.to_owned()).or_insert(next)
    }

    /// From now on `value` is an id wherever it stands alone, as it may in a summary of the conversation.
    pub fn learn(&mut self, value: &str) {
        self.number(value);
        let has_shape = UUID_OR_HEX.find(value).is_some_and(|found| found.len() == value.len());
        if !has_shape && value.len() >= SHORTEST_WORD {
            self.words.insert(value.to_owned());
        }
    }

    pub(super) fn learn_from(&mut self, text: &str) {
        let commits = COMMIT
            .captures_iter(text)
            .filter_map(|found| found.get(1).or(found.get(2)));
        let selected = self.rules.iter().flat_map(|rule| matches_of(rule, text));
        for range in commits.map(|found| found.range()).chain(selected).collect::<Vec<_>>() {
            self.learn(&text[range]);
        }
    }

    /// Git writes zeros where there is no object.
    pub(super) fn learn_hashes(&mut self, hashes: Vec<&str>) {
        for hash in hashes {
            if hash.bytes().any(|byte| byte != b'0') {
                self.learn(hash);
            }
        }
    }

    /// The hashes that start the lines of `git log --oneline` and the like. Only the command tells them from a checksum.
    pub fn learn_listed_commits(&mut self, command: &str, output: &str) {
        static LISTING: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"\bgit(?: -[Cc] [^ ]+| --[^ ]+)* (?:log|reflog|rev-parse|rev-list|blame)\b"));
        static LISTED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[*|\\/^ ]*([0-9a-f]{7,64})(?: [^ ]|$)"));
        if !LISTING.is_match(command) {
            return;
        }
        // Another program in the line may print a count or a size, which must still be compared.
        let command = command.replace("2>&1", "");
        let mut programs = command
            .split([';', '&', '|', '\n'])
            .filter_map(|part| part.split_whitespace().next());
        let is_git_alone = programs.all(|program| matches!(program, "git" | "cd" | "head"));
        for found in LISTED.captures_iter(output) {
            if is_git_alone || !found[1].bytes().all(|byte| byte.is_ascii_digit()) {
                self.learn(&found[1]);
            }
        }
    }

    /// The number of the id that `value` is or abbreviates, and whether it is all of it.
    pub fn look_up(&self, value: &str) -> Option<(u32, bool)> {
        let (known, &number) = self
            .numbers
            .range::<str, _>((Bound::Included(value), Bound::Unbounded))
            .next()?;
        known.starts_with(value).then_some((number, known.len() == value.len()))
    }

    /// The ranges may overlap.
    pub(super) fn find<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let is_uuid = |value: &str| value.len() == UUID_LENGTH && value.contains('-');
        let shaped = (UUID_OR_HEX.find_iter(text))
            .filter(move |found| is_uuid(found.as_str()) || self.look_up(found.as_str()).is_some())
            .map(|found| found.range());
        let words = (self.words.iter())
            .flat_map(|word| {
                text.match_indices(word.as_str())
                    .map(|(start, word)| start..start + word.len())
            })
            .filter(|range| {
                let neighbours = [
                    text[..range.start].chars().next_back(),
                    text[range.end..].chars().next(),
                ];
                !neighbours
                    .into_iter()
                    .flatten()
                    .any(|character| character.is_ascii_alphanumeric())
            });
        let searched = if self.version >= Version::V2 { text } else { "" };
        let joined = (JOINED_HEX.captures_iter(searched))
            .filter_map(|found| found.get(1))
            .filter(|found| self.look_up(found.as_str()).is_some())
            .map(|found| found.range());
        shaped
            .chain(joined)
            .chain(words)
            .chain(self.rules.iter().flat_map(|rule| matches_of(rule, text)))
    }
}
