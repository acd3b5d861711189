//! The commands on format 2.

use std::path::{Path, PathBuf};

use super::{Copied, Options, Report, scan_verdict};
use crate::cancel::Cancel;
use crate::cassette::lines::Lines;
use crate::cassette::run::report::{self, Diff, ListedCall, Repair, Scan, Summary};
use crate::cassette::run::{Storage, script};
use crate::cli::Answer;
use crate::error::Result;

pub fn verify(lines: Lines, options: &Options, cancel: &Cancel) -> Result<Report> {
    let summary = report::summarize(lines, false, cancel)?;
    options.check_expected(summary.last_hash)?;
    let report = if options.json {
        Report::json(&summary)
    } else {
        Report::text([describe_verdict(&summary)])
    };
    Ok(report.answering(summary.unreplayable.is_none()))
}

fn describe_verdict(summary: &Summary) -> String {
    if let Some(obstacle) = &summary.unreplayable {
        return format!("The cassette is whole, but cannot be replayed: {obstacle}");
    }
    let mut verdict = format!(
        "OK: {} model call(s), hash chain and seal verified",
        summary.model_calls
    );
    if summary.repaired {
        verdict += "; it was repaired, and may lack calls";
    }
    if summary.redacted_replies > 0 {
        verdict += "; a reply was redacted, so it cannot be replayed without --allow-redacted-replay";
    }
    for variable in &summary.variables {
        verdict += &format!("; a replay needs the variable {variable}");
    }
    verdict
}

pub fn show(lines: Lines, options: &Options, cancel: &Cancel) -> Result<Report> {
    let script = script::read(lines, cancel)?;
    if options.json {
        return Ok(Report::json(&script));
    }
    Ok(Report {
        lines: script.lines(),
        answer: Answer::Yes,
    })
}

pub fn inspect(lines: Lines, options: &Options, cancel: &Cancel) -> Result<Report> {
    let summary = report::summarize(lines, options.show_calls, cancel)?;
    Ok(if options.json {
        Report::json(&summary)
    } else {
        Report::text(describe_summary(&summary))
    })
}

fn describe_summary(summary: &Summary) -> Vec<String> {
    let Summary {
        file,
        version,
        created_at,
        host_version,
        normaliser,
        rules,
        agents,
        model_calls,
        ..
    } = summary;
    let storage = if summary.request_storage == Storage::Full {
        "full, redacted"
    } else {
        "metadata"
    };
    let mut lines = vec![
        format!("File: {file}"),
        format!(
            "Format: {version}, a whole run{}",
            if summary.repaired {
                " (repaired, and may lack calls)"
            } else {
                ""
            }
        ),
        format!("Recorded: {created_at}, with DSH {host_version}"),
        format!("Normaliser: {normaliser}, with {rules} rule(s) of the user's"),
        format!("Request storage: {storage}"),
        format!(
            "Agents / model calls / tool calls: {agents} / {model_calls} / {}",
            summary.tool_calls
        ),
        format!(
            "Redacted replies / tool arguments: {} / {}",
            summary.redacted_replies, summary.redacted_arguments
        ),
        format!("Last hash: {}", summary.last_hash),
    ];
    lines.extend((1..).zip(summary.calls.iter().flatten()).map(|(number, call)| {
        let ListedCall {
            position,
            outcome,
            tools,
            ..
        } = call;
        format!("{number:>4}  {position}  {outcome}  {}", tools.join(", "))
            .trim_end()
            .to_owned()
    }));
    lines
}

/// `files` are the two names as they were typed; `expected` is the first, opened.
pub fn diff(expected: Lines, files: &[PathBuf], options: &Options, cancel: &Cancel) -> Result<Report> {
    let diff = report::diff(expected, Lines::open(&files[1])?, cancel)?;
    let report = if options.json {
        Report::json(&diff)
    } else {
        Report::text(describe_diff(&diff, files, options))
    };
    Ok(report.answering(diff.equivalent))
}

fn describe_diff(diff: &Diff, files: &[PathBuf], options: &Options) -> Vec<String> {
    let Diff {
        added,
        removed,
        changed,
        policy_changes,
        ..
    } = diff;
    let policies = if policy_changes.is_empty() {
        "none".into()
    } else {
        policy_changes.join(", ")
    };
    let mut lines = vec![
        format!("Expected: {}", files[0].display()),
        format!("Actual: {}", files[1].display()),
        format!("Equivalent: {}", if diff.equivalent { "yes" } else { "no" }),
        format!("Model calls: {} -> {}", diff.expected_calls, diff.actual_calls),
        format!(
            "Added / removed / changed: {} / {} / {}",
            added.len(),
            removed.len(),
            changed.len()
        ),
        format!("Policy changes: {policies}"),
    ];
    let changes = changed.iter().map(|change| {
        let reasons = change
            .request
            .as_deref()
            .into_iter()
            .chain(change.reply.then_some("the reply differs"));
        format!("~ {}: {}", change.call, Vec::from_iter(reasons).join("; "))
    });
    let calls = changes
        .chain(added.iter().map(|call| format!("+ {call}")))
        .chain(removed.iter().map(|call| format!("- {call}")));
    // The first difference is usually the cause of the rest.
    lines.extend(calls.take(if options.show_calls { usize::MAX } else { 1 }));
    lines
}

pub fn scan(lines: Lines, options: &Options, cancel: &Cancel) -> Result<Report> {
    let scan = report::scan(lines, cancel)?;
    let report = if options.json {
        Report::json(&scan)
    } else {
        Report::text(describe_scan(&scan))
    };
    Ok(report.answering(scan.findings.is_empty()))
}

fn describe_scan(Scan { model_calls, findings }: &Scan) -> impl Iterator<Item = String> {
    let total = findings.iter().map(|secret| secret.count).sum();
    let verdict = scan_verdict(total, &format!("{model_calls} model call(s)"));
    let places = findings
        .iter()
        .map(|it| format!("line {}  {}  {} x{}", it.line, it.field, it.rule, it.count));
    places.chain([verdict])
}

pub fn repair(lines: Lines, output: &Path, cancel: &Cancel) -> Result<Copied> {
    let repair = report::repair(lines, output, cancel)?;
    Ok(Copied {
        fields: serde_json::json!(repair),
        lines: describe_repair(&repair),
    })
}

fn describe_repair(
    Repair {
        output,
        kept,
        damage,
        dropped_lines,
        last_hash,
    }: &Repair,
) -> Vec<String> {
    vec![
        format!("Wrote {output}"),
        format!("Kept {kept} model call(s), dropped {dropped_lines} line(s)"),
        format!("Damage: {}", damage.as_deref().unwrap_or("none")),
        format!("Last hash: {last_hash}"),
    ]
}
