//! Looks for secrets that a cassette still holds. A finding says where and by which rule, and quotes nothing: even
//! a call key can hold a secret.

use serde::Serialize;

use super::call::Call;
use super::reader::Reader;
use crate::cancel::Cancel;
use crate::cassette::lines::Lines;
use crate::error::Result;
use crate::json::{Edits, Text, Value};
use crate::redact::{Counts, Redactor};

#[derive(Serialize)]
pub struct Scan {
    pub interactions: u64,
    pub findings: Vec<Secret>,
}

#[derive(Serialize)]
pub struct Secret {
    pub line: u64,
    /// The header has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sequence: Option<u64>,
    pub field: &'static str,
    pub rule: &'static str,
    pub count: u64,
}

pub fn scan(lines: Lines, cancel: &Cancel) -> Result<Scan> {
    let reader = Reader::start(lines)?;
    let redactor = reader.header.redactor()?;
    let mut findings = Vec::new();
    let mut report = |line, sequence, field, counts: &Counts| {
        findings.extend(counts.iter().map(|(rule, count)| Secret {
            line,
            sequence,
            field,
            rule,
            count,
        }));
    };

    // A pattern may be a secret written out. It would match itself, so only the built-in rules read the patterns.
    report(
        1,
        None,
        "redactionPatterns",
        &in_texts(&Redactor::default(), reader.header.redaction_patterns.clone()),
    );
    let study = |call: Call, record: Value| {
        let within = |name| {
            (
                name,
                record
                    .get(name)
                    .map(|value| in_value(&redactor, value))
                    .unwrap_or_default(),
            )
        };
        let found = [
            ("callKey", in_texts(&redactor, [slug_of(&call)])),
            within("request"),
            within("outcome"),
        ];
        (call, found)
    };
    let verified = reader.read(cancel, study, |line, call, found| {
        for (field, counts) in &found {
            report(line.number, Some(call.sequence), field, counts);
        }
    })?;
    Ok(Scan {
        interactions: verified.interactions,
        findings,
    })
}

/// What redaction would replace, and also what it cannot: secrets used as member names.
fn in_value(redactor: &Redactor, root: Value) -> Counts {
    let mut counts = redactor.edit_json(root, &mut Edits::default());
    let (mut pending, mut names) = (vec![root], Vec::new());
    while let Some(value) = pending.pop() {
        pending.extend(value.items());
        for (name, member) in value.members() {
            names.push(name);
            pending.push(member);
        }
    }
    counts.merge(&in_texts(&Redactor::default(), names));
    counts
}

fn in_texts<'t>(redactor: &Redactor, texts: impl IntoIterator<Item = Text<'t>>) -> Counts {
    let mut counts = Counts::default();
    for text in texts {
        for finding in redactor.find(text.as_bytes()) {
            counts.add(finding.rule, 1);
        }
    }
    counts
}

/// The part of a call key that came from the label.
fn slug_of(call: &Call) -> Text<'static> {
    let key = call.call_key.to_str_lossy();
    let name = key.rsplit('/').next().unwrap_or_default();
    name.rsplit_once('-').map_or(name, |(slug, _)| slug).to_owned().into()
}
