//! Stores what the model said with placeholders for paths, ids and secrets, and says it again.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::added_ids::rename;
use super::format::{Call, Piece, Redactions, Response};
use super::normalise::{CLOSE, KnownFolder, KnownFolders, OPEN, Span, push_escaped, splice, url_spelling};
use super::parts::Fingerprinter;
use super::secrets::{MODEL_KEY, Repeated, Substitute, occurrences};
use super::shell::Quoting;
use crate::error::{Code, Error, Result};
use crate::json::{Document, Edits};
use crate::redact::{MARK, Redactor};

/// Members that give a block or a chunk its meaning.
const PROTECTED: [&str; 3] = ["type", "mediaType", "kind"];
/// The name of the rule that a member's name makes its value a secret.
pub const MEMBER_RULE: &str = "secret-member";
/// Leaves room for the record around the arguments, within the reader's 128 levels.
const MAX_ARGUMENT_DEPTH: usize = 100;

/// Fails if a tool call would be stored with a mark, since no replay could execute it. `at` names the call.
pub fn store(
    mut response: Response,
    at: &str,
    fingerprinter: &mut Fingerprinter,
    places: &KnownFolders,
) -> Result<(Response, Redactions)> {
    fingerprinter.note_said(&response.blocks);
    let texts = response.blocks.iter();
    let said = Vec::from_iter(
        texts.filter_map(|block| Some(block["text"].as_str().or(block["arguments"].as_str())?.to_owned())),
    );
    let mut redactions = Redactions::default();
    for value in response
        .blocks
        .iter_mut()
        .chain(&mut response.chunks)
        .chain(&mut response.thrown)
    {
        let arguments = (value["type"] == "tool-call").then(|| value["arguments"].take());
        let mut rules = Vec::new();
        visit_strings(value, "", &mut |name, text| {
            if PROTECTED.contains(&name) && !fingerprinter.secrets.redactor.find(text.as_bytes()).is_empty() {
                let message = format!("redaction would change the protected field \"{name}\"; narrow the pattern");
                return Err(Error::new(Code::InvalidConfig, message));
            }
            // A tool call's id is random by design, and later requests name it.
            if name != "id" || arguments.is_none() {
                let stored = store_text(text, fingerprinter, places);
                if !stored.rules.is_empty() && name == "text" {
                    fingerprinter.note_redacted(text, &stored.redacted);
                }
                rules.extend(stored.rules);
                *text = stored.template;
            }
            Ok(())
        })?;
        let Some(arguments) = arguments else {
            redactions.prose += rules.len() as u64 + redact_members(value, &fingerprinter.secrets.lenient);
            continue;
        };
        let mut arguments = parse_object(&arguments).unwrap_or(arguments);
        rules.extend(store_arguments(&mut arguments, fingerprinter, places));
        if let Some(rule) = rules.first() {
            let tool = value["name"].as_str().unwrap_or_default();
            let message = format!(
                "{at}: the rule {rule} found a secret in an argument of tool \"{tool}\", and a replay would have \
                 nowhere to take it from, so nothing is recorded. If it is a secret, let the agent read it from a file \
                 or a variable. If it is none, pass --redact-allow PATTERN or set redactionAllow"
            );
            return Err(Error::new(Code::CassetteRedacted, message));
        }
        value["arguments"] = arguments;
    }
    for text in said {
        fingerprinter.secrets.note_said(&text);
    }
    Ok((response, redactions))
}

/// Gives the rules behind the secrets that could not become references.
fn store_arguments(
    arguments: &mut Value,
    fingerprinter: &mut Fingerprinter,
    places: &KnownFolders,
) -> Vec<&'static str> {
    let real = secret_members(arguments, &fingerprinter.secrets.lenient);
    for member in secret_members(arguments, &fingerprinter.secrets.redactor) {
        if let Value::String(text) = &member
            && !fingerprinter.secrets.allows(text)
        {
            fingerprinter.secrets.trace(text, !real.contains(&member));
        }
    }
    let mut rules = Vec::new();
    let Ok(()) = visit_strings(arguments, "", &mut |_, text| -> Result<(), Infallible> {
        let stored = store_text(text, fingerprinter, places);
        rules.extend(stored.rules);
        *text = stored.template;
        Ok(())
    });
    for member in secret_members(arguments, &fingerprinter.secrets.lenient) {
        let text = member.as_str().map_or(member.to_string(), str::to_owned);
        if !fingerprinter.secrets.allows(&text) {
            rules.push(MEMBER_RULE);
        }
    }
    rules
}

/// Takes out of a stored call the secrets that only a later reply showed to be such. True if there were any.
pub fn hide_repeated(call: &mut Call, secrets: &[Repeated]) -> bool {
    let mut has_changed = false;
    let mut replace = |text: &mut String, value: &str, with: &str| {
        let mut spans = occurrences(text, value);
        spans.retain(|span| !is_in_placeholder(text, span.start));
        if !spans.is_empty() {
            *text = splice(text, spans.into_iter().map(|span| (span, with)), String::push_str);
            has_changed = true;
        }
    };
    for secret in secrets.iter().filter(|secret| !secret.is_dummy) {
        for block in &mut call.response.blocks {
            for name in ["text", "arguments"] {
                let Some(member) = block.get_mut(name) else { continue };
                let Ok(()) = visit_strings(member, "", &mut |_, text| -> Result<(), Infallible> {
                    replace(text, &secret.value, &secret.placeholder);
                    Ok(())
                });
            }
        }
        for piece in &mut call.request.parts {
            if let Piece::New(part) = piece
                && let Some(text) = &mut part.text
            {
                replace(text, &secret.value, MARK);
            }
        }
    }
    has_changed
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
    /// The rule behind each mark.
    rules: Vec<&'static str>,
}

fn store_text(text: &str, fingerprinter: &mut Fingerprinter, places: &KnownFolders) -> Stored {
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
    let replaced = Vec::from_iter(edits.iter().map(|(range, _)| range.clone()));
    let secrets = fingerprinter.secrets.in_reply(text, &replaced);
    edits.retain(|(range, _)| {
        let next = secrets.partition_point(|(span, _)| span.end <= range.start);
        secrets.get(next).is_none_or(|(span, _)| span.start >= range.end)
    });
    let (mut marks, mut rules) = (Vec::new(), Vec::new());
    for (span, substitute) in secrets {
        match substitute {
            Substitute::Reference(placeholder) => edits.push((span, placeholder)),
            Substitute::Mark(rule) => {
                rules.push(rule);
                marks.push((span.clone(), MARK));
                edits.push((span, MARK.to_owned()));
            }
        }
    }
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    Stored {
        template: splice(text, edits, push_escaped),
        redacted: splice(text, marks, String::push_str),
        rules,
    }
}

/// Redacts each string of a stored value once more, and leaves its placeholders.
pub fn redact_stored(value: &mut Value, redactor: &Redactor) {
    let Ok(()) = visit_strings(value, "", &mut |_, text| -> Result<(), Infallible> {
        let mut findings = redactor.find(text.as_bytes());
        findings.retain(|found| {
            !text[found.span.clone()].contains([OPEN, CLOSE]) && !is_in_placeholder(text, found.span.start)
        });
        *text = splice(
            text,
            findings.into_iter().map(|found| (found.span, MARK)),
            String::push_str,
        );
        Ok(())
    });
}

fn is_in_placeholder(text: &str, at: usize) -> bool {
    let is_name = |character: char| character.is_ascii_alphanumeric() || "_-:".contains(character);
    text[..at].trim_end_matches(is_name).ends_with(OPEN) && text[at..].trim_start_matches(is_name).starts_with(CLOSE)
}

/// Redacts what is secret by the name that it stands under, such as `password` or `DB_PASSWORD`.
pub fn redact_members(value: &mut Value, redactor: &Redactor) -> u64 {
    take_secret_members(value, redactor).len() as u64
}

fn secret_members(value: &Value, redactor: &Redactor) -> Vec<Value> {
    take_secret_members(&mut value.clone(), redactor)
}

/// Leaves a mark in the place of each.
fn take_secret_members(value: &mut Value, redactor: &Redactor) -> Vec<Value> {
    // A placeholder hides its value, and a secret that shows by its own shape is the caller's to count.
    let mut unexplained = value.clone();
    let Ok(()) = visit_strings(&mut unexplained, "", &mut |_, text| -> Result<(), Infallible> {
        if text.contains(OPEN) || !redactor.find(text.as_bytes()).is_empty() {
            text.clear();
        }
        Ok(())
    });
    let mut taken = Vec::new();
    let text = unexplained.to_string();
    let mut edits = Edits::default();
    if let Ok(document) = Document::parse(&text)
        && !redactor.edit_json(document.root(), &mut edits).is_empty()
    {
        let marked = serde_json::from_str(&document.root().canonical_with(&edits)).unwrap_or_default();
        copy_marks(&marked, value, &mut taken);
    }
    taken
}

fn copy_marks(marked: &Value, value: &mut Value, taken: &mut Vec<Value>) {
    match value {
        _ if holds_no_secret(value) => {}
        _ if *marked == MARK => taken.push(std::mem::replace(value, MARK.into())),
        Value::Array(items) => {
            for (at, item) in items.iter_mut().enumerate() {
                copy_marks(&marked[at], item, taken);
            }
        }
        Value::Object(members) => {
            for (name, member) in members {
                copy_marks(&marked[name], member, taken);
            }
        }
        _ => {}
    }
}

/// A switch, nothing, or references with at most a label each, as in `Bearer ⟦secret:1⟧` or `session=⟦id:2⟧`.
fn holds_no_secret(value: &Value) -> bool {
    static REFERENCES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\A(?:(?:[A-Za-z_-]{1,24}[ =])?⟦(?:secret|env|id):[0-9A-Za-z_:]+⟧[;: ]*)*\z")
            .expect("the pattern is valid")
    });
    match value {
        Value::Null | Value::Bool(_) => true,
        Value::String(text) => text == MARK || REFERENCES.is_match(text),
        _ => false,
    }
}

/// What this run has in place of a recording's placeholders.
pub struct Values<'a> {
    pub places: &'a KnownFolders,
    pub ids: &'a HashMap<u32, String>,
    pub secrets: &'a HashMap<u32, String>,
    /// Values that the recording holds as plain text, and this run's.
    pub renamed: &'a HashMap<String, String>,
}

impl Values<'_> {
    /// Fails with what this run lacks.
    pub fn get(&self, name: &str) -> Result<String, String> {
        if let Some(place) = KnownFolder::named(name) {
            return Ok(self.places.path(place).to_owned());
        }
        match name.split_once(':') {
            Some(("env", variable)) => {
                let is_readable = !variable.eq_ignore_ascii_case(MODEL_KEY);
                let value = std::env::var(variable)
                    .ok()
                    .filter(|value| is_readable && !value.is_empty());
                value.ok_or_else(|| format!("the value of the variable {variable}, which this run lacks; set it"))
            }
            Some(("secret", number)) => {
                let value = number.parse().ok().and_then(|number| self.secrets.get(&number));
                value
                    .cloned()
                    .ok_or_else(|| "a secret that this run has not read".into())
            }
            _ => self
                .id(name)
                .ok_or_else(|| "a generated id that this run has not produced".into()),
        }
    }

    fn id(&self, name: &str) -> Option<String> {
        let mut numbers = name.strip_prefix("id:")?.split(':').map(str::parse::<u32>);
        let value = self.ids.get(&numbers.next()?.ok()?)?;
        match numbers.next() {
            None => Some(value.clone()),
            Some(length) => value.get(..length.ok()? as usize).map(str::to_owned),
        }
    }
}

/// The response for this run. Fails with the placeholder that this run has no value for.
pub fn for_this_run(stored: &Response, values: &Values) -> Result<Response, String> {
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
            *text = fill(&rename(text, values.renamed), values, |before, value| match name {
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

fn fill(template: &str, values: &Values, spell: impl Fn(&str, &str) -> String) -> Result<String, String> {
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
        let mut value = values.get(name)?;
        if out.ends_with("file://") {
            value = url_spelling(&value);
        }
        let is_plain = Quoting::Bare.escape(&value) == value;
        out += &if is_plain { value } else { spell(&out, &value) };
        rest = after;
    }
    Ok(out + rest)
}

/// The names of the placeholders for secrets, such as `secret:1` and `env:NAME`, in order.
pub fn references_in(response: &Response) -> Vec<String> {
    static REFERENCE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("⟦⟦|⟦((?:secret|env):[^⟧]*)⟧").expect("the pattern is valid"));
    let text = serde_json::json!(response).to_string();
    let names = REFERENCE.captures_iter(&text).filter_map(|found| found.get(1));
    names.map(|name| name.as_str().to_owned()).collect()
}

/// Every string and member name.
pub fn texts_in(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(texts_in).collect(),
        Value::Object(members) => members
            .keys()
            .map(String::as_str)
            .chain(members.values().flat_map(texts_in))
            .collect(),
        _ => Vec::new(),
    }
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
