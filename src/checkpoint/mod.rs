//! Checkpoints of a workspace, in a store of our own. Start at [`Workspace`].

mod capture;
mod compare;
mod database;
mod diff;
mod git_commit;
mod history;
mod identity;
mod include;
mod inventory;
mod journal;
mod legacy;
mod location;
mod lookup;
mod mirror;
mod prune;
mod record;
mod restore;
mod scan;
mod settings;
mod settle;
mod store;
mod tree;
mod verify;
mod workspace;

pub use capture::{CaptureRequest, Captured, PinnedTree};
pub use diff::{Change, Detail, Diff, DiffOptions, FileDiff, Side, Summary};
pub use history::{Log, LogRequest, PathChange, RestoresSince, Step, Turn, Viewpoint};
pub use inventory::{Inventory, Standing, StoreEntry};
pub use journal::Interrupted;
pub use lookup::{Ambiguous, Missing};
pub use mirror::Mirror;
pub use prune::{PruneReport, Pruned};
pub use record::{Checkpoint, Kind, Label, ToolCall, Warning};
pub use restore::{
    Action, Consequences, Guard, GuardOptions, Preview, Recovery, RestoreFailure, Restored, Reversal, RevertRequest,
    RevertTarget, Selection,
};
pub use scan::{Coverage, Look};
pub use settings::{DEFAULT_QUOTA_BYTES, Settings};
pub use settle::CallEnd;
pub use store::Pin;
pub use tree::{ObjectId, SkipReason, Skipped};
pub use verify::{Damaged, Verified};
pub use workspace::{Workspace, list_workspaces};

/// For a folder that people may have to find: it sorts by time and cannot collide.
fn unique_name() -> String {
    let random = uuid::Uuid::new_v4().simple().to_string();
    format!("{}-{}", jiff::Timestamp::now().strftime("%Y%m%dT%H%M%SZ"), &random[..8])
}
