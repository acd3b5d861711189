//! The tokenizer against serde_json, and the canonical writer against itself.
#![no_main]

use retake_core::json::{Digest, Document, ParseError};
use serde_json::Value;
use serde_json::value::RawValue;

libfuzzer_sys::fuzz_target!(|source: &str| {
    let parsed = Document::parse(source);
    let well_formed = serde_json::from_str::<&RawValue>(source).is_ok();
    assert_eq!(!matches!(parsed, Err(ParseError::Syntax { .. })), well_formed);
    let Ok(document) = parsed else { return };

    let canonical = document.root().canonical();
    assert_eq!(document.root().digest(), Digest::of(&*canonical));
    // The spaces mark every container as not canonical, so this text takes the writer's slow path.
    let spaced = serde_json::from_str::<Value>(source)
        .ok()
        .map(|value| format!("{value:#}"));
    for respelled in spaced.iter().map(String::as_str).chain([&*canonical]) {
        assert_eq!(
            Document::parse(respelled)
                .expect("a respelling parses")
                .root()
                .canonical(),
            canonical
        );
    }
});
