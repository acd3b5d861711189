//! Answers each model call from the recording, or says why it cannot.
//!
//! A live agent is tied to a recorded one by its first request, and from then on must follow it step by step.
//! In an update it may differ in any part, as long as the recorded replies still fit.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::sync::Arc;

use serde::Serialize;
use ts_rs::TS;

use super::added_ids::AddedIds;
use super::ci::is_ci;
use super::compare::{Difference, differences, pair_up};
use super::events::{ModelCall, RunEnding};
use super::file::RunCassette;
use super::format::{Call, Head, Order, Part, Response};
use super::mismatch::{Departure, Mismatch, advice_to_go_live, advice_to_update};
use super::normalise::Machine;
use super::parts::{Fingerprinter, LivePart};
use super::recorder::Kept;
use super::request_delta::RequestExpander;
use super::response::Values;
use super::secrets::ReplayedSecrets;
use super::settings::{Matching, Mode, Settings};
use super::{NO_CALL, response};
use crate::cancel::Cancel;
use crate::cassette::lines::Lines;
use crate::error::{Code, Error, Result};
use crate::json::Digest;

/// The host does without a title if this call fails.
const TITLE: &str = "session-title";

#[derive(Serialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[ts(rename = "RecordedAnswer")]
pub enum Answer {
    Recorded {
        /// `None` for a reply that the recording does not hold.
        index: Option<usize>,
        response: Response,
        /// In an update, the reply is handed in under this as if the model had given it.
        ticket: Option<u32>,
    },
    /// The recording ends here because the agent was stopped. Unless it is stopped again, this is the miss.
    Beyond { message: String },
}

/// What the row needs in order to interleave calls and notices as they were.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Schedule {
    calls: Vec<Order>,
    longest_wait: u32,
}

pub struct Player {
    pub fingerprinter: Fingerprinter,
    pub cassette: RunCassette,
    settings: Settings,
    host_version: String,
    expander: RequestExpander,
    unused: BTreeMap<Head, VecDeque<usize>>,
    /// From a live agent's name to its name in the recording.
    roles: HashMap<String, String>,
    steps: HashMap<Head, u32>,
    ids: HashMap<u32, String>,
    added_ids: AddedIds,
    secrets: ReplayedSecrets,
    reported: HashSet<(String, [Option<Digest>; 2])>,
    /// Read at the start, since the variable is then hidden.
    in_ci: bool,
    /// The step of `--live-from` has come, so the model answers every call from now on.
    pub is_live: bool,
    pub calls: u32,
    pub warnings: Vec<String>,
}

/// A recorded call, and how a live request compares with it.
struct Candidate {
    index: usize,
    recorded: Vec<Arc<Part>>,
    found: Vec<Difference>,
}

/// Why no replay can execute this call, which only earlier releases would record.
pub fn obstacle_in(call: &Call) -> Option<String> {
    let tool = call.redacted.arguments.first()?;
    Some(format!(
        "{}: an argument of tool \"{tool}\" was redacted, and such a call is never executed; record it again",
        call.position()
    ))
}

/// Reads the cassette, and refuses one that would hand a tool an argument with a secret cut out.
pub fn load(settings: &Settings, cancel: &Cancel) -> Result<RunCassette> {
    let cassette = RunCassette::read(Lines::open(&settings.file)?, cancel)?;
    if let Some(obstacle) = cassette.calls.iter().find_map(obstacle_in) {
        return Err(Error::new(Code::CassetteRedacted, obstacle));
    }
    let steps = cassette.calls.iter().filter(|call| call.head().is_main()).count() as u32;
    if let Some(step) = settings.live_from
        && !(1..=steps + 1).contains(&step)
    {
        let message =
            format!("the main agent has {steps} recorded steps, counted from 1, so none can go live at step {step}");
        return Err(Error::new(Code::InvalidConfig, message));
    }
    Ok(cassette)
}

impl Player {
    pub fn start(settings: &Settings, machine: Machine, cancel: &Cancel) -> Result<Self> {
        let cassette = load(settings, cancel)?;
        if let Some(call) = cassette
            .calls
            .iter()
            .find(|call| call.redacted.prose > 0 && !settings.allow_redacted_replay)
        {
            let advice = "to replay it as it is, pass --allow-redacted-replay or set allowRedactedReplay";
            return Err(Error::new(
                Code::CassetteRedacted,
                format!("{}: the reply was redacted; {advice}", call.position()),
            ));
        }
        let mut unused: BTreeMap<Head, VecDeque<usize>> = BTreeMap::new();
        cassette
            .calls
            .iter()
            .enumerate()
            .for_each(|(index, call)| unused.entry(call.head()).or_default().push_back(index));
        let updates = settings.mode == Mode::Update;
        let stored = &cassette.header.rules;
        let joined = stored.with(&settings.rules());
        let has_other_rules = !updates && joined != *stored;
        let warning = "the cassette's own ignore and ids rules apply; add others with --update or RETAKE_MODE=update";
        let added_ids = if updates { &joined.ids[stored.ids.len()..] } else { &[] };
        Ok(Self {
            host_version: machine.host_version.clone(),
            fingerprinter: Fingerprinter::new(&cassette.header, machine, settings, false)?,
            added_ids: AddedIds::new(added_ids)?,
            secrets: ReplayedSecrets::of(&cassette.calls),
            cassette,
            settings: settings.clone(),
            expander: RequestExpander::default(),
            unused,
            roles: HashMap::new(),
            steps: HashMap::new(),
            ids: HashMap::new(),
            reported: HashSet::new(),
            in_ci: is_ci(),
            is_live: false,
            calls: 0,
            warnings: has_other_rules.then(|| warning.to_owned()).into_iter().collect(),
        })
    }

    pub fn schedule(&self) -> Schedule {
        let calls = self.cassette.calls.iter().map(|call| call.order.clone()).collect();
        Schedule {
            calls,
            longest_wait: self.cassette.seal.longest_wait,
        }
    }

    /// The next step that the recording holds for a live agent, once its first request has identified it.
    pub fn next_step(&self, agent: &str) -> Option<usize> {
        if self.is_live {
            return None;
        }
        let head = Head {
            agent: self.roles.get(agent)?.clone(),
            purpose: None,
        };
        self.unused.get(&head)?.front().copied()
    }

    /// Whether this call is for the live model.
    pub fn hands_over(&mut self, head: &Head) -> bool {
        let step = self.steps.get(head).map_or(1, |last| last + 1);
        self.is_live |= head.is_main() && self.settings.live_from == Some(step);
        self.is_live
    }

    /// What an update must carry over from a call that has just been answered.
    pub fn kept_of(&mut self, index: usize, workspace: &str) -> Kept {
        let call = &self.cassette.calls[index];
        let values = Values {
            places: &self.fingerprinter.places(workspace),
            ids: &self.ids,
            secrets: &self.secrets.values,
            renamed: &self.added_ids.renamed,
        };
        let names = response::references_in(&call.response).into_iter();
        Kept {
            marks: call.redacted.prose,
            references: names.filter_map(|name| Some((values.get(&name).ok()?, name))).collect(),
        }
    }

    /// Whether the run has differed from the recording in a way that was let pass.
    pub fn has_differed(&self) -> bool {
        self.is_live || !self.reported.is_empty()
    }

    pub fn ended_in_error(&self) -> bool {
        let last = self.cassette.calls.iter().rfind(|call| call.head().is_main());
        last.is_some_and(|call| call.response.thrown.is_some() || call.response.finish()["kind"] == "error")
    }

    pub fn answer(&mut self, begin: &ModelCall) -> Result<Answer> {
        let live = self.fingerprinter.request(&begin.parts)?;
        let step = *self
            .steps
            .entry(begin.head.clone())
            .and_modify(|step| *step += 1)
            .or_insert(1);
        let at = begin.head.at(step);
        let role = self.roles.get(&begin.head.agent).unwrap_or(&begin.head.agent);
        let may_be_cut = begin.at_rest || self.cassette.seal.unfinished.contains(role);
        let own_next = self
            .unused
            .get(&Head {
                agent: role.clone(),
                ..begin.head.clone()
            })
            .and_then(VecDeque::front);
        let is_beyond = may_be_cut && own_next.is_none();

        let Candidate { index, recorded, found } = match self.closest(&begin.head, &live) {
            Some(closest) if !is_beyond || closest.found.is_empty() => closest,
            _ if self.updates() && begin.head.purpose.as_deref() == Some(TITLE) => return Ok(self.no_title(&at)),
            _ => {
                let message = format!("{at}: this call is not in the recording{}", self.hint());
                return if is_beyond {
                    Ok(Answer::Beyond { message })
                } else {
                    Err(self
                        .mismatch(Code::CassetteMismatch, message, Departure::at(&begin.head, step))
                        .into())
                };
            }
        };
        let departure = Departure::at(&begin.head, step);
        if let Some(difference) = found.iter().find(|difference| !self.tolerates(difference)) {
            return Err(self.miss(&at, departure, difference, index));
        }
        for difference in &found {
            self.let_pass(&at, difference, index);
        }
        if found.is_empty() {
            for (recorded, live) in recorded.iter().zip(&live) {
                bind_ids(&mut self.ids, recorded, live);
            }
        } else {
            for (recorded, live) in pair_up(&recorded, &live).iter().filter_map(Difference::both) {
                bind_ids(&mut self.ids, recorded, live);
            }
        }
        let call = &self.cassette.calls[index];
        self.unused.get_mut(&call.head()).and_then(VecDeque::pop_front);
        self.roles.insert(begin.head.agent.clone(), call.agent.clone());
        self.calls += 1;
        let values = Values {
            places: &self.fingerprinter.places(&begin.workspace),
            ids: &self.ids,
            secrets: &self.secrets.values,
            renamed: &self.added_ids.renamed,
        };
        let response = if self.added_ids.is_in_doubt(call) {
            Err("a value of an added id rule, and it is unclear which of this run's takes its place".into())
        } else {
            response::for_this_run(&call.response, &values)
        };
        let response = response.map_err(|lack| {
            self.mismatch(
                Code::CassetteMismatch,
                format!("{at}: the recorded reply holds {lack}"),
                departure,
            )
        })?;
        self.fingerprinter.note_said(&response.blocks);
        Ok(Answer::Recorded {
            index: Some(index),
            response,
            ticket: None,
        })
    }

    /// An update has no model to ask, and a missing title costs the run nothing.
    fn no_title(&mut self, at: &str) -> Answer {
        self.warnings
            .push(format!("changed: {at}: this call is new, and is recorded as failed"));
        let failure = serde_json::json!({ "code": "NOT_RECORDED", "message": "the cassette holds no title" });
        let finish = serde_json::json!({ "type": "finish", "reason": { "kind": "error", "failure": failure } });
        Answer::Recorded {
            index: None,
            response: Response {
                chunks: vec![finish],
                ..Response::default()
            },
            ticket: None,
        }
    }

    pub fn check_consumed(&mut self, ending: &RunEnding) -> Result<()> {
        if self.is_live {
            return Ok(());
        }
        if self.updates() {
            self.drop_side_calls();
        }
        if let Some(step) = self.settings.live_from {
            self.warnings
                .push(format!("the run ended before step {step}, so the model was not asked"));
        }
        if self.calls == 0 {
            return Err(Error::new(
                Code::CassetteIncomplete,
                format!("nothing was replayed: {NO_CALL}"),
            ));
        }
        let is_optional = |index: usize| self.cassette.calls[index].order.optional;
        // A call that a required one came after was not racing with the exit.
        let required = self.cassette.calls.iter().filter(|call| !call.order.optional);
        let settled = required.map(|call| call.order.after as usize).max().unwrap_or(0);
        let left = || {
            self.unused
                .values()
                .flatten()
                .filter(|&&index| index < settled || !is_optional(index))
        };
        let Some(&first) = left().min() else {
            let cut = Error::new(Code::CassetteIncomplete, "the host was stopped in the middle of a turn");
            return if ending.cut_short { Err(cut) } else { Ok(()) };
        };
        let (count, total, at) = (
            left().count(),
            self.cassette.calls.len(),
            self.cassette.calls[first].position(),
        );
        let message = format!(
            "{count} of {total} recorded calls went unused, the first being {at}{}",
            self.hint()
        );
        let call = &self.cassette.calls[first];
        let mut mismatch = self.mismatch(Code::CassetteUnused, message, Departure::at(&call.head(), call.step));
        if left().all(|&index| self.cassette.calls[index].purpose.is_some()) {
            mismatch.departure.advice = advice_to_update();
        }
        Err(mismatch.into())
    }

    /// The conversation does not depend on a title or a compaction that the host no longer asks for.
    fn drop_side_calls(&mut self) {
        for (_, unused) in self.unused.iter_mut().filter(|(head, _)| head.purpose.is_some()) {
            for index in unused.drain(..) {
                let at = self.cassette.calls[index].position();
                self.warnings
                    .push(format!("changed: {at}: this call is no longer made"));
            }
        }
    }

    /// The call that this one should be. Of equal candidates, the agent's namesake wins, and then the earliest.
    fn closest(&mut self, head: &Head, live: &[Arc<LivePart>]) -> Option<Candidate> {
        let mut candidates: Vec<usize> = match self.roles.get(&head.agent) {
            Some(role) => Vec::from_iter(
                self.unused
                    .get(&Head {
                        agent: role.clone(),
                        ..head.clone()
                    })?
                    .front()
                    .copied(),
            ),
            None => {
                let taken: HashSet<&String> = self.roles.values().collect();
                let is_free = |other: &Head| {
                    other.purpose == head.purpose
                        && other.is_child() == head.is_child()
                        && !taken.contains(&other.agent)
                };
                self.unused
                    .iter()
                    .filter(|(other, _)| is_free(other))
                    .filter_map(|(_, calls)| calls.front().copied())
                    .collect()
            }
        };
        candidates.sort_by_key(|&index| (self.cassette.calls[index].agent != head.agent, index));
        let mut closest: Option<Candidate> = None;
        for index in candidates {
            let candidate = self.compare(index, live);
            let fits = candidate.found.iter().all(|difference| self.tolerates(difference));
            if candidate.found.is_empty() || (fits && !self.updates()) {
                return Some(candidate);
            }
            let is_closer = |other: &Candidate| self.updates() && candidate.found.len() < other.found.len();
            if closest.as_ref().is_none_or(is_closer) {
                closest = Some(candidate);
            }
        }
        closest
    }

    fn compare(&mut self, index: usize, live: &[Arc<LivePart>]) -> Candidate {
        let updates = self.updates();
        let recorded = self.expander.parts(&self.cassette.calls, index);
        let mut is_same = |then: &Part, now: &LivePart| {
            self.secrets.accepts(then, now, &mut self.fingerprinter.secrets) || now.matches(then)
        };
        let mut found = differences(&recorded, live, &mut is_same);
        if updates && !found.is_empty() {
            let mut all = pair_up(&recorded, live);
            all.retain(|pair| pair.both().is_none_or(|(then, now)| !is_same(then, now)));
            // With none, the parts have only moved.
            if !all.is_empty() {
                found = all;
            }
        }
        Candidate { index, recorded, found }
    }

    fn updates(&self) -> bool {
        self.settings.mode == Mode::Update
    }

    fn tolerates(&self, difference: &Difference) -> bool {
        let is_drift = self.settings.matching == Matching::Loose && difference.is_tool_output();
        is_drift || (self.updates() && !difference.is_new_failure())
    }

    /// Reports a tolerated difference and learns what the replies need of it. Every later request repeats it.
    fn let_pass(&mut self, at: &str, difference: &Difference, index: usize) {
        let description = difference.describe();
        if !self.reported.insert((description.clone(), difference.digests())) {
            return;
        }
        if let Some((recorded, live)) = difference.both() {
            self.secrets
                .learn_despite_change(recorded, live, &self.fingerprinter.secrets);
            self.added_ids
                .learn(recorded, &live.text, &self.cassette.calls[index..]);
        }
        let mut departure = Departure::default();
        departure.name_part(difference, &self.cassette.calls[..index], &self.fingerprinter);
        if self.settings.show_diff {
            departure.add_texts(difference, &mut self.fingerprinter);
        }
        let label = if self.updates() { "changed" } else { "drift" };
        let mut lines = vec![format!("{label}: {at}: {description}")];
        lines.extend(departure.lines(self.settings.show_diff));
        self.warnings.push(lines.join("\n"));
    }

    fn miss(&mut self, at: &str, mut departure: Departure, difference: &Difference, index: usize) -> Error {
        departure.name_part(difference, &self.cassette.calls[..index], &self.fingerprinter);
        if self.settings.show_diff || !self.in_ci {
            departure.add_texts(difference, &mut self.fingerprinter);
        }
        let consequence = if difference.is_new_failure() {
            ", and is an error, so the recorded replies no longer fit"
        } else {
            ""
        };
        let message = format!("{at}: {}{consequence}{}", difference.describe(), self.hint());
        let mut mismatch = self.mismatch(Code::CassetteMismatch, message, departure);
        if !difference.is_new_failure() {
            mismatch.departure.advice = advice_to_update();
        }
        mismatch.into()
    }

    /// Its advice is for a run that no update can follow.
    fn mismatch(&self, code: Code, message: String, mut departure: Departure) -> Mismatch {
        let main_step = self
            .steps
            .iter()
            .find(|(head, _)| head.is_main())
            .map(|(_, &step)| step);
        departure.advice = advice_to_go_live(main_step.unwrap_or(1));
        Mismatch {
            code,
            message,
            departure,
            shows_texts: self.settings.show_diff,
        }
    }

    fn hint(&self) -> String {
        let (then, now) = (&self.cassette.header.host_version, &self.host_version);
        match self.cassette.seal.repaired {
            true => " (the cassette was repaired, and may lack calls)".into(),
            false if then != now => format!(" (recorded with DSH {then}; this is {now})"),
            false => String::new(),
        }
    }
}

fn bind_ids(ids: &mut HashMap<u32, String>, recorded: &Part, live: &LivePart) {
    // After a drift the counts can differ, and a guess would point a tool at the wrong thing.
    let in_order = recorded
        .ids
        .iter()
        .zip(&live.ids)
        .filter(|_| recorded.ids.len() == live.ids.len());
    let by_field = recorded
        .fields
        .iter()
        .filter_map(|(name, number)| Some((number, live.fields.get(name)?)));
    for (&number, value) in in_order.chain(by_field) {
        ids.entry(number).or_default().clone_from(value);
    }
}
