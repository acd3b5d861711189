//! Reads the stretches of UTF-16 in a line. A log may change its encoding anywhere, even within a line.
//!
//! Lines end at the byte 0x0a, so the other half of a line feed is left at the start of the next line or, in
//! big-endian text, at the end of its own. ASCII reads the same in both orders.

use memchr::{memchr, memmem};

use super::decode::{Decoded, Layer};
use super::finding::Encoding;

/// So many ASCII characters in a row are UTF-16, and not a list with NUL between its items.
const FEWEST_UNITS: usize = 3;
/// So many printable bytes in a row are 8-bit text, and not the halves of other characters.
const FEWEST_NARROW_BYTES: usize = 8;
/// In both orders, and as it looks once it has been read as UTF-8.
const BYTE_ORDER_MARKS: [&[u8]; 3] = [b"\xff\xfe", b"\xfe\xff", "\u{fffd}\u{fffd}".as_bytes()];

/// The order that a byte order mark sets, in a line that has a NUL.
pub(super) fn announced_order(line: &[u8]) -> Option<Encoding> {
    if memmem::find(line, b"\xff\xfe").is_some() {
        return Some(Encoding::Utf16Le);
    }
    memmem::find(line, b"\xfe\xff").map(|_| Encoding::Utf16Be)
}

fn unit(pair: &[u8], order: Encoding) -> u16 {
    match order {
        Encoding::Utf16Be => u16::from_be_bytes([pair[0], pair[1]]),
        _ => u16::from_le_bytes([pair[0], pair[1]]),
    }
}

/// The line in UTF-8, or `None` if it has no UTF-16.
pub(super) fn narrow(line: &[u8], order: Encoding) -> Option<Decoded> {
    memchr(0, line)?;
    let is_ascii_at = |at: usize| {
        line.get(at..at + 2)
            .is_some_and(|pair| (1..0x80).contains(&unit(pair, order)))
    };
    let has_ascii_run = (0..line.len()).any(|at| (0..FEWEST_UNITS).all(|index| is_ascii_at(at + 2 * index)));
    let (mut at, mut end) = (0, line.len());
    if order == Encoding::Utf16Be {
        end -= usize::from(line.ends_with(b"\0"));
    } else {
        at += usize::from(line.starts_with(b"\0"));
    }
    let is_whole_units = end - at < line.len() && (end - at).is_multiple_of(2);
    if !has_ascii_run && !is_whole_units && announced_order(line).is_none() {
        return None;
    }

    let mut decoded = Decoded::new(Layer::Utf16);
    decoded.put(b"", 0..at);
    while at < end {
        if is_ascii_at(at) {
            decoded.put(&[unit(&line[at..], order) as u8], at..at + 2);
            at += 2;
            continue;
        }
        if let Some(mark) = BYTE_ORDER_MARKS.iter().find(|mark| line[at..].starts_with(mark)) {
            decoded.put(b"", at..at + mark.len());
            at += mark.len();
            continue;
        }
        let is_mark_at = |at: usize| BYTE_ORDER_MARKS.iter().any(|mark| line[at..].starts_with(mark));
        let ends_gap = |next: &usize| {
            let is_aligned = (next - at).is_multiple_of(2);
            is_mark_at(*next) || (is_ascii_at(*next) && (is_aligned || is_ascii_at(next + 2)))
        };
        let mut gap = at..(at + 1..end).find(ends_gap).unwrap_or(end);
        if is_narrow(&line[gap.clone()], at == 0) {
            // One character and a NUL only end this text.
            if is_ascii_at(gap.end) && !is_ascii_at(gap.end + 2) {
                gap.end += 2;
            }
            decoded.text.extend_from_slice(&line[gap.clone()]);
        } else {
            let units = line[gap.clone()].chunks_exact(2).map(|pair| unit(pair, order));
            for character in char::decode_utf16(units) {
                let character = character.unwrap_or(char::REPLACEMENT_CHARACTER);
                let next = at + 2 * character.len_utf16();
                decoded.put(character.encode_utf8(&mut [0; 4]).as_bytes(), at..next);
                at = next;
            }
        }
        at = gap.end;
    }
    Some(decoded)
}

/// Whether the bytes between two stretches of ASCII in UTF-16 are 8-bit text.
fn is_narrow(gap: &[u8], starts_line: bool) -> bool {
    let is_printable = |byte: &u8| matches!(byte, b' '..=b'~');
    gap.len() % 2 == 1
        || (starts_line && gap.iter().all(is_printable))
        || (!gap.is_ascii() && str::from_utf8(gap).is_ok())
        || gap
            .split(|byte| !is_printable(byte))
            .any(|text| text.len() >= FEWEST_NARROW_BYTES)
}
