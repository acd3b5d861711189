//! Puts a checkpoint's files back: ends, plan, check, commit the guard and the journal, then write.

mod apply;
mod aside;
mod check;
mod checkouts;
mod databases;

mod ends;
mod failure;
mod plan;
mod preview;

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::apply::Writer;
use self::aside::Aside;
pub use self::aside::digest_of;
use self::check::Preflight;
use self::ends::RestoreEnds;
pub use self::failure::RestoreFailure;
pub use self::plan::Action;
use self::plan::{Outline, Steps};
pub use self::preview::Preview;
use super::prune::{Pruned, Pruner, Quota};
use super::record::{Checkpoint, Kind, Label, Warning};
use super::store::Store;
use super::tree::{SkipReason, Skipped};
use super::{Workspace, unique_name};
use crate::checkpoint::journal::{Interrupted, Journal};
use crate::error::{Code, Error, IoContext, Result};
use crate::fs::{Folder, RelPath};
use crate::wording::some_of;

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Selection {
    /// Only these files or folders.
    pub files: Option<Vec<String>>,
    /// Move obstacles and newer files aside.
    pub exact: bool,
    /// Leave alone what the store has lost, instead of restoring nothing.
    #[serde(skip)]
    pub skip_damaged: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Guard {
    #[default]
    Require,
    /// Go on without the files in [`GuardOptions::unprotected`].
    Warn,
    Off,
}

#[derive(Debug, Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct GuardOptions {
    pub guard: Guard,
    pub unprotected: Vec<RelPath>,
    pub label: Label,
    pub live_sessions: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Recovery {
    Finish,
    Undo,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Restored {
    pub id: String,
    pub restored: usize,
    pub paths: Vec<RelPath>,
    pub kept: Vec<RelPath>,
    pub guard: Option<String>,
    pub set_aside: Vec<RelPath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub set_aside_dir: Option<String>,
    pub skipped: Vec<Skipped>,
    pub gone: Vec<Skipped>,
    pub pruned: Vec<Pruned>,
    pub warnings: Vec<Warning>,
}

impl Workspace {
    /// An error with `interrupted` in its details came after the first write; any other has changed no file.
    pub fn restore(&self, id: &str, selection: &Selection, options: &GuardOptions) -> Result<Restored> {
        self.with_store(|store| {
            store.make_durable()?;
            self.carry_out(
                store,
                RestoreEnds::take(self, store, id, selection, None)?,
                selection,
                options,
                false,
            )
        })
    }

    /// Ends the interrupted restore, under a guard of its own.
    pub fn recover(&self, how: Recovery, options: &GuardOptions) -> Result<Restored> {
        let none = || {
            Error::new(
                Code::NotFound,
                "no restore of this workspace was interrupted; to undo one that ended, restore its guard",
            )
        };
        let recovered = self.if_stored(|store| {
            store.make_durable()?;
            let Journal { restore, files, .. } = Journal::read(store)?.ok_or_else(none)?;
            let selection = Selection {
                files,
                exact: restore.exact || how == Recovery::Undo,
                skip_damaged: false,
            };
            let ends = match (how, &restore.guard) {
                (Recovery::Finish, _) => RestoreEnds::take(self, store, &restore.target, &selection, None)?,
                (Recovery::Undo, Some(guard)) => {
                    let undone = self.tree_of(store, &self.find_in(store, &restore.target)?)?;
                    RestoreEnds::take(self, store, guard, &selection, Some(undone))?
                }
                (Recovery::Undo, None) => {
                    return Err(Error::new(
                        Code::NotFound,
                        "the interrupted restore took no guard, so it can only be finished",
                    ));
                }
            };
            self.carry_out(store, ends, &selection, options, true)
        });
        recovered?.ok_or_else(none)
    }

    fn carry_out(
        &self,
        store: &Store,
        ends: RestoreEnds,
        selection: &Selection,
        options: &GuardOptions,
        resumes: bool,
    ) -> Result<Restored> {
        let id = ends.record.id.clone();
        let (steps, outline) = ends.plan(self, store)?;
        refuse_if_unsafe(&outline, selection, options)?;
        Preflight::run(self, store, &steps)?;

        let label = Label {
            kind: Some(Kind::Guard),
            ..options.label.clone()
        };
        let record = Checkpoint {
            guard_for: Some(id.clone()),
            ..Checkpoint::new(label).holding(&ends.now.tree, store.added_bytes())
        };
        let guard = (options.guard != Guard::Off)
            .then(|| store.put_record(&record).map(|()| record.id.clone()))
            .transpose()?;
        let earlier = Journal::read(store)?;
        // Restoring a few other files leaves the rest of an interrupted restore as it was.
        let unfinished = earlier
            .clone()
            .filter(|earlier| selection.files.is_some() && earlier.files != selection.files);
        let journal = match earlier {
            // If this one is cut short too, the choice is still between the first one's two ends.
            Some(earlier) if resumes => earlier,
            _ => Journal {
                restore: Interrupted {
                    target: id.clone(),
                    guard: guard.clone(),
                    session_id: record.label.session_id.clone(),
                    time: record.time,
                    exact: selection.exact,
                    set_aside_dir: self
                        .snapshot_dir
                        .join("set-aside")
                        .join(unique_name())
                        .display()
                        .to_string(),
                },
                files: selection.files.clone(),
                temp_name: earlier.map_or_else(
                    || format!(".retake-{}.tmp", record.short_id()),
                    |earlier| earlier.temp_name,
                ),
            },
        };
        Journal::write(store, Some(&journal))?;
        store.commit_scan(&self.cancel)?;

        let finished = self
            .write(store, &journal, &steps, &ends.now.leftovers)
            .and_then(|set_aside| {
                Journal::write(store, unfinished.as_ref())?;
                let quota = Quota::in_force(&self.settings, Some(store))?;
                let mut pruner = Pruner::new(
                    store,
                    quota,
                    &options.live_sessions,
                    [&id, &record.id].into_iter().chain(&journal.restore.guard),
                )?;
                pruner.trim_session(record.label.session_id.as_deref())?;
                store.commit().map(|()| (set_aside, pruner))
            });
        let (set_aside, pruner) = finished.map_err(|cause| RestoreFailure::Interrupted {
            guard: guard.clone(),
            interrupted: true,
            cause,
        })?;
        self.claim_root()?;
        let mut warnings = ends.now.warnings.clone();
        let in_use: Vec<_> = outline
            .skipped
            .iter()
            .filter(|it| it.reason == SkipReason::InUse)
            .collect();
        if !in_use.is_empty() {
            let names = some_of(in_use.iter().map(|it| it.path.to_string()));
            let message =
                format!("not restored, since a running program has it open: {names}; stop it and restore again");
            warnings.push(Warning {
                code: Code::DatabaseInUse,
                message,
            });
        }
        Ok(Restored {
            pruned: pruner.finish_quietly(&mut warnings),
            id,
            restored: outline.changes.len(),
            paths: outline.changes.into_iter().map(|change| change.path).collect(),
            kept: without_displaced(outline.kept, &set_aside, &outline.set_aside),
            guard,
            set_aside_dir: (!set_aside.is_empty()).then_some(journal.restore.set_aside_dir),
            set_aside,
            skipped: outline.skipped,
            gone: outline.gone,
            warnings,
        })
    }

    /// Returns what it set aside.
    fn write(&self, store: &Store, journal: &Journal, steps: &Steps, leftovers: &[RelPath]) -> Result<Vec<RelPath>> {
        let root = std::fs::create_dir_all(&self.root)
            .and_then(|()| Folder::open(&self.root))
            .at("open", &self.root)?;
        let mut writer = Writer {
            workspace: self,
            store,
            staging: &Folder::open(&self.folder).at("open", &self.folder)?,
            temp_name: journal.temp_name.as_bytes(),
            aside: Aside {
                folder: journal.restore.set_aside_dir.clone().into(),
                moved: Vec::new(),
            },
            written: 0,
        };
        writer.tidy(&root, leftovers)?;
        writer.folder(&root, &RelPath::default(), steps, None)?;
        Ok(writer.aside.moved)
    }
}

/// On a disk that ignores case, restoring `README` sets aside a newer `Readme`, which the plan meant to keep.
fn without_displaced(mut kept: Vec<RelPath>, moved: &[RelPath], planned: &[RelPath]) -> Vec<RelPath> {
    let folded = |path: &RelPath| path.to_string().to_lowercase();
    let planned: HashSet<_> = planned.iter().collect();
    let displaced: HashSet<_> = moved
        .iter()
        .filter(|path| !planned.contains(path))
        .map(folded)
        .collect();
    kept.retain(|path| !displaced.contains(&folded(path)));
    kept
}

fn refuse_if_unsafe(outline: &Outline, selection: &Selection, options: &GuardOptions) -> Result<()> {
    if !selection.exact && !outline.obstacles.is_empty() {
        return Err(RestoreFailure::InTheWay {
            obstacles: outline.obstacles.clone(),
        }
        .into());
    }
    let is_allowed = |file: &Skipped| match options.guard {
        Guard::Require => false,
        Guard::Warn => options.unprotected.contains(&file.path),
        Guard::Off => true,
    };
    if outline.unprotected.iter().all(is_allowed) {
        return Ok(());
    }
    Err(RestoreFailure::Unprotected {
        unprotected: outline.unprotected.clone(),
    }
    .into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_displaced_under_another_case_is_not_reported_as_kept() {
        let paths = |names: &[&str]| {
            names
                .iter()
                .filter_map(|name| RelPath::parse(name.as_bytes()))
                .collect::<Vec<_>>()
        };
        let kept = without_displaced(
            paths(&["src/Écran", "new", "X"]),
            &paths(&["Src/écran", "x"]),
            &paths(&["x"]),
        );
        assert_eq!(kept, paths(&["new", "X"]));
    }
}
