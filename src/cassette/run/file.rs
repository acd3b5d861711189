//! Reads, checks and writes the lines of a file.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::format::{Call, FORMAT, Head, Header, Piece, Seal, Storage, VERSION};
use super::{normalise, request_delta};
use crate::cancel::Cancel;
use crate::cassette::chain::{self, Link};
use crate::cassette::errors::{file_failure, invalid};
use crate::cassette::lines::{Line, Lines, MAX_RECORD_BYTES};
use crate::error::{Code, Error, Result};
use crate::json::{Digest, Document};

/// Whether the first line names this format. It stays to be read.
pub fn is_run_cassette(lines: &mut Lines) -> Result<bool> {
    let header = lines.peek()?.and_then(|line| line.parse().ok());
    Ok(header.is_some_and(|header| names_format(&header)))
}

fn names_format(header: &Document) -> bool {
    header.root().get("format").is_some_and(|format| format.is(FORMAT))
}

/// A whole, verified file.
pub struct RunCassette {
    pub header: Header,
    pub calls: Vec<Call>,
    pub seal: Seal,
}

impl RunCassette {
    /// An error names the file.
    pub fn read(lines: Lines, cancel: &Cancel) -> Result<Self> {
        let file = lines.path().display().to_string();
        Self::collect(lines, cancel).map_err(|error| Error {
            message: format!("{file}: {}", error.message),
            ..error
        })
    }

    fn collect(lines: Lines, cancel: &Cancel) -> Result<Self> {
        let mut reader = Reader::new(lines)?;
        let mut calls = Vec::new();
        loop {
            cancel.check()?;
            match reader.next_record().map_err(with_remedy)? {
                Entry::Call(call) => calls.push(*call),
                Entry::Seal(seal) => {
                    return Ok(Self {
                        header: reader.header,
                        calls,
                        seal,
                    });
                }
            }
        }
    }
}

/// Says what to do about damage after the header.
pub fn with_remedy(damage: Error) -> Error {
    let remedy = "restore the file, record it again, or keep what is whole with \"retake cassette repair\"";
    Error {
        message: format!("{}; {remedy}", damage.message),
        ..damage
    }
}

pub enum Entry {
    Call(Box<Call>),
    Seal(Seal),
}

/// Gives one checked record at a time. Running out before the seal is an error.
pub struct Reader<'s> {
    lines: Lines<'s>,
    pub header: Header,
    pub hash: Digest,
    last_line: u64,
    part_counts: Vec<usize>,
    steps: HashMap<Head, u32>,
}

impl<'s> Reader<'s> {
    pub fn new(mut lines: Lines<'s>) -> Result<Self> {
        let line = lines.header()?;
        let document = line.parse()?;
        let member = |name| document.root().get(name);
        if !names_format(&document) {
            let why = match member("kind") {
                Some(kind) if kind.is("cassette/header") => {
                    "it is a subagent cassette, for the subagent-cassette row".into()
                }
                _ => format!("its format is not {FORMAT}"),
            };
            return Err(invalid(format!("this is not a recording of a whole run: {why}")));
        }
        let hash = chain::check_header(&document)?;
        for (name, known) in [
            ("version", VERSION..=VERSION),
            ("normaliser", 1..=normalise::Version::LATEST.into()),
        ] {
            let found = member(name).and_then(|value| value.as_f64());
            if !known.into_iter().any(|number: u32| found == Some(number.into())) {
                return Err(invalid(format!(
                    "the header's {name} is unknown here; upgrade dsh-retake to read it"
                )));
            }
        }
        let header: Header = decode(&line, "header")?;
        header
            .created_at
            .parse::<Timestamp>()
            .map_err(|_| invalid("line 1: createdAt is not a time"))?;
        Ok(Self {
            lines,
            header,
            hash,
            last_line: line.number,
            part_counts: Vec::new(),
            steps: HashMap::new(),
        })
    }

    pub fn next_record(&mut self) -> Result<Entry> {
        let Some(line) = self.lines.next().transpose()? else {
            return Err(invalid(format!(
                "the seal is missing after {} calls: the tail was cut off, or the recording never ended",
                self.part_counts.len()
            )));
        };
        self.last_line = line.number;
        let document = line.parse()?;
        let hash = Link::read(&document, line.number)?.follow(self.hash)?;
        let refuse = |why: &str| invalid(format!("line {}: {why}", line.number));
        let record = if document.root().get("kind").is_some_and(|kind| kind.is("seal")) {
            let seal: Seal = decode(&line, "seal")?;
            if seal.calls as usize != self.part_counts.len() {
                return Err(refuse("the seal counts other calls than the file holds"));
            }
            if self.lines.peek()?.is_some() {
                return Err(refuse("the seal is not the last record"));
            }
            Entry::Seal(seal)
        } else {
            let call = decode(&line, "call")?;
            self.admit(&call).map_err(refuse)?;
            Entry::Call(Box::new(call))
        };
        self.hash = hash;
        Ok(record)
    }

    /// How many lines the file has, whatever the rest of them hold.
    pub fn count_lines(mut self) -> Result<usize> {
        self.lines
            .try_fold(self.last_line, |_, line| line.map(|line| line.number))
            .map(|count| count as usize)
    }

    fn admit(&mut self, call: &Call) -> Result<(), &'static str> {
        let earlier = |number: u32| self.part_counts.get((number as usize).checked_sub(1)?).copied();
        let base_count = call
            .request
            .base
            .map_or(Some(0), earlier)
            .ok_or("request.base is not an earlier call")?;
        let count = request_delta::count(&call.request.parts, base_count)
            .ok_or("request.parts has a range outside its base, or more than 200,000 parts")?;
        let is_full = self.header.request_storage == Storage::Full;
        if call
            .request
            .parts
            .iter()
            .any(|piece| matches!(piece, Piece::New(part) if part.text.is_some() != is_full))
        {
            return Err("request.parts is not stored as the header says");
        }
        if call.order.after as usize > self.part_counts.len() {
            return Err("order.after counts calls that had not ended");
        }
        let Call { response, .. } = call;
        let is_typed = |value: &Value| value["type"].is_string();
        if !response.blocks.iter().chain(&response.chunks).all(is_typed) {
            return Err("the response has a block or chunk with no type");
        }
        // A replay would hand it to the host, and a reader of the blocks would not see it.
        let is_of_block = |chunk: &Value| {
            [
                "block-start",
                "block-end",
                "text-delta",
                "reasoning-delta",
                "tool-call-delta",
            ]
            .iter()
            .any(|kind| chunk["type"] == *kind)
        };
        if response.chunks.iter().any(is_of_block) {
            return Err("response.chunks holds a piece of a block");
        }
        if response.unclosed as usize > response.blocks.len() {
            return Err("response.unclosed counts more blocks than there are");
        }
        let step = self.steps.entry(call.head()).or_default();
        if call.step != *step + 1 {
            return Err("step does not follow the agent's last one");
        }
        *step += 1;
        self.part_counts.push(count);
        Ok(())
    }
}

fn decode<T: DeserializeOwned>(line: &Line, kind: &str) -> Result<T> {
    let refuse = |why: String| invalid(format!("line {}: {why}", line.number));
    let mut members: Map<String, Value> = serde_json::from_slice(&line.bytes)
        .map_err(|_| refuse("holds a lone surrogate, or is nested more than 128 deep".into()))?;
    if members.shift_remove("kind").is_none_or(|found| found != kind) {
        return Err(refuse(format!("kind is not \"{kind}\"")));
    }
    members.retain(|name, _| name != "hash" && (name != "previousHash" || kind == "header"));
    // serde's own words can quote a value, and a value can be a secret.
    serde_path_to_error::deserialize(Value::Object(members)).map_err(|cause| {
        let words = cause.inner().to_string();
        let names_no_value = ["missing field", "unknown field", "is n"]
            .iter()
            .any(|start| words.starts_with(start));
        let why = words
            .split(", expected")
            .next()
            .filter(|_| names_no_value)
            .unwrap_or("has the wrong type or value");
        refuse(format!("{}: {why}", cause.path()))
    })
}

/// Writes each record as it comes, so that a crash loses at most one.
pub struct Writer {
    path: PathBuf,
    file: File,
    previous: Option<Digest>,
}

impl Writer {
    /// Refuses a file that exists.
    pub fn create(path: &Path, header: &Header) -> Result<Self> {
        let file = File::create_new(path).map_err(|cause| file_failure("create", path, &cause))?;
        let mut writer = Self {
            path: path.to_owned(),
            file,
            previous: None,
        };
        writer.append("header", header)?;
        Ok(writer)
    }

    /// Empties the file and writes it anew.
    pub fn rewrite(&mut self, header: &Header, calls: &[Call]) -> Result<()> {
        let emptied = self.file.set_len(0).and_then(|()| self.file.rewind());
        emptied.map_err(|cause| file_failure("write", &self.path, &cause))?;
        self.previous = None;
        self.append("header", header)?;
        calls.iter().try_for_each(|call| self.call(call))
    }

    pub fn call(&mut self, call: &Call) -> Result<()> {
        self.append("call", call).map(drop)
    }

    pub fn seal(&mut self, seal: &Seal) -> Result<Digest> {
        let hash = self.append("seal", seal)?;
        self.file
            .sync_all()
            .map_err(|cause| file_failure("write", &self.path, &cause))?;
        Ok(hash)
    }

    fn append(&mut self, kind: &str, record: &impl Serialize) -> Result<Digest> {
        let object = serde_json::to_string(record).expect("records have string keys only");
        let mut text = format!("{{\"kind\":\"{kind}\",{}", &object[1..object.len() - 1]);
        if let Some(previous) = self.previous {
            text += &format!(",\"previousHash\":\"{previous}\"");
        }
        let unhashed = format!("{text}}}");
        let hash = Document::parse(&unhashed)
            .map_err(|cause| invalid(format!("a record {cause}")))?
            .root()
            .digest();
        text += &format!(",\"hash\":\"{hash}\"}}\n");
        if text.len() > MAX_RECORD_BYTES {
            let limit = MAX_RECORD_BYTES >> 20;
            return Err(Error::new(
                Code::LimitExceeded,
                format!("one model call is larger than the limit of {limit} MiB"),
            ));
        }
        self.file
            .write_all(text.as_bytes())
            .map_err(|cause| file_failure("write", &self.path, &cause))?;
        self.previous = Some(hash);
        Ok(hash)
    }
}
