//! The lines of JSON that our hooks write from inside a runner.

use serde::Deserialize;

use super::Parsed;
use crate::proof::cases::{Case, Status};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Event {
    /// Default: the file.
    group: Option<String>,
    file: Option<String>,
    titles: Vec<String>,
    /// Absent from the records that say that the runner has started or ended.
    status: Option<Status>,
    message: String,
    /// A report that starts with this is complete only if it has `end` too.
    start: bool,
    end: bool,
}

pub fn read(runner: &'static str, text: &str) -> Parsed {
    let events: Vec<Event> = text
        .lines()
        .map(serde_json::from_str)
        .collect::<Result<_, _>>()
        .unwrap_or_default();
    if events
        .first()
        .is_none_or(|first| first.start && !events.iter().any(|event| event.end))
    {
        return Parsed::unreadable(runner);
    }
    let case = |(
        place,
        Event {
            group,
            file,
            titles,
            status,
            message,
            ..
        },
    )| {
        let case = Case::new(group.or(file.clone()).unwrap_or_default(), titles, status?);
        Some(Case {
            file,
            message,
            place,
            ..case
        })
    };
    Parsed::of(runner, events.into_iter().enumerate().filter_map(case).collect())
}
