//! A proof as a folder that anyone can check again. Its format is in docs/formats/evidence.md.

mod export;
mod verify;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use self::export::export;
pub use self::verify::{Evidence, Verification};
use super::report::Report;
use super::verdict::Verdict;

const VERSION: u32 = 1;
pub const MANIFEST: &str = "evidence.json";
const STATEMENT: &str = "statement.json";

/// Committed, the files must keep their bytes, and the logs must not be ignored.
const GIT_FILES: [(&str, &str); 2] = [(".gitattributes", "* -text\n"), (".gitignore", "!*\n")];

#[derive(Serialize, Deserialize)]
struct Manifest {
    version: u32,
    /// The digest of every other file, by its path.
    files: BTreeMap<String, String>,
}

/// An in-toto statement with the standard predicate for test results. `files` are bound to it by their digests.
fn statement(report: &Report, files: &BTreeMap<String, String>) -> Value {
    let described = files.iter().filter(|(name, _)| *name != STATEMENT);
    let configuration: Vec<_> = described
        .map(|(name, digest)| json!({ "name": name, "digest": { "sha256": digest.trim_start_matches("sha256:") } }))
        .collect();
    json!({
        "_type": "https://in-toto.io/Statement/v1",
        "subject": [{ "name": "tree", "digest": { "gitTree": report.trees.after } }],
        "predicateType": "https://in-toto.io/attestation/test-result/v0.1",
        "predicate": {
            "result": if report.verdict == Verdict::Proven { "PASSED" } else { "FAILED" },
            "configuration": configuration,
            "passedTests": report.flipped,
            "warnedTests": [],
            "failedTests": report.failing_on_both,
        },
    })
}
