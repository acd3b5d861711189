//! Holds a store to its quotas, but never by removing a checkpoint that must be kept.

mod evict;
mod keep;
mod marks;

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::keep::{Worth, worth_of};
use self::marks::Marker;
pub use self::marks::collect_garbage;
use super::Workspace;
use super::journal::Journal;
use super::record::{Checkpoint, Warning};
use super::settings::{DEFAULT_QUOTA_BYTES, Settings};
use super::store::Store;
use super::tree::ObjectId;
use crate::error::{Code, Result};
use crate::wording;

const QUOTA: &str = "quota";
/// How many records have been dropped since objects were last removed.
const DROPPED: &str = "dropped";
/// The store's size when the byte quota last found nothing more to take.
const STUCK_AT: &str = "stuckAt";
/// Marking reads every tree, so captures within the quota leave it until this many records have gone.
const DROPPED_PER_SWEEP: u64 = 16;

/// A file's content is large if evicting it frees this much.
const LARGE_CONTENT_BYTES: u64 = 64 << 10;
/// A record that frees less than this is not worth losing.
const WORTHWHILE_RECORD_BYTES: u64 = 16 << 10;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Quota {
    pub max_snapshots: u64,
    pub max_snapshot_bytes: u64,
}

impl Quota {
    /// The largest integer that JavaScript can pass.
    const UNLIMITED: u64 = (1 << 53) - 1;

    pub fn in_force(settings: &Settings, store: Option<&Store>) -> Result<Self> {
        let remembered = match store {
            Some(store) => store.fact(QUOTA)?,
            None => None,
        };
        let fallback = remembered.unwrap_or(Self {
            max_snapshots: Self::UNLIMITED,
            max_snapshot_bytes: DEFAULT_QUOTA_BYTES,
        });
        Ok(Self {
            max_snapshots: settings.max_snapshots.unwrap_or(fallback.max_snapshots),
            max_snapshot_bytes: settings.max_snapshot_bytes.unwrap_or(fallback.max_snapshot_bytes),
        })
    }

    pub fn remember(&self, store: &Store) -> Result<()> {
        store.set_fact(QUOTA, self)
    }

    /// Store format 1 remembered its default of 50 as if it had been chosen.
    pub fn forget_old_default(store: &Store) -> Result<()> {
        match store.fact::<Self>(QUOTA)? {
            Some(old) if old.max_snapshots == 50 => Self {
                max_snapshots: Self::UNLIMITED,
                ..old
            }
            .remember(store),
            _ => Ok(()),
        }
    }
}

#[derive(Debug, Serialize, TS)]
pub struct Pruned {
    pub ids: Vec<String>,
    /// Checkpoints that stay, but no longer hold some large files.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub thinned: Vec<String>,
    /// The setting that they exceeded.
    #[ts(type = "'maxSnapshots' | 'maxSnapshotBytes'")]
    pub reason: &'static str,
}

impl Pruned {
    fn none_by_size() -> Self {
        Self {
            ids: Vec::new(),
            thinned: Vec::new(),
            reason: "maxSnapshotBytes",
        }
    }
}

#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PruneReport {
    pub pruned: Vec<Pruned>,
    pub freed_bytes: u64,
    pub warnings: Vec<Warning>,
}

impl Workspace {
    /// Applies both quotas to every session. Unless `thorough`, unused objects may stay in a store within its quota.
    pub fn prune(&self, live_sessions: &[String], thorough: bool) -> Result<PruneReport> {
        let report = self.if_stored(|store| {
            let before = store.used_bytes()?;
            let mut pruner = Pruner::new(store, Quota::in_force(&self.settings, Some(store))?, live_sessions, [])?;
            pruner.trim(|_| true)?;
            let by_size = pruner.reclaim(thorough)?;
            let (freed_bytes, warnings) = (
                before.saturating_sub(store.used_bytes()?),
                pruner.excess().into_iter().collect(),
            );
            Ok(PruneReport {
                pruned: pruner.report(by_size),
                freed_bytes,
                warnings,
            })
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
        Ok(Self {
            store,
            quota,
            live_sessions,
            spared,
            by_count: Vec::new(),
        })
    }

    /// Applies `maxSnapshots` to one session, in the open transaction.
    pub fn trim_session(&mut self, session: Option<&str>) -> Result<()> {
        self.trim(|other| other == session)
    }

    /// Every record, oldest first, with what may become of it.
    fn weighed_records(&self) -> Result<Vec<(Checkpoint, Worth)>> {
        let records = self.store.records()?;
        let worth = worth_of(&records, |session| {
            self.live_sessions.iter().any(|live| live == session)
        });
        let spare = |(record, worth): (Checkpoint, Worth)| {
            let worth = if self.spared.contains(&record.id) {
                Worth::Kept
            } else {
                worth
            };
            (record, worth)
        };
        Ok(records.into_iter().zip(worth).map(spare).collect())
    }

    /// Drops the steps that lie behind each session's newest `maxSnapshots` states.
    fn trim(&mut self, applies: impl Fn(Option<&str>) -> bool) -> Result<()> {
        if self.quota.max_snapshots >= Quota::UNLIMITED {
            return Ok(());
        }
        let records = self.weighed_records()?;
        let mut states: HashMap<Option<&str>, (u64, Option<ObjectId>)> = HashMap::new();
        for (record, worth) in records
            .iter()
            .rev()
            .filter(|(record, _)| applies(record.label.session_id.as_deref()))
        {
            let (count, newer) = states.entry(record.label.session_id.as_deref()).or_default();
            if *newer != record.tree {
                *count += 1;
            }
            *newer = record.tree;
            if *count > self.quota.max_snapshots && *worth == Worth::Step {
                self.by_count.push(record.id.clone());
            }
        }
        self.by_count.reverse();
        if self.by_count.is_empty() {
            return Ok(());
        }
        for id in &self.by_count {
            self.store.delete_record(id)?;
        }
        self.store
            .set_fact(DROPPED, &(self.store.fact(DROPPED)?.unwrap_or(0) + self.by_count.len()))
    }

    /// Finishes pruning after an operation has committed. A failure is only a warning, since the operation succeeded.
    pub fn finish_quietly(self, warnings: &mut Vec<Warning>) -> Vec<Pruned> {
        let by_size = self.reclaim(false).unwrap_or_else(|cause| {
            warnings.push(Warning::new("old checkpoints were not pruned", &cause));
            Pruned::none_by_size()
        });
        warnings.extend(self.excess());
        self.report(by_size)
    }

    fn excess(&self) -> Option<Warning> {
        let quota = self.quota.max_snapshot_bytes;
        let message = format!(
            "the checkpoints that must stay exceed maxSnapshotBytes ({}), and are kept all the same; raise it, or exclude what is large",
            wording::bytes(quota)
        );
        self.store
            .used_bytes()
            .is_ok_and(|used| used > quota)
            .then_some(Warning {
                code: Code::LimitExceeded,
                message,
            })
    }

    fn report(self, by_size: Pruned) -> Vec<Pruned> {
        let all = [
            Pruned {
                ids: self.by_count,
                thinned: Vec::new(),
                reason: "maxSnapshots",
            },
            by_size,
        ];
        all.into_iter()
            .filter(|pruned| !pruned.ids.is_empty() || !pruned.thinned.is_empty())
            .collect()
    }

    /// Applies `maxSnapshotBytes`, removes unused objects and commits. Unless `thorough`, it skips to the commit
    /// when a sweep would free little.
    fn reclaim(&self, thorough: bool) -> Result<Pruned> {
        let (store, quota) = (self.store, self.quota.max_snapshot_bytes);
        let mut pruned = Pruned::none_by_size();
        let stuck_at: Option<u64> = store.fact(STUCK_AT)?;
        let used = store.used_bytes()?;
        let is_due = used > quota && stuck_at.is_none_or(|stuck| used.abs_diff(stuck) > quota / 100);
        if !thorough && !is_due && store.fact(DROPPED)?.unwrap_or(0) < DROPPED_PER_SWEEP {
            store.commit()?;
            return Ok(pruned);
        }
        collect_garbage(store)?;
        while let Some(excess @ 1..) = store.used_bytes()?.checked_sub(quota) {
            if !self.free_some(excess, &mut pruned)? {
                break;
            }
            collect_garbage(store)?;
        }
        store.set_fact(STUCK_AT, &Some(store.used_bytes()?).filter(|used| *used > quota))?;
        // List each thinned checkpoint once, and not at all if it was then removed.
        let mut seen: HashSet<String> = pruned.ids.iter().cloned().collect();
        for id in std::mem::take(&mut pruned.thinned) {
            if seen.insert(id.clone()) {
                pruned.thinned.push(id);
            }
        }
        store.commit()?;
        Ok(pruned)
    }

    /// Takes what costs least: large contents before records, and from steps before the starts of older turns.
    fn free_some(&self, excess: u64, pruned: &mut Pruned) -> Result<bool> {
        let records = self.weighed_records()?;
        for from in [Worth::Step, Worth::Last] {
            // Free an extra tenth of the quota, so that the next captures need not prune again.
            let contents = self.oldest_large_contents(&records, from, excess + self.quota.max_snapshot_bytes / 10)?;
            if !contents.is_empty() {
                let records: Vec<_> = records.into_iter().map(|(record, _)| record).collect();
                let thinned = evict::evict(self.store, &records, &contents)?;
                let is_progress = self
                    .store
                    .records()?
                    .iter()
                    .zip(&records)
                    .any(|(new, old)| trees_of(new) != trees_of(old));
                pruned.thinned.extend(thinned);
                return Ok(is_progress);
            }
        }
        for from in [Worth::Step, Worth::OldTurn] {
            let ids = self.oldest_heavy_records(&records, from, excess)?;
            if !ids.is_empty() {
                for id in &ids {
                    self.store.delete_record(id)?;
                }
                pruned.ids.extend(ids);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Marks the files of the records that are safer than `from`, and the newest state that was seen.
    fn marker_sparing(&self, records: &[(Checkpoint, Worth)], from: Worth) -> Result<Marker<'a>> {
        let mut marker = Marker::new(self.store)?;
        let spared = records
            .iter()
            .filter(|(_, worth)| *worth < from)
            .filter_map(|(record, _)| record.tree);
        marker.mark_all(
            &spared
                .chain(records.last().and_then(|(record, _)| record.after))
                .collect::<Vec<_>>(),
        )?;
        marker.contents.clear();
        Ok(marker)
    }

    /// Just enough large contents to free `excess`, starting with those that were last seen longest ago.
    fn oldest_large_contents(
        &self,
        records: &[(Checkpoint, Worth)],
        from: Worth,
        excess: u64,
    ) -> Result<HashSet<ObjectId>> {
        let mut marker = self.marker_sparing(records, from)?;
        for (record, _) in records.iter().rev() {
            marker.mark_all(&trees_of(record))?;
        }
        let mut chosen = HashSet::new();
        let mut freed = 0;
        for (digest, bytes) in marker
            .contents
            .into_iter()
            .rev()
            .filter(|(_, bytes)| *bytes >= LARGE_CONTENT_BYTES)
        {
            chosen.insert(digest);
            freed += bytes;
            if freed >= excess {
                break;
            }
        }
        Ok(chosen)
    }

    /// Just enough of the oldest checkpoints to free `excess`. Those that share most of their content go together.
    fn oldest_heavy_records(&self, records: &[(Checkpoint, Worth)], from: Worth, excess: u64) -> Result<Vec<String>> {
        let mut marker = self.marker_sparing(records, from)?;
        let mut weighed = HashMap::new();
        let (mut heavy, mut staying) = (Vec::new(), Vec::new());
        for (record, worth) in records {
            let weight = match record.tree {
                Some(tree) => marker.weigh(tree, &mut weighed)?,
                None => 0,
            };
            if *worth >= from && weight >= WORTHWHILE_RECORD_BYTES {
                heavy.push(record);
            } else {
                staying.push(record);
            }
        }
        // Mark `tree` but not `after`: that is usually the next checkpoint's tree, which would then never seem to free
        // anything.
        marker.mark_all(&staying.iter().filter_map(|record| record.tree).collect::<Vec<_>>())?;
        // Newest first, so that shared content counts for the last checkpoint that holds it.
        let mut own_bytes = Vec::new();
        for record in heavy.iter().rev() {
            own_bytes.push(marker.mark_all(&trees_of(record))?);
        }
        own_bytes.reverse();
        // When the quota is out of reach anyway, a record must make more of a difference.
        let is_in_reach = own_bytes.iter().sum::<u64>() >= excess;
        let worthwhile = if is_in_reach { 0 } else { excess / 100 }.max(WORTHWHILE_RECORD_BYTES);
        let (mut count, mut freed) = (0, 0);
        for (index, bytes) in own_bytes.into_iter().enumerate() {
            freed += bytes;
            if freed >= worthwhile * (index as u64 + 1) {
                count = index + 1;
                if freed >= excess {
                    break;
                }
            }
        }
        Ok(heavy[..count].iter().map(|record| record.id.clone()).collect())
    }
}

fn trees_of(record: &Checkpoint) -> Vec<ObjectId> {
    [record.tree, record.after].into_iter().flatten().collect()
}
