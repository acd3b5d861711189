//! What every export needs: coded errors, a worker thread, cancellation and JSON conversion.

use std::panic::{AssertUnwindSafe, catch_unwind};

use napi::bindgen_prelude::{JsObjectValue, JsValue, Object, ToNapiValue};
use napi::{Env, JsError};
use napi_derive::napi;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::cancel::Cancel;
use crate::error::{Error, INTERNAL, INVALID_ARGUMENT, Result};

/// Raised from JavaScript when an `AbortSignal` fires. napi's own wrapper overwrites `signal.onabort`.
#[napi]
#[derive(Default)]
pub struct Canceller {
    flag: Cancel,
}

#[napi]
impl Canceller {
    #[napi(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[napi]
    pub fn cancel(&self) {
        self.flag.cancel();
    }
}

impl Canceller {
    pub fn flag(&self) -> Cancel {
        self.flag.clone()
    }
}

/// Runs `work` on the JavaScript thread. Its error, or its panic, is thrown with a `code`.
pub fn call<T>(env: &Env, work: impl FnOnce() -> Result<T>) -> napi::Result<T> {
    contain_panic(work).or_else(|error| Err(to_js_error(env, error)?))
}

/// Runs `work` on a thread of its own and returns a promise; libuv's four workers are too few for long jobs.
pub fn spawn<'env, T: ToNapiValue + Send + 'static>(
    env: &'env Env,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> napi::Result<Object<'env>> {
    let (deferred, promise) = env.create_deferred()?;
    std::thread::Builder::new()
        .name("retake".into())
        .stack_size(8 << 20)
        .spawn(move || {
            let outcome = contain_panic(work);
            deferred.resolve(move |env| outcome.or_else(|error| Err(to_js_error(&env, error)?)));
        })?;
    Ok(promise)
}

/// Reads options that JavaScript serialised. `what` names them in the error.
pub fn from_json<T: DeserializeOwned>(what: &str, json: &str) -> Result<T> {
    let invalid = |cause: String| Error::new(INVALID_ARGUMENT, format!("invalid {what}: {cause}"));
    // Going through a value keeps line and column numbers, which the caller never saw, out of the message.
    let value: serde_json::Value = serde_json::from_str(json).map_err(|cause| invalid(cause.to_string()))?;
    serde_path_to_error::deserialize(value).map_err(|cause| {
        let problem = without_value(&cause.inner().to_string());
        invalid(if cause.path().iter().next().is_none() {
            problem
        } else {
            format!("{}: {problem}", cause.path())
        })
    })
}

/// serde quotes the value that it refuses, which may be a secret, and names types as Rust does.
fn without_value(message: &str) -> String {
    let quotes_value = ["invalid type: ", "invalid value: ", "unknown variant "]
        .iter()
        .any(|start| message.starts_with(start));
    if !quotes_value {
        return message.to_owned();
    }
    let expected = match message
        .rsplit_once(", expected ")
        .map_or("another value", |(_, expected)| expected)
    {
        "a sequence" => "an array",
        "u8" | "u16" | "u32" | "u64" | "usize" => "a whole number, neither negative nor too large",
        "i32" | "i64" => "a whole number",
        "f64" => "a number",
        "path string" => "a string",
        other if other == "a map" || other.starts_with("struct ") => "an object",
        other => other,
    };
    format!("expected {expected}")
}

pub fn to_json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|cause| Error::new(INTERNAL, format!("cannot serialise a result: {cause}")))
}

fn contain_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(Error::new(
            INTERNAL,
            "dsh-retake hit a bug; please report it with the lines on stderr",
        ))
    })
}

fn to_js_error(env: &Env, error: Error) -> napi::Result<napi::Error> {
    let thrown = JsError::from(napi::Error::new(error.code.0, error.message)).into_unknown(*env);
    if let Some(details) = error.details {
        thrown.coerce_to_object()?.set_named_property("details", *details)?;
    }
    Ok(napi::Error::from(thrown))
}
