//! The core of dsh-retake. Each group of modules may import the groups below it, never those above.

// Fronts.
pub mod bindings;
pub mod cli;

// Jobs that run commands.
pub mod bisect;
pub mod repro;

// Stores and formats.
pub mod cassette;
pub mod checkpoint;
pub mod scratch;

// Shared ground, which knows nothing of the jobs.
pub mod cancel;
pub mod error;
pub mod fs;
pub mod git;
pub mod json;
pub mod lock;
pub mod process;
pub mod redact;
pub mod terminal;
