//! The operations on one repository's proofs.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Call, Operation};
use crate::error::Result;
use crate::progress::Progress;
use crate::proof::{self, AskedIn, Caller, ProofLocation, Query, Report, Request};
use crate::wording::Audience;

type Context = Call<ProofLocation>;

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
struct ProveCall {
    proof: Request,
    audience: Audience,
    asked_in: Option<AskedIn>,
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
        Entry::new("standing", |call, ()| proof::standing(&call.location, &call.cancel)),
        Entry::new("ofSession", |call, session_id: String| {
            proof::proofs_of(call.location.store_dir.as_deref(), &session_id)
        }),
        // It waits for a running proof to end.
        Entry::new("cleanUp", |call, run_id: Option<String>| {
            Ok(proof::cleanup(&call.location, run_id.as_deref(), &call.cancel)?.describe())
        })
        .long(),
    ]
}

fn prove(
    call: &mut Context,
    ProveCall {
        proof,
        audience,
        asked_in,
    }: ProveCall,
) -> Result<Proved> {
    let progress = |progress: Progress| (call.progress)(progress.text());
    let caller = Caller {
        confine: call.confine.as_deref(),
        asked_in: asked_in.as_ref(),
        ..Caller::new(audience, &progress, &call.cancel)
    };
    let report = proof::prove(&call.location, proof, caller)?;
    Ok(Proved {
        summary: proof::summarize(&report),
        report,
    })
}
