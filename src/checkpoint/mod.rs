//! Checkpoints of a workspace, in a store of our own. Start at [`Workspace`].

mod capture;
mod compare;
mod database;
mod diff;
mod git_commit;
mod identity;
mod include;
mod inventory;
mod legacy;
mod location;
mod mirror;
mod prune;
mod record;
mod restore;
mod scan;
mod settings;
mod store;
mod tree;
mod verify;
mod workspace;

pub use capture::{CaptureRequest, Captured, PinnedTree};
pub use diff::{Change, Detail, Diff, DiffOptions, FileDiff, Side, Summary};
pub use inventory::{Inventory, Standing, StoreEntry};
pub use mirror::Mirror;
pub use prune::{PruneReport, Pruned};
pub use record::{Label, Record, ToolCall, Warning};
pub use restore::{Action, Guard, GuardOptions, Interrupted, Preview, Recovery, Restored, Selection};
pub use scan::Survey;
pub use settings::Settings;
pub use store::{Pin, STORE_DAMAGED};
pub use tree::{Digest, SkipReason, Skipped};
pub use verify::{Damaged, Verified};
pub use workspace::{Workspace, list_workspaces};

/// For a folder that people may have to find: it sorts by time and cannot collide.
fn unique_name() -> String {
    let random = uuid::Uuid::new_v4().simple().to_string();
    format!("{}-{}", jiff::Timestamp::now().strftime("%Y%m%dT%H%M%SZ"), &random[..8])
}

/// The first few of `items`, for a message.
fn some_of(items: impl ExactSizeIterator<Item = String>) -> String {
    const SHOWN: usize = 5;
    let more = items
        .len()
        .checked_sub(SHOWN)
        .filter(|more| *more > 0)
        .map(|more| format!("{more} more"));
    items.take(SHOWN).chain(more).collect::<Vec<_>>().join(", ")
}
