use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::{Code, Error, Result};
use crate::fs::{RelPath, resolve_inside};
use crate::scratch::DEFAULT_TIMEOUT_MS;

#[derive(Debug, Default, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[ts(rename = "BisectRequest", optional_fields)]
pub struct Request {
    pub command: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub good: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bad: Option<String>,
    /// The DSH session that asks. Its first checkpoint is the default for `good`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    pub env: BTreeMap<String, String>,
    /// Paths that every state takes from the workspace as it is now.
    pub include: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout_ms: Option<u64>,
    pub network: bool,
}

fn invalid<T>(message: impl Into<String>) -> Result<T> {
    Err(Error::new(Code::InvalidArgument, message))
}

impl Request {
    pub(super) fn check(&self) -> Result<()> {
        if self.command.first().is_none_or(String::is_empty) {
            return invalid("the command is empty; give one that exits 0 when all is well, such as npm test");
        }
        if self.timeout_ms == Some(0) {
            return invalid("the timeout must be at least 1 ms");
        }
        match self
            .env
            .keys()
            .find(|name| name.is_empty() || name.contains(['=', '\0']))
        {
            Some(name) => invalid(format!("env: {name:?} cannot name a variable")),
            None => Ok(()),
        }
    }

    pub(super) fn timeout(&self) -> Duration {
        Duration::from_millis(self.timeout_ms.unwrap_or(DEFAULT_TIMEOUT_MS))
    }

    pub(super) fn folder(&self, root: &Path) -> Result<RelPath> {
        inside(root, self.cwd.as_deref().unwrap_or("."))
    }

    pub(super) fn included(&self, root: &Path) -> Result<Vec<RelPath>> {
        let existing = |text: &String| match inside(root, text)? {
            path if !path.is_root() && root.join(path.native()).exists() => Ok(path),
            _ => invalid(format!(
                "include: {text} names no file or folder within {}",
                root.display()
            )),
        };
        self.include.iter().map(existing).collect()
    }
}

fn inside(root: &Path, text: &str) -> Result<RelPath> {
    let path = RelPath::below(root, &resolve_inside(root, Path::new(text))?);
    path.map_or_else(
        || invalid(format!("{text} is not a path within {}", root.display())),
        Ok,
    )
}
