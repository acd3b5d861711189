//! The old git provider: an unreferenced commit. Git writes it out in our folder, never in the workspace.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::import::{Builder, parse_path, read_file};
use super::unreadable;
use crate::checkpoint::Workspace;
use crate::checkpoint::git_commit::{GitScratch, rev_parse};
use crate::checkpoint::scan::PathSet;
use crate::checkpoint::store::Store;
use crate::checkpoint::tree::{Node, SkipReason, Tree};
use crate::error::{IoContext, Result};
use crate::fs::{FileKind, Folder, RelPath, create_private_dir, native_path};
use crate::git::is_object_id;

pub fn tracked_now(workspace: &Workspace) -> Result<PathSet> {
    Ok(PathSet::parse(&workspace.git().run(&["ls-files", "-z"])?))
}

pub fn import(workspace: &Workspace, store: &Store, commit: &str) -> Result<Arc<Tree>> {
    if !is_object_id(commit) {
        return Err(unreadable(format!("{commit:?} is not a commit id")));
    }
    let git = workspace.git();
    let git_dir = rev_parse(&git, &["--absolute-git-dir"])?;
    let prefix = rev_parse(&git, &["--show-prefix"])?;
    let prefix = match prefix.strip_suffix(b"/") {
        Some(folder) => parse_path(folder)?,
        None => RelPath::default(),
    };
    let listing = git.attempt(&["ls-tree", "-r", "-z", "--full-tree", commit], &[])?;
    if listing.exit_code != Some(0) {
        return Err(unreadable(format!(
            "git no longer has commit {commit}, as happens after git gc ({})",
            listing.stderr
        )));
    }

    let (mut files, mut pathspecs) = (Vec::new(), BTreeSet::new());
    for line in listing.stdout.split(|byte| *byte == 0).filter(|line| !line.is_empty()) {
        let tab = memchr::memchr(b'\t', line).ok_or_else(|| unreadable("git listed a file without a name"))?;
        let full = parse_path(&line[tab + 1..])?;
        if let Some(path) = full.after(&prefix).and_then(RelPath::parse) {
            if let Some(first) = path.names().next() {
                pathspecs.insert(prefix.join(first));
            }
            files.push((&line[..6], path));
        } else if matches!(full.split(), (above, b".gitattributes") if prefix.after(&above).is_some()) {
            pathspecs.insert(full);
        }
    }
    let mut builder = Builder::default();
    if files.is_empty() {
        return builder.store(store);
    }

    let scratch = GitScratch::new(workspace)?;
    let top = scratch.0.join("tree");
    create_private_dir(&top)?;
    let git = scratch
        .git(workspace)
        .in_folder(&top)
        .env("GIT_DIR", &*native_path(&git_dir))
        .env("GIT_WORK_TREE", &top);
    let git = git
        .config("core.sparseCheckout", "false")
        .config("submodule.recurse", "false");
    let pathspecs: Vec<u8> = pathspecs
        .iter()
        .flat_map(|path| [path.as_bytes(), b"\0"].concat())
        .collect();
    git.run_with_input(
        &[
            "restore",
            "--worktree",
            "--source",
            commit,
            "--pathspec-from-file=-",
            "--pathspec-file-nul",
        ],
        &pathspecs,
    )?;

    let source = Folder::open(&top)
        .and_then(|top| top.descend(&prefix))
        .at("open", &top)?;
    for (mode, path) in files {
        let (parent, name) = path.split();
        // Without `core.symlinks`, git writes a link as a file.
        let link = (mode == b"120000").then(|| source.descend(&parent).and_then(|folder| folder.read_link(name)));
        let node = match link {
            Some(Ok(target)) => Node::Link { target },
            _ if mode == b"160000" => Node::Skipped {
                reason: SkipReason::Special,
                kind: FileKind::Folder,
            },
            _ => read_file(workspace, store, &source, &path)?,
        };
        builder.add(&path, node);
    }
    builder.store(store)
}
