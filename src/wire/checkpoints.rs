//! The operations on one workspace's checkpoints.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Call, Operation};
use crate::bisect::{self, Conclusion};
use crate::cancel::Cancel;
use crate::checkpoint::{
    self, CallEnd, CaptureRequest, Captured, DiffOptions, GuardOptions, Label, LogRequest, Look, ObjectId, Preview,
    Recovery, Restored, RestoresSince, RevertRequest, Selection, Settings, Viewpoint, Workspace,
};
use crate::error::Result;
use crate::present::bisect::{Contents, describe_bisect};
use crate::present::{self, Reader};
use crate::wording::Audience;

/// Enough to see a usual step, and little of a model's context.
const BISECT_DIFF_LINES: usize = 80;

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct WorkspaceLocation {
    root: PathBuf,
    /// As configured. Empty or absent: `$DSH_HOME/dsh-checkpoint-rewind`. Relative: under `$DSH_HOME` if that is set.
    snapshot_dir: Option<PathBuf>,
    settings: Settings,
}

impl WorkspaceLocation {
    /// With the store that belongs to the folder, even if that has moved.
    pub fn open(&self, cancel: &Cancel) -> Result<Workspace> {
        Workspace::open(&self.root, self.snapshot_dir.as_deref(), self.settings.clone(), cancel)
    }
}

type Context = Call<WorkspaceLocation>;

impl Context {
    fn workspace(&self) -> Result<Workspace> {
        self.location.open(&self.cancel)
    }

    /// With the store that has this path, whatever the agent's calls have done to the folder since the capture.
    fn workspace_as_captured(&self) -> Result<Workspace> {
        let WorkspaceLocation {
            root,
            snapshot_dir,
            settings,
        } = &self.location;
        Workspace::at(root, snapshot_dir.as_deref(), settings.clone(), &self.cancel)
    }
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
struct SettleRequest {
    id: String,
    /// The call that has ended.
    call_id: Option<String>,
    look: Option<Look>,
    end: Option<CallEnd>,
}

#[derive(Deserialize, TS)]
struct HostCaptureRequest {
    capture: CaptureRequest,
    look: Look,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct HostCaptured {
    captured: Captured,
    /// The next scan will walk the whole of a large workspace.
    is_scan_slow: bool,
}

#[derive(Deserialize, TS)]
struct ResolveRequest {
    /// `latest`, `turn N`, the start of an id, or a note's text.
    name: String,
    viewpoint: Viewpoint,
}

#[derive(Serialize, TS)]
struct ToldRestore {
    restored: Restored,
    text: String,
}

#[derive(Deserialize, TS)]
struct LogCall {
    log: LogRequest,
    reader: Reader,
}

/// A restore of a checkpoint, an undo, or the end of one that was interrupted.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
enum FileChange {
    Restore { id: String, selection: Selection },
    Revert(RevertRequest),
    Recover(Recovery),
}

#[derive(Deserialize, TS)]
struct AskCall {
    change: FileChange,
    reader: Reader,
}

#[derive(Serialize, TS)]
struct Question {
    preview: Preview,
    /// A line for each thing that matters.
    brief: String,
    details: String,
}

#[derive(Deserialize, TS)]
struct ChangeCall {
    change: FileChange,
    options: GuardOptions,
    reader: Reader,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
struct OfSession {
    /// Absent for the whole workspace.
    session_id: Option<String>,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
struct FindRequest {
    id: String,
    session_id: Option<String>,
}

#[derive(Deserialize, TS)]
struct IncludeRequest {
    id: String,
    paths: Vec<String>,
}

#[derive(Deserialize, TS)]
struct UpdateRequest {
    id: String,
    fields: Label,
}

#[derive(Deserialize, TS)]
struct PreviewRequest {
    id: String,
    selection: Selection,
}

#[derive(Deserialize, TS)]
struct RestoreRequest {
    id: String,
    selection: Selection,
    options: GuardOptions,
}

#[derive(Deserialize, TS)]
struct RecoverRequest {
    how: Recovery,
    options: GuardOptions,
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
struct DiffRequest {
    from: String,
    /// Absent for the workspace as it is now.
    to: Option<String>,
    options: DiffOptions,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct PruneRequest {
    live_sessions: Vec<String>,
    /// Otherwise unused objects may stay in a store that is within its quota.
    thorough: bool,
}

#[derive(Deserialize, TS)]
struct BisectCall {
    search: bisect::Request,
    reader: Reader,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct Bisected {
    text: String,
    verdict: Conclusion,
    first_bad: Option<String>,
    last_good: Option<String>,
}

pub fn checkpoint_operations() -> Vec<Operation<Context>> {
    type Entry = Operation<Context>;
    vec![
        Entry::new("check", |call, ()| call.workspace()?.check_known()),
        Entry::new("capture", |call, request: CaptureRequest| {
            prepare_capture(call, &request)?.capture(&request, None)
        }),
        Entry::new("captureInHost", capture_in_host),
        Entry::new("releaseWatches", |call, ()| {
            call.workspace_as_captured()?.release_watches();
            Ok(())
        }),
        Entry::new("include", |call, IncludeRequest { id, paths }| {
            call.workspace_as_captured()?.include(&id, &paths)
        }),
        Entry::new("update", |call, UpdateRequest { id, fields }| {
            call.workspace_as_captured()?.update(&id, fields)
        }),
        Entry::new("settle", |call, SettleRequest { id, call_id, look, end }| {
            call.workspace_as_captured()?
                .settle(&id, call_id.as_deref(), look, end.as_ref())
        }),
        Entry::new("list", |call, OfSession { session_id }| {
            call.workspace()?.list(session_id.as_deref())
        }),
        Entry::new("find", |call, FindRequest { id, session_id }| {
            call.workspace()?.find(&id, session_id.as_deref())
        }),
        Entry::new("preview", |call, PreviewRequest { id, selection }| {
            call.workspace()?.preview(&id, &selection)
        }),
        Entry::new("restore", |call, RestoreRequest { id, selection, options }| {
            call.workspace()?.restore(&id, &selection, &options)
        }),
        Entry::new("recover", |call, RecoverRequest { how, options }| {
            call.workspace()?.recover(how, &options)
        }),
        Entry::new("diff", |call, DiffRequest { from, to, options }| {
            call.workspace()?.diff(&from, to.as_deref(), &options)
        }),
        Entry::new(
            "diffSpan",
            |call, (from, to, options): (ObjectId, ObjectId, DiffOptions)| {
                call.workspace()?.diff_trees(from, to, &options)
            },
        ),
        Entry::new("totals", |call, pairs: Vec<(String, String)>| {
            call.workspace()?.totals(&pairs)
        }),
        Entry::new(
            "prune",
            |call,
             PruneRequest {
                 live_sessions,
                 thorough,
             }| call.workspace()?.prune(&live_sessions, thorough),
        ),
        Entry::new("clear", |call, OfSession { session_id }| {
            call.workspace()?.clear(session_id.as_deref())
        }),
        Entry::new("status", |call, ()| call.workspace()?.status()),
        Entry::new("otherRootFor", |call, folder: PathBuf| {
            call.workspace()?.other_root_for(&folder)
        }),
        Entry::new("workspaces", |call, ()| {
            checkpoint::list_workspaces(call.location.snapshot_dir.as_deref())
        }),
        Entry::new("resolve", |call, ResolveRequest { name, viewpoint }| {
            call.workspace()?.resolve(&name, &viewpoint)
        }),
        Entry::new("log", |call, request: LogRequest| call.workspace()?.log(&request)),
        Entry::new("briefLog", |call, LogCall { log, reader }| {
            Ok(present::history::brief_log(&call.workspace()?.log(&log)?, &reader))
        }),
        Entry::new("restoredSince", |call, request: RestoresSince| {
            call.workspace_as_captured()?.restored_since(&request)
        }),
        Entry::new("revision", |call, ()| Ok(call.workspace_as_captured()?.revision())),
        Entry::new("question", question),
        Entry::new("changeFiles", change_files),
        Entry::new("bisect", run_bisect).long(),
    ]
}

fn prepare_capture(call: &mut Context, request: &CaptureRequest) -> Result<Workspace> {
    let progress = std::mem::replace(&mut call.progress, Box::new(|_| {}));
    let mut workspace = call.workspace_as_captured()?.with_progress(progress);
    workspace.prepare_capture(request.label.session_id.as_deref())?;
    Ok(workspace)
}

fn capture_in_host(
    call: &mut Context,
    HostCaptureRequest { capture, look }: HostCaptureRequest,
) -> Result<HostCaptured> {
    let workspace = prepare_capture(call, &capture)?;
    Ok(HostCaptured {
        captured: workspace.capture(&capture, Some(look))?,
        is_scan_slow: workspace.is_scan_slow(),
    })
}

fn run_bisect(call: &mut Context, BisectCall { search, reader }: BisectCall) -> Result<Bisected> {
    let mut report = bisect::bisect(
        &call.workspace()?,
        &search,
        call.confine.as_deref(),
        &call.progress,
        &call.cancel,
    )?;
    report.rewind = report.rewind.map(|line| reader.command_names.spell(&line));
    // A command's result joins the session's log, which the host may send to the model's provider.
    let contents = match reader.audience {
        Audience::Session => Contents::Withheld,
        _ => Contents::DiffLines(BISECT_DIFF_LINES),
    };
    Ok(Bisected {
        text: describe_bisect(&report, contents, reader.audience),
        verdict: report.verdict,
        first_bad: report.first_bad,
        last_good: report.last_good,
    })
}

fn question(call: &mut Context, AskCall { change, reader }: AskCall) -> Result<Question> {
    let workspace = call.workspace()?;
    let (preview, exact) = match change {
        FileChange::Restore { id, selection } => (workspace.preview(&id, &selection)?, selection.exact),
        FileChange::Revert(request) => (workspace.preview_revert(&request)?, true),
        FileChange::Recover(how) => (workspace.preview_recovery(how)?, true),
    };
    Ok(Question {
        brief: present::restore::brief_preview(&preview, exact, &reader),
        details: present::restore::preview(&preview, exact, &reader),
        preview,
    })
}

fn change_files(
    call: &mut Context,
    ChangeCall {
        change,
        options,
        reader,
    }: ChangeCall,
) -> Result<ToldRestore> {
    let workspace = call.workspace()?;
    let restored = match change {
        FileChange::Restore { id, selection } => workspace.restore(&id, &selection, &options)?,
        FileChange::Revert(request) => workspace.revert(&request, &options)?,
        FileChange::Recover(how) => workspace.recover(how, &options)?,
    };
    Ok(ToldRestore {
        text: present::restore::restored(&restored, &reader),
        restored,
    })
}
