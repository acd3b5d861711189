use std::collections::HashSet;
use std::mem::{MaybeUninit, take};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use rustix::io::Errno;

use super::WatchId;
use crate::fs::Folder;
use crate::fs::systems::is_local;

/// A write through `mmap` causes no event, so the opening of its file has to stand in for it.
const EVENTS: WatchFlags = WatchFlags::ALL_EVENTS.difference(WatchFlags::ACCESS.union(WatchFlags::CLOSE_NOWRITE));

/// This process takes at most one in this many of the user's watches. Editors and build tools need the rest.
const SHARE_OF_WATCHES: usize = 4;
/// A walk's own opening of folders causes events, which must not fill the kernel's queue.
const FOLDERS_PER_DRAIN: usize = 128;
/// Asking after more files than this is no quicker than a whole scan.
const MAX_OPENED: usize = 4096;
/// Reading must end even if a program causes events as fast as they are read.
const MAX_EVENTS_PER_DRAIN: usize = 100_000;

static WATCHES_IN_PROCESS: AtomicUsize = AtomicUsize::new(0);

/// Watches on folders. Dropping it releases them all.
pub struct Watches {
    queue: OwnedFd,
    allowance: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    watches: HashSet<WatchId>,
    additions: usize,
    changed: HashSet<WatchId>,
    opened: HashSet<(WatchId, Vec<u8>)>,
    /// The files that have appeared.
    made: HashSet<(WatchId, Vec<u8>)>,
    is_in_doubt: bool,
}

impl State {
    fn note(&mut self, event: &inotify::Event) {
        let kind = event.events();
        if kind.intersects(ReadFlags::QUEUE_OVERFLOW | ReadFlags::UNMOUNT) {
            self.is_in_doubt = true;
        }
        if self.is_in_doubt {
            return;
        }
        if !kind.contains(ReadFlags::OPEN) {
            self.changed.insert(event.wd());
        }
        let Some(name) = event.file_name().filter(|_| !kind.contains(ReadFlags::ISDIR)) else {
            return;
        };
        let file = (event.wd(), name.to_bytes().to_vec());
        if kind.contains(ReadFlags::OPEN) {
            self.opened.insert(file);
            self.is_in_doubt = self.opened.len() > MAX_OPENED;
        } else if kind.intersects(ReadFlags::CREATE | ReadFlags::MOVED_TO) {
            self.made.insert(file);
        } else if kind.contains(ReadFlags::DELETE) {
            // A file that came and went may have been a hard link, through which any other file was written.
            self.is_in_doubt = self.made.contains(&file);
        }
    }
}

impl Watches {
    /// `None` if the system allows no more.
    pub fn start() -> Option<Self> {
        let limit = std::fs::read_to_string("/proc/sys/fs/inotify/max_user_watches").ok()?;
        Some(Self {
            allowance: limit.trim().parse::<usize>().ok()? / SHARE_OF_WATCHES,
            queue: inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?,
            state: Mutex::default(),
        })
    }

    #[cfg(test)]
    pub fn with_allowance(mut self, allowance: usize) -> Self {
        self.allowance = allowance;
        self
    }

    /// `None` if there is no watch to spare, or if the folder may change without an event.
    pub fn add(&self, folder: &Folder) -> Option<WatchId> {
        if !is_local(folder) || WATCHES_IN_PROCESS.load(Relaxed) >= self.allowance {
            return None;
        }
        // By its handle, since its path may lead elsewhere by now. Replacing a watch's mask could lose an event.
        let handle = format!("/proc/self/fd/{}", folder.as_fd().as_raw_fd());
        let watch = inotify::add_watch(&self.queue, handle, EVENTS | WatchFlags::MASK_ADD).ok()?;
        let mut state = self.state();
        if state.watches.insert(watch) {
            WATCHES_IN_PROCESS.fetch_add(1, Relaxed);
        }
        state.additions += 1;
        if state.additions.is_multiple_of(FOLDERS_PER_DRAIN) {
            self.drain(&mut state);
        }
        Some(watch)
    }

    pub fn remove(&self, watch: WatchId) {
        if self.state().watches.remove(&watch) {
            WATCHES_IN_PROCESS.fetch_sub(1, Relaxed);
            // The watch of a deleted folder has already gone.
            let _ = inotify::remove_watch(&self.queue, watch);
        }
    }

    /// The files that have been opened since the last call, each by its folder and its name.
    pub fn take_opened(&self) -> HashSet<(WatchId, Vec<u8>)> {
        take(&mut self.drained().opened)
    }

    /// Disregards every opening of these files so far.
    pub fn forget_opened<'a>(&self, files: impl Iterator<Item = (WatchId, &'a [u8])>) {
        let mut state = self.drained();
        for (watch, name) in files {
            state.opened.remove(&(watch, name.to_vec()));
        }
    }

    /// The folders that have changed since the last call. `None` if any may have, and any file may have been opened.
    pub fn take_changed(&self) -> Option<HashSet<WatchId>> {
        let mut state = self.drained();
        state.made.clear();
        let changed = take(&mut state.changed);
        if take(&mut state.is_in_doubt) {
            state.opened.clear();
            return None;
        }
        Some(changed)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn drained(&self) -> MutexGuard<'_, State> {
        let mut state = self.state();
        self.drain(&mut state);
        state
    }

    fn drain(&self, state: &mut State) {
        let mut buffer = [MaybeUninit::uninit(); 16 << 10];
        let mut events = inotify::Reader::new(&self.queue, &mut buffer);
        for _ in 0..MAX_EVENTS_PER_DRAIN {
            match events.next() {
                Ok(event) => state.note(&event),
                Err(Errno::AGAIN) => return,
                Err(Errno::INTR) => {}
                Err(_) => break,
            }
        }
        state.is_in_doubt = true;
    }
}

impl Drop for Watches {
    fn drop(&mut self) {
        WATCHES_IN_PROCESS.fetch_sub(self.state().watches.len(), Relaxed);
    }
}
