//! JSON as JavaScript reads it, and the canonical text that fingerprints cover.
//!
//! Lone surrogates survive, members sort in UTF-16 order, numbers print as ECMAScript prints them, and a duplicate
//! member is an error. Nothing here recurses, so depth costs heap and never stack.

mod canonical;
mod digest;
mod document;
mod number;
mod object;
mod parser;
mod text;

pub use canonical::Edits;
pub use digest::Digest;
pub use document::{Document, Items, Kind, Value};
pub use number::Number;
pub use object::Object;
pub use parser::ParseError;
pub use text::Text;

#[cfg(test)]
mod tests;
