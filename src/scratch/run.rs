//! One command in a scratch tree.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::log::Log;
use super::tree::{MARKER, Scratch};
use crate::cancel::Cancel;
use crate::error::{Code, Error, IoContext, Result};
use crate::fs::resolve_inside;
use crate::process::{Environment, Outcome, Program, SpawnError, end_marked, find_program};
use crate::redact::{Counts, Redactor};

/// For each command.
pub const DEFAULT_TIMEOUT_MS: u64 = 10 * 60 * 1000;
const MAX_OUTSIDE_LIST_BYTES: u64 = 64 << 10;

pub struct Command<'a> {
    pub argv: &'a [String],
    /// Relative to the tree.
    pub cwd: &'a Path,
    /// From [`Scratch::environment`].
    pub env: Environment,
    pub timeout: Duration,
    /// Where the redacted output goes: outside the scratch folder, which the command can write.
    pub log: &'a Path,
    pub redactor: &'a Redactor,
}

#[derive(Debug)]
pub struct Ran {
    pub outcome: Outcome,
    pub duration: Duration,
    /// The last 16 KiB of the output, redacted.
    pub tail: String,
    pub redactions: Counts,
    /// The sandbox itself failed, so the command never ran.
    pub sandbox_failed: bool,
    /// Source files that Node or Python loaded from the original project, relative to it.
    pub outside_files: Vec<String>,
}

impl Scratch {
    /// Runs the command to its end, and ends all that it started. `observe` sees the output before redaction.
    ///
    /// A program or a folder that is not there is a [`SpawnError`], with or without a sandbox.
    pub fn run(&self, command: Command, cancel: &Cancel, mut observe: impl FnMut(&[u8])) -> Result<Ran> {
        let Command {
            argv,
            cwd,
            mut env,
            timeout,
            log,
            redactor,
        } = command;
        let cwd = resolve_inside(&self.tree, cwd)?;
        let argv = self.wrap(argv, &cwd, &env)?;
        self.refresh_local_packages(cancel)?;
        let notes = tempfile::tempdir_in(&self.root).at("write in", &self.root)?;
        let outside_files = notes.path().join("outside_files");
        env.insert("RETAKE_OUTSIDE_FILES".into(), outside_files.clone().into());

        let mut log = Log::create(log, redactor)?;
        let started = Instant::now();
        let program = Program {
            argv,
            cwd,
            env,
            timeout: Some(timeout),
            merge_streams: true,
            ..Program::default()
        };
        let outcome = program.run(cancel, |_, bytes| {
            observe(bytes);
            log.push(bytes)
        });
        let escaped = end_marked(MARKER, self.root.as_os_str());
        let mut outcome = outcome?;
        outcome.left_processes |= escaped;
        outcome.has_survivors &= !escaped;
        let (tail, redactions) = log.finish()?;
        Ok(Ran {
            outcome,
            duration: started.elapsed(),
            sandbox_failed: self
                .sandbox
                .as_ref()
                .is_some_and(|found| found.failed_to_start(outcome.exit_code, &tail)),
            outside_files: self.read_outside_files(&outside_files),
            tail,
            redactions,
        })
    }

    fn wrap(&self, argv: &[String], cwd: &Path, env: &Environment) -> Result<Vec<OsString>> {
        let (name, args) = argv
            .split_first()
            .ok_or_else(|| Error::new(Code::InvalidArgument, "the command is empty"))?;
        if !cwd.is_dir() {
            let folder = cwd.strip_prefix(&self.tree).unwrap_or(cwd).to_owned();
            return Err(SpawnError::NoFolder {
                name: name.clone(),
                folder,
            }
            .into());
        }
        let program = find_program(&self.redirect(name), cwd, env.get(OsStr::new("PATH")))
            .ok_or_else(|| SpawnError::NoProgram { name: name.clone() })?;
        let prefix = self
            .sandbox
            .iter()
            .flat_map(|sandbox| &sandbox.prefix)
            .map(OsString::from);
        Ok(prefix
            .chain([program.into()])
            .chain(args.iter().map(|arg| self.redirect(arg)))
            .collect())
    }

    fn read_outside_files(&self, notes: &Path) -> Vec<String> {
        let mut bytes = Vec::new();
        if fs::symlink_metadata(notes).is_ok_and(|found| found.is_file()) {
            let _ = File::open(notes).and_then(|file| file.take(MAX_OUTSIDE_LIST_BYTES).read_to_end(&mut bytes));
        }
        let paths: BTreeSet<_> = String::from_utf8_lossy(&bytes).lines().map(PathBuf::from).collect();
        paths
            .iter()
            .map(|path| path.strip_prefix(&self.project).unwrap_or(path).display().to_string())
            .collect()
    }
}
