//! Format 1 cassettes as values: reading, summaries and diffs.

use std::path::Path;

use napi::Env;
use napi::bindgen_prelude::Object;
use napi_derive::napi;

use super::bridge::{call, spawn};
use retake_core::cancel::Cancel;
use retake_core::cassette::lines::Lines;
use retake_core::cassette::subagent::{self, Cassette, StopReason};
use retake_core::error::Result;
use retake_core::json::Document;
use retake_core::wire::to_json;

/// The verified records, the header first.
#[napi]
pub fn parse_cassette(env: &Env, text: String) -> napi::Result<Vec<String>> {
    call(env, || {
        Ok(subagent::load_records(Lines::of(text.as_bytes()), &Cancel::default())?.1)
    })
}

#[napi(ts_return_type = "Promise<string[]>")]
pub fn load_cassette<'env>(env: &'env Env, path: String) -> napi::Result<Object<'env>> {
    spawn(env, move || {
        Ok(subagent::load_records(Lines::open(Path::new(&path))?, &Cancel::default())?.1)
    })
}

#[napi]
pub fn seal_cassette_header(env: &Env, header: String) -> napi::Result<String> {
    call(env, || subagent::seal_header(Document::parse(&header)?.root()))
}

#[napi]
pub fn summarize_cassette(env: &Env, cassette: String) -> napi::Result<String> {
    call(env, || to_json(&subagent::summarize(&read(&cassette)?)))
}

#[napi]
pub fn ambiguous_cassette_groups(env: &Env, cassette: String) -> napi::Result<String> {
    call(env, || to_json(&subagent::ambiguous_groups(&read(&cassette)?.calls)))
}

#[napi]
pub fn diff_cassettes(env: &Env, expected: String, actual: String) -> napi::Result<String> {
    let read = |text: &str| -> Result<_> { Ok(Cassette::fingerprinted(Document::parse(text)?.root())) };
    call(env, || to_json(&subagent::diff(&read(&expected)?, &read(&actual)?)))
}

#[napi]
pub fn classify_stop_reason(reason: String) -> &'static str {
    StopReason::classify(&reason.into()).0
}

fn read(cassette: &str) -> Result<Cassette> {
    Ok(Cassette::of(Document::parse(cassette)?.root()))
}
