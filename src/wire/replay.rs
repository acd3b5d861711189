//! The operations on a host's recording or replay. They are synchronous, since the order of calls is what is recorded.

use serde::Deserialize;
use ts_rs::TS;

use super::{Operation, from_json};
use crate::cancel::Cancel;
use crate::cassette::run::{Failure, HostRun, ModelCall, RequestPart, Response, RunEnding};
use crate::error::{Code, Error, Result};

#[derive(Deserialize, TS)]
struct SubmittedReply {
    ticket: u32,
    reply: Response,
}

/// A bad `config` fails the run's first model call instead, since a host without its cassette would ask the live model.
pub fn open_host_run(config: &str, machine: &str) -> Result<HostRun> {
    let settings = from_json("tape config", config).map_err(|error| Error::new(Code::InvalidConfig, error.message));
    Ok(HostRun::open(
        settings,
        from_json("machine", machine)?,
        &Cancel::default(),
    ))
}

pub fn replay_operations() -> Vec<Operation<HostRun>> {
    type Entry = Operation<HostRun>;
    vec![
        Entry::new("schedule", |run, ()| Ok(run.player().map(|player| player.schedule()))),
        Entry::new("nextStep", |run, agent: String| {
            Ok(run.player().and_then(|player| player.next_step(&agent)))
        }),
        Entry::new("addPart", |run, part: RequestPart| Ok(run.add_part(part))),
        Entry::new("begin", |run, call: ModelCall| Ok(run.begin(call))),
        Entry::new(
            "end",
            |run, SubmittedReply { ticket, reply }| Ok(run.end(ticket, reply)),
        ),
        Entry::new("fail", |run, failure: Failure| Ok(run.fail(failure))),
        Entry::new("hiddenVariables", |run, names: Vec<String>| {
            Ok(run.hidden_variables(names))
        }),
        Entry::new("close", |run, ending: RunEnding| run.close(&ending)),
    ]
}
