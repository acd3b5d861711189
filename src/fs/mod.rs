//! File access that follows no unexpected link and leaves no half-written file.

mod folder;
mod open_files;
mod paths;
mod private;
mod recording;
mod rel_path;

pub use folder::{FileKind, Folder, Stat};
pub use open_files::{Holder, holders_below, may_change_unseen};
pub use paths::{bytes_below, dsh_home, real_path, resolve_inside};
pub use private::{create_private_dir, hand_to_owner, sync_dir, write_atomic, write_owned};
pub use recording::{DRAFT_EXTENSION, LOCK_EXTENSION};
pub use rel_path::{RelPath, is_plain_name, native_path, unspell};
