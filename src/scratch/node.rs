//! Packages of the project itself that an installer copied into `node_modules`, where it would otherwise link them.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::files::{copy_missing, entries};
use super::lending::remove;
use super::tree::Scratch;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::fs::real_path;

pub const GUARD_NAME: &str = "guard.cjs";
pub const GUARD: &str = include_str!("guard.cjs");

#[derive(Debug)]
pub struct LocalPackage {
    source: PathBuf,
    installed: PathBuf,
}

/// `folders` are those of the tree that hold a manifest.
pub fn local_packages(folders: &[PathBuf]) -> Vec<LocalPackage> {
    let manifests: Vec<_> = folders
        .iter()
        .filter_map(|folder| Some((folder, manifest_in(folder)?)))
        .collect();
    let mut found = Vec::new();
    for (folder, manifest) in &manifests {
        let installed = folder.join("node_modules");
        // Yarn 1, and npm with install-links.
        let lists = ["dependencies", "devDependencies", "optionalDependencies"].map(|list| manifest[list].as_object());
        for (name, wanted) in lists.into_iter().flatten().flatten() {
            if let Some(path) = wanted.as_str().and_then(|wanted| wanted.strip_prefix("file:")) {
                found.push((folder.join(path), installed.join(name)));
            }
        }
        // pnpm, also for an injected workspace package.
        let stored = entries(&installed.join(".pnpm")).unwrap_or_default();
        for entry in stored
            .iter()
            .filter(|entry| entry.file_name().to_string_lossy().contains("file+"))
        {
            for (source, manifest) in &manifests {
                let name = manifest["name"].as_str();
                found.extend(name.map(|name| (source.to_path_buf(), entry.path().join("node_modules").join(name))));
            }
        }
    }
    let is_copy = |installed: &PathBuf| installed.is_dir() && real_path(installed).is_ok_and(|real| real == *installed);
    let copies = found.into_iter().filter(|(_, installed)| is_copy(installed));
    copies
        .filter_map(|(source, installed)| {
            Some(LocalPackage {
                source: real_path(&source).ok()?,
                installed,
            })
        })
        .filter(|package| folders.contains(&package.source))
        .collect()
}

fn manifest_in(folder: &Path) -> Option<Value> {
    serde_json::from_str(
        fs::read_to_string(folder.join("package.json"))
            .ok()?
            .trim_start_matches('\u{feff}'),
    )
    .ok()
}

impl Scratch {
    /// Makes each such copy hold this tree's code, and what its set-up has built.
    pub(super) fn refresh_local_packages(&self, cancel: &Cancel) -> Result<()> {
        for LocalPackage { source, installed } in &self.local_packages {
            // An earlier command may have put a link in the way.
            if [source, installed]
                .into_iter()
                .any(|path| real_path(path).ok().as_ref() != Some(path) || !path.is_dir())
            {
                continue;
            }
            let own = |folder| {
                let mut own = entries(folder)?;
                own.retain(|entry| entry.file_name() != "node_modules" && entry.file_name() != ".git");
                Result::<_>::Ok(own)
            };
            for entry in own(installed)? {
                remove(&entry.path())?;
            }
            for entry in own(source)?.iter().filter(|entry| !installed.starts_with(entry.path())) {
                copy_missing(
                    &entry.path(),
                    &installed.join(entry.file_name()),
                    cancel,
                    &|found, at| self.copy_link(found, at),
                )?;
            }
        }
        Ok(())
    }
}
