//! One folder: whether its store works, and what a checkpoint of it would hold.

use std::path::Path;

use super::profile::Checkpoints;
use super::{Check, Status, Topic};
use crate::cancel::Cancel;
use crate::checkpoint::{Coverage, Workspace};
use crate::error::{Error, IoContext, Result};
use crate::wording::bytes;

/// `profiles` are those that take checkpoints with these settings.
pub fn check(root: &Path, checkpoints: Checkpoints, profiles: &[String], cancel: &Cancel) -> Vec<Check> {
    let workspace = match Workspace::open(root, Some(&checkpoints.snapshot_dir), checkpoints.settings, cancel) {
        Ok(workspace) => workspace,
        Err(cause) => return vec![unprotected(cause)],
    };
    let store = check_store(&workspace).unwrap_or_else(unusable);
    let has_store = store.status != Status::Fail;
    let mut checks = vec![store];
    match workspace.coverage() {
        Ok(coverage) => {
            checks.push(protection(workspace.root(), &coverage, profiles, has_store));
            checks.extend(left_out(coverage));
        }
        Err(cause) => checks.push(unprotected(cause)),
    }
    checks
}

fn unprotected(cause: Error) -> Check {
    let advice = "Start DSH in the project's own folder, or change the settings of the row checkpoint-rewind.";
    Topic::Folder.fail(format!("this folder cannot be protected: {cause}"), advice)
}

fn unusable(cause: Error) -> Check {
    let advice = "Do as that says, or set snapshotDir to a folder that you can write in.";
    Topic::Store.fail(format!("the store cannot be used: {cause}"), advice)
}

fn check_store(workspace: &Workspace) -> Result<Check> {
    let status = workspace.status()?;
    let folder = Path::new(&status.folder);
    let existing = folder.ancestors().find(|above| above.exists()).unwrap_or(folder);
    tempfile::tempfile_in(existing).at("write in", existing)?;
    if status.interrupted.is_some() {
        let advice = "Run \"retake checkpoint recover finish\", or \"retake checkpoint recover undo\".";
        return Ok(Topic::Store.fail(
            "a restore was interrupted, so the files are a mix of two states",
            advice,
        ));
    }
    if !workspace.verify()?.ok {
        let advice =
            "\"retake checkpoint verify\" names what is lost, and \"retake checkpoint create\" repairs the rest.";
        return Ok(Topic::Store.fail(format!("the store {} is damaged", status.folder), advice));
    }
    let (used, quota) = (bytes(status.used_bytes), bytes(status.quota_bytes));
    Ok(Topic::Store.ok(format!(
        "the store holds {} checkpoint(s) in {used} of {quota}: {}",
        status.checkpoints, status.folder
    )))
}

fn protection(root: &Path, coverage: &Coverage, profiles: &[String], has_store: bool) -> Check {
    let (root, size) = (
        root.display(),
        format!("{} file(s), {}", coverage.files, bytes(coverage.bytes)),
    );
    if profiles.is_empty() || !has_store {
        let cause = if has_store {
            "no profile takes checkpoints"
        } else {
            "its store is not in order"
        };
        return Topic::Folder.fail(
            format!("{root} is not protected, since {cause} ({size})"),
            "Mend the failures above.",
        );
    }
    Topic::Folder.ok(format!("{root} is protected in {} ({size})", profiles.join(", ")))
}

fn left_out(Coverage { mut skipped, .. }: Coverage) -> Option<Check> {
    // What a rule left out is expected, and must not crowd out the rest.
    skipped.sort_by_key(|skipped| skipped.reason.is_rule());
    let items: Vec<_> = skipped.iter().map(ToString::to_string).collect();
    if items.is_empty() {
        return None;
    }
    Some(Check {
        items,
        ..Topic::Folder.note("left out, so a rewind cannot bring these back")
    })
}
