use napi::Env;
use napi::bindgen_prelude::Object;
use napi_derive::napi;
use serde_json::json;

use super::bridge::{Canceller, from_json, spawn, to_json};
use super::checkpoint::open;
use super::sandbox::Confiner;
use crate::cli::{Contents, describe_bisect};

/// Enough to see a usual step, and little of a model's context.
const DIFF_LINES: usize = 80;

#[napi(ts_return_type = "Promise<string>")]
pub fn bisect<'env>(
    env: &'env Env,
    place: String,
    request: String,
    shows_contents: bool,
    canceller: &Canceller,
    confiner: Option<&Confiner>,
) -> napi::Result<Object<'env>> {
    let (cancel, confine) = (canceller.flag(), confiner.map(Confiner::confine));
    spawn(env, move || {
        let (workspace, request) = (open(&place, &cancel)?, from_json("options", &request)?);
        let report = crate::bisect::bisect(&workspace, &request, confine.as_deref(), &|_| {}, &cancel)?;
        let text = describe_bisect(
            &report,
            if shows_contents {
                Contents::DiffLines(DIFF_LINES)
            } else {
                Contents::Withheld
            },
        );
        to_json(
            &json!({ "text": text, "verdict": report.verdict, "firstBad": report.first_bad, "lastGood": report.last_good }),
        )
    })
}
