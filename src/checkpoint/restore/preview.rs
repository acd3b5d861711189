//! What a restore would do.

use std::collections::HashSet;
use std::sync::Arc;

use serde::Serialize;

use super::journal::{Interrupted, Journal};
use super::plan::Outline;
use super::{Selection, Survey};
use crate::checkpoint::Workspace;
use crate::checkpoint::compare::{Filter, compare};
use crate::checkpoint::record::{Kind, Record};
use crate::checkpoint::store::Store;
use crate::checkpoint::tree::Tree;
use crate::error::Result;
use crate::fs::RelPath;

#[derive(Debug, Serialize)]
pub struct Preview {
    pub id: String,
    #[serde(flatten)]
    pub outline: Outline,
    /// Files to be written or moved that changed outside the tool calls of the checkpoint's session.
    pub outside: Vec<RelPath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interrupted: Option<Interrupted>,
}

impl Workspace {
    /// Changes neither the workspace nor the store.
    pub fn preview(&self, id: &str, selection: &Selection) -> Result<Preview> {
        self.with_store(|store| {
            let survey = Survey::take(self, store, id, selection, None)?;
            let (_, outline) = survey.plan(self)?;
            let changed = changed_outside(store, &survey.record, &survey.now.tree)?;
            let affected = outline.changes.iter().map(|change| &change.path).chain(&outline.set_aside);
            let mut outside: Vec<_> = affected.filter(|path| changed.contains(*path)).cloned().collect();
            outside.sort();
            outside.dedup();
            Ok(Preview { id: survey.record.id.clone(), outline, outside, interrupted: Journal::interrupted(store)? })
        })
    }
}

/// What changed, since `target`, between the end of one checkpoint's tool calls and the session's next checkpoint.
fn changed_outside(store: &Store, target: &Record, now: &Arc<Tree>) -> Result<HashSet<RelPath>> {
    let mut changed = HashSet::new();
    if target.label.session_id.is_none() {
        return Ok(changed);
    }
    let mut records = store.records()?;
    records.retain(|record| record.label.session_id == target.label.session_id);
    let mut records = records.iter().skip_while(|record| record.id != target.id).peekable();
    while let Some(record) = records.next() {
        let was_idle = record.label.calls.as_ref().is_none_or(Vec::is_empty) && record.kind() != Kind::Guard;
        let Some(settled) = record.after.or(record.tree.filter(|_| was_idle)) else { continue };
        let next =
            records.peek().and_then(|next| next.tree).map_or_else(|| Ok(now.clone()), |tree| store.tree(tree))?;
        let settled = store.tree(settled)?;
        changed
            .extend(compare(&settled, &next, Filter(None)).differences.into_iter().map(|difference| difference.path));
    }
    Ok(changed)
}
