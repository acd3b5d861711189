//! `retake repro run|report|cleanup`.

use std::path::PathBuf;

use super::{Answer, console};
use crate::cancel::Cancel;
use crate::error::{Code, Error, Result};
use crate::process::parse_variable;
use crate::process::split_words;
use crate::proof::{self, ProofLocation, Query, Request, Stage, Verdict};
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
    Run(Box<RunArgs>),
    /// List the runs, or check one against its hashes and show it
    Report {
        #[command(flatten)]
        run: RunId,
        /// summary, report, log, test.patch, fix.patch, baseline.patch, or the name of a log
        #[arg(long, default_value = "report")]
        section: String,
    },
    /// Remove the worktrees that an interrupted run left; the evidence stays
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
struct RunArgs {
    /// The state without the fix: a commit, or checkpoint:ID [default: HEAD]
    #[arg(long)]
    base: Option<String>,
    /// reproduce: there is no fix yet; the checkout must fail, and its test is frozen
    #[arg(long, value_parser = ["reproduce", "prove"])]
    stage: Option<String>,
    /// Finish a reproduced run: every edit since is the fix
    #[arg(long)]
    run_id: Option<String>,
    /// A changed file or folder that is part of the test, besides those inferred (repeatable)
    #[arg(long = "test", value_name = "PATH")]
    test_paths: Vec<String>,
    /// Text that the failure must contain
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    expect_failure: Option<String>,
    /// A wider suite that must not get worse: words, or a JSON array
    #[arg(long, value_name = "ARGV")]
    regression: Option<String>,
    /// Runs first on each side, to build: words, or a JSON array
    #[arg(long, value_name = "ARGV")]
    setup: Option<String>,
    /// Where in the workspace the commands run
    #[arg(long, value_name = "DIR")]
    cwd: Option<String>,
    /// Give the commands a variable; NAME alone passes on its present value (repeatable)
    #[arg(long, value_name = "NAME[=VALUE]")]
    env: Vec<String>,
    /// An ignored file or folder that both sides need (repeatable)
    #[arg(long, value_name = "PATH")]
    include: Vec<String>,
    /// Runs on each side [default: 2]
    #[arg(long, value_name = "N")]
    repeat: Option<u32>,
    /// The limit for each command [default: 600000]
    #[arg(long, value_name = "MS")]
    timeout_ms: Option<u64>,
    /// Let package managers go online, and say so in the report
    #[arg(long)]
    network: bool,
    /// The test command
    #[arg(last = true, value_name = "ARGV")]
    command: Vec<String>,
}

pub fn run(args: Args, cancel: &Cancel) -> Result<Answer> {
    let place = ProofLocation {
        workspace: args.workspace,
        store_dir: args.store,
        snapshot_dir: None,
    };
    let is_yes = match args.command {
        Command::Run(options) => {
            let request = options.into_request()?;
            let wanted = if request.stage == Some(Stage::Reproduce) {
                Verdict::Reproduced
            } else {
                Verdict::Proven
            };
            let progress = console::StatusLine::start();
            let report = proof::prove(
                &place,
                request,
                Audience::Terminal,
                None,
                &|update| progress.report(update),
                cancel,
            )?;
            drop(progress);
            console::report(args.json, &report, proof::summarize)?;
            report.verdict == wanted
        }
        Command::Report { run, section } => {
            let query = Query {
                run_id: run.positional.or(run.run_id),
                section: Some(section),
                page: None,
            };
            console::report(
                args.json,
                &proof::show(&place, &query, Audience::Terminal, cancel)?,
                |shown| shown.text().into(),
            )?;
            true
        }
        Command::Cleanup(run) => {
            let cleaned = proof::cleanup(&place, run.positional.or(run.run_id).as_deref(), cancel)?;
            console::report(args.json, &cleaned, proof::Cleaned::describe)?;
            cleaned.kept.is_empty()
        }
    };
    Ok(if is_yes { Answer::Yes } else { Answer::No })
}

impl RunArgs {
    fn into_request(self) -> Result<Request> {
        Ok(Request {
            command: self.command,
            base: self.base,
            stage: self.stage.map(|stage| {
                if stage == "reproduce" {
                    Stage::Reproduce
                } else {
                    Stage::Prove
                }
            }),
            run_id: self.run_id,
            test_paths: self.test_paths,
            expect_failure: self.expect_failure,
            regression_command: argv("--regression", self.regression)?,
            setup_command: argv("--setup", self.setup)?,
            cwd: self.cwd,
            env: self
                .env
                .iter()
                .map(|setting| parse_variable(setting))
                .collect::<Result<_>>()?,
            include: self.include,
            repeat: self.repeat,
            timeout_ms: self.timeout_ms,
            network: self.network.then_some(true),
        })
    }
}

/// Words as they would be typed, or a JSON array.
fn argv(flag: &str, text: Option<String>) -> Result<Vec<String>> {
    let text = text.unwrap_or_default();
    if let Ok(words) = serde_json::from_str(&text) {
        return Ok(words);
    }
    split_words(&text).map_err(|cause| Error::new(Code::InvalidArgument, format!("{flag}: {cause}")))
}
