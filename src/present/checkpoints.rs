//! Results as people read them. Every line is escaped, since names, notes and contents are the user's.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::Path;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::checkpoint::{
    Action, Captured, Checkpoint, Damaged, Diff, FileDiff, Interrupted, Preview, PruneReport, Pruned, Restored, Side,
    SkipReason, Skipped, Summary, Verified,
};
use crate::terminal::{escape, escape_lines};
use crate::wording::{bytes, count, short_id};

/// `--json` has them all.
const NAMES_SHOWN: usize = 20;

pub(super) struct Text(Vec<String>);

impl Text {
    pub(super) fn new(headline: String) -> Self {
        Self(vec![headline])
    }

    /// A heading and the first items under it; nothing if there are none.
    pub(super) fn list(mut self, heading: &str, items: impl IntoIterator<Item = impl Display>) -> Self {
        let items: Vec<_> = items.into_iter().collect();
        if !items.is_empty() {
            self.0.push(format!("{heading} ({}):", items.len()));
            self.0
                .extend(items.iter().take(NAMES_SHOWN).map(|item| format!("  {item}")));
            self.0
                .extend((items.len() > NAMES_SHOWN).then(|| format!("  and {} more", items.len() - NAMES_SHOWN)));
        }
        self
    }

    pub(super) fn skipped(self, heading: &str, skipped: &[Skipped]) -> Self {
        // What a rule left out is expected, and must not crowd out the rest.
        let (by_rule, others): (Vec<_>, Vec<_>) = skipped.iter().partition(|skipped| skipped.reason.is_rule());
        self.list(heading, others.iter().chain(&by_rule))
    }

    fn not_held(self, skipped: &[Skipped], gone: &[Skipped]) -> Self {
        let is_gone: HashSet<_> = gone.iter().collect();
        let present = skipped.iter().filter(|skipped| !is_gone.contains(skipped)).cloned();
        let (passed_over, unheld): (Vec<_>, Vec<_>) =
            present.partition(|skipped| matches!(skipped.reason, SkipReason::InUse | SkipReason::Checkout));
        self.skipped(
            "WARNING: gone, and not in the checkpoint, so it cannot bring them back",
            gone,
        )
        .skipped("Not in the checkpoint, left alone", &unheld)
        .skipped(
            "Left alone; stop the program that has a database open, or name a clone with --file",
            &passed_over,
        )
    }

    fn pruned(self, pruned: &[Pruned]) -> Self {
        pruned.iter().fold(self, |text, Pruned { ids, thinned, reason }| {
            let heading = format!("Pruned beyond {reason}, a limit that holds until a capture sets another");
            text.list(&heading, ids.iter().map(|id| short_id(id))).list(
                &format!("No longer holding some large files, because of {reason}"),
                thinned.iter().map(|id| short_id(id)),
            )
        })
    }

    pub(super) fn line(mut self, line: Option<String>) -> Self {
        self.0.extend(line);
        self
    }

    pub(super) fn finish(self) -> String {
        self.0.iter().map(|line| escape(line)).collect::<Vec<_>>().join("\n")
    }
}

pub fn local_time(milliseconds: i64) -> String {
    let time = Timestamp::from_millisecond(milliseconds).unwrap_or_default();
    time.to_zoned(TimeZone::system())
        .strftime("%Y-%m-%d %H:%M:%S")
        .to_string()
}

pub fn captured(
    Captured {
        record,
        skipped,
        pruned,
        ..
    }: &Captured,
) -> String {
    let (files, size, added) = (
        count(record.files, "file"),
        bytes(record.bytes),
        bytes(record.added_bytes),
    );
    Text::new(format!(
        "Checkpoint {}: {files}, {size} ({added} added to the store).",
        record.id
    ))
    .skipped("Skipped", skipped)
    .pruned(pruned)
    .finish()
}

pub fn no_checkpoints(root: &Path, session: Option<&str>, place: &str) -> String {
    let root = root.display();
    Text::new(match session {
        Some(session) => format!("{root} has no checkpoints of the session {session}."),
        None => format!("{root} has no checkpoints. Take one with: retake checkpoint create{place}"),
    })
    .finish()
}

pub fn list(records: &[Checkpoint]) -> String {
    let row = |record: &Checkpoint| {
        let label = &record.label;
        let call = label.calls.iter().flatten().next();
        let about = [
            label.note.clone(),
            record
                .guard_for
                .as_ref()
                .map(|target| format!("before restoring {}", short_id(target))),
            label.prompt.as_ref().map(|prompt| format!("\"{prompt}\"")),
            call.map(|call| format!("then {} {}", call.name, call.summary.as_deref().unwrap_or_default())),
            record
                .evicted
                .map(|files| format!("{} no longer held", count(files, "large file"))),
            record.legacy.then(|| "from dsh-checkpoint-rewind".into()),
        ];
        let about = about.into_iter().flatten().collect::<Vec<_>>().join("; ");
        let kind = format!("{:?}", record.kind()).to_lowercase();
        let (time, files) = (local_time(record.time), count(record.files, "file"));
        format!(
            "{}  {time}  {kind:<8}  {files:>12}  {:>8}  {about}",
            record.short_id(),
            bytes(record.bytes)
        )
        .trim_end()
        .into()
    };
    let gap = |record: &Checkpoint| {
        Some(format!(
            "  … gap: {} pruned here",
            count(record.pruned_before?, "checkpoint")
        ))
    };
    Text(
        records
            .iter()
            .flat_map(|record| gap(record).into_iter().chain([row(record)]))
            .collect(),
    )
    .finish()
}

pub fn preview(
    Preview {
        id,
        outline,
        outside,
        in_use,
        ..
    }: &Preview,
    exact: bool,
) -> String {
    let paths = |action| {
        outline
            .changes
            .iter()
            .filter(move |change| change.action == action)
            .map(|change| &change.path)
    };
    let obstacles = outline
        .obstacles
        .iter()
        .map(|it| format!("{} ({}, was {})", it.path, it.found, it.wanted));
    let open = in_use
        .iter()
        .map(|it| format!("{} ({}, process {})", it.path, it.holder.program, it.holder.pid));
    let files = count(outline.changes.len() as u64, "file");
    Text::new(format!(
        "Restoring {} writes {files} and leaves {} unchanged.",
        short_id(id),
        outline.unchanged
    ))
    .list(
        "WARNING: open in a running program, which would not see the change; a database stays as it is",
        open,
    )
    .list("Overwrite", paths(Action::Overwrite))
    .list("Create", paths(Action::Create))
    .list("Folders to make or set the mode of", &outline.folders)
    .list("Newer, kept", &outline.kept)
    .list("Set aside", &outline.set_aside)
    .list("In the way, which needs --exact", obstacles.filter(|_| !exact))
    .list("Changed outside the agent's tool calls", outside)
    .skipped("The guard cannot hold", &outline.unprotected)
    .not_held(&outline.skipped, &outline.gone)
    .finish()
}

pub fn restored(restored: &Restored, place: &str) -> String {
    let exact = if restored.set_aside.is_empty() { "" } else { " --exact" };
    Text::new(format!(
        "Restored {} from {}.",
        count(restored.restored as u64, "file"),
        short_id(&restored.id)
    ))
    .list("Newer, kept", &restored.kept)
    .list(
        &format!("Moved to {}", restored.set_aside_dir.as_deref().unwrap_or_default()),
        &restored.set_aside,
    )
    .not_held(&restored.skipped, &restored.gone)
    .pruned(&restored.pruned)
    .line(
        restored
            .guard
            .as_ref()
            .map(|guard| format!("Undo with: retake checkpoint restore {}{exact}{place}", short_id(guard))),
    )
    .finish()
}

pub fn interrupted(interrupted: &Interrupted, place: &str) -> String {
    let (target, time) = (short_id(&interrupted.target), local_time(interrupted.time));
    Text::new(format!(
        "retake: warning: the restore of {target} at {time} was interrupted, so some files may not be back."
    ))
    .line(Some(format!("  To finish it: retake checkpoint recover finish{place}")))
    .line(
        interrupted
            .guard
            .as_ref()
            .map(|_| format!("  To undo it:   retake checkpoint recover undo{place}")),
    )
    .finish()
}

pub fn verified(verified: &Verified) -> String {
    let checked = format!(
        "{} and {}",
        count(verified.checkpoints as u64, "checkpoint"),
        count(verified.objects as u64, "object")
    );
    let text = Text::new(format!(
        "Checked {checked}: {}.",
        if verified.ok {
            "all sound"
        } else {
            "the store is damaged"
        }
    ));
    let lost =
        |text: Text, damaged: &Damaged| text.list(&format!("Lost from {}", short_id(&damaged.id)), &damaged.paths);
    verified
        .damaged
        .iter()
        .fold(text.list("Problems", &verified.problems), lost)
        .finish()
}

pub fn pruned(report: &PruneReport) -> String {
    Text::new(format!("Freed {}.", bytes(report.freed_bytes)))
        .pruned(&report.pruned)
        .finish()
}

/// A unified diff.
pub fn diff(diff: &Diff) -> String {
    let files = diff.files.iter().map(file_diff);
    let (added, removed) = diff
        .files
        .iter()
        .fold((0, 0), |sum, file| (sum.0 + file.additions, sum.1 + file.deletions));
    let total = format!(
        "{} changed, +{added} -{removed}.",
        count(diff.files.len() as u64, "file")
    );
    let skipped = [&diff.skipped[..], &diff.skipped_by_both].concat();
    files
        .chain([Text::new(total).skipped("Not compared", &skipped).finish()])
        .collect::<Vec<_>>()
        .join("\n")
}

fn file_diff(file: &FileDiff) -> String {
    let name = |side: &Option<Side>, prefix| {
        side.as_ref()
            .map_or("/dev/null".into(), |_| format!("{prefix}/{}", file.path))
    };
    let shape = |side: &Option<Side>| {
        side.as_ref()
            .map(|side| format!("{} {}", side.kind, side.mode.as_deref().unwrap_or_default()))
    };
    let reshaped = match (shape(&file.before), shape(&file.after)) {
        (Some(old), Some(new)) => (old != new).then(|| format!("{} became {}", old.trim_end(), new.trim_end())),
        (old, new) => old
            .or(new)
            .filter(|shape| !shape.starts_with("file"))
            .map(|shape| shape.trim_end().into()),
    };
    let summary = file.summary.map(|summary| match summary {
        Summary::Binary => "binary content differs",
        Summary::TooLarge => "content differs, and is too large to show",
        Summary::Redacted => "only redacted secrets differ",
        Summary::Truncated => "content differs; the diff is too long, so narrow it with --file",
    });
    let header = vec![
        format!("--- {}", name(&file.before, "a")),
        format!("+++ {}", name(&file.after, "b")),
    ];
    let mut text = Text(header).line(reshaped).line(summary.map(Into::into)).finish();
    for hunk in &file.hunks {
        text += &format!(
            "\n@@ -{},{} +{},{} @@\n",
            hunk.old_start, hunk.old_lines, hunk.new_start, hunk.new_lines
        );
        text += &escape_lines(&hunk.lines.join("\n"));
    }
    text
}
