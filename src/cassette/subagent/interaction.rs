//! The shape of every record after the header. The order of the checks decides which fault is reported.

use super::blocks;
use super::header::Header;
use crate::cassette::errors::invalid;
use crate::cassette::shape::Field;
use crate::error::Result;
use crate::json::{Kind, Value};

const MEMBERS: [&str; 14] = [
    "kind",
    "sequence",
    "callKey",
    "parentKey",
    "parentContextFingerprint",
    "occurrence",
    "requestFingerprint",
    "request",
    "timing",
    "published",
    "local",
    "outcome",
    "previousHash",
    "hash",
];
const METADATA_MEMBERS: [&str; 9] = [
    "label",
    "promptBlocks",
    "promptBytes",
    "hasOutputSchema",
    "maxDepth",
    "childProvider",
    "childModel",
    "toolFilter",
    "hasPersona",
];

/// Everything but the hashes.
pub fn check(record: &Field) -> Result<()> {
    if !record.get("kind").is("cassette/interaction") {
        return Err(record.refuse("is not a cassette interaction"));
    }
    record.closed(&MEMBERS)?;
    record.get("sequence").ordinal()?;
    record.get("callKey").name()?;
    record.get("parentKey").name()?;
    record.get("parentContextFingerprint").digest()?;
    record.get("occurrence").ordinal()?;
    record.get("requestFingerprint").digest()?;
    check_request(&record.get("request"))?;
    check_timing(&record.get("timing"))?;
    let (Ok(published), Ok(local)) = (record.get("published").boolean(), record.get("local").boolean()) else {
        return Err(invalid(format!(
            "{record}.published and {record}.local must be booleans"
        )));
    };
    let outcome = record.get("outcome");
    check_outcome(&outcome)?;
    match (outcome.get("kind").is("start-error"), published) {
        (true, true) => Err(record.refuse("start-error must be unpublished")),
        (false, false) => Err(record.refuse("post-publication outcome must be published")),
        (true, false) if local => Err(record.refuse("an unpublished interaction cannot be local")),
        _ => Ok(()),
    }
}

pub fn check_storage(record: &Field, header: &Header) -> Result<()> {
    let request = record.get("request");
    let storage = request.get("storage");
    if storage.name()? == header.request_storage {
        return Ok(());
    }
    Err(storage.refuse(&format!(
        "must match header.requestStorage {:?}",
        header.request_storage
    )))
}

fn check_request(request: &Field) -> Result<()> {
    request.object()?;
    let storage = request.get("storage");
    if storage.is("metadata") {
        request.closed(&["storage", "metadata"])?;
        check_metadata(&request.get("metadata"))
    } else if storage.is("full") {
        request.closed(&["storage", "value", "redactions"])?;
        check_full_request(&request.get("value"))?;
        request.get("redactions").count().map(drop)
    } else {
        Err(storage.refuse(r#"must be "metadata" or "full""#))
    }
}

fn check_metadata(metadata: &Field) -> Result<()> {
    metadata.closed(&METADATA_MEMBERS)?;
    metadata.get("label").optional(Field::string)?;
    metadata.get("promptBlocks").count()?;
    metadata.get("promptBytes").count()?;
    metadata.get("hasOutputSchema").boolean()?;
    metadata.get("maxDepth").optional(Field::count)?;
    metadata.get("childProvider").optional(Field::string)?;
    metadata.get("childModel").optional(Field::string)?;
    metadata.get("toolFilter").optional(check_tool_filter)?;
    metadata.get("hasPersona").boolean().map(drop)
}

fn check_full_request(request: &Field) -> Result<()> {
    request.closed(&[
        "prompt",
        "label",
        "agentOptions",
        "outputSchema",
        "maxDepth",
        "toolFilter",
        "persona",
    ])?;
    blocks::check(&request.get("prompt"))?;
    request.get("label").optional(Field::string)?;
    request.get("agentOptions").optional(Field::object)?;
    request.get("outputSchema").optional(Field::object)?;
    request.get("maxDepth").optional(Field::count)?;
    request.get("toolFilter").optional(check_tool_filter)?;
    request.get("persona").optional(Field::string).map(drop)
}

fn check_tool_filter(filter: &Field) -> Result<()> {
    filter.closed(&["allow", "deny"])?;
    filter.get("allow").optional(Field::strings)?;
    filter.get("deny").optional(Field::strings).map(drop)
}

fn check_timing(timing: &Field) -> Result<()> {
    timing.closed(&[
        "startedAt",
        "startLatencyMs",
        "durationMs",
        "signalAbortedAtMs",
        "disposeCalledAtMs",
    ])?;
    timing.get("startedAt").name()?;
    let latency = timing.get("startLatencyMs").milliseconds()?;
    let duration = timing.get("durationMs");
    if duration.milliseconds()? < latency {
        return Err(duration.refuse("cannot be less than startLatencyMs"));
    }
    timing.get("signalAbortedAtMs").optional(Field::milliseconds)?;
    timing.get("disposeCalledAtMs").optional(Field::milliseconds).map(drop)
}

fn check_outcome(outcome: &Field) -> Result<()> {
    outcome.object()?;
    let kind = outcome.get("kind");
    if kind.is("result") {
        outcome.closed(&["kind", "redactions", "result"])?;
        outcome.get("redactions").count()?;
        check_result(&outcome.get("result"))
    } else if kind.is("start-error") || kind.is("result-error") {
        outcome.closed(&["kind", "error"])?;
        check_error(&outcome.get("error"))
    } else {
        Err(kind.refuse("is unsupported"))
    }
}

fn check_result(result: &Field) -> Result<()> {
    let kind_of = |name| result.get(name).value.map(Value::kind);
    if kind_of("output") != Some(Kind::Array) || kind_of("stopReason") != Some(Kind::String) {
        return Err(result.refuse("must contain output, an array, and stopReason, a string"));
    }
    blocks::check(&result.get("output"))
}

fn check_error(error: &Field) -> Result<()> {
    error.closed(&["name", "message", "code"])?;
    error.get("name").name()?;
    error.get("message").string()?;
    error.get("code").optional(Field::string).map(drop)
}
