//! `report.md`, to paste into a pull request. Whatever came from a test or a file name stays inside code.

use super::plan::PATCHES;
use super::report::{Evidence, Report, abridge};
use super::runners::Status;
use super::verdict::headline;
use crate::json::Digest;
use crate::terminal;
use crate::wording::{count, label};

const MOST_ROWS: usize = 100;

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
fn prose(text: &str) -> String {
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

fn quoted(word: &str) -> String {
    let is_plain = !word.is_empty()
        && word
            .chars()
            .all(|character| character.is_ascii_alphanumeric() || "-_./=:,@+".contains(character));
    if is_plain {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

fn shell_line(argv: &[String]) -> String {
    argv.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ")
}

fn list(names: &[String]) -> String {
    let more = names
        .len()
        .checked_sub(MOST_ROWS)
        .filter(|&more| more > 0)
        .map(|more| format!("and {more} more"));
    let shown: Vec<_> = names
        .iter()
        .take(MOST_ROWS)
        .map(|name| code(name))
        .chain(more)
        .collect();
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
    if !report.tests.is_empty() {
        parts.push(table(report));
    }
    if !report.excerpt.is_empty() {
        parts.extend(["### Failure".into(), block("text", &report.excerpt)]);
    }
    let files = format!(
        "- Test, on both sides: {}\n- Fix: {}",
        list(&report.test_files),
        list(&report.fix_files)
    );
    parts.extend(["### Files".into(), files]);
    if !report.warnings.is_empty() {
        let warnings: Vec<_> = report
            .warnings
            .iter()
            .map(|warning| format!("- {}", prose(warning)))
            .collect();
        parts.extend(["### Warnings".into(), warnings.join("\n")]);
    }
    parts.extend(["### How it ran".into(), facts(report), "### Repeat it with git".into()]);
    parts.push("`$PROOF` is the folder that holds this report and its patches. Install the project's dependencies in the new worktree.".into());
    parts.push(block("sh", &steps(report)));
    parts.push("A passing test cannot rule out a fix that special-cases it, so read the fix.\n".into());
    parts.join("\n\n")
}

fn table(report: &Report) -> String {
    let status = |status: Option<Status>| status.map_or("not run".into(), label);
    let mut lines = vec!["| Test | Without the fix | With the fix |\n| --- | --- | --- |".to_owned()];
    for test in report.tests.iter().take(MOST_ROWS) {
        // A table is cut at pipes before code is read, and a backslash before a pipe would cancel its escape.
        let name = code(&test.name.replace("\\|", "\\u{005c}|")).replace('|', "\\|");
        lines.push(format!(
            "| {name}{} | {} | {} |",
            if test.target { " (target)" } else { "" },
            status(test.before),
            status(test.after)
        ));
    }
    if report.tests.len() > MOST_ROWS {
        lines.push(format!(
            "\n{} more are in `report.json`.",
            report.tests.len() - MOST_ROWS
        ));
    }
    lines.join("\n")
}

fn facts(report: &Report) -> String {
    let command =
        |name: &str, argv: &[String]| (!argv.is_empty()).then(|| format!("{name}: {}", code(&shell_line(argv))));
    let listed = |name: &str, names: &[String]| (!names.is_empty()).then(|| format!("{name}: {}", list(names)));
    let evidence = match report.evidence {
        Evidence::ExitCode => "the exit code alone".into(),
        Evidence::Tests if report.runners.is_empty() => "none".into(),
        Evidence::Tests => report.runners.join(", "),
    };
    let facts = [
        command("Command", &report.command).map(|line| {
            format!(
                "{line} in {}, {} on each side",
                code(&report.cwd),
                count(report.repeat as usize, "run")
            )
        }),
        command("Setup", &report.setup_command),
        command("Regression command", &report.regression_command),
        report
            .expect_failure
            .as_ref()
            .map(|text| format!("Expected failure: {}", code(text))),
        Some(format!(
            "Evidence: {evidence}. The regression check covered {}",
            count(report.regression_covered, "other test")
        )),
        Some(format!(
            "Network: {}. Sandbox: {}",
            if report.network { "declared" } else { "not declared" },
            report.sandbox.as_deref().map_or("none".into(), prose)
        )),
        listed("Variables given", &report.env),
        listed("Supplied from the checkout", &report.supplied),
        Some(format!("Base commit `{}`, run `{}`", report.base_commit, report.run_id)),
    ];
    facts
        .into_iter()
        .flatten()
        .map(|fact| format!("- {fact}"))
        .collect::<Vec<_>>()
        .join("\n")
}

fn steps(report: &Report) -> String {
    let is_empty = |name: &str| report.hashes.get(name) == Some(&Digest::of("").to_string());
    let apply =
        |name: &str| (!is_empty(name)).then(|| format!("git apply --index --whitespace=nowarn \"$PROOF/{name}\""));
    let commands = [&report.setup_command, &report.command]
        .into_iter()
        .filter(|argv| !argv.is_empty());
    let mut line = commands.map(|argv| shell_line(argv)).collect::<Vec<_>>().join(" && ");
    if report.cwd != "." {
        line = format!("(cd {} && {line})", quoted(&format!("./{}", report.cwd)));
    }
    let [baseline, test, fix] = PATCHES.map(apply);
    let start = format!("git worktree add --detach ../proof {}\ncd ../proof", report.base_commit);
    let again = fix.is_some().then(|| format!("{line}  # with the fix"));
    [
        Some(start),
        baseline,
        test,
        Some(format!("{line}  # without the fix")),
        fix,
        again,
    ]
    .into_iter()
    .flatten()
    .collect::<Vec<_>>()
    .join("\n")
}
