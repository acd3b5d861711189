//! The format 1 reader, and all that is built on what it accepts.
#![no_main]

use dsh_retake::cancel::Cancel;
use dsh_retake::cassette::chain::seal;
use dsh_retake::cassette::errors::CASSETTE_FORMAT;
use dsh_retake::cassette::lines::Lines;
use dsh_retake::cassette::subagent::{Matcher, ReplayPolicy, diff, load, load_fingerprinted, summarize};
use dsh_retake::json::Object;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    read(bytes);
    read(rechained(bytes).as_bytes());
});

/// No mutation survives the hashes, so they are put right to let it reach the rules behind them.
fn rechained(bytes: &[u8]) -> String {
    let (mut text, mut previous) = (String::new(), None);
    for line in Lines::of(bytes).flatten() {
        let Ok(document) = line.parse() else { continue };
        let sealed = seal(Object::of(document.root()), previous);
        text.extend([&sealed.text, "\n"]);
        previous = Some(sealed.hash);
    }
    text
}

fn read(bytes: &[u8]) {
    let cassette = match load(Lines::of(bytes), &Cancel::default()) {
        Ok(cassette) => cassette,
        Err(error) => return assert_eq!(error.code, CASSETTE_FORMAT),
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
