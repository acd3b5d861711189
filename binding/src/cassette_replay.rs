//! Replaying a format 1 cassette.

use std::path::Path;

use napi::Env;
use napi::bindgen_prelude::Object;
use napi_derive::napi;

use super::bridge::{call, spawn};
use retake_core::cancel::Cancel;
use retake_core::cassette::lines::Lines;
use retake_core::cassette::subagent::{Matcher, ReplayPolicy};
use retake_core::json::Document;
use retake_core::wire::to_json;

#[napi]
pub struct CassetteMatcher {
    matcher: Matcher,
    /// Only for a matcher that was loaded from a file.
    records: Vec<String>,
}

#[napi(object, object_from_js = false)]
pub struct CassetteDiagnosis {
    pub diagnostic: String,
    /// Only for a miss.
    pub message: Option<String>,
}

#[napi(ts_return_type = "Promise<CassetteMatcher>")]
pub fn load_cassette_matcher<'env>(
    env: &'env Env,
    path: String,
    allow_ambiguous: bool,
    allow_redacted: bool,
) -> napi::Result<Object<'env>> {
    spawn(env, move || {
        let policy = ReplayPolicy {
            allow_ambiguous,
            allow_redacted,
        };
        let (matcher, records) = Matcher::load(Lines::open(Path::new(&path))?, policy, &Cancel::default())?;
        Ok(CassetteMatcher { matcher, records })
    })
}

#[napi]
impl CassetteMatcher {
    #[napi(constructor)]
    pub fn new(env: &Env, cassette: String, allow_ambiguous: bool, allow_redacted: bool) -> napi::Result<Self> {
        let policy = ReplayPolicy {
            allow_ambiguous,
            allow_redacted,
        };
        call(env, || {
            Ok(Self {
                matcher: Matcher::of(Document::parse(&cassette)?.root(), policy)?,
                records: Vec::new(),
            })
        })
    }

    /// The header is record 0.
    #[napi]
    pub fn record(&self, index: u32) -> Option<String> {
        self.records.get(index as usize).cloned()
    }

    /// The index among the interactions, or `null` for a miss.
    #[napi]
    pub fn take(&mut self, env: &Env, live: String) -> napi::Result<Option<u32>> {
        call(env, || {
            Ok(self
                .matcher
                .take(Document::parse(&live)?.root())
                .map(|index| index as u32))
        })
    }

    #[napi]
    pub fn diagnose(&self, env: &Env, live: String) -> napi::Result<CassetteDiagnosis> {
        call(env, || {
            let diagnostic = self.matcher.diagnose(Document::parse(&live)?.root());
            Ok(CassetteDiagnosis {
                diagnostic: to_json(&diagnostic)?,
                message: diagnostic.explain(),
            })
        })
    }

    #[napi]
    pub fn check_consumed(&self, env: &Env) -> napi::Result<()> {
        call(env, || self.matcher.check_consumed())
    }
}
