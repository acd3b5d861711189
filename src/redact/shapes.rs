//! Runs the rule table. One pass finds the hints in a line, and only the rules that they name are compiled and run.

use std::sync::{LazyLock, OnceLock};

use regex::bytes::Regex;

use super::finding::Finding;
use super::randomness::{is_random, trailing};
use super::sieve::{Sieve, Word};
use super::syntax::is_name_byte;
use super::table::RULES;
use super::{MARK, arguments, checks, fields, names, pem, values};

pub(super) struct Rule {
    pub name: &'static str,
    hints: &'static str,
    pattern: &'static str,
    /// Whether the hints are the prefixes of a token, and the pattern its rest.
    is_prefixed: bool,
    check: fn(&[u8]) -> bool,
}

pub(super) const fn prefixed(name: &'static str, prefixes: &'static str, rest: &'static str) -> Rule {
    Rule {
        name,
        hints: prefixes,
        pattern: rest,
        is_prefixed: true,
        check: checks::is_opaque_token,
    }
}

pub(super) const fn around(
    name: &'static str,
    hints: &'static str,
    pattern: &'static str,
    check: fn(&[u8]) -> bool,
) -> Rule {
    Rule {
        name,
        hints,
        pattern,
        is_prefixed: false,
        check,
    }
}

/// No token is shorter, prefix included.
const SHORTEST_TOKEN: usize = 15;

impl Rule {
    pub const fn only_if(self, check: fn(&[u8]) -> bool) -> Self {
        Self { check, ..self }
    }

    fn each_hint(&self) -> impl Iterator<Item = &'static str> {
        self.hints.split(if self.is_prefixed { ' ' } else { '|' })
    }

    fn compile(&self) -> Regex {
        let source = if self.is_prefixed {
            let prefixes = self.each_hint().map(regex::escape).collect::<Vec<_>>().join("|");
            // A colour code ends in a letter, yet starts a word.
            format!(
                r"(?-u)(?:^|[^[:alnum:]]|\x1b\[[\d;]*[mK])((?:{prefixes}){})",
                self.pattern
            )
        } else {
            format!("(?-u){}", self.pattern)
        };
        Regex::new(&source).expect("the tests compile every built-in rule")
    }

    /// A cheap look at a hint, which spares most lines the pattern.
    fn may_match(&self, hint: &str, line: &[u8], at: usize) -> bool {
        let rest = &line[at..];
        if matches!(hint, "-u" | "-t" | "-k" | "-p") {
            return line[..at].ends_with(b" ");
        }
        if !self.is_prefixed {
            let url = rest
                .windows(3)
                .skip(1)
                .take_while(|next| !next[0].is_ascii_whitespace() && *next != b"://");
            return hint != "://" || url.map(|next| next[1]).any(|byte| byte == b'@');
        }
        let starts_word = match line[..at] {
            [.., b'0'..=b'9' | b'[', b'm' | b'K'] => true,
            [.., last] => !last.is_ascii_alphanumeric(),
            [] => true,
        };
        starts_word
            && rest
                .get(..SHORTEST_TOKEN)
                .is_some_and(|start| start.iter().all(|byte| !b" \"'(,:=".contains(byte)))
    }
}

/// Whether the text ends in the first characters of a token.
pub(super) fn ends_in_token(text: &[u8]) -> bool {
    let word = &text[text.len() - trailing(text, 128, is_name_byte)..];
    let mut prefixes = RULES.iter().filter(|rule| rule.is_prefixed).flat_map(Rule::each_hint);
    prefixes.any(|prefix| (prefix.len() > 3 || prefix.ends_with(['-', '_'])) && word.starts_with(prefix.as_bytes()))
        || word.len() >= 12 && is_random(word)
}

enum Hint {
    Rule(usize),
    Name,
    Value,
    Fence,
    Mark,
    ListedFlag,
}

struct Index {
    sieve: Sieve,
    hints: Vec<(&'static str, Hint)>,
    compiled: Vec<OnceLock<Regex>>,
}

static INDEX: LazyLock<Index> = LazyLock::new(|| {
    let of_rules = RULES
        .iter()
        .enumerate()
        .flat_map(|(index, rule)| rule.each_hint().map(move |hint| (hint, Hint::Rule(index))));
    let hints: Vec<_> = of_rules
        .chain(
            names::HINTS
                .split(' ')
                .chain(names::TRANSLATED.map(|(word, _)| word))
                .map(|hint| (hint, Hint::Name)),
        )
        .chain(fields::HINTS.map(|hint| (hint, Hint::Value)))
        .chain([(MARK, Hint::Mark)])
        .chain(arguments::HINTS.map(|hint| (hint, Hint::ListedFlag)))
        .chain(pem::HINTS.map(|hint| (hint, Hint::Fence)))
        .collect();
    let is_prefix = |hint: &Hint| matches!(*hint, Hint::Rule(index) if RULES[index].is_prefixed);
    let sieve = Sieve::new(
        hints
            .iter()
            .map(|(text, hint)| Word {
                text,
                is_any_case: !is_prefix(hint),
            })
            .collect(),
    );
    Index {
        sieve,
        hints,
        compiled: RULES.iter().map(|_| OnceLock::new()).collect(),
    }
});

/// What is worth a closer look in one line.
#[derive(Default)]
pub(super) struct Hints {
    rules: Vec<usize>,
    /// Places within names that may be those of secrets.
    pub names: Vec<usize>,
    /// Whether a field such as `value` may be here.
    pub has_value: bool,
    pub has_fence: bool,
    pub has_mark: bool,
    pub has_listed_flag: bool,
}

impl Hints {
    pub fn of(line: &[u8]) -> Self {
        let mut found = Self::default();
        INDEX.sieve.find(line, |word, at| match INDEX.hints[word] {
            (hint, Hint::Rule(index)) => {
                if !found.rules.contains(&index) && RULES[index].may_match(hint, line, at) {
                    found.rules.push(index);
                }
            }
            (_, Hint::Name) => {
                if !names::is_test_outcome(&line[at..]) {
                    found.names.push(at);
                }
            }
            (hint, Hint::Value) => {
                let rest = &line[at + hint.len()..];
                let is_flag = line[..at].ends_with(b"-") && matches!(rest, [b' ' | b'\t' | b'"' | b'\'', ..]);
                found.has_value |= is_flag || fields::may_end_name(rest);
            }
            (_, Hint::Mark) => found.has_mark = true,
            (_, Hint::ListedFlag) => found.has_listed_flag = true,
            (_, Hint::Fence) => found.has_fence = true,
        });
        found.rules.sort_unstable();
        found
    }

    pub fn run_rules(&self, line: &[u8], findings: &mut Vec<Finding>) {
        for &index in &self.rules {
            let rule = &RULES[index];
            let matches = INDEX.compiled[index].get_or_init(|| rule.compile()).captures_iter(line);
            let is_secret = |text: &[u8]| (rule.check)(text) && values::is_not_example(text);
            let secrets = matches
                .filter_map(|groups| groups.get(1))
                .filter(|secret| is_secret(secret.as_bytes()));
            // The tag of a container image stands where a password would.
            let secrets = secrets.filter(|secret| !line[secret.end()..].starts_with(b"@sha256:"));
            findings.extend(secrets.map(|secret| Finding::new(rule.name, secret.range())));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RULES;

    #[test]
    fn every_rule_compiles_with_one_group() {
        for rule in RULES {
            assert_eq!(rule.compile().captures_len(), 2, "{}", rule.name);
        }
    }
}
