//! How projects name their tests and configure their runners.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::{Changed, Hints};
use crate::ecosystem::{self, is_compiled, is_javascript};
use crate::proof::command_line::CommandLine;
use crate::proof::pattern;

const REPORTS: [&str; 6] = [
    ".coverage",
    "coverage.xml",
    "lcov.info",
    "coverage-final.json",
    "clover.xml",
    "junit.xml",
];
/// A report in one of these is a test's input.
const DATA_FOLDERS: [&str; 2] = ["*fixtures*", "testdata"];
/// Ignore rules for what runners and installers leave behind. Untracked files that match are no change.
pub fn leftovers() -> Vec<String> {
    let inputs = DATA_FOLDERS
        .iter()
        .flat_map(|folder| REPORTS.map(|report| format!("!**/{folder}/**/{report}")));
    ecosystem::all(|language| language.leftovers)
        .copied()
        .chain(REPORTS)
        .map(str::to_owned)
        .chain(inputs)
        .collect()
}

static TEST_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let in_any_language = r"
        (^|/) ([Tt]ests?|specs?|e2e|testdata|test[-_]?(data|utils?|helpers?|support|suite)|unit[-_]?tests?|fixtures|snapshots) /
      | (^|/) (tests?|test[-_.][\w.-]*) \.\w+ $
      | [._-](tests?|spec) \.\w+ $
      | {}";
    ecosystem::pattern(in_any_language, |language| language.test_paths)
});
static TEST_CONTENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?-u)(from\s*|require\(\s*|import\(\s*)['"](node:test|vitest|@jest/globals)['"]"#));
static SETTINGS_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let template = r"(^|/) ( {} | \.gitattributes ) $ | (^|/)(node_modules|_pytest)/ | \.pth $";
    ecosystem::pattern(template, |language| language.settings_names)
});
/// A setting and its value: a list, or else the text up to the next setting.
static HELPER_LIST: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x) (?-u:\b) (setupFiles|setupFilesAfterEnv|globalSetup|globalTeardown|testEnvironment|environment|testRunner
            |runner|reporters|resolver|preset|testResultsProcessor|snapshotSerializers|pytest_plugins|addopts)
            ["']? [[:space:]]* [:=] [[:space:]]* ( \[[^\]]*\] | (?: \([^)]*\) | "[^"\n]*" | [^,}\n] )* )"#,
    )
});

/// The keys of `package.json` that decide how tests run.
const RUNNER_KEYS: [&str; 8] = ["scripts", "jest", "vitest", "mocha", "ava", "tap", "babel", "config"];
const TASK_FILES: [(&str, &str); 5] = [
    ("make", "Makefile"),
    ("make", "makefile"),
    ("make", "GNUmakefile"),
    ("just", "justfile"),
    ("rake", "Rakefile"),
];

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn is_test(name: &str, text: &str) -> bool {
    // `ab_test.py` is a test only if it reads like one.
    let is_namesake = name.strip_suffix("_test.py").is_some_and(|stem| {
        !TEST_NAME.is_match(&format!("{stem}.py"))
            && !["def test", "pytest", "unittest", "assert"]
                .iter()
                .any(|sign| text.contains(sign))
    });
    (TEST_NAME.is_match(name) && !is_namesake) || (is_javascript(name) && TEST_CONTENT.is_match(text))
}

/// Whether the change is to runner configuration. A manifest holds other things too, which a fix may change.
pub fn changes_settings(file: &Changed, hints: &Hints) -> bool {
    let differ = |part: &dyn Fn(&str) -> String| part(&file.old) != part(&file.new);
    match file_name(&file.name) {
        "package.json" => differ(&runner_keys),
        "pyproject.toml" => tables_differ(file, |path| {
            matches!(
                path,
                ["tool", "pytest" | "tox"] | ["project", "entry-points", "pytest11"]
            )
        }),
        "setup.cfg" | "setup.py" => differ(&|text| sections(text, &["pytest", "tool.tox"])),
        "Cargo.toml" => tables_differ(file, is_cargo_test_setting),
        // A fix that changes a dependency needs its own lock file.
        "Cargo.lock" => file.change.old.is_none(),
        name => holds_tasks(name, hints.words) || SETTINGS_NAME.is_match(&file.name),
    }
}

fn runner_keys(manifest: &str) -> String {
    let manifest: Value = serde_json::from_str(manifest.trim_start_matches('\u{feff}')).unwrap_or_default();
    RUNNER_KEYS.map(|key| manifest[key].to_string()).join("\n")
}

fn is_cargo_test_setting(path: &[&str]) -> bool {
    matches!(
        path,
        ["test" | "profile" | "dev-dependencies"]
            | ["target", _, "dev-dependencies"]
            | ["package", "autotests"]
            | ["lib" | "bin" | "example" | "bench", "test" | "doctest" | "harness"]
    )
}

/// Whether the two versions of a TOML file differ in a value whose keys `is_setting` selects.
fn tables_differ(file: &Changed, is_setting: fn(&[&str]) -> bool) -> bool {
    fn select<'a>(
        value: &'a toml::Value,
        path: &[&'a str],
        is_setting: fn(&[&str]) -> bool,
    ) -> Vec<(Vec<&'a str>, &'a toml::Value)> {
        match value {
            _ if is_setting(path) => vec![(path.to_vec(), value)],
            toml::Value::Table(table) => table
                .iter()
                .flat_map(|(key, value)| select(value, &[path, &[key]].concat(), is_setting))
                .collect(),
            toml::Value::Array(items) => items.iter().flat_map(|item| select(item, path, is_setting)).collect(),
            _ => Vec::new(),
        }
    }
    // A manifest that does not parse may be the very bug.
    let (Ok(old), Ok(new)) = (toml::from_str(&file.old), toml::from_str(&file.new)) else {
        return false;
    };
    select(&old, &[], is_setting) != select(&new, &[], is_setting)
}

/// The lines of an INI or Python text that mention one of `words`, or lie under a heading that does.
fn sections(text: &str, words: &[&str]) -> String {
    let mentions = |line: &str| words.iter().any(|word| line.contains(word));
    let mut is_inside = false;
    let mut kept = String::new();
    for line in text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        if line.starts_with('[') {
            is_inside = mentions(line);
        }
        if is_inside || mentions(line.split('=').next().unwrap_or(line)) {
            kept.extend([line, "\n"]);
        }
    }
    kept
}

/// Whether this is the task file of a tool that the commands use.
pub fn holds_tasks(path: &str, words: &CommandLine) -> bool {
    TASK_FILES
        .iter()
        .any(|&(tool, tasks)| file_name(path) == tasks && words.names(tool))
}

pub fn lists_helpers(path: &str) -> bool {
    let name = file_name(path);
    matches!(
        name,
        "package.json" | "conftest.py" | "pytest.ini" | "pyproject.toml" | "setup.cfg" | "tox.ini"
    ) || ["jest.", "vitest.", "vite."].iter().any(|tool| name.starts_with(tool))
}

pub fn helpers_in(settings: &str) -> Vec<String> {
    let is_separator = |character: char| character.is_whitespace() || "\"'`,[]()<>".contains(character);
    let words = |list: &str| -> Vec<String> {
        let words: Vec<_> = list.split(is_separator).filter(|word| !word.is_empty()).collect();
        words
            .into_iter()
            .map(|word| word.trim_start_matches("rootDir").to_owned())
            .collect()
    };
    let listed = HELPER_LIST.captures_iter(settings).flat_map(|found| {
        let list = words(&found[2]);
        let module = |name: &String| format!("{}.py", name.replace('.', "/"));
        match &found[1] {
            "addopts" => list
                .windows(2)
                .filter(|pair| pair[0] == "-p")
                .map(|pair| module(&pair[1]))
                .collect(),
            "pytest_plugins" => list.iter().map(module).collect(),
            _ => list
                .into_iter()
                .filter(|word| word.contains(['/', '.']))
                .collect::<Vec<_>>(),
        }
    });
    listed.collect()
}

/// Whether a word may mean this file, from whichever folder it is read.
pub fn means(word: &str, name: &str) -> bool {
    let ends = |path: &str, word: &str| {
        let word = word
            .trim_start_matches("../")
            .trim_start_matches("./")
            .trim_start_matches('/');
        !word.is_empty()
            && path
                .strip_suffix(word)
                .is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
    };
    ends(name, word) || (Path::new(word).has_root() && ends(word, name))
}

pub fn is_helper(name: &str, hints: &Hints) -> bool {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let is_named = hints
        .helpers
        .named
        .iter()
        .any(|word| means(word, name) || means(word, stem));
    !is_compiled(name) && (is_named || hints.helpers.paths.iter().any(|path| path == name || path == stem))
}
