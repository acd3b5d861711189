//! Runs the built-in rules over one line.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::Rules;
use super::finding::{self, Finding};

const TABLE: &[(&str, &str)] = &[
    ("github-token", r"(gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,})"),
    ("model-key", r"\b(sk-[\w-]{20,})"),
    ("aws-key-id", r"\b(A[KS]IA[A-Z0-9]{16})\b"),
    ("jwt", r"(eyJ[\w-]{10,}\.[\w-]{2,}\.[\w-]*)"),
    ("authorization", r"(?i)authorization\W{1,4}(?:bearer|basic|token) +([\w.~+/=-]{8,})"),
    ("url-password", r"://[^\s:/@]*:([^\s/@$]+)@"),
    ("named-secret", r#"(?:PASSWORD|SECRET|TOKEN|_KEY)=([^\s"'$\[]{6,})"#),
];

#[derive(Default)]
pub(super) struct Scanner {}

impl Scanner {
    pub fn line(&mut self, rules: &Rules, line: &[u8]) -> Vec<Finding> {
        static COMPILED: LazyLock<Vec<Regex>> = LazyLock::new(|| {
            TABLE.iter().map(|(_, source)| Regex::new(&format!("(?-u){source}")).expect("a built-in rule")).collect()
        });
        let mut found = Vec::new();
        for ((rule, _), regex) in TABLE.iter().zip(COMPILED.iter()) {
            found.extend(
                regex.captures_iter(line).filter_map(|groups| Some(Finding::new(rule, groups.get(1)?.range()))),
            );
        }
        found.retain(|found| !finding::is_within_mark(line, &found.span));
        rules.patterns.drop_allowed(line, &mut found);
        for value in rules.known_values.iter().filter(|value| value.len() >= 8) {
            found.extend(
                memchr::memmem::find_iter(line, value).map(|at| Finding::new("known-value", at..at + value.len())),
            );
        }
        finding::join_overlaps(&mut found);
        found
    }
}
