//! Commands that are written as a list of strings, as in a Dockerfile, a health check or a call to `spawn`.

use super::decode::{Decoded, Layer};
use super::finding::Finding;
use super::shapes::Hints;

/// A flag at the start of a string.
pub(super) const HINTS: [&str; 2] = ["\"-", "'-"];

/// Runs the rule table over the line as a shell would have it.
pub(super) fn find(line: &[u8], findings: &mut Vec<Finding>) {
    let mut command = Decoded::new(Layer::List);
    let mut at = 0;
    while at < line.len() {
        let length = separator(&line[at..]);
        if length > 0 {
            command.put(b" ", at..at + length);
        } else {
            command.text.push(line[at]);
        }
        at += length.max(1);
    }
    if command.text.len() < line.len() {
        let mut inner = Vec::new();
        Hints::of(&command.text).run_rules(&command.text, &mut inner);
        // A finding that takes in a separator spans two items, which were never one value.
        inner.retain(|found| !command.text[found.span.clone()].contains(&b' '));
        findings.extend(inner.into_iter().map(|found| command.in_source(found)));
    }
}

/// The length of what ends one string and starts the next, or 0. `spawn` has a bracket after the program.
fn separator(text: &[u8]) -> usize {
    match text {
        [b'"' | b'\'', b',', b'"' | b'\'', ..] => 3,
        [b'"' | b'\'', b',', b' ', b'"' | b'\'', ..] => 4,
        [b'"' | b'\'', b',', b' ', b'[', b'"' | b'\'', ..] => 5,
        _ => 0,
    }
}
