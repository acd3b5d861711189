//! Long runs of base64's characters: encoded text, random strings, and the ids and digests that only look like them.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::finding::Encoding;
use super::randomness::{holds, is_hex, is_listed, is_random, is_wordy, leading, pieces, trailing, words};
use super::syntax::is_name_byte;
use super::values::{is_not_example, is_subject};
use super::{names, utf16};

pub(super) const HIGH_ENTROPY: &str = "high-entropy";
/// Base64 of the shortest secret worth decoding.
const SHORTEST_RUN: usize = 16;
/// Shorter random strings are mostly ids. Longer ones are images, archives and programs.
const RANDOM_LENGTHS: Range<usize> = 30..1024;
const SHORTEST_TEXT: usize = 12;
/// Where Ruby, OpenSSL and `base64` break their lines.
pub(super) const WRAP_WIDTHS: [usize; 3] = [60, 64, 76];
/// What ids, digests and public keys start with.
const PUBLIC_PREFIXES: &str = "call toolu srvtoolu tooluse tool chatcmpl cmpl msg req resp rs fc ws run thread asst file \
    batch step gen evt ch pi cus sub price prod acct txn cs pk user org prj dpl id nonce trace span sha1 sha256 sha384 sha512 md5 blake3";
const PUBLIC_STARTS: [&str; 5] = [
    // Mangled symbols
    "_Z __Z _R __R",
    // SSH public keys
    "AAAAB3Nza AAAAC3Nza AAAAE2Vj AAAAGnNr AAAAInNr",
    // Other public keys, and their pins
    "MIIBIjAN MIICIjAN MIGfMA0G MFkwEwYH MCowBQYD 12D3KooW z6Mk sha256/",
    // Images and fonts
    "iVBORw0K /9j/ R0lGOD UklGR d09GR d09GM",
    // WebAssembly, PDF, gzip and zip
    "AGFzbQ JVBERi0 H4sI UEsDB",
];

#[inline]
pub(super) fn is_base64(byte: u8) -> bool {
    DIGITS[usize::from(byte)] < 64
}

/// The value of each digit in either alphabet.
const DIGITS: [u8; 256] = {
    let mut digits = [u8::MAX; 256];
    let mut value = 0;
    while value < 64 {
        digits[b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"[value] as usize] = value as u8;
        value += 1;
    }
    (digits[b'-' as usize], digits[b'_' as usize]) = (62, 63);
    digits
};

/// The runs in both cases, with their padding.
pub(super) fn runs(line: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        // Looking back from the end of the shortest run skips most of a line.
        while at + SHORTEST_RUN <= line.len() {
            if let Some(gap) = line[at..at + SHORTEST_RUN].iter().rposition(|&byte| !is_base64(byte)) {
                at += gap + 1;
                continue;
            }
            let digits = at..at + leading(&line[at..], is_base64);
            at = digits.end + leading(&line[digits.end..], |byte| byte == b'=').min(2);
            let capitals = line[digits.clone()]
                .iter()
                .filter(|byte| byte.is_ascii_uppercase())
                .count();
            if capitals * 8 >= digits.len() && line[digits.clone()].iter().any(u8::is_ascii_lowercase) {
                return Some(digits.start..at);
            }
        }
        None
    })
}

/// The stretches of text that a run decodes to. It may start in mid-group, after a path or a line break.
pub(super) fn texts_in(run: &[u8]) -> Vec<Vec<u8>> {
    let mut texts = Vec::new();
    for skipped in 0..4 {
        let mut bytes = Vec::with_capacity(run.len());
        let (mut bits, mut count) = (0u32, 0);
        for &digit in run[skipped..].iter().take_while(|&&digit| digit != b'=') {
            (bits, count) = (bits << 6 | u32::from(DIGITS[usize::from(digit)]), count + 6);
            if count >= 8 {
                count -= 8;
                bytes.push((bits >> count) as u8);
            }
        }
        // PowerShell encodes its commands in UTF-16.
        if bytes.iter().filter(|&&byte| byte == 0).count() * 5 >= bytes.len() * 2
            && let Some(narrowed) = utf16::narrow(&bytes, Encoding::Utf16Le)
        {
            bytes = narrowed.text;
        }
        // Random bytes hold short stretches of text by chance.
        let shortest = bytes.len().clamp(SHORTEST_TEXT, 20);
        let stretches = bytes.split(|byte| !is_text(byte));
        texts.extend(stretches.filter(|text| text.len() >= shortest).map(<[u8]>::to_vec));
    }
    texts
}

/// Whether a run has the look of a generated secret, and nothing around it says otherwise.
pub(super) fn is_high_entropy(line: &[u8], span: &Range<usize>) -> bool {
    let (before, run, after) = (&line[..span.start], &line[span.clone()], &line[span.end..]);
    let core = without_words(run);
    RANDOM_LENGTHS.contains(&run.len())
        && core.len() >= RANDOM_LENGTHS.start
        && is_random(core)
        && !is_hex(core.strip_prefix(b"0x").unwrap_or(core))
        && is_not_example(run)
        && !after.starts_with(b"(")
        && !holds(run, "oundary")
        // The id of a mail.
        && !(before.ends_with(b"<") && after.starts_with(b"@"))
        && pieces(core).any(|piece| piece.len() >= 12 && !is_wordy(piece))
        && !is_in_path(before, run, after)
        && !is_public(before, run)
}

/// A key of 32 hexadecimal digits, a dot and this run. It has no fixed text by which the table could find it.
pub(super) fn with_hex_id(line: &[u8], span: &Range<usize>) -> Option<Range<usize>> {
    let id = line[..span.start].strip_suffix(b".")?;
    let length = leading(&line[span.clone()], |byte| byte.is_ascii_alphanumeric());
    let is_key = length == 16 && trailing(id, 33, |byte| byte.is_ascii_hexdigit()) == 32;
    is_key.then(|| id.len() - 32..span.start + length)
}

/// Without the words and numbers that are joined to its ends.
fn without_words(mut run: &[u8]) -> &[u8] {
    let is_word = |piece: &[u8]| piece.len() >= 3 && (is_wordy(piece) || piece.iter().all(u8::is_ascii_digit));
    let is_separator = |byte: &u8| b"-_/".contains(byte);
    while let Some(at) = run.iter().position(is_separator).filter(|&at| is_word(&run[..at])) {
        run = &run[at + 1..];
    }
    while let Some(at) = run.iter().rposition(is_separator).filter(|&at| is_word(&run[at + 1..])) {
        run = &run[..at];
    }
    run
}

/// Whether a run is an id, a digest, a public key or a file, by its start or its label.
pub(super) fn is_public(before: &[u8], run: &[u8]) -> bool {
    let run = run
        .strip_prefix(b"//")
        .filter(|_| before.ends_with(b":"))
        .unwrap_or(run);
    let (prefix, rest) = run.split_at(leading(run, |byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()));
    matches!(rest, [b'_' | b'-', ..]) && is_listed(PUBLIC_PREFIXES, prefix)
        || has_public_start(run)
        // An IPFS content id.
        || run.len() == 46 && run.starts_with(b"Qm")
        || is_labelled_public(before)
}

pub(super) fn has_public_start(run: &[u8]) -> bool {
    let is_certificate = matches!(run, [b'M', b'I', b'I', _, _, _, b'C', b'C', ..]);
    is_certificate
        || PUBLIC_STARTS
            .iter()
            .flat_map(|kind| kind.split(' '))
            .any(|start| run.starts_with(start.as_bytes()))
}

/// Whether a line that is too short to be a run could be the last of wrapped base64.
pub(super) fn is_short_tail(line: &[u8]) -> bool {
    line.len() < SHORTEST_RUN
        && STANDARD.decode(line).is_ok_and(|bytes| {
            line.ends_with(b"=") || bytes.len() >= 6 && bytes.iter().all(is_text) || line.len() >= 12 && is_random(line)
        })
}

fn is_text(byte: &u8) -> bool {
    matches!(byte, b' '..=b'~' | b'\t' | b'\n' | b'\r' | 0x1b)
}

fn is_in_path(before: &[u8], run: &[u8], after: &[u8]) -> bool {
    let is_folder = |segment: &[u8]| {
        segment.len() >= 3
            && segment
                .iter()
                .all(|&byte| byte.is_ascii_lowercase() || b"-_".contains(&byte))
    };
    let host = &before[before.len() - trailing(before, 256, |byte| is_name_byte(byte) || b"/:@~#?".contains(&byte))..];
    let is_after_grep = matches!(host, [.., b'0'..=b'9', b':']);
    let extension = after
        .strip_prefix(b".")
        .map_or(0, |rest| leading(rest, |byte| byte.is_ascii_alphanumeric()));
    let folders = run
        .split(|&byte| byte == b'/')
        .filter(|segment| is_folder(segment))
        .count();
    run.contains(&b'/')
        && (host.contains(&b'/') && !is_after_grep
            || folders >= 2
            || folders == 1 && (run[0] == b'/' || before.ends_with(b"#")))
        || (1..=5).contains(&extension)
}

/// As after `"integrity": "`, `h1:`, `SHA256:` and `base64,`.
fn is_labelled_public(before: &[u8]) -> bool {
    let before = without_old_value(before);
    let link = trailing(before, 8, |byte| b"\"'`:=>([ \t".contains(&byte));
    let rest = &before[..before.len() - link];
    let name = &rest[rest.len() - trailing(rest, 64, |byte| is_name_byte(byte) || byte == b' ')..];
    before.ends_with(b"base64,")
        || before.ends_with(b"W/\"")
        || link == 1 && name == b"list" && before.ends_with(b"=")
        || name.ends_with(b"h1")
        // The public members of a JSON Web Key.
        || (matches!(name, b"n" | b"x" | b"y" | b"x5t" | b"x5c") && before[..rest.len() - name.len()].ends_with(b"\""))
        || link > 0 && names::is_descriptor(name)
|| follows_public_key(before)
}

/// In a plan's `hash = "old" -> "new"`, the label stands before the old value.
fn without_old_value(before: &[u8]) -> &[u8] {
    let Some(old) = before.strip_suffix(b"\" -> \"").or(before.strip_suffix(b"\" => \"")) else {
        return before;
    };
    &old[..old.len() - trailing(old, RANDOM_LENGTHS.end, |byte| byte != b'"')]
}

/// Whether the words before a run call it a public key, with an owner or an algorithm between at most.
fn follows_public_key(before: &[u8]) -> bool {
    const LONGEST_GAP: usize = 64;
    let words = words(&before[before.len().saturating_sub(LONGEST_GAP)..]);
    let is_label = |pair: &[String]| pair[0] == "public" && is_listed("key keys", &pair[1]);
    let Some(label) = words.windows(2).rposition(is_label) else {
        return false;
    };
    let gap = trailing(before, LONGEST_GAP, |byte| byte != b' ');
    let is_secret = |word: &String| word == "private" || is_subject(word);
    before[..before.len() - gap].ends_with(b"= ") && !words[label + 2..].iter().any(is_secret)
}
