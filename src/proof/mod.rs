//! Proofs: a test fails without a fix, passes with it, and nothing else breaks.
//!
//! `plan` cuts the checkout's changes into a test and a fix, `trial` runs both sides, and `judge` gives the verdict.

mod advice;
mod checkpoint_base;
mod cleanup;
mod command_line;
mod frozen;
mod inspect;
mod inventory;
mod judge;
mod markdown;
mod originals;
mod plan;
mod prove;
mod report;
mod request;
mod runners;
mod side;
mod split;
mod store;
mod summary;
mod suspicion;
mod targets;
mod trial;
mod verdict;

pub use cleanup::{Cleaned, cleanup};
pub use inspect::{Query, show};
pub use inventory::RunEntry;
pub use prove::prove;
pub use report::Report;
pub use request::{DEFAULT_REPEATS, Request, Stage};
pub use store::ProofLocation;
pub use summary::summarize;
pub use verdict::Verdict;
