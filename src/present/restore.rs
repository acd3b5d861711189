//! What a restore or an undo would do, and what it did. Warnings come first.

use std::collections::HashSet;

use super::text::{Text, clip, local_time, surprises_first};
use super::{Reader, say};
use crate::checkpoint::{
    Action, Checkpoint, Consequences, Interrupted, Preview, Restored, Reversal, SkipReason, Skipped,
};
use crate::git::GitHead;
use crate::wording::{Audience, short_id, some_of};

/// A heading, and the names that it is about.
type Section = (String, Vec<String>);

fn section<T: ToString>(items: impl IntoIterator<Item = T>, heading: impl FnOnce(usize) -> String) -> Option<Section> {
    let names: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    (!names.is_empty()).then(|| (heading(names.len()), names))
}

impl Text {
    fn sections(self, sections: impl IntoIterator<Item = Option<Section>>) -> Self {
        sections
            .into_iter()
            .flatten()
            .fold(self, |text, (heading, names)| text.section(heading, names))
    }

    /// A line for each.
    fn brief_sections(self, sections: impl IntoIterator<Item = Option<Section>>) -> Self {
        self.line(
            sections
                .into_iter()
                .flatten()
                .map(|(heading, names)| format!("{heading}: {}", some_of(names.iter().map(|name| clip(name, 40))))),
        )
    }
}

/// Where and when a checkpoint was taken, on one line.
pub fn checkpoint_line(checkpoint: &Checkpoint, reader: &Reader) -> String {
    let label = &checkpoint.label;
    let mut facts = vec![
        say!(reader, "checkpoint #{id}", "检查点 #{id}", id = checkpoint.short_id()),
        local_time(checkpoint.time),
    ];
    if let Some(turn) = label.turn {
        facts.push(say!(reader, "turn {turn}", "第 {turn} 轮"));
    }
    facts.extend(
        label
            .note
            .as_ref()
            .or(label.prompt.as_ref())
            .map(|words| format!("\"{}\"", clip(words, 40))),
    );
    Text::new(facts.join(" · ")).finish()
}

fn reversal_line(reversal: &Reversal, reader: &Reader) -> String {
    let id = short_id(&reversal.steps[0]);
    if let Some(target) = reversal.restored_to.as_deref().map(short_id) {
        return say!(reader, "the rewind to #{target}", "到 #{target} 的回退");
    }
    match reversal.turn {
        _ if reversal.of_restore => say!(reader, "the undo or redo after #{id}", "#{id} 之后的撤销或重做"),
        Some(turn) => say!(
            reader,
            "the changes of turn {turn} from #{id}: \"{prompt}\"",
            "第 {turn} 轮自 #{id} 起的改动：“{prompt}”",
            prompt = clip(reversal.prompt.as_deref().unwrap_or_default(), 50)
        ),
        None => say!(reader, "the changes after #{id}", "#{id} 之后的改动"),
    }
}

fn warning_sections(preview: &Preview, exact: bool, reader: &Reader) -> Vec<Option<Section>> {
    let outline = &preview.outline;
    let open = preview
        .in_use
        .iter()
        .map(|it| format!("{} ({}, process {})", it.path, it.holder.program, it.holder.pid));
    let evicted = outline
        .skipped
        .iter()
        .filter(|it| it.reason == SkipReason::Evicted)
        .map(|it| &it.path);
    let mut sections = vec![
        section(outline.obstacles.iter().filter(|_| !exact), |n| {
            say!(
                reader,
                "{n} obstacle(s) stop the restore; move them, or add --exact to have them set aside",
                "{n} 个路径存在冲突，恢复会中止；请移走它们，或加上 --exact"
            )
        }),
        section(&preview.outside, |n| {
            say!(
                reader,
                "WARNING: {n} file(s) changed outside this agent's tool calls, and would be rewound too",
                "警告：{n} 个文件含有智能体之外的改动，也会被回退"
            )
        }),
        section(&outline.unprotected, |n| {
            say!(
                reader,
                "WARNING: {n} file(s) would be overwritten that no guard can hold",
                "警告：{n} 个文件将被覆盖，而保护点无法保存它们"
            )
        }),
        section(open, |n| {
            say!(
                reader,
                "WARNING: {n} file(s) are open in a running program; stop it first, as an open database is not restored",
                "警告：{n} 个文件正被程序占用；请先停止该程序，被占用的数据库不会恢复"
            )
        }),
        section(evicted, |n| {
            say!(
                reader,
                "WARNING: {n} large file(s) are no longer held",
                "警告：{n} 个大文件已不再保存"
            )
        }),
        gone_section(&outline.gone, reader),
    ];
    sections.extend(reversal_warnings(preview.reversal.as_ref(), reader));
    sections
}

fn gone_section(gone: &[Skipped], reader: &Reader) -> Option<Section> {
    section(surprises_first(gone), |n| {
        say!(
            reader,
            "WARNING: {n} path(s) are gone and not in the checkpoint, so it cannot bring them back",
            "警告：{n} 个路径已不存在且不在检查点中，无法恢复"
        )
    })
}

fn reversal_warnings(reversal: Option<&Reversal>, reader: &Reader) -> Vec<Option<Section>> {
    let Some(reversal) = reversal else { return Vec::new() };
    vec![
        section(&reversal.conflicts, |n| {
            say!(
                reader,
                "WARNING: {n} file(s) conflict with later edits, and stay as they are",
                "警告：{n} 个文件与之后的编辑冲突，保持不变"
            )
        }),
        section(surprises_first(&reversal.not_held), |n| {
            say!(
                reader,
                "WARNING: {n} path(s) are not in the checkpoints, and stay as they are",
                "警告：{n} 个路径不在检查点中，保持不变"
            )
        }),
    ]
}

fn warning_lines(preview: &Preview, reader: &Reader) -> Vec<String> {
    let mut lines = Vec::from_iter(preview.interrupted.as_ref().map(|it| interrupted(it, reader)));
    lines.extend(unsettled_warning(preview.reversal.as_ref(), reader));
    lines.extend(consequences(&preview.consequences, reader));
    lines
}

fn unsettled_warning(reversal: Option<&Reversal>, reader: &Reader) -> Option<String> {
    reversal?.is_unsettled.then(|| {
        say!(
            reader,
            "WARNING: the end of a step was not recorded, so later edits may be taken back with it",
            "警告：某个步骤的结束未被记录，之后的编辑可能会一并撤销"
        )
    })
}

fn consequences(consequences: &Consequences, reader: &Reader) -> Vec<String> {
    let head = |head: &GitHead| {
        format!(
            "{}@{}",
            head.branch.as_deref().unwrap_or("HEAD"),
            head.commit.as_deref().map_or("-", short_id)
        )
    };
    let mut lines = Vec::new();
    if let Some(moved) = &consequences.git_moved {
        let (then, now) = (head(&moved.then), head(&moved.now));
        let back = moved.command.as_ref().map(|command| {
            if moved.then.branch.is_some() && moved.then.branch == moved.now.branch {
                say!(
                    reader,
                    "; to take every later commit off the branch: {command}",
                    "；如需从分支上移除之后的所有提交：{command}"
                )
            } else {
                say!(reader, "; to go back: {command}", "；如需返回：{command}")
            }
        });
        lines.push(say!(
            reader,
            "WARNING: git was at {then} and stays at {now}{back}",
            "警告：git 当时位于 {then}，现在仍位于 {now}{back}",
            back = back.unwrap_or_default()
        ));
    }
    for lock in consequences.lock_files.iter().take(3) {
        lines.push(say!(
            reader,
            "{path} changes, so install the packages again: {install}",
            "{path} 有改动，请重新安装依赖：{install}",
            path = lock.path,
            install = lock.install
        ));
    }
    lines
}

fn effect_sections(preview: &Preview, reader: &Reader) -> Vec<Option<Section>> {
    let outline = &preview.outline;
    let written = outline.changes.iter().map(|change| match change.action {
        Action::Overwrite => change.path.to_string(),
        Action::Create => say!(
            reader,
            "{path} (missing now)",
            "{path}（现已不存在）",
            path = change.path
        ),
    });
    vec![
        section(written, |n| {
            say!(reader, "would overwrite {n} file(s)", "将覆盖 {n} 个文件")
        }),
        section(preview.reversal.iter().flat_map(|it| &it.merged), |n| {
            say!(
                reader,
                "{n} of them would keep their later edits",
                "其中 {n} 个文件将保留之后的编辑"
            )
        }),
        section(&outline.set_aside, |n| {
            say!(
                reader,
                "{n} path(s) would be moved aside, into the store's folder",
                "{n} 个路径将被移到检查点目录"
            )
        }),
        section(&preview.made_by_agent, |n| {
            say!(
                reader,
                "{n} newer file(s) were made by the agent",
                "{n} 个较新的文件由智能体创建"
            )
        }),
    ]
}

fn skipped_sections(skipped: &[Skipped], gone: &[Skipped], reader: &Reader) -> [Option<Section>; 2] {
    let is_gone: HashSet<_> = gone.iter().collect();
    let present = surprises_first(skipped.iter().filter(|skipped| !is_gone.contains(skipped)));
    let (passed_over, not_held): (Vec<_>, Vec<_>) = present
        .into_iter()
        .partition(|it| matches!(it.reason, SkipReason::InUse | SkipReason::Checkout));
    let flag = if reader.audience == Audience::Terminal {
        "--file"
    } else {
        "--files"
    };
    [
        section(not_held, |n| {
            say!(
                reader,
                "{n} path(s) are not in the checkpoint, and a restore leaves them alone",
                "{n} 个路径不在检查点中，保持不变"
            )
        }),
        section(passed_over, |_| {
            say!(
                reader,
                "left alone; stop the program that has a database open, or name a clone with {flag}",
                "保持不变；请停止占用数据库的程序，或用 {flag} 指定克隆目录"
            )
        }),
    ]
}

fn headline(preview: &Preview, reader: &Reader) -> Option<String> {
    let what = reversal_line(preview.reversal.as_ref()?, reader);
    Some(say!(reader, "takes back {what}", "将撤销{what}"))
}

fn nothing_to_write(preview: &Preview, reader: &Reader) -> Option<String> {
    preview
        .outline
        .changes
        .is_empty()
        .then(|| say!(reader, "would overwrite 0 file(s)", "无需覆盖任何文件"))
}

/// All of it, with lists.
pub fn preview(preview: &Preview, exact: bool, reader: &Reader) -> String {
    let outline = &preview.outline;
    let made_by_agent: HashSet<_> = preview.made_by_agent.iter().collect();
    let others = outline.kept.iter().filter(|path| !made_by_agent.contains(path));
    let unchanged = preview.reversal.is_none().then(|| {
        say!(
            reader,
            "{n} file(s) are unchanged",
            "{n} 个文件未改动",
            n = outline.unchanged
        )
    });
    let advice = (!made_by_agent.is_empty()).then(|| {
        say!(
            reader,
            "those stay, unless you add --move-new",
            "这些文件将保留，除非加上 --move-new"
        )
    });
    Text::default()
        .sections(warning_sections(preview, exact, reader))
        .line(warning_lines(preview, reader))
        .line(headline(preview, reader))
        .line(nothing_to_write(preview, reader))
        .sections(effect_sections(preview, reader))
        .line(advice)
        .sections([
            section(others, |n| {
                say!(reader, "{n} newer file(s) would be kept", "{n} 个较新的文件将保留")
            }),
            section(&outline.folders, |n| {
                say!(
                    reader,
                    "{n} folder(s) would be made or given back their mode",
                    "{n} 个文件夹将被创建或恢复权限"
                )
            }),
        ])
        .line(unchanged)
        .sections(skipped_sections(&outline.skipped, &outline.gone, reader))
        .finish()
}

/// A line for each thing that matters, for a question.
pub fn brief_preview(preview: &Preview, exact: bool, reader: &Reader) -> String {
    Text::default()
        .brief_sections(warning_sections(preview, exact, reader))
        .line(warning_lines(preview, reader))
        .line(headline(preview, reader))
        .line(nothing_to_write(preview, reader))
        .brief_sections(effect_sections(preview, reader))
        .finish()
}

pub fn restored(restored: &Restored, reader: &Reader) -> String {
    let (id, n) = (short_id(&restored.id), restored.restored);
    let partly = if restored.partial {
        say!(reader, "only partly ", "仅部分")
    } else {
        String::new()
    };
    let headline = match &restored.reversal {
        Some(reversal) => say!(
            reader,
            "{partly}took back {what}; wrote {n} file(s)",
            "{partly}撤销了{what}；写入 {n} 个文件",
            what = reversal_line(reversal, reader)
        ),
        None => say!(
            reader,
            "{partly}restored {n} file(s) from checkpoint #{id}",
            "从检查点 #{id} {partly}恢复了 {n} 个文件"
        ),
    };
    let folder = restored.set_aside_dir.as_deref().unwrap_or_default();
    let move_new = reader.command(
        &format!("checkpoint restore {id} --move-new"),
        &format!("/rewind workspace {id} --move-new"),
    );
    let made = restored.made_by_agent.len();
    Text::new(headline)
        .sections([gone_section(&restored.gone, reader)])
        .sections(reversal_warnings(restored.reversal.as_ref(), reader))
        .line(unsettled_warning(restored.reversal.as_ref(), reader))
        .line(consequences(&restored.consequences, reader))
        .sections([
            section(restored.reversal.iter().flat_map(|it| &it.merged), |n| {
                say!(
                    reader,
                    "{n} file(s) kept their later edits",
                    "{n} 个文件保留了之后的编辑"
                )
            }),
            section(&restored.set_aside, |n| {
                say!(
                    reader,
                    "{n} path(s) were moved to {folder}",
                    "{n} 个路径已移到 {folder}"
                )
            }),
            section(&restored.kept, |n| {
                say!(reader, "{n} newer file(s) were kept", "{n} 个较新的文件已保留")
            }),
        ])
        .line((made > 0).then(|| {
            say!(
                reader,
                "the agent made {made} of them; to move those aside: {move_new}",
                "其中 {made} 个由智能体创建；如需移走：{move_new}"
            )
        }))
        .sections(skipped_sections(&restored.skipped, &restored.gone, reader))
        .pruned(&restored.pruned)
        .line(
            restored
                .guard
                .as_deref()
                .map(|guard| way_back(guard, restored.reversal.as_ref(), reader)),
        )
        .finish()
}

fn way_back(guard: &str, reversal: Option<&Reversal>, reader: &Reader) -> String {
    let command = match reversal {
        Some(reversal) if !reversal.of_restore => reader.command("redo", "/redo"),
        _ => reader.command(&format!("revert {}", short_id(guard)), "/rewind undo"),
    };
    say!(
        reader,
        "rewind guard: {guard} (to take this back: {command})",
        "保护点：{guard}（如需撤销此操作：{command}）"
    )
}

pub fn interrupted(interrupted: &Interrupted, reader: &Reader) -> String {
    let id = short_id(&interrupted.target);
    let finish = reader.command("checkpoint recover finish", "/rewind finish");
    let undo = interrupted.guard.as_ref().map(|_| {
        let command = reader.command("checkpoint recover undo", "/rewind undo");
        say!(reader, ", or \"{command}\" to take it back", "，或运行“{command}”撤销")
    });
    say!(
        reader,
        "a restore to #{id} was interrupted, so the files are a mix of two states. Run \"{finish}\" to complete it{undo}.",
        "恢复到 #{id} 的操作被中断，文件处于两种状态之间。请运行“{finish}”完成{undo}。",
        undo = undo.unwrap_or_default()
    )
}
