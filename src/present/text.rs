//! Lines for people. Every one is escaped, since names, notes and contents are the user's.

use std::fmt::Display;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::checkpoint::{Pruned, Skipped};
use crate::terminal::escape;
use crate::wording::short_id;

/// `--json` has them all.
const NAMES_SHOWN: usize = 20;

#[derive(Default)]
pub(super) struct Text(Vec<String>);

impl Text {
    pub fn new(headline: String) -> Self {
        Self(vec![headline])
    }

    pub fn of(lines: impl IntoIterator<Item = String>) -> Self {
        Self(lines.into_iter().collect())
    }

    pub fn line(mut self, line: impl IntoIterator<Item = String>) -> Self {
        self.0.extend(line);
        self
    }

    /// A heading with a count, and the first items under it; nothing if there are none.
    pub fn list(self, heading: &str, items: impl IntoIterator<Item = impl Display>) -> Self {
        let items: Vec<_> = items.into_iter().collect();
        self.section(format!("{heading} ({})", items.len()), items)
    }

    pub fn section(mut self, heading: String, items: impl IntoIterator<Item = impl Display>) -> Self {
        let mut items = items.into_iter().peekable();
        if items.peek().is_none() {
            return self;
        }
        self.0.push(format!("{heading}:"));
        self.0
            .extend(items.by_ref().take(NAMES_SHOWN).map(|item| format!("  {item}")));
        match items.count() {
            0 => self,
            more => self.line([format!("  … +{more}")]),
        }
    }

    pub fn skipped(self, heading: &str, skipped: &[Skipped]) -> Self {
        self.list(heading, surprises_first(skipped))
    }

    pub fn pruned(mut self, pruned: &[Pruned]) -> Self {
        for Pruned { ids, thinned, reason } in pruned {
            self = self
                .list(
                    &format!("Pruned beyond {reason}, a limit that holds until a capture sets another"),
                    ids.iter().map(|id| short_id(id)),
                )
                .list(
                    &format!("No longer holding some large files, because of {reason}"),
                    thinned.iter().map(|id| short_id(id)),
                );
        }
        self
    }

    pub fn finish(self) -> String {
        self.0.iter().map(|line| escape(line)).collect::<Vec<_>>().join("\n")
    }
}

/// What a rule left out is expected, and must not crowd out the rest.
pub(super) fn surprises_first<'a>(skipped: impl IntoIterator<Item = &'a Skipped>) -> Vec<&'a Skipped> {
    let mut skipped: Vec<_> = skipped.into_iter().collect();
    skipped.sort_by_key(|skipped| skipped.reason.is_rule());
    skipped
}

/// At most `most` characters, with an ellipsis for the rest.
pub(super) fn clip(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

pub fn local_time(milliseconds: i64) -> String {
    let time = Timestamp::from_millisecond(milliseconds).unwrap_or_default();
    time.to_zoned(TimeZone::system())
        .strftime("%Y-%m-%d %H:%M:%S")
        .to_string()
}
