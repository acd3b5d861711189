//! `cargo nextest run`, which is asked for a JUnit file unless the project names a place for one.

use std::fs;

use serde_json::json;

use super::launch::{Amendment, Launch};
use super::{Ending, Parsed, Runner, junit};
use crate::error::{IoContext, Result};

pub struct Nextest;

impl Runner for Nextest {
    fn prepare(&mut self, launch: &mut Launch) -> Result<()> {
        if !launch.words.runs("nextest", "run") {
            return Ok(());
        }
        let settings = launch.reports.join("nextest.toml");
        let junit = json!(launch.reports.join("junit.nextest").to_string_lossy());
        fs::write(
            &settings,
            format!("[profile.default]\nfail-fast = false\njunit.path = {junit}\n"),
        )
        .at("write", &settings)?;
        let add = [format!("--tool-config-file=retake:{}", settings.display())];
        launch.amend(&Amendment {
            program: "cargo",
            subcommands: &["nextest"],
            other_subcommands: &["test"],
            drop: &[],
            add: &add,
        })
    }

    fn finish(&mut self, ending: &Ending) -> Vec<Parsed> {
        ending
            .reports("nextest")
            .iter()
            .map(|text| junit::read("nextest", text))
            .collect()
    }
}
