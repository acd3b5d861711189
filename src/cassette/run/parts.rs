//! Turns each piece of a live request into a fingerprint, once, however many requests repeat it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, LazyLock};

use jiff::Timestamp;
use regex::Regex;
use serde::Deserialize;
use serde_json::Value;
use ts_rs::TS;

use super::format::{Header, Kind, Part};
use super::normalise::{Days, KnownFolders, Machine, Normalised, Normaliser, OwnFiles, Source, strip_colour};
use super::own_tools::OWN_TOOLS;
use super::request_delta::MAX_PARTS;
use super::secrets::Secrets;
use super::settings::Settings;
use crate::error::{Code, Error, Result};
use crate::json::Digest;

const OWN_SENDERS: [&str; 2] = ["dsh-retake", "dsh-checkpoint-rewind"];
const ID_FIELDS: [&str; 4] = ["/id", "/runId", "/runDir", "/checkpointId"];
const OUTCOME_FIELDS: [&str; 3] = ["verdict", "reason", "status"];

/// Stands for what the model said earlier in this run, which a replay supplies itself.
const SAID: &str = "⟦said⟧";

/// Heads the text of a result that is an error.
pub const ERROR: &str = "⟦error⟧";

/// The settings, the system prompt, a tool's schema or a message.
#[derive(Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RequestPart {
    workspace: String,
    kind: Kind,
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    name: String,
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    call: String,
    /// Of the call that a result answers.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    arguments: String,
    texts: Vec<String>,
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    is_error: bool,
    /// A tool's schema, or what one of our own tools returned.
    #[serde(default)]
    #[ts(optional, type = "unknown")]
    value: Value,
}

pub struct LivePart {
    pub part: Arc<Part>,
    /// The digest if today's date in the text is a fixed one that only happens to be today.
    pub dated_digest: Digest,
    pub ids: Vec<String>,
    pub fields: BTreeMap<String, String>,
    /// What the digest is of, secrets included.
    pub text: String,
    /// The same for `dated_digest`, if that is another.
    pub dated_text: Option<String>,
    raw: Arc<str>,
    workspace: String,
}

impl LivePart {
    /// Lets one recording be compared with another.
    pub fn recorded(part: Arc<Part>) -> Arc<Self> {
        Arc::new(Self {
            dated_digest: part.digest,
            part,
            ids: Vec::new(),
            fields: BTreeMap::new(),
            text: String::new(),
            dated_text: None,
            raw: Arc::default(),
            workspace: String::new(),
        })
    }

    pub fn matches(&self, recorded: &Part) -> bool {
        self.takes_place_of(recorded) && [self.part.digest, self.dated_digest].contains(&recorded.digest)
    }

    pub fn takes_place_of(&self, recorded: &Part) -> bool {
        (self.part.kind, &self.part.name, &self.part.call) == (recorded.kind, &recorded.name, &recorded.call)
    }
}

pub struct Fingerprinter {
    pub normaliser: Normaliser,
    pub secrets: Secrets,
    machine: Machine,
    own_files: OwnFiles,
    recorded_days: Days,
    all_days: Days,
    keeps_text: bool,
    places: HashMap<String, Arc<KnownFolders>>,
    /// `None` for a part that is left out of requests.
    parts: Vec<Option<Arc<LivePart>>>,
    said: HashSet<Digest>,
    /// The ids that some part holds. A replay learns no value for one in the start of a long output, which is dropped.
    kept_ids: HashSet<u32>,
    /// Prose as the model said it, and as a replay will say it.
    redacted_prose: Vec<(String, String)>,
}

impl Fingerprinter {
    pub fn new(header: &Header, machine: Machine, settings: &Settings, keeps_text: bool) -> Result<Self> {
        let moment = |text: &str| {
            text.parse::<Timestamp>()
                .map_err(|cause| Error::new(Code::InvalidArgument, format!("invalid time: {cause}")))
        };
        let (then, now) = (moment(&header.created_at)?, moment(&machine.now)?);
        Ok(Self {
            normaliser: Normaliser::new(header.normaliser, &header.rules)?,
            secrets: Secrets::new(settings)?,
            machine,
            own_files: OwnFiles::of(&settings.file),
            recorded_days: Days::around(&[then]),
            all_days: Days::around(&[then, now]),
            keeps_text,
            places: HashMap::new(),
            parts: Vec::new(),
            said: HashSet::new(),
            kept_ids: HashSet::new(),
            redacted_prose: Vec::new(),
        })
    }

    pub fn places(&mut self, workspace: &str) -> Arc<KnownFolders> {
        let find = || Arc::new(KnownFolders::new(&self.machine, workspace));
        self.places.entry(workspace.to_owned()).or_insert_with(find).clone()
    }

    /// Notes what the live host was told, so as to know it again in the history.
    pub fn note_said(&mut self, blocks: &[Value]) {
        let texts = blocks
            .iter()
            .filter_map(|block| block["text"].as_str().or(block["arguments"].as_str()));
        self.said.extend(texts.map(Digest::of));
    }

    /// A child's answer or a summary comes back in later requests, where a replay will have only the redacted form.
    pub fn note_redacted(&mut self, original: &str, redacted: &str) {
        self.redacted_prose
            .push((original.trim().to_owned(), redacted.trim().to_owned()));
    }

    /// The number of the id that `value` is or abbreviates, and whether it is all of it.
    pub fn replaceable_id(&self, value: &str) -> Option<(u32, bool)> {
        self.normaliser
            .ids
            .look_up(value)
            .filter(|(number, _)| self.kept_ids.contains(number))
    }

    /// Gives the handle by which requests name this part.
    pub fn add(&mut self, input: RequestPart) -> u32 {
        let is_own_schema = input.kind == Kind::Tool && OWN_TOOLS.contains(&input.name.as_str());
        let is_left_out = is_own_schema || (input.kind == Kind::Context && self.normaliser.leaves_out(&input.name));
        let part = (!is_left_out).then(|| Arc::new(self.fingerprint(input)));
        if let Some(live) = &part
            && Secrets::is_input(live.part.kind)
        {
            self.secrets.note_part(live.clone());
        }
        self.parts.push(part);
        self.parts.len() as u32 - 1
    }

    pub fn request(&self, handles: &[u32]) -> Result<Vec<Arc<LivePart>>> {
        if handles.len() > MAX_PARTS {
            return Err(Error::new(
                Code::LimitExceeded,
                format!("a request has more than {MAX_PARTS} messages and tools"),
            ));
        }
        Ok(handles
            .iter()
            .filter_map(|&handle| self.parts.get(handle as usize)?.clone())
            .collect())
    }

    fn fingerprint(&mut self, input: RequestPart) -> LivePart {
        let places = self.places(&input.workspace);
        let is_own_result = input.kind == Kind::Result && OWN_TOOLS.contains(&input.name.as_str());
        let fields = if is_own_result {
            own_ids(&input.value)
        } else {
            BTreeMap::new()
        };
        fields.values().for_each(|value| self.normaliser.ids.learn(value));
        let raw = if is_own_result {
            own_outcome(&input, &fields)
        } else {
            self.text_of(&input)
        };
        let source = source_of(input.kind, &input.name);
        self.normaliser.learn_hashes(&raw, source, &input.arguments);
        let raw = self.own_files.hide(raw, source);
        let raw = self.normaliser.settle(raw, source, &input.arguments, &input.workspace);
        let raw: Arc<str> = if input.is_error {
            format!("{ERROR}\n{raw}").into()
        } else {
            raw.into()
        };
        if Secrets::is_input(input.kind) {
            self.secrets.note_input(raw.clone());
        }
        let Normalised { text: undated, ids } = self.normaliser.normalise(&raw, source, &places);
        let shown = self.keeps_text.then(|| self.safe_to_show(&raw, source, &places));
        let text = self.all_days.mask(&undated).into_owned();
        let digest = Digest::of(text.as_str());
        let dated_text = if self.all_days == self.recorded_days {
            None
        } else {
            Some(self.recorded_days.mask(&undated).into_owned()).filter(|dated| *dated != text)
        };
        let dated_digest = dated_text.as_deref().map_or(digest, Digest::of);
        let numbers = &mut self.normaliser.ids;
        let part = Part {
            kind: input.kind,
            name: input.name,
            call: input.call,
            failed: input.is_error,
            text: shown,
            ids: ids.iter().map(|value| numbers.number(value)).collect(),
            fields: fields
                .iter()
                .map(|(name, value)| (name.clone(), numbers.number(value)))
                .collect(),
            digest,
        };
        self.kept_ids.extend(part.ids.iter().chain(part.fields.values()));
        LivePart {
            part: Arc::new(part),
            dated_digest,
            ids,
            fields,
            text,
            dated_text,
            raw,
            workspace: input.workspace,
        }
    }

    /// A part of this run, redacted, as a cassette with full storage would hold it.
    pub fn show(&mut self, live: &LivePart) -> String {
        let places = self.places(&live.workspace);
        self.safe_to_show(&live.raw, source_of(live.part.kind, &live.part.name), &places)
    }

    /// Normalising can cut a secret into pieces that no rule knows, and can join pieces into one, so redaction goes
    /// both before and after it.
    fn safe_to_show(&mut self, raw: &str, source: Source, places: &KnownFolders) -> String {
        let redacted = self.secrets.conceal(&strip_colour(raw));
        let normal = self.normaliser.preview(&redacted, source, places);
        self.secrets.conceal(&self.all_days.mask(&normal)).replace("⟦⟦", "⟦")
    }

    fn text_of(&self, input: &RequestPart) -> String {
        if input.kind == Kind::Context && OWN_SENDERS.iter().any(|sender| input.name.starts_with(sender)) {
            return String::new();
        }
        let is_said = |text: &str| input.kind == Kind::Assistant && self.said.contains(&Digest::of(text));
        let texts = input.texts.iter().map(|text| if is_said(text) { SAID } else { text });
        let mut text = texts.collect::<Vec<_>>().join("\n");
        for (original, redacted) in &self.redacted_prose {
            text = text.replace(original, redacted);
        }
        if input.kind != Kind::Result && !input.value.is_null() {
            let mut sorted = input.value.clone();
            sorted.sort_all_objects();
            text += &format!("\n{sorted:#}");
        }
        text
    }
}

fn source_of(kind: Kind, name: &str) -> Source<'_> {
    match kind {
        Kind::Settings | Kind::System | Kind::Tool => Source::Prompt,
        Kind::User | Kind::Context | Kind::Assistant => Source::Message,
        Kind::Result => Source::Tool(name),
    }
}

fn own_outcome(input: &RequestPart, ids: &BTreeMap<String, String>) -> String {
    if input.value.is_string() {
        // A tool that answers in prose reports a failure there too, and then names no id.
        return if ids.is_empty() { "no id" } else { "an id" }.to_owned();
    }
    let field = |name: &&str| Some(format!("{name}: {}\n", input.value[name].as_str()?));
    OUTCOME_FIELDS.iter().filter_map(field).collect()
}

/// The ids in one of our results, under names that stay the same when fields are added.
fn own_ids(value: &Value) -> BTreeMap<String, String> {
    static ID: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u:\b)[0-9a-f]{8,}(?:-[0-9a-f]{4,12}){0,4}(?-u:\b)").expect("the pattern is valid")
    });
    if let Value::String(prose) = value {
        // An abbreviation follows its id in any case, and need not be there once the wording changes.
        let mut whole: Vec<&str> = Vec::new();
        for id in ID.find_iter(prose).map(|id| id.as_str()) {
            if !whole.iter().any(|earlier| earlier.starts_with(id)) {
                whole.push(id);
            }
        }
        return whole
            .into_iter()
            .enumerate()
            .map(|(at, id)| (at.to_string(), id.to_owned()))
            .collect();
    }
    let mut ids = BTreeMap::new();
    let mut pending = vec![(String::new(), value)];
    while let Some((path, value)) = pending.pop() {
        match value {
            Value::Array(items) => pending.extend((0..).zip(items).map(|(at, item)| (format!("{path}/{at}"), item))),
            Value::Object(members) => pending.extend(members.iter().map(|(name, v)| (format!("{path}/{name}"), v))),
            // A bisection gives the word "workspace" as the id of the present state.
            Value::String(id) if ID_FIELDS.iter().any(|end| path.ends_with(end)) && ID.is_match(id) => {
                ids.insert(path, id.clone());
            }
            _ => {}
        }
    }
    ids
}
