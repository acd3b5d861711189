//! What every export needs: coded errors, a worker thread and cancellation.

use retake_core::workers::{self, Lane};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use napi::bindgen_prelude::{JsObjectValue, JsValue, Object, ToNapiValue};
use napi::{Env, JsError};
use napi_derive::napi;

use retake_core::cancel::Cancel;
use retake_core::error::{Code, Error, Result};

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

/// Runs `work` on a worker thread and returns a promise. libuv's four workers belong to the host.
pub fn spawn<'env, T: ToNapiValue + Send + 'static>(
    env: &'env Env,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> napi::Result<Object<'env>> {
    spawn_in(Lane::Brief, env, work)
}

pub fn spawn_in<'env, T: ToNapiValue + Send + 'static>(
    lane: Lane,
    env: &'env Env,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> napi::Result<Object<'env>> {
    let (deferred, promise) = env.create_deferred()?;
    let settle = move |outcome: Result<T>| deferred.resolve(move |env| call(&env, || outcome));
    // Whoever takes it first settles the promise. A job that was refused a thread may still be run later.
    let unsettled = Arc::new(Mutex::new(Some(settle)));
    let take = move || unsettled.lock().unwrap_or_else(PoisonError::into_inner).take();
    let take_on_refusal = take.clone();
    let queued = workers::spawn(lane, move || {
        if let Some(settle) = take() {
            settle(contain_panic(work));
        }
    });
    if let Err(refusal) = queued
        && let Some(settle) = take_on_refusal()
    {
        settle(Err(refusal));
    }
    Ok(promise)
}

fn contain_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(Error::new(
            Code::Internal,
            "dsh-retake hit a bug; please report it with the lines on stderr",
        ))
    })
}

fn to_js_error(env: &Env, error: Error) -> napi::Result<napi::Error> {
    let thrown = JsError::from(napi::Error::new(error.code.to_string(), &error.message)).into_unknown(*env);
    if let Some(details) = error.details() {
        thrown.coerce_to_object()?.set_named_property("details", details)?;
    }
    Ok(napi::Error::from(thrown))
}
