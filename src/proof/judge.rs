//! The order of the runs, and the verdict. Each step can only object; `proven` is what is left when none does.

use super::frozen::Frozen;
use super::originals::check_originals;
use super::report::Kind;
use super::runners::{Case, Status};
use super::suspicion;
use super::targets::{Targets, objection, passes, with_status};
use super::trial::{AFTER, BEFORE, Halt, Observed, Trial, side_phrase};
use super::verdict::{Advice, Judgement, Reason, Verdict};
use crate::error::Result;
use crate::wording::{count, some_of};

pub fn judge(trial: &mut Trial) -> Result<Judgement> {
    let finding = match examine(trial) {
        Ok(finding) => finding,
        Err(Halt::Found(finding)) => *finding,
        Err(Halt::Failed(error)) => return Err(error),
    };
    let may_be_denial = match finding.verdict {
        Verdict::Reproduced => trial.context.request.expect_failure.is_none(),
        Verdict::NotFixed => true,
        _ => matches!(
            finding.reason,
            Some(Reason::LoadError | Reason::NoReport | Reason::Crashed | Reason::NoTests | Reason::WrongFailure)
        ),
    };
    if may_be_denial && trial.was_denied(&finding.excerpt) {
        let detail = format!("{} It looks like a write that the sandbox refused.", finding.detail);
        return Ok(Judgement::inconclusive(Reason::SandboxDenied, detail).showing(&finding.excerpt));
    }
    Ok(finding)
}

fn examine(trial: &mut Trial) -> Result<Judgement, Halt> {
    let (plan, request) = (trial.context.plan, trial.context.request);
    let before = sample(trial, BEFORE, Kind::Test)?;
    let targets = Targets::choose(&before, plan, request);
    if !plan.has_fix() || targets.is_err() {
        if targets
            .as_ref()
            .err()
            .is_none_or(|finding| finding.verdict == Verdict::NotReproduced)
        {
            (1..request.repeats()).try_for_each(|_| sample(trial, BEFORE, Kind::Test).map(drop))?;
        }
        return reproduction(trial, &before, targets?);
    }
    let targets = targets?;
    trial.record.targets = targets.ids.clone();

    let after = sample(trial, AFTER, Kind::Test)?;
    repeat(trial, Kind::Test)?;
    let flipped = flips(trial, &before, &after, &targets)?;
    if let Some(frozen) = trial.context.frozen {
        reproduced_tests_flip(frozen, &before, &after)?;
    }
    trial.record.targets = flipped.clone();
    unbroken(&before, &after)?;
    if !request.regression_command.is_empty() {
        check_regression(trial)?;
    }
    check_originals(trial)?;

    if let Some(file) = suspicion::tampering(plan) {
        Err(Judgement::inconclusive(
            Reason::TestChanged,
            format!("The fix to {file} reaches into the assertions or the test runner."),
        ))?;
    }
    if let Some(file) = suspicion::early_exit(plan).filter(|_| !before.is_named) {
        Err(Judgement::inconclusive(
            Reason::NoReport,
            format!("The fix adds an exit to {file}, and an exit code cannot tell that from a pass."),
        )
        .advising(Advice::RemoveExit))?;
    }
    let mut printing = suspicion::printing(plan, request.expect_failure.as_deref().filter(|_| !before.is_named));
    if let Some(file) = printing.find(|file| !plan.names_a_test && suspicion::is_named_like_a_check(file)) {
        let detail = format!("The fix edits {file}, which prints the expected failure and is named like a check.");
        Err(Judgement::inconclusive(Reason::TestChanged, detail).advising(Advice::DeclareCheck))?;
    }
    if !targets.idle.is_empty() {
        let warning = format!(
            "These new or edited tests pass without the fix: {}.",
            some_of(&targets.idle)
        );
        trial.record.warnings.push(warning);
    }
    let detail = format!(
        "Failed without the fix and passed with it, {} on each side: {}.",
        count(request.repeats() as usize, "run"),
        some_of(&flipped)
    );
    Ok(Judgement::new(Verdict::Proven, detail).showing(&before.cases[&flipped[0]].message))
}

/// Runs a command once. Its results must equal those of its first run on that side.
fn sample(trial: &mut Trial, side: usize, kind: Kind) -> Result<Observed, Halt> {
    let seen = trial.observe(side, kind)?;
    let firsts = if kind == Kind::Test {
        &mut trial.record.tests
    } else {
        &mut trial.record.regression
    };
    let first = firsts[side].get_or_insert_with(|| seen.clone());
    let mut unsteady = Vec::new();
    for (id, case) in first.cases.clone().iter().chain(&seen.cases) {
        let statuses = [&first.cases, &seen.cases].map(|cases| cases.get(id).map(|case| case.status));
        if statuses[0] != statuses[1] || case.status == Status::Flaky {
            unsteady.push((id.clone(), case.clone()));
        }
    }
    let excerpt = unsteady
        .iter()
        .map(|(_, case)| case.message.clone())
        .find(|message| !message.is_empty())
        .unwrap_or_default();
    first.cases.extend(unsteady.into_iter().map(|(id, case)| {
        (
            id,
            Case {
                status: Status::Flaky,
                ..case
            },
        )
    }));
    let flaky = with_status(&first.cases, Status::Flaky);
    if !flaky.is_empty() {
        Err(Judgement::new(
            Verdict::Flaky,
            format!("Runs {} disagree on {}.", side_phrase(side), some_of(flaky)),
        )
        .showing(&excerpt))?;
    }
    if first.saw_expected != seen.saw_expected && !seen.is_named && kind == Kind::Test {
        Err(Judgement::new(
            Verdict::Flaky,
            format!("Only some runs {} show the expected failure.", side_phrase(side)),
        )
        .showing(&seen.tail))?;
    }
    Ok(seen)
}

/// The sides take turns at going first, so that state kept outside the trees cannot pass for a fix.
fn repeat(trial: &mut Trial, kind: Kind) -> Result<(), Halt> {
    let order = |round: u32| {
        if round % 2 == 1 {
            [AFTER, BEFORE]
        } else {
            [BEFORE, AFTER]
        }
    };
    (1..trial.context.request.repeats())
        .flat_map(order)
        .try_for_each(|side| sample(trial, side, kind).map(drop))
}

fn reproduction(trial: &mut Trial, before: &Observed, targets: Targets) -> Result<Judgement, Halt> {
    if !targets.are_required && !targets.idle.is_empty() {
        Err(passes_already(&targets))?;
    }
    let real = genuine(&targets.ids, |id| {
        objection(&before.cases[id], trial.context.plan, trial.context.request)
    })?;
    let finding = Judgement::new(
        Verdict::Reproduced,
        format!("Fails, and there is no fix yet: {}.", some_of(&real)),
    );
    let finding = finding.showing(&before.cases[&real[0]].message);
    (trial.record.targets, trial.record.are_targets_required) = (real, targets.are_required);
    Ok(finding)
}

fn passes_already(targets: &Targets) -> Judgement {
    Judgement::new(
        Verdict::NotReproduced,
        format!(
            "Passes without the fix: {}. Only other tests fail.",
            some_of(&targets.idle)
        ),
    )
}

/// Those of `ids`, which is not empty, that raise no objection; or the first objection if all do.
fn genuine(ids: &[String], object: impl Fn(&String) -> Option<Judgement>) -> Result<Vec<String>, Judgement> {
    let real: Vec<_> = ids.iter().filter(|&id| object(id).is_none()).cloned().collect();
    if real.is_empty() {
        ids.first().and_then(object).map_or(Ok(real), Err)
    } else {
        Ok(real)
    }
}

/// The targets whose change from failing to passing counts as evidence.
fn flips(trial: &Trial, before: &Observed, after: &Observed, targets: &Targets) -> Result<Vec<String>, Judgement> {
    let (plan, request) = (trial.context.plan, trial.context.request);
    let status = |id: &String| after.cases.get(id).map(|case| case.status);
    let was_error = |id: &String| before.cases.get(id).is_some_and(|case| case.status == Status::Error);
    let new_error = after
        .cases
        .iter()
        .find(|(id, case)| case.status == Status::Error && !was_error(id));
    if let Some((id, case)) = new_error.filter(|_| {
        targets
            .ids
            .iter()
            .any(|id| matches!(status(id), None | Some(Status::Error)))
    }) {
        return Err(Judgement::inconclusive(
            Reason::LoadError,
            format!("{id} could not be loaded or set up with the fix."),
        )
        .showing(&case.message));
    }
    if before.is_named != after.is_named {
        return Err(
            Judgement::inconclusive(Reason::NoReport, "Only one side reported on each test.").showing(&after.tail),
        );
    }
    let mut silenced = with_status(&before.cases, Status::Failed);
    silenced.retain(|id| matches!(status(id), None | Some(Status::Skipped)));
    if !silenced.is_empty() {
        let detail = format!(
            "Failed without the fix, and did not run with it: {}.",
            some_of(silenced)
        );
        return Err(Judgement::inconclusive(Reason::TargetSkipped, detail).showing(&after.tail));
    }

    let (passing, failing): (Vec<_>, Vec<_>) = targets
        .ids
        .iter()
        .cloned()
        .partition(|id| status(id) == Some(Status::Passed));
    if passing.is_empty() && !targets.are_required && !targets.idle.is_empty() {
        return Err(passes_already(targets));
    }
    if passing.is_empty() {
        // A test that cannot load on either side says nothing about the fix.
        genuine(&failing, |id| {
            objection(&after.cases[id], plan, request).filter(|found| found.reason == Some(Reason::LoadError))
        })?;
    }
    if passing.is_empty() || (targets.are_required && !failing.is_empty()) {
        let finding = Judgement::new(
            Verdict::NotFixed,
            format!("Still fails with the fix: {}.", some_of(&failing)),
        );
        return Err(finding.showing(&after.cases[&failing[0]].message));
    }
    if !after.is_named && after.saw_expected {
        return Err(Judgement::new(
            Verdict::NotFixed,
            "The command exits 0 with the fix, but still prints the expected failure.",
        )
        .showing(&after.tail));
    }
    genuine(&passing, |id| {
        objection(&before.cases[id], plan, request).or_else(|| {
            let file = suspicion::fix_holding(&before.cases[id], plan)?;
            Some(Judgement::inconclusive(
                Reason::TestChanged,
                format!("The test {id} is in {file}, which the fix changes."),
            ))
        })
    })
}

/// A test added in the second stage cannot stand in for the ones that the first stage reproduced.
fn reproduced_tests_flip(frozen: &Frozen, before: &Observed, after: &Observed) -> Result<(), Judgement> {
    let reproduced = with_status(&before.cases, Status::Failed)
        .into_iter()
        .filter(|id| frozen.is_target(id));
    let (passing, failing): (Vec<_>, Vec<_>) = reproduced.partition(|id| passes(&after.cases, id));
    match failing.first() {
        None if passing.is_empty() => Err(Judgement::inconclusive(
            Reason::TestChanged,
            "The reproduced test no longer fails without the fix.",
        )),
        Some(first) if passing.is_empty() || frozen.are_targets_required => {
            let finding = Judgement::new(
                Verdict::NotFixed,
                format!("Still fails with the fix: {}.", some_of(&failing)),
            );
            Err(finding.showing(after.cases.get(first).map_or("", |case| &case.message)))
        }
        _ => Ok(()),
    }
}

fn unbroken(before: &Observed, after: &Observed) -> Result<(), Judgement> {
    let was_bad = |id: &String| before.cases.get(id).is_some_and(|case| case.status.is_bad());
    let broken: Vec<_> = after
        .cases
        .iter()
        .filter(|(id, case)| case.status.is_bad() && !was_bad(id))
        .collect();
    if let Some((_, first)) = broken.first() {
        let names = some_of(broken.iter().map(|(id, _)| id));
        let detail = if broken
            .iter()
            .any(|(id, case)| before.cases.contains_key(*id) || case.titles.is_empty())
        {
            format!("The fix breaks {names}.")
        } else {
            format!("Fails with the fix, and did not run without it: {names}. Does the command stop at a failure?")
        };
        return Err(Judgement::new(Verdict::Regressed, detail).showing(&first.message));
    }
    let mut gone = with_status(&before.cases, Status::Passed);
    gone.retain(|id| !passes(&after.cases, id));
    if gone.is_empty() {
        Ok(())
    } else {
        Err(Judgement::new(
            Verdict::Regressed,
            format!("Passed without the fix, and did not run with it: {}.", some_of(gone)),
        ))
    }
}

fn check_regression(trial: &mut Trial) -> Result<(), Halt> {
    let (before, after) = (
        sample(trial, BEFORE, Kind::Regression)?,
        sample(trial, AFTER, Kind::Regression)?,
    );
    if let Err(finding) = unbroken(&before, &after) {
        // A suite is slow, so it is repeated only to confirm an accusation.
        repeat(trial, Kind::Regression)?;
        return Err(finding.into());
    }
    if !with_status(&after.cases, Status::Passed).is_empty() {
        return Ok(());
    }
    let reason = match (after.is_named, after.cases.values().any(|case| case.status.is_bad())) {
        (false, _) => Reason::NoReport,
        (true, true) => Reason::LoadError,
        (true, false) => Reason::NoTests,
    };
    Err(Judgement::inconclusive(
        reason,
        "Nothing in the regression command passes on either side, so it checks nothing.",
    )
    .advising(Advice::CorrectRegressionCommand)
    .showing(&after.tail)
    .into())
}
