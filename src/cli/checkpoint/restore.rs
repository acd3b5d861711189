//! The commands that write to the workspace, and the question that comes first.

use clap::ValueEnum;

use super::Context;
use crate::cancel::Cancel;
use crate::checkpoint::{Checkpoint, Guard, GuardOptions, Preview, Recovery, RestoreFailure, Restored, Selection};
use crate::cli::{Answer, console};
use crate::error::{Code, Error, Result};
use crate::present::restore as text;

#[derive(clap::Args)]
pub struct Target {
    /// The checkpoint: the start of its id, latest, turn N, or its note
    #[arg(value_name = "ID", required = true)]
    name: Vec<String>,
    /// Only this file or folder, relative to the workspace; may be repeated
    #[arg(long = "file", value_name = "PATH")]
    files: Vec<String>,
    /// Move newer files, and anything in the way, to a folder in the store
    #[arg(long)]
    exact: bool,
    /// Move the newer files that the agent made to a folder in the store, and leave yours
    #[arg(long)]
    move_new: bool,
    /// In a damaged store, leave alone the files that are lost, and restore the rest
    #[arg(long)]
    skip_damaged: bool,
}

#[derive(clap::Args)]
pub struct Consent {
    /// Do not ask
    #[arg(long, short)]
    pub yes: bool,
    /// Go on if the guard cannot hold a file that will be replaced; that file is moved to a folder in the store
    #[arg(long)]
    allow_unprotected: bool,
}

#[derive(clap::Args)]
pub struct RestoreArgs {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    consent: Consent,
}

#[derive(Clone, Copy, ValueEnum)]
enum How {
    Finish,
    Undo,
}

#[derive(clap::Args)]
pub struct RecoverArgs {
    how: How,
    #[command(flatten)]
    consent: Consent,
}

impl Target {
    fn selection(&self, context: &Context) -> Selection {
        Selection {
            files: context.paths(&self.files),
            move_new: self.move_new,
            viewpoint: context.viewpoint.clone(),
            exact: self.exact,
            skip_damaged: self.skip_damaged,
        }
    }
}

impl Consent {
    pub fn ask(&self, question: &str, cancel: &Cancel) -> Result<bool> {
        let refusal = || {
            Error::new(
                Code::ConfirmationRequired,
                "nothing was restored: there is no terminal to ask on, so pass --yes",
            )
        };
        if self.yes {
            Ok(true)
        } else {
            console::confirm(question, cancel)?.ok_or_else(refusal)
        }
    }

    /// Runs `restore`, and once more without the files that the guard could not hold if that is allowed.
    pub fn carry_out(&self, context: &Context, restore: impl Fn(&GuardOptions) -> Result<Restored>) -> Result<Answer> {
        let restored = restore(&GuardOptions::default()).or_else(|cause| {
            let Some(RestoreFailure::Unprotected { unprotected }) = cause.cause() else {
                return Err(cause);
            };
            if !self.allow_unprotected {
                return Err(Error::new(
                    cause.code,
                    format!(
                        "{}, raise --max-file-bytes if they are too large, or pass --allow-unprotected",
                        cause.message
                    ),
                ));
            }
            let unprotected = unprotected.iter().map(|file| file.path.clone()).collect();
            restore(&GuardOptions {
                guard: Guard::Warn,
                unprotected,
                ..GuardOptions::default()
            })
        })?;
        context.warn(&restored.warnings);
        context.report(&restored, |restored| text::restored(restored, &context.reader))?;
        Ok(if restored.partial { Answer::No } else { Answer::Yes })
    }
}

pub fn declined() -> Result<Answer> {
    console::warn("Nothing was restored.");
    Ok(Answer::No)
}

pub fn preview(context: &Context, target: &Target) -> Result<()> {
    let checkpoint = context.resolve(&target.name)?;
    let preview = context.workspace.preview(&checkpoint.id, &target.selection(context))?;
    context.report(&preview, |preview| describe(context, &checkpoint, preview, target))
}

fn describe(context: &Context, checkpoint: &Checkpoint, preview: &Preview, target: &Target) -> String {
    format!(
        "{}\n{}",
        text::checkpoint_line(checkpoint, &context.reader),
        text::preview(preview, target.exact, &context.reader)
    )
}

pub fn restore(context: &Context, RestoreArgs { target, consent }: &RestoreArgs, cancel: &Cancel) -> Result<Answer> {
    let (workspace, selection) = (&context.workspace, target.selection(context));
    let checkpoint = context.resolve(&target.name)?;
    let id = checkpoint.id.clone();
    let _pin = workspace.pin(&id)?;
    if !consent.yes {
        let preview = workspace.preview(&id, &selection)?;
        context.end_progress();
        if !consent.ask(
            &format!("{}\nRestore?", describe(context, &checkpoint, &preview, target)),
            cancel,
        )? {
            return declined();
        }
    }
    consent.carry_out(context, |options| workspace.restore(&id, &selection, options))
}

pub fn recover(context: &Context, RecoverArgs { how, consent }: &RecoverArgs, cancel: &Cancel) -> Result<Answer> {
    let (how, question) = match how {
        How::Finish => (Recovery::Finish, "Finish the interrupted restore?"),
        How::Undo => (Recovery::Undo, "Undo the interrupted restore?"),
    };
    if context.workspace.status()?.interrupted.is_some() && !consent.ask(question, cancel)? {
        return declined();
    }
    consent.carry_out(context, |options| context.workspace.recover(how, options))
}
