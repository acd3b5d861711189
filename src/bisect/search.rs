//! Which state to test next. It knows nothing of checkpoints or commands.

use serde::Serialize;

use crate::error::Result;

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
    let mut tested = vec![false; count];
    let mut boundary = Boundary::default();
    let mut ends = vec![0, count - 1];
    loop {
        let open = boundary.last_good.map_or(0, |good| good + 1)..boundary.first_bad.unwrap_or(count);
        ends.retain(|end| open.contains(end) && !tested[*end]);
        let Some(index) = ends.pop().or_else(|| Some(open.start + widest_middle(&tested[open])?)) else {
            return Ok(boundary);
        };
        tested[index] = true;
        match test(index)? {
            Verdict::Good => boundary.last_good = Some(index),
            Verdict::Bad => boundary.first_bad = Some(index),
            Verdict::Untestable => {}
        }
    }
}

/// The middle of the longest untested stretch. Untestable states come in runs, so their neighbours are poor picks.
fn widest_middle(tested: &[bool]) -> Option<usize> {
    let mut next_start = 0;
    let stretches = tested.split(|done| *done).map(|stretch| {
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
