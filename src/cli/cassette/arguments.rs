use std::path::PathBuf;

use crate::error::{Code, Error, Result};
use crate::json::Digest;

pub const USAGE: &str = "\
Usage:
  dsh-cassette verify <file> [--json] [--expect <digest>]
  dsh-cassette inspect <file> [--json] [--show-calls]
  dsh-cassette show <file> [--json]
  dsh-cassette diff <expected> <actual> [--json] [--show-calls]
  dsh-cassette scan <file> [--json]
  dsh-cassette repair <file> [--json] [--out <new file>]

\"retake cassette\" is the same command.

  verify   Check every record and the hash chain; --expect pins the last record's hash
  inspect  Summarise a cassette, without its prompts, results or error text
  show     Print what a cassette holds, commands and edits included; works as a git textconv
  diff     Compare two cassettes call by call
  scan     List the secrets left in a cassette by record and rule, never by value
  repair   Copy the good records to a new file, and clear the lock of a writer that has died

Exit status: 0 for yes; 2 for no (different, not as expected, cannot be replayed, secrets found, lock kept); 1 if it could not run.";

pub enum Request {
    Print(&'static str, i32),
    Run(Command, Vec<PathBuf>, Options),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Command {
    Verify,
    Inspect,
    Show,
    Diff,
    Scan,
    Repair,
}

#[derive(Default)]
pub struct Options {
    pub json: bool,
    pub show_calls: bool,
    pub expect: Option<Digest>,
    pub(super) out: Option<PathBuf>,
}

impl Options {
    pub fn check_expected(&self, last_hash: Digest) -> Result<()> {
        let Some(expected) = self.expect.filter(|&expected| expected != last_hash) else {
            return Ok(());
        };
        let message = format!(
            "the last record's hash is {last_hash}, not the expected {expected}: the cassette is cut or changed"
        );
        Err(Error::new(Code::CassetteMismatch, message))
    }
}

/// The error says what is wrong with the words.
pub fn parse(words: &[String]) -> Result<Request, String> {
    let Some((name, rest)) = words.split_first() else {
        return Ok(Request::Print(USAGE, 1));
    };
    let command = match name.as_str() {
        _ if name == "-h" || words.iter().any(|word| word == "--help") => return Ok(Request::Print(USAGE, 0)),
        "--version" if rest.is_empty() => return Ok(Request::Print(env!("CARGO_PKG_VERSION"), 0)),
        "verify" => Command::Verify,
        "inspect" => Command::Inspect,
        "show" => Command::Show,
        "diff" => Command::Diff,
        "scan" => Command::Scan,
        "repair" => Command::Repair,
        _ => return Err(format!("Unknown command: {name}")),
    };
    let (mut files, mut options) = (Vec::new(), Options::default());
    let mut rest = rest.iter().map(String::as_str);
    while let Some(word) = rest.next() {
        let (flag, attached) = match word.split_once('=') {
            Some((flag, value)) => (flag, Some(value)),
            None => (word, None),
        };
        let mut value = || {
            attached
                .or_else(|| rest.next())
                .ok_or_else(|| format!("{flag} needs a value"))
        };
        match (command, flag) {
            _ if word == "--json" => options.json = true,
            _ if word == "--show-calls" => options.show_calls = true,
            (Command::Verify, "--expect") => {
                let digest = Digest::parse(value()?).ok_or("--expect needs sha256: and 64 lower-case hex digits")?;
                options.expect = Some(digest);
            }
            (Command::Repair, "--out") => options.out = Some(value()?.into()),
            _ if word.starts_with('-') => return Err(format!("Unknown option for {name}: {word}")),
            _ => files.push(word.into()),
        }
    }
    let (wanted, noun) = if command == Command::Diff {
        (2, "files")
    } else {
        (1, "file")
    };
    if files.len() != wanted {
        return Err(format!(
            "Expected {wanted} cassette {noun} for {name}, received {}",
            files.len()
        ));
    }
    Ok(Request::Run(command, files, options))
}
