use std::fmt;

// On a CPU without SHA instructions, hashing is most of a verification, and ring's takes half as long as sha2's.
use ring::digest::{Context, SHA256, digest};
use serde::{Serialize, Serializer};

const PREFIX: &str = "sha256:";

/// A SHA-256, spelled `sha256:` and 64 lower-case hex digits. Digests order as their spellings do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest([u8; 32]);

impl Digest {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self::finished(digest(&SHA256, bytes.as_ref()))
    }

    /// The digest of all the pieces that `write` emits.
    pub(super) fn of_pieces(write: impl FnOnce(&mut dyn FnMut(&str))) -> Self {
        let mut hasher = Context::new(&SHA256);
        write(&mut |piece| hasher.update(piece.as_bytes()));
        Self::finished(hasher.finish())
    }

    fn finished(digest: ring::digest::Digest) -> Self {
        Self(digest.as_ref().try_into().expect("a SHA-256 has 32 bytes"))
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
