//! Rust, and vitest at times, keep tests in the file that they test, so that file must be cut in two.

use std::ops::Range;

use crate::ecosystem::is_javascript;

const VITEST_BLOCK: &str = "\nif (import.meta.vitest)";

pub struct Parts<'a> {
    text: &'a str,
    /// The test items at the top level.
    pub tests: Vec<Range<usize>>,
    /// Those within other items, which cannot be moved.
    pub nested: Vec<&'a str>,
}

impl<'a> Parts<'a> {
    /// `None` for a language that keeps its tests apart.
    pub fn of(name: &str, text: &'a str) -> Option<Self> {
        if name.ends_with(".rs") {
            Some(Self::of_rust(text))
        } else {
            is_javascript(name).then(|| Self::of_script(text))
        }
    }

    /// The block ends at the first brace on a line of its own, or else with the file.
    fn of_script(text: &'a str) -> Self {
        let block = text.find(VITEST_BLOCK).map(|start| {
            let rest = &text[start..];
            let end = ["\n}\n", "\n}\r\n"].iter().find_map(|close| rest.find(close));
            start + 1..start + end.map_or(rest.trim_end().len(), |end| end + 2)
        });
        let mut parts = Self {
            text,
            tests: block.into_iter().collect(),
            nested: Vec::new(),
        };
        if parts.code().contains("import.meta.vitest") {
            parts.nested.push(text);
        }
        parts
    }

    fn of_rust(text: &'a str) -> Self {
        let mut parts = Self {
            text,
            tests: Vec::new(),
            nested: Vec::new(),
        };
        let mut depth = 0_usize;
        // Where the run of attributes that we are in began.
        let mut attributes: Option<usize> = None;
        // The start and depth of the test item that we are in.
        let mut open: Option<(usize, usize)> = None;
        let mut at = 0;
        while at < text.len() {
            let rest = &text[at..];
            let mut length = token_length(rest);
            match rest.as_bytes()[0] {
                b'#' if rest.starts_with("#[") && open.is_none() => {
                    length = attribute_length(rest);
                    let start = *attributes.get_or_insert(at);
                    open = marks_test(&rest[..length]).then_some((start, depth));
                }
                b'{' | b'(' | b'[' => depth += 1,
                b'}' | b')' | b']' => depth = depth.saturating_sub(1),
                _ => {}
            }
            if !rest.starts_with(['#', '/']) && !rest.starts_with(char::is_whitespace) {
                attributes = None;
            }
            at += length;
            if let Some((start, level)) =
                open.filter(|&(_, level)| depth < level || depth == level && rest.starts_with(['}', ';']))
            {
                if level == 0 {
                    parts.tests.push(start..at)
                } else {
                    parts.nested.push(&text[start..at])
                }
                open = None;
            }
        }
        parts
    }

    pub fn test_text(&self) -> String {
        self.tests
            .iter()
            .map(|range| &self.text[range.clone()])
            .collect::<Vec<_>>()
            .join("\n\n")
    }

    pub fn code(&self) -> String {
        let starts = [0].into_iter().chain(self.tests.iter().map(|range| range.end));
        let ends = self.tests.iter().map(|range| range.start).chain([self.text.len()]);
        starts.zip(ends).map(|(start, end)| &self.text[start..end]).collect()
    }

    /// Any other test item of Rust, such as an `impl` or a constant, can change what the code does under test.
    pub fn has_only_modules_and_tests(&self) -> bool {
        self.tests.iter().all(|range| {
            let head = self.text[range.clone()].split(['{', ';']).next().unwrap_or_default();
            head.split_whitespace().any(|word| word == "mod") || !head.contains("#[cfg")
        })
    }

    pub fn has_same_tests(&self, other: &Self) -> bool {
        self.test_text() == other.test_text()
    }

    pub fn has_same_code(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.code(), other.code());
        let is_filled = |line: &&str| !line.trim().is_empty();
        ours.lines().filter(is_filled).eq(theirs.lines().filter(is_filled))
    }
}

/// All the inline tests of a Rust file.
pub fn tests_in(text: &str) -> String {
    let parts = Parts::of_rust(text);
    parts.test_text() + &parts.nested.concat()
}

/// The code of one version of a file with the tests of another.
pub fn splice(code: &Parts, tests: &Parts) -> String {
    let (code, tests) = (code.code(), tests.test_text());
    if tests.is_empty() {
        format!("{}\n", code.trim_end())
    } else {
        format!("{}\n\n{tests}\n", code.trim_end())
    }
}

fn marks_test(attribute: &str) -> bool {
    let compact: String = attribute[2..].split_whitespace().collect();
    let path = compact.split(['(', ']']).next().unwrap_or_default();
    matches!(path.rsplit("::").next(), Some("test" | "rstest" | "test_case"))
        || ["cfg(test)", "cfg(all(test,"]
            .iter()
            .any(|start| compact.starts_with(start))
        || (compact.starts_with("cfg(all(") && compact.ends_with(",test))]"))
}

fn attribute_length(text: &str) -> usize {
    let (mut at, mut depth) = (1, 0);
    while at < text.len() {
        depth += i32::from(text[at..].starts_with('[')) - i32::from(text[at..].starts_with(']'));
        at += token_length(&text[at..]);
        if depth == 0 {
            break;
        }
    }
    at
}

/// The length of the comment, literal, word or single character at the start of `text`.
fn token_length(text: &str) -> usize {
    let through = |from: usize, end: &str| text[from..].find(end).map_or(text.len(), |at| from + at + end.len());
    let word = text
        .find(|character: char| !character.is_alphanumeric() && character != '_')
        .unwrap_or(text.len());
    let hashes = text[word..].bytes().take_while(|&byte| byte == b'#').count();
    match text.as_bytes() {
        [b'/', b'/', ..] => through(2, "\n"),
        [b'/', b'*', ..] => block_comment_length(text.as_bytes()),
        [b'"', ..] => string_length(text.as_bytes()),
        [b'\'', b'\\', escaped, ..] if escaped.is_ascii() => through(3, "'"),
        [b'\'', ..] if text.chars().nth(2) == Some('\'') => text.chars().take(3).map(char::len_utf8).sum(),
        _ if matches!(&text[..word], "r" | "br" | "cr") && text[word + hashes..].starts_with('"') => {
            through(word + hashes + 1, &format!("\"{}", "#".repeat(hashes)))
        }
        _ => word.max(text.chars().next().map_or(1, char::len_utf8)),
    }
}

fn string_length(text: &[u8]) -> usize {
    let mut at = 1;
    while at < text.len() && text[at] != b'"' {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    text.len().min(at + 1)
}

fn block_comment_length(text: &[u8]) -> usize {
    let (mut at, mut depth) = (2, 1);
    while at < text.len() && depth > 0 {
        let step = i32::from(text[at..].starts_with(b"/*")) - i32::from(text[at..].starts_with(b"*/"));
        depth += step;
        at += if step == 0 { 1 } else { 2 };
    }
    at
}

#[cfg(test)]
mod tests {
    use super::*;

    const TESTS: &str = "#[allow(unused)]\n#[cfg(test)]\nmod tests {\n    /* } /* } */ */ // }\n    \
        #[test]\n    fn a<'a>() { let _: [u8; 1] = (\"}\\\"\", '}', '\\'', '公', r#\"\"}\"#); }\n}";

    #[test]
    fn braces_in_comments_and_literals_do_not_end_a_test_module() {
        let text = format!("fn old() {{}}\n\n{TESTS}\n\nfn last() {{}}\n");
        assert_eq!(tests_in(&text), TESTS);
        assert_eq!(
            splice(
                &Parts::of_rust("fn new() {}\n#[test]\nfn gone() {}\n"),
                &Parts::of_rust(&text)
            ),
            format!("fn new() {{}}\n\n{TESTS}\n")
        );
    }

    #[test]
    fn only_test_attributes_count_and_nested_ones_are_kept_apart() {
        assert_eq!(
            tests_in("#[cfg(not(test))]\nfn a() {}\nconst S: &str = \"#[test]\";"),
            ""
        );
        assert_eq!(
            Parts::of_rust("mod a { #[tokio::test] async fn b() {} }").nested,
            ["#[tokio::test] async fn b() {}"]
        );
    }

    #[test]
    fn text_cut_anywhere_is_read_without_a_panic() {
        TESTS
            .char_indices()
            .for_each(|(at, _)| drop((tests_in(&TESTS[..at]), tests_in(&TESTS[at..]))));
    }
}
