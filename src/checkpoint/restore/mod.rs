//! Puts a checkpoint's files back: ends, plan, check, commit the guard and the journal, then write.

mod apply;
mod aside;
mod check;
mod checkouts;
mod databases;

mod ends;
mod failure;
mod merge;
mod plan;
mod preview;
mod revert;

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::apply::Writer;
use self::aside::Aside;
pub use self::aside::digest_of;
use self::check::Preflight;
use self::ends::RestoreEnds;
use self::ends::look;
pub use self::failure::RestoreFailure;
pub use self::plan::Action;
use self::plan::{Outline, Steps};
pub use self::preview::{Consequences, Preview};
pub use self::revert::{Reversal, RevertRequest, RevertTarget};
use super::history::Viewpoint;
use super::prune::{Pruned, Pruner, Quota};
use super::record::{Checkpoint, Kind, Label, Warning};
use super::scan::forget_newest;
use super::settle::note_settled;
use super::store::Store;
use super::tree::{SkipReason, Skipped};
use super::{Workspace, unique_name};
use crate::checkpoint::journal::{Interrupted, Journal};
use crate::error::{Code, Error, IoContext, Result};
use crate::fs::{Folder, RelPath};
use crate::wording::some_of;

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Selection {
    /// Only these files or folders.
    pub files: Option<Vec<String>>,
    /// Move obstacles and newer files aside.
    pub exact: bool,
    /// Move aside the newer files that the agent made, and leave the others.
    pub move_new: bool,
    /// Whose agent that is.
    pub viewpoint: Viewpoint,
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
    /// Those of `kept` that the agent made.
    pub made_by_agent: Vec<RelPath>,
    /// Some files could not be brought back: they are in use, lost, or no longer held.
    pub partial: bool,
    #[serde(flatten)]
    pub consequences: Consequences,
    /// Present for an undo, a redo or a revert.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub reversal: Option<Reversal>,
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

enum Purpose {
    Restore,
    Revert(Reversal),
    Recover(Recovery),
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
                Purpose::Restore,
            )
        })
    }

    /// Ends the interrupted restore, under a guard of its own.
    pub fn recover(&self, how: Recovery, options: &GuardOptions) -> Result<Restored> {
        let recovered = self.if_stored(|store| {
            store.make_durable()?;
            let (ends, selection) = self.plan_recovery(store, how)?;
            self.carry_out(store, ends, &selection, options, Purpose::Recover(how))
        });
        recovered?.ok_or_else(nothing_interrupted)
    }

    pub fn preview_recovery(&self, how: Recovery) -> Result<Preview> {
        let preview = self.with_store(|store| self.preview_of(store, &self.plan_recovery(store, how)?.0, None))?;
        Ok(Preview {
            interrupted: None,
            ..preview
        })
    }

    fn plan_recovery(&self, store: &Store, how: Recovery) -> Result<(RestoreEnds, Selection)> {
        let Journal {
            restore,
            files,
            move_new,
            tree,
            ..
        } = Journal::read(store)?.ok_or_else(nothing_interrupted)?;
        let viewpoint = Viewpoint {
            session_id: restore.session_id.clone(),
            ..Viewpoint::default()
        };
        let selection = Selection {
            files,
            exact: restore.exact || how == Recovery::Undo,
            move_new,
            viewpoint,
            skip_damaged: false,
        };
        let intended = || match tree {
            Some(tree) => store.tree(tree),
            None => self.tree_of(store, &self.find_in(store, &restore.target)?),
        };
        let ends = match (how, &restore.guard) {
            (Recovery::Finish, _) if tree.is_some() => {
                let (target, touched) = (
                    intended()?,
                    self.select(selection.files.as_deref().unwrap_or_default())?,
                );
                RestoreEnds::towards(
                    self.find_in(store, &restore.target)?,
                    look(self, store, &target)?,
                    target,
                    touched,
                )
            }
            (Recovery::Finish, _) => RestoreEnds::take(self, store, &restore.target, &selection, None)?,
            (Recovery::Undo, Some(guard)) => RestoreEnds::take(self, store, guard, &selection, Some(intended()?))?,
            (Recovery::Undo, None) => {
                return Err(Error::new(
                    Code::NotFound,
                    "the interrupted restore took no guard, so it can only be finished",
                ));
            }
        };
        Ok((ends, selection))
    }

    fn carry_out(
        &self,
        store: &Store,
        ends: RestoreEnds,
        selection: &Selection,
        options: &GuardOptions,
        purpose: Purpose,
    ) -> Result<Restored> {
        let id = ends.record.id.clone();
        let (steps, outline) = ends.plan(self, store)?;
        refuse_if_unsafe(&outline, selection, options)?;
        Preflight::run(self, store, &steps)?;

        let is_revert = matches!(purpose, Purpose::Revert(_));
        let mut record = self.guard_of(store, &ends, options, &purpose)?;
        let guard = (options.guard != Guard::Off || is_revert).then(|| record.id.clone());
        if guard.is_some() {
            store.put_record(&record)?;
        } else {
            // No scan follows the writes, so nothing else would say that the last one is out of date.
            forget_newest(store)?;
        }
        let earlier = Journal::read(store)?;
        // Restoring a few other files leaves the rest of an interrupted restore as it was.
        let unfinished = earlier
            .clone()
            .filter(|earlier| selection.files.is_some() && earlier.files != selection.files);
        let journal = match earlier {
            // If this one is cut short too, the choice is still between the first one's two ends.
            Some(earlier) if matches!(purpose, Purpose::Recover(_)) => earlier,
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
                move_new: selection.move_new,
                tree: is_revert.then_some(ends.target.digest),
                temp_name: earlier.map_or_else(
                    || format!(".retake-{}.tmp", record.short_id()),
                    |earlier| earlier.temp_name,
                ),
            },
        };
        Journal::write(store, Some(&journal))?;
        store.commit_scan(&self.cancel)?;

        let mut finish = || {
            let set_aside = self.write(store, &journal, &steps, &ends.now.leftovers)?;
            Journal::write(store, unfinished.as_ref())?;
            // The files are back, and must not be reported as half restored because this scan fails.
            if guard.is_some()
                && let Ok(after) = look(self, store, &ends.target)
            {
                note_settled(store, &mut record, None, after.tree.digest)?;
                store.put_record(&record)?;
            }
            let quota = Quota::in_force(&self.settings, Some(store))?;
            let in_use = [&id, &record.id].into_iter().chain(&journal.restore.guard);
            let mut pruner = Pruner::new(store, quota, &options.live_sessions, in_use)?;
            pruner.trim_session(record.label.session_id.as_deref())?;
            store.commit()?;
            Ok((set_aside, pruner))
        };
        let (set_aside, pruner) = finish().map_err(|cause| RestoreFailure::Interrupted {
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
            .map(|it| &it.path)
            .collect();
        if !in_use.is_empty() {
            let message = format!(
                "not restored, since a running program has it open: {}; stop it and restore again",
                some_of(in_use)
            );
            warnings.push(Warning {
                code: Code::DatabaseInUse,
                message,
            });
        }
        let reversal = match purpose {
            Purpose::Revert(reversal) => Some(reversal),
            _ => None,
        };
        let is_lost = |it: &Skipped| matches!(it.reason, SkipReason::InUse | SkipReason::Damaged | SkipReason::Evicted);
        let leaves_some = |it: &Reversal| !it.conflicts.is_empty() || it.not_held.iter().any(|it| !it.reason.is_rule());
        let consequences = ends.consequences(self, &outline);
        let kept = without_displaced(outline.kept, &set_aside, &outline.set_aside);
        Ok(Restored {
            pruned: pruner.finish_quietly(&mut warnings),
            id,
            restored: outline.changes.len(),
            paths: outline.changes.into_iter().map(|change| change.path).collect(),
            made_by_agent: ends.made_by_agent(&kept),
            kept,
            partial: outline.skipped.iter().any(is_lost) || reversal.as_ref().is_some_and(leaves_some),
            consequences,
            reversal,
            guard,
            set_aside_dir: (!set_aside.is_empty()).then_some(journal.restore.set_aside_dir),
            set_aside,
            skipped: outline.skipped,
            gone: outline.gone,
            warnings,
        })
    }

    fn guard_of(
        &self,
        store: &Store,
        ends: &RestoreEnds,
        options: &GuardOptions,
        purpose: &Purpose,
    ) -> Result<Checkpoint> {
        let label = Label {
            kind: Some(Kind::Guard),
            ..options.label.clone()
        };
        let mut guard = Checkpoint {
            guard_for: Some(ends.record.id.clone()),
            selective: ends.chosen.is_some(),
            git: self.git_head(),
            taken_at_scan: Some(store.next_scan_number()?),
            ..Checkpoint::new(label).holding(&ends.now.tree, store.added_bytes())
        };
        match purpose {
            Purpose::Revert(reversal) => {
                guard.takes_back = Some(reversal.steps.clone());
                // No checkpoint holds the merged files, and a recovery needs them.
                guard.after = Some(ends.target.digest);
            }
            Purpose::Recover(Recovery::Undo) => guard.takes_back = Some(vec![ends.record.id.clone()]),
            Purpose::Restore | Purpose::Recover(Recovery::Finish) => {}
        }
        Ok(guard)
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

fn nothing_interrupted() -> Error {
    Error::new(
        Code::NotFound,
        "no restore of this workspace was interrupted; to undo one that ended, revert its guard",
    )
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
