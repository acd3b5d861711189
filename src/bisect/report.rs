//! What a search found, and what happened between the last good state and the first bad one.

use std::collections::HashSet;

use serde::Serialize;
use ts_rs::TS;

use super::Request;
use super::search::Boundary;
use super::state_runner::{StateRunner, TestedState};
use super::states::State;
use crate::checkpoint::{
    Change, Checkpoint, Detail, Diff, DiffOptions, FileDiff, ObjectId, Skipped, ToolCall, Workspace,
};
use crate::error::Result;
use crate::fs::RelPath;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Conclusion {
    Found,
    /// The bad end passes, or the newest state that can be tested does.
    NeverFails,
    /// The good end fails, or the oldest state that can be tested does.
    NeverPasses,
    Untestable,
}

/// A checkpoint, and what followed it until the next state.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub id: String,
    pub session_id: Option<String>,
    pub note: Option<String>,
    pub prompt: Option<String>,
    pub calls: Vec<ToolCall>,
    /// The checkpoint that was restored, if this one guards a rewind.
    pub restored: Option<String>,
    /// Checkpoints that followed, whose prompts and calls are no longer known.
    pub pruned_after: u64,
    /// How many of its files the quota has taken, so that it was not tested.
    pub evicted: u64,
    /// Files that changed after the calls had ended.
    pub outside: Vec<RelPath>,
    pub untestable: bool,
    /// Older than the last good state, but its calls were still running then.
    pub overlapping: bool,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub verdict: Conclusion,
    /// Both are `None` unless the break was found.
    pub first_bad: Option<String>,
    pub last_good: Option<String>,
    pub runs: usize,
    pub states: usize,
    /// Checkpoints that were pruned just before the oldest state.
    pub pruned_before: u64,
    pub steps: Vec<Step>,
    pub diff: Option<Diff>,
    pub rewind: Option<String>,
    /// The rewind must also set newer files aside.
    #[serde(skip)]
    pub needs_exact: bool,
    /// The end of what the first bad state printed, or else of the last run, redacted.
    pub output: String,
    /// What that state does not hold, and was not supplied.
    pub missing: Vec<Skipped>,
    pub trials: Vec<TestedState>,
    pub network: bool,
    pub sandbox: Option<String>,
}

pub fn compile(
    workspace: &Workspace,
    request: &Request,
    states: &[State],
    Boundary { last_good, first_bad }: Boundary,
    runner: StateRunner,
) -> Result<Report> {
    let telling = first_bad
        .and_then(|index| runner.trial_of(index))
        .or(runner.trials.last());
    let mut report = Report {
        verdict: match (last_good, first_bad) {
            (Some(_), Some(_)) => Conclusion::Found,
            (Some(_), None) => Conclusion::NeverFails,
            (None, Some(_)) => Conclusion::NeverPasses,
            (None, None) => Conclusion::Untestable,
        },
        first_bad: None,
        last_good: None,
        runs: runner.trials.len(),
        states: states.len(),
        pruned_before: states[0]
            .0
            .as_ref()
            .and_then(|record| record.pruned_before)
            .unwrap_or(0),
        steps: Vec::new(),
        diff: None,
        rewind: None,
        needs_exact: false,
        output: telling.map(|trial| trial.output.clone()).unwrap_or_default(),
        missing: telling.map(|trial| trial.missing.clone()).unwrap_or_default(),
        trials: Vec::new(),
        network: request.network,
        sandbox: runner
            .scratch
            .sandbox
            .as_ref()
            .map(|sandbox| sandbox.enforcement.clone()),
    };
    if let (Some(good), Some(bad)) = (last_good, first_bad) {
        let tree = |index| runner.pins.get(&index).map(|pin| pin.tree);
        let records: Vec<&Checkpoint> = states[..bad].iter().filter_map(|state| state.0.as_ref()).collect();
        for record in still_running(
            &records[..=good],
            &(good + 1..=bad).filter_map(tree).collect::<Vec<_>>(),
        ) {
            report.steps.push(Step {
                overlapping: true,
                pruned_after: 0,
                outside: Vec::new(),
                ..step(workspace, record, None, false)?
            });
        }
        for (index, record) in records.iter().enumerate().skip(good) {
            report.steps.push(step(
                workspace,
                record,
                tree(bad).filter(|_| states[bad].0.is_none()),
                index > good,
            )?);
        }
        let (from, to) = (
            states[good].id().to_owned(),
            states[bad].0.as_ref().map(|record| record.id.clone()),
        );
        let diff = workspace.diff_trees(runner.pins[&good].tree, runner.pins[&bad].tree, &DiffOptions::default())?;
        // Against the files as they are now: later steps may have added some that keep the command failing.
        let since_good = workspace.diff(
            &from,
            None,
            &DiffOptions {
                files: None,
                detail: Detail::Names,
            },
        )?;
        report.needs_exact = since_good.files.iter().any(survives_plain_restore);
        report.rewind = Some(rewind_command(records[good], request, report.needs_exact));
        (report.last_good, report.first_bad) = (Some(from.clone()), Some(states[bad].id().to_owned()));
        report.diff = Some(Diff { from, to, ..diff });
    }
    Ok(Report {
        trials: runner.trials,
        ..report
    })
}

/// Other sessions' checkpoints, before the last of `records`, whose calls ended only in one of the `later` states.
fn still_running<'a>(records: &[&'a Checkpoint], later: &[ObjectId]) -> Vec<&'a Checkpoint> {
    let mut sessions = HashSet::new();
    let newest_of_each = records
        .iter()
        .copied()
        .rev()
        .filter(|record| sessions.insert(&record.label.session_id));
    let ended_later = |record: &&Checkpoint| record.after.is_some_and(|after| later.contains(&after));
    let mut running: Vec<_> = newest_of_each
        .skip(1)
        .filter(|record| record.label.calls.is_some())
        .filter(ended_later)
        .collect();
    running.reverse();
    running
}

fn step(workspace: &Workspace, record: &Checkpoint, now: Option<ObjectId>, untestable: bool) -> Result<Step> {
    let pruned_after = record.pruned_after.unwrap_or(0);
    let label = record.label.clone();
    Ok(Step {
        id: record.id.clone(),
        session_id: label.session_id,
        note: label.note,
        prompt: label.prompt,
        calls: label.calls.unwrap_or_default(),
        restored: record.guard_for.clone(),
        pruned_after,
        evicted: record.evicted.unwrap_or(0),
        outside: workspace.changed_outside_after(&record.id, now)?,
        untestable,
        overlapping: false,
    })
}

fn survives_plain_restore(file: &FileDiff) -> bool {
    file.status == Change::Added
        || file
            .before
            .as_ref()
            .zip(file.after.as_ref())
            .is_some_and(|(old, new)| old.kind != new.kind)
}

/// Only its own session can bring back a checkpoint's conversation.
fn rewind_command(good: &Checkpoint, request: &Request, exact: bool) -> String {
    let (session, short_id) = (&good.label.session_id, good.short_id());
    let is_own = session.is_some() && (request.session_id.is_none() || *session == request.session_id);
    format!(
        "/rewind {}{short_id}{}",
        if is_own { "" } else { "workspace " },
        if exact { " --exact" } else { "" }
    )
}
