//! What the host reports of a run.

use serde::Deserialize;
use ts_rs::TS;

use super::format::Head;

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ModelCall {
    pub head: Head,
    pub workspace: String,
    /// Handles from `addPart`.
    pub parts: Vec<u32>,
    pub notices: Vec<String>,
    pub opens_turn: bool,
    /// Every prompt has been answered, so a headless host is on its way out.
    pub at_rest: bool,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RunEnding {
    /// The host is going down with a prompt unanswered.
    pub cut_short: bool,
    /// The last prompt ended in an error.
    pub failed: bool,
    pub unfinished: Vec<String>,
}
