//! `retake repro check`, and what it tells a GitHub job.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use super::options::{RunArgs, argv};
use super::{ExportArgs, with_progress};
use crate::cancel::Cancel;
use crate::cli::console;
use crate::error::{Code, Error, IoContext, Result};
use crate::proof::{self, Checked, Evidence, ProofLocation, PullRequest};
use crate::wording::label;

#[derive(clap::Args)]
pub struct CheckArgs {
    /// The file of the pull_request event
    #[arg(long, env = "GITHUB_EVENT_PATH", value_name = "FILE")]
    event: PathBuf,
    /// The test command as one line of words, in place of the argv
    #[arg(long = "command", id = "line", value_name = "WORDS")]
    line: Option<String>,
    #[command(flatten)]
    export: ExportArgs,
    #[command(flatten)]
    options: RunArgs,
}

pub fn check(place: &ProofLocation, args: CheckArgs, json: bool, cancel: &Cancel) -> Result<bool> {
    let checked = run_check(place, args, json, cancel);
    if let Err(error) = &checked {
        // The log has the message, which may quote a path of the pull request.
        append(
            "GITHUB_STEP_SUMMARY",
            &format!("## The check could not run\n\nIts log explains `{}`.\n", error.code),
        )?;
    }
    checked
}

fn run_check(
    place: &ProofLocation,
    CheckArgs {
        event,
        line,
        export,
        options,
    }: CheckArgs,
    json: bool,
    cancel: &Cancel,
) -> Result<bool> {
    let mut request = options.into_request()?;
    if request.command.is_empty() {
        request.command = argv("--command", line)?;
    }
    if request.base.is_some() || request.stage.is_some() || request.run_id.is_some() {
        return Err(Error::new(
            Code::InvalidArgument,
            "a check takes its base from the event, and has one stage",
        ));
    }
    let folder = export.out.as_deref().map(Evidence::destination).transpose()?;
    let pull_request = PullRequest::read(&event)?;
    let checked = with_progress(cancel, |caller| pull_request.check(place, request, caller))?;

    // The runner obeys some lines of a log, and a test's name or output could be one.
    let pause = std::env::var_os("GITHUB_ACTIONS")
        .filter(|_| !json)
        .map(|_| uuid::Uuid::new_v4().simple());
    console::report(json, &checked, |checked| match pause {
        Some(token) => format!("::stop-commands::{token}\n{}\n::{token}::", checked.describe()),
        None => Checked::describe(checked),
    })?;
    append("GITHUB_STEP_SUMMARY", &checked.markdown())?;
    append("GITHUB_OUTPUT", &format!("outcome={}\n", label(checked.outcome)))?;
    if let (Some(folder), Some(report)) = (&folder, &checked.report) {
        match proof::export(place, &report.run_id, folder, export.allow_secrets, cancel) {
            // A token-shaped value in a test must not fail a pull request.
            Err(refusal) if refusal.code == Code::SecretInPatch => {
                append(
                    "GITHUB_STEP_SUMMARY",
                    "\nThe evidence was not kept, since a patch seems to hold a secret.\n",
                )?;
                console::warn(&format!("retake: warning: {refusal}"));
            }
            exported => exported?,
        }
    }
    Ok(checked.passes())
}

/// To the file that the variable names, if it is set.
fn append(variable: &str, text: &str) -> Result<()> {
    let Some(path) = std::env::var_os(variable) else {
        return Ok(());
    };
    let file = File::options().create(true).append(true).open(&path);
    file.and_then(|mut file| file.write_all(text.as_bytes()))
        .at("write", &path)
}
