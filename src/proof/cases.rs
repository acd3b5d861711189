//! One test's result, whichever runner gave it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "TestStatus")]
pub enum Status {
    Passed,
    Failed,
    Skipped,
    /// It did not load, or its set-up failed, or it never ended.
    Error,
    /// It passed on the runner's own retry, or the repeats disagree.
    Flaky,
}

impl Status {
    pub fn is_bad(self) -> bool {
        matches!(self, Self::Failed | Self::Error)
    }
}

#[derive(Clone, Debug)]
pub struct Case {
    /// Empty until its run has ended.
    pub runner: &'static str,
    /// The file, binary or package that holds it.
    pub group: String,
    /// From the outermost suite inwards. None for a failure of the whole group.
    pub titles: Vec<String>,
    /// Its source, where the runner says; relative to the tree or to the runner's own root.
    pub file: Option<String>,
    pub status: Status,
    pub message: String,
    /// Orders tests of the same name: a line, or the order in which they are declared. Never the order in which they end.
    pub place: usize,
}

impl Case {
    pub fn new(group: impl Into<String>, titles: Vec<String>, status: Status) -> Self {
        Self {
            runner: "",
            group: group.into(),
            titles,
            file: None,
            status,
            message: String::new(),
            place: 0,
        }
    }

    /// A failure of a whole file, package or build.
    pub fn error(group: impl Into<String>, message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            ..Self::new(group, Vec::new(), Status::Error)
        }
    }

    /// Adds a line to the failure's text while there is room. Whole lines only, since half a secret would escape redaction.
    pub fn add_line(&mut self, line: &str) {
        append_line(&mut self.message, line);
    }

    pub fn is_in(&self, path: &str) -> bool {
        self.file
            .as_ref()
            .and_then(|file| path.strip_suffix(file))
            .is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
    }

    /// Whether it is in that file, or in the JavaScript that was compiled from it.
    pub fn comes_from(&self, path: &str) -> bool {
        let stem = |path, extensions: &[&str]| {
            let name = str::rsplit(path, '/').next()?;
            name.rsplit_once('.')
                .filter(|(_, extension)| extensions.contains(extension))
                .map(|(stem, _)| stem)
        };
        let built = self.file.as_deref().and_then(|file| stem(file, &["js", "mjs", "cjs"]));
        self.is_in(path) || built.is_some_and(|built| stem(path, &["ts", "mts", "cts", "tsx"]) == Some(built))
    }
}

pub type Cases = BTreeMap<String, Case>;

pub fn append_line(message: &mut String, line: &str) {
    const MOST_MESSAGE_BYTES: usize = 16 << 10;
    if message.len() < MOST_MESSAGE_BYTES {
        message.extend([line.trim_end(), "\n"]);
    }
}

/// Whether the text tells of a test binary that died of its own fault, as opposed to being killed.
pub fn is_crash(text: &str) -> bool {
    ["SIGABRT", "SIGSEGV", "SIGBUS", "SIGILL"]
        .iter()
        .any(|signal| text.contains("(signal: ") && text.contains(signal))
}

pub fn with_status(cases: &Cases, status: Status) -> Vec<String> {
    cases
        .iter()
        .filter(|(_, case)| case.status == status)
        .map(|(id, _)| id.clone())
        .collect()
}

pub fn passes(cases: &Cases, id: &str) -> bool {
    cases.get(id).is_some_and(|case| case.status == Status::Passed)
}

pub fn fails(cases: &Cases, id: &str) -> bool {
    cases.get(id).is_some_and(|case| case.status.is_bad())
}
