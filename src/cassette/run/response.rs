//! Stores what the model said with placeholders for paths and ids and marks for secrets, and says it again.

use std::collections::HashMap;
use std::convert::Infallible;

use serde_json::Value;

use super::format::{Redactions, Response};
use super::normalise::{CLOSE, KnownFolder, KnownFolders, OPEN, Span, push_escaped, splice, url_spelling};
use super::parts::Fingerprinter;
use super::shell::Quoting;
use crate::error::{Code, Error, Result};
use crate::json::{Document, Edits};
use crate::redact::{MARK, Redactor};

/// Members that give a block or a chunk its meaning.
const PROTECTED: [&str; 3] = ["type", "mediaType", "kind"];
/// Leaves room for the record around the arguments, within the reader's 128 levels.
const MAX_ARGUMENT_DEPTH: usize = 100;

pub fn store(
    mut response: Response,
    fingerprinter: &mut Fingerprinter,
    places: &KnownFolders,
) -> Result<(Response, Redactions)> {
    fingerprinter.note_said(&response.blocks);
    let mut redactions = Redactions::default();
    for value in response
        .blocks
        .iter_mut()
        .chain(&mut response.chunks)
        .chain(&mut response.thrown)
    {
        let arguments = (value["type"] == "tool-call").then(|| value["arguments"].take());
        let mut marks = 0;
        visit_strings(value, "", &mut |name, text| {
            if PROTECTED.contains(&name) && !fingerprinter.redactor.find(text.as_bytes()).is_empty() {
                let message = format!("redaction would change the protected field \"{name}\"; narrow the pattern");
                return Err(Error::new(Code::InvalidConfig, message));
            }
            // A tool call's id is random by design, and later requests name it.
            if name != "id" || arguments.is_none() {
                let stored = store_text(text, fingerprinter, places);
                if stored.marks > 0 && name == "text" {
                    fingerprinter.note_redacted(text, &stored.redacted);
                }
                marks += stored.marks;
                *text = stored.template;
            }
            Ok(())
        })?;
        let Some(arguments) = arguments else {
            redactions.prose += marks + redact_members(value, &fingerprinter.redactor);
            continue;
        };
        let mut arguments = parse_object(&arguments).unwrap_or(arguments);
        visit_strings(&mut arguments, "", &mut |_, text| -> Result<()> {
            let stored = store_text(text, fingerprinter, places);
            marks += stored.marks;
            *text = stored.template;
            Ok(())
        })?;
        if marks + redact_members(&mut arguments, &fingerprinter.redactor) > 0 {
            redactions
                .arguments
                .push(value["name"].as_str().unwrap_or_default().to_owned());
        }
        value["arguments"] = arguments;
    }
    Ok((response, redactions))
}

/// Arguments read better as an object, and only there are their escapes undone. Broken ones stay text.
fn parse_object(arguments: &Value) -> Option<Value> {
    let text = arguments.as_str()?;
    Document::parse_structure(text, MAX_ARGUMENT_DEPTH)
        .ok()?
        .check_numbers()
        .ok()?;
    serde_json::from_str(text).ok().filter(Value::is_object)
}

struct Stored {
    template: String,
    redacted: String,
    marks: u64,
}

fn store_text(text: &str, fingerprinter: &Fingerprinter, places: &KnownFolders) -> Stored {
    let placeholder = |Span { range, place }: Span| {
        let value = &text[range.clone()];
        let placeholder = match place {
            Some(_) if KnownFolders::is_universal(value) => return None,
            Some(place) => place.placeholder(),
            None => match fingerprinter.replaceable_id(value) {
                Some((number, true)) => format!("{OPEN}id:{number}{CLOSE}"),
                Some((number, false)) => format!("{OPEN}id:{number}:{}{CLOSE}", value.len()),
                // The model made this one up, or a replay will not learn it, so only the folder that it is in can move.
                None => {
                    return places
                        .temp_prefix(value)
                        .map(|size| (range.start..range.start + size, KnownFolder::Temp.placeholder()));
                }
            },
        };
        Some((range, placeholder))
    };
    let mut edits: Vec<_> = fingerprinter
        .normaliser
        .spans(text, places)
        .into_iter()
        .filter_map(placeholder)
        .collect();
    // Nothing is stored of what a placeholder covers, however much it looks like a secret.
    let mut secrets = fingerprinter.redactor.find(text.as_bytes());
    secrets.retain(|secret| {
        let before = edits.partition_point(|(range, _)| range.start <= secret.span.start);
        edits[..before]
            .last()
            .is_none_or(|(range, _)| range.end < secret.span.end)
    });
    edits.retain(|(range, _)| {
        let next = secrets.partition_point(|secret| secret.span.end <= range.start);
        secrets.get(next).is_none_or(|secret| secret.span.start >= range.end)
    });
    let marks = secrets.iter().map(|secret| (secret.span.clone(), MARK.to_owned()));
    edits.extend(marks.clone());
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    Stored {
        template: splice(text, edits, push_escaped),
        redacted: splice(text, marks, String::push_str),
        marks: secrets.len() as u64,
    }
}

/// Redacts what is secret by the name that it stands under, such as `password` or `DB_PASSWORD`.
pub fn redact_members(value: &mut Value, redactor: &Redactor) -> u64 {
    // A placeholder hides its value, and a secret that shows by its own shape is the caller's to count.
    let mut unexplained = value.clone();
    let Ok(()) = visit_strings(&mut unexplained, "", &mut |_, text| -> Result<(), Infallible> {
        if text.contains(OPEN) || !redactor.find(text.as_bytes()).is_empty() {
            text.clear();
        }
        Ok(())
    });
    let text = unexplained.to_string();
    let Ok(document) = Document::parse(&text) else { return 0 };
    let mut edits = Edits::default();
    if redactor.edit_json(document.root(), &mut edits).is_empty() {
        return 0;
    }
    let marked = serde_json::from_str(&document.root().canonical_with(&edits)).unwrap_or_default();
    copy_marks(&marked, value)
}

fn copy_marks(marked: &Value, value: &mut Value) -> u64 {
    match value {
        _ if *marked == MARK => u64::from(std::mem::replace(value, MARK.into()) != MARK),
        Value::Array(items) => items
            .iter_mut()
            .enumerate()
            .map(|(at, item)| copy_marks(&marked[at], item))
            .sum(),
        Value::Object(members) => members
            .iter_mut()
            .map(|(name, member)| copy_marks(&marked[name], member))
            .sum(),
        _ => 0,
    }
}

/// The response for this run. Fails with the placeholder that this run has no value for.
pub fn for_this_run(stored: &Response, places: &KnownFolders, ids: &HashMap<u32, String>) -> Result<Response, String> {
    let mut response = stored.clone();
    for value in response
        .blocks
        .iter_mut()
        .chain(&mut response.chunks)
        .chain(&mut response.thrown)
    {
        let is_shell = value["type"] == "tool-call" && value["name"] == "bash";
        let is_broken = value["arguments"].is_string();
        visit_strings(value, "", &mut |name, text| -> Result<(), String> {
            *text = fill(text, places, ids, |before, value| match name {
                "command" if is_shell => Quoting::after(before).escape(value),
                "arguments" if is_broken => value.replace('\\', r"\\").replace('"', "\\\""),
                _ => value.to_owned(),
            })?;
            Ok(())
        })?;
        if value["type"] == "tool-call" && value["arguments"].is_object() {
            value["arguments"] = value["arguments"].to_string().into();
        }
    }
    Ok(response)
}

fn fill(
    template: &str,
    places: &KnownFolders,
    ids: &HashMap<u32, String>,
    spell: impl Fn(&str, &str) -> String,
) -> Result<String, String> {
    let mut out = String::with_capacity(template.len());
    let mut rest = template;
    while let Some((before, after)) = rest.split_once(OPEN) {
        out.push_str(before);
        if let Some(after) = after.strip_prefix(OPEN) {
            out.push(OPEN);
            rest = after;
            continue;
        }
        let (name, after) = after.split_once(CLOSE).ok_or("an unclosed placeholder")?;
        let id = || {
            let mut numbers = name.strip_prefix("id:")?.split(':').map(str::parse::<u32>);
            let value = ids.get(&numbers.next()?.ok()?)?;
            numbers
                .next()
                .map_or(Some(value.as_str()), |length| value.get(..length.ok()? as usize))
        };
        let value = KnownFolder::named(name).map(|place| places.path(place)).or_else(id);
        let value = value.ok_or("a generated id that this run has not produced")?;
        let value = if out.ends_with("file://") {
            url_spelling(value)
        } else {
            value.to_owned()
        };
        let is_plain = Quoting::Bare.escape(&value) == value;
        out += &if is_plain { value } else { spell(&out, &value) };
        rest = after;
    }
    Ok(out + rest)
}

/// Calls `visit` with each string and the name of the member that holds it.
fn visit_strings<E>(
    value: &mut Value,
    name: &str,
    visit: &mut impl FnMut(&str, &mut String) -> Result<(), E>,
) -> Result<(), E> {
    match value {
        Value::String(text) => visit(name, text),
        Value::Array(items) => items.iter_mut().try_for_each(|item| visit_strings(item, name, visit)),
        Value::Object(members) => members
            .iter_mut()
            .try_for_each(|(name, member)| visit_strings(member, name, visit)),
        _ => Ok(()),
    }
}
