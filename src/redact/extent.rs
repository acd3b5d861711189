//! Where an unquoted password ends in the syntaxes that let it hold spaces, brackets and separators.

use std::ops::Range;

use memchr::{memchr_iter, memmem};

use super::randomness::{is_wordy, leading, trailing};
use super::syntax::{SAMPLE, is_name_byte, starts_member};

const CONNECTION_MEMBERS: [&str; 9] = [
    "server=",
    "host=",
    "source=",
    "user id=",
    "uid=",
    "user=",
    "username=",
    "database=",
    "driver=",
];
const LONGEST_VALUE: usize = 1 << 10;

/// The value at `at`, if its name is a member of a connection string. Braces quote one, and otherwise `;` ends it.
pub(super) fn in_connection_string(line: &[u8], name: &Range<usize>, at: usize) -> Option<Range<usize>> {
    let rest = &line[at..line.len().min(at + LONGEST_VALUE)];
    let before = &line[name.start.saturating_sub(SAMPLE)..name.start];
    let is_listed = before.trim_ascii_end().ends_with(b";") || rest.contains(&b';');
    if rest.starts_with(b"{") {
        return braced_length(rest).map(|length| at..at + length);
    }
    if !is_listed || !has_connection_member(&line[name.start - before.len()..line.len().min(at + SAMPLE)]) {
        return None;
    }
    let ends_value = |index: &usize| match &rest[*index..] {
        [b';', after @ ..] => starts_member(after),
        [b'"' | b'\'' | b'`', next, ..] => !next.is_ascii_alphanumeric(),
        [b'"' | b'\'' | b'`' | ..b' ', ..] | [b'<', b'/', ..] | [b'\\', b'"' | b'n' | b'r', ..] => true,
        [b' ', after @ ..] => after.starts_with(b"--") || after.get(leading(after, is_name_byte)) == Some(&b'='),
        _ => false,
    };
    let length = (0..rest.len()).find(ends_value).unwrap_or(rest.len());
    Some(at..at + rest[..length].trim_ascii_end().len()).filter(|span| !span.is_empty())
}

fn has_connection_member(text: &[u8]) -> bool {
    memchr_iter(b'=', text).any(|at| {
        CONNECTION_MEMBERS.iter().any(|member| {
            let start = (at + 1).saturating_sub(member.len());
            text[start..=at].eq_ignore_ascii_case(member.as_bytes())
        })
    })
}

/// With both braces. Within them `}}` stands for one. `None` for a template, such as `{password}` or `{{ name }}`.
fn braced_length(text: &[u8]) -> Option<usize> {
    let is_closing = |&at: &usize| {
        matches!(
            text[at..],
            [b'}'] | [b'}', b';' | b'"' | b'\'' | b' ' | b'\\' | b'<', ..]
        )
    };
    let mut at = 1;
    while at < text.len().min(SAMPLE) {
        if text[at..].starts_with(b"}}") {
            at += 2;
        } else if is_closing(&at) {
            let inner = &text[1..at];
            let is_template = matches!(inner, [] | [b'{' | b' ', ..]) || (is_wordy(inner) && !inner.contains(&b';'));
            return (!is_template).then_some(at + 1);
        } else {
            at += 1;
        }
    }
    None
}

/// The rest of the line from `at`, as YAML, INI and properties files read it: up to a comment.
/// `None` if more settings or a remark follow, as they do in a log.
pub(super) fn rest_of_line(line: &[u8], at: usize) -> Option<Range<usize>> {
    let rest = line.get(at..).filter(|rest| rest.len() <= LONGEST_VALUE)?;
    let rest = &rest[..memmem::find(rest, b" #").unwrap_or(rest.len())];
    let rest = &rest[..rest.len() - trailing(rest, usize::MAX, |byte| b" \t,;\\".contains(&byte))];
    let is_other = |word: &[u8]| {
        matches!(word, [] | [b'(' | b'[' | b'|' | b';' | b'-' | b'/', ..] | [.., b':']) || word.contains(&b'=')
    };
    (!rest.split(|&byte| byte == b' ').skip(1).any(is_other)).then_some(at..at + rest.len())
}

/// All up to the next space, as an env file reads it, unless another variable follows a separator.
pub(super) fn whole_word(line: &[u8], span: Range<usize>) -> Range<usize> {
    let tail = &line[span.end..][..leading(&line[span.end..], |byte| byte > b' ')];
    let is_variable =
        |name: &[u8]| name.len() > 2 && name.iter().all(|&byte| byte.is_ascii_uppercase() || byte == b'_');
    match tail {
        [b',' | b';' | b'"' | b'\''] | [b'"' | b'\'', b','] | [b'\\', ..] => span,
        [_, next @ ..] if is_variable(&next[..leading(next, |byte| byte != b'=')]) => span,
        _ => span.start..span.end + tail.len(),
    }
}
