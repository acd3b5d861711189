//! The text that the command line, the slash commands and the tools share.

pub mod bisect;
pub mod checkpoints;
