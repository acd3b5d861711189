//! The threads on which calls run. Their number is bounded, however many calls are in flight.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};

use crate::error::{Code, Error, Result};

/// In each lane. Further calls wait for a free one.
const THREADS_PER_LANE: usize = 8;
/// More would only queue for the database.
const MAX_SCAN_THREADS: usize = 8;
const CALL_STACK_BYTES: usize = 8 << 20;
/// A scan recurses through the deepest folders, and a waiting thread takes on further work.
const SCAN_STACK_BYTES: usize = 32 << 20;

/// Each lane has threads of its own, so a long proof never holds up a capture.
#[derive(Clone, Copy, Debug)]
pub enum Lane {
    /// Work on files and stores.
    Brief,
    /// Work that runs the user's commands, and may take minutes.
    Long,
}

struct Pools {
    brief: Runtime,
    long: Runtime,
}

/// Not rayon's global pool, which a synchronous call may have started with stacks too small for a scan.
static SCANNERS: LazyLock<Result<rayon::ThreadPool>> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    rayon::ThreadPoolBuilder::new()
        .num_threads(cores.min(MAX_SCAN_THREADS))
        .stack_size(SCAN_STACK_BYTES)
        .build()
        .map_err(|_| no_threads())
});

static POOLS: LazyLock<Result<Pools>> = LazyLock::new(|| {
    // First, so that under a limit on threads the lanes cannot take them all.
    SCANNERS.as_ref().map_err(Clone::clone)?;
    Ok(Pools {
        brief: lane_runtime("retake")?,
        long: lane_runtime("retake-job")?,
    })
});

/// Only its blocking pool is used: SQLite, hashing and compression all block.
fn lane_runtime(thread_name: &str) -> Result<Runtime> {
    Builder::new_current_thread()
        .thread_name(thread_name)
        .thread_stack_size(CALL_STACK_BYTES)
        .max_blocking_threads(THREADS_PER_LANE)
        // A thread that is given up may not be granted again.
        .thread_keep_alive(Duration::from_secs(3600))
        .build()
        .map_err(|_| no_threads())
}

fn no_threads() -> Error {
    Error::new(
        Code::LimitExceeded,
        "the system lets this process start no more threads; raise its limit on processes",
    )
}

/// Queues `work`. If the system refuses a further thread, the lane makes do with those that it has.
pub fn spawn(lane: Lane, work: impl FnOnce() + Send + 'static) -> Result<()> {
    let pools = POOLS.as_ref().map_err(Clone::clone)?;
    let runtime = match lane {
        Lane::Brief => &pools.brief,
        Lane::Long => &pools.long,
    };
    // tokio panics if a pool has no thread at all and cannot start one.
    catch_unwind(AssertUnwindSafe(|| drop(runtime.spawn_blocking(work)))).map_err(|_| no_threads())
}

/// Runs `work` on the threads that share a scan.
pub(crate) fn in_parallel<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match SCANNERS.as_ref() {
        Ok(scanners) => scanners.install(work),
        Err(_) => work(),
    }
}

/// Drives `future` on this thread, which sleeps until a pipe, a process or a timer wakes it.
pub(crate) fn block_on<T>(future: impl Future<Output = T>) -> Result<T> {
    let runtime = Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|cause| Error::io("wait for", "a process", &cause))?;
    let outcome = runtime.block_on(future);
    // On Windows a pipe is read on a thread, which lasts as long as some process holds the other end.
    runtime.shutdown_background();
    Ok(outcome)
}
