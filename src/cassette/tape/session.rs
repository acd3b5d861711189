//! One host's recording or replay, from its start to the verdict.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::format::{Head, Response};
use super::normalise::Machine;
use super::parts::Input;
use super::player::{Answer, Player};
use super::recorder::{self, Recorder};
use super::settings::{Mode, Settings, draft_of};
use super::supervisor::Claim;
use crate::cancel::Cancel;
use crate::cassette::errors::CASSETTE_MISMATCH;
use crate::cassette::lock::WriterLock;
use crate::error::{Error, INTERNAL, Result};
use crate::terminal;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Begin {
    pub head: Head,
    pub workspace: String,
    /// Handles from [`Session::add_part`].
    pub parts: Vec<u32>,
    pub notices: Vec<String>,
    pub opens_turn: bool,
    /// Every prompt has been answered, so a headless host is on its way out.
    pub at_rest: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Ending {
    /// The host is going down with a prompt unanswered.
    pub cut_short: bool,
    /// The last prompt ended in an error.
    pub failed: bool,
    pub unfinished: Vec<String>,
}

/// Why a whole recording is likely to be worse than the one that it would replace.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Flaw {
    RunFailed,
    RedactedArgument,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Outcome {
    pub calls: u32,
    pub(super) flaw: Option<Flaw>,
    pub warnings: Vec<String>,
    pub failure: Option<Failure>,
}

impl Outcome {
    /// Puts the draft in the cassette's place, unless the recording has failed.
    pub(super) fn publish(&mut self, file: &Path) {
        if self.failure.is_none() {
            self.failure = recorder::publish(file, self.flaw).err().map(Failure::from);
        }
        if self.failure.is_none() && self.flaw == Some(Flaw::RunFailed) {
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

/// The host's last words. It has none when `retake` speaks for it.
#[derive(Serialize)]
pub struct Farewell {
    lines: Vec<String>,
    failed: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Failure {
    pub code: String,
    pub message: String,
    /// Further lines, for the terminal only.
    pub more: Option<String>,
}

impl From<Error> for Failure {
    fn from(Error { code, message, details }: Error) -> Self {
        Self {
            code: code.0.into(),
            message,
            more: details.and_then(|more| more.as_str().map(str::to_owned)),
        }
    }
}

/// What the row does with a model call.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Action {
    /// Ask the model, and hand in its reply under this ticket.
    Ask {
        ticket: u32,
    },
    Fail {
        code: String,
        message: String,
    },
    #[serde(untagged)]
    Replay(Answer),
}

enum Role {
    Recording(Box<Recorder>),
    Replaying(Box<Player>),
    /// It could not start, or has ended.
    None,
}

/// The first failure is final: every later call gets it too, so no tool runs and no model is asked after it.
pub struct Session {
    role: Role,
    settings: Settings,
    claim: Option<Claim>,
    lock: Option<WriterLock>,
    failure: Option<Failure>,
}

impl Session {
    /// Never fails, because a host that went on without its cassette would ask the live model.
    pub fn open(row: Result<Settings>, machine: Machine, cancel: &Cancel) -> Self {
        let mut session = Self {
            role: Role::None,
            settings: Settings::default(),
            claim: None,
            lock: None,
            failure: None,
        };
        session.failure = session.start(row, machine, cancel).err().map(Failure::from);
        session
    }

    fn start(&mut self, row: Result<Settings>, machine: Machine, cancel: &Cancel) -> Result<()> {
        self.claim = Claim::take()?;
        self.settings = match &self.claim {
            Some(claim) => claim.settings()?.over(row?),
            None => row?,
        }
        .resolve()?;
        self.role = if self.settings.mode == Mode::Record {
            self.lock = self
                .claim
                .is_none()
                .then(|| WriterLock::acquire(&self.settings.file))
                .transpose()?;
            Role::Recording(Box::new(Recorder::start(&self.settings, machine)?))
        } else {
            Role::Replaying(Box::new(Player::start(&self.settings, machine, cancel)?))
        };
        Ok(())
    }

    pub fn player(&self) -> Option<&Player> {
        if let Role::Replaying(player) = &self.role {
            Some(player)
        } else {
            None
        }
    }

    pub fn add_part(&mut self, input: Input) -> u32 {
        match &mut self.role {
            Role::Recording(recorder) => recorder.intake.add(input),
            Role::Replaying(player) => player.intake.add(input),
            Role::None => 0,
        }
    }

    pub fn begin(&mut self, begin: Begin) -> Action {
        let action = match (&self.failure, &mut self.role) {
            (None, Role::Recording(recorder)) => recorder.begin(begin).map(|ticket| Action::Ask { ticket }),
            (None, Role::Replaying(player)) => player.answer(&begin).map(Action::Replay),
            _ => Err(Error::new(CASSETTE_MISMATCH, "the cassette is closed")),
        };
        action.unwrap_or_else(|error| {
            let Failure { code, message, .. } = self.fail(error.into()).clone();
            Action::Fail { code, message }
        })
    }

    pub fn end(&mut self, ticket: u32, response: Response) {
        let ended = match &mut self.role {
            Role::Recording(recorder) => recorder.end(ticket, response),
            _ => Err(Error::new(INTERNAL, "a model call ended with no recording under way")),
        };
        if let Err(error) = ended {
            self.fail(error.into());
        }
    }

    pub fn fail(&mut self, failure: Failure) -> &Failure {
        self.failure.get_or_insert(failure)
    }

    pub fn close(&mut self, ending: &Ending) -> Result<Farewell> {
        let mut outcome = match std::mem::replace(&mut self.role, Role::None) {
            Role::Recording(recorder) => self.finish_recording(*recorder, ending),
            Role::Replaying(player) => {
                let failure = player.check_consumed(ending).err().map(Failure::from);
                Outcome {
                    calls: player.calls,
                    flaw: None,
                    warnings: player.warnings,
                    failure,
                }
            }
            Role::None => Outcome::default(),
        };
        outcome.failure = self.failure.clone().or(outcome.failure);
        self.lock.take().map(WriterLock::release).transpose()?;
        let lines = match self.claim.take() {
            Some(claim) => claim.report(&outcome).map(|()| Vec::new())?,
            None => outcome.lines(),
        };
        Ok(Farewell {
            lines,
            failed: outcome.failure.is_some(),
        })
    }

    fn finish_recording(&self, mut recorder: Recorder, ending: &Ending) -> Outcome {
        let failure = self
            .failure
            .clone()
            .or_else(|| recorder.seal(ending).err().map(Failure::from));
        // The draft is closed here, since Windows may not move an open file.
        let Recorder {
            calls,
            warnings,
            has_redacted_argument,
            ..
        } = { recorder };
        let flaw = has_redacted_argument
            .then_some(Flaw::RedactedArgument)
            .or(ending.failed.then_some(Flaw::RunFailed));
        let mut outcome = Outcome {
            calls,
            flaw,
            warnings,
            failure,
        };
        let draft = draft_of(&self.settings.file);
        if calls == 0 {
            // A draft with no call holds nothing to repair.
            let _ = std::fs::remove_file(draft);
        } else if let Some(failure) = &mut outcome.failure {
            failure.more = Some(format!(
                "The calls so far are in {}, until the next recording.",
                draft.display()
            ));
        }
        // Under `retake`, the command's status has a say too.
        if self.claim.is_none() {
            outcome.publish(&self.settings.file);
        }
        outcome
    }
}
