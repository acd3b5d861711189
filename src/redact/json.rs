//! Redacts JSON values: whole members by their name, and every other string as text. Names are never changed.

use std::borrow::Cow;

use rayon::prelude::*;

use super::dummies::is_stock_dummy;
use super::fields::{self, Role};
use super::randomness::is_listed;
use super::stream::{Lines, SHARE, Scope};
use super::{Counts, Finding, MARK, Redacted, Redactor, assignments, blobs, finding, names};
use crate::error::{Code, Error, Result};
use crate::json::{Edits, Kind, Text, Value};
use crate::workers::in_parallel;

const RULE: &str = "secret-member";
const NAMES: [&str; 5] = ["authorization", "cookie", "password", "secret", "token"];
const NAME_ENDINGS: [&str; 5] = ["apikey", "accesstoken", "refreshtoken", "idtoken", "clientsecret"];

/// A string that must survive for its document to stay valid, and the field name to give when it would not.
pub type Protected<'d> = (Value<'d>, &'static str);

impl Redactor {
    pub fn redact_text<'a>(&self, text: &Text<'a>) -> Redacted<Text<'a>> {
        let Redacted { text: bytes, counts } = self.redact_bytes(text.as_bytes());
        match bytes {
            Cow::Borrowed(_) => Redacted {
                text: text.clone(),
                counts,
            },
            Cow::Owned(bytes) => Redacted {
                text: Text::from_wtf8(bytes),
                counts,
            },
        }
    }

    /// The canonical text of a subagent request or result, redacted. Its content blocks are protected.
    pub fn redact_json<'d>(&self, value: Value<'d>) -> Result<Redacted<Cow<'d, str>>> {
        let lists = ["prompt", "output"].into_iter().filter_map(|name| value.get(name));
        self.check_protected(protected_in_blocks(lists.flat_map(Value::items)))?;
        let mut edits = Edits::default();
        let counts = self.edit_json(value, &mut edits);
        Ok(Redacted {
            text: value.canonical_with(&edits),
            counts,
        })
    }

    /// Fails with `INVALID_CONFIG` if redaction would change one of these strings.
    pub fn check_protected<'d>(&self, strings: impl IntoIterator<Item = Protected<'d>>) -> Result<()> {
        let is_hit = |value: Value| {
            value
                .as_text()
                .is_some_and(|text| !self.find(text.as_bytes()).is_empty())
        };
        match strings.into_iter().find(|&(value, _)| is_hit(value)) {
            None => Ok(()),
            Some((_, field)) => Err(Error::new(
                Code::InvalidConfig,
                format!("redaction would change the protected content-block field \"{field}\"; narrow the pattern"),
            )),
        }
    }

    /// Adds to `edits` what redacts `root`, with nothing protected. An existing mark is not counted again.
    pub fn edit_json(&self, root: Value, edits: &mut Edits) -> Counts {
        let mut counts = Counts::default();
        let (mut pending, mut strings) = (vec![(None::<Text>, root)], Vec::new());
        while let Some((name, value)) = pending.pop() {
            if value.kind() == Kind::String {
                strings.push((name, value));
                continue;
            }
            let name = name.filter(|name| name.as_bytes().len() <= names::LONGEST_NAME);
            pending.extend(value.items().map(|item| (name.clone(), item)));
            let mut label = secret_label(value);
            for (name, member) in value.members() {
                if !is_secret_member(&name.to_str_lossy()) {
                    let label = label.take_if(|_| {
                        fields::role_of(name.as_bytes()) == Some(Role::Value)
                            && !is_listed("content result", name.as_bytes())
                    });
                    pending.push((label.or(Some(name)), member));
                } else if member.as_text().is_some_and(|text| self.keeps(text.as_bytes())) {
                    // A known value or a pattern may still match it.
                    pending.push((None, member));
                } else if !member.is(MARK) {
                    edits.replace_with_text(member, &MARK.into());
                    counts.add(RULE, 1);
                }
            }
        }
        let redact = |(name, value): (Option<Text>, _)| Some((value, self.redact_member(name, value)?));
        let changed: Vec<_> = if root.source().len() < SHARE {
            strings.into_iter().filter_map(redact).collect()
        } else {
            in_parallel(|| strings.into_par_iter().filter_map(redact).collect())
        };
        for (value, redacted) in changed {
            edits.replace_with_text(value, &redacted.text);
            counts.merge(&redacted.counts);
        }
        counts
    }

    fn keeps(&self, value: &[u8]) -> bool {
        self.0.keeps_dummies && is_stock_dummy(value)
    }

    /// `None` if the string stays as it is.
    fn redact_member(&self, name: Option<Text>, value: Value) -> Option<Redacted<Text<'static>>> {
        let original = value.as_text()?;
        let findings = self.find_in_member(name.as_ref().map_or(&[], Text::as_bytes), original.as_bytes());
        let Redacted { text, counts } = finding::redact(original.as_bytes(), &findings);
        (!counts.is_empty()).then(|| Redacted {
            text: Text::from_wtf8(text.into_owned()),
            counts,
        })
    }

    /// A string's name counts as it would in the document's text: `db_password` condemns it and `callId` excuses it.
    fn find_in_member(&self, name: &[u8], text: &[u8]) -> Vec<Finding> {
        let mut findings = Lines::new(self, Scope::BuiltIn).find_all(text);
        if matches!(&findings[..], [only] if only.rule == blobs::HIGH_ENTROPY && only.span.len() == text.len())
            && names::is_descriptor(name)
        {
            findings.clear();
        }
        if let Some(found) = assignments::find_in_string(name, text)
            && !self.keeps(text)
        {
            let mut whole = vec![found];
            self.0.patterns.drop_allowed(text, &mut whole);
            findings.extend(whole);
            finding::join_overlaps(&mut findings);
        }
        self.0.patterns.add_matches(text, &mut findings);
        findings
    }
}

/// The `type` of each content block, tool results followed, and the `mediaType` of each image.
pub fn protected_in_blocks<'d>(blocks: impl IntoIterator<Item = Value<'d>>) -> Vec<Protected<'d>> {
    let mut protected = Vec::new();
    let mut pending = Vec::from_iter(blocks);
    while let Some(block) = pending.pop() {
        let Some(kind) = block.get("type").filter(|kind| kind.kind() == Kind::String) else {
            continue;
        };
        protected.push((kind, "type"));
        if kind.is("tool-result") {
            pending.extend(block.get("content").into_iter().flat_map(Value::items));
        } else if kind.is("image") {
            let media_type = block
                .get("attachment")
                .and_then(|attachment| attachment.get("mediaType"));
            protected.extend(media_type.map(|value| (value, "mediaType")));
        }
    }
    protected
}

/// The name that a pair such as `{ "name": "DB_PASSWORD", "value": … }` gives to its value, if it is a secret's.
fn secret_label(pair: Value<'_>) -> Option<Text<'_>> {
    pair.members()
        .filter(|(name, _)| fields::role_of(name.as_bytes()) == Some(Role::Label))
        .filter_map(|(_, label)| label.as_text())
        .find(|label| names::classify_label(label.as_bytes()).is_some())
}

fn is_secret_member(name: &str) -> bool {
    let folded: String = name
        .chars()
        .flat_map(char::to_lowercase)
        .filter(char::is_ascii_alphanumeric)
        .collect();
    NAMES.contains(&folded.as_str()) || NAME_ENDINGS.iter().any(|ending| folded.ends_with(ending))
}
