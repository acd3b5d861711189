//! Which changes from failing to passing count as evidence.

use super::Facts;
use super::runs::Observed;
use super::suspicion;
use super::targets::{Targets, objection};
use crate::proof::cases::{Status, fails, passes, with_status};
use crate::proof::frozen::Frozen;
use crate::proof::verdict::{Judgement, Reason, Verdict};
use crate::wording::some_of;

pub fn passes_already(targets: &Targets) -> Judgement {
    Judgement::new(
        Verdict::NotReproduced,
        format!(
            "Passes without the fix: {}. Only other tests fail.",
            some_of(&targets.idle)
        ),
    )
}

/// Those of `ids`, which is not empty, that raise no objection; or the first objection if all do.
pub fn genuine(ids: &[String], object: impl Fn(&String) -> Option<Judgement>) -> Result<Vec<String>, Judgement> {
    let real: Vec<_> = ids.iter().filter(|&id| object(id).is_none()).cloned().collect();
    if real.is_empty() {
        ids.first().and_then(object).map_or(Ok(real), Err)
    } else {
        Ok(real)
    }
}

/// The targets whose change from failing to passing counts as evidence.
pub fn flips(facts: &Facts, before: &Observed, after: &Observed, targets: &Targets) -> Result<Vec<String>, Judgement> {
    let (plan, request) = (facts.plan, facts.request);
    if targets.is_whole {
        return build_flips(after, targets);
    }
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

    let (passing, mut failing): (Vec<_>, Vec<_>) = targets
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
    if !passing.is_empty() {
        // The run of the original tests finds out whether these failed at the base too.
        failing.retain(|id| !targets.unplaced.contains(id));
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

/// The tests did not compile or crashed, so with the fix they must run, and something must pass.
fn build_flips(after: &Observed, targets: &Targets) -> Result<Vec<String>, Judgement> {
    let still_broken = after
        .cases
        .iter()
        .find(|(_, case)| case.status == Status::Error || (!after.is_named && case.status.is_bad()));
    if let Some((id, case)) = still_broken {
        return Err(
            Judgement::new(Verdict::NotFixed, format!("Still fails with the fix: {id}.")).showing(&case.message),
        );
    }
    if with_status(&after.cases, Status::Passed).is_empty() {
        return Err(Judgement::inconclusive(Reason::NoTests, "No test passes with the fix.").showing(&after.tail));
    }
    Ok(targets.ids.clone())
}

/// A test added in the second stage cannot stand in for the ones that the first stage reproduced.
pub fn reproduced_tests_flip(frozen: &Frozen, before: &Observed, after: &Observed) -> Result<(), Judgement> {
    let reproduced = before
        .cases
        .keys()
        .filter(|id| fails(&before.cases, id) && frozen.is_target(id))
        .cloned();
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
