//! Signs that a run of part of a suite is no substitute for a whole one.

use std::collections::HashSet;

use super::causes::cause_of;
use crate::proof::cases::{Case, Cases, Status};

/// Naming a package or a binary can make a script run it twice, or make Cargo run one that it leaves out. An unknown
/// test in a known group is no such sign: the test patch has removed it.
pub fn runs_extra_tests(narrowed: &Cases, whole: &Cases) -> bool {
    let groups: HashSet<_> = whole.values().map(|case| &case.group).collect();
    let tests: HashSet<_> = whole.values().map(|case| (&case.group, &case.titles)).collect();
    let is_extra = |case: &Case| !groups.contains(&case.group) || tests.contains(&(&case.group, &case.titles));
    let mut unknown = narrowed.iter().filter(|(id, _)| !whole.contains_key(*id));
    unknown.any(|(_, case)| case.file.is_none() && !case.titles.is_empty() && is_extra(case))
}

/// Whether a test fails or is skipped for a reason that the whole run does not show. It may need one that was left out.
pub fn may_depend_on_others(narrowed: &Cases, whole: &Cases) -> bool {
    let is_explained = |alone: &Case, in_suite: &Case| match alone.status {
        // It may have been switched on to show the bug.
        Status::Skipped => in_suite.status != Status::Passed,
        _ => in_suite.status == alone.status && cause_of(in_suite) == cause_of(alone),
    };
    let mut doubtful = narrowed.iter().filter(|(_, case)| case.status != Status::Passed);
    doubtful.any(|(id, alone)| !whole.get(id).is_some_and(|in_suite| is_explained(alone, in_suite)))
}
