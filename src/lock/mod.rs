//! Locks between processes. The kernel lock proves that an owner lives; a record beside it says who it is.

mod kernel;
mod owned;

pub use kernel::{Access, KernelLock, LOCK_BUSY};
pub use owned::{LOCK_OWNER_UNVERIFIABLE, OwnedLock, Owner};
