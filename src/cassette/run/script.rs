//! A recording as a script to read. It has no time, call id or token count, so two of them make a short diff.
//!
//! Each line of a reply stands behind a sign, so no text can pass for a step or a call.

use serde::Serialize;
use serde_json::Value;

use super::file::RunCassette;
use super::format::{Call, Kind, Part, Piece, Response, UserRules};
use crate::cancel::Cancel;
use crate::cassette::lines::Lines;
use crate::error::Result;
use crate::terminal::{escape, escape_lines};

/// Enough of a digest to show that it has changed.
const SHOWN_DIGITS: usize = 8;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Script {
    host_version: String,
    rules: UserRules,
    repaired: bool,
    calls: Vec<Step>,
}

#[derive(Serialize)]
struct Step {
    position: String,
    /// The parts that this request was the first to hold.
    given: Vec<Part>,
    response: Response,
}

pub fn read(lines: Lines, cancel: &Cancel) -> Result<Script> {
    let RunCassette {
        header,
        mut calls,
        seal,
    } = RunCassette::read(lines, cancel)?;
    // A title ends at any moment, which would move it about in a diff.
    calls.sort_by_key(|call| call.purpose.as_deref() == Some("session-title"));
    Ok(Script {
        host_version: header.host_version,
        rules: header.rules,
        repaired: seal.repaired,
        calls: calls.into_iter().map(step_of).collect(),
    })
}

fn step_of(call: Call) -> Step {
    let position = call.position();
    let mut given = Vec::new();
    for piece in call.request.parts {
        if let Piece::New(part) = piece
            && part.kind != Kind::Assistant
        {
            given.push(*part);
        }
    }
    Step {
        position,
        given,
        response: call.response,
    }
}

impl Script {
    /// Safe to print.
    pub fn lines(&self) -> Vec<String> {
        let mut page = Page::default();
        page.line(format!("Recorded with DSH {}", self.host_version));
        for (option, rules) in [("--ignore", &self.rules.ignore), ("--id", &self.rules.ids)] {
            for rule in rules {
                page.line(format!("Rule: {option} {rule}"));
            }
        }
        if self.repaired {
            page.line("It was repaired, and may lack calls".into());
        }
        for step in &self.calls {
            page.line(String::new());
            page.line(step.position.clone());
            step.given.iter().for_each(|part| page.part(part));
            step.response.blocks.iter().for_each(|block| page.block(block));
            page.ending(&step.response);
        }
        page.0
    }
}

#[derive(Default)]
struct Page(Vec<String>);

impl Page {
    fn line(&mut self, line: String) {
        self.0.push(escape(&line).into_owned());
    }

    fn quote(&mut self, sign: char, text: &str) {
        let text = escape_lines(text.strip_suffix('\n').unwrap_or(text));
        for line in text.split('\n') {
            let space = if line.is_empty() { "" } else { " " };
            self.0.push(format!("    {sign}{space}{line}"));
        }
    }

    fn part(&mut self, part: &Part) {
        let digest = part.digest.to_string();
        let digits = &digest.trim_start_matches("sha256:")[..SHOWN_DIGITS];
        let name = match part.kind {
            Kind::Result if part.failed => format!("the error from {}", part.name),
            Kind::Result => format!("the result of {}", part.name),
            _ => part.to_string(),
        };
        self.line(format!("  given {name} [{digits}]"));
        if let Some(text) = &part.text {
            self.quote('|', text);
        }
    }

    fn block(&mut self, block: &Value) {
        match (block["type"].as_str(), block["text"].as_str()) {
            (Some("tool-call"), _) => self.tool_call(block),
            (Some(kind @ ("text" | "reasoning")), Some(text)) => {
                self.line(if kind == "text" { "  says" } else { "  thinks" }.into());
                self.quote('>', text);
            }
            _ => self.line(format!("  gives {block}")),
        }
    }

    fn tool_call(&mut self, block: &Value) {
        let tool = block["name"].as_str().unwrap_or_default();
        self.line(format!("  calls {tool}"));
        let Some(arguments) = block["arguments"].as_object() else {
            return self.line(format!("    with {}", block["arguments"]));
        };
        let mut bodies = Vec::new();
        for (name, value) in arguments {
            let sign = match (tool, name.as_str()) {
                ("bash" | "pwsh", "command") => Some('$'),
                ("edit", "old_string") | ("str_replace_editor", "old_str") => Some('-'),
                ("edit", "new_string") | ("write", "content") | ("str_replace_editor", "new_str" | "file_text") => {
                    Some('+')
                }
                _ => None,
            };
            match (sign, value.as_str()) {
                (Some(sign), Some(text)) => bodies.push((sign, text)),
                (None, Some(text)) if text.contains('\n') => {
                    self.line(format!("    {name}:"));
                    self.quote('|', text);
                }
                (None, Some(text)) => self.line(format!("    {name}: {text}")),
                (_, None) => self.line(format!("    {name}: {value}")),
            }
        }
        bodies.sort_by_key(|&(sign, _)| sign != '-');
        for (sign, text) in bodies {
            self.quote(sign, text);
        }
    }

    fn ending(&mut self, response: &Response) {
        let finish = response.finish();
        if let Some(thrown) = &response.thrown {
            self.line(format!("  fails with {thrown}"));
        } else if response.abandoned {
            self.line("  is abandoned".into());
        } else if finish["kind"] != "stop" && finish["kind"] != "tool-calls" {
            self.line(format!("  ends with {finish}"));
        }
    }
}
