//! The operations on one repository's proofs.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Call, Operation};
use crate::error::Result;
use crate::proof::{self, ProofLocation, Query, Report, Request};
use crate::wording::Audience;

type Context = Call<ProofLocation>;

#[derive(Deserialize, TS)]
struct ProveCall {
    proof: Request,
    audience: Audience,
}

#[derive(Serialize, TS)]
struct Proved {
    report: Report,
    /// About 2 kB, for the model.
    summary: String,
}

pub fn proof_operations() -> Vec<Operation<Context>> {
    type Entry = Operation<Context>;
    vec![
        Entry::new("prove", prove).long(),
        Entry::new("show", |call, query: Query| {
            Ok(proof::show(&call.location, &query, Audience::Tool, &call.cancel)?
                .text()
                .to_owned())
        }),
        // It waits for a running proof to end.
        Entry::new("cleanUp", |call, run_id: Option<String>| {
            Ok(proof::cleanup(&call.location, run_id.as_deref(), &call.cancel)?.describe())
        })
        .long(),
    ]
}

fn prove(call: &mut Context, ProveCall { proof, audience }: ProveCall) -> Result<Proved> {
    let report = proof::prove(
        &call.location,
        proof,
        audience,
        call.confine.as_deref(),
        &|progress| (call.progress)(progress.text()),
        &call.cancel,
    )?;
    Ok(Proved {
        summary: proof::summarize(&report),
        report,
    })
}
