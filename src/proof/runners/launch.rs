//! The ways in which a runner can be steered, wherever in a command it is started.

use std::env::{join_paths, split_paths};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{IoContext, Result};
use crate::process::{Environment, find_program};
use crate::proof::command_line::{CommandLine, is_program};
use crate::proof::selection::Selection;
use crate::wording::shell_line;

/// Set below an amended program, so that one which a test starts is left as it is.
const AMENDED: &str = "RETAKE_AMENDED";

pub struct Launch<'a> {
    pub argv: &'a mut Vec<String>,
    pub env: &'a mut Environment,
    pub words: &'a CommandLine,
    pub cwd: &'a Path,
    /// A new folder, for raw reports and for what the runners are given.
    pub reports: &'a Path,
    /// With full paths.
    pub selection: Option<&'a Selection>,
    pub is_online: bool,
}

/// A change to the arguments of `PROGRAM SUBCOMMAND …`.
#[derive(Default)]
pub struct Amendment<'a> {
    pub program: &'a str,
    /// The first of the program's arguments to be one of these must be a test subcommand. None: any use is amended.
    pub subcommands: &'a [&'a str],
    pub other_subcommands: &'a [&'a str],
    pub drop: &'a [&'a str],
    /// An argument, and those that take its place.
    pub replace: Option<(&'a str, &'a [String])>,
    /// They go before `--`, `-args` or the end.
    pub add: &'a [String],
}

impl<'a> Launch<'a> {
    /// A file that each Node process (`NAME.hook.cjs`) or Python process (`NAME.py`) loads, or that a hook refers to.
    pub fn add_hook(&self, name: &str, text: &str) -> Result<()> {
        let path = self.reports.join("hooks").join(name);
        fs::write(&path, text).at("write", &path)
    }

    /// The selection, if this runner has a share in it.
    pub fn selection_for(&self, runner: &str) -> Option<&'a Selection> {
        self.selection
            .filter(|selection| !selection.groups_of(runner).is_empty())
    }

    /// Whether the command or one of its scripts may hold any of these words.
    pub fn mentions(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.words.mentions(word, self.cwd))
    }

    pub fn append_env(&mut self, name: &str, words: &str) {
        self.env.entry(name.into()).or_default().push(format!(" {words}"));
    }

    /// Amends the command itself, or else whichever script starts the program.
    pub fn amend(&mut self, amendment: &Amendment) -> Result<()> {
        let Amendment {
            program,
            subcommands,
            other_subcommands,
            drop,
            replace,
            add,
        } = *amendment;
        if is_program(&self.argv[0], program) {
            let first = self
                .argv
                .iter()
                .map(String::as_str)
                .find(|word| subcommands.contains(word) || other_subcommands.contains(word));
            if subcommands.is_empty() || first.is_some_and(|word| subcommands.contains(&word)) {
                self.argv.retain(|word| !drop.contains(&word.as_str()));
                if let Some((old, new)) = replace
                    && let Some(at) = self.argv.iter().position(|word| word == old)
                {
                    self.argv.splice(at..=at, new.iter().cloned());
                }
                let end = self
                    .argv
                    .iter()
                    .position(|word| word == "--" || word == "-args")
                    .unwrap_or(self.argv.len());
                self.argv.splice(end..end, add.iter().cloned());
                self.env.insert(AMENDED.into(), "1".into());
                return Ok(());
            }
        }
        let any = |words: &[&str]| {
            if words.is_empty() {
                "--retake-none".into()
            } else {
                words.join("|")
            }
        };
        let script = include_str!("hooks/amend.sh")
            .replace("@IS_TEST@", if subcommands.is_empty() { "1" } else { "" })
            .replace("@SUBCOMMANDS@", &any(subcommands))
            .replace("@OTHER_SUBCOMMANDS@", &any(other_subcommands))
            .replace("@DROP@", &any(drop))
            .replace("@OLD@", &any(replace.map(|(old, _)| old).as_slice()))
            .replace("@NEW@", &shell_line(replace.unwrap_or_default().1))
            .replace("@ADD@", &shell_line(add));
        self.shim(program, &script)
    }

    /// Has `script` run before `program`, whenever that is started by its bare name. There are no shims on Windows.
    pub fn shim(&mut self, program: &str, script: &str) -> Result<()> {
        let search = self.env.get(OsStr::new("PATH"));
        let Some(real) = find_program(program.as_ref(), self.cwd, search).filter(|_| cfg!(unix)) else {
            return Ok(());
        };
        // Two runners may shim one program, and the second then leads to the first.
        let folder = if real.starts_with(self.reports) {
            real.with_file_name("bin")
        } else {
            self.reports.join("bin")
        };
        let path = folder.join(program);
        let text = format!(
            "#!/bin/sh\n{script}\nexec {} \"$@\"\n",
            shell_line(&[real.to_string_lossy().into_owned()])
        );
        fs::create_dir_all(&folder)
            .and_then(|()| fs::write(&path, text))
            .at("write", &path)?;
        #[cfg(unix)]
        fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o700)).at("write", &path)?;
        let mut folders: Vec<PathBuf> = search
            .into_iter()
            .flat_map(split_paths)
            .filter(|other| *other != folder)
            .collect();
        folders.insert(0, folder);
        self.env
            .extend(join_paths(folders).ok().map(|joined| ("PATH".into(), joined)));
        Ok(())
    }
}
