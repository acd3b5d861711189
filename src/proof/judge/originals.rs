//! Both sides get the edited tests, so an edit could hide what the fix breaks. This runs the tests as they were.

use std::collections::BTreeSet;

use super::Judge;
use super::causes::without_numbers;
use super::narrowing::{may_depend_on_others, runs_extra_tests};
use super::repeats::{pair_leftovers, rename};
use super::runs::{AFTER, BEFORE, Observed, Runs, Step, Stop};
use super::suspicion::is_absent_command;
use crate::proof::cases::{Case, Cases, Status, fails, passes, with_status};
use crate::proof::plan::Plan;
use crate::proof::report::Kind;
use crate::proof::selection::{Bearing, Selection, Subset};
use crate::proof::split::Role;
use crate::proof::verdict::{Advice, Judgement, Reason, Verdict};
use crate::wording::some_of;

const UNCHECKED: &str =
    "The command ran none of the tests as they were before the test patch, so the edits to them were not checked.";

impl Judge<'_> {
    /// `renamed` are the tests whose name differs from run to run.
    pub fn check_originals(&mut self, renamed: &BTreeSet<String>) -> Result<(), Stop> {
        for kind in [Kind::Test, Kind::Regression] {
            let firsts = if kind == Kind::Test {
                &self.findings.tests
            } else {
                &self.findings.regression
            };
            if let [Some(before), Some(after)] = firsts.clone() {
                self.check_originals_of(kind, [&before, &after], renamed)?;
            }
        }
        Ok(())
    }

    fn check_originals_of(
        &mut self,
        kind: Kind,
        [before, after]: [&Observed; 2],
        renamed: &BTreeSet<String>,
    ) -> Result<(), Stop> {
        let (plan, runs) = (self.facts.plan, self.runs);
        let has_inert = plan.files.iter().any(|file| file.role == Role::Inert);
        // An expected failure singles out the targets by itself.
        let may_hide_target = kind == Kind::Test
            && self.facts.request.expect_failure.is_none()
            && (has_inert || plan.undone().next().is_some());
        let mut failing = if may_hide_target {
            with_status(&after.cases, Status::Failed)
        } else {
            Vec::new()
        };
        let mut subsets = touched_subsets(plan, &after.cases, &failing);
        let rewrites = match &subsets {
            Some(subsets) => !subsets.is_empty(),
            None => plan.undone().any(|file| !file.is_new_test()),
        };
        if has_inert {
            // Any test may read a document.
            let readers: Option<Vec<_>> = failing.iter().map(|id| Subset::of_case(&after.cases[id])).collect();
            subsets = subsets
                .zip(readers)
                .map(|(touched, readers)| [touched, readers].concat());
        } else if let Some(subsets) = &subsets {
            failing.retain(|id| subsets.iter().any(|subset| subset.holds(&after.cases[id])));
        }
        let mut originals = Originals {
            runs,
            kind,
            subsets,
            wholes: [&before.cases, &after.cases],
        };
        let mut run = |side| -> Result<Result<Observed, Judgement>, Stop> {
            Ok(originals.run(side)?.map(|mut old| {
                let renames = pair_leftovers(&before.cases, &old.cases, |id| renamed.contains(id));
                rename(&mut old.cases, &renames);
                old
            }))
        };

        let is_kept = |(id, case): (&String, &Case)| match case.status {
            Status::Passed => passes(&after.cases, id),
            status => status == Status::Skipped && after.cases.get(id).is_some_and(|now| now.status == status),
        };
        let all_kept = |old: &Observed| !old.cases.is_empty() && old.cases.iter().all(is_kept);
        let old_after = if rewrites { Some(run(AFTER)?) } else { None };
        let old_after = old_after.filter(|ran| !ran.as_ref().is_ok_and(all_kept));
        if old_after.is_none() && failing.is_empty() {
            return Ok(());
        }
        let Some(old_before) = run(BEFORE)?.ok().filter(|old| has_run(old, after)) else {
            if old_after.is_some() && plan.undone().any(|file| file.change.old.is_some()) {
                self.findings.warnings.push(UNCHECKED.into());
            }
            return Ok(());
        };
        failed_at_base(failing, &old_before.cases, &after.cases)?;
        if old_after.is_some() {
            // Asked for again, since both sides must be whole if the second had to be.
            let mut old_after = run(AFTER)??.cases;
            // A test that only the originals have may be named after the clock too.
            let mut renames = pair_leftovers(&old_before.cases, &old_after, |_| true);
            renames.retain(|new, old| without_numbers(new) == without_numbers(old));
            rename(&mut old_after, &renames);
            self.compare_originals([&old_before.cases, &old_after], [&before.cases, &after.cases])?;
        }
        Ok(())
    }
}

/// The old tests on which the test patch has a bearing. `None` if that could be any.
fn touched_subsets(plan: &Plan, after: &Cases, failing: &[String]) -> Option<Vec<Subset>> {
    let mut subsets = Vec::new();
    for file in plan.undone() {
        match Bearing::of(file, after) {
            Bearing::Old(subset) => subsets.push(subset),
            // With no file to go by, only the originals tell whether a failing test is the patch's own.
            Bearing::New(subset)
                if failing
                    .iter()
                    .any(|id| after[id].file.is_none() && subset.holds(&after[id])) =>
            {
                return None;
            }
            Bearing::New(_) => {}
            Bearing::Any => return None,
        }
    }
    Some(subsets)
}

struct Originals<'a> {
    runs: &'a Runs,
    kind: Kind,
    /// `None` for the whole command.
    subsets: Option<Vec<Subset>>,
    /// Each side's whole run with the test patch.
    wholes: [&'a Cases; 2],
}

impl Originals<'_> {
    /// Gives the subsets up once a run of them may differ from what the whole command would show.
    fn run(&mut self, side: usize) -> Result<Result<Observed, Judgement>, Stop> {
        let whole = Step {
            has_originals: true,
            ..Step::first(side, self.kind)
        };
        if let Some(subsets) = &self.subsets {
            let selection = Some(Selection::of(subsets, &[self.wholes[AFTER]]));
            let is_faithful = |old: &Observed| {
                let has_run = |subset: &Subset| old.cases.values().any(|case| subset.holds(case));
                subsets.iter().all(has_run)
                    && !runs_extra_tests(&old.cases, self.wholes[AFTER])
                    && !(side == BEFORE && may_depend_on_others(&old.cases, self.wholes[BEFORE]))
            };
            let outcome = self.runs.narrowed(&Step {
                selection,
                ..whole.clone()
            })?;
            if let Some(outcome) = outcome.filter(|outcome| outcome.as_ref().ok().is_none_or(is_faithful)) {
                return Ok(outcome.clone());
            }
        }
        self.subsets = None;
        self.runs.outcome(&whole).cloned()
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

/// A failure that the test patch brings is a target, even if it came as a row of a table or a file of data.
fn failed_at_base(mut failing: Vec<String>, old_before: &Cases, after: &Cases) -> Result<(), Judgement> {
    failing.retain(|id| !fails(old_before, id));
    let Some(first) = failing.first() else { return Ok(()) };
    let detail = format!("Still fails with the fix: {}.", some_of(&failing));
    Err(Judgement::new(Verdict::NotFixed, detail).showing(&after[first].message))
}

impl Judge<'_> {
    fn compare_originals(
        &mut self,
        [old_before, old_after]: [&Cases; 2],
        [before, after]: [&Cases; 2],
    ) -> Result<(), Judgement> {
        let plan = self.facts.plan;
        // A new test that had to stay may need the helpers that were taken back.
        let is_new = |case: &Case| {
            plan.tests()
                .any(|file| file.is_new_test() && case.comes_from(&file.name))
        };
        let mut hushed = with_status(old_before, Status::Failed);
        hushed.retain(|id| !passes(old_after, id) && !fails(after, id) && !is_new(&old_before[id]));
        self.drop_accepted(&mut hushed);
        if let Some(first) = hushed.first() {
            let detail = format!(
                "The fix does not make {} pass; the changes to the tests or their settings hide that.",
                some_of(&hushed)
            );
            return Err(Judgement::inconclusive(Reason::TestChanged, detail)
                .advising(Advice::Accept)
                .showing(&old_after.get(first).unwrap_or(&old_before[first]).message));
        }

        let newcomers: Vec<_> = after
            .iter()
            .filter(|(id, case)| case.status == Status::Passed && !old_before.contains_key(*id))
            .collect();
        // A row of a table is often named after what it expects, and so changes its name with that.
        let has_new_row = |old: &Case| {
            let is_same_table =
                |case: &Case| case.group == old.group && table_of(old).is_some() && table_of(case) == table_of(old);
            newcomers
                .iter()
                .any(|(id, case)| is_same_table(case) && fails(before, id))
        };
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
                (false, false) if !after.contains_key(&id) && has_new_row(old) => reversed.push(id),
                (true, false) if !after.contains_key(&id) && has_heir() => replaced.push(id),
                _ => lost.push(id),
            }
        }
        self.drop_accepted(&mut lost);
        if let Some(first) = lost.first() {
            let detail = format!(
                "Passed at the base, and is now removed, skipped, or broken in its original form: {}.",
                some_of(&lost)
            );
            return Err(Judgement::new(Verdict::Regressed, detail)
                .advising(Advice::Accept)
                .showing(old_after.get(first).map_or("", |case| &case.message)));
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
        for (note, ids) in notes.iter().filter(|(_, ids)| !ids.is_empty()) {
            self.findings.warnings.push(format!("{note}: {}.", some_of(ids)));
        }
        Ok(())
    }
}

/// The function of a parametrised test of pytest's, such as `test_size[1-one byte]`.
fn table_of(case: &Case) -> Option<&str> {
    let (function, _) = case.titles.last()?.strip_suffix(']')?.split_once('[')?;
    Some(function).filter(|function| !function.contains(' '))
}
