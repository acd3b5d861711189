//! Where a path really leads.

use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use crate::error::{Code, Error, IoContext, Result};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// `$DSH_HOME`, or the host's default of `~/.dsh`.
pub fn dsh_home() -> Result<PathBuf> {
    match env::var_os("DSH_HOME").filter(|home| !home.is_empty()) {
        Some(home) => std::path::absolute(&home).at("resolve", &home),
        None => env::home_dir()
            .map(|home| home.join(".dsh"))
            .ok_or_else(|| Error::new(Code::InvalidConfig, "cannot find the home folder; set DSH_HOME")),
    }
}

/// The size of the files below `path`, following no link. What cannot be read counts as nothing.
pub fn bytes_below(path: &Path) -> u64 {
    let size = |entry: fs::DirEntry| match entry.metadata() {
        Ok(found) if found.is_dir() => bytes_below(&entry.path()),
        found => found.map_or(0, |found| found.len()),
    };
    fs::read_dir(path).into_iter().flatten().flatten().map(size).sum()
}

/// The absolute, link-free place that a write to `path` would reach, whether or not it exists yet.
pub fn real_path(path: &Path) -> Result<PathBuf> {
    let mut links_left = MAX_LINKS;
    follow(&std::path::absolute(path).at("resolve", path)?, &mut links_left)
}

fn follow(path: &Path, links_left: &mut usize) -> Result<PathBuf> {
    let mut real = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => {
                real.pop();
            }
            Component::Normal(name) => real = follow_last(real.join(name), links_left)?,
            other => real.push(other),
        }
    }
    Ok(real)
}

/// Resolves the last component of a path whose parent is already real.
fn follow_last(path: PathBuf, links_left: &mut usize) -> Result<PathBuf> {
    match dunce::canonicalize(&path) {
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
        resolved => return resolved.at("resolve", &path),
    }
    // A dangling link still decides where a write would land.
    let Ok(target) = fs::read_link(&path) else {
        return Ok(path);
    };
    *links_left = links_left.checked_sub(1).ok_or_else(|| {
        Error::new(
            Code::InvalidArgument,
            format!("{} leads through too many links", path.display()),
        )
    })?;
    follow(&path.with_file_name("").join(target), links_left)
}

/// The real path of `path`, taken from `root` when relative. Neither `..` nor a link may lead outside `root`.
pub fn resolve_inside(root: &Path, path: &Path) -> Result<PathBuf> {
    let root = real_path(root)?;
    let real = real_path(&root.join(path))?;
    if real.starts_with(&root) {
        return Ok(real);
    }
    Err(Error::new(
        Code::OutsideRoot,
        format!(
            "{} leads outside {}; name a path inside it",
            path.display(),
            root.display()
        ),
    ))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn neither_dots_nor_links_lead_outside() {
        let outer = tempfile::tempdir().unwrap();
        let root = real_path(outer.path()).unwrap().join("root");
        fs::create_dir_all(root.join("src")).unwrap();
        symlink("..", root.join("up")).unwrap();
        symlink("../missing", root.join("dangling")).unwrap();
        symlink("src", root.join("alias")).unwrap();

        for path in [
            "../x",
            "up/x",
            "dangling",
            "dangling/x",
            "new/../../x",
            "new/../up/x",
            "/etc",
        ] {
            assert_eq!(
                resolve_inside(&root, Path::new(path)).unwrap_err().code,
                Code::OutsideRoot,
                "{path}"
            );
        }
        for path in ["alias/new/a..b", "up/root/src/new/a..b", "./src/x/../new/a..b"] {
            assert_eq!(
                resolve_inside(&root, Path::new(path)).unwrap(),
                root.join("src/new/a..b"),
                "{path}"
            );
        }
    }

    #[test]
    fn a_cycle_of_dangling_links_is_an_error() {
        let root = tempfile::tempdir().unwrap();
        symlink("missing/../loop", root.path().join("loop")).unwrap();
        assert_eq!(
            real_path(&root.path().join("loop")).unwrap_err().code,
            Code::InvalidArgument
        );
    }
}
