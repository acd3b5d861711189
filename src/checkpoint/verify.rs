//! Re-hashes everything in the store.

use std::collections::HashSet;

use serde::Serialize;

use super::Workspace;
use super::record::Checkpoint;
use super::store::Store;
use super::tree::{Node, ObjectId};
use crate::checkpoint::store::Damage;
use crate::error::Result;
use crate::fs::RelPath;

#[derive(Debug, Default, Serialize)]
pub struct Verified {
    pub ok: bool,
    pub checkpoints: usize,
    pub objects: usize,
    /// Checkpoints that cannot be restored in full.
    pub damaged: Vec<Damaged>,
    pub problems: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Damaged {
    pub id: String,
    /// The files that are lost; empty if the list of files itself is.
    pub paths: Vec<RelPath>,
}

impl Verified {
    /// Damage is a finding; any other failure means that the check could not run.
    fn note<T>(&mut self, outcome: Result<T>) -> Result<Option<T>> {
        match outcome {
            Err(cause) if cause.is::<Damage>() => {
                if !self.problems.contains(&cause.message) && self.problems.len() < 100 {
                    self.problems.push(cause.message);
                }
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }
}

impl Workspace {
    pub fn verify(&self) -> Result<Verified> {
        let mut report = Verified::default();
        let outcome = self.if_stored(|store| self.verify_in(store, &mut report));
        report.note(outcome)?;
        Ok(Verified {
            ok: report.problems.is_empty(),
            ..report
        })
    }

    fn verify_in(&self, store: &Store, report: &mut Verified) -> Result<()> {
        report.note(store.check_nothing_was_lost())?;
        report.note(store.check_pages())?;
        let mut sound = HashSet::new();
        for (digest, _) in store.objects()? {
            self.cancel.check()?;
            report.objects += 1;
            self.report(report.objects as u64, 1, "objects checked");
            let checked = store.stream(digest, |_| Ok(()));
            if report.note(checked)?.is_some() {
                sound.insert(digest);
            }
        }
        for Checkpoint { id, tree, .. } in store.records()? {
            self.cancel.check()?;
            report.checkpoints += 1;
            let lost = tree
                .ok_or_else(|| store.damaged("a record has no tree"))
                .and_then(|tree| lost_files(store, tree, &sound));
            let lost = report.note(lost)?;
            if lost.as_ref().is_none_or(|paths| !paths.is_empty()) {
                report.note::<()>(Err(store.damaged(&format!("checkpoint {id} is incomplete"))))?;
                report.damaged.push(Damaged {
                    id,
                    paths: lost.unwrap_or_default(),
                });
            }
        }
        Ok(())
    }
}

fn lost_files(store: &Store, tree: ObjectId, sound: &HashSet<ObjectId>) -> Result<Vec<RelPath>> {
    let mut lost = Vec::new();
    store.tree(tree)?.visit(&RelPath::default(), &mut |path, node| {
        if matches!(node, Node::File { digest, .. } if !sound.contains(digest)) {
            lost.push(path.clone());
        }
    });
    Ok(lost)
}
