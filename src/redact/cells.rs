//! Cuts a line of a table into cells.

use std::ops::Range;

use memchr::{memchr2, memchr2_iter};

use super::randomness::leading;

/// A longer line is no row.
const LONGEST_ROW: usize = 1 << 12;
const BARS: [&str; 5] = ["|", "│", "┃", "║", "┆"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Divider {
    /// With a space beside it, so that a bar within a value divides nothing.
    PaddedBar,
    Tab,
    /// Two or more.
    Spaces,
    Bar,
    Comma,
    /// The items of SQL's `(a, b), (c, d)`, one tuple after another.
    Tuples,
}

impl Divider {
    pub fn of(line: &[u8]) -> Option<Self> {
        if line.len() > LONGEST_ROW {
            return None;
        }
        let content = line.trim_ascii();
        if memchr2_iter(b'|', 0xe2, content).any(|at| Self::PaddedBar.length_at(content, at) > 0) {
            return Some(Self::PaddedBar);
        }
        let is_spaced = || content.windows(2).any(|pair| pair == b"  ");
        let divider = match memchr2(b'\t', b'|', content) {
            Some(_) if content.contains(&b'\t') => Self::Tab,
            _ if is_spaced() => Self::Spaces,
            Some(_) => Self::Bar,
            None if content.contains(&b',') => Self::Comma,
            None => return None,
        };
        // Code and prose put a space after a comma, or end the line with one.
        let is_code =
            divider == Self::Comma && (content.windows(2).any(|pair| pair == b", ") || content.ends_with(b","));
        (!is_code).then_some(divider)
    }

    /// The length of the divider that starts here, or 0.
    #[inline]
    fn length_at(self, line: &[u8], at: usize) -> usize {
        let rest = &line[at..];
        match (self, rest) {
            (Self::PaddedBar, [b'|' | 0xe2, ..]) => {
                let bar = BARS
                    .iter()
                    .find(|bar| rest.starts_with(bar.as_bytes()))
                    .map_or(0, |bar| bar.len());
                let is_padded = at == 0 || line[at - 1] == b' ' || rest.get(bar).is_none_or(|&next| next == b' ');
                if bar > 1 || is_padded { bar } else { 0 }
            }
            (Self::Spaces, [b' ', b' ', ..]) => leading(rest, |byte| byte == b' '),
            (Self::Tab, [b'\t', ..]) | (Self::Bar, [b'|', ..]) | (Self::Comma, [b',', ..]) => 1,
            _ => 0,
        }
    }

    /// Without their padding and quotes. What lies outside a table's frame is an empty cell.
    pub fn cells(self, line: &[u8]) -> Vec<Range<usize>> {
        if self == Self::Tuples {
            return tuple_items(line, 0);
        }
        let mut cells = Vec::new();
        self.cut(line, |cell| cells.push(content(line, cell)));
        cells
    }

    /// Of the cells in a row that is not one of tuples.
    pub fn count(self, line: &[u8]) -> usize {
        let mut count = 0;
        self.cut(line, |_| count += 1);
        count
    }

    fn cut(self, line: &[u8], mut found: impl FnMut(Range<usize>)) {
        if line.len() > LONGEST_ROW {
            return;
        }
        let line = line.trim_ascii_end();
        let mut start = if self == Self::Spaces {
            leading(line, |byte| byte == b' ')
        } else {
            0
        };
        let (mut at, mut is_quoted) = (start, false);
        while at < line.len() {
            if line[at].is_ascii_alphanumeric() {
                at += 1;
                continue;
            }
            is_quoted ^= self == Self::Comma && line[at] == b'"';
            let length = if is_quoted { 0 } else { self.length_at(line, at) };
            if length > 0 {
                found(start..at);
                start = at + length;
            }
            at += length.max(1);
        }
        found(start..line.len());
    }
}

/// From the first bracket at or after `from`, for as long as tuples follow each other.
pub(super) fn tuple_items(line: &[u8], from: usize) -> Vec<Range<usize>> {
    let mut items = Vec::new();
    let (mut start, mut depth, mut is_quoted) = (from, 0, false);
    for at in from..line.len() {
        match line[at] {
            b'\'' if !line[..at].ends_with(b"\\") => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b'(' if depth == 0 => (start, depth) = (at + 1, 1),
            b',' | b')' if depth == 1 => {
                items.push(content(line, start..at));
                start = at + 1;
                depth -= usize::from(line[at] == b')');
            }
            b'(' => depth += 1,
            b')' if depth > 0 => depth -= 1,
            b',' | b' ' | b'\t' => {}
            _ if depth == 0 && !items.is_empty() => break,
            _ => {}
        }
    }
    items
}

fn content(line: &[u8], cell: Range<usize>) -> Range<usize> {
    let start = cell.start + leading(&line[cell.clone()], |byte| byte.is_ascii_whitespace());
    let text = line[start..cell.end].trim_ascii_end();
    let frame = match text {
        [b'*', b'*', _, .., b'*', b'*'] => 2,
        [first @ (b'"' | b'\'' | b'`'), .., last] if first == last => 1,
        _ => 0,
    };
    start + frame..start + text.len() - frame
}

/// Whether a name that ends here may fill its cell. A cheap look, which spares most lines the cutting.
pub(super) fn may_end_cell(rest: &[u8]) -> bool {
    let rest = &rest[leading(&rest[..rest.len().min(2)], |byte| b"\"'`*".contains(&byte))..];
    matches!(
        rest,
        [] | [b' '] | [b'\t' | b'|' | b',' | b')' | 0xe2, ..] | [b' ', b' ' | b'|' | 0xe2, ..]
    )
}
