//! Runs a program on our own terminal, as a wrapper such as `time` does.

use std::process::{Command, ExitStatus};
use std::time::Duration;

use tokio::time::timeout;

use super::platform::Child;
use super::runner::SpawnError;
use crate::cancel::Cancel;
use crate::error::{IoContext, Result};
use crate::workers::block_on;

/// Ctrl-C reaches the child directly, so it is signalled only if it has not ended by itself after this long.
const OWN_REACTION: Duration = Duration::from_millis(500);

/// After a cancellation, the child has `grace` to end before it is killed.
pub fn run_attached(command: Command, grace: Duration, cancel: &Cancel) -> Result<ExitStatus> {
    let name = command.get_program().to_string_lossy().into_owned();
    block_on(async {
        let mut child = Child::spawn_attached(command).map_err(|cause| SpawnError::Refused {
            name: name.clone(),
            cause,
        })?;
        tokio::select! {
            status = child.exit() => return status.at("wait for", &name),
            () = cancel.cancelled() => {}
        }
        if let Ok(status) = timeout(OWN_REACTION, child.exit()).await {
            return status.at("wait for", &name);
        }
        child.ask_to_stop();
        if let Ok(status) = timeout(grace, child.exit()).await {
            return status.at("wait for", &name);
        }
        child.kill();
        child.exit().await.at("wait for", &name)
    })?
}
