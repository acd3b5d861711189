use napi::Env;
use napi_derive::napi;

use super::bridge::call;

use retake_core::json::Document;

#[napi]
pub fn canonical_json(env: &Env, text: String) -> napi::Result<String> {
    call(env, || Ok(Document::parse(&text)?.root().canonical().into_owned()))
}

#[napi]
pub fn fingerprint(env: &Env, text: String) -> napi::Result<String> {
    call(env, || Ok(Document::parse(&text)?.root().digest().to_string()))
}
