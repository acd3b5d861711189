//! The subset of a suite that one run needs. A runner that cannot select runs more, never less.

mod go;
mod rust;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

pub use self::rust::CargoTarget;
use super::cases::{Case, Cases};
use super::pattern;
use super::split::{Changed, Role};

/// Names go on a command line, which holds 32 KiB on Windows.
const MOST_NAME_BYTES: usize = 8 << 10;

/// A type at the top level of a Java file.
static JAVA_TYPE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^(?:[\w@][^\n{]*?\s)?(?:class|@?interface|enum|record)\s+(\w+)"));

/// Tests that a runner can be asked for together.
#[derive(Clone, Debug, Default)]
pub struct Subset {
    file: Option<String>,
    /// Each with its runner.
    groups: BTreeSet<(&'static str, String)>,
    /// Empty for all the tests of the file or the groups. One that ends in `::` stands for a module of Rust.
    names: BTreeSet<String>,
}

/// The tests on which a change to a test file can have a bearing.
pub enum Bearing {
    /// Only on tests that it adds.
    New(Subset),
    Old(Subset),
    Any,
}

impl Bearing {
    /// `cases` are those of a whole run with the change.
    pub fn of(file: &Changed, cases: &Cases) -> Self {
        let bearing = match file.role {
            _ if file.may_change_doctests() => None,
            Role::Test | Role::Shared if file.name.ends_with(".rs") => rust::bearing(file, cases),
            Role::Test if file.name.ends_with("_test.go") => go::bearing(file, cases),
            Role::Test => bearing_of_plain_file(file, cases),
            _ => None,
        };
        bearing.unwrap_or(Self::Any)
    }
}

fn bearing_of_plain_file(file: &Changed, cases: &Cases) -> Option<Bearing> {
    let owner = owner_of_snapshot(&file.name);
    if owner.is_none() && (file.is_imported || declares_other_types(file)) {
        return None;
    }
    let path = owner.as_ref().unwrap_or(&file.name);
    let own = cases.values().filter(|case| case.is_in(path));
    let reported = own.filter_map(|case| case.file.as_ref()).max_by_key(|name| name.len());
    // If a file that is gone held no test, a run of it shows that.
    let reported = reported.or(file.change.new.is_none().then_some(path))?;
    let subset = Subset {
        file: Some(reported.clone()),
        ..Subset::of_groups(cases.values().filter(|case| case.file.as_ref() == Some(reported)))
    };
    Some(if file.is_new_test() && owner.is_none() {
        Bearing::New(subset)
    } else {
        Bearing::Old(subset)
    })
}

/// Other files use such a type with no import, and its tests are reported under a file of its own name.
fn declares_other_types(file: &Changed) -> bool {
    let is_other = |name: &str| !format!("/{}", file.name).ends_with(&format!("/{name}.java"));
    let mut types = [&file.old, &file.new]
        .into_iter()
        .flat_map(|text| JAVA_TYPE.captures_iter(text));
    file.name.ends_with(".java") && types.any(|found| is_other(&found[1]))
}

/// Jest, vitest and node:test name a file of snapshots after the one test file that reads it.
fn owner_of_snapshot(path: &str) -> Option<String> {
    let beside = || path.strip_suffix(".snapshot").map(str::to_owned);
    let in_folder = || {
        let (folder, name) = path.strip_suffix(".snap")?.rsplit_once("__snapshots__/")?;
        Some(format!("{folder}{name}"))
    };
    in_folder().or_else(beside)
}

impl Subset {
    /// `None` for the failure of a whole build, binary or package.
    pub fn of_case(case: &Case) -> Option<Self> {
        let subset = Self {
            file: case.file.clone(),
            names: case.titles.first().into_iter().cloned().collect(),
            ..Self::of_groups([case])
        };
        (subset.file.is_some() || !subset.names.is_empty()).then_some(subset)
    }

    fn of_groups<'a>(cases: impl IntoIterator<Item = &'a Case>) -> Self {
        Self {
            groups: cases
                .into_iter()
                .map(|case| (case.runner, case.group.clone()))
                .collect(),
            ..Self::default()
        }
    }

    pub fn holds(&self, case: &Case) -> bool {
        if self.file.is_some() {
            return case.file == self.file;
        }
        let is_named = |own: &String| {
            let is_module = |name: &String| name.ends_with("::") && own.starts_with(name);
            self.names.is_empty() || self.names.contains(own) || self.names.iter().any(is_module)
        };
        case.titles.first().is_some_and(is_named) && self.groups.contains(&(case.runner, case.group.clone()))
    }
}

/// What the runners are told.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    pub files: Vec<String>,
    /// The other files that are known to hold tests. Any file besides may be a helper, and must stay.
    pub other_files: Vec<String>,
    groups: BTreeSet<(&'static str, String)>,
    /// Empty if names do not narrow it.
    pub names: Vec<String>,
}

impl Selection {
    /// The results of whole runs tell what else there is.
    pub fn of(subsets: &[Subset], wholes: &[&Cases]) -> Self {
        let files: BTreeSet<_> = subsets.iter().filter_map(|subset| subset.file.clone()).collect();
        let cases = wholes.iter().flat_map(|cases| cases.values());
        let all_files: BTreeSet<_> = cases.filter_map(|case| case.file.clone()).collect();
        let mut names = BTreeSet::new();
        if subsets.iter().all(|subset| !subset.names.is_empty()) {
            names.extend(subsets.iter().flat_map(|subset| subset.names.iter().cloned()));
        }
        if names.iter().map(String::len).sum::<usize>() > MOST_NAME_BYTES {
            names.clear();
        }
        Self {
            other_files: all_files.difference(&files).cloned().collect(),
            files: files.into_iter().collect(),
            groups: subsets
                .iter()
                .flat_map(|subset| subset.groups.iter().cloned())
                .collect(),
            names: names.into_iter().collect(),
        }
    }

    /// The packages, binaries or classes that this runner has to run.
    pub fn groups_of(&self, runner: &str) -> Vec<&str> {
        let own = self.groups.iter().filter(|(owner, _)| *owner == runner);
        own.map(|(_, group)| group.as_str()).collect()
    }

    /// A regular expression for exactly the names, if there are any.
    pub fn names_pattern(&self) -> Option<String> {
        let escaped: Vec<_> = self.names.iter().map(|name| regex::escape(name)).collect();
        (!escaped.is_empty()).then(|| format!("^({})$", escaped.join("|")))
    }
}
