//! Our own files: readable by their owner alone, and whole or absent after a crash.

use std::fs::DirBuilder;
use std::io::Write;
use std::path::Path;

use crate::error::{IoContext, Result};

/// Creates the folder and any missing parents. Those that exist keep their mode.
pub fn create_private_dir(path: &Path) -> Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).at("create the folder", path)
}

/// Replaces `path` by rename, durably. A link at `path` is replaced, not followed.
pub fn write_atomic(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut staged = tempfile::NamedTempFile::new_in(folder).at("write in", folder)?;
    staged.as_file_mut().write_all(bytes).and_then(|()| staged.as_file().sync_all()).at("write", path)?;
    staged.persist(path).map_err(|failure| failure.error).at("replace", path)?;
    sync_dir(folder)
}

/// Makes a rename in the folder survive a power cut. Windows has no such call.
pub fn sync_dir(path: &Path) -> Result<()> {
    if cfg!(windows) {
        return Ok(());
    }
    std::fs::File::open(path).and_then(|folder| folder.sync_all()).at("flush the folder", path)
}
