use std::path::PathBuf;

use napi::Env;
use napi::bindgen_prelude::Object;
use napi_derive::napi;
use serde::Deserialize;

use super::bridge::{Canceller, from_json, spawn, to_json};
use crate::cancel::Cancel;
use crate::checkpoint::{
    self, CaptureRequest, DiffOptions, GuardOptions, Label, Pin, Recovery, Selection, Settings, Workspace,
};
use crate::error::Result;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Place {
    root: PathBuf,
    snapshot_dir: Option<PathBuf>,
    settings: Settings,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Request {
    Open {},
    Capture(CaptureRequest),
    Include {
        id: String,
        paths: Vec<String>,
    },
    Update {
        id: String,
        fields: Label,
    },
    Settle {
        id: String,
    },
    List {
        session_id: Option<String>,
    },
    Find {
        id: String,
        session_id: Option<String>,
    },
    Preview {
        id: String,
        selection: Selection,
    },
    Restore {
        id: String,
        selection: Selection,
        options: GuardOptions,
    },
    Recover {
        how: Recovery,
        options: GuardOptions,
    },
    Diff {
        from: String,
        to: Option<String>,
        options: DiffOptions,
    },
    Totals {
        pairs: Vec<(String, String)>,
    },
    Prune {
        live_sessions: Vec<String>,
        thorough: bool,
    },
    Clear {
        session_id: Option<String>,
    },
    Status {},
    OtherRootFor {
        folder: PathBuf,
    },
}

pub(super) fn open(place: &str, cancel: &Cancel) -> Result<Workspace> {
    let Place {
        root,
        snapshot_dir,
        settings,
    } = from_json("workspace options", place)?;
    Workspace::open(&root, snapshot_dir.as_deref(), settings, cancel)
}

fn answer(place: &str, request: Request, cancel: &Cancel) -> Result<String> {
    let Place {
        root,
        snapshot_dir,
        settings,
    } = from_json("workspace options", place)?;
    let mut workspace = Workspace::at(&root, snapshot_dir.as_deref(), settings, cancel)?;
    match &request {
        // These go on with a checkpoint that was just taken, whatever its calls have done to the folder.
        Request::Include { .. } | Request::Update { .. } | Request::Settle { .. } => {}
        Request::Capture(request) => workspace.prepare_capture(request.label.session_id.as_deref())?,
        _ => workspace.locate_store(false)?,
    }
    match request {
        Request::Open {} => to_json(&workspace.check_known()?),
        Request::Capture(request) => to_json(&workspace.capture(&request)?),
        Request::Include { id, paths } => to_json(&workspace.include(&id, &paths)?),
        Request::Update { id, fields } => to_json(&workspace.update(&id, fields)?),
        Request::Settle { id } => to_json(&workspace.settle(&id)?),
        Request::List { session_id } => to_json(&workspace.list(session_id.as_deref())?),
        Request::Find { id, session_id } => to_json(&workspace.find(&id, session_id.as_deref())?),
        Request::Preview { id, selection } => to_json(&workspace.preview(&id, &selection)?),
        Request::Restore { id, selection, options } => to_json(&workspace.restore(&id, &selection, &options)?),
        Request::Recover { how, options } => to_json(&workspace.recover(how, &options)?),
        Request::Diff { from, to, options } => to_json(&workspace.diff(&from, to.as_deref(), &options)?),
        Request::Totals { pairs } => to_json(&workspace.totals(&pairs)?),
        Request::Prune {
            live_sessions,
            thorough,
        } => to_json(&workspace.prune(&live_sessions, thorough)?),
        Request::Clear { session_id } => to_json(&workspace.clear(session_id.as_deref())?),
        Request::Status {} => to_json(&workspace.status()?),
        Request::OtherRootFor { folder } => to_json(&workspace.other_root_for(&folder)?),
    }
}

/// Runs one operation on a workspace's checkpoints.
#[napi(ts_return_type = "Promise<string>")]
pub fn checkpoint_call<'env>(
    env: &'env Env,
    place: String,
    request: String,
    canceller: &Canceller,
) -> napi::Result<Object<'env>> {
    let cancel = canceller.flag();
    spawn(env, move || answer(&place, from_json("arguments", &request)?, &cancel))
}

#[napi]
pub struct CheckpointPin {
    pin: Option<Pin>,
}

#[napi]
impl CheckpointPin {
    #[napi]
    pub fn release(&mut self) {
        self.pin = None;
    }
}

#[napi(ts_return_type = "Promise<CheckpointPin>")]
pub fn checkpoint_pin<'env>(
    env: &'env Env,
    place: String,
    id: String,
    canceller: &Canceller,
) -> napi::Result<Object<'env>> {
    let cancel = canceller.flag();
    spawn(env, move || {
        Ok(CheckpointPin {
            pin: Some(open(&place, &cancel)?.pin(&id)?),
        })
    })
}

#[napi(ts_return_type = "Promise<string>")]
pub fn checkpoint_workspaces(env: &Env, snapshot_dir: String) -> napi::Result<Object<'_>> {
    spawn(env, move || {
        to_json(&checkpoint::list_workspaces(Some(snapshot_dir.as_ref()))?)
    })
}
