use std::fmt;

use serde::{Serialize, Serializer};
use sha2::{Digest as _, Sha256};

const PREFIX: &str = "sha256:";

/// A SHA-256, spelled `sha256:` and 64 lower-case hex digits. Digests order as their spellings do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest([u8; 32]);

impl Digest {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    /// The digest of all the pieces that `write` emits.
    pub(super) fn of_pieces(write: impl FnOnce(&mut dyn FnMut(&str))) -> Self {
        let mut hasher = Sha256::new();
        write(&mut |piece| hasher.update(piece.as_bytes()));
        Self(hasher.finalize().into())
    }

    pub fn parse(spelling: impl AsRef<[u8]>) -> Option<Self> {
        let digits = spelling.as_ref().strip_prefix(PREFIX.as_bytes())?;
        let mut bytes = [0; 32];
        hex::decode_to_slice(digits, &mut bytes).ok()?;
        (!digits.iter().any(u8::is_ascii_uppercase)).then_some(Self(bytes))
    }

    /// The first 12 hex digits.
    pub fn short(&self) -> String {
        hex::encode(&self.0[..6])
    }

    pub fn to_json(self) -> String {
        format!("\"{self}\"")
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{PREFIX}{}", hex::encode(self.0))
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Digest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
