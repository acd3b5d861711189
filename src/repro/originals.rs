//! Both sides get the edited tests, so an edit could hide what the fix breaks. This runs the tests as they were.

use super::report::Kind;
use super::runners::{Case, Cases, Status};
use super::targets::{passes, with_status};
use super::trial::{AFTER, BEFORE, Halt, Trial};
use super::verdict::{Finding, Reason, Verdict, some_of};

pub fn check_originals(trial: &mut Trial, trees: &[String; 2]) -> Result<(), Halt> {
    for kind in [Kind::Test, Kind::Regression] {
        let firsts = if kind == Kind::Test { &trial.record.tests } else { &trial.record.regression };
        let [Some(before), Some(after)] = firsts.clone() else { continue };
        let mut run =
            |side: usize| match trial.use_originals(side, &trees[side]).and_then(|()| trial.observe(side, kind)) {
                Err(Halt::Failed(error)) => Err(error),
                Err(Halt::Found(finding)) => Ok(Err(*finding)),
                Ok(seen) => Ok(Ok(seen)),
            };
        let old_after = run(AFTER)?;
        let is_kept = |(id, case): (&String, &Case)| case.status == Status::Passed && passes(&after.cases, id);
        if old_after.as_ref().is_ok_and(|seen| !seen.cases.is_empty() && seen.cases.iter().all(is_kept)) {
            continue;
        }
        match run(BEFORE)? {
            Ok(old_before) if old_before.is_named || !after.is_named => {
                let warnings =
                    compare_originals([&old_before.cases, &old_after?.cases], [&before.cases, &after.cases])?;
                trial.record.warnings.extend(warnings);
            }
            _ => trial.record.warnings.push(
                "The tests and settings as they were before the test patch did not run, so they were not checked."
                    .into(),
            ),
        }
    }
    Ok(())
}

fn compare_originals(
    [old_before, old_after]: [&Cases; 2],
    [before, after]: [&Cases; 2],
) -> Result<Vec<String>, Finding> {
    let fails = |cases: &Cases, id: &String| cases.get(id).is_some_and(|case| case.status.is_bad());
    let mut hushed = with_status(old_before, Status::Failed);
    hushed.retain(|id| !passes(old_after, id) && !fails(after, id));
    if let Some(first) = hushed.first() {
        let detail = format!(
            "The fix does not make {} pass; the changes to the tests or their settings hide that.",
            some_of(&hushed)
        );
        return Err(Finding::inconclusive(Reason::TestChanged, detail)
            .showing(&old_after.get(first).unwrap_or(&old_before[first]).message));
    }

    let newcomers: Vec<_> =
        after.iter().filter(|(id, case)| case.status == Status::Passed && !old_before.contains_key(*id)).collect();
    let (mut lost, mut reversed, mut replaced) = (Vec::new(), Vec::new(), Vec::new());
    for id in with_status(old_before, Status::Passed) {
        let old = &old_before[&id];
        let has_heir = || newcomers.iter().any(|(_, case)| case.group == old.group || case.titles == old.titles);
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
            Finding::new(Verdict::Regressed, detail).showing(old_after.get(first).map_or("", |case| &case.message))
        );
    }
    let notes = [
        ("The test patch reverses what these tests expected; review that", reversed),
        ("Renamed, moved or replaced; the originals still pass with the fix", replaced),
    ];
    Ok(notes
        .iter()
        .filter(|(_, ids)| !ids.is_empty())
        .map(|(note, ids)| format!("{note}: {}.", some_of(ids)))
        .collect())
}
