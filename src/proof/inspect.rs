//! Lists runs, and shows a run's evidence once it has been checked against its hashes.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::plan::{PATCHES, checkout_tree};
use super::report::{Report, abridge};

use super::store::{ProofLocation, ProofStore, Run, RunStatus, State};
use super::summary::summarize;
use super::verdict::{Reason, Verdict, headline};
use crate::cancel::Cancel;
use crate::error::{Code, Error, IoContext, Result};
use crate::git::Objects;
use crate::redact::Redactor;
use crate::terminal;
use crate::wording::Audience;
use crate::wording::{count, label};

const PAGE_BYTES: usize = 2000;
const RUNS_PER_PAGE: usize = 20;

#[derive(Debug, Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[ts(rename = "ProofQuery", optional_fields)]
pub struct Query {
    pub run_id: Option<String>,
    /// `summary`, `report`, `log`, a patch, or the name of a log.
    pub section: Option<String>,
    /// From 1. Without it, the whole section.
    pub page: Option<usize>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Listing {
    run_id: String,
    /// Or the code of the error that keeps it from being read.
    status: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict: Option<Verdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<Reason>,
}

#[derive(Debug, Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum Shown {
    Runs {
        runs: Vec<Listing>,
        #[serde(skip)]
        text: String,
    },
    Run {
        #[serde(flatten)]
        report: Box<Report>,
        checkout_changed: bool,
        /// The section that was asked for.
        text: String,
    },
}

impl Shown {
    /// Safe to print.
    pub fn text(&self) -> &str {
        let (Self::Runs { text, .. } | Self::Run { text, .. }) = self;
        text
    }
}

pub fn show(place: &ProofLocation, query: &Query, audience: Audience, cancel: &Cancel) -> Result<Shown> {
    if query.page == Some(0) {
        return Err(Error::new(Code::InvalidArgument, "pages are numbered from 1"));
    }
    let store = ProofStore::open(place, cancel)?;
    let Some(id) = &query.run_id else {
        return Ok(list(&store, query.page));
    };
    let run = store.run(id)?;
    let state = store.load(&run)?;
    if state.status != RunStatus::Finished {
        return Err(Error::new(
            Code::NotFound,
            format!(
                "the run {id} is {} and has no report; run it again",
                label(state.status)
            ),
        ));
    }
    state
        .files
        .keys()
        .try_for_each(|name| run.read(&state, name).map(drop))?;
    let mut report = run.report(&state)?;
    if let Some(advice) = &report.advice {
        report.next_step = advice.text(audience);
    }
    report.run_dir = run.folder.display().to_string();

    let folder = tempfile::tempdir_in(&run.folder).at("write in", &run.folder)?;
    // The base may have been rebased away since.
    let base = &store.repository.commit(&state.base_commit).unwrap_or("HEAD".into());
    let checkout_changed = checkout_tree(
        &store.repository,
        &Objects::create(&store.repository, folder.path())?,
        base,
    )?
    .tree
        != state.trees.after;
    let standing = if checkout_changed {
        "has changed since this run, so the verdict may no longer hold"
    } else {
        "is unchanged since this run"
    };
    let body = match query.section.as_deref().unwrap_or("summary") {
        "summary" => summarize(&report),
        section => page(
            &terminal::escape_lines(&section_text(&run, &state, &report, section)?),
            query.page,
        )?,
    };
    let text = format!(
        "{}\n\nThe evidence matches its hashes. The checkout {standing}.",
        body.trim_end()
    );
    Ok(Shown::Run {
        report: Box::new(report),
        checkout_changed,
        text,
    })
}

fn section_text(run: &Run, state: &State, report: &Report, section: &str) -> Result<String> {
    let short = |name: &str| name.trim_start_matches("logs/").trim_end_matches(".log").to_owned();
    let logs = || report.executions.iter().map(|done| done.log.as_str());
    let name = match section {
        "report" => Some("report.md"),
        "log" => report
            .executions
            .iter()
            .rfind(|done| done.exit_code != Some(0))
            .or(report.executions.last())
            .map(|done| done.log.as_str()),
        _ => PATCHES
            .into_iter()
            .chain(logs())
            .find(|&name| short(name) == short(section)),
    };
    let name = name.ok_or_else(|| {
        let known: Vec<_> = ["summary", "report", "log"]
            .into_iter()
            .chain(PATCHES)
            .chain(logs())
            .map(short)
            .collect();
        Error::new(
            Code::InvalidArgument,
            format!("this run has no section {section:?}; choose from {}", known.join(", ")),
        )
    })?;
    let bytes = run.read(state, name)?;
    // A stored patch must stay exact, so it is redacted on its way out.
    let bytes = if PATCHES.contains(&name) {
        Redactor::default().redact_diff(&bytes).text.into_owned()
    } else {
        bytes
    };
    Ok(String::from_utf8_lossy(&bytes).replace("\r\n", "\n"))
}

fn page(text: &str, number: Option<usize>) -> Result<String> {
    let Some(number) = number else {
        return Ok(text.to_owned());
    };
    let last = text.len().div_ceil(PAGE_BYTES).max(1);
    if number > last {
        return Err(Error::new(
            Code::InvalidArgument,
            format!("this section has {}, not {number}", count(last, "page")),
        ));
    }
    let [start, end] = [number - 1, number].map(|pages| text.floor_char_boundary(pages * PAGE_BYTES));
    Ok(if last == 1 {
        text.to_owned()
    } else {
        format!("{}\n[page {number} of {last}]", &text[start..end])
    })
}

fn list(store: &ProofStore, page: Option<usize>) -> Shown {
    let listing = |run: &Run| {
        let (status, verdict, reason) = match run.load() {
            Ok(state) if !store.owns(&state) => return None,
            Ok(state) => (label(state.status), state.verdict, state.reason),
            Err(error) => (error.code.to_string(), None, None),
        };
        Some(Listing {
            run_id: run.id.clone(),
            status,
            verdict,
            reason,
        })
    };
    let runs: Vec<_> = store.runs().iter().rev().filter_map(listing).collect();
    let (skip, take) = page.map_or((0, runs.len()), |page| {
        ((page - 1).saturating_mul(RUNS_PER_PAGE), RUNS_PER_PAGE)
    });
    let line = |listed: &Listing| {
        let standing = listed
            .verdict
            .map_or(listed.status.clone(), |verdict| headline(verdict, listed.reason));
        let command = command_of(store, &listed.run_id).unwrap_or_default();
        format!(
            "{}  {standing}  {}",
            listed.run_id,
            abridge(&terminal::escape(&command), 40)
        )
        .trim_end()
        .to_owned()
    };
    let mut lines: Vec<_> = runs.iter().skip(skip).take(take).map(line).collect();
    if lines.len() < runs.len() || runs.is_empty() {
        lines.push(format!("This repository has {}.", count(runs.len(), "run")));
    }
    Shown::Runs {
        text: lines.join("\n"),
        runs,
    }
}

fn command_of(store: &ProofStore, id: &str) -> Result<String> {
    let run = store.run(id)?;
    Ok(run.report(&run.load()?)?.command.join(" "))
}
