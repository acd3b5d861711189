//! One rewriting of text, and the normaliser versions that apply it.

use std::borrow::Cow;
use std::sync::OnceLock;

use regex::{Captures, Regex};

use super::{Version, pattern};

enum Action {
    Replace(&'static str),
    SortLines,
}

pub struct Rule {
    /// Text without which the rule is neither compiled nor tried.
    needle: &'static str,
    source: &'static str,
    action: Action,
    since: Version,
    compiled: OnceLock<Regex>,
}

pub const fn replace(needle: &'static str, source: &'static str, with: &'static str) -> Rule {
    Rule {
        needle,
        source,
        action: Action::Replace(with),
        since: Version::V1,
        compiled: OnceLock::new(),
    }
}

/// For lines that parallel workers print as they finish.
pub const fn sort(needle: &'static str, source: &'static str) -> Rule {
    Rule {
        needle,
        source,
        action: Action::SortLines,
        since: Version::V1,
        compiled: OnceLock::new(),
    }
}

impl Rule {
    /// Leaves the recordings of earlier versions without this rule.
    pub const fn since(mut self, version: Version) -> Self {
        self.since = version;
        self
    }

    pub fn apply<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if !text.contains(self.needle) {
            return Cow::Borrowed(text);
        }
        let regex = self.compiled.get_or_init(|| pattern(self.source));
        match self.action {
            Action::Replace(with) => regex.replace_all(text, with),
            Action::SortLines => regex.replace_all(text, |found: &Captures| sorted(found[0].lines(), "\n") + "\n"),
        }
    }
}

/// Applies, in order, the rules that `version` has.
pub fn apply_all(rules: &[Rule], version: Version, mut text: String) -> String {
    for rule in rules.iter().filter(|rule| rule.since <= version) {
        if let Cow::Owned(changed) = rule.apply(&text) {
            text = changed;
        }
    }
    text
}

pub fn sorted<'a>(pieces: impl Iterator<Item = &'a str>, separator: &str) -> String {
    let mut pieces: Vec<&str> = pieces.collect();
    pieces.sort_unstable();
    pieces.join(separator)
}
