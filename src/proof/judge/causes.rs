//! Why a test fails, so that a failure which was already there cannot hide a new one.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::repeats::Sampled;
use crate::proof::cases::Case;
use crate::proof::pattern;

static FRAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^\s*(at\b|❯ |File "|\d+: |#\d+ |\S+\.go:\d+ \+0x|goroutine \d+)"#));
/// Line numbers move with the fix. Addresses, threads and times differ by chance.
static INCIDENTAL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u)(\.[a-z]+):\d+(:\d+)?|0x[0-9a-f]{6,}|' \(\d+\)|\b\d+(\.\d+)? ?(ms|s|seconds)\b"));
static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)[0-9a-f]*\d[0-9a-f]*"));

/// What was raised, and where in the test. The product's frames and source lines move with any fix.
pub fn cause_of(case: &Case) -> String {
    let lines: Vec<_> = case.message.lines().collect();
    let has_marks = lines.iter().any(|line| line.starts_with("E   "));
    let is_traceback = case.message.contains("Traceback (most recent call last)");
    let own_file = case.file.as_deref().filter(|file| !file.ends_with(".rs"));
    let mut cause = String::new();
    for line in lines {
        let is_in_own_file = own_file.is_some_and(|file| line.contains(file));
        let is_source = if has_marks {
            !line.starts_with("E ")
        } else {
            is_traceback && line.starts_with("    ")
        };
        if is_in_own_file {
            cause.extend([line, "\n"]);
        } else if !is_source && !FRAME.is_match(line) {
            cause.extend([&INCIDENTAL.replace_all(line, "$1"), "\n"]);
        }
    }
    cause
}

pub fn without_numbers(text: &str) -> String {
    NUMBER.replace_all(text, "0").into_owned()
}

/// Whatever differs between the runs of one side, such as a port or a temporary name, does not count.
pub fn fails_differently(id: &str, sides: &[Sampled; 2]) -> bool {
    let causes = sides.each_ref().map(|side| {
        let runs = [&side.first.cases].into_iter().chain(&side.repeats);
        runs.filter_map(|cases| cases.get(id)).map(cause_of).collect::<Vec<_>>()
    });
    if causes
        .iter()
        .all(|runs| runs.len() > 1 && runs.iter().all(|cause| *cause == runs[0]))
    {
        return causes[0][0] != causes[1][0];
    }
    let [before, after] = causes.map(|runs| {
        let words = |cause: &String| -> BTreeSet<String> {
            let words = cause.split(|character: char| !character.is_alphanumeric());
            words
                .filter(|word| !word.contains(char::is_numeric))
                .map(str::to_owned)
                .collect()
        };
        runs.iter().map(words).reduce(|steady, next| &steady & &next)
    });
    before != after
}
