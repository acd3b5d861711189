use super::*;
use crate::git::{Change, Entry};
use crate::proof::cases::Cases;
use crate::proof::report::Trees;
use crate::proof::split::{Changed, Role};
use crate::wording::label;

/// `new` is in the edited file, and `old` in another. Each word is `NAME=STATUS` or `NAME=failed:MESSAGE`.
fn results(words: &str) -> Observed {
    let mut cases = Cases::new();
    for (place, word) in words.split(' ').enumerate() {
        let (name, result) = word.split_once('=').unwrap();
        let (status, message) = result.split_once(':').unwrap_or((result, ""));
        let file = if name.starts_with("old") {
            "old.test.js"
        } else {
            "new.test.js"
        };
        let case = Case::new(file, vec![name.into()], serde_json::from_value(status.into()).unwrap());
        cases.insert(
            name.into(),
            Case {
                file: Some(file.into()),
                message: message.into(),
                place,
                ..case
            },
        );
    }
    let exit_code = cases.values().any(|case| case.status.is_bad()).into();
    Observed {
        cases,
        is_named: true,
        exit_code,
        ..Observed::default()
    }
}

/// Each side has its runs in order, apart by ` / `. The last stands for all later ones. Then come the originals'.
fn verdict_of(request: &Request, earlier_flaky: &[(String, String)], scripts: [&str; 4]) -> (String, Runs) {
    let changed = |name: &str, role, old: &str, new: &str| {
        let entry = Some(Entry {
            mode: "100644".into(),
            id: String::new(),
        });
        let change = Change {
            path: name.into(),
            old: entry.clone(),
            new: entry,
        };
        Changed {
            change,
            name: name.into(),
            old: old.into(),
            new: new.into(),
            role,
            is_imported: false,
        }
    };
    let plan = Plan {
        trees: Trees {
            after: "fixed".into(),
            ..Trees::default()
        },
        files: vec![
            changed("new.test.js", Role::Test, "", "test('new', f)\n"),
            changed("a.js", Role::Fix, "1", "2"),
        ],
        undone: vec![0],
        ..Plan::default()
    };
    let facts = Facts {
        plan: &plan,
        request,
        frozen: None,
        earlier_flaky,
    };
    let mut runs = Runs::default();
    loop {
        let step = match judge(&facts, &runs).0 {
            Decision::Run(step) => step,
            Decision::Verdict(found) => return (found.reason.map_or(label(found.verdict), label), runs),
        };
        let is_alike = |done: &Step| (done.side, done.has_originals) == (step.side, step.has_originals);
        let earlier = runs.0.iter().filter(|(done, _)| is_alike(done)).count();
        let script: Vec<_> = scripts[step.side + 2 * usize::from(step.has_originals)]
            .split(" / ")
            .collect();
        let mut seen = results(script[earlier.min(script.len() - 1)]);
        if let Some(selection) = &step.selection {
            seen.cases
                .retain(|_, case| !selection.other_files.contains(&case.group));
        }
        runs.0.push((step, Ok(seen)));
    }
}

const KEPT: &str = "kept=passed";

#[test]
fn each_pattern_of_results_has_its_verdict() {
    let table = [
        ("proven", "new=failed kept=passed", "new=passed kept=passed"),
        ("not_reproduced", "new=passed", "new=passed"),
        ("not_fixed", "new=failed", "new=failed"),
        ("target_skipped", "new=failed", "new=skipped kept=passed"),
        ("load_error", "new=error", "new=passed"),
        ("compile_error", "new=error:TS2345:", "new=passed"),
        ("regressed", "new=failed old=passed", "new=passed old=failed"),
        ("regressed", "new=failed old=passed", "new=passed old=skipped"),
        ("regressed", "new=failed old=passed", "new=passed old2=passed"),
        ("flaky", "new=failed / new=passed", "new=passed"),
        (
            "flaky",
            "new=failed old=passed",
            "new=passed old=failed / new=passed old=passed",
        ),
        (
            "flaky",
            "new=failed old=passed / new=passed old=passed / new=failed old=passed / new=passed old=passed",
            "new=passed old=passed",
        ),
        // A failure that was already there.
        (
            "proven",
            "new=failed kept=passed old=failed:a.js:1",
            "new=passed kept=passed old=failed:a.js:9",
        ),
        ("regressed", "new=failed old=failed:one", "new=passed old=failed:other"),
        ("regressed", "new=failed old=failed:got1", "new=passed old=failed:got2"),
        (
            "proven",
            "new=failed kept=passed old=failed:port1 / new=failed kept=passed old=failed:port2",
            "new=passed kept=passed old=failed:port3 / new=passed kept=passed old=failed:port4",
        ),
        (
            "regressed",
            "new=failed old=failed:no-abc / new=failed old=failed:no-xyz",
            "new=passed old=failed:TypeError",
        ),
        // A name that changes in every run.
        (
            "proven",
            "new=failed kept=passed old1=passed / new=failed kept=passed old2=passed",
            "new=passed kept=passed old3=passed / new=passed kept=passed old4=passed",
        ),
        // A test that fails only after others have run.
        (
            "proven",
            "new=failed kept=passed old=passed / new=passed kept=passed / new=failed kept=passed old=passed \
             / new=failed kept=passed old=passed / new=passed kept=passed",
            "new=passed kept=passed old=passed",
        ),
    ];
    for (expected, before, after) in table {
        assert_eq!(
            verdict_of(&Request::default(), &[], [before, after, KEPT, KEPT]).0,
            expected,
            "{before} | {after}"
        );
    }
}

#[test]
fn an_edit_that_hides_a_result_must_be_accepted() {
    let table = [
        ("test_changed", "kept=failed", "kept=failed"),
        ("regressed", KEPT, "kept=failed"),
    ];
    for (expected, old_before, old_after) in table {
        let scripts = [
            "new=failed kept=passed",
            "new=passed kept=passed",
            old_before,
            old_after,
        ];
        assert_eq!(verdict_of(&Request::default(), &[], scripts).0, expected);
        let request = Request {
            accept: vec!["kep".into()],
            ..Request::default()
        };
        assert_eq!(verdict_of(&request, &[], scripts).0, "proven");
    }
}

#[test]
fn an_earlier_flaky_verdict_counts_while_its_test_runs() {
    let scripts = ["new=failed kept=passed", "new=passed kept=passed", KEPT, KEPT];
    for (test, expected) in [("kept", "flaky"), ("left out", "proven")] {
        assert_eq!(
            verdict_of(&Request::default(), &[("1".into(), test.into())], scripts).0,
            expected
        );
    }
}

#[test]
fn the_whole_suite_runs_once_on_each_side() {
    let scripts = [
        "new=failed kept=passed old=passed",
        "new=passed kept=passed old=passed",
        KEPT,
        KEPT,
    ];
    let (_, runs) = verdict_of(&Request::default(), &[], scripts);
    let are_whole: Vec<_> = runs.0.iter().map(|(step, _)| step.selection.is_none()).collect();
    assert_eq!(are_whole, [true, true, false, false, false]);
}
