//! Finds the first checkpoint at which a command fails, in a scratch copy of the workspace.

mod flags;
mod report;
mod request;
mod search;
mod search_dir;
mod state_runner;
mod states;

use crate::cancel::Cancel;
use crate::checkpoint::Workspace;
use crate::error::Result;
use crate::scratch::Confine;

pub use flags::Flags;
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
    let search_dir = search_dir::SearchDir::claim(workspace)?;
    let mut runner = state_runner::StateRunner::set_up(workspace, request, &states, &search_dir, confine, cancel)?;
    let boundary = search::search(states.len(), |index| {
        let about = 2 + states.len().next_power_of_two().ilog2() as usize;
        let run = runner.trials.len() + 1;
        progress(&format!(
            "run {run} of about {}: {}",
            about.max(run),
            states[index].short_id()
        ));
        runner.test(index)
    })?;
    report::compile(workspace, request, &states, boundary, runner)
}
