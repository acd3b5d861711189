//! The error that crosses modules and reaches users: a code, a message, and sometimes a typed cause.
//!
//! A failure that other Rust code reacts to is a narrow enum beside the code that raises it. It implements [`Cause`],
//! and is recognised with [`Error::cause`]. A code is too coarse for that: `NOT_FOUND` may be any missing file.

mod code;

use std::any::Any;
use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

pub use self::code::Code;

pub type Result<T, E = Error> = std::result::Result<T, E>;

pub trait Cause: std::error::Error + Any + Send + Sync {
    fn code(&self) -> Code;

    /// `error.details` in JavaScript.
    fn details(&self) -> Option<serde_json::Value> {
        None
    }
}

/// A failure whose message names the path or field at fault and says what to do.
#[derive(Clone, Debug)]
pub struct Error {
    pub code: Code,
    pub message: String,
    pub cause: Option<Arc<dyn Cause>>,
}

impl<C: Cause> From<C> for Error {
    fn from(cause: C) -> Self {
        Self {
            code: cause.code(),
            message: cause.to_string(),
            cause: Some(Arc::new(cause)),
        }
    }
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            cause: None,
        }
    }

    pub fn cause<C: Cause>(&self) -> Option<&C> {
        let cause: &dyn Any = self.cause.as_deref()?;
        cause.downcast_ref()
    }

    pub fn is<C: Cause>(&self) -> bool {
        self.cause::<C>().is_some()
    }

    pub fn details(&self) -> Option<serde_json::Value> {
        self.cause.as_ref()?.details()
    }

    /// `action` completes "cannot …", as in "cannot read /a/b: No such file or directory".
    pub fn io(action: &str, path: impl AsRef<Path>, cause: &io::Error) -> Self {
        use io::ErrorKind::*;
        let (code, advice) = match cause.kind() {
            NotFound => (Code::NotFound, ""),
            PermissionDenied | ReadOnlyFilesystem => (Code::PermissionDenied, "; check its owner and permissions"),
            StorageFull | QuotaExceeded => (Code::DiskFull, "; free some space and try again"),
            _ => (Code::IoError, ""),
        };
        Self::new(
            code,
            format!("cannot {action} {}: {cause}{advice}", path.as_ref().display()),
        )
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.code, self.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.cause.as_deref()?)
    }
}

/// Gives an I/O failure its action and path: `fs::read(&path).at("read", &path)?`.
pub trait IoContext<T> {
    fn at(self, action: &str, path: impl AsRef<Path>) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn at(self, action: &str, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|cause| Error::io(action, path, &cause))
    }
}
