//! Trees and patches built in a folder of our own. The repository's objects are read, and its index is only copied.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::client::Git;
use super::repository::{Repository, records, to_path};
use crate::error::{Code, Error, IoContext, Result};
use crate::fs::create_private_dir;

const GITLINK: &str = "160000";
/// Git builds a patch in memory, and the evidence keeps it.
const MOST_FILE_BYTES: u64 = 8 << 20;
pub const MOST_CHANGE_BYTES: u64 = 64 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub mode: String,
    pub id: String,
}

impl Entry {
    pub fn is_submodule(&self) -> bool {
        self.mode == GITLINK
    }
}

/// One path that differs between two trees. A rename is a removal and an addition.
#[derive(Clone, Debug)]
pub struct Change {
    pub path: Vec<u8>,
    pub old: Option<Entry>,
    pub new: Option<Entry>,
}

impl Change {
    pub fn name(&self) -> String {
        String::from_utf8_lossy(&self.path).into_owned()
    }
}

/// What a path is to become; `None` removes it.
pub type Edit = (Vec<u8>, Option<Entry>);

pub struct CheckoutTree {
    pub tree: String,
    /// Untracked repositories within the checkout, which a tree cannot hold.
    pub nested: Vec<String>,
    /// Untracked files that are too large for a patch, and are not in the tree.
    pub bulky: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Objects {
    pub git: Git,
    folder: PathBuf,
    users_index: PathBuf,
    /// The folder whose files a snapshot holds.
    top: PathBuf,
}

impl Objects {
    pub fn create(repository: &Repository, folder: &Path) -> Result<Self> {
        let alternates = folder.join("objects/info/alternates");
        create_private_dir(&alternates.with_file_name(""))?;
        let borrowed = repository.common_dir.join("objects");
        fs::write(&alternates, borrowed.as_os_str().as_encoded_bytes()).at("write", &alternates)?;
        let git = repository
            .git
            .clone()
            .env("GIT_OBJECT_DIRECTORY", folder.join("objects"));
        Ok(Self {
            git,
            folder: folder.to_owned(),
            users_index: repository.git_dir.join("index"),
            top: repository.top.clone(),
        })
    }

    pub(super) fn new_index(&self) -> PathBuf {
        self.folder.join(format!("index-{}", uuid::Uuid::new_v4().simple()))
    }

    /// The checkout as it stands: staged, unstaged and untracked. `leftovers` are ignore patterns for untracked files.
    pub fn snapshot(&self, leftovers: &[String]) -> Result<CheckoutTree> {
        let index = self.new_index();
        if let Ok(modified) = fs::metadata(&self.users_index).and_then(|found| found.modified()) {
            fs::copy(&self.users_index, &index).at("copy", &self.users_index)?;
            // Git rereads files as new as the index, so the copy must not look newer.
            File::options()
                .write(true)
                .open(&index)
                .and_then(|copy| copy.set_modified(modified))
                .at("write", &index)?;
        }
        let git = without_sparseness(self.git.clone()).env("GIT_INDEX_FILE", index);
        let mut listing = ["ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard"]
            .map(String::from)
            .to_vec();
        listing.extend(leftovers.iter().map(|pattern| format!("--exclude={pattern}")));
        let listing = git.run(&listing)?;
        let tagged = |tag: u8| {
            records(&listing)
                .filter(move |record| record[0] == tag)
                .map(|record| &record[2..])
        };

        // A file outside a sparse checkout's cone counts if it is there all the same.
        let is_there = |path: &&[u8]| fs::symlink_metadata(self.top.join(to_path(path))).is_ok();
        let skipped = nul_ended(tagged(b'S').chain(tagged(b's')).filter(is_there));
        if !skipped.is_empty() {
            git.run_with_input(&["update-index", "--no-skip-worktree", "-z", "--stdin"], &skipped)?;
        }
        let assumed_unchanged = nul_ended(tagged(b'h').chain(tagged(b's')));
        if !assumed_unchanged.is_empty() {
            git.run_with_input(
                &["update-index", "--no-assume-unchanged", "-z", "--stdin"],
                &assumed_unchanged,
            )?;
        }
        if tagged(b'?').count() < records(&listing).count() {
            git.run(&["add", "--update"])?;
        }
        let (nested, untracked): (Vec<_>, Vec<_>) = tagged(b'?').partition(|path| path.ends_with(b"/"));
        let (untracked, bulky) = self.set_bulk_apart(untracked);
        if !untracked.is_empty() {
            let add = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
            git.run_with_input(&add, &nul_ended(untracked.into_iter()))?;
        }
        let nested = nested
            .into_iter()
            .map(|path| String::from_utf8_lossy(path).into_owned())
            .collect();
        Ok(CheckoutTree {
            tree: git.object_id(&["write-tree"])?,
            nested,
            bulky,
        })
    }

    /// Keeps the smallest files, as far as the limits allow.
    fn set_bulk_apart<'a>(&self, paths: Vec<&'a [u8]>) -> (Vec<&'a [u8]>, Vec<String>) {
        let mut sized: Vec<_> = paths
            .into_iter()
            .map(|path| (self.size_in_checkout(path), path))
            .collect();
        sized.sort();
        let (mut kept, mut bulky, mut total) = (Vec::new(), Vec::new(), 0);
        for (size, path) in sized {
            total += size;
            if size > MOST_FILE_BYTES || total > MOST_CHANGE_BYTES {
                bulky.push(String::from_utf8_lossy(path).into_owned());
            } else {
                kept.push(path);
            }
        }
        (kept, bulky)
    }

    pub fn size_in_checkout(&self, path: &[u8]) -> u64 {
        fs::symlink_metadata(self.top.join(to_path(path))).map_or(0, |found| found.len())
    }

    /// The text files of `tree` that hold one of `words`.
    pub fn files_holding(&self, tree: &str, words: &[String]) -> Result<Vec<String>> {
        let patterns = words.join("\n");
        let found = self.git.attempt(
            &[
                "grep",
                "-z",
                "-l",
                "-I",
                "-F",
                "--no-color",
                "--full-name",
                "-f",
                "-",
                tree,
            ],
            patterns.as_bytes(),
        )?;
        Ok(records(&found.stdout)
            .map(|record| String::from_utf8_lossy(&record[tree.len() + 1..]).into_owned())
            .collect())
    }

    /// The tree of a plain folder, less what its ignore rules and `leftovers` hide.
    pub fn snapshot_folder(&self, repository: &Repository, folder: &Path, leftovers: &[String]) -> Result<String> {
        let git = self
            .git
            .clone()
            .in_folder(folder)
            .env("GIT_DIR", &repository.git_dir)
            .env("GIT_WORK_TREE", folder);
        Ok(Self {
            git,
            top: folder.into(),
            ..self.clone()
        }
        .snapshot(leftovers)?
        .tree)
    }

    pub fn tree_of(&self, commit: &str) -> Result<String> {
        self.git
            .object_id(&["rev-parse", "--verify", &format!("{commit}^{{tree}}")])
    }

    pub fn changes(&self, from: &str, to: &str) -> Result<Vec<Change>> {
        if from == to {
            return Ok(Vec::new());
        }
        let output = self.git.run(&[
            "diff-tree",
            "-r",
            "-z",
            "--no-renames",
            "--ignore-submodules=none",
            from,
            to,
        ])?;
        let records: Vec<_> = records(&output).collect();
        let parse = |pair: &[&[u8]]| {
            let fields: Vec<_> = str::from_utf8(pair[0]).ok()?.strip_prefix(':')?.split(' ').collect();
            let [old_mode, new_mode, old_id, new_id, _] = fields[..] else {
                return None;
            };
            let entry = |mode: &str, id: &str| {
                (mode != "000000").then(|| Entry {
                    mode: mode.into(),
                    id: id.into(),
                })
            };
            Some(Change {
                path: pair.get(1)?.to_vec(),
                old: entry(old_mode, old_id),
                new: entry(new_mode, new_id),
            })
        };
        let changes: Option<_> = records.chunks(2).map(parse).collect();
        changes.ok_or_else(|| Error::new(Code::GitFailed, "git diff-tree printed a record that we cannot read"))
    }

    pub fn edit(&self, tree: &str, edits: &[Edit]) -> Result<String> {
        if edits.is_empty() {
            return Ok(tree.to_owned());
        }
        let mut input = Vec::new();
        for (path, entry) in edits {
            let removal = || format!("0 {}\t", "0".repeat(tree.len()));
            input.extend(
                entry
                    .as_ref()
                    .map_or_else(removal, |entry| format!("{} {}\t", entry.mode, entry.id))
                    .bytes(),
            );
            input.extend(path.iter().chain(&[0]));
        }
        self.rewrite(tree, &["update-index", "-z", "--index-info"], &input)
    }

    /// A patch that plain `git apply` takes. Plumbing, because the user's settings change what `git diff` prints.
    pub fn patch(&self, from: &str, to: &str) -> Result<Vec<u8>> {
        if from == to {
            return Ok(Vec::new());
        }
        let git = self
            .git
            .clone()
            .config("diff.suppressBlankEmpty", "false")
            .env("GIT_DIFF_OPTS", "-u3");
        git.run(&[
            "diff-tree",
            "-r",
            "-p",
            "--binary",
            "--full-index",
            "--no-renames",
            "--ignore-submodules=none",
            from,
            to,
        ])
    }

    pub fn apply(&self, tree: &str, patch: &[u8]) -> Result<String> {
        if patch.is_empty() {
            return Ok(tree.to_owned());
        }
        self.rewrite(tree, &["apply", "--cached", "--whitespace=nowarn"], patch)
    }

    fn rewrite(&self, tree: &str, args: &[&str], input: &[u8]) -> Result<String> {
        let git = without_sparseness(self.git.clone()).env("GIT_INDEX_FILE", self.new_index());
        git.run(&["read-tree", tree])?;
        git.run_with_input(args, input)?;
        git.object_id(&["write-tree"])
    }

    /// The content of each object, such as `ID` or `TREE:path`. Empty for one that is absent, no file, or over `most` bytes.
    pub fn blobs(&self, names: &[String], most: usize) -> Result<Vec<Vec<u8>>> {
        if names.is_empty() {
            return Ok(Vec::new());
        }
        let input: String = names
            .iter()
            .map(|name| format!("{}\n", name.replace('\n', " ")))
            .collect();
        let facts = self
            .git
            .run_with_input(&["cat-file", "--batch-check"], input.as_bytes())?;
        let facts = String::from_utf8_lossy(&facts);
        let wanted = |line| match str::split(line, ' ').collect::<Vec<_>>()[..] {
            [id, "blob", size] => size
                .parse()
                .ok()
                .filter(|&size| size <= most)
                .map(|size: usize| (id, size)),
            _ => None,
        };
        let wanted: Vec<_> = facts.lines().map(wanted).collect();
        let input: String = wanted.iter().flatten().map(|(id, _)| format!("{id}\n")).collect();
        let output = self
            .git
            .run_with_input(&["cat-file", "--batch=%(objecttype)"], input.as_bytes())?;
        let mut rest = &output[..];
        let mut next = |size: usize| {
            let record = rest.split_off(.."blob\n".len() + size + 1)?;
            Some(record["blob\n".len()..][..size].to_vec())
        };
        Ok(wanted
            .iter()
            .map(|found| found.and_then(|(_, size)| next(size)).unwrap_or_default())
            .collect())
    }

    pub fn store(&self, content: &[u8]) -> Result<String> {
        let printed = self
            .git
            .run_with_input(&["hash-object", "-w", "--no-filters", "--stdin"], content)?;
        Ok(String::from_utf8_lossy(&printed).trim().to_owned())
    }

    pub fn entries(&self, tree: &str) -> Result<Vec<(Vec<u8>, Entry)>> {
        list(&self.git, tree)
    }

    /// Those of `paths` that the checkout's attributes send through a filter.
    pub fn filtered<'a>(&self, paths: impl Iterator<Item = &'a [u8]>) -> Result<Vec<String>> {
        let output = self
            .git
            .run_with_input(&["check-attr", "-z", "--stdin", "filter"], &nul_ended(paths))?;
        let records: Vec<_> = output.split(|&byte| byte == 0).collect();
        let is_filtered = |fields: &&[&[u8]]| !matches!(fields[2], b"unspecified" | b"unset");
        Ok(records
            .chunks_exact(3)
            .filter(is_filtered)
            .map(|fields| String::from_utf8_lossy(fields[0]).into_owned())
            .collect())
    }
}

pub(super) fn without_sparseness(git: Git) -> Git {
    git.config("core.sparseCheckout", "false")
        .config("index.sparse", "false")
}

pub(super) fn list(git: &Git, tree: &str) -> Result<Vec<(Vec<u8>, Entry)>> {
    let output = git.run(&["ls-tree", "-r", "-z", "--full-tree", tree])?;
    let parse = |record: &[u8]| {
        let tab = memchr::memchr(b'\t', record)?;
        let mut fields = str::from_utf8(&record[..tab]).ok()?.split(' ');
        Some((
            record[tab + 1..].to_vec(),
            Entry {
                mode: fields.next()?.into(),
                id: fields.nth(1)?.into(),
            },
        ))
    };
    Ok(records(&output).filter_map(parse).collect())
}

fn nul_ended<'a>(paths: impl Iterator<Item = &'a [u8]>) -> Vec<u8> {
    paths.flat_map(|path| path.iter().copied().chain([0])).collect()
}
