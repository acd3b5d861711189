//! What a reproduced run fixes for its second stage. Secrets stay out: only salted digests of them are kept.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::judge::Findings;
use super::request::Request;
use crate::error::{Code, Error, Result};
use crate::json::Digest;
use crate::redact::Redactor;

/// These decide what the test is. The others carry over, but may be given anew.
const FIXED: [&str; 5] = ["command", "cwd", "expectFailure", "setupCommand", "include"];
const CARRIED: [&str; 5] = ["accept", "regressionCommand", "repeat", "timeoutMs", "network"];

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Frozen {
    salt: String,
    /// Redacted, so a value serves again only if its digest still matches.
    options: BTreeMap<String, Value>,
    digests: BTreeMap<String, String>,
    env: BTreeMap<String, String>,
    test_paths: Vec<String>,
    /// The digests of the names of the tests that were reproduced.
    targets: BTreeSet<String>,
    /// Whether each of them must pass with the fix, or one is enough.
    pub are_targets_required: bool,
}

impl Frozen {
    pub fn new(request: &Request, test_paths: Vec<String>, record: &Findings, redactor: &Redactor) -> Self {
        let salt = uuid::Uuid::new_v4().simple().to_string();
        let given = json!(request);
        let names = || FIXED.iter().chain(&CARRIED).map(|&name| name.to_owned());
        let redacted = |name: &str| {
            let mut value = given[name].clone();
            redact_strings(&mut value, redactor);
            value
        };
        Self {
            options: names().map(|name| (name.clone(), redacted(&name))).collect(),
            digests: names()
                .map(|name| (name.clone(), salted(&salt, &given[&name])))
                .collect(),
            env: request
                .env
                .iter()
                .map(|(name, value)| (name.clone(), salted(&salt, &json!(value))))
                .collect(),
            targets: record.targets.iter().map(|id| salted(&salt, &json!(id))).collect(),
            are_targets_required: record.are_targets_required,
            salt,
            test_paths,
        }
    }

    pub fn is_target(&self, id: &str) -> bool {
        self.targets.contains(&salted(&self.salt, &json!(id)))
    }

    /// Fills in what the second stage left out, and names the options that it changed but may not.
    pub fn resume(&self, request: &mut Request) -> Result<Vec<String>> {
        let again = |what: String| {
            Error::new(
                Code::InvalidArgument,
                format!("give {what} again as in the first stage; secret values are not stored"),
            )
        };
        let mut given = json!(request);
        let mut changed = Vec::new();
        for (name, stored) in &self.options {
            let is_frozen = |value: &Value| self.digests.get(name) == Some(&salted(&self.salt, value));
            if given[name].is_null() || given[name] == json!([]) {
                given[name] = Some(stored.clone())
                    .filter(is_frozen)
                    .ok_or_else(|| again(name.clone()))?;
            } else if FIXED.contains(&name.as_str()) && !is_frozen(&given[name]) {
                changed.push(name.clone());
            }
        }
        if let Some(name) = self.env.keys().find(|&name| !request.env.contains_key(name)) {
            return Err(again(format!("{name} in env")));
        }
        let differs =
            |(name, value): &(&String, &String)| self.env.get(*name) != Some(&salted(&self.salt, &json!(value)));
        changed.extend(
            request
                .env
                .iter()
                .filter(differs)
                .map(|(name, _)| format!("{name} in env")),
        );
        *request = serde_json::from_value(given).map_err(|cause| Error::new(Code::Internal, cause.to_string()))?;
        request.test_paths.extend(self.test_paths.iter().cloned());
        Ok(changed)
    }
}

fn salted(salt: &str, value: &Value) -> String {
    Digest::of(format!("{salt}{value}")).to_string()
}

fn redact_strings(value: &mut Value, redactor: &Redactor) {
    match value {
        Value::String(text) => *text = redactor.redact(text).text.into_owned(),
        Value::Array(items) => items.iter_mut().for_each(|item| redact_strings(item, redactor)),
        _ => {}
    }
}
