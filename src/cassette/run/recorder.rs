//! Writes each model call to the draft as it ends.

use std::collections::HashMap;
use std::fs;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::events::{ModelCall, RunEnding};
use super::file::Writer;
use super::format::{Call, FORMAT, Head, Header, Order, Part, Request, Response, Seal, Storage, VERSION};
use super::normalise::{self, KnownFolders, Machine};
use super::parts::Fingerprinter;
use super::settings::{Settings, draft_of};
use super::{NO_CALL, request_delta, response};
use crate::error::{Code, Error, IoContext, Result};

struct Started {
    head: Head,
    parts: Vec<Arc<Part>>,
    places: Arc<KnownFolders>,
    order: Order,
    at_rest: bool,
}

pub struct Recorder {
    pub fingerprinter: Fingerprinter,
    writer: Writer,
    started: Vec<Option<Started>>,
    steps: HashMap<Head, u32>,
    /// Each agent's latest step: its number in the file, and its parts.
    latest: HashMap<String, (u32, Vec<Arc<Part>>)>,
    pub calls: u32,
    last_event: Instant,
    longest_wait: Duration,
    had_no_key: bool,
    pub has_redacted_argument: bool,
    pub warnings: Vec<String>,
}

impl Recorder {
    /// The caller holds the cassette's lock.
    pub fn start(settings: &Settings, machine: Machine) -> Result<Self> {
        let header = Header {
            format: FORMAT.into(),
            version: VERSION,
            created_at: machine.now.clone(),
            retake_version: env!("CARGO_PKG_VERSION").into(),
            host_version: machine.host_version.clone(),
            normaliser: normalise::Version::LATEST,
            rules: settings.rules(),
            request_storage: settings.request_storage,
        };
        let fingerprinter = Fingerprinter::new(&header, machine, settings, header.request_storage == Storage::Full)?;
        let draft = draft_of(&settings.file);
        if draft.symlink_metadata().is_ok() {
            fs::remove_file(&draft).at("remove the earlier draft", &draft)?;
        }
        Ok(Self {
            fingerprinter,
            writer: Writer::create(&draft, &header)?,
            started: Vec::new(),
            steps: HashMap::new(),
            latest: HashMap::new(),
            calls: 0,
            last_event: Instant::now(),
            longest_wait: Duration::ZERO,
            had_no_key: false,
            has_redacted_argument: false,
            warnings: Vec::new(),
        })
    }

    /// Gives the ticket that [`Self::end`] takes.
    pub fn begin(&mut self, begin: ModelCall) -> Result<u32> {
        self.note_event();
        let parts = self
            .fingerprinter
            .request(&begin.parts)?
            .iter()
            .map(|live| live.part.clone())
            .collect();
        let order = Order {
            after: self.calls,
            notices: begin.notices,
            opens_turn: begin.opens_turn,
            optional: false,
        };
        let places = self.fingerprinter.places(&begin.workspace);
        self.started.push(Some(Started {
            head: begin.head,
            parts,
            places,
            order,
            at_rest: begin.at_rest,
        }));
        Ok(self.started.len() as u32 - 1)
    }

    pub fn end(&mut self, ticket: u32, live: Response) -> Result<()> {
        self.note_event();
        let started = self.started.get_mut(ticket as usize).and_then(Option::take);
        let Started {
            head,
            parts,
            places,
            mut order,
            at_rest,
        } = started.ok_or_else(|| Error::new(Code::Internal, "a model call ended twice"))?;
        self.had_no_key |= live.finish()["failure"]["code"] == "MISSING_CREDENTIAL";
        order.optional = at_rest && (live.abandoned || head.is_child());
        let (response, redacted) = response::store(live, &mut self.fingerprinter, &places)?;

        // A child starts from its parent's tools and, if forked, from its history.
        let parent = head.agent.rsplit_once('/').map(|(parent, _)| parent);
        let base = self.latest.get(&head.agent).or_else(|| self.latest.get(parent?));
        let pieces = request_delta::encode(&parts, base.map_or(&[], |(_, parts)| parts));
        let request = Request {
            base: base.map(|&(number, _)| number),
            parts: pieces,
        };
        let step = *self
            .steps
            .entry(head.clone())
            .and_modify(|step| *step += 1)
            .or_insert(1);
        let call = Call {
            agent: head.agent,
            purpose: head.purpose,
            step,
            response,
            redacted,
            request,
            order,
        };
        self.writer.call(&call)?;
        self.calls += 1;
        self.has_redacted_argument |= !call.redacted.arguments.is_empty();
        self.warn_of_redactions(&call);
        if call.purpose.is_none() {
            self.latest.insert(call.agent, (self.calls, parts));
        }
        Ok(())
    }

    /// Makes the draft whole, if the run was.
    pub fn seal(&mut self, ending: &RunEnding) -> Result<()> {
        let gaps = [
            (ending.cut_short, "the host was stopped in the middle of a turn"),
            (self.calls == 0, NO_CALL),
            (self.had_no_key, "the model could not be asked, for want of an API key"),
        ];
        if let Some((_, gap)) = gaps.iter().find(|(is_so, _)| *is_so) {
            return Err(Error::new(
                Code::CassetteIncomplete,
                format!("nothing was recorded: {gap}"),
            ));
        }
        let longest_wait = self.longest_wait.as_secs() as u32;
        let seal = Seal {
            calls: self.calls,
            unfinished: ending.unfinished.clone(),
            longest_wait,
            repaired: false,
        };
        self.writer.seal(&seal).map(drop)
    }

    fn note_event(&mut self) {
        let waited = std::mem::replace(&mut self.last_event, Instant::now()).elapsed();
        // The wait for the first call is the host's start, or a person's.
        if !self.started.is_empty() {
            self.longest_wait = self.longest_wait.max(waited);
        }
    }

    fn warn_of_redactions(&mut self, call: &Call) {
        let at = call.position();
        self.warnings.extend(call.redacted.arguments.iter().map(|tool| {
            format!(
                "{at}: a secret was redacted from an argument of tool \"{tool}\", so this cassette cannot be replayed; \
                 keep the secret from the agent or, if it is none, pass --redact-allow or set redactionAllow"
            )
        }));
        if call.redacted.prose > 0 {
            let need = "a replay needs --allow-redacted-replay or allowRedactedReplay";
            self.warnings
                .push(format!("{at}: a secret was redacted from the reply, so {need}"));
        }
    }
}
