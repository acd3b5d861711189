//! The flags that describe a proof.

use crate::error::{Code, Error, Result};
use crate::process::{parse_variable, split_words};
use crate::proof::{Request, Stage};

#[derive(clap::Args)]
pub struct RunArgs {
    /// The state without the fix: a commit, a branch for its merge base, or checkpoint:ID [default: HEAD]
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
    /// A test, by any part of its name, whose edit or removal is meant; the report says so (repeatable)
    #[arg(long, value_name = "TEST", allow_hyphen_values = true)]
    accept: Vec<String>,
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

impl RunArgs {
    pub fn into_request(self) -> Result<Request> {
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
            accept: self.accept,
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
pub fn argv(flag: &str, text: Option<String>) -> Result<Vec<String>> {
    let text = text.unwrap_or_default();
    if let Ok(words) = serde_json::from_str(&text) {
        return Ok(words);
    }
    split_words(&text).map_err(|cause| Error::new(Code::InvalidArgument, format!("{flag}: {cause}")))
}
