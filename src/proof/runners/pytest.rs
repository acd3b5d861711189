//! pytest, through a JUnit file.

use std::collections::HashMap;

use super::launch::Launch;
use super::{Ending, Parsed, Runner, junit};
use crate::error::Result;
use crate::proof::cases::{Case, Status};
use crate::wording::shell_line;

/// One variable holds at most 128 KiB on Linux, and 32 KiB on Windows.
const MOST_OPTION_BYTES: usize = 24 << 10;

pub struct Pytest;

impl Runner for Pytest {
    fn prepare(&mut self, launch: &mut Launch) -> Result<()> {
        // pytest expands the variable, and the hook gives each process a file of its own.
        launch
            .env
            .insert("RETAKE_JUNIT".into(), launch.reports.join("pytest.xml").into());
        launch.append_env(
            "PYTEST_ADDOPTS",
            "--junitxml=$RETAKE_JUNIT -o junit_family=xunit1 --continue-on-collection-errors --maxfail=0",
        );
        let others = launch.selection.iter().flat_map(|selection| &selection.other_files);
        let ignored: Vec<_> = others
            .filter(|file| file.ends_with(".py"))
            .map(|file| format!("--ignore={file}"))
            .collect();
        let ignored = shell_line(&ignored);
        if ignored.len() <= MOST_OPTION_BYTES {
            launch.append_env("PYTEST_ADDOPTS", &ignored);
        }
        launch.add_hook("pytest_hook.py", include_str!("hooks/pytest_hook.py"))
    }

    fn finish(&mut self, ending: &Ending) -> Vec<Parsed> {
        let mut reports = ending.reports("xml");
        if reports.is_empty() && ending.words.names("pytest") {
            // The command names a file of its own.
            reports.extend(ending.junit_files.iter().map(|(_, text)| text.clone()));
            if reports.is_empty() && ending.found.is_empty() {
                return vec![Parsed::unreadable("pytest")];
            }
        }
        reports.iter().map(|text| read(text)).collect()
    }
}

/// pytest lists a test once for each try, and again for an error in its teardown.
fn read(text: &str) -> Parsed {
    let mut parsed = junit::read("pytest", text);
    let mut places = HashMap::new();
    for case in std::mem::take(&mut parsed.cases) {
        let at = *places
            .entry((case.group.clone(), case.titles.clone()))
            .or_insert(parsed.cases.len());
        match parsed.cases.get_mut(at) {
            None => parsed.cases.push(case),
            Some(earlier) if case.status == Status::Passed => {
                *earlier = Case {
                    status: Status::Flaky,
                    ..case
                }
            }
            Some(earlier) => *earlier = case,
        }
    }
    parsed
}
