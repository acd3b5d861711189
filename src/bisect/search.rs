//! Which state to test next. It knows nothing of checkpoints or commands.

use std::ops::Range;

use serde::Serialize;

use crate::error::Result;

/// How many states are tried in search of one that passes.
const MOST_PROBES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Good,
    Bad,
    Untestable,
}

/// Every state between the two was tested, and is untestable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Boundary {
    pub last_good: Option<usize>,
    pub first_bad: Option<usize>,
}

/// Tests both ends of `count` states, newest first, and then narrows. An end that contradicts its role stops the search.
pub fn search(count: usize, mut test: impl FnMut(usize) -> Result<Verdict>) -> Result<Boundary> {
    let mut verdicts: Vec<Option<Verdict>> = vec![None; count];
    let boundary = narrow(0..count, &mut verdicts, &mut test)?;
    if boundary.last_good.is_some() || verdicts[0] != Some(Verdict::Untestable) {
        return Ok(boundary);
    }
    // The project did not exist at first. It may have failed while it was being written, passed, and then broken.
    let born = boundary.first_bad.unwrap_or(count);
    for _ in 0..MOST_PROBES {
        let Some(index) = widest_middle(&verdicts[born..]).map(|offset| born + offset) else {
            break;
        };
        verdicts[index] = Some(test(index)?);
        if verdicts[index] == Some(Verdict::Good) {
            return narrow(index..count, &mut verdicts, &mut test);
        }
    }
    Ok(boundary)
}

fn narrow(
    states: Range<usize>,
    verdicts: &mut [Option<Verdict>],
    test: &mut impl FnMut(usize) -> Result<Verdict>,
) -> Result<Boundary> {
    loop {
        let first_bad = states.clone().find(|&index| verdicts[index] == Some(Verdict::Bad));
        let end = first_bad.unwrap_or(states.end);
        let last_good = (states.start..end).rfind(|&index| verdicts[index] == Some(Verdict::Good));
        let open = last_good.map_or(states.start, |good| good + 1)..end;
        let untested_end = [states.end - 1, states.start]
            .into_iter()
            .find(|end| open.contains(end) && verdicts[*end].is_none());
        let Some(index) = untested_end.or_else(|| Some(open.start + widest_middle(&verdicts[open])?)) else {
            return Ok(Boundary { last_good, first_bad });
        };
        verdicts[index] = Some(test(index)?);
    }
}

/// The middle of the longest untested stretch. Untestable states come in runs, so their neighbours are poor picks.
fn widest_middle(verdicts: &[Option<Verdict>]) -> Option<usize> {
    let mut next_start = 0;
    let stretches = verdicts.split(Option::is_some).map(|stretch| {
        let start = next_start;
        next_start += stretch.len() + 1;
        (stretch.len(), start)
    });
    stretches
        .max()
        .filter(|(length, _)| *length > 0)
        .map(|(length, start)| start + length / 2)
}

#[cfg(test)]
mod tests {
    use super::Verdict::*;
    use super::*;

    fn run(states: &[Verdict]) -> (Boundary, Vec<usize>) {
        let mut order = Vec::new();
        let boundary = search(states.len(), |index| {
            order.push(index);
            Ok(states[index])
        });
        (boundary.unwrap(), order)
    }

    #[test]
    fn every_break_is_found_in_both_ends_plus_log2_runs() {
        for count in 2..130_usize {
            for first_bad in 1..count {
                let states: Vec<_> = (0..count)
                    .map(|index| if index < first_bad { Good } else { Bad })
                    .collect();
                let (boundary, order) = run(&states);
                assert_eq!(
                    boundary,
                    Boundary {
                        last_good: Some(first_bad - 1),
                        first_bad: Some(first_bad)
                    }
                );
                assert_eq!(order[..2], [count - 1, 0]);
                assert!(order.len() <= 2 + (count - 1).next_power_of_two().ilog2() as usize);
            }
        }
    }

    #[test]
    fn an_end_that_contradicts_its_role_stops_the_search() {
        assert_eq!(
            run(&[Good, Bad, Good]),
            (
                Boundary {
                    last_good: Some(2),
                    first_bad: None
                },
                vec![2]
            )
        );
        assert_eq!(
            run(&[Bad, Good, Bad]),
            (
                Boundary {
                    last_good: None,
                    first_bad: Some(0)
                },
                vec![2, 0]
            )
        );
        assert_eq!(run(&[Untestable]), (Boundary::default(), vec![0]));
    }

    #[test]
    fn a_project_that_failed_while_it_was_being_written_still_has_its_break_found() {
        let states = [Untestable, Untestable, Bad, Bad, Bad, Bad, Good, Good, Bad, Bad];
        assert_eq!(
            run(&states).0,
            Boundary {
                last_good: Some(7),
                first_bad: Some(8)
            }
        );
    }

    #[test]
    fn untestable_states_widen_the_answer_but_never_falsify_it() {
        let mut random = fastrand::Rng::with_seed(125);
        for _ in 0..2000 {
            let count = random.usize(1..40);
            let broken_at = random.usize(..=count);
            let truth = |index| if index < broken_at { Good } else { Bad };
            let states: Vec<_> = (0..count)
                .map(|index| if random.u8(..3) == 0 { Untestable } else { truth(index) })
                .collect();
            let last_good = states.iter().rposition(|state| *state == Good);
            let first_bad = states.iter().position(|state| *state == Bad);
            assert_eq!(run(&states).0, Boundary { last_good, first_bad }, "{states:?}");
        }
    }
}
