//! Cuts text into lines, and very long lines into windows, at places that depend on the text alone.

use std::iter::successors;
use std::ops::Range;
use std::thread;

use memchr::{memchr, memrchr};

use super::context::{Context, REACH};
use super::explain::{Explanation, Position};
use super::finding::{self, Counts, Encoding, Finding};
use super::scan::Scanner;
use super::{Redactor, utf16};

/// A longer line is read in overlapping windows of this size.
pub(super) const WINDOW: usize = 1 << 20;
/// What a window sees on either side of the part that it decides.
pub(super) const MARGIN: usize = 1 << 15;
const STEP: usize = WINDOW - 2 * MARGIN;
/// The least text that is worth a thread.
pub(super) const SHARE: usize = 1 << 17;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    /// Without the user's patterns.
    BuiltIn,
    Log,
    /// The first column of each line is not part of its text.
    Diff,
}

pub(super) struct Lines {
    redactor: Redactor,
    scope: Scope,
    scanner: Scanner,
    /// Whether an earlier window of the current line has been read.
    mid_line: bool,
    /// In which UTF-16 is read, until a byte order mark says otherwise.
    order: Encoding,
}

impl Lines {
    pub fn new(redactor: &Redactor, scope: Scope) -> Self {
        Self {
            redactor: redactor.clone(),
            scope,
            scanner: Scanner::default(),
            mid_line: false,
            order: Encoding::Utf16Le,
        }
    }

    pub fn find_all(mut self, text: &[u8]) -> Vec<Finding> {
        if text.len() < 2 * SHARE {
            return self.find_to_end(text, 0..text.len());
        }
        let cores = thread::available_parallelism().map_or(1, usize::from);
        self.find_in_shares(text, (text.len() / cores).max(SHARE))
    }

    /// Reads shares of whole lines side by side, each after only the few lines before it.
    /// Where those leave it in another state than all the text before it does, the share is read again.
    pub fn find_in_shares(mut self, text: &[u8], length: usize) -> Vec<Finding> {
        let end_of = |start: usize| {
            text.get(start + length..)
                .and_then(|rest| memchr(b'\n', rest))
                .map_or(text.len(), |end| start + length + end + 1)
        };
        let shares = successors(Some(0..end_of(0)), |last| {
            (last.end < text.len()).then(|| last.end..end_of(last.end))
        });
        thread::scope(|scope| {
            let start = |share: Range<usize>| {
                let (mut lines, part) = (Self::new(&self.redactor, self.scope), share.clone());
                (
                    share,
                    thread::Builder::new().spawn_scoped(scope, move || {
                        lines.warm_up(text, part.start, length.min(REACH));
                        let assumed = (lines.scanner.clone(), lines.order);
                        (assumed, lines.find_to_end(text, part), lines)
                    }),
                )
            };
            let mut findings = Vec::new();
            for (share, reader) in shares.map(start).collect::<Vec<_>>() {
                let found;
                match reader.ok().and_then(|reader| reader.join().ok()) {
                    Some(((scanner, order), read, lines)) if self.scanner.is_like(&scanner) && self.order == order => {
                        (found, self) = (read, lines)
                    }
                    _ => found = self.find_to_end(text, share),
                }
                findings.extend(found);
            }
            findings
        })
    }

    /// Reads the whole lines within `length` before `end`, for the state that they leave.
    fn warm_up(&mut self, text: &[u8], end: usize, length: usize) {
        let from = end.saturating_sub(length);
        if let Some(line_break) = memchr(b'\n', &text[from..end]) {
            self.find_to_end(text, from + line_break + 1..end);
        }
    }

    fn find_to_end(&mut self, text: &[u8], part: Range<usize>) -> Vec<Finding> {
        let mut findings = Vec::new();
        self.advance(text, part, true, &mut findings);
        findings
    }

    /// Reads whole lines and full windows of `part`, and returns where the next call must start.
    fn advance(&mut self, text: &[u8], part: Range<usize>, is_end: bool, findings: &mut Vec<Finding>) -> usize {
        let mut at = part.start;
        while at < part.end {
            let window = &text[at..part.end.min(at + WINDOW)];
            let (piece, ends_line, step) = match memchr(b'\n', window) {
                Some(end) => (&window[..end], true, end + 1),
                None if window.len() == WINDOW => (window, false, STEP),
                None if is_end => (window, true, window.len()),
                None => break,
            };
            let from = if self.mid_line { MARGIN } else { 0 };
            let context = if ends_line && !self.mid_line {
                Context::around(text, at..at + step, is_end).with_signs(self.scope == Scope::Diff)
            } else {
                Context::default()
            };
            let in_piece = self.find_in(piece, &context);
            if context.wants_more() {
                break;
            }
            for mut found in in_piece {
                if (ends_line || found.span.start < WINDOW - MARGIN) && (from == 0 || found.span.end > from) {
                    found.span.start = found.span.start.max(from);
                    findings.push(found.shifted(at));
                }
            }
            self.mid_line = !ends_line;
            at += step;
        }
        finding::join_overlaps(findings);
        at
    }

    fn find_in(&mut self, piece: &[u8], context: &Context) -> Vec<Finding> {
        let is_signed = self.scope == Scope::Diff && !self.mid_line && matches!(piece, [b'+' | b'-' | b' ', ..]);
        let sign = usize::from(is_signed);
        let start = sign
            + if piece[sign..].starts_with(BYTE_ORDER_MARK) {
                BYTE_ORDER_MARK.len()
            } else {
                0
            };
        let line = &piece[start..];
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        let narrowed = if memchr(0, line).is_some() {
            self.order = utf16::announced_order(line).unwrap_or(self.order);
            utf16::narrow(line, self.order)
        } else {
            None
        };
        let Some(narrowed) = narrowed else {
            let findings = self.find_in_line(line, context, self.scope != Scope::BuiltIn);
            if start == 0 {
                return findings;
            }
            return findings.into_iter().map(|found| found.shifted(start)).collect();
        };
        // The user's patterns would not know this line in the text as a whole.
        let findings = self.find_in_line(
            narrowed.text.strip_suffix(b"\r").unwrap_or(&narrowed.text),
            context,
            true,
        );
        let in_source = |mut found: Finding| {
            if narrowed.is_disguised(found.span.start) {
                found.encoding = self.order;
            }
            narrowed.in_source(found).shifted(start)
        };
        findings.into_iter().map(in_source).collect()
    }

    fn find_in_line(&mut self, line: &[u8], context: &Context, with_patterns: bool) -> Vec<Finding> {
        let mut findings = self.scanner.line(&self.redactor.0, line, context);
        if with_patterns {
            self.redactor.0.patterns.add_matches(line, &mut findings);
        }
        findings
    }
}

/// Redacts a log as it arrives, holding back one line or one window, or the rest of a record whose name may be still to come.
/// Where chunks split does not matter.
pub struct Stream {
    lines: Lines,
    pending: Vec<u8>,
    /// Where in `pending` reading goes on. What lies before is kept as context.
    unread: usize,
    /// How much of `pending` is already written, which in a long line is more than is read.
    written: usize,
    counts: Counts,
    /// Of the first byte that is not written.
    position: Position,
    explanations: Option<Vec<Explanation>>,
}

impl Stream {
    pub(super) fn new(redactor: &Redactor) -> Self {
        Self {
            lines: Lines::new(redactor, Scope::Log),
            pending: Vec::new(),
            unread: 0,
            written: 0,
            position: Position::START,
            explanations: None,
            counts: Counts::default(),
        }
    }

    /// Also notes the place and the reason of each mark, for [`Self::take_explanations`].
    pub fn explaining(self) -> Self {
        Self {
            explanations: Some(Vec::new()),
            ..self
        }
    }

    /// Of the marks written since the last call.
    pub fn take_explanations(&mut self) -> Vec<Explanation> {
        self.explanations.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Appends to `out` whatever `chunk` completes.
    pub fn push(&mut self, chunk: &[u8], out: &mut Vec<u8>) {
        for part in chunk.chunks(WINDOW) {
            self.pending.extend_from_slice(part);
            if self.pending.len() - self.unread >= WINDOW || memrchr(b'\n', part).is_some() {
                self.drain(false, out);
            }
        }
    }

    /// Appends the rest to `out`.
    pub fn finish(self, out: &mut Vec<u8>) -> Counts {
        self.finish_explained(out).0
    }

    /// Like [`Self::finish`], with the explanations that were not yet taken.
    pub fn finish_explained(mut self, out: &mut Vec<u8>) -> (Counts, Vec<Explanation>) {
        self.drain(true, out);
        (self.counts, self.explanations.unwrap_or_default())
    }

    fn drain(&mut self, is_end: bool, out: &mut Vec<u8>) {
        let mut findings = Vec::new();
        let read = self
            .lines
            .advance(&self.pending, self.unread..self.pending.len(), is_end, &mut findings);
        for found in findings {
            // A finding that starts in written text continues the last mark.
            if found.span.start >= self.written {
                out.extend_from_slice(self.pass_to(found.span.start));
                out.extend_from_slice(found.mark());
                self.counts.add(found.rule, 1);
                if let Some(explanations) = &mut self.explanations {
                    explanations.push(Explanation::new(self.position, &found));
                }
            }
            self.pass_to(found.span.end);
        }
        out.extend_from_slice(self.pass_to(if self.lines.mid_line { read + MARGIN } else { read }));
        let spent = read.saturating_sub(REACH);
        self.pending.drain(..spent);
        self.unread = read - spent;
        self.written -= spent;
    }

    /// The unwritten text before `end`, which from now on counts as written.
    fn pass_to(&mut self, end: usize) -> &[u8] {
        let passed = &self.pending[self.written..end.max(self.written)];
        self.written += passed.len();
        if self.explanations.is_some() {
            self.position.pass(passed);
        }
        passed
    }
}
