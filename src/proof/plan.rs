//! Turns the checkout into the trees that a proof runs, and the patches between them.

use std::path::Path;

use super::evidence::{Evidence, MANIFEST};
use super::report::Trees;
use super::request::{Request, Stage};
use super::split::{self, Changed, Hints, Role, leftovers};

use super::command_line::CommandLine;
use crate::cancel::Cancel;
use crate::error::{Code, Error, Result};
use crate::git::{Change, CheckoutTree, Edit, Entry, MOST_CHANGE_BYTES, Objects, Repository, to_path};
use crate::wording::{bytes, some_of};

pub const PATCHES: [&str; 3] = ["baseline.patch", "test.patch", "fix.patch"];

/// The state without the test or the fix.
pub enum Origin {
    Tree(String),
    /// Of a reproduced run: its baseline, and that with the test.
    Frozen {
        baseline: String,
        before: String,
    },
}

#[derive(Default)]
pub struct Plan {
    pub trees: Trees,
    /// In the order of [`PATCHES`].
    pub patches: [Vec<u8>; 3],
    /// How the checkout differs from the baseline.
    pub files: Vec<Changed>,
    /// The positions in `files` of the changes that a run of the original tests takes back.
    pub undone: Vec<usize>,
    /// Frozen test files that have been edited since.
    pub changed_since_freeze: Vec<String>,
    /// Whether the commands name a file that is a test by its name.
    pub names_a_test: bool,
    pub warnings: Vec<String>,
    /// Untracked files that are too large for a patch. Both sides get a copy.
    pub bulky: Vec<String>,
}

impl Plan {
    pub fn new(
        repository: &Repository,
        objects: &Objects,
        base: &str,
        origin: Origin,
        request: &Request,
        cancel: &Cancel,
    ) -> Result<Self> {
        let snapshot = checkout_tree(repository, objects, base)?;
        let now = snapshot.tree;
        let entries = objects.entries(&now)?;
        let has_attributes =
            !repository.filters.is_empty() || entries.iter().any(|(path, _)| path.ends_with(b".gitattributes"));
        let filtered = if has_attributes {
            objects.filtered(entries.iter().map(|(path, _)| &path[..]))?
        } else {
            Vec::new()
        };
        let folder = repository.top.join(request.folder());
        let words =
            CommandLine::of(&request.command, &folder).and(CommandLine::of(&request.regression_command, &folder));
        let hints = Hints {
            cwd: request.cwd.as_deref().unwrap_or_default(),
            declared: &request.test_paths,
            words: &words,
            scripts: words.scripts(),
            helpers: split::helpers(objects, &now, &entries, &words)?,
            filtered: &filtered,
        };
        let since = |tree: &str| -> Result<Vec<Changed>> {
            let changes = objects.changes(tree, &now)?;
            refuse_huge(objects, &changes)?;
            let mut files = split::read(objects, changes)?;
            split::assign_roles(&mut files, &hints, objects, &now)?;
            Ok(files)
        };

        let (baseline, changed_since_freeze) = match origin {
            Origin::Tree(tree) if request.stage == Some(Stage::Reproduce) => (
                objects.edit(
                    &now,
                    &edits(since(&tree)?.iter().filter(|file| file.is_in_test()), |file| {
                        file.with_fix_only(objects)
                    })?,
                )?,
                Vec::new(),
            ),
            Origin::Tree(tree) => (tree, Vec::new()),
            Origin::Frozen { baseline, before } => {
                let has_changed = |file: &Changed| file.is_in_test() && !file.is_new_test() && !file.is_incidental();
                let changed_since_freeze = since(&before)?.into_iter().filter(has_changed);
                (baseline, changed_since_freeze.map(|file| file.name).collect())
            }
        };
        let files = since(&baseline)?;
        let has_fix = request.stage != Some(Stage::Reproduce) && files.iter().any(Changed::is_in_fix);
        let tests = || {
            files
                .iter()
                .filter(|file| file.is_on_both_sides() || file.may_change_doctests())
        };
        let before = if has_fix {
            objects.edit(&baseline, &edits(tests(), |file| file.with_test_only(objects))?)?
        } else {
            now.clone()
        };

        // A command that names a new test could not run without it.
        let keeps_new_tests = tests().any(|file| file.is_new_test() && hints.runs(&file.name));
        let is_undone = |file: &Changed| {
            let stays =
                file.is_incidental() || filtered.contains(&file.name) || (keeps_new_tests && file.is_new_test());
            (file.is_in_test() || file.may_change_doctests()) && !stays
        };
        let undone = (0..files.len()).filter(|&at| is_undone(&files[at])).collect();

        let names_a_test = hints.names_a_test();

        let trees = Trees {
            base: objects.tree_of(base)?,
            baseline,
            before,
            after: now,
        };
        let steps = [
            (&trees.base, &trees.baseline),
            (&trees.baseline, &trees.before),
            (&trees.before, &trees.after),
        ];
        let [baseline, test, fix] = steps.map(|(from, to)| checked_patch(objects, from, to));
        let patches = [baseline?, test?, fix?];

        let dirty = dirty_submodules(&repository.top, &entries, cancel);
        let notes = [
            ("Left out, being git repositories of their own", snapshot.nested),
            (
                "Both sides got these untracked files, which are too large for the patches",
                snapshot.bulky.clone(),
            ),
            (
                "Git filters such as LFS were not run, so these may be pointer files; changes to them went to both sides",
                filtered,
            ),
            (
                "Uncommitted changes in these submodules are on neither side; commit them there",
                dirty,
            ),
        ];
        let warnings = notes
            .iter()
            .filter(|(_, names)| !names.is_empty())
            .map(|(note, names)| format!("{note}: {}.", some_of(names)));
        Ok(Self {
            trees,
            patches,
            files,
            undone,
            changed_since_freeze,
            names_a_test,
            warnings: warnings.collect(),
            bulky: snapshot.bulky,
        })
    }

    pub fn has_fix(&self) -> bool {
        self.trees.before != self.trees.after
    }

    /// The changes that a run of the original tests takes back.
    pub fn undone(&self) -> impl Iterator<Item = &Changed> {
        self.undone.iter().map(|&at| &self.files[at])
    }

    /// The two sides with the tests and settings of the baseline.
    pub fn originals(&self, objects: &Objects) -> Result<[String; 2]> {
        let taken_back = || {
            self.undone()
                .chain(self.files.iter().filter(|file| file.role == Role::Inert))
        };
        let old = edits(taken_back(), |file| {
            Ok((file.change.path.clone(), file.change.old.clone()))
        })?;
        let fixed = edits(taken_back(), |file| file.with_original_tests(objects))?;
        Ok([
            objects.edit(&self.trees.before, &old)?,
            objects.edit(&self.trees.after, &fixed)?,
        ])
    }

    pub fn tests(&self) -> impl Iterator<Item = &Changed> {
        self.files.iter().filter(|file| file.is_in_test())
    }

    pub fn fixes(&self) -> impl Iterator<Item = &Changed> {
        self.files.iter().filter(|file| self.has_fix() && file.is_in_fix())
    }
}

/// The checkout as it stands. A folder of evidence in it is no part of the change, and is as the base has it.
pub fn checkout_tree(repository: &Repository, objects: &Objects, base: &str) -> Result<CheckoutTree> {
    let mut snapshot = objects.snapshot(&leftovers())?;
    let changes = objects.changes(&objects.tree_of(base)?, &snapshot.tree)?;
    let paths = changes.iter().map(|change| to_path(&change.path));
    let mut folders: Vec<_> = paths
        .filter(|path| path.ends_with(MANIFEST))
        .map(|path| path.with_file_name(""))
        .collect();
    folders.retain(|folder| Evidence::read(&repository.top.join(folder)).is_ok());
    let inside = changes
        .into_iter()
        .filter(|change| folders.iter().any(|folder| to_path(&change.path).starts_with(folder)));
    snapshot.tree = objects.edit(
        &snapshot.tree,
        &inside.map(|change| (change.path, change.old)).collect::<Vec<_>>(),
    )?;
    Ok(snapshot)
}

fn refuse_huge(objects: &Objects, changes: &[Change]) -> Result<()> {
    let Some(huge) = changes
        .iter()
        .find(|change| objects.size_in_checkout(&change.path) > MOST_CHANGE_BYTES)
    else {
        return Ok(());
    };
    let message = format!(
        "{} has changed and is over {}, too large for a patch; commit it to the base, or stop tracking it",
        huge.name(),
        bytes(MOST_CHANGE_BYTES)
    );
    Err(Error::new(Code::LimitExceeded, message))
}

fn edits<'a>(files: impl Iterator<Item = &'a Changed>, edit: impl Fn(&Changed) -> Result<Edit>) -> Result<Vec<Edit>> {
    files.map(edit).collect()
}

/// The evidence is worthless unless the patch really leads from one tree to the other.
fn checked_patch(objects: &Objects, from: &str, to: &str) -> Result<Vec<u8>> {
    let patch = objects.patch(from, to)?;
    if objects.apply(from, &patch)? == to {
        return Ok(patch);
    }
    Err(Error::new(
        Code::PatchFailed,
        format!("the patch from tree {from} does not give tree {to}; commit the changes and try again"),
    ))
}

fn dirty_submodules(top: &Path, entries: &[(Vec<u8>, Entry)], cancel: &Cancel) -> Vec<String> {
    let is_dirty = |folder: &Path| {
        let own = Repository::discover(folder, cancel)
            .ok()
            .filter(|own| own.top == folder);
        own.and_then(|own| own.git.run(&["status", "--porcelain"]).ok())
            .is_some_and(|status| !status.is_empty())
    };
    let dirty = entries
        .iter()
        .filter(|(path, entry)| entry.is_submodule() && is_dirty(&top.join(to_path(path))));
    dirty
        .map(|(path, _)| String::from_utf8_lossy(path).into_owned())
        .collect()
}
