//! The lines around the one being read, for a value whose name is on another line.

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::Range;

use memchr::{memchr, memchr3, memrchr};

use super::decode::{Decoded, Layer};
use super::finding::Encoding;
use super::utf16;

/// How far a record, a table or a manifest is followed in each direction, in bytes and in lines.
pub(super) const REACH: usize = 1 << 13;
const MOST_LINES: usize = 40;

#[derive(Default)]
pub(super) struct Context<'a> {
    above: &'a [u8],
    below: &'a [u8],
    /// Whether `below` reaches the end of the whole text.
    is_end: bool,
    /// Whether `below` stops only because the rest has not arrived.
    is_growing: bool,
    has_signs: bool,
    wants_more: Cell<bool>,
}

impl<'a> Context<'a> {
    /// Around a line and its line break. Unless `is_end`, more may follow `text`.
    pub fn around(text: &'a [u8], line: Range<usize>, is_end: bool) -> Self {
        let rest = &text[line.end.min(text.len())..];
        Self {
            above: &text[line.start.saturating_sub(REACH)..line.start],
            below: &rest[..rest.len().min(REACH)],
            is_end: is_end && rest.len() < REACH,
            is_growing: !is_end && rest.len() < REACH,
            ..Self::default()
        }
    }

    /// In a diff, the first column is not part of the text.
    pub fn with_signs(self, has_signs: bool) -> Self {
        Self { has_signs, ..self }
    }

    /// Whether a reader asked for a line that has not arrived, so that this one must be read again.
    pub fn wants_more(&self) -> bool {
        self.wants_more.get()
    }

    /// The nearest first.
    pub fn above(&self) -> impl Iterator<Item = Cow<'a, [u8]>> {
        // Without the line break that ends the nearest.
        let mut rest = memrchr(b'\n', self.above).map(|end| &self.above[..end]);
        let lines = std::iter::from_fn(move || {
            let text = rest?;
            let end = memrchr(b'\n', text);
            rest = end.map(|end| &text[..end]);
            Some(&text[end.map_or(0, |end| end + 1)..])
        });
        lines.take(MOST_LINES).map(|line| self.readable(line))
    }

    pub fn below(&self) -> impl Iterator<Item = Cow<'a, [u8]>> {
        let mut rest = self.below;
        let lines = std::iter::from_fn(move || {
            if let Some(end) = memchr(b'\n', rest) {
                let line = &rest[..end];
                rest = &rest[end + 1..];
                return Some(line);
            }
            if self.is_end && !rest.is_empty() {
                return Some(std::mem::take(&mut rest));
            }
            self.wants_more.set(self.is_growing);
            None
        });
        lines.take(MOST_LINES).map(|line| self.readable(line))
    }

    fn readable(&self, mut line: &'a [u8]) -> Cow<'a, [u8]> {
        if self.has_signs && matches!(line, [b'+' | b'-' | b' ', ..]) {
            line = &line[1..];
        }
        let line = line
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(line)
            .trim_ascii_end();
        let mut line = Cow::Borrowed(line);
        // UTF-16 and colour need one of these.
        if memchr3(0, 0x1b, b'[', &line).is_none() {
            return line;
        }
        if let Some(narrowed) = utf16::narrow(&line, Encoding::Utf16Le) {
            line = Cow::Owned(narrowed.text.trim_ascii_end().to_vec());
        }
        let outermost = Decoded::each(&line).next();
        match outermost {
            Some(decoded) if matches!(decoded.layer, Layer::Colour | Layer::SpoiltColour) => Cow::Owned(decoded.text),
            _ => line,
        }
    }
}
