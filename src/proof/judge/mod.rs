//! The verdict, as a pure function of the plan and the runs so far. Each check can only object; `proven` is what is left.

mod causes;
mod flips;
mod narrowing;
mod originals;
mod repeats;
mod runs;
mod suspicion;
mod targets;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use self::causes::{cause_of, fails_differently};
use self::flips::{flips, genuine, passes_already, reproduced_tests_flip};
use self::repeats::Sampled;
use self::runs::Stop;
pub use self::runs::{AFTER, BEFORE, Observed, Runs, Step, side_phrase};
pub use self::suspicion::{awareness, is_compile_error, missing_module, printing};
use self::targets::{Targets, objection, written_tests};
use super::cases::{Case, Status, fails, passes, with_status};
use super::frozen::Frozen;
use super::plan::Plan;
use super::report::Kind;
use super::request::Request;
use super::verdict::{Advice, Judgement, Reason, Verdict};
use crate::wording::{count, some_of};

pub struct Facts<'a> {
    pub plan: &'a Plan,
    pub request: &'a Request,
    /// Present in a second stage.
    pub frozen: Option<&'a Frozen>,
    /// Earlier runs on the same two trees that ended as flaky: the id of each, and the name of a test that was.
    pub earlier_flaky: &'a [(String, String)],
}

/// What the report needs besides the verdict.
#[derive(Default)]
pub struct Findings {
    /// Each side's results for the command, and for the regression command.
    pub tests: [Option<Observed>; 2],
    pub regression: [Option<Observed>; 2],
    pub targets: Vec<String>,
    pub are_targets_required: bool,
    /// The tests that would have stood in the way, had they not been accepted.
    pub accepted: BTreeSet<String>,
    pub warnings: Vec<String>,
}

pub enum Decision {
    Run(Step),
    Verdict(Judgement),
}

pub fn judge(facts: &Facts, runs: &Runs) -> (Decision, Findings) {
    let mut judge = Judge {
        facts,
        runs,
        findings: Findings::default(),
    };
    let decision = match judge.examine() {
        Ok(judgement) => Decision::Verdict(judgement),
        Err(Stop::Found(judgement)) => Decision::Verdict(*judgement),
        Err(Stop::Needs(step)) => Decision::Run(*step),
    };
    (decision, judge.findings)
}

struct Judge<'a> {
    facts: &'a Facts<'a>,
    runs: &'a Runs,
    findings: Findings,
}

impl Judge<'_> {
    fn examine(&mut self) -> Result<Judgement, Stop> {
        let Facts {
            plan, request, frozen, ..
        } = *self.facts;
        let mut before = self.first_run(BEFORE, Kind::Test)?;
        let targets = match Targets::choose(&before.first, plan, request) {
            Err(judgement) if judgement.verdict == Verdict::NotReproduced => {
                // A test that fails only now and then is flaky, and has not been shown to pass.
                let written = written_tests(&before.first.cases, plan).all();
                self.repeat_alone(&mut before, &written)?;
                return Ok(judgement);
            }
            chosen => chosen?,
        };
        if !plan.has_fix() {
            self.repeat_alone(&mut before, &targets.ids.iter().cloned().collect())?;
            return self.reproduction(&before.first, targets);
        }

        self.findings.targets = targets.ids.clone();
        let mut sides = [before, self.first_run(AFTER, Kind::Test)?];
        let watched = differences(&sides)
            .into_iter()
            .chain(targets.ids.iter().cloned())
            .collect();
        self.repeat_both(&mut sides, &watched)?;
        let flipped = flips(self.facts, &sides[BEFORE].first, &sides[AFTER].first, &targets)?;
        if targets.is_whole {
            let built = flipped
                .iter()
                .map(|id| (id.clone(), Case::new(id, Vec::new(), Status::Passed)));
            sides[AFTER].first.cases.extend(built);
            self.findings.tests[AFTER] = Some(sides[AFTER].first.clone());
        }
        if let Some(frozen) = frozen {
            reproduced_tests_flip(frozen, &sides[BEFORE].first, &sides[AFTER].first)?;
        }
        self.findings.targets = flipped.clone();
        self.check_unbroken(&sides)?;
        if !request.regression_command.is_empty() {
            self.check_regression()?;
        }
        self.check_originals(&sides[BEFORE].renamed)?;
        self.check_old_failures(&sides)?;
        let before = &sides[BEFORE].first;
        self.check_the_fix(before)?;
        self.check_earlier_runs(&sides)?;

        if !targets.idle.is_empty() {
            let warning = format!(
                "These new or edited tests pass without the fix: {}.",
                some_of(&targets.idle)
            );
            self.findings.warnings.push(warning);
        }
        let runs = count(request.repeats(), "run");
        let detail = format!(
            "Failed without the fix and passed with it, {runs} on each side: {}.",
            some_of(&flipped)
        );
        // A Go test that fails through a subtest says no more than that.
        let inner = flipped.iter().find(|id| id.starts_with(&format!("{} > ", flipped[0])));
        Ok(Judgement::new(Verdict::Proven, detail).showing(&before.cases[inner.unwrap_or(&flipped[0])].message))
    }

    fn reproduction(&mut self, before: &Observed, targets: Targets) -> Result<Judgement, Stop> {
        let Facts { plan, request, .. } = *self.facts;
        if !targets.are_required && !targets.idle.is_empty() {
            return Ok(passes_already(&targets));
        }
        let real = genuine(&targets.ids, |id| objection(&before.cases[id], plan, request))?;
        let judgement = Judgement::new(
            Verdict::Reproduced,
            format!("Fails, and there is no fix yet: {}.", some_of(&real)),
        );
        let judgement = judgement.showing(&before.cases[&real[0]].message);
        self.findings.are_targets_required = targets.are_required && targets.unplaced.is_empty();
        self.findings.targets = real;
        Ok(judgement)
    }

    /// Takes out those that the caller has accepted, and notes them.
    fn drop_accepted(&mut self, ids: &mut Vec<String>) {
        let accept = &self.facts.request.accept;
        self.findings
            .accepted
            .extend(ids.extract_if(.., |id| accept.iter().any(|part| id.contains(part.as_str()))));
    }

    fn check_unbroken(&self, sides: &[Sampled; 2]) -> Result<(), Judgement> {
        let [before, after] = sides.each_ref().map(|side| &side.first.cases);
        let broken: Vec<_> = after
            .keys()
            .filter(|id| fails(after, id) && !fails(before, id))
            .collect();
        if let Some(&first) = broken.first() {
            let names = some_of(&broken);
            let detail = if broken
                .iter()
                .any(|&id| before.contains_key(id) || after[id].titles.is_empty())
            {
                format!("The fix breaks {names}.")
            } else {
                format!("Fails with the fix, and did not run without it: {names}. Does the command stop at a failure?")
            };
            return Err(Judgement::new(Verdict::Regressed, detail).showing(&after[first].message));
        }
        let mut gone = with_status(before, Status::Passed);
        gone.retain(|id| !passes(after, id));
        if !gone.is_empty() {
            let detail = format!("Passed without the fix, and did not run with it: {}.", some_of(gone));
            return Err(Judgement::new(Verdict::Regressed, detail));
        }
        Ok(())
    }

    fn check_old_failures(&mut self, sides: &[Sampled; 2]) -> Result<(), Judgement> {
        let [before, after] = sides.each_ref().map(|side| &side.first.cases);
        let mut already_bad: Vec<_> = after
            .keys()
            .filter(|id| fails(after, id) && fails(before, id))
            .cloned()
            .collect();
        already_bad.retain(|id| sides[AFTER].first.is_named && fails_differently(id, sides));
        self.drop_accepted(&mut already_bad);
        let Some(first) = already_bad.first() else {
            return Ok(());
        };
        let detail = format!(
            "Failed already, and fails in a new way with the fix: {}.",
            some_of(&already_bad)
        );
        Err(Judgement::new(Verdict::Regressed, detail)
            .showing(&after[first].message)
            .advising(Advice::Accept))
    }

    fn check_regression(&mut self) -> Result<(), Stop> {
        let mut sides = [
            self.first_run(BEFORE, Kind::Regression)?,
            self.first_run(AFTER, Kind::Regression)?,
        ];
        if self.check_unbroken(&sides).is_err() || self.check_old_failures(&sides).is_err() {
            // A suite is slow, so it is repeated only to confirm an accusation.
            let watched = differences(&sides);
            self.repeat_both(&mut sides, &watched)?;
            self.check_unbroken(&sides)?;
            self.check_old_failures(&sides)?;
        }
        let after = &sides[AFTER].first;
        if !with_status(&after.cases, Status::Passed).is_empty() {
            return Ok(());
        }
        let reason = match (after.is_named, after.cases.values().any(|case| case.status.is_bad())) {
            (false, _) => Reason::NoReport,
            (true, true) => Reason::LoadError,
            (true, false) => Reason::NoTests,
        };
        let detail = "Nothing in the regression command passes on either side, so it checks nothing.";
        Err(Judgement::inconclusive(reason, detail)
            .advising(Advice::CorrectRegressionCommand)
            .showing(&after.tail)
            .into())
    }

    /// Looks at what the fix does, whatever the runs showed.
    fn check_the_fix(&self, before: &Observed) -> Result<(), Judgement> {
        let Facts { plan, request, .. } = *self.facts;
        if let Some(file) = suspicion::tampering(plan) {
            let detail = format!("The fix to {file} reaches into the assertions or the test runner.");
            return Err(Judgement::inconclusive(Reason::TestChanged, detail));
        }
        if before.is_named {
            return Ok(());
        }
        if let Some(file) = suspicion::early_exit(plan) {
            let detail = format!("The fix adds an exit to {file}, and an exit code cannot tell that from a pass.");
            return Err(Judgement::inconclusive(Reason::NoReport, detail).advising(Advice::RemoveExit));
        }
        let mut printing = printing(plan, request.expect_failure.as_deref());
        if let Some(file) = printing.find(|file| !plan.names_a_test && suspicion::is_named_like_a_check(file)) {
            let detail = format!("The fix edits {file}, which prints the expected failure and is named like a check.");
            return Err(Judgement::inconclusive(Reason::TestChanged, detail).advising(Advice::DeclareCheck));
        }
        Ok(())
    }

    /// Trying again until the runs happen to agree proves nothing. A command that leaves the flaky test out does.
    fn check_earlier_runs(&self, sides: &[Sampled; 2]) -> Result<(), Judgement> {
        let has_run = |test: &String| sides.iter().any(|side| side.first.cases.contains_key(test));
        let Some((run, test)) = self.facts.earlier_flaky.iter().find(|(_, test)| has_run(test)) else {
            return Ok(());
        };
        let detail = format!("These runs agree, but {test} was flaky on the same files in run {run}.");
        Err(Judgement::new(Verdict::Flaky, detail))
    }
}

/// The tests whose result, or whose way of failing, is not the same on both sides.
fn differences(sides: &[Sampled; 2]) -> BTreeSet<String> {
    let [before, after] = sides.each_ref().map(|side| &side.first.cases);
    let differs = |id: &&String| match (before.get(*id), after.get(*id)) {
        (Some(one), Some(other)) => {
            one.status != other.status || (one.status.is_bad() && cause_of(one) != cause_of(other))
        }
        _ => true,
    };
    before.keys().chain(after.keys()).filter(differs).cloned().collect()
}
