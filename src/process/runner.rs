//! Runs a program to its end, and streams what it prints.

use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter};
use std::path::PathBuf;
use std::pin::pin;
use std::process::{Command, Stdio};
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::time::{Instant, sleep_until};

use super::environment::Environment;
use super::platform::{self, Child};
use crate::cancel::Cancel;
use crate::error::{Cause, Code, Error, IoContext, Result};
use crate::workers::block_on;

#[derive(Debug, thiserror::Error)]
pub enum SpawnError {
    #[error("cannot start {name}: {cause}; check that it is installed")]
    Refused {
        name: String,
        #[source]
        cause: io::Error,
    },
    #[error(
        "cannot start {name}: no such program; {}",
        if name.contains(' ') { "give each argument as its own item" } else { "check that it is installed" }
    )]
    NoProgram { name: String },
    #[error("cannot start {name}: this tree has no folder {}", folder.display())]
    NoFolder { name: String, folder: PathBuf },
}

impl Cause for SpawnError {
    fn code(&self) -> Code {
        Code::SpawnFailed
    }
}

/// From the polite signal to the kill.
const GRACE: Duration = Duration::from_secs(2);
/// How long the pipes may outlive the child before we conclude that a descendant holds them.
const LINGER: Duration = Duration::from_millis(250);
const CHUNK_BYTES: usize = 64 * 1024;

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
    /// It had left the process group, and held the output even after the group was killed.
    pub has_survivors: bool,
}

/// Our ends of the child's pipes.
struct Pipes {
    stdin: Option<PipeWriter>,
    stdout: PipeReader,
    stderr: Option<PipeReader>,
}

/// What is to be done when the time comes.
#[derive(Clone, Copy)]
enum Alarm {
    TimeOut,
    Kill,
    EndDescendants,
    StopReading,
}

impl Program {
    /// Streams the output to `on_output`, whose error stops the run. Returns once the whole tree has ended.
    pub fn run(self, cancel: &Cancel, on_output: impl FnMut(Stream, &[u8]) -> Result<()>) -> Result<Outcome> {
        if self.argv.is_empty() {
            return Err(Error::new(Code::InvalidArgument, "the command is empty"));
        }
        block_on(async {
            let name = self.argv[0].to_string_lossy().into_owned();
            let (child, pipes) = self.start().map_err(|cause| SpawnError::Refused { name, cause })?;
            self.watch(child, pipes, cancel, on_output).await
        })?
    }

    fn start(&self) -> io::Result<(Child, Pipes)> {
        let mut command = Command::new(&self.argv[0]);
        command
            .args(&self.argv[1..])
            .current_dir(&self.cwd)
            .env_clear()
            .envs(&self.env)
            .stdin(Stdio::null());
        let (stdout, stdout_end) = io::pipe()?;
        let mut pipes = Pipes {
            stdin: None,
            stdout,
            stderr: None,
        };
        if self.merge_streams {
            command.stderr(stdout_end.try_clone()?);
        } else {
            let (stderr, stderr_end) = io::pipe()?;
            command.stderr(stderr_end);
            pipes.stderr = Some(stderr);
        }
        command.stdout(stdout_end);
        if !self.stdin.is_empty() {
            let (stdin_end, stdin) = io::pipe()?;
            command.stdin(stdin_end);
            pipes.stdin = Some(stdin);
        }
        Ok((Child::spawn_tree(command)?, pipes))
    }

    async fn watch(
        &self,
        mut child: Child,
        pipes: Pipes,
        cancel: &Cancel,
        mut on_output: impl FnMut(Stream, &[u8]) -> Result<()>,
    ) -> Result<Outcome> {
        let name = &self.argv[0];
        let mut stdout = Output::of(Some(pipes.stdout)).at("read from", name)?;
        let mut stderr = Output::of(pipes.stderr).at("read from", name)?;
        let mut feeding = pin!(feed(pipes.stdin, &self.stdin));
        let (mut outcome, mut has_exited) = (Outcome::default(), false);
        let deadline = self.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        let mut alarm = deadline.map(|at| (at, Alarm::TimeOut));
        let after = |delay: Duration, action: Alarm| Some((Instant::now() + delay, action));

        while !has_exited || stdout.is_open() || stderr.is_open() {
            let is_running = !has_exited && !outcome.cancelled && !outcome.timed_out;
            tokio::select! {
                bytes = stdout.next() => on_output(Stream::Stdout, bytes)?,
                bytes = stderr.next() => on_output(Stream::Stderr, bytes)?,
                () = &mut feeding => {}
                status = child.exit(), if !has_exited => {
                    let status = status.at("wait for", name)?;
                    outcome.exit_code = status.code();
                    outcome.signal = platform::fatal_signal(status);
                    has_exited = true;
                    alarm = after(LINGER, Alarm::EndDescendants);
                }
                () = cancel.cancelled(), if is_running => {
                    outcome.cancelled = true;
                    child.ask_to_stop();
                    alarm = after(GRACE, Alarm::Kill);
                }
                action = ring(alarm) => match action {
                    Alarm::TimeOut => {
                        outcome.timed_out = true;
                        child.ask_to_stop();
                        alarm = after(GRACE, Alarm::Kill);
                    }
                    Alarm::Kill => {
                        child.kill();
                        alarm = None;
                    }
                    Alarm::EndDescendants => {
                        outcome.left_processes = true;
                        child.kill();
                        alarm = after(GRACE, Alarm::StopReading);
                    }
                    Alarm::StopReading => { outcome.has_survivors = true; break; }
                },
            }
        }
        Ok(outcome)
    }
}

/// One of the child's output streams.
struct Output {
    pipe: Option<platform::Reader>,
    buffer: Vec<u8>,
}

impl Output {
    fn of(pipe: Option<PipeReader>) -> io::Result<Self> {
        Ok(Self {
            pipe: pipe.map(platform::reader).transpose()?,
            buffer: vec![0; CHUNK_BYTES],
        })
    }

    fn is_open(&self) -> bool {
        self.pipe.is_some()
    }

    /// The next bytes, which are empty once at the end. After that it never resolves.
    async fn next(&mut self) -> &[u8] {
        let Some(pipe) = &mut self.pipe else {
            return std::future::pending().await;
        };
        let length = pipe.read(&mut self.buffer).await.unwrap_or(0);
        if length == 0 {
            self.pipe = None;
        }
        &self.buffer[..length]
    }
}

/// Writes the child's input and closes it. It never resolves, since the run does not end with it.
async fn feed(pipe: Option<PipeWriter>, input: &[u8]) {
    if let Some(Ok(mut pipe)) = pipe.map(platform::writer) {
        // A child may exit without reading it all.
        let _ = pipe.write_all(input).await;
        let _ = pipe.flush().await;
    }
    std::future::pending().await
}

async fn ring(alarm: Option<(Instant, Alarm)>) -> Alarm {
    let Some((at, action)) = alarm else {
        return std::future::pending().await;
    };
    sleep_until(at).await;
    action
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
            io::Write::write_all(&mut output, bytes).at("keep", "output")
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
        assert_eq!(error.code, Code::SpawnFailed);
    }
}
