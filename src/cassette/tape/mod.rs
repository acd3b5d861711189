//! Format 2: every model call of a whole run. `docs/formats/cassette-2.md` describes the file.

mod compare;
mod file;
mod format;
mod history;
mod normalise;
mod parts;
mod player;
mod recorder;
pub mod report;
mod response;
mod session;
mod settings;
mod shell;
pub mod supervisor;

pub use file::is_tape;
pub use format::Storage;
pub use parts::OWN_TOOLS;
pub use session::Session;
pub use settings::{Matching, Mode, Settings, cassette_of};

use crate::error::Code;

/// There is no file to replay.
pub const CASSETTE_MISSING: Code = Code("CASSETTE_MISSING");
/// The run ended with recorded calls left over.
pub const CASSETTE_UNUSED: Code = Code("CASSETTE_UNUSED");
/// Redaction changed what the model said.
pub const CASSETTE_REDACTED: Code = Code("CASSETTE_REDACTED");
/// The run did not end in a way that makes a recording or a replay whole.
pub const CASSETTE_INCOMPLETE: Code = Code("CASSETTE_INCOMPLETE");
/// The command did not start exactly one host that took the cassette.
pub const CASSETTE_NO_HOST: Code = Code("CASSETTE_NO_HOST");

const NO_CALL: &str = "the host made no model call; if it failed to start, its own output says why";
