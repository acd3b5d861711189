//! The text of `cargo test`. Test names repeat across binaries, whose names are on stderr, so the stream is merged.

use std::collections::BTreeSet;
use std::path::Path;

use super::launch::{Amendment, Launch};
use super::{Ending, Parsed, Runner};
use crate::error::Result;
use crate::proof::cases::{Case, Status, append_line, is_crash};
use crate::proof::command_line::is_program;
use crate::proof::selection::{CargoTarget, Selection};

/// They would hide or break the result lines.
const SPOILING_FLAGS: [&str; 10] = [
    "-q",
    "--quiet",
    "-v",
    "-vv",
    "--verbose",
    "--color=always",
    "--nocapture",
    "--no-capture",
    "--show-output",
    "--no-fail-fast",
];

/// The options of `cargo test` and of its binaries that a separate value follows.
const VALUED_OPTIONS: &str = "-p --package -F --features --test --bin --example --bench --exclude --target --target-dir \
    --manifest-path --profile -j --jobs --config --color --test-threads --skip -Z";

#[derive(Default)]
pub struct Cargo {
    parsed: Parsed,
    group: String,
    /// Of the binary that is running: where its cases start, and how many it announced.
    open: Option<(usize, usize)>,
    has_run: bool,
    /// The results have all been printed, and the failures follow.
    is_listing_failures: bool,
    /// The case whose captured output is being printed.
    quoting: Option<usize>,
    /// What the compiler has said since its first error.
    errors: String,
    build_failed: bool,
    /// What the running binary has printed besides its results, which tells of a crash.
    other_lines: String,
}

impl Runner for Cargo {
    fn prepare(&mut self, launch: &mut Launch) -> Result<()> {
        let is_direct = is_program(&launch.argv[0], "cargo") && launch.words.runs("cargo", "test");
        let can_filter = is_direct && !has_filter(launch.argv);
        let mut add = vec!["--no-fail-fast".to_owned()];
        // Cargo refuses any other target beside `--doc`, and one that it is given twice.
        if !launch.mentions(&["--doc", "--lib", "--bins"]) {
            add.extend(launch.selection.and_then(target_flags).unwrap_or_default());
        }
        launch.amend(&Amendment {
            program: "cargo",
            subcommands: &["test", "t"],
            other_subcommands: &["run", "r", "build", "b", "check", "bench", "clippy", "nextest", "xtask"],
            drop: &SPOILING_FLAGS,
            add: &add,
            ..Amendment::default()
        })?;
        if let Some(selection) = launch
            .selection
            .filter(|selection| can_filter && !selection.names.is_empty())
        {
            if !launch.argv.iter().any(|word| word == "--") {
                launch.argv.push("--".into());
            }
            // rustdoc splits a filter at spaces, so a doctest is selected by its file.
            launch.argv.extend(
                selection
                    .names
                    .iter()
                    .filter_map(|name| name.split(' ').next())
                    .map(str::to_owned),
            );
        }
        Ok(())
    }

    fn read_line(&mut self, line: &str) {
        if let Some(what) = line
            .strip_prefix("     Running ")
            .and_then(|rest| rest.strip_suffix(')'))
        {
            let Some((source, binary)) = what.split_once(" (") else {
                return;
            };
            let name = Path::new(binary).file_stem().unwrap_or_default().to_string_lossy();
            let name = name.rsplit_once('-').map_or(&*name, |(name, _)| name);
            self.enter(format!("{} ({name})", source.trim_start_matches("unittests ")));
            self.parsed.binaries.push(binary.to_owned());
        } else if let Some(name) = line.strip_prefix("   Doc-tests ") {
            self.enter(format!("doc-tests ({name})"));
        } else if let Some((first, announced)) = self.open {
            self.read_within(line, first, announced);
        } else if let Some(count) = announcement(line).filter(|_| !self.group.is_empty()) {
            (self.open, self.has_run) = (Some((self.parsed.cases.len(), count)), true);
        } else if line.starts_with("error: test failed")
            && !self
                .parsed
                .cases
                .iter()
                .any(|case| case.group == self.group && case.status.is_bad())
        {
            // A target with a harness of its own, or one that failed after its tests had passed.
            self.parsed.cases.push(Case::error(&self.group, line));
            self.has_run = true;
        } else if !self.errors.is_empty() || line.starts_with("error") {
            self.build_failed |= line.starts_with("error: could not compile");
            append_line(&mut self.errors, line);
        }
    }

    fn tests_held(&self) -> usize {
        self.parsed.cases.len()
    }

    fn finish(&mut self, ending: &Ending) -> Vec<Parsed> {
        self.abandon();
        let is_named = ending.words.runs("cargo", "test") && !ending.has_failure();
        if !self.has_run && !is_named && !self.build_failed {
            return Vec::new();
        }
        let mut parsed = std::mem::take(&mut self.parsed);
        if self.build_failed || (!self.has_run && !self.errors.is_empty()) {
            parsed
                .cases
                .push(Case::error("cargo build", std::mem::take(&mut self.errors)));
        } else if !self.has_run {
            parsed.gap = Some("cargo named no test binary; it must run without --quiet or --verbose".into());
        }
        vec![Parsed {
            runner: "cargo",
            ..parsed
        }]
    }
}

impl Cargo {
    fn enter(&mut self, group: String) {
        self.abandon();
        self.group = group;
        self.other_lines.clear();
    }

    /// A binary that stops before its summary has exited or crashed in the middle of a test.
    fn abandon(&mut self) {
        if self.open.take().is_some() {
            self.parsed.gap = Some(format!("{} ended before its summary", self.group));
        }
        (self.is_listing_failures, self.quoting) = (false, None);
    }

    /// A child process can write into a result line, so failures are taken from the list, and checked by the summary.
    fn read_within(&mut self, line: &str, first: usize, announced: usize) {
        if line.contains("process didn't exit successfully") && is_crash(line) && !self.is_listing_failures {
            // Which other tests had ended by then is chance.
            self.parsed.cases.truncate(first);
            let signal = line.rfind("(signal: ").map_or(line, |at| &line[at..]);
            self.parsed.cases.push(Case::error(
                &self.group,
                format!(
                    "{}The test binary crashed {signal}",
                    std::mem::take(&mut self.other_lines)
                ),
            ));
            self.open = None;
            return;
        }
        if !line.is_empty() && !line.starts_with("test ") && !line.starts_with("error: ") && line != "Caused by:" {
            append_line(&mut self.other_lines, line);
        }
        let cases = &mut self.parsed.cases[first..];
        let named = |name: &str| {
            let (title, place) = title_and_line(name);
            cases
                .iter()
                .position(|case| case.titles[0] == title && case.place == place)
        };
        if let Some(summary) = line.strip_prefix("test result: ").filter(|_| self.quoting.is_none()) {
            let count = |status| cases.iter().filter(|case| case.status == status).count();
            let counts = format!(
                " {} passed; {} failed; {} ignored;",
                count(Status::Passed),
                count(Status::Failed),
                count(Status::Skipped)
            );
            if cases.len() != announced || !summary.contains(&counts) {
                self.parsed.gap = Some(format!(
                    "{} announced {announced} tests and reported {}",
                    self.group,
                    cases.len()
                ));
            }
            (self.open, self.is_listing_failures) = (None, false);
        } else if line == "failures:" {
            (self.is_listing_failures, self.quoting) = (true, None);
        } else if !self.is_listing_failures {
            for (at, _) in line.match_indices(" ... ") {
                self.read_result(&line[..at], &line[at + " ... ".len()..]);
            }
        } else if let Some(name) = line
            .strip_prefix("---- ")
            .and_then(|rest| rest.strip_suffix(" stdout ----"))
        {
            self.quoting = named(name);
        } else if let Some(at) = self.quoting {
            cases[at].add_line(line);
        } else if let Some(at) = line.strip_prefix("    ").and_then(named) {
            cases[at].status = Status::Failed;
        }
    }

    fn read_result(&mut self, head: &str, outcome: &str) {
        let is_doctest = self.group.starts_with("doc-tests");
        let head = head.trim_end_matches(" - should panic");
        // A name holds no space, unless it is a doctest's. So the first `test ` that fits is the runner's.
        let mut names = head.match_indices("test ").map(|(at, _)| &head[at + "test ".len()..]);
        let Some(name) = names
            .find(|name| is_doctest || !name.contains(' '))
            .or(head.strip_prefix("test "))
        else {
            return;
        };
        let (title, place) = title_and_line(name);
        let status = if outcome.starts_with("ignored") {
            Status::Skipped
        } else {
            Status::Passed
        };
        let file = name
            .split_once(" - ")
            .filter(|_| is_doctest)
            .map(|(file, _)| file.to_owned());
        self.parsed.cases.push(Case {
            file,
            place,
            ..Case::new(&self.group, vec![title], status)
        });
    }
}

/// Filters add up, so ours would bring in tests that the command's own leaves out.
fn has_filter(argv: &[String]) -> bool {
    let mut pairs = argv.windows(2).skip_while(|pair| pair[0] != "test");
    pairs.any(|pair| !pair[1].starts_with('-') && !VALUED_OPTIONS.split(' ').any(|option| option == pair[0]))
}

/// `None` if some target cannot be named.
fn target_flags(selection: &Selection) -> Option<BTreeSet<String>> {
    let flag = |group| {
        Some(match CargoTarget::of("cargo", group)? {
            CargoTarget::Library => "--lib".into(),
            CargoTarget::Programs => "--bins".into(),
            CargoTarget::Test(name) => format!("--test={name}"),
        })
    };
    selection.groups_of("cargo").into_iter().map(flag).collect()
}

fn announcement(line: &str) -> Option<usize> {
    let (count, noun) = line.strip_prefix("running ")?.split_once(' ')?;
    matches!(noun, "test" | "tests").then(|| count.parse().ok())?
}

/// A doctest's line number moves with any edit above it, so it is no part of the name.
fn title_and_line(name: &str) -> (String, usize) {
    let (title, line) = name.split_once(" (line ").unwrap_or((name, ""));
    (
        title.to_owned(),
        line.split(')').next().and_then(|line| line.parse().ok()).unwrap_or(0),
    )
}
