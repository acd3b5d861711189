//! `report.json`: what was run, what it showed, and the verdict.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;

use super::plan::{PATCHES, Plan};
use super::request::{Request, shell_operator};
use super::runners::Status;
use super::split::{Changed, Role};
use super::store::{Run, State};
use super::suspicion;
use super::trial::{AFTER, BEFORE, Observations, Observed};
use super::verdict::{Advice, Judgement, Reason, Verdict};
use crate::error::{Code, Error, Result};
use crate::json::Digest;
use crate::redact::Redactor;
use crate::wording::Audience;
use crate::wording::some_of;

const EXCERPT_BYTES: usize = 3000;
/// Files that choose the versions of packages which we lend instead of installing.
const PINS: [&str; 6] = [
    "package-lock.json",
    "pnpm-lock.yaml",
    "yarn.lock",
    "uv.lock",
    "poetry.lock",
    "requirements.txt",
];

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
pub enum Evidence {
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
    pub evidence: Evidence,
    pub runners: Vec<String>,
    pub flipped: Vec<String>,
    pub failing_on_both: Vec<String>,
    /// How many tests passed without the fix and were run with it.
    pub regression_covered: usize,
    pub tests: Vec<Test>,
    pub excerpt: String,
    pub test_files: Vec<String>,
    pub fix_files: Vec<String>,
    pub warnings: Vec<String>,
    pub command: Vec<String>,
    pub setup_command: Vec<String>,
    pub regression_command: Vec<String>,
    pub expect_failure: Option<String>,
    pub cwd: String,
    /// Names only.
    pub env: Vec<String>,
    pub network: bool,
    pub repeat: u32,
    #[ts(type = "'full' | 'partial' | null")]
    pub sandbox: Option<String>,
    pub supplied: Vec<String>,
    pub base_commit: String,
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
            run,
            state,
            request,
            plan,
            redactor,
            git_version,
            audience,
        }: Sources,
        finding: Judgement,
        record: Observations,
    ) -> Self {
        let clean = |text: &str| redactor.redact(text).text.into_owned();
        let clean_all = |texts: &[String]| -> Vec<String> { texts.iter().map(|text| clean(text)).collect() };
        let mut tests = rows(&record);
        tests.iter_mut().for_each(|test| test.name = clean(&test.name));
        let named = |keep: &dyn Fn(&Test) -> bool| -> Vec<String> {
            tests
                .iter()
                .filter(|test| keep(test))
                .map(|test| test.name.clone())
                .collect()
        };
        let is_named = record.tests[BEFORE].as_ref().is_none_or(|seen| seen.is_named);
        let evidence = if is_named { Evidence::Tests } else { Evidence::ExitCode };
        let names = |files: &mut dyn Iterator<Item = &Changed>| files.map(|file| file.name.clone()).collect();
        let warnings = clean_all(&warnings(plan, request, &record, evidence, redactor));
        // It stands in the table, but it is not one test.
        let bare_suite = record.regression[BEFORE]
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
            next_step: finding.advice(!warnings.is_empty()).text(audience),
            advice: Some(finding.advice(!warnings.is_empty())),
            evidence,
            runners: record.runners.iter().map(|&name| name.into()).collect(),
            flipped: named(&|test| test.before == Some(Status::Failed) && test.after == Some(Status::Passed)),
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
fn rows(record: &Observations) -> Vec<Test> {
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

fn warnings(
    plan: &Plan,
    request: &Request,
    record: &Observations,
    evidence: Evidence,
    redactor: &Redactor,
) -> Vec<String> {
    let holds_secret = |file: &&Changed| !redactor.find(file.added_text().as_bytes()).is_empty();
    let mut secrets: Vec<_> = plan
        .files
        .iter()
        .filter(holds_secret)
        .map(|file| file.name.as_str())
        .collect();
    if secrets.is_empty() {
        let is_flagged = |patch: &[u8]| {
            let text_lines = patch
                .split(|&byte| byte == b'\n')
                .filter(|line| matches!(line, [b'+' | b'-' | b' ', ..]));
            !redactor
                .find_in_diff(&text_lines.collect::<Vec<_>>().join(&b'\n'))
                .is_empty()
        };
        secrets.extend(
            PATCHES
                .iter()
                .zip(&plan.patches)
                .filter(|(_, patch)| is_flagged(patch))
                .map(|(&name, _)| name),
        );
    }
    let settings = plan
        .tests()
        .filter(|file| file.role == Role::Settings && !file.is_incidental());
    let settings: Vec<_> = settings.map(|file| &file.name).collect();
    let expected = request
        .expect_failure
        .as_deref()
        .filter(|_| evidence == Evidence::ExitCode);
    let pins_packages =
        |file: &&Changed| request.setup_command.is_empty() && PINS.iter().any(|end| file.name.ends_with(end));
    let notes = [
        (evidence == Evidence::ExitCode)
            .then(|| "This verdict rests on an exit code alone: no runner reported on each test.".into()),
        (!secrets.is_empty()).then(|| {
            format!(
                "The patches are not redacted, and may hold a secret: {}.",
                some_of(secrets)
            )
        }),
        (!settings.is_empty()).then(|| {
            format!(
                "Both sides got these changes, since they decide how the test runs: {}.",
                some_of(settings)
            )
        }),
        record.regression[AFTER]
            .as_ref()
            .filter(|seen| !seen.is_named)
            .map(|_| "The regression command gave only an exit code: no runner reported on each test.".into()),
        shell_operator(&request.command)
            .map(|operator| format!("No shell read the command, so {operator} and what follows were plain arguments.")),
        suspicion::printing(plan, expected).next().map(|file| {
            format!("The fix edits {file}, which holds the expected failure; check that it is not the test.")
        }),
        plan.fixes().find(pins_packages).map(|file| {
            format!(
                "The fix changes {}, but both sides got the packages that are installed now.",
                file.name
            )
        }),
        suspicion::awareness(plan).map(|file| format!("The fix to {file} seems to ask whether it is under test.")),
        (request.network == Some(true)).then(|| "The command declared that it uses the network.".into()),
        (request.repeats() == 1).then(|| "Each side ran once, so a flaky test would go unseen.".into()),
        record
            .enforcement
            .as_ref()
            .filter(|&level| level != "full")
            .map(|_| "The sandbox could not govern every write on this system.".into()),
    ];
    let mut seen = BTreeSet::new();
    let all = record
        .warnings
        .iter()
        .cloned()
        .chain(notes.into_iter().flatten())
        .chain(plan.warnings.iter().cloned());
    all.filter(|warning| seen.insert(warning.clone())).collect()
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
