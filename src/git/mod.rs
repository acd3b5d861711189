//! Runs git so that it asks nothing, runs no hook, and takes no lock it can do without.

mod client;

pub use client::{GIT_FAILED, Git, Reply, is_object_id};
