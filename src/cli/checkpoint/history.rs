//! `retake log`, `show`, `cat`, `undo`, `redo` and `revert`.

use serde::Serialize;

use super::context::{Common, Context};
use super::restore::{Consent, declined};
use crate::cancel::Cancel;
use crate::checkpoint::{Diff, DiffOptions, LogRequest, RevertRequest, RevertTarget, Turn};
use crate::cli::{Answer, console};
use crate::error::{Code, Error, Result};
use crate::present;

const STEPS_IN_LOG: usize = 40;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Take back what the agent did to the files in its newest turn, and keep your own edits
    Undo(Reversing),
    /// Take back the last undo
    Redo(Reversing),
    /// Take back one earlier step, turn or restore, and keep what followed
    Revert {
        /// The start of a checkpoint's id, turn N, or a note
        #[arg(value_name = "ID", required = true)]
        name: Vec<String>,
        #[command(flatten)]
        options: Reversing,
    },
    /// List the agent's turns, with their tool calls and the files that each changed
    Log {
        /// Not only the newest 40 checkpoints
        #[arg(long)]
        all: bool,
        #[command(flatten)]
        common: Common,
    },
    /// Show one step or turn, with its diff
    Show {
        /// The start of a checkpoint's id, latest, turn N, or a note
        #[arg(value_name = "ID", required = true)]
        name: Vec<String>,
        #[command(flatten)]
        common: Common,
    },
    /// Print a file exactly as a checkpoint holds it, secrets included
    Cat {
        /// The checkpoint, and then the file
        #[arg(value_names = ["ID", "PATH"], num_args = 2.., required = true)]
        words: Vec<String>,
        #[command(flatten)]
        common: Common,
    },
}

#[derive(clap::Args)]
pub struct Reversing {
    /// Leave files in which later edits conflict as they are, and take back the rest
    #[arg(long)]
    keep_conflicts: bool,
    #[command(flatten)]
    consent: Consent,
    #[command(flatten)]
    common: Common,
}

#[derive(Serialize)]
struct Shown {
    #[serde(flatten)]
    turn: Turn,
    /// One for each stretch of steps between which nobody else changed a file.
    diffs: Vec<Diff>,
}

pub fn run(command: Command, cancel: &Cancel) -> Result<Answer> {
    let open = |common| Context::open(common, false, cancel).inspect(Context::warn_if_interrupted);
    match command {
        Command::Undo(options) => return revert(RevertTarget::Undo, options, cancel),
        Command::Redo(options) => return revert(RevertTarget::Redo, options, cancel),
        Command::Revert { name, options } => return revert(RevertTarget::Named(name.join(" ")), options, cancel),
        Command::Log { all, common } => log(&open(common)?, all)?,
        Command::Show { name, common } => show(&open(common)?, &name.join(" "))?,
        Command::Cat { words, common } => cat(&open(common)?, &words)?,
    }
    Ok(Answer::Yes)
}

fn log(context: &Context, all: bool) -> Result<()> {
    let steps = (!all && !context.json).then_some(STEPS_IN_LOG);
    let log = context.workspace.log(&LogRequest {
        viewpoint: context.viewpoint.clone(),
        steps,
        paths: None,
    })?;
    context.report(&log, |log| {
        if log.turns.is_empty() {
            let session = context.viewpoint.session_id.as_deref();
            return present::checkpoints::no_checkpoints(context.workspace.root(), session, &context.reader.place);
        }
        present::history::log(log, &context.reader)
    })
}

fn show(context: &Context, name: &str) -> Result<()> {
    let turn = context.workspace.turn_named(name, &context.viewpoint)?;
    let spans: Vec<_> = turn.steps.iter().filter_map(|step| step.span).collect();
    let mut diffs = Vec::new();
    for stretch in spans.chunk_by(|one, next| one.1 == next.0) {
        diffs.push(context.workspace.diff_trees(
            stretch[0].0,
            stretch[stretch.len() - 1].1,
            &DiffOptions::default(),
        )?);
    }
    context.report(&Shown { turn, diffs }, |Shown { turn, diffs }| {
        let mut parts = vec![present::history::turn(turn, &context.reader)];
        parts.extend(present::diff::diffs(diffs));
        parts.join("\n\n")
    })
}

fn cat(context: &Context, words: &[String]) -> Result<()> {
    if context.json {
        return Err(Error::new(
            Code::InvalidArgument,
            "cat prints a file's own bytes, so it takes no --json",
        ));
    }
    let (name, path) = words.split_at(words.len() - 1);
    context
        .workspace
        .read_file(&context.resolve(name)?.id, &context.path(&path[0]), |bytes| {
            console::write(bytes).map(drop)
        })
}

fn revert(target: RevertTarget, options: Reversing, cancel: &Cancel) -> Result<Answer> {
    let Reversing {
        keep_conflicts,
        consent,
        common,
    } = options;
    let context = Context::open(common, false, cancel)?;
    context.warn_if_interrupted();
    let mut request = RevertRequest {
        target,
        viewpoint: context.viewpoint.clone(),
        keep_conflicts,
    };
    if !consent.yes {
        let preview = context.workspace.preview_revert(&request)?;
        context.end_progress();
        if !consent.ask(
            &format!(
                "{}\nTake it back?",
                present::restore::preview(&preview, true, &context.reader)
            ),
            cancel,
        )? {
            return declined();
        }
        // A turn that ends while the question is open must not be taken back in place of the one that was shown.
        request.target = RevertTarget::Steps(preview.reversal.map(|reversal| reversal.steps).unwrap_or_default());
    }
    consent.carry_out(&context, |guard| context.workspace.revert(&request, guard))
}
