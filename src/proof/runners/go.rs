//! The events of `go test -json`.

use std::collections::HashMap;

use serde::Deserialize;

use super::{Case, Parsed, Status, append_line};
use crate::process::Environment;
use crate::proof::command_line::{CommandLine, is_program};

/// Asks for events, and for a real run in place of a cached result.
pub fn amend(argv: &mut Vec<String>, words: &CommandLine, env: &mut Environment) {
    if matches!(&argv[..], [program, subcommand, ..] if is_program(program, "go") && subcommand == "test") {
        // `-C` must stay first.
        let at = if argv.get(2).is_some_and(|flag| flag == "-C") {
            argv.len().min(4)
        } else {
            2
        };
        argv.splice(at..at, ["-json".into(), "-count=1".into()]);
    } else if words.runs("go", "test") {
        // A last resort, since it also reaches any go command that a test starts.
        env.entry("GOFLAGS".into()).or_default().push(" -json -count=1");
    }
}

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
pub struct Reader {
    cases: Vec<Case>,
    /// The cases that have started and not ended, by package and name.
    running: HashMap<(String, String), usize>,
    /// What each package, or its build, has printed outside any test.
    printed: HashMap<String, String>,
    has_events: bool,
    /// The compiler's complaints, which are plain text before Go 1.24.
    complaints: String,
}

impl Reader {
    pub fn read(&mut self, line: &str) {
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
                return self.cases.push(Case {
                    group: event.package,
                    titles,
                    file: None,
                    status: Status::Error,
                    message: String::new(),
                });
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

    fn read_text(&mut self, line: &str) {
        let failed = line.strip_prefix("FAIL\t").and_then(|rest| rest.split_once(' '));
        if let Some((package, "[build failed]" | "[setup failed]")) = failed {
            let (group, message) = (package.to_owned(), self.complaints.clone());
            self.cases.push(Case {
                group,
                titles: Vec::new(),
                file: None,
                status: Status::Error,
                message,
            });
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
                self.cases.push(Case {
                    group: event.package,
                    titles: Vec::new(),
                    file: None,
                    status: Status::Error,
                    message,
                });
            }
            _ => {}
        }
    }

    /// `None` if the command neither named `go test` nor behaved like it.
    pub fn finish(self, is_named: bool) -> Option<Parsed> {
        (self.has_events || is_named).then_some(Parsed {
            cases: self.cases,
            gap: None,
        })
    }
}
