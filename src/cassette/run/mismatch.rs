//! Explains where and how a run departs from its recording, in words and as data.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::compare::Difference;
use super::format::{Call, Head, Kind};
use super::parts::Fingerprinter;
use crate::error::{Cause, Code};

const MAX_LINES: usize = 200;
const MAX_LINE_LENGTH: usize = 1000;
const FIX_FIRST: &str = "If this is a regression, fix it and leave the cassette as it is.";

/// Where a run departs from its recording.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Departure {
    pub agent: String,
    pub step: u32,
    /// Absent for a step of the conversation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub purpose: Option<String>,
    /// The kind of part that differs. Absent if a whole call is extra or unused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<Kind>,
    /// The tool, or the sender of a message.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call_id: Option<String>,
    /// Of the tool call whose result differs, as the cassette stores them.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional, type = "unknown")]
    pub arguments: Option<Value>,
    /// This run's text, normalised and redacted. Under CI, only with `showDiff`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actual: Option<String>,
    /// The same as a unified diff, if the cassette stores full requests.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    pub advice: String,
}

impl Departure {
    pub fn at(head: &Head, step: u32) -> Self {
        Self {
            agent: head.agent.clone(),
            purpose: head.purpose.clone(),
            step,
            ..Self::default()
        }
    }

    /// `earlier` are the recorded calls before this one.
    pub fn name_part(&mut self, difference: &Difference, earlier: &[Call], fingerprinter: &Fingerprinter) {
        let part = difference.part();
        self.part = Some(part.kind);
        self.name = Some(part.name.clone()).filter(|name| !name.is_empty());
        self.call_id = Some(part.call.clone()).filter(|id| !id.is_empty());
        let mut blocks = earlier.iter().rev().flat_map(|call| &call.response.blocks);
        let Some(block) = blocks.find(|block| block["type"] == "tool-call" && block["id"] == *part.call) else {
            return;
        };
        // This run may have more patterns than the recording had.
        let mut arguments = block["arguments"].clone();
        super::response::redact_stored(&mut arguments, &fingerprinter.secrets.lenient);
        self.arguments = Some(arguments);
    }

    pub fn add_texts(&mut self, difference: &Difference, fingerprinter: &mut Fingerprinter) {
        let actual = difference.live.as_ref().map(|live| fingerprinter.show(live));
        if let Some(recorded) = difference.recorded.as_ref().and_then(|part| part.text.as_ref()) {
            let recorded = fingerprinter.secrets.conceal(recorded);
            self.diff = Some(unified_diff(&recorded, actual.as_deref().unwrap_or_default()));
        }
        self.actual = actual;
    }

    /// The lines that follow the message.
    pub fn lines(&self, shows_texts: bool) -> Vec<String> {
        let mut lines = Vec::new();
        if let (Some(name), Some(arguments)) = (&self.name, &self.arguments) {
            lines.push(shortened(&format!("The call: {name} {arguments}")));
        }
        if !shows_texts {
            return lines;
        }
        if let Some(diff) = &self.diff {
            lines.push(shortened(diff));
        } else if let Some(actual) = &self.actual {
            lines.push("In this run, redacted:".into());
            lines.extend(shortened(actual).lines().map(|line| format!("  | {line}")));
        }
        lines
    }
}

pub fn advice_to_update() -> String {
    format!(
        "{FIX_FIRST} Only if the change is intended, accept it with --update or RETAKE_MODE=update, which asks no model."
    )
}

/// For a run that the recorded replies no longer fit. `step` is the main agent's.
pub fn advice_to_go_live(step: u32) -> String {
    format!(
        "{FIX_FIRST} Only if the change is intended, let a live model take over with --live-from {step} or liveFrom: {step}."
    )
}

fn unified_diff(recorded: &str, live: &str) -> String {
    if recorded == live {
        return "They differ only in what is redacted.".into();
    }
    let (recorded, live) = (format!("{recorded}\n"), format!("{live}\n"));
    let mut config = similar::TextDiff::configure();
    let diff = config.timeout(Duration::from_secs(2)).diff_lines(&recorded, &live);
    diff.unified_diff().header("recorded", "this run").to_string()
}

/// Keeps both ends, since a test runner gives its verdict last.
fn shortened(text: &str) -> String {
    let cut = |line: &str| match line.char_indices().nth(MAX_LINE_LENGTH) {
        Some((end, _)) => format!("{} (the rest of the line is left out)", &line[..end]),
        None => line.to_owned(),
    };
    let mut lines = Vec::from_iter(text.lines().map(cut));
    if lines.len() > MAX_LINES {
        let middle = MAX_LINES / 2..lines.len() - MAX_LINES / 2;
        let note = format!("({} lines are left out)", middle.len());
        lines.splice(middle, [note]);
    }
    lines.join("\n")
}

/// A run that does not follow its recording.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Mismatch {
    pub code: Code,
    /// It quotes no text.
    pub message: String,
    pub departure: Departure,
    pub shows_texts: bool,
}

impl Mismatch {
    /// The lines that follow the message.
    pub fn more(&self) -> String {
        let mut lines = self.departure.lines(self.shows_texts);
        if !self.shows_texts && self.departure.part.is_some() {
            lines.push("To see this run's text, redacted, pass --show-diff or set showDiff.".into());
        }
        lines.push(self.departure.advice.clone());
        lines.retain(|line| !line.is_empty());
        lines.join("\n")
    }
}

impl Cause for Mismatch {
    fn code(&self) -> Code {
        self.code
    }
}
