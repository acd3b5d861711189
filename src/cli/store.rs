//! `retake store`: what we keep on disk, for all workspaces.

use std::path::PathBuf;

use clap::Subcommand;
use serde::Serialize;

use super::{Answer, console};
use crate::cancel::Cancel;
use crate::checkpoint::{Inventory, Standing, StoreEntry};
use crate::error::{Code, Error, IoContext, Result};
use crate::fs::{bytes_below, real_path};
use crate::present::local_time;
use crate::proof::RunEntry;
use crate::terminal::escape;
use crate::wording::bytes;
use crate::wording::{count, short_id};

const DAY_MS: i64 = 24 * 60 * 60 * 1000;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    /// Where checkpoints are kept [default: $DSH_HOME/dsh-checkpoint-rewind]
    #[arg(long, global = true, value_name = "DIR")]
    store: Option<PathBuf>,
    /// Where proof runs are kept [default: $DSH_HOME/dsh-retake-repro]
    #[arg(long, global = true, value_name = "DIR")]
    proofs: Option<PathBuf>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// List every checkpoint store and proof run, with its size
    List,
    /// Remove the stores and proof runs of deleted workspaces, and old runs, after asking
    Clean {
        /// A proof run is old after this many days
        #[arg(long, value_name = "DAYS", default_value_t = 30)]
        older_than: u32,
        /// Do not ask
        #[arg(long, short)]
        yes: bool,
    },
    /// Make a store that of a folder, if it did not follow its project by itself
    Attach {
        /// The store's id, or the start of it
        id: String,
        /// The project's folder, which need not exist
        #[arg(default_value = ".")]
        folder: PathBuf,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Listing {
    stores: Vec<StoreEntry>,
    runs: Vec<RunEntry>,
    /// The files that restores have moved out of workspaces.
    #[serde(skip_serializing_if = "Option::is_none")]
    set_aside: Option<SetAside>,
}

#[derive(Serialize)]
struct SetAside {
    folder: String,
    bytes: u64,
}

pub fn run(
    Args {
        command,
        store,
        proofs,
        json,
    }: Args,
    cancel: &Cancel,
) -> Result<Answer> {
    let store = store
        .map(|store| std::path::absolute(&store).at("resolve", &store))
        .transpose()?;
    let inventory = Inventory::of(store.as_deref())?;
    let everything = || {
        Ok::<_, Error>(Listing {
            stores: inventory.stores(),
            runs: RunEntry::all(proofs.as_deref())?,
            set_aside: None,
        })
    };
    match command {
        Command::List => {
            let folder = inventory.set_aside_folder();
            let set_aside = folder.exists().then(|| SetAside {
                bytes: bytes_below(&folder),
                folder: folder.display().to_string(),
            });
            console::report(
                json,
                &Listing {
                    set_aside,
                    ..everything()?
                },
                |listing| describe(listing, "In all"),
            )?;
        }
        Command::Clean { older_than, yes } => {
            let mut to_remove = removable(everything()?, older_than);
            if !yes
                && (!to_remove.stores.is_empty() || !to_remove.runs.is_empty())
                && !confirm_removal(&to_remove, cancel)?
            {
                console::warn("Nothing was removed.");
                return Ok(Answer::No);
            }
            for store in std::mem::take(&mut to_remove.stores) {
                if inventory.remove_abandoned(&store.id, cancel)? {
                    to_remove.stores.push(store);
                }
            }
            for run in &to_remove.runs {
                run.remove()?;
            }
            console::report(json, &to_remove, |removed| describe(removed, "Removed"))?;
        }
        Command::Attach { id, folder } => {
            let folder = real_path(&folder)?;
            let replaced = inventory.attach(&id, &folder, cancel)?;
            console::report(json, &serde_json::json!({ "replaced": replaced }), |_| {
                let earlier = replaced.iter().map(|id| {
                    format!(
                        " Its earlier store is {}, which \"retake store clean\" would remove.",
                        short_id(id)
                    )
                });
                escape(&format!(
                    "The store now belongs to {}.{}",
                    folder.display(),
                    earlier.collect::<String>()
                ))
                .into_owned()
            })?;
        }
    }
    Ok(Answer::Yes)
}

fn removable(mut listing: Listing, older_than_days: u32) -> Listing {
    let oldest_kept = jiff::Timestamp::now().as_millisecond() - i64::from(older_than_days) * DAY_MS;
    listing
        .stores
        .retain(|store| matches!(store.standing, Standing::Deleted | Standing::Replaced));
    listing
        .runs
        .retain(|run| run.is_orphan || (!run.has_worktrees && run.started.is_some_and(|time| time <= oldest_kept)));
    listing
}

fn confirm_removal(to_remove: &Listing, cancel: &Cancel) -> Result<bool> {
    let caution = "A workspace also counts as deleted or replaced if it was moved and not used since, or if its disk is not mounted.";
    let plan = format!("{}\n{caution}", describe(to_remove, "To remove for good"));
    let Some(confirmed) = console::confirm(&format!("{plan}\nRemove?"), cancel)? else {
        console::warn(&plan);
        return Err(Error::new(
            Code::ConfirmationRequired,
            "nothing was removed: there is no terminal to ask on, so pass --yes",
        ));
    };
    Ok(confirmed)
}

fn describe(
    Listing {
        stores,
        runs,
        set_aside,
    }: &Listing,
    verb: &str,
) -> String {
    let mut lines = Vec::new();
    for StoreEntry {
        id,
        root,
        standing,
        bytes: size,
        last_used,
    } in stores
    {
        let remark = if *standing == Standing::Present {
            String::new()
        } else {
            format!(" ({standing:?})").to_lowercase()
        };
        let time = last_used.map(local_time).unwrap_or_default();
        lines.push(format!(
            "store  {:<22}  {:>9}  {time}  {root}{remark}",
            short_id(id),
            bytes(*size)
        ));
    }
    for run in runs {
        let remark = match run {
            RunEntry { is_orphan: true, .. } => " (deleted)",
            RunEntry {
                has_worktrees: true, ..
            } => " (running, or for \"retake repro cleanup\")",
            _ => "",
        };
        let (time, checkout) = (
            run.started.map(local_time).unwrap_or_default(),
            run.checkout.as_deref().unwrap_or("unreadable"),
        );
        lines.push(format!(
            "proof  {}  {:>9}  {time}  {checkout}{remark}",
            run.id,
            bytes(run.bytes)
        ));
    }
    let total: u64 = stores
        .iter()
        .map(|store| store.bytes)
        .chain(runs.iter().map(|run| run.bytes))
        .sum();
    let (store_count, run_count) = (
        count(stores.len() as u64, "store"),
        count(runs.len() as u64, "proof run"),
    );
    lines.push(format!("{verb}: {store_count} and {run_count}, {}.", bytes(total)));
    if let Some(aside) = set_aside {
        lines.push(format!(
            "Restores have moved {} of your files to {}, which only you remove.",
            bytes(aside.bytes),
            aside.folder
        ));
    }
    lines.iter().map(|line| escape(line)).collect::<Vec<_>>().join("\n")
}
