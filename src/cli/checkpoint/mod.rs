//! `retake checkpoint`.

mod bisect;
mod context;
pub mod history;
mod restore;

use clap::Subcommand;

use self::context::{Common, Context};
use super::Answer;
use crate::cancel::Cancel;
use crate::checkpoint::{CaptureRequest, DiffOptions, Label};
use crate::error::Result;
use crate::present::{self, checkpoints as text};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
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
    List,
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

pub fn run(Args { command, common }: Args, cancel: &Cancel) -> Result<Answer> {
    let context = Context::open(common, matches!(command, Command::Create { .. }), cancel)?;
    let workspace = &context.workspace;
    if !matches!(command, Command::Recover(_)) {
        context.warn_if_interrupted();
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
            let captured = workspace.capture(&request, None)?;
            context.warn(&captured.warnings);
            context.report(&captured, text::captured)?;
        }
        Command::List => {
            let session = context.viewpoint.session_id.as_deref();
            context.report(&workspace.list(session)?, |records| match &records[..] {
                [] => text::no_checkpoints(workspace.root(), session, &context.reader.place),
                records => text::list(records),
            })?
        }
        Command::Preview(target) => restore::preview(&context, &target)?,
        Command::Diff { from, to, files } => {
            let options = DiffOptions {
                files: context.paths(&files),
                ..DiffOptions::default()
            };
            let to = to
                .map(|name| context.resolve(&[name]))
                .transpose()?
                .map(|checkpoint| checkpoint.id);
            let diff = workspace.diff(&context.resolve(&[from])?.id, to.as_deref(), &options)?;
            // A path that only one side could hold has changed, though it cannot be shown how.
            let is_same = diff.files.is_empty() && diff.skipped.iter().all(|skipped| skipped.reason.is_rule());
            return context.report(&diff, present::diff::diff).map(|()| answer(is_same));
        }
        Command::Restore(args) => return restore::restore(&context, &args, cancel),
        Command::Recover(args) => return restore::recover(&context, &args, cancel),
        Command::Bisect(args) => return bisect::run(&context, *args, cancel),
        Command::Verify => {
            let verified = workspace.verify()?;
            return context.report(&verified, text::verified).map(|()| answer(verified.ok));
        }
        Command::Prune => {
            let report = workspace.prune(&[], true)?;
            context.warn(&report.warnings);
            context.report(&report, text::pruned)?
        }
    }
    Ok(Answer::Yes)
}
