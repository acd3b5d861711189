use napi::Env;
use napi::bindgen_prelude::Object;
use napi_derive::napi;
use serde_json::json;

use super::bridge::{Canceller, from_json, spawn, to_json};
use super::sandbox::Confiner;
use crate::repro;

/// Resolves to `{ report, summary }`.
#[napi(ts_return_type = "Promise<string>")]
pub fn prove<'env>(
    env: &'env Env,
    place: String,
    request: String,
    canceller: &Canceller,
    confiner: Option<&Confiner>,
) -> napi::Result<Object<'env>> {
    let (cancel, confine) = (canceller.flag(), confiner.map(Confiner::confine));
    spawn(env, move || {
        let (place, request) = (from_json("folders", &place)?, from_json("options", &request)?);
        let report = repro::prove(&place, request, confine.as_deref(), &|_| {}, &cancel)?;
        to_json(&json!({ "summary": repro::summarize(&report), "report": report }))
    })
}

#[napi(ts_return_type = "Promise<string>")]
pub fn show_proof<'env>(
    env: &'env Env,
    place: String,
    query: String,
    canceller: &Canceller,
) -> napi::Result<Object<'env>> {
    let cancel = canceller.flag();
    spawn(env, move || {
        Ok(
            repro::show(&from_json("folders", &place)?, &from_json("query", &query)?, &cancel)?
                .text()
                .to_owned(),
        )
    })
}

#[napi(ts_return_type = "Promise<string>")]
pub fn clean_up_proofs<'env>(
    env: &'env Env,
    place: String,
    run_id: Option<String>,
    canceller: &Canceller,
) -> napi::Result<Object<'env>> {
    let cancel = canceller.flag();
    spawn(env, move || {
        Ok(repro::cleanup(&from_json("folders", &place)?, run_id.as_deref(), &cancel)?.describe())
    })
}
