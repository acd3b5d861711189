//! The private Node binding. It converts arguments and hands them to the core, which decides everything.

mod bridge;
pub mod cassette;
pub mod cassette_record;
pub mod cassette_replay;
pub mod command_line;
pub mod json;
pub mod operations;
pub mod redact;
pub mod sandbox;
pub mod terminal;
