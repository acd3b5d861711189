//! The text of `cargo test`. Test names repeat across binaries, whose names are on stderr, so the stream is merged.

use std::fs;
use std::path::Path;

use serde_json::json;

use super::{Case, Parsed, Status, append_line};
use crate::error::{IoContext, Result};
use crate::proof::command_line::is_program;

const SPOILING_FLAGS: [&str; 9] = [
    "-q",
    "--quiet",
    "-v",
    "-vv",
    "--verbose",
    "--color=always",
    "--nocapture",
    "--no-capture",
    "--show-output",
];

/// Runs every binary even after a failure, and drops the flags that would hide or break the result lines.
pub fn amend(argv: &mut Vec<String>) {
    let at = 1 + usize::from(argv.get(1).is_some_and(|word| word.starts_with('+')));
    let subcommand = argv.iter().skip(at).find(|word| !word.starts_with('-'));
    if !is_cargo(argv) || !matches!(subcommand.map(String::as_str), Some("test" | "t")) {
        return;
    }
    argv.retain(|word| !SPOILING_FLAGS.contains(&word.as_str()) && word != "--no-fail-fast");
    let at = argv.iter().position(|word| word == "--").unwrap_or(argv.len());
    argv.insert(at, "--no-fail-fast".into());
}

fn is_cargo(argv: &[String]) -> bool {
    argv.first().is_some_and(|program| is_program(program, "cargo"))
}

/// Has `cargo nextest run` leave a JUnit file in `reports`, unless the project names a place for one.
pub fn amend_nextest(argv: &mut Vec<String>, reports: &Path) -> Result<()> {
    let Some(at) = argv
        .windows(2)
        .position(|pair| pair == ["nextest", "run"])
        .filter(|_| is_cargo(argv))
    else {
        return Ok(());
    };
    let (settings, junit) = (
        reports.join("nextest.toml"),
        json!(reports.join("junit.nextest").to_string_lossy()),
    );
    argv.insert(at + 2, format!("--tool-config-file=retake:{}", settings.display()));
    fs::write(
        &settings,
        format!("[profile.default]\nfail-fast = false\njunit.path = {junit}\n"),
    )
    .at("write", &settings)
}

#[derive(Default)]
pub struct Reader {
    /// The paths of the binaries that ran.
    pub binaries: Vec<String>,
    parsed: Parsed,
    group: String,
    /// Of the binary that is running: where its cases start, and how many it announced.
    open: Option<(usize, usize)>,
    has_run: bool,
    /// The case whose captured output is being printed.
    quoting: Option<usize>,
    /// What the compiler has said since its first error.
    errors: String,
    pub build_failed: bool,
}

impl Reader {
    pub fn read(&mut self, line: &str) {
        let status = line.trim_start();
        if let Some(what) = status
            .strip_prefix("Running ")
            .and_then(|rest| rest.strip_suffix(')'))
            .filter(|_| line.starts_with("     R"))
        {
            let Some((source, binary)) = what.split_once(" (") else {
                return;
            };
            let name = Path::new(binary).file_stem().unwrap_or_default().to_string_lossy();
            self.enter(format!(
                "{} ({})",
                source.trim_start_matches("unittests "),
                name.rsplit_once('-').map_or(&*name, |(name, _)| name)
            ));
            self.binaries.push(binary.to_owned());
        } else if let Some(name) = line.strip_prefix("   Doc-tests ") {
            self.enter(format!("doc-tests ({name})"));
        } else if let Some((first, announced)) = self.open {
            self.read_within(line, first, announced);
        } else if let Some(count) = announcement(line).filter(|_| !self.group.is_empty()) {
            (self.open, self.has_run) = (Some((self.parsed.cases.len(), count)), true);
        } else if !self.errors.is_empty() || line.starts_with("error") {
            self.build_failed |= line.starts_with("error: could not compile");
            append_line(&mut self.errors, line);
        }
    }

    fn enter(&mut self, group: String) {
        self.abandon();
        self.group = group;
    }

    /// A binary that stops before its summary has exited or crashed in the middle of a test.
    fn abandon(&mut self) {
        if self.open.take().is_some() {
            self.parsed.gap = Some(format!("{} ended before its summary", self.group));
        }
    }

    fn read_within(&mut self, line: &str, first: usize, announced: usize) {
        let cases = &mut self.parsed.cases;
        if line.starts_with("test result: ") {
            if cases.len() - first != announced {
                self.parsed.gap = Some(format!(
                    "{} announced {announced} tests and reported {}",
                    self.group,
                    cases.len() - first
                ));
            }
            (self.open, self.quoting) = (None, None);
        } else if let Some(name) = line
            .strip_prefix("---- ")
            .and_then(|rest| rest.strip_suffix(" stdout ----"))
        {
            let title = title(name);
            let is_next =
                |case: &Case| case.titles[0] == title && case.status == Status::Failed && case.message.is_empty();
            self.quoting = cases[first..].iter().position(is_next).map(|at| first + at);
        } else if let Some(at) = self.quoting {
            if line == "failures:" {
                self.quoting = None
            } else {
                append_line(&mut cases[at].message, line)
            }
        } else if let Some((name, outcome)) = line.strip_prefix("test ").and_then(|rest| rest.split_once(" ... ")) {
            let status = match outcome {
                "ok" => Status::Passed,
                _ if outcome.starts_with("FAILED") => Status::Failed,
                _ if outcome.starts_with("ignored") => Status::Skipped,
                _ => return,
            };
            let file = name
                .split_once(" - ")
                .filter(|_| self.group.starts_with("doc-tests"))
                .map(|(file, _)| file.to_owned());
            if cases.len() - first <= announced {
                cases.push(Case {
                    group: self.group.clone(),
                    titles: vec![title(name)],
                    file,
                    status,
                    message: String::new(),
                });
            }
        }
    }

    /// `None` if the command neither named `cargo test` nor behaved like it.
    pub fn finish(mut self, is_named: bool) -> Option<Parsed> {
        self.abandon();
        if !self.has_run && !is_named {
            return None;
        }
        if self.build_failed || (!self.has_run && !self.errors.is_empty()) {
            self.parsed.cases.push(Case {
                group: "cargo build".into(),
                titles: Vec::new(),
                file: None,
                status: Status::Error,
                message: self.errors,
            });
        } else if !self.has_run {
            self.parsed.gap = Some("cargo named no test binary; it must run without --quiet or --verbose".into());
        }
        Some(self.parsed)
    }
}

fn announcement(line: &str) -> Option<usize> {
    let (count, noun) = line.strip_prefix("running ")?.split_once(' ')?;
    matches!(noun, "test" | "tests").then(|| count.parse().ok())?
}

/// A doctest's line number moves with any edit above it.
fn title(name: &str) -> String {
    name.trim_end_matches(" - should panic")
        .split(" (line ")
        .next()
        .unwrap_or(name)
        .to_owned()
}
