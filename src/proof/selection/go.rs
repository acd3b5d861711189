//! Go reports no files, and the test files of a package share all that they declare.

use std::collections::BTreeSet;

use super::{Bearing, Part, name_of};
use crate::proof::cases::{Case, Cases};
use crate::proof::split::Changed;

const DECLARATIONS: [&str; 4] = ["func ", "var ", "type ", "const "];
const TEST_KINDS: [&str; 4] = ["Test", "Example", "Fuzz", "Benchmark"];

#[derive(Default)]
struct TestFile<'a> {
    tests: BTreeSet<String>,
    /// The lines that other files can feel: helpers, `TestMain`, directives and imports for effect.
    shared: Vec<&'a str>,
}

impl<'a> TestFile<'a> {
    fn read(text: &'a str) -> Self {
        let mut file = Self::default();
        let mut is_in_helper = false;
        for line in text.lines().map(str::trim_end) {
            if DECLARATIONS.iter().any(|word| line.starts_with(word)) {
                let test = test_declared_by(line);
                is_in_helper = test.is_none();
                file.tests.extend(test.map(str::to_owned));
            }
            let is_code = !line.is_empty() && !line.trim_start().starts_with("//");
            let is_effect = line.trim_start_matches("import").trim_start().starts_with("_ \"");
            if (is_in_helper && is_code) || is_effect || line.starts_with("//go:") {
                file.shared.push(line);
            }
        }
        file
    }
}

fn test_declared_by(line: &str) -> Option<&str> {
    let (name, _) = line.strip_prefix("func ")?.split_once('(')?;
    let rest = TEST_KINDS.iter().find_map(|kind| name.strip_prefix(kind))?;
    (name != "TestMain" && !rest.starts_with(char::is_lowercase)).then_some(name)
}

/// The file's own tests, or those of its package if more than they changed.
pub fn bearing(file: &Changed, cases: &Cases) -> Option<Bearing> {
    let (old, new) = (TestFile::read(&file.old), TestFile::read(&file.new));
    let ran = || cases.values().filter(|case| case.runner == "go");
    let may_be_its_package = |case: &Case| match file.name.rsplit('/').nth(1) {
        Some(folder) if case.group.rsplit('/').next() == Some(folder) => true,
        // At the top of a module, which may have any name.
        _ => ran().all(|other| other.group.starts_with(&case.group)),
    };
    let own = ran().filter(|case| name_of(case).is_some_and(|name| new.tests.contains(name)));
    let mut part = Part::of_groups(own.filter(|case| may_be_its_package(case)));
    if part.groups.is_empty() {
        return None;
    }
    let stands_alone = old.shared == new.shared;
    let mut names = &old.tests | &new.tests;
    if !stands_alone {
        names.extend(ran().filter(|case| part.holds(case)).filter_map(name_of).cloned());
    }
    part.names = names;
    Some(if stands_alone && old.tests.is_empty() {
        Bearing::New(part)
    } else {
        Bearing::Old(part)
    })
}
