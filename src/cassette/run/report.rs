//! What `retake cassette` can say about a file. Only listed metadata leaves this module: never a prompt or a reply.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;
use serde_json::Value;

use super::compare::differences;
use super::file::{Entry, Reader, RunCassette, Writer, with_remedy};
use super::format::{Call, Head, Header, Piece, Seal, Storage};
use super::normalise::Version;
use super::parts::LivePart;
use super::player::obstacle_in;
use super::request_delta::RequestExpander;
use super::response::{MEMBER_RULE, redact_members, references_in, texts_in};
use crate::cancel::Cancel;
use crate::cassette::errors::invalid;
use crate::cassette::lines::Lines;
use crate::error::Result;
use crate::json::Digest;
use crate::redact::{self, MARK, Redactor};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub file: String,
    pub format: String,
    pub version: u32,
    pub created_at: String,
    pub host_version: String,
    pub normaliser: u32,
    pub rules: usize,
    pub request_storage: Storage,
    pub agents: usize,
    pub model_calls: u32,
    pub tool_calls: usize,
    pub redacted_replies: usize,
    pub redacted_arguments: usize,
    /// Why the cassette cannot be replayed, if that is so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unreplayable: Option<String>,
    /// The variables from which a replay takes secrets.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub variables: BTreeSet<String>,
    pub repaired: bool,
    pub last_hash: Digest,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub calls: Option<Vec<ListedCall>>,
}

#[derive(Serialize)]
pub struct ListedCall {
    pub agent: String,
    pub purpose: Option<String>,
    pub step: u32,
    pub outcome: &'static str,
    pub tools: Vec<String>,
    #[serde(skip)]
    pub position: String,
}

/// Verifies the file while holding one record at a time.
pub fn summarize(lines: Lines, lists_calls: bool, cancel: &Cancel) -> Result<Summary> {
    let file = lines.path().to_string_lossy().into();
    let mut reader = Reader::new(lines)?;
    let mut agents = BTreeSet::new();
    let mut listed = Vec::new();
    let (mut tool_calls, mut redacted_replies, mut redacted_arguments) = (0, 0, 0);
    let (mut unreplayable, mut variables) = (None, BTreeSet::new());
    let seal = loop {
        cancel.check()?;
        let call = match reader.next_record().map_err(with_remedy)? {
            Entry::Call(call) => call,
            Entry::Seal(seal) => break seal,
        };
        tool_calls += call.response.tool_names().count();
        redacted_replies += usize::from(call.redacted.prose > 0);
        redacted_arguments += call.redacted.arguments.len();
        unreplayable = unreplayable.or_else(|| obstacle_in(&call));
        for name in references_in(&call.response) {
            variables.extend(name.strip_prefix("env:").map(str::to_owned));
        }
        listed.extend(lists_calls.then(|| list(&call)));
        agents.insert(call.agent);
    };
    let Header {
        format,
        version,
        created_at,
        host_version,
        normaliser,
        rules,
        request_storage,
        ..
    } = reader.header;
    Ok(Summary {
        file,
        format,
        version,
        created_at,
        host_version,
        normaliser: normaliser.into(),
        rules: rules.ignore.len() + rules.ids.len(),
        request_storage,
        agents: agents.len(),
        model_calls: seal.calls,
        tool_calls,
        redacted_replies,
        redacted_arguments,
        unreplayable,
        variables,
        repaired: seal.repaired,
        last_hash: reader.hash,
        calls: lists_calls.then_some(listed),
    })
}

fn list(call: &Call) -> ListedCall {
    let Call { response, .. } = call;
    let finish = ["stop", "tool-calls", "max-tokens", "error", "aborted"]
        .into_iter()
        .find(|&kind| response.finish()["kind"] == kind);
    let outcome = finish
        .or(response.abandoned.then_some("aborted"))
        .or(response.thrown.as_ref().map(|_| "error"));
    ListedCall {
        agent: call.agent.clone(),
        purpose: call.purpose.clone(),
        step: call.step,
        outcome: outcome.unwrap_or("other"),
        tools: response.tool_names().map(str::to_owned).collect(),
        position: call.position(),
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Diff {
    pub equivalent: bool,
    pub expected_calls: usize,
    pub actual_calls: usize,
    pub policy_changes: Vec<&'static str>,
    pub added: Vec<String>,
    pub removed: Vec<String>,
    pub changed: Vec<Change>,
}

#[derive(Serialize)]
pub struct Change {
    pub call: String,
    /// The first part that differs and did not already in the agent's step before.
    pub request: Option<String>,
    pub reply: bool,
}

/// Pairs calls by agent and step. What a provider makes up afresh each time, call ids and usage, does not count.
pub fn diff(expected: Lines, actual: Lines, cancel: &Cancel) -> Result<Diff> {
    let (expected, actual) = (RunCassette::read(expected, cancel)?, RunCassette::read(actual, cancel)?);
    let (before, mut after) = (Comparable::of(&expected), Comparable::of(&actual));
    let (mut removed, mut changed) = (Vec::new(), Vec::new());
    let mut expanders = (RequestExpander::default(), RequestExpander::default());
    let mut known = BTreeSet::new();
    for (index, call) in before.calls.iter().enumerate() {
        cancel.check()?;
        let Some(other) = after.positions.remove(&(call.head(), call.step)) else {
            removed.push(expected.calls[index].position());
            continue;
        };
        let live: Vec<_> = expanders
            .1
            .parts(&after.calls, other)
            .into_iter()
            .map(LivePart::recorded)
            .collect();
        let found = differences(&expanders.0.parts(&before.calls, index), &live, &mut |then, now| {
            now.matches(then)
        });
        let mut news = found.iter().filter(|difference| known.insert(difference.digests()));
        let request = news.next().map(|difference| difference.describe());
        news.for_each(drop);
        let reply = call.response != after.calls[other].response;
        if reply || request.is_some() {
            changed.push(Change {
                call: expected.calls[index].position(),
                request,
                reply,
            });
        }
    }
    let added: BTreeSet<usize> = after.positions.into_values().collect();
    let policies = [
        ("rules", expected.header.rules != actual.header.rules),
        (
            "requestStorage",
            expected.header.request_storage != actual.header.request_storage,
        ),
    ];
    let policy_changes: Vec<_> = policies
        .into_iter()
        .filter_map(|(name, differs)| differs.then_some(name))
        .collect();
    Ok(Diff {
        equivalent: added.is_empty() && removed.is_empty() && changed.is_empty() && policy_changes.is_empty(),
        expected_calls: expected.calls.len(),
        actual_calls: actual.calls.len(),
        policy_changes,
        added: added.into_iter().map(|index| actual.calls[index].position()).collect(),
        removed,
        changed,
    })
}

/// A cassette's calls, with each tool call's id replaced by its place in its agent's conversation.
struct Comparable {
    calls: Vec<Call>,
    positions: BTreeMap<(Head, u32), usize>,
}

impl Comparable {
    fn of(cassette: &RunCassette) -> Self {
        let mut places: BTreeMap<String, String> = BTreeMap::new();
        let mut calls = cassette.calls.clone();
        for call in &mut calls {
            let rename = |segment: &str| {
                let (id, namesake) = segment.split_at(segment.find('#').unwrap_or(segment.len()));
                format!("{}{namesake}", places.get(id).map_or(id, String::as_str))
            };
            call.agent = call.agent.split('/').map(rename).collect::<Vec<_>>().join("/");
            for piece in &mut call.request.parts {
                if let Piece::New(part) = piece {
                    part.call = rename(&part.call);
                }
            }
            call.response.chunks.retain(|chunk| chunk["type"] != "usage");
            for (at, block) in call
                .response
                .blocks
                .iter_mut()
                .filter(|block| block["type"] == "tool-call")
                .enumerate()
            {
                if let Value::String(id) = block["id"].take() {
                    places.insert(id, format!("{}.{}", call.step, at + 1));
                }
            }
        }
        let positions = calls
            .iter()
            .enumerate()
            .map(|(index, call)| ((call.head(), call.step), index))
            .collect();
        Self { calls, positions }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Scan {
    pub model_calls: usize,
    pub findings: Vec<Secret>,
}

#[derive(Serialize)]
pub struct Secret {
    pub line: usize,
    pub field: &'static str,
    pub rule: &'static str,
    pub count: u64,
}

/// Looks for what today's rules would redact, and for what redaction cannot change: secrets used as member names.
pub fn scan(lines: Lines, cancel: &Cancel) -> Result<Scan> {
    let mut reader = Reader::new(lines)?;
    let redactor = Redactor::new(&redact::Options {
        // Earlier recordings had stock dummies redacted like any secret.
        keep_dummies: reader.header.normaliser >= Version::V2,
        ..Default::default()
    })?;
    let mut findings = Vec::new();
    let mut search = |line: usize, field: &'static str, mut value: Value| {
        let mut counts = BTreeMap::new();
        for text in texts_in(&value) {
            let found = redactor.find(without_placeholders(text).as_bytes());
            found
                .iter()
                .for_each(|found| *counts.entry(found.rule).or_default() += 1);
        }
        let members = redact_members(&mut value, &redactor);
        counts.extend((members > 0).then_some((MEMBER_RULE, members)));
        findings.extend(counts.into_iter().map(|(rule, count)| Secret {
            line,
            field,
            rule,
            count,
        }));
    };
    search(1, "rules", serde_json::json!(reader.header.rules));
    let mut model_calls = 0;
    while let Entry::Call(mut call) = reader.next_record().map_err(with_remedy)? {
        cancel.check()?;
        model_calls += 1;
        for block in call
            .response
            .blocks
            .iter_mut()
            .filter(|block| block["type"] == "tool-call")
        {
            block["id"].take();
        }
        search(model_calls + 1, "response", serde_json::json!(call.response));
        let texts = call.request.parts.into_iter().filter_map(|piece| match piece {
            Piece::New(part) => part.text,
            Piece::Range(..) => None,
        });
        search(model_calls + 1, "request", texts.collect());
    }
    Ok(Scan { model_calls, findings })
}

/// A placeholder after `password=` hides its value as well as a mark does.
fn without_placeholders(text: &str) -> Cow<'_, str> {
    static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("⟦(?:[a-z-]{2,9}(?::[0-9]{1,6}){0,2}|env:[0-9A-Za-z_]+)⟧").expect("the pattern is valid")
    });
    PLACEHOLDER.replace_all(text, MARK)
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Repair {
    pub output: String,
    pub kept: u32,
    /// What was wrong at the point where copying stopped.
    pub damage: Option<String>,
    pub dropped_lines: usize,
    pub last_hash: Digest,
}

/// Copies the calls up to the first damage: each request builds on earlier ones, so none after it can be trusted.
pub fn repair(lines: Lines, output: &Path, cancel: &Cancel) -> Result<Repair> {
    let reader = Reader::new(lines)?;
    let writer = Writer::create(output, &reader.header)?;
    copy_whole_calls(reader, writer, output, cancel).inspect_err(|_| drop(std::fs::remove_file(output)))
}

fn copy_whole_calls(mut reader: Reader, mut writer: Writer, output: &Path, cancel: &Cancel) -> Result<Repair> {
    let mut kept = 0;
    let (seal, damage) = loop {
        cancel.check()?;
        match reader.next_record() {
            Ok(Entry::Call(call)) => writer.call(&call)?,
            Ok(Entry::Seal(seal)) => break (seal, None),
            Err(damage) if kept == 0 => {
                return Err(invalid(format!("there is no whole call to keep: {}", damage.message)));
            }
            Err(damage) => {
                break (
                    Seal {
                        calls: kept,
                        repaired: true,
                        ..Seal::default()
                    },
                    Some(damage.message),
                );
            }
        }
        kept += 1;
    };
    let last_hash = writer.seal(&seal)?;
    let dropped_lines = reader.count_lines()? - kept as usize - if damage.is_some() { 1 } else { 2 };
    Ok(Repair {
        output: output.to_string_lossy().into(),
        kept,
        damage,
        dropped_lines,
        last_hash,
    })
}
