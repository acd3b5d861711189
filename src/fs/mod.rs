//! File access that follows no unexpected link and leaves no half-written file.

mod paths;
mod private;

pub use paths::{OUTSIDE_ROOT, dsh_home, real_path, resolve_inside};
pub use private::{create_private_dir, sync_dir, write_atomic};
