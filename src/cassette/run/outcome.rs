//! How a recording or a replay ended.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::settings::draft_of;
use crate::error::{Cause, Code, Error, IoContext, Result};
use crate::fs::sync_dir;
use crate::terminal;

/// Why a whole recording is likely to be worse than the one that it would replace.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Problem {
    RunFailed,
    RedactedArgument,
}

#[derive(Default, Serialize, Deserialize, TS)]
#[ts(rename = "RunOutcome")]
pub struct Outcome {
    pub calls: u32,
    #[ts(skip)]
    pub(super) problem: Option<Problem>,
    pub warnings: Vec<String>,
    pub failure: Option<Failure>,
}

impl Outcome {
    /// Of a run that could not begin.
    pub fn failed(error: Error) -> Self {
        Self {
            failure: Some(error.into()),
            ..Self::default()
        }
    }

    /// Puts the draft in the cassette's place, unless the recording has failed.
    pub(super) fn publish(&mut self, file: &Path) {
        if self.failure.is_none() {
            self.failure = publish(file, self.problem).err().map(Failure::from);
        }
        if self.failure.is_none() && self.problem == Some(Problem::RunFailed) {
            let warning = "the run failed, and is recorded as it went; unless that is intended, delete the cassette";
            self.warnings.push(warning.into());
        }
    }

    /// What to tell the user; an entry can span lines.
    pub fn lines(&self) -> Vec<String> {
        let failure = self.failure.iter().map(|Failure { code, message, more }| {
            let more = more.as_ref().map(|more| format!("\n{more}")).unwrap_or_default();
            format!("{code}: {}{more}", terminal::escape(message))
        });
        self.warnings.iter().cloned().chain(failure).collect()
    }
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[ts(rename = "RunFailure", optional_fields)]
pub struct Failure {
    pub code: String,
    pub message: String,
    /// Further lines, for the terminal only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub more: Option<String>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let more = error.cause::<Mismatch>().map(|mismatch| mismatch.more.clone());
        Self {
            code: error.code.to_string(),
            message: error.message,
            more,
        }
    }
}

/// A request that differs from its recording.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Mismatch {
    /// It goes into the session's log, so it quotes no text.
    pub message: String,
    /// For the terminal only.
    pub more: String,
}

impl Cause for Mismatch {
    fn code(&self) -> Code {
        Code::CassetteMismatch
    }
}

/// Puts a sealed draft in the cassette's place. One with a problem never replaces an earlier recording.
fn publish(file: &Path, problem: Option<Problem>) -> Result<()> {
    let draft = draft_of(file);
    if let Some(problem) = problem.filter(|_| file.metadata().is_ok_and(|found| found.len() > 0)) {
        let (code, why) = match problem {
            Problem::RunFailed => (Code::CassetteIncomplete, "the run failed"),
            Problem::RedactedArgument => (Code::CassetteRedacted, "the new recording cannot be replayed"),
        };
        let (file, draft) = (file.display(), draft.display());
        let message = format!("{why}, so {file} is unchanged; to keep the new recording, rename {draft}");
        return Err(Error::new(code, message));
    }
    fs::rename(&draft, file).at("replace", file)?;
    file.parent().map_or(Ok(()), sync_dir)
}
