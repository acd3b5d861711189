//! The lists in `Cookie` and `Set-Cookie` headers.

use super::candidate::{Candidate, Form};
use super::finding::Finding;
use super::names::Name;
use super::randomness::{holds, is_generated, is_listed, leading};
use super::syntax::{self, is_name_byte};
use super::values;

const RULE: &str = "cookie";
const ATTRIBUTES: &str = "path domain expires max-age samesite priority";
/// How much of a date, or of a value with spaces or quotes, may stand before the next cookie.
const LONGEST_GAP: usize = 96;

/// Redacts each cookie that could identify someone, and returns where the list ends.
pub(super) fn find(line: &[u8], mut at: usize, findings: &mut Vec<Finding>) -> usize {
    let mut done = at;
    at += leading(&line[at..], |byte| b"\"'`[ ".contains(&byte));
    loop {
        let name = &line[at..at + leading(&line[at..], is_name_byte)];
        let index = leading(&line[at + name.len()..], |byte| {
            is_name_byte(byte) || b"[]".contains(&byte)
        });
        let mut start = at + name.len() + index;
        match line.get(start) {
            Some(b'=') if !name.is_empty() => start += 1 + usize::from(line.get(start + 1) == Some(&b'"')),
            Some(b';') => {}
            next => {
                if name.len() >= 16 && next != Some(&b'(') && Candidate::new(Name::Cookie, Form::Bare, name).is_secret()
                {
                    findings.push(Finding::new(RULE, at..at + name.len()));
                }
                return done;
            }
        }
        done = start + leading(&line[start..], |byte| byte > b' ' && !b";,\"'`\\".contains(&byte));
        if is_secret(name, syntax::sample(line, &(start..done))) {
            findings.push(Finding::new(RULE, start..done));
        }
        let Some(next) = next_after(line, done) else {
            return done;
        };
        at = next;
    }
}

fn is_secret(name: &[u8], value: &[u8]) -> bool {
    let is_session = || {
        ["sess", "sid", "auth", "token", "jwt"]
            .iter()
            .any(|part| holds(&name.to_ascii_lowercase(), part))
    };
    value.len() >= 6
        && !is_listed(ATTRIBUTES, name)
        && values::is_literal(value)
        && (is_generated(value) || (is_session() && Candidate::new(Name::Secret, Form::Setting, value).is_secret()))
}

/// Where the next cookie starts. Clients join `Set-Cookie` headers with commas.
fn next_after(line: &[u8], end: usize) -> Option<usize> {
    let is_separator = |&at: &usize| line[at] == b';' || line[..=at].ends_with(b"GMT,");
    let separator = (end..line.len().min(end + LONGEST_GAP)).find(is_separator)?;
    Some(line.len() - line[separator + 1..].trim_ascii_start().len())
}
