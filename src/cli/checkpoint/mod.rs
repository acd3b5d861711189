//! `retake checkpoint`.

mod bisect;
mod restore;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use clap::Subcommand;

use super::Answer;
use super::console::{self, StatusLine};
use crate::cancel::Cancel;
use crate::checkpoint::{CaptureRequest, DiffOptions, Label, Settings, Warning, Workspace, list_workspaces};
use crate::error::{Code, IoContext, Result};
use crate::present::checkpoints as text;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
struct Common {
    /// The workspace's root
    #[arg(long, global = true, value_name = "DIR", default_value = ".")]
    workspace: PathBuf,
    /// Where checkpoints are kept [default: $DSH_HOME/dsh-checkpoint-rewind]
    #[arg(long, global = true, value_name = "DIR")]
    store: Option<PathBuf>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(flatten)]
    limits: Limits,
}

#[derive(clap::Args)]
#[command(next_help_heading = "What is captured and kept")]
struct Limits {
    /// Leave out this name or path, unless git tracks it. Repeatable
    #[arg(long, global = true, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Leave out small ignored files, such as .env
    #[arg(long, global = true)]
    no_ignored_files: bool,
    /// Read every file, instead of trusting unchanged times
    #[arg(long, global = true)]
    verify_by_hash: bool,
    /// Skip larger files
    #[arg(long, global = true, value_name = "N", default_value_t = Settings::default().max_file_bytes)]
    max_file_bytes: u64,
    /// Fail on more files and folders
    #[arg(long, global = true, value_name = "N", default_value_t = Settings::default().max_files)]
    max_files: u64,
    /// Fail on more content
    #[arg(long, global = true, value_name = "N", default_value_t = Settings::default().max_total_bytes)]
    max_total_bytes: u64,
    /// Newest states kept per session, besides turn starts and notes [default: as at the last capture, at first all]
    #[arg(long, global = true, value_name = "N")]
    max_snapshots: Option<u64>,
    /// Size of this workspace's store [default: as at the last capture, at first 536870912]
    #[arg(long, global = true, value_name = "N")]
    max_snapshot_bytes: Option<u64>,
}

#[derive(Subcommand)]
enum Command {
    /// Take a checkpoint of the workspace
    Create {
        /// A few words to know it by
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        note: Option<String>,
    },
    /// List the checkpoints, oldest first
    List {
        /// Only those of this DSH session, which --json gives as sessionId
        #[arg(long, value_name = "ID")]
        session: Option<String>,
    },
    /// Show what a restore would do
    Preview(restore::Target),
    /// Show changes of content since a checkpoint, or between two; exits 2 if there are any
    Diff {
        from: String,
        /// [default: the workspace as it is now]
        to: Option<String>,
        /// Only this file or folder; may be repeated
        #[arg(long = "file", value_name = "PATH")]
        files: Vec<String>,
    },
    /// Put a checkpoint's files back, after taking a guard checkpoint that undoes it
    Restore(restore::RestoreArgs),
    /// Finish or undo a restore that was interrupted
    Recover(restore::RecoverArgs),
    /// Re-hash the store; exits 2 if it is damaged
    Verify,
    /// Drop the checkpoints that exceed the quotas, and give their space back
    Prune,
    /// Find the first checkpoint at which a command fails; exits 2 if there is none
    Bisect(Box<crate::bisect::Flags>),
}

/// The line of progress, which must be gone before anything else is printed.
type SharedStatusLine = Arc<Mutex<Option<StatusLine>>>;

/// The workspace, and how to answer.
struct Context {
    workspace: Workspace,
    json: bool,
    /// The flags that a suggested command needs in order to reach the same checkpoints.
    place: String,
    status: SharedStatusLine,
}

/// The flag and its value, as they would be typed after a command.
fn flag(name: &str, path: &Path) -> String {
    let value = path.display().to_string();
    if !value.starts_with('-')
        && value
            .chars()
            .all(|symbol| symbol.is_alphanumeric() || "/._-".contains(symbol))
    {
        format!(" {name} {value}")
    } else if cfg!(windows) {
        format!(" {name}=\"{}\"", path.components().as_path().display())
    } else {
        format!(" {name}='{}'", value.replace('\'', r"'\''"))
    }
}

impl Context {
    fn open(
        Common {
            workspace,
            store,
            json,
            limits,
        }: Common,
        cancel: &Cancel,
    ) -> Result<Self> {
        let settings = Settings {
            exclude_globs: limits.exclude,
            keep_ignored_files: !limits.no_ignored_files,
            verify_by_hash: limits.verify_by_hash,
            max_file_bytes: limits.max_file_bytes,
            max_files: limits.max_files,
            max_total_bytes: limits.max_total_bytes,
            max_snapshots: limits.max_snapshots,
            max_snapshot_bytes: limits.max_snapshot_bytes,
            ..Settings::default()
        };
        let given = [
            ("--workspace", Some(&workspace).filter(|root| *root != Path::new("."))),
            ("--store", store.as_ref()),
        ];
        let place = given
            .into_iter()
            .filter_map(|(name, path)| Some(flag(name, path?)))
            .collect();
        let store = store
            .map(|store| std::path::absolute(&store).at("resolve", &store))
            .transpose()?;
        let status = SharedStatusLine::default();
        let shown = Arc::downgrade(&status);
        let workspace = Workspace::open(&workspace, store.as_deref(), settings, cancel)?.with_progress(move |line| {
            if let Some(shown) = shown.upgrade() {
                shown
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .get_or_insert_with(StatusLine::start)
                    .show(line);
            }
        });
        workspace.check_known().map(|()| Self {
            workspace,
            json,
            place,
            status,
        })
    }

    fn end_progress(&self) {
        *self.status.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }

    fn report<T: serde::Serialize>(&self, value: &T, describe: impl FnOnce(&T) -> String) -> Result<()> {
        self.end_progress();
        console::report(self.json, value, describe)
    }

    /// Whoever works in a subfolder must not think that the project's checkpoints are gone.
    fn point_upwards(&self) {
        let roots = list_workspaces(Some(self.workspace.snapshot_dir())).unwrap_or_default();
        let mut above = self.workspace.root().ancestors().skip(1);
        if let Some(root) = above.find(|root| roots.contains(&root.display().to_string())) {
            let hint = flag("--workspace", root);
            console::warn(&format!(
                "retake: a folder above this one has checkpoints; use{}",
                terminal::escape(&hint)
            ));
        }
    }

    fn warn(&self, warnings: &[Warning]) {
        self.end_progress();
        for Warning { code, message } in warnings {
            console::warn(&format!("retake: warning: {}: {}", code, terminal::escape(message)));
        }
    }
}

pub fn run(Args { command, common }: Args, cancel: &Cancel) -> Result<Answer> {
    let mut session = Context::open(common, cancel)?;
    let captures = matches!(command, Command::Create { .. });
    if captures {
        session.workspace.prepare_capture(None)?;
    } else {
        session.warn(session.workspace.notice.as_slice());
    }
    let workspace = &session.workspace;
    // A store that cannot be read is the command's own to report, or to replace.
    if let Ok(status) = workspace.status() {
        // A capture tells of a damaged store itself.
        session.warn(
            &status
                .warnings
                .into_iter()
                .filter(|it| !captures || it.code != Code::StoreDamaged)
                .collect::<Vec<_>>(),
        );
        if status.checkpoints == 0 && !captures {
            session.point_upwards();
        }
        if let Some(interrupted) = status.interrupted.filter(|_| !matches!(command, Command::Recover(_))) {
            console::warn(&text::interrupted(&interrupted, &session.place));
        }
    }
    let answer = |yes| if yes { Answer::Yes } else { Answer::No };
    match command {
        Command::Create { note } => {
            let request = CaptureRequest {
                label: Label {
                    note,
                    ..Label::default()
                },
                ..CaptureRequest::default()
            };
            let captured = workspace.capture(&request)?;
            session.warn(&captured.warnings);
            session.report(&captured, text::captured)?;
        }
        Command::List { session: id } => {
            session.report(&workspace.list(id.as_deref())?, |records| match &records[..] {
                [] => text::no_checkpoints(workspace.root(), id.as_deref(), &session.place),
                records => text::list(records),
            })?
        }
        Command::Preview(target) => restore::preview(&session, &target)?,
        Command::Diff { from, to, files } => {
            let options = DiffOptions {
                files: (!files.is_empty()).then_some(files),
                ..DiffOptions::default()
            };
            let diff = workspace.diff(&from, to.as_deref(), &options)?;
            // A path that only one side could hold has changed, though it cannot be shown how.
            let is_same = diff.files.is_empty() && diff.skipped.iter().all(|skipped| skipped.reason.is_rule());
            return session.report(&diff, text::diff).map(|()| answer(is_same));
        }
        Command::Restore(args) => return restore::restore(&session, &args, cancel),
        Command::Recover(args) => return restore::recover(&session, &args, cancel),
        Command::Bisect(args) => return bisect::run(&session, *args, cancel),
        Command::Verify => {
            let verified = workspace.verify()?;
            return session.report(&verified, text::verified).map(|()| answer(verified.ok));
        }
        Command::Prune => {
            let report = workspace.prune(&[], true)?;
            session.warn(&report.warnings);
            session.report(&report, text::pruned)?
        }
    }
    Ok(Answer::Yes)
}
