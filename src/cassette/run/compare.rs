//! Says where a live request first departs from a recorded one, by naming parts and never by quoting them.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use super::format::{Kind, Part};
use super::parts::{ERROR, LivePart};
use crate::json::Digest;

/// The sender of the notice that a background command has ended, which is tool output by another road.
const JOB_NOTICES: &str = "tool-jobs";

pub struct Difference {
    pub recorded: Option<Arc<Part>>,
    pub live: Option<Arc<LivePart>>,
}

/// The differences in order, up to the first that shifts everything after it.
pub fn differences(
    recorded: &[Arc<Part>],
    live: &[Arc<LivePart>],
    is_same: &mut impl FnMut(&Part, &LivePart) -> bool,
) -> Vec<Difference> {
    let mut found = Vec::new();
    for at in 0..recorded.len().max(live.len()) {
        let (then, now) = (recorded.get(at), live.get(at));
        if let (Some(then), Some(now)) = (then, now)
            && now.takes_place_of(then)
        {
            if !is_same(then, now) {
                found.push(Difference {
                    recorded: Some(then.clone()),
                    live: Some(now.clone()),
                });
            }
            continue;
        }
        let was_recorded = |now: &LivePart| {
            recorded[at.min(recorded.len())..]
                .iter()
                .any(|it| now.takes_place_of(it))
        };
        let comes_later = |then: &Part| live[at.min(live.len())..].iter().any(|it| it.takes_place_of(then));
        found.push(match (then, now) {
            (Some(then), now) if !comes_later(then) || now.is_some_and(|now| was_recorded(now)) => Difference {
                recorded: Some(then.clone()),
                live: None,
            },
            (_, now) => Difference {
                recorded: None,
                live: now.cloned(),
            },
        });
        break;
    }
    found
}

/// Pairs each live part with the recorded one whose place it takes, whatever was added, removed or moved around them.
pub fn pair_up(recorded: &[Arc<Part>], live: &[Arc<LivePart>]) -> Vec<Difference> {
    let mut places: HashMap<_, VecDeque<usize>> = HashMap::new();
    for (at, part) in recorded.iter().enumerate() {
        places
            .entry((part.kind, &part.name, &part.call))
            .or_default()
            .push_back(at);
    }
    let mut unpaired = Vec::from_iter(recorded.iter().cloned().map(Some));
    let mut pairs = Vec::new();
    for now in live {
        let place = places.get_mut(&(now.part.kind, &now.part.name, &now.part.call));
        pairs.push(Difference {
            recorded: place.and_then(VecDeque::pop_front).and_then(|at| unpaired[at].take()),
            live: Some(now.clone()),
        });
    }
    pairs.extend(unpaired.into_iter().flatten().map(|then| Difference {
        recorded: Some(then),
        live: None,
    }));
    pairs
}

impl Difference {
    pub fn both(&self) -> Option<(&Part, &LivePart)> {
        Some((self.recorded.as_deref()?, self.live.as_deref()?))
    }

    /// This run's, or else the one that it lacks.
    pub fn part(&self) -> &Part {
        let live = self.live.as_ref().map(|live| &live.part);
        live.or(self.recorded.as_ref()).expect("a difference has a side")
    }

    /// Whether a tool call fails that did not, as far as the recording says.
    pub fn is_new_failure(&self) -> bool {
        let failed = |part: &Part| part.failed || part.text.as_ref().is_some_and(|text| text.starts_with(ERROR));
        self.both().is_some_and(|(then, now)| now.part.failed && !failed(then))
    }

    pub fn is_tool_output(&self) -> bool {
        let both = self.recorded.as_ref().filter(|_| self.live.is_some());
        both.is_some_and(|part| part.kind == Kind::Result || (part.kind == Kind::Context && part.name == JOB_NOTICES))
    }

    pub fn digests(&self) -> [Option<Digest>; 2] {
        [
            self.recorded.as_ref().map(|part| part.digest),
            self.live.as_ref().map(|live| live.part.digest),
        ]
    }

    pub fn describe(&self) -> String {
        match (&self.recorded, &self.live) {
            (Some(part), Some(_)) => format!("{part} differs from the recording"),
            (Some(part), None) => format!("{part} is in the recording, and missing here"),
            (None, Some(live)) => format!("{} is not in the recording", live.part),
            (None, None) => unreachable!("a difference has a side"),
        }
    }
}
