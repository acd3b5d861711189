//! Private keys, a line at a time, so that one cut short or prefixed by a logger, a diff or a comment is still found.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::MARK;
use super::finding::Finding;
use super::randomness::{holds, is_hex, is_mixed_case, is_random, is_wordy, leading};

const RULE: &str = "private-key";
pub(super) const HINTS: [&str; 5] = ["-begin ", "- begin ", "-end ", "-begin+", "-lines: "];
/// How many lines without base64 a block outlasts: its headers, or another process's output.
const PATIENCE: u8 = 6;

static FENCE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)--- ?(?:BEGIN|END)[ +][A-Z0-9 +]+---+|(?:Private|Public)-Lines: \d+").expect("a constant pattern")
});

/// The block that the text is in, if any.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Block {
    is_private: bool,
    lines_left: u8,
    follows_body: bool,
}

impl Block {
    pub fn is_open(&self) -> bool {
        self.lines_left > 0
    }

    /// Finds key material, and returns the parts of the line that lie in public blocks, such as certificates.
    pub fn read(&mut self, line: &[u8], has_fence: bool, findings: &mut Vec<Finding>) -> Vec<Range<usize>> {
        let mut public = Vec::new();
        if !has_fence && !self.is_open() {
            return public;
        }
        let mut from = 0;
        for fence in has_fence.then(|| FENCE.find_iter(line)).into_iter().flatten() {
            self.read_part(line, from..fence.start(), findings, &mut public);
            let label = fence.as_bytes();
            let is_private = ["PRIVATE", "Private", "SECRET", "OpenVPN"]
                .iter()
                .any(|word| holds(label, word));
            let lines_left = if holds(label, "END") { 0 } else { PATIENCE };
            *self = Self {
                is_private,
                lines_left,
                follows_body: false,
            };
            from = fence.end();
        }
        self.read_part(line, from..line.len(), findings, &mut public);
        public
    }

    fn read_part(
        &mut self,
        line: &[u8],
        part: Range<usize>,
        findings: &mut Vec<Finding>,
        public: &mut Vec<Range<usize>>,
    ) {
        if !self.is_open() {
            return;
        }
        let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/');
        let mut has_body = holds(&line[part.clone()], MARK);
        let mut at = part.start;
        while at < part.end {
            let digits = leading(&line[at..part.end], is_base64);
            let end = at + digits + leading(&line[at + digits..part.end], |byte| byte == b'=');
            // The sign of a diff is also a digit of base64, but one too many for a line of a key.
            let start = at + usize::from(at == 0 && line[0] == b'+' && end % 2 == 1);
            let run = &line[start..end];
            let is_long = digits >= 40 && !(is_hex(run) && run.iter().any(u8::is_ascii_digit))
                || digits >= 16 && is_mixed_case(run);
            let is_last = || {
                (self.follows_body || has_body)
                    && digits >= 2
                    && run.len().is_multiple_of(4)
                    && (run.ends_with(b"=") || run.iter().any(u8::is_ascii_uppercase))
                    && !line[..start].ends_with(b"[")
                    && !line[end..part.end].iter().any(u8::is_ascii_alphanumeric)
            };
            let is_cut = self.follows_body && digits >= 10 && is_random(run);
            if is_long && !is_wordy(run) || is_cut || is_last() && (run.ends_with(b"=") || !is_wordy(run)) {
                has_body = true;
                if self.is_private {
                    findings.push(Finding::new(RULE, start..end));
                } else {
                    public.push(start..end);
                }
            }
            at = end.max(at + 1);
        }
        self.lines_left = if has_body { PATIENCE } else { self.lines_left - 1 };
        self.follows_body = has_body;
    }
}
