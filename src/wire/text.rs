//! The operations on text alone. They are synchronous, and touch no file.

use super::Operation;
use crate::bisect::Flags;
use crate::checkpoint::{Checkpoint, Interrupted};
use crate::present::{Reader, restore};
use crate::process::secret_values;
use crate::wording;

pub fn text_operations() -> Vec<Operation<()>> {
    type Entry = Operation<()>;
    vec![
        Entry::new("formatBytes", |(), count: u64| Ok(wording::bytes(count))),
        Entry::new(
            "describeCheckpoint",
            |(), (checkpoint, reader): (Checkpoint, Reader)| Ok(restore::checkpoint_line(&checkpoint, &reader)),
        ),
        Entry::new(
            "describeInterrupted",
            |(), (interrupted, reader): (Interrupted, Reader)| Ok(restore::interrupted(&interrupted, &reader)),
        ),
        Entry::new("parseBisect", |(), line: String| {
            Flags::parse_line(&line)?.into_request()
        }),
        Entry::new("secretValues", |(), ()| Ok(secret_values())),
    ]
}
