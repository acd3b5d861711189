//! `retake doctor`.

use std::path::PathBuf;

use super::Answer;
use super::console::{self, StatusLine};
use crate::cancel::Cancel;
use crate::doctor::{self, Check, Diagnosis, Request, Status};
use crate::error::Result;
use crate::terminal::escape;

/// The most paths listed under one finding. `--json` lists them all.
const ITEMS_SHOWN: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// Only this profile; may be repeated [default: all in $DSH_HOME]
    #[arg(long = "profile", value_name = "NAME")]
    profiles: Vec<String>,
    /// The host's program. Repeat it for each word of a longer command
    #[arg(
        long,
        value_name = "PROGRAM",
        env = "RETAKE_DSH",
        hide_env_values = true,
        default_value = "dsh"
    )]
    dsh: Vec<String>,
    /// The folder to look at
    #[arg(long, value_name = "DIR", default_value = ".")]
    workspace: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(
    Args {
        profiles,
        dsh,
        workspace,
        json,
    }: Args,
    probe_patch: String,
    cancel: &Cancel,
) -> Result<Answer> {
    let request = Request {
        dsh,
        profiles,
        workspace,
        probe_patch,
    };
    let progress = StatusLine::start();
    let diagnosis = doctor::diagnose(&request, &|status| progress.show(status), cancel)?;
    drop(progress);
    console::report(json, &diagnosis, describe)?;
    Ok(if diagnosis.ok { Answer::Yes } else { Answer::No })
}

fn describe(Diagnosis { checks, .. }: &Diagnosis) -> String {
    let mut lines = Vec::new();
    for group in checks.chunk_by(|one, next| one.profile == next.profile) {
        lines.push(
            group[0]
                .profile
                .as_ref()
                .map_or("Here".into(), |name| format!("Profile {name}")),
        );
        lines.extend(group.iter().flat_map(lines_of));
        lines.push(String::new());
    }
    lines.push(
        match checks.iter().filter(|check| check.status == Status::Fail).count() {
            0 => "All is well.".into(),
            1 => "1 check failed.".into(),
            failures => format!("{failures} checks failed."),
        },
    );
    lines.iter().map(|line| escape(line)).collect::<Vec<_>>().join("\n")
}

fn lines_of(check: &Check) -> Vec<String> {
    let mark = match check.status {
        Status::Ok => "ok",
        Status::Note => "note",
        Status::Fail => "FAIL",
    };
    let more = (check.items.len() > ITEMS_SHOWN).then(|| format!("and {} more", check.items.len() - ITEMS_SHOWN));
    let below = check.items.iter().take(ITEMS_SHOWN).chain(&more).chain(&check.advice);
    std::iter::once(format!("  {mark:<4}  {}", check.finding))
        .chain(below.map(|line| format!("        {line}")))
        .collect()
}
