//! Watches one run of a command through all the runners, and names its tests.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde_json::json;
use tempfile::TempDir;

use super::launch::Launch;
use super::lines::OutputLines;
use super::tidy::{tidy, without_colour};
use super::{Ending, Parsed, Runner, all, junit_files};
use crate::ecosystem::is_javascript;
use crate::error::{IoContext, Result};
use crate::fs::real_path;
use crate::process::Environment;
use crate::proof::cases::{Case, Cases};
use crate::proof::command_line::CommandLine;
use crate::proof::request::Request;
use crate::proof::selection::Selection;
use crate::scratch::{OWN_FOLDER, Scratch, preload};
use crate::wording::shell_word;

#[derive(Debug, Default)]
pub struct Results {
    /// The known runners that took part. With none, the exit code is the only evidence.
    pub runners: BTreeSet<&'static str>,
    pub cases: Cases,
    /// Why the results cannot be taken as complete.
    pub gap: Option<String>,
    /// Whether the output holds the expected failure.
    pub saw_expected: bool,
    /// Test binaries that ran from outside the scratch folder.
    pub outside_binaries: Vec<String>,
}

pub struct Listener<'a> {
    scratch: &'a Scratch,
    cwd: PathBuf,
    /// Removed on every way out.
    reports: TempDir,
    started: SystemTime,
    words: CommandLine,
    lines: OutputLines,
    runners: Vec<Box<dyn Runner>>,
}

impl<'a> Listener<'a> {
    /// Amends `argv` and `env` so that any known runner reports on each test.
    pub fn attach(
        scratch: &'a Scratch,
        request: &Request,
        words: CommandLine,
        selection: Option<&Selection>,
        argv: &mut Vec<String>,
        env: &mut Environment,
    ) -> Result<Self> {
        let reports = TempDir::with_prefix_in(OWN_FOLDER, &scratch.root).at("write in", &scratch.root)?;
        // The disk's clock, which runs behind the system's.
        let started = fs::metadata(reports.path())
            .and_then(|found| found.modified())
            .at("read", reports.path())?;
        let (cwd, hooks) = (scratch.tree.join(request.folder()), reports.path().join("hooks"));
        fs::create_dir(&hooks).at("create the folder", &hooks)?;
        env.insert("RETAKE_REPORTS".into(), reports.path().into());
        env.insert("RETAKE_HOOKS".into(), hooks.clone().into());
        preload(env, &hooks.join("load.cjs"));

        let selection = selection.map(|selection| with_full_paths(selection, &scratch.tree, &cwd));
        let is_online = request.network == Some(true);
        let mut launch = Launch {
            argv,
            env,
            words: &words,
            cwd: &cwd,
            reports: reports.path(),
            selection: selection.as_ref(),
            is_online,
        };
        launch.add_hook("load.cjs", include_str!("hooks/load.cjs"))?;
        let Selection { files, other_files, .. } = selection.clone().unwrap_or_default();
        launch.add_hook(
            "selection.json",
            &json!({ "files": files, "otherFiles": other_files }).to_string(),
        )?;
        keep_variables(&mut launch, scratch)?;
        let mut runners = all();
        for runner in &mut runners {
            runner.prepare(&mut launch)?;
        }
        let lines = OutputLines::new(request.expect_failure.as_deref());
        Ok(Self {
            scratch,
            cwd,
            reports,
            started,
            words,
            lines,
            runners,
        })
    }

    pub fn feed(&mut self, chunk: &[u8]) {
        self.lines.push(chunk, |line| {
            let line = without_colour(line);
            for runner in self.runners.iter_mut().filter(|runner| !runner.is_full()) {
                runner.read_line(&line);
            }
        });
    }

    pub fn finish(mut self) -> Results {
        self.feed(b"\n");
        let junit_files = junit_files::take(self.scratch, &self.words, self.started);
        let mut found: Vec<Parsed> = Vec::new();
        for runner in &mut self.runners {
            let ending = Ending {
                reports: self.reports.path(),
                words: &self.words,
                junit_files: &junit_files,
                found: &found,
            };
            let mut own = runner.conclude(&ending);
            own.retain(|parsed| !is_echo(parsed, &found));
            found.extend(own);
        }
        let is_outside = |binary: &&String| {
            real_path(&self.cwd.join(binary)).is_ok_and(|real| real.exists() && !real.starts_with(&self.scratch.root))
        };
        Results {
            runners: found.iter().map(|parsed| parsed.runner).collect(),
            gap: found.iter().find_map(|parsed| parsed.gap.clone()),
            saw_expected: self.lines.saw_expected,
            outside_binaries: found
                .iter()
                .flat_map(|parsed| &parsed.binaries)
                .filter(is_outside)
                .cloned()
                .collect(),
            cases: name_cases(found, self.scratch),
        }
    }
}

/// If a wanted file cannot be found, files select nothing.
fn with_full_paths(selection: &Selection, tree: &Path, cwd: &Path) -> Selection {
    let locate = |file: &String| {
        let path = [tree, cwd]
            .map(|folder| folder.join(file))
            .into_iter()
            .find(|path| path.is_file())?;
        Some(path.components().collect::<PathBuf>().to_string_lossy().into_owned())
    };
    let files: Option<_> = selection.files.iter().map(locate).collect();
    let mut located = selection.clone();
    (located.files, located.other_files) = files
        .map(|files| (files, selection.other_files.iter().filter_map(locate).collect()))
        .unwrap_or_default();
    located
}

/// A script that sets one of these variables would drop our hooks, as `NODE_OPTIONS=--experimental-vm-modules jest` does.
fn keep_variables(launch: &mut Launch, scratch: &Scratch) -> Result<()> {
    if launch.mentions(&["NODE_OPTIONS"]) {
        let ours = launch.env[OsStr::new("NODE_OPTIONS")].to_string_lossy().into_owned();
        let script = format!(
            "case $NODE_OPTIONS in *{OWN_FOLDER}*) ;; *) export NODE_OPTIONS=\"$NODE_OPTIONS \"{} ;; esac",
            shell_word(&ours)
        );
        launch.shim("node", &script)?;
    }
    if launch.mentions(&["PYTHONPATH"]) {
        let guard = shell_word(&scratch.python_guard().to_string_lossy());
        let script = format!("export PYTHONPATH={guard}\"${{PYTHONPATH:+:$PYTHONPATH}}\"");
        for program in ["python", "python3", "pytest", "coverage"] {
            launch.shim(program, &script)?;
        }
    }
    Ok(())
}

/// Whether most of its tests end in the title of one that is known already, as when jest also writes a JUnit file.
fn is_echo(parsed: &Parsed, known: &[Parsed]) -> bool {
    if !parsed.may_be_echo || known.is_empty() {
        return false;
    }
    let known_titles = known
        .iter()
        .flat_map(|parsed| &parsed.cases)
        .flat_map(|case| &case.titles);
    let known_titles: HashSet<_> = known_titles.map(|title| title.trim()).collect();
    let is_known = |title: &String| {
        let mut endings = title.match_indices([' ', '/', '.']).map(|(at, _)| &title[at + 1..]);
        known_titles.contains(title.trim()) || endings.any(|ending| known_titles.contains(ending))
    };
    // node:test lists a file that ran no test as if it were one.
    let named: Vec<_> = parsed
        .cases
        .iter()
        .filter_map(|case| case.titles.last())
        .filter(|title| !is_javascript(title))
        .collect();
    2 * named.iter().filter(|title| is_known(title)).count() >= named.len()
}

/// Tests of one name are numbered by their place. Where that is the same too, they are told apart by their results.
fn name_cases(found: Vec<Parsed>, scratch: &Scratch) -> Cases {
    let mut all: Vec<Case> = Vec::new();
    for Parsed { runner, mut cases, .. } in found {
        for case in &mut cases {
            case.runner = runner;
            for text in [&mut case.group, &mut case.message]
                .into_iter()
                .chain(&mut case.titles)
                .chain(&mut case.file)
            {
                *text = tidy(text, scratch);
            }
            if cfg!(windows) {
                // Git spells paths with slashes.
                for path in [&mut case.group].into_iter().chain(&mut case.file) {
                    *path = path.replace('\\', "/");
                }
            }
        }
        cases.sort_by_key(|case| (case.place, case.status as u8));
        all.extend(cases);
    }
    let mut seen: HashMap<String, usize> = HashMap::new();
    let mut named = Cases::new();
    for case in all {
        let parts = [&case.group]
            .into_iter()
            .chain(&case.titles)
            .filter(|part| !part.is_empty());
        let id = parts.map(String::as_str).collect::<Vec<_>>().join(" > ");
        let count = seen.entry(id.clone()).and_modify(|count| *count += 1).or_insert(1);
        named.insert(if *count > 1 { format!("{id} #{count}") } else { id }, case);
    }
    named
}
