//! What the user asked for, on the command line or in the row's config.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::ci::is_ci;
use super::file::is_run_cassette;
use super::format::{Storage, UserRules};
use super::normalise::{Normaliser, Version};
use crate::cassette::lines::Lines;
use crate::cassette::subagent;
use crate::error::{Code, Error, IoContext, Result};
use crate::fs::{DRAFT_EXTENSION, real_path};
use crate::redact::{self, Redactor};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ReplayMode")]
pub enum Mode {
    #[default]
    Off,
    Record,
    Replay,
    Auto,
    Update,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Matching {
    #[default]
    Strict,
    Loose,
}

impl Mode {
    /// Whether a run in this resolved mode writes the cassette.
    pub fn writes(self) -> bool {
        matches!(self, Self::Record | Self::Update)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[ts(rename = "ReplaySettings")]
pub struct Settings {
    /// Default: off, until `retake record` or `retake replay` starts the host.
    pub mode: Mode,
    /// The cassette, relative to the folder in which the host starts.
    pub file: PathBuf,
    /// `loose` tolerates changed tool output and reports each drift. Default: strict.
    #[serde(rename = "match")]
    pub matching: Matching,
    /// `full` stores each request too, redacted. Default: metadata.
    pub request_storage: Storage,
    /// Updates the cassette up to this step of the main agent, and records with the live model from there.
    pub live_from: Option<u32>,
    /// Shows this run's side of a difference, redacted. Default: only on a terminal, outside CI.
    pub show_diff: bool,
    /// Replays prose from which a secret was redacted. A redacted tool argument is never replayed.
    pub allow_redacted_replay: bool,
    /// Regular expressions whose matches are left out of the comparison.
    pub ignore: Vec<String>,
    /// Regular expressions whose matches are generated ids. A replay puts its own values in the model's replies.
    pub ids: Vec<String>,
    /// Regular expressions whose matches are redacted too.
    pub redaction_patterns: Vec<String>,
    /// Regular expressions whose matches stay, though they look like secrets.
    pub redaction_allow: Vec<String>,
    /// The names of CI variables that the host and the agent's commands still see.
    pub keep_env: Vec<String>,
}

impl Settings {
    /// Checks everything that needs no host, makes `file` absolute, and turns `auto` into what it means now.
    pub(super) fn resolve(mut self) -> Result<Self> {
        if self.file.as_os_str().is_empty() {
            return Err(Error::new(
                Code::InvalidConfig,
                "file is not set; name the cassette to record or replay",
            ));
        }
        let given = self.file.display().to_string();
        self.file = real_path(&std::path::absolute(&self.file).at("find", &self.file)?)?;
        if self.file.is_dir() {
            return Err(Error::new(
                Code::InvalidConfig,
                format!("{given} is a folder; name a file for the cassette"),
            ));
        }
        Normaliser::new(Version::LATEST, &self.rules())?;
        let redactor = self.redactor(true)?;
        if self
            .ignore
            .iter()
            .chain(&self.ids)
            .any(|rule| !redactor.find(rule.as_bytes()).is_empty())
        {
            let advice =
                "a rule in ignore or ids holds a secret, and rules are stored in the cassette; describe its shape";
            return Err(Error::new(Code::InvalidConfig, advice));
        }
        let exists = self.file.try_exists().at("read", &self.file)?;
        let in_ci = is_ci();
        self.show_diff |= !in_ci && std::io::stderr().is_terminal();
        if self.live_from.is_some() && self.mode != Mode::Record {
            self.mode = Mode::Update;
        }
        self.mode = match self.mode {
            Mode::Update if in_ci => {
                let message =
                    format!("nothing is updated while CI is set; update {given} on your own machine, and commit it");
                return Err(Error::new(Code::InvalidConfig, message));
            }
            Mode::Update if exists => Mode::Update,
            Mode::Record if exists && !may_be_replaced(&self.file)? => {
                let message = format!("{given} exists, and is not a recording of a whole run; name another file");
                return Err(Error::new(Code::InvalidConfig, message));
            }
            Mode::Record => Mode::Record,
            Mode::Auto if !exists && !in_ci => Mode::Record,
            _ if exists => Mode::Replay,
            mode => {
                let why = if mode == Mode::Auto {
                    ", and nothing is recorded while CI is set"
                } else {
                    ""
                };
                let how = format!("record it with: retake record {given} -- dsh --profile headless \"your task\"");
                return Err(Error::new(
                    Code::CassetteMissing,
                    format!("there is no cassette at {given}{why}; {how}"),
                ));
            }
        };
        Ok(self)
    }

    /// The command line's settings, with those of the row added.
    pub(super) fn over(self, row: Self) -> Self {
        Self {
            matching: self.matching.max(row.matching),
            request_storage: self.request_storage.max(row.request_storage),
            show_diff: self.show_diff || row.show_diff,
            allow_redacted_replay: self.allow_redacted_replay || row.allow_redacted_replay,
            ignore: [row.ignore, self.ignore].concat(),
            ids: [row.ids, self.ids].concat(),
            redaction_patterns: [row.redaction_patterns, self.redaction_patterns].concat(),
            redaction_allow: [row.redaction_allow, self.redaction_allow].concat(),
            keep_env: [row.keep_env, self.keep_env].concat(),
            ..self
        }
    }

    pub(super) fn rules(&self) -> UserRules {
        UserRules {
            ignore: self.ignore.clone(),
            ids: self.ids.clone(),
        }
    }

    pub(super) fn redactor(&self, keep_dummies: bool) -> Result<Redactor> {
        let (patterns, allow) = (self.redaction_patterns.clone(), self.redaction_allow.clone());
        Redactor::new(&redact::Options {
            patterns,
            allow,
            keep_dummies,
            ..Default::default()
        })
    }
}

/// A recording, an empty file, or a wreck under a cassette's name, such as a merge leaves. A slip must not cost any other.
fn may_be_replaced(file: &Path) -> Result<bool> {
    if !file.is_file() {
        return Ok(false);
    }
    let mut lines = Lines::open(file)?;
    if is_run_cassette(&mut lines)? {
        return Ok(true);
    }
    let has_cassette_name = file.to_string_lossy().ends_with(".cassette.jsonl");
    Ok(lines
        .peek()?
        .is_none_or(|first| has_cassette_name && subagent::Header::read(first).is_err()))
}

/// Where a recording grows until it is whole.
pub fn draft_of(file: &Path) -> PathBuf {
    file.with_added_extension(DRAFT_EXTENSION)
}

/// The cassette of which `file` is the draft, or else `file` itself. A draft is written under its cassette's lock.
pub fn cassette_of(file: &Path) -> PathBuf {
    if file.extension().is_some_and(|last| last == DRAFT_EXTENSION) {
        file.with_extension("")
    } else {
        file.to_owned()
    }
}
