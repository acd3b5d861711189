//! Says where a live request first departs from a recorded one, by naming parts and never by quoting them.

use std::sync::Arc;

use super::format::{Kind, Part};
use super::parts::LivePart;
use crate::json::Digest;

/// The sender of the notice that a background command has ended, which is tool output by another road.
const JOB_NOTICES: &str = "tool-jobs";
const MAX_DIFF_LINES: usize = 200;

pub struct Difference {
    pub recorded: Option<Arc<Part>>,
    pub live: Option<Arc<Part>>,
}

/// The differences in order, up to the first that shifts everything after it.
pub fn differences(recorded: &[Arc<Part>], live: &[Arc<LivePart>]) -> Vec<Difference> {
    let mut found = Vec::new();
    for at in 0..recorded.len().max(live.len()) {
        let (then, now) = (recorded.get(at), live.get(at));
        if let (Some(then), Some(now)) = (then, now)
            && now.takes_place_of(then)
        {
            if !now.matches(then) {
                found.push(Difference {
                    recorded: Some(then.clone()),
                    live: Some(now.part.clone()),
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
                live: now.map(|now| now.part.clone()),
            },
        });
        break;
    }
    found
}

impl Difference {
    pub fn is_tool_output(&self) -> bool {
        let both = self.recorded.as_ref().filter(|_| self.live.is_some());
        both.is_some_and(|part| part.kind == Kind::Result || (part.kind == Kind::Context && part.name == JOB_NOTICES))
    }

    pub fn digests(&self) -> [Option<Digest>; 2] {
        [&self.recorded, &self.live].map(|side| side.as_ref().map(|part| part.digest))
    }

    pub fn describe(&self) -> String {
        match (&self.recorded, &self.live) {
            (Some(part), Some(_)) => format!("{part} differs from the recording"),
            (Some(part), None) => format!("{part} is in the recording, and missing here"),
            (None, Some(part)) => format!("{part} is not in the recording"),
            (None, None) => unreachable!("a difference has a side"),
        }
    }

    /// A unified diff of the redacted texts, which both sides must have kept.
    pub fn show(&self) -> String {
        let text = |part: &Option<Arc<Part>>| {
            part.iter()
                .flat_map(|part| &part.text)
                .map(|text| format!("{text}\n"))
                .collect()
        };
        let (recorded, live): (String, String) = (text(&self.recorded), text(&self.live));
        if recorded == live {
            return "They differ only in what is redacted.".into();
        }
        let mut config = similar::TextDiff::configure();
        let diff = config
            .timeout(std::time::Duration::from_secs(2))
            .diff_lines(&recorded, &live);
        let unified = diff.unified_diff().header("recorded", "this run").to_string();
        let mut lines: Vec<&str> = unified.lines().collect();
        if lines.len() > MAX_DIFF_LINES {
            lines.truncate(MAX_DIFF_LINES);
            lines.push("(the rest is left out)");
        }
        lines.join("\n")
    }
}
