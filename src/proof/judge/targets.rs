//! Reads the run without the fix, and decides which of its failures are the bug.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::runs::Observed;
use super::suspicion::{is_compile_error, missing_module, missing_symbol};
use crate::proof::cases::{Case, Cases, Status, is_crash, with_status};
use crate::proof::plan::Plan;
use crate::proof::request::{Request, Stage};
use crate::proof::split::Changed;
use crate::proof::verdict::{Advice, Judgement, Reason, Verdict};
use crate::wording::some_of;

const NAME_FILTERS: [&str; 4] = ["-t", "--testNamePattern", "--test-name-pattern", "--test-skip-pattern"];

/// The first words of a declaration, a suite or a test.
const OPENERS: &str =
    "describe suite test it class def async function const let var for import export fn func type struct impl mod use";

#[derive(Default)]
pub struct Targets {
    /// The failing tests that may be the bug.
    pub ids: Vec<String>,
    /// Whether all of them must pass with the fix. Otherwise nothing singles any out, and one is enough.
    pub are_required: bool,
    /// Tests that the test patch adds or edits and that pass without the fix, if none of those is a target.
    pub idle: Vec<String>,
    /// Those of `ids` that may have been there before, since their names are made at run time.
    pub unplaced: Vec<String>,
    /// The bug is an error of the compiler or a crash, and `ids` are the builds or binaries that failed as a whole.
    pub is_whole: bool,
}

/// The tests that the test patch adds or edits.
#[derive(Default)]
pub struct Written {
    placed: BTreeSet<String>,
    /// A name made at run time cannot be placed, so any change to its file may be to it.
    unplaced: BTreeSet<String>,
}

impl Written {
    pub fn all(&self) -> BTreeSet<String> {
        &self.placed | &self.unplaced
    }
}

impl Targets {
    pub fn choose(before: &Observed, plan: &Plan, request: &Request) -> Result<Self, Judgement> {
        let cases = &before.cases;
        let failing = with_status(cases, Status::Failed);
        let edits = written_tests(cases, plan);
        let written = edits.all();
        let is_in_test = |id: &String, case: &Case| {
            if case.titles.is_empty() {
                plan.tests().any(|file| case.comes_from(&file.name))
            } else {
                written.contains(id)
            }
        };
        if let Some((id, case)) = cases
            .iter()
            .find(|(id, case)| case.status == Status::Error && (failing.is_empty() || is_in_test(id, case)))
        {
            return Self::of_error(id, case, plan, request);
        }
        let among_written =
            |ids: &[String]| -> Vec<String> { ids.iter().filter(|&id| written.contains(id)).cloned().collect() };
        let (passing, skipped) = (with_status(cases, Status::Passed), with_status(cases, Status::Skipped));
        let is_filtered = request
            .command
            .iter()
            .any(|word| NAME_FILTERS.contains(&word.split('=').next().unwrap_or(word)));
        if failing.is_empty() && passing.is_empty() && (skipped.is_empty() || is_filtered) {
            return Err(Judgement::inconclusive(Reason::NoTests, "The command ran no test.").showing(&before.tail));
        }
        if among_written(&failing).is_empty() && !is_filtered {
            let left_out = if failing.is_empty() && passing.is_empty() {
                skipped
            } else {
                among_written(&skipped)
            };
            if !left_out.is_empty() {
                return Err(Judgement::inconclusive(
                    Reason::TargetSkipped,
                    format!("Skipped without the fix: {}.", some_of(left_out)),
                ));
            }
        }
        if failing.is_empty() {
            let detail = match (
                plan.has_fix() || request.stage == Some(Stage::Reproduce),
                plan.files.is_empty(),
            ) {
                (true, _) => "Nothing fails without the fix.",
                (false, true) => "Nothing fails, and the checkout does not differ from the base.",
                (false, false) => {
                    "Nothing fails, and there is no fix: every change is to tests, their settings, comments or documents."
                }
            };
            return Err(Judgement::new(Verdict::NotReproduced, detail));
        }

        let matching = match &request.expect_failure {
            None if !before.is_named => {
                let whole = &cases[&failing[0]];
                if is_compile_error(&whole.message) || objection(whole, plan, request).is_some() {
                    return Self::of_error(&failing[0], whole, plan, request);
                }
                let detail = "No known runner reported on each test, and an exit code alone counts only with an expected failure.";
                let advice = Advice::NameFailure;
                return Err(Judgement::inconclusive(Reason::NoReport, detail)
                    .showing(&before.tail)
                    .advising(advice));
            }
            // A lone failure may have printed the text instead of throwing it.
            Some(_) if failing.len() == 1 && before.saw_expected => failing.clone(),
            Some(text) => failing
                .iter()
                .filter(|&id| cases[id].message.contains(text))
                .cloned()
                .collect(),
            None => failing.clone(),
        };
        if matching.is_empty() {
            let detail = format!(
                "{} failed without the fix, but not with the expected text.",
                some_of(&failing)
            );
            return Err(Judgement::inconclusive(Reason::WrongFailure, detail).showing(&cases[&failing[0]].message));
        }
        let own = among_written(&matching);
        let are_required = !own.is_empty() || request.expect_failure.is_some();
        let mut unplaced = own.clone();
        unplaced.retain(|id| !edits.placed.contains(id) && request.expect_failure.is_none());
        // With no runner's report on this side, the compiler came before the runner.
        let is_whole = !before.is_named && is_compile_error(&before.tail);
        let (ids, idle) = if own.is_empty() {
            (matching, among_written(&passing))
        } else {
            (own, Vec::new())
        };
        Ok(Self {
            ids,
            are_required,
            idle,
            unplaced,
            is_whole,
        })
    }

    /// A file that does not load shows no bug, unless its tests crashed, or the caller says that the compiler's error is one.
    fn of_error(id: &str, case: &Case, plan: &Plan, request: &Request) -> Result<Self, Judgement> {
        if let Some(judgement) = lacks_symbol(case, plan) {
            return Err(judgement);
        }
        let whole = || Self {
            ids: vec![id.to_owned()],
            are_required: true,
            is_whole: true,
            ..Self::default()
        };
        let is_expected = request
            .expect_failure
            .as_ref()
            .is_none_or(|text| case.message.contains(text));
        if is_crash(&case.message) && is_expected {
            return Ok(whole());
        }
        let (reason, detail) = match &request.expect_failure {
            _ if !is_compile_error(&case.message) => (
                Reason::LoadError,
                format!("{id} could not be loaded or set up without the fix."),
            ),
            Some(_) if is_expected => return Ok(whole()),
            _ => (
                Reason::CompileError,
                format!("The tests do not compile without the fix: {id}."),
            ),
        };
        Err(Judgement::inconclusive(reason, detail).showing(&case.message))
    }
}

fn lacks_symbol(case: &Case, plan: &Plan) -> Option<Judgement> {
    let name = missing_symbol(case, plan)?;
    let how = if is_compile_error(&case.message) {
        "does not compile without the fix,"
    } else {
        "fails only"
    };
    let detail = format!("The test {how} because it uses {name}, which the fix adds.");
    Some(Judgement::inconclusive(Reason::MissingSymbol, detail).showing(&case.message))
}

/// Why a failure without the fix shows no bug, if it does not.
pub fn objection(case: &Case, plan: &Plan, request: &Request) -> Option<Judgement> {
    // Vitest's report calls a `test.fails` that throws a pass, so only this side shows the inversion.
    if case.message.starts_with("Error: Expect test to fail") {
        let detail = "The test is marked as expected to fail, so any error would pass it.";
        return Some(Judgement::inconclusive(Reason::TargetSkipped, detail));
    }
    lacks_symbol(case, plan).or_else(|| {
        let is_expected = |module: &&str| {
            request
                .expect_failure
                .as_ref()
                .is_some_and(|text| text.contains(module))
        };
        let module = missing_module(&case.message).filter(|module| !is_expected(module))?;
        let detail = format!(
            "The test fails because {module} cannot be loaded. If that is the bug, name it in the expected failure."
        );
        Some(Judgement::inconclusive(Reason::LoadError, detail).showing(&case.message))
    })
}

pub fn written_tests(cases: &Cases, plan: &Plan) -> Written {
    let mut written = Written::default();
    for file in plan.tests() {
        note_written(file, cases, &mut written);
    }
    written
}

/// Finds each test by its name in the text, and gives it the changed lines of its body.
fn note_written(file: &Changed, cases: &Cases, written: &mut Written) {
    let is_compiled = file.name.ends_with(".rs") || file.name.ends_with(".go");
    let lines: Vec<_> = file.new.split_inclusive('\n').collect();
    let mut declared: HashMap<&str, Vec<usize>> = HashMap::new();
    for (number, line) in lines.iter().enumerate() {
        declared_names(line).for_each(|name| declared.entry(name).or_default().push(number));
    }
    let is_substance = |&number: &usize| {
        let line = lines.get(number).map_or("", |line| line.trim());
        line.contains(char::is_alphanumeric) && !["#", "@", "//", "/*", "*"].iter().any(|start| line.starts_with(start))
    };
    let changed: Vec<_> = file.changed_lines().into_iter().filter(is_substance).collect();

    let mut starts: BTreeMap<usize, Vec<&String>> = BTreeMap::new();

    for (id, case) in cases
        .iter()
        .filter(|(_, case)| case.comes_from(&file.name) || case.file.is_none())
    {
        let Some(title) = (if is_compiled {
            case.titles.first()
        } else {
            case.titles.last()
        }) else {
            continue;
        };
        let function = title
            .split('[')
            .next()
            .and_then(|path| path.rsplit("::").next())
            .unwrap_or(title);
        match declared.get(title.as_str()).or(declared.get(function)) {
            Some(numbers) => numbers
                .iter()
                .for_each(|&number| starts.entry(number).or_default().push(id)),
            None if case.file.is_some() && file.is_new_test() => drop(written.placed.insert(id.clone())),
            None if case.file.is_some() && !changed.is_empty() => drop(written.unplaced.insert(id.clone())),
            None => {}
        }
    }
    for (&start, ids) in &starts {
        let next = starts.range(start + 1..).next().map_or(lines.len(), |(&next, _)| next);
        let end = body_end(&lines[..next], start);
        if changed
            .get(changed.partition_point(|&number| number < start))
            .is_some_and(|&number| number < end)
        {
            written.placed.extend(ids.iter().copied().cloned());
        }
    }
}

/// The first line after a test's declaration that begins something else, going by the indentation.
fn body_end(lines: &[&str], start: usize) -> usize {
    let indentation = |line: &str| line.len() - line.trim_start().len();
    // A title on a line of its own is indented like the body.
    let is_wrapped = lines[start].trim_start().starts_with(['\'', '"', '`']);
    let level = indentation(lines[start.saturating_sub(usize::from(is_wrapped))]);
    let begins_another = |line: &str| {
        let word = line.trim_start().split([' ', '(', '.']).next().unwrap_or_default();
        indentation(line) <= level && (word.starts_with('@') || OPENERS.split(' ').any(|opener| word == opener))
    };
    (start + 1..lines.len())
        .find(|&number| begins_another(lines[number]))
        .unwrap_or(lines.len())
}

/// A line's first string if it opens a call, and the name of a function that it declares.
fn declared_names(line: &str) -> impl Iterator<Item = &str> {
    let quoted = line.split_once(['\'', '"', '`']).and_then(|(head, rest)| {
        let opens_call = head.trim_end().ends_with('(') || head.trim().is_empty();
        rest.split(&line[head.len()..][..1]).next().filter(|_| opens_call)
    });
    let function = line.split_once('(').and_then(|(head, _)| {
        let mut words = head.split_whitespace().rev();
        words
            .next()
            .filter(|_| matches!(words.next(), Some("def" | "fn" | "func" | "void" | "fun")))
    });
    quoted.into_iter().chain(function)
}
