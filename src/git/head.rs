//! Where a checkout's HEAD stands. Every capture asks, so the files are read directly where that is possible.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::client::{Git, is_object_id};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct GitHead {
    /// Absent if HEAD is detached.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// Absent before the first commit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
}

impl GitHead {
    /// Of the checkout that holds `folder`, if there is one. `git` runs there, and is only for refs in a reftable.
    pub fn of(folder: &Path, git: impl FnOnce() -> Git) -> Option<Self> {
        let git_dir = git_dir_above(folder)?;
        let common_dir = match fs::read_to_string(git_dir.join("commondir")) {
            Ok(path) => git_dir.join(path.trim()),
            Err(_) => git_dir.clone(),
        };
        if common_dir.join("reftable").is_dir() {
            return Self::ask(&git());
        }
        let head = fs::read_to_string(git_dir.join("HEAD")).ok()?;
        let Some(name) = head.trim().strip_prefix("ref: ") else {
            return Some(Self {
                branch: None,
                commit: commit_in(&head),
            });
        };
        let commit = match fs::read_to_string(common_dir.join(name)) {
            Ok(loose) => commit_in(&loose),
            Err(_) => packed_commit(&common_dir, name),
        };
        Some(Self {
            branch: branch_in(name),
            commit,
        })
    }

    fn ask(git: &Git) -> Option<Self> {
        let printed = String::from_utf8(git.run(&["rev-parse", "HEAD", "--symbolic-full-name", "HEAD"]).ok()?).ok()?;
        let (commit, name) = printed.split_once('\n')?;
        Some(Self {
            branch: branch_in(name),
            commit: commit_in(commit),
        })
    }
}

/// In a submodule or a linked worktree, `.git` is a file that names the real folder.
pub fn git_dir_of(top: &Path) -> Option<PathBuf> {
    let dot_git = top.join(".git");
    if dot_git.is_dir() {
        return Some(dot_git);
    }
    Some(top.join(fs::read_to_string(&dot_git).ok()?.strip_prefix("gitdir:")?.trim()))
}

fn git_dir_above(folder: &Path) -> Option<PathBuf> {
    folder.ancestors().find_map(git_dir_of)
}

fn commit_in(text: &str) -> Option<String> {
    Some(text.trim()).filter(|id| is_object_id(id)).map(str::to_owned)
}

fn branch_in(name: &str) -> Option<String> {
    name.trim().strip_prefix("refs/heads/").map(str::to_owned)
}

fn packed_commit(common_dir: &Path, name: &str) -> Option<String> {
    let packed = fs::read_to_string(common_dir.join("packed-refs")).ok()?;
    packed
        .lines()
        .find_map(|line| commit_in(line.strip_suffix(name)?.strip_suffix(' ')?))
}
