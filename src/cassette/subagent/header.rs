//! The first record: who recorded, and under which policy.

use std::sync::LazyLock;

use regress::Regex;
use serde::Serialize;

use super::call::{flag, text};
use crate::cassette::chain::{check_header, seal};
use crate::cassette::errors::invalid;
use crate::cassette::lines::Line;
use crate::cassette::shape::Field;
use crate::error::Result;
use crate::json::{Digest, Kind, Object, Text, Value};
use crate::redact::{Options, Redactor};

const FORMAT: &str = "dsh-subagent-cassette";
const TARGET: &str = "0.1.0-rc.7";
/// The ISO 8601 spellings that JavaScript's `Date.parse` reads too.
const DATE: &str = r"^\d{4}-\d\d-\d\d([Tt ]\d\d:\d\d(:[0-5]\d(\.\d+)?)?([Zz]|[+-]([01]\d|2[0-3]):?\d\d)?)?$";
const CAPABILITIES: [&str; 4] = ["outputSchema", "depthLimit", "toolFilter", "persona"];
const MEMBERS: [&str; 11] = [
    "kind",
    "format",
    "version",
    "cassetteId",
    "createdAt",
    "target",
    "provider",
    "requestStorage",
    "redactSecrets",
    "redactionPatterns",
    "hash",
];

#[derive(Clone, Debug)]
pub struct Header {
    pub id: Text<'static>,
    pub provider: Provider,
    pub request_storage: Text<'static>,
    pub redact_secrets: bool,
    pub redaction_patterns: Vec<Text<'static>>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Provider {
    pub cassette: Text<'static>,
    pub upstream: Text<'static>,
    capabilities: Capabilities,
    pub inherits_parent_context: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct Capabilities {
    output_schema: bool,
    depth_limit: bool,
    tool_filter: bool,
    persona: bool,
}

impl Header {
    /// Verifies the line, and gives the hash that starts the chain.
    pub fn read(line: &Line) -> Result<(Self, Digest)> {
        let document = line.parse()?;
        check(&Field::header(&document))?;
        Ok((Self::of(Some(document.root())), check_header(&document)?))
    }

    /// Verifies nothing: what is missing reads as empty.
    pub fn of(header: Option<Value>) -> Self {
        let member = |name| header.and_then(|header| header.get(name));
        let provider = |name| member("provider").and_then(|provider| provider.get(name));
        let [output_schema, depth_limit, tool_filter, persona] =
            CAPABILITIES.map(|name| flag(provider("capabilities").and_then(|all| all.get(name))));
        let patterns = member("redactionPatterns").into_iter().flat_map(Value::items);
        Self {
            id: text(member("cassetteId")),
            provider: Provider {
                cassette: text(provider("cassette")),
                upstream: text(provider("upstream")),
                capabilities: Capabilities {
                    output_schema,
                    depth_limit,
                    tool_filter,
                    persona,
                },
                inherits_parent_context: flag(provider("inheritsParentContext")),
            },
            request_storage: text(member("requestStorage")),
            redact_secrets: flag(member("redactSecrets")),
            redaction_patterns: patterns.map(|pattern| text(Some(pattern))).collect(),
        }
    }

    /// The policy fields on which the two disagree.
    pub fn differences(&self, other: &Self) -> Vec<&'static str> {
        let (ours, theirs) = (&self.provider, &other.provider);
        let fields = [
            ("provider.cassette", ours.cassette == theirs.cassette),
            ("provider.upstream", ours.upstream == theirs.upstream),
            ("provider.capabilities", ours.capabilities == theirs.capabilities),
            (
                "provider.inheritsParentContext",
                ours.inherits_parent_context == theirs.inherits_parent_context,
            ),
            ("requestStorage", self.request_storage == other.request_storage),
            ("redactSecrets", self.redact_secrets == other.redact_secrets),
            ("redactionPatterns", self.redaction_patterns == other.redaction_patterns),
        ];
        fields
            .into_iter()
            .filter(|(_, same)| !same)
            .map(|(field, _)| field)
            .collect()
    }

    /// The built-in rules and the recording's own patterns. Fails on an invalid pattern, which reading does not check.
    pub fn redactor(&self) -> Result<Redactor> {
        let patterns = self.redaction_patterns.iter().map(Text::to_string).collect();
        Redactor::new(&Options {
            patterns,
            ..Options::default()
        })
    }
}

/// Hashes and verifies a new header, and gives its text.
pub fn seal_header(header: Value) -> Result<String> {
    let text = seal(Object::of(header), None).text;
    Header::read(&Line {
        number: 1,
        bytes: text.clone().into_bytes(),
    })?;
    Ok(text)
}

fn check(header: &Field) -> Result<()> {
    if header.value.map(Value::kind) != Some(Kind::Object) {
        return Err(invalid("line 1 must be a cassette header object"));
    }
    if !header.get("kind").is("cassette/header") {
        return Err(invalid("line 1 is not a cassette header"));
    }
    header.closed(&MEMBERS)?;
    let spelling = |name| header.get(name).value.map_or("undefined", Value::source);
    if !header.get("format").is(FORMAT) {
        return Err(invalid(format!(
            "unsupported cassette format {:.100}",
            spelling("format")
        )));
    }
    if header.get("version").value.and_then(Value::as_f64) != Some(1.0) {
        return Err(invalid(format!(
            "unsupported cassette schema version {:.100}",
            spelling("version")
        )));
    }
    header.get("cassetteId").name()?;
    check_date(&header.get("createdAt"))?;
    check_target(&header.get("target"))?;
    check_provider(&header.get("provider"))?;
    let storage = header.get("requestStorage");
    if !storage.is("metadata") && !storage.is("full") {
        return Err(storage.refuse(r#"must be "metadata" or "full""#));
    }
    header.get("redactSecrets").boolean()?;
    header.get("redactionPatterns").strings().map(drop)
}

fn check_date(date: &Field) -> Result<()> {
    static SPELLING: LazyLock<Regex> = LazyLock::new(|| Regex::new(DATE).expect("the pattern is valid"));
    let text = date.name()?.to_string();
    let exists = text.parse::<jiff::Timestamp>().is_ok() || text.parse::<jiff::civil::DateTime>().is_ok();
    if exists && SPELLING.find(&text).is_some() {
        Ok(())
    } else {
        Err(date.refuse("must be an ISO timestamp"))
    }
}

fn check_target(target: &Field) -> Result<()> {
    target.closed(&["dshSubagent"])?;
    match target
        .get("dshSubagent")
        .value
        .and_then(Value::as_text)
        .unwrap_or("no version".into())
    {
        found if found == TARGET => Ok(()),
        found => Err(invalid(format!(
            "cassette targets @deepseek-ai/dsh-subagent {found:.100}, expected {TARGET}"
        ))),
    }
}

fn check_provider(provider: &Field) -> Result<()> {
    provider.closed(&["cassette", "upstream", "capabilities", "inheritsParentContext"])?;
    provider.get("cassette").name()?;
    provider.get("upstream").name()?;
    let capabilities = provider.get("capabilities");
    capabilities.closed(&CAPABILITIES)?;
    for name in CAPABILITIES {
        capabilities.get(name).boolean()?;
    }
    provider.get("inheritsParentContext").boolean().map(drop)
}
