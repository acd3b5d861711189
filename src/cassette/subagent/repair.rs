//! Copies the whole, verified records of a damaged cassette into a valid one.
//!
//! A crash loses the calls that were still running, which leaves gaps in the sequences and occurrences even when no
//! line is torn. So the survivors are numbered again, in their old order, and chained again.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;

use serde::Serialize;

use super::call::Call;
use super::header::Header;
use super::ledger::Ledger;
use super::reader::{examine, verify};
use super::writer::{WriteMode, Writer};
use crate::cancel::Cancel;
use crate::cassette::lines::{Line, Lines};
use crate::error::Result;
use crate::json::{Digest, Object, Text};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Repair {
    pub output: String,
    pub kept: usize,
    #[serde(flatten)]
    pub damage: Damage,
    pub last_hash: Digest,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Damage {
    pub dropped: Vec<Dropped>,
    /// Calls that began before the last one kept, and of which no good record is left.
    pub missing_calls: u64,
    /// Lines that are intact, but were not written after the line that now precedes them.
    pub relinked_lines: Vec<u64>,
    /// Lines whose parent call is lost. A replay cannot consume them.
    pub orphaned_lines: Vec<u64>,
}

#[derive(Serialize)]
pub struct Dropped {
    pub line: u64,
    pub bytes: usize,
    pub reason: String,
}

type Survivor = (Line, Call);

/// `output` must not exist, and is removed again if it cannot be completed.
pub fn repair(mut lines: Lines, output: &Path, cancel: &Cancel) -> Result<Repair> {
    let header_line = lines.header()?;
    let (survivors, damage) = salvage(lines, Header::read(&header_line)?, cancel)?;
    let writer = Writer::open(output, header_line.parse()?.root(), WriteMode::Create, cancel)?.writer;
    let written = write(writer, &survivors, cancel).and_then(|()| verify(Lines::open(output)?, cancel));
    let last_hash = match written {
        Ok(verified) => verified.last_hash,
        Err(cause) => {
            let _ = std::fs::remove_file(output);
            return Err(cause);
        }
    };
    Ok(Repair {
        output: output.to_string_lossy().into(),
        kept: survivors.len(),
        damage,
        last_hash,
    })
}

fn salvage(lines: Lines, (header, hash): (Header, Digest), cancel: &Cancel) -> Result<(Vec<Survivor>, Damage)> {
    let (mut survivors, mut damage, mut ledger) = (Vec::new(), Damage::default(), Ledger::default());
    let mut last_hash = hash;
    for line in lines {
        cancel.check()?;
        let line = line?;
        let admitted = examine(&line, &header, |call, _| (call, ())).and_then(|record| {
            record.link.check_intact()?;
            record.storage?;
            ledger.admit(line.number, &record.call)?;
            Ok((record.link, record.call))
        });
        match admitted {
            Ok((link, call)) => {
                if link.previous != last_hash {
                    damage.relinked_lines.push(line.number);
                }
                last_hash = link.hash;
                survivors.push((line, call));
            }
            Err(why) => damage.dropped.push(Dropped {
                line: line.number,
                bytes: line.bytes.len(),
                reason: why.message,
            }),
        }
    }
    let keys: HashSet<_> = survivors.iter().map(|(_, call)| &call.call_key).collect();
    let is_orphan = |call: &Call| call.group.parent_key != "root" && !keys.contains(&call.group.parent_key);
    damage.orphaned_lines = survivors
        .iter()
        .filter(|(_, call)| is_orphan(call))
        .map(|(line, _)| line.number)
        .collect();
    damage.missing_calls = survivors.iter().map(|(_, call)| call.sequence).max().unwrap_or(0) - survivors.len() as u64;
    Ok((survivors, damage))
}

fn write(mut writer: Writer, survivors: &[Survivor], cancel: &Cancel) -> Result<()> {
    let numbering = Numbering::of(&Vec::from_iter(survivors.iter().map(|(_, call)| call)));
    for (line, call) in survivors {
        cancel.check()?;
        let document = line.parse()?;
        let (sequence, occurrence) = numbering.numbers[&call.sequence];
        let body = Object::of(document.root())
            .with("sequence", sequence.to_string())
            .with("occurrence", occurrence.to_string())
            .with("callKey", numbering.key(&call.call_key).to_json())
            .with("parentKey", numbering.key(&call.group.parent_key).to_json());
        writer.append_as_line(body, line.number)?;
    }
    writer.close().into_iter().collect()
}

struct Numbering {
    /// The new sequence and occurrence, by old sequence.
    numbers: BTreeMap<u64, (u64, u64)>,
    /// The new occurrence that ends a key, by old key.
    suffixes: HashMap<Vec<u8>, u64>,
}

impl Numbering {
    fn of(calls: &[&Call]) -> Self {
        let mut groups = HashMap::<_, BTreeMap<u64, &Call>>::new();
        for call in calls {
            groups.entry(&call.group).or_default().insert(call.occurrence, call);
        }
        let mut numbering = Self {
            numbers: BTreeMap::new(),
            suffixes: HashMap::new(),
        };
        for group in groups.values() {
            numbering.close_gaps(group);
        }
        for (new_sequence, (sequence, _)) in (1..).zip(numbering.numbers.values_mut()) {
            *sequence = new_sequence;
        }
        numbering
    }

    /// Numbers a group's surviving calls from 1. A lost call whose number is taken gets one that a survivor gave up;
    /// otherwise its children would seem to belong to that survivor.
    fn close_gaps(&mut self, group: &BTreeMap<u64, &Call>) {
        let size = group.len() as u64;
        let mut vacated = BTreeSet::from_iter(group.range(size + 1..).map(|(&old, _)| old));
        for (new, (old, call)) in (1..).zip(group) {
            self.numbers.insert(call.sequence, (0, new));
            let Some(stem) = call.call_key.as_bytes().strip_suffix(format!("~{old}").as_bytes()) else {
                continue;
            };
            let key = |occurrence: u64| [stem, format!("~{occurrence}").as_bytes()].concat();
            self.suffixes.insert(key(*old), new);
            if !group.contains_key(&new)
                && let Some(free) = vacated.pop_first()
            {
                self.suffixes.insert(key(new), free);
            }
        }
    }

    /// A key is a path of calls, any of which may have a new number.
    fn key(&self, old: &Text) -> Text<'static> {
        let old = old.as_bytes();
        let mut names = Vec::new();
        let mut start = 0;
        for name in old.split(|&byte| byte == b'/') {
            let path = &old[..start + name.len()];
            start = path.len() + 1;
            match (memchr::memrchr(b'~', name), self.suffixes.get(path)) {
                (Some(tilde), Some(new)) => names.push([&name[..=tilde], new.to_string().as_bytes()].concat()),
                _ => names.push(name.to_vec()),
            }
        }
        Text::from_wtf8(names.join(&b'/'))
    }
}
