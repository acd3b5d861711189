//! The patterns that leave paths out: `excludeGlobs`, git's ignore files, and a recording's working files.

use std::io::Read;
use std::sync::Arc;

use gix_glob::pattern::Case;
use gix_glob::{Pattern, wildmatch};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use xxhash_rust::xxh3::xxh3_128;

use crate::error::{Code, Error, Result};
use crate::fs::{DRAFT_EXTENSION, FileKind, Folder, LOCK_EXTENSION, RelPath, native_path};

const MAX_IGNORE_FILE_BYTES: u64 = 1 << 20;

/// Only `*`, `?` and `**` are special. A pattern with no slash is a name at any depth; any other starts at the root.
pub struct Excludes {
    literal_names: Vec<String>,
    names: GlobSet,
    paths: GlobSet,
}

impl Excludes {
    pub fn new(patterns: &[String]) -> Result<Self> {
        let invalid = |cause: globset::Error| Error::new(Code::InvalidConfig, format!("excludeGlobs: {cause}"));
        let (mut literal_names, mut names, mut paths) = (Vec::new(), GlobSetBuilder::new(), GlobSetBuilder::new());
        for pattern in patterns {
            let pattern = pattern.replace('\\', "/");
            let pattern = pattern.trim_end_matches('/');
            if !cfg!(windows) && !pattern.contains(['/', '*', '?']) {
                literal_names.push(pattern.to_owned());
                continue;
            }
            let quote = |symbol: char| {
                if "[]{}".contains(symbol) {
                    format!("[{symbol}]")
                } else {
                    symbol.into()
                }
            };
            let text: String = pattern
                .trim_start_matches("./")
                .trim_start_matches('/')
                .chars()
                .map(quote)
                .collect();
            let glob = GlobBuilder::new(&text)
                .literal_separator(true)
                .case_insensitive(cfg!(windows))
                .build();
            if pattern.contains('/') { &mut paths } else { &mut names }.add(glob.map_err(invalid)?);
        }
        Ok(Self {
            literal_names,
            names: names.build().map_err(invalid)?,
            paths: paths.build().map_err(invalid)?,
        })
    }

    pub fn matches(&self, parent: &RelPath, name: &[u8]) -> bool {
        self.literal_names.iter().any(|literal| literal.as_bytes() == name)
            || (!self.names.is_empty() && self.names.is_match(native_path(name)))
            || (!self.paths.is_empty() && self.paths.is_match(parent.join(name).native()))
    }
}

#[derive(Clone)]
struct IgnoreFile {
    rules: Arc<[Pattern]>,
    /// The folder of the workspace that it governs.
    folder: RelPath,
    /// For a file above the workspace: the way from it down to the root.
    lead: RelPath,
    /// Of its text and its place.
    fingerprint: u128,
}

impl IgnoreFile {
    /// Whether the last pattern that matches ignores `path`, which starts at this file's folder.
    fn opinion(&self, path: &[u8], is_folder: bool) -> Option<bool> {
        let name_start = memchr::memrchr(b'/', path).map(|slash| slash + 1);
        let mode = wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
        let matches = |rule: &&Pattern| {
            rule.matches_repo_relative_path(path.into(), name_start, Some(is_folder), Case::Sensitive, mode)
        };
        self.rules.iter().rev().find(matches).map(|rule| !rule.is_negative())
    }
}

/// The ignore files in force in one folder. The deepest that has an opinion decides.
#[derive(Clone, Default)]
pub struct Ignores(Vec<IgnoreFile>);

impl Ignores {
    /// Adds the file `name` in `source`. One that cannot be read ignores nothing, so more is kept.
    pub fn add(&mut self, source: &Folder, name: &[u8], folder: &RelPath, lead: &RelPath) {
        let mut text = Vec::new();
        let read = source
            .open_file(name)
            .and_then(|(file, _)| file.take(MAX_IGNORE_FILE_BYTES + 1).read_to_end(&mut text));
        if read.is_ok_and(|length| length as u64 <= MAX_IGNORE_FILE_BYTES) {
            self.0.push(IgnoreFile {
                rules: parse(&text),
                folder: folder.clone(),
                lead: lead.clone(),
                fingerprint: xxh3_128(&[name, folder.as_bytes(), lead.as_bytes(), &text].join(&0)),
            });
        }
    }

    /// Adds `.git/info/exclude` of the repository whose top is `source`.
    pub fn add_private(&mut self, source: &Folder, folder: &RelPath, lead: &RelPath) {
        if let Ok(info) = source.child(b".git").and_then(|git| git.child(b"info")) {
            self.add(&info, b"exclude", folder, lead);
        }
    }

    /// Equal for equal rules.
    pub fn fingerprint(&self) -> u128 {
        self.0.iter().fold(0, |all, file| all ^ file.fingerprint)
    }

    pub fn matches(&self, path: &RelPath, is_folder: bool) -> bool {
        let opinion = |file: &IgnoreFile| {
            let below = path.after(&file.folder)?;
            file.opinion(file.lead.join(below).as_bytes(), is_folder)
        };
        self.0.iter().rev().find_map(opinion).unwrap_or(false)
    }

    /// Whether files above the workspace ignore the workspace itself, as a home folder's `*` does.
    pub fn hide_root(&self) -> bool {
        self.0.iter().any(|file| {
            let lead = file.lead.as_bytes();
            let ends = memchr::memchr_iter(b'/', lead).chain([lead.len()]);
            ends.into_iter()
                .any(|end| file.opinion(&lead[..end], true) == Some(true))
        })
    }
}

/// A cassette's writer lock, or the draft beside one. Brought back by a restore, they would block the next recording.
pub fn is_being_recorded(folder: &Folder, name: &[u8]) -> bool {
    let without = |extension: &str| name.strip_suffix(extension.as_bytes())?.strip_suffix(b".");
    let Some(cassette) = without(LOCK_EXTENSION).or(without(DRAFT_EXTENSION)) else {
        return false;
    };
    let lock = folder.stat(&[cassette, b".", LOCK_EXTENSION.as_bytes()].concat()).ok();
    lock.is_some_and(|lock| lock.kind == FileKind::Folder)
}

fn parse(text: &[u8]) -> Arc<[Pattern]> {
    let lines = text
        .strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(text)
        .split(|byte| *byte == b'\n');
    let lines = lines
        .map(|line| line.strip_suffix(b"\r").unwrap_or(line))
        .filter(|line| !line.starts_with(b"#"));
    lines
        .filter_map(|line| gix_glob::parse(without_trailing_spaces(line)))
        .collect()
}

/// A backslash keeps the space after it.
fn without_trailing_spaces(line: &[u8]) -> &[u8] {
    let end = line.iter().rposition(|byte| *byte != b' ').map_or(0, |last| last + 1);
    let backslashes = line[..end].iter().rev().take_while(|byte| **byte == b'\\').count();
    &line[..line.len().min(end + backslashes % 2)]
}
