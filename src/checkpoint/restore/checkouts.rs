//! Tells which of the repositories inside a project are somebody else's work, which a restore leaves alone.

use std::fs::Metadata;
use std::io;
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use super::RestoreEnds;
use crate::checkpoint::Workspace;
use crate::checkpoint::record::Kind;
use crate::fs::RelPath;

impl RestoreEnds {
    /// A clone is restored only if the user names it, or if nobody but the checkpoint's agent has worked in it.
    pub(super) fn other_checkouts(&self, workspace: &Workspace) -> Vec<RelPath> {
        let is_later = |path: &Path, time_of: fn(&Metadata) -> io::Result<SystemTime>| {
            let time = path.metadata().and_then(|found| time_of(&found)).ok();
            time.and_then(|time| time.duration_since(UNIX_EPOCH).ok())
                .is_some_and(|age| age.as_millis() as i64 > self.record.time)
        };
        let is_ours = |clone: &RelPath| {
            let git = workspace.root.join(clone.native()).join(".git");
            let is_inside = |path: &RelPath| path.after(clone).is_some();
            let was_plain_folder = self.target.lookup(clone).is_some() && is_later(&git, Metadata::created);
            let has_moved = ["HEAD", "logs/HEAD"]
                .iter()
                .any(|name| is_later(&git.join(name), Metadata::modified));
            let is_agents = self.record.label.session_id.is_some() && !self.blame.others.iter().any(is_inside);
            // A guard must be able to take back whatever its restore wrote.
            let is_undo = self.record.kind() == Kind::Guard;
            self.chosen.iter().flatten().any(is_inside) || was_plain_folder || (!has_moved && (is_agents || is_undo))
        };
        self.now
            .clones
            .iter()
            .filter(|clone| !is_ours(clone))
            .cloned()
            .collect()
    }
}
