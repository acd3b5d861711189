//! Any command that writes a JUnit file in the project, or at a full path that it names.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::launch::Launch;
use super::{Ending, Parsed, Runner, junit, read_report};
use crate::error::Result;
use crate::proof::command_line::CommandLine;
use crate::scratch::{Scratch, walk};

pub struct JunitFiles;

impl Runner for JunitFiles {
    fn prepare(&mut self, _launch: &mut Launch) -> Result<()> {
        Ok(())
    }

    fn finish(&mut self, ending: &Ending) -> Vec<Parsed> {
        let read = |(_, text): &(_, String)| Parsed {
            may_be_echo: true,
            ..junit::read("junit", text)
        };
        ending.junit_files.iter().map(read).collect()
    }
}

/// Those written since `started`. The ones in the tree are removed, so that none is read twice.
pub fn take(scratch: &Scratch, words: &CommandLine, started: SystemTime) -> Vec<(PathBuf, String)> {
    let is_xml = |path: &Path| path.extension().is_some_and(|extension| extension == "xml");
    let mut paths: BTreeSet<_> = words
        .all()
        .map(PathBuf::from)
        .filter(|path| path.is_absolute() && is_xml(path))
        .collect();
    walk(&scratch.tree, |entry| {
        paths.extend(Some(entry.path()).filter(|path| is_xml(path)))
    });
    let mut taken = Vec::new();
    for path in paths {
        let Ok(written) = fs::symlink_metadata(&path).and_then(|found| found.modified()) else {
            continue;
        };
        // A file checked out within the same tick of the clock would pass for a fresh one.
        let is_projects = path
            .strip_prefix(&scratch.tree)
            .is_ok_and(|relative| scratch.project.join(relative).exists());
        if written < started || (written == started && is_projects) {
            continue;
        }
        let text = read_report(&path);
        if text.contains("<testsuite") {
            if path.starts_with(&scratch.tree) {
                let _ = fs::remove_file(&path);
            }
            taken.push((path, text));
        }
    }
    taken
}
