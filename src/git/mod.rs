//! Runs git so that it asks nothing, runs no hook, and takes no lock it can do without.

mod client;
mod head;
mod objects;
mod repository;
mod worktree;

pub use client::{GIT_LOCATION_VARS, Git, is_object_id};
pub use head::{GitHead, git_dir_of};
pub use objects::{Change, CheckoutTree, Edit, Entry, MOST_CHANGE_BYTES, Objects};
pub use repository::{Repository, to_path};
pub use worktree::{Listed, Worktree, listed_worktrees};
