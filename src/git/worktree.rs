//! Detached worktrees that carry a marker of their owner.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use super::client::Git;
use super::objects::{Entry, Objects, list, without_sparseness};
use super::repository::{Repository, records, to_path};
use crate::cancel::Cancel;
use crate::error::{Code, Error, IoContext, Result};
use crate::fs::real_path;

const MARKER: &str = "retake-owner";
/// Git writes a lock's reason here before it lists the worktree, so the reason is the marker until ours is written.
const LOCK: &str = "locked";

pub struct Worktree {
    path: PathBuf,
    git_dir: PathBuf,
    /// Names its gitdir outright, since a command may have rewritten the `.git` file.
    git: Git,
    /// The index that tracks its files. The real one must not name objects that the repository lacks.
    index: PathBuf,
}

impl Worktree {
    /// Registers the empty folder `path` as a worktree at `commit`.
    pub fn add(repository: &Repository, objects: &Objects, path: &Path, commit: &str, owner: &str) -> Result<Self> {
        let reason = format!("--reason={MARKER} {owner}");
        let add = [
            "worktree",
            "add",
            "--quiet",
            "--detach",
            "--no-checkout",
            "--lock",
            &reason,
        ]
        .map(OsStr::new);
        // Stopped halfway, it would leave a record that git does not list.
        repository
            .git
            .clone()
            .uncancelled()
            .run(&[&add[..], &[path.as_os_str(), commit.as_ref()]].concat())?;
        let git_dir = git_dir_of(repository, path).ok_or_else(|| {
            Error::new(
                Code::GitFailed,
                format!("git did not register the worktree {}", path.display()),
            )
        })?;
        fs::write(git_dir.join(MARKER), owner).at("write", git_dir.join(MARKER))?;
        fs::remove_file(git_dir.join(LOCK)).at("remove", git_dir.join(LOCK))?;
        let git = without_sparseness(objects.git.clone())
            .in_folder(path)
            .env("GIT_DIR", &git_dir)
            .env("GIT_WORK_TREE", path);
        // For tests that ask git about their own project.
        git.run(&["read-tree", "HEAD"])?;
        Ok(Self {
            path: path.to_owned(),
            git_dir,
            git,
            index: objects.new_index(),
        })
    }

    /// A value of `GIT_CONFIG_PARAMETERS` under which git, in this worktree alone, neither runs nor installs the repository's own hooks.
    pub fn hook_shield(&self, folder: &Path) -> Result<String> {
        let settings = folder.join("gitconfig");
        let hooks = serde_json::json!(folder.join("git-hooks").to_string_lossy());
        fs::create_dir_all(folder.join("git-hooks"))
            .and_then(|()| fs::write(&settings, format!("[core]\nhooksPath = {hooks}\n")))
            .at("write", &settings)?;
        let condition = format!(
            "includeIf.gitdir:{}.path",
            globset::escape(&self.git_dir.to_string_lossy().replace('\\', "/"))
        );
        let setting = format!("{condition}={}", settings.display());
        Ok(format!("'{}'", setting.replace('\'', r"'\''")))
    }

    fn tracking(&self) -> Git {
        self.git.clone().env("GIT_INDEX_FILE", &self.index)
    }

    /// Makes the files those of `tree`, rewriting only the ones that differ.
    pub fn check_out(&self, tree: &str) -> Result<()> {
        self.tracking().run(&["read-tree", "-u", "--reset", tree]).map(drop)
    }

    /// The checked-out files whose content or mode has changed since.
    pub fn modified(&self) -> Result<Vec<PathBuf>> {
        Ok(records(&self.tracking().run(&["ls-files", "-z", "--modified"])?)
            .map(to_path)
            .collect())
    }

    /// Fills each submodule from the objects of its namesake in `project`, and returns those that it could not fill.
    pub fn fill_submodules(
        &self,
        project: &Path,
        objects: &Objects,
        entries: &[(Vec<u8>, Entry)],
        cancel: &Cancel,
    ) -> Result<Vec<PathBuf>> {
        let submodules = |within: &Path, entries: &[(Vec<u8>, Entry)]| -> Vec<_> {
            let found = entries.iter().filter(|(_, entry)| entry.is_submodule());
            found
                .map(|(path, entry)| (within.join(to_path(path)), entry.id.clone()))
                .collect()
        };
        let (mut pending, mut empty) = (submodules(Path::new(""), entries), Vec::new());
        while let Some((path, commit)) = pending.pop() {
            let (from, to) = (project.join(&path), self.path.join(&path));
            let source = Repository::discover(&from, cancel)
                .ok()
                .filter(|source| source.top == from);
            let Some(source) =
                source.filter(|source| source.commit(&commit).is_ok() && real_path(&to).is_ok_and(|real| real == to))
            else {
                empty.push(path);
                continue;
            };
            let git = without_sparseness(source.git)
                .in_folder(&to)
                .env("GIT_DIR", source.git_dir)
                .env("GIT_WORK_TREE", &to);
            git.clone()
                .env("GIT_INDEX_FILE", objects.new_index())
                .run(&["read-tree", "-u", "--reset", &commit])?;
            pending.extend(submodules(&path, &list(&git, &commit)?));
        }
        Ok(empty)
    }
}

/// A worktree as git lists it.
pub struct Listed {
    pub path: PathBuf,
    pub git_dir: PathBuf,
    /// What its marker says, if it has one.
    pub owner: Option<String>,
}

/// Reads the records that `git worktree list` prints from, which also gives each one's gitdir.
pub fn listed_worktrees(repository: &Repository) -> Vec<Listed> {
    let read = |git_dir: PathBuf| {
        let pointer = fs::read(git_dir.join("gitdir")).ok()?;
        let path = real_path(git_dir.join(to_path(pointer.trim_ascii_end())).parent()?).ok()?;
        Some(Listed {
            path,
            owner: owner_of(&git_dir),
            git_dir,
        })
    };
    let records = fs::read_dir(repository.common_dir.join("worktrees"))
        .into_iter()
        .flatten()
        .flatten();
    records.filter_map(|entry| read(entry.path())).collect()
}

fn owner_of(git_dir: &Path) -> Option<String> {
    let read = |name| fs::read_to_string(git_dir.join(name)).ok();
    read(LOCK)
        .and_then(|reason| Some(reason.strip_prefix(MARKER)?.trim().to_owned()))
        .or_else(|| read(MARKER))
}

fn git_dir_of(repository: &Repository, path: &Path) -> Option<PathBuf> {
    listed_worktrees(repository)
        .into_iter()
        .find(|listed| listed.path == path)
        .map(|listed| listed.git_dir)
}
