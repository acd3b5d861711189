//! Makes the runs that the judge asks for, keeps a record of each, and turns down one that cannot be trusted.

use std::collections::BTreeSet;
use std::thread;

use super::cases::{Case, Status};
use super::command_line::CommandLine;
use super::judge::{BEFORE, Observed, Step, is_compile_error, missing_module, side_phrase};
use super::report::{Execution, Kind};
use super::runners::{Listener, Results, tidy};
use super::side::{ProofContext, Side, listed_includes};
use super::verdict::{Judgement, Reason};
use crate::error::{Error, Result};
use crate::process::SpawnError;
use crate::progress::Progress;
use crate::redact::{Counts, Redactor};
use crate::scratch::{Command, Confine, Ran, link_neighbours};
use crate::wording::{label, some_of};

const SIDES: [&str; 2] = ["before", "after"];
/// Jest writes no report when it says this.
const JEST_FOUND_NOTHING: &str = "No tests found, exiting with code";

/// Why a run has no results.
enum Halt {
    Found(Box<Judgement>),
    Failed(Error),
}

impl From<Judgement> for Halt {
    fn from(judgement: Judgement) -> Self {
        Self::Found(Box::new(judgement))
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// What the runs leave for the report, besides their results.
#[derive(Default)]
pub struct Record {
    pub executions: Vec<Execution>,
    pub runners: BTreeSet<&'static str>,
    pub redactions: Counts,
    pub warnings: Vec<String>,
    pub supplied: Vec<String>,
    pub enforcement: Option<String>,
}

pub struct Trial<'a> {
    context: ProofContext<'a>,
    record: &'a mut Record,
    redactor: &'a Redactor,
    progress: &'a dyn Fn(Progress),
    sides: Vec<Side>,
    /// Whether each side has been set up, and if so, whether with the original tests.
    ready_with_originals: [Option<bool>; 2],
}

impl<'a> Trial<'a> {
    pub fn begin(
        context: ProofContext<'a>,
        base: &str,
        confine: Option<&Confine>,
        redactor: &'a Redactor,
        progress: &'a dyn Fn(Progress),
        record: &'a mut Record,
    ) -> Result<Self> {
        progress(Progress::Status(
            "creating worktrees, and copying the installed packages",
        ));
        let trees = &context.plan.trees;
        let trees = if context.plan.has_fix() {
            &[&trees.before, &trees.after][..]
        } else {
            &[&trees.before]
        };
        let mut sides = (0..trees.len())
            .map(|side| Side::create(context, side, base, confine))
            .collect::<Result<Vec<_>>>()?;
        // Each side's folder stands for the one above the checkout, and this for the one above that.
        if let Some(above) = context.repository.top.parent() {
            link_neighbours(above, context.trees_folder)?;
        }
        let listed = &listed_includes(context)?;
        thread::scope(|scope| {
            let pairs = sides.iter_mut().zip(trees);
            let jobs: Vec<_> = pairs
                .map(|(side, tree)| scope.spawn(move || side.populate(context, tree, listed)))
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
        Ok(Self {
            context,
            record,
            redactor,
            progress,
            sides,
            ready_with_originals: [None; 2],
        })
    }

    pub fn make(&mut self, step: &Step) -> Result<Result<Observed, Judgement>> {
        match self.prepare(step).and_then(|()| self.observe(step)) {
            Ok(seen) => Ok(Ok(seen)),
            Err(Halt::Found(judgement)) => Ok(Err(*judgement)),
            Err(Halt::Failed(error)) => Err(error),
        }
    }

    pub fn was_denied(&self, text: &str) -> bool {
        self.sides[BEFORE]
            .scratch
            .sandbox
            .as_ref()
            .is_some_and(|sandbox| sandbox.denied(text))
    }

    fn prepare(&mut self, step: &Step) -> Result<(), Halt> {
        let ProofContext {
            plan,
            objects,
            request,
            cache,
            ..
        } = self.context;
        let earlier = self.ready_with_originals[step.side].replace(step.has_originals);
        if earlier == Some(step.has_originals) {
            return Ok(());
        }
        let side = &mut self.sides[step.side];
        if earlier.is_none() {
            side.scratch.take_built_crates(&cache.join("crates"))?;
        } else {
            let trees = if step.has_originals {
                plan.originals(objects)?
            } else {
                [plan.trees.before.clone(), plan.trees.after.clone()]
            };
            side.switch(self.context, &trees[step.side])?;
        }
        if request.setup_command.is_empty() {
            return Ok(());
        }
        let (ran, _) = self.execute(&Step {
            kind: Kind::Setup,
            selection: None,
            ..step.clone()
        })?;
        if ran.outcome.exit_code == Some(0) {
            return Ok(());
        }
        let reason = if self.was_denied(&ran.tail) {
            Reason::SandboxDenied
        } else if is_compile_error(&ran.tail) && step.side == BEFORE {
            Reason::CompileError
        } else {
            Reason::LoadError
        };
        Err(
            Judgement::inconclusive(reason, format!("The setup command failed {}.", side_phrase(step.side)))
                .showing(&ran.tail)
                .into(),
        )
    }

    fn observe(&mut self, step: &Step) -> Result<Observed, Halt> {
        let (
            ran,
            Results {
                runners,
                mut cases,
                gap,
                saw_expected,
                ..
            },
        ) = self.execute(step)?;
        let (exit_code, is_named) = (ran.outcome.exit_code.unwrap_or(-1), !runners.is_empty());
        let halt = |reason, what: String| {
            Err(
                Judgement::inconclusive(reason, format!("{what} {}.", side_phrase(step.side)))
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
        }

        if !is_named {
            let status = if exit_code == 0 { Status::Passed } else { Status::Failed };
            let command = self.argv(step.kind).join(" ");
            cases.insert(
                command.clone(),
                Case {
                    status,
                    ..Case::error(command, &ran.tail)
                },
            );
        } else if exit_code != 0 && !has_failure && is_compile_error(&ran.tail) {
            // A compiler or a type checker that runs before or after the runner.
            cases.insert("the build".into(), Case::error("the build", &ran.tail));
        }
        self.record.runners.extend(runners);
        Ok(Observed {
            cases,
            is_named,
            exit_code,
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

    fn execute(&mut self, step: &Step) -> Result<(Ran, Results), Halt> {
        let ProofContext {
            request,
            run,
            cache,
            cancel,
            ..
        } = self.context;
        let Step {
            side,
            kind,
            has_originals,
            ..
        } = *step;
        cancel.check()?;
        let series = format!(
            "{}-{}{}",
            SIDES[side],
            if has_originals { "original-" } else { "" },
            label(kind)
        );
        let earlier = self
            .record
            .executions
            .iter()
            .filter(|done| done.log.starts_with(&format!("logs/{series}-")));
        let name = format!("{series}-{}", earlier.count() + 1);
        let log = format!("logs/{name}.log");
        (self.progress)(Progress::Status(&format!("running {name}")));

        let (scratch, cwd) = (&self.sides[side].scratch, request.folder());
        let mut argv = self.argv(kind).to_vec();
        let mut env = scratch.environment(&cwd, &request.env, request.network == Some(true));
        env.insert(
            "GIT_CONFIG_PARAMETERS".into(),
            self.sides[side].hook_shield.clone().into(),
        );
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
        let mut listener = match kind {
            Kind::Setup => None,
            _ => Some(Listener::attach(
                scratch,
                request,
                words,
                step.selection.as_ref(),
                &mut argv,
                &mut env,
            )?),
        };
        let command = Command {
            argv: &argv,
            cwd: &cwd,
            env,
            timeout: request.timeout(),
            log: &run.folder.join(&log),
            redactor: self.redactor,
        };
        let feed = |chunk: &[u8]| listener.iter_mut().for_each(|listener| listener.feed(chunk));
        let mut ran = match scratch.run(command, cancel, feed) {
            Err(error) if error.is::<SpawnError>() => {
                return Err(Judgement::inconclusive(Reason::SpawnFailed, error.message + ".").into());
            }
            ran => ran?,
        };
        let results = listener.map(Listener::finish).unwrap_or_default();
        ran.outside_files.extend(results.outside_binaries.iter().cloned());
        ran.tail = tidy(&ran.tail, scratch);
        if *step == Step::first(BEFORE, Kind::Test) {
            scratch.shelve_built_crates(&cache.join("crates"))?;
        }

        self.record.redactions.merge(&ran.redactions);
        self.record.executions.push(Execution {
            side: SIDES[side].into(),
            kind,
            original_tests: has_originals,
            tests: Some(results.cases.len()).filter(|_| !results.runners.is_empty()),
            exit_code: ran.outcome.exit_code,
            signal: ran.outcome.signal,
            timed_out: ran.outcome.timed_out,
            duration_ms: ran.duration.as_millis() as u64,
            log,
        });
        if ran.outcome.has_survivors {
            self.record
                .warnings
                .push("The command left a process that could not be found, and may still be running.".into());
        } else if ran.outcome.left_processes {
            self.record
                .warnings
                .push("The command left processes running; those that could be found were ended.".into());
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

impl Drop for Trial<'_> {
    fn drop(&mut self) {
        for side in &mut self.sides {
            side.scratch.shelve_packages();
        }
    }
}
