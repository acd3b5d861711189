//! Keeps secrets out of a cassette. One that the model repeats from its input or the environment becomes a reference.

mod holes;
mod known;
mod replayed;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

pub use self::known::occurrences;
use self::known::{KnownSecrets, SHORTEST, is_short_word};
pub use self::replayed::ReplayedSecrets;
use super::format::{Kind, SecretPart};
use super::normalise::{CLOSE, OPEN, splice};
use super::parts::LivePart;
use super::settings::Settings;
use crate::error::Result;
use crate::json::Digest;
use crate::redact::{Finding, MARK, Redactor};

/// A replay has no key, and no cassette may hand one to a command.
pub const MODEL_KEY: &str = "DEEPSEEK_API_KEY";

/// What is stored in place of a secret.
pub enum Substitute {
    Reference(String),
    /// A mark, and the rule that asks for it.
    Mark(&'static str),
}

enum Origin {
    /// A replay can find its own value, for this placeholder.
    Traced(String),
    /// The model said it before it could have read it.
    MadeUp,
    Unknown,
}

pub struct Repeated {
    pub value: String,
    pub placeholder: String,
    /// A stock dummy is a common word too, so it counts only where a rule finds it.
    pub is_dummy: bool,
}

pub struct Secrets {
    pub redactor: Redactor,
    /// The same, but it leaves stock dummies alone.
    pub lenient: Redactor,
    allowed: Vec<regress::Regex>,
    known: KnownSecrets,
    /// From a secret value to the name of its variable.
    variables: HashMap<String, String>,
    /// Searched only when needed, which in a faithful replay is never.
    unsearched: Vec<Arc<str>>,
    unsearched_variables: Vec<(String, String)>,
    parts: Vec<Arc<LivePart>>,
    /// What the model has said, each with the number of parts that there were by then.
    said: Vec<(usize, String)>,
    made_up: HashSet<String>,
    /// Masked when first said, for want of an origin. Having been said does not make one of these made up.
    untraced: HashSet<String>,
    /// An input has shown a secret since what the model said was last searched.
    has_new_secrets: bool,
    /// Numbered from 1.
    pub repeated: Vec<Repeated>,
    located: HashMap<Digest, SecretPart>,
    /// The parts before this one have been searched for every repeated secret.
    next_to_locate: usize,
}

impl Secrets {
    pub fn new(settings: &Settings) -> Result<Self> {
        let variables = std::env::vars_os();
        let variables =
            variables.filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
        let allowed = settings.redaction_allow.iter();
        Ok(Self {
            redactor: settings.redactor(false)?,
            lenient: settings.redactor(true)?,
            // The redactor has just refused any that does not compile.
            allowed: allowed
                .filter_map(|source| regress::Regex::with_flags(source, "i").ok())
                .collect(),
            known: KnownSecrets::default(),
            variables: HashMap::new(),
            unsearched: Vec::new(),
            unsearched_variables: variables.collect(),
            parts: Vec::new(),
            said: Vec::new(),
            made_up: HashSet::new(),
            untraced: HashSet::new(),
            has_new_secrets: false,
            repeated: Vec::new(),
            located: HashMap::new(),
            next_to_locate: 0,
        })
    }

    pub fn is_input(kind: Kind) -> bool {
        matches!(kind, Kind::System | Kind::User | Kind::Context | Kind::Result)
    }

    /// Notes a text that the model is given, before anything is taken out of it.
    pub fn note_input(&mut self, raw: Arc<str>) {
        self.unsearched.push(raw);
    }

    pub fn note_part(&mut self, part: Arc<LivePart>) {
        self.parts.push(part);
    }

    pub fn note_said(&mut self, text: &str) {
        self.said.push((self.parts.len(), text.to_owned()));
    }

    pub fn note_secret(&mut self, value: &str) {
        self.known.add(value, "known-value");
    }

    /// Whether one of the user's patterns says that all of `value` is no secret.
    pub fn allows(&self, value: &str) -> bool {
        let covers = |rule: &regress::Regex| rule.find(value).is_some_and(|found| found.range.len() == value.len());
        self.allowed.iter().any(covers)
    }

    /// Redacts `text`, and with it each secret that the run has shown elsewhere.
    pub fn conceal(&mut self, text: &str) -> String {
        self.search();
        let redacted = self.redactor.redact(text).text;
        let marks = self.known.find(&redacted).into_iter().map(|found| (found.span, MARK));
        splice(&redacted, marks, String::push_str)
    }

    /// The secrets in a string of a reply, in order and apart. `replaced` are the spans of its folders and ids, in order.
    pub fn in_reply(&mut self, text: &str, replaced: &[Range<usize>]) -> Vec<(Range<usize>, Substitute)> {
        self.search();
        if let Some(repeated) = self.repeated.iter().find(|repeated| repeated.value == text) {
            return vec![(0..text.len(), Substitute::Reference(repeated.placeholder.clone()))];
        }
        // Nothing is stored of what a placeholder covers, however much it looks like a secret.
        let is_covered = |span: &Range<usize>| {
            let around = overlapping(replaced, span).first();
            around.is_some_and(|other| other.start <= span.start && span.end <= other.end)
        };
        let mut found = Vec::new();
        let mut traced = Vec::new();
        for Finding { span, rule, .. } in self.known.find(text) {
            if is_covered(&span) {
                continue;
            }
            match self.origin(&text[span.clone()], false) {
                Origin::Traced(placeholder) => {
                    traced.push(span.clone());
                    found.push((span, Substitute::Reference(placeholder)));
                }
                Origin::Unknown if overlapping(replaced, &span).is_empty() => {
                    found.push((span, Substitute::Mark(rule)))
                }
                Origin::Unknown | Origin::MadeUp => {}
            }
        }
        let findings = self.redactor.find(text.as_bytes());
        let searched = if findings.is_empty() { "" } else { text };
        let real = Vec::from_iter(self.lenient.find(searched.as_bytes()).into_iter().map(|it| it.span));
        for Finding { span, rule, .. } in findings {
            if is_covered(&span) || adds_nothing(text, &span, overlapping(&traced, &span)) {
                continue;
            }
            let is_dummy = !span.is_empty() && overlapping(&real, &span).is_empty();
            match self.origin(&text[span.clone()], is_dummy) {
                Origin::Traced(placeholder) => found.push((span, Substitute::Reference(placeholder))),
                _ if is_dummy => {}
                _ => found.push((span, Substitute::Mark(rule))),
            }
        }
        without_overlaps(found)
    }

    /// Makes a reference, if it can, of a value that only its argument's name shows to be a secret.
    pub fn trace(&mut self, value: &str, is_dummy: bool) {
        self.search();
        if self.known.find(value).is_empty() {
            self.origin(value, is_dummy);
        }
    }

    /// For an update: what was a reference stays one, though no rule might find this run's value.
    pub fn keep_reference(&mut self, value: &str, variable: Option<&str>) {
        self.search();
        if let Some(name) = variable {
            self.variables.insert(value.to_owned(), name.to_owned());
        }
        let is_dummy = self.lenient.find(format!("password=\"{value}\"").as_bytes()).is_empty();
        let is_word = value.chars().all(char::is_alphabetic);
        self.origin(value, (is_dummy && is_word) || is_short_word(value));
    }

    /// Traces what the model repeated before any input showed it to be a secret.
    pub fn trace_said(&mut self) {
        self.search();
        if !std::mem::take(&mut self.has_new_secrets) {
            return;
        }
        let mut values = BTreeSet::new();
        for (_, text) in &self.said {
            values.extend(
                self.known
                    .find(text)
                    .into_iter()
                    .map(|found| text[found.span].to_owned()),
            );
        }
        for value in values {
            self.origin(&value, false);
        }
    }

    /// The parts with repeated secrets that no earlier call has described as they are now.
    pub fn newly_located(&mut self) -> Vec<SecretPart> {
        let mut news = Vec::new();
        for live in &self.parts[self.next_to_locate..] {
            let Some(located) = self.locate(live) else { continue };
            if self.located.get(&located.part) != Some(&located) {
                self.located.insert(located.part, located.clone());
                news.push(located);
            }
        }
        self.next_to_locate = self.parts.len();
        news
    }

    fn locate(&self, live: &LivePart) -> Option<SecretPart> {
        let text = &live.text;
        let mut repeated = Vec::new();
        for (number, secret) in (1..).zip(&self.repeated) {
            let spans = self.places_of(&secret.value, secret.is_dummy, text);
            repeated.extend(spans.into_iter().map(|span| (span, number)));
        }
        if repeated.is_empty() {
            return None;
        }
        let mut spans = kept_apart(repeated);
        // A file of secrets differs in all of them from one machine to the next.
        let taken = Vec::from_iter(spans.iter().map(|(span, _)| span.start.saturating_sub(1)..span.end + 1));
        let others = secret_spans(&self.redactor, text).into_iter();
        spans.extend(
            others
                .filter(|span| overlapping(&taken, span).is_empty())
                .map(|span| (span, 0)),
        );
        let spans = kept_apart(spans);
        Some(SecretPart {
            part: live.part.digest,
            holes: holes::describe(text, &spans),
            digest: holes::digest_without(text, spans.into_iter().map(|(span, _)| span)),
        })
    }

    fn places_of(&self, value: &str, is_dummy: bool, text: &str) -> Vec<Range<usize>> {
        let mut spans = occurrences(text, value);
        if is_dummy && !spans.is_empty() {
            spans = secret_spans(&self.redactor, text);
            spans.retain(|span| &text[span.clone()] == value);
        }
        spans
    }

    fn origin(&mut self, value: &str, is_dummy: bool) -> Origin {
        if let Some(repeated) = self.repeated.iter().find(|repeated| repeated.value == value) {
            return Origin::Traced(repeated.placeholder.clone());
        }
        if self.made_up.contains(value) {
            return Origin::MadeUp;
        }
        if value.len() < SHORTEST || value.contains(['\n', OPEN]) {
            return Origin::Unknown;
        }
        let holds_it = |live: &Arc<LivePart>| !self.places_of(value, is_dummy, &live.text).is_empty();
        let first_read = self.parts.iter().position(holds_it);
        let mut said_before =
            (self.said.iter()).take_while(|(parts, _)| first_read.is_none_or(|first| *parts <= first));
        let was_said_first = !self.untraced.contains(value) && said_before.any(|(_, text)| text.contains(value));
        let name = if first_read.is_some() && !was_said_first {
            format!("secret:{}", self.repeated.len() + 1)
        } else if let Some(variable) = self.variables.get(value) {
            format!("env:{variable}")
        } else if was_said_first {
            self.made_up.insert(value.to_owned());
            return Origin::MadeUp;
        } else {
            if !is_dummy {
                self.untraced.insert(value.to_owned());
            }
            return Origin::Unknown;
        };
        let placeholder = format!("{OPEN}{name}{CLOSE}");
        if !is_dummy {
            self.note_secret(value);
        }
        self.repeated.push(Repeated {
            value: value.to_owned(),
            placeholder: placeholder.clone(),
            is_dummy,
        });
        self.next_to_locate = 0;
        Origin::Traced(placeholder)
    }

    fn search(&mut self) {
        let mut variables = std::mem::take(&mut self.unsearched_variables);
        // Of two variables with one value, the same one is named each time.
        variables.sort();
        for (name, value) in variables {
            let is_path = Path::new(&value).is_absolute() && Path::new(&value).exists();
            let is_plain_name = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            if is_path || !is_plain_name || name.ends_with("PATH") {
                continue;
            }
            let Some(rule) = self.search_in(&format!("{name}={value}"), name.len() + 1) else {
                continue;
            };
            if name != MODEL_KEY {
                self.known.add(&value, rule);
                self.variables.entry(value).or_insert(name);
            }
        }
        for raw in std::mem::take(&mut self.unsearched) {
            self.search_in(&raw, 0);
        }
    }

    /// Learns the secrets after `start`, and gives the rule of one if there is any.
    fn search_in(&mut self, text: &str, start: usize) -> Option<&'static str> {
        let mut last_rule = None;
        for Finding { span, rule, .. } in self.lenient.find(text.as_bytes()) {
            for line in text[span.start.max(start)..span.end.max(start)].lines() {
                self.known.add(line.trim(), rule);
                self.has_new_secrets = true;
                last_rule = Some(rule);
            }
        }
        last_rule
    }
}

/// What the rules find in a normalised text, a line at a time and without placeholders.
fn secret_spans(redactor: &Redactor, text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for Finding { span, .. } in redactor.find(text.as_bytes()) {
        let mut start = span.start;
        for line in text[span].split('\n') {
            if !line.is_empty() && !line.contains([OPEN, CLOSE]) {
                spans.push(start..start + line.len());
            }
            start += line.len() + 1;
        }
    }
    spans
}

/// Those of `spans`, which are in order, that share a byte with `span`.
fn overlapping<'a>(spans: &'a [Range<usize>], span: &Range<usize>) -> &'a [Range<usize>] {
    let first = spans.partition_point(|other| other.end <= span.start);
    let count = spans[first..].partition_point(|other| other.start < span.end);
    &spans[first..first + count]
}

/// Whether a finding is no more than the `traced` secrets in it, with a quote or an escape.
fn adds_nothing(text: &str, span: &Range<usize>, traced: &[Range<usize>]) -> bool {
    let mut left = 0;
    for (offset, character) in text[span.clone()].char_indices() {
        let at = span.start + offset;
        if character.is_alphanumeric() && overlapping(traced, &(at..at + 1)).is_empty() {
            left += 1;
        }
    }
    !traced.is_empty() && left < SHORTEST
}

/// A reference inside another is dropped. Any other overlap becomes one mark.
fn without_overlaps(mut found: Vec<(Range<usize>, Substitute)>) -> Vec<(Range<usize>, Substitute)> {
    found.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
    let mut kept: Vec<(Range<usize>, Substitute)> = Vec::new();
    for (span, substitute) in found {
        match kept.last_mut() {
            Some((last, earlier)) if span.start < last.end => {
                if span.end > last.end {
                    last.end = span.end;
                    *earlier = match substitute {
                        Substitute::Mark(rule) => Substitute::Mark(rule),
                        Substitute::Reference(_) => Substitute::Mark("known-value"),
                    };
                }
            }
            _ => kept.push((span, substitute)),
        }
    }
    kept
}

/// In order, without those that touch the one before: a hole ends at a character that is no secret.
fn kept_apart(mut spans: Vec<(Range<usize>, u32)>) -> Vec<(Range<usize>, u32)> {
    spans.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
    spans.dedup_by(|next, kept| next.0.start <= kept.0.end);
    spans
}
