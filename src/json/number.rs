use std::fmt;

use serde::{Serialize, Serializer, ser};
use serde_json::value::RawValue;

/// A double that displays and serialises as JavaScript spells it: `12`, `1e+21`, `1.5e-7`.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Number(pub f64);

impl Number {
    /// Whether JavaScript reads back what it would write.
    pub(super) fn is_lossless(self) -> bool {
        self.0.is_finite() && !(self.0 == 0.0 && self.0.is_sign_negative())
    }

    pub(super) fn spell(self, buffer: &mut ryu_js::Buffer) -> &str {
        buffer.format(self.0)
    }

    /// `Number.prototype.toFixed`, which rounds a tie away from zero where Rust rounds it to even.
    pub fn to_fixed(self, decimals: u8) -> String {
        ryu_js::Buffer::new().format_to_fixed(self.0, decimals).to_owned()
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.spell(&mut ryu_js::Buffer::new()))
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !self.0.is_finite() {
            return serializer.serialize_none();
        }
        RawValue::from_string(self.to_string())
            .map_err(ser::Error::custom)?
            .serialize(serializer)
    }
}
