//! The host's sandbox, as an argv to put before a command.

use std::path::Path;

use serde::Deserialize;

use crate::error::{Code, Error, Result};

/// Asks the host for a sandbox whose one writable root is the given folder.
pub type Confine = dyn Fn(&Path) -> Result<Sandbox> + Send + Sync;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sandbox {
    pub prefix: Vec<String>,
    /// `full`, or `partial` where the system cannot govern every write.
    pub enforcement: String,
    denial_signatures: Vec<String>,
    runner_failure_rules: Vec<FailureRule>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct FailureRule {
    allowed_exit_codes: Option<Vec<i32>>,
    fatal_signatures: Vec<String>,
    #[serde(default)]
    informational_lines: Vec<String>,
}

impl Sandbox {
    /// The host's own description, which may have more fields than we read.
    pub fn parse(json: &str) -> Result<Self> {
        serde_json::from_str(json).map_err(|cause| {
            Error::new(
                Code::SandboxUnavailable,
                format!("cannot read the host's sandbox: {cause}"),
            )
        })
    }

    /// Whether the sandbox itself failed, so that the command never ran.
    pub fn failed_to_start(&self, exit_code: Option<i32>, output: &str) -> bool {
        let Some(code) = exit_code.filter(|&code| code != 0) else {
            return false;
        };
        self.runner_failure_rules.iter().any(|rule| {
            rule.allowed_exit_codes
                .as_ref()
                .is_none_or(|codes| codes.contains(&code))
                && output
                    .lines()
                    .filter(|line| {
                        !rule
                            .informational_lines
                            .iter()
                            .any(|benign| benign.eq_ignore_ascii_case(line))
                    })
                    .any(|line| mentions(line, &rule.fatal_signatures))
        })
    }

    /// Whether the text reads like a write that this sandbox refused.
    pub fn denied(&self, text: &str) -> bool {
        mentions(text, &self.denial_signatures)
    }
}

fn mentions(text: &str, signatures: &[String]) -> bool {
    let text = text.to_lowercase();
    signatures
        .iter()
        .any(|signature| !signature.trim().is_empty() && text.contains(&signature.to_lowercase()))
}
