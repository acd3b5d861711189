use napi::Env;
use napi::bindgen_prelude::Object;
use napi_derive::napi;

use super::bridge::{call, from_json, spawn, to_json};
use crate::cancel::Cancel;
use crate::cassette::tape::{OWN_TOOLS, Session};
use crate::error::{Error, INVALID_CONFIG};

/// Its methods are synchronous, since the order of calls is what it records, and each handles one message or reply.
#[napi]
pub struct Tape(Session);

#[napi(ts_return_type = "Promise<Tape>")]
pub fn open_tape<'env>(env: &'env Env, config: String, machine: String) -> napi::Result<Object<'env>> {
    spawn(env, move || {
        let row = from_json("tape config", &config).map_err(|error| Error {
            code: INVALID_CONFIG,
            ..error
        });
        Ok(Tape(Session::open(
            row,
            from_json("machine", &machine)?,
            &Cancel::default(),
        )))
    })
}

#[napi]
pub fn is_own_tool(name: String) -> bool {
    OWN_TOOLS.contains(&name.as_str())
}

#[napi]
impl Tape {
    /// `null` unless it replays.
    #[napi]
    pub fn schedule(&self, env: &Env) -> napi::Result<String> {
        call(env, || to_json(&self.0.player().map(|player| player.schedule())))
    }

    #[napi]
    pub fn next_step(&self, agent: String) -> Option<u32> {
        self.0.player()?.next_step(&agent).map(|index| index as u32)
    }

    #[napi]
    pub fn add_part(&mut self, env: &Env, input: String) -> napi::Result<u32> {
        call(env, || Ok(self.0.add_part(from_json("request", &input)?)))
    }

    #[napi]
    pub fn begin(&mut self, env: &Env, request: String) -> napi::Result<String> {
        call(env, || to_json(&self.0.begin(from_json("request", &request)?)))
    }

    #[napi]
    pub fn end(&mut self, env: &Env, ticket: u32, response: String) -> napi::Result<()> {
        call(env, || {
            from_json("response", &response).map(|response| self.0.end(ticket, response))
        })
    }

    #[napi]
    pub fn fail(&mut self, env: &Env, failure: String) -> napi::Result<()> {
        call(env, || {
            from_json("failure", &failure).map(|failure| _ = self.0.fail(failure))
        })
    }

    #[napi]
    pub fn close(&mut self, env: &Env, ending: String) -> napi::Result<String> {
        call(env, || to_json(&self.0.close(&from_json("ending", &ending)?)?))
    }
}
