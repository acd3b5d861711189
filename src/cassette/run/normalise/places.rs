//! The folders that differ from one machine to the next.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use ts_rs::TS;

use super::host::SPILL_FILES;
use super::{CLOSE, OPEN, Span, pattern};
use crate::cassette::run::shell::Quoting;

/// Exists on every Unix, whatever `TMPDIR` says.
const SYSTEM_TEMP: &str = "/tmp";

/// What follows the temp folder in the names that common programs make up.
static GENERATED_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let others =
        r"pytest-of-[\w.-]+[/\\]pytest-\d+|tmp\.\w{8,10}|tmp\w{8}|\.tmp\w{6}|[\w.-]*[-_.][0-9A-Za-z]{6}|[\w-]*\d{8,}";
    pattern(&format!(r"\A[/\\](?:{SPILL_FILES}|{others})\b"))
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KnownFolder {
    Workspace,
    DshHome,
    Home,
    Temp,
}

impl KnownFolder {
    /// A folder that is two of these counts as the first.
    const ALL: [Self; 4] = [Self::Workspace, Self::DshHome, Self::Home, Self::Temp];

    fn name(self) -> &'static str {
        ["workspace", "dsh-home", "home", "temp"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|place| place.name() == name)
    }

    pub fn placeholder(self) -> String {
        format!("{OPEN}{}{CLOSE}", self.name())
    }
}

/// Where and when the host runs, as the host sees it.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Machine {
    pub host_version: String,
    pub dsh_home: String,
    pub home: String,
    pub temp: String,
    /// An RFC 3339 time.
    pub now: String,
}

pub struct KnownFolders {
    paths: [String; 4],
    spellings: Vec<(String, KnownFolder)>,
}

impl KnownFolders {
    pub fn new(machine: &Machine, workspace: &str) -> Self {
        let paths = [workspace, &machine.dsh_home, &machine.home, &machine.temp]
            .map(|path| path.trim_end_matches(['/', '\\']).to_owned());
        let mut spellings: Vec<(String, KnownFolder)> = Vec::new();
        for (path, place) in paths
            .iter()
            .map(String::as_str)
            .zip(KnownFolder::ALL)
            .chain([(SYSTEM_TEMP, KnownFolder::Temp)])
        {
            let real = dunce::canonicalize(Path::new(path)).map(|real| real.to_string_lossy().into_owned());
            for path in [path, real.as_deref().unwrap_or(path)]
                .into_iter()
                .filter(|path| path.len() > 1)
            {
                let in_json = path.replace('\\', r"\\").replace('"', "\\\"");
                for spelling in [path.to_owned(), in_json, url_spelling(path), Quoting::Bare.escape(path)] {
                    if spellings.iter().all(|(known, _)| *known != spelling) {
                        spellings.push((spelling, place));
                    }
                }
            }
        }
        Self { paths, spellings }
    }

    pub fn path(&self, place: KnownFolder) -> &str {
        &self.paths[place as usize]
    }

    /// Whether `text` means the same folder on every machine, so that a replay should leave it as it is.
    pub fn is_universal(text: &str) -> bool {
        text == SYSTEM_TEMP
    }

    /// The length of this machine's own temp folder, if `path` starts with it.
    pub fn temp_prefix(&self, path: &str) -> Option<usize> {
        let temp = self.path(KnownFolder::Temp);
        (path.starts_with(temp) && !Self::is_universal(temp)).then_some(temp.len())
    }

    /// Each mention of a place, and each generated name in the temp folder. They may overlap.
    pub(super) fn find(&self, text: &str) -> Vec<Span> {
        let mut spans = Vec::new();
        for (spelling, place) in &self.spellings {
            for start in memchr::memmem::find_iter(text.as_bytes(), spelling) {
                let range = start..start + spelling.len();
                if !is_whole_path(text, &range) {
                    continue;
                }
                let generated = (*place == KnownFolder::Temp)
                    .then(|| GENERATED_NAME.find(&text[range.end..]))
                    .flatten();
                spans.push(match generated {
                    Some(name) => Span {
                        range: start..range.end + name.end(),
                        place: None,
                    },
                    None => Span {
                        range,
                        place: Some(*place),
                    },
                });
            }
        }
        // Of a workspace and a generated name that are the same text, the workspace comes first.
        spans.sort_by_key(|span| span.place.is_none());
        spans
    }
}

/// `/a/app` is not in `/a/apple`, `/a/app.old` or `/b/a/app`, but is in `-I/a/app`, `"x\n/a/app"` and `in /a/app.`
fn is_whole_path(text: &str, range: &Range<usize>) -> bool {
    let is_name = |character: char| character.is_ascii_alphanumeric() || matches!(character, '_' | '-');
    let after = text[range.end..].chars();
    let runs_on = after.take(8).find(|&character| character != '.').is_some_and(is_name);
    let mut before = text[..range.start].chars().rev();
    let is_inside = match (before.next(), before.next()) {
        (Some('n' | 't' | 'r'), Some('\\')) | (Some('A'..='Z'), Some('-')) => false,
        (Some('.'), second) => second != Some('.') || before.next() != Some('.'),
        (last, _) => last.is_some_and(|last| is_name(last) || last == '~'),
    };
    !runs_on && !is_inside
}

/// The path as it stands in a `file:` URL.
pub fn url_spelling(path: &str) -> String {
    let spell = |byte: u8| match byte {
        b'\\' if cfg!(windows) => "/".to_owned(),
        _ if byte.is_ascii_alphanumeric() || b"/:-_.!$&'()*+,;=@".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    path.bytes().map(spell).collect()
}
