//! The core of dsh-retake. Each group of modules may import the groups below it, never those above.

// Fronts.
pub mod bindings;
mod cli;

// Jobs that run commands.
mod bisect;
mod repro;

// Stores and formats.
mod cassette;
mod checkpoint;
mod scratch;

// Shared ground, which knows nothing of the jobs.
mod cancel;
mod doctor;
mod error;
mod fs;
mod git;
mod json;
mod lock;
mod process;
mod redact;
mod terminal;
