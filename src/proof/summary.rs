//! The short account that the model and the terminal get.

use super::report::{Report, abridge};
use super::verdict::{Verdict, headline};
use crate::terminal;
use crate::wording::{count, short_id, some_of};

const MOST_WARNINGS: usize = 3;
const BUDGET_BYTES: usize = 2000;
const LEAST_EXCERPT_BYTES: usize = 200;

/// About 2 KB at most, whatever the report holds, and safe to print.
pub fn summarize(report: &Report) -> String {
    let line = |text: &str, most: usize| abridge(&terminal::escape(text), most);
    let listed =
        |name: &str, names: &[String]| (!names.is_empty()).then(|| format!("{name}: {}", line(&some_of(names), 160)));
    let is_proven = report.verdict == Verdict::Proven;
    let facts = [
        Some(format!(
            "{}: {}",
            headline(report.verdict, report.reason),
            line(&report.detail, 360)
        )),
        (!report.unchecked.is_empty()).then(|| {
            let lines: Vec<_> = report
                .unchecked
                .iter()
                .map(|text| format!("Not checked: {}", line(text, 260)))
                .collect();
            lines.join("\n")
        }),
        Some(format!("Next: {}", report.next_step)),
        Some(format!("Run: {}", report.run_id)),
        listed("Flipped", &report.flipped).filter(|_| !is_proven),
        report.merge_base_with.as_ref().map(|branch| {
            format!(
                "Base: {}, the merge base with {}",
                short_id(&report.base_commit),
                line(branch, 80)
            )
        }),
        is_proven.then(|| format!("Other tests that still pass: {}", report.regression_covered)),
        listed("Test files", &report.test_files),
        listed("Fix files", &report.fix_files),
        Some(format!("Report: {}/report.md", terminal::escape(&report.run_dir))),
    ];
    let mut lines: Vec<_> = facts.into_iter().flatten().collect();
    lines.extend(
        report
            .warnings
            .iter()
            .take(MOST_WARNINGS)
            .map(|warning| format!("Warning: {}", line(warning, 170))),
    );
    if report.warnings.len() > MOST_WARNINGS {
        lines.push(format!(
            "The report has {}.",
            count(report.warnings.len() - MOST_WARNINGS, "more warning")
        ));
    }
    let mut text = lines.join("\n");
    if !report.excerpt.is_empty() {
        // Marked, so that a test's output cannot pass for a line of ours.
        let quoted = terminal::escape_lines(&report.excerpt.replace("\r\n", "\n")).replace('\n', "\n| ");
        let room = BUDGET_BYTES.saturating_sub(text.len()).clamp(LEAST_EXCERPT_BYTES, 900);
        let title = if is_proven {
            "How it failed without the fix"
        } else {
            "Output"
        };
        text += &format!("\n{title}:\n| {}", abridge(&quoted, room));
    }
    text
}
