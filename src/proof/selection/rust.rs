//! Rust reports no files. A test is known by its target, and by the path of its module.

use super::{Bearing, Part};
use crate::proof::cases::Cases;
use crate::proof::split::{Changed, Parts, Role};

/// These let test code be used outside its own module.
const EXPORTS: [&str; 4] = ["pub ", "pub(", "macro_use", "macro_export"];

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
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

/// The tests of the file's module, or all those that are compiled with it if they can use what changed.
pub fn bearing(file: &Changed, cases: &Cases) -> Option<Bearing> {
    let path: Vec<_> = file.name.strip_suffix(".rs")?.split('/').collect();
    let source = path.iter().rposition(|folder| *folder == "src");
    let top = source.or(path.iter().rposition(|folder| *folder == "tests"))?;
    let (test_target, module) = match &path[top + 1..] {
        [name, module @ ..] if source.is_none() => (Some(*name), module),
        ["bin", _, module @ ..] | module => (None, module),
    };
    let module = match module {
        ["lib" | "main"] => &[],
        [outer @ .., "mod"] => outer,
        whole => whole,
    };
    let is_compiled_with_it = |target: CargoTarget| match target {
        CargoTarget::Test(name) => test_target == Some(name),
        _ => test_target.is_none(),
    };
    let own = cases.values();
    let mut part =
        Part::of_groups(own.filter(|case| CargoTarget::of(case.runner, &case.group).is_some_and(is_compiled_with_it)));

    let (old, new) = (Parts::of(&file.name, &file.old)?, Parts::of(&file.name, &file.new)?);
    let exports = |text: &str| EXPORTS.iter().any(|word| text.contains(word));
    let (stands_alone, had_tests) = if test_target.is_some() && module.is_empty() {
        if file.is_imported {
            return None;
        }
        (true, !file.old.is_empty())
    } else if file.role == Role::Test && !old.has_same_code(&new) {
        // More than its test items is taken back, and other targets may be built from that.
        if exports(&file.old) || exports(&file.new) || old.nested != new.nested {
            return None;
        }
        (true, !file.old.is_empty())
    } else {
        let keeps_to_itself = |parts: &Parts| parts.has_only_modules_and_tests() && !exports(&parts.test_text());
        (keeps_to_itself(&old) && keeps_to_itself(&new), !old.tests.is_empty())
    };
    if stands_alone && !module.is_empty() {
        part.names.insert(format!("{}::", module.join("::")));
    }
    if !cases.values().any(|case| part.holds(case)) {
        return None;
    }
    Some(if stands_alone && !had_tests {
        Bearing::New(part)
    } else {
        Bearing::Old(part)
    })
}
