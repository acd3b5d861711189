//! The text of CTest.

use std::sync::LazyLock;

use regex::Regex;

use super::launch::{Amendment, Launch};
use super::{Ending, Parsed, Runner};
use crate::error::Result;
use crate::proof::cases::{Case, Status};
use crate::proof::pattern;
use crate::proof::selection::Selection;

static RESULT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u)^ *\d+/\d+ Test +#\d+: (?u:(.+?)) \.+ *(?:\*\*\*)?((?u:[A-Z].*?)) +[\d.]+ sec$"));

#[derive(Default)]
pub struct Ctest {
    cases: Vec<Case>,
    /// The output of the last case is being printed.
    is_quoting: bool,
    awaits_summary: bool,
}

impl Runner for Ctest {
    fn prepare(&mut self, launch: &mut Launch) -> Result<()> {
        launch.env.insert("CTEST_OUTPUT_ON_FAILURE".into(), "1".into());
        let names = launch.selection_for("ctest").and_then(Selection::names_pattern);
        let add = names.map_or(Vec::new(), |names| vec!["-R".into(), names]);
        launch.amend(&Amendment {
            program: "ctest",
            drop: &["-Q", "--quiet", "--stop-on-failure"],
            add: &add,
            ..Amendment::default()
        })
    }

    fn read_line(&mut self, line: &str) {
        if let Some(found) = RESULT.captures(line) {
            let status = match &found[2] {
                "Passed" => Status::Passed,
                "Skipped" | "Not Run (Disabled)" => Status::Skipped,
                "Not Run" => Status::Error,
                _ => Status::Failed,
            };
            let mut case = Case::new("", vec![found[1].to_owned()], status);
            case.add_line(if status.is_bad() { &found[2] } else { "" });
            self.cases.push(case);
            (self.is_quoting, self.awaits_summary) = (status.is_bad(), true);
        } else if line.contains("% tests passed") {
            (self.is_quoting, self.awaits_summary) = (false, false);
        } else if line.trim_start().starts_with("Start ") {
            self.is_quoting = false;
        } else if let Some(case) = self.cases.last_mut().filter(|_| self.is_quoting) {
            case.add_line(line);
        }
    }

    fn tests_held(&self) -> usize {
        self.cases.len()
    }

    fn finish(&mut self, ending: &Ending) -> Vec<Parsed> {
        if self.cases.is_empty() && !ending.words.names("ctest") {
            return Vec::new();
        }
        let gap = self.awaits_summary.then(|| "ctest ended before its summary".into());
        vec![Parsed {
            gap,
            ..Parsed::of("ctest", std::mem::take(&mut self.cases))
        }]
    }
}
