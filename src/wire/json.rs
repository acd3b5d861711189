//! Requests and replies as JSON text, which V8 parses faster than Node-API builds objects.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Code, Error, Result};

/// Reads options that JavaScript serialised. `what` names them in the error. An unknown field, at any depth, is one.
pub fn from_json<T: DeserializeOwned>(what: &str, json: &str) -> Result<T> {
    let invalid = |cause: String| Error::new(Code::InvalidArgument, format!("invalid {what}: {cause}"));
    // Going through a value keeps line and column numbers, which the caller never saw, out of the message.
    let value: serde_json::Value = serde_json::from_str(json).map_err(|cause| invalid(cause.to_string()))?;
    let mut unknown = Vec::new();
    let mut note_unknown = |path: serde_ignored::Path| unknown.push(path.to_string());
    let request = serde_path_to_error::deserialize(serde_ignored::Deserializer::new(value, &mut note_unknown))
        .map_err(|cause| {
            let problem = without_value(&cause.inner().to_string());
            invalid(if cause.path().iter().next().is_none() {
                problem
            } else {
                format!("{}: {problem}", cause.path())
            })
        })?;
    match unknown.first() {
        Some(path) => Err(invalid(format!("unknown field `{path}`"))),
        None => Ok(request),
    }
}

/// serde quotes the value that it refuses, which may be a secret, and names types as Rust does.
fn without_value(message: &str) -> String {
    let quotes_value = ["invalid type: ", "invalid value: ", "unknown variant "]
        .iter()
        .any(|start| message.starts_with(start));
    if !quotes_value {
        return message.to_owned();
    }
    let expected = match message
        .rsplit_once(", expected ")
        .map_or("another value", |(_, expected)| expected)
    {
        "a sequence" => "an array",
        "u8" | "u16" | "u32" | "u64" | "usize" => "a whole number, neither negative nor too large",
        "i32" | "i64" => "a whole number",
        "f64" => "a number",
        "path string" => "a string",
        other if other == "a map" || other.starts_with("struct ") => "an object",
        other => other,
    };
    format!("expected {expected}")
}

pub fn to_json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value)
        .map_err(|cause| Error::new(Code::Internal, format!("cannot serialise a result: {cause}")))
}
