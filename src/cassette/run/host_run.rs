//! One host's recording or replay, from its start to the verdict.

use serde::Serialize;
use ts_rs::TS;

use super::ci::is_ci_variable;
use super::events::{ModelCall, RunEnding};
use super::format::Response;
use super::normalise::{Machine, Version};
use super::outcome::{Failure, Outcome};
use super::parts::RequestPart;
use super::player::{Answer, Player};
use super::recorder::{Kept, Recorder};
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

/// The first failure is final: every later call gets it too, so no tool runs and no model is asked after it.
pub struct HostRun {
    /// An update has both. A run that could not start, or has ended, has neither.
    player: Option<Player>,
    recorder: Option<Recorder>,
    settings: Settings,
    claim: Option<Claim>,
    lock: Option<WriterLock>,
    failure: Option<Failure>,
}

impl HostRun {
    /// Never fails, because a host that went on without its cassette would ask the live model.
    pub fn open(row: Result<Settings>, machine: Machine, cancel: &Cancel) -> Self {
        let mut session = Self {
            player: None,
            recorder: None,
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
        let mode = self.settings.mode;
        if mode.writes() && self.claim.is_none() {
            self.lock = Some(WriterLock::acquire(&self.settings.file)?);
        }
        if mode != Mode::Record {
            self.player = Some(Player::start(&self.settings, machine.clone(), cancel)?);
        }
        if mode.writes() {
            let earlier = self.player.as_ref().map(|player| &player.cassette);
            self.recorder = Some(Recorder::start(&self.settings, machine, earlier)?);
        }
        Ok(())
    }

    pub fn player(&self) -> Option<&Player> {
        self.player.as_ref()
    }

    /// Those of the host's variables that the run must not see. Recordings with normaliser 1 were made with all of them.
    pub fn hidden_variables(&self, mut names: Vec<String>) -> Vec<String> {
        let is_current = |player: &Player| player.cassette.header.normaliser >= Version::V2;
        let hides = self.recorder.is_some() || self.player.as_ref().is_some_and(is_current);
        names.retain(|name| hides && is_ci_variable(name) && !self.settings.keep_env.contains(name));
        names
    }

    /// In an update each side fingerprints the part by its own rules, and both give the same handle.
    pub fn add_part(&mut self, input: RequestPart) -> u32 {
        match (&mut self.player, &mut self.recorder) {
            (Some(player), Some(recorder)) => {
                player.fingerprinter.add(input.clone());
                recorder.fingerprinter.add(input)
            }
            (Some(player), None) => player.fingerprinter.add(input),
            (None, Some(recorder)) => recorder.fingerprinter.add(input),
            (None, None) => 0,
        }
    }

    pub fn begin(&mut self, call: ModelCall) -> Action {
        self.decide(call).unwrap_or_else(|error| {
            let Failure { code, message, .. } = self.fail(error.into());
            Action::Fail { code, message }
        })
    }

    fn decide(&mut self, call: ModelCall) -> Result<Action> {
        let closed = || Error::new(Code::CassetteMismatch, "the cassette is closed");
        if self.failure.is_some() {
            return Err(closed());
        }
        if let Some(player) = &mut self.player
            && !player.hands_over(&call.head)
        {
            let mut answer = player.answer(&call)?;
            if let (Some(recorder), Answer::Recorded { index, ticket, .. }) = (&mut self.recorder, &mut answer) {
                let kept = index.map(|index| player.kept_of(index, &call.workspace));
                *ticket = Some(recorder.begin(call, kept.unwrap_or_default())?);
            }
            return Ok(Action::Replay(answer));
        }
        let ticket = self
            .recorder
            .as_mut()
            .ok_or_else(closed)?
            .begin(call, Kept::default())?;
        Ok(Action::Ask { ticket })
    }

    /// Gives what to tell the host if the reply cannot be recorded.
    pub fn end(&mut self, ticket: u32, response: Response) -> Option<Failure> {
        let ended = match &mut self.recorder {
            Some(recorder) => recorder.end(ticket, response),
            None => Err(Error::new(
                Code::Internal,
                "a model call ended with no recording under way",
            )),
        };
        ended.err().map(|error| self.fail(error.into()))
    }

    /// Gives what to tell the host.
    pub fn fail(&mut self, failure: Failure) -> Failure {
        self.failure.get_or_insert(failure).for_host()
    }

    pub fn close(&mut self, ending: &RunEnding) -> Result<CloseReport> {
        let mut outcome = Outcome {
            failure: self.failure.clone(),
            run_failed: ending.failed,
            ..Outcome::default()
        };
        let mut player = self.player.take();
        if let Some(player) = &mut player {
            if outcome.failure.is_none() {
                outcome.failure = player.check_consumed(ending).err().map(Failure::from);
            }
            outcome.calls = player.calls;
            outcome.warnings.append(&mut player.warnings);
        }
        if let Some(recorder) = self.recorder.take() {
            self.finish_recording(recorder, player.as_ref(), ending, &mut outcome);
        }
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

    /// `player` is there in an update.
    fn finish_recording(
        &self,
        mut recorder: Recorder,
        player: Option<&Player>,
        ending: &RunEnding,
        outcome: &mut Outcome,
    ) {
        if outcome.failure.is_none() {
            outcome.failure = recorder.seal(ending).err().map(Failure::from);
        }
        outcome.calls = recorder.calls.len() as u32;
        outcome.warnings.append(&mut recorder.warnings);
        let mut has_live_replies = outcome.calls > 0;
        if let Some(player) = player {
            has_live_replies &= player.is_live;
            outcome.failed_before = !player.is_live && player.ended_in_error();
            outcome.is_unchanged = !player.has_differed() && recorder.repeats(&player.cassette);
        }
        // This closes the draft, since Windows may not move an open file.
        drop(recorder);
        let draft = draft_of(&self.settings.file);
        if outcome.is_unchanged || (outcome.failure.is_some() && !has_live_replies) {
            // Such a draft holds nothing that is worth a repair.
            let _ = std::fs::remove_file(draft);
        } else if let Some(failure) = &mut outcome.failure {
            let note = format!(
                "The calls so far are in {}, until the next recording or update.",
                draft.display()
            );
            failure.more = Some(Vec::from_iter(failure.more.take().into_iter().chain([note])).join("\n"));
        }
        // Under `retake`, the command's status has a say too.
        if self.claim.is_none() {
            outcome.publish(&self.settings.file);
        }
    }
}
