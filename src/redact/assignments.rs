//! Values given to secret-looking names, in the syntaxes of env files, JSON, YAML, XML, flags, headers and source code.

use std::ops::Range;

use super::MARK;
use super::finding::Finding;
use super::names::{self, Name, is_constant};
use super::randomness::{is_generated, is_listed, is_wordy, leading, pieces, trailing, words};
use super::syntax::{self, Link, Literal, is_name_byte};
use super::values::{self, Form};
use super::{collections, cookies};

pub(super) const RULE: &str = "named-secret";
pub(super) const LONGEST_NAME: usize = 96;
const SCHEMES: &str =
    "bearer basic token bot apikey api-key key oauth negotiate ntlm ssws splunk jwt dpop klaviyo-api-key";

/// A name whose value is due on the next line.
#[derive(Clone, Copy)]
pub(super) struct Awaited {
    name: Name,
    link: Link,
}

/// `places` lie within candidate names, in order.
pub(super) fn find(line: &[u8], places: &[usize], findings: &mut Vec<Finding>) -> Option<Awaited> {
    let (mut done, mut listed, mut awaited) = (0, 0, None);
    let mut cookies_end = 0;
    for &place in places {
        if place < done {
            continue;
        }
        let (span, name) = name_at(line, place);
        done = span.end;
        let Some(name) = name else { continue };
        let Some((link, at)) = syntax::link_after(line, &span) else {
            continue;
        };
        if at >= listed && holds_collection(line, &span, name, link, at) {
            listed = collections::find_inline(line, at, findings);
        }
        if syntax::is_line_end(&line[at..]) {
            awaited = Some(Awaited { name, link });
        } else if name == Name::Cookie {
            if at >= cookies_end {
                cookies_end = cookies::find(line, at, findings);
            }
        } else if let Some(found) = value_at(line, &span, name, link, at) {
            done = found.span.end;
            findings.push(found);
        }
    }
    awaited
}

/// `auth: {…}` and its like hold users and hosts too.
fn holds_collection(line: &[u8], span: &Range<usize>, name: Name, link: Link, at: usize) -> bool {
    matches!(link, Link::Assign | Link::Equals)
        && match line.get(at) {
            Some(b'[') => !matches!(name, Name::Parameter | Name::Cookie),
            Some(b'{') => {
                matches!(name, Name::Password | Name::Secret)
                    || is_listed("secrets passwords cookies", &line[span.clone()])
            }
            _ => false,
        }
}

/// Reads the line after a name. If it is an item of a list, the next may be one too, and is awaited in turn.
pub(super) fn find_awaited(line: &[u8], awaited: Awaited, findings: &mut Vec<Finding>) -> Option<Awaited> {
    let indent = leading(line, |byte| byte.is_ascii_whitespace());
    let is_dashed = awaited.link == Link::Assign && line[indent..].starts_with(b"- ");
    find_below(line, indent + if is_dashed { 2 } else { 0 }, awaited, findings);
    (is_dashed || awaited.link == Link::List && matches!(line.get(indent), Some(b'"' | b'\''))).then_some(awaited)
}

fn find_below(line: &[u8], start: usize, Awaited { name, link }: Awaited, findings: &mut Vec<Finding>) {
    if name == Name::Cookie && link == Link::List {
        cookies::find(line, start, findings);
    }
    let member = syntax::value_member(line, 0);
    let at = member.or((link != Link::Pair).then_some(start));
    let content = line[start..]
        .strip_prefix(b"<string>")
        .or(line[start..].strip_prefix(b"<value>"));
    let element = content.and_then(|text| syntax::element_text(line, line.len() - text.len()));
    let link = if element.is_some() || member.is_some() {
        Link::Pair
    } else {
        link
    };
    let Some(Literal { span, is_quoted }) = element.or_else(|| syntax::literal_at(line, at?, false)) else {
        return;
    };
    let is_alone = line[span.end..].iter().all(|byte| b"\"'`,;) \t".contains(byte));
    let form = match link {
        Link::Pair if is_quoted => Form::Quoted,
        Link::Pair | Link::Block => Form::Line,
        _ if is_quoted => Form::Beside,
        _ => Form::Nearby,
    };
    let is_due = (is_alone || link == Link::Pair) && link != Link::Space && name != Name::Parameter;
    if is_due && values::is_secret(name, form, syntax::sample(line, &span)) {
        findings.push(Finding::new(RULE, syntax::whole(line, span, is_quoted)));
    }
}

fn name_at(line: &[u8], place: usize) -> (Range<usize>, Option<Name>) {
    let is_there = |word: &str| {
        line[place..]
            .get(..word.len())
            .is_some_and(|text| text.eq_ignore_ascii_case(word.as_bytes()))
    };
    if let Some((word, name)) = names::TRANSLATED.iter().find(|(word, _)| is_there(word)) {
        return (place..place + word.len(), Some(*name));
    }
    let span =
        place - trailing(&line[..place], LONGEST_NAME, is_name_byte)..place + leading(&line[place..], is_name_byte);
    if span.len() > LONGEST_NAME {
        return (span, None);
    }
    // Prose parts a name with a space, as in "API key".
    let start = match line[..span.start].strip_suffix(b" ") {
        Some(before) if is_listed("key token", &line[span.clone()]) => {
            before.len() - trailing(before, LONGEST_NAME, |byte| byte.is_ascii_alphabetic())
        }
        _ => span.start,
    };
    let alone = || names::classify(&line[span.clone()]);
    let name = match names::classify(&line[start..span.end]) {
        Some(Name::Doubtful) if start < span.start => alone(),
        name => name,
    };
    (span, name)
}

fn value_at(line: &[u8], name_span: &Range<usize>, name: Name, link: Link, at: usize) -> Option<Finding> {
    let (before, spelled) = (&line[..name_span.start], &line[name_span.clone()]);
    let is_parameter = link == Link::Equals && matches!(before.last(), Some(b'?' | b'&'));
    let is_signature = link == Link::Equals
        && ["Signature", "_signature", "-signature"]
            .iter()
            .any(|end| spelled.ends_with(end.as_bytes()));
    if name == Name::Parameter && !is_parameter && !is_signature {
        return None;
    }
    let literal = if link == Link::Element {
        syntax::element_text(line, at)
    } else {
        syntax::literal_at(line, at, is_parameter)
    }?;
    if let Some(found) = after_scheme(line, name, literal.span.start) {
        return Some(found);
    }
    if name == Name::Password
        && !literal.is_quoted
        && matches!(link, Link::Assign | Link::Equals)
        && line.len() - at < 80
    {
        let rest = line[at..].trim_ascii_end();
        if rest.len() > literal.span.len() && starts_line(before) && is_unquoted_phrase(line[name_span.end], rest) {
            return Some(Finding::new(RULE, at..at + rest.len()));
        }
    }
    let value = syntax::sample(line, &literal.span);
    // What another redactor left of a value.
    let tail = value
        .strip_prefix(MARK.as_bytes())
        .filter(|tail| tail.first().is_some_and(u8::is_ascii_alphanumeric));
    let value = tail.unwrap_or(value);
    let form = if is_parameter && !literal.is_quoted {
        Form::Setting
    } else {
        form_of(line, name_span, link, &literal)
    };
    let is_exported = link == Link::Equals && form == Form::Quoted && is_constant(spelled);
    let is_secret =
        values::is_secret(name, form, value) || is_exported && values::is_secret(name, Form::Setting, value);
    // As in `API_KEY=api_key` and `RESET_PASSWORD = "reset"`.
    let is_echo = || {
        let (own, said) = (words(spelled), words(value));
        value
            .iter()
            .all(|&byte| is_name_byte(byte) && (!byte.is_ascii_digit() || spelled.contains(&byte)))
            && !said.is_empty()
            && said.iter().all(|word| own.contains(word))
    };
    if !is_secret || is_echo() {
        return None;
    }
    let rule = match name {
        Name::Authorization => "authorization",
        _ if is_parameter || is_signature => "url-parameter",
        _ if link == Link::Equals && before.ends_with(b";") => "connection-string",
        _ => RULE,
    };
    Some(Finding::new(rule, syntax::whole(line, literal.span, literal.is_quoted)))
}

/// YAML and env files need no quotes around a passphrase. After `=`, a few words may as well be a command.
fn is_unquoted_phrase(link: u8, rest: &[u8]) -> bool {
    let has_four_words =
        pieces(rest).count() >= 4 && rest.iter().all(|&byte| byte.is_ascii_lowercase() || byte == b' ');
    (link == b':' && rest.len() >= 20 || has_four_words && rest.len() >= 19) && values::is_phrase(Name::Password, rest)
}

fn starts_line(before: &[u8]) -> bool {
    before.iter().rev().all(|byte| b" \t-+".contains(byte))
}

fn form_of(line: &[u8], name: &Range<usize>, link: Link, Literal { span, is_quoted }: &Literal) -> Form {
    let (before, spelled, after) = (&line[..name.start], &line[name.clone()], &line[span.end..]);
    let is_flag = spelled.starts_with(b"-");
    // Code would have a variable there, among the arguments of a call.
    let is_plain_setting = || {
        let value = &line[span.clone()];
        let is_word = value
            .iter()
            .all(|&byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-')
            || value
                .iter()
                .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
                && !starts_line(before);
        is_word
            && after.first().is_none_or(|byte| b" &\"'".contains(byte))
            && !before.ends_with(b"(")
            && !before.ends_with(b", ")
    };
    let is_in_list = || {
        before.ends_with(b";") && !spelled.contains(&b'.') && after.first().is_none_or(|byte| b";\"'".contains(byte))
    };
    match link {
        Link::Space if *is_quoted && (is_flag || is_constant(spelled)) => Form::Quoted,
        Link::Space if is_flag || before.ends_with(b"ENV ") => Form::Bare,
        // A list of the names of fields.
        Link::Loose if !is_flag && !is_constant(spelled) && line[name.end..span.start].contains(&b',') => Form::Nearby,
        Link::Space | Link::Loose if *is_quoted => Form::Beside,
        Link::Space if starts_line(before) && syntax::is_line_end(after) => Form::Beside,
        Link::Space | Link::Loose => Form::Nearby,
        // The argument of a call, as in `getenv("NAME")`.
        _ if *is_quoted && line[..span.start - 1].ends_with(b"(") => Form::Nearby,
        _ if *is_quoted => Form::Quoted,
        Link::Equals if is_constant(spelled) || is_flag || is_in_list() || is_plain_setting() => Form::Setting,
        _ if starts_line(before) && syntax::is_line_end(after) => Form::Line,
        _ => Form::Bare,
    }
}

/// The credentials in `Bearer …` and its like.
fn after_scheme(line: &[u8], name: Name, at: usize) -> Option<Finding> {
    let rest = &line[at..];
    let scheme = &rest[..leading(&rest[..rest.len().min(20)], is_name_byte)];
    let gap = leading(&rest[scheme.len()..], |byte| byte == b' ');
    let is_known = is_listed(SCHEMES, scheme);
    // Vendors make up their own schemes.
    let is_scheme = is_known || name == Name::Authorization && !scheme.is_empty() && !is_generated(scheme);
    if gap == 0 || !is_scheme {
        return None;
    }
    let Literal { span, is_quoted } = syntax::literal_at(line, at + scheme.len() + gap, false)?;
    let form = if is_known && name == Name::Authorization && !is_quoted {
        Form::Quoted
    } else {
        Form::Nearby
    };
    let value = syntax::sample(line, &span);
    let is_word = value.iter().all(u8::is_ascii_alphabetic) && is_wordy(value);
    let is_parameter = value.starts_with(b"realm=")
        || !is_known
            && value
                .split(|&byte| byte == b'=')
                .nth(1)
                .is_some_and(|rest| !rest.is_empty());
    (!is_word && !is_parameter && values::is_secret(Name::Secret, form, value))
        .then(|| Finding::new("authorization", syntax::whole(line, span, is_quoted)))
}

/// Whether a member of a parsed document holds a secret, as it would be judged in the document's text.
pub(super) fn is_secret_string(name: &[u8], value: &[u8]) -> bool {
    let is_named = |name| {
        name != Name::Parameter && values::is_secret(name, Form::Quoted, syntax::sample(value, &(0..value.len())))
    };
    name.len() <= LONGEST_NAME && !value.contains(&b'\n') && names::classify(name).is_some_and(is_named)
}
