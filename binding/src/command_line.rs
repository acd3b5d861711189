//! The two commands. Node starts them, so they enter here; nothing else in the binding knows the command line.

use napi::Env;
use napi::bindgen_prelude::Object;
use napi_derive::napi;

use super::bridge::{Canceller, spawn, spawn_in};
use retake_core::{cancel::Cancel, wire::to_json, workers::Lane};

/// Runs `retake` on the process's own standard streams and resolves to its exit status.
#[napi(ts_return_type = "Promise<number>")]
pub fn run_cli<'env>(
    env: &'env Env,
    args: Vec<String>,
    probe_patch: String,
    canceller: &Canceller,
) -> napi::Result<Object<'env>> {
    let cancel = canceller.flag();
    spawn_in(Lane::Long, env, move || {
        Ok(retake_core::cli::run(args, probe_patch, &cancel))
    })
}

#[napi(ts_return_type = "Promise<string>")]
pub fn run_cassette_cli<'env>(env: &'env Env, args: Vec<String>) -> napi::Result<Object<'env>> {
    spawn(env, move || {
        to_json(&retake_core::cli::cassette::run_captured(&args, &Cancel::default()))
    })
}
