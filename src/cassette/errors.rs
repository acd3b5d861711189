//! The errors that all cassette formats share.

use std::io::{self, ErrorKind};
use std::path::Path;

use serde_json::json;

use crate::error::{Cause, Code, Error};

pub fn invalid(message: impl Into<String>) -> Error {
    Error::new(Code::CassetteFormat, message)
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
    FileFailure {
        action: action.into(),
        path: path.to_string_lossy().into(),
        node_code: code,
        cause: cause.to_string(),
    }
    .into()
}

#[derive(Debug, thiserror::Error)]
#[error("cannot {action} cassette {path}: {cause}")]
struct FileFailure {
    action: String,
    path: String,
    node_code: &'static str,
    cause: String,
}

impl Cause for FileFailure {
    fn code(&self) -> Code {
        Code::CassetteFormat
    }

    fn details(&self) -> Option<serde_json::Value> {
        let Self {
            path, node_code, cause, ..
        } = self;
        Some(json!({ "cause": { "code": node_code, "message": format!("{node_code}: {cause}"), "path": path } }))
    }
}
