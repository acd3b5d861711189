//! Finds secrets in text and replaces each with [`MARK`].
//!
//! Known values and the built-in rules come first and work a line at a time, so they never remove a line break.
//! `table` knows secrets by their shape. `assignments`, `records` and `grids` find the value that belongs to a name,
//! and `rules` decides whether it is masked.
//! The user's patterns follow in order, each reading what the one before it left.

mod arguments;
mod assignments;
mod blobs;
mod candidate;
mod cells;
mod checks;
mod collections;
mod context;
mod cookies;
mod decode;
mod dummies;
mod explain;
mod extent;
mod fields;
mod finding;
mod grids;
mod headings;
mod json;
mod known;
mod mentions;
mod names;
mod patterns;
mod pem;
mod randomness;
mod records;
mod rules;
mod scan;
mod shapes;
mod sieve;
mod stream;
mod syntax;
mod table;
mod utf16;
mod values;

use std::borrow::Cow;
use std::sync::Arc;

use serde::Deserialize;
use ts_rs::TS;

pub use self::explain::Explanation;
pub use self::finding::{Counts, Encoding, Finding};
use self::known::KnownValues;
pub use self::known::is_too_short;
use self::patterns::Patterns;
pub use self::rules::{RULES, Rule, Verdict};
pub use self::stream::Stream;
use self::stream::{Lines, Scope};
use crate::error::Result;

pub const MARK: &str = "[REDACTED]";

/// Where the host looks for its model key.
const MODEL_KEY_VARIABLE: &str = "DEEPSEEK_API_KEY";

#[derive(Clone, Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[ts(rename = "RedactOptions")]
pub struct Options {
    /// JavaScript regular expressions, with the flags `gi`, whose matches are redacted too.
    pub patterns: Vec<String>,
    /// JavaScript regular expressions; a finding that lies within a match stays, unless it is a known value.
    pub allow: Vec<String>,
    /// Values to mask in any spelling. Very short ones are ignored. The host's model key is always added.
    pub known_values: Vec<String>,
    /// Leaves stock dummies such as `password123` as they are, unless they are known values or match a pattern.
    pub keep_dummies: bool,
}

pub struct Redacted<T> {
    pub text: T,
    pub counts: Counts,
}

/// Cheap to build and to clone: a built-in rule is compiled when first needed, once per process.
#[derive(Clone)]
pub struct Redactor(Arc<Rules>);

struct Rules {
    patterns: Patterns,
    known_values: Option<KnownValues>,
    keeps_dummies: bool,
}

impl Default for Redactor {
    /// The built-in rules and the host's model key.
    fn default() -> Self {
        Self::new(&Options::default()).expect("empty options hold no pattern to refuse")
    }
}

impl Redactor {
    /// Fails with `INVALID_CONFIG` if a pattern does not compile.
    pub fn new(options: &Options) -> Result<Self> {
        let values = options
            .known_values
            .iter()
            .cloned()
            .chain(std::env::var(MODEL_KEY_VARIABLE).ok());
        let patterns = Patterns::new(&options.patterns, &options.allow)?;
        Ok(Self(Arc::new(Rules {
            patterns,
            keeps_dummies: options.keep_dummies,
            known_values: KnownValues::new(&Vec::from_iter(values))?,
        })))
    }

    /// What [`Self::redact_bytes`] would replace: in order, without overlaps, on character boundaries.
    pub fn find(&self, text: &[u8]) -> Vec<Finding> {
        let mut findings = Lines::new(self, Scope::BuiltIn).find_all(text);
        self.0.patterns.add_matches(text, &mut findings);
        findings
    }

    /// Redacts one string. The user's patterns see all of it, so they can match across lines.
    pub fn redact<'a>(&self, text: &'a str) -> Redacted<Cow<'a, str>> {
        let Redacted { text: bytes, counts } = self.redact_bytes(text.as_bytes());
        let text = match bytes {
            Cow::Borrowed(_) => Cow::Borrowed(text),
            Cow::Owned(bytes) => Cow::Owned(String::from_utf8_lossy(&bytes).into_owned()),
        };
        Redacted { text, counts }
    }

    /// Like [`Self::redact`]. Lone surrogates in WTF-8, and bytes that are not UTF-8, pass through.
    pub fn redact_bytes<'a>(&self, text: &'a [u8]) -> Redacted<Cow<'a, [u8]>> {
        finding::redact(text, &self.find(text))
    }

    /// Redacts a unified diff, keeping every line and the `+`, `-` or space that starts it.
    pub fn redact_diff<'a>(&self, diff: &'a [u8]) -> Redacted<Cow<'a, [u8]>> {
        finding::redact(diff, &self.find_in_diff(diff))
    }

    /// What [`Self::redact_diff`] would replace.
    pub fn find_in_diff(&self, diff: &[u8]) -> Vec<Finding> {
        Lines::new(self, Scope::Diff).find_all(diff)
    }

    /// Starts on a log of any size. The user's patterns see one line at a time.
    pub fn stream(&self) -> Stream {
        Stream::new(self)
    }
}

#[cfg(test)]
mod tests;
