//! Virtual environments kept in the project. The guard re-aims editable installs, wherever the environment lies.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use super::files::{copy_missing, entries, is_absent, link};
use super::tree::{Borrowing, Scratch};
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

pub fn supply(scratch: &Scratch, from: &Path, to: &Path, borrowing: Borrowing, cancel: &Cancel) -> Result<()> {
    if !is_absent(to) {
        return Ok(());
    }
    let real = real_path(from)?;
    if borrowing == Borrowing::Link {
        return link(&real, to);
    }
    copy_missing(&real, to, cancel, &|found, at| scratch.copy_link(found, at))?;
    // Scripts name their interpreter by its full path, and would install into the original.
    for script in entries(&to.join(SCRIPTS))?
        .iter()
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()))
    {
        if let Ok(text) = fs::read_to_string(script.path()) {
            let text = text.replace(&*real.to_string_lossy(), &to.to_string_lossy());
            fs::write(script.path(), text).at("write", script.path())?;
        }
    }
    Ok(())
}
