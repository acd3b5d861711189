//! A folder, the place of its checkpoints, and the operations that only touch records.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use ts_rs::TS;

use super::journal::{Interrupted, Journal};
use super::location::{Known, STORES, store_folder};
use super::lookup::{self, Missing};
use super::record::{Checkpoint, Label, Warning};
use super::settings::Settings;
use super::store::{DATABASE, Lease, Pin, Store};
use super::tree::Tree;
use super::{legacy, prune};
use crate::cancel::Cancel;
use crate::checkpoint::store::Damage;
use crate::error::{Code, Error, Result};
use crate::fs::{RelPath, dsh_home, native_path, real_path, unspell};
use crate::git::Git;

const DEFAULT_SNAPSHOT_DIR: &str = "dsh-checkpoint-rewind";
const PROGRESS_STEP: u64 = 1000;

type Progress = Box<dyn Fn(&str) + Send + Sync>;

/// Holds no open file. Each call takes the workspace's lock, so several processes can share it.
pub struct Workspace {
    pub(super) root: PathBuf,
    pub(super) snapshot_dir: PathBuf,
    /// This workspace's store.
    pub(super) folder: PathBuf,
    /// The store and `$DSH_HOME`, if they lie inside.
    pub(super) protected: Vec<RelPath>,
    pub(super) settings: Settings,
    pub(super) cancel: Cancel,
    /// For the user, if finding the store has changed which one it is.
    pub notice: Option<Warning>,
    progress: Option<Progress>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub root: String,
    pub folder: String,
    pub checkpoints: usize,
    pub used_bytes: u64,
    pub quota_bytes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub interrupted: Option<Interrupted>,
    pub warnings: Vec<Warning>,
}

/// As the plugin's setting: the default if empty, and if relative then under `$DSH_HOME` when that is set.
pub(super) fn resolve_snapshot_dir(configured: Option<&Path>) -> Result<PathBuf> {
    let has_home = env::var_os("DSH_HOME").is_some_and(|home| !home.is_empty());
    real_path(&match configured.filter(|path| !path.as_os_str().is_empty()) {
        None => dsh_home()?.join(DEFAULT_SNAPSHOT_DIR),
        Some(path) if has_home => dsh_home()?.join(path),
        Some(path) => path.into(),
    })
}

/// The roots of all workspaces with a store under `snapshot_dir`, or with records of the old plugin.
pub fn list_workspaces(snapshot_dir: Option<&Path>) -> Result<BTreeSet<String>> {
    let stores = Known::all(&resolve_snapshot_dir(snapshot_dir)?);
    let ours = stores
        .into_iter()
        .filter(|known| !known.is_retired)
        .map(|known| known.root);
    Ok(ours
        .chain(legacy::roots())
        .map(|root| root.display().to_string())
        .collect())
}

impl Workspace {
    /// `root` need not exist. It writes nothing, unless a store has to follow its folder.
    pub fn open(root: &Path, snapshot_dir: Option<&Path>, settings: Settings, cancel: &Cancel) -> Result<Self> {
        let mut workspace = Self::at(root, snapshot_dir, settings, cancel)?;
        workspace.locate_store(false).map(|()| workspace)
    }

    /// With the store that has this path, whichever folder is there now.
    pub fn at(root: &Path, snapshot_dir: Option<&Path>, settings: Settings, cancel: &Cancel) -> Result<Self> {
        cancel.check()?;
        settings.check()?;
        if root.as_os_str().is_empty() {
            return Err(Error::new(
                Code::InvalidArgument,
                "the workspace's root is empty; name a folder",
            ));
        }
        let (root, snapshot_dir) = (real_path(root)?, resolve_snapshot_dir(snapshot_dir)?);
        let private = [
            Some(snapshot_dir.clone()),
            dsh_home().and_then(|home| real_path(&home)).ok(),
        ];
        let protected: Vec<_> = private
            .iter()
            .flatten()
            .filter_map(|path| RelPath::below(&root, path))
            .collect();
        if protected.iter().any(RelPath::is_root) || root.starts_with(snapshot_dir.join(STORES)) {
            let message = format!(
                "{} is the checkpoint store or $DSH_HOME; work in another folder",
                root.display()
            );
            return Err(Error::new(Code::InvalidConfig, message));
        }
        let folder = store_folder(&snapshot_dir, &root);
        Ok(Self {
            root,
            snapshot_dir,
            folder,
            protected,
            settings,
            cancel: cancel.clone(),
            notice: None,
            progress: None,
        })
    }

    /// `show` gets a line of status now and then during long work.
    pub fn with_progress(self, show: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self {
            progress: Some(Box::new(show)),
            ..self
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn snapshot_dir(&self) -> &Path {
        &self.snapshot_dir
    }

    /// Catches a mistyped root. One that was deleted still has checkpoints to restore.
    pub fn check_known(&self) -> Result<()> {
        if self.root.is_dir() || Store::exists(&self.folder) || legacy::roots().contains(&self.root) {
            return Ok(());
        }
        Err(Error::new(
            Code::NotFound,
            format!("the workspace {} is not a folder", self.root.display()),
        ))
    }

    /// Oldest first, the old plugin's included.
    pub fn list(&self, session: Option<&str>) -> Result<Vec<Checkpoint>> {
        let records = self.if_stored(|store| match self.records(Some(store))? {
            none if none.is_empty() => store.check_nothing_was_lost().map(|()| none),
            records => Ok(records),
        })?;
        let mut records = records.map_or_else(|| self.records(None), Ok)?;
        records.retain(|record| session.is_none() || record.label.session_id.as_deref() == session);
        Ok(records)
    }

    /// The one record with this id or prefix.
    pub fn find(&self, id: &str, session: Option<&str>) -> Result<Checkpoint> {
        lookup::with_prefix(self.list(session)?, id).map_err(|cause| self.explain_missing(cause, id))
    }

    pub(super) fn explain_missing(&self, cause: Error, id: &str) -> Error {
        if cause.is::<Missing>()
            && let Some(store) = self.retired_holder_of(id)
        {
            return Missing::Project { id: id.into(), store }.into();
        }
        cause
    }

    /// Sets the given fields, but appends calls. `None` if the record is gone.
    pub fn update(&self, id: &str, fields: Label) -> Result<Option<Checkpoint>> {
        self.amend(id, |_, record| {
            // A further call begins, so the last ones no longer tell how this step ends.
            if fields.calls.is_some() && record.after == record.tree {
                record.after = None;
                record.settled_at_scan = None;
            }
            record.label.update(fields.clone());
            Ok(true)
        })
    }

    /// Changes whenever the store is written to. It takes no lock, so a page can ask often.
    pub fn revision(&self) -> String {
        let written = self
            .folder
            .join(DATABASE)
            .metadata()
            .and_then(|found| Ok((found.len(), found.modified()?)));
        format!("{:?}", written.ok())
    }

    pub fn pin(&self, id: &str) -> Result<Pin> {
        self.with_store(|store| store.pin(&self.find_in(store, id)?.id))
    }

    /// Drops one session's checkpoints, or all, and returns their ids. The old plugin's are only hidden.
    pub fn clear(&self, session: Option<&str>) -> Result<Vec<String>> {
        if !Store::exists(&self.folder) && self.list(session)?.is_empty() {
            return Ok(Vec::new());
        }
        self.with_store(|store| {
            let spared = prune::spared(store)?;
            let mut hidden = legacy::hidden(store)?;
            let mut cleared = self.records(Some(store))?;
            cleared.retain(|record| session.is_none() || record.label.session_id.as_deref() == session);
            cleared.retain(|record| !spared.contains(&record.id));
            for record in &cleared {
                if record.legacy {
                    hidden.insert(record.id.clone());
                } else {
                    store.delete_record(&record.id)?;
                }
            }
            legacy::set_hidden(store, &hidden)?;
            prune::collect_garbage(store)?;
            store.commit()?;
            Ok(cleared.into_iter().map(|record| record.id).collect())
        })
    }

    pub fn status(&self) -> Result<Status> {
        let describe = |store: Option<&Store>| {
            let unlisted = legacy::fault().map(|cause| Warning::new("old checkpoints are not listed", &cause));
            Ok(Status {
                root: self.root.display().to_string(),
                folder: self.folder.display().to_string(),
                checkpoints: self.records(store)?.len(),
                used_bytes: store.map_or(Ok(0), Store::used_bytes)?,
                quota_bytes: prune::Quota::in_force(&self.settings, store)?.max_snapshot_bytes,
                interrupted: store.map_or(Ok(None), Journal::interrupted)?,
                warnings: unlisted
                    .into_iter()
                    .chain(store.map_or(Ok(None), Store::salvage_notice)?)
                    .collect(),
            })
        };
        self.if_stored(|store| describe(Some(store)))?
            .map_or_else(|| describe(None), Ok)
    }

    pub(super) fn with_store<T>(&self, mut work: impl FnMut(&Store) -> Result<T>) -> Result<T> {
        let lease = Lease::acquire(&self.folder, &self.cancel)?;
        let store = Store::open(&lease, &self.root)?;
        match work(&store) {
            // Opening it again rebuilds it.
            Err(damage) if damage.is::<Damage>() && store.check_pages().is_err() => {
                drop(store);
                work(&Store::open(&lease, &self.root)?)
            }
            outcome => outcome,
        }
    }

    /// Like [`Self::with_store`], but creates none.
    pub(super) fn if_stored<T>(&self, work: impl FnMut(&Store) -> Result<T>) -> Result<Option<T>> {
        Store::exists(&self.folder).then(|| self.with_store(work)).transpose()
    }

    /// Saves one of our own records if `edit` says that it changed it. `None` if there is no such record.
    pub(super) fn amend(
        &self,
        id: &str,
        edit: impl Fn(&Store, &mut Checkpoint) -> Result<bool>,
    ) -> Result<Option<Checkpoint>> {
        let amended = self.if_stored(|store| {
            let mut record = match self.find_in(store, id) {
                Ok(record) if !record.legacy => record,
                Err(cause) if !cause.is::<Missing>() => return Err(cause),
                _ => return Ok(None),
            };
            if edit(store, &mut record)? {
                store.put_record(&record)?;
            }
            store.commit().map(|()| Some(record))
        });
        amended.map(Option::flatten)
    }

    pub(super) fn records(&self, store: Option<&Store>) -> Result<Vec<Checkpoint>> {
        let mut records = legacy::records(&self.root);
        if let Some(store) = store {
            let hidden = legacy::hidden(store)?;
            records.retain(|record| !hidden.contains(&record.id));
            records.extend(store.records()?);
        }
        Ok(records)
    }

    pub(super) fn find_in(&self, store: &Store, id: &str) -> Result<Checkpoint> {
        let found = store
            .record(id)?
            .map_or_else(|| lookup::with_prefix(self.records(Some(store))?, id), Ok);
        if found.as_ref().is_err_and(Error::is::<Missing>) {
            store.check_nothing_was_lost()?;
        }
        found
    }

    /// A record's files. The old plugin's are copied into the store's open transaction first.
    pub(super) fn tree_of(&self, store: &Store, record: &Checkpoint) -> Result<Arc<Tree>> {
        record
            .tree
            .map_or_else(|| legacy::import(self, store, record), |tree| store.tree(tree))
    }

    /// Paths that the user selected, absolute or relative to the root. They come back sorted.
    pub(super) fn select(&self, paths: &[String]) -> Result<Vec<RelPath>> {
        if paths.is_empty() {
            return Err(Error::new(
                Code::InvalidArgument,
                "the list of files is empty; name some, or leave it out for all",
            ));
        }
        let inside = |text: &String| {
            let path = RelPath::below(&self.root, &native_path(&unspell(text))).filter(|_| !text.is_empty());
            path.ok_or_else(|| {
                Error::new(
                    Code::InvalidArgument,
                    format!("{text:?} is not a path inside the workspace"),
                )
            })
        };
        let mut chosen = paths.iter().map(inside).collect::<Result<Vec<_>>>()?;
        chosen.sort();
        Ok(chosen)
    }

    pub(super) fn git(&self) -> Git {
        Git::new(&self.settings.git_bin, &self.root, &self.cancel)
    }

    /// `count` has just grown by `step`.
    pub(super) fn report(&self, count: u64, step: u64, what: &str) {
        if count / PROGRESS_STEP > (count - step) / PROGRESS_STEP {
            self.show(&format!("{count} {what}"));
        }
    }

    pub(super) fn show(&self, status: &str) {
        if let Some(show) = &self.progress {
            show(status);
        }
    }
}
