//! One profile of the host: whether it has the bundle, accepts it and loads its rows.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use serde_json::Value;
use ts_rs::TS;

use super::host::Host;
use super::{Check, Topic};
use crate::checkpoint::Settings;
use crate::error::Result;
use crate::fs::dsh_home;

const PACKAGE: &str = "dsh-retake";
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What the probe row saw inside the host.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct Probed {
    rows: Vec<Row>,
    /// Of every row, the host's own too.
    ids: Vec<String>,
    /// Settings that load, but cannot be what the user meant.
    mistakes: Vec<String>,
    /// Absent unless checkpoints are on.
    checkpoints: Option<Checkpoints>,
    sandbox: Sandbox,
}

#[derive(Deserialize, TS)]
#[ts(rename = "ProbedRow")]
struct Row {
    id: String,
    #[serde(flatten)]
    state: RowState,
}

#[derive(Deserialize, PartialEq, TS)]
#[serde(tag = "state", rename_all = "lowercase")]
enum RowState {
    Loaded,
    Disabled,
    Failed { cause: String },
}

#[derive(Deserialize, TS)]
#[serde(tag = "state", rename_all = "kebab-case")]
#[ts(rename = "SandboxState")]
enum Sandbox {
    Confines,
    Unconfined,
    ReadOnly,
    Unavailable { cause: String },
}

/// The settings under which a profile takes checkpoints.
#[derive(Default, Deserialize, PartialEq, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ProbedCheckpoints")]
pub struct Checkpoints {
    pub snapshot_dir: PathBuf,
    pub settings: Settings,
}

fn profiles_folder() -> Result<PathBuf> {
    Ok(dsh_home()?.join("profiles"))
}

pub fn names(chosen: &[String]) -> Result<Vec<String>> {
    if !chosen.is_empty() {
        return Ok(chosen.to_vec());
    }
    let entries = fs::read_dir(profiles_folder()?).into_iter().flatten().flatten();
    let profiles = entries.filter(|entry| entry.path().join("package.json").is_file());
    let mut names: Vec<String> = profiles
        .filter_map(|entry| entry.file_name().into_string().ok())
        .collect();
    names.sort();
    Ok(names)
}

pub fn none_found(host: &Host) -> Result<Check> {
    let finding = format!(
        "DSH {} has no profile in {}",
        host.version,
        profiles_folder()?.display()
    );
    Ok(Topic::Bundle.fail(
        finding,
        format!(
            "Set DSH_HOME as you do for dsh, or run: {}",
            install_command(host, "web")
        ),
    ))
}

fn install_command(host: &Host, profile: &str) -> String {
    format!(
        "{} plugin --profile {profile} add PATH/TO/{PACKAGE}-{VERSION}.tgz",
        host.command()
    )
}

fn manifest_in(folder: &Path) -> Value {
    let bytes = fs::read(folder.join("package.json")).unwrap_or_default();
    serde_json::from_slice(&bytes).unwrap_or_default()
}

pub fn check(host: &Host, name: &str) -> Result<(Vec<Check>, Option<Checkpoints>)> {
    let folder = profiles_folder()?.join(name);
    let install = install_command(host, name);
    let mut checks = vec![Topic::Host.ok(format!("DSH {}", host.version))];
    if !folder.is_dir() {
        let advice = format!("Check the spelling, or make it with: {install}");
        checks.push(Topic::Bundle.fail(
            format!("there is no such profile in {}", profiles_folder()?.display()),
            advice,
        ));
        return Ok((checks, None));
    }
    let manifest = manifest_in(&folder);
    if !manifest["dsh"]["profile"]["bundles"]
        .as_array()
        .is_some_and(|bundles| bundles.contains(&PACKAGE.into()))
    {
        let finding = format!("{PACKAGE} is not among its bundles, so nothing is checkpointed");
        checks.push(Topic::Bundle.fail(finding, format!("Run: {install}")));
        return Ok((checks, None));
    }
    let installed = manifest_in(&folder.join("node_modules").join(PACKAGE));
    let bundle = format!(
        "{PACKAGE} {}",
        installed["version"].as_str().unwrap_or("(not installed)")
    );

    let patch_files = [folder.join("cordis.patch.yml"), dsh_home()?.join("cordis.patch.yml")];
    let patches = format!("{} or {}", patch_files[0].display(), patch_files[1].display());
    let (probed, printed) = host.probe::<Probed>(name)?;
    let Some(Probed {
        rows,
        ids,
        mut mistakes,
        checkpoints,
        sandbox,
    }) = probed
    else {
        let advice = format!("Correct or disable what it names, in {patches}. If it names {PACKAGE}, run: {install}");
        checks.push(Topic::Rows.fail(format!("the profile does not boot: {}", printed.cause()), advice));
        return Ok((checks, None));
    };
    if rows.is_empty() {
        let cause = printed.line_with(PACKAGE).unwrap_or("it gave no reason");
        let advice = format!("Install a release of {PACKAGE} that fits this host: {install}");
        checks.push(Topic::Bundle.fail(
            format!("the host skips {bundle}, so nothing is checkpointed: {cause}"),
            advice,
        ));
        return Ok((checks, None));
    }
    checks.push(Topic::Bundle.ok(format!("the host accepts {bundle}")));
    if installed["version"] != VERSION {
        let advice =
            format!("Recording and replaying need the two to agree. Update the retake command, or run: {install}");
        checks.push(Topic::Bundle.fail(format!("this retake command is {VERSION}"), advice));
    }
    checks.extend(check_rows(&rows, checkpoints.is_some(), &patches, &install));
    mistakes.extend(patch_files.iter().flat_map(|file| misspelled_ids(file, &ids)));
    checks.extend(
        mistakes
            .into_iter()
            .map(|mistake| Topic::Rows.fail(mistake, format!("Correct it in {patches}."))),
    );
    checks.push(check_sandbox(sandbox));
    Ok((checks, checkpoints))
}

/// The host silently ignores a patch for an unknown row, so a misspelled id would go unnoticed.
fn misspelled_ids(patch_file: &Path, known: &[String]) -> Vec<String> {
    static LIKE_OURS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"#.*|\bid"?: *["']?((?:checkpoint|retake|dsh-retake|subagent-cas)[\w-]*)"#)
            .expect("a valid pattern")
    });
    let text = fs::read_to_string(patch_file).unwrap_or_default();
    let named = LIKE_OURS
        .captures_iter(&text)
        .filter_map(|found| Some(found.get(1)?.as_str().to_owned()));
    named
        .filter(|id| !known.contains(id))
        .map(|id| format!("a patch names the row {id}, which does not exist"))
        .collect()
}

fn check_rows(rows: &[Row], takes_checkpoints: bool, patches: &str, install: &str) -> Vec<Check> {
    let ids_in = |state: RowState| {
        let ids: Vec<_> = rows
            .iter()
            .filter(|row| row.state == state)
            .map(|row| row.id.as_str())
            .collect();
        (!ids.is_empty()).then(|| ids.join(", "))
    };
    let mut checks = Vec::new();
    if let Some(ids) = ids_in(RowState::Loaded) {
        checks.push(Topic::Rows.ok(format!("rows that load: {ids}")));
    }
    if let Some(ids) = ids_in(RowState::Disabled) {
        checks.push(Topic::Rows.note(format!("rows that are disabled: {ids}")));
    }
    let mut rewind_row_failed = false;
    for row in rows {
        if let RowState::Failed { cause } = &row.state {
            let advice = format!("Correct its config in {patches}. If that is not the cause, run: {install}");
            checks.push(Topic::Rows.fail(format!("the row {} does not load: {cause}", row.id), advice));
            rewind_row_failed |= row.id == "checkpoint-rewind";
        }
    }
    if !takes_checkpoints && !rewind_row_failed {
        let advice = format!("Take \"enabled: false\" or \"disabled\" out of the row checkpoint-rewind, in {patches}.");
        checks.push(Topic::Rows.fail("checkpoints are turned off", advice));
    }
    checks
}

fn check_sandbox(sandbox: Sandbox) -> Check {
    match sandbox {
        Sandbox::Confines => Topic::Sandbox.ok("the sandbox confines proofs and bisections"),
        Sandbox::Unconfined => {
            Topic::Sandbox.note("the permission mode is danger-full-access, so no command is confined")
        }
        Sandbox::ReadOnly => {
            Topic::Sandbox.note("the permission mode is read-only, in which proofs and bisections refuse")
        }
        Sandbox::Unavailable { cause } => Topic::Sandbox.fail(
            format!("there is no working sandbox, so the agent can neither prove nor bisect: {cause}"),
            "On Linux, install bubblewrap so that bwrap is on PATH, and allow user namespaces.",
        ),
    }
}
