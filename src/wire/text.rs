//! The operations on text alone. They are synchronous, and touch no file.

use super::Operation;
use crate::bisect::Flags;
use crate::process::secret_values;
use crate::wording;

pub fn text_operations() -> Vec<Operation<()>> {
    type Entry = Operation<()>;
    vec![
        Entry::new("formatBytes", |(), count: u64| Ok(wording::bytes(count))),
        Entry::new("parseBisect", |(), line: String| {
            Flags::parse_line(&line)?.into_request()
        }),
        Entry::new("secretValues", |(), ()| Ok(secret_values())),
    ]
}
