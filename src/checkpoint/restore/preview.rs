//! What a restore would do.

use std::collections::BTreeSet;

use serde::Serialize;
use ts_rs::TS;

use super::plan::Outline;
use super::revert::Reversal;
use super::{RestoreEnds, Selection};
use crate::checkpoint::Workspace;
use crate::checkpoint::journal::{Interrupted, Journal};
use crate::checkpoint::store::Store;
use crate::checkpoint::tree::SkipReason;
use crate::ecosystem;
use crate::error::Result;
use crate::fs::{Holder, RelPath};
use crate::git::GitHead;
use crate::wording::shell_word;

#[derive(Debug, Serialize, TS)]
pub struct InUse {
    pub path: RelPath,
    #[serde(flatten)]
    pub holder: Holder,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Preview {
    pub id: String,
    #[serde(flatten)]
    pub outline: Outline,
    /// Files to be written or moved that hold a change by anyone but the agent.
    pub outside: Vec<RelPath>,
    /// Those of `kept` that the agent made, which `moveNew` would move aside.
    pub made_by_agent: Vec<RelPath>,
    #[serde(flatten)]
    pub consequences: Consequences,
    /// Present for an undo, a redo or a revert.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub reversal: Option<Reversal>,
    /// Files that a running program has open: those to be written or moved, and databases that therefore stay.
    pub in_use: Vec<InUse>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub interrupted: Option<Interrupted>,
}

/// What a restore leaves for the user to do.
#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Consequences {
    /// Present if git has moved since the checkpoint. A restore never moves it back.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub git_moved: Option<GitMove>,
    /// Lock files that change, so that the installed packages no longer match them.
    pub lock_files: Vec<LockFile>,
}

#[derive(Debug, Serialize, TS)]
pub struct GitMove {
    pub then: GitHead,
    pub now: GitHead,
    /// The git command that goes back. Absent if there was no commit then.
    pub command: Option<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct LockFile {
    pub path: RelPath,
    pub install: &'static str,
}

impl Workspace {
    /// Changes neither the workspace nor the store.
    pub fn preview(&self, id: &str, selection: &Selection) -> Result<Preview> {
        self.with_store(|store| self.preview_of(store, &RestoreEnds::take(self, store, id, selection, None)?, None))
    }

    pub(super) fn preview_of(&self, store: &Store, ends: &RestoreEnds, reversal: Option<Reversal>) -> Result<Preview> {
        let (_, outline) = ends.plan(self, store)?;
        let outside: BTreeSet<_> = outline
            .affected()
            .filter(|path| ends.blame.others.contains(*path))
            .cloned()
            .collect();
        let staying = outline
            .skipped
            .iter()
            .filter(|it| it.reason == SkipReason::InUse)
            .map(|it| &it.path);
        let held_open = |path: &RelPath| {
            Some(InUse {
                path: path.clone(),
                holder: ends.holder_of(self, path)?.clone(),
            })
        };
        Ok(Preview {
            id: ends.record.id.clone(),
            outside: outside.into_iter().collect(),
            made_by_agent: ends.made_by_agent(&outline.kept),
            consequences: ends.consequences(self, &outline),
            in_use: outline.affected().chain(staying).filter_map(held_open).collect(),
            interrupted: Journal::interrupted(store)?,
            outline,
            reversal,
        })
    }
}

impl Outline {
    fn affected(&self) -> impl Iterator<Item = &RelPath> {
        self.changes.iter().map(|change| &change.path).chain(&self.set_aside)
    }
}

impl RestoreEnds {
    pub(super) fn made_by_agent(&self, kept: &[RelPath]) -> Vec<RelPath> {
        kept.iter()
            .filter(|path| self.blame.created.contains(*path))
            .cloned()
            .collect()
    }

    pub(super) fn consequences(&self, workspace: &Workspace, outline: &Outline) -> Consequences {
        let moved = self
            .record
            .git
            .clone()
            .zip(workspace.git_head())
            .filter(|(then, now)| then != now);
        let lock_file = |path: &RelPath| {
            Some(LockFile {
                path: path.clone(),
                install: ecosystem::install_command(path.split().1)?,
            })
        };
        Consequences {
            git_moved: moved.map(|(then, now)| GitMove {
                command: command_back(&then, &now),
                then,
                now,
            }),
            lock_files: outline.affected().filter_map(lock_file).collect(),
        }
    }
}

/// Neither command discards a change to the files.
fn command_back(then: &GitHead, now: &GitHead) -> Option<String> {
    let commit = then.commit.as_deref().map(|commit| &commit[..commit.len().min(12)]);
    Some(match &then.branch {
        Some(branch) if then.branch != now.branch => format!("git switch {}", shell_word(branch)),
        Some(_) => format!("git reset {}", commit?),
        None => format!("git switch --detach {}", commit?),
    })
}
