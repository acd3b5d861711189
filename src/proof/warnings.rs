//! What limits a verdict without changing it.

use std::collections::BTreeSet;

use super::cases::{Case, Status};
use super::judge::{AFTER, BEFORE, Findings, awareness, printing};
use super::plan::{PATCHES, Plan};
use super::report::Basis;
use super::request::{Request, shell_operator};
use super::split::{Changed, Role};
use super::surroundings::Surroundings;
use super::trial::Record;
use crate::ecosystem;
use crate::redact::Redactor;
use crate::wording::{count, some_of};

/// The tests that say nothing about the fix, and why that may be.
pub fn unchecked(plan: &Plan, findings: &Findings, surroundings: &Surroundings) -> Vec<String> {
    let mut lines = Vec::new();
    let is_skipped = |status| status == Status::Skipped;
    for (what, has_status) in [
        ("failed", Status::is_bad as fn(Status) -> bool),
        ("skipped", is_skipped),
    ] {
        let mut found: Vec<(&String, &Case)> = Vec::new();
        for sides in [&findings.tests, &findings.regression] {
            let [Some(before), Some(after)] = sides else { continue };
            let is_alike = |id: &String| before.cases.get(id).is_some_and(|case| has_status(case.status));
            found.extend(
                after
                    .cases
                    .iter()
                    .filter(|(id, case)| has_status(case.status) && is_alike(id) && !findings.targets.contains(id)),
            );
        }
        found.sort_by_key(|(id, _)| *id);
        found.dedup_by_key(|(id, _)| *id);
        if !found.is_empty() {
            let cause = surroundings.likely_cause(&found.iter().map(|(_, case)| *case).collect::<Vec<_>>());
            let line = format!(
                "{} {what} on both sides: {}.",
                count(found.len(), "test"),
                some_of(found.iter().map(|(id, _)| id))
            );
            lines.push([Some(line), cause].into_iter().flatten().collect::<Vec<_>>().join(" "));
        }
    }
    let is_red = |seen: &super::judge::Observed| seen.exit_code != 0;
    if !lines.is_empty() && findings.tests[BEFORE].is_some() && findings.tests[AFTER].as_ref().is_some_and(is_red) {
        lines.push("The command fails with the fix too, so any step of it that follows the tests did not run.".into());
    }
    if !findings.accepted.is_empty() {
        lines.push(format!(
            "The author accepted a change to these tests, so review it: {}.",
            some_of(&findings.accepted)
        ));
    }
    if plan.trees.baseline != plan.trees.base {
        lines.push(
            "Both sides hold uncommitted work, in baseline.patch, so the bug may not be in the base commit.".into(),
        );
    }
    lines
}

pub fn warnings(plan: &Plan, request: &Request, findings: &Findings, record: &Record, evidence: Basis) -> Vec<String> {
    let settings = plan
        .tests()
        .filter(|file| file.role == Role::Settings && !file.is_incidental());
    let settings: Vec<_> = settings.map(|file| &file.name).collect();
    let expected = request
        .expect_failure
        .as_deref()
        .filter(|_| evidence == Basis::ExitCode);
    let pins_packages = |file: &&Changed| {
        request.setup_command.is_empty()
            && ecosystem::all(|language| language.lock_files).any(|(name, _)| file.name.ends_with(name))
    };
    let notes = [
        (evidence == Basis::ExitCode)
            .then(|| "This verdict rests on an exit code alone: no runner reported on each test.".into()),
        (!settings.is_empty()).then(|| {
            format!(
                "Both sides got these changes, since they decide how the test runs: {}.",
                some_of(settings)
            )
        }),
        findings.regression[AFTER]
            .as_ref()
            .filter(|seen| !seen.is_named)
            .map(|_| "The regression command gave only an exit code: no runner reported on each test.".into()),
        shell_operator(&request.command)
            .map(|operator| format!("No shell read the command, so {operator} and what follows were plain arguments.")),
        printing(plan, expected).next().map(|file| {
            format!("The fix edits {file}, which holds the expected failure; check that it is not the test.")
        }),
        plan.fixes().find(pins_packages).map(|file| {
            format!(
                "The fix changes {}, but both sides got the packages that are installed now.",
                file.name
            )
        }),
        awareness(plan).map(|file| format!("The fix to {file} seems to ask whether it is under test.")),
        (request.network == Some(true)).then(|| "The command declared that it uses the network.".into()),
        (request.repeats() == 1).then(|| "Each side ran once, so a flaky test would go unseen.".into()),
        record
            .enforcement
            .as_ref()
            .filter(|&level| level != "full")
            .map(|_| "The sandbox could not govern every write on this system.".into()),
    ];
    let mut seen = BTreeSet::new();
    let all = findings
        .warnings
        .iter()
        .chain(&record.warnings)
        .cloned()
        .chain(notes.into_iter().flatten())
        .chain(plan.warnings.iter().cloned());
    all.filter(|warning| seen.insert(warning.clone())).collect()
}

/// The changed files that seem to hold a secret, or else the patches that do.
pub fn secret_holders<'a>(plan: &'a Plan, redactor: &Redactor) -> Vec<&'a str> {
    let files = plan
        .files
        .iter()
        .filter(|file| !redactor.find(file.added_text().as_bytes()).is_empty());
    let files: Vec<_> = files.map(|file| file.name.as_str()).collect();
    if !files.is_empty() {
        return files;
    }
    PATCHES
        .into_iter()
        .zip(&plan.patches)
        .filter(|(_, patch)| seems_secret(patch, redactor))
        .map(|(name, _)| name)
        .collect()
}

pub fn seems_secret(patch: &[u8], redactor: &Redactor) -> bool {
    let text_lines = patch
        .split(|&byte| byte == b'\n')
        .filter(|line| matches!(line, [b'+' | b'-' | b' ', ..]));
    !redactor
        .find_in_diff(&text_lines.collect::<Vec<_>>().join(&b'\n'))
        .is_empty()
}
