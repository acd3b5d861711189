//! The format 1 reader, and all that is built on what it accepts.
#![no_main]

mod common;

use retake_core::cancel::Cancel;
use retake_core::cassette::lines::Lines;
use retake_core::cassette::subagent::{Matcher, ReplayPolicy, diff, load, load_fingerprinted, summarize};
use retake_core::error::Code;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    read(bytes);
    read(common::rechained(bytes).as_bytes());
});

fn read(bytes: &[u8]) {
    let cassette = match load(Lines::of(bytes), &Cancel::default()) {
        Ok(cassette) => cassette,
        Err(error) => return assert_eq!(error.code, Code::CassetteFormat),
    };
    let summary = summarize(&cassette);
    assert_eq!(
        summary.completed + summary.failed + summary.aborted,
        cassette.calls.len() as u64
    );
    let again = load_fingerprinted(Lines::of(bytes), &cassette.calls, &Cancel::default()).expect("it loaded before");
    assert!(again.calls.iter().all(|call| call.outcome_fingerprint.is_some()));
    let against_itself = diff(&cassette, &again);
    assert_eq!(against_itself.equivalent, summary.ambiguous_groups == 0);
    assert_eq!(against_itself.timing.len(), cassette.calls.len());
    serde_json::to_string(&against_itself).expect("a diff serialises");

    let policy = ReplayPolicy {
        allow_ambiguous: true,
        allow_redacted: true,
    };
    let (matcher, _) = Matcher::load(Lines::of(bytes), policy, &Cancel::default()).expect("a valid cassette replays");
    assert_eq!(matcher.check_consumed().is_ok(), cassette.calls.is_empty());
}
