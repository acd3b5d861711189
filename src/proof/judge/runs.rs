//! The runs that the judge asks for, and what each showed.

use crate::proof::cases::Cases;
use crate::proof::report::Kind;
use crate::proof::selection::Selection;
use crate::proof::verdict::{Judgement, Reason};

pub const BEFORE: usize = 0;
pub const AFTER: usize = 1;

pub fn side_phrase(side: usize) -> &'static str {
    ["without the fix", "with the fix"][side]
}

/// One run of a command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub side: usize,
    pub kind: Kind,
    /// With the tests and settings as they were before the test patch.
    pub has_originals: bool,
    /// From 0. `attempt` counts the further runs that settle a doubt within one round.
    pub round: u32,
    pub attempt: u32,
    /// `None` for the whole command.
    pub selection: Option<Selection>,
}

impl Step {
    pub fn first(side: usize, kind: Kind) -> Self {
        Self {
            side,
            kind,
            has_originals: false,
            round: 0,
            attempt: 0,
            selection: None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Observed {
    /// With no known runner, one case stands for the whole command.
    pub cases: Cases,
    pub is_named: bool,
    pub exit_code: i32,
    pub saw_expected: bool,
    pub tail: String,
}

/// A run that cannot be trusted gives a judgement in place of results.
#[derive(Default)]
pub struct Runs(pub Vec<(Step, Result<Observed, Judgement>)>);

/// Why the judge does not go on to `proven`.
pub enum Stop {
    Needs(Box<Step>),
    Found(Box<Judgement>),
}

impl From<Judgement> for Stop {
    fn from(judgement: Judgement) -> Self {
        Self::Found(Box::new(judgement))
    }
}

impl Runs {
    pub fn outcome(&self, step: &Step) -> Result<&Result<Observed, Judgement>, Stop> {
        let found = self.0.iter().find(|(done, _)| done == step);
        found
            .map(|(_, outcome)| outcome)
            .ok_or_else(|| Stop::Needs(Box::new(step.clone())))
    }

    /// `None` if the command could not run the step's selection.
    pub fn narrowed(&self, step: &Step) -> Result<Option<&Result<Observed, Judgement>>, Stop> {
        let outcome = self.outcome(step)?;
        let reason = outcome.as_ref().err().and_then(|halt| halt.reason);
        let ran_nothing = matches!(
            reason,
            Some(Reason::NoReport | Reason::NoTests | Reason::LoadError | Reason::SpawnFailed)
        );
        Ok((step.selection.is_none() || !ran_nothing).then_some(outcome))
    }

    pub fn get(&self, step: &Step) -> Result<Observed, Stop> {
        Ok(self.outcome(step)?.clone()?)
    }
}
