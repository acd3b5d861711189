//! Hands built third-party crates from one tree to the next. The project's own are built afresh in each.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use super::files::{ensure_folder, entries, is_absent, remove_tree, walk};
use super::lending::{copy_with_time, remove};
use super::tree::Scratch;
use crate::error::{IoContext, Result};
use crate::fs::{create_private_dir, real_path};

/// Cargo trusts an output by its fingerprint, so those come last.
const FOLDERS: [&str; 3] = ["deps", "build", ".fingerprint"];
const PROFILES: [&str; 2] = ["debug", "release"];
/// Absent while the shelf is being written.
const COMPLETE: &str = "complete";

/// The names of the crates in the tree's lock files that come from a registry or from git.
pub(super) fn third_party_crates(tree: &Path) -> HashSet<String> {
    let (mut locks, mut is_vendored) = (Vec::new(), false);
    walk(tree, |entry| {
        is_vendored |= entry.file_name() == ".cargo-checksum.json";
        if entry.file_name() == "Cargo.lock" {
            locks.extend(
                fs::read_to_string(entry.path())
                    .ok()
                    .and_then(|text| text.parse::<toml::Table>().ok()),
            );
        }
    });
    // A fix may be to a vendored crate, whose files Cargo does not look at again.
    if is_vendored {
        return HashSet::new();
    }
    let packages = || {
        locks
            .iter()
            .filter_map(|lock| lock.get("package")?.as_array())
            .flatten()
    };
    let names = |has_source: bool| -> HashSet<String> {
        let chosen = packages().filter(|package| package.get("source").is_some() == has_source);
        chosen
            .filter_map(|package| Some(package.get("name")?.as_str()?.to_owned()))
            .collect()
    };
    &names(true) - &names(false)
}

impl Scratch {
    /// Call it before the first command.
    pub fn take_built_crates(&self, shelf: &Path) -> Result<()> {
        if !shelf.join(COMPLETE).exists() {
            return Ok(());
        }
        copy_crates(shelf, &self.own("target"), &third_party_crates(&self.tree))
    }

    pub fn shelve_built_crates(&self, shelf: &Path) -> Result<()> {
        let target = self.own("target");
        if !target.is_dir() {
            return Ok(());
        }
        let crates = third_party_crates(&self.tree);
        if crates.is_empty() {
            return Ok(());
        }
        if fs::remove_file(shelf.join(COMPLETE)).is_err() {
            remove_tree(shelf)?;
        }
        create_private_dir(shelf)?;
        copy_crates(&target, shelf, &crates)?;
        fs::write(shelf.join(COMPLETE), "").at("write in", shelf)
    }
}

fn copy_crates(from: &Path, to: &Path, crates: &HashSet<String>) -> Result<()> {
    for profile in PROFILES {
        let (from, to) = (from.join(profile), to.join(profile));
        // Every output of one build of a crate carries the hash that ends its fingerprint's name.
        let hash_of = |name: &str| {
            let (name, hash) = name.rsplit_once('-')?;
            crates.contains(name).then(|| hash.to_owned())
        };
        let fingerprints = entries(&from.join(".fingerprint")).unwrap_or_default();
        let hashes: HashSet<_> = fingerprints
            .iter()
            .filter_map(|entry| hash_of(entry.file_name().to_str()?))
            .collect();
        let is_wanted = |name: &str| {
            name.rsplit('-')
                .next()
                .and_then(|end| end.split('.').next())
                .is_some_and(|hash| hashes.contains(hash))
        };
        for folder in FOLDERS {
            let (from, to) = (from.join(folder), to.join(folder));
            // A command may have put a link to anywhere in its place.
            if hashes.is_empty() || real_path(&from)? != from {
                continue;
            }
            create_private_dir(&to)?;
            for entry in entries(&from).unwrap_or_default() {
                if is_wanted(&entry.file_name().to_string_lossy()) {
                    copy_changed(&entry.path(), &to.join(entry.file_name()))?;
                }
            }
        }
    }
    Ok(())
}

fn copy_changed(from: &Path, to: &Path) -> Result<()> {
    let found = fs::symlink_metadata(from).at("read", from)?;
    if found.is_dir() && ensure_folder(to)? {
        for entry in entries(from)? {
            copy_changed(&entry.path(), &to.join(entry.file_name()))?;
        }
    } else if found.is_file()
        && (is_absent(to) || fs::metadata(to).and_then(|copy| copy.modified()).ok() != found.modified().ok())
    {
        remove(to)?;
        copy_with_time(from, to)?;
    }
    Ok(())
}
