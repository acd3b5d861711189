//! Values that the caller knows to be secret.

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use memchr::memmem;

use super::blobs::{WRAP_WIDTHS, is_base64};
use super::decode::Decoded;
use super::finding::Finding;
use super::randomness::{leading, trailing};
use crate::error::{Code, Error, Result};

pub(super) const RULE: &str = "known-value";
/// Masking `true` or `8080` everywhere would ruin the text and give the value away.
const SHORTEST: usize = 8;
/// A spelling must fit in the overlap of two windows. A longer value is sought in parts.
const PART: usize = 1 << 12;

pub(super) struct KnownValues {
    automaton: AhoCorasick,
    /// The spellings from this index on are base64.
    first_encoded: usize,
    encoded: Vec<Vec<u8>>,
}

/// Whether a known value would be ignored.
pub fn is_too_short(value: &str) -> bool {
    value.trim().len() < SHORTEST
}

impl KnownValues {
    pub fn new(values: &[String]) -> Result<Option<Self>> {
        let values = || {
            values
                .iter()
                .map(|value| value.trim())
                .filter(|value| !is_too_short(value))
        };
        let mut spellings: Vec<Vec<u8>> = values()
            .flat_map(str::lines)
            .flat_map(|line| parts(line.trim()))
            .flat_map(plain_spellings)
            .collect();
        spellings.retain(|spelling| spelling.len() >= SHORTEST);
        let first_encoded = spellings.len();
        spellings.extend(values().flat_map(parts).flat_map(base64_spellings));
        if spellings.is_empty() {
            return Ok(None);
        }
        let automaton = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::ContiguousNFA))
            .build(&spellings);
        let automaton = automaton.map_err(|_| {
            Error::new(
                Code::InvalidConfig,
                "the known values are too large to search for; give fewer",
            )
        })?;
        Ok(Some(Self {
            automaton,
            first_encoded,
            encoded: spellings.split_off(first_encoded),
        }))
    }

    pub fn find(&self, line: &[u8], findings: &mut Vec<Finding>) {
        let mut run_end = 0;
        for hit in self.automaton.find_overlapping_iter(line) {
            if hit.pattern().as_usize() < self.first_encoded {
                findings.push(Finding::new(RULE, hit.range()));
            } else if hit.end() > run_end {
                // The characters on either side hold some of its bits, so the whole run goes.
                let start = hit.start() - trailing(&line[..hit.start()], usize::MAX, is_base64);
                run_end = hit.end() + leading(&line[hit.end()..], is_base64);
                run_end += leading(&line[run_end..], |byte| byte == b'=');
                findings.push(Finding::new(RULE, start..run_end));
            }
        }
        let content = line.trim_ascii();
        if self.is_wrapped_over(content) {
            let start = line.len() - line.trim_ascii_start().len();
            findings.push(Finding::new(RULE, start..start + content.len()));
        }
    }

    /// Whether this is a line of wrapped base64 that holds the start, the middle or the end of a value.
    fn is_wrapped_over(&self, line: &[u8]) -> bool {
        /// One group, which is three bytes of the value.
        const LEAST: usize = 4;
        let is_full = WRAP_WIDTHS.contains(&line.len());
        let holds_part = |spelling: &Vec<u8>| {
            is_full && memmem::find(spelling, line).is_some()
                || (LEAST..=line.len().min(spelling.len()))
                    .any(|length| spelling.ends_with(&line[..length]) || is_full && line.ends_with(&spelling[..length]))
        };
        WRAP_WIDTHS.iter().any(|&width| line.len() <= width)
            && line.iter().all(|&byte| is_base64(byte) || byte == b'=')
            && self.encoded.iter().any(holds_part)
    }
}

/// Parts that overlap, so that their findings join and the last is never too short.
fn parts(value: &str) -> impl Iterator<Item = &str> {
    (0..value.len().saturating_sub(2 * SHORTEST).max(1))
        .step_by(PART)
        .map(|start| &value[value.floor_char_boundary(start)..value.ceil_char_boundary(start + PART + 2 * SHORTEST)])
}

/// Lines are decoded before they are searched, and so is whatever in the value looks like an escape.
fn plain_spellings(value: &str) -> Vec<Vec<u8>> {
    let decoded = |text: &Vec<u8>| Decoded::each(text).next().map(|decoded| decoded.text);
    let mut spellings: Vec<_> = std::iter::successors(Some(value.into()), decoded).take(4).collect();
    // As forms, shells and SQL write it.
    spellings.extend([(" ", "+"), ("'", r"'\''"), ("'", "''")].map(|(from, to)| value.replace(from, to).into_bytes()));
    spellings.dedup();
    spellings
}

/// The characters that depend on the value alone, at each of its three alignments and in both alphabets.
fn base64_spellings(value: &str) -> Vec<Vec<u8>> {
    let mut spellings = Vec::new();
    for offset in 0..3 {
        let shifted = [&[0; 2][..offset], value.as_bytes()].concat();
        let own = (offset * 8).div_ceil(6)..shifted.len() * 8 / 6;
        spellings.extend([STANDARD_NO_PAD, URL_SAFE_NO_PAD].map(|engine| engine.encode(&shifted)[own.clone()].into()));
    }
    spellings.dedup();
    spellings
}
