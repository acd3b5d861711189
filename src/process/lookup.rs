use std::env::split_paths;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::platform;

/// The file that a child in `cwd`, with `search` as its `PATH`, means by `name`.
pub fn find_program(name: &OsStr, cwd: &Path, search: Option<&OsString>) -> Option<PathBuf> {
    if Path::new(name).components().count() > 1 {
        return platform::executable(cwd.join(name));
    }
    split_paths(search?).find_map(|folder| platform::executable(cwd.join(folder).join(name)))
}
