//! The private folder that holds a run's two sides.
//!
//! It is not in the store, whose path is long and has a hidden folder in it: a socket's path must be short, and file
//! servers and globs pass over hidden folders.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::store::Run;
use crate::ecosystem;
use crate::error::{IoContext, Result};
use crate::fs::real_path;

const PREFIX: &str = "retake-";
const OWNER: &str = ".retake-run";
const LONGEST_PARENT: usize = 40;
/// Besides manifests, tools find these in any folder above, and another user may have left them in a shared one.
const FOUND_FROM_BELOW: [&str; 6] = [
    "node_modules",
    ".cargo",
    "go.work",
    "conftest.py",
    "pytest.ini",
    "pnpm-workspace.yaml",
];

/// `None` if no place will do, so that the run's own folder has to.
pub fn create(run: &Run, checkout: &Path) -> Result<Option<PathBuf>> {
    // /var/tmp is on a disk where /tmp may be in memory.
    let places = [
        env::var_os("TMPDIR").map(PathBuf::from),
        Some("/var/tmp".into()),
        Some(env::temp_dir()),
    ];
    for place in places.iter().flatten().filter(|place| place.is_absolute()) {
        let place = real_path(place)?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        if is_suitable(&place, checkout)
            && let Ok(folder) = builder.prefix(PREFIX).tempdir_in(&place)
        {
            fs::write(folder.path().join(OWNER), &run.id).at("write in", folder.path())?;
            return Ok(Some(folder.keep()));
        }
    }
    Ok(None)
}

fn is_suitable(place: &Path, checkout: &Path) -> bool {
    let is_hidden = place.iter().any(|name| name.to_string_lossy().starts_with('.'));
    let is_short = cfg!(windows) || place.as_os_str().len() <= LONGEST_PARENT;
    let mut names = ecosystem::all(|language| language.manifests).chain(&FOUND_FROM_BELOW);
    let has_stray = names.any(|name| place.ancestors().any(|folder| folder.join(name).exists()));
    !is_hidden && is_short && !has_stray && !place.starts_with(checkout)
}

/// Whether `folder` was made for this run, by this user, and is reached through no link.
pub fn belongs_to(folder: &Path, run: &Run) -> bool {
    #[cfg(unix)]
    {
        let owner = |path: &Path| {
            fs::symlink_metadata(path)
                .ok()
                .map(|found| std::os::unix::fs::MetadataExt::uid(&found))
        };
        if owner(folder) != Some(rustix::process::geteuid().as_raw()) && owner(folder) != owner(&run.folder) {
            return false;
        }
    }
    let is_named = folder
        .file_name()
        .is_some_and(|name| name.to_string_lossy().starts_with(PREFIX));
    let is_marked = fs::read_to_string(folder.join(OWNER)).is_ok_and(|id| id == run.id);
    is_named && is_marked && real_path(folder).is_ok_and(|real| real == folder)
}
