//! The old copy provider: a folder that mirrors the workspace, with a manifest in it.

use std::io::Read;
use std::sync::Arc;

use serde::Deserialize;

use super::import::{Builder, parse_path, read_file};
use super::{parse_json, unreadable};
use crate::checkpoint::Workspace;
use crate::checkpoint::store::Store;
use crate::checkpoint::tree::{Node, ObjectId, SkipReason, Tree};
use crate::error::Result;
use crate::fs::{FileKind, Folder};

const MANIFEST: &str = "manifest.json";

#[derive(Deserialize)]
struct Manifest {
    files: Vec<Listed>,
}

#[derive(Deserialize)]
struct Listed {
    rel: String,
    size: u64,
    mode: u32,
    hash: Option<ObjectId>,
}

pub fn import(workspace: &Workspace, store: &Store, cwd: &str, reference: &str) -> Result<Arc<Tree>> {
    if uuid::fmt::Hyphenated::LENGTH != reference.len() || uuid::Uuid::try_parse(reference).is_err() {
        return Err(unreadable(format!("{reference:?} is not the name of a copy")));
    }
    let cwd = if cfg!(windows) {
        cwd.to_lowercase()
    } else {
        cwd.to_owned()
    };
    let key = &ObjectId::of(cwd.as_bytes()).to_string()[..16];
    let place = workspace.snapshot_dir.join(key).join(reference);
    let failed =
        |cause: &dyn std::fmt::Display| unreadable(format!("cannot read {}: {cause}", place.join(MANIFEST).display()));
    let mut json = Vec::new();
    let source = Folder::open(&workspace.snapshot_dir)
        .and_then(|folder| folder.child(key.as_bytes())?.child(reference.as_bytes()))
        .and_then(|source| {
            let (mut manifest, _) = source.open_file(MANIFEST.as_bytes())?;
            manifest.read_to_end(&mut json)?;
            Ok(source)
        })
        .map_err(|cause| failed(&cause))?;

    let mut builder = Builder::default();
    for listed in parse_json::<Manifest>(&json).map_err(|cause| failed(&cause))?.files {
        let path = parse_path(listed.rel.as_bytes())?;
        // The old plugin wrote its manifest over the copy of the workspace's own.
        if listed.rel == MANIFEST {
            builder.add(
                &path,
                Node::Skipped {
                    reason: SkipReason::Unreadable,
                    kind: FileKind::File,
                },
            );
            continue;
        }
        match read_file(workspace, store, &source, &path)? {
            Node::File { size, digest, .. } if size == listed.size && listed.hash.is_none_or(|hash| hash == digest) => {
                builder.add(
                    &path,
                    Node::File {
                        mode: (listed.mode & 0o7777) as u16,
                        size,
                        digest,
                    },
                );
            }
            _ => return Err(unreadable(format!("its copy of {path} does not match its manifest"))),
        }
    }
    builder.store(store)
}
