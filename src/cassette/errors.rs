//! The codes that all cassette formats share.

use std::io::{self, ErrorKind};
use std::path::Path;

use serde_json::json;

use crate::error::{Code, Error};

/// The file cannot be read, written, locked or trusted.
pub const CASSETTE_FORMAT: Code = Code("CASSETTE_FORMAT");
/// The run differs from the recording.
pub const CASSETTE_MISMATCH: Code = Code("CASSETTE_MISMATCH");
/// The recording does not say which answer belongs to a call.
pub const CASSETTE_AMBIGUOUS: Code = Code("CASSETTE_AMBIGUOUS");

pub fn invalid(message: impl Into<String>) -> Error {
    Error::new(CASSETTE_FORMAT, message)
}

/// "cannot `action` cassette PATH: …", with the system's error under `details.cause` as Node would name it.
pub fn file_failure(action: &str, path: &Path, cause: &io::Error) -> Error {
    let code = match cause.kind() {
        ErrorKind::NotFound => "ENOENT",
        ErrorKind::AlreadyExists => "EEXIST",
        ErrorKind::PermissionDenied => "EACCES",
        ErrorKind::ReadOnlyFilesystem => "EROFS",
        ErrorKind::IsADirectory => "EISDIR",
        ErrorKind::NotADirectory => "ENOTDIR",
        ErrorKind::StorageFull => "ENOSPC",
        _ => "EIO",
    };
    let path = path.to_string_lossy();
    invalid(format!("cannot {action} cassette {path}: {cause}"))
        .with_details(json!({ "cause": { "code": code, "message": format!("{code}: {cause}"), "path": path } }))
}
