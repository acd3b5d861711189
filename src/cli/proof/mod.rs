//! `retake repro`.

mod github;
mod options;

use std::path::{Path, PathBuf};

use self::options::RunArgs;
use super::{Answer, console};
use crate::cancel::Cancel;
use crate::error::{Code, Error, Result};
use crate::process::parse_variable;
use crate::proof::{self, Caller, Evidence, ProofLocation, Query, Stage, Verdict, Verification};
use crate::terminal::escape;
use crate::wording::Audience;

#[derive(clap::Args)]
pub struct Args {
    /// The project's folder, in a git checkout
    #[arg(long, global = true, value_name = "DIR", default_value = ".")]
    workspace: PathBuf,
    /// Where runs are kept [default: $DSH_HOME/dsh-retake-repro]
    #[arg(long, global = true, value_name = "DIR")]
    store: Option<PathBuf>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Run a test without and with the checkout's fix; exit 0 if that proves it, and 2 if not
    Run {
        #[command(flatten)]
        export: ExportArgs,
        #[command(flatten)]
        options: Box<RunArgs>,
    },
    /// Write the evidence of an earlier run, such as an agent's, to a folder
    Export {
        run_id: String,
        #[command(flatten)]
        export: ExportArgs,
    },
    /// Check a folder of evidence against this checkout, and run its proof again; exit 0 only if all agrees
    Verify(VerifyArgs),
    /// Check the pull request of a GitHub job; exit 2 if it claims a fix that is not proven
    Check(Box<github::CheckArgs>),
    /// List the runs, or check one against its hashes and show it
    Report {
        #[command(flatten)]
        run: RunId,
        /// summary, report, log, test.patch, fix.patch, baseline.patch, or the name of a log
        #[arg(long, default_value = "report")]
        section: String,
    },
    /// Remove the worktrees that an interrupted run left, and the cache; the evidence stays
    Cleanup(RunId),
}

#[derive(clap::Args)]
struct RunId {
    /// One run, instead of all
    #[arg(value_name = "RUN_ID")]
    positional: Option<String>,
    /// The same, as an option
    #[arg(long, value_name = "RUN_ID", conflicts_with = "positional")]
    run_id: Option<String>,
}

#[derive(clap::Args)]
struct ExportArgs {
    /// Write the evidence to this folder, for anyone to verify
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Export patches even if they seem to hold a secret
    #[arg(long, requires = "out")]
    allow_secrets: bool,
}

#[derive(clap::Args)]
struct VerifyArgs {
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The branch that the change is for; the proof must be of exactly what this checkout adds to it
    #[arg(long, value_name = "BRANCH")]
    base: Option<String>,
    /// Run its commands without asking
    #[arg(long, short)]
    yes: bool,
    /// Give the commands a variable; NAME alone passes on its present value (repeatable)
    #[arg(long, value_name = "NAME[=VALUE]")]
    env: Vec<String>,
}

pub fn run(args: Args, cancel: &Cancel) -> Result<Answer> {
    let Args {
        workspace,
        store,
        json,
        command,
    } = args;
    let place = ProofLocation {
        workspace,
        store_dir: store,
        snapshot_dir: None,
    };
    let is_yes = match command {
        Command::Run { options, export } => prove(&place, *options, &export, json, cancel)?,
        Command::Export { run_id, export } => {
            let Some(out) = &export.out else {
                return Err(Error::new(Code::InvalidArgument, "name the folder with --out"));
            };
            proof::export(&place, &run_id, out, export.allow_secrets, cancel)?;
            console::report(json, &serde_json::json!({ "out": out }), |_| exported_text(out))?;
            true
        }
        Command::Verify(options) => verify(&place, options, json, cancel)?,
        Command::Check(check) => github::check(&place, *check, json, cancel)?,
        Command::Report { run, section } => {
            let query = Query {
                run_id: run.positional.or(run.run_id),
                section: Some(section),
                page: None,
            };
            console::report(
                json,
                &proof::show(&place, &query, Audience::Terminal, cancel)?,
                |shown| shown.text().into(),
            )?;
            true
        }
        Command::Cleanup(run) => {
            let cleaned = proof::cleanup(&place, run.positional.or(run.run_id).as_deref(), cancel)?;
            console::report(json, &cleaned, proof::Cleaned::describe)?;
            cleaned.kept.is_empty()
        }
    };
    Ok(if is_yes { Answer::Yes } else { Answer::No })
}

/// Runs `work` with a line of progress, which is gone when it returns.
fn with_progress<T>(cancel: &Cancel, work: impl FnOnce(Caller) -> T) -> T {
    let status = console::StatusLine::start();
    work(Caller::new(Audience::Terminal, &|update| status.report(update), cancel))
}

fn exported_text(folder: &Path) -> String {
    let folder = crate::wording::shell_word(&folder.to_string_lossy());
    escape(&format!(
        "Exported. In any clone with these same files checked out: retake repro verify {folder}"
    ))
    .into_owned()
}

fn prove(place: &ProofLocation, options: RunArgs, export: &ExportArgs, json: bool, cancel: &Cancel) -> Result<bool> {
    let request = options.into_request()?;
    let wanted = if request.stage == Some(Stage::Reproduce) {
        Verdict::Reproduced
    } else {
        Verdict::Proven
    };
    // A folder that will not do is refused before the tests run.
    export.out.as_deref().map(Evidence::destination).transpose()?;
    let report = with_progress(cancel, |caller| proof::prove(place, request, caller))?;
    console::report(json, &report, proof::summarize)?;
    if let Some(out) = export.out.as_ref().filter(|_| cancel.check().is_ok()) {
        proof::export(place, &report.run_id, out, export.allow_secrets, cancel)?;
        console::warn(&exported_text(out));
    }
    Ok(report.verdict == wanted)
}

fn verify(
    place: &ProofLocation,
    VerifyArgs { folder, base, yes, env }: VerifyArgs,
    json: bool,
    cancel: &Cancel,
) -> Result<bool> {
    let env = env
        .iter()
        .map(|setting| parse_variable(setting))
        .collect::<Result<_>>()?;
    let evidence = Evidence::read(&folder)?;
    let disagreements = evidence.compare_with_checkout(place, base.as_deref(), cancel)?;
    let verification = if disagreements.is_empty() {
        console::warn(&evidence.describe(place, cancel)?);
        let consent = if yes {
            Some(true)
        } else {
            console::confirm("Run it?", cancel)?
        };
        match consent {
            None => {
                return Err(Error::new(
                    Code::ConfirmationRequired,
                    "there is no terminal to ask on; pass --yes to run these commands",
                ));
            }
            Some(false) => Verification::refuted(vec!["Nothing was run.".into()]),
            Some(true) => with_progress(cancel, |caller| evidence.prove_again(place, env, caller))?,
        }
    } else {
        Verification::refuted(disagreements)
    };
    console::report(json, &verification, Verification::describe)?;
    Ok(verification.verified)
}
