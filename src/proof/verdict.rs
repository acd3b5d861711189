use crate::wording::label;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    NoTests,
    LoadError,
    MissingSymbol,
    CompileError,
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

/// `proven`, or `inconclusive (no_tests)`.
pub fn headline(verdict: Verdict, reason: Option<Reason>) -> String {
    reason.map_or_else(
        || label(verdict),
        |reason| format!("{} ({})", label(verdict), label(reason)),
    )
}

/// What to do next, before it is put into words for one audience.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Advice {
    Usual {
        verdict: Verdict,
        reason: Option<Reason>,
        has_warnings: bool,
    },
    RemoveExit,
    DeclareCheck,
    CorrectRegressionCommand,
    KeepFrozenTest,
    NameFailure,
    /// An edit to a test is in question.
    Accept,
    /// With the command, if it could be inferred.
    Build(Option<String>),
    Include(String),
    PassVariable(String),
    GoOnline,
}

/// A verdict with its grounds. The text is not yet redacted.
#[derive(Clone, Debug)]
pub struct Judgement {
    pub verdict: Verdict,
    pub reason: Option<Reason>,
    pub detail: String,
    /// The output that shows it.
    pub excerpt: String,
    /// In place of the usual next step.
    advice: Option<Advice>,
}

impl Judgement {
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

    pub fn advising(self, advice: Advice) -> Self {
        Self {
            advice: Some(advice),
            ..self
        }
    }

    pub fn advice(&self, has_warnings: bool) -> Advice {
        self.advice.clone().unwrap_or(Advice::Usual {
            verdict: self.verdict,
            reason: self.reason,
            has_warnings,
        })
    }
}
