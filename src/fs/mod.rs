//! File access that follows no unexpected link and leaves no half-written file.

mod folder;
mod paths;
mod private;
mod rel_path;

pub use folder::{FileKind, Folder, Stat};
pub use paths::{dsh_home, real_path, resolve_inside};
pub use private::{create_private_dir, sync_dir, write_atomic};
pub use rel_path::{RelPath, is_plain_name, native_path, unspell};
