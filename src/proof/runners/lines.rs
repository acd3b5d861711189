//! Cuts a command's output into lines, in bounded memory, and watches it for the expected failure.

use memchr::memmem::Finder;

/// No runner's status line is this long.
const LONGEST_LINE: usize = 64 << 10;

pub struct OutputLines {
    partial: Vec<u8>,
    is_too_long: bool,
    expected: Option<Finder<'static>>,
    /// The end of the output so far, in case the expected text spans two chunks.
    recent: Vec<u8>,
    pub saw_expected: bool,
}

impl OutputLines {
    pub fn new(expected: Option<&str>) -> Self {
        let expected = expected.map(|text| Finder::new(text).into_owned());
        Self {
            partial: Vec::new(),
            is_too_long: false,
            expected,
            recent: Vec::new(),
            saw_expected: false,
        }
    }

    pub fn push(&mut self, mut chunk: &[u8], mut on_line: impl FnMut(&str)) {
        if let Some(expected) = self.expected.as_ref().filter(|_| !self.saw_expected) {
            self.recent.extend_from_slice(chunk);
            self.saw_expected = expected.find(&self.recent).is_some();
            self.recent
                .drain(..self.recent.len().saturating_sub(expected.needle().len()));
        }
        loop {
            let end = memchr::memchr(b'\n', chunk);
            let piece = &chunk[..end.unwrap_or(chunk.len())];
            self.is_too_long |= self.partial.len() + piece.len() > LONGEST_LINE;
            if !self.is_too_long {
                self.partial.extend_from_slice(piece);
            }
            let Some(end) = end else { return };
            if !std::mem::take(&mut self.is_too_long) {
                on_line(&String::from_utf8_lossy(self.partial.trim_ascii_end()));
            }
            self.partial.clear();
            chunk = &chunk[end + 1..];
        }
    }
}
