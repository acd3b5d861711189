//! The commands on format 1. `verify`, `inspect` and `diff` print what dsh-subagent-cassette prints.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{Copied, Options, Report, scan_verdict};
use crate::cancel::Cancel;
use crate::cassette::errors::invalid;
use crate::cassette::lines::Lines;
use crate::cassette::run::is_run_cassette;
use crate::cassette::subagent::{self, Call, Diff, Repair, Scan, StopReason, Summary};
use crate::error::Result;
use crate::json::{Number, Text};

#[derive(Serialize)]
struct Inspection<'c> {
    file: String,
    #[serde(flatten)]
    summary: Summary,
    #[serde(skip_serializing_if = "Option::is_none")]
    calls: Option<Vec<ListedCall<'c>>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ListedCall<'c> {
    sequence: u64,
    call_key: &'c Text<'static>,
    parent_context_fingerprint: &'c Text<'static>,
    request_fingerprint: &'c Text<'static>,
    outcome: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    stop_reason: Option<StopReason>,
    duration_ms: Number,
}

pub fn verify(lines: Lines, options: &Options, cancel: &Cancel) -> Result<Report> {
    if options.json {
        let file = lines.path().to_string_lossy().into();
        let (summary, last_hash) = subagent::summarize_lines(lines, cancel, drop)?;
        options.check_expected(last_hash)?;
        return Ok(Report::json(&Inspection {
            file,
            summary,
            calls: None,
        }));
    }
    let verified = subagent::verify(lines, cancel)?;
    options.check_expected(verified.last_hash)?;
    let (count, id) = (verified.interactions, verified.header.id);
    Ok(Report::text([format!(
        "OK: {count} interaction(s), hash chain verified ({id})"
    )]))
}

pub fn inspect(lines: Lines, options: &Options, cancel: &Cancel) -> Result<Report> {
    let file = lines.path().to_string_lossy().into();
    let mut calls = Vec::new();
    let (summary, _) = subagent::summarize_lines(lines, cancel, |call| {
        if options.show_calls {
            calls.push(call);
        }
    })?;
    calls.sort_by_key(|call| call.sequence);
    if options.json {
        let calls = options.show_calls.then(|| calls.iter().map(list_call).collect());
        return Ok(Report::json(&Inspection { file, summary, calls }));
    }
    let head = Report::text([
        format!("Cassette: {}", summary.cassette_id),
        format!("File: {file}"),
        format!(
            "Provider: {} -> {}",
            summary.provider.cassette, summary.provider.upstream
        ),
        format!("Interactions: {}", summary.interactions),
        format!(
            "Completed / failed / aborted: {} / {} / {}",
            summary.completed, summary.failed, summary.aborted
        ),
        format!("Ambiguous duplicate groups: {}", summary.ambiguous_groups),
        format!("Redacted results: {}", summary.redacted_results),
    ]);
    let mut report = Report::text(calls.iter().map(|call| {
        format!(
            "{:>4}  {}  {}  {}ms",
            call.sequence,
            call.call_key,
            call.ending(),
            call.duration_ms.to_fixed(1)
        )
    }));
    report.lines.insert(0, head.lines.join("\n"));
    Ok(report)
}

fn list_call(call: &Call) -> ListedCall<'_> {
    ListedCall {
        sequence: call.sequence,
        call_key: &call.call_key,
        parent_context_fingerprint: &call.group.parent_context_fingerprint,
        request_fingerprint: &call.group.request_fingerprint,
        outcome: call.outcome_kind,
        stop_reason: call.stop_reason,
        duration_ms: call.duration_ms,
    }
}

/// `files` are the two names as they were typed; `expected` is the first, opened.
pub fn diff(expected: Lines, files: &[PathBuf], options: &Options, cancel: &Cancel) -> Result<Report> {
    // Only the JSON report shows fingerprints.
    let load = |lines, known: &[Call]| {
        if options.json {
            subagent::load_fingerprinted(lines, known, cancel)
        } else {
            subagent::load(lines, cancel)
        }
    };
    let expected = load(expected, &[])?;
    let mut actual = Lines::open(&files[1])?;
    if is_run_cassette(&mut actual)? {
        let name = files[1].display();
        return Err(invalid(format!(
            "{name} is a recording of a whole run; compare two cassettes of one kind"
        )));
    }
    let actual = load(actual, &expected.calls)?;
    let diff = subagent::diff(&expected, &actual);
    let report = if options.json {
        Report::json(&diff)
    } else {
        Report::text(describe_diff(&diff, files, options))
    };
    Ok(report.answering(diff.equivalent))
}

fn describe_diff(diff: &Diff, files: &[PathBuf], options: &Options) -> Vec<String> {
    let word = |yes| if yes { "yes" } else { "no" };
    let list = |names: &[&str]| {
        if names.is_empty() {
            "none".into()
        } else {
            names.join(", ")
        }
    };
    let Diff {
        added,
        removed,
        outcome_changed,
        boundary_changed,
        ..
    } = diff;
    let counts = [
        added.len(),
        removed.len(),
        outcome_changed.len(),
        boundary_changed.len(),
    ];
    let retimed = diff
        .timing
        .iter()
        .filter(|pair| pair.start_latency_delta_ms.0 != 0.0 || pair.delta_ms.0 != 0.0);
    let mut lines = vec![
        format!("Expected: {}", files[0].display()),
        format!("Actual: {}", files[1].display()),
        format!(
            "Comparable / equivalent: {} / {}",
            word(diff.comparable),
            word(diff.equivalent)
        ),
        format!(
            "Interactions: {} -> {}",
            diff.expected_interactions, diff.actual_interactions
        ),
        format!(
            "Added / removed / outcome / boundary: {}",
            counts.map(|count| count.to_string()).join(" / ")
        ),
        format!("Policy changes: {}", list(&diff.policy_changes)),
        format!("Comparison issues: {}", list(&diff.issues)),
        format!("Timing changes (informational): {}", retimed.clone().count()),
    ];
    if !options.show_calls {
        return lines;
    }
    let signed = |delta: Number| format!("{}{}ms", if delta.0 >= 0.0 { "+" } else { "" }, delta.to_fixed(1));
    lines.extend(added.iter().map(|call| format!("+ {}  {}", call.call_key, call.ending)));
    lines.extend(
        removed
            .iter()
            .map(|call| format!("- {}  {}", call.call_key, call.ending)),
    );
    lines.extend(outcome_changed.iter().map(|pair| {
        format!(
            "~ {}  outcome {} -> {}",
            pair.actual.call_key, pair.expected.ending, pair.actual.ending
        )
    }));
    lines.extend(
        boundary_changed
            .iter()
            .map(|pair| format!("~ {}  boundary {}", pair.actual.call_key, list(&pair.fields))),
    );
    lines.extend(retimed.map(|pair| {
        let (start, duration) = (signed(pair.start_latency_delta_ms), signed(pair.delta_ms));
        format!("= {}  timing start {start}, duration {duration}", pair.actual_call_key)
    }));
    lines
}

pub fn show(lines: Lines, options: &Options, cancel: &Cancel) -> Result<Report> {
    let file = lines.path().to_owned();
    verify(lines, options, cancel)?;
    let mut records = Vec::new();
    for line in Lines::open(&file)? {
        records.push(crate::terminal::escape_json(
            String::from_utf8_lossy(&line?.bytes).trim(),
        ));
    }
    let lines = if options.json {
        vec![format!("[{}]", records.join(",\n"))]
    } else {
        records
    };
    Ok(Report {
        lines,
        answer: crate::cli::Answer::Yes,
    })
}

pub fn scan(lines: Lines, options: &Options, cancel: &Cancel) -> Result<Report> {
    let scan = subagent::scan(lines, cancel)?;
    let report = if options.json {
        Report::json(&scan)
    } else {
        Report::text(describe_scan(&scan))
    };
    Ok(report.answering(scan.findings.is_empty()))
}

fn describe_scan(Scan { interactions, findings }: &Scan) -> impl Iterator<Item = String> {
    let total = findings.iter().map(|secret| secret.count).sum();
    let verdict = scan_verdict(total, &format!("{interactions} interaction(s)"));
    let places = findings.iter().map(|secret| {
        let record = secret
            .sequence
            .map_or("header".into(), |sequence| format!("sequence {sequence}"));
        format!(
            "line {} ({record})  {}  {} x{}",
            secret.line, secret.field, secret.rule, secret.count
        )
    });
    places.chain([verdict])
}

pub fn repair(lines: Lines, output: &Path, cancel: &Cancel) -> Result<Copied> {
    let repair = subagent::repair(lines, output, cancel)?;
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
        last_hash,
    }: &Repair,
) -> Vec<String> {
    let mut lines = vec![
        format!("Wrote {output}"),
        format!("Kept {kept} interaction(s), dropped {}", damage.dropped.len()),
    ];
    lines.extend(
        damage
            .dropped
            .iter()
            .map(|line| format!("Dropped line {} ({} bytes): {}", line.line, line.bytes, line.reason)),
    );
    if damage.missing_calls > 0 {
        lines.push(format!(
            "Missing: {} earlier call(s) left no good record; the rest are renumbered",
            damage.missing_calls
        ));
    }
    lines.extend(
        damage
            .relinked_lines
            .iter()
            .map(|line| format!("Relinked line {line}: the chain was broken before it")),
    );
    lines.extend(
        damage.orphaned_lines.iter().map(|line| {
            format!("Orphaned line {line}: its parent call is lost, so a replay needs assertConsumed: false")
        }),
    );
    lines.push(format!("Last hash: {last_hash}"));
    lines
}
