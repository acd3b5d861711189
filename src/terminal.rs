//! Makes text from a file or a model safe to print: nothing in it can move the cursor or reorder a line.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::Serialize;

static UNPRINTABLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]").expect("the pattern is valid"));

fn replace_unprintable(text: &str, spell: impl Fn(char) -> String) -> Cow<'_, str> {
    // Most text is plain ASCII, and a short command should not pay for compiling the pattern.
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return Cow::Borrowed(text);
    }
    UNPRINTABLE.replace_all(text, |found: &Captures| {
        found[0].chars().map(&spell).collect::<String>()
    })
}

/// Shows control, format and separator characters, line breaks included, as `\u{001b}`.
pub fn escape(text: &str) -> Cow<'_, str> {
    replace_unprintable(text, |character| format!("\\u{{{:04x}}}", u32::from(character)))
}

/// Like [`escape`] for text of several lines: line feeds and tabs stay.
pub fn escape_lines(text: &str) -> String {
    let escape_line = |line: &str| line.split('\t').map(escape).collect::<Vec<_>>().join("\t");
    text.split('\n').map(escape_line).collect::<Vec<_>>().join("\n")
}

/// Respells the same characters in JSON text as JSON escapes, which leaves its value unchanged.
pub fn escape_json(json: &str) -> String {
    let spell = |character: char| {
        character
            .encode_utf16(&mut [0; 2])
            .iter()
            .map(|unit| format!("\\u{unit:04x}"))
            .collect::<String>()
    };
    json.split('\n')
        .map(|line| replace_unprintable(line, spell))
        .collect::<Vec<_>>()
        .join("\n")
}

/// Indented JSON that is safe to print.
pub fn json(value: &impl Serialize) -> String {
    escape_json(&serde_json::to_string_pretty(value).expect("our reports have string keys only"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOSTILE: &str = "a\u{1b}[2J\u{202e}\u{2028}\u{e0001}\u{7f}\n公\tb";

    #[test]
    fn control_format_and_separator_characters_become_visible() {
        assert_eq!(
            escape(HOSTILE),
            r"a\u{001b}[2J\u{202e}\u{2028}\u{e0001}\u{007f}\u{000a}公\u{0009}b"
        );
        assert_eq!(escape_lines("a\r\n\tb"), "a\\u{000d}\n\tb");
    }

    #[test]
    fn json_keeps_its_value() {
        let printed = json(&[HOSTILE]);
        assert_eq!(
            printed,
            "[\n  \"a\\u001b[2J\\u202e\\u2028\\udb40\\udc01\\u007f\\n公\\tb\"\n]"
        );
        assert_eq!(serde_json::from_str::<Vec<String>>(&printed).unwrap(), [HOSTILE]);
    }
}
