//! The history by turn: in full for `retake log`, and a line a checkpoint for `/rewind`.

use super::text::{Text, clip, local_time};
use super::{Reader, say};
use crate::checkpoint::{Change, Checkpoint, Kind, Log, PathChange, Step, ToolCall, Turn};
use crate::wording::{short_id, some_of};

const PROMPT_CHARS: usize = 70;
const CALL_CHARS: usize = 50;
const FILES_CHARS: usize = 40;
const FILES_IN_LOG: usize = 10;

/// The call that changed files, or else the last. Before calls were credited, only the last of them could have.
pub(super) fn telling_call(checkpoint: &Checkpoint) -> Option<&ToolCall> {
    checkpoint
        .calls()
        .iter()
        .find(|call| has_changed_files(call))
        .or(checkpoint.calls().last())
}

fn has_changed_files(call: &ToolCall) -> bool {
    call.changed.as_ref().is_some_and(|paths| !paths.is_empty())
}

fn call_text(call: &ToolCall) -> String {
    format!("{} {}", call.name, call.summary.as_deref().unwrap_or_default())
        .trim_end()
        .into()
}

fn change_text(change: &PathChange) -> String {
    let sign = match change.status {
        Change::Added => '+',
        Change::Removed => '-',
        Change::Changed => '~',
    };
    format!("{sign}{}", change.path)
}

fn heading(turn: &Turn, reader: &Reader) -> String {
    match (turn.number, &turn.session_id) {
        (Some(number), _) => say!(
            reader,
            "turn {number}: {prompt}",
            "第 {number} 轮：{prompt}",
            prompt = clip(turn.prompt.as_deref().unwrap_or_default(), PROMPT_CHARS)
        ),
        (None, Some(_)) => say!(reader, "session start", "会话开始"),
        (None, None) => say!(reader, "command line", "命令行"),
    }
}

/// What there is to say of a step besides its calls.
fn remarks(step: &Step, reader: &Reader) -> Vec<String> {
    let checkpoint = &step.checkpoint;
    let mut remarks = Vec::new();
    if let Some(note) = &checkpoint.label.note {
        remarks.push(say!(
            reader,
            "note: {note}",
            "备注：{note}",
            note = clip(note, PROMPT_CHARS)
        ));
    }
    match (checkpoint.guard_for.as_deref().map(short_id), &checkpoint.takes_back) {
        (Some(id), Some(_)) => remarks.push(say!(
            reader,
            "guard, before taking back #{id}",
            "保护点，撤销 #{id} 之前"
        )),
        (Some(id), None) => remarks.push(say!(
            reader,
            "guard, before the rewind to #{id}",
            "保护点，回退到 #{id} 之前"
        )),
        (None, _) if checkpoint.kind() == Kind::Guard => remarks.push(say!(reader, "guard", "保护点")),
        (None, _) => {}
    }
    if step.taken_back {
        remarks.push(say!(reader, "taken back", "已撤销"));
    }
    if let Some(files) = checkpoint.evicted {
        remarks.push(say!(
            reader,
            "{files} large file(s) no longer held",
            "{files} 个大文件已不再保存"
        ));
    }
    if checkpoint.legacy {
        remarks.push("dsh-checkpoint-rewind".into());
    }
    remarks
}

fn gap(step: &Step, reader: &Reader) -> Option<String> {
    let pruned = step.checkpoint.pruned_before?;
    Some(say!(
        reader,
        "… {pruned} checkpoint(s) pruned here",
        "… 此处已清理 {pruned} 个检查点"
    ))
}

/// One line for each checkpoint, so that it fits a screen.
pub fn brief_log(log: &Log, reader: &Reader) -> String {
    if log.turns.is_empty() {
        return say!(reader, "no checkpoints yet", "暂无检查点");
    }
    let mut text = Text::new(say!(
        reader,
        "checkpoints, newest last; each is the state before its line",
        "检查点（最新的在最后），每个都是该行操作之前的状态"
    ));
    if let Some(first) = log.first_id.as_deref().filter(|_| log.earlier > 0) {
        text = text.line([say!(
            reader,
            "… and {earlier} older checkpoint(s), from #{id}",
            "… 另有 {earlier} 个更早的检查点，始于 #{id}",
            earlier = log.earlier,
            id = short_id(first)
        )]);
    }
    for turn in &log.turns {
        text = text.line([heading(turn, reader)]);
        for step in &turn.steps {
            let mut fields = vec![format!(
                "#{} {}",
                step.checkpoint.short_id(),
                &local_time(step.checkpoint.time)[5..16]
            )];
            fields.extend(telling_call(&step.checkpoint).map(|call| clip(&call_text(call), CALL_CHARS)));
            match &step.changes[..] {
                [] => {}
                changes if step.change_count > 3 => fields.push(format!(
                    "{} (+{})",
                    clip(&change_text(&changes[0]), FILES_CHARS),
                    step.change_count - 1
                )),
                changes => fields.push(clip(&some_of(changes.iter().map(change_text)), FILES_CHARS)),
            }
            fields.extend(remarks(step, reader));
            text = text.line(gap(step, reader)).line([fields.join(" · ")]);
        }
    }
    text.finish()
}

pub fn log(log: &Log, reader: &Reader) -> String {
    let mut parts = Vec::new();
    if log.earlier > 0 {
        parts.push(format!("… {} earlier checkpoint(s); --all shows them", log.earlier));
    }
    parts.extend(log.turns.iter().map(|it| turn(it, reader)));
    parts.join("\n\n")
}

pub fn turn(turn: &Turn, reader: &Reader) -> String {
    let first = &turn.steps[0].checkpoint;
    let mut facts = vec![local_time(first.time)];
    facts.extend(
        turn.session_id
            .as_deref()
            .map(|id| format!("session {}", short_id(id.trim_start_matches("session-")))),
    );
    if let Some(git) = &first.git {
        let commit = git.commit.as_deref().map_or("no commit", short_id);
        facts.push(format!("{} at {commit}", git.branch.as_deref().unwrap_or("detached")));
    }
    let mut text = Text::new(heading(turn, reader)).line([format!("  {}", facts.join(" · "))]);
    for step in &turn.steps {
        text = text.line(gap(step, reader).map(|gap| format!("  {gap}")));
        let mut lines = step_lines(step, reader).into_iter();
        let headline = format!("  {}  {}", step.checkpoint.short_id(), lines.next().unwrap_or_default());
        text = text
            .line([headline.trim_end().to_owned()])
            .line(lines.map(|line| format!("{:12}{line}", "")));
    }
    text.finish()
}

fn step_lines(step: &Step, reader: &Reader) -> Vec<String> {
    let listed = |changes: &[&PathChange], total: usize| {
        let mut lines: Vec<_> = changes
            .iter()
            .take(FILES_IN_LOG)
            .map(|change| format!("  {}", change_text(change)))
            .collect();
        if total > lines.len() {
            lines.push(format!("  … +{}", total - lines.len()));
        }
        lines
    };
    let mut lines = remarks(step, reader);
    let calls = step.checkpoint.calls();
    let is_credited =
        |change: &PathChange, call: &ToolCall| call.changed.as_ref().is_some_and(|paths| paths.contains(&change.path));
    // A call keeps only its first paths, and an older one kept none.
    let last_to_change = calls.iter().rposition(has_changed_files).or(calls.len().checked_sub(1));
    for (index, call) in calls.iter().enumerate() {
        let is_own = |change: &&PathChange| {
            is_credited(change, call)
                || (Some(index) == last_to_change && !calls.iter().any(|other| is_credited(change, other)))
        };
        let own: Vec<_> = step.changes.iter().filter(is_own).collect();
        lines.push(call_text(call));
        lines.extend(listed(&own, own.len()));
    }
    if calls.is_empty() {
        lines.extend(listed(&Vec::from_iter(&step.changes), step.change_count));
    }
    if lines.is_empty() {
        lines.push("no tool call".into());
    }
    if step.by_others_count > 0 {
        lines.push("then, by someone else:".into());
        lines.extend(listed(&Vec::from_iter(&step.by_others), step.by_others_count));
    }
    lines
}
