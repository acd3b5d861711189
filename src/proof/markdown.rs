//! `report.md`, to paste into a pull request. Whatever came from a test or a file name stays inside code.

use super::cases::Status;
use super::report::{Basis, Execution, Kind, Report, Test, abridge};
use super::request::DEFAULT_REPEATS;
use super::verdict::{Verdict, headline};
use crate::terminal;
use crate::wording::{count, label, shell_line};

/// `report.json` has the rest.
const MOST_ROWS: usize = 10;
const MOST_NAMES: usize = 8;
const MOST_EXCERPT_LINES: usize = 18;

/// One more backtick than any run of them in the text.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(
        text.split(|character| character != '`')
            .map(|run| run.len() + 1)
            .max()
            .unwrap_or(0)
            .max(least),
    )
}

fn code(text: &str) -> String {
    let text = terminal::escape(&abridge(text, 600)).into_owned();
    let (fence, pad) = (
        fence(&text, 1),
        if text.contains('`') || text.is_empty() { " " } else { "" },
    );
    format!("{fence}{pad}{text}{pad}{fence}")
}

fn block(language: &str, text: &str) -> String {
    let fence = fence(text, 3);
    format!(
        "{fence}{language}\n{}\n{fence}",
        terminal::escape_lines(&text.replace("\r\n", "\n"))
    )
}

/// A sentence of ours with names in it.
pub fn prose(text: &str) -> String {
    let spell = |character: char| match character {
        '<' => "&lt;".to_owned(),
        '&' => "&amp;".to_owned(),
        // A pull request would turn these into a mention or a reference.
        '@' | '#' => format!("<span>{character}</span>"),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '!' => format!("\\{character}"),
        _ => character.to_string(),
    };
    let text: String = terminal::escape(text).chars().map(spell).collect();
    // At the start of a line, these begin a quotation or a list.
    let guard = if text.starts_with(['>', '-', '+']) { "\\" } else { "" };
    guard.to_owned() + &text.replace("://", "\\://").replace("www.", "www\\.")
}

fn list(names: &[String]) -> String {
    let mut shown: Vec<_> = names.iter().take(MOST_NAMES).map(|name| code(name)).collect();
    if names.len() > MOST_NAMES {
        shown.push(format!("and {} more", names.len() - MOST_NAMES));
    }
    if shown.is_empty() {
        "none".into()
    } else {
        shown.join(", ")
    }
}

pub fn render(report: &Report) -> String {
    let mut parts = vec![
        format!("## Proof: {}", headline(report.verdict, report.reason)),
        prose(&report.detail),
    ];
    let unchecked = report
        .unchecked
        .iter()
        .map(|text| format!("- **Not checked:** {}", prose(text)));
    let warnings = report
        .warnings
        .iter()
        .map(|text| format!("- **Warning:** {}", prose(text)));
    parts.push(unchecked.chain(warnings).collect::<Vec<_>>().join("\n"));
    parts.push(table(report));
    let steady = report
        .tests
        .iter()
        .filter(|test| [test.before, test.after] == [Some(Status::Passed); 2])
        .count();
    if steady > 0 {
        parts.push(format!("{} passed on both sides.", count(steady, "other test")));
    }
    if !report.excerpt.is_empty() {
        let heading = if report.verdict == Verdict::Proven {
            "### The failure without the fix"
        } else {
            "### The failure"
        };
        parts.extend([heading.into(), block("text", &shortened(&report.excerpt))]);
    }
    parts.extend([
        "### How it ran".into(),
        facts(report),
        "To repeat it, with the fix checked out:".into(),
        block("sh", &repeat_command(report)),
    ]);
    parts.push("A passing test cannot rule out a fix that special-cases it, so read the fix.\n".into());
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

/// Runners put the cause first or last.
fn shortened(excerpt: &str) -> String {
    let mut lines: Vec<_> = excerpt.lines().collect();
    if lines.len() > MOST_EXCERPT_LINES {
        lines.splice(MOST_EXCERPT_LINES / 2..lines.len() - MOST_EXCERPT_LINES / 2, ["[…]"]);
    }
    lines.join("\n")
}

/// The tests that decided the verdict.
fn table(report: &Report) -> String {
    let status = |status: Option<Status>| status.map_or("not run".into(), label);
    let has_two_sides = report.executions.iter().any(|done| done.side == "after");
    let matters = |test: &&Test| {
        test.target || test.before == Some(Status::Flaky) || (has_two_sides && test.before != test.after)
    };
    let rows: Vec<_> = report.tests.iter().filter(matters).collect();
    if rows.is_empty() {
        return String::new();
    }
    let mut lines = vec!["| Test | Without the fix | With the fix |\n| --- | --- | --- |".to_owned()];
    for test in rows.iter().take(MOST_ROWS) {
        // A table is cut at pipes before code is read, and a backslash before a pipe would cancel its escape.
        let name = code(&test.name.replace("\\|", "\\u{005c}|")).replace('|', "\\|");
        lines.push(format!("| {name} | {} | {} |", status(test.before), status(test.after)));
    }
    if rows.len() > MOST_ROWS {
        lines.push(format!("\n{} more are in `report.json`.", rows.len() - MOST_ROWS));
    }
    lines.join("\n")
}

fn facts(report: &Report) -> String {
    let mut facts = vec![
        format!("Fix: {}", list(&report.fix_files)),
        format!("Test, on both sides: {}", list(&report.test_files)),
    ];
    let branch = report
        .merge_base_with
        .as_ref()
        .map(|branch| format!(", the merge base with {}", code(branch)));
    facts.push(format!(
        "Base: {}{}",
        code(&report.base_commit),
        branch.unwrap_or_default()
    ));
    for (side, name) in [("before", "Without the fix"), ("after", "With the fix")] {
        let runs: Vec<_> = report
            .executions
            .iter()
            .filter(|done| done.side == side)
            .map(describe_run)
            .collect();
        if runs.len() > MOST_NAMES {
            facts.push(format!("{name}: {} runs, first {}", runs.len(), runs[0]));
        } else if !runs.is_empty() {
            facts.push(format!("{name}: {}", runs.join(", then ")));
        }
    }
    let evidence = match report.evidence {
        Basis::ExitCode => "the exit code alone".into(),
        Basis::Tests if report.runners.is_empty() => "none".into(),
        Basis::Tests => prose(&report.runners.join(", ")),
    };
    let sandbox = report.sandbox.as_deref().map_or("none".into(), prose);
    facts.push(format!(
        "Evidence: {evidence}. Sandbox: {sandbox}. Run {}",
        code(&report.run_id)
    ));
    facts
        .iter()
        .map(|fact| format!("- {fact}"))
        .collect::<Vec<_>>()
        .join("\n")
}

fn describe_run(done: &Execution) -> String {
    let what = match (done.kind, done.tests) {
        (Kind::Setup, _) => return "the setup".into(),
        (_, Some(tests)) => count(tests, "test"),
        (_, None) => "the command".into(),
    };
    let of_suite = if done.kind == Kind::Regression {
        " of the wider suite"
    } else {
        ""
    };
    format!(
        "{what}{of_suite}{}",
        if done.original_tests {
            " in the original form"
        } else {
            ""
        }
    )
}

fn repeat_command(report: &Report) -> String {
    // No commit holds the state without the fix.
    if report.trees.baseline != report.trees.base {
        return "retake repro verify FOLDER_OF_THIS_REPORT".into();
    }
    let mut words: Vec<String> = ["retake", "repro", "run", "--base", &report.base_commit]
        .map(Into::into)
        .to_vec();
    let argv = |argv: &[String]| (!argv.is_empty()).then(|| shell_line(argv));
    let mut add = |flag: &str, values: &[String]| {
        for value in values {
            words.extend([flag.to_owned(), value.clone()]);
        }
    };
    add("--cwd", Some(report.cwd.clone()).filter(|cwd| cwd != ".").as_slice());
    add("--setup", argv(&report.setup_command).as_slice());
    add("--regression", argv(&report.regression_command).as_slice());
    add("--expect-failure", report.expect_failure.as_slice());
    add("--test", &report.test_paths);
    add("--include", &report.include);
    add("--accept", &report.accept);
    add("--env", &report.env);
    add(
        "--repeat",
        (report.repeat != DEFAULT_REPEATS)
            .then(|| report.repeat.to_string())
            .as_slice(),
    );
    add(
        "--timeout-ms",
        report.timeout_ms.map(|limit| limit.to_string()).as_slice(),
    );
    words.extend(report.network.then(|| "--network".into()));
    shell_line(&[&words[..], &["--".into()], &report.command].concat())
}
