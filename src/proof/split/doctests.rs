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
            Some(doc) => places.entry(owner).or_default().push(doc.range()),
            None => owner = part.name("name").map_or("", |name| name.as_str()),
        }
    }
    places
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

/// `new` with the old documentation wherever an example has lost or changed a line. `None` if none has.
pub fn restored(name: &str, old: &str, new: &str) -> Option<String> {
    let is_rust = name.ends_with(".rs");
    if !is_rust && !name.ends_with(".py") {
        return None;
    }
    let (old_places, mut weakened) = (documentation(old, is_rust), Vec::new());
    for (owner, places) in documentation(new, is_rust) {
        // Otherwise it cannot be told which is which.
        let earlier = old_places.get(owner).filter(|earlier| earlier.len() == places.len());
        for (was, place) in earlier.into_iter().flatten().map(|was| &old[was.clone()]).zip(places) {
            let mut now = examples(&new[place.clone()], is_rust);
            if !examples(was, is_rust).all(|line| now.any(|other| other == line)) {
                weakened.push((place.clone(), was));
            }
        }
    }
    weakened.sort_by_key(|(place, _)| place.start);
    let mut text = (!weakened.is_empty()).then(|| new.to_owned())?;
    for (place, was) in weakened.into_iter().rev() {
        text.replace_range(place, was);
    }
    Some(text)
}

#[test]
fn only_an_example_that_lost_a_line_is_taken_back() {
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
}
