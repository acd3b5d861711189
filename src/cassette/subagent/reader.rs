//! Verifies a cassette in one pass. Records are examined in parallel, a batch at a time, then checked in order.

use std::collections::HashMap;

use rayon::prelude::*;

use super::call::{Call, Cassette, outcome_fingerprint};
use super::header::Header;
use super::interaction;
use super::ledger::Ledger;
use crate::cancel::Cancel;
use crate::cassette::chain::Link;
use crate::cassette::lines::{Line, Lines, MAX_RECORD_BYTES};
use crate::cassette::shape::Field;
use crate::error::Result;
use crate::json::{Digest, Value};
use crate::workers::in_parallel;

const BATCH_BYTES: usize = 1 << 20;
const BATCH_LINES: usize = 1024;
/// Fewer lines than this are not worth waking another thread for.
const LINES_PER_TASK: usize = 8;

/// A cassette whose header has been verified, and whose records are still to read.
pub(super) struct Reader<'s> {
    pub header: Header,
    pub header_line: Line,
    last_hash: Digest,
    lines: Lines<'s>,
}

pub struct Verified {
    pub header: Header,
    pub interactions: u64,
    pub last_hash: Digest,
}

/// All that can be learnt of a record without knowing its neighbours.
pub(super) struct Examined<T> {
    pub link: Link,
    pub storage: Result<()>,
    pub call: Call,
    pub extra: T,
}

impl<'s> Reader<'s> {
    pub fn start(mut lines: Lines<'s>) -> Result<Self> {
        let header_line = lines.header()?;
        let (header, last_hash) = Header::read(&header_line)?;
        Ok(Self {
            header,
            header_line,
            last_hash,
            lines,
        })
    }

    /// `study` runs on any thread, and may add to the call. `visit` gets the verified records in file order; what it
    /// has gathered counts only if the whole read succeeds.
    pub fn read<T: Send>(
        mut self,
        cancel: &Cancel,
        study: impl Fn(Call, Value) -> (Call, T) + Sync,
        mut visit: impl FnMut(Line, Call, T) + Send,
    ) -> Result<Verified> {
        let (mut ledger, mut interactions) = (Ledger::default(), 0);
        let mut check_in_order = |examined: Vec<Result<(Line, Examined<T>)>>| -> Result<()> {
            for record in examined {
                let (
                    line,
                    Examined {
                        link,
                        storage,
                        call,
                        extra,
                    },
                ) = record?;
                self.last_hash = link.follow(self.last_hash)?;
                storage?;
                ledger.admit(line.number, &call)?;
                interactions += 1;
                visit(line, call, extra);
            }
            Ok(())
        };
        let examine_batch = |batch: Vec<Result<Line>>| {
            let one = |line: Line| examine(&line, &self.header, &study).map(|examined| (line, examined));
            in_parallel(|| {
                batch
                    .into_par_iter()
                    .with_min_len(LINES_PER_TASK)
                    .map(|line| one(line?))
                    .collect::<Vec<_>>()
            })
        };
        let (mut batch, mut more) = next_batch(&mut self.lines);
        while more {
            cancel.check()?;
            let (examined, next) = in_parallel(|| rayon::join(|| examine_batch(batch), || next_batch(&mut self.lines)));
            (batch, more) = next;
            check_in_order(examined)?;
        }
        check_in_order(examine_batch(batch))?;
        ledger.check_complete()?;
        Ok(Verified {
            header: self.header,
            interactions,
            last_hash: self.last_hash,
        })
    }
}

pub(super) fn examine<T>(
    line: &Line,
    header: &Header,
    study: impl Fn(Call, Value) -> (Call, T),
) -> Result<Examined<T>> {
    let document = line.parse()?;
    let record = Field::line(&document, line.number);
    interaction::check(&record)?;
    let link = Link::read(&document, line.number)?;
    let (call, extra) = study(Call::of(document.root()), document.root());
    Ok(Examined {
        link,
        storage: interaction::check_storage(&record, header),
        call,
        extra,
    })
}

/// Also says whether to read on. Nothing is read past a line that is sure to be refused.
fn next_batch(lines: &mut Lines) -> (Vec<Result<Line>>, bool) {
    let (mut batch, mut size) = (Vec::new(), 0);
    for line in lines {
        let length = line.as_ref().map_or(usize::MAX, |line| line.bytes.len());
        batch.push(line);
        if length > MAX_RECORD_BYTES {
            break;
        }
        size += length;
        if size >= BATCH_BYTES || batch.len() >= BATCH_LINES {
            return (batch, true);
        }
    }
    (batch, false)
}

pub fn verify(lines: Lines, cancel: &Cancel) -> Result<Verified> {
    Reader::start(lines)?.read(cancel, |call, _| (call, ()), |_, _, ()| {})
}

/// Verifies, and keeps no bodies.
pub fn load(lines: Lines, cancel: &Cancel) -> Result<Cassette> {
    load_with(lines, cancel, |_, _| None)
}

/// Like [`load`], with the fingerprints that a diff reports. Those that `known` has are not computed again.
pub fn load_fingerprinted(lines: Lines, known: &[Call], cancel: &Cancel) -> Result<Cassette> {
    let known: HashMap<_, _> = known
        .iter()
        .map(|call| (call.outcome, call.outcome_fingerprint))
        .collect();
    load_with(lines, cancel, |call, record| {
        known
            .get(&call.outcome)
            .copied()
            .flatten()
            .or_else(|| outcome_fingerprint(record))
    })
}

fn load_with(
    lines: Lines,
    cancel: &Cancel,
    fingerprint: impl Fn(&Call, Value) -> Option<Digest> + Sync,
) -> Result<Cassette> {
    let mut calls = Vec::new();
    let study = |call: Call, record: Value| {
        let call = call.with_outcome_of(record);
        (
            Call {
                outcome_fingerprint: fingerprint(&call, record),
                ..call
            },
            (),
        )
    };
    let header = Reader::start(lines)?
        .read(cancel, study, |_, call, ()| calls.push(call))?
        .header;
    Ok(Cassette { header, calls })
}

/// Verifies, and keeps the text of every record, the header first.
pub fn load_records(lines: Lines, cancel: &Cancel) -> Result<(Verified, Vec<String>)> {
    let reader = Reader::start(lines)?;
    let mut records = vec![into_text(reader.header_line.bytes.clone())];
    let verified = reader.read(
        cancel,
        |call, _| (call, ()),
        |line, _, ()| records.push(into_text(line.bytes)),
    )?;
    Ok((verified, records))
}

pub(super) fn into_text(verified: Vec<u8>) -> String {
    String::from_utf8(verified).expect("a verified line is UTF-8")
}
