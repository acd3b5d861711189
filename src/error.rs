//! The one error type. Each module declares the codes it owns beside the code that raises them.

use std::path::Path;
use std::{fmt, io};

use serde::Serialize;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What callers match on. A released code never changes its spelling or meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Code(pub &'static str);

pub const INVALID_ARGUMENT: Code = Code("INVALID_ARGUMENT");
pub const INVALID_CONFIG: Code = Code("INVALID_CONFIG");
pub const LIMIT_EXCEEDED: Code = Code("LIMIT_EXCEEDED");
pub const NOT_FOUND: Code = Code("NOT_FOUND");
pub const PERMISSION_DENIED: Code = Code("PERMISSION_DENIED");
pub const DISK_FULL: Code = Code("DISK_FULL");
pub const IO_ERROR: Code = Code("IO_ERROR");
pub const INTERNAL: Code = Code("INTERNAL");

/// A failure whose message names the path or field at fault and says what to do.
#[derive(Clone, Debug)]
pub struct Error {
    pub code: Code,
    pub message: String,
    /// Facts that a program needs in order to react; `error.details` in JavaScript.
    pub details: Option<Box<serde_json::Value>>,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            details: None,
        }
    }

    pub fn with_details(self, details: serde_json::Value) -> Self {
        Self {
            details: Some(Box::new(details)),
            ..self
        }
    }

    /// `action` completes "cannot …", as in "cannot read /a/b: No such file or directory".
    pub fn io(action: &str, path: impl AsRef<Path>, cause: &io::Error) -> Self {
        use io::ErrorKind::*;
        let (code, advice) = match cause.kind() {
            NotFound => (NOT_FOUND, ""),
            PermissionDenied | ReadOnlyFilesystem => (PERMISSION_DENIED, "; check its owner and permissions"),
            StorageFull | QuotaExceeded => (DISK_FULL, "; free some space and try again"),
            _ => (IO_ERROR, ""),
        };
        Self::new(
            code,
            format!("cannot {action} {}: {cause}{advice}", path.as_ref().display()),
        )
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.code.0, self.message)
    }
}

impl std::error::Error for Error {}

/// Gives an I/O failure its action and path: `fs::read(&path).at("read", &path)?`.
pub trait IoContext<T> {
    fn at(self, action: &str, path: impl AsRef<Path>) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn at(self, action: &str, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|cause| Error::io(action, path, &cause))
    }
}
