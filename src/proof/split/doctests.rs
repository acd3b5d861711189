//! Examples in the documentation of Rust and Python code run as tests, so a fix can weaken one beside the code.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::proof::pattern;

static RUST: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?m)(?<doc>(?:^[ \t]*//[/!].*\n)+)|\b(?:fn|struct|enum|trait|type|mod|macro_rules!)\s+(?<name>\w+)")
});
static PYTHON: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?s)(?<doc>""".*?"""|'''.*?''')|\b(?:def|class)\s+(?<name>\w+)"#));

/// The places of a text's documentation, by the name of what it describes.
fn documentation(text: &str, is_rust: bool) -> HashMap<&str, Vec<Range<usize>>> {
    let syntax = if is_rust { &RUST } else { &PYTHON };
    let mut found: Vec<_> = syntax.captures_iter(text).collect();
    // Rust's stands before its item, and Python's after.
    if is_rust {
        found.reverse();
    }
    let (mut places, mut owner) = (HashMap::<_, Vec<_>>::new(), "");
    for part in found {
        match part.name("doc") {
            Some(doc) if doc.as_str().trim_start().starts_with("//!") => {
                places.entry("").or_default().push(doc.range())
            }
            Some(doc) if !is_rust && !is_docstring(&text[..doc.start()]) => {}
            Some(doc) => places.entry(owner).or_default().push(doc.range()),
            None => owner = part.name("name").map_or("", |name| name.as_str()),
        }
    }
    places
}

/// Whether a string that follows this text is the first statement of its module or block.
fn is_docstring(before: &str) -> bool {
    let mut lines = before
        .rsplit('\n')
        .map(|line| line.trim_matches([' ', '\t', '\r', '\u{feff}']));
    let begins_line = matches!(lines.next(), Some("" | "r"));
    let last_code = lines.find(|line| !line.is_empty() && !line.starts_with('#'));
    begins_line && last_code.is_none_or(|line| line.split('#').next().unwrap_or(line).trim_end().ends_with(':'))
}

/// The lines of its examples: between fences, or from a prompt to a blank line.
fn examples(doc: &str, is_rust: bool) -> impl Iterator<Item = &str> {
    let mut is_inside = false;
    doc.lines().map(str::trim).filter(move |line| {
        if is_rust {
            let is_fence = line.contains("```");
            is_inside ^= is_fence;
            return is_inside || is_fence;
        }
        is_inside = line.starts_with(">>> ") || (is_inside && !line.is_empty());
        is_inside
    })
}

/// Two versions of a file that have exchanged the documentation in which an example has lost or changed a line.
#[derive(Debug, PartialEq)]
pub struct Exchanged {
    pub old_code: String,
    pub new_code: String,
}

/// `None` if no example has.
pub fn exchange(name: &str, old: &str, new: &str) -> Option<Exchanged> {
    let is_rust = name.ends_with(".rs");
    // Bytes that are not UTF-8 could not be written back.
    if (!is_rust && !name.ends_with(".py")) || old.contains('\u{fffd}') || new.contains('\u{fffd}') {
        return None;
    }
    let (old_places, mut into_old, mut into_new) = (documentation(old, is_rust), Vec::new(), Vec::new());
    for (owner, places) in documentation(new, is_rust) {
        // Otherwise it cannot be told which is which.
        let earlier = old_places.get(owner).filter(|earlier| earlier.len() == places.len());
        for (old_place, place) in earlier.into_iter().flatten().cloned().zip(places) {
            let (was, is) = (&old[old_place.clone()], &new[place.clone()]);
            let mut now = examples(is, is_rust);
            if !examples(was, is_rust).all(|line| now.any(|other| other == line)) {
                into_old.push((old_place, is));
                into_new.push((place, was));
            }
        }
    }
    (!into_old.is_empty()).then(|| Exchanged {
        old_code: replaced(old, into_old),
        new_code: replaced(new, into_new),
    })
}

fn replaced(text: &str, mut replacements: Vec<(Range<usize>, &str)>) -> String {
    replacements.sort_by_key(|(place, _)| place.start);
    let (mut result, mut copied) = (String::new(), 0);
    for (place, replacement) in replacements {
        result.extend([&text[copied..place.start], replacement]);
        copied = place.end;
    }
    result + &text[copied..]
}

#[test]
fn only_an_example_that_lost_a_line_is_exchanged() {
    let restored = |name, old: &str, new: &str| exchange(name, old, new).map(|both| both.new_code);
    let rust = |prose: &str, lines: &str, code: &str| {
        format!("/// {prose}\r\n/// ```\r\n{lines}/// ```\r\nfn a() {{ {code} }}\r\n")
    };
    let old = rust("Old.", "/// one();\r\n", "1");
    assert_eq!(
        restored("a.rs", &old, &rust("New.", "/// one();\r\n/// two();\r\n", "2")),
        None
    );
    let added = "/// Added.\nfn b() {}\n";
    let weakened = format!("{added}{}", rust("Old.", "", "2"));
    assert_eq!(
        restored("a.rs", &old, &weakened),
        Some(format!("{added}{}", old.replace('1', "2")))
    );

    let python =
        |wanted: u8, code: u8| format!("def a():\n    '''\n    >>> a()\n    {wanted}\n    '''\n    return {code}\n");
    assert_eq!(restored("a.py", &python(1, 1), &python(2, 2)), Some(python(1, 2)));
    assert_eq!(
        exchange("a.py", &python(1, 1), &python(2, 2)).unwrap().old_code,
        python(2, 1)
    );
    let [old, new] = [python(1, 1), python(2, 1)].map(|text| text.replacen("'''", "return '''", 1));
    assert_eq!(exchange("a.py", &old, &new), None);
}
