//! Secrets that have no telling name of their own, but lie within something that has.

use std::ops::Range;

use memchr::memchr;

use super::assignments::RULE;
use super::candidate::{Candidate, Form};
use super::context::Context;
use super::finding::Finding;
use super::names::{self, LONGEST_NAME, Name};
use super::randomness::{is_generated, leading, pieces};
use super::syntax::{self, Literal, is_name_byte};
use super::values;

/// Redacts the generated strings of the array or object that opens at `at`, and returns where it ends.
pub(super) fn find_inline(line: &[u8], mut at: usize, findings: &mut Vec<Finding>) -> usize {
    let (mut depth, mut member) = (0, 0..0);
    while let Some(&byte) = line.get(at) {
        at += 1;
        match byte {
            b'[' | b'{' => depth += 1,
            b']' | b'}' if depth == 1 => break,
            b']' | b'}' => depth -= 1,
            b'"' | b'\'' => {
                let Some(length) = memchr(byte, &line[at..]) else {
                    return line.len();
                };
                let string = at..at + length;
                at = string.end + 1;
                if line.get(at) == Some(&b':') {
                    member = string;
                } else if is_secret_item(line, &member, &string) {
                    findings.push(Finding::new(RULE, string));
                }
            }
            _ if is_name_byte(byte) => {
                member = at - 1..at + leading(&line[at..], is_name_byte);
                at = member.end;
            }
            _ => {}
        }
    }
    at
}

fn is_secret_item(line: &[u8], member: &Range<usize>, string: &Range<usize>) -> bool {
    let value = syntax::sample(line, string);
    value.len() >= 10
        && values::is_one_token(value)
        && is_generated(value)
        && Candidate::new(Name::Secret, Form::Quoted, value).is_secret()
        && !(member.len() <= LONGEST_NAME && names::is_descriptor(&line[member.clone()]))
}

/// The indentation of the data of a Kubernetes `Secret`, all of which is secret, while the text is within it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Manifest(Option<usize>);

impl Manifest {
    pub fn is_open(&self) -> bool {
        self.0.is_some()
    }

    pub fn read(&mut self, line: &[u8], context: &Context, findings: &mut Vec<Finding>) {
        if let Some(indent) = self.0 {
            if indentation(line) > indent {
                return find_member(line, indentation(line), findings);
            }
            self.0 = None;
        }
        if !matches!(
            line.trim_ascii(),
            b"data:" | b"stringData:" | b"\"data\": {" | b"\"stringData\": {"
        ) {
            return;
        }
        // kubectl sorts the members, which puts `kind` after `data`.
        let kind = is_secret_kind(context.above(), line).or_else(|| is_secret_kind(context.below(), line));
        if kind == Some(true) {
            self.0 = Some(indentation(line));
        }
    }
}

fn indentation(line: &[u8]) -> usize {
    line.len() - line.trim_ascii_start().len()
}

/// `None` if these lines leave the object before they give its kind.
fn is_secret_kind(lines: impl Iterator<Item = impl AsRef<[u8]>>, member: &[u8]) -> Option<bool> {
    let indent = indentation(member);
    for line in lines {
        let (line, content) = (line.as_ref(), line.as_ref().trim_ascii());
        if content.is_empty() || indentation(line) > indent {
            continue;
        }
        if indentation(line) < indent || content.starts_with(b"---") || content == member.trim_ascii() {
            return None;
        }
        if let Some(kind) = content.strip_prefix(b"kind:").or(content.strip_prefix(b"\"kind\":")) {
            return Some(pieces(kind).eq([b"Secret"]));
        }
    }
    None
}

fn find_member(line: &[u8], at: usize, findings: &mut Vec<Finding>) {
    let colon = at + leading(&line[at..], |byte| is_name_byte(byte) || byte == b'"');
    if line[colon..].starts_with(b": ")
        && let Some(Literal { span, is_quoted }) = syntax::literal_at(line, colon + 2, false)
        && span.len() >= 4
        && values::is_literal(syntax::sample(line, &span))
    {
        findings.push(Finding::new(RULE, syntax::whole(line, span, is_quoted)));
    }
}
