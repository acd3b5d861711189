use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Proven,
    Reproduced,
    NotReproduced,
    NotFixed,
    Regressed,
    Flaky,
    Inconclusive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    NoTests,
    LoadError,
    MissingSymbol,
    WrongFailure,
    TargetSkipped,
    TestChanged,
    WrongTree,
    TreeModified,
    NoReport,
    TimedOut,
    Crashed,
    SpawnFailed,
    SandboxDenied,
    Cancelled,
}

/// The name that a unit variant has in JSON.
pub fn label(value: impl Serialize) -> String {
    serde_json::to_value(value)
        .ok()
        .and_then(|name| name.as_str().map(str::to_owned))
        .unwrap_or_default()
}

/// `proven`, or `inconclusive (no_tests)`.
pub fn headline(verdict: Verdict, reason: Option<Reason>) -> String {
    reason.map_or_else(
        || label(verdict),
        |reason| format!("{} ({})", label(verdict), label(reason)),
    )
}

/// A verdict with its grounds. The text is not yet redacted.
#[derive(Clone, Debug)]
pub struct Finding {
    pub verdict: Verdict,
    pub reason: Option<Reason>,
    pub detail: String,
    /// The output that shows it.
    pub excerpt: String,
    /// In place of the usual next step.
    advice: Option<&'static str>,
}

impl Finding {
    pub fn new(verdict: Verdict, detail: impl Into<String>) -> Self {
        Self {
            verdict,
            reason: None,
            detail: detail.into(),
            excerpt: String::new(),
            advice: None,
        }
    }

    pub fn inconclusive(reason: Reason, detail: impl Into<String>) -> Self {
        Self {
            reason: Some(reason),
            ..Self::new(Verdict::Inconclusive, detail)
        }
    }

    pub fn showing(self, excerpt: &str) -> Self {
        Self {
            excerpt: excerpt.to_owned(),
            ..self
        }
    }

    pub fn advising(self, advice: &'static str) -> Self {
        Self {
            advice: Some(advice),
            ..self
        }
    }

    /// A parameter's name stands in backticks, so that the command line can respell it.
    pub fn next_step(&self, has_warnings: bool) -> &'static str {
        if let Some(advice) = self.advice {
            return advice;
        }
        match (self.verdict, self.reason) {
            (Verdict::Proven, _) if has_warnings => {
                "Check each warning, and mention it with the result. report.md can be pasted into a pull request."
            }
            (Verdict::Proven, _) => "Nothing more is needed. report.md can be pasted into a pull request.",
            (Verdict::Reproduced, _) => "Write the fix, leave the test as it is, and run again with `run_id`.",
            (Verdict::NotReproduced, _) => {
                "Make the test show the bug. If the fix is already committed, set `base` to the commit before it."
            }
            (Verdict::NotFixed, _) => {
                "Correct the fix and run again. If that failure is not the bug, name the right one with `expect_failure`."
            }
            (Verdict::Regressed, _) => {
                "Repair what the fix broke, put back any test that was removed, skipped or weakened, and run again."
            }
            (Verdict::Flaky, _) => {
                "Make the test independent of time, chance and earlier runs, or narrow the command, and run again."
            }
            (_, Some(Reason::NoTests)) => "Check the command's paths and filters, and `cwd`.",
            (_, Some(Reason::LoadError)) => {
                "Make the tests load on both sides. Supply ignored files with `include`, and build with `setup_command`."
            }
            (_, Some(Reason::MissingSymbol)) => "Test the bug through an interface that exists without the fix.",
            (_, Some(Reason::WrongFailure)) => {
                "Correct the test, or `expect_failure`, so that they describe the same failure."
            }
            (_, Some(Reason::TargetSkipped)) => {
                "The test must run to its end on both sides: remove the skip, filter or early exit."
            }
            (_, Some(Reason::TestChanged)) => "Undo that change, and keep the fix apart from the test.",
            (_, Some(Reason::WrongTree)) => {
                "Reach the project's files by relative paths, use `cwd` in place of cd, and share no build folder."
            }
            (_, Some(Reason::TreeModified)) => {
                "If the file is output of an earlier run, delete it or have git ignore it. Otherwise use a command that leaves it alone."
            }
            (_, Some(Reason::NoReport)) => {
                "Let the runner run to its end, and use a command that exits with the runner's exit code."
            }
            (_, Some(Reason::TimedOut)) => {
                "Narrow the command or raise `timeout_ms`. If the bug is a hang, give the test a timeout of its own."
            }
            (_, Some(Reason::Crashed)) => "Read the log, and use a command whose exit code depends on its tests alone.",
            (_, Some(Reason::SpawnFailed)) => {
                "Check the program's name and `cwd`. The command is an argv, not a shell line."
            }
            (_, Some(Reason::SandboxDenied)) => "Have the command write only in its own tree or the temporary folder.",
            (_, Some(Reason::Cancelled) | None) => "Run it again when ready.",
        }
    }
}

/// The first few names, and how many more there are.
pub fn some_of<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 3;
    let names: Vec<_> = names.into_iter().collect();
    let shown = names
        .iter()
        .take(SHOWN)
        .map(AsRef::as_ref)
        .collect::<Vec<_>>()
        .join(", ");
    if names.len() > SHOWN {
        format!("{shown} and {} more", names.len() - SHOWN)
    } else {
        shown
    }
}

/// `1 test`, or `2 tests`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
