//! File access that follows no unexpected link and leaves no half-written file.

mod folder;
mod open_files;
mod paths;
mod private;
mod recording;
mod rel_path;
mod systems;
mod watches;

pub use folder::{FileKind, Folder, Stat};
pub use open_files::{Holder, holders_below, mapped_below, may_change_unseen, may_have_writer};
pub use paths::{bytes_below, dsh_home, real_path, resolve_inside};
pub use private::{create_private_dir, hand_to_owner, sync_dir, write_atomic, write_owned};
pub use recording::{DRAFT_EXTENSION, LOCK_EXTENSION};
pub use rel_path::{RelPath, is_plain_name, native_path, unspell};
pub use systems::has_system_clock;
pub use watches::{Mount, WatchId, Watches, mounts_around};
