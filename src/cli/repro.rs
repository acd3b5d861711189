//! `retake repro run|report|cleanup`.

use std::path::PathBuf;

use super::{Answer, console};
use crate::cancel::Cancel;
use crate::error::{Error, INVALID_ARGUMENT, Result};
use crate::repro::{self, Place, Query, Report, Request, Stage, Verdict};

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
    let place = Place {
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
            let progress = console::Progress::start();
            let report = repro::prove(&place, request, None, &|status| progress.show(status), cancel)?;
            drop(progress);
            console::report(args.json, &report, summarize)?;
            report.verdict == wanted
        }
        Command::Report { run, section } => {
            let query = Query {
                run_id: run.positional.or(run.run_id),
                section: Some(section),
                page: None,
            };
            console::report(args.json, &repro::show(&place, &query, cancel)?, |shown| {
                shown.text().into()
            })?;
            true
        }
        Command::Cleanup(run) => {
            let cleaned = repro::cleanup(&place, run.positional.or(run.run_id).as_deref(), cancel)?;
            console::report(args.json, &cleaned, repro::Cleaned::describe)?;
            cleaned.kept.is_empty()
        }
    };
    Ok(if is_yes { Answer::Yes } else { Answer::No })
}

/// The advice names the tool's parameters, and here they are flags.
fn summarize(report: &Report) -> String {
    let flag = |name: &str| {
        format!(
            "--{}",
            name.trim_end_matches("_command")
                .trim_end_matches("_paths")
                .replace('_', "-")
        )
    };
    let pieces = report.next_step.split('`').enumerate();
    let next_step = pieces
        .map(|(index, piece)| if index % 2 == 1 { flag(piece) } else { piece.to_owned() })
        .collect();
    repro::summarize(&Report {
        next_step,
        ..report.clone()
    })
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
                .map(|setting| variable(setting))
                .collect::<Result<_>>()?,
            include: self.include,
            repeat: self.repeat,
            timeout_ms: self.timeout_ms,
            network: self.network.then_some(true),
        })
    }
}

fn argv(flag: &str, text: Option<String>) -> Result<Vec<String>> {
    let text = text.unwrap_or_default();
    // These would be taken as part of a word, which is never what was meant.
    if !text.contains(['\'', '"', ';', '&']) {
        return Ok(text.split_whitespace().map(str::to_owned).collect());
    }
    serde_json::from_str(&text).map_err(|_| {
        Error::new(
            INVALID_ARGUMENT,
            format!(r#"{flag} goes through no shell; give plain words, or a JSON array such as ["sh","-c","a b"]"#),
        )
    })
}

pub(super) fn variable(setting: &str) -> Result<(String, String)> {
    let given = setting
        .split_once('=')
        .map(|(name, value)| (name.to_owned(), value.to_owned()));
    given
        .or_else(|| Some((setting.to_owned(), std::env::var(setting).ok()?)))
        .ok_or_else(|| {
            Error::new(
                INVALID_ARGUMENT,
                format!("--env {setting}: no such variable is set; write NAME=VALUE"),
            )
        })
}
