//! Runs the known values and the built-in rules over one line, under each layer of its disguise.

use super::assignments::{self, Awaited};
use super::decode::{Decoded, Layer};
use super::finding::{self, Finding};
use super::known::{self, KnownValues};
use super::shapes::Hints;
use super::texture::{is_generated, is_wordy};
use super::{MARK, Rules, blobs, pem, values};

/// Layers of escapes and base64, one inside another.
const DEEPEST: u8 = 6;
/// A mark can change what stands beside it. Real text settles in one round.
const ROUNDS: usize = 8;

/// What one line tells about the next.
#[derive(Clone, Copy, Default)]
pub(super) struct Scanner {
    block: pem::Block,
    awaited: Option<Awaited>,
    /// Whether the line was a mark and no more, as a line of wrapped base64 becomes.
    follows_mark: bool,
}

impl Scanner {
    /// Reads the line again with its marks until nothing more is found, and goes on from that reading.
    /// So a second redaction meets the same lines in the same state, and changes nothing.
    pub fn line(&mut self, rules: &Rules, line: &[u8]) -> Vec<Finding> {
        let before = *self;
        let mut findings = Vec::new();
        for _ in 0..ROUNDS {
            *self = before;
            let marked = finding::with_marks(line, &findings);
            let mut found = Vec::new();
            self.read(rules.known_values.as_ref(), &marked, 0, &mut found);
            if found.is_empty() {
                break;
            }
            found.retain(|found| !finding::is_within_mark(&marked, &found.span));
            let (mut fresh, mut guessed): (Vec<_>, Vec<_>) =
                found.into_iter().partition(|found| found.rule == known::RULE);
            rules.patterns.drop_allowed(&marked, &mut guessed);
            fresh.append(&mut guessed);
            if fresh.is_empty() {
                break;
            }
            finding::add_later(&mut findings, fresh);
        }
        findings
    }

    fn read(&mut self, known: Option<&KnownValues>, line: &[u8], depth: u8, findings: &mut Vec<Finding>) {
        if let Some(known) = known {
            known.find(line, findings);
        }
        let hints = Hints::of(line);
        hints.run_rules(line, findings);
        let Some(decoded) = (depth < DEEPEST).then(|| Decoded::of(line)).flatten() else {
            return self.read_plain(known, line, &hints, depth, findings);
        };
        // What looks like an escape may be part of a password.
        if decoded.layer != Layer::Colour {
            assignments::find(line, &hints.names, findings);
        }
        let mut inner = Vec::new();
        self.read_lines(known, &decoded.text, depth + 1, &mut inner);
        findings.extend(inner.iter().map(|found| Finding::new(found.rule, decoded.source_of(&found.span))));
    }

    fn read_lines(&mut self, known: Option<&KnownValues>, text: &[u8], depth: u8, findings: &mut Vec<Finding>) {
        let mut start = 0;
        for line in text.split(|&byte| byte == b'\n') {
            let first = findings.len();
            self.read(known, line.strip_suffix(b"\r").unwrap_or(line), depth, findings);
            findings[first..].iter_mut().for_each(|found| *found = found.clone().shifted(start));
            start += line.len() + 1;
        }
    }

    /// The rules that need the text around a secret to be readable.
    fn read_plain(
        &mut self,
        known: Option<&KnownValues>,
        line: &[u8],
        hints: &Hints,
        depth: u8,
        findings: &mut Vec<Finding>,
    ) {
        let public = self.block.read(line, hints.has_fence, findings);
        if let Some(awaited) = self.awaited {
            assignments::find_awaited(line, awaited, findings);
        }
        self.awaited = assignments::find(line, &hints.names, findings);
        let content = line.trim_ascii();
        for span in blobs::runs(line) {
            let run = &line[span.clone()];
            let overlapping = public.partition_point(|public| public.end <= span.start);
            if public.get(overlapping).is_some_and(|public| public.start < span.end) {
                continue;
            }
            let texts = if depth < DEEPEST { blobs::texts_in(run) } else { Vec::new() };
            let is_text = texts.iter().map(Vec::len).sum::<usize>() * 2 >= run.len();
            let is_wrapped = self.follows_mark && run.len() == content.len() && !is_wordy(run);
            if texts.iter().any(|text| holds_secret(known, text, depth + 1)) || is_wrapped {
                findings.push(Finding::new("base64", span));
            } else if !is_text && blobs::is_high_entropy(line, &span) {
                findings.push(Finding::new("high-entropy", span));
            }
        }
        self.follows_mark = content == MARK.as_bytes();
    }
}

fn holds_secret(known: Option<&KnownValues>, text: &[u8], depth: u8) -> bool {
    let mut findings = Vec::new();
    Scanner::default().read_lines(known, text, depth, &mut findings);
    findings.iter().any(|found| !finding::is_within_mark(text, &found.span)) || is_login(text.trim_ascii())
}

/// `user:password`, as Basic authentication encodes it, and not an id such as `User:1234`.
fn is_login(text: &[u8]) -> bool {
    let Some(colon) = text.iter().position(|&byte| byte == b':') else { return false };
    let (user, password) = (&text[..colon], &text[colon + 1..]);
    user.iter().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"_-.@".contains(byte))
        && !password.iter().any(|byte| b" :\n".contains(byte))
        && (is_generated(password) && values::is_literal(password) || values::is_complex(password))
}
