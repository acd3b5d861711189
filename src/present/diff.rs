//! A diff as a unified patch, unless applying it would write something that the files never held.

use super::text::Text;
use crate::checkpoint::{Diff, FileDiff, Side, Summary};
use crate::terminal::escape_lines;
use crate::wording::count;

pub fn diff(diff: &Diff) -> String {
    diffs(std::slice::from_ref(diff)).concat()
}

/// All hunks are marked if one is, since git would apply the others and call that success.
pub fn diffs(diffs: &[Diff]) -> Vec<String> {
    let is_altered = diffs.iter().flat_map(|diff| &diff.files).any(is_altered);
    diffs.iter().map(|diff| one_diff(diff, is_altered)).collect()
}

fn one_diff(diff: &Diff, is_altered: bool) -> String {
    let mut parts = Vec::new();
    if is_altered {
        parts.push(
            "Secrets are masked or characters escaped below, so this is not a patch. \"retake cat\" gives exact bytes."
                .into(),
        );
    }
    parts.extend(
        diff.files
            .iter()
            .map(|file| file_diff(file, if is_altered { "~~" } else { "@@" })),
    );
    let added: usize = diff.files.iter().map(|file| file.additions).sum();
    let removed: usize = diff.files.iter().map(|file| file.deletions).sum();
    let total = format!("{} changed, +{added} -{removed}.", count(diff.files.len(), "file"));
    let skipped = [&diff.skipped[..], &diff.skipped_by_both].concat();
    parts.push(Text::new(total).skipped("Not compared", &skipped).finish());
    parts.join("\n")
}

fn is_altered(file: &FileDiff) -> bool {
    let mut lines = file.hunks.iter().flat_map(|hunk| &hunk.lines);
    file.masked
        || file.summary == Some(Summary::Redacted)
        || lines.any(|line| line.contains('\u{fffd}') || escape_lines(line) != *line)
}

fn file_diff(file: &FileDiff, hunk_mark: &str) -> String {
    let name = |side: &Option<Side>, prefix: &str| match side {
        Some(_) => format!("{prefix}/{}", file.path),
        None => "/dev/null".into(),
    };
    let shape = |side: &Side| {
        format!("{} {}", side.kind, side.mode.as_deref().unwrap_or_default())
            .trim_end()
            .to_owned()
    };
    let reshaped = match (file.before.as_ref().map(shape), file.after.as_ref().map(shape)) {
        (Some(old), Some(new)) => (old != new).then(|| format!("{old} became {new}")),
        (old, new) => old.or(new).filter(|shape| !shape.starts_with("file")),
    };
    let summary = file.summary.map(|summary| match summary {
        Summary::Binary => "binary content differs",
        Summary::TooLarge => "content differs, and is too large to show",
        Summary::Redacted => "only redacted secrets differ",
        Summary::Truncated => "content differs; the diff is too long, so narrow it with --file",
    });
    let header = [
        format!("--- {}", name(&file.before, "a")),
        format!("+++ {}", name(&file.after, "b")),
    ];
    let mut text = Text::of(header).line(reshaped).line(summary.map(Into::into)).finish();
    for hunk in &file.hunks {
        text += &format!(
            "\n{hunk_mark} -{},{} +{},{} {hunk_mark}\n",
            hunk.old_start, hunk.old_lines, hunk.new_start, hunk.new_lines
        );
        text += &escape_lines(&hunk.lines.join("\n"));
    }
    text
}
