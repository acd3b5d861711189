//! `report.json`: what was run, what it showed, and the verdict.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;

use super::cases::Status;
use super::judge::{AFTER, BEFORE, Findings, Observed};
use super::plan::{PATCHES, Plan};
use super::request::Request;
use super::split::{Changed, Role};
use super::store::{Run, State};
use super::surroundings::Surroundings;
use super::trial::Record;
use super::verdict::{Advice, Judgement, Reason, Verdict};
use super::warnings::{unchecked, warnings};
use crate::error::{Code, Error, Result};
use crate::git::Repository;
use crate::json::Digest;
use crate::redact::Redactor;
use crate::wording::Audience;

const EXCERPT_BYTES: usize = 3000;
/// Git tree ids. Each patch leads from one to the next.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct Trees {
    pub base: String,
    pub baseline: String,
    pub before: String,
    pub after: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "CommandKind")]
pub enum Kind {
    Setup,
    Test,
    Regression,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "Evidence")]
pub enum Basis {
    Tests,
    ExitCode,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Execution {
    #[ts(type = "'before' | 'after'")]
    pub side: String,
    pub kind: Kind,
    /// With the tests and settings that the test patch rewrote put back.
    pub original_tests: bool,
    /// How many tests reported. A repeat runs only those that the verdict rests on, where the runner can select them.
    #[serde(default)]
    pub tests: Option<usize>,
    pub exit_code: Option<i32>,
    pub signal: Option<i32>,
    pub timed_out: bool,
    pub duration_ms: u64,
    pub log: String,
}

/// A status is absent where the test was not seen.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "TestResult")]
pub struct Test {
    pub name: String,
    pub before: Option<Status>,
    pub after: Option<Status>,
    pub target: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    #[ts(type = "1")]
    pub version: u32,
    pub run_id: String,
    pub run_dir: String,
    pub verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub reason: Option<Reason>,
    pub detail: String,
    /// In the spelling of whoever asked.
    pub next_step: String,
    /// The same as data, so that another audience can be told too. The first release did not store it.
    #[ts(skip)]
    pub advice: Option<Advice>,
    /// What the verdict does not cover, such as tests that skipped or failed on both sides.
    #[serde(default)]
    pub unchecked: Vec<String>,
    pub evidence: Basis,
    pub runners: Vec<String>,
    pub flipped: Vec<String>,
    pub failing_on_both: Vec<String>,
    /// How many tests passed without the fix and were run with it.
    pub regression_covered: usize,
    pub tests: Vec<Test>,
    pub excerpt: String,
    pub test_files: Vec<String>,
    pub fix_files: Vec<String>,
    /// Documents, and changes of comments or layout. Both sides got them.
    #[serde(default)]
    pub inert_files: Vec<String>,
    pub warnings: Vec<String>,
    pub command: Vec<String>,
    pub setup_command: Vec<String>,
    pub regression_command: Vec<String>,
    pub expect_failure: Option<String>,
    pub cwd: String,
    /// The options of these names, with paths from the top of the checkout.
    #[serde(default)]
    pub test_paths: Vec<String>,
    #[serde(default)]
    pub include: Vec<String>,
    #[serde(default)]
    pub accept: Vec<String>,
    #[serde(default)]
    pub timeout_ms: Option<u64>,
    /// Names only.
    pub env: Vec<String>,
    pub network: bool,
    pub repeat: u32,
    #[ts(type = "'full' | 'partial' | null")]
    pub sandbox: Option<String>,
    pub supplied: Vec<String>,
    pub base_commit: String,
    /// The base as it was given, if `baseCommit` is where the checkout left it.
    #[serde(default)]
    pub merge_base_with: Option<String>,
    pub trees: Trees,
    /// Of each patch, and of the command as this report spells it.
    pub hashes: BTreeMap<String, String>,
    pub executions: Vec<Execution>,
    pub redactions: BTreeMap<String, u64>,
    pub versions: BTreeMap<String, String>,
    pub started_at: String,
    pub finished_at: String,
}

pub struct Sources<'a> {
    pub repository: &'a Repository,
    pub run: &'a Run,
    pub state: &'a State,
    pub request: &'a Request,
    pub plan: &'a Plan,
    pub redactor: &'a Redactor,
    pub git_version: String,
    pub audience: Audience,
}

impl Report {
    pub(super) fn new(
        Sources {
            repository,
            run,
            state,
            request,
            plan,
            redactor,
            git_version,
            audience,
        }: Sources,
        finding: Judgement,
        findings: Findings,
        record: Record,
    ) -> Self {
        let clean = |text: &str| redactor.redact(text).text.into_owned();
        let clean_all = |texts: &[String]| -> Vec<String> { texts.iter().map(|text| clean(text)).collect() };
        let mut tests = rows(&findings);
        tests.iter_mut().for_each(|test| test.name = clean(&test.name));
        let named = |keep: &dyn Fn(&Test) -> bool| -> Vec<String> {
            tests
                .iter()
                .filter(|test| keep(test))
                .map(|test| test.name.clone())
                .collect()
        };
        let is_named = findings.tests[BEFORE].as_ref().is_none_or(|seen| seen.is_named);
        let evidence = if is_named { Basis::Tests } else { Basis::ExitCode };
        let names = |files: &mut dyn Iterator<Item = &Changed>| files.map(|file| file.name.clone()).collect();
        let warnings = clean_all(&warnings(plan, request, &findings, &record, evidence));
        let supplied = record.supplied.clone();
        let surroundings = Surroundings::new(repository, request, &supplied);
        let unchecked = clean_all(&unchecked(plan, &findings, &surroundings));
        let advice = surroundings
            .advice(&finding)
            .unwrap_or(finding.advice(warnings.len() + unchecked.len() > 0));
        let is_branch = |base: &&String| {
            let named = repository
                .git
                .run(&[
                    "rev-parse",
                    "--symbolic-full-name",
                    "--verify",
                    "--end-of-options",
                    base,
                ])
                .unwrap_or_default();
            (!named.is_empty() && *base != "HEAD" && !named.starts_with(b"refs/tags/"))
                || repository.commit(base).is_ok_and(|commit| commit != state.base_commit)
        };
        // It stands in the table, but it is not one test.
        let bare_suite = findings.regression[BEFORE]
            .as_ref()
            .filter(|seen| !seen.is_named)
            .map(|_| clean(&request.regression_command.join(" ")));
        let command = clean_all(&request.command);
        let patch_hashes = PATCHES
            .into_iter()
            .filter_map(|name| Some((name.to_owned(), state.files.get(name)?.clone())));
        let versions = [
            ("dsh-retake", env!("CARGO_PKG_VERSION").into()),
            ("git", git_version),
            (
                "platform",
                format!("{}-{}", std::env::consts::OS, std::env::consts::ARCH),
            ),
        ];
        Self {
            version: 1,
            run_id: run.id.clone(),
            run_dir: run.folder.display().to_string(),
            verdict: finding.verdict,
            reason: finding.reason,
            detail: clean(&finding.detail),
            next_step: advice.text(audience),
            advice: Some(advice),
            unchecked,
            evidence,
            runners: record.runners.iter().map(|&name| name.into()).collect(),
            flipped: named(&|test| {
                (test.target || test.before == Some(Status::Failed)) && test.after == Some(Status::Passed)
            }),
            failing_on_both: named(&|test| {
                test.before.is_some_and(Status::is_bad) && test.after.is_some_and(Status::is_bad)
            }),
            regression_covered: named(&|test| {
                test.before == Some(Status::Passed) && test.after.is_some() && Some(&test.name) != bare_suite.as_ref()
            })
            .len(),
            excerpt: abridge(clean(&finding.excerpt).trim(), EXCERPT_BYTES),
            test_files: names(&mut plan.tests()),
            fix_files: names(&mut plan.fixes()),
            inert_files: names(&mut plan.files.iter().filter(|file| file.role == Role::Inert)),
            test_paths: request.test_paths.clone(),
            include: request.include.clone(),
            accept: clean_all(&request.accept),
            timeout_ms: request.timeout_ms,
            merge_base_with: request.base.as_ref().filter(is_branch).cloned(),
            warnings,
            setup_command: clean_all(&request.setup_command),
            regression_command: clean_all(&request.regression_command),
            expect_failure: request.expect_failure.as_deref().map(clean),
            cwd: request
                .cwd
                .clone()
                .filter(|cwd| !cwd.is_empty())
                .unwrap_or_else(|| ".".into()),
            env: request.env.keys().cloned().collect(),
            network: request.network == Some(true),
            repeat: request.repeats(),
            sandbox: record.enforcement,
            supplied: record.supplied,
            base_commit: state.base_commit.clone(),
            trees: state.trees.clone(),
            hashes: patch_hashes
                .chain([("command".into(), Digest::of(json!(command).to_string()).to_string())])
                .collect(),
            executions: record.executions,
            redactions: record
                .redactions
                .iter()
                .map(|(rule, count)| (rule.into(), count))
                .collect(),
            versions: versions
                .into_iter()
                .map(|(name, version)| (name.into(), version))
                .collect(),
            started_at: state.started_at.clone(),
            finished_at: jiff::Timestamp::now().to_string(),
            command,
            tests,
        }
    }

    pub(super) fn parse(bytes: &[u8]) -> Result<Self> {
        serde_json::from_slice(bytes)
            .map_err(|cause| Error::new(Code::Internal, format!("cannot read report.json: {cause}")))
    }
}

/// Targets first, then whatever did not simply pass.
fn rows(record: &Findings) -> Vec<Test> {
    let mut rows: BTreeMap<&String, [Option<Status>; 2]> = BTreeMap::new();
    for side in [BEFORE, AFTER] {
        let runs = [&record.regression[side], &record.tests[side]].into_iter().flatten();
        for (id, case) in runs.flat_map(|seen: &Observed| &seen.cases) {
            // Where the two commands disagree on a test, the worse result shows.
            let status = &mut rows.entry(id).or_default()[side];
            *status = status
                .filter(|&known| {
                    known != Status::Skipped && (known != Status::Passed || case.status == Status::Skipped)
                })
                .or(Some(case.status));
        }
    }
    let targets: BTreeSet<_> = record.targets.iter().collect();
    let row = |(id, [before, after]): (&String, [_; 2])| Test {
        name: id.clone(),
        before,
        after,
        target: targets.contains(id),
    };
    let mut tests: Vec<_> = rows.into_iter().map(row).collect();
    tests.sort_by_key(|test| {
        (
            !test.target,
            test.before == test.after,
            test.before == Some(Status::Passed),
        )
    });
    tests
}

/// Keeps the start and the end of a long text.
pub fn abridge(text: &str, most: usize) -> String {
    if text.len() <= most {
        return text.to_owned();
    }
    format!(
        "{} […] {}",
        &text[..text.floor_char_boundary(most / 2)],
        &text[text.ceil_char_boundary(text.len() - most / 2)..]
    )
}
