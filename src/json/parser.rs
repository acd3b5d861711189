//! The tokenizer. In one pass it checks the syntax and learns which spans are canonical already.

use std::fmt;

use super::document::{Document, Kind, Node, Value};
use super::number::Number;
use super::text::{Text, hex_unit};
use crate::error::{Code, Error};

/// Integers with this many digits or fewer are exact as doubles.
const EXACT_DIGITS: usize = 15;

/// Offsets count bytes from 0. No message quotes the text, which may hold a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParseError {
    Syntax { offset: usize, expected: &'static str },
    Duplicate { offset: usize },
    LossyNumber { offset: usize },
    TooDeep { limit: usize },
    TooLarge,
}

/// Completes a sentence whose subject is the text, such as "line 3".
impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Syntax { offset, expected } => write!(f, "is not valid JSON: expected {expected} at byte {offset}"),
            Self::Duplicate { offset } => write!(f, "contains a duplicate JSON object member at byte {offset}"),
            Self::LossyNumber { offset } => {
                write!(
                    f,
                    "is not lossless canonical JSON: the number at byte {offset} reads as -0 or as infinite"
                )
            }
            Self::TooDeep { limit } => write!(f, "is nested deeper than the limit of {limit} levels"),
            Self::TooLarge => write!(f, "is larger than the limit of 4 GiB"),
        }
    }
}

impl From<ParseError> for Error {
    fn from(cause: ParseError) -> Self {
        let code = match cause {
            ParseError::Syntax { .. } => Code::InvalidJson,
            ParseError::Duplicate { .. } => Code::DuplicateMember,
            ParseError::LossyNumber { .. } => Code::NonLosslessNumber,
            ParseError::TooDeep { .. } | ParseError::TooLarge => Code::LimitExceeded,
        };
        Self::new(code, format!("the text {cause}"))
    }
}

type Parsed<T = ()> = Result<T, ParseError>;

/// An array or object whose closing bracket is still to come.
struct Open {
    node: u32,
    last_name: Option<u32>,
    /// Names have risen strictly so far, which also rules out a duplicate.
    sorted: bool,
    deviations_before: usize,
}

struct Parser<'t> {
    document: Document<'t>,
    bytes: &'t [u8],
    at: usize,
    open: Vec<Open>,
    /// Departures from the canonical spelling. A span is canonical if the count did not move across it.
    deviations: usize,
    first_duplicate: Option<usize>,
}

pub(super) fn parse(source: &str, max_depth: usize) -> Parsed<Document<'_>> {
    u32::try_from(source.len()).map_err(|_| ParseError::TooLarge)?;
    let document = Document {
        source,
        nodes: Vec::with_capacity((source.len() / 8).min(256)),
        first_lossy_number: None,
    };
    let mut parser = Parser {
        document,
        bytes: source.as_bytes(),
        at: 0,
        open: Vec::new(),
        deviations: 0,
        first_duplicate: None,
    };
    loop {
        parser.descend_to_value(max_depth)?;
        if !parser.ascend_to_next_value()? {
            return match parser.first_duplicate {
                Some(offset) => Err(ParseError::Duplicate { offset }),
                None => Ok(parser.document),
            };
        }
    }
}

impl Parser<'_> {
    /// Opens containers until it has read a scalar or stands before the end of an empty container.
    fn descend_to_value(&mut self, max_depth: usize) -> Parsed {
        loop {
            let (kind, closer) = match self.peek_token() {
                Some(b'"') => return self.string(),
                Some(b'-' | b'0'..=b'9') => return self.number(),
                Some(b't') => return self.literal("true", Kind::Bool),
                Some(b'f') => return self.literal("false", Kind::Bool),
                Some(b'n') => return self.literal("null", Kind::Null),
                Some(b'[') => (Kind::Array, b']'),
                Some(b'{') => (Kind::Object, b'}'),
                _ => return self.expected("a value"),
            };
            if self.open.len() >= max_depth {
                return Err(ParseError::TooDeep { limit: max_depth });
            }
            let node = self.push(kind, self.at, true, false);
            self.open.push(Open {
                node,
                last_name: None,
                sorted: true,
                deviations_before: self.deviations,
            });
            self.at += 1;
            if self.peek_token() == Some(closer) {
                return Ok(());
            }
            if kind == Kind::Object {
                self.name()?;
            }
        }
    }

    /// Closes containers until a comma promises another value (`true`) or the text ends.
    fn ascend_to_next_value(&mut self) -> Parsed<bool> {
        loop {
            let container = self
                .open
                .last()
                .map(|open| self.document.nodes[open.node as usize].kind);
            match (container, self.peek_token()) {
                (None, None) => return Ok(false),
                (None, Some(_)) => return self.expected("the end of the text"),
                (Some(kind), Some(b',')) => {
                    self.at += 1;
                    if kind == Kind::Object {
                        self.name()?;
                    }
                    return Ok(true);
                }
                (Some(Kind::Array), Some(b']')) | (Some(Kind::Object), Some(b'}')) => self.close(),
                (Some(_), _) => return self.expected("a comma or a closing bracket"),
            }
        }
    }

    fn close(&mut self) {
        let Some(open) = self.open.pop() else { return };
        self.at += 1;
        self.deviations += usize::from(!open.sorted);
        let after = self.document.nodes.len() as u32;
        let node = &mut self.document.nodes[open.node as usize];
        node.end = self.at as u32;
        node.after = after;
        node.canonical = self.deviations == open.deviations_before;
        if !open.sorted && self.first_duplicate.is_none() {
            self.first_duplicate = find_duplicate(Value {
                document: &self.document,
                index: open.node,
            });
        }
    }

    fn name(&mut self) -> Parsed {
        if self.peek_token() != Some(b'"') {
            return self.expected("a member name");
        }
        self.string()?;
        let index = self.document.nodes.len() as u32 - 1;
        if let Some(open) = self.open.last_mut() {
            let name = |index| {
                Value {
                    document: &self.document,
                    index,
                }
                .decode()
            };
            open.sorted = open.sorted && open.last_name.is_none_or(|last| name(last) < name(index));
            open.last_name = Some(index);
        }
        if self.peek_token() != Some(b':') {
            return self.expected("a colon");
        }
        self.at += 1;
        Ok(())
    }

    fn string(&mut self) -> Parsed {
        let start = self.at;
        let (mut canonical, mut escaped) = (true, false);
        self.at += 1;
        loop {
            self.at += plain_length(&self.bytes[self.at..]);
            match self.bytes[self.at..] {
                [b'"', ..] => break,
                [b'\\', b'"' | b'\\' | b'n' | b't' | b'r' | b'b' | b'f', ..] => self.at += 2,
                [b'\\', b'/', ..] => {
                    self.at += 2;
                    canonical = false;
                }
                [b'\\', ..] => canonical &= self.unicode_escape()?,
                [] => return self.expected("a closing quote"),
                _ => return self.expected("an escape for the control character"),
            }
            escaped = true;
        }
        self.at += 1;
        self.push(Kind::String, start, canonical, escaped);
        Ok(())
    }

    /// Steps over `\uXXXX` and says whether the canonical text spells it so.
    fn unicode_escape(&mut self) -> Parsed<bool> {
        let escape = &self.bytes[self.at..];
        let Some(unit) = hex_unit(escape) else {
            return self.expected("a valid escape");
        };
        self.at += 6;
        let needed = match unit {
            0x08..=0x0a | 0x0c | 0x0d => false,
            0x00..=0x1f | 0xdc00..=0xdfff => true,
            0xd800..=0xdbff => !matches!(hex_unit(&escape[6..]), Some(0xdc00..=0xdfff)),
            _ => false,
        };
        Ok(needed && !escape[2..6].iter().any(u8::is_ascii_uppercase))
    }

    fn number(&mut self) -> Parsed {
        let start = self.at;
        let negative = self.eat(b"-");
        if !self.eat(b"0") {
            self.digits()?;
        }
        let integer_end = self.at;
        if self.eat(b".") {
            self.digits()?;
        }
        if self.eat(b"eE") {
            self.eat(b"+-");
            self.digits()?;
        }
        let spelling = &self.document.source[start..self.at];
        let plainly_canonical = !negative && self.at == integer_end && spelling.len() <= EXACT_DIGITS;
        let mut canonical = true;
        if !plainly_canonical {
            match spelling.parse().ok().map(Number).filter(|number| number.is_lossless()) {
                Some(number) => canonical = number.spell(&mut ryu_js::Buffer::new()) == spelling,
                None => {
                    self.document.first_lossy_number.get_or_insert(start);
                }
            }
        }
        self.push(Kind::Number, start, canonical, false);
        Ok(())
    }

    fn digits(&mut self) -> Parsed {
        let count = self.bytes[self.at..]
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count();
        self.at += count;
        if count == 0 { self.expected("a digit") } else { Ok(()) }
    }

    fn literal(&mut self, word: &str, kind: Kind) -> Parsed {
        if !self.bytes[self.at..].starts_with(word.as_bytes()) {
            return self.expected("a value");
        }
        self.at += word.len();
        self.push(kind, self.at - word.len(), true, false);
        Ok(())
    }

    fn eat(&mut self, one_of: &[u8]) -> bool {
        let found = self.bytes.get(self.at).is_some_and(|byte| one_of.contains(byte));
        self.at += usize::from(found);
        found
    }

    fn peek_token(&mut self) -> Option<u8> {
        loop {
            match self.bytes.get(self.at) {
                Some(b' ' | b'\t' | b'\n' | b'\r') => {
                    self.at += 1;
                    self.deviations += 1;
                }
                other => return other.copied(),
            }
        }
    }

    fn push(&mut self, kind: Kind, start: usize, canonical: bool, escaped: bool) -> u32 {
        let index = self.document.nodes.len() as u32;
        self.deviations += usize::from(!canonical);
        let (start, end) = (start as u32, self.at as u32);
        self.document.nodes.push(Node {
            kind,
            canonical,
            escaped,
            start,
            end,
            after: index + 1,
        });
        index
    }

    fn expected<T>(&self, expected: &'static str) -> Parsed<T> {
        Err(ParseError::Syntax {
            offset: self.at,
            expected,
        })
    }
}

/// The offset of a name that `object` has twice.
fn find_duplicate(object: Value) -> Option<usize> {
    let mut names: Vec<(Text, u32)> = object
        .children(Kind::Object)
        .step_by(2)
        .map(|name| (name.decode(), name.node().start))
        .collect();
    names.sort_unstable();
    names
        .windows(2)
        .find(|pair| pair[0].0 == pair[1].0)
        .map(|pair| pair[1].1 as usize)
}

/// How many bytes precede the first quote, backslash or control character. It tests eight at a time.
pub(super) fn plain_length(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::MAX / 0xff;
    // Sets the top bit of each byte that is less than `bound`. The subtraction's borrow can also flag bytes after a
    // true match, which is harmless because only the first flag is used.
    let below = |word: u64, bound: u64| word.wrapping_sub(ONES * bound) & !word;
    let (words, tail) = bytes.as_chunks::<8>();
    for (index, word) in words.iter().enumerate() {
        let word = u64::from_le_bytes(*word);
        // Flipping bit 1 turns the quote into 0x20 and keeps the control characters below it.
        let marks = (below(word ^ (ONES * 0x02), 0x21) | below(word ^ (ONES * 0x5c), 1)) & (ONES * 0x80);
        if marks != 0 {
            return index * 8 + marks.trailing_zeros() as usize / 8;
        }
    }
    words.len() * 8
        + tail
            .iter()
            .take_while(|byte| !matches!(byte, b'"' | b'\\' | ..0x20))
            .count()
}
