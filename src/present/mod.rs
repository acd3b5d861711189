//! The text that the command line, the slash commands and the tools share.

pub mod bisect;
pub mod checkpoints;
pub mod diff;
pub mod history;
pub mod restore;
mod text;

use std::collections::HashMap;

use serde::Deserialize;
use ts_rs::TS;

pub use self::text::local_time;
use crate::wording::{Audience, Language};

/// Who reads a text.
#[derive(Clone, Debug, Deserialize, TS)]
pub struct Reader {
    pub audience: Audience,
    pub language: Language,
    /// On the command line: the flags that a suggested command needs in order to reach the same checkpoints.
    #[serde(skip)]
    pub place: String,
    #[serde(default, rename = "commandNames")]
    #[ts(as = "Option<_>", optional)]
    pub command_names: CommandNames,
}

/// The name under which each slash command is registered. It is not its own if another plugin has that.
#[derive(Clone, Debug, Default, Deserialize, TS)]
pub struct CommandNames(#[ts(type = "Record<string, string>")] HashMap<String, String>);

impl CommandNames {
    /// `line` is a slash command and its arguments.
    pub fn spell(&self, line: &str) -> String {
        let (command, arguments) = line.split_at(line.find(' ').unwrap_or(line.len()));
        match self.0.get(command.trim_start_matches('/')) {
            Some(name) => format!("/{name}{arguments}"),
            None => line.into(),
        }
    }
}

impl Reader {
    /// A suggested command, in the reader's spelling.
    fn command(&self, in_terminal: &str, in_session: &str) -> String {
        match self.audience {
            Audience::Terminal => format!("retake {in_terminal}{}", self.place),
            _ => self.command_names.spell(in_session),
        }
    }
}

/// Formats the English or the Chinese text, whichever the reader has.
macro_rules! say {
    ($reader:expr, $english:literal, $chinese:literal $(, $name:ident = $value:expr)* $(,)?) => {
        match $reader.language {
            $crate::wording::Language::En => format!($english $(, $name = $value)*),
            $crate::wording::Language::Zh => format!($chinese $(, $name = $value)*),
        }
    };
}
use say;
