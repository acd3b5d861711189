//! The text that the command line, the slash commands and the tools share.

pub mod bisect;
pub mod checkpoints;
pub mod diff;
pub mod history;
pub mod restore;
mod text;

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
}

impl Reader {
    /// A suggested command, in the reader's spelling.
    fn command(&self, in_terminal: &str, in_session: &str) -> String {
        match self.audience {
            Audience::Terminal => format!("retake {in_terminal}{}", self.place),
            _ => in_session.into(),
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
