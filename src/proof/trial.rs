//! Runs commands on the two sides, keeps a record of each, and halts on a run that cannot be trusted.

use std::collections::BTreeSet;
use std::thread;

use super::command_line::CommandLine;
use super::report::{Execution, Kind};
use super::runners::{Case, Cases, Listener, Results, Status, tidy};
use super::side::{ProofContext, Side};
use super::suspicion::missing_module;
use super::verdict::{Judgement, Reason};
use crate::error::{Error, Result};
use crate::process::SpawnError;
use crate::progress::Progress;
use crate::redact::{Counts, Redactor};
use crate::scratch::{Command, Confine, Ran};
use crate::wording::{label, some_of};

pub const BEFORE: usize = 0;
pub const AFTER: usize = 1;
const SIDES: [&str; 2] = ["before", "after"];
/// Jest writes no report when it says this.
const JEST_FOUND_NOTHING: &str = "No tests found, exiting with code";

/// Why a proof ends short of `proven`.
pub enum Halt {
    Found(Box<Judgement>),
    Failed(Error),
}

impl From<Judgement> for Halt {
    fn from(finding: Judgement) -> Self {
        Self::Found(Box::new(finding))
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// A run whose exit code agrees with its results.
#[derive(Clone, Debug)]
pub struct Observed {
    /// With no known runner, one case stands for the whole command.
    pub cases: Cases,
    pub is_named: bool,
    pub saw_expected: bool,
    pub tail: String,
}

/// All that the runs leave for the report.
#[derive(Default)]
pub struct Observations {
    pub executions: Vec<Execution>,
    pub runners: BTreeSet<&'static str>,
    pub redactions: Counts,
    pub warnings: Vec<String>,
    pub supplied: Vec<String>,
    pub enforcement: Option<String>,
    /// Each side's results for the command, and for the regression command.
    pub tests: [Option<Observed>; 2],
    pub regression: [Option<Observed>; 2],
    pub targets: Vec<String>,
    pub are_targets_required: bool,
}

pub struct Trial<'a> {
    pub context: ProofContext<'a>,
    pub record: &'a mut Observations,
    redactor: &'a Redactor,
    progress: &'a dyn Fn(Progress),
    sides: Vec<Side>,
    uses_originals: [bool; 2],
}

impl<'a> Trial<'a> {
    pub fn begin(
        context: ProofContext<'a>,
        base: &str,
        confine: Option<&Confine>,
        redactor: &'a Redactor,
        progress: &'a dyn Fn(Progress),
        record: &'a mut Observations,
    ) -> Result<Self, Halt> {
        progress(Progress::Status("creating worktrees"));
        let trees = &context.plan.trees;
        let trees = if context.plan.has_fix() {
            &[&trees.before, &trees.after][..]
        } else {
            &[&trees.before]
        };
        let mut sides = trees
            .iter()
            .map(|_| Side::create(context, base, confine))
            .collect::<Result<Vec<_>>>()?;
        thread::scope(|scope| {
            let jobs: Vec<_> = sides
                .iter_mut()
                .zip(trees)
                .map(|(side, tree)| scope.spawn(move || side.populate(context, tree)))
                .collect();
            jobs.into_iter()
                .try_for_each(|job| job.join().expect("populating does not panic"))
        })?;
        let empty: BTreeSet<_> = sides
            .iter()
            .flat_map(|side| &side.empty_submodules)
            .map(|path| path.to_string_lossy())
            .collect();
        if !empty.is_empty() {
            record.warnings.push(format!(
                "These submodules are empty, since their commits are not on this disk: {}.",
                some_of(empty)
            ));
        }
        record.supplied = sides[BEFORE].supplied.clone();
        record.enforcement = sides[BEFORE]
            .scratch
            .sandbox
            .as_ref()
            .map(|sandbox| sandbox.enforcement.clone());
        let mut trial = Self {
            context,
            record,
            redactor,
            progress,
            sides,
            uses_originals: [false; 2],
        };
        (0..trees.len()).try_for_each(|side| trial.set_up(side))?;
        Ok(trial)
    }

    /// Puts the tests that the test patch rewrote back on one side, for good.
    pub fn use_originals(&mut self, side: usize, tree: &str) -> Result<(), Halt> {
        if std::mem::replace(&mut self.uses_originals[side], true) {
            return Ok(());
        }
        self.sides[side].switch(self.context, tree)?;
        self.set_up(side)
    }

    pub fn was_denied(&self, text: &str) -> bool {
        self.sides[BEFORE]
            .scratch
            .sandbox
            .as_ref()
            .is_some_and(|sandbox| sandbox.denied(text))
    }

    fn set_up(&mut self, side: usize) -> Result<(), Halt> {
        if self.context.request.setup_command.is_empty() {
            return Ok(());
        }
        let (ran, _) = self.execute(side, Kind::Setup)?;
        if ran.outcome.exit_code == Some(0) {
            return Ok(());
        }
        let reason = if self.was_denied(&ran.tail) {
            Reason::SandboxDenied
        } else {
            Reason::LoadError
        };
        Err(
            Judgement::inconclusive(reason, format!("The setup command failed {}.", side_phrase(side)))
                .showing(&ran.tail)
                .into(),
        )
    }

    pub fn observe(&mut self, side: usize, kind: Kind) -> Result<Observed, Halt> {
        let (
            ran,
            Results {
                runners,
                mut cases,
                gap,
                saw_expected,
            },
        ) = self.execute(side, kind)?;
        let (exit_code, is_named) = (ran.outcome.exit_code.unwrap_or(-1), !runners.is_empty());
        let halt = |reason, what: String| {
            Err(
                Judgement::inconclusive(reason, format!("{what} {}.", side_phrase(side)))
                    .showing(&ran.tail)
                    .into(),
            )
        };
        let has_failure = cases.values().any(|case| case.status.is_bad());
        if matches!(exit_code, 126 | 127) && cases.is_empty() {
            return halt(
                Reason::SpawnFailed,
                format!("A program could not be started (exit code {exit_code})"),
            );
        } else if gap.is_some() && cases.is_empty() && ran.tail.contains(JEST_FOUND_NOTHING) {
            return halt(Reason::NoTests, "The command ran no test".into());
        } else if let Some(gap) = gap {
            let is_load_error = exit_code != 0 && cases.is_empty() && missing_module(&ran.tail).is_some();
            return halt(
                if is_load_error {
                    Reason::LoadError
                } else {
                    Reason::NoReport
                },
                format!("The results are incomplete: {gap},"),
            );
        } else if has_failure && exit_code == 0 {
            return halt(Reason::NoReport, "The command reported failures but exited 0".into());
        } else if !has_failure && exit_code != 0 && cases.values().any(|case| case.status == Status::Passed) {
            return halt(
                Reason::Crashed,
                format!("The command reported no failure but exited {exit_code}"),
            );
        }
        if !is_named {
            let status = if exit_code == 0 { Status::Passed } else { Status::Failed };
            let group = self.argv(kind).join(" ");
            cases.insert(
                group.clone(),
                Case {
                    group,
                    titles: Vec::new(),
                    file: None,
                    status,
                    message: ran.tail.clone(),
                },
            );
        }
        self.record.runners.extend(runners);
        Ok(Observed {
            cases,
            is_named,
            saw_expected,
            tail: ran.tail,
        })
    }

    fn argv(&self, kind: Kind) -> &'a [String] {
        let request = self.context.request;
        match kind {
            Kind::Setup => &request.setup_command,
            Kind::Test => &request.command,
            Kind::Regression => &request.regression_command,
        }
    }

    fn execute(&mut self, side: usize, kind: Kind) -> Result<(Ran, Results), Halt> {
        let ProofContext {
            request, run, cancel, ..
        } = self.context;
        cancel.check()?;
        let original = if self.uses_originals[side] { "original-" } else { "" };
        let series = format!("{}-{original}{}", SIDES[side], label(kind));
        let number = 1 + self
            .record
            .executions
            .iter()
            .filter(|done| done.log.starts_with(&format!("logs/{series}-")))
            .count();
        let log = format!("logs/{series}-{number}.log");
        (self.progress)(Progress::Status(&format!("running {series}-{number}")));

        let (scratch, cwd) = (&self.sides[side].scratch, request.folder());
        let mut argv = self.argv(kind).to_vec();
        let mut env = scratch.environment(&cwd, &request.env, request.network == Some(true));
        let redirected: Vec<_> = argv
            .iter()
            .map(|word| scratch.redirect(word).to_string_lossy().into_owned())
            .collect();
        let words = CommandLine::of(&redirected, &scratch.tree.join(&cwd));
        if let Some(path) = words.all().find(|word| scratch.is_original(word.as_ref())) {
            let detail = format!("The command names {path} in the checkout itself, so it was not run.");
            return Err(Judgement::inconclusive(Reason::WrongTree, detail).into());
        }
        if kind == Kind::Setup || words.installs() {
            scratch.divert_installs(&mut env);
        }
        let expected = request.expect_failure.as_deref();
        let listen = || Listener::attach(scratch, &cwd, words, &mut argv, &mut env, expected);
        let mut listener = (kind != Kind::Setup).then(listen).transpose()?;
        let command = Command {
            argv: &argv,
            cwd: &cwd,
            env,
            timeout: request.timeout(),
            log: &run.folder.join(&log),
            redactor: self.redactor,
        };
        let mut ran = match scratch.run(command, cancel, |chunk| {
            listener.iter_mut().for_each(|listener| listener.feed(chunk))
        }) {
            Err(error) if error.is::<SpawnError>() => {
                return Err(Judgement::inconclusive(Reason::SpawnFailed, error.message + ".").into());
            }
            ran => ran?,
        };
        let (results, outside) = listener.map(Listener::finish).unwrap_or_default();
        ran.outside_files.extend(outside);
        ran.tail = tidy(&ran.tail, scratch);

        self.record.redactions.merge(&ran.redactions);
        self.record.executions.push(Execution {
            side: SIDES[side].into(),
            kind,
            original_tests: self.uses_originals[side],
            exit_code: ran.outcome.exit_code,
            signal: ran.outcome.signal,
            timed_out: ran.outcome.timed_out,
            duration_ms: ran.duration.as_millis() as u64,
            log,
        });
        if ran.outcome.left_processes {
            self.record
                .warnings
                .push("The command left processes running; they were ended.".into());
        }
        cancel.check()?;
        match self.trouble(side, &ran)? {
            Some((reason, what)) => Err(
                Judgement::inconclusive(reason, format!("{what} {}.", side_phrase(side)))
                    .showing(&ran.tail)
                    .into(),
            ),
            None => Ok((ran, results)),
        }
    }

    fn trouble(&self, side: usize, ran: &Ran) -> Result<Option<(Reason, String)>> {
        Ok(Some(if ran.outcome.timed_out {
            (
                Reason::TimedOut,
                format!(
                    "The command was stopped after {} ms",
                    self.context.request.timeout().as_millis()
                ),
            )
        } else if ran.sandbox_failed {
            (Reason::SandboxDenied, "The sandbox could not start the command".into())
        } else if let Some(signal) = ran.outcome.signal {
            (Reason::Crashed, format!("The command was killed by signal {signal}"))
        } else if !ran.outside_files.is_empty() {
            (
                Reason::WrongTree,
                format!("Code from outside the worktree ran ({})", some_of(&ran.outside_files)),
            )
        } else {
            let modified = self.sides[side].modified()?;
            if modified.is_empty() {
                return Ok(None);
            }
            (
                Reason::TreeModified,
                format!("The command changed {}", some_of(modified)),
            )
        }))
    }
}

pub fn side_phrase(side: usize) -> &'static str {
    ["without the fix", "with the fix"][side]
}
