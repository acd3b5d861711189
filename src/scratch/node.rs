//! `node_modules` as a real folder of links. Linked whole, it would lead workspace packages back to the project.

use std::fs;
use std::path::Path;

use super::files::{copy_missing, ensure_folder, entries, is_absent, link};
use super::tree::{Borrowing, Scratch};
use crate::cancel::Cancel;
use crate::error::{IoContext, Result};
use crate::fs::real_path;

pub const GUARD_NAME: &str = "guard.cjs";
pub const GUARD: &str = include_str!("guard.cjs");

/// A build tool that found these would take the other tree's outputs for its own.
const CACHES: [&str; 4] = [".cache", ".tmp", ".vite", ".vite-temp"];
/// Yarn runs no script without it.
const YARN_STATE: &str = ".yarn-state.yml";

pub fn supply(scratch: &Scratch, from: &Path, to: &Path, borrowing: Borrowing, cancel: &Cancel) -> Result<()> {
    cancel.check()?;
    let from = real_path(from)?;
    if !ensure_folder(to)? {
        return Ok(());
    }
    if borrowing == Borrowing::Copy {
        let copy_link = |found: &Path, at: &Path| match real_path(found)?.strip_prefix(&from) {
            Ok(within) => link(&to.join(within), at),
            Err(_) => scratch.copy_link(found, at),
        };
        let mut packages = entries(&from)?
            .into_iter()
            .filter(|entry| !CACHES.iter().any(|name| entry.file_name() == *name));
        return packages
            .try_for_each(|entry| copy_missing(&entry.path(), &to.join(entry.file_name()), cancel, &copy_link));
    }
    for entry in entries(&from)? {
        let (name, found, at) = (entry.file_name(), entry.path(), to.join(entry.file_name()));
        let name = name.to_string_lossy();
        let kind = entry.file_type().at("read", &found)?;
        if (name.starts_with('@') || matches!(&*name, ".bin" | ".pnpm" | "node_modules")) && found.is_dir() {
            supply(scratch, &found, &at, borrowing, cancel)?;
        } else if (name.starts_with('.') && name != YARN_STATE) || !is_absent(&at) {
            // Caches and an installer's records describe the other tree.
        } else if kind.is_file() {
            // Launchers find their package relative to themselves.
            fs::copy(&found, &at).at("copy", &found)?;
        } else if !kind.is_symlink() {
            link(&found, &at)?;
        } else if let Ok(target) = real_path(&found) {
            let is_source = target
                .strip_prefix(&scratch.project)
                .is_ok_and(|path| !is_installed(path));
            link(
                &scratch.path_in_copy(&target).filter(|_| is_source).unwrap_or(target),
                &at,
            )?;
        }
    }
    Ok(())
}

fn is_installed(path: &Path) -> bool {
    path.iter().any(|part| part == "node_modules")
}
