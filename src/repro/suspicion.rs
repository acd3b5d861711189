//! Signs that a flip from failing to passing is not a bug being fixed.

use std::sync::LazyLock;

use regex::Regex;

use super::plan::Plan;
use super::runners::Case;
use super::split::{Changed, Role, tests_in};

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

static MISSING_MODULE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x-u) (?: Cannot\ find\ (?:module|package) | No\ module\ named | Failed\ to\ (?:resolve\ import|load\ url)
            | cannot\ load\ such\ file\ -- | can't\ open\ file ) \ ['"]? ([!\x23-\x26\x28-~]+)"#,
    )
});
static MISSING_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x-u) ([\w$]+) ['")]* \ is\ not\ (?:a\ function|a\ constructor|defined)
          | (?: cannot\ import\ name | has\ no\ attribute | unexpected\ keyword\ argument | an\ export\ named | Named\ export
              | undefined: | undefined\ method | undefined\ reference\ to | has\ no\ field\ or\ method | unknown\ field
              | cannot\ find\ [a-z,\ ]+ | no\ [a-z,\ ]+\ named | no\ field | unresolved\ imports? ) \ ['"`]? (?:\w+(?:\.|::))* (\w+)"#,
    )
});
static TAMPERING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x-u) \b(?: assert (?:['"]\))? (?:\.strict)? | expect | TestCase | pytest ) \.\w+ \s* =(?u:[^=>])
          | \b(?:global|globalThis)\.(?:expect|test|it|describe) \s* =(?u:[^=]) | \b_pytest\b | \bpytest_runtest_ | \bRETAKE_[A-Z]+
          | \b(?:setattr|defineProperty|assign)\(\s*(?:assert|expect|pytest|(?:unittest\.)?TestCase)\b"#,
    )
});
static AWARENESS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?-u)NODE_TEST_CONTEXT|JEST_WORKER_ID|\bVITEST\b|PYTEST_CURRENT_TEST|cfg!\(test\)|not\(test\)|testing\.Testing\(\)",
    )
});
static EARLY_EXIT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m-u)\b(_?[eE]xit|reallyExit|SystemExit)(\(\s*0?\s*\)| 0\b)|\bexitCode\s*=\s*0"));

/// The module that a failure says could not be found.
pub fn missing_module(message: &str) -> Option<&str> {
    Some(MISSING_MODULE.captures(message)?.get(1)?.as_str())
}

/// The name that the failure complains of, if only the fix brings it into being.
pub fn missing_symbol(message: &str, plan: &Plan) -> Option<String> {
    let stem =
        |path: &str| path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default().to_owned();
    let added_module = missing_module(message).filter(|module| {
        let names = [stem(module), module.rsplit('.').next().unwrap_or_default().to_owned()];
        let is_it = |file: &Changed| file.name.split('/').any(|part| names.contains(&stem(part)));
        plan.fixes().any(|file| file.change.old.is_none() && is_it(file))
    });
    // `'NoneType' object has no attribute 'x'` is how many real bugs look.
    let lines = message.lines().filter(|line| !line.contains("'NoneType' object"));
    let mut names =
        lines.flat_map(|line| MISSING_NAME.captures_iter(line)).filter_map(|found| found.get(1).or(found.get(2)));
    let is_added = |name: &str| {
        let is_new_to = |file: &Changed| has_word(&file.new, name) && !has_word(&file.old, name);
        let is_exported =
            |file: &Changed| file.added_text().lines().any(|line| line.contains("export") && has_word(line, name));
        let is_called_by_test = || plan.tests().any(|file| has_word(&file.new, name));
        let is_known = plan.fixes().any(|file| has_word(&file.old, name));
        plan.fixes().any(|file| {
            (is_new_to(file) && (!is_known || is_called_by_test())) || (is_exported(file) && is_called_by_test())
        })
    };
    added_module.or_else(|| names.find(|name| is_added(name.as_str())).map(|name| name.as_str())).map(str::to_owned)
}

pub fn has_word(text: &str, word: &str) -> bool {
    let is_part = |character: char| character.is_alphanumeric() || character == '_';
    text.match_indices(word)
        .any(|(at, _)| !text[..at].ends_with(is_part) && !text[at + word.len()..].starts_with(is_part))
}

/// The file of the fix that holds this test, so that the two sides may not have run the same test.
pub fn fix_holding<'a>(case: &Case, plan: &'a Plan) -> Option<&'a str> {
    let comments = |text: &str| -> String {
        text.lines().map(str::trim).filter(|line| line.starts_with("///") || line.starts_with("//!")).collect()
    };
    let declaration =
        format!("fn {}", case.titles.last().and_then(|title| title.rsplit("::").next()).unwrap_or_default());
    let holds = |file: &&Changed| match (file.name.ends_with(".rs"), case.is_in(&file.name)) {
        (true, true) => comments(&file.old) != comments(&file.new),
        (true, false) => {
            file.role == Role::Fix && file.change.old.is_none() && has_word(&tests_in(&file.new), &declaration)
        }
        (false, is_in) => is_in,
    };
    plan.fixes().find(holds).map(|file| file.name.as_str())
}

fn fix_adding<'a>(plan: &'a Plan, sign: &Regex) -> Option<&'a str> {
    let is_prose = |file: &&Changed| [".md", ".rst", ".txt"].iter().any(|end| file.name.ends_with(end));
    let adds = |file: &&Changed| sign.find_iter(&file.new).count() > sign.find_iter(&file.old).count();
    plan.fixes().filter(|file| !is_prose(file)).find(adds).map(|file| file.name.as_str())
}

/// A file of the fix that rewires the assertions, the runner or our reports.
pub fn tampering(plan: &Plan) -> Option<&str> {
    fix_adding(plan, &TAMPERING)
}

/// A file of the fix that asks whether it is under test.
pub fn awareness(plan: &Plan) -> Option<&str> {
    fix_adding(plan, &AWARENESS)
}

/// A file of the fix that exits with success, which an exit code cannot tell from a pass.
pub fn early_exit(plan: &Plan) -> Option<&str> {
    fix_adding(plan, &EARLY_EXIT)
}
