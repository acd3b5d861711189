use napi::Env;
use napi::bindgen_prelude::Utf16String;
use napi_derive::napi;

use super::bridge::{call, from_json};
use crate::json::Text;
use crate::redact::Redactor;

#[napi(object, object_from_js = false)]
pub struct Redaction {
    /// Absent when nothing changed, which saves copying the text back.
    pub text: Option<Utf16String>,
    pub count: f64,
}

/// UTF-16 both ways, so that lone surrogates survive.
#[napi]
pub fn redact(env: &Env, text: Utf16String, options: String) -> napi::Result<Redaction> {
    call(env, || {
        let redactor = Redactor::new(&from_json("redact options", &options)?)?;
        let text = String::from_utf16(&text).map_or_else(|_| Text::from_utf16(&text), Text::from);
        let redacted = redactor.redact_text(&text);
        let count = redacted.counts.total();
        Ok(Redaction { text: (count > 0).then(|| redacted.text.to_utf16().into()), count: count as f64 })
    })
}
