//! The JSON report that jest and vitest share.

use serde::Deserialize;

use super::Parsed;
use crate::proof::cases::{Case, Status};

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

pub fn read(runner: &'static str, text: &str) -> Parsed {
    let Ok(report) = serde_json::from_str::<Report>(text) else {
        return Parsed::unreadable(runner);
    };
    let mut cases = Vec::new();
    for File {
        name,
        status,
        message,
        assertion_results,
    } in report.test_results
    {
        let case = |titles, status, message, place| Case {
            file: Some(name.clone()),
            message,
            place,
            ..Case::new(&name, titles, status)
        };
        // Jest's message for a file also repeats the failures of its tests.
        let message = message.unwrap_or_default();
        let own_error = if runner == "jest" {
            message.find("Test suite failed to run")
        } else {
            Some(0).filter(|_| !message.is_empty())
        };
        let has_failed_test = assertion_results.iter().any(|test| test.status == "failed");
        if status == "failed" && (own_error.is_some() || !has_failed_test) {
            cases.push(case(
                Vec::new(),
                Status::Error,
                message[own_error.unwrap_or(0)..].to_owned(),
                0,
            ));
        }
        for (place, test) in assertion_results.into_iter().enumerate() {
            let message = test.failure_messages.unwrap_or_default().join("\n");
            let status = match test.status.as_str() {
                "failed" => Status::Failed,
                "passed" if test.failing => Status::Skipped,
                "passed" if !message.is_empty() || test.invocations > Some(1) => Status::Flaky,
                "passed" => Status::Passed,
                _ => Status::Skipped,
            };
            let is_runners_frame = |line: &&str| {
                line.trim_start().starts_with("at ") && (line.contains("node_modules") || line.contains("node:"))
            };
            let message = message
                .lines()
                .filter(|line| !is_runners_frame(line))
                .collect::<Vec<_>>()
                .join("\n");
            cases.push(case(
                test.ancestor_titles.into_iter().chain([test.title]).collect(),
                status,
                message,
                place,
            ));
        }
    }
    Parsed::of(runner, cases)
}
