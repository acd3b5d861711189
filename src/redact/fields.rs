//! Cuts a line into records, and finds the fields by which a record names its value and holds it.
//!
//! A record is a JSON object, a tag and its attributes, a command and its flags, or a run of `name=value`.

use std::ops::Range;

use super::MARK;
use super::candidate::Form;
use super::names::LONGEST_NAME;
use super::randomness::{is_listed, leading};
use super::syntax::{self, Literal, is_name_byte};

/// Every name that has [`Role::Value`] holds one of these.
pub(super) const HINTS: [&str; 4] = ["value", "default", "content", "result"];
const LABELS: [&str; 12] = [
    "name",
    "key",
    "variable",
    "var",
    "env",
    "label",
    "field",
    "header",
    "setting",
    "parameter",
    "id",
    "path",
];
const FLAGS: &str = "sensitive secret issecret is_secret masked secured secure noecho";
/// Brackets nested deeper are read as one record.
const DEEPEST: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// `name`, `ParameterKey` and their like say what the value is.
    Label,
    /// `type`, which may be `SecureString`.
    Type,
    /// `sensitive`, which may be true.
    Flag,
    Value,
}

pub(super) struct Field {
    pub role: Role,
    pub name: Range<usize>,
    pub literal: Literal,
    pub form: Form,
}

#[derive(Default)]
pub(super) struct Record {
    pub fields: Vec<Field>,
    /// Where its opening bracket is, if that is on this line.
    pub opening: Option<usize>,
}

pub(super) fn role_of(name: &[u8]) -> Option<Role> {
    // As the last word of a name in any convention: `grid` does not end in `id`.
    let ends_in = |word: &str| {
        let Some(start) = name.len().checked_sub(word.len()) else {
            return false;
        };
        name[start..].eq_ignore_ascii_case(word.as_bytes())
            && (start == 0
                || !name[start - 1].is_ascii_alphabetic()
                || (name[start].is_ascii_uppercase() && name[start - 1].is_ascii_lowercase()))
    };
    if ends_in("value") || HINTS.iter().any(|word| name.eq_ignore_ascii_case(word.as_bytes())) {
        return Some(Role::Value);
    }
    if LABELS.into_iter().any(ends_in) {
        return Some(Role::Label);
    }
    if ends_in("type") {
        return Some(Role::Type);
    }
    is_listed(FLAGS, name).then_some(Role::Flag)
}

/// The field whose name is this word, if it has a role.
fn field_at(line: &[u8], name: Range<usize>) -> Option<Field> {
    let (spelled, is_tag) = (&line[name.clone()], line[..name.start].ends_with(b"<"));
    // The end of a word that was partly masked. It was no field before.
    if line[..name.start].ends_with(MARK.as_bytes()) {
        return None;
    }
    let is_flag = spelled.starts_with(b"-");
    let closed = name.end + usize::from(matches!(line.get(name.end), Some(b'"' | b'\'')));
    let link = closed + syntax::blanks(&line[closed..]);
    let at = match line[link..] {
        [b'>', ..] if is_tag => link + 1,
        [b':', b':', ..] | [b'=', b'=', ..] => return None,
        [b'=', b'>', ..] => link + 2,
        [b':' | b'=', ..] | [b'|', b' ', ..] => link + 1,
        [_, ..] if is_flag && link > closed => link,
        _ => return None,
    };
    let role = role_of(&spelled[leading(spelled, |byte| byte == b'-')..])?;
    let at = at + syntax::blanks(&line[at..]);
    if matches!(
        line[at..],
        [b'{' | b'['] | [b'{' | b'[', b'"' | b' ' | b'{', ..] | [b'-', b'-', ..]
    ) {
        return None;
    }
    let literal = if is_tag {
        syntax::element_text(line, at)
    } else {
        syntax::literal_at(line, at, false)
    }?;
    let form = if is_listed("content result", spelled) {
        Form::Beside
    } else if literal.is_quoted {
        Form::Quoted
    } else if is_flag {
        Form::Setting
    } else if syntax::is_line_end(&line[literal.span.end..]) {
        Form::Line
    } else {
        Form::Bare
    };
    Some(Field {
        role,
        name,
        literal,
        form,
    })
}

/// Gives each record that has fields, and whether it may go on beyond this line.
pub(super) fn each_record(line: &[u8], mut found: impl FnMut(&Record, bool)) {
    let (mut outer, mut record) = (Vec::new(), Record::default());
    let mut close = |record: &mut Record, is_open: bool| {
        if !record.fields.is_empty() {
            found(record, is_open);
            record.fields.clear();
        }
    };
    let mut at = 0;
    while at < line.len() {
        let word = at..at + leading(&line[at..], is_name_byte);
        if !word.is_empty() {
            at = word.end;
            if word.len() > LONGEST_NAME {
                continue;
            }
            let Some(field) = field_at(line, word) else { continue };
            // A field that comes again starts the next record.
            if record.fields.len() == DEEPEST
                || record
                    .fields
                    .iter()
                    .any(|other| line[other.name.clone()] == line[field.name.clone()])
            {
                close(&mut record, false);
            }
            at = at.max(field.literal.span.end);
            record.fields.push(field);
            continue;
        }
        match &line[at..] {
            [b'{' | b'[' | b'(', ..] if outer.len() < DEEPEST => {
                outer.push(std::mem::replace(
                    &mut record,
                    Record {
                        fields: Vec::new(),
                        opening: Some(at),
                    },
                ));
            }
            [b'}' | b']' | b')', ..] => {
                close(&mut record, outer.is_empty());
                record = outer.pop().unwrap_or_default();
            }
            [b'/', b'>', ..] | [b'&', b'&', ..] => close(&mut record, false),
            [b'<', tag @ ..] if tag.get(leading(tag, is_name_byte)) == Some(&b' ') => close(&mut record, false),
            _ => {}
        }
        at += 1;
    }
    close(&mut record, true);
    for mut record in outer {
        close(&mut record, true);
    }
}

/// Whether a word before this text may be the name of a field. A cheap look, which spares most lines the cutting.
pub(super) fn may_end_name(rest: &[u8]) -> bool {
    let rest = rest.strip_prefix(b"\"").or(rest.strip_prefix(b"'")).unwrap_or(rest);
    matches!(rest.get(syntax::blanks(rest)), Some(b':' | b'=' | b'>' | b'|'))
}
