//! One host's recording or replay, from its start to the verdict.

use serde::Serialize;
use ts_rs::TS;

use super::events::{ModelCall, RunEnding};
use super::format::Response;
use super::normalise::Machine;
use super::outcome::{Failure, Outcome, Problem};
use super::parts::RequestPart;
use super::player::{Answer, Player};
use super::recorder::Recorder;
use super::settings::{Mode, Settings, draft_of};
use super::supervisor::Claim;
use crate::cancel::Cancel;
use crate::cassette::lock::WriterLock;
use crate::error::{Code, Error, Result};

/// What the host prints as it ends. Under `retake` that is nothing, since the command prints it.
#[derive(Serialize, TS)]
pub struct CloseReport {
    lines: Vec<String>,
    failed: bool,
}

/// What the row does with a model call.
#[derive(Serialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[ts(rename = "CallAction")]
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
pub struct HostRun {
    role: Role,
    settings: Settings,
    claim: Option<Claim>,
    lock: Option<WriterLock>,
    failure: Option<Failure>,
}

impl HostRun {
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

    pub fn add_part(&mut self, input: RequestPart) -> u32 {
        match &mut self.role {
            Role::Recording(recorder) => recorder.fingerprinter.add(input),
            Role::Replaying(player) => player.fingerprinter.add(input),
            Role::None => 0,
        }
    }

    pub fn begin(&mut self, begin: ModelCall) -> Action {
        let action = match (&self.failure, &mut self.role) {
            (None, Role::Recording(recorder)) => recorder.begin(begin).map(|ticket| Action::Ask { ticket }),
            (None, Role::Replaying(player)) => player.answer(&begin).map(Action::Replay),
            _ => Err(Error::new(Code::CassetteMismatch, "the cassette is closed")),
        };
        action.unwrap_or_else(|error| {
            let Failure { code, message, .. } = self.fail(error.into()).clone();
            Action::Fail { code, message }
        })
    }

    pub fn end(&mut self, ticket: u32, response: Response) {
        let ended = match &mut self.role {
            Role::Recording(recorder) => recorder.end(ticket, response),
            _ => Err(Error::new(
                Code::Internal,
                "a model call ended with no recording under way",
            )),
        };
        if let Err(error) = ended {
            self.fail(error.into());
        }
    }

    pub fn fail(&mut self, failure: Failure) -> &Failure {
        self.failure.get_or_insert(failure)
    }

    pub fn close(&mut self, ending: &RunEnding) -> Result<CloseReport> {
        let mut outcome = match std::mem::replace(&mut self.role, Role::None) {
            Role::Recording(recorder) => self.finish_recording(*recorder, ending),
            Role::Replaying(player) => {
                let failure = player.check_consumed(ending).err().map(Failure::from);
                Outcome {
                    calls: player.calls,
                    problem: None,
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
        Ok(CloseReport {
            lines,
            failed: outcome.failure.is_some(),
        })
    }

    fn finish_recording(&self, mut recorder: Recorder, ending: &RunEnding) -> Outcome {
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
        let problem = has_redacted_argument
            .then_some(Problem::RedactedArgument)
            .or(ending.failed.then_some(Problem::RunFailed));
        let mut outcome = Outcome {
            calls,
            problem,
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
