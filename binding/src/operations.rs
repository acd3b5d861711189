//! The entries to the core's tables of operations. `plugin/core/wire.ts` has their types.

use napi::bindgen_prelude::Object;
use napi::threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode};
use napi::{Env, Status};
use napi_derive::napi;
use retake_core::cassette::run::{self, OWN_TOOLS};
use retake_core::checkpoint::Pin;
use retake_core::error::Result;
use retake_core::wire::{self, Call, Operation, WorkspaceLocation, from_json};

use super::bridge::{Canceller, call, spawn, spawn_in};
use super::sandbox::Confiner;

/// Weak, so that it does not keep the process alive.
type OnProgress = ThreadsafeFunction<String, (), String, Status, false, true>;

fn call_at<Location>(
    location: Location,
    canceller: &Canceller,
    confiner: Option<&Confiner>,
    on_progress: Option<OnProgress>,
) -> Call<Location> {
    let progress = move |status: &str| {
        if let Some(on_progress) = &on_progress {
            on_progress.call(status.into(), ThreadsafeFunctionCallMode::NonBlocking);
        }
    };
    Call {
        location,
        cancel: canceller.flag(),
        confine: confiner.map(Confiner::confine),
        progress: Box::new(progress),
    }
}

fn start<Context: Send + 'static>(
    env: &Env,
    operation: Result<Operation<Context>>,
    context: Result<Context>,
    request: String,
) -> napi::Result<Object<'_>> {
    let (operation, mut context) = call(env, || Ok((operation?, context?)))?;
    spawn_in(operation.lane, env, move || operation.run(&mut context, &request))
}

#[napi(ts_return_type = "Promise<string>")]
pub fn call_checkpoints<'env>(
    env: &'env Env,
    name: String,
    location: String,
    request: String,
    canceller: &Canceller,
    confiner: Option<&Confiner>,
    #[napi(ts_arg_type = "(status: string) => void")] on_progress: Option<OnProgress>,
) -> napi::Result<Object<'env>> {
    let context = from_json("workspace options", &location).map(|at| call_at(at, canceller, confiner, on_progress));
    start(
        env,
        Operation::find(wire::checkpoint_operations(), &name),
        context,
        request,
    )
}

#[napi(ts_return_type = "Promise<string>")]
pub fn call_proofs<'env>(
    env: &'env Env,
    name: String,
    location: String,
    request: String,
    canceller: &Canceller,
    confiner: Option<&Confiner>,
    #[napi(ts_arg_type = "(status: string) => void")] on_progress: Option<OnProgress>,
) -> napi::Result<Object<'env>> {
    let context = from_json("folders", &location).map(|at| call_at(at, canceller, confiner, on_progress));
    start(env, Operation::find(wire::proof_operations(), &name), context, request)
}

#[napi]
pub fn call_text(env: &Env, name: String, request: String) -> napi::Result<String> {
    call(env, || {
        Operation::find(wire::text_operations(), &name)?.run(&mut (), &request)
    })
}

#[napi]
pub struct HostRun(run::HostRun);

#[napi(ts_return_type = "Promise<HostRun>")]
pub fn open_host_run(env: &Env, config: String, machine: String) -> napi::Result<Object<'_>> {
    spawn(env, move || wire::open_host_run(&config, &machine).map(HostRun))
}

#[napi]
impl HostRun {
    #[napi]
    pub fn call(&mut self, env: &Env, name: String, request: String) -> napi::Result<String> {
        call(env, || {
            Operation::find(wire::replay_operations(), &name)?.run(&mut self.0, &request)
        })
    }
}

#[napi]
pub struct CheckpointPin(Option<Pin>);

#[napi(ts_return_type = "Promise<CheckpointPin>")]
pub fn pin_checkpoint<'env>(
    env: &'env Env,
    location: String,
    id: String,
    canceller: &Canceller,
) -> napi::Result<Object<'env>> {
    let cancel = canceller.flag();
    spawn(env, move || {
        let location: WorkspaceLocation = from_json("workspace options", &location)?;
        Ok(CheckpointPin(Some(location.open(&cancel)?.pin(&id)?)))
    })
}

#[napi]
impl CheckpointPin {
    #[napi]
    pub fn release(&mut self) {
        self.0 = None;
    }
}

#[napi]
pub fn is_own_tool(name: String) -> bool {
    OWN_TOOLS.contains(&name.as_str())
}

/// For the build, which writes it to `plugin/core/wire.ts`.
#[napi(catch_unwind)]
pub fn wire_declarations() -> String {
    wire::typescript()
}
