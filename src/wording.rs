//! Small pieces that all text for people is made of.

use std::fmt::Display;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Who reads a text, which decides how it spells an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Audience {
    /// A user of `retake`.
    Terminal,
    /// A user of the slash commands.
    Session,
    /// The model, which calls our tools.
    Tool,
    /// A program that imports the package.
    Library,
}

/// An option of a proof or a bisection that advice may name.
#[derive(Clone, Copy, Debug)]
pub enum Param {
    Accept,
    Env,
    Network,
    Base,
    Cwd,
    ExpectFailure,
    Good,
    Include,
    RegressionCommand,
    RunId,
    SetupCommand,
    TestPaths,
    TimeoutMs,
}

impl Audience {
    pub fn spell(self, param: Param) -> String {
        let (flag, tool_parameter, library_option) = match param {
            Param::Accept => ("--accept", "accept", "accept"),
            Param::Env => ("--env", "env", "env"),
            Param::Network => ("--network", "network", "network"),
            Param::Base => ("--base", "base", "base"),
            Param::Cwd => ("--cwd", "cwd", "cwd"),
            Param::ExpectFailure => ("--expect-failure", "expect_failure", "expectFailure"),
            Param::Good => ("--good", "good", "good"),
            Param::Include => ("--include", "include", "include"),
            Param::RegressionCommand => ("--regression", "regression_command", "regressionCommand"),
            Param::RunId => ("--run-id", "run_id", "runId"),
            Param::SetupCommand => ("--setup", "setup_command", "setupCommand"),
            Param::TestPaths => ("--test", "test_paths", "testPaths"),
            Param::TimeoutMs => ("--timeout-ms", "timeout_ms", "timeoutMs"),
        };
        match self {
            Self::Terminal | Self::Session => flag.into(),
            Self::Tool => format!("`{tool_parameter}`"),
            Self::Library => format!("`{library_option}`"),
        }
    }
}

/// `1 test`, or `2 tests`.
pub fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// The first few items, and how many more there are.
pub fn some_of(items: impl IntoIterator<Item = impl Display>) -> String {
    const SHOWN: usize = 3;
    let mut items = items.into_iter();
    let shown: Vec<_> = items.by_ref().take(SHOWN).map(|item| item.to_string()).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// The name that a unit variant has in JSON.
pub fn label(value: impl Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().to_owned()
}

/// A size, such as `1.5 MB`. The browser, which cannot call this, has a twin that a test holds equal to it.
pub fn bytes(count: u64) -> String {
    for (unit, name) in [(1_000_000_000, "GB"), (1_000_000, "MB"), (1_000, "kB")] {
        if count >= unit {
            let tenths = (count + unit / 20) / (unit / 10);
            return format!("{}.{} {name}", tenths / 10, tenths % 10);
        }
    }
    format!("{count} B")
}

/// As much of an id as lists show.
pub fn short_id(id: &str) -> &str {
    id.get(..8).unwrap_or(id)
}

/// A word as it would be typed into this system's shell.
pub fn shell_word(word: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "-_./=:,@+".contains(character);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else if cfg!(windows) {
        format!("\"{word}\"")
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[default]
    En,
    Zh,
}

pub fn shell_line(argv: &[String]) -> String {
    argv.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ")
}
