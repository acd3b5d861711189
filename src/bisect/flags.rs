//! A search as it is typed, after `retake checkpoint bisect` or `/rewind bisect`.

use clap::Parser;

use super::Request;
use crate::error::{Code, Error, Result};
use crate::process::{parse_variable, split_words};

const FORM: &str =
    "/rewind bisect [--good ID] [--bad ID] [--include PATH]… [--cwd DIR] [--timeout-ms N] [--network] <command>";

#[derive(clap::Parser)]
pub struct Flags {
    /// A checkpoint at which the command passes [default: the oldest]
    #[arg(long, value_name = "ID")]
    good: Option<String>,
    /// A checkpoint at which it fails [default: the workspace as it is now]
    #[arg(long, value_name = "ID")]
    bad: Option<String>,
    /// A file or folder that every state takes from the workspace as it is now, such as a new test (repeatable)
    #[arg(long, value_name = "PATH")]
    include: Vec<String>,
    /// Where in the workspace the command runs
    #[arg(long, value_name = "DIR")]
    cwd: Option<String>,
    /// Give the command a variable; NAME alone passes on its present value (repeatable)
    #[arg(long, value_name = "NAME[=VALUE]")]
    env: Vec<String>,
    /// A run that takes longer counts as failing [default: 600000]
    #[arg(long, value_name = "MS")]
    timeout_ms: Option<u64>,
    /// Let package managers go online
    #[arg(long)]
    network: bool,
    /// The command: exit 0 is good, 125 cannot be tested, anything else is bad
    #[arg(trailing_var_arg = true, required = true, value_name = "ARGV")]
    command: Vec<String>,
}

impl Flags {
    /// Reads what follows `/rewind bisect`.
    pub fn parse_line(line: &str) -> Result<Self> {
        let usage = |cause: &str| Error::new(Code::Usage, format!("{cause}; usage: {FORM}"));
        let words = split_words(line).map_err(|cause| usage(&cause.to_string()))?;
        Self::try_parse_from(std::iter::once("bisect".into()).chain(words)).map_err(|cause| {
            let text = cause.to_string();
            usage(
                text.lines()
                    .next()
                    .unwrap_or_default()
                    .trim_start_matches("error: ")
                    .trim_end_matches(':'),
            )
        })
    }

    pub fn into_request(self) -> Result<Request> {
        let Self {
            good,
            bad,
            include,
            cwd,
            env,
            timeout_ms,
            network,
            command,
        } = self;
        let env = env
            .iter()
            .map(|setting| parse_variable(setting))
            .collect::<Result<_>>()?;
        Ok(Request {
            command,
            good,
            bad,
            session_id: None,
            cwd,
            env,
            include,
            timeout_ms,
            network,
        })
    }
}
