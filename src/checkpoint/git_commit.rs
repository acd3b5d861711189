//! For `provider: git`: the tracked files as an unreferenced commit, made without touching the index.

use std::fs;
use std::path::{Path, PathBuf};

use super::Workspace;
use crate::cancel::Cancelled;
use crate::error::{Code, Error, IoContext, Result};
use crate::fs::native_path;
use crate::git::{Git, is_object_id};

const MESSAGE: &str = "dsh-retake checkpoint";

/// A folder in the store for git to work in. It is used under the store's lock, and emptied before and after.
pub struct GitScratch(pub PathBuf);

impl GitScratch {
    pub fn new(workspace: &Workspace) -> Result<Self> {
        let path = workspace.folder.join("git");
        let _ = fs::remove_dir_all(&path);
        crate::fs::create_private_dir(&path)?;
        Ok(Self(path))
    }

    /// Git with an index of its own here.
    pub fn git(&self, workspace: &Workspace) -> Git {
        workspace
            .git()
            .env("GIT_INDEX_FILE", self.0.join("index"))
            .config("core.splitIndex", "false")
    }
}

impl Drop for GitScratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

/// One line of `git rev-parse`.
pub fn rev_parse(git: &Git, args: &[&str]) -> Result<Vec<u8>> {
    let mut line = git.run(&[&["rev-parse"], args].concat())?;
    line.pop_if(|last| *last == b'\n');
    Ok(line)
}

pub fn create(workspace: &Workspace) -> Result<String> {
    commit(workspace).map_err(|cause| {
        if cause.is::<Cancelled>() {
            return cause;
        }
        let message = format!(
            "provider git cannot capture: {}; use provider auto, which needs no git",
            cause.message
        );
        Error::new(cause.code, message)
    })
}

fn commit(workspace: &Workspace) -> Result<String> {
    let head = workspace.git().object_id(&["rev-parse", "--verify", "HEAD"])?;
    let index = workspace
        .root
        .join(native_path(&rev_parse(&workspace.git(), &["--git-path", "index"])?));
    let scratch = GitScratch::new(workspace)?;
    copy_with_time(&index, &scratch.0.join("index")).at("copy", &index)?;
    let git = ["AUTHOR", "COMMITTER"]
        .iter()
        .fold(scratch.git(workspace), |git, role| {
            git.env(&format!("GIT_{role}_NAME"), "dsh-retake")
                .env(&format!("GIT_{role}_EMAIL"), "dsh-retake@localhost")
        });

    let mut reply = git.attempt(&["stash", "create", MESSAGE], &[])?;
    // With files that were only touched, git refreshes the index and fails silently. A second try works.
    if reply.exit_code == Some(1) && reply.stdout.is_empty() && reply.stderr.is_empty() {
        reply = git.attempt(&["stash", "create", MESSAGE], &[])?;
    }
    let printed = String::from_utf8_lossy(&reply.stdout).trim().to_owned();
    match reply.exit_code {
        Some(0) if is_object_id(&printed) => Ok(printed),
        Some(0) if printed.is_empty() => git.object_id(&[
            "commit-tree",
            "--no-gpg-sign",
            "-p",
            &head,
            "-m",
            MESSAGE,
            &format!("{head}^{{tree}}"),
        ]),
        _ => Err(Error::new(
            Code::GitFailed,
            format!(
                "git stash create failed: {}",
                format!("{printed} {}", reply.stderr).trim()
            ),
        )),
    }
}

/// Git reads again any file that is not older than the index, so the copy must not seem newer.
fn copy_with_time(from: &Path, to: &Path) -> std::io::Result<()> {
    let (mut source, mut copy) = (fs::File::open(from)?, fs::File::create_new(to)?);
    std::io::copy(&mut source, &mut copy)?;
    copy.set_modified(source.metadata()?.modified()?)
}
