//! Cooperative cancellation: the Rust end of an `AbortSignal` or of Ctrl-C.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Code, Error, Result};

pub const CANCELLED: Code = Code("CANCELLED");

/// Clones share one flag. The default is one that nobody else can raise.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() {
            Err(Error::new(CANCELLED, "the operation was cancelled"))
        } else {
            Ok(())
        }
    }
}
