//! Walking, linking, copying and removing, none of which follows a link.

use std::fs::{self, DirEntry};
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::cancel::Cancel;
use crate::error::{IoContext, Result};

/// Visits every entry below `folder` but `.git` and `node_modules`. A folder that cannot be read is passed over.
pub fn walk(folder: &Path, mut visit: impl FnMut(&DirEntry)) {
    let mut pending = vec![folder.to_owned()];
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let name = entry.file_name();
            if name != ".git" && name != "node_modules" {
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    pending.push(entry.path());
                }
                visit(&entry);
            }
        }
    }
}

pub fn entries(folder: &Path) -> Result<Vec<DirEntry>> {
    fs::read_dir(folder).and_then(Iterator::collect).at("list", folder)
}

pub fn is_absent(path: &Path) -> bool {
    fs::symlink_metadata(path).is_err()
}

/// Creates the folder if nothing is there. False if a link or a file is, which must not be written through.
pub fn ensure_folder(path: &Path) -> Result<bool> {
    match fs::symlink_metadata(path) {
        Ok(found) => Ok(found.is_dir()),
        Err(_) => fs::create_dir(path).map(|()| true).at("create the folder", path),
    }
}

#[cfg(unix)]
pub fn link(target: &Path, at: &Path) -> Result<()> {
    std::os::unix::fs::symlink(target, at).at("create the link", at)
}

/// A junction needs no privilege. A link to a file does, so a copy may have to stand in for it.
#[cfg(windows)]
pub fn link(target: &Path, at: &Path) -> Result<()> {
    let reached = at.with_file_name("").join(target);
    let made = if reached.is_file() {
        std::os::windows::fs::symlink_file(target, at).or_else(|_| fs::copy(&reached, at).map(drop))
    } else {
        junction::create(&reached, at)
    };
    made.at("create the link", at)
}

/// Copies what `to` lacks. `on_link` is given each link and the place for its copy.
pub fn copy_missing(
    from: &Path,
    to: &Path,
    cancel: &Cancel,
    on_link: &dyn Fn(&Path, &Path) -> Result<()>,
) -> Result<()> {
    cancel.check()?;
    let kind = fs::symlink_metadata(from).at("read", from)?.file_type();
    if kind.is_dir() && ensure_folder(to)? {
        entries(from)?
            .iter()
            .try_for_each(|entry| copy_missing(&entry.path(), &to.join(entry.file_name()), cancel, on_link))
    } else if kind.is_symlink() && is_absent(to) {
        on_link(from, to)
    } else if kind.is_file() && is_absent(to) {
        fs::copy(from, to).map(drop).at("copy", from)
    } else {
        Ok(())
    }
}

/// Removes a folder if it is there, read-only folders within it included.
pub fn remove_tree(path: &Path) -> Result<()> {
    let removed = fs::remove_dir_all(path).or_else(|cause| match cause.kind() {
        ErrorKind::NotFound => Ok(()),
        ErrorKind::PermissionDenied => make_writable(path).and_then(|()| fs::remove_dir_all(path)),
        _ => Err(cause),
    });
    removed.at("remove", path)
}

fn make_writable(path: &Path) -> io::Result<()> {
    if !fs::symlink_metadata(path)?.is_dir() {
        return Ok(());
    }
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    fs::read_dir(path)?.try_for_each(|entry| make_writable(&entry?.path()))
}
