//! Gets a result for each test out of whichever runner a command starts.

mod cargo;
mod go;
mod javascript;
mod junit;
mod lines;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use ts_rs::TS;

use self::lines::OutputLines;
use super::command_line::CommandLine;
use crate::error::{IoContext, Result};
use crate::fs::real_path;
use crate::process::Environment;
use crate::scratch::{Scratch, walk};

pub const HOOK_NAME: &str = "hook.cjs";
pub const HOOK: &str = include_str!("hook.cjs");

const MOST_REPORT_BYTES: u64 = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "TestStatus")]
pub enum Status {
    Passed,
    Failed,
    Skipped,
    /// It did not load, or its set-up failed, or it never ended.
    Error,
    /// It passed on the runner's own retry, or the repeats disagree.
    Flaky,
}

impl Status {
    pub fn is_bad(self) -> bool {
        matches!(self, Self::Failed | Self::Error)
    }
}

#[derive(Clone, Debug)]
pub struct Case {
    /// The file, binary or package that holds it.
    pub group: String,
    /// From the outermost suite inwards. None for a failure of the whole group.
    pub titles: Vec<String>,
    /// Its source, where the runner says; relative to the tree or to the runner's own root.
    pub file: Option<String>,
    pub status: Status,
    pub message: String,
}

impl Case {
    pub fn is_in(&self, path: &str) -> bool {
        self.file
            .as_ref()
            .and_then(|file| path.strip_suffix(file))
            .is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
    }

    /// Whether it is in that file, or in the JavaScript that was compiled from it.
    pub fn comes_from(&self, path: &str) -> bool {
        let stem = |path, extensions: &[&str]| {
            let name = str::rsplit(path, '/').next()?;
            name.rsplit_once('.')
                .filter(|(_, extension)| extensions.contains(extension))
                .map(|(stem, _)| stem)
        };
        let built = self.file.as_deref().and_then(|file| stem(file, &["js", "mjs", "cjs"]));
        self.is_in(path) || built.is_some_and(|built| stem(path, &["ts", "mts", "cts", "tsx"]) == Some(built))
    }
}

pub type Cases = BTreeMap<String, Case>;

#[derive(Debug, Default)]
pub struct Results {
    /// The known runners that took part. With none, the exit code is the only evidence.
    pub runners: BTreeSet<&'static str>,
    pub cases: Cases,
    /// Why the results cannot be taken as complete.
    pub gap: Option<String>,
    /// Whether the output holds the expected failure.
    pub saw_expected: bool,
}

/// What a reader made of one report or stream.
#[derive(Debug, Default)]
struct Parsed {
    cases: Vec<Case>,
    gap: Option<String>,
}

/// Watches one run of a command.
pub struct Listener<'a> {
    scratch: &'a Scratch,
    cwd: PathBuf,
    /// Raw reports, removed on every way out.
    reports: TempDir,
    started: SystemTime,
    words: CommandLine,
    lines: OutputLines,
    cargo: cargo::Reader,
    go: go::Reader,
}

impl<'a> Listener<'a> {
    /// Amends `argv` and `env` so that any known runner reports on each test.
    pub fn attach(
        scratch: &'a Scratch,
        cwd: &Path,
        words: CommandLine,
        argv: &mut Vec<String>,
        env: &mut Environment,
        expected: Option<&str>,
    ) -> Result<Self> {
        let reports = tempfile::tempdir_in(&scratch.root).at("write in", &scratch.root)?;
        // The disk's clock, which runs behind the system's.
        let started = fs::metadata(reports.path())
            .and_then(|found| found.modified())
            .at("read", reports.path())?;
        let cwd = scratch.tree.join(cwd);
        scratch.preload(env, HOOK_NAME);
        env.insert("RETAKE_REPORTS".into(), reports.path().into());
        // pytest expands the variable, and the Python guard gives each process a file of its own.
        env.insert("RETAKE_JUNIT".into(), reports.path().join("pytest.xml").into());
        let options = " --junitxml=$RETAKE_JUNIT -o junit_family=xunit1 --continue-on-collection-errors";
        env.entry("PYTEST_ADDOPTS".into()).or_default().push(options);
        cargo::amend(argv);
        cargo::amend_nextest(argv, reports.path())?;
        go::amend(argv, &words, env);
        Ok(Self {
            scratch,
            cwd,
            reports,
            started,
            words,
            lines: OutputLines::new(expected),
            cargo: Default::default(),
            go: Default::default(),
        })
    }

    pub fn feed(&mut self, chunk: &[u8]) {
        let Self { lines, cargo, go, .. } = self;
        lines.push(chunk, |line| {
            cargo.read(line);
            go.read(line);
        });
    }

    /// Also gives the test binaries that ran from outside the scratch folder.
    pub fn finish(mut self) -> (Results, Vec<String>) {
        self.feed(b"\n");
        let mut found: Vec<(&'static str, Parsed)> = Vec::new();
        let mut reports: Vec<_> = fs::read_dir(self.reports.path())
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .collect();
        reports.sort();
        for path in reports {
            let (runner, read): (_, fn(&str) -> Parsed) =
                match path.extension().and_then(|extension| extension.to_str()) {
                    Some("node") => ("node:test", javascript::read_events),
                    Some("jest") => ("jest", javascript::read_json),
                    Some("vitest") => ("vitest", javascript::read_json),
                    Some("nextest") => ("nextest", junit::read),
                    Some("xml") => ("pytest", junit::read_pytest),
                    _ => continue,
                };
            found.push((runner, read(&read_report(&path))));
        }
        let is_outside = |binary: &&String| {
            real_path(&self.cwd.join(binary)).is_ok_and(|real| real.exists() && !real.starts_with(&self.scratch.root))
        };
        let outside = self.cargo.binaries.iter().filter(is_outside).cloned().collect();
        // A runner that the command names must report, unless another's failure may have kept it from starting.
        let has_failure = found
            .iter()
            .flat_map(|(_, parsed)| &parsed.cases)
            .any(|case| case.status.is_bad());
        let is_cargo =
            self.words.runs("cargo", "test") && !has_failure || self.words.names("nextest") && self.cargo.build_failed;
        let (is_go, is_pytest) = (self.words.runs("go", "test"), self.words.names("pytest"));
        found.extend(
            std::mem::take(&mut self.cargo)
                .finish(is_cargo)
                .map(|parsed| ("cargo", parsed)),
        );
        found.extend(std::mem::take(&mut self.go).finish(is_go).map(|parsed| ("go", parsed)));
        let junit = self.take_junit_files();
        if is_pytest && found.iter().all(|&(runner, _)| runner != "pytest") {
            found.extend(junit.iter().map(|text| ("pytest", junit::read_pytest(text))));
        } else if found.is_empty() {
            found.extend(junit.iter().map(|text| ("junit", junit::read(text))));
        }
        if found.is_empty() && is_pytest {
            found.push((
                "pytest",
                Parsed {
                    gap: Some("pytest wrote no report".into()),
                    ..Parsed::default()
                },
            ));
        }
        (self.merge(found), outside)
    }

    /// The JUnit files that this run wrote in the tree or was told to write. Those in the tree go, so none is read twice.
    fn take_junit_files(&self) -> Vec<String> {
        let is_xml = |path: &Path| path.extension().is_some_and(|extension| extension == "xml");
        let mut paths: BTreeSet<_> = self
            .words
            .all()
            .map(PathBuf::from)
            .filter(|path| path.is_absolute() && is_xml(path))
            .collect();
        walk(&self.scratch.tree, |entry| {
            paths.extend(Some(entry.path()).filter(|path| is_xml(path)))
        });
        let take = |path: &PathBuf| {
            let found = fs::symlink_metadata(path).ok()?;
            let is_fresh = found.modified().ok()? >= self.started && !self.is_project_file(path);
            let text = is_fresh
                .then(|| read_report(path))
                .filter(|text| text.contains("<testsuite"))?;
            if path.starts_with(&self.scratch.tree) {
                let _ = fs::remove_file(path);
            }
            Some(text)
        };
        paths.iter().filter_map(take).collect()
    }

    /// A file checked out within the same tick of the clock would pass for a fresh one.
    fn is_project_file(&self, path: &Path) -> bool {
        let original = path
            .strip_prefix(&self.scratch.tree)
            .map(|relative| self.scratch.project.join(relative));
        let is_same_tick = fs::symlink_metadata(path)
            .and_then(|found| found.modified())
            .is_ok_and(|time| time == self.started);
        is_same_tick && original.is_ok_and(|original| original.exists())
    }

    fn merge(&self, found: Vec<(&'static str, Parsed)>) -> Results {
        let mut results = Results {
            saw_expected: self.lines.saw_expected,
            ..Results::default()
        };
        let mut seen: HashMap<String, usize> = HashMap::new();
        for (runner, parsed) in found {
            results.runners.insert(runner);
            results.gap = results.gap.or(parsed.gap);
            for mut case in parsed.cases {
                for text in [&mut case.group, &mut case.message]
                    .into_iter()
                    .chain(&mut case.titles)
                    .chain(&mut case.file)
                {
                    *text = tidy(text, self.scratch);
                }
                if cfg!(windows) {
                    // Git spells paths with slashes.
                    [&mut case.group]
                        .into_iter()
                        .chain(&mut case.file)
                        .for_each(|path| *path = path.replace('\\', "/"));
                }
                let parts = [&case.group]
                    .into_iter()
                    .chain(&case.titles)
                    .filter(|part| !part.is_empty());
                let id = parts.map(String::as_str).collect::<Vec<_>>().join(" > ");
                let count = seen.entry(id.clone()).and_modify(|count| *count += 1).or_insert(1);
                results
                    .cases
                    .insert(if *count > 1 { format!("{id} #{count}") } else { id }, case);
            }
        }
        results
    }
}

/// Empty for anything but a plain file of a size that we can hold.
fn read_report(path: &Path) -> String {
    let is_readable = fs::symlink_metadata(path).is_ok_and(|found| found.is_file() && found.len() <= MOST_REPORT_BYTES);
    let bytes = is_readable.then(|| fs::read(path).ok()).flatten().unwrap_or_default();
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Takes out colours and the tree's own place, which differs between the sides.
pub fn tidy(text: &str, scratch: &Scratch) -> String {
    let mut pieces = text.split("\u{1b}[");
    let first = pieces.next().unwrap_or_default();
    let after_code =
        |piece| str::trim_start_matches(piece, |character: char| character.is_ascii_digit() || character == ';');
    let plain: String = [first]
        .into_iter()
        .chain(
            pieces
                .map(after_code)
                .map(|rest| rest.strip_prefix('m').unwrap_or(rest)),
        )
        .collect();
    let plain = without_folder(&plain, &scratch.tree.to_string_lossy());
    plain.replace(&*scratch.root.to_string_lossy(), "..")
}

/// On Windows, vitest and file URLs spell a folder with slashes.
fn without_folder(text: &str, folder: &str) -> String {
    let slashed = folder.replace('\\', "/");
    let url = format!("file:///{}/", slashed.trim_start_matches('/'));
    let text = [url, format!("{slashed}/"), format!("{folder}\\")]
        .iter()
        .fold(text.to_owned(), |text, within| text.replace(within, ""));
    text.replace(folder, ".").replace(&slashed, ".")
}

/// Adds a line to a failure's text while there is room. Whole lines only, since half a secret would escape redaction.
fn append_line(message: &mut String, line: &str) {
    const MOST_MESSAGE_BYTES: usize = 16 << 10;
    if message.len() < MOST_MESSAGE_BYTES {
        message.extend([line.trim_end(), "\n"]);
    }
}

#[test]
fn a_folder_is_taken_out_however_it_is_spelled() {
    assert_eq!(without_folder("/w/t/a.js file:///w/t/b.js /w/t", "/w/t"), "a.js b.js .");
    assert_eq!(
        without_folder(r"C:\w\a.js C:/w/b.js file:///C:/w/c.js C:\w", r"C:\w"),
        "a.js b.js c.js ."
    );
}
