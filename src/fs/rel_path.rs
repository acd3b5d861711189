//! Paths below a root, as bytes, with a text spelling that loses none of them.

use std::borrow::Cow;
use std::fmt;
use std::path::{Component, Path};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use ts_rs::TS;

/// Names joined by `/`; empty for the root. In JSON, a byte that is not UTF-8 is NUL and two hex digits.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, TS)]
#[ts(type = "string")]
pub struct RelPath(Vec<u8>);

/// Whether `name` is one entry of a folder, so that joining it cannot lead anywhere else.
pub fn is_plain_name(name: &[u8]) -> bool {
    let is_special = |byte: &u8| matches!(byte, b'/' | 0) || (cfg!(windows) && matches!(byte, b'\\' | b':'));
    !matches!(name, b"" | b"." | b"..") && !name.iter().any(is_special)
}

/// The bytes of a name or path as the system's own type.
pub fn native_path(bytes: &[u8]) -> Cow<'_, Path> {
    #[cfg(unix)]
    return Cow::Borrowed(Path::new(
        <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes),
    ));
    #[cfg(windows)]
    return Cow::Owned(String::from_utf8_lossy(bytes).into_owned().into());
}

/// Undoes the JSON spelling of bytes that are not UTF-8.
pub fn unspell(text: &str) -> Vec<u8> {
    let mut parts = text.split('\0');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        match part.get(..2).and_then(|digits| hex::decode(digits).ok()) {
            Some(byte) => bytes.extend(byte.iter().chain(&part.as_bytes()[2..])),
            None => bytes.extend([0].iter().chain(part.as_bytes())),
        }
    }
    bytes
}

impl RelPath {
    /// `None` unless every part is a plain name.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        bytes
            .split(|byte| *byte == b'/')
            .all(is_plain_name)
            .then(|| Self(bytes.to_vec()))
    }

    /// `path` as seen from `root`, by spelling alone. `None` if it lies elsewhere or holds `..`.
    pub fn below(root: &Path, path: &Path) -> Option<Self> {
        root.join(path)
            .strip_prefix(root)
            .ok()?
            .components()
            .try_fold(Self::default(), |path, part| match part {
                Component::Normal(name) => Some(path.join(name.as_encoded_bytes())),
                Component::CurDir => Some(path),
                _ => None,
            })
    }

    pub fn join(&self, name: &[u8]) -> Self {
        Self(if self.is_root() {
            name.to_vec()
        } else {
            [&self.0[..], name].join(&b'/')
        })
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn native(&self) -> Cow<'_, Path> {
        native_path(&self.0)
    }

    pub fn names(&self) -> impl DoubleEndedIterator<Item = &[u8]> {
        self.0.split(|byte| *byte == b'/').filter(|name| !name.is_empty())
    }

    /// The parent and the last name.
    pub fn split(&self) -> (Self, &[u8]) {
        match memchr::memrchr(b'/', &self.0) {
            Some(slash) => (Self(self.0[..slash].to_vec()), &self.0[slash + 1..]),
            None => (Self::default(), &self.0),
        }
    }

    /// What follows `folder`, which is empty if the two are the same; `None` if this path lies elsewhere.
    pub fn after(&self, folder: &Self) -> Option<&[u8]> {
        match self.0.strip_prefix(&folder.0[..])? {
            rest if rest.is_empty() || folder.is_root() => Some(rest),
            rest => rest.strip_prefix(b"/"),
        }
    }

    /// As in JSON, which [`unspell`] reads back.
    pub fn spelled(&self) -> String {
        self.spell("\0")
    }

    fn spell(&self, marker: &str) -> String {
        let mut text = String::new();
        for chunk in self.0.utf8_chunks() {
            text.push_str(chunk.valid());
            text.extend(chunk.invalid().iter().map(|byte| format!("{marker}{byte:02x}")));
        }
        text
    }
}

impl fmt::Display for RelPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spell("\\x"))
    }
}

impl Serialize for RelPath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.spelled())
    }
}

impl<'de> Deserialize<'de> for RelPath {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        Self::parse(&unspell(&text)).ok_or_else(|| serde::de::Error::custom(format!("{text:?} is not a relative path")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bytes_survive_json() {
        let path = RelPath::parse(b"caf\xe9/\xe5\x85\xac\xff41\n").unwrap();
        let json = serde_json::to_string(&path).unwrap();
        assert_eq!(json, r#""caf\u0000e9/公\u0000ff41\n""#);
        assert_eq!(serde_json::from_str::<RelPath>(&json).unwrap(), path);
    }

    #[test]
    fn only_plain_names_make_a_path() {
        for path in ["", "/a", "a//b", "a/../b", "./a", "a/", "a\0"] {
            assert_eq!(RelPath::parse(path.as_bytes()), None, "{path}");
        }
        assert!(RelPath::parse(b"app/[...slug].tsx").is_some());
    }
}
