//! The results of the commands that take, list, check and prune checkpoints.

use std::path::Path;

use super::history::telling_call;
use super::text::{Text, local_time};
use crate::checkpoint::{Captured, Checkpoint, Damaged, PruneReport, Verified};
use crate::wording::{bytes, count, short_id};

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
        let call = telling_call(record);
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
    Text::of(
        records
            .iter()
            .flat_map(|record| gap(record).into_iter().chain([row(record)])),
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
