//! Cassettes: JSON lines, a header first, each record chained to the one before it by a hash.
//!
//! The first group of modules serves every format.

pub mod chain;
pub mod errors;
pub mod lines;
pub mod lock;
pub mod shape;

pub mod run;
pub mod subagent;
