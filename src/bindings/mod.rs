//! The private Node binding. It converts arguments and delegates; nothing is decided here.
//!
//! Structured options and results cross as JSON text, which V8 parses faster than Node-API builds objects.

// napi's macros expand to unsafe code.
#![allow(unsafe_code)]

pub mod bisect;
mod bridge;
pub mod cassette;
pub mod cassette_record;
pub mod cassette_replay;
pub mod checkpoint;
pub mod cli;
pub mod json;
pub mod redact;
pub mod repro;
pub mod sandbox;
pub mod tape;
pub mod terminal;
