//! How a recording or a replay ended.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::mismatch::{Departure, Mismatch};
use super::settings::draft_of;
use crate::error::{Code, Error, IoContext, Result};
use crate::fs::sync_dir;
use crate::terminal;

#[derive(Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "RunOutcome")]
pub struct Outcome {
    pub calls: u32,
    #[ts(skip)]
    pub(super) run_failed: bool,
    /// An update whose recording ended in a model error, as this run then does.
    #[ts(skip)]
    pub(super) failed_before: bool,
    /// An update found nothing to change.
    pub is_unchanged: bool,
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
        if self.failure.is_some() || self.is_unchanged {
            return;
        }
        let is_suspect = self.run_failed && !self.failed_before;
        self.failure = publish(file, is_suspect).err().map(Failure::from);
        if self.failure.is_none() && is_suspect {
            let warning = "the run failed, and is recorded as it went; unless that is intended, delete the cassette";
            self.warnings.push(warning.into());
        }
    }

    /// What to tell the user; an entry can span lines.
    pub fn lines(&self) -> Vec<String> {
        let failure = self.failure.iter().map(
            |Failure {
                 code, message, more, ..
             }| {
                let more = more.as_ref().map(|more| format!("\n{more}")).unwrap_or_default();
                format!("{code}: {}{more}", terminal::escape(message))
            },
        );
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<Box<Departure>>,
}

impl Failure {
    /// What the host is told, and prints. A failure that gets a report of its own is not spelt out twice.
    pub fn for_host(&self) -> Self {
        let has_report = [Code::CassetteMismatch, Code::CassetteRedacted]
            .iter()
            .any(|code| code.to_string() == self.code);
        let (code, message) = if has_report {
            (
                "RETAKE_STOPPED",
                "dsh-retake stopped the run, and says why when the host exits",
            )
        } else {
            (self.code.as_str(), self.message.as_str())
        };
        Self {
            code: code.into(),
            message: message.into(),
            more: None,
            details: None,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let mismatch = error.cause::<Mismatch>();
        Self {
            code: error.code.to_string(),
            more: mismatch.map(Mismatch::more).filter(|more| !more.is_empty()),
            details: mismatch.map(|mismatch| Box::new(mismatch.departure.clone())),
            message: error.message,
        }
    }
}

/// Puts a sealed draft in the cassette's place. That of a failed run never replaces an earlier recording.
fn publish(file: &Path, run_failed: bool) -> Result<()> {
    let draft = draft_of(file);
    if run_failed && file.metadata().is_ok_and(|found| found.len() > 0) {
        let (file, draft) = (file.display(), draft.display());
        let message = format!("the run failed, so {file} is unchanged; to keep the new recording, rename {draft}");
        return Err(Error::new(Code::CassetteIncomplete, message));
    }
    fs::rename(&draft, file).at("replace", file)?;
    file.parent().map_or(Ok(()), sync_dir)
}
