//! Proofs: a test fails without a fix, passes with it, and nothing else breaks.
//!
//! `plan` cuts the checkout's changes into a test and a fix. `judge` says which run it needs next, `trial` makes that
//! run on one of the two sides, and so on until `judge` has a verdict.

mod advice;
mod cases;
mod checkpoint_base;
mod cleanup;
mod command_line;
mod evidence;
mod frozen;
mod inspect;
mod inventory;
mod judge;
mod markdown;
mod plan;
mod prove;
mod pull_request;
mod report;
mod request;
mod runners;
mod selection;
mod side;
mod split;
mod standing;
mod store;
mod summary;
mod surroundings;
mod trees_folder;
mod trial;
mod verdict;
mod warnings;

pub use cleanup::{Cleaned, cleanup};
pub use evidence::{Evidence, Verification, export};
pub use inspect::{Query, show};
pub use inventory::RunEntry;
pub use prove::{Caller, prove};
pub use pull_request::{Checked, PullRequest};
pub use report::Report;
pub use request::{DEFAULT_REPEATS, Request, Stage};
pub use standing::{proofs_of, standing};
pub use store::{AskedIn, ProofLocation};
pub use summary::summarize;
pub use verdict::Verdict;

fn pattern(source: &str) -> regex::Regex {
    regex::Regex::new(source).expect("the pattern is valid")
}
