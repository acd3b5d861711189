//! Why a test fails, so that a failure which was already there cannot hide a new one.

use std::sync::LazyLock;

use regex::Regex;

use super::repeats::Sampled;
use crate::proof::cases::Case;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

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
            cause += line;
        } else if !is_source && !FRAME.is_match(line) {
            cause += &INCIDENTAL.replace_all(line, "$1");
        }
    }
    cause
}

fn first_words(case: &Case) -> String {
    let first = case
        .message
        .lines()
        .find(|line| !line.trim().is_empty() && !line.starts_with([' ', '\t']) && !line.starts_with("Traceback"));
    NUMBER.replace_all(first.unwrap_or_default(), "0").into_owned()
}

/// It is judged by the closest reading on which each side agrees with itself.
pub fn fails_differently(id: &str, sides: &[Sampled; 2]) -> bool {
    let without_numbers = |case: &Case| NUMBER.replace_all(&cause_of(case), "0").into_owned();
    let readings: [&dyn Fn(&Case) -> String; 3] = [&cause_of, &without_numbers, &first_words];
    // With no repeat, a number that differs may do so in every run.
    let is_repeated = sides.iter().all(|side| !side.repeats.is_empty());
    for reading in &readings[usize::from(!is_repeated)..] {
        let causes = sides.each_ref().map(|side| {
            let first = reading(&side.first.cases[id]);
            let is_steady = side
                .repeats
                .iter()
                .filter_map(|cases| cases.get(id))
                .all(|case| reading(case) == first);
            is_steady.then_some(first)
        });
        if let [Some(before), Some(after)] = causes {
            return before != after;
        }
    }
    false
}
