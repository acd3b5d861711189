//! Removes a run's worktrees and working files, and nothing that is not provably ours. Its evidence stays.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::store::{ProofLocation, ProofStore, Run, RunStatus};
use super::trees_folder;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::fs::real_path;
use crate::git::{Listed, listed_worktrees};
use crate::scratch::{discard, remove_tree};
use crate::terminal;

#[derive(Debug, Default, Serialize)]
pub struct Cleaned {
    /// Worktrees and working folders.
    pub removed: Vec<String>,
    pub kept: Vec<Kept>,
}

#[derive(Debug, Serialize)]
pub struct Kept {
    pub path: String,
    pub reason: String,
}

impl Cleaned {
    fn keep(&mut self, path: &Path, reason: impl Into<String>) {
        self.kept.push(Kept {
            path: path.display().to_string(),
            reason: reason.into(),
        });
    }

    pub fn describe(&self) -> String {
        let removed = self.removed.iter().map(|path| format!("Removed {path}"));
        let kept = self
            .kept
            .iter()
            .map(|kept| format!("Kept {}: {}", kept.path, kept.reason));
        let lines: Vec<_> = removed
            .chain(kept)
            .map(|line| terminal::escape(&line).into_owned())
            .collect();
        if lines.is_empty() {
            "Nothing was left to remove.".into()
        } else {
            lines.join("\n")
        }
    }
}

/// Tidies one run, or every run of this repository.
pub fn cleanup(place: &ProofLocation, run_id: Option<&str>, cancel: &Cancel) -> Result<Cleaned> {
    let store = ProofStore::open(place, cancel)?;
    let runs = run_id.map_or_else(|| Ok(store.runs()), |id| store.run(id).map(|run| vec![run]))?;
    let _lock = store.lock(run_id.unwrap_or("cleanup"), &|_| {}, cancel)?;
    let mut cleaned = Cleaned::default();
    for run in runs {
        cancel.check()?;
        recover(&store, &run, &mut cleaned)?;
    }
    if run_id.is_none() && store.cache().exists() {
        remove_tree(&store.cache())?;
        cleaned.removed.push(store.cache().display().to_string());
    }
    Ok(cleaned)
}

/// Tidies after a run that is over, however it ended. The caller holds the lock.
pub fn recover(store: &ProofStore, run: &Run, cleaned: &mut Cleaned) -> Result<()> {
    let state = run.load().ok();
    let is_listed = || {
        listed_worktrees(&store.repository)
            .iter()
            .any(|listed| listed.path.starts_with(&run.folder) || listed.owner.as_ref() == Some(&run.id))
    };
    // Another repository's run may be under way, under another lock.
    if !state.as_ref().map_or_else(is_listed, |state| store.owns(state)) {
        return Ok(());
    }
    remove_work(store, run, cleaned);
    let Some(mut state) = state.filter(|state| state.status == RunStatus::Running) else {
        return Ok(());
    };
    state.status = RunStatus::Interrupted;
    run.save(&mut state)
}

pub fn remove_work(store: &ProofStore, run: &Run, cleaned: &mut Cleaned) {
    let recorded = run.load().ok().and_then(|state| state.trees_folder).map(PathBuf::from);
    // A state that is damaged records nothing, but git may still list the worktrees.
    let listed = listed_worktrees(&store.repository)
        .into_iter()
        .filter(|listed| recorded.is_none() && listed.owner.as_ref() == Some(&run.id));
    let folders: BTreeSet<_> = listed
        .filter_map(|listed| Some(listed.path.ancestors().nth(2)?.to_owned()))
        .chain(recorded.clone())
        .collect();
    let kept_before = cleaned.kept.len();
    for folder in folders {
        let is_recorded = Some(&folder) == recorded.as_ref();
        // The system empties its temporary folders, and git's records then remain.
        if trees_folder::belongs_to(&folder, run) || (is_recorded && fs::symlink_metadata(&folder).is_err()) {
            remove_folder(store, run, folder, cleaned);
        } else if is_recorded && run.work().exists() {
            cleaned.keep(&folder, "its marker does not name this run");
        }
    }
    // While this is there, the next run tries again.
    if cleaned.kept.len() == kept_before {
        remove_folder(store, run, run.work(), cleaned);
    }
}

fn remove_folder(store: &ProofStore, run: &Run, work: PathBuf, cleaned: &mut Cleaned) {
    if real_path(&work).ok().as_ref() != Some(&work) {
        return cleaned.keep(&work, "it is a link, which leads out of the run's folder");
    }
    let listed = listed_worktrees(&store.repository)
        .into_iter()
        .filter(|listed| listed.path.starts_with(&work));
    let (ours, others): (Vec<_>, Vec<_>) = listed.partition(|listed| listed.owner.as_ref() == Some(&run.id));
    let kept_before = cleaned.kept.len();
    others
        .iter()
        .for_each(|listed| cleaned.keep(&listed.path, "its marker does not name this run"));

    let (shared, ours): (Vec<_>, Vec<_>) = ours.into_iter().partition(|listed| {
        listed
            .path
            .parent()
            .is_none_or(|root| root == work || others.iter().any(|other| other.path.starts_with(root)))
    });
    shared
        .iter()
        .for_each(|listed| cleaned.keep(&listed.path, "its folder is not ours alone"));
    let outcomes: Vec<_> = std::thread::scope(|scope| {
        let removals: Vec<_> = ours
            .iter()
            .map(|listed| scope.spawn(|| remove_worktree(listed)))
            .collect();
        removals
            .into_iter()
            .map(|removal| removal.join().expect("removing does not panic"))
            .collect()
    });
    for (listed, outcome) in ours.iter().zip(outcomes) {
        match outcome {
            Ok(()) => cleaned.removed.push(listed.path.display().to_string()),
            Err(error) => cleaned.keep(&listed.path, error.message),
        }
    }
    if !ours.is_empty() || work.exists() {
        // As git does once the last one has gone, but not when it fails to add the first.
        let _ = fs::remove_dir(store.repository.common_dir.join("worktrees"));
    }
    if cleaned.kept.len() > kept_before || !work.exists() {
        return;
    }
    let children = |folder: &Path| {
        fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
            .map(|entry| entry.path())
    };
    let mut folders = children(&work).flat_map(|root| children(&root).chain([root.clone()]).collect::<Vec<_>>());
    if let Some(unlisted) = folders.find(|folder| folder.join(".git").exists()) {
        return cleaned.keep(&unlisted, "git does not list it as a worktree of this repository");
    }
    match remove_tree(&work) {
        Ok(()) => cleaned.removed.push(work.display().to_string()),
        Err(error) => cleaned.keep(&work, error.message),
    }
}

fn remove_worktree(listed: &Listed) -> Result<()> {
    listed.path.parent().map_or(Ok(()), discard)?;
    remove_tree(&listed.git_dir)
}
