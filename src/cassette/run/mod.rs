//! Format 2: every model call of a whole run. `docs/formats/cassette-2.md` describes the file.

mod added_ids;
mod ci;
mod compare;
mod events;
mod file;
mod format;
mod host_run;
mod mismatch;
mod normalise;
mod outcome;
mod own_tools;
mod parts;
mod player;
mod recorder;
pub mod report;
mod request_delta;
mod response;
pub mod script;
mod secrets;
mod settings;
mod shell;
pub mod supervisor;

pub use events::{ModelCall, RunEnding};
pub use file::is_run_cassette;
pub use format::{Response, Storage};
pub use host_run::HostRun;
pub use normalise::Machine;
pub use outcome::{Failure, Outcome};
pub use own_tools::OWN_TOOLS;
pub use parts::RequestPart;
pub use settings::{Matching, Mode, Settings, cassette_of};

const NO_CALL: &str = "the host made no model call; if it failed to start, its own output says why";
