//! Folders to run commands in: a copy of a project that borrows its dependencies and runs only its own code.
//!
//! The caller puts the project's files in [`Scratch::tree`], calls [`Scratch::supply`], and then [`Scratch::run`].

mod cargo;
mod environment;
mod files;
mod lending;
mod log;
mod node;
mod python;
mod run;
mod sandbox;
mod tree;

pub use environment::preload;
pub use files::{copy_missing, remove_tree, walk};
pub use run::{Command, DEFAULT_TIMEOUT_MS, Ran};
pub use sandbox::{Confine, Sandbox};
pub use tree::{OWN_FOLDER, Scratch, discard, link_neighbours};
