//! Cooperative cancellation: the Rust end of an `AbortSignal` or of Ctrl-C.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tokio::sync::Notify;

use crate::error::{Cause, Code, Result};

#[derive(Debug, thiserror::Error)]
#[error("the operation was cancelled")]
pub struct Cancelled;

impl Cause for Cancelled {
    fn code(&self) -> Code {
        Code::Cancelled
    }
}

#[derive(Debug, Default)]
struct Shared {
    /// A scan reads this for every file, so it takes no lock.
    is_raised: AtomicBool,
    waiters: Notify,
}

/// Clones share one flag. The default is one that nobody else can raise.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<Shared>);

impl Cancel {
    pub fn cancel(&self) {
        self.0.is_raised.store(true, Ordering::SeqCst);
        self.0.waiters.notify_waiters();
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.is_raised.load(Ordering::SeqCst)
    }

    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() {
            return Err(Cancelled.into());
        }
        Ok(())
    }

    /// Resolves once the flag is raised.
    pub async fn cancelled(&self) {
        // Made before the flag is read, so that a cancellation between the two is not missed.
        let notified = self.0.waiters.notified();
        if !self.is_cancelled() {
            notified.await;
        }
    }
}
