//! Format 1: one record for each subagent call, byte-compatible with dsh-subagent-cassette 0.2.0.

mod blocks;
mod call;
mod diff;
mod header;
mod interaction;
mod ledger;
mod matcher;
mod metadata;
mod reader;
mod recorder;
mod repair;
mod scan;
mod summary;
mod writer;

pub use call::{Call, Cassette, StopReason};
pub use diff::{Diff, diff};
pub use header::{Header, seal_header};
pub use matcher::{Matcher, ReplayPolicy};
pub use reader::{load, load_fingerprinted, load_records, verify};
pub use recorder::Recorder;
pub use repair::{Repair, repair};
pub use scan::{Scan, scan};
pub use summary::{Summary, ambiguous_groups, summarize, summarize_lines};
pub use writer::{Opened, Writer};
