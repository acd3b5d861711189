//! Locks between processes. The kernel lock proves that an owner lives; a record beside it says who it is.

mod kernel;
mod owned;

pub use kernel::{Busy, KernelLock};
pub use owned::OwnedLock;
