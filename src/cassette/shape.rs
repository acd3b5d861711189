//! Typed reading of a record. A refusal leads with the path, as in `line 2.timing.durationMs must be …`.

use std::fmt;

use super::errors::invalid;
use crate::error::{Error, Result};
use crate::json::{Digest, Document, Kind, Text, Value};

const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

/// A member or item of a record, which may be absent. Its path is spelled out only when something is wrong.
#[derive(Clone, Copy)]
pub struct Field<'p, 'd> {
    pub value: Option<Value<'d>>,
    parent: Option<&'p Field<'p, 'd>>,
    step: Step,
}

#[derive(Clone, Copy)]
enum Step {
    Header,
    Line(u64),
    Member(&'static str),
    Item(usize),
    Nested { depth: usize, index: usize },
}

impl<'p, 'd> Field<'p, 'd> {
    pub fn header(record: &'d Document) -> Self {
        Self {
            value: Some(record.root()),
            parent: None,
            step: Step::Header,
        }
    }

    pub fn line(record: &'d Document, number: u64) -> Self {
        Self {
            value: Some(record.root()),
            parent: None,
            step: Step::Line(number),
        }
    }

    pub fn get(&'p self, name: &'static str) -> Self {
        Self {
            value: self.value.and_then(|value| value.get(name)),
            parent: Some(self),
            step: Step::Member(name),
        }
    }

    pub fn items(&'p self) -> Result<impl Iterator<Item = Self>> {
        let items = self.array()?.items().enumerate();
        Ok(items.map(move |(index, item)| Self {
            value: Some(item),
            parent: Some(self),
            step: Step::Item(index),
        }))
    }

    /// A value far below this one, named by depth so that its path stays short.
    pub fn nested(&'p self, value: Value<'d>, depth: usize, index: usize) -> Self {
        Self {
            value: Some(value),
            parent: Some(self),
            step: Step::Nested { depth, index },
        }
    }

    /// Runs `check` unless the member is absent. `null` is not absence.
    pub fn optional<T>(&self, check: impl FnOnce(&Self) -> Result<T>) -> Result<Option<T>> {
        if self.value.is_none() {
            return Ok(None);
        }
        check(self).map(Some)
    }

    pub fn is(&self, text: &str) -> bool {
        self.value.is_some_and(|value| value.is(text))
    }

    pub fn array(&self) -> Result<Value<'d>> {
        self.of_kind(Kind::Array, "must be an array")
    }

    /// An object with any members.
    pub fn object(&self) -> Result<Value<'d>> {
        self.of_kind(Kind::Object, "must be an object")
    }

    /// An object with no members but these.
    pub fn closed(&self, allowed: &[&str]) -> Result<()> {
        match self
            .object()?
            .members()
            .find(|(name, _)| !allowed.iter().any(|known| name == known))
        {
            Some((name, _)) => Err(invalid(format!("{self}.{name:.200} is not supported"))),
            None => Ok(()),
        }
    }

    /// A string, left undecoded.
    pub fn string(&self) -> Result<Value<'d>> {
        self.of_kind(Kind::String, "must be a string")
    }

    pub fn name(&self) -> Result<Text<'d>> {
        self.read("must be a non-empty string", |value| {
            value.as_text().filter(|text| !text.is_empty())
        })
    }

    pub fn strings(&self) -> Result<Vec<Text<'d>>> {
        let texts = |value: Value<'d>| value.items().map(Value::as_text).collect::<Option<_>>();
        self.read("must be an array of strings", |value| {
            texts(value).filter(|_| value.kind() == Kind::Array)
        })
    }

    pub fn boolean(&self) -> Result<bool> {
        self.read("must be a boolean", Value::as_bool)
    }

    pub fn digest(&self) -> Result<Digest> {
        self.read("must be a lowercase SHA-256 digest", |value| {
            Digest::parse(value.as_text()?.as_bytes())
        })
    }

    pub fn count(&self) -> Result<u64> {
        self.read("must be a non-negative safe integer", safe_integer)
    }

    pub fn ordinal(&self) -> Result<u64> {
        self.read("must be a positive safe integer", |value| {
            safe_integer(value).filter(|&number| number > 0)
        })
    }

    pub fn milliseconds(&self) -> Result<f64> {
        self.read("must be a non-negative finite number", |value| {
            value.as_f64().filter(|number| number.is_finite() && *number >= 0.0)
        })
    }

    pub fn refuse(&self, why: &str) -> Error {
        invalid(format!("{self} {why}"))
    }

    fn of_kind(&self, kind: Kind, why: &str) -> Result<Value<'d>> {
        self.read(why, |value| (value.kind() == kind).then_some(value))
    }

    fn read<T>(&self, why: &str, convert: impl FnOnce(Value<'d>) -> Option<T>) -> Result<T> {
        self.value.and_then(convert).ok_or_else(|| self.refuse(why))
    }
}

fn safe_integer(value: Value) -> Option<u64> {
    let number = value.as_f64()?;
    ((0.0..=MAX_SAFE_INTEGER).contains(&number) && number.fract() == 0.0).then_some(number as u64)
}

impl fmt::Display for Field<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(parent) = self.parent {
            parent.fmt(f)?;
        }
        match self.step {
            Step::Header => write!(f, "header"),
            Step::Line(number) => write!(f, "line {number}"),
            Step::Member(name) => write!(f, ".{name}"),
            Step::Item(index) => write!(f, "[{index}]"),
            Step::Nested { depth, index } => write!(f, " nested content at depth {depth}, index {index}"),
        }
    }
}
