//! Takes one layer of disguise off a line, and remembers where each byte came from.

use std::ops::Range;

use memchr::{memchr, memchr3};

use super::finding::Finding;
use super::texture::leading;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layer {
    Colour,
    Backslashes,
    Entities,
    Percents,
}

enum Plain {
    Nothing,
    Byte(u8),
    Character(char),
}

/// Reads the escape at the start of the text, and gives its length.
type Reader = fn(&[u8]) -> Option<(Plain, usize)>;

/// Outermost first.
const LAYERS: [(Layer, u8, Reader); 4] = [
    (Layer::Colour, 0x1b, colour),
    (Layer::Backslashes, b'\\', backslash),
    (Layer::Entities, b'&', entity),
    (Layer::Percents, b'%', percent),
];

pub(super) struct Decoded {
    pub layer: Layer,
    pub text: Vec<u8>,
    /// Each escape's place in `text` and in the source.
    escapes: Vec<(Range<usize>, Range<usize>)>,
}

impl Decoded {
    /// The source without one layer, for each layer that it has, outermost first.
    pub fn each(source: &[u8]) -> impl Iterator<Item = Self> {
        // One search rules out the first three on most lines.
        let absent = if memchr3(0x1b, b'\\', b'&', source).is_some() { 0 } else { 3 };
        LAYERS[absent..].iter().filter_map(move |&(layer, introducer, read)| {
            let (mut text, mut escapes) = (Vec::new(), Vec::new());
            let (mut copied, mut from) = (0, 0);
            while let Some(at) = memchr(introducer, &source[from..]).map(|offset| from + offset) {
                from = at + 1;
                let Some((plain, length)) = read(&source[at..]) else { continue };
                text.extend_from_slice(&source[copied..at]);
                let start = text.len();
                match plain {
                    Plain::Nothing => {}
                    Plain::Byte(byte) => text.push(byte),
                    Plain::Character(character) => {
                        text.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes())
                    }
                }
                escapes.push((start..text.len(), at..at + length));
                (copied, from) = (at + length, at + length);
            }
            (copied > 0).then(|| {
                text.extend_from_slice(&source[copied..]);
                Self { layer, text, escapes }
            })
        })
    }

    /// Moves a finding, which is never empty, to the source. Colour at its edges stays outside.
    pub fn in_source(&self, Finding { span, rule }: Finding) -> Finding {
        Finding::new(rule, self.source_of_byte(span.start).start..self.source_of_byte(span.end - 1).end)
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

fn number(digits: &[u8], radix: u32) -> Option<u32> {
    digits.first()?;
    digits.iter().try_fold(0u32, |sum, &digit| sum.checked_mul(radix)?.checked_add(char::from(digit).to_digit(radix)?))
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
        [b'x', ..] => byte(number(text.get(2..4)?, 16)? as u8, 4),
        [b'u', b'{', rest @ ..] => {
            let digits = rest.iter().take(7).position(|&byte| byte == b'}')?;
            character(number(&rest[..digits], 16)?, digits + 4)
        }
        [b'u', ..] => match number(text.get(2..6)?, 16)? {
            high @ 0xd800..0xdc00 => {
                let low = number(text.get(6..12)?.strip_prefix(b"\\u")?, 16)?.checked_sub(0xdc00)?;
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
    Some((Plain::Byte(number(text.get(1..3)?, 16)? as u8), 3))
}
