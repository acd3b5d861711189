//! `retake redact`: standard input to standard output.

use std::env::VarError;
use std::ffi::OsString;
use std::io::{self, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::{Answer, console};
use crate::cancel::Cancel;
use crate::error::{Code, Error, IoContext, Result};
use crate::redact::{Explanation, Options, RULES, Redactor, Verdict, is_too_short};

#[derive(clap::Args)]
pub struct Args {
    /// Also redact what this JavaScript regular expression matches on a line (repeatable)
    #[arg(long = "pattern", value_name = "REGEXP", allow_hyphen_values = true)]
    patterns: Vec<String>,
    /// Keep what lies within a match of this JavaScript regular expression (repeatable)
    #[arg(long, value_name = "REGEXP", allow_hyphen_values = true)]
    allow: Vec<String>,
    /// Mask the value of this environment variable: plain, escaped, percent-encoded or in base64 (repeatable)
    #[arg(long = "env", value_name = "NAME")]
    variables: Vec<String>,
    /// Leave stock dummies such as password123 as they are
    #[arg(long)]
    keep_dummies: bool,
    /// Print the count of each rule on standard error
    #[arg(long)]
    counts: bool,
    /// Print the line, column and rule of each finding on standard error, but never its text
    #[arg(long)]
    explain: bool,
    /// Print the rules for named values, in order, and read nothing
    #[arg(long, exclusive = true)]
    rules: bool,
    /// Exit 2 if anything was redacted
    #[arg(long)]
    check: bool,
    /// Taken only to be refused, since the parser's own refusal would quote what may be a secret.
    #[arg(hide = true)]
    operands: Vec<OsString>,
}

pub fn run(args: Args, cancel: &Cancel) -> Result<Answer> {
    if !args.operands.is_empty() {
        return Err(Error::new(
            Code::InvalidArgument,
            "redact reads standard input alone; write `retake redact < FILE`",
        ));
    }
    if args.rules {
        print_rules()?;
        return Ok(Answer::Yes);
    }
    let known_values = args
        .variables
        .iter()
        .enumerate()
        .map(|(index, name)| variable(index, name))
        .collect::<Result<_>>()?;
    let mut stream = Redactor::new(&Options {
        patterns: args.patterns,
        allow: args.allow,
        known_values,
        keep_dummies: args.keep_dummies,
    })?
    .stream();
    if args.explain {
        stream = stream.explaining();
    }
    let input = read_in_background();
    let mut out = Vec::new();
    loop {
        cancel.check()?;
        match input.recv_timeout(Duration::from_millis(50)) {
            Ok(chunk) => {
                let chunk = chunk.at("read from", "standard input")?;
                stream.push(&chunk, &mut out);
                explain(&stream.take_explanations());
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        // A check answers for all the input, even when nobody reads the output.
        if !flush(&mut out)? && !args.check {
            return Ok(Answer::Yes);
        }
    }
    let (counts, explanations) = stream.finish_explained(&mut out);
    explain(&explanations);
    flush(&mut out)?;
    if args.counts {
        counts
            .iter()
            .for_each(|(rule, count)| console::warn(&format!("{rule}: {count}")));
    }
    Ok(if args.check && !counts.is_empty() {
        Answer::No
    } else {
        Answer::Yes
    })
}

fn explain(explanations: &[Explanation]) {
    for explanation in explanations {
        console::warn(&explanation.to_string());
    }
}

fn print_rules() -> Result<()> {
    for rule in RULES {
        let verdict = if rule.verdict == Verdict::Mask { "mask" } else { "keep" };
        console::print(&format!(
            "{verdict} {}: {}\n  masked: {}\n  kept:   {}",
            rule.name, rule.why, rule.masked, rule.kept
        ))?;
    }
    Ok(())
}

fn variable(index: usize, name: &str) -> Result<String> {
    // `--env $NAME` and `--env NAME=value` put a secret where the name belongs.
    let is_plain = name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    let option = if is_plain {
        format!("--env {name}")
    } else {
        format!("--env number {}", index + 1)
    };
    let value = std::env::var(name).map_err(|cause| {
        let problem = if cause == VarError::NotPresent {
            "is not set"
        } else {
            "is not UTF-8"
        };
        Error::new(
            Code::InvalidArgument,
            format!("{option}: the variable {problem}; give the name of an exported variable"),
        )
    })?;
    if is_too_short(&value) {
        console::warn(&format!(
            "retake: {option}: the value is too short to mask; use --pattern for it"
        ));
    }
    Ok(value)
}

/// A read cannot be interrupted, so it waits on a thread that Ctrl-C leaves behind.
fn read_in_background() -> Receiver<io::Result<Vec<u8>>> {
    let (sender, chunks) = mpsc::sync_channel(4);
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 18];
        loop {
            let chunk = match console::patiently(|| io::stdin().read(&mut buffer)) {
                Ok(0) => return,
                read => read.map(|length| buffer[..length].to_vec()),
            };
            if sender.send(chunk).is_err() {
                return;
            }
        }
    });
    chunks
}

/// Writes and empties `out`; false if the reader has left.
fn flush(out: &mut Vec<u8>) -> Result<bool> {
    console::write(&std::mem::take(out))
}
