//! Tells a change of comments or layout from a change of code. In doubt, it is code.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// `//` and `/* */`, and layout means nothing.
    Braces,
    /// The same, with regular expressions as literals.
    JavaScript,
    /// `#` and docstrings, and indentation counts.
    Python,
    /// Only a whole line that starts with `#` is known to be a comment.
    HashLines,
    /// Only blank lines and the space at a line's end are known to mean nothing.
    Unknown,
}

/// Comments that tools obey.
const DIRECTIVES: [&str; 10] = [
    "#!",
    "//go:",
    "// +build",
    "/// <",
    "@ts-",
    "@jsx",
    "-*-",
    "#include",
    "#cgo",
    "frozen_string_literal",
];

impl Syntax {
    /// The same for two texts that differ only in comments and layout.
    pub fn code_of(self, text: &str) -> String {
        let text = text.trim_start_matches('\u{feff}');
        let code = match self {
            Self::HashLines | Self::Unknown => text.to_owned(),
            _ => self.without_comments(text),
        };
        let is_comment =
            |line: &str| self == Self::HashLines && line.trim_start().starts_with('#') && !is_directive(line);
        let lines = code
            .lines()
            .map(str::trim_end)
            .filter(|line| !line.is_empty() && !is_comment(line));
        lines.collect::<Vec<_>>().join("\n")
    }

    fn without_comments(self, text: &str) -> String {
        let mut code = String::new();
        // In markup and in a macro's definition, a space within a line may count.
        let keeps_spaces = ["</", "/>", "#define"].iter().any(|sign| text.contains(sign));
        let reads_docstrings = ["__doc__", "import click", "import typer"]
            .iter()
            .any(|sign| text.contains(sign));
        let mut rest = text;
        while let Some(next) = rest.chars().next() {
            let length = if let Some(length) = self
                .comment_length(rest, &code)
                .filter(|_| !(reads_docstrings && next == '"'))
            {
                if is_directive(&rest[..length]) {
                    code += &rest[..length];
                }
                length
            } else if next.is_whitespace() {
                let length = rest.len() - rest.trim_start().len();
                if keeps_spaces && !rest[..length].contains('\n') {
                    code.push(' ');
                } else {
                    self.push_space(&rest[..length], &rest[length..], &mut code);
                }
                length
            } else {
                let length = self.token_length(rest, &code);
                // Escaped, so that the lines of a literal are not trimmed with the others.
                code += &rest[..length].replace("\r\n", "\n").replace('\n', "\\\u{0}");
                length
            };
            rest = &rest[length..];
        }
        code
    }

    fn comment_length(self, rest: &str, code: &str) -> Option<usize> {
        let line = || rest.find('\n').unwrap_or(rest.len());
        if self != Self::Python {
            if rest.starts_with("//") && !code.ends_with("http:") && !code.ends_with("https:") {
                return Some(line());
            }
            return Some(rest.strip_prefix("/*")?.find("*/").map_or(rest.len(), |end| end + 4));
        }
        let opens_block = code.trim_end().ends_with(':') && code.trim_end_matches([' ', '\t']).ends_with('\n');
        let is_docstring = (opens_block || code.trim().is_empty()) && rest.starts_with("\"\"\"");
        if is_docstring {
            return Some(self.token_length(rest, code));
        }
        rest.starts_with('#').then(line)
    }

    fn push_space(self, space: &str, after: &str, code: &mut String) {
        let is_word = |character: char| character.is_alphanumeric() || character == '_';
        // A line's end closes `return`, and a line of the preprocessor.
        let ends_statement = self == Self::Python || code.ends_with("return") || after.starts_with('#');
        if let Some((_, indentation)) = space.rsplit_once('\n').filter(|_| ends_statement) {
            code.push('\n');
            if self == Self::Python {
                *code += indentation;
            }
        } else if code.ends_with(is_word) && after.starts_with(is_word) {
            code.push(' ');
        }
    }

    /// A literal as a whole, or else one character.
    fn token_length(self, rest: &str, code: &str) -> usize {
        let first = rest.chars().next().map_or(1, char::len_utf8);
        let may_be_value = code.ends_with(|last| "(,=:[!&|?{};>".contains(last)) || code.ends_with("return");
        let (quote, spans_lines) = match rest.as_bytes() {
            [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => (&rest[..3], true),
            [b'`', ..] => ("`", true),
            [b'"', ..] => ("\"", self == Self::Braces),
            [b'\'', ..] => ("'", false),
            [b'/', ..] if self == Self::JavaScript && may_be_value => ("/", false),
            _ => return first,
        };
        // A raw string of Rust ends at a quote with a hash, and a backslash in it escapes nothing.
        if quote == "\"" && code.ends_with('#') {
            return rest[1..].find("\"#").map_or(rest.len(), |end| end + 3);
        }
        let mut characters = rest.char_indices().skip(quote.len());
        let mut is_in_class = false;
        while let Some((at, character)) = characters.next() {
            match character {
                '\\' => drop(characters.next()),
                '\n' if !spans_lines => return at,
                '[' | ']' if quote == "/" => is_in_class = character == '[',
                _ if !is_in_class && rest[at..].starts_with(quote) => return at + quote.len(),
                _ => {}
            }
        }
        rest.len()
    }
}

fn is_directive(comment: &str) -> bool {
    DIRECTIVES.iter().any(|directive| comment.contains(directive))
}

#[test]
fn comments_and_layout_are_no_change_and_all_else_is() {
    use Syntax::*;
    let same = [
        (JavaScript, "f(a,b)\n", "\u{feff}// why\r\nf(\r\n  a, /* 公 */ b)\r\n"),
        (
            Python,
            "def f():\n  return 1\n",
            "def f():\n  \"\"\"One.\"\"\"\n\n  return 1  # one\n",
        ),
        (Braces, "fn f() {}", "/// Does it.\nfn f()\n{\n}\n"),
        (HashLines, "echo a\n", "# says a\n\necho a \n"),
    ];
    let different = [
        (JavaScript, "x = 'a // b'", "x = 'a // c'"),
        (JavaScript, "s.split(/ +/)", "s.split(/+/)"),
        (JavaScript, "u(/[/]\\//, 1)", "u(/[/]\\//, 2)"),
        (JavaScript, "<p>Hello{name}</p>", "<p>Hello {name}</p>"),
        (JavaScript, "return\n1", "return 1"),
        (JavaScript, "`a \nb`", "`a\nb`"),
        (Python, "if a:\n  b()\nc()", "if a:\n  b()\n  c()"),
        (Python, "x = 7 // 2", "x = 7 // 3"),
        (Python, "x = \"\"\"a\"\"\"", "x = \"\"\"b\"\"\""),
        (Braces, "//go:build linux\npackage a", "//go:build unix\npackage a"),
        (Braces, "r#\"\" // a\"#", "r#\"\" // b\"#"),
        (HashLines, "#!/bin/sh", "#!/bin/bash"),
    ];
    for (syntax, one, other) in same {
        assert_eq!(syntax.code_of(one), syntax.code_of(other));
    }
    for (syntax, one, other) in different {
        assert_ne!(syntax.code_of(one), syntax.code_of(other));
    }
}
