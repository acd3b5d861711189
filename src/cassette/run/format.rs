//! The records of a file, less their hashes. Members are written in the order of these fields, for readers of a diff.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::normalise::Version;
use crate::json::Digest;

pub const FORMAT: &str = "dsh-retake/tape";
pub const VERSION: u32 = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Header {
    pub format: String,
    pub version: u32,
    pub created_at: String,
    pub retake_version: String,
    pub host_version: String,
    pub normaliser: Version,
    pub rules: UserRules,
    pub request_storage: Storage,
    /// How many patterns of its own the user redacted with. They are not stored, since one may spell a secret.
    #[serde(default, skip_serializing_if = "is_default")]
    pub redaction_patterns: usize,
}

/// The user's JavaScript regular expressions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UserRules {
    pub ignore: Vec<String>,
    pub ids: Vec<String>,
}

impl UserRules {
    /// These, and then those of `more` that are new.
    pub fn with(&self, more: &Self) -> Self {
        let join = |own: &[String], more: &[String]| {
            let added = more.iter().filter(|rule| !own.contains(rule));
            own.iter().chain(added).cloned().collect()
        };
        Self {
            ignore: join(&self.ignore, &more.ignore),
            ids: join(&self.ids, &more.ids),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "RequestStorage")]
pub enum Storage {
    #[default]
    Metadata,
    Full,
}

/// Who makes a call, and why.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(rename = "CallHead", optional_fields)]
pub struct Head {
    /// `main`, or a parent's name, a slash and the id of the tool call that started the child.
    pub agent: String,
    /// Absent for a step of the conversation.
    pub purpose: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Call {
    pub agent: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub purpose: Option<String>,
    /// Counts from 1 among the calls with the same head.
    pub step: u32,
    pub response: Response,
    #[serde(default, skip_serializing_if = "is_default")]
    pub redacted: Redactions,
    /// Where the secrets stand that this reply, or an earlier one, repeats.
    #[serde(default, skip_serializing_if = "is_default")]
    pub secrets: Vec<SecretPart>,
    pub request: Request,
    pub order: Order,
}

impl Call {
    pub fn head(&self) -> Head {
        Head {
            agent: self.agent.clone(),
            purpose: self.purpose.clone(),
        }
    }

    pub fn position(&self) -> String {
        self.head().at(self.step)
    }
}

impl Head {
    pub fn at(&self, step: u32) -> String {
        match &self.purpose {
            None => format!("agent {}, step {step}", self.agent),
            Some(purpose) => format!("agent {}, {purpose} call {step}", self.agent),
        }
    }

    /// Whether it is the conversation whose steps `--live-from` counts.
    pub fn is_main(&self) -> bool {
        self.agent == "main" && self.purpose.is_none()
    }

    pub fn is_child(&self) -> bool {
        self.agent.contains('/')
    }
}

/// A stream with its deltas joined.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(rename = "ModelReply")]
pub struct Response {
    #[ts(type = "object[]")]
    pub blocks: Vec<Value>,
    /// How many of the last blocks the stream never closed.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<_>", optional)]
    pub unclosed: u32,
    /// The chunks that belong to no block: usage, the finish, and any kind that a later host adds.
    #[ts(type = "object[]")]
    pub chunks: Vec<Value>,
    /// The caller gave up before the stream ended.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<_>", optional)]
    pub abandoned: bool,
    /// What the stream threw in place of a finish.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional, type = "{ code: string, message: string }")]
    pub thrown: Option<Value>,
}

impl Response {
    /// The `reason` of the finish chunk.
    pub fn finish(&self) -> &Value {
        self.chunks
            .iter()
            .find(|chunk| chunk["type"] == "finish")
            .map_or(&Value::Null, |chunk| &chunk["reason"])
    }

    pub fn tool_names(&self) -> impl Iterator<Item = &str> {
        self.blocks
            .iter()
            .filter(|block| block["type"] == "tool-call")
            .filter_map(|block| block["name"].as_str())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Redactions {
    /// Marks in text, reasoning and errors.
    pub prose: u64,
    /// The tools whose arguments hold a mark.
    pub arguments: Vec<String>,
}

/// A part that holds a repeated secret. A replay finds its own values by position, so no redaction rule is involved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SecretPart {
    #[serde(deserialize_with = "digest")]
    pub part: Digest,
    pub holes: Vec<Hole>,
    /// Of the part's text without what stands in the holes.
    #[serde(deserialize_with = "digest")]
    pub digest: Digest,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Hole {
    /// The secret's number, or 0 for one that no reply repeats.
    #[serde(skip_serializing_if = "is_default")]
    pub secret: u32,
    /// Counts from 0.
    pub line: u32,
    /// The bytes between the start of the line, or the hole before it there, and this one.
    pub gap: u32,
    /// The character that ends it, unless it is the last of its line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<char>,
    /// With `until`, how many such characters it holds. Without, the bytes that follow it in the line.
    #[serde(skip_serializing_if = "is_default")]
    pub rest: u32,
}

/// What a replay needs in order to interleave agents as they were.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[ts(rename = "CallOrder")]
pub struct Order {
    /// How many calls had ended when this one began.
    pub after: u32,
    /// The notices from background work that this step was the first to see.
    #[serde(skip_serializing_if = "is_default")]
    #[ts(as = "Option<_>", optional)]
    pub notices: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    #[ts(as = "Option<_>", optional)]
    pub opens_turn: bool,
    /// It raced with the host's exit, so a replay may end without it.
    #[serde(skip_serializing_if = "is_default")]
    #[ts(as = "Option<_>", optional)]
    pub optional: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    /// The number, from 1, of the call whose parts the ranges select.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base: Option<u32>,
    pub parts: Vec<Piece>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "is neither a range nor a part with only known members")]
pub enum Piece {
    /// From, and up to but not including.
    Range(u32, u32),
    New(Box<Part>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    pub kind: Kind,
    /// Of the tool, or of whatever sent the message.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub call: String,
    /// The tool reported an error. Recordings with normaliser 1 do not say.
    #[serde(default, skip_serializing_if = "is_default")]
    pub failed: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The numbers of the generated ids in its text, in order.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ids: Vec<u32>,
    /// The same for a result of our own tools, by field.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fields: BTreeMap<String, u32>,
    #[serde(deserialize_with = "digest")]
    pub digest: Digest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "PartKind")]
pub enum Kind {
    Settings,
    System,
    Tool,
    User,
    Context,
    Assistant,
    Result,
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, call, .. } = self;
        match self.kind {
            Kind::Settings => write!(f, "the choice of model and its settings"),
            Kind::System => write!(f, "the system prompt"),
            Kind::Tool => write!(f, "the schema of tool \"{name}\""),
            Kind::User => write!(f, "the user message (the prompt)"),
            Kind::Context => write!(f, "the message from \"{name}\""),
            Kind::Assistant => write!(f, "an assistant message"),
            Kind::Result => write!(f, "the result of tool call {call} ({name})"),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Seal {
    pub calls: u32,
    /// Children that were stopped, or still at work when the run ended.
    pub unfinished: Vec<String>,
    /// The longest that the run went without a call beginning or ending, in whole seconds.
    pub longest_wait: u32,
    /// A repair wrote this seal, so calls may be missing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub repaired: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn digest<'de, D: Deserializer<'de>>(source: D) -> Result<Digest, D::Error> {
    Digest::parse(String::deserialize(source)?).ok_or_else(|| D::Error::custom("is not a SHA-256 digest"))
}
