//! Finds the first checkpoint at which a command fails, in a scratch copy of the workspace.

mod bench;
mod report;
mod request;
mod search;
mod states;
mod yard;

use crate::cancel::Cancel;
use crate::checkpoint::Workspace;
use crate::error::Result;
use crate::scratch::Confine;

pub use report::{Conclusion, Report, Step};
pub use request::Request;
pub use states::NOW;

pub fn bisect(
    workspace: &Workspace,
    request: &Request,
    confine: Option<&Confine>,
    progress: &dyn Fn(&str),
    cancel: &Cancel,
) -> Result<Report> {
    request.check()?;
    let states = states::between(workspace, request)?;
    let yard = yard::Yard::claim(workspace)?;
    let mut bench = bench::Bench::set_up(workspace, request, &states, &yard, confine, cancel)?;
    let boundary = search::search(states.len(), |index| {
        progress(&format!("run {}: {}", bench.trials.len() + 1, states[index].short_id()));
        bench.test(index)
    })?;
    report::compile(workspace, request, &states, boundary, bench)
}
