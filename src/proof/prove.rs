//! One run, from the lock to the stored evidence.

use std::fs;

use super::cases::Status;
use super::checkpoint_base::tree_at;
use super::cleanup::{Cleaned, recover, remove_work};
use super::frozen::Frozen;
use super::judge::{Decision, Facts, Findings, Runs, judge};
use super::plan::{Origin, PATCHES, Plan};
use super::report::{Report, Sources};
use super::request::Request;
use super::side::ProofContext;
use super::store::{AskedIn, ProofLocation, ProofStore, Run, RunStatus, State};
use super::trial::{Record, Trial};
use super::verdict::{Advice, Judgement, Reason, Verdict};
use super::warnings::secret_holders;
use super::{markdown, trees_folder};
use crate::cancel::{Cancel, Cancelled};
use crate::error::{Code, Error, IoContext, Result};
use crate::fs::create_private_dir;
use crate::git::Objects;
use crate::json::Digest;
use crate::progress::Progress;
use crate::redact::Redactor;
use crate::scratch::{Confine, remove_tree};
use crate::terminal;
use crate::wording::{Audience, some_of};

const CHECKPOINT: &str = "checkpoint:";

/// Who asks for a proof, and on what terms.
#[derive(Clone, Copy)]
pub struct Caller<'a> {
    pub audience: Audience,
    /// With this, every command runs in the sandbox that it grants.
    pub confine: Option<&'a Confine>,
    pub asked_in: Option<&'a AskedIn>,

    /// The baseline patch of someone else's proof. Their code then gets no cache that a later proof would trust.
    pub foreign_baseline: Option<&'a [u8]>,
    pub progress: &'a dyn Fn(Progress),
    pub cancel: &'a Cancel,
}

impl<'a> Caller<'a> {
    pub fn new(audience: Audience, progress: &'a dyn Fn(Progress), cancel: &'a Cancel) -> Self {
        Self {
            audience,
            confine: None,
            asked_in: None,

            foreign_baseline: None,
            progress,
            cancel,
        }
    }
}

/// Gives a verdict on the checkout at `place`.
pub fn prove(place: &ProofLocation, mut request: Request, caller: Caller) -> Result<Report> {
    let Caller { progress, cancel, .. } = caller;
    request.check()?;
    cancel.check()?;
    let store = ProofStore::open(place, cancel)?;
    request.resolve_paths(&store.workspace, &store.repository.top)?;
    let run = request
        .run_id
        .as_ref()
        .map_or_else(|| Ok(store.new_run()), |id| store.run(id))?;

    let lock = store.lock(&run.id, progress, cancel)?;
    let last = lock
        .taken_from
        .as_ref()
        .and_then(|owner| owner.subject.get("runId")?.as_str());
    for abandoned in store
        .runs()
        .iter()
        .filter(|run| last == Some(&run.id) || run.work().exists())
    {
        recover(&store, abandoned, &mut Cleaned::default())?;
    }

    store.expire_caches(cancel);
    let is_new = request.run_id.is_none();
    let (state, changed_options) = if is_new {
        (start(&store, &run, &request)?, Vec::new())
    } else {
        resume(&store, &run, &mut request)?
    };
    let job = Job {
        store: &store,
        run: &run,
        request: &request,
        caller,
    };
    job.carry_out(state, changed_options).inspect_err(|_| {
        // The error that stopped the run matters more than one in tidying after it.
        let mut cleaned = Cleaned::default();
        if recover(&store, &run, &mut cleaned).is_ok() && is_new && cleaned.kept.is_empty() {
            let _ = remove_tree(&run.folder);
        }
    })
}

fn start(store: &ProofStore, run: &Run, request: &Request) -> Result<State> {
    let base = request
        .base
        .as_deref()
        .filter(|base| !base.starts_with(CHECKPOINT))
        .unwrap_or("HEAD");
    let base_commit = store.repository.fork_point(base)?;
    store.repository.require_files_of(&base_commit)?;
    Ok(State {
        run_id: run.id.clone(),
        repository: store.repository.common_dir.to_string_lossy().into_owned(),
        checkout: store.repository.top.to_string_lossy().into_owned(),
        started_at: jiff::Timestamp::now().to_string(),
        base_commit,
        ..State::default()
    })
}

fn resume(store: &ProofStore, run: &Run, request: &mut Request) -> Result<(State, Vec<String>)> {
    let state = store.load(run)?;
    let frozen = state.frozen.as_ref().ok_or_else(|| {
        Error::new(
            Code::InvalidArgument,
            format!(
                "the run {} did not end as reproduced, so it cannot be finished; leave out the run id",
                run.id
            ),
        )
    })?;
    if request
        .base
        .as_ref()
        .is_some_and(|base| store.repository.fork_point(base).ok().as_ref() != Some(&state.base_commit))
    {
        return Err(Error::new(
            Code::InvalidArgument,
            format!(
                "the run {} keeps the base of its first stage; leave out the base",
                run.id
            ),
        ));
    }
    let changed = frozen.resume(request)?;
    Ok((state, changed))
}

struct Job<'a> {
    store: &'a ProofStore,
    run: &'a Run,
    request: &'a Request,
    caller: Caller<'a>,
}

impl Job<'_> {
    fn carry_out(&self, mut state: State, changed_options: Vec<String>) -> Result<Report> {
        let Self {
            store,
            run,
            request,
            caller,
        } = *self;
        let Caller {
            audience,
            progress,
            cancel,
            ..
        } = caller;
        state.asked_in = caller.asked_in.cloned();
        let repository = &store.repository;
        let redactor = request.redactor()?;
        let git_version = String::from_utf8_lossy(&repository.git.run(&["version"])?)
            .trim()
            .replace("git version ", "");
        if state.frozen.is_none() {
            store.create(run, &mut state)?;
        }

        progress(Progress::Status("reading the checkout"));
        let objects = Objects::create(repository, &run.work().join("git"))?;
        let plan = Plan::new(
            repository,
            &objects,
            &state.base_commit,
            self.origin(&objects, &state)?,
            request,
            cancel,
        )?;
        let changed_since_freeze: Vec<_> = changed_options.iter().chain(&plan.changed_since_freeze).collect();
        let (mut record, mut findings) = (Record::default(), Findings::default());
        let finding = if changed_since_freeze.is_empty() {
            self.begin(&mut state, &plan)?;
            let judged = self.try_and_judge(&state, &plan, &objects, &redactor, &mut record, &mut findings);
            judged.or_else(|error| {
                if error.is::<Cancelled>() {
                    Ok(Judgement::inconclusive(Reason::Cancelled, "The run was cancelled."))
                } else {
                    Err(error)
                }
            })?
        } else {
            // The frozen patches stay as they are, so that the run can still be finished.
            state.trees.after = plan.trees.after.clone();
            let edits = objects.patch(&state.trees.before, &state.trees.after)?;
            run.keep(&mut state, "fix.patch", &edits)?;
            Judgement::inconclusive(
                Reason::TestChanged,
                format!("Changed since the test was frozen: {}.", some_of(changed_since_freeze)),
            )
            .advising(Advice::KeepFrozenTest)
        };

        progress(Progress::Status("removing worktrees"));
        let mut cleaned = Cleaned::default();
        remove_work(store, run, &mut cleaned);
        record.warnings.extend(
            cleaned
                .kept
                .iter()
                .map(|kept| format!("{} was not removed: {}.", kept.path, kept.reason)),
        );
        if finding.verdict == Verdict::Reproduced && state.frozen.is_none() {
            let tests = plan
                .tests()
                .map(|file| file.name.clone())
                .chain(request.test_paths.iter().cloned());
            state.frozen = Some(Frozen::new(request, tests.collect(), &findings, &redactor));
        }
        let secrets = secret_holders(&plan, &request.secret_finder()?);
        state.holds_secret = !secrets.is_empty();
        if state.holds_secret {
            record.warnings.push(format!(
                "The patches are not redacted, and may hold a secret: {}.",
                some_of(secrets)
            ));
        }
        let report = Report::new(
            Sources {
                repository,
                run,
                state: &state,
                request,
                plan: &plan,
                redactor: &redactor,
                git_version,
                audience,
            },
            finding,
            findings,
            record,
        );
        self.finish(state, &report).map(|()| report)
    }

    fn try_and_judge(
        &self,
        state: &State,
        plan: &Plan,
        objects: &Objects,
        redactor: &Redactor,
        record: &mut Record,
        findings: &mut Findings,
    ) -> Result<Judgement> {
        let Self {
            store,
            run,
            request,
            caller,
        } = *self;
        let trees_folder = state.trees_folder.as_ref().map_or(run.work(), Into::into);
        let cache = if caller.foreign_baseline.is_some() {
            run.work().join("cache")
        } else {
            store.cache()
        };
        let context = ProofContext {
            repository: &store.repository,
            objects,
            run,
            request,
            plan,
            trees_folder: &trees_folder,
            cache: &cache,
            cancel: caller.cancel,
        };
        let mut trial = Trial::begin(
            context,
            &state.base_commit,
            caller.confine,
            redactor,
            caller.progress,
            record,
        )?;
        let facts = Facts {
            plan,
            request,
            frozen: state.frozen.as_ref(),
            earlier_flaky: &state.flaky_before,
        };
        let mut runs = Runs::default();
        loop {
            let decision;
            (decision, *findings) = judge(&facts, &runs);
            match decision {
                Decision::Run(step) => runs.0.push((step.clone(), trial.make(&step)?)),
                Decision::Verdict(judgement)
                    if may_be_denial(&judgement, request) && trial.was_denied(&judgement.excerpt) =>
                {
                    let detail = format!("{} It looks like a write that the sandbox refused.", judgement.detail);
                    return Ok(Judgement::inconclusive(Reason::SandboxDenied, detail).showing(&judgement.excerpt));
                }
                Decision::Verdict(judgement) => return Ok(judgement),
            }
        }
    }

    /// The id of each earlier run on these two trees, with each test that was flaky in it.
    fn earlier_flaky(&self, plan: &Plan) -> Vec<(String, String)> {
        let mut found = Vec::new();
        for (run, state) in self.store.finished() {
            if (&state.trees.before, &state.trees.after) != (&plan.trees.before, &plan.trees.after) {
                continue;
            }
            // A second stage replaces the report of the try before it.
            found.extend(state.flaky_before.iter().cloned());
            let tests = run.report(&state).map(|report| report.tests).unwrap_or_default();
            let flaky = tests
                .into_iter()
                .filter(|test| [test.before, test.after].contains(&Some(Status::Flaky)));
            found.extend(flaky.map(|test| (run.id.clone(), test.name)));
        }
        found.sort();
        found.dedup();
        found
    }

    fn origin(&self, objects: &Objects, state: &State) -> Result<Origin> {
        let base = objects.tree_of(&state.base_commit)?;
        if state.frozen.is_some() {
            let baseline = objects.apply(&base, &self.run.read(state, "baseline.patch")?)?;
            let before = objects.apply(&baseline, &self.run.read(state, "test.patch")?)?;
            return Ok(Origin::Frozen { baseline, before });
        }
        if let Some(patch) = self.caller.foreign_baseline {
            return objects.apply(&base, patch).map(Origin::Tree);
        }
        let checkpoint = self
            .request
            .base
            .as_ref()
            .and_then(|base| base.strip_prefix(CHECKPOINT));
        let at = |id| {
            tree_at(
                self.store,
                objects,
                id,
                &self.run.work().join("checkpoint"),
                self.caller.cancel,
            )
        };
        checkpoint.map_or(Ok(base), at).map(Origin::Tree)
    }

    /// Stores the patches, and takes away the verdict of an earlier stage.
    fn begin(&self, state: &mut State, plan: &Plan) -> Result<()> {
        let logs = self.run.folder.join("logs");
        state.flaky_before = self.earlier_flaky(plan);
        let trees_folder = trees_folder::create(self.run, &self.store.repository.top)?;
        state.trees_folder = trees_folder.map(|folder| folder.to_string_lossy().into_owned());
        (state.status, state.verdict, state.reason, state.trees) = (RunStatus::Running, None, None, plan.trees.clone());
        state.files.clear();
        PATCHES
            .iter()
            .zip(&plan.patches)
            .try_for_each(|(name, patch)| self.run.keep(state, name, patch))?;
        self.run.save(state)?;
        ["report.json", "report.md"]
            .iter()
            .for_each(|name| drop(fs::remove_file(self.run.folder.join(name))));
        remove_tree(&logs).and_then(|()| create_private_dir(&logs))
    }

    fn finish(&self, mut state: State, report: &Report) -> Result<()> {
        for log in report.executions.iter().map(|done| &done.log) {
            let path = self.run.folder.join(log);
            state
                .files
                .insert(log.clone(), Digest::of(fs::read(&path).at("read", &path)?).to_string());
        }
        self.run.keep(
            &mut state,
            "report.json",
            format!("{}\n", terminal::json(report)).as_bytes(),
        )?;
        self.run
            .keep(&mut state, "report.md", markdown::render(report).as_bytes())?;
        (state.status, state.verdict, state.reason) = (RunStatus::Finished, Some(report.verdict), report.reason);
        self.run.save(&mut state)
    }
}

fn may_be_denial(judgement: &Judgement, request: &Request) -> bool {
    match judgement.verdict {
        Verdict::Reproduced => request.expect_failure.is_none(),
        Verdict::NotFixed => true,
        _ => matches!(
            judgement.reason,
            Some(Reason::LoadError | Reason::NoReport | Reason::Crashed | Reason::NoTests | Reason::WrongFailure)
        ),
    }
}
