//! Runs again the tests that the verdict rests on, and finds those that are flaky.

use std::collections::{BTreeMap, BTreeSet};

use super::Judge;
use super::narrowing::runs_extra_tests;
use super::runs::{AFTER, BEFORE, Observed, Step, Stop, side_phrase};
use crate::proof::cases::{Case, Cases, Status, with_status};
use crate::proof::report::Kind;
use crate::proof::selection::{Selection, Subset};
use crate::proof::verdict::{Judgement, Reason, Verdict};
use crate::wording::some_of;

/// One side's runs of one command.
pub struct Sampled {
    side: usize,
    kind: Kind,
    pub first: Observed,
    pub repeats: Vec<Cases>,
    /// Tests whose name differs from run to run, as one made from the clock does.
    pub renamed: BTreeSet<String>,
}

impl Judge<'_> {
    pub fn first_run(&mut self, side: usize, kind: Kind) -> Result<Sampled, Stop> {
        let first = self.runs.get(&Step::first(side, kind))?;
        check_exit(&first, side)?;
        let mut sampled = Sampled {
            side,
            kind,
            first,
            repeats: Vec::new(),
            renamed: BTreeSet::new(),
        };
        self.note(&mut sampled, &[])?;
        Ok(sampled)
    }

    /// The sides take turns at going first, so that state kept outside the trees cannot pass for a fix.
    pub fn repeat_both(&mut self, sides: &mut [Sampled; 2], watched: &BTreeSet<String>) -> Result<(), Stop> {
        let mut selection = selection_of(watched, &[&sides[BEFORE].first.cases, &sides[AFTER].first.cases]);
        for round in 1..self.facts.request.repeats() {
            for side in if round % 2 == 1 {
                [AFTER, BEFORE]
            } else {
                [BEFORE, AFTER]
            } {
                self.repeat(&mut sides[side], round, watched, &mut selection)?;
            }
        }
        let [before, after] = sides;
        let renames = pair_leftovers(&before.first.cases, &after.first.cases, |id| {
            before.renamed.contains(id)
        });
        for cases in [&mut after.first.cases].into_iter().chain(&mut after.repeats) {
            rename(cases, &renames);
        }
        self.note(after, &[])
    }

    pub fn repeat_alone(&mut self, sampled: &mut Sampled, watched: &BTreeSet<String>) -> Result<(), Stop> {
        let mut selection = selection_of(watched, &[&sampled.first.cases]);
        for round in 1..self.facts.request.repeats() {
            self.repeat(sampled, round, watched, &mut selection)?;
        }
        Ok(())
    }

    /// Gives the selection up if the command runs less than that, or tests that it otherwise would not.
    fn repeat(
        &mut self,
        sampled: &mut Sampled,
        round: u32,
        watched: &BTreeSet<String>,
        selection: &mut Option<Selection>,
    ) -> Result<(), Stop> {
        let runs = self.runs;
        let (side, kind) = (sampled.side, sampled.kind);
        let step = |attempt, selection: &Option<Selection>| Step {
            round,
            attempt,
            selection: selection.clone(),
            ..Step::first(side, kind)
        };
        let part = runs.narrowed(&step(0, selection))?.cloned().transpose()?;
        let part = part.map(|part| sampled.aligned(part));
        let first = &sampled.first.cases;
        let part = part.filter(|again| {
            let is_seen = |id: &String| again.cases.contains_key(id) || !first.contains_key(id);
            watched.iter().all(is_seen) && !runs_extra_tests(&again.cases, first)
        });
        if part.is_none() {
            *selection = None;
        }
        let selection = &*selection;
        let mut again = match part {
            Some(part) => part,
            None => sampled.aligned(runs.get(&step(0, &None))?),
        };
        let is_part = selection.is_some() && again.cases.len() < sampled.first.cases.len();
        if !is_part {
            check_exit(&again, side)?;
        }

        let mut unsteady = disagreements(&sampled.first.cases, &again.cases, is_part);
        if is_part && !unsteady.is_empty() {
            // A test may depend on others having run. Then each way of running it agrees with itself, twice more.
            let mut is_steady = true;
            for (attempt, selection) in [(1, &None), (2, &None), (3, selection), (4, selection)] {
                if is_steady {
                    let further = sampled.aligned(runs.get(&step(attempt, selection))?);
                    let alike = if selection.is_some() { &again } else { &sampled.first };
                    is_steady = disagreements(&alike.cases, &further.cases, false).is_empty();
                }
            }
            if is_steady {
                (again, unsteady) = (sampled.aligned(runs.get(&step(1, &None))?), Vec::new());
            }
        }
        self.note(sampled, &unsteady)?;
        if sampled.first.saw_expected != again.saw_expected && !again.is_named && kind == Kind::Test {
            let detail = format!("Only some runs {} show the expected failure.", side_phrase(side));
            return Err(Judgement::new(Verdict::Flaky, detail).showing(&again.tail).into());
        }
        sampled.repeats.push(again.cases);
        Ok(())
    }

    /// Puts the side's results among the findings, and stops if any is flaky.
    fn note(&mut self, sampled: &mut Sampled, unsteady: &[(String, Case)]) -> Result<(), Stop> {
        let cases = &mut sampled.first.cases;
        cases.extend(unsteady.iter().map(|(id, case)| {
            (
                id.clone(),
                Case {
                    status: Status::Flaky,
                    ..case.clone()
                },
            )
        }));
        let flaky = with_status(cases, Status::Flaky);
        let excerpt = flaky
            .iter()
            .map(|id| cases[id].message.clone())
            .find(|message| !message.is_empty());
        let firsts = if sampled.kind == Kind::Test {
            &mut self.findings.tests
        } else {
            &mut self.findings.regression
        };
        firsts[sampled.side] = Some(sampled.first.clone());
        if flaky.is_empty() {
            return Ok(());
        }
        let detail = format!("Runs {} disagree on {}.", side_phrase(sampled.side), some_of(flaky));
        Err(Judgement::new(Verdict::Flaky, detail)
            .showing(&excerpt.unwrap_or_default())
            .into())
    }
}

impl Sampled {
    /// The same files ran, so a test that has gone and one that has come in its place are the same.
    fn aligned(&mut self, mut again: Observed) -> Observed {
        let renames = pair_leftovers(&self.first.cases, &again.cases, |_| true);
        rename(&mut again.cases, &renames);
        self.renamed.extend(renames.into_values());
        again
    }
}

/// Part of a suite may miss a coverage threshold, so only a whole run is held to this.
fn check_exit(seen: &Observed, side: usize) -> Result<(), Judgement> {
    let has = |wanted: fn(Status) -> bool| seen.cases.values().any(|case| wanted(case.status));
    if seen.exit_code == 0 || has(Status::is_bad) || !has(|status| status == Status::Passed) {
        return Ok(());
    }
    let detail = format!(
        "The command reported no failure but exited {} {}.",
        seen.exit_code,
        side_phrase(side)
    );
    Err(Judgement::inconclusive(Reason::Crashed, detail).showing(&seen.tail))
}

/// Each with the result that has a message, if one has.
fn disagreements(first: &Cases, again: &Cases, is_part: bool) -> Vec<(String, Case)> {
    let mut found = Vec::new();
    for id in again
        .keys()
        .chain(first.keys().filter(|id| !is_part && !again.contains_key(*id)))
    {
        let pair = [first, again].map(|cases| cases.get(id));
        if pair[0].map(|case| case.status) != pair[1].map(|case| case.status) {
            found.extend(
                pair.into_iter()
                    .flatten()
                    .max_by_key(|case| case.message.len())
                    .map(|case| (id.clone(), case.clone())),
            );
        }
    }
    found
}

/// For each name that only `other` has, the one that only `reference` has at the same place in the same group.
pub fn pair_leftovers(reference: &Cases, other: &Cases, may_differ: impl Fn(&str) -> bool) -> BTreeMap<String, String> {
    let mut groups: BTreeMap<&str, [Vec<(usize, &String)>; 2]> = BTreeMap::new();
    for (id, case) in reference
        .iter()
        .filter(|(id, case)| !other.contains_key(*id) && !case.titles.is_empty() && may_differ(id))
    {
        groups.entry(&case.group).or_default()[0].push((case.place, id));
    }
    for (id, case) in other
        .iter()
        .filter(|(id, case)| !reference.contains_key(*id) && !case.titles.is_empty())
    {
        groups.entry(&case.group).or_default()[1].push((case.place, id));
    }
    let mut renames = BTreeMap::new();
    for [mut gone, mut come] in groups.into_values().filter(|[gone, come]| gone.len() == come.len()) {
        gone.sort();
        come.sort();
        renames.extend(
            come.into_iter()
                .zip(gone)
                .map(|((_, new), (_, old))| (new.clone(), old.clone())),
        );
    }
    renames
}

pub fn rename(cases: &mut Cases, renames: &BTreeMap<String, String>) {
    for (from, to) in renames {
        if let Some(case) = cases.remove(from) {
            cases.insert(to.clone(), case);
        }
    }
}

fn selection_of(watched: &BTreeSet<String>, sides: &[&Cases]) -> Option<Selection> {
    let wanted = sides
        .iter()
        .flat_map(|cases| watched.iter().filter_map(|id| cases.get(id)));
    let parts: Vec<_> = wanted.map(Subset::of_case).collect::<Option<_>>()?;
    (!parts.is_empty()).then(|| Selection::of(&parts, sides))
}
