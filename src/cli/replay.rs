//! `retake record` and `retake replay`.

use std::path::PathBuf;

use super::{Answer, console};
use crate::cancel::Cancel;
use crate::cassette::run::supervisor::{self, Run};
use crate::cassette::run::{Matching, Mode, Outcome, Settings, Storage};
use crate::error::{Code, IoContext, Result};
use crate::terminal;
use crate::wording::count;

#[derive(clap::Args)]
pub struct RecordArgs {
    /// The cassette, such as fix.cassette.jsonl
    file: PathBuf,
    /// With `full`, store each request too, redacted, so that a replay can show a diff
    #[arg(long, value_name = "HOW", value_parser = ["metadata", "full"], default_value = "metadata")]
    request_storage: String,
    /// Leave what this JavaScript regular expression matches out of the comparison
    #[arg(long, value_name = "PATTERN")]
    ignore: Vec<String>,
    /// Treat what this matches as a generated id, and put this run's value in the model's replies
    #[arg(long = "id", value_name = "PATTERN")]
    ids: Vec<String>,
    /// Redact what this matches too
    #[arg(long, value_name = "PATTERN")]
    redact: Vec<String>,
    /// Keep what this matches, though it looks like a secret
    #[arg(long, value_name = "PATTERN")]
    redact_allow: Vec<String>,
    /// Let the host and the agent's commands see this CI variable
    #[arg(long, value_name = "NAME")]
    keep_env: Vec<String>,
    /// Leave the outcome here as JSON, for `runAgent`, instead of printing it
    #[arg(long, hide = true, value_name = "FILE")]
    outcome: Option<PathBuf>,
    /// A command that starts a host with the bundle installed
    #[arg(last = true, required = true, value_name = "COMMAND")]
    argv: Vec<String>,
}

#[derive(clap::Args)]
pub struct ReplayArgs {
    /// Record if the cassette is missing, unless CI is set
    #[arg(long)]
    auto: bool,
    /// Keep the replies, run the tools, show what differs and rewrite the fingerprints. Asks no model; refused under CI
    #[arg(long, short, conflicts_with = "auto")]
    update: bool,
    /// Update up to this step of the main agent, and record with the live model from there
    #[arg(long, value_name = "STEP", conflicts_with = "auto")]
    live_from: Option<u32>,
    /// With `loose`, tolerate changed tool output and report each drift
    #[arg(long = "match", value_name = "HOW", value_parser = ["strict", "loose"], default_value = "strict")]
    matching: String,
    /// Show this run's side of a difference, redacted, as is done on a terminal
    #[arg(long)]
    show_diff: bool,
    /// Replay prose from which a secret was redacted. A redacted tool argument is never replayed
    #[arg(long)]
    allow_redacted_replay: bool,
    #[command(flatten)]
    recording: RecordArgs,
}

pub fn record(args: RecordArgs, cancel: &Cancel) -> Result<Answer> {
    run(
        args,
        Settings {
            mode: Mode::Record,
            ..Settings::default()
        },
        cancel,
    )
}

pub fn replay(args: ReplayArgs, cancel: &Cancel) -> Result<Answer> {
    let wants_update = args.update || std::env::var_os("RETAKE_MODE").is_some_and(|mode| mode == "update");
    let mode = if wants_update && (!args.auto || args.recording.file.exists()) {
        Mode::Update
    } else if args.auto {
        Mode::Auto
    } else {
        Mode::Replay
    };
    let settings = Settings {
        mode,
        live_from: args.live_from,
        matching: if args.matching == "loose" {
            Matching::Loose
        } else {
            Matching::Strict
        },
        show_diff: args.show_diff,
        allow_redacted_replay: args.allow_redacted_replay,
        ..Settings::default()
    };
    run(args.recording, settings, cancel)
}

fn run(args: RecordArgs, settings: Settings, cancel: &Cancel) -> Result<Answer> {
    let file = args.file.display().to_string();
    let settings = Settings {
        file: args.file,
        request_storage: if args.request_storage == "full" {
            Storage::Full
        } else {
            Storage::Metadata
        },
        ignore: args.ignore,
        ids: args.ids,
        redaction_patterns: args.redact,
        redaction_allow: args.redact_allow,
        keep_env: args.keep_env,
        ..settings
    };
    let ran = supervisor::run(settings, &args.argv, cancel);
    if let Some(path) = &args.outcome {
        let outcome = match &ran {
            Ok(run) => &run.outcome,
            Err(error) => &Outcome::failed(error.clone()),
        };
        std::fs::write(path, terminal::json(outcome)).at("write", path)?;
        return Ok(Answer::Status(ran.map_or(1, |run| run.status)));
    }
    let Run { mode, status, outcome } = ran?;
    let tell = |text: &str| console::warn(&format!("retake: {}", terminal::escape_lines(text)));
    outcome.lines().iter().for_each(|line| tell(line));
    if let Some(failure) = outcome.failure {
        let differs = [Code::CassetteMismatch, Code::CassetteUnused]
            .iter()
            .any(|code| code.to_string() == failure.code);
        return Ok(if differs { Answer::No } else { Answer::Status(1) });
    }
    let calls = count(outcome.calls, "model call");
    tell(&match mode {
        Mode::Record => format!("recorded {calls} in {file}"),
        Mode::Update if outcome.is_unchanged => format!("replayed {calls}; {file} is up to date"),
        Mode::Update => format!("updated {file}, which holds {calls}"),
        _ => format!("replayed {calls} from {file}"),
    });
    Ok(Answer::Status(status))
}
