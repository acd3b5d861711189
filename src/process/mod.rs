//! Child processes: started from an argv, never through a shell, and ended with all that they started.

mod environment;
mod lookup;
mod runner;

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;

pub use environment::{Environment, scrubbed_environment};
pub use lookup::find_program;
pub use platform::end_marked;
pub use runner::{Outcome, Program, SPAWN_FAILED, Stream};
