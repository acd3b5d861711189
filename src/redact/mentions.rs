//! The last resort for a line that mentions a secret, in a syntax that nothing else here knows.

use std::ops::Range;

use super::assignments::RULE;
use super::blobs;
use super::candidate::{Candidate, Form};
use super::finding::Finding;
use super::names::Name;
use super::randomness::{leading, trailing};

/// A longer line is about many things.
const LONGEST_LINE: usize = 400;
/// No rule masks a shorter word here, and most words are shorter.
const SHORTEST_WORD: usize = 7;

/// Judges each word and each string, except those that have a name of their own or lie in a path.
pub(super) fn find(line: &[u8], name: Name, findings: &mut Vec<Finding>) {
    if line.len() > LONGEST_LINE {
        return;
    }
    let mut at = 0;
    while at < line.len() {
        let word = at..at + leading(&line[at..], |byte| byte.is_ascii_graphic() && !b"\"'`".contains(&byte));
        at = word.end + 1;
        let word = without_brackets(line, word);
        let word = word.start..word.end - trailing(&line[word.clone()], 2, |byte| b".,;".contains(&byte));
        let value = &line[word.clone()];
        let before = &line[..word.start];
        let is_named = before.ends_with(b"=\"") || before.ends_with(b"\":\"") || before.ends_with(b"\": \"");
        if value.len() < SHORTEST_WORD || is_named || value.iter().any(|byte| b"=/\\.:()[]<>".contains(byte)) {
            continue;
        }
        let is_last_argument = matches!(line[word.end..], [b'"' | b'\'', b')', ..]);
        let form = if is_last_argument && name == Name::Password {
            Form::Beside
        } else {
            Form::Mentioned
        };
        if form == Form::Beside || value.iter().any(u8::is_ascii_uppercase) {
            let found = Candidate::new(name, form, value).judge(RULE, || word.clone());
            findings.extend(found.filter(|_| !blobs::is_public(before, value)));
        }
    }
}

/// Messages set a value off in square brackets. At the start of a line, those hold the id of a request or a thread.
fn without_brackets(line: &[u8], word: Range<usize>) -> Range<usize> {
    let follows_word = matches!(line[..word.start], [.., b'a'..=b'z' | b'-', b' ']);
    match line[word.clone()] {
        [b'[', .., b']'] if follows_word => word.start + 1..word.end - 1,
        _ => word,
    }
}
