//! The `retake` command. Each subcommand parses, delegates to a job and prints.

pub mod cassette;
mod checkpoint;
mod console;
mod doctor;
mod proof;
mod redact;
mod replay;
mod store;

use clap::{Parser, Subcommand};

use crate::cancel::Cancel;
use crate::error::{Code, Result};
use crate::terminal;

/// How a command that ran to its end answers. One that could not run returns an error, which exits 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Yes,
    /// Different, not proven, secrets found.
    No,
    /// The status of a command that we wrap or imitate.
    Status(i32),
}

#[derive(Parser)]
#[command(
    name = "retake",
    version,
    about = "Replay an agent offline, rewind its changes, and prove its fixes"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    History(checkpoint::history::Command),
    /// Take checkpoints of a workspace, and go back to them
    Checkpoint(checkpoint::Args),
    /// Run a host, and record every model call in a cassette
    Record(replay::RecordArgs),
    /// Run a host against a cassette, with no model. The recorded tool calls are executed
    Replay(replay::ReplayArgs),
    /// Verify, inspect, show, diff, scan or repair a cassette
    Cassette(cassette::Args),
    /// Copy standard input to standard output, with secrets replaced by [REDACTED]
    Redact(redact::Args),
    /// Prove that a test fails without a fix and passes with it
    Repro(proof::Args),
    /// List what checkpoints and proofs take on disk, and remove what is abandoned
    Store(store::Args),
    /// Check that each profile loads the bundle, and that this folder is protected; exits 2 if not
    Doctor(doctor::Args),
}

fn dispatch(command: Command, probe_patch: String, cancel: &Cancel) -> Result<Answer> {
    match command {
        Command::History(command) => checkpoint::history::run(command, cancel),
        Command::Checkpoint(args) => checkpoint::run(args, cancel),
        Command::Record(args) => replay::record(args, cancel),
        Command::Replay(args) => replay::replay(args, cancel),
        Command::Cassette(args) => cassette::run(args, cancel),
        Command::Redact(args) => redact::run(args, cancel),
        Command::Repro(args) => proof::run(args, cancel),
        Command::Store(args) => store::run(args, cancel),
        Command::Doctor(args) => doctor::run(args, probe_patch, cancel),
    }
}

/// Runs the command line, without the program's name, and returns the exit status.
///
/// `probe_patch` is for `doctor`. It names rows of the host, which only the TypeScript side knows.
pub fn run(args: Vec<String>, probe_patch: String, cancel: &Cancel) -> i32 {
    let outcome = match Cli::try_parse_from(std::iter::once("retake".to_owned()).chain(args)) {
        Ok(cli) => dispatch(cli.command, probe_patch, cancel),
        Err(usage) if usage.use_stderr() => {
            let text = terminal::escape_lines(usage.to_string().trim_end());
            console::warn(&match text.strip_prefix("error: ") {
                Some(cause) => format!("retake: {}: {cause}", Code::InvalidArgument),
                None => text,
            });
            return 1;
        }
        Err(help) => console::print(help.to_string().trim_end()).map(|()| Answer::Yes),
    };
    match outcome {
        Ok(Answer::Yes) => 0,
        Ok(Answer::No) => 2,
        Ok(Answer::Status(status)) => status,
        Err(error) => {
            console::warn(&format!("retake: {}", terminal::escape(&error.to_string())));
            1
        }
    }
}
