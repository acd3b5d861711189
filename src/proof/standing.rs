//! What a session shows and demands: the proofs that its agent asked for, and whether the checkout has one.

use std::path::Path;

use serde::Serialize;
use ts_rs::TS;

use super::markdown;
use super::plan::checkout_tree;
use super::split::is_test;
use super::store::{ProofLocation, ProofStore, RunStatus, root_of, runs_in};
use super::verdict::{Reason, Verdict};
use crate::cancel::Cancel;
use crate::ecosystem::language_of;
use crate::error::{IoContext, Result};
use crate::git::Objects;
use crate::json::Digest;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Standing {
    /// A digest of the checkout's source files, without its tests.
    source: String,
    /// A run has proven exactly the files that are there now.
    is_proven: bool,
}

pub fn standing(place: &ProofLocation, cancel: &Cancel) -> Result<Standing> {
    let store = ProofStore::open(place, cancel)?;
    let scratch = tempfile::tempdir().at("write in", std::env::temp_dir())?;
    let objects = Objects::create(&store.repository, scratch.path())?;
    let tree = checkout_tree(&store.repository, &objects, &store.repository.commit("HEAD")?)?.tree;
    let mut source = String::new();
    for (path, entry) in objects.entries(&tree)? {
        let name = String::from_utf8_lossy(&path);
        if language_of(&name).is_some() && !is_test(&name, "") {
            source.extend([&*name, "\0", &entry.id, "\0"]);
        }
    }
    let is_proven = store
        .finished()
        .any(|(_, state)| state.trees.after == tree && state.verdict == Some(Verdict::Proven));
    Ok(Standing {
        source: Digest::of(source).to_string(),
        is_proven,
    })
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SessionProof {
    turn: u32,
    verdict: Verdict,
    reason: Option<Reason>,
    detail: String,
    flipped: Vec<String>,
    unchecked: Vec<String>,
    /// `report.md`.
    report: String,
}

/// Oldest first. One that fails its hashes is left out.
pub fn proofs_of(store_dir: Option<&Path>, session_id: &str) -> Result<Vec<SessionProof>> {
    let mut found = Vec::new();
    for run in runs_in(&root_of(store_dir)?) {
        let Some(state) = run.load().ok().filter(|state| state.status == RunStatus::Finished) else {
            continue;
        };
        let Some(asked_in) = state
            .asked_in
            .as_ref()
            .filter(|asked_in| asked_in.session_id == session_id)
        else {
            continue;
        };
        found.extend(run.report(&state).ok().map(|report| (asked_in.turn, report)));
    }
    found.sort_by(|(_, one), (_, other)| one.finished_at.cmp(&other.finished_at));
    let proof = |(turn, report): (u32, super::Report)| SessionProof {
        turn,
        report: markdown::render(&report),
        verdict: report.verdict,
        reason: report.reason,
        detail: report.detail,
        flipped: report.flipped,
        unchecked: report.unchecked,
    };
    Ok(found.into_iter().map(proof).collect())
}
