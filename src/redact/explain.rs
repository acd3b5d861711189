//! Says where a finding is and why it is one, without any of its text.

use std::fmt;

use memchr::{memchr_iter, memrchr};

use super::finding::Finding;
use super::rules::RULES;

/// In the input, from 1. Columns count bytes.
#[derive(Clone, Copy)]
pub(super) struct Position {
    line: usize,
    column: usize,
}

impl Position {
    pub const START: Self = Self { line: 1, column: 1 };

    pub fn pass(&mut self, text: &[u8]) {
        self.line += memchr_iter(b'\n', text).count();
        self.column = match memrchr(b'\n', text) {
            Some(at) => text.len() - at,
            None => self.column + text.len(),
        };
    }
}

/// Displays as `LINE:COLUMN: RULE: WHY`.
pub struct Explanation {
    position: Position,
    found: Finding,
}

impl Explanation {
    pub(super) fn new(position: Position, found: &Finding) -> Self {
        Self {
            position,
            found: found.clone(),
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            position: Position { line, column },
            found,
        } = self;
        write!(out, "{line}:{column}: {}", found.rule)?;
        if let Some(rule) = RULES.iter().find(|rule| Some(rule.name) == found.value_rule) {
            return write!(out, "/{}: {}", rule.name, rule.why);
        }
        let why = match found.rule {
            "known-value" => "it is a value that you gave, or the model key",
            "user-pattern" => "it matches one of your patterns",
            "private-key" => "it is the body of a private key",
            "base64" => "it decodes to a secret, or goes on with one",
            "high-entropy" => "it is long and random, and nothing marks it as an id or a digest",
            "named-secret" => "it lies in a list, an object or a manifest of secrets",
            "authorization" | "command-password" | "connection-string" | "cookie" | "login-pair" | "signing-key"
            | "url-parameter" | "url-password" => "it stands where this syntax has its credentials",
            _ => "it has the shape of this kind of token",
        };
        write!(out, ": {why}")
    }
}
