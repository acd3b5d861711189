//! The tools that this package gives the model.

/// Their schemas and wording change with our releases, so only their outcomes are fingerprinted.
pub const OWN_TOOLS: [&str; 5] = [
    "checkpoint",
    "checkpoint_bisect",
    "repro_run",
    "repro_report",
    "repro_cleanup",
];
