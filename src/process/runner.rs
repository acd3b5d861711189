use std::ffi::OsString;
use std::io::{self, ErrorKind, PipeReader, Read, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::environment::Environment;
use super::platform::{self, Tree};
use crate::cancel::Cancel;
use crate::error::{Code, Error, INVALID_ARGUMENT, IoContext, Result};

pub const SPAWN_FAILED: Code = Code("SPAWN_FAILED");

/// From the polite signal to the kill.
const GRACE: Duration = Duration::from_secs(2);
/// How long the pipes may outlive the child before we conclude that a descendant holds them.
const LINGER: Duration = Duration::from_millis(250);
const POLL: Duration = Duration::from_millis(10);
const CHUNK_BYTES: usize = 64 * 1024;
/// Chunks in flight; a child that outruns its reader blocks instead of filling memory.
const BACKLOG: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub argv: Vec<OsString>,
    pub cwd: PathBuf,
    /// The child's whole environment.
    pub env: Environment,
    pub stdin: Vec<u8>,
    pub timeout: Option<Duration>,
    /// Sends stderr down the stdout pipe, which keeps the order of the two.
    pub merge_streams: bool,
}

/// Independent facts: a run can both time out and exit 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    pub exit_code: Option<i32>,
    pub signal: Option<i32>,
    pub timed_out: bool,
    pub cancelled: bool,
    /// Something that it started still held its output after it had exited.
    pub left_processes: bool,
}

/// Ends the tree on every way out of [`Program::run`].
struct Running(Tree);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill();
    }
}

type Chunk = (Stream, Vec<u8>);

impl Program {
    /// Streams the output to `on_output`, whose error stops the run. Returns once the whole tree has ended.
    pub fn run(self, cancel: &Cancel, mut on_output: impl FnMut(Stream, &[u8]) -> Result<()>) -> Result<Outcome> {
        let name = self
            .argv
            .first()
            .cloned()
            .ok_or_else(|| Error::new(INVALID_ARGUMENT, "the command is empty"))?;
        let deadline = self.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        let (sender, output) = mpsc::sync_channel(BACKLOG);
        let mut running = self.start(sender).map(Running).map_err(|cause| {
            Error::new(
                SPAWN_FAILED,
                format!("cannot start {}: {cause}; check that it is installed", name.display()),
            )
        })?;
        let tree = &mut running.0;

        let mut outcome = Outcome::default();
        let mut asked_at: Option<Instant> = None;
        let mut exited_at: Option<Instant> = None;
        let mut nap = Duration::from_micros(50);
        loop {
            let mut drained = false;
            match output.recv_timeout(POLL) {
                Ok((stream, bytes)) => on_output(stream, &bytes)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => drained = true,
            }
            if exited_at.is_none()
                && let Some(status) = tree.try_wait().at("wait for", &name)?
            {
                (outcome.exit_code, outcome.signal) = (status.code(), platform::fatal_signal(status));
                exited_at = Some(Instant::now());
            }
            match (exited_at, asked_at) {
                (Some(_), _) if drained => return Ok(outcome),
                (Some(at), _) if at.elapsed() > LINGER + GRACE => return Ok(outcome),
                (Some(at), _) if at.elapsed() > LINGER && !outcome.left_processes => {
                    outcome.left_processes = true;
                    tree.kill();
                }
                (None, None) => {
                    outcome.cancelled = cancel.is_cancelled();
                    outcome.timed_out = deadline.is_some_and(|deadline| Instant::now() >= deadline);
                    if outcome.cancelled || outcome.timed_out {
                        tree.ask_to_stop();
                        asked_at = Some(Instant::now());
                    }
                }
                (None, Some(at)) if at.elapsed() > GRACE => tree.kill(),
                _ => {}
            }
            if drained {
                // The pipes close just before the exit can be seen.
                thread::sleep(nap);
                nap = (nap * 2).min(POLL);
            }
        }
    }

    fn start(self, output: SyncSender<Chunk>) -> io::Result<Tree> {
        let mut command = Command::new(&self.argv[0]);
        command
            .args(&self.argv[1..])
            .current_dir(&self.cwd)
            .env_clear()
            .envs(&self.env)
            .stdin(Stdio::null());

        let (stdout, stdout_end) = io::pipe()?;
        if self.merge_streams {
            command.stderr(stdout_end.try_clone()?);
        } else {
            let (stderr, stderr_end) = io::pipe()?;
            command.stderr(stderr_end);
            forward(stderr, Stream::Stderr, output.clone());
        }
        command.stdout(stdout_end);
        forward(stdout, Stream::Stdout, output);

        if !self.stdin.is_empty() {
            let (stdin_end, mut stdin) = io::pipe()?;
            command.stdin(stdin_end);
            thread::spawn(move || stdin.write_all(&self.stdin));
        }
        Tree::spawn(command)
    }
}

fn forward(mut pipe: PipeReader, stream: Stream, output: SyncSender<Chunk>) {
    thread::spawn(move || {
        let mut buffer = vec![0; CHUNK_BYTES];
        loop {
            match pipe.read(&mut buffer) {
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                Ok(length @ 1..) if output.send((stream, buffer[..length].to_vec())).is_ok() => {}
                _ => return,
            }
        }
    });
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::process::scrubbed_environment;

    fn program(argv: &[&str]) -> Program {
        let argv = argv.iter().map(OsString::from).collect();
        Program {
            argv,
            cwd: ".".into(),
            env: scrubbed_environment(),
            merge_streams: true,
            ..Program::default()
        }
    }

    fn collect(program: Program) -> (Outcome, String) {
        let mut output = Vec::new();
        let outcome = program.run(&Cancel::default(), |_, bytes| {
            output.write_all(bytes).at("keep", "output")
        });
        (outcome.unwrap(), String::from_utf8(output).unwrap())
    }

    #[test]
    fn shell_characters_are_data() {
        assert_eq!(
            collect(program(&["printf", "%s", "$(id); `id` > x"])).1,
            "$(id); `id` > x"
        );
    }

    #[test]
    fn input_larger_than_a_pipe_makes_the_round_trip() {
        let text = "line\n".repeat(200_000);
        assert_eq!(
            collect(Program {
                stdin: text.clone().into(),
                ..program(&["cat"])
            })
            .1,
            text
        );
    }

    #[test]
    fn a_run_can_both_time_out_and_exit_zero() {
        let script = program(&["sh", "-c", "trap 'exit 0' TERM; sleep 600 & wait"]);
        let (outcome, _) = collect(Program {
            timeout: Some(Duration::from_secs(1)),
            ..script
        });
        assert_eq!((outcome.timed_out, outcome.exit_code), (true, Some(0)));
    }

    #[test]
    fn a_cancelled_child_that_ignores_the_request_is_killed() {
        let cancel = Cancel::default();
        let outcome = program(&["sh", "-c", "trap '' TERM; echo ready; sleep 600"]).run(&cancel, |_, _| {
            cancel.cancel();
            Ok(())
        });
        assert_eq!(
            outcome.map(|outcome| (outcome.cancelled, outcome.signal)).unwrap(),
            (true, Some(9))
        );
    }

    #[test]
    fn a_grandchild_holding_the_output_is_reported() {
        let (outcome, output) = collect(program(&["sh", "-c", "sleep 600 & echo done"]));
        assert_eq!(
            (outcome.exit_code, outcome.left_processes, output.as_str()),
            (Some(0), true, "done\n")
        );
    }

    #[test]
    fn a_missing_program_has_its_own_code() {
        let error = program(&["retake-no-such-program"])
            .run(&Cancel::default(), |_, _| Ok(()))
            .unwrap_err();
        assert_eq!(error.code, SPAWN_FAILED);
    }
}
