//! A JavaScript string, held as WTF-8: UTF-8 in which a lone surrogate is encoded like any other code point.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt::{self, Write};

use serde::{Serialize, Serializer, ser};
use serde_json::value::RawValue;

use super::parser::plain_length;

/// Orders by UTF-16 code unit, as JavaScript does. Displays a lone surrogate as U+FFFD.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Text<'a>(Cow<'a, [u8]>);

impl Text<'_> {
    pub fn from_utf16(units: &[u16]) -> Text<'static> {
        let mut text = Text(Cow::Owned(Vec::with_capacity(units.len())));
        for &unit in units {
            text.push_unit(unit);
        }
        text
    }

    /// Takes any bytes; those that are not WTF-8 become U+FFFD. Surrogates that have become neighbours are joined.
    pub fn from_wtf8(bytes: Vec<u8>) -> Text<'static> {
        let text = Text(Cow::Owned(bytes));
        if text.as_str().is_some() {
            text
        } else {
            Text::from_utf16(&text.to_utf16())
        }
    }

    /// Decodes what stands between the quotes of a string that the parser has accepted.
    pub(super) fn unescape(inner: &str) -> Text<'static> {
        let mut text = Text(Cow::Owned(Vec::with_capacity(inner.len())));
        let mut rest = inner.as_bytes();
        loop {
            let (plain, escape) = rest.split_at(plain_length(rest));
            text.0.to_mut().extend_from_slice(plain);
            let (unit, length) = match escape.get(1) {
                None => return text,
                Some(b'u') => (hex_unit(escape).unwrap_or(0xfffd), 6),
                Some(b'b') => (0x08, 2),
                Some(b'f') => (0x0c, 2),
                Some(b'n') => (0x0a, 2),
                Some(b'r') => (0x0d, 2),
                Some(b't') => (0x09, 2),
                Some(&itself) => (itself.into(), 2),
            };
            text.push_unit(unit);
            rest = &escape[length..];
        }
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// `None` if there is a lone surrogate.
    pub fn as_str(&self) -> Option<&str> {
        str::from_utf8(&self.0).ok()
    }

    /// Each lone surrogate becomes U+FFFD, which is as long, so byte offsets carry over.
    pub fn to_str_lossy(&self) -> Cow<'_, str> {
        self.as_str()
            .map_or_else(|| String::from_utf16_lossy(&self.to_utf16()).into(), Cow::Borrowed)
    }

    pub fn to_utf16(&self) -> Vec<u16> {
        self.units().collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn into_owned(self) -> Text<'static> {
        Text(Cow::Owned(self.0.into_owned()))
    }

    /// The canonical JSON spelling, quotes included.
    pub fn to_json(&self) -> String {
        let mut json = String::with_capacity(self.0.len() + self.0.len() / 8 + 2);
        json.push('"');
        for (run, surrogate) in self.runs() {
            escape_into(&mut json, run);
            if let Some(unit) = surrogate {
                let _ = write!(json, "\\u{unit:04x}");
            }
        }
        json.push('"');
        json
    }

    fn units(&self) -> impl Iterator<Item = u16> {
        self.runs()
            .flat_map(|(run, surrogate)| run.encode_utf16().chain(surrogate))
    }

    /// Stretches of UTF-8, each with the lone surrogate that ends it.
    fn runs(&self) -> impl Iterator<Item = (&str, Option<u16>)> {
        let mut rest: &[u8] = &self.0;
        std::iter::from_fn(move || {
            if rest.is_empty() {
                return None;
            }
            let run = str::from_utf8(rest)
                .or_else(|cause| str::from_utf8(&rest[..cause.valid_up_to()]))
                .ok()?;
            let (unit, after) = match &rest[run.len()..] {
                [0xed, second @ 0xa0..=0xbf, third @ 0x80..=0xbf, after @ ..] => {
                    (Some(surrogate(*second, *third)), after)
                }
                [_, after @ ..] => (Some(0xfffd), after),
                [] => (None, &[][..]),
            };
            rest = after;
            Some((run, unit))
        })
    }

    fn push_unit(&mut self, unit: u16) {
        let bytes = self.0.to_mut();
        let mut point = u32::from(unit);
        if let (0xdc00..=0xdfff, &[.., 0xed, second @ 0xa0..=0xaf, third]) = (unit, bytes.as_slice()) {
            point = 0x10000 + ((u32::from(surrogate(second, third)) - 0xd800) << 10) + (point - 0xdc00);
            bytes.truncate(bytes.len() - 3);
        }
        match char::from_u32(point) {
            Some(character) => bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
            None => bytes.extend([0xed, 0x80 | (unit >> 6 & 0x3f) as u8, 0x80 | (unit & 0x3f) as u8]),
        }
    }
}

fn surrogate(second: u8, third: u8) -> u16 {
    0xd000 | u16::from(second & 0x3f) << 6 | u16::from(third & 0x3f)
}

/// The code unit of the `\uXXXX` that `bytes` starts with.
pub(super) fn hex_unit(bytes: &[u8]) -> Option<u16> {
    let digits = bytes.strip_prefix(b"\\u")?.get(..4)?;
    digits.iter().try_fold(0, |unit, &digit| {
        Some(unit << 4 | char::from(digit).to_digit(16)? as u16)
    })
}

fn escape_into(json: &mut String, mut rest: &str) {
    loop {
        let (plain, special) = rest.split_at(plain_length(rest.as_bytes()));
        json.push_str(plain);
        match special.bytes().next() {
            None => return,
            Some(b'"') => json.push_str("\\\""),
            Some(b'\\') => json.push_str("\\\\"),
            Some(0x08) => json.push_str("\\b"),
            Some(0x0c) => json.push_str("\\f"),
            Some(b'\n') => json.push_str("\\n"),
            Some(b'\r') => json.push_str("\\r"),
            Some(b'\t') => json.push_str("\\t"),
            Some(control) => json.push_str(&format!("\\u{control:04x}")),
        }
        rest = &special[1..];
    }
}

impl<'a> From<&'a str> for Text<'a> {
    fn from(text: &'a str) -> Self {
        Self(Cow::Borrowed(text.as_bytes()))
    }
}

impl From<String> for Text<'_> {
    fn from(text: String) -> Self {
        Self(Cow::Owned(text.into_bytes()))
    }
}

impl PartialEq<&str> for Text<'_> {
    fn eq(&self, other: &&str) -> bool {
        *self.0 == *other.as_bytes()
    }
}

impl Ord for Text<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        match self.0.iter().zip(other.0.iter()).find(|(ours, theirs)| ours != theirs) {
            None => self.0.len().cmp(&other.0.len()),
            Some((ours, theirs)) if ours.is_ascii() || theirs.is_ascii() => ours.cmp(theirs),
            // Bytes order by code point, which puts U+FF5E before U+1F600; code units put it after.
            Some(_) => self.units().cmp(other.units()),
        }
    }
}

impl PartialOrd for Text<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.to_str_lossy())
    }
}

impl fmt::Debug for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_json())
    }
}

/// For serde_json's text serialisers, which then keep a lone surrogate.
impl Serialize for Text<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.as_str() {
            Some(text) => serializer.serialize_str(text),
            None => RawValue::from_string(self.to_json())
                .map_err(ser::Error::custom)?
                .serialize(serializer),
        }
    }
}
