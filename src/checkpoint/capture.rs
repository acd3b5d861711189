//! Takes checkpoints, and adds to them what is learned later.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::journal::{Interrupted, Journal};
use super::location::is_vacant;
use super::prune::{Pruned, Pruner, Quota};
use super::record::{Checkpoint, Kind, Label, Warning};
use super::scan::{self, Look, Memory, Outline, Reach, Scanned};
use super::settings::Provider;
use super::store::{Lease, Pin, Store};
use super::tree::{ObjectId, Skipped, Tree};
use super::{Workspace, git_commit};
use crate::checkpoint::store::Damage;
use crate::error::{Code, Error, IoContext, Result};
use crate::fs::{Folder, RelPath};
use crate::git::GitHead;

#[derive(Debug, Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct CaptureRequest {
    pub label: Label,
    /// Paths that a write tool is about to change. No rule hides them, now or later.
    pub paths: Vec<String>,
    /// Sessions whose first and newest checkpoints survive the byte quota.
    pub live_sessions: Vec<String>,
}

impl CaptureRequest {
    /// The states that people return to rely on no watcher.
    fn with_thoroughness(&self, look: Look) -> Look {
        let is_thorough = match self.label.kind {
            None | Some(Kind::Manual | Kind::Guard) => true,
            Some(Kind::Auto) => self.label.step.is_none_or(|step| step == 1),
            Some(_) => false,
        };
        Look { is_thorough, ..look }
    }
}

#[derive(Debug, Serialize, TS)]
pub struct Captured {
    #[serde(flatten)]
    pub record: Checkpoint,
    pub skipped: Vec<Skipped>,
    /// Those of `skipped` that their owner would want to know about.
    pub unprotected: Vec<Skipped>,
    /// The files equal those of this session's previous checkpoint.
    pub unchanged: bool,
    /// That previous record was reused.
    pub merged: bool,
    pub pruned: Vec<Pruned>,
    pub warnings: Vec<Warning>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub interrupted: Option<Interrupted>,
}

/// A tree that stays in the store for as long as this value lives.
#[derive(Debug)]
pub struct PinnedTree {
    pub tree: ObjectId,
    _pin: Pin,
}

impl Workspace {
    /// Call before a capture. One that is its session's first here begins new work, even in an empty folder.
    pub fn prepare_capture(&mut self, session: Option<&str>) -> Result<()> {
        let begins = is_vacant(&self.root) && (session.is_none() || self.list(session)?.is_empty());
        self.locate_store(begins)
    }

    /// Complete or not at all. A damaged store is mended, with a warning. Only a running host has a `look`, and must
    /// [release](Self::release_watches) what that holds.
    pub fn capture(&self, request: &CaptureRequest, look: Option<Look>) -> Result<Captured> {
        Folder::open(&self.root).at("open the workspace", &self.root)?;
        // A write tool may name anything, and still needs its checkpoint.
        if request.label.kind != Some(Kind::Mutation)
            && let Some(path) = request.paths.iter().find(|path| self.file_at(path).is_none())
        {
            let advice = "name each file, or take its folder out of excludeGlobs and the ignore rules";
            return Err(Error::new(
                Code::InvalidArgument,
                format!("paths: {path:?} is not a file of the workspace; {advice}"),
            ));
        }
        let lease = Lease::acquire(&self.folder, &self.cancel)?;
        let attempt = || {
            self.capture_in(
                &Store::open(&lease, &self.root)?,
                request,
                look.map(|look| request.with_thoroughness(look)),
            )
        };
        let mut captured = match attempt() {
            // The damage has put the store under suspicion, so the next attempt mends it.
            Err(damage) if damage.is::<Damage>() => attempt()?,
            outcome => outcome?,
        };
        self.claim_root()?;
        captured.warnings.extend(self.notice.clone());
        Ok(captured)
    }

    fn capture_in(&self, store: &Store, request: &CaptureRequest, look: Option<Look>) -> Result<Captured> {
        store.check_writable()?;
        let provider = if request.label.kind == Some(Kind::Guard) {
            Provider::Copy
        } else {
            self.settings.provider
        };
        let reference = (provider == Provider::Git)
            .then(|| git_commit::create(self))
            .transpose()?;
        self.name_paths(store, &request.paths)?;
        let Outline { tree, mut warnings } = self.outline(store, look)?;
        warnings.extend(store.take_salvage_notice()?);
        let mut record = Checkpoint {
            provider,
            reference,
            git: self.git_head(),
            taken_at_scan: Some(store.next_scan_number()?),
            ..Checkpoint::new(request.label.clone()).holding(&tree, store.added_bytes())
        };

        let previous = store
            .newest_record(record.label.session_id.as_deref())?
            .filter(|previous| previous.tree == record.tree);
        let unchanged = previous.is_some();
        let mut merged = true;
        match previous {
            Some(previous) if previous.makes_needless(&record) => record = previous,
            Some(previous) if previous.can_absorb(&record) => {
                store.lift_record(&previous.id)?;
                record = previous.absorb(record);
            }
            _ => merged = false,
        }
        store.put_record(&record)?;

        let quota = Quota::in_force(&self.settings, Some(store))?;
        quota.remember(store)?;
        // A capture that adds no state has nothing to make room for.
        let mut pruner = (!unchanged)
            .then(|| Pruner::new(store, quota, &request.live_sessions, [&record.id]))
            .transpose()?;
        if let Some(pruner) = &mut pruner {
            pruner.trim_session(record.label.session_id.as_deref())?;
        }
        let interrupted = Journal::interrupted(store)?;
        store.commit_scan(&self.cancel)?;

        let pruned = pruner
            .map(|pruner| pruner.finish_quietly(&mut warnings))
            .unwrap_or_default();
        let skipped = tree.skipped(&RelPath::default());
        let unprotected = skipped
            .iter()
            .filter(|skipped| skipped.may_be_of_value())
            .cloned()
            .collect();
        Ok(Captured {
            record,
            skipped,
            unprotected,
            unchanged,
            merged,
            pruned,
            warnings,
            interrupted,
        })
    }

    pub(super) fn git_head(&self) -> Option<GitHead> {
        GitHead::of(&self.root, || self.git())
    }

    /// Stores the workspace as it is now, without making a checkpoint of it.
    pub fn pin_workspace(&self) -> Result<PinnedTree> {
        self.with_store(|store| pin_tree(store, self.scan(store, None)?.tree.digest))
    }

    /// The files of any checkpoint, the old plugin's included.
    pub fn pin_checkpoint(&self, id: &str) -> Result<PinnedTree> {
        self.with_store(|store| {
            let record = self.find_in(store, id)?;
            pin_tree(
                store,
                record
                    .tree
                    .map_or_else(|| self.tree_of(store, &record).map(|tree| tree.digest), Ok)?,
            )
        })
    }

    /// Whether the host's next look will walk the whole of a large workspace.
    pub fn is_scan_slow(&self) -> bool {
        Memory::is_scan_slow(self)
    }

    pub fn release_watches(&self) {
        Memory::release(self);
    }

    pub(super) fn outline(&self, store: &Store, look: Option<Look>) -> Result<Outline> {
        let leftover = Journal::read(store)?.map(|journal| journal.temp_name.into_bytes());
        let reach = Reach {
            leftover: leftover.as_deref(),
            ..Reach::default()
        };
        match look {
            Some(look) => Memory::scan(self, store, reach, look),
            None => scan::store_files_in_outline(self, store, reach),
        }
    }

    /// No rule hides a path that `target` holds.
    pub(super) fn scan(&self, store: &Store, target: Option<&Tree>) -> Result<Scanned> {
        let leftover = Journal::read(store)?.map(|journal| journal.temp_name.into_bytes());
        scan::store_files(
            self,
            store,
            Reach {
                target,
                leftover: leftover.as_deref(),
                ..Reach::default()
            },
        )
    }
}

fn pin_tree(store: &Store, tree: ObjectId) -> Result<PinnedTree> {
    store.commit()?;
    Ok(PinnedTree {
        tree,
        _pin: store.pin(&tree.to_string())?,
    })
}
