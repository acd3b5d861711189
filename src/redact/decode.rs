//! Takes one layer of disguise off a line, and remembers where each byte came from.

use std::ops::Range;

use memchr::{memchr, memchr2, memchr3};

use super::finding::Finding;
use super::randomness::leading;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layer {
    Utf16,
    /// The quotes and commas between the items of a list.
    List,
    Colour,
    Backslashes,
    Entities,
    Percents,
    /// Colour whose escape character was spelled out or dropped, as XML reports and pagers do.
    SpoiltColour,
}

enum Plain {
    Nothing,
    Byte(u8),
    Character(char),
}

/// Reads the escape at the start of the text, and gives its length.
type Reader = fn(&[u8]) -> Option<(Plain, usize)>;

/// Outermost first.
const LAYERS: [(Layer, u8, Reader); 5] = [
    (Layer::Colour, 0x1b, colour),
    (Layer::Backslashes, b'\\', backslash),
    (Layer::Entities, b'&', entity),
    (Layer::Percents, b'%', percent),
    (Layer::SpoiltColour, b'[', spoilt_colour),
];

pub(super) struct Decoded {
    pub layer: Layer,
    pub text: Vec<u8>,
    /// Each escape's place in `text` and in the source.
    escapes: Vec<(Range<usize>, Range<usize>)>,
}

impl Decoded {
    pub fn new(layer: Layer) -> Self {
        Self {
            layer,
            text: Vec::new(),
            escapes: Vec::new(),
        }
    }

    /// Appends what a part of the source stands for.
    pub fn put(&mut self, plain: &[u8], source: Range<usize>) {
        self.escapes
            .push((self.text.len()..self.text.len() + plain.len(), source));
        self.text.extend_from_slice(plain);
    }

    /// The source without one layer, for each layer that it has, outermost first.
    pub fn each(source: &[u8]) -> impl Iterator<Item = Self> {
        // Two searches rule out all of them on most lines.
        let absent = match memchr3(0x1b, b'\\', b'&', source) {
            Some(_) => 0,
            None if memchr2(b'%', b'[', source).is_some() => 3,
            None => LAYERS.len(),
        };
        LAYERS[absent..].iter().filter_map(move |&(layer, introducer, read)| {
            let (mut text, mut escapes) = (Vec::new(), Vec::new());
            let (mut copied, mut from) = (0, 0);
            while let Some(at) = memchr(introducer, &source[from..]).map(|offset| from + offset) {
                from = at + 1;
                let spelled = if layer == Layer::SpoiltColour {
                    spelled_escape(&source[copied..at])
                } else {
                    0
                };
                let escape = match spelled {
                    0 => read(&source[at..]),
                    _ => colour(&source[at - 1..]).map(|(plain, length)| (plain, length - 1)),
                };
                let Some((plain, length)) = escape else { continue };
                let first = at - spelled;
                text.extend_from_slice(&source[copied..first]);
                let start = text.len();
                match plain {
                    Plain::Nothing => {}
                    Plain::Byte(byte) => text.push(byte),
                    Plain::Character(character) => {
                        text.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes())
                    }
                }
                escapes.push((start..text.len(), first..at + length));
                (copied, from) = (at + length, at + length);
            }
            (copied > 0).then(|| {
                text.extend_from_slice(&source[copied..]);
                Self { layer, text, escapes }
            })
        })
    }

    /// Moves a finding to the source. Colour at its edges stays outside.
    pub fn in_source(&self, found: Finding) -> Finding {
        let start = self.source_of_byte(found.span.start).start;
        let end = if found.span.is_empty() {
            start
        } else {
            self.source_of_byte(found.span.end - 1).end
        };
        Finding {
            span: start..end,
            ..found
        }
    }

    /// Whether the source spells this byte in some other way.
    pub fn is_disguised(&self, at: usize) -> bool {
        self.source_of_byte(at).len() > 1
    }

    fn source_of_byte(&self, at: usize) -> Range<usize> {
        let start = match self.escapes[..self.escapes.partition_point(|(plain, _)| plain.start <= at)].last() {
            Some((plain, source)) if at < plain.end => return source.clone(),
            Some((plain, source)) => source.end + at - plain.end,
            None => at,
        };
        start..start + 1
    }
}

fn colour(text: &[u8]) -> Option<(Plain, usize)> {
    let length = match text {
        [_, b'[', rest @ ..] => {
            let parameters = leading(rest, |byte| (0x20..0x40).contains(&byte));
            rest.get(parameters).filter(|last| (0x40..0x7f).contains(*last))?;
            parameters + 3
        }
        [_, b'(', b'B', ..] => 3,
        _ => return None,
    };
    Some((Plain::Nothing, length))
}

/// The length of what stands for the escape character at the end of the text, or 0.
fn spelled_escape(text: &[u8]) -> usize {
    match text {
        [.., b'#', b'x', b'1', b'B' | b'b'] => 4,
        [.., b'_', b'x', b'0', b'0', b'1', b'B', b'_'] => 7,
        [.., b'E', b'S', b'C'] => 3,
        [.., b'^', b'['] => 2,
        // `␛`, and the replacement character.
        [.., 0xe2, 0x90, 0x9b] | [.., 0xef, 0xbf, 0xbd] => 3,
        _ => 0,
    }
}

fn spoilt_colour(text: &[u8]) -> Option<(Plain, usize)> {
    let parameters = leading(&text[1..], |byte| byte.is_ascii_digit() || byte == b';');
    match text[1 + parameters..] {
        // A duration, as in `[12ms]` and `[5m]`.
        [b'm', b's', b']', ..] | [b'm', b']', ..] => None,
        [b'm', ..] if parameters > 0 => Some((Plain::Nothing, parameters + 2)),
        _ => None,
    }
}

fn number(digits: &[u8], radix: u32) -> Option<u32> {
    digits.first()?;
    digits.iter().try_fold(0u32, |sum, &digit| {
        sum.checked_mul(radix)?.checked_add(char::from(digit).to_digit(radix)?)
    })
}

fn backslash(text: &[u8]) -> Option<(Plain, usize)> {
    let byte = |byte: u8, length| Some((Plain::Byte(byte), length));
    let character = |point: u32, length| Some((Plain::Character(char::from_u32(point)?), length));
    match &text[1..] {
        [b'n', ..] => byte(b'\n', 2),
        [b'r', ..] => byte(b'\r', 2),
        [b't', ..] => byte(b'\t', 2),
        [same @ (b'"' | b'\'' | b'\\' | b'/'), ..] => byte(*same, 2),
        [b'e', b'[', ..] => byte(0x1b, 2),
        [b'0', b'3', b'3', ..] => byte(0x1b, 4),
        [b'b', ..] => byte(0x08, 2),
        [b'v', ..] => byte(0x0b, 2),
        [b'f', ..] => byte(0x0c, 2),
        [b'0', rest @ ..] if !rest.first().is_some_and(u8::is_ascii_digit) => byte(0, 2),
        [b'x', ..] => byte(number(text.get(2..4)?, 16)? as u8, 4),
        [b'u', b'{', rest @ ..] => {
            let digits = rest.iter().take(7).position(|&byte| byte == b'}')?;
            character(number(&rest[..digits], 16)?, digits + 4)
        }
        [b'u', ..] => match number(text.get(2..6)?, 16)? {
            high @ 0xd800..0xdc00 => {
                let low = number(text.get(6..12)?.strip_prefix(b"\\u")?, 16)?;
                let low = low.checked_sub(0xdc00).filter(|&low| low < 0x400)?;
                character(0x1_0000 + ((high - 0xd800) << 10) + low, 12)
            }
            point => character(point, 6),
        },
        _ => None,
    }
}

fn entity(text: &[u8]) -> Option<(Plain, usize)> {
    let end = text.iter().take(12).position(|&byte| byte == b';')?;
    let character = match &text[1..end] {
        b"quot" => '"',
        b"apos" => '\'',
        b"amp" => '&',
        b"lt" => '<',
        b"gt" => '>',
        [b'#', b'x' | b'X', digits @ ..] => char::from_u32(number(digits, 16)?)?,
        [b'#', digits @ ..] => char::from_u32(number(digits, 10)?)?,
        _ => return None,
    };
    Some((Plain::Character(character), end + 1))
}

fn percent(text: &[u8]) -> Option<(Plain, usize)> {
    let byte = number(text.get(1..3)?, 16)? as u8;
    // A variable of cmd.exe, as in `%DB_PASSWORD%`.
    let name = leading(&text[1..], |byte| {
        byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_'
    });
    let is_closed = text.get(1 + name) == Some(&b'%') && !text.get(2 + name).is_some_and(u8::is_ascii_hexdigit);
    (byte.is_ascii() || name < 4 || !is_closed).then_some((Plain::Byte(byte), 3))
}
