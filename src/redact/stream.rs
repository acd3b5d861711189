//! Cuts text into lines, and very long lines into windows, at places that depend on the text alone.

use std::iter::successors;
use std::ops::Range;
use std::thread;

use memchr::{memchr, memrchr};

use super::finding::{self, Counts, Finding};
use super::scan::Scanner;
use super::{MARK, Redactor};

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
}

impl Lines {
    pub fn new(redactor: &Redactor, scope: Scope) -> Self {
        Self {
            redactor: redactor.clone(),
            scope,
            scanner: Scanner::default(),
            mid_line: false,
        }
    }

    pub fn find_all(mut self, text: &[u8]) -> Vec<Finding> {
        if text.len() < 2 * SHARE {
            return self.find_to_end(text);
        }
        let cores = thread::available_parallelism().map_or(1, usize::from);
        self.find_in_shares(text, (text.len() / cores).max(SHARE))
    }

    /// Reads shares of whole lines side by side, each as if nothing came before it.
    /// That is wrong only after a share that ends within a key or the like, and then the next is read again.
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
                let (mut lines, part) = (Self::new(&self.redactor, self.scope), &text[share.clone()]);
                (
                    share,
                    thread::Builder::new().spawn_scoped(scope, move || (lines.find_to_end(part), lines)),
                )
            };
            let mut findings = Vec::new();
            for (share, reader) in shares.map(start).collect::<Vec<_>>() {
                let found;
                match reader.ok().and_then(|reader| reader.join().ok()) {
                    Some(read) if self.scanner.is_at_rest() => (found, self) = read,
                    _ => found = self.find_to_end(&text[share.clone()]),
                }
                findings.extend(found.into_iter().map(|found| found.shifted(share.start)));
            }
            findings
        })
    }

    fn find_to_end(&mut self, text: &[u8]) -> Vec<Finding> {
        let mut findings = Vec::new();
        self.advance(text, true, &mut findings);
        findings
    }

    /// Reads whole lines and full windows, and returns where the next call must start.
    fn advance(&mut self, text: &[u8], is_end: bool, findings: &mut Vec<Finding>) -> usize {
        let mut at = 0;
        while at < text.len() {
            let window = &text[at..text.len().min(at + WINDOW)];
            let (piece, ends_line, step) = match memchr(b'\n', window) {
                Some(end) => (&window[..end], true, end + 1),
                None if window.len() == WINDOW => (window, false, STEP),
                None if is_end => (window, true, window.len()),
                None => break,
            };
            let from = if self.mid_line { MARGIN } else { 0 };
            for mut found in self.find_in(piece) {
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

    fn find_in(&mut self, piece: &[u8]) -> Vec<Finding> {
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
        let mut findings = self.scanner.line(&self.redactor.0, line);
        if self.scope != Scope::BuiltIn {
            self.redactor.0.patterns.add_matches(line, &mut findings);
        }
        findings.into_iter().map(|found| found.shifted(start)).collect()
    }
}

/// Redacts a log as it arrives, holding back at most one line or one window. Where chunks split does not matter.
pub struct Stream {
    lines: Lines,
    pending: Vec<u8>,
    /// How much of `pending` is already written, and kept only as context for the next window.
    written: usize,
    counts: Counts,
}

impl Stream {
    pub(super) fn new(redactor: &Redactor) -> Self {
        Self {
            lines: Lines::new(redactor, Scope::Log),
            pending: Vec::new(),
            written: 0,
            counts: Counts::default(),
        }
    }

    /// Appends to `out` whatever `chunk` completes.
    pub fn push(&mut self, chunk: &[u8], out: &mut Vec<u8>) {
        for part in chunk.chunks(WINDOW) {
            self.pending.extend_from_slice(part);
            if self.pending.len() >= WINDOW || memrchr(b'\n', part).is_some() {
                self.drain(false, out);
            }
        }
    }

    /// Appends the rest to `out`.
    pub fn finish(mut self, out: &mut Vec<u8>) -> Counts {
        self.drain(true, out);
        self.counts
    }

    fn drain(&mut self, is_end: bool, out: &mut Vec<u8>) {
        let mut findings = Vec::new();
        let consumed = self.lines.advance(&self.pending, is_end, &mut findings);
        for Finding { span, rule } in findings {
            // A finding that starts in written text continues the last mark.
            if let Some(before) = self.pending.get(self.written..span.start) {
                out.extend_from_slice(before);
                out.extend_from_slice(MARK.as_bytes());
                self.counts.add(rule, 1);
            }
            self.written = self.written.max(span.end);
        }
        let decided = self.written.max(if self.lines.mid_line {
            consumed + MARGIN
        } else {
            consumed
        });
        out.extend_from_slice(&self.pending[self.written..decided]);
        self.written = decided - consumed;
        self.pending.drain(..consumed);
    }
}
