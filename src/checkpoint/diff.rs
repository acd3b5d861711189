//! Changes of content, redacted before anyone sees them.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices_deadline, group_diff_ops};
use ts_rs::TS;

use super::Workspace;
use super::compare::{Difference, Filter, compare};
use super::lookup::Missing;
use super::store::Store;
use super::tree::{Node, ObjectId, Skipped, Tree, UNKNOWN_MODE};
use crate::error::{Code, Error, Result};
use crate::fs::{FileKind, RelPath};
use crate::redact::{MARK, Redactor};

const MAX_TEXT_BYTES: u64 = 4 << 20;
/// For all hunks of one diff together.
const MAX_SHOWN_BYTES: usize = 4 << 20;
const CONTEXT_LINES: usize = 3;
/// After this, a file's diff is still right but no longer the shortest.
const PATIENCE: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Detail {
    Names,
    Counts,
    #[default]
    Hunks,
}

#[derive(Debug, Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(optional_fields)]
pub struct DiffOptions {
    pub files: Option<Vec<String>>,
    pub detail: Detail,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Diff {
    pub from: String,
    /// `None` for the workspace as it is now.
    pub to: Option<String>,
    pub files: Vec<FileDiff>,
    pub skipped: Vec<Skipped>,
    pub skipped_by_both: Vec<Skipped>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Added,
    Removed,
    Changed,
}

/// Why a change of content has no hunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Summary {
    Binary,
    TooLarge,
    Redacted,
    Truncated,
}

#[derive(Debug, Serialize, TS)]
pub struct FileDiff {
    pub path: RelPath,
    pub status: Change,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub before: Option<Side>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub after: Option<Side>,
    pub additions: usize,
    pub deletions: usize,
    /// Redacted.
    pub hunks: Vec<Hunk>,
    /// A secret in the hunks was masked, so they are not the files' own lines.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<_>", optional)]
    pub masked: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub summary: Option<Summary>,
}

#[derive(Debug, Serialize, TS)]
pub struct Side {
    #[serde(rename = "type")]
    #[ts(type = "'file' | 'link' | 'folder'")]
    pub kind: &'static str,
    pub bytes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub mode: Option<String>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Hunk {
    pub old_start: usize,
    pub old_lines: usize,
    pub new_start: usize,
    pub new_lines: usize,
    pub lines: Vec<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct Totals {
    pub files: usize,
    pub additions: usize,
    pub deletions: usize,
    /// Paths that appeared, went or outgrew a limit, and cannot be compared.
    pub skipped: usize,
}

impl Workspace {
    /// Between two checkpoints, or against the workspace if `to` is `None`.
    pub fn diff(&self, from: &str, to: Option<&str>, options: &DiffOptions) -> Result<Diff> {
        self.with_store(|store| {
            let from = self.find_in(store, from)?;
            let to = to.map(|id| self.find_in(store, id)).transpose()?;
            let before = self.tree_of(store, &from)?;
            let after = match &to {
                Some(record) => self.tree_of(store, record)?,
                None => self.scan(store, Some(&before))?.tree,
            };
            Ok(Diff {
                from: from.id,
                to: to.map(|record| record.id),
                ..self.diff_in(store, &before, &after, options)?
            })
        })
    }

    /// Between two trees of records or pins.
    pub fn diff_trees(&self, from: ObjectId, to: ObjectId, options: &DiffOptions) -> Result<Diff> {
        self.with_store(|store| self.diff_in(store, &*store.tree(from)?, &*store.tree(to)?, options))
    }

    /// Hands `sink` the bytes of a file, or the target of a link, exactly as the checkpoint holds them.
    pub fn read_file(&self, id: &str, path: &str, mut sink: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let path = self.select(&[path.to_owned()])?.swap_remove(0);
        self.with_store(|store| {
            let record = self.find_in(store, id)?;
            match self.tree_of(store, &record)?.lookup(&path) {
                Some(&Node::File { digest, .. }) => {
                    // Checked first, so that nothing is printed of a damaged file.
                    store.stream(digest, |_| self.cancel.check())?;
                    store.stream(digest, &mut sink)
                }
                Some(Node::Link { target }) => sink(target),
                Some(Node::Folder { .. }) => Err(Error::new(
                    Code::InvalidArgument,
                    format!("{path} is a folder; name a file in it"),
                )),
                found => Err(Missing::Path {
                    id: record.short_id().into(),
                    path: path.clone(),
                    skipped: found.is_some(),
                }
                .into()),
            }
        })
    }

    /// What changed within each pair of trees; `None` where one is not in the store.
    pub fn totals(&self, pairs: &[(String, String)]) -> Result<Vec<Option<Totals>>> {
        let total = |store: &Store, (from, to): &(String, String)| {
            let (Some(from), Some(to)) = (ObjectId::parse(from), ObjectId::parse(to)) else {
                return Ok(None);
            };
            if !store.has(from)? || !store.has(to)? {
                return Ok(None);
            }
            let options = DiffOptions {
                files: None,
                detail: Detail::Counts,
            };
            let Diff { files, skipped, .. } = self.diff_in(store, &*store.tree(from)?, &*store.tree(to)?, &options)?;
            let sum = |count: fn(&FileDiff) -> usize| files.iter().map(count).sum();
            Ok(Some(Totals {
                files: files.len(),
                additions: sum(|file| file.additions),
                deletions: sum(|file| file.deletions),
                skipped: skipped.len(),
            }))
        };
        let totals = self.if_stored(|store| pairs.iter().map(|pair| total(store, pair)).collect())?;
        Ok(totals.unwrap_or_else(|| pairs.iter().map(|_| None).collect()))
    }

    fn diff_in(&self, store: &Store, before: &Tree, after: &Tree, options: &DiffOptions) -> Result<Diff> {
        let chosen = options.files.as_deref().map(|files| self.select(files)).transpose()?;
        let is_unknown = |path: &&RelPath| !path.is_root() && before.lookup(path).or(after.lookup(path)).is_none();
        if let Some(path) = chosen.iter().flatten().find(is_unknown) {
            return Err(Error::new(
                Code::NotFound,
                format!("neither side of the diff holds {path}"),
            ));
        }
        let filter = Filter(chosen.as_deref());
        let comparison = compare(before, after, filter);
        let [mut skipped_by_both, skipped_after] = [before, after].map(|tree| tree.skipped(&RelPath::default()));
        let skipped_after: HashSet<_> = skipped_after.into_iter().collect();
        skipped_by_both.retain(|skipped| skipped_after.contains(skipped) && filter.touches(&skipped.path));
        let mut differ = Differ {
            store,
            detail: options.detail,
            redactor: Redactor::default(),
            room: MAX_SHOWN_BYTES,
        };
        let describe = |difference| self.cancel.check().and_then(|()| differ.describe(difference));
        let files = comparison
            .differences
            .into_iter()
            .map(describe)
            .collect::<Result<_>>()?;
        Ok(Diff {
            from: before.digest.to_string(),
            to: Some(after.digest.to_string()),
            files,
            skipped: comparison.skipped,
            skipped_by_both,
        })
    }
}

pub(super) fn kind_name(kind: FileKind) -> &'static str {
    match kind {
        FileKind::File => "file",
        FileKind::Link => "link",
        FileKind::Folder => "folder",
        FileKind::Special => "special",
    }
}

fn side(node: &Node) -> Side {
    let mode = match node {
        Node::File { mode, .. } | Node::Folder { mode, .. } if *mode != UNKNOWN_MODE => Some(format!("{mode:o}")),
        _ => None,
    };
    Side {
        kind: kind_name(node.kind()),
        bytes: if node.tree().is_some() { 0 } else { node.totals().1 },
        mode,
    }
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|byte| *byte == b'\n').collect()
}

fn operations(old: &[&[u8]], new: &[&[u8]]) -> Vec<DiffOp> {
    capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(Instant::now() + PATIENCE))
}

struct Differ<'a> {
    store: &'a Store<'a>,
    detail: Detail,
    redactor: Redactor,
    room: usize,
}

impl Differ<'_> {
    fn describe(&mut self, Difference { path, before, after }: Difference) -> Result<FileDiff> {
        let status = match (before, after) {
            (None, _) => Change::Added,
            (_, None) => Change::Removed,
            _ => Change::Changed,
        };
        let (hunks, summary) = (Vec::new(), None);
        let mut file = FileDiff {
            path,
            status,
            before: before.map(side),
            after: after.map(side),
            additions: 0,
            deletions: 0,
            hunks,
            masked: false,
            summary,
        };
        let only_mode = matches!((before, after), (Some(Node::File { digest: old, .. }), Some(Node::File { digest: new, .. })) if old == new);
        if self.detail == Detail::Names || only_mode {
            return Ok(file);
        }
        if [&file.before, &file.after]
            .into_iter()
            .flatten()
            .any(|side| side.bytes > MAX_TEXT_BYTES)
        {
            return Ok(FileDiff {
                summary: Some(Summary::TooLarge),
                ..file
            });
        }
        let (old, new) = (self.content(before)?, self.content(after)?);
        if old.contains(&0) || new.contains(&0) {
            return Ok(FileDiff {
                summary: Some(Summary::Binary),
                ..file
            });
        }
        let (old_lines, new_lines) = (lines(&old), lines(&new));
        let changes = operations(&old_lines, &new_lines);
        for change in changes.iter().filter(|change| change.tag() != DiffTag::Equal) {
            file.deletions += change.old_range().len();
            file.additions += change.new_range().len();
        }
        if self.detail == Detail::Hunks && old != new {
            match self.show([&old, &new], [old_lines.len(), new_lines.len()], changes) {
                Ok(hunks) => {
                    let own_lines: HashSet<_> = old_lines
                        .iter()
                        .chain(&new_lines)
                        .map(|line| line.strip_suffix(b"\n").unwrap_or(line))
                        .collect();
                    let mut shown = hunks
                        .iter()
                        .flat_map(|hunk| &hunk.lines)
                        .filter(|line| line.contains(MARK));
                    file.masked = shown.any(|line| !own_lines.contains(&line.as_bytes()[1..]));
                    file.hunks = hunks;
                }
                Err(summary) => file.summary = Some(summary),
            }
        }
        Ok(file)
    }

    fn content(&self, node: Option<&Node>) -> Result<Vec<u8>> {
        match node {
            Some(Node::File { digest, .. }) => self.store.read(*digest),
            Some(Node::Link { target }) => Ok([target, &b"\n"[..]].concat()),
            _ => Ok(Vec::new()),
        }
    }

    /// Each side is redacted whole, since a hunk alone may not show that it lies inside a key.
    fn show(&mut self, texts: [&[u8]; 2], line_counts: [usize; 2], changes: Vec<DiffOp>) -> Result<Vec<Hunk>, Summary> {
        if self.room == 0 {
            return Err(Summary::Truncated);
        }
        let [old, new] = texts.map(|text| self.redactor.redact_bytes(text).text);
        if old == new {
            return Err(Summary::Redacted);
        }
        let (old, new) = (lines(&old), lines(&new));
        let changes = if [old.len(), new.len()] == line_counts {
            changes
        } else {
            operations(&old, &new)
        };
        let hunks: Vec<_> = group_diff_ops(changes, CONTEXT_LINES)
            .iter()
            .filter_map(|group| hunk(group, &old, &new))
            .collect();
        self.room = self
            .room
            .saturating_sub(hunks.iter().flat_map(|hunk| &hunk.lines).map(String::len).sum());
        if self.room == 0 {
            Err(Summary::Truncated)
        } else {
            Ok(hunks)
        }
    }
}

fn hunk(group: &[DiffOp], old: &[&[u8]], new: &[&[u8]]) -> Option<Hunk> {
    let mut lines = Vec::new();
    let mut add = |sign: char, added: &[&[u8]]| {
        for line in added {
            lines.push(format!(
                "{sign}{}",
                String::from_utf8_lossy(line.strip_suffix(b"\n").unwrap_or(line))
            ));
            lines.extend((!line.ends_with(b"\n")).then(|| "\\ No newline at end of file".to_owned()));
        }
    };
    for change in group {
        if change.tag() == DiffTag::Equal {
            add(' ', &new[change.new_range()]);
        } else {
            add('-', &old[change.old_range()]);
            add('+', &new[change.new_range()]);
        }
    }
    let count = |range: fn(&DiffOp) -> std::ops::Range<usize>| group.iter().map(|change| range(change).len()).sum();
    let (first, old_lines, new_lines) = (group.first()?, count(DiffOp::old_range), count(DiffOp::new_range));
    // As in a unified diff, an empty range is numbered by the line before it.
    let old_start = first.old_range().start + usize::from(old_lines > 0);
    let new_start = first.new_range().start + usize::from(new_lines > 0);
    Some(Hunk {
        old_start,
        old_lines,
        new_start,
        new_lines,
        lines,
    })
}
