//! The events of `go test -json`.

use std::collections::HashMap;

use serde::Deserialize;

use super::launch::{Amendment, Launch};
use super::{Ending, Parsed, Runner};
use crate::error::Result;
use crate::proof::cases::{Case, Status, append_line};
use crate::proof::selection::Selection;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Event {
    action: String,
    #[serde(alias = "ImportPath")]
    package: String,
    test: Option<String>,
    #[serde(default)]
    output: String,
    failed_build: Option<String>,
}

#[derive(Default)]
pub struct Go {
    cases: Vec<Case>,
    /// The cases that have started and not ended, by package and name.
    running: HashMap<(String, String), usize>,
    /// What each package, or its build, has printed outside any test.
    printed: HashMap<String, String>,
    has_events: bool,
    /// The compiler's complaints, which are plain text before Go 1.24.
    complaints: String,
}

impl Runner for Go {
    /// Asks for events, and for a real run in place of a cached result, even where the shim is passed by.
    fn prepare(&mut self, launch: &mut Launch) -> Result<()> {
        launch.append_env("GOFLAGS", "-count=1");
        let mut add = vec!["-json".to_owned()];
        if let Some(names) = launch.selection.and_then(Selection::names_pattern)
            && !launch.mentions(&["-run"])
        {
            add.push(format!("-run={names}"));
        }
        // `-coverpkg` may have `./...` as its value.
        let packages: Option<Vec<_>> = launch
            .selection_for("go")
            .filter(|_| !launch.mentions(&["-coverpkg"]))
            .map(|selection| selection.groups_of("go").into_iter().map(str::to_owned).collect());
        let other_subcommands = &["run", "build", "tool", "vet", "list", "generate", "help"];
        launch.amend(&Amendment {
            program: "go",
            subcommands: &["test"],
            other_subcommands,
            drop: &["-failfast"],
            replace: packages.as_deref().map(|packages| ("./...", packages)),
            add: &add,
        })
    }

    fn tests_held(&self) -> usize {
        self.cases.len() + self.printed.len()
    }

    fn finish(&mut self, ending: &Ending) -> Vec<Parsed> {
        if !self.has_events && self.cases.is_empty() && !ending.words.runs("go", "test") {
            return Vec::new();
        }
        vec![Parsed::of("go", std::mem::take(&mut self.cases))]
    }

    fn read_line(&mut self, line: &str) {
        if !line.starts_with(r#"{"Time":"#) && !line.starts_with(r#"{"ImportPath":"#) {
            return self.read_text(line);
        }
        let Ok(event) = serde_json::from_str::<Event>(line) else {
            return;
        };
        self.has_events = true;
        let Some(name) = event.test.clone() else {
            return self.read_package(event);
        };
        let key = (event.package.clone(), name.clone());
        let status = match event.action.as_str() {
            "run" => {
                self.running.insert(key, self.cases.len());
                let titles = name.split('/').map(str::to_owned).collect();
                // It keeps this status if the binary dies before the test ends.
                return self.cases.push(Case::new(event.package, titles, Status::Error));
            }
            "output" if !event.output.starts_with("=== ") => {
                return self
                    .running
                    .get(&key)
                    .map_or((), |&at| append_line(&mut self.cases[at].message, &event.output));
            }
            "pass" => Status::Passed,
            "fail" => Status::Failed,
            "skip" => Status::Skipped,
            _ => return,
        };
        if let Some(case) = self.running.remove(&key).map(|at| &mut self.cases[at]) {
            case.status = status;
            if status != Status::Failed {
                case.message = String::new();
            }
        }
    }
}

impl Go {
    fn read_text(&mut self, line: &str) {
        let failed = line.strip_prefix("FAIL\t").and_then(|rest| rest.split_once(' '));
        if let Some((package, "[build failed]" | "[setup failed]")) = failed {
            self.cases.push(Case::error(package, &self.complaints));
        } else if !self.complaints.is_empty() || line.starts_with("# ") {
            append_line(&mut self.complaints, line);
        }
    }

    fn read_package(&mut self, event: Event) {
        match event.action.as_str() {
            "output" | "build-output" => append_line(self.printed.entry(event.package).or_default(), &event.output),
            "fail"
                if !self
                    .cases
                    .iter()
                    .any(|case| case.group == event.package && case.status.is_bad()) =>
            {
                let message = self
                    .printed
                    .get(event.failed_build.as_ref().unwrap_or(&event.package))
                    .cloned()
                    .unwrap_or_default();
                self.cases.push(Case::error(event.package, message));
            }
            _ => {}
        }
    }
}
