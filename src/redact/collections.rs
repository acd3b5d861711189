//! Secrets that have no telling name of their own, but lie within something that has.

use std::ops::Range;

use memchr::memchr;

use super::assignments::{LONGEST_NAME, RULE};
use super::finding::Finding;
use super::names::{self, Name};
use super::randomness::leading;
use super::syntax::{self, Literal, is_name_byte};
use super::values::{self, Form};

/// How many lines may lie between a manifest's kind and its data.
const PATIENCE: u8 = 40;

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
        && values::is_generated_token(value)
        && values::is_secret(Name::Secret, Form::Quoted, value)
        && !(member.len() <= LONGEST_NAME && names::is_descriptor(&line[member.clone()]))
}

/// Where the text is in a Kubernetes `Secret`, all of whose data is secret.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Manifest {
    #[default]
    Outside,
    Head {
        indent: usize,
        lines_left: u8,
    },
    Data {
        indent: usize,
    },
}

impl Manifest {
    pub fn read(&mut self, line: &[u8], findings: &mut Vec<Finding>) {
        if *self == Self::Outside && !line.trim_ascii_end().ends_with(b"kind: Secret") {
            return;
        }
        let content = line.trim_ascii();
        let column = || line.len() - line.trim_ascii_start().len();
        *self = match *self {
            _ if content == b"kind: Secret" => Self::Head {
                indent: column(),
                lines_left: PATIENCE,
            },
            Self::Outside => return,
            Self::Data { indent } if column() > indent => return find_member(line, column(), findings),
            _ if content.starts_with(b"---") => Self::Outside,
            Self::Head { indent, .. } if column() < indent && !content.is_empty() => Self::Outside,
            Self::Head { indent, .. } | Self::Data { indent }
                if column() == indent && matches!(content, b"data:" | b"stringData:") =>
            {
                Self::Data { indent }
            }
            Self::Head {
                indent,
                lines_left: left @ 1..,
            } => Self::Head {
                indent,
                lines_left: left - 1,
            },
            Self::Head { .. } => Self::Outside,
            Self::Data { indent } => Self::Head { indent, lines_left: 1 },
        };
    }
}

fn find_member(line: &[u8], at: usize, findings: &mut Vec<Finding>) {
    let colon = at + leading(&line[at..], is_name_byte);
    if line[colon..].starts_with(b": ")
        && let Some(Literal { span, is_quoted }) = syntax::literal_at(line, colon + 2, false)
        && span.len() >= 4
        && values::is_literal(syntax::sample(line, &span))
    {
        findings.push(Finding::new(RULE, syntax::whole(line, span, is_quoted)));
    }
}
