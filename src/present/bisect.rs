//! The account of a search.

use super::diff::diff as describe_diff;
use super::text::{Text, clip};
use crate::bisect::{Conclusion, NOW, Report, Step};
use crate::checkpoint::ToolCall;
use crate::terminal::escape_lines;
use crate::wording::{Audience, Param, count, short_id};

const OUTPUT_LINES: usize = 20;
const LINE_CHARS: usize = 300;

/// How much an account shows of the files, and of what the command printed, which may quote them.
#[derive(Clone, Copy)]
pub enum Contents {
    DiffLines(usize),
    /// Only names and counts.
    Withheld,
}

pub fn describe_bisect(report: &Report, contents: Contents, audience: Audience) -> String {
    let name = |id: &str| {
        if id == NOW {
            "the workspace as it is now".into()
        } else {
            format!("checkpoint {}", short_id(id))
        }
    };
    let effort = format!(
        "{} over {}",
        count(report.runs as u64, "run"),
        count(report.states as u64, "state")
    );
    let last = report.trials.last().map(|trial| name(&trial.id)).unwrap_or_default();
    let headline = match (report.verdict, &report.first_bad, &report.last_good) {
        (_, Some(bad), Some(good)) => {
            format!(
                "The command first fails at {}, and last passes at {} ({effort}).",
                name(bad),
                name(good)
            )
        }
        (Conclusion::NeverFails, ..) => format!(
            "The command passes at the newest state that can be tested, so there is no break to find ({effort})."
        ),
        (Conclusion::NeverPasses, ..) => {
            let advice = if report.trials.iter().all(|trial| trial.timed_out) {
                format!("Allow it more time with {}.", audience.spell(Param::TimeoutMs))
            } else {
                format!(
                    "Name a good checkpoint with {}, or a test or an ignored file that it lacks with {}.",
                    audience.spell(Param::Good),
                    audience.spell(Param::Include)
                )
            };
            format!("The command already fails at the oldest state that can be tested ({effort}). {advice}")
        }
        _ => format!("The command cannot be tested at any state, {last} included ({effort})."),
    };
    let timeouts = report.trials.iter().filter(|trial| trial.timed_out).count() as u64;
    let mut summary = Text::new(headline)
        .line((timeouts > 0).then(|| format!("Timed out, which counts as failing: {}.", count(timeouts, "run"))))
        .line(report.network.then(|| "The command was allowed the network.".into()));
    if report.verdict == Conclusion::NeverPasses {
        let gap = (report.pruned_before > 0)
            .then(|| format!("gap: {} pruned before it", count(report.pruned_before, "checkpoint")));
        summary = summary.line(gap).skipped("Not in that checkpoint", &report.missing);
    } else if let Some(diff) = &report.diff {
        let newly: Vec<_> = report
            .missing
            .iter()
            .filter(|path| diff.skipped.contains(path))
            .cloned()
            .collect();
        summary = summary.skipped(
            &format!(
                "Not in the failing state, which may be why it fails; try {}",
                audience.spell(Param::Include)
            ),
            &newly,
        );
    }
    let mut parts = vec![summary.finish()];
    parts.extend(report.steps.iter().map(describe_step));
    match contents {
        Contents::DiffLines(most) => {
            parts.extend(end_of_output(report));
            parts.extend(report.diff.as_ref().map(|diff| first_lines(&describe_diff(diff), most)));
        }
        Contents::Withheld => parts.extend(names_and_counts(report)),
    }
    parts.extend(
        report
            .rewind
            .as_ref()
            .map(|command| format!("To return to the last good state, in DSH: {command}")),
    );
    parts.join("\n\n")
}

fn end_of_output(report: &Report) -> Option<String> {
    if report.verdict == Conclusion::NeverFails || report.output.trim().is_empty() {
        return None;
    }
    let lines: Vec<_> = report.output.trim_end().lines().collect();
    let shown = lines[lines.len().saturating_sub(OUTPUT_LINES)..]
        .iter()
        .map(|line| format!("  {}", clip(line, LINE_CHARS)));
    Some(format!(
        "The end of its output:\n{}",
        escape_lines(&shown.collect::<Vec<_>>().join("\n"))
    ))
}

fn names_and_counts(report: &Report) -> Option<String> {
    if report.verdict == Conclusion::NeverFails {
        return None;
    }
    let mut text =
        Text::new("This account holds no file contents, since DSH may send it to the model's provider.".into());
    if let Some(diff) = &report.diff {
        let names = diff
            .files
            .iter()
            .map(|file| format!("{} (+{} -{})", file.path, file.additions, file.deletions));
        let ends: Vec<_> = [Some(&diff.from), diff.to.as_ref()]
            .into_iter()
            .flatten()
            .map(|id| short_id(id))
            .collect();
        let places = format!(
            "The diff is in the timeline, or: retake checkpoint diff {}",
            ends.join(" ")
        );
        text = text.list("Changed", names).line(Some(places));
    }
    Some(
        text.line(Some(
            "To see what the command prints: retake checkpoint bisect -- COMMAND".into(),
        ))
        .finish(),
    )
}

fn describe_step(step: &Step) -> String {
    let remark = match step {
        Step { evicted: 1.., .. } => ", which no longer holds all its files and was not tested",
        Step { untestable: true, .. } => ", which could not be tested",
        Step { overlapping: true, .. } => ", and still running at the last good state",
        _ => "",
    };
    let note = step.note.as_ref().map(|note| format!(" ({note})")).unwrap_or_default();
    let is_unexplained = step.calls.is_empty() && step.restored.is_none() && step.pruned_after == 0;
    // Calls that are known to have changed nothing are left out, unless none did.
    let is_harmless = |call: &ToolCall| call.changed.as_ref().is_some_and(Vec::is_empty);
    let are_all_harmless = step.calls.iter().all(is_harmless);
    let calls = step
        .calls
        .iter()
        .filter(|call| are_all_harmless || !is_harmless(call))
        .map(|call| format!("  call: {} {}", call.name, call.summary.as_deref().unwrap_or_default()));
    let text = Text::new(format!("After checkpoint {}{note}{remark}:", short_id(&step.id)))
        .line(step.prompt.as_ref().map(|prompt| format!("  prompt: {prompt}")));
    calls
        .fold(text, |text, call| text.line(Some(call.trim_end().into())))
        .line(
            step.restored
                .as_ref()
                .map(|id| format!("  a rewind to checkpoint {}", short_id(id))),
        )
        .line(is_unexplained.then(|| "  no tool call was recorded".into()))
        .line((step.pruned_after > 0).then(|| {
            format!(
                "  gap: {} pruned here, so the calls that followed are not known",
                count(step.pruned_after, "checkpoint")
            )
        }))
        .list(
            "Changed outside those calls",
            step.outside.iter().filter(|_| !is_unexplained),
        )
        .finish()
}

fn first_lines(text: &str, most: usize) -> String {
    if most == usize::MAX {
        return text.into();
    }
    let more = text.lines().count().checked_sub(most).filter(|more| *more > 0);
    let rest = more.map(|more| format!("… and {} of the diff", count(more as u64, "more line")));
    text.lines()
        .take(most)
        .map(|line| clip(line, LINE_CHARS))
        .chain(rest)
        .collect::<Vec<_>>()
        .join("\n")
}
