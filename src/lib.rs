//! The core of dsh-retake. Each group of modules may import the groups below it, never those above.

// The two ways in: the command line, and the operations that JavaScript calls.
pub mod cli;
pub mod wire;

// The text that both show to people.
pub mod present;

// Jobs that run commands.
mod bisect;
mod doctor;
mod proof;

// Stores and formats.
pub mod cassette;
pub mod checkpoint;
pub mod scratch;

// Shared ground, which knows nothing of the jobs.
pub mod cancel;
mod ecosystem;
pub mod error;
mod fs;
mod git;
pub mod json;
mod lock;
mod process;
pub mod progress;
pub mod redact;
pub mod terminal;
pub mod wording;
pub mod workers;
