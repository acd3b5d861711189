//! `retake cassette` and `dsh-cassette`. Commands return their output, because `runCli` hands it to a caller's `io`.

mod arguments;
mod report;
mod run_cassette;
mod subagent;

use std::path::{Path, PathBuf};

use serde::Serialize;

pub use self::arguments::Options;
use self::arguments::{Command, Request, USAGE};
use self::report::Copied;
pub use self::report::Report;
use super::{Answer, console};
use crate::cancel::Cancel;
use crate::cassette::errors::invalid;
use crate::cassette::lines::Lines;
use crate::cassette::lock::{Leftover, clear_if_dead};
use crate::cassette::run::{cassette_of, is_run_cassette};
use crate::error::{Code, Error, Result};
use crate::terminal;

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Args {
    /// Parsed by hand, because callers match on dsh-subagent-cassette's wording.
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<String>,
}

/// Everything that a command printed, one entry for each call of `io.out`.
#[derive(Serialize)]
pub struct Transcript {
    out: Vec<String>,
    err: Option<String>,
    status: i32,
}

/// As `retake cassette`, which puts the code before a message.
pub fn run(args: Args, cancel: &Cancel) -> Result<Answer> {
    let Transcript { out, err, status } = transcribe(&args.words, cancel, |error| format!("retake: {error}"));
    if !out.is_empty() {
        console::print(&out.join("\n"))?;
    }
    if let Some(message) = &err {
        console::warn(message);
    }
    Ok(Answer::Status(status))
}

/// As `dsh-cassette`.
pub fn run_captured(words: &[String], cancel: &Cancel) -> Transcript {
    transcribe(words, cancel, |error| error.message.clone())
}

fn transcribe(words: &[String], cancel: &Cancel, format_error: fn(&Error) -> String) -> Transcript {
    let failure = |error, after: &str| Transcript {
        out: Vec::new(),
        err: Some(format!("{}{after}", terminal::escape(&format_error(&error)))),
        status: 1,
    };
    match arguments::parse(words).map(|request| execute(request, cancel)) {
        Ok(Ok(Report { lines, answer })) => {
            let status = match answer {
                Answer::Yes => 0,
                Answer::No => 2,
                Answer::Status(status) => status,
            };
            Transcript {
                out: lines,
                err: None,
                status,
            }
        }
        // The file is valid, but it is not the one that `--expect` pins.
        Ok(Err(error)) if error.code == Code::CassetteMismatch => Transcript {
            status: 2,
            ..failure(error, "")
        },
        Ok(Err(error)) => failure(error, ""),
        Err(usage) => failure(Error::new(Code::InvalidArgument, usage), &format!("\n\n{USAGE}")),
    }
}

fn execute(request: Request, cancel: &Cancel) -> Result<Report> {
    let (command, files, options) = match request {
        Request::Print(text, status) => {
            return Ok(Report {
                lines: vec![text.into()],
                answer: Answer::Status(status),
            });
        }
        Request::Run(command, files, options) => (command, files, options),
    };
    let open = || -> Result<(bool, Lines)> {
        let mut lines = Lines::open(&files[0])?;
        Ok((is_run_cassette(&mut lines)?, lines))
    };
    if command == Command::Repair {
        return repair(&cassette_of(&files[0]), &options, |output| match open()? {
            (true, lines) => run_cassette::repair(lines, output, cancel),
            (false, lines) => subagent::repair(lines, output, cancel),
        });
    }
    let (is_run_cassette, lines) = open()?;
    match command {
        Command::Verify if is_run_cassette => run_cassette::verify(lines, &options, cancel),
        Command::Inspect if is_run_cassette => run_cassette::inspect(lines, &options, cancel),
        Command::Show if is_run_cassette => run_cassette::show(lines, &options, cancel),
        Command::Scan if is_run_cassette => run_cassette::scan(lines, &options, cancel),
        Command::Diff if is_run_cassette => run_cassette::diff(lines, &files, &options, cancel),
        Command::Verify => subagent::verify(lines, &options, cancel),
        Command::Inspect => subagent::inspect(lines, &options, cancel),
        Command::Show => subagent::show(lines, &options, cancel),
        Command::Scan => subagent::scan(lines, &options, cancel),
        Command::Diff => subagent::diff(lines, &files, &options, cancel),
        Command::Repair => unreachable!("a repair has returned"),
    }
}

/// Settles what every format shares: where the copy goes, and the original's lock.
fn repair(file: &Path, options: &Options, copy: impl FnOnce(&Path) -> Result<Copied>) -> Result<Report> {
    let output = options.out.clone().unwrap_or_else(|| repaired_name(file));
    if output.symlink_metadata().is_ok() {
        return Err(invalid(format!(
            "{} exists already; name a new file with --out",
            output.display()
        )));
    }
    // Clear the lock first: after a crash before the header was written, the copy fails but the lock must still go.
    let lock = clear_if_dead(file)?;
    let lock_status = match &lock {
        Leftover::None => "Lock: none".to_owned(),
        Leftover::Cleared { pid } => format!("Lock: cleared; its owner, process {pid}, has ended"),
        Leftover::Kept { reason } => format!("Lock: kept; {reason}"),
    };
    let Copied { mut fields, lines } = copy(&output).map_err(|error| Error {
        message: format!("{}. {lock_status}", error.message),
        ..error
    })?;
    fields["lock"] = serde_json::json!(lock);
    let report = if options.json {
        Report::json(&fields)
    } else {
        Report::text(lines.into_iter().chain([lock_status]))
    };
    Ok(report.answering(!matches!(lock, Leftover::Kept { .. })))
}

fn scan_verdict(secrets: u64, scanned: &str) -> String {
    match secrets {
        0 => format!("OK: no secrets found in {scanned}"),
        total => format!("{total} possible secret(s) in {scanned}; revoke them and record again"),
    }
}

/// `a.cassette.jsonl` gives `a.repaired.cassette.jsonl`.
fn repaired_name(file: &Path) -> PathBuf {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let stem = [".cassette.jsonl", ".jsonl"]
        .into_iter()
        .find_map(|ending| name.strip_suffix(ending))
        .unwrap_or(&name);
    file.with_file_name(format!("{stem}.repaired{}", &name[stem.len()..]))
}
