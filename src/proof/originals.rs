//! Both sides get the edited tests, so an edit could hide what the fix breaks. This runs the tests as they were.

use super::plan::Plan;
use super::report::Kind;
use super::runners::{Case, Cases, Status};
use super::suspicion::is_absent_command;
use super::targets::{passes, with_status};
use super::trial::{AFTER, BEFORE, Halt, Observed, Trial};
use super::verdict::{Judgement, Reason, Verdict};
use crate::error::Result;
use crate::wording::some_of;

const UNCHECKED: &str =
    "The command ran none of the tests as they were before the test patch, so the edits to them were not checked.";

pub fn check_originals(trial: &mut Trial) -> Result<(), Halt> {
    let (plan, request) = (trial.context.plan, trial.context.request);
    let rewrites = plan.undone().any(|file| !file.is_new_test());
    let mut failing = trial.record.tests[AFTER]
        .as_ref()
        .map_or(Vec::new(), |seen| with_status(&seen.cases, Status::Failed));
    // An expected failure singles out the targets by itself.
    if request.expect_failure.is_some() || plan.undone().next().is_none() {
        failing.clear();
    }
    if !rewrites && failing.is_empty() {
        return Ok(());
    }
    let trees = plan.originals(trial.context.objects)?;
    for kind in [Kind::Test, Kind::Regression] {
        let firsts = if kind == Kind::Test {
            &trial.record.tests
        } else {
            &trial.record.regression
        };
        let [Some(before), Some(after)] = firsts.clone() else {
            continue;
        };
        let failing = std::mem::take(&mut failing);
        let is_kept = |(id, case): (&String, &Case)| case.status == Status::Passed && passes(&after.cases, id);
        let all_kept = |seen: &Observed| !seen.cases.is_empty() && seen.cases.iter().all(is_kept);
        let old_after = rewrites.then(|| run(trial, AFTER, &trees, kind)).transpose()?;
        let old_after = old_after.filter(|ran| !ran.as_ref().is_ok_and(all_kept));
        if old_after.is_none() && failing.is_empty() {
            continue;
        }
        let Some(old_before) = run(trial, BEFORE, &trees, kind)?
            .ok()
            .filter(|old| has_run(old, &after))
        else {
            let had_tests = plan.undone().any(|file| file.change.old.is_some());
            trial
                .record
                .warnings
                .extend(old_after.filter(|_| had_tests).map(|_| UNCHECKED.into()));
            continue;
        };
        failed_at_base(failing, &old_before.cases, &after.cases)?;
        if let Some(old_after) = old_after {
            let warnings = compare_originals(
                [&old_before.cases, &old_after?.cases],
                [&before.cases, &after.cases],
                plan,
            )?;
            trial.record.warnings.extend(warnings);
        }
    }
    Ok(())
}

fn run(trial: &mut Trial, side: usize, trees: &[String; 2], kind: Kind) -> Result<Result<Observed, Judgement>> {
    match trial
        .use_originals(side, &trees[side])
        .and_then(|()| trial.observe(side, kind))
    {
        Err(Halt::Failed(error)) => Err(error),
        Err(Halt::Found(finding)) => Ok(Err(*finding)),
        Ok(seen) => Ok(Ok(seen)),
    }
}

/// Whether the originals ran at all. They do not if the test patch also brings the script that the command runs.
fn has_run(old: &Observed, after: &Observed) -> bool {
    if old.is_named {
        return old
            .cases
            .values()
            .any(|case| matches!(case.status, Status::Passed | Status::Failed));
    }
    !after.is_named
        && !old
            .cases
            .values()
            .any(|case| case.status.is_bad() && is_absent_command(&case.message))
}

fn fails(cases: &Cases, id: &String) -> bool {
    cases.get(id).is_some_and(|case| case.status.is_bad())
}

/// A failure that the test patch brings is a target, even if it came as a row of a table or a file of data.
fn failed_at_base(mut failing: Vec<String>, old_before: &Cases, after: &Cases) -> Result<(), Judgement> {
    failing.retain(|id| !fails(old_before, id));
    let Some(first) = failing.first() else { return Ok(()) };
    let detail = format!("Still fails with the fix: {}.", some_of(&failing));
    Err(Judgement::new(Verdict::NotFixed, detail).showing(&after[first].message))
}

fn compare_originals(
    [old_before, old_after]: [&Cases; 2],
    [before, after]: [&Cases; 2],
    plan: &Plan,
) -> Result<Vec<String>, Judgement> {
    // A new test that had to stay may need the helpers that were taken back.
    let is_new = |case: &Case| {
        plan.tests()
            .any(|file| file.is_new_test() && case.comes_from(&file.name))
    };
    let mut hushed = with_status(old_before, Status::Failed);
    hushed.retain(|id| !passes(old_after, id) && !fails(after, id) && !is_new(&old_before[id]));
    if let Some(first) = hushed.first() {
        let detail = format!(
            "The fix does not make {} pass; the changes to the tests or their settings hide that.",
            some_of(&hushed)
        );
        return Err(Judgement::inconclusive(Reason::TestChanged, detail)
            .showing(&old_after.get(first).unwrap_or(&old_before[first]).message));
    }

    let newcomers: Vec<_> = after
        .iter()
        .filter(|(id, case)| case.status == Status::Passed && !old_before.contains_key(*id))
        .collect();
    let (mut lost, mut reversed, mut replaced) = (Vec::new(), Vec::new(), Vec::new());
    for id in with_status(old_before, Status::Passed) {
        let old = &old_before[&id];
        let has_heir = || {
            newcomers
                .iter()
                .any(|(_, case)| case.group == old.group || case.titles == old.titles)
        };
        match (passes(old_after, &id), passes(after, &id)) {
            (true, true) => {}
            (false, true) if fails(before, &id) => reversed.push(id),
            (true, false) if !after.contains_key(&id) && has_heir() => replaced.push(id),
            _ => lost.push(id),
        }
    }
    if let Some(first) = lost.first() {
        let detail = format!(
            "Passed at the base, and is now removed, skipped, or broken in its original form: {}.",
            some_of(&lost)
        );
        return Err(
            Judgement::new(Verdict::Regressed, detail).showing(old_after.get(first).map_or("", |case| &case.message))
        );
    }
    let notes = [
        (
            "The test patch reverses what these tests expected; review that",
            reversed,
        ),
        (
            "Renamed, moved or replaced; the originals still pass with the fix",
            replaced,
        ),
    ];
    Ok(notes
        .iter()
        .filter(|(_, ids)| !ids.is_empty())
        .map(|(note, ids)| format!("{note}: {}.", some_of(ids)))
        .collect())
}
