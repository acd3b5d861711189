use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::{Code, Error, Result};
use crate::fs::resolve_inside;
use crate::redact::{Options, Redactor};
use crate::scratch::DEFAULT_TIMEOUT_MS;

pub const DEFAULT_REPEATS: u32 = 2;
const MOST_REPEATS: u32 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// There is no fix yet: the checkout as it stands must fail.
    Reproduce,
    Prove,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[ts(rename = "ProofRequest", optional_fields)]
pub struct Request {
    /// The test command, as an argv. It may be left out with `runId`.
    pub command: Vec<String>,
    /// The state without the fix: a commit, a branch for its merge base, or `checkpoint:ID`. Default: `HEAD`.
    pub base: Option<String>,
    /// `reproduce`: there is no fix yet. The checkout must fail, and its test and command are frozen.
    pub stage: Option<Stage>,
    /// Finishes a reproduced run: every edit since is the fix.
    pub run_id: Option<String>,
    /// Changed files or folders that are part of the test, besides those inferred.
    pub test_paths: Vec<String>,
    /// Text that the failure must contain. Required for a runner that reports no tests.
    pub expect_failure: Option<String>,
    /// Tests, by any part of their name, whose edit or removal is meant: one that was wrong, or that used what the fix replaces.
    pub accept: Vec<String>,
    /// A wider suite that must not get worse.
    pub regression_command: Vec<String>,
    /// Runs first on each side, to build.
    pub setup_command: Vec<String>,
    pub cwd: Option<String>,
    /// Added to the commands' environment. The values are redacted and never stored.
    pub env: BTreeMap<String, String>,
    /// Ignored files or folders that both sides need.
    pub include: Vec<String>,
    /// Runs on each side.
    pub repeat: Option<u32>,
    /// The limit for each command.
    pub timeout_ms: Option<u64>,
    /// Lets package managers go online, and says so in the report.
    pub network: Option<bool>,
}

fn invalid<T>(message: impl Into<String>) -> Result<T> {
    Err(Error::new(Code::InvalidArgument, message))
}

/// An argument that was probably meant for a shell.
pub(super) fn shell_operator(argv: &[String]) -> Option<&String> {
    argv.iter()
        .find(|word| matches!(word.as_str(), "&&" | "||" | "|" | ">"))
}

impl Request {
    pub(super) fn check(&self) -> Result<()> {
        if self.command.is_empty() && self.run_id.is_none() {
            return invalid(r#"command is empty; give the test command as an argv, such as ["npm", "test"]"#);
        }
        if self.run_id.is_some() && self.stage == Some(Stage::Reproduce) {
            return invalid("a run id finishes a reproduced run; leave out either it or the stage");
        }
        if !(1..=MOST_REPEATS).contains(&self.repeats()) {
            return invalid(format!("repeat must be from 1 to {MOST_REPEATS}"));
        }
        if self.timeout_ms == Some(0) {
            return invalid("the timeout must be at least 1 ms");
        }
        if self.expect_failure.as_ref().is_some_and(|text| text.trim().is_empty()) {
            return invalid("the expected failure is blank; give some text from the failure, or leave it out");
        }
        if self.accept.iter().any(|name| name.trim().is_empty()) {
            return invalid("accept holds a blank name; give a part of the test's name");
        }
        if let Some(operator) = shell_operator(&self.regression_command).or(shell_operator(&self.setup_command)) {
            return invalid(format!(
                r#"no shell reads the regression or setup command, so what follows {operator} would not run; give ["sh","-c","…"]"#
            ));
        }
        if let Some(name) = self
            .env
            .keys()
            .find(|name| name.is_empty() || name.contains(['=', '\0']))
        {
            return invalid(format!("env: {name:?} cannot name a variable"));
        }
        if self
            .commands()
            .flatten()
            .chain(self.env.values())
            .chain(&self.base)
            .any(|word| word.contains('\0'))
        {
            return invalid("a command, the base or a value in env holds a NUL character; remove it");
        }
        Ok(())
    }

    /// Respells `cwd`, the test paths and the included paths from the top of the checkout, which none may leave.
    pub(super) fn resolve_paths(&mut self, workspace: &Path, top: &Path) -> Result<()> {
        let cwd = resolve_inside(workspace, Path::new(self.cwd.as_deref().unwrap_or(".")))?;
        if !cwd.is_dir() {
            return invalid(format!("cwd: {} is not a folder", cwd.display()));
        }
        let from_top = |path: &Path| -> Result<String> {
            let real = resolve_inside(top, path)?;
            let parts: Vec<_> = real
                .strip_prefix(top)
                .unwrap_or(&real)
                .iter()
                .map(|part| part.to_string_lossy())
                .collect();
            if parts.iter().any(|part| part.eq_ignore_ascii_case(".git")) {
                return invalid(format!(
                    "{} is part of git's own folder; name a path of the project",
                    path.display()
                ));
            }
            Ok(parts.join("/"))
        };
        for (option, paths) in [("include", &mut self.include), ("test path", &mut self.test_paths)] {
            for path in paths {
                let found = [workspace, &cwd]
                    .map(|folder| folder.join(&*path))
                    .into_iter()
                    .find(|path| path.exists());
                let resolved = from_top(found.as_ref().unwrap_or(&workspace.join(&*path)))?;
                if found.is_none() || resolved.is_empty() {
                    return invalid(format!(
                        "{option}: {path} names no file or folder within {}",
                        workspace.display()
                    ));
                }
                *path = resolved;
            }
        }
        // A second stage that names no folder keeps the first stage's.
        if self.cwd.is_some() || self.run_id.is_none() {
            self.cwd = Some(from_top(&cwd)?);
        }
        Ok(())
    }

    pub(super) fn commands(&self) -> impl Iterator<Item = &Vec<String>> {
        [&self.command, &self.regression_command, &self.setup_command].into_iter()
    }

    pub(super) fn folder(&self) -> PathBuf {
        self.cwd.clone().unwrap_or_default().into()
    }

    pub(super) fn repeats(&self) -> u32 {
        self.repeat.unwrap_or(DEFAULT_REPEATS)
    }

    pub(super) fn timeout(&self) -> Duration {
        Duration::from_millis(self.timeout_ms.unwrap_or(DEFAULT_TIMEOUT_MS))
    }

    pub(super) fn redactor(&self) -> Result<Redactor> {
        Redactor::new(&self.redaction())
    }

    /// For patches, where a test's `password123` is no reason to warn or to refuse an export.
    pub(super) fn secret_finder(&self) -> Result<Redactor> {
        Redactor::new(&Options {
            keep_dummies: true,
            ..self.redaction()
        })
    }

    fn redaction(&self) -> Options {
        Options {
            known_values: self.env.values().cloned().collect(),
            ..Options::default()
        }
    }
}
