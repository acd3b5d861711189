//! Go reports no files, and the test files of a package share all that they declare.

use std::collections::{BTreeMap, BTreeSet};

use super::{Bearing, Subset};
use crate::proof::cases::Cases;
use crate::proof::split::Changed;

const DECLARATIONS: [&str; 4] = ["func ", "var ", "type ", "const "];
const TEST_KINDS: [&str; 4] = ["Test", "Example", "Fuzz", "Benchmark"];
const PREDECLARED: &str = "any append bool byte cap clear close comparable complex complex64 complex128 copy delete error \
    false float32 float64 imag int int8 int16 int32 int64 iota len make max min new nil panic print println real recover \
    rune string true uint uint8 uint16 uint32 uint64 uintptr";

#[derive(Default)]
struct TestFile {
    tests: BTreeSet<String>,
    /// The text of each other declaration, and of each import for effect.
    helpers: BTreeSet<String>,
    /// The lines that decide whether any of its tests run.
    switches: Vec<String>,
}

impl TestFile {
    fn read(text: &str) -> Self {
        let mut file = Self::default();
        let (mut helpers, mut is_in_helper) = (Vec::new(), false);
        for line in text.trim_start_matches('\u{feff}').lines().map(str::trim_end) {
            if DECLARATIONS.iter().any(|word| line.starts_with(word)) {
                let test = test_declared_by(line);
                is_in_helper = test.is_none();
                file.tests.extend(test.map(str::to_owned));
                helpers.push(String::new());
            }
            if line.starts_with("//go:build") || line.starts_with("// +build") {
                file.switches.push(line.into());
            } else if line.starts_with("//go:") || line.trim_start_matches("import").trim_start().starts_with("_ \"") {
                file.helpers.insert(line.into());
            } else if let Some(helper) = helpers.last_mut().filter(|_| is_in_helper)
                && !line.trim_start().starts_with("//")
            {
                helper.push_str(line);
            }
        }
        helpers.retain(|helper| !helper.is_empty());
        let is_switch = |helper: &mut String| helper.starts_with("func TestMain(") || helper.starts_with("func init(");
        file.switches.extend(helpers.extract_if(.., is_switch));
        file.helpers.extend(helpers);
        file
    }
}

/// A new function, type or constant does nothing until it is used, unless it hides one of Go's own. A new method,
/// variable or group of declarations may.
fn waits_to_be_used(helper: &str) -> bool {
    let mut words = helper.split([' ', '(', '[']);
    let is_own_name = |name: &str| !name.is_empty() && !PREDECLARED.split_whitespace().any(|word| word == name);
    matches!(words.next(), Some("func" | "type" | "const")) && words.next().is_some_and(is_own_name)
}

fn test_declared_by(line: &str) -> Option<&str> {
    let (name, _) = line.strip_prefix("func ")?.split_once('(')?;
    let rest = TEST_KINDS.iter().find_map(|kind| name.strip_prefix(kind))?;
    (name != "TestMain" && !rest.starts_with(char::is_lowercase)).then_some(name)
}

/// The file's own tests, or those of its package if a helper changed.
pub fn bearing(file: &Changed, cases: &Cases) -> Option<Bearing> {
    let (old, new) = (TestFile::read(&file.old), TestFile::read(&file.new));
    if old.switches != new.switches {
        return None;
    }
    let mut packages: BTreeMap<&str, BTreeSet<&String>> = BTreeMap::new();
    for case in cases.values().filter(|case| case.runner == "go") {
        packages.entry(&case.group).or_default().extend(case.titles.first());
    }
    let folder = file.name.rsplit('/').nth(1);
    let may_be_its_package = |package: &str, ran: &BTreeSet<&String>| {
        // The top of a module may have any name.
        let is_placed = package.rsplit('/').next() == folder || packages.keys().all(|other| other.starts_with(package));
        // Benchmarks and some examples do not run.
        let has_run = |test: &String| ran.contains(test) || !test.starts_with("Test");
        is_placed && new.tests.iter().all(has_run) && new.tests.iter().any(|test| ran.contains(test))
    };
    let own = packages
        .iter()
        .filter(|(package, ran)| may_be_its_package(package, ran));
    let mut subset = Subset::default();
    subset
        .groups
        .extend(own.map(|(package, _)| ("go", (*package).to_owned())));
    if subset.groups.is_empty() {
        return None;
    }
    let stands_alone = old.helpers.is_subset(&new.helpers)
        && new
            .helpers
            .difference(&old.helpers)
            .all(|helper| waits_to_be_used(helper));
    if stands_alone {
        subset.names = &old.tests | &new.tests;
    }
    Some(if stands_alone && old.tests.is_empty() {
        Bearing::New(subset)
    } else {
        Bearing::Old(subset)
    })
}

#[test]
fn only_a_declaration_of_a_new_name_waits_to_be_used() {
    let helpers = [
        "func five() int {",
        "type row struct {",
        "func min(a int) {",
        "func (r row) String() {",
        "const (",
        "var a = b()",
    ];
    assert_eq!(helpers.map(waits_to_be_used), [true, true, false, false, false, false]);
}
