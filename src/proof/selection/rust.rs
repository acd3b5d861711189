//! Rust reports no files. A test is known by its target, and by the path of its module.

use std::sync::LazyLock;

use regex::Regex;

use super::{Bearing, Subset};
use crate::proof::cases::{Case, Cases};
use crate::proof::pattern;
use crate::proof::split::{Changed, Parts, Role, is_test};

/// What lets test code act outside its own module.
static EXPORT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(pub|impl|macro_use|macro_export|no_mangle|global_allocator|ctor)\b"));

#[derive(PartialEq)]
pub enum CargoTarget<'a> {
    Library,
    Programs,
    Test(&'a str),
}

impl<'a> CargoTarget<'a> {
    /// `None` for doctests, and wherever Cargo's group does not tell.
    pub fn of(runner: &str, group: &'a str) -> Option<Self> {
        match runner {
            "cargo" => match group.rsplit_once(" (")?.0 {
                "src/lib.rs" => Some(Self::Library),
                source if source == "src/main.rs" || source.starts_with("src/bin/") => Some(Self::Programs),
                source => {
                    let name = source.strip_prefix("tests/")?;
                    let name = name.strip_suffix("/main.rs").or(name.strip_suffix(".rs"))?;
                    (!name.contains('/')).then_some(Self::Test(name))
                }
            },
            "nextest" => match group.split_once("::") {
                None => Some(Self::Library),
                Some((_, name)) if name.starts_with("bin/") => Some(Self::Programs),
                Some((_, name)) => (!name.contains('/')).then_some(Self::Test(name)),
            },
            _ => None,
        }
    }
}

/// Where a file stands in its crate, going by Cargo's layout.
struct Place<'a> {
    /// `None` for a module in `src`, which the library or a program may hold.
    target: Option<CargoTarget<'a>>,
    /// Empty for the target's root.
    module: Vec<&'a str>,
}

impl<'a> Place<'a> {
    fn of(name: &'a str) -> Option<Self> {
        let path: Vec<_> = name.strip_suffix(".rs")?.split('/').collect();
        let last = |wanted| path.iter().rposition(|folder| *folder == wanted);
        let top = last("src").or(last("tests"))?;
        // A crate among the tests is their data.
        if is_test(&format!("{}/", path[..top].join("/")), "") {
            return None;
        }
        let (target, module) = match &path[top..] {
            ["tests", name, module @ ..] => (Some(CargoTarget::Test(name)), module),
            [_, "lib"] => (Some(CargoTarget::Library), &[][..]),
            [_, "bin", _, module @ ..] | [_, "main", module @ ..] => (Some(CargoTarget::Programs), module),
            [_, module @ ..] => (None, module),
            [] => return None,
        };
        let module = match module {
            [outer @ .., "mod" | "main"] => outer,
            whole => whole,
        };
        Some(Self {
            target,
            module: module.to_vec(),
        })
    }

    fn is_compiled_into(&self, target: &CargoTarget) -> bool {
        match &self.target {
            Some(own) => own == target,
            None => !matches!(target, CargoTarget::Test(_)),
        }
    }
}

/// The tests of the file's module, or all those that are compiled with it if they can use what changed.
pub fn bearing(file: &Changed, cases: &Cases) -> Option<Bearing> {
    let place = Place::of(&file.name)?;
    let (old, new) = (Parts::of(&file.name, &file.old)?, Parts::of(&file.name, &file.new)?);
    let is_test_program = matches!(place.target, Some(CargoTarget::Test(_))) && place.module.is_empty();
    let (stands_alone, had_tests) = if is_test_program {
        (!file.is_imported).then_some((true, !file.old.is_empty()))?
    } else if file.role == Role::Test && !old.has_same_code(&new) {
        // More than its test items is taken back, and other targets may be built from that.
        let is_private = !EXPORT.is_match(&file.old) && !EXPORT.is_match(&file.new) && old.nested == new.nested;
        is_private.then_some((true, !file.old.is_empty()))?
    } else {
        let keeps_to_itself =
            |parts: &Parts| parts.has_only_modules_and_tests() && !EXPORT.is_match(&parts.test_text());
        (keeps_to_itself(&old) && keeps_to_itself(&new), !old.tests.is_empty())
    };

    let is_compiled_with_it =
        |case: &&Case| CargoTarget::of(case.runner, &case.group).is_some_and(|target| place.is_compiled_into(&target));
    let mut subset = Subset::of_groups(cases.values().filter(is_compiled_with_it));
    let prefix: String = place.module.iter().map(|name| format!("{name}::")).collect();
    // A target whose tests are all gone is not among the groups, and a module may not be where its file is.
    let is_from_file = |case: &Case| {
        let path = case.titles.first().and_then(|name| name.strip_prefix(&prefix));
        let is_declared = |path: &str| path.split("::").any(|name| file.new.contains(&format!("fn {name}(")));
        subset.holds(case) && path.is_some_and(|path| is_test_program || is_declared(path))
    };
    if !cases.values().any(is_from_file) {
        return None;
    }
    if stands_alone && !prefix.is_empty() {
        subset.names.insert(prefix);
    }
    Some(if stands_alone && !had_tests {
        Bearing::New(subset)
    } else {
        Bearing::Old(subset)
    })
}
