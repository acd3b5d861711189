//! The canonical writer. A span that is canonical already, and holds no edit, is passed on from the source whole.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::digest::Digest;
use super::document::{Items, Kind, Value};
use super::number::Number;
use super::text::Text;

/// Values of one document to be written as something else. An edit inside a replaced value has no effect.
#[derive(Debug, Default)]
pub struct Edits(BTreeMap<u32, String>);

impl Edits {
    /// `json` must be canonical.
    pub fn replace(&mut self, value: Value, json: String) {
        self.0.insert(value.index, json);
    }

    pub fn replace_with_text(&mut self, value: Value, text: &Text) {
        self.replace(value, text.to_json());
    }

    fn has_edit_within(&self, value: Value) -> bool {
        self.0.range(value.index..value.node().after).next().is_some()
    }
}

/// What is left to write of an open container.
enum Rest<'d> {
    Items(Items<'d>),
    Members(std::vec::IntoIter<(Text<'d>, Value<'d>)>),
}

impl<'d> Value<'d> {
    pub fn canonical(self) -> Cow<'d, str> {
        self.canonical_with(&Edits::default())
    }

    pub fn canonical_with(self, edits: &Edits) -> Cow<'d, str> {
        if self.node().canonical && !edits.has_edit_within(self) {
            return Cow::Borrowed(self.source());
        }
        let mut text = String::with_capacity(self.source().len());
        self.write(edits, &mut |piece| text.push_str(piece));
        Cow::Owned(text)
    }

    /// The digest of the canonical text.
    pub fn digest(self) -> Digest {
        Digest::of_pieces(|emit| self.write(&Edits::default(), emit))
    }

    fn write(self, edits: &Edits, emit: &mut dyn FnMut(&str)) {
        let mut open = Vec::from_iter(self.begin(edits, emit));
        let mut first = true;
        while let Some(rest) = open.last_mut() {
            let (next, closer) = match rest {
                Rest::Items(items) => (items.next().map(|item| (None, item)), "]"),
                Rest::Members(members) => (members.next().map(|(name, value)| (Some(name), value)), "}"),
            };
            let Some((name, value)) = next else {
                emit(closer);
                open.pop();
                first = false;
                continue;
            };
            if !first {
                emit(",");
            }
            if let Some(name) = name {
                emit(&name.to_json());
                emit(":");
            }
            let opened = value.begin(edits, emit);
            first = opened.is_some();
            open.extend(opened);
        }
    }

    /// Writes the whole value, or else its opening bracket and returns the rest.
    fn begin(self, edits: &Edits, emit: &mut dyn FnMut(&str)) -> Option<Rest<'d>> {
        if let Some(replacement) = edits.0.get(&self.index) {
            emit(replacement);
            return None;
        }
        match self.kind() {
            _ if self.node().canonical && !edits.has_edit_within(self) => emit(self.source()),
            Kind::Null | Kind::Bool => emit(self.source()),
            Kind::Number => emit(Number(self.as_f64()?).spell(&mut ryu_js::Buffer::new())),
            Kind::String => emit(&self.decode().to_json()),
            Kind::Array => {
                emit("[");
                return Some(Rest::Items(self.items()));
            }
            Kind::Object => {
                emit("{");
                let mut members = Vec::from_iter(self.members());
                members.sort_unstable_by(|left, right| left.0.cmp(&right.0));
                return Some(Rest::Members(members.into_iter()));
            }
        }
        None
    }
}
