use napi::Env;
use napi::bindgen_prelude::Object;
use napi_derive::napi;

use super::bridge::{Canceller, spawn};

/// Runs `retake` on the process's own standard streams and resolves to its exit status.
#[napi(ts_return_type = "Promise<number>")]
pub fn run_cli<'env>(
    env: &'env Env,
    args: Vec<String>,
    probe_patch: String,
    canceller: &Canceller,
) -> napi::Result<Object<'env>> {
    let cancel = canceller.flag();
    spawn(env, move || Ok(crate::cli::run(args, probe_patch, &cancel)))
}
