//! Starts the host, with no model and no telemetry.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs};

use serde::de::DeserializeOwned;

use super::{Check, Request, Topic};
use crate::cancel::Cancel;
use crate::cassette::run::supervisor::NO_MODEL;
use crate::error::{IoContext, Result};
use crate::fs::dsh_home;
use crate::process::SpawnError;
use crate::process::{Program, find_program};
use crate::redact::Redactor;

/// Names the file in which the probe row answers.
const ANSWER_VARIABLE: &str = "DSH_RETAKE_PROBE";
const PATIENCE: Duration = Duration::from_secs(120);
const KEPT_OUTPUT_BYTES: usize = 1 << 20;

pub struct Host<'a> {
    pub version: String,
    argv: Vec<OsString>,
    request: &'a Request,
    cancel: &'a Cancel,
}

/// What a host printed, redacted.
pub struct Printed(String);

impl Printed {
    pub fn line_with(&self, word: &str) -> Option<&str> {
        self.0.lines().find(|line| line.contains(word))
    }

    /// The line that is most likely to say why it failed, and the one that it introduces.
    pub fn cause(&self) -> String {
        let lines: Vec<_> = self.0.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let error = lines.iter().position(|line| line.contains("Error: "));
        match lines.get(error.unwrap_or(lines.len().saturating_sub(1))..) {
            Some([line, next, ..]) if line.ends_with(':') => format!("{line} {next}"),
            Some([line, ..]) => (*line).into(),
            _ => "it printed nothing".into(),
        }
    }
}

impl<'a> Host<'a> {
    /// The inner error is the finding that there is no host.
    pub fn find(request: &'a Request, cancel: &'a Cancel) -> Result<Result<Self, Check>> {
        let name = &request.dsh[0];
        let advice = "Install DSH and put dsh on PATH, or name its command with --dsh.";
        let missing = |finding: String| Ok(Err(Topic::Host.fail(finding, advice)));
        let here = env::current_dir().at("find", "the current folder")?;
        let Some(program) = find_program(name.as_ref(), &here, env::var_os("PATH").as_ref()) else {
            return missing(format!("there is no program {name}"));
        };
        let argv = std::iter::once(program.into())
            .chain(request.dsh[1..].iter().map(OsString::from))
            .collect();
        let host = Self {
            version: String::new(),
            argv,
            request,
            cancel,
        };
        match host.run(&["--version".into()], None) {
            Ok((true, printed)) => Ok(Ok(Self {
                version: printed.0.trim().lines().last().unwrap_or_default().into(),
                ..host
            })),
            Ok((false, printed)) => missing(format!("{name} --version fails: {}", printed.cause())),
            Err(cause) if cause.is::<SpawnError>() => missing(cause.message),
            Err(cause) => Err(cause),
        }
    }

    /// As the user types it.
    pub fn command(&self) -> String {
        self.request.dsh.join(" ")
    }

    /// Boots a profile without its app. The answer is `None` if the host never got as far as giving one.
    pub fn probe<T: DeserializeOwned>(&self, profile: &str) -> Result<(Option<T>, Printed)> {
        let folder = tempfile::tempdir().at("write in", env::temp_dir())?;
        let (patch, answer) = (folder.path().join("probe.yml"), folder.path().join("answer.json"));
        fs::write(&patch, &self.request.probe_patch).at("write", &patch)?;
        let (_, printed) = self.run(
            &["--profile".into(), profile.into(), "--patch".into(), patch.into()],
            Some(&answer),
        )?;
        Ok((
            fs::read(&answer)
                .ok()
                .and_then(|json| serde_json::from_slice(&json).ok()),
            printed,
        ))
    }

    fn run(&self, args: &[OsString], answer: Option<&PathBuf>) -> Result<(bool, Printed)> {
        let mut program = Program {
            argv: [&self.argv[..], args].concat(),
            cwd: env::current_dir().at("find", "the current folder")?,
            // A profile's patch may read any variable.
            env: env::vars_os().collect(),
            timeout: Some(PATIENCE),
            merge_streams: true,
            ..Program::default()
        };
        program
            .env
            .extend([NO_MODEL, ("DSH_TELEMETRY_DISABLED", "1")].map(|(name, value)| (name.into(), value.into())));
        program.env.insert("DSH_HOME".into(), dsh_home()?.into());
        if let Some(file) = answer {
            program.env.insert(ANSWER_VARIABLE.into(), file.into());
        }
        let mut output = Vec::new();
        let outcome = program.run(self.cancel, |_, bytes| {
            if output.len() < KEPT_OUTPUT_BYTES {
                output.extend_from_slice(bytes);
            }
            Ok(())
        })?;
        self.cancel.check()?;
        let mut text = Redactor::new(&Default::default())?
            .redact(&String::from_utf8_lossy(&output))
            .text
            .into_owned();
        if outcome.timed_out {
            text += &format!("\nit was still starting after {} seconds", PATIENCE.as_secs());
        }
        Ok((outcome.exit_code == Some(0), Printed(text)))
    }
}
