//! Decides which changes are the test, which both sides get, and which are the fix.

mod conventions;
mod doctests;
mod inline;
mod readers;

pub use conventions::{is_test, leftovers};
pub use inline::{Parts, tests_in};
pub use readers::is_documentation;

use self::doctests::Exchanged;
use super::command_line::CommandLine;
use crate::ecosystem;
use crate::error::Result;
use crate::git::{Change, Edit, Entry, Objects};

/// A larger file is sorted by its name alone.
const MOST_TEXT_BYTES: usize = 8 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Fix,
    Test,
    /// Runner configuration, or a file that the command or that configuration names.
    Settings,
    /// A file whose code is part of the fix, and whose inline tests are part of the test.
    Shared,
    /// Documentation, or a change of comments and layout. It fixes nothing, so both sides get it.
    Inert,
}

/// A changed file with both its texts, which are empty where it is absent or is not text.
#[derive(Debug)]
pub struct Changed {
    pub change: Change,
    pub name: String,
    pub old: String,
    pub new: String,
    pub role: Role,
    /// Another test names this one, so an edit to it may reach further than its own tests.
    pub is_imported: bool,
}

/// What marks a file as part of the test, besides its own name and content.
pub struct Hints<'a> {
    pub cwd: &'a str,
    pub declared: &'a [String],
    pub words: &'a CommandLine,
    /// The files that the commands run.
    pub scripts: Vec<String>,
    pub helpers: Helpers,
    /// Files that git would pass through a filter. We run none, so a change in one may be no change at all.
    pub filtered: &'a [String],
}

#[derive(Default)]
pub struct Helpers {
    /// The set-up files and plugins that runner configuration lists, and the files that recipes run, as written.
    named: Vec<String>,
    /// The files that the scripts of nested packages run, from the top of the project.
    paths: Vec<String>,
}

pub fn read(objects: &Objects, changes: Vec<Change>) -> Result<Vec<Changed>> {
    let id = |entry: &Option<Entry>| entry.as_ref().map_or("absent".into(), |entry| entry.id.clone());
    let names: Vec<_> = changes
        .iter()
        .flat_map(|change| [id(&change.old), id(&change.new)])
        .collect();
    let as_text = |bytes: Vec<u8>| {
        if bytes.contains(&0) {
            String::new()
        } else {
            String::from_utf8_lossy(&bytes).into_owned()
        }
    };
    let mut texts = objects.blobs(&names, MOST_TEXT_BYTES)?.into_iter().map(as_text);
    let mut next = || texts.next().unwrap_or_default();
    let changed = |change: Change| Changed {
        name: change.name(),
        change,
        old: next(),
        new: next(),
        role: Role::Fix,
        is_imported: false,
    };
    Ok(changes.into_iter().map(changed).collect())
}

/// The helpers that the runner configuration in `tree` lists, and the files that its scripts and recipes run.
pub fn helpers(objects: &Objects, tree: &str, entries: &[(Vec<u8>, Entry)], words: &CommandLine) -> Result<Helpers> {
    let names = entries.iter().map(|(path, _)| String::from_utf8_lossy(path));
    let names: Vec<_> = names
        .filter(|name| conventions::lists_helpers(name) || conventions::holds_tasks(name, words))
        .collect();
    let texts = objects.blobs(
        &names.iter().map(|name| format!("{tree}:{name}")).collect::<Vec<_>>(),
        MOST_TEXT_BYTES,
    )?;
    let mut helpers = Helpers::default();
    for (name, text) in names.iter().zip(&texts) {
        let text = String::from_utf8_lossy(text);
        helpers.named.extend(conventions::helpers_in(&text));
        if conventions::holds_tasks(name, words) {
            helpers.named.extend(words.recipes_in(&text).scripts());
        } else if let Some(folder) = name.strip_suffix("package.json").filter(|folder| !folder.is_empty())
            && words.runs_scripts()
        {
            helpers.paths.extend(
                words
                    .scripts_in(&text)
                    .scripts()
                    .iter()
                    .map(|script| from_top(folder, script)),
            );
        }
    }
    Ok(helpers)
}

fn from_top(folder: &str, path: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

impl Hints<'_> {
    /// Whether the commands name this file.
    pub fn runs(&self, name: &str) -> bool {
        self.scripts.iter().any(|word| conventions::means(word, name))
    }

    /// Whether the commands name a test. A shell script does not count, since it mostly hands over to another file.
    pub fn names_a_test(&self) -> bool {
        self.scripts
            .iter()
            .any(|word| conventions::is_test(word, "") && !word.ends_with(".sh"))
    }
}

/// `tree` is the checkout, whose other files say who reads these.
pub fn assign_roles(files: &mut [Changed], hints: &Hints, objects: &Objects, tree: &str) -> Result<()> {
    for file in &mut *files {
        file.role = role(file, hints);
        if file.role == Role::Fix && file.keeps_its_code() {
            file.role = Role::Inert;
        }
    }
    readers::refine_roles(files, hints, objects, tree)
}

fn role(file: &Changed, hints: &Hints) -> Role {
    let Changed { name, old, new, .. } = file;
    // A project kept in a folder called `tests` is not all tests.
    let local = name
        .strip_prefix(hints.cwd)
        .and_then(|rest| rest.strip_prefix('/'))
        .unwrap_or(name);
    let is_declared = hints.declared.iter().any(|path| {
        name.strip_prefix(path)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    });
    if conventions::changes_settings(file, hints) || hints.filtered.contains(name) {
        return Role::Settings;
    }
    if conventions::is_test(local, old) || conventions::is_test(local, new) {
        return Role::Test;
    }
    let is_edited = file.change.old.is_some() && file.change.new.is_some();
    if let Some((was, is)) = Parts::of(name, old).zip(Parts::of(name, new)).filter(|_| is_edited) {
        if was.nested != is.nested {
            return Role::Test;
        }
        if !is.tests.is_empty() || !was.tests.is_empty() {
            return match (was.has_same_tests(&is), was.has_same_code(&is)) {
                (true, _) => Role::Fix,
                (false, true) => Role::Test,
                (false, false) if is_same_code(name, &was.code(), &is.code()) => Role::Test,
                (false, false) => Role::Shared,
            };
        }
    }
    let is_run = hints.runs(name) && !ecosystem::is_compiled(name);
    if is_declared || (is_run && file.change.old.is_none()) {
        Role::Test
    } else if is_run || conventions::is_helper(name, hints) {
        Role::Settings
    } else {
        Role::Fix
    }
}

fn is_same_code(name: &str, old: &str, new: &str) -> bool {
    let is_json = name.ends_with(".json");
    let syntax = ecosystem::language_of(name)
        .map(|language| language.syntax)
        .or(is_json.then_some(ecosystem::Syntax::Braces));
    syntax.is_some_and(|syntax| syntax.code_of(old) == syntax.code_of(new))
}

/// The entry with another content.
fn holding(objects: &Objects, entry: &Option<Entry>, text: &str) -> Result<Option<Entry>> {
    let id = objects.store(text.as_bytes())?;
    Ok(entry.clone().map(|entry| Entry { id, ..entry }))
}

impl Changed {
    fn keeps_its_code(&self) -> bool {
        let modes = [&self.change.old, &self.change.new].map(|entry| entry.as_ref().map(|entry| &entry.mode));
        // A text that is empty may be a binary, or too large to have been read.
        let is_text_edit = modes[0] == modes[1] && !self.old.is_empty() && !self.new.is_empty() && self.old != self.new;
        let is_lossy = self.new.contains('\u{fffd}');
        is_text_edit && !is_lossy && is_same_code(&self.name, &self.old, &self.new)
    }

    pub fn is_on_both_sides(&self) -> bool {
        self.role != Role::Fix
    }

    /// Comments can be tests too.
    pub fn may_change_doctests(&self) -> bool {
        match self.role {
            Role::Inert => self.old.contains(">>> ") || self.name.ends_with(".rs") && self.old.contains("```"),
            _ => self.exchanged_doctests().is_some(),
        }
    }

    pub fn is_in_test(&self) -> bool {
        !matches!(self.role, Role::Fix | Role::Inert)
    }

    pub fn is_in_fix(&self) -> bool {
        matches!(self.role, Role::Fix | Role::Shared)
    }

    /// A new test file hides no old test. New settings can.
    pub fn is_new_test(&self) -> bool {
        self.role == Role::Test && self.change.old.is_none()
    }

    /// Whether both sides have the same inline tests in it.
    pub fn shares_inline_tests(&self) -> bool {
        self.change.old.is_some() && Parts::of(&self.name, &self.new).is_some_and(|parts| !parts.tests.is_empty())
    }

    /// Cargo writes this whenever the user builds, so it says nothing about the test.
    pub fn is_incidental(&self) -> bool {
        self.name.ends_with("Cargo.lock")
    }

    /// The file with its new tests and its old code.
    pub fn with_test_only(&self, objects: &Objects) -> Result<Edit> {
        let tests = (&self.new[..], &self.change.new);
        let Some(Exchanged { old_code, .. }) = self.exchanged_doctests() else {
            return self.mixed(objects, (&self.old, &self.change.old), tests);
        };
        self.mixed(
            objects,
            (&old_code, &holding(objects, &self.change.old, &old_code)?),
            tests,
        )
    }

    /// The file with its new code and its old tests.
    pub fn with_fix_only(&self, objects: &Objects) -> Result<Edit> {
        self.mixed(objects, (&self.new, &self.change.new), (&self.old, &self.change.old))
    }

    /// The same with its old doctests too.
    pub fn with_original_tests(&self, objects: &Objects) -> Result<Edit> {
        let Some(Exchanged { new_code, .. }) = self.exchanged_doctests() else {
            return self.with_fix_only(objects);
        };
        let entry = holding(objects, &self.change.new, &new_code)?;
        self.mixed(objects, (&new_code, &entry), (&self.old, &self.change.old))
    }

    fn exchanged_doctests(&self) -> Option<Exchanged> {
        self.is_in_fix()
            .then(|| doctests::exchange(&self.name, &self.old, &self.new))?
    }

    fn mixed(&self, objects: &Objects, code: (&str, &Option<Entry>), tests: (&str, &Option<Entry>)) -> Result<Edit> {
        let parts = || Parts::of(&self.name, code.0).zip(Parts::of(&self.name, tests.0));
        let entry = match (self.role, code.1) {
            (Role::Shared, Some(_)) => {
                let (code_parts, test_parts) = parts().expect("a shared file has inline tests");
                holding(objects, code.1, &inline::splice(&code_parts, &test_parts))?
            }
            (Role::Fix, _) => code.1.clone(),
            _ => tests.1.clone(),
        };
        Ok((self.change.path.clone(), entry))
    }

    /// The lines of the new text that were added or rewritten, numbered from 0.
    pub fn changed_lines(&self) -> Vec<usize> {
        let diff = similar::TextDiff::configure()
            .timeout(std::time::Duration::from_secs(2))
            .diff_lines(&self.old, &self.new);
        let edits = diff.ops().iter().filter(|edit| edit.tag() != similar::DiffTag::Equal);
        edits.flat_map(|edit| edit.new_range()).collect()
    }

    pub fn added_text(&self) -> String {
        let lines: Vec<_> = self.new.split_inclusive('\n').collect();
        self.changed_lines()
            .into_iter()
            .filter_map(|number| lines.get(number).copied())
            .collect()
    }
}
