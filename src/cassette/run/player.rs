//! Answers each model call from the recording, or says why it cannot.
//!
//! A live agent is tied to a recorded one by its first request, and from then on must follow it step by step.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::sync::Arc;

use serde::Serialize;
use ts_rs::TS;

use super::compare::{Difference, differences};
use super::events::{ModelCall, RunEnding};
use super::file::RunCassette;
use super::format::{Head, Order, Part, Response, Storage};
use super::normalise::Machine;
use super::outcome::Mismatch;
use super::parts::{Fingerprinter, LivePart};
use super::request_delta::RequestExpander;
use super::settings::{Matching, Settings};
use super::{NO_CALL, response};
use crate::cancel::Cancel;
use crate::cassette::lines::Lines;
use crate::error::{Code, Error, Result};
use crate::json::Digest;

#[derive(Serialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[ts(rename = "RecordedAnswer")]
pub enum Answer {
    Recorded {
        index: usize,
        response: Response,
    },
    /// The recording ends here because the agent was stopped. Unless it is stopped again, this is the miss.
    Beyond {
        message: String,
    },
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
    cassette: RunCassette,
    settings: Settings,
    host_version: String,
    expander: RequestExpander,
    unused: BTreeMap<Head, VecDeque<usize>>,
    /// From a live agent's name to its name in the recording.
    roles: HashMap<String, String>,
    steps: HashMap<Head, u32>,
    ids: HashMap<u32, String>,
    drifted: HashSet<(String, Digest, Digest)>,
    pub calls: u32,
    pub warnings: Vec<String>,
}

/// Reads the cassette, and refuses one that would hand a tool an argument with a secret cut out.
pub fn load(settings: &Settings, cancel: &Cancel) -> Result<RunCassette> {
    let cassette = RunCassette::read(Lines::open(&settings.file)?, cancel)?;
    if let Some((call, tool)) = cassette
        .calls
        .iter()
        .find_map(|call| Some((call, call.redacted.arguments.first()?)))
    {
        let message = format!(
            "{}: an argument of tool \"{tool}\" was redacted, and such a call is never executed; \
             record again with the secret out of the agent's reach",
            call.position()
        );
        return Err(Error::new(Code::CassetteRedacted, message));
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
        let has_other_rules = settings.rules() != Default::default() && settings.rules() != cassette.header.rules;
        let warning = "the cassette's own ignore and ids rules apply; record again to change them";
        let keeps_text = settings.show_diff && cassette.header.request_storage == Storage::Full;
        Ok(Self {
            host_version: machine.host_version.clone(),
            fingerprinter: Fingerprinter::new(&cassette.header, machine, settings, keeps_text)?,
            cassette,
            settings: settings.clone(),
            expander: RequestExpander::default(),
            unused,
            roles: HashMap::new(),
            steps: HashMap::new(),
            ids: HashMap::new(),
            drifted: HashSet::new(),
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
        let head = Head {
            agent: self.roles.get(agent)?.clone(),
            purpose: None,
        };
        self.unused.get(&head)?.front().copied()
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

        let (index, recorded, found) = match self.closest(&begin.head, &live) {
            Some(closest) if !is_beyond || closest.2.is_empty() => closest,
            _ => {
                let message = format!("{at}: this call is not in the recording{}", self.hint());
                return if is_beyond {
                    Ok(Answer::Beyond { message })
                } else {
                    Err(Error::new(Code::CassetteMismatch, message))
                };
            }
        };
        if let Some(difference) = found.iter().find(|difference| !self.tolerates(difference)) {
            return Err(self.miss(&at, difference));
        }
        for difference in found {
            self.report_drift(&at, &difference);
        }
        let call = &self.cassette.calls[index];
        self.unused.get_mut(&call.head()).and_then(VecDeque::pop_front);
        self.roles.insert(begin.head.agent.clone(), call.agent.clone());
        self.calls += 1;
        recorded
            .iter()
            .zip(&live)
            .for_each(|(recorded, live)| bind_ids(&mut self.ids, recorded, live));
        let response = response::for_this_run(&call.response, &self.fingerprinter.places(&begin.workspace), &self.ids)
            .map_err(|lack| Error::new(Code::CassetteMismatch, format!("{at}: the recorded reply holds {lack}")))?;
        self.fingerprinter.note_said(&response.blocks);
        Ok(Answer::Recorded { index, response })
    }

    pub fn check_consumed(&self, ending: &RunEnding) -> Result<()> {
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
        Err(Error::new(Code::CassetteUnused, message))
    }

    /// The call that this one should be. Of equal candidates, the agent's namesake wins, and then the earliest.
    fn closest(&mut self, head: &Head, live: &[Arc<LivePart>]) -> Option<(usize, Vec<Arc<Part>>, Vec<Difference>)> {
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
        let mut closest = None;
        for index in candidates {
            let recorded = self.expander.parts(&self.cassette.calls, index);
            let found = differences(&recorded, live);
            if found.iter().all(|difference| self.tolerates(difference)) {
                return Some((index, recorded, found));
            }
            closest.get_or_insert((index, recorded, found));
        }
        closest
    }

    fn tolerates(&self, difference: &Difference) -> bool {
        self.settings.matching == Matching::Loose && difference.is_tool_output()
    }

    /// Every later request repeats a drift, which is news only once.
    fn report_drift(&mut self, at: &str, difference: &Difference) {
        let (Some(recorded), Some(live)) = (&difference.recorded, &difference.live) else {
            return;
        };
        if self
            .drifted
            .insert((recorded.call.clone(), recorded.digest, live.digest))
        {
            let shown = self
                .shown(difference)
                .map(|diff| format!("\n{diff}"))
                .unwrap_or_default();
            self.warnings
                .push(format!("drift: {at}: {}{shown}", difference.describe()));
        }
    }

    fn miss(&self, at: &str, difference: &Difference) -> Error {
        let message = format!("{at}: {}{}", difference.describe(), self.hint());
        let advice = match self.cassette.header.request_storage {
            Storage::Full => "To see the difference, redacted, pass --show-diff or set showDiff.",
            Storage::Metadata => {
                "This cassette stores no requests. To see such differences, record again with --request-storage full \
                 and replay with --show-diff, or set requestStorage and showDiff."
            }
        };
        Mismatch {
            message,
            more: self.shown(difference).unwrap_or(advice.into()),
        }
        .into()
    }

    fn shown(&self, difference: &Difference) -> Option<String> {
        let is_asked = self.settings.show_diff && self.cassette.header.request_storage == Storage::Full;
        // The recorded side may have been redacted with fewer patterns than this run has.
        is_asked.then(|| self.fingerprinter.redactor.redact(&difference.show()).text.into_owned())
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
