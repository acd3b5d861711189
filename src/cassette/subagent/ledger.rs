//! The rules between records: no number or key twice, and no number skipped.

use std::collections::BTreeSet;

use super::call::Call;
use crate::cassette::errors::invalid;
use crate::error::Result;
use crate::json::Digest;

/// It keeps digests and no text, so a record costs about a hundred bytes however large it is.
#[derive(Default)]
pub struct Ledger {
    sequences: BTreeSet<u64>,
    call_keys: BTreeSet<Digest>,
    occurrences: BTreeSet<(Digest, u64)>,
}

impl Ledger {
    /// A call that is refused leaves no trace.
    pub fn admit(&mut self, line: u64, call: &Call) -> Result<()> {
        let (call_key, occurrence) = (Digest::of(call.call_key.as_bytes()), (call.group.id(), call.occurrence));
        let repeated = if self.sequences.contains(&call.sequence) {
            format!("sequence {}", call.sequence)
        } else if self.call_keys.contains(&call_key) {
            format!("call key {:?}", call.call_key)
        } else if self.occurrences.contains(&occurrence) {
            format!("occurrence {} for one parent-context/request group", call.occurrence)
        } else {
            self.sequences.insert(call.sequence);
            self.call_keys.insert(call_key);
            self.occurrences.insert(occurrence);
            return Ok(());
        };
        Err(invalid(format!("line {line} duplicates {repeated}")))
    }

    pub fn check_complete(&self) -> Result<()> {
        if let Some((missing, _)) = (1..).zip(&self.sequences).find(|(expected, found)| expected != *found) {
            return Err(invalid(format!("cassette is missing sequence {missing}")));
        }
        let mut last = None;
        for &(group, occurrence) in &self.occurrences {
            let next = match last {
                Some((last_group, last_occurrence)) if last_group == group => last_occurrence + 1,
                _ => 1,
            };
            if occurrence != next {
                return Err(invalid(format!(
                    "cassette parent-context/request group is missing occurrence {next}"
                )));
            }
            last = Some((group, occurrence));
        }
        Ok(())
    }
}
