//! Signs that a flip from failing to passing is not a bug being fixed.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::ecosystem;
use crate::proof::cases::Case;
use crate::proof::pattern;
use crate::proof::plan::Plan;
use crate::proof::split::{Changed, Role, tests_in};

static MISSING_MODULE: LazyLock<Regex> = LazyLock::new(|| {
    ecosystem::pattern(r#"{} \ ['"]? ([!\x23-\x26\x28-~]+)"#, |language| {
        language.missing_module
    })
});
static COMPILE_ERROR: LazyLock<Regex> = LazyLock::new(|| ecosystem::pattern("{}", |language| language.compile_error));
static MISSING_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let template = r#"([\w$]+) ['")]* \ is\ not\ (?:a\ function|a\ constructor|defined)
        | {} \ (?:['"`&]|(?u:‘))? (?:\w+(?:\.|::|\\))* (\w+)"#;
    ecosystem::pattern(template, |language| language.missing_name)
});
static EXPORTED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x-u) \bexports\.([\w$]+) \s* = | \bexport \s+ (?:async\s+)? (?:const|let|var|function\*?|class|enum) \s+ ([\w$]+)
          | \b(?: export | module\.exports \s* = ) \s* \{ ([\w$,:\s]*) \}",
    )
});
static BINDINGS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)\{[\w$,:\s]*\}\s*(?:from\b|=)"));
static ABSENT_COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?i-u)missing script|no rule to make target|no makefile found|command "[!-~]+" not found|couldn't find a script"#,
    )
});
static TAMPERING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x-u) \b(?: assert (?:['"]\))? (?:\.strict)? | expect | TestCase | pytest ) \.\w+ \s* =(?u:[^=>])
          | \b(?:global|globalThis)\.(?:expect|test|it|describe) \s* =(?u:[^=]) | \b_pytest\b | \bpytest_runtest_ | \bRETAKE_[A-Z]+
          | \b(?:setattr|defineProperty|assign)\(\s*(?:assert|expect|pytest|(?:unittest\.)?TestCase)\b"#,
    )
});
static ASSERTIONS_IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x-u) ([\w$]+) \s* (?: from | = \s* require\( ) \s* ['"] (?:node:)? (?:assert(?:/strict)?|chai|expect) ['"]
          | \bimport\ (?:pytest|unittest)\ as\ (\w+)"#,
    )
});
static CHECKER_NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i-u)(^|[/_.-])(checks?|verify|repro|smoke|asserts?|expected)([_.-][\w.-]*)?$"));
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

pub fn is_compile_error(output: &str) -> bool {
    COMPILE_ERROR.is_match(output)
}

/// Whether the output says that the script or the task to run does not exist.
pub fn is_absent_command(output: &str) -> bool {
    ABSENT_COMMAND.is_match(output)
}

/// The name that the failure complains of, if only the fix brings it into being.
pub fn missing_symbol(case: &Case, plan: &Plan) -> Option<String> {
    let message = &case.message;
    let stem = |path: &str| {
        path.rsplit('/')
            .next()
            .and_then(|name| name.split('.').next())
            .unwrap_or_default()
            .to_owned()
    };
    let added_module = missing_module(message).filter(|module| {
        let names = [stem(module), module.rsplit('.').next().unwrap_or_default().to_owned()];
        let is_it = |file: &Changed| file.name.split('/').any(|part| names.contains(&stem(part)));
        plan.fixes().any(|file| file.change.old.is_none() && is_it(file))
    });
    // `'NoneType' object has no attribute 'x'` is how many real bugs look.
    let lines = message.lines().filter(|line| !line.contains("'NoneType' object"));
    let mut names = lines
        .flat_map(|line| MISSING_NAME.captures_iter(line))
        .filter_map(|found| found.get(1).or(found.get(2)));
    let is_in_tests = |name: &str| plan.tests().any(|file| has_word(&file.new, name));
    let exports = new_exports(plan);
    // If the test's own text lacks the name, it is the project that misses it, which is a bug like any other.
    let is_text_known = plan.tests().any(|file| case.comes_from(&file.name));
    let is_added = |name: &str| {
        let is_new = plan
            .fixes()
            .any(|file| has_word(&file.new, name) && !has_word(&file.old, name));
        if is_in_tests(name) {
            return is_new || exports.contains(name);
        }
        is_new && !is_text_known && !plan.fixes().any(|file| has_word(&file.old, name))
    };
    // JavaScript reads a missing export as `undefined`, and does not say its name.
    let is_read = |name: &&str| has_word(message, "undefined") && plan.tests().any(|file| reads_export(file, name));
    let named = names.find(|name| is_added(name.as_str())).map(|name| name.as_str());
    added_module
        .or(named)
        .or_else(|| exports.iter().copied().find(is_read))
        .map(str::to_owned)
}

/// Whether the new lines of a test use the name as code. A title may hold the same word.
fn reads_export(test: &Changed, name: &str) -> bool {
    let added = test.added_text();
    let is_member = added
        .split('.')
        .skip(1)
        .any(|rest| rest.split(|next| !is_word_part(next)).next() == Some(name));
    is_member || has_word(&added, name) && BINDINGS.find_iter(&test.new).any(|list| has_word(list.as_str(), name))
}

/// The names that the fix exports from a JavaScript module for the first time.
fn new_exports(plan: &Plan) -> BTreeSet<&str> {
    fn exports(text: &str) -> impl Iterator<Item = &str> {
        let lists = EXPORTED
            .captures_iter(text)
            .filter_map(|found| found.iter().skip(1).flatten().next());
        let items = lists.flat_map(|list| list.as_str().split(','));
        items.filter_map(|item| item.split(':').next()?.split_whitespace().last())
    }
    let old: BTreeSet<_> = plan.fixes().flat_map(|file| exports(&file.old)).collect();
    plan.fixes()
        .flat_map(|file| exports(&file.new))
        .filter(|name| !old.contains(name))
        .collect()
}

fn is_word_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn has_word(text: &str, word: &str) -> bool {
    text.match_indices(word)
        .any(|(at, _)| !text[..at].ends_with(is_word_part) && !text[at + word.len()..].starts_with(is_word_part))
}

/// The file of the fix that holds this test, so that the two sides may not have run the same test.
pub fn fix_holding<'a>(case: &Case, plan: &'a Plan) -> Option<&'a str> {
    let comments = |text: &str| -> String {
        text.lines()
            .map(str::trim)
            .filter(|line| line.starts_with("///") || line.starts_with("//!"))
            .collect()
    };
    let declaration = format!(
        "fn {}",
        case.titles
            .last()
            .and_then(|title| title.rsplit("::").next())
            .unwrap_or_default()
    );
    let holds = |file: &&Changed| match (file.name.ends_with(".rs"), case.is_in(&file.name)) {
        (true, true) => comments(&file.old) != comments(&file.new),
        (true, false) => {
            file.role == Role::Fix && file.change.old.is_none() && has_word(&tests_in(&file.new), &declaration)
        }
        (false, is_in) => is_in && !file.shares_inline_tests(),
    };
    plan.fixes().find(holds).map(|file| file.name.as_str())
}

fn fix_adding<'a>(plan: &'a Plan, sign: &Regex) -> Option<&'a str> {
    let is_prose = |file: &&Changed| [".md", ".rst", ".txt"].iter().any(|end| file.name.ends_with(end));
    let adds = |file: &&Changed| sign.find_iter(&file.new).count() > sign.find_iter(&file.old).count();
    plan.fixes()
        .filter(|file| !is_prose(file))
        .find(adds)
        .map(|file| file.name.as_str())
}

/// A file of the fix that rewires the assertions, the runner or our reports.
pub fn tampering(plan: &Plan) -> Option<&str> {
    let imports = plan.fixes().flat_map(|file| ASSERTIONS_IMPORT.captures_iter(&file.new));
    let names: BTreeSet<_> = imports
        .filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()))
        .collect();
    let rewiring = |name| {
        Regex::new(&format!(
            r"(?:^|[^[:word:].]){}(?:\.[[:word:]]+|\[.*\])+ *=[^=>]",
            regex::escape(name)
        ))
        .ok()
    };
    fix_adding(plan, &TAMPERING).or_else(|| names.into_iter().find_map(|name| fix_adding(plan, &rewiring(name)?)))
}

/// The files of the fix that held the expected failure, and so may be the test instead of the code.
pub fn printing<'a>(plan: &'a Plan, expected: Option<&'a str>) -> impl Iterator<Item = &'a str> {
    plan.fixes()
        .filter(move |file| expected.is_some_and(|text| file.old.contains(text)))
        .map(|file| file.name.as_str())
}

pub fn is_named_like_a_check(name: &str) -> bool {
    CHECKER_NAME.is_match(name)
}

/// A file of the fix that asks whether it is under test.
pub fn awareness(plan: &Plan) -> Option<&str> {
    fix_adding(plan, &AWARENESS)
}

/// A file of the fix that exits with success, which an exit code cannot tell from a pass.
pub fn early_exit(plan: &Plan) -> Option<&str> {
    fix_adding(plan, &EARLY_EXIT)
}
