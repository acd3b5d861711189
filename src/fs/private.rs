//! Our own files: readable by their owner alone, and whole or absent after a crash.

use std::fs::DirBuilder;
use std::io::Write;
use std::path::Path;

use crate::error::{IoContext, Result};

/// Creates the folder and any missing parents. Those that exist keep their mode.
pub fn create_private_dir(path: &Path) -> Result<()> {
    let missing: Vec<_> = path.ancestors().take_while(|above| !above.exists()).collect();
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).at("create the folder", path)?;
    for created in missing.into_iter().rev() {
        hand_to_owner(created);
    }
    Ok(())
}

/// Gives what root has made in a user's folder to that user, who could otherwise no longer use their own store.
#[cfg(unix)]
pub fn hand_to_owner(path: &Path) {
    use std::os::unix::fs::{MetadataExt, lchown};
    if !rustix::process::geteuid().is_root() {
        return;
    }
    let Some(folder) = path.parent().and_then(|parent| parent.metadata().ok()) else {
        return;
    };
    let is_shared = folder.mode() & 0o002 != 0;
    // A file with several links could be one of root's own, hard-linked here by the user.
    let is_ours = path
        .symlink_metadata()
        .is_ok_and(|own| own.uid() == 0 && (own.is_dir() || own.nlink() == 1));
    if folder.uid() != 0 && !is_shared && is_ours {
        let _ = lchown(path, Some(folder.uid()), Some(folder.gid()));
    }
}

#[cfg(windows)]
pub fn hand_to_owner(_path: &Path) {}

/// Writes a small file in place, with no flush.
pub fn write_owned(path: &Path, bytes: &[u8]) -> Result<()> {
    std::fs::write(path, bytes).at("write", path)?;
    hand_to_owner(path);
    Ok(())
}

/// Replaces `path` by rename, durably. A link at `path` is replaced, not followed.
pub fn write_atomic(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = path
        .parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    let mut staged = tempfile::NamedTempFile::new_in(folder).at("write in", folder)?;
    staged
        .as_file_mut()
        .write_all(bytes)
        .and_then(|()| staged.as_file().sync_all())
        .at("write", path)?;
    hand_to_owner(staged.path());
    staged
        .persist(path)
        .map_err(|failure| failure.error)
        .at("replace", path)?;
    sync_dir(folder)
}

/// Makes a rename in the folder survive a power cut. Windows has no such call.
pub fn sync_dir(path: &Path) -> Result<()> {
    if cfg!(windows) {
        return Ok(());
    }
    std::fs::File::open(path)
        .and_then(|folder| folder.sync_all())
        .at("flush the folder", path)
}
