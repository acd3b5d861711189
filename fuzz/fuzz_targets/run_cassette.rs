//! The format 2 reader, and all that is built on what it accepts.
#![no_main]

mod common;

use retake_core::cancel::Cancel;
use retake_core::cassette::lines::Lines;
use retake_core::cassette::run::report::{diff, repair, scan, summarize};
use retake_core::error::Code;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    read(bytes);
    read(common::rechained(bytes).as_bytes());
});

fn read(bytes: &[u8]) {
    let cancel = Cancel::default();
    let summary = match summarize(Lines::of(bytes), true, &cancel) {
        Ok(summary) => summary,
        Err(error) => {
            assert_eq!(error.code, Code::CassetteFormat);
            return check_repair(bytes);
        }
    };
    let scanned = scan(Lines::of(bytes), &cancel).expect("a valid cassette can be scanned");
    assert_eq!(scanned.model_calls, summary.model_calls as usize);
    let against_itself = diff(Lines::of(bytes), Lines::of(bytes), &cancel).expect("a valid cassette can be compared");
    assert_eq!(against_itself.actual_calls, scanned.model_calls);
}

/// Whatever a repair saves from a damaged file must verify.
fn check_repair(bytes: &[u8]) {
    let (folder, cancel) = (tempfile::tempdir().expect("a temporary folder"), Cancel::default());
    let output = folder.path().join("repaired.jsonl");
    let Ok(repaired) = repair(Lines::of(bytes), &output, &cancel) else {
        return;
    };
    let summary = summarize(Lines::open(&output).expect("it was written"), false, &cancel).expect("a repair verifies");
    assert_eq!(summary.model_calls, repaired.kept);
}
