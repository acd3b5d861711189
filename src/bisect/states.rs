//! The states of the workspace that a search chooses among.

use super::Request;
use crate::checkpoint::{Checkpoint, PinnedTree, Viewpoint, Workspace};
use crate::error::{Code, Error, Result};

/// Stands for the workspace as it is now, wherever an id would.
pub const NOW: &str = "workspace";

/// A checkpoint, or with `None` the workspace as it is now.
pub struct State(pub Option<Checkpoint>);

impl State {
    pub fn id(&self) -> &str {
        self.0.as_ref().map_or(NOW, |record| &record.id)
    }

    pub fn short_id(&self) -> &str {
        self.0.as_ref().map_or(NOW, Checkpoint::short_id)
    }

    pub fn pin(&self, workspace: &Workspace) -> Result<PinnedTree> {
        self.0.as_ref().map_or_else(
            || workspace.pin_workspace(),
            |record| workspace.pin_checkpoint(&record.id),
        )
    }
}

/// From the good end to the bad one. Every session's checkpoints count, since all of them change the same files.
pub fn between(workspace: &Workspace, request: &Request) -> Result<Vec<State>> {
    let records = workspace.list(None)?;
    let position = |id: &str| {
        let id = workspace
            .resolve(
                id,
                &Viewpoint {
                    session_id: request.session_id.clone(),
                    ..Viewpoint::default()
                },
            )?
            .id;
        let found = records.iter().position(|record| record.id == id);
        found.ok_or_else(|| Error::new(Code::NotFound, format!("the checkpoint {id} is being taken; try again")))
    };
    let bad = request
        .bad
        .as_deref()
        .filter(|id| *id != NOW)
        .map_or(Ok(records.len()), position)?;
    let good = match &request.good {
        Some(id) => position(id)?,
        None => default_good(&records[..bad], request.session_id.as_deref())?,
    };
    if good >= bad {
        return Err(Error::new(
            Code::InvalidArgument,
            "the good checkpoint must be older than the bad one",
        ));
    }
    Ok(records
        .into_iter()
        .map(Some)
        .chain([None])
        .map(State)
        .take(bad + 1)
        .skip(good)
        .collect())
}

/// The old plugin's checkpoints may lack untracked files, so they are the last choice.
fn default_good(records: &[Checkpoint], session: Option<&str>) -> Result<usize> {
    let rank = |record: &Checkpoint| {
        (
            record.legacy,
            session.is_some() && record.label.session_id.as_deref() != session,
        )
    };
    (0..records.len())
        .min_by_key(|&index| rank(&records[index]))
        .ok_or_else(|| {
            Error::new(
                Code::NotFound,
                "there is no earlier checkpoint to start from; bisect needs one at which the command passes",
            )
        })
}
