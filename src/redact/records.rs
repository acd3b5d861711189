//! Values that another field of their record names, as in `{"Value": …, "Type": …, "Name": "db/password"}`.
//!
//! The fields may come in any order, on one line or in a block of lines that are indented alike.

use super::assignments::RULE;
use super::candidate::{Candidate, Form};
use super::context::Context;
use super::fields::{self, Field, Record, Role};
use super::finding::Finding;
use super::names::{self, LONGEST_NAME, Name};
use super::randomness::{is_listed, is_random, leading, pieces, trailing};
use super::rules::{SHORTEST_CHOSEN, SHORTEST_TOKEN};
use super::syntax::{self, is_name_byte};
use super::values::{is_random_with_signs, mixes_letters_and_symbols};

const SECRET_TYPES: &str = "securestring concealed password secret secret_text secrettext sensitive";
/// What may stand in the indentation of a field: a list's dash, or the sign of a change.
const MARGIN: &[u8] = b" \t-+~";
/// Of a line in a block, only so much is searched for labels.
const LONGEST_LABEL_LINE: usize = 512;
/// A record may have an old, a new and a default value. A block with more is a list of settings.
const MOST_VALUES: usize = 4;

/// What the other fields of a record say about its value.
#[derive(Default)]
struct Evidence {
    name: Option<Name>,
    spelled: Vec<u8>,
    seen: Vec<Vec<u8>>,
    values: usize,
}

impl Evidence {
    fn note(&mut self, name: Option<Name>, spelled: &[u8]) {
        let Some(name) = name else { return };
        if self.name.is_none_or(|known| name < known) {
            self.name = Some(name);
            self.spelled = spelled.to_vec();
        }
    }

    fn add(&mut self, line: &[u8], field: &Field) {
        let text = &line[field.literal.span.clone()];
        self.seen.push(line[field.name.clone()].to_vec());
        match field.role {
            Role::Label => self.note(names::classify_label(text), text),
            Role::Type if is_listed(SECRET_TYPES, text) => self.note(Some(Name::Secret), text),
            Role::Flag if text.eq_ignore_ascii_case(b"true") => self.note(Some(Name::Secret), b""),
            Role::Value => self.values += 1,
            _ => {}
        }
    }

    /// Adds the fields of another line. False if one of them came before, so that the line is of another record.
    fn add_line(&mut self, line: &[u8]) -> bool {
        let line = &line[..line.len().min(LONGEST_LABEL_LINE)];
        let mut is_same_record = true;
        fields::each_record(line, |record, is_open| {
            if !is_open {
                return;
            }
            for field in &record.fields {
                is_same_record &= !self.seen.iter().any(|seen| *seen == line[field.name.clone()]);
                if is_same_record {
                    self.add(line, field);
                }
            }
        });
        is_same_record && self.values <= MOST_VALUES
    }

    /// Adds the name before a record's bracket or colon, as in `variable "db_password" {`.
    fn add_title(&mut self, before: &[u8]) {
        let before = &before[..before.len() - trailing(before, 8, |byte| b"\"':= ".contains(&byte))];
        let title = &before[before.len() - trailing(before, LONGEST_NAME, is_name_byte)..];
        self.note(names::classify_label(title), title);
    }
}

pub(super) fn find(line: &[u8], context: &Context, findings: &mut Vec<Finding>) {
    let mut may_read_block = true;
    // An unquoted value may run over the records after it, which would each read to its end again.
    let mut masked = 0..0;
    fields::each_record(line, |record, is_open| {
        let values = || record.fields.iter().filter(|field| field.role == Role::Value);
        let Some(first) = values().next() else { return };
        let mut evidence = evidence_within(line, record);
        if is_open && evidence.name.is_none() && std::mem::take(&mut may_read_block) {
            read_block(line, first, context, &mut evidence);
        }
        let Some(name) = evidence.name else {
            for field in values() {
                if !masked.contains(&field.literal.span.start)
                    && let Some(found) = find_unnamed(line, field, context)
                {
                    masked = found.span.clone();
                    findings.push(found);
                }
            }
            return;
        };
        for Field { literal, form, .. } in values() {
            if masked.contains(&literal.span.start) && literal.span.end <= masked.end {
                continue;
            }
            let form = if name == Name::Cookie { Form::Quoted } else { *form };
            let candidate = Candidate::new(name, form, syntax::sample(line, &literal.span)).spelled(&evidence.spelled);
            let extent = || {
                let span = syntax::whole(line, literal.span.clone(), literal.is_quoted);
                if literal.is_quoted {
                    span
                } else {
                    syntax::with_strong_words(line, span)
                }
            };
            let Some(found) = candidate.judge(RULE, extent) else {
                continue;
            };
            masked = found.span.clone();
            findings.extend(syntax::changed_to(line, &found));
            findings.push(found);
        }
    });
}

/// With no label, a value must be a generated password by its looks, or follow a line about one.
fn find_unnamed(line: &[u8], Field { literal, .. }: &Field, context: &Context) -> Option<Finding> {
    let value = syntax::sample(line, &literal.span);
    if value.len() < SHORTEST_CHOSEN || value.contains(&b' ') {
        return None;
    }
    let is_random = value.len() >= SHORTEST_TOKEN && is_random(value);
    let announces_it = |above: &[u8]| {
        (is_random || above.ends_with(b".")) && pieces(above).any(|word| word.eq_ignore_ascii_case(b"password"))
    };
    let follows_password =
        || line.len() <= LONGEST_LABEL_LINE && context.above().next().is_some_and(|above| announces_it(&above));
    let has_brackets = is_random_with_signs(value) && value.iter().any(|byte| b"[]()<>{}".contains(byte));
    let is_generated_password = is_random && literal.is_quoted && (mixes_letters_and_symbols(value) || has_brackets);
    if !is_generated_password && !follows_password() {
        return None;
    }
    Candidate::new(Name::Password, Form::Beside, value)
        .judge(RULE, || syntax::whole(line, literal.span.clone(), literal.is_quoted))
}

fn evidence_within(line: &[u8], record: &Record) -> Evidence {
    let mut evidence = Evidence::default();
    for field in &record.fields {
        evidence.add(line, field);
    }
    if let Some(opening) = record.opening.filter(|&at| line[at] == b'{') {
        evidence.add_title(&line[..opening]);
    }
    evidence
}

/// Where another line stands in relation to a field's own.
enum Relation {
    Sibling,
    /// A sibling with the dash that starts an item of a list.
    FirstSibling,
    Nested,
    Outside,
}

/// Where a field stands on its line. Columns are counted after whatever prefix a logger has added.
struct Indentation {
    margin: usize,
    column: usize,
    /// Some clients align their fields on the colon.
    colon: Option<usize>,
}

impl Indentation {
    fn of(line: &[u8], field: &Field) -> Self {
        let column = field.name.start - trailing(&line[..field.name.start], 1, |byte| b"\"'<".contains(&byte));
        Self {
            margin: column - trailing(&line[..column], LONGEST_LABEL_LINE, |byte| MARGIN.contains(&byte)),
            column,
            colon: Some(field.name.end).filter(|&at| line.get(at) == Some(&b':')),
        }
    }

    fn relation(&self, line: &[u8]) -> Relation {
        let Some(indent) = line.get(self.margin..self.column) else {
            return Relation::Outside;
        };
        let rest = &line[self.column..];
        let is_indented = indent.iter().all(|byte| MARGIN.contains(byte));
        let word = leading(rest, is_name_byte);
        match rest {
            // A plan has a dash before every field that goes, and `=` after it.
            _ if is_indented && indent.ends_with(b"- ") && rest.get(word) == Some(&b':') => Relation::FirstSibling,
            [b' ' | b'\t' | b'}' | b']', ..] | [b'-', b' ', ..] if is_indented && !self.has_colon(line) => {
                Relation::Nested
            }
            [b'"' | b'\'' | b'<', ..] if is_indented => Relation::Sibling,
            _ if is_indented && rest[..word].iter().any(u8::is_ascii_alphabetic) => Relation::Sibling,
            _ if self.has_colon(line) => Relation::Sibling,
            _ => Relation::Outside,
        }
    }

    fn has_colon(&self, line: &[u8]) -> bool {
        self.colon
            .is_some_and(|at| line.get(at..at + 2) == Some(b": ") && !line[self.margin..at].contains(&b'-'))
    }
}

fn read_block(line: &[u8], value: &Field, context: &Context, evidence: &mut Evidence) {
    if line[value.name.start] == b'-' {
        return read_command(line, context, evidence);
    }
    let indentation = Indentation::of(line, value);
    if !matches!(indentation.relation(line), Relation::FirstSibling) {
        for other in context.above() {
            match indentation.relation(&other) {
                Relation::Nested => {}
                Relation::Sibling if evidence.add_line(&other) => {}
                Relation::Sibling => break,
                Relation::FirstSibling => {
                    evidence.add_line(&other);
                    break;
                }
                Relation::Outside => {
                    match &other[..] {
                        [title @ .., b'{' | b':'] => evidence.add_title(title),
                        // A tag or an object whose first fields are on the line that opens it.
                        [.., b',' | b'"' | b'>'] => _ = evidence.add_line(&other),
                        _ => {}
                    }
                    break;
                }
            }
        }
    }
    if evidence.name.is_some() {
        return;
    }
    for other in context.below() {
        match indentation.relation(&other) {
            Relation::Nested => {}
            Relation::Sibling if evidence.add_line(&other) => {}
            _ => break,
        }
    }
}

/// The other lines of a command that a shell continues.
fn read_command(line: &[u8], context: &Context, evidence: &mut Evidence) {
    let goes_on = |line: &[u8]| matches!(line.trim_ascii_end(), [.., b'\\'] | [.., b' ', b'`' | b'^']);
    for other in context.above() {
        if !goes_on(&other) || !evidence.add_line(&other) {
            break;
        }
    }
    if evidence.name.is_some() || !goes_on(line) {
        return;
    }
    for other in context.below() {
        if !evidence.add_line(&other) || !goes_on(&other) {
            break;
        }
    }
}
