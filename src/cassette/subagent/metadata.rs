//! All that may be stored or shown of a request. It is rebuilt member by member, so no other member can leak.

use serde::Serialize;

use super::call::{flag, number};
use crate::json::{Number, Text, Value};
use crate::redact::Redactor;

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Metadata {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<Text<'static>>,
    prompt_blocks: u64,
    prompt_bytes: u64,
    has_output_schema: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_depth: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    child_provider: Option<Text<'static>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    child_model: Option<Text<'static>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_filter: Option<ToolFilter>,
    has_persona: bool,
}

#[derive(Clone, Debug, Serialize)]
struct ToolFilter {
    #[serde(skip_serializing_if = "Option::is_none")]
    allow: Option<Vec<Text<'static>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    deny: Option<Vec<Text<'static>>>,
}

impl Metadata {
    pub fn of_request(request: Value) -> Self {
        let prompt = request.get("prompt");
        let agent_option = |name| request.get("agentOptions")?.get(name).and_then(owned_text);
        Self {
            prompt_blocks: prompt.map_or(0, |prompt| prompt.items().count()) as u64,
            prompt_bytes: prompt.map_or(0, |prompt| prompt.canonical().len()) as u64,
            has_output_schema: request.get("outputSchema").is_some(),
            child_provider: agent_option("provider"),
            child_model: agent_option("model"),
            has_persona: request.get("persona").is_some(),
            ..Self::copied_from(request)
        }
    }

    /// From an interaction, whichever way it stores its request.
    pub fn of_record(record: Value) -> Self {
        let stored = |name| record.get("request")?.get(name);
        if stored("storage").is_some_and(|storage| storage.is("full")) {
            return stored("value").map(Self::of_request).unwrap_or_default();
        }
        let Some(metadata) = stored("metadata") else {
            return Self::default();
        };
        Self {
            prompt_blocks: number(metadata.get("promptBlocks")) as u64,
            prompt_bytes: number(metadata.get("promptBytes")) as u64,
            has_output_schema: flag(metadata.get("hasOutputSchema")),
            child_provider: metadata.get("childProvider").and_then(owned_text),
            child_model: metadata.get("childModel").and_then(owned_text),
            has_persona: flag(metadata.get("hasPersona")),
            ..Self::copied_from(metadata)
        }
    }

    /// A label is free text, often from a model.
    pub fn redacted(self, redactor: Option<&Redactor>) -> Self {
        let Some(redactor) = redactor else { return self };
        Self {
            label: self.label.map(|label| redactor.redact_text(&label).text),
            ..self
        }
    }

    /// The members that a request and its metadata spell alike.
    fn copied_from(source: Value) -> Self {
        let names = |list: Value| list.items().filter_map(owned_text).collect();
        let filter = |lists: Value| ToolFilter {
            allow: lists.get("allow").map(names),
            deny: lists.get("deny").map(names),
        };
        Self {
            label: source.get("label").and_then(owned_text),
            max_depth: source.get("maxDepth").and_then(Value::as_f64).map(Number),
            tool_filter: source.get("toolFilter").map(filter),
            ..Self::default()
        }
    }
}

fn owned_text(value: Value) -> Option<Text<'static>> {
    value.as_text().map(Text::into_owned)
}
