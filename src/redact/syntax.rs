//! Reads what joins a name to its value, and where the value ends, without knowing the language.

use std::ops::Range;

use memchr::memchr;

use super::finding::Finding;
use super::randomness::{is_generated, is_listed, is_random, leading, trailing};
use super::values::{is_literal, is_location, mixes_letters_and_symbols};

/// A value is judged by this much of its start, which keeps hostile lines linear.
pub(super) const SAMPLE: usize = 160;
const LONGEST_ELEMENT: usize = 1 << 13;
const QUOTES: &[u8] = b"\"'`";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Link {
    /// `name=value`, with no spaces.
    Equals,
    /// `name: value`, `name = value`, `name => value` and their like.
    Assign,
    /// `<name>value</name>`
    Element,
    /// YAML's `name: |`, a here document, or a part of a form.
    Block,
    /// `name: [`, with an item on each line that follows.
    List,
    /// `name value`
    Space,
    /// A comparison, a fallback, the next argument, or "is".
    Loose,
}

pub(super) struct Literal {
    /// Without its quotes. An unquoted one is cut at the length of a sample; see [`whole`].
    pub span: Range<usize>,
    pub is_quoted: bool,
}

#[inline]
pub(super) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

pub(super) fn blanks(text: &[u8]) -> usize {
    leading(text, |byte| byte == b' ' || byte == b'\t')
}

pub(super) fn is_line_end(rest: &[u8]) -> bool {
    matches!(rest.trim_ascii_start(), [] | [b'\\'] | [b'#', b' ', ..])
}

/// What follows the name, and where its value starts.
pub(super) fn link_after(line: &[u8], name: &Range<usize>) -> Option<(Link, usize)> {
    let before = &line[..name.start];
    let is_label = matches!(line[name.end..], [b'"' | b'\'', ..] | [b'<', b'/', ..]) && introduces_pair(before);
    if is_label && let Some(pair) = element_of_label(line, name.end) {
        return Some(pair);
    }
    let namespace = before
        .strip_suffix(b":")
        .map_or(0, |rest| 1 + trailing(rest, 16, is_name_byte));
    if before[..before.len() - namespace].ends_with(b"<") {
        return element_after(line, name.end);
    }
    if is_label
        && before.ends_with(b"=\"")
        && let Some(element) = element_after(line, name.end)
    {
        return Some(element);
    }
    // A logging command of Azure Pipelines has its value after the bracket.
    if before.ends_with(b"setvariable variable=") {
        let close = memchr(b']', &line[name.end..line.len().min(name.end + SAMPLE)])?;
        return Some((Link::Equals, name.end + close + 1));
    }
    if let Some(remark) = remark(&line[name.end..]) {
        return Some((Link::Loose, name.end + remark + blanks(&line[name.end + remark..])));
    }
    let closed = name.end
        + leading(&line[name.end..line.len().min(name.end + 3)], |byte| {
            b"\"'`[]*".contains(&byte)
        });
    let at = closed + blanks(&line[closed..]);
    let is_tight = at == name.end;
    let (link, length) = match &line[at..] {
        [] if before.ends_with(b"form-data; name=\"") => return Some((Link::Block, line.len())),
        // A flag in a YAML list of arguments.
        [] if before.ends_with(b"- ") && line[name.start] == b'-' => return Some((Link::Loose, line.len())),
        // Redis numbers the items of a reply.
        [] if before.ends_with(b") \"") => return Some((Link::Loose, line.len())),
        [b':', b':', ..] if before.ends_with(b"name=") => (Link::Equals, 2),
        // A path in Rust or C++, or a constant of an integer type.
        [b':', b':', ..]
        | [
            b':',
            b' ',
            b'u' | b'i',
            b'1' | b'3' | b'6',
            b'6' | b'2' | b'4',
            b' ',
            ..,
        ] => return None,
        // A path and a line number, or a part of an ARN.
        [b':', rest @ ..]
            if is_tight
                && (matches!(before, [.., b'!'..=0xff, b'/'])
                    || trailing(before, 13, |byte| byte.is_ascii_digit() || byte == b':') == 13
                        && !rest.starts_with(b" ")) =>
        {
            return None;
        }
        [b'|', b'|', b'=', ..] | [b'?', b'?', b'=', ..] => (Link::Assign, 3),
        [b'=', b'=', b'=', ..] | [b'!', b'=', b'=', ..] => (Link::Loose, 3),
        [b'=' | b'!', b'=', ..] | [b'|', b'|', ..] | [b'?', b'?', ..] => (Link::Loose, 2),
        [b':', b'-' | b'=', ..] if before.ends_with(b"${") => (Link::Equals, 2),
        [b':' | b'?' | b'+', b'=', ..] | [b'=', b'>', ..] | [b'<', b'-', b' ', ..] => (Link::Assign, 2),
        [b'=', b' ', ..] if is_tight => (Link::Loose, 1),
        [b'=', ..] if is_tight => (Link::Equals, 1),
        [b':', rest @ ..] => (Link::Assign, 1 + annotation(rest)),
        [b'=', ..] => (Link::Assign, 1),
        [0xef, 0xbc, 0x9a, ..] => (Link::Assign, "：".len()),
        [0xe6, 0x98, 0xaf, ..] => (Link::Loose, "是".len()),
        // PHP's serialised form.
        [b';', b's', b':', ..] if closed > name.end => (Link::Assign, 1),
        [b',', ..] if closed > name.end => (Link::Loose, 1),
        [b'(', b'"' | b'\'', ..] | [b'|', b' ', ..] => (Link::Loose, 1),
        [b'i', b's', b' ' | b':', ..] | [b'o', b'r', b' ', ..] if !is_tight => (Link::Loose, 3),
        rest if !is_tight && verb(rest) > 0 => (Link::Loose, verb(rest)),
        // Go puts a type there.
        rest if at > closed && rest.starts_with(b"string = ") => (Link::Assign, annotation(rest)),
        _ if at > closed => (Link::Space, 0),
        _ => return None,
    };
    let at = at + length + if line[at + length..].starts_with(b"** ") { 2 } else { 0 };
    let at = at + blanks(&line[at..]);
    let at = at
        + if link == Link::Assign {
            node_property(&line[at..])
        } else {
            0
        };
    Some(match &line[at..] {
        [b'|' | b'>'] | [b'|' | b'>', b'-' | b'+'] => (Link::Block, line.len()),
        [b'<', b'<', tag @ ..]
            if tag.len() <= 12
                && tag
                    .iter()
                    .all(|byte| byte.is_ascii_uppercase() || b"-~'".contains(byte)) =>
        {
            (Link::Block, line.len())
        }
        b"\"\"\"" | b"'''" => (Link::Block, line.len()),
        [b'['] if link != Link::Space => (Link::List, line.len()),
        _ => (link, at),
    })
}

/// Where the content of the tag that holds `from` starts, if it is text or on the next line.
fn element_after(line: &[u8], from: usize) -> Option<(Link, usize)> {
    let at = from + memchr(b'>', &line[from..line.len().min(from + SAMPLE)])? + 1;
    let at = at + if line[at..].starts_with(b"<![CDATA[") { 9 } else { 0 };
    (at == line.len() || element_text(line, at).is_some()).then_some((Link::Element, at))
}

/// The length of what parts a name from its value in `Key 1:`, `Secret (prod):`, `Key [None]:` and `password[32] =`.
fn remark(text: &[u8]) -> Option<usize> {
    let within = |from: usize, class: fn(&u8) -> bool| {
        from + text[from..].iter().take(32).take_while(|byte| class(byte)).count()
    };
    let (end, closing) = match text {
        [b' ', b'(', ..] => (
            within(2, |byte| byte.is_ascii_alphanumeric() || b" ,-".contains(byte)),
            "): ",
        ),
        [b' ', b'v' | b'V', b'a', b'l', b'u', b'e', ..] => (6, ": "),
        [b' ', b'[', ..] => (within(2, u8::is_ascii_alphanumeric), "]: "),
        [b' ', b'1'..=b'9', ..] => (2, ": "),
        [b'[', b'1'..=b'9', ..] => (within(1, u8::is_ascii_digit), "] = "),
        _ => return None,
    };
    text[end..]
        .starts_with(closing.as_bytes())
        .then_some(end + closing.len())
}

/// The length of a YAML anchor or standard tag and its space, as in `&main ` and `!!str `, or 0.
fn node_property(text: &[u8]) -> usize {
    let ([b'&', rest @ ..] | [b'!', b'!', rest @ ..]) = text else {
        return 0;
    };
    let name = leading(&rest[..rest.len().min(32)], |byte| {
        byte.is_ascii_lowercase() || b"_-".contains(&byte)
    });
    let is_property = name > 0 && rest[..name] != *b"mut" && matches!(rest[name..], [b' ', next, ..] if next != b'#');
    if is_property {
        text.len() - rest.len() + name + 1
    } else {
        0
    }
}

/// The length of what a message puts between a name and its value, or 0.
fn verb(text: &[u8]) -> usize {
    let verbs = [
        "provided:",
        "supplied:",
        "given:",
        "used:",
        "was ",
        "was:",
        "set to ",
        "set to:",
        "changed to ",
        "reset to ",
        "will be ",
    ];
    verbs
        .iter()
        .find(|verb| text.starts_with(verb.as_bytes()))
        .map_or(0, |verb| verb.len())
}

/// The text from `at` up to a closing tag.
pub(super) fn element_text(line: &[u8], at: usize) -> Option<Literal> {
    let rest = &line[at..line.len().min(at + LONGEST_ELEMENT)];
    let (text, tag) = rest.split_at(memchr(b'<', rest)?);
    let text = text.strip_suffix(b"]]>").unwrap_or(text).trim_ascii_end();
    let start = at + text.len() - text.trim_ascii_start().len();
    tag.starts_with(b"</").then_some(Literal {
        span: start..at + text.len(),
        is_quoted: true,
    })
}

/// The length of a type and its `=`, as in `KEY: &str = "…"`, or 0.
fn annotation(text: &[u8]) -> usize {
    let length = leading(&text[..text.len().min(48)], |byte| {
        byte.is_ascii_alphanumeric() || b" &'_[]<>|?".contains(&byte)
    });
    if matches!(text[length..], [b'=', b' ', ..]) && text[..length].ends_with(b" ") {
        length + 1
    } else {
        0
    }
}

/// As `name="`, `<key>` and `"ParameterKey": "/prod/` do.
fn introduces_pair(before: &[u8]) -> bool {
    let path = if before.ends_with(b"/") {
        trailing(before, 64, |byte| is_name_byte(byte) || byte == b'/')
    } else {
        0
    };
    let before = &before[..before.len() - path];
    let before = &before[before.len().saturating_sub(24)..];
    let member = before
        .rsplit(|byte| !byte.is_ascii_alphabetic())
        .find(|word| !word.is_empty());
    member.is_some_and(|member| is_listed("name key variable parameterkey", member))
}

/// The element that follows a label, as `<string>` follows `<key>` in a property list.
fn element_of_label(line: &[u8], from: usize) -> Option<(Link, usize)> {
    for at in from..line.len().min(from + 64) {
        match &line[at..] {
            [b'<', b'/', tag @ ..] if tag.len() <= 5 && tag.ends_with(b">") => {
                return Some((Link::Element, line.len()));
            }
            [b'<', b'/', ..] => {}
            [b'<', tag @ ..] => {
                let text = tag.strip_prefix(b"value>").or(tag.strip_prefix(b"string>"))?;
                return Some((Link::Element, line.len() - text.len()));
            }
            [b'}' | b']' | b')', ..] | [b'/', b'>', ..] => return None,
            _ => {}
        }
    }
    None
}

pub(super) fn literal_at(line: &[u8], at: usize, is_parameter: bool) -> Option<Literal> {
    let rest = &line[at..line.len().min(at + SAMPLE)];
    // What may stand before a string: `b"…"`, `["…"]`, `Secret::from("…")`.
    let call = leading(rest, |byte| is_name_byte(byte) || byte == b':');
    let opening = match rest {
        [b'b' | b'r' | b'u' | b'f' | b'L' | b'@' | b'[', b'"' | b'\'', ..] => 1,
        [b'r', b'#', b'"', ..] => 2,
        _ if matches!(rest[call..], [b'(', b'"' | b'\'', ..]) => call + 1,
        _ => dump_prefix(rest),
    };
    let quote = *rest.get(opening)?;
    if !QUOTES.contains(&quote) {
        return Some(Literal {
            span: at..at + bare_length(rest, is_parameter),
            is_quoted: false,
        });
    }
    let start = at + opening + if rest[opening..].starts_with(&[quote; 3]) { 3 } else { 1 };
    let mut end = start;
    while let Some(&byte) = line.get(end) {
        // YAML and SQL double a quote within a string.
        let is_doubled =
            quote == b'\'' && end > start && matches!(line[end..], [b'\'', b'\'', next, ..] if next != b'\'');
        if byte == quote && !is_doubled {
            // Else the first quote closed the string that holds the name, as in `"password: " + input + "!"`.
            let is_between_strings = matches!(
                line[start..end],
                [b' ' | b')' | b',' | b';' | b']' | b'}', ..] | [b'+' | b'.', .., b'+' | b'.' | b',']
            ) && !is_random(&line[start..end]);
            return (!is_between_strings).then_some(Literal {
                span: start..end,
                is_quoted: true,
            });
        }
        end += if byte == b'\\' || is_doubled { 2 } else { 1 };
    }
    // Cut short, or never a string.
    let rest = &line[start..line.len().min(start + SAMPLE)];
    rest.first().filter(|byte| byte.is_ascii_alphanumeric())?;
    Some(Literal {
        span: start..start + bare_length(rest, is_parameter),
        is_quoted: false,
    })
}

/// The length of what a debugger or a dump puts before a string, or 0: `string(8) `, `s:8:`, `(string) (len=8) `, `0x7ffc `.
fn dump_prefix(text: &[u8]) -> usize {
    const FORMS: [(&str, &str); 4] = [
        ("string(", ") \""),
        ("s:", ":\""),
        ("(string) (len=", ") \""),
        ("0x", " \""),
    ];
    for (start, end) in FORMS {
        let Some(rest) = text.strip_prefix(start.as_bytes()) else {
            continue;
        };
        let digits = leading(rest, |byte| byte.is_ascii_hexdigit());
        if digits > 0 && rest[digits..].starts_with(end.as_bytes()) {
            return start.len() + digits + end.len() - 1;
        }
    }
    0
}

fn bare_length(text: &[u8], is_parameter: bool) -> usize {
    let is_end = |at: &usize| match &text[*at..] {
        // Within a word, a quote closes nothing.
        [b'"' | b'\'' | b'`', next, ..] if next.is_ascii_alphanumeric() => {
            !text[..*at].last().is_some_and(u8::is_ascii_alphanumeric)
        }
        [..=b' ' | b'"' | b'\'' | b'`', ..] | [b'<', b'/', ..] | [b']', b']', b'>', ..] => true,
        [
            b'\\',
            b'n' | b'r' | b't' | b'u' | b'x' | b'e' | b'0' | b'"' | b'\'' | b'\\' | b'/',
            ..,
        ] => true,
        // Chinese punctuation.
        [0xef, 0xbc, ..] | [0xe3, 0x80, ..] => true,
        // Chinese, Japanese and Korean go on without a space.
        [0xe3..=0xed, ..] => text[..*at].last_chunk::<8>().is_some_and(|before| before.is_ascii()),
        [b'&' | b'#', ..] if is_parameter => true,
        [b';', rest @ ..] => starts_member(rest),
        // Only the members of a connection string have spaces in their names.
        [b'&' | b',', rest @ ..] => {
            starts_member(rest)
                && (rest.starts_with(b" ")
                    || rest.get(leading(&rest[..rest.len().min(32)], is_name_byte)) != Some(&b' '))
        }
        _ => false,
    };
    let mut value = &text[..(0..text.len()).find(is_end).unwrap_or(text.len())];
    // Punctuation of the text around it.
    while let [kept @ .., last] = value
        && value.len() < SAMPLE
        && match last {
            b')' => !kept.contains(&b'('),
            b']' => !kept.contains(&b'['),
            b'}' => !kept.contains(&b'{'),
            b'>' => !kept.contains(&b'<'),
            b'.' => !kept.ends_with(b"."),
            _ => b",;:".contains(last),
        }
    {
        value = kept;
    }
    value.len()
}

pub(super) fn sample<'a>(line: &'a [u8], span: &Range<usize>) -> &'a [u8] {
    &line[span.start..span.end.min(span.start + SAMPLE)]
}

/// All of a literal that [`literal_at`] may have cut.
pub(super) fn whole(line: &[u8], span: Range<usize>, is_quoted: bool) -> Range<usize> {
    if is_quoted || span.len() < SAMPLE {
        span
    } else {
        span.start..span.start + bare_length(&line[span.start..], false)
    }
}

/// Whether what follows a separator is the next `name=value`, or nothing more of this value.
pub(super) fn starts_member(rest: &[u8]) -> bool {
    let name = leading(&rest[..rest.len().min(32)], |byte| is_name_byte(byte) || byte == b' ');
    rest.first().is_none_or(|byte| b" \"'".contains(byte)) || (name > 0 && matches!(rest.get(name), Some(b'=' | b':')))
}

/// A secret with the words after it that are too strong to be anything but more of it.
pub(super) fn with_strong_words(line: &[u8], mut span: Range<usize>) -> Range<usize> {
    while let [b' ', rest @ ..] = &line[span.end..] {
        let word = &rest[..bare_length(&rest[..rest.len().min(SAMPLE)], false)];
        let is_other = word.starts_with(b"-") || word.iter().any(|byte| b"=:/@.".contains(byte));
        if is_other
            || !(is_generated(word) || mixes_letters_and_symbols(word))
            || !is_literal(word)
            || is_location(word)
        {
            break;
        }
        span.end += 1 + word.len();
    }
    span
}

/// The new value in a plan's `"old" -> "new"`.
pub(super) fn changed_to(line: &[u8], old: &Finding) -> Option<Finding> {
    let rest = line[old.span.end..].strip_prefix(b"\" -> ")?;
    let new = literal_at(line, line.len() - rest.len(), false).filter(|new| new.is_quoted && !new.span.is_empty())?;
    Some(Finding {
        span: new.span,
        ..old.clone()
    })
}
