//! Gets a result for each test out of whichever runner a command starts. A runner is one file and one entry in [`all`].

mod ava;
mod cargo;
mod ctest;
mod events;
mod go;
mod jest;
mod jest_report;
mod junit;
mod junit_files;
mod launch;
mod lines;
mod listener;
mod maven;
mod mocha;
mod nextest;
mod node_test;
mod pytest;
mod tap;
mod tidy;
mod unittest;
mod vitest;

use std::fs;
use std::path::{Path, PathBuf};

use self::launch::Launch;
pub use self::listener::{Listener, Results};
pub use self::tidy::tidy;
use super::cases::Case;
use super::command_line::CommandLine;
use crate::error::Result;

const MOST_REPORT_BYTES: u64 = 64 << 20;
/// Any program may print what looks like results without end.
const MOST_TESTS: usize = 500_000;

/// Every runner is prepared for every command, since a script may start any of them.
trait Runner {
    /// Sees to it that the runner reports on each test, runs on after a failure, and runs what is selected.
    fn prepare(&mut self, launch: &mut Launch) -> Result<()>;

    /// A line of the command's output, without colours.
    fn read_line(&mut self, _line: &str) {}

    /// How many tests it has kept from those lines.
    fn tests_held(&self) -> usize {
        0
    }

    /// One entry for each time that it ran.
    fn finish(&mut self, ending: &Ending) -> Vec<Parsed>;

    /// It must be given no more lines.
    fn is_full(&self) -> bool {
        self.tests_held() > MOST_TESTS
    }

    /// As `finish`, with a gap if lines were withheld.
    fn conclude(&mut self, ending: &Ending) -> Vec<Parsed> {
        let is_full = self.is_full();
        let mut found = self.finish(ending);
        if is_full {
            found.iter_mut().for_each(Parsed::give_up);
        }
        found
    }
}

/// Formats that other runners write too come last.
fn all() -> Vec<Box<dyn Runner>> {
    vec![
        Box::new(node_test::NodeTest),
        Box::new(jest::Jest),
        Box::new(vitest::Vitest::default()),
        Box::new(mocha::Mocha),
        Box::new(pytest::Pytest),
        Box::new(unittest::Unittest),
        Box::new(nextest::Nextest),
        Box::new(cargo::Cargo::default()),
        Box::new(go::Go::default()),
        Box::new(ctest::Ctest::default()),
        Box::new(maven::Maven),
        Box::new(ava::Ava),
        Box::new(tap::Tap::default()),
        Box::new(junit_files::JunitFiles),
    ]
}

/// What one report or stream says.
#[derive(Debug, Default)]
struct Parsed {
    runner: &'static str,
    cases: Vec<Case>,
    /// Why the results cannot be taken as complete.
    gap: Option<String>,
    /// It is dropped if it names the same tests as an earlier entry.
    may_be_echo: bool,
    /// The test binaries that ran.
    binaries: Vec<String>,
}

impl Parsed {
    fn of(runner: &'static str, cases: Vec<Case>) -> Self {
        Self {
            runner,
            cases,
            ..Self::default()
        }
    }

    fn give_up(&mut self) {
        self.cases = Vec::new();
        self.may_be_echo = false;
        self.gap = Some(format!("{} reported more than {MOST_TESTS} tests", self.runner));
    }

    fn unreadable(runner: &'static str) -> Self {
        Self {
            runner,
            gap: Some(format!("{runner} ended without a readable report")),
            ..Self::default()
        }
    }
}

/// What a command has left behind.
struct Ending<'a> {
    reports: &'a Path,
    words: &'a CommandLine,
    /// The JUnit files that it wrote, each with its text.
    junit_files: &'a [(PathBuf, String)],
    /// What the runners before this one in [`all`] have found.
    found: &'a [Parsed],
}

impl Ending<'_> {
    /// The texts of the reports with this extension, oldest first.
    fn reports(&self, extension: &str) -> Vec<String> {
        let mut paths: Vec<_> = fs::read_dir(self.reports)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .collect();
        paths.retain(|path| path.extension().is_some_and(|found| found == extension));
        paths.sort();
        paths.iter().map(|path| read_report(path)).collect()
    }

    /// A runner that the command names must report, unless another's failure may have kept it from starting.
    fn has_failure(&self) -> bool {
        self.found
            .iter()
            .flat_map(|parsed| &parsed.cases)
            .any(|case| case.status.is_bad())
    }
}

/// Empty for anything but a plain file of a size that we can hold.
fn read_report(path: &Path) -> String {
    let is_readable = fs::symlink_metadata(path).is_ok_and(|found| found.is_file() && found.len() <= MOST_REPORT_BYTES);
    let bytes = is_readable.then(|| fs::read(path).ok()).flatten().unwrap_or_default();
    String::from_utf8_lossy(&bytes).into_owned()
}
