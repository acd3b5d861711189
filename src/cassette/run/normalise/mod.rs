//! Takes out of a request what differs between two faithful runs, and finds what a replay must replace.
//!
//! Recordings hold digests of this module's output. Any change to that output needs a new [`Version`], and applies
//! only from that version on.

mod commands;
mod dates;
mod git;
mod host;
mod ids;
mod listings;
mod noise;
mod own_files;
mod places;
mod rule;
#[cfg(test)]
mod tests;
mod versions;

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};

pub use self::dates::Days;
use self::host::Output;
pub use self::ids::Ids;
pub use self::noise::strip_colour;
pub use self::own_files::OwnFiles;
pub use self::places::{KnownFolder, KnownFolders, Machine, url_spelling};
use super::format::UserRules;
use crate::error::{Code, Error, Result};

/// A recording is made with the latest, and always replayed with the one that its header names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "u32", try_from = "u32")]
pub enum Version {
    V1 = 1,
    /// Knows DSH 0.2, directory listings, all of git's hashes and version banners. Its runs see no CI variable.
    V2 = 2,
}

impl Version {
    pub const LATEST: Self = Self::V2;
}

impl From<Version> for u32 {
    fn from(version: Version) -> Self {
        version as u32
    }
}

impl TryFrom<u32> for Version {
    type Error = &'static str;

    fn try_from(number: u32) -> Result<Self, Self::Error> {
        match number {
            1 => Ok(Self::V1),
            2 => Ok(Self::V2),
            _ => Err("unknown normaliser"),
        }
    }
}

/// Where a text comes from, which decides the rules that apply to it.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// The system prompt or a tool's schema.
    Prompt,
    Message,
    Tool(&'a str),
}

impl Source<'_> {
    fn output(self) -> Output {
        match self {
            Self::Tool(name) => Output::of(name),
            Self::Prompt | Self::Message => Output::Other,
        }
    }
}

/// Placeholders stand between these. A literal opening bracket is doubled.
pub const OPEN: char = '⟦';
pub const CLOSE: char = '⟧';

/// A stretch of text that will be something else in another run.
#[derive(Clone, Debug)]
pub struct Span {
    pub range: Range<usize>,
    /// `None` for a generated id.
    pub place: Option<KnownFolder>,
}

pub struct Normalised {
    pub text: String,
    /// The values of the generated ids, in the order of their placeholders.
    pub ids: Vec<String>,
}

pub struct Normaliser {
    version: Version,
    ignored: Vec<regress::Regex>,
    pub ids: Ids,
}

impl Normaliser {
    pub fn new(version: Version, rules: &UserRules) -> Result<Self> {
        Ok(Self {
            version,
            ignored: compile("ignore", &rules.ignore)?,
            ids: Ids::new(version, compile("ids", &rules.ids)?),
        })
    }

    /// Whether context from `sender` is left out of requests.
    pub fn leaves_out(&self, sender: &str) -> bool {
        host::is_timed(sender, self.version)
    }

    /// Learns the hashes that git printed, if the tool's `arguments` say that it ran.
    pub fn learn_hashes(&mut self, output: &str, source: Source, arguments: &str) {
        let is_current = self.version >= Version::V2;
        let command = match source.output() {
            Output::Shell => argument(arguments, "command"),
            Output::Program if is_current => argument(arguments, "code"),
            _ => return,
        };
        if !command.contains("git") {
            return;
        }
        let mut output = strip_colour(output).into_owned();
        if source.output() == Output::Program {
            output = host::unquoted(output, self.version);
        }
        self.ids.learn_listed_commits(&command, &output);
        if is_current && command.contains("git ") {
            self.ids.learn_hashes(git::hashes_in_known_lines(&output));
            self.ids
                .learn_hashes(git::other_hashes(&commands::invocations(&command), &output));
        }
    }

    /// Takes out of a command's output what only the command shows to be noise.
    pub fn settle(&self, output: String, source: Source, arguments: &str, workspace: &str) -> String {
        if source.output() != Output::Shell || self.version < Version::V2 {
            return output;
        }
        let commands = commands::invocations(&argument(arguments, "command"));
        let output = versions::without_versions(strip_colour(&output).into_owned(), &commands);
        let folder = Path::new(workspace).join(argument(arguments, "workdir"));
        listings::in_one_order(output, &commands, &folder)
    }

    /// Everything but dates, which [`Days`] masks afterwards.
    pub fn normalise(&mut self, text: &str, source: Source, places: &KnownFolders) -> Normalised {
        let text = self.without_ignored(text);
        self.ids.learn_from(&text);
        if source.output() != Output::FileContent {
            host::generated_ids(&text, self.version).for_each(|range| self.ids.learn(&text[range]));
        }
        self.with_placeholders(&text, source, places)
    }

    /// For a text that is only shown. It learns no id, so it cannot change a later digest.
    pub fn preview(&self, text: &str, source: Source, places: &KnownFolders) -> String {
        self.with_placeholders(&self.without_ignored(text), source, places).text
    }

    fn without_ignored<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let mut text = strip_colour(text);
        for rule in &self.ignored {
            text = Cow::Owned(splice(
                &text,
                matches_of(rule, &text).map(|range| (range, "")),
                String::push_str,
            ));
        }
        text
    }

    fn with_placeholders(&self, text: &str, source: Source, places: &KnownFolders) -> Normalised {
        let mut values = Vec::new();
        // Ids carry a number while the noise rules drop and sort lines.
        let marks = self
            .spans(text, places)
            .into_iter()
            .map(|Span { range, place }| match place {
                Some(place) => (range, place.placeholder()),
                None => {
                    values.push(&text[range.clone()]);
                    (range, format!("{OPEN}#{}{CLOSE}", values.len() - 1))
                }
            });
        let quiet = host::without_noise(splice(text, marks, push_escaped), source, self.version);

        static NUMBERED: LazyLock<Regex> = LazyLock::new(|| pattern(r"⟦⟦|⟦#(\d+)⟧"));
        let mut ids = Vec::new();
        let text = NUMBERED.replace_all(&quiet, |found: &Captures| {
            let value = found
                .get(1)
                .and_then(|number| values.get(number.as_str().parse::<usize>().ok()?));
            ids.extend(value.map(|&value| value.to_owned()));
            if value.is_some() { "⟦id⟧" } else { "⟦⟦" }
        });
        Normalised {
            text: text.into_owned(),
            ids,
        }
    }

    /// In order and without overlaps: the first to start wins, then the longest.
    pub fn spans(&self, text: &str, places: &KnownFolders) -> Vec<Span> {
        let mut spans = places.find(text);
        spans.extend(self.ids.find(text).map(|range| Span { range, place: None }));
        spans.sort_by_key(|span| (span.range.start, std::cmp::Reverse(span.range.end)));
        spans.dedup_by(|next, kept| next.range.start < kept.range.end);
        spans
    }
}

/// A string among the arguments of a tool call, or else an empty one.
fn argument(arguments: &str, name: &str) -> String {
    let arguments: serde_json::Value = serde_json::from_str(arguments).unwrap_or_default();
    arguments[name].as_str().unwrap_or_default().to_owned()
}

/// Replaces ranges, which are in order and apart. `keep` copies the text between them.
pub fn splice<S: AsRef<str>>(
    text: &str,
    replacements: impl IntoIterator<Item = (Range<usize>, S)>,
    keep: fn(&mut String, &str),
) -> String {
    let mut out = String::with_capacity(text.len());
    let mut copied = 0;
    for (range, replacement) in replacements {
        keep(&mut out, &text[copied..range.start]);
        out.push_str(replacement.as_ref());
        copied = range.end;
    }
    keep(&mut out, &text[copied..]);
    out
}

pub fn push_escaped(out: &mut String, text: &str) {
    out.push_str(&text.replace(OPEN, "⟦⟦"));
}

pub fn compile(setting: &str, patterns: &[String]) -> Result<Vec<regress::Regex>> {
    let compile_one = |(index, source): (usize, &String)| {
        regress::Regex::with_flags(source, "m").map_err(|cause| {
            Error::new(
                Code::InvalidConfig,
                format!("{setting}[{index}] is not a JavaScript regular expression: {cause}"),
            )
        })
    };
    patterns.iter().enumerate().map(compile_one).collect()
}

/// What a user's rule selects: its first group if it has one, and otherwise the whole match.
pub fn matches_of<'a>(rule: &'a regress::Regex, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    // A group in a lookaround can reach back into the match before it.
    let mut end = 0;
    rule.find_iter(text)
        .map(|found| found.group(1).unwrap_or(found.range))
        .filter(move |range| {
            let is_usable = !range.is_empty() && range.start >= end;
            end = if is_usable { range.end } else { end };
            is_usable
        })
}

/// A built-in pattern: anchors are per line, and classes are ASCII, which compiles many times faster.
fn pattern(source: &str) -> Regex {
    let ascii = source
        .replace(r"\d", "[0-9]")
        .replace(r"\w", "[0-9A-Za-z_]")
        .replace(r"\b", r"(?-u:\b)");
    Regex::new(&format!("(?mR){ascii}")).expect("built-in patterns are valid")
}
