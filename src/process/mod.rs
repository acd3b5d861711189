//! Child processes: started from an argv, never through a shell, and ended with all that they started.

mod attached;
mod environment;
mod lookup;
mod runner;
mod words;

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;

pub use attached::run_attached;
pub use environment::{Environment, parse_variable, scrubbed_environment, secret_values, withheld_names};
pub use lookup::find_program;
pub use platform::end_marked;
pub use runner::{Outcome, Program, SpawnError, Stream};
pub use words::split_words;
