//! The events that our hook takes from node:test, and the JSON report that jest and vitest share.

use serde::Deserialize;

use super::{Case, Parsed, Status};

#[derive(Deserialize)]
struct Event {
    file: Option<String>,
    #[serde(default)]
    titles: Vec<String>,
    /// Absent from the record that says that the runner started.
    status: Option<Status>,
    #[serde(default)]
    message: String,
}

pub fn read_events(text: &str) -> Parsed {
    let events: Result<Vec<Event>, _> = text.lines().map(serde_json::from_str).collect();
    let Some(events) = events.ok().filter(|events| !events.is_empty()) else {
        return unreadable();
    };
    let case = |Event {
                    file,
                    titles,
                    status,
                    message,
                }| {
        Some(Case {
            group: file.clone().unwrap_or_default(),
            titles,
            file,
            status: status?,
            message,
        })
    };
    Parsed {
        cases: events.into_iter().filter_map(case).collect(),
        gap: None,
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    test_results: Vec<File>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    name: String,
    status: String,
    message: Option<String>,
    assertion_results: Vec<Assertion>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Assertion {
    ancestor_titles: Vec<String>,
    title: String,
    status: String,
    failure_messages: Option<Vec<String>>,
    invocations: Option<u32>,
    /// Marked as expected to fail.
    failing: bool,
}

pub fn read_json(text: &str) -> Parsed {
    let Ok(report) = serde_json::from_str::<Report>(text) else {
        return unreadable();
    };
    let mut cases = Vec::new();
    for file in report.test_results {
        let case = |titles, status, message| Case {
            group: file.name.clone(),
            file: Some(file.name.clone()),
            titles,
            status,
            message,
        };
        if file.status == "failed" && file.assertion_results.iter().all(|test| test.status != "failed") {
            cases.push(case(Vec::new(), Status::Error, file.message.unwrap_or_default()));
        }
        for test in file.assertion_results {
            let message = test.failure_messages.unwrap_or_default().join("\n");
            let status = match test.status.as_str() {
                "failed" => Status::Failed,
                "passed" if test.failing => Status::Skipped,
                "passed" if !message.is_empty() || test.invocations > Some(1) => Status::Flaky,
                "passed" => Status::Passed,
                _ => Status::Skipped,
            };
            let is_ours = |line: &&str| {
                !(line.trim_start().starts_with("at ") && (line.contains("node_modules") || line.contains("node:")))
            };
            let message = message.lines().filter(is_ours).collect::<Vec<_>>().join("\n");
            cases.push(case(
                test.ancestor_titles.into_iter().chain([test.title]).collect(),
                status,
                message,
            ));
        }
    }
    Parsed { cases, gap: None }
}

fn unreadable() -> Parsed {
    Parsed {
        gap: Some("the runner ended without a readable report".into()),
        ..Parsed::default()
    }
}
