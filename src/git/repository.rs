use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::client::{Git, is_object_id};
use crate::cancel::Cancel;
use crate::error::{Code, Error, Result};
use crate::fs::real_path;
use crate::wording::shell_word;

/// A checkout, by its real paths.
#[derive(Clone, Debug)]
pub struct Repository {
    pub top: PathBuf,
    pub git_dir: PathBuf,
    /// What all its worktrees share: objects, refs and the list of worktrees.
    pub common_dir: PathBuf,
    /// Runs in `top`, with every content filter off.
    pub git: Git,
    /// The filters that the user has set up, such as `lfs`.
    pub filters: Vec<String>,
}

impl Repository {
    /// The checkout that holds `folder`.
    pub fn discover(folder: &Path, cancel: &Cancel) -> Result<Self> {
        let git = Git::new("git", folder, cancel);
        let found = git.attempt(&["rev-parse", "--show-toplevel", "--git-dir", "--git-common-dir"], &[])?;
        let lines: Vec<_> = found.stdout.split(|&byte| byte == b'\n').collect();
        let (Some(0), [top, git_dir, common_dir, _]) = (found.exit_code, &lines[..]) else {
            let advice = if found.stderr.contains("dubious ownership") {
                ""
            } else {
                "; run git init and commit"
            };
            let message = format!(
                "{} is not in a git checkout ({}){advice}",
                folder.display(),
                found.stderr
            );
            return Err(Error::new(Code::NotARepository, message));
        };
        let [top, git_dir, common_dir] = [top, git_dir, common_dir].map(|path| real_path(&folder.join(to_path(path))));
        let (top, git_dir, common_dir) = (top?, git_dir?, common_dir?);

        // A filter is a program: it would run outside any sandbox, and may be absent, fetch, or write in .git.
        let keys = git
            .attempt(&["config", "-z", "--name-only", "--get-regexp", r"^filter\."], &[])?
            .stdout;
        let keys = String::from_utf8_lossy(&keys);
        let mut filters: Vec<_> = keys
            .split('\0')
            .filter_map(|key| Some(key.strip_prefix("filter.")?.rsplit_once('.')?.0.to_owned()))
            .collect();
        filters.sort();
        filters.dedup();
        let settings = [("clean", ""), ("smudge", ""), ("process", ""), ("required", "false")];
        let blanked: Vec<_> = filters
            .iter()
            .flat_map(|name| settings.map(|(key, value)| (format!("filter.{name}.{key}"), value)))
            .collect();
        // Unlike `-c`, these variables work for a filter whose name contains `=`.
        let mut git = git.in_folder(&top).env("GIT_CONFIG_COUNT", blanked.len().to_string());
        for (index, (key, value)) in blanked.iter().enumerate() {
            git = git
                .env(&format!("GIT_CONFIG_KEY_{index}"), key)
                .env(&format!("GIT_CONFIG_VALUE_{index}"), value);
        }
        for key in [
            "core.splitIndex",
            "core.untrackedCache",
            "core.safecrlf",
            "core.ignoreStat",
            "submodule.recurse",
        ] {
            git = git.config(key, "false");
        }
        Ok(Self {
            top,
            git_dir,
            common_dir,
            git,
            filters,
        })
    }

    pub fn commit(&self, revision: &str) -> Result<String> {
        let name = format!("{revision}^{{commit}}");
        let reply = self
            .git
            .attempt(&["rev-parse", "--verify", "--end-of-options", &name], &[])?;
        let printed = String::from_utf8_lossy(&reply.stdout).trim().to_owned();
        if reply.exit_code == Some(0) && is_object_id(&printed) {
            return Ok(printed);
        }
        let advice = if revision == "HEAD" {
            "make a first commit"
        } else if self.is_shallow() {
            "this clone is shallow, so run: git fetch --unshallow"
        } else {
            "give a commit, a branch or a tag"
        };
        Err(Error::new(
            Code::UnknownRevision,
            format!("{revision} names no commit in {}; {advice}", self.top.display()),
        ))
    }
}

impl Repository {
    pub fn is_shallow(&self) -> bool {
        self.common_dir.join("shallow").exists()
    }

    /// Where HEAD's history leaves that of `revision`. What landed there since is no part of the checkout's change.
    pub fn fork_point(&self, revision: &str) -> Result<String> {
        let commit = self.commit(revision)?;
        match self.git.object_id(&["merge-base", &commit, "HEAD"]) {
            Ok(common) => Ok(common),
            Err(_) if self.is_shallow() => Err(Error::new(
                Code::IncompleteClone,
                format!("this shallow clone ends before HEAD and {revision} meet; run: git fetch --unshallow"),
            )),
            Err(_) => Ok(commit),
        }
    }

    /// A partial clone fetches a file when git first needs it, and we never go online.
    pub fn require_files_of(&self, commit: &str) -> Result<()> {
        let promisors = self
            .git
            .attempt(&["config", "--get-regexp", r"^remote\..*\.promisor$", "true"], &[])?;
        let promisors = String::from_utf8_lossy(&promisors.stdout);
        let Some((remote, _)) = promisors
            .strip_prefix("remote.")
            .and_then(|rest| rest.split_once(".promisor"))
        else {
            return Ok(());
        };
        let listed = self.git.attempt(
            &[
                "rev-list",
                "--objects",
                "--no-walk",
                "--quiet",
                "--missing=print",
                commit,
            ],
            &[],
        )?;
        if listed.exit_code == Some(0) && !listed.stdout.contains(&b'?') {
            return Ok(());
        }
        let fetch = format!("git fetch --refetch --no-filter {} {commit}", shell_word(remote));
        Err(Error::new(
            Code::IncompleteClone,
            format!("this partial clone lacks files of {commit}; run: {fetch}"),
        ))
    }

    /// The ignored files and folders, each folder as one entry that ends in a slash.
    pub fn ignored(&self) -> Result<Vec<String>> {
        self.untracked_matching("--exclude-standard".as_ref())
    }

    /// `rules` is an option of `git ls-files` that gives ignore patterns.
    pub fn untracked_matching(&self, rules: &OsStr) -> Result<Vec<String>> {
        let list = ["ls-files", "-z", "--others", "--ignored", "--directory"].map(OsStr::new);
        let listed = self.git.run(&[&list[..], &[rules]].concat())?;
        Ok(records(&listed)
            .map(|path| String::from_utf8_lossy(path).into_owned())
            .collect())
    }
}

/// A path as git printed it.
pub fn to_path(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

/// The records of `-z` output.
pub(super) fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|&byte| byte == 0).filter(|record| !record.is_empty())
}
