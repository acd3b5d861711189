//! Holds a walk to the limits, and names what is largest when it passes one.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use crate::checkpoint::Workspace;
use crate::error::{Cause, Code, Result};
use crate::fs::RelPath;
use crate::wording;

/// The walk goes on for this many entries past `maxFiles`, so that it has seen the largest folders when it stops.
const OVERRUN: u64 = 250_000;
const FOLDERS_NAMED: usize = 3;

/// The workspace has outgrown `maxFiles` or `maxTotalBytes`.
#[derive(Debug, thiserror::Error)]
#[error(
    "{} holds more than {limit}, most of it in {largest}; work in a project's own folder, ignore or exclude what is \
     large, or raise the limit",
    root.display()
)]
pub struct TooLarge {
    root: PathBuf,
    limit: String,
    largest: String,
}

impl Cause for TooLarge {
    fn code(&self) -> Code {
        Code::LimitExceeded
    }
}

struct Own {
    folder: RelPath,
    entries: u64,
    bytes: u64,
}

#[derive(Default)]
pub struct Tally {
    entries: AtomicU64,
    folders: Mutex<Vec<Own>>,
}

impl Tally {
    /// Counts what lies directly in `folder`.
    pub fn add(&self, workspace: &Workspace, folder: &RelPath, entries: u64, bytes: u64) -> Result<()> {
        self.folders.lock().unwrap_or_else(PoisonError::into_inner).push(Own {
            folder: folder.clone(),
            entries,
            bytes,
        });
        let seen = self.entries.fetch_add(entries, Relaxed) + entries;
        workspace.report(seen, entries, "files seen");
        if seen > workspace.settings.max_files.saturating_add(OVERRUN) {
            self.check(workspace)
        } else {
            Ok(())
        }
    }

    pub fn check(&self, workspace: &Workspace) -> Result<()> {
        let folders = self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        let (max_files, max_bytes) = (workspace.settings.max_files, workspace.settings.max_total_bytes);
        let (limit, largest) = if self.entries.load(Relaxed) > max_files {
            let largest = largest(&folders, |own| own.entries, |count| format!("{count} entries"));
            (format!("{max_files} files and folders (maxFiles)"), largest)
        } else if folders.iter().map(|own| own.bytes).sum::<u64>() > max_bytes {
            (
                format!("{} (maxTotalBytes)", wording::bytes(max_bytes)),
                largest(&folders, |own| own.bytes, wording::bytes),
            )
        } else {
            return Ok(());
        };
        Err(TooLarge {
            root: workspace.root.clone(),
            limit,
            largest,
        }
        .into())
    }
}

/// The largest top folders. Each is named by the deepest folder in it that has nearly all of its size.
fn largest(folders: &[Own], size_of: fn(&Own) -> u64, show: fn(u64) -> String) -> String {
    let mut totals: HashMap<RelPath, u64> = HashMap::new();
    for own in folders {
        let mut path = own.folder.clone();
        loop {
            *totals.entry(path.clone()).or_default() += size_of(own);
            path = path.split().0;
            if path.is_root() {
                break;
            }
        }
    }
    let mut tops: Vec<_> = totals
        .iter()
        .filter(|(path, size)| path.names().count() <= 1 && **size > 0)
        .collect();
    tops.sort_by_key(|&(path, size)| (std::cmp::Reverse(size), path));
    let describe = |&(top, top_size): &(&RelPath, &u64)| {
        if top.is_root() {
            return format!("the top folder itself ({})", show(*top_size));
        }
        let bulk = totals
            .iter()
            .filter(|(path, size)| path.after(top).is_some() && **size * 10 >= top_size * 9);
        let (path, size) = bulk
            .max_by_key(|(path, _)| path.names().count())
            .unwrap_or((top, top_size));
        format!("{path} ({})", show(*size))
    };
    tops.iter()
        .take(FOLDERS_NAMED)
        .map(describe)
        .collect::<Vec<_>>()
        .join(", ")
}
