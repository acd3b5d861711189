//! Virtual environments. The guard re-aims editable installs, wherever the environment lies.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE;
use sha2::{Digest, Sha256};

use super::files::{entries, is_absent};
use super::tree::Scratch;
use crate::cancel::Cancel;
use crate::error::{IoContext, Result};
use crate::fs::real_path;

pub const GUARD_FOLDER: &str = "python";
pub const GUARD_NAME: &str = "python/sitecustomize.py";
pub const GUARD: &str = include_str!("sitecustomize.py");
/// setuptools-scm and hatch-vcs write this into a package when it is installed, and git ignores it.
pub const VERSION_FILE: &str = "_version.py";
pub const SCRIPTS: &str = if cfg!(windows) { "Scripts" } else { "bin" };

pub fn environments_in(folder: &Path) -> Vec<OsString> {
    let found = entries(folder).unwrap_or_default().into_iter().filter(|entry| {
        entry.file_type().is_ok_and(|kind| !kind.is_file()) && entry.path().join("pyvenv.cfg").is_file()
    });
    let mut names: Vec<_> = found.map(|entry| entry.file_name()).collect();
    names.sort();
    names
}

/// The active environment if it lies outside the project, or else the one that Poetry keeps for `folder`.
pub fn outside_environment(project: &Path, folder: &Path) -> Option<PathBuf> {
    let found = env::var_os("VIRTUAL_ENV")
        .map(PathBuf::from)
        .or_else(|| poetry_environment(folder))?;
    Some(found).filter(|found| found.join("pyvenv.cfg").is_file() && !found.starts_with(project))
}

/// Poetry names it `NAME-HASH-pyX.Y`, after the project's path. Asking Poetry would run the project's plugins.
fn poetry_environment(folder: &Path) -> Option<PathBuf> {
    let variable = |name| env::var_os(name).map(PathBuf::from);
    let caches = if cfg!(target_os = "macos") {
        "Library/Caches"
    } else {
        ".cache"
    };
    let caches = variable("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(caches)))?;
    let cache = variable("POETRY_CACHE_DIR").unwrap_or(caches.join("pypoetry"));
    let all = variable("POETRY_VIRTUALENVS_PATH").unwrap_or(cache.join("virtualenvs"));
    let hash = URL_SAFE.encode(Sha256::digest(folder.as_os_str().as_encoded_bytes()));
    let mark = format!("-{}-py", &hash[..8]);
    let own = entries(&all)
        .ok()?
        .into_iter()
        .filter(|entry| entry.file_name().to_string_lossy().contains(&mark));
    Some(
        own.max_by_key(|entry| entry.metadata().and_then(|found| found.modified()).ok())?
            .path(),
    )
}

pub fn supply(scratch: &mut Scratch, from: &Path, to: &Path, cancel: &Cancel) -> Result<()> {
    if !is_absent(to) {
        return Ok(());
    }
    scratch.lend(from, to, cancel)?;
    // Scripts name their interpreter by its full path, and would install into the original.
    let original = real_path(from)?;
    for script in entries(&to.join(SCRIPTS)).unwrap_or_default() {
        let is_file = script.file_type().is_ok_and(|kind| kind.is_file());
        let Some(text) = fs::read_to_string(script.path()).ok().filter(|_| is_file) else {
            continue;
        };
        let text = text.replace(&*original.to_string_lossy(), &to.to_string_lossy());
        fs::write(script.path(), text).at("write", script.path())?;
    }
    Ok(())
}
