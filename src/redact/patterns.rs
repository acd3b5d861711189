//! The user's own patterns, which mean what they mean in JavaScript with the flags `gi`.

use std::ops::Range;

use regress::Regex;

use super::MARK;
use super::finding::{self, Finding};
use crate::error::{Code, Error, Result};

const RULE: &str = "user-pattern";

pub(super) struct Patterns {
    redact: Vec<Regex>,
    allow: Vec<Regex>,
}

impl Patterns {
    pub fn new(redact: &[String], allow: &[String]) -> Result<Self> {
        Ok(Self {
            redact: compile("redaction", redact)?,
            allow: compile("allow", allow)?,
        })
    }

    /// Runs each pattern over the text as `findings` and the patterns before it leave it.
    pub fn add_matches(&self, text: &[u8], findings: &mut Vec<Finding>) {
        for pattern in &self.redact {
            let marked = finding::with_marks(text, findings);
            let spans = Utf16::new(&marked).matches(pattern);
            // An empty match beside a mark would add another on every pass.
            let is_beside_mark =
                |at: usize| marked[..at].ends_with(MARK.as_bytes()) || marked[at..].starts_with(MARK.as_bytes());
            let is_marked = |span: &Range<usize>| {
                finding::is_within_mark(&marked, span) || span.is_empty() && is_beside_mark(span.start)
            };
            let fresh = spans.into_iter().filter(|span| !is_marked(span));
            let mut matches = fresh.map(|span| Finding::new(RULE, span)).collect();
            self.drop_allowed(&marked, &mut matches);
            finding::add_later(findings, matches);
        }
    }

    pub fn drop_allowed(&self, text: &[u8], findings: &mut Vec<Finding>) {
        if self.allow.is_empty() || findings.is_empty() {
            return;
        }
        let text = Utf16::new(text);
        for pattern in &self.allow {
            let allowed = text.matches(pattern);
            findings.retain(|Finding { span, .. }| {
                let before = allowed.partition_point(|allowed| allowed.start <= span.start);
                allowed[..before].last().is_none_or(|allowed| allowed.end < span.end)
            });
        }
    }
}

fn compile(kind: &str, sources: &[String]) -> Result<Vec<Regex>> {
    let compile_one = |(index, source): (usize, &String)| {
        Regex::from_unicode(code_units(source).into_iter(), "i").map_err(|cause| {
            // A pattern may be the very secret that it is to hide, so it goes by its number.
            let place = format!("{} of {}", index + 1, sources.len());
            let message = format!("{kind} pattern {place} is not a JavaScript regular expression: {cause}");
            Error::new(Code::InvalidConfig, message)
        })
    };
    sources.iter().enumerate().map(compile_one).collect()
}

/// Outside Unicode mode, JavaScript reads a pattern as code units, joins no escaped pair and knows no `\u{…}`.
fn code_units(mut source: &str) -> Vec<u32> {
    let mut units = Vec::new();
    while let Some(first) = source.chars().next() {
        let digits = source.strip_prefix("\\u").and_then(|rest| rest.get(..4));
        let length = match digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()) {
            Some(surrogate @ 0xd800..0xe000) => {
                units.push(surrogate);
                6
            }
            _ if source.starts_with("\\u{") => 1,
            _ => {
                let length = if source.starts_with("\\\\") {
                    2
                } else {
                    first.len_utf8()
                };
                units.extend(source[..length].encode_utf16().map(u32::from));
                length
            }
        };
        source = &source[length..];
    }
    units
}

/// Text as JavaScript holds it. A byte that is neither UTF-8 nor WTF-8 reads as U+FFFD.
struct Utf16<'a> {
    bytes: &'a [u8],
    units: Vec<u16>,
}

impl<'a> Utf16<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        let mut units = Vec::with_capacity(bytes.len());
        let mut at = 0;
        while at < bytes.len() {
            let (point, width) = code_point(&bytes[at..]);
            match char::from_u32(point) {
                Some(character) => units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
                None => units.push(point as u16),
            }
            at += width;
        }
        Self { bytes, units }
    }

    /// The matches as byte spans. One that holds half of a surrogate pair takes the whole character.
    fn matches(&self, pattern: &Regex) -> Vec<Range<usize>> {
        let (mut byte, mut unit) = (0, 0);
        let mut locate = |target: usize, round_up: bool| {
            while unit < target {
                let (point, width) = code_point(&self.bytes[byte..]);
                let next = unit + 1 + usize::from(point > 0xffff);
                if next > target {
                    return if round_up { byte + width } else { byte };
                }
                (byte, unit) = (byte + width, next);
            }
            byte
        };
        let found = pattern.find_from_ucs2(&self.units, 0);
        found
            .map(|found| locate(found.start(), false)..locate(found.end(), true))
            .collect()
    }
}

/// The first code point of `bytes`, which may be a surrogate, and its width.
fn code_point(bytes: &[u8]) -> (u32, usize) {
    const REPLACEMENT: (u32, usize) = (0xfffd, 1);
    let width = match bytes[0] {
        ascii @ ..0x80 => return (ascii.into(), 1),
        0xc2..0xe0 => 2,
        0xe0..0xf0 => 3,
        0xf0..0xf5 => 4,
        _ => return REPLACEMENT,
    };
    let Some(tail) = bytes
        .get(1..width)
        .filter(|tail| tail.iter().all(|byte| byte & 0xc0 == 0x80))
    else {
        return REPLACEMENT;
    };
    let point = tail.iter().fold(u32::from(bytes[0] & (0x7f >> width)), |point, byte| {
        point << 6 | u32::from(byte & 0x3f)
    });
    if ([0x80, 0x800, 0x1_0000][width - 2]..=0x10_ffff).contains(&point) {
        (point, width)
    } else {
        REPLACEMENT
    }
}
