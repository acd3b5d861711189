//! Turns the live values of a call into what may be stored of them.

use super::metadata::Metadata;
use crate::error::{Code, Error, Result};
use crate::json::{Object, Text, Value};
use crate::redact::{Options, Redacted, Redactor};

const LONGEST_SLUG: usize = 32;

#[derive(Clone)]
pub struct Recorder {
    /// `None` when redaction is off.
    redactor: Option<Redactor>,
}

impl Recorder {
    /// A pattern that does not compile is refused even when redaction is off.
    pub fn new(redact_secrets: bool, patterns: Vec<String>) -> Result<Self> {
        let redactor = Redactor::new(&Options {
            patterns,
            ..Options::default()
        })
        .map_err(|cause| {
            Error::new(
                Code::InvalidConfig,
                format!("invalid cassette redaction pattern: {}", cause.message),
            )
        })?;
        Ok(Self {
            redactor: redact_secrets.then_some(redactor),
        })
    }

    /// The `SLUG-HASH` of a call key. The slug is made from the label once that is redacted.
    pub fn call_name(&self, label: &str, parent_context_fingerprint: &str, request_fingerprint: &str) -> String {
        let label = self
            .redactor
            .as_ref()
            .map_or(label.into(), |redactor| redactor.redact(label).text);
        let identity = Object::default()
            .with(
                "parentContextFingerprint",
                Text::from(parent_context_fingerprint).to_json(),
            )
            .with("requestFingerprint", Text::from(request_fingerprint).to_json());
        format!("{}-{}", slug(&label), identity.digest().short())
    }

    /// The `request` member of a record, as JSON.
    pub fn store_request(&self, request: Value, in_full: bool) -> Result<String> {
        if in_full {
            let (value, redactions) = self
                .redact(request)?
                .unwrap_or_else(|| (request.source().to_owned(), 0));
            return Ok(format!(
                r#"{{"storage":"full","value":{value},"redactions":{redactions}}}"#
            ));
        }
        let metadata = Metadata::of_request(request).redacted(self.redactor.as_ref());
        let metadata = serde_json::to_string(&metadata).expect("metadata has string keys only");
        Ok(format!(r#"{{"storage":"metadata","metadata":{metadata}}}"#))
    }

    /// A request, result or error without its secrets, and their number; `None` if it had none.
    pub fn redact(&self, value: Value) -> Result<Option<(String, u64)>> {
        let Some(redactor) = &self.redactor else {
            return Ok(None);
        };
        let Redacted { text, counts } = redactor.redact_json(value)?;
        Ok((!counts.is_empty()).then(|| (text.into_owned(), counts.total())))
    }
}

fn slug(label: &str) -> String {
    let lower = label.to_lowercase();
    let words = lower
        .split(|character: char| !character.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    let mut slug = Vec::from_iter(words).join("-");
    slug.truncate(LONGEST_SLUG);
    if slug.is_empty() { "agent".into() } else { slug }
}
