//! Drops old checkpoints and gives their space back.
//!
//! Objects are found by marking from the records, not by counting references, so no slip can add up over time.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::record::Warning;
use super::restore::Journal;
use super::settings::Settings;
use super::store::{Head, Object, STORE_DAMAGED, Store};
use super::tree::{Digest, Node, Stored};
use super::{Workspace, scan};
use crate::error::{LIMIT_EXCEEDED, Result};
use crate::terminal;

const QUOTA: &str = "quota";
/// How many records have been dropped since objects were last removed.
const DROPPED: &str = "dropped";
/// Marking reads every tree, so captures within the quota leave it until this many records have gone.
const DROPPED_PER_SWEEP: u64 = 16;
/// About what SQLite spends on a row and its index entry.
const ROW_OVERHEAD: u64 = 100;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Quota {
    pub max_snapshots: u64,
    pub max_snapshot_bytes: u64,
}

impl Quota {
    pub fn in_force(settings: &Settings, store: Option<&Store>) -> Result<Self> {
        let remembered = store.map_or(Ok(None), |store| store.fact(QUOTA))?;
        let fallback = remembered.unwrap_or(Self { max_snapshots: 50, max_snapshot_bytes: 512 << 20 });
        Ok(Self {
            max_snapshots: settings.max_snapshots.unwrap_or(fallback.max_snapshots),
            max_snapshot_bytes: settings.max_snapshot_bytes.unwrap_or(fallback.max_snapshot_bytes),
        })
    }

    pub fn remember(&self, store: &Store) -> Result<()> {
        store.set_fact(QUOTA, self)
    }
}

#[derive(Debug, Serialize)]
pub struct Pruned {
    pub ids: Vec<String>,
    /// The setting that they exceeded.
    pub reason: &'static str,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PruneReport {
    pub pruned: Vec<Pruned>,
    pub freed_bytes: u64,
}

impl Workspace {
    /// Applies both quotas to every session.
    pub fn prune(&self, live_sessions: &[String]) -> Result<PruneReport> {
        let report = self.if_stored(|store| {
            let before = store.used_bytes()?;
            let mut pruner = Pruner::new(store, Quota::in_force(&self.settings, Some(store))?, live_sessions, [])?;
            pruner.trim(|_| true)?;
            let by_size = pruner.reclaim(0)?;
            Ok(PruneReport { pruned: pruner.report(by_size), freed_bytes: before.saturating_sub(store.used_bytes()?) })
        });
        report.map(Option::unwrap_or_default)
    }
}

/// The ids and trees that nothing may remove: pins, and the two ends of an interrupted restore.
pub fn spared(store: &Store) -> Result<HashSet<String>> {
    let mut spared = store.pinned()?;
    if let Some(interrupted) = Journal::interrupted(store)? {
        spared.extend([interrupted.target].into_iter().chain(interrupted.guard));
    }
    Ok(spared)
}

pub struct Pruner<'a> {
    store: &'a Store<'a>,
    quota: Quota,
    live_sessions: &'a [String],
    spared: HashSet<String>,
    by_count: Vec<String>,
}

impl<'a> Pruner<'a> {
    pub fn new<'id>(
        store: &'a Store,
        quota: Quota,
        live_sessions: &'a [String],
        in_use: impl IntoIterator<Item = &'id String>,
    ) -> Result<Self> {
        let spared = spared(store)?.into_iter().chain(in_use.into_iter().cloned()).collect();
        Ok(Self { store, quota, live_sessions, spared, by_count: Vec::new() })
    }

    /// Applies `maxSnapshots` to one session, in the open transaction.
    pub fn trim_session(&mut self, session: Option<&str>) -> Result<()> {
        self.trim(|head| head.session.as_deref() == session)
    }

    fn trim(&mut self, applies: impl Fn(&Head) -> bool) -> Result<()> {
        let mut counts = HashMap::new();
        for head in self.store.heads()?.into_iter().rev().filter(applies) {
            let count = counts.entry(head.session).or_insert(0);
            *count += 1;
            if *count > self.quota.max_snapshots && !self.spared.contains(&head.id) {
                self.store.delete_record(&head.id)?;
                self.by_count.push(head.id);
            }
        }
        self.by_count.reverse();
        if self.by_count.is_empty() {
            return Ok(());
        }
        self.store.set_fact(DROPPED, &(self.store.fact(DROPPED)?.unwrap_or(0) + self.by_count.len()))
    }

    /// Ends the pruning that follows committed work, which a failure here must not turn into an error.
    pub fn finish_quietly(self, warnings: &mut Vec<Warning>) -> Vec<Pruned> {
        let by_size = self.reclaim(DROPPED_PER_SWEEP).unwrap_or_else(|cause| {
            warnings.push(Warning::new("old checkpoints were not pruned", &cause));
            Vec::new()
        });
        let quota = self.quota.max_snapshot_bytes;
        if !by_size.is_empty() && self.store.used_bytes().is_ok_and(|used| used > quota) {
            let message = format!(
                "the checkpoints in use fill maxSnapshotBytes ({}), so no older one is kept; raise it, or exclude what is large",
                terminal::bytes(quota)
            );
            warnings.push(Warning { code: LIMIT_EXCEEDED, message });
        }
        self.report(by_size)
    }

    fn report(self, by_size: Vec<String>) -> Vec<Pruned> {
        let all = [
            Pruned { ids: self.by_count, reason: "maxSnapshots" },
            Pruned { ids: by_size, reason: "maxSnapshotBytes" },
        ];
        all.into_iter().filter(|pruned| !pruned.ids.is_empty()).collect()
    }

    /// Applies `maxSnapshotBytes`, removes unused objects and commits. Returns the ids that it dropped.
    fn reclaim(&self, once_dropped: u64) -> Result<Vec<String>> {
        let (store, quota) = (self.store, self.quota.max_snapshot_bytes);
        let mut dropped = Vec::new();
        if store.used_bytes()? > quota || store.fact(DROPPED)?.unwrap_or(0) >= once_dropped {
            collect_garbage(store)?;
        }
        while let Some(excess @ 1..) = store.used_bytes()?.checked_sub(quota) {
            let oldest = self.oldest_worth(excess)?;
            if oldest.is_empty() {
                break;
            }
            oldest.iter().try_for_each(|id| store.delete_record(id))?;
            dropped.extend(oldest);
            collect_garbage(store)?;
        }
        store.commit().map(|()| dropped)
    }

    /// The fewest of the oldest records whose own objects add up to `excess`.
    fn oldest_worth(&self, excess: u64) -> Result<Vec<String>> {
        let mut marker = Marker::new(self.store)?;
        let mut live: HashSet<&String> = self.live_sessions.iter().collect();
        let mut candidates = Vec::new();
        for (age, head) in self.store.heads()?.into_iter().rev().enumerate() {
            let is_live_newest = head.session.as_ref().is_some_and(|session| live.remove(session));
            if age == 0 || is_live_newest || self.spared.contains(&head.id) {
                marker.mark_all(&head.trees)?;
            } else {
                candidates.push(head);
            }
        }
        let weigh = |head: Head| Ok((marker.mark_all(&head.trees)? + ROW_OVERHEAD, head.id));
        let newest_first = candidates.into_iter().map(weigh).collect::<Result<Vec<_>>>()?;
        let mut freed = 0;
        let needed = |(bytes, id)| (freed < excess).then_some(id).inspect(|_| freed += bytes);
        Ok(newest_first.into_iter().rev().map_while(needed).collect())
    }
}

/// Removes, in the open transaction, every object that no record or pin reaches.
pub fn collect_garbage(store: &Store) -> Result<()> {
    let mut marker = Marker::new(store)?;
    for head in store.heads()? {
        marker.mark_all(&head.trees)?;
    }
    if !marker.unmarked.is_empty() {
        scan::forget_removed(store, |tree| marker.trees.contains(&tree))?;
        marker.unmarked.keys().try_for_each(|digest| store.delete_object(*digest))?;
    }
    store.set_fact(DROPPED, &0)?;
    store.shrink()
}

struct Marker<'a> {
    store: &'a Store<'a>,
    unmarked: HashMap<Digest, Object>,
    /// Kept apart from the marks, because a file may hold the very bytes of a tree.
    trees: HashSet<Digest>,
    marked_bytes: u64,
}

impl<'a> Marker<'a> {
    /// Starts with the pinned trees marked.
    fn new(store: &'a Store) -> Result<Self> {
        let mut marker =
            Self { store, unmarked: store.objects()?.into_iter().collect(), trees: HashSet::new(), marked_bytes: 0 };
        marker.mark_all(&store.pinned()?.iter().filter_map(|what| Digest::parse(what)).collect::<Vec<_>>())?;
        Ok(marker)
    }

    /// Returns the size of what was not marked before.
    fn mark_all(&mut self, trees: &[Digest]) -> Result<u64> {
        let before = self.marked_bytes;
        trees.iter().try_for_each(|tree| self.mark_tree(*tree))?;
        Ok(self.marked_bytes - before)
    }

    fn mark_tree(&mut self, tree: Digest) -> Result<()> {
        // Reading a tree that is known to be lost would put the store under suspicion at every sweep.
        if self.trees.contains(&tree) || !(self.unmarked.contains_key(&tree) || self.store.has(tree)?) {
            return Ok(());
        }
        self.mark(tree)?;
        let entries = match self.store.entries(tree) {
            // One lost folder must not stop all pruning for good.
            Err(cause) if cause.code == STORE_DAMAGED => return Ok(()),
            entries => entries?,
        };
        self.trees.insert(tree);
        entries.into_iter().try_for_each(|(_, stored)| match stored {
            Stored::Folder { digest, .. } => self.mark_tree(digest),
            Stored::Leaf(Node::File { digest, .. }) => self.mark(digest),
            Stored::Leaf(_) => Ok(()),
        })
    }

    fn mark(&mut self, digest: Digest) -> Result<()> {
        let Some(object) = self.unmarked.remove(&digest) else { return Ok(()) };
        self.marked_bytes += object.stored_bytes + ROW_OVERHEAD;
        if object.chunked {
            self.store.chunks(digest)?.into_iter().try_for_each(|chunk| self.mark(chunk))
        } else {
            Ok(())
        }
    }
}
