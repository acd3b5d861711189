//! A value, with what its name and its syntax say about it: all that a rule may ask.

use std::cell::OnceCell;
use std::ops::Range;

use super::MARK;
use super::finding::Finding;
use super::names::{Name, is_constant};
use super::randomness::{each_word, is_generated, is_listed, is_mixed_case, is_wordy, pieces};
use super::rules::{RULES, Rule, SHORTEST_TOKEN, SHORTEST_UNASSIGNED, Verdict};
use super::syntax::is_name_byte;
use super::values::{FEWEST_PHRASE_WORDS, has_digit};

/// How a value was written, from the surest sign of a literal to the weakest.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// `NAME=value`, the argument of a flag, or a parameter of a URL or a connection string.
    Setting,
    Quoted,
    /// Unquoted and alone on the line with its name, as in YAML, or alone in a table's column of values.
    Line,
    /// Unquoted within a line, where code has its variables.
    Bare,
    /// A string beside the name, as a default or the next argument is, or another cell of its row.
    Beside,
    /// Merely near the name.
    Nearby,
    /// Anywhere on a line that mentions the name and gives it no value.
    Mentioned,
}

pub(super) struct Candidate<'a> {
    pub name: Name,
    pub form: Form,
    pub value: &'a [u8],
    /// The name as the text has it, if that is known.
    pub spelled: &'a [u8],
    /// Several rules ask.
    is_generated: OnceCell<bool>,
}

#[cfg(test)]
thread_local! {
    /// The rules that have decided on this thread. One that keeps a value leaves no other trace.
    pub(super) static DECIDED: std::cell::RefCell<Vec<&'static str>> = const { std::cell::RefCell::new(Vec::new()) };
}

impl<'a> Candidate<'a> {
    pub fn new(name: Name, form: Form, value: &'a [u8]) -> Self {
        Self {
            name,
            form,
            value,
            spelled: b"",
            is_generated: OnceCell::new(),
        }
    }

    pub fn spelled(self, spelled: &'a [u8]) -> Self {
        Self { spelled, ..self }
    }

    fn deciding_rule(&self) -> &'static Rule {
        let rule = RULES
            .iter()
            .find(|rule| (rule.applies)(self))
            .expect("the last rule applies to every value");
        #[cfg(test)]
        DECIDED.with_borrow_mut(|decided| decided.push(rule.name));
        rule
    }

    pub fn is_secret(&self) -> bool {
        self.deciding_rule().verdict == Verdict::Mask
    }

    /// A finding of this kind, if the rules mask the value. Only then is its whole extent read.
    pub fn judge(&self, kind: &'static str, span: impl FnOnce() -> Range<usize>) -> Option<Finding> {
        // Each line with a secret is read again with its marks.
        if self.value == MARK.as_bytes() {
            return None;
        }
        let rule = self.deciding_rule();
        if rule.verdict == Verdict::Keep {
            return None;
        }
        Some(Finding {
            value_rule: Some(rule.name),
            ..Finding::new(kind, span())
        })
    }

    pub fn is_assigned(&self) -> bool {
        matches!(self.form, Form::Setting | Form::Quoted | Form::Line)
    }

    pub fn has_constant_name(&self) -> bool {
        is_constant(self.spelled)
    }

    pub fn is_only_near(&self) -> bool {
        matches!(self.form, Form::Beside | Form::Nearby)
    }

    pub fn may_be_password(&self) -> bool {
        matches!(self.name, Name::Password | Name::Login)
    }

    pub fn has_weak_name(&self) -> bool {
        match self.name {
            Name::Password | Name::Phrase | Name::Secret | Name::Authorization => false,
            // A parser's tokens are not settings.
            Name::Token => self.form != Form::Setting || self.value.len() < SHORTEST_TOKEN || self.has_space(),
            Name::Login | Name::Doubtful | Name::Parameter | Name::Cookie => true,
        }
    }

    pub fn has_space(&self) -> bool {
        self.value.contains(&b' ')
    }

    pub fn is_generated(&self) -> bool {
        let value = self.value;
        // By chance, a few random values fail the strict test, which must do without a name.
        let is_jumbled = || {
            value.len() >= SHORTEST_UNASSIGNED
                && value.iter().all(u8::is_ascii_alphanumeric)
                && has_digit(value)
                && is_mixed_case(value)
                && !is_wordy(value)
        };
        *self
            .is_generated
            .get_or_init(|| !self.has_space() && value.is_ascii() && (is_generated(value) || is_jumbled()))
    }

    pub fn is_plain_passphrase(&self) -> bool {
        (self.name == Name::Password || pieces(self.value).count() >= FEWEST_PHRASE_WORDS)
            && self
                .value
                .iter()
                .all(|&byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b' ')
    }

    /// Chinese, Japanese or Korean prose, or the likes of `not_set` and `too-short`.
    pub fn is_unspaced_message(&self) -> bool {
        if self.form != Form::Setting && self.value.iter().any(|byte| (0xe3..=0xed).contains(byte)) {
            return true;
        }
        let mut words = each_word(self.value);
        !has_digit(self.value) && words.next().is_some_and(|first| is_listed("not too", first)) && words.count() == 1
    }

    /// As in `API_KEY=api_key`.
    pub fn repeats_its_name(&self) -> bool {
        let could_be_in_name =
            |&byte: &u8| is_name_byte(byte) && (!byte.is_ascii_digit() || self.spelled.contains(&byte));
        if self.spelled.is_empty() || !self.value.iter().all(could_be_in_name) {
            return false;
        }
        let is_in_name = |word: &[u8]| each_word(self.spelled).any(|own| own.eq_ignore_ascii_case(word));
        each_word(self.value).next().is_some() && each_word(self.value).all(is_in_name)
    }
}
