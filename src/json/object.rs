use std::borrow::Cow;
use std::collections::BTreeMap;

use super::digest::Digest;
use super::document::Value;
use super::text::Text;

/// A canonical object put together from canonical parts, which it borrows where it can.
#[derive(Clone, Debug, Default)]
pub struct Object<'a>(BTreeMap<Text<'a>, Cow<'a, str>>);

impl<'a> Object<'a> {
    /// The members of `value`; none if it is not an object.
    pub fn of(value: Value<'a>) -> Self {
        Self(
            value
                .members()
                .map(|(name, member)| (name, member.canonical()))
                .collect(),
        )
    }

    /// Adds or replaces a member. `json` must be canonical.
    pub fn with(mut self, name: &'a str, json: impl Into<Cow<'a, str>>) -> Self {
        self.0.insert(name.into(), json.into());
        self
    }

    pub fn without(mut self, name: &'a str) -> Self {
        self.0.remove(&name.into());
        self
    }

    pub fn canonical(&self) -> String {
        let size: usize = self
            .0
            .iter()
            .map(|(name, json)| name.as_bytes().len() + json.len() + 4)
            .sum();
        let mut text = String::with_capacity(size + 2);
        self.write(&mut |piece| text.push_str(piece));
        text
    }

    pub fn digest(&self) -> Digest {
        Digest::of_pieces(|emit| self.write(emit))
    }

    fn write(&self, emit: &mut dyn FnMut(&str)) {
        emit("{");
        for (index, (name, json)) in self.0.iter().enumerate() {
            if index > 0 {
                emit(",");
            }
            emit(&name.to_json());
            emit(":");
            emit(json);
        }
        emit("}");
    }
}
