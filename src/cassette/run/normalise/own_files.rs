//! A cassette often lies in the workspace: as a draft and a lock while recording, and whole while replaying. The agent
//! sees them in listings and searches, so results are compared as they would be without them.

use std::path::Path;
use std::sync::{LazyLock, OnceLock};

use regex::Regex;

use super::host::{self, NO_OUTPUT, NO_PATHS, Output};
use super::{Source, pattern};

pub struct OwnFiles {
    /// The cassette's name, and the same as git quotes it.
    spellings: [String; 2],
    line: OnceLock<Regex>,
}

impl OwnFiles {
    pub fn of(cassette: &Path) -> Self {
        let name = cassette.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let quote = |byte: u8| {
            if byte.is_ascii() {
                char::from(byte).to_string()
            } else {
                format!("\\{byte:o}")
            }
        };
        Self {
            spellings: [name.bytes().map(quote).collect(), name],
            line: OnceLock::new(),
        }
    }

    pub fn hide(&self, text: String, source: Source) -> String {
        // A name with no extension could be an ordinary word.
        let is_named = self
            .spellings
            .iter()
            .any(|name| name.contains('.') && text.contains(name));
        if !is_named || !matches!(source, Source::Tool(_)) {
            return text;
        }
        match source.output() {
            Output::FileContent => text,
            Output::Matches => host::matches_in(&text, |heading| !self.without_lines(heading).is_empty()),
            Output::Paths => or_else(self.without_lines(&text).trim_end().to_owned(), NO_PATHS),
            _ => or_else(without_empty_status(&self.without_lines(&text)), NO_OUTPUT),
        }
    }

    /// Lines that end in one of the files, as listings do, or begin with one and a colon, as matches do; and the
    /// paragraph that `ls -R` gives to the lock.
    fn without_lines(&self, text: &str) -> String {
        let line = self.line.get_or_init(|| {
            let [quoted, plain] = self.spellings.each_ref().map(|name| regex::escape(name));
            let file = format!(r"(?:{quoted}|{plain})(?:\.partial|\.writer\.lock(?:/[0-9a-z.-]*)?)?");
            let lock = format!(
                r"\n(?:.*/)?{plain}\.writer\.lock:(?:\n(?:total .*|(?:.* )?(?:\.\.?|[0-9a-f-]{{36}}\.json))$)+"
            );
            Regex::new(&format!(
                r#"(?mR)^(?:{lock}|(?:.*[ \t/\\"])?{file}"?|(?:[^:\n]*[/\\])?{file}:.*)$\r?\n?"#
            ))
            .expect("the names are escaped")
        });
        line.replace_all(text, "").into_owned()
    }
}

/// What `git status` says when ours were the only untracked files.
fn without_empty_status(text: &str) -> String {
    static ALONE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^Untracked files:\n(?:  \(use .*\n)?\n(nothing added to commit .*)?"));
    let instead = |found: &regex::Captures| found.get(1).map_or("", |_| "nothing to commit, working tree clean");
    ALONE.replace_all(text, instead).into_owned()
}

fn or_else(text: String, when_empty: &str) -> String {
    if text.is_empty() { when_empty.to_owned() } else { text }
}
