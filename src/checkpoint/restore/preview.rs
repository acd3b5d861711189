//! What a restore would do.

use std::collections::HashSet;
use std::sync::Arc;

use serde::Serialize;
use ts_rs::TS;

use super::plan::Outline;
use super::{RestoreEnds, Selection};
use crate::checkpoint::Workspace;
use crate::checkpoint::compare::{Filter, compare};
use crate::checkpoint::journal::{Interrupted, Journal};
use crate::checkpoint::record::{Checkpoint, Kind};
use crate::checkpoint::store::Store;
use crate::checkpoint::tree::{SkipReason, Tree};
use crate::error::Result;
use crate::fs::{Holder, RelPath};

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
    /// Files to be written or moved that changed outside the tool calls of the checkpoint's session.
    pub outside: Vec<RelPath>,
    /// Files that a running program has open: those to be written or moved, and databases that therefore stay.
    pub in_use: Vec<InUse>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub interrupted: Option<Interrupted>,
}

impl Workspace {
    /// Changes neither the workspace nor the store.
    pub fn preview(&self, id: &str, selection: &Selection) -> Result<Preview> {
        self.with_store(|store| {
            let ends = RestoreEnds::take(self, store, id, selection, None)?;
            let (_, outline) = ends.plan(self, store)?;
            let changed = changed_outside(store, &ends.record, &ends.now.tree)?;
            let affected = outline
                .changes
                .iter()
                .map(|change| &change.path)
                .chain(&outline.set_aside);
            let mut outside: Vec<_> = affected
                .clone()
                .filter(|path| changed.contains(*path))
                .cloned()
                .collect();
            outside.sort();
            outside.dedup();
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
            let in_use = affected.chain(staying).filter_map(held_open).collect();
            Ok(Preview {
                id: ends.record.id.clone(),
                outline,
                outside,
                in_use,
                interrupted: Journal::interrupted(store)?,
            })
        })
    }
}

/// What changed, since `target`, between the end of one checkpoint's tool calls and the session's next checkpoint.
pub(super) fn changed_outside(store: &Store, target: &Checkpoint, now: &Arc<Tree>) -> Result<HashSet<RelPath>> {
    let mut changed = HashSet::new();
    if target.label.session_id.is_none() {
        return Ok(changed);
    }
    let mut records = store.records()?;
    records.retain(|record| record.label.session_id == target.label.session_id);
    let mut records = records.iter().skip_while(|record| record.id != target.id).peekable();
    while let Some(record) = records.next() {
        // Across a gap, calls that are no longer known may have made the change.
        if records.peek().is_some_and(|next| next.pruned_before.is_some()) {
            continue;
        }
        let was_idle = record.label.calls.as_ref().is_none_or(Vec::is_empty) && record.kind() != Kind::Guard;
        let Some(settled) = record.after.or(record.tree.filter(|_| was_idle)) else {
            continue;
        };
        let next = records
            .peek()
            .and_then(|next| next.tree)
            .map_or_else(|| Ok(now.clone()), |tree| store.tree(tree))?;
        let settled = store.tree(settled)?;
        changed.extend(
            compare(&settled, &next, Filter(None))
                .differences
                .into_iter()
                .map(|difference| difference.path),
        );
    }
    Ok(changed)
}
