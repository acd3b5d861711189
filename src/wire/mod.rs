//! The operations that JavaScript can call, with their requests and replies as JSON text.
//!
//! Each operation is one entry of a table. Its Rust signature decides how the request is read, how the reply is
//! written, and what `plugin/core/wire.ts` declares, so the three cannot disagree.

mod checkpoints;
mod declarations;
mod json;
mod proofs;
mod replay;
mod text;

use serde::Serialize;
use serde::de::DeserializeOwned;
use ts_rs::TS;

pub use self::checkpoints::{WorkspaceLocation, checkpoint_operations};
use self::declarations::Declarations;
pub use self::declarations::typescript;
pub use self::json::{from_json, to_json};
pub use self::proofs::proof_operations;
pub use self::replay::{open_host_run, replay_operations};
pub use self::text::text_operations;
use crate::cancel::Cancel;
use crate::error::{Code, Error, Result};
use crate::scratch::Confine;
use crate::workers::Lane;

/// What an operation on a workspace or a repository works with.
pub struct Call<Location> {
    pub location: Location,
    pub cancel: Cancel,
    /// Absent if commands are to run with no sandbox.
    pub confine: Option<Box<Confine>>,
    pub progress: Box<dyn Fn(&str) + Send + Sync>,
}

type Handler<Context> = dyn Fn(&mut Context, &str) -> Result<String> + Send;

pub struct Operation<Context> {
    name: &'static str,
    pub lane: Lane,
    handler: Box<Handler<Context>>,
    /// Gives the TypeScript types of the request and the reply.
    declare: fn(&mut Declarations) -> [String; 2],
}

impl<Context: 'static> Operation<Context> {
    fn new<Request, Reply>(name: &'static str, run: fn(&mut Context, Request) -> Result<Reply>) -> Self
    where
        Request: DeserializeOwned + TS + 'static,
        Reply: Serialize + TS + 'static,
    {
        Self {
            name,
            lane: Lane::Brief,
            handler: Box::new(move |context, request| to_json(&run(context, from_json("options", request)?)?)),
            declare: |declarations| [declarations.add::<Request>(), declarations.add::<Reply>()],
        }
    }

    fn long(self) -> Self {
        Self {
            lane: Lane::Long,
            ..self
        }
    }

    pub fn find(table: Vec<Self>, name: &str) -> Result<Self> {
        let found = table.into_iter().find(|operation| operation.name == name);
        found.ok_or_else(|| Error::new(Code::Internal, format!("the core has no operation {name}")))
    }

    pub fn run(&self, context: &mut Context, request: &str) -> Result<String> {
        (self.handler)(context, request)
    }
}
