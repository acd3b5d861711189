//! A parsed text as one flat list of nodes in document order, each a span of the source.

use super::parser::{self, ParseError};
use super::text::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Null,
    Bool,
    Number,
    String,
    Array,
    Object,
}

/// An object's children alternate between names and values.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub kind: Kind,
    /// The span, with all that it holds, is already spelled canonically.
    pub canonical: bool,
    /// A string that has at least one escape.
    pub escaped: bool,
    pub start: u32,
    pub end: u32,
    /// The index of the first node that is not part of this one.
    pub after: u32,
}

#[derive(Debug)]
pub struct Document<'t> {
    pub(super) source: &'t str,
    pub(super) nodes: Vec<Node>,
    pub(super) first_lossy_number: Option<usize>,
}

impl<'t> Document<'t> {
    /// Accepts any depth. A syntax error outranks a duplicate member, which outranks a lossy number.
    pub fn parse(source: &'t str) -> Result<Self, ParseError> {
        let document = Self::parse_structure(source, usize::MAX)?;
        document.check_numbers()?;
        Ok(document)
    }

    /// Accepts lossy numbers such as −0 and 1e400, so that the caller can report other faults first. The caller must
    /// call [`Self::check_numbers`] before it trusts a digest.
    pub fn parse_structure(source: &'t str, max_depth: usize) -> Result<Self, ParseError> {
        parser::parse(source, max_depth)
    }

    pub fn check_numbers(&self) -> Result<(), ParseError> {
        match self.first_lossy_number {
            Some(offset) => Err(ParseError::LossyNumber { offset }),
            None => Ok(()),
        }
    }

    pub fn root(&self) -> Value<'_> {
        Value {
            document: self,
            index: 0,
        }
    }
}

/// A place in a document. Strings and numbers are decoded only when asked for.
#[derive(Clone, Copy, Debug)]
pub struct Value<'d> {
    pub(super) document: &'d Document<'d>,
    pub(super) index: u32,
}

impl<'d> Value<'d> {
    pub(super) fn node(self) -> Node {
        self.document.nodes[self.index as usize]
    }

    pub fn kind(self) -> Kind {
        self.node().kind
    }

    /// The value as the source spells it.
    pub fn source(self) -> &'d str {
        let node = self.node();
        &self.document.source[node.start as usize..node.end as usize]
    }

    pub fn as_bool(self) -> Option<bool> {
        (self.kind() == Kind::Bool).then(|| self.source() == "true")
    }

    pub fn as_f64(self) -> Option<f64> {
        if self.kind() == Kind::Number {
            self.source().parse().ok()
        } else {
            None
        }
    }

    /// Borrows from the source unless the string has escapes.
    pub fn as_text(self) -> Option<Text<'d>> {
        (self.kind() == Kind::String).then(|| self.decode())
    }

    /// Whether this is the string `expected`.
    pub fn is(self, expected: &str) -> bool {
        let Node {
            kind,
            escaped,
            start,
            end,
            ..
        } = self.node();
        match kind {
            Kind::String if escaped => self.decode() == expected,
            Kind::String => {
                self.document.source.as_bytes()[start as usize + 1..end as usize - 1] == *expected.as_bytes()
            }
            _ => false,
        }
    }

    /// An array's items; none for any other kind.
    pub fn items(self) -> Items<'d> {
        self.children(Kind::Array)
    }

    /// An object's members in source order; none for any other kind.
    pub fn members(self) -> Members<'d> {
        Members(self.children(Kind::Object))
    }

    /// Takes time linear in the number of members.
    pub fn get(self, name: &str) -> Option<Self> {
        let mut children = self.children(Kind::Object);
        loop {
            let (found, value) = (children.next()?, children.next()?);
            if found.is(name) {
                return Some(value);
            }
        }
    }

    pub(super) fn children(self, of: Kind) -> Items<'d> {
        let end = if self.kind() == of {
            self.node().after
        } else {
            self.index
        };
        Items {
            next: Self {
                index: self.index + 1,
                ..self
            },
            end,
        }
    }

    pub(super) fn decode(self) -> Text<'d> {
        let quoted = self.source();
        let inner = &quoted[1..quoted.len() - 1];
        if self.node().escaped {
            Text::unescape(inner)
        } else {
            Text::from(inner)
        }
    }
}

#[derive(Clone, Debug)]
pub struct Items<'d> {
    next: Value<'d>,
    end: u32,
}

impl<'d> Iterator for Items<'d> {
    type Item = Value<'d>;

    fn next(&mut self) -> Option<Value<'d>> {
        let item = self.next;
        if item.index >= self.end {
            return None;
        }
        self.next.index = item.node().after;
        Some(item)
    }
}

#[derive(Clone, Debug)]
pub struct Members<'d>(Items<'d>);

impl<'d> Iterator for Members<'d> {
    type Item = (Text<'d>, Value<'d>);

    fn next(&mut self) -> Option<Self::Item> {
        Some((self.0.next()?.decode(), self.0.next()?))
    }
}
