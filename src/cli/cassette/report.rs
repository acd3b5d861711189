use serde::Serialize;

use crate::cli::Answer;
use crate::terminal;

/// What a command has to say.
pub struct Report {
    /// Safe to print.
    pub lines: Vec<String>,
    pub answer: Answer,
}

impl Report {
    pub fn json(value: &impl Serialize) -> Self {
        Self {
            lines: vec![terminal::json(value)],
            answer: Answer::Yes,
        }
    }

    /// Escapes each line.
    pub fn text(lines: impl IntoIterator<Item = String>) -> Self {
        Self {
            lines: lines
                .into_iter()
                .map(|line| terminal::escape(&line).into_owned())
                .collect(),
            answer: Answer::Yes,
        }
    }

    pub fn answering(self, yes: bool) -> Self {
        Self {
            answer: if yes { Answer::Yes } else { Answer::No },
            ..self
        }
    }
}

/// What a repair did, for `--json` and for people.
pub struct Copied {
    pub fields: serde_json::Value,
    pub lines: Vec<String>,
}
