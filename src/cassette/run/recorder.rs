//! Writes each model call to the draft as it ends.

use std::collections::HashMap;
use std::fs;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::events::{ModelCall, RunEnding};
use super::file::{RunCassette, Writer};
use super::format::{Call, FORMAT, Head, Header, Order, Part, Request, Response, Seal, Storage, VERSION};
use super::normalise::{self, KnownFolders, Machine};
use super::parts::Fingerprinter;
use super::settings::{Settings, draft_of};
use super::{NO_CALL, request_delta, response};
use crate::error::{Code, Error, IoContext, Result};

/// What a reply that an update keeps no longer shows, once it is filled in for this run.
#[derive(Default)]
pub struct Kept {
    /// In its prose.
    pub marks: u64,
    /// This run's value and the placeholder's name, for each reference to a secret.
    pub references: Vec<(String, String)>,
}

struct Started {
    head: Head,
    parts: Vec<Arc<Part>>,
    places: Arc<KnownFolders>,
    order: Order,
    at_rest: bool,
    kept: Kept,
}

pub struct Recorder {
    pub fingerprinter: Fingerprinter,
    header: Header,
    writer: Writer,
    started: Vec<Option<Started>>,
    steps: HashMap<Head, u32>,
    /// Each agent's latest step: its number in the file, and its parts.
    latest: HashMap<String, (u32, Vec<Arc<Part>>)>,
    /// Kept because a later reply can show that an earlier call holds a secret.
    pub calls: Vec<Call>,
    /// How many of the repeated secrets those calls have been searched for.
    hidden_secrets: usize,
    last_event: Instant,
    longest_wait: Duration,
    had_no_key: bool,
    pub warnings: Vec<String>,
}

impl Recorder {
    /// The caller holds the cassette's lock. An update keeps the rules and the storage of the `earlier` recording.
    pub fn start(settings: &Settings, machine: Machine, earlier: Option<&RunCassette>) -> Result<Self> {
        let (mut rules, mut request_storage) = (settings.rules(), settings.request_storage);
        let mut longest_wait = Duration::ZERO;
        if let Some(RunCassette { header, seal, .. }) = earlier {
            if settings.redaction_patterns.len() < header.redaction_patterns {
                return Err(Error::new(
                    Code::InvalidConfig,
                    "the cassette was recorded with patterns to redact; give the update the same ones",
                ));
            }
            rules = header.rules.with(&rules);
            request_storage = request_storage.max(header.request_storage);
            longest_wait = Duration::from_secs(seal.longest_wait.into());
        }
        let header = Header {
            format: FORMAT.into(),
            version: VERSION,
            created_at: machine.now.clone(),
            retake_version: env!("CARGO_PKG_VERSION").into(),
            host_version: machine.host_version.clone(),
            normaliser: normalise::Version::LATEST,
            rules,
            request_storage,
            redaction_patterns: settings.redaction_patterns.len(),
        };
        let fingerprinter = Fingerprinter::new(&header, machine, settings, header.request_storage == Storage::Full)?;
        let draft = draft_of(&settings.file);
        if draft.symlink_metadata().is_ok() {
            fs::remove_file(&draft).at("remove the earlier draft", &draft)?;
        }
        Ok(Self {
            fingerprinter,
            writer: Writer::create(&draft, &header)?,
            header,
            started: Vec::new(),
            steps: HashMap::new(),
            latest: HashMap::new(),
            calls: Vec::new(),
            hidden_secrets: 0,
            last_event: Instant::now(),
            longest_wait,
            had_no_key: false,
            warnings: Vec::new(),
        })
    }

    /// Gives the ticket that [`Self::end`] takes.
    pub fn begin(&mut self, begin: ModelCall, kept: Kept) -> Result<u32> {
        self.note_event();
        for (value, name) in &kept.references {
            self.fingerprinter
                .secrets
                .keep_reference(value, name.strip_prefix("env:"));
        }
        let parts = self
            .fingerprinter
            .request(&begin.parts)?
            .iter()
            .map(|live| live.part.clone())
            .collect();
        let order = Order {
            after: self.calls.len() as u32,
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
            kept,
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
            kept,
        } = started.ok_or_else(|| Error::new(Code::Internal, "a model call ended twice"))?;
        self.had_no_key |= live.finish()["failure"]["code"] == "MISSING_CREDENTIAL";
        order.optional = at_rest && (live.abandoned || head.is_child());
        let step = *self
            .steps
            .entry(head.clone())
            .and_modify(|step| *step += 1)
            .or_insert(1);
        let (response, mut redacted) = response::store(live, &head.at(step), &mut self.fingerprinter, &places)?;
        if redacted.prose > 0 {
            let need = "a replay needs --allow-redacted-replay or allowRedactedReplay";
            self.warnings.push(format!(
                "{}: a secret was redacted from the reply, so {need}",
                head.at(step)
            ));
        }
        redacted.prose += kept.marks;
        if !kept.references.is_empty()
            && !response.abandoned
            && response::references_in(&response).len() < kept.references.len()
        {
            let message = format!(
                "{}: the reply repeats a secret whose value in this run is too plain to be told from other text; \
                 update with a random value of 8 characters or more",
                head.at(step)
            );
            return Err(Error::new(Code::CassetteRedacted, message));
        }

        // A child starts from its parent's tools and, if forked, from its history.
        let parent = head.agent.rsplit_once('/').map(|(parent, _)| parent);
        let base = self.latest.get(&head.agent).or_else(|| self.latest.get(parent?));
        let pieces = request_delta::encode(&parts, base.map_or(&[], |(_, parts)| parts));
        let request = Request {
            base: base.map(|&(number, _)| number),
            parts: pieces,
        };
        self.fingerprinter.secrets.trace_said();
        let mut call = Call {
            agent: head.agent,
            purpose: head.purpose,
            step,
            response,
            redacted,
            secrets: self.fingerprinter.secrets.newly_located(),
            request,
            order,
        };
        let repeated = &self.fingerprinter.secrets.repeated;
        let mut must_rewrite = false;
        if repeated.len() > self.hidden_secrets {
            for earlier in &mut self.calls {
                must_rewrite |= response::hide_repeated(earlier, &repeated[self.hidden_secrets..]);
            }
        }
        self.hidden_secrets = repeated.len();
        if must_rewrite {
            self.writer.rewrite(&self.header, &self.calls)?;
        }
        response::hide_repeated(&mut call, repeated);
        self.writer.call(&call)?;
        if call.purpose.is_none() {
            self.latest
                .insert(call.agent.clone(), (self.calls.len() as u32 + 1, parts));
        }
        self.calls.push(call);
        Ok(())
    }

    /// Whether it holds the same replies as `earlier`, for the same host and under the same rules.
    pub fn repeats(&self, earlier: &RunCassette) -> bool {
        let (then, now) = (&earlier.header, &self.header);
        let replies = |calls: &[Call]| -> HashMap<(Head, u32), Response> {
            calls
                .iter()
                .map(|call| ((call.head(), call.step), call.response.clone()))
                .collect()
        };
        then.host_version == now.host_version
            && (then.normaliser, then.request_storage) == (now.normaliser, now.request_storage)
            && then.rules == now.rules
            && !earlier.seal.repaired
            && replies(&earlier.calls) == replies(&self.calls)
    }

    /// Makes the draft whole, if the run was.
    pub fn seal(&mut self, ending: &RunEnding) -> Result<()> {
        let gaps = [
            (ending.cut_short, "the host was stopped in the middle of a turn"),
            (self.calls.is_empty(), NO_CALL),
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
            calls: self.calls.len() as u32,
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
}
