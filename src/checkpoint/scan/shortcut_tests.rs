//! A scan that passes folders by must give the very tree that a whole scan gives.

use std::collections::HashMap;
use std::fs::{self, File, OpenOptions, Permissions};
use std::io::Write;
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use fastrand::Rng;
use tempfile::TempDir;

use super::watcher::Watcher;
use super::{Look, Memory, Outline, Reach, store_files};
use crate::cancel::Cancel;
use crate::checkpoint::history::changed_paths;
use crate::checkpoint::tree::ObjectId;
use crate::checkpoint::{Settings, Workspace};
use crate::fs::{Folder, RelPath, Watches};

const MAX_FILE_BYTES: usize = 200;
const CHANGES: Look = Look {
    waited_ms: 0,
    is_thorough: false,
};
const EVERYTHING: Look = Look {
    is_thorough: true,
    ..CHANGES
};
const LONG_DUE: Look = Look {
    waited_ms: 30_000,
    ..CHANGES
};

/// The first byte of a file, in shared memory. The file itself is closed.
struct Mapping(*mut u8);

#[allow(unsafe_code)]
impl Mapping {
    fn of(path: &Path) -> Self {
        let file = OpenOptions::new().read(true).write(true).open(path).unwrap();
        let access = libc::PROT_READ | libc::PROT_WRITE;
        // SAFETY: the kernel picks an unused address.
        let address = unsafe { libc::mmap(std::ptr::null_mut(), 1, access, libc::MAP_SHARED, file.as_raw_fd(), 0) };
        assert_ne!(address, libc::MAP_FAILED);
        Self(address.cast())
    }

    fn write(&self, byte: u8) {
        // SAFETY: the byte is mapped, and no test leaves a file empty.
        unsafe { self.0.write_volatile(byte) }
    }
}

#[allow(unsafe_code)]
impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: nothing else refers to the mapping.
        unsafe { libc::munmap(self.0.cast(), 1) };
    }
}

struct Rig {
    temp: TempDir,
    root: PathBuf,
    watched: Workspace,
    /// The same folder with another store, read in full every time.
    reference: Workspace,
    memory: Memory,
}

impl Rig {
    /// Has the files `{a,b,c}/{a,b,c}/{x,y}`. `None` where the temporary folder cannot be watched.
    fn new() -> Option<Self> {
        let temp = tempfile::tempdir().unwrap();
        if Watches::start()?.add(&Folder::open(temp.path()).unwrap()).is_none() {
            eprintln!("skipped: the file system of the temporary folder is not watched");
            return None;
        }
        let root = temp.path().join("root");
        for top in ["a", "b", "c"] {
            for name in ["a/x", "a/y", "b/x", "b/y", "c/x", "c/y"] {
                put(&root.join(top).join(name), &format!("{top}/{name}"));
            }
        }
        let open = |store: &str, verify_by_hash| {
            let settings = Settings {
                verify_by_hash,
                max_file_bytes: MAX_FILE_BYTES as u64,
                ..Settings::default()
            };
            Workspace::at(&root, Some(&temp.path().join(store)), settings, &Cancel::default()).unwrap()
        };
        let (watched, reference) = (open("watched", false), open("reference", true));
        Some(Self {
            temp,
            root,
            watched,
            reference,
            memory: Memory::default(),
        })
    }

    fn look(&mut self, look: Look) -> Outline {
        // Only a file that is older than the clock's tick is cached, and only then can its folder be passed by.
        let tick = self.temp.path().join("tick");
        let now = || {
            fs::write(&tick, "x").unwrap();
            tick.metadata().unwrap().modified().unwrap()
        };
        let before = now();
        while now() == before {}
        self.memory.is_large = true;
        let scan = self.watched.with_store(|store| {
            let outline = self.memory.look(&self.watched, store, Reach::default(), look)?;
            // Every object must be there.
            store.tree(outline.tree.digest)?;
            store.commit().map(|()| outline)
        });
        // However slow the machine, the next look follows at once.
        self.memory.last.as_mut().unwrap().ended += Duration::from_secs(60);
        scan.unwrap()
    }

    /// Returns how many folders the watched scan walked.
    #[track_caller]
    fn check(&mut self, what: &str) -> usize {
        let watched = self.look(CHANGES).tree;
        let whole = self
            .reference
            .with_store(|store| Ok(store_files(&self.reference, store, Reach::default())?.tree));
        let whole = whole.unwrap();
        let top = RelPath::default();
        assert_eq!(watched.skipped(&top), whole.skipped(&top), "{what}");
        assert_eq!(
            (watched.digest, watched.files, watched.bytes),
            (whole.digest, whole.files, whole.bytes),
            "{what}"
        );
        self.memory
            .watcher
            .as_ref()
            .map_or(usize::MAX, |watcher| watcher.walked)
    }

    fn name(&self, path: &Path) {
        for workspace in [&self.watched, &self.reference] {
            let paths = [path.display().to_string()];
            workspace
                .with_store(|store| workspace.name_paths(store, &paths).and_then(|_| store.commit()))
                .unwrap();
        }
    }

    fn changes(&self, from: ObjectId, to: ObjectId) -> Vec<String> {
        let changes = self.watched.with_store(|store| changed_paths(store, from, to)).unwrap();
        changes.iter().map(|change| change.path.to_string()).collect()
    }
}

/// Does nothing where a file stands in the way.
fn put(path: &Path, text: &str) {
    let _ = fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text));
}

fn git(folder: &Path, args: &[&str]) {
    let mut command = Command::new("git");
    command
        .env_clear()
        .env("PATH", std::env::var_os("PATH").unwrap())
        .env("GIT_CONFIG_NOSYSTEM", "1");
    command.current_dir(folder).args(args).output().unwrap();
}

fn list(folder: &Path, files: &mut Vec<PathBuf>, folders: &mut Vec<PathBuf>) {
    folders.push(folder.into());
    let mut entries: Vec<_> = fs::read_dir(folder).unwrap().map(Result::unwrap).collect();
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries.into_iter().filter(|entry| entry.file_name() != ".git") {
        let kind = entry.file_type().unwrap();
        if kind.is_dir() {
            list(&entry.path(), files, folders);
        } else if kind.is_file() {
            files.push(entry.path());
        }
    }
}

struct Editor {
    random: Rng,
    mappings: Vec<Mapping>,
    /// Other names of the workspace's files, outside it.
    links: Vec<PathBuf>,
}

impl Editor {
    fn new(seed: u64) -> Self {
        Self {
            random: Rng::with_seed(seed),
            mappings: Vec::new(),
            links: Vec::new(),
        }
    }

    /// Returns what it did. An action may fail, as when a name is taken.
    fn act(&mut self, rig: &mut Rig) -> String {
        let (mut files, mut folders) = (Vec::new(), Vec::new());
        list(&rig.root, &mut files, &mut folders);
        let random = &mut self.random;
        let file = random.choice(files).unwrap_or(rig.root.join("x"));
        let [folder, other] = [(); 2].map(|()| random.choice(&folders).unwrap().clone());
        let new_file = other.join(random.choice(["x", "y", "z", "w"]).unwrap());
        let new_folder = other.join(random.choice(["a", "b", "d", "e"]).unwrap());
        let text = random.u32(..).to_string();
        let rule = random.choice(["a/", "b/\n!a/b/", "d/", "/c/", "# none"]).unwrap();
        let away = rig.temp.path().join("away");
        let action = random.usize(..22);
        match action {
            0 => put(&file, &text),
            1 => put(&new_file, &text),
            2 => put(&new_folder.join("a/b/x"), &text),
            3 => drop(fs::remove_file(&file)),
            4 if folder.components().count() > rig.root.components().count() + 1 => drop(fs::remove_dir_all(&folder)),
            5 => drop(fs::rename(&file, &new_file)),
            6 => drop(fs::rename(&folder, &new_folder)),
            7 if folder != rig.root => {
                // Another folder takes its place, or it returns changed.
                let _ = fs::remove_dir_all(&away);
                fs::rename(&folder, &away).unwrap();
                put(&away.join("a/x"), &text);
                let _ = fs::rename(&other, &folder);
                let _ = fs::rename(&away, if random.bool() { &folder } else { &other });
            }
            8 => {
                // In a folder that is not watched, being new or ignored, only a whole scan tells of a new link.
                rig.check("before a hard link");
                let is_watched = rig.reference.other_root_for(&other).is_ok_and(|root| root.is_none());
                if fs::hard_link(&file, &new_file).is_ok() {
                    put(&new_file, &text);
                    if !is_watched {
                        rig.look(EVERYTHING);
                    } else if random.bool() {
                        fs::remove_file(&new_file).unwrap();
                    }
                }
                rig.check(&format!("{new_file:?} as a link to {file:?}"));
            }
            9 => {
                let link = rig.temp.path().join(&text);
                self.links.extend(fs::hard_link(&file, &link).map(|()| link));
                rig.look(EVERYTHING);
            }
            10 => self.links.iter().for_each(|link| put(link, &text)),
            11 if file.is_file() => self.mappings.push(Mapping::of(&file)),
            12 => self
                .mappings
                .iter()
                .for_each(|mapping| mapping.write(random.alphabetic() as u8)),
            13 => drop(self.mappings.pop()),
            14 => put(&folder.join(".gitignore"), rule),
            15 => put(&rig.root.join(".git/info/exclude"), rule),
            16 => git(&rig.root, &["add", "-f", file.to_str().unwrap()]),
            17 => git(&rig.root, &["read-tree", "--empty"]),
            18 => rig.name(&file),
            19 if folder.join("conda-meta").exists() => drop(fs::remove_file(folder.join("conda-meta"))),
            19 => put(&folder.join("conda-meta"), &text),
            20 => put(&file, &"x".repeat(MAX_FILE_BYTES + 1)),
            _ => {
                let _ = fs::set_permissions(&file, Permissions::from_mode(0o600 + random.u32(..8)));
                let _ = fs::set_permissions(&folder, Permissions::from_mode(0o700 + random.u32(..8)));
                let _ = symlink(&text, other.join("link"));
            }
        }
        format!("action {action} with {file:?}, {folder:?}, {new_file:?} and {new_folder:?}\n")
    }
}

#[test]
fn a_watched_scan_equals_a_whole_one_under_random_changes() {
    let seeds = std::env::var("RETAKE_WATCHER_SEEDS").map_or(3, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let Some(mut rig) = Rig::new() else { return };
        git(&rig.root, &["init", "-q"]);
        let mut editor = Editor::new(seed);
        let (mut story, mut spared) = (format!("seed {seed}\n"), 0);
        for _ in 0..40 {
            for _ in 0..editor.random.usize(1..5) {
                story += &editor.act(&mut rig);
            }
            story += "scan\n";
            let walked = rig.check(&story);
            spared += usize::from(walked < rig.memory.watcher.as_ref().unwrap().folder_count());
        }
        assert!(spared > 0, "no scan passed a folder by\n{story}");
    }
}

#[test]
fn one_edit_walks_only_the_folders_on_its_way() {
    let Some(mut rig) = Rig::new() else { return };
    assert_eq!([rig.check("at first"), rig.check("after reading")], [13, 1]);
    put(&rig.root.join("b/c/x"), "edited");
    assert_eq!([rig.check("an edit"), rig.check("no edit")], [3, 1]);
    rig.look(EVERYTHING);
    assert_eq!(rig.memory.watcher.as_ref().unwrap().walked, 13);
}

#[test]
fn a_write_through_mmap_is_seen_whenever_the_file_was_mapped() {
    let Some(mut rig) = Rig::new() else { return };
    rig.check("at first");
    rig.memory = Memory::default();
    let before_watching = Mapping::of(&rig.root.join("a/a/x"));
    rig.check("watched anew");
    let while_watching = Mapping::of(&rig.root.join("b/b/x"));
    rig.check("mapped");
    rig.check("still unwritten");
    for byte in *b"12" {
        before_watching.write(byte);
        while_watching.write(byte);
        assert_eq!(rig.check("written"), 5);
    }
}

#[test]
fn a_burst_that_overflows_the_queue_loses_nothing() {
    let Some(mut rig) = Rig::new() else { return };
    rig.check("at first");
    let length = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap();
    // The kernel merges an event with the one before it if they are equal.
    let mut files = ["a/a/x", "a/a/y"].map(|path| File::create(rig.root.join(path)).unwrap());
    for count in 0..=length.trim().parse::<usize>().unwrap() {
        files[count % 2].write_all(b"x").unwrap();
    }
    drop(files);
    put(&rig.root.join("c/c/x"), "after the overflow");
    assert_eq!([rig.check("the burst"), rig.check("afterwards")], [13, 1]);
}

#[test]
fn without_watches_to_spare_a_queued_capture_shares_only_a_scan_that_it_waited_for() {
    let Some(mut rig) = Rig::new() else { return };
    rig.memory.watcher = Some(Watcher::new(Watches::start().unwrap().with_allowance(5)));
    let first = rig.look(CHANGES).tree.digest;
    assert!(rig.memory.watcher.is_none());
    put(&rig.root.join("c/c/x"), "edited");
    assert_eq!(rig.look(LONG_DUE).tree.digest, first);
    let second = rig.look(CHANGES).tree.digest;
    assert_eq!(rig.changes(first, second), ["c/c/x"]);

    // Another process has seen a later state, which the history must not follow with an earlier one.
    put(&rig.root.join("a/a/x"), "edited");
    let third = rig.watched.pin_workspace().unwrap().tree;
    assert_eq!(rig.look(LONG_DUE).tree.digest, third);
}

/// What a look at each folder's own entries shows.
fn listings(root: &Path) -> HashMap<PathBuf, Vec<String>> {
    let mut folders = Vec::new();
    list(root, &mut Vec::new(), &mut folders);
    let describe = |entry: std::io::Result<fs::DirEntry>| {
        let path = entry.unwrap().path();
        let stat = path.symlink_metadata().unwrap();
        format!("{:?}", (&path, stat.ino(), stat.ctime_nsec(), fs::read(&path).ok()))
    };
    let listing = |folder: PathBuf| (folder.clone(), fs::read_dir(folder).unwrap().map(describe).collect());
    folders.into_iter().map(listing).collect()
}

/// The last scan is made to look as if it had passed only the root and the changed folders when the capture fell due.
#[test]
fn catching_up_with_a_scan_equals_a_whole_one_under_random_changes() {
    for seed in 0..3 {
        let Some(mut rig) = Rig::new() else { return };
        git(&rig.root, &["init", "-q"]);
        let mut editor = Editor::new(seed);
        let (mut story, mut spared) = (format!("seed {seed}\n"), 0);
        for _ in 0..40 {
            rig.memory = Memory::default();
            rig.memory.watcher = Some(Watcher::new(Watches::start().unwrap().with_allowance(0)));
            rig.look(CHANGES);
            let before = listings(&rig.root);
            story += &editor.act(&mut rig);
            let after = listings(&rig.root);
            let later = Instant::now() + Duration::from_secs(60);
            for (path, visit) in &mut rig.memory.last.as_mut().unwrap().known.visits {
                let folder = rig.root.join(path.native());
                if !path.is_root() && before.get(&folder) == after.get(&folder) {
                    visit.walked.began = later;
                }
            }
            rig.check(&story);
            let visits = rig.memory.last.as_ref().unwrap().known.visits.values();
            spared += visits.filter(|visit| visit.walked.began == later).count();
        }
        assert!(spared > 0, "no scan passed a folder by\n{story}");
    }
}

#[test]
fn a_capture_that_fell_due_during_a_scan_walks_only_the_folders_passed_by_then() {
    let Some(mut rig) = Rig::new() else { return };
    rig.memory.watcher = Some(Watcher::new(Watches::start().unwrap().with_allowance(0)));
    let first = rig.look(CHANGES).tree.digest;
    let visits = &mut rig.memory.last.as_mut().unwrap().known.visits;
    visits.get_mut(&RelPath::parse(b"b/b").unwrap()).unwrap().walked.began -= Duration::from_secs(40);
    for path in ["a/a/x", "b/b/x", "b/c/x"] {
        put(&rig.root.join(path), "edited");
    }
    let second = rig.look(LONG_DUE).tree.digest;
    assert_eq!(rig.changes(first, second), ["b/b/x"]);

    // While other work held the queue, a person had time to edit.
    rig.memory.last.as_mut().unwrap().ended -= Duration::from_secs(61);
    let third = rig.look(LONG_DUE).tree.digest;
    assert_eq!(rig.changes(second, third), ["a/a/x", "b/c/x"]);
}

#[test]
fn with_verify_by_hash_a_file_that_was_read_since_the_capture_fell_due_is_not_read_again() {
    let Some(mut rig) = Rig::new() else { return };
    rig.watched.settings.verify_by_hash = true;
    rig.look(CHANGES);
    let visits = &mut rig.memory.last.as_mut().unwrap().known.visits;
    for (path, visit) in visits {
        visit.walked.began -= Duration::from_secs(40);
        if path.as_bytes() == b"b/b" {
            visit.reading_began = visit.walked.began;
        }
    }
    let watches = Watches::start().unwrap();
    for folder in ["a/a", "b/b"] {
        watches.add(&Folder::open(&rig.root.join(folder)).unwrap()).unwrap();
    }
    rig.look(LONG_DUE);
    assert_eq!(watches.take_opened().len(), 2);
}

#[test]
fn a_store_that_was_pruned_or_deleted_is_filled_again() {
    let Some(mut rig) = Rig::new() else { return };
    rig.check("at first");
    // No record holds the tree.
    rig.watched.prune(&[], true).unwrap();
    assert_eq!(rig.check("pruned"), 13);
    fs::remove_dir_all(rig.temp.path().join("watched")).unwrap();
    assert_eq!(rig.check("deleted"), 13);
}

#[test]
fn a_file_system_that_may_give_no_events_is_not_watched() {
    let folder = Folder::open(Path::new("/proc/self")).unwrap();
    assert_eq!(Watches::start().unwrap().add(&folder), None);
}
