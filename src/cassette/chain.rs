//! The hash chain. A record's `hash` is the digest of its other members; `previousHash` is the `hash` before it.

use super::errors::invalid;
use super::shape::Field;
use crate::error::Result;
use crate::json::{Digest, Document, Object};

/// A record as it is stored: canonical text, to which the writer adds LF.
pub struct Sealed {
    pub text: String,
    pub hash: Digest,
}

/// Adds the hashes, replacing any that `record` has. A header has no `previous`.
pub fn seal(record: Object, previous: Option<Digest>) -> Sealed {
    let mut record = record.without("hash");
    if let Some(previous) = previous {
        record = record.with("previousHash", previous.to_json());
    }
    let hash = record.digest();
    Sealed {
        text: record.with("hash", hash.to_json()).canonical(),
        hash,
    }
}

/// Checks a header against its own hash, and gives that hash.
pub fn check_header(header: &Document) -> Result<Digest> {
    let hash = Field::header(header).get("hash").digest()?;
    if digest_without_hash(header)? == hash {
        Ok(hash)
    } else {
        Err(invalid("header hash mismatch"))
    }
}

/// A record's place in the chain. Reading one needs no other record, so many can be read at once.
#[derive(Clone, Debug)]
pub struct Link {
    line: u64,
    pub previous: Digest,
    pub hash: Digest,
    computed: Result<Digest>,
}

impl Link {
    pub fn read(record: &Document, line: u64) -> Result<Self> {
        let fields = Field::line(record, line);
        let (previous, hash) = (fields.get("previousHash").digest()?, fields.get("hash").digest()?);
        Ok(Self {
            line,
            previous,
            hash,
            computed: digest_without_hash(record),
        })
    }

    /// Checks that the record follows `previous` and is intact, and gives its hash.
    pub fn follow(&self, previous: Digest) -> Result<Digest> {
        if self.previous != previous {
            return Err(invalid(format!(
                "line {} hash chain points to the wrong previous record",
                self.line
            )));
        }
        self.check_intact()
    }

    /// Checks the record against its own hash alone, and gives that hash.
    pub fn check_intact(&self) -> Result<Digest> {
        if self.computed.clone()? != self.hash {
            return Err(invalid(format!("line {} hash mismatch", self.line)));
        }
        Ok(self.hash)
    }
}

fn digest_without_hash(record: &Document) -> Result<Digest> {
    record
        .check_numbers()
        .map_err(|_| invalid("cassette record is not lossless canonical JSON"))?;
    Ok(Object::of(record.root()).without("hash").digest())
}
