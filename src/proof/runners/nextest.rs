//! `cargo nextest run`, which is asked for a JUnit file unless the project names a place for one.

use std::collections::BTreeSet;
use std::fs;

use serde_json::json;

use super::launch::{Amendment, Launch};
use super::{Ending, Parsed, Runner, junit};
use crate::error::{IoContext, Result};
use crate::proof::selection::{CargoTarget, Selection};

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
        let mut add = vec![format!("--tool-config-file=retake:{}", settings.display())];
        // A second filterset would add to the command's own.
        if !launch.mentions(&["-E", "--filter"]) {
            add.extend(launch.selection_for("nextest").map(filterset));
        }
        launch.amend(&Amendment {
            program: "cargo",
            subcommands: &["nextest"],
            other_subcommands: &["test"],
            add: &add,
            ..Amendment::default()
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

fn filterset(selection: &Selection) -> String {
    let binary = |group| match CargoTarget::of("nextest", group) {
        Some(CargoTarget::Test(name)) => format!("binary(={name})"),
        Some(_) => "(not kind(test))".into(),
        None => format!("binary_id(={group})"),
    };
    let binaries: BTreeSet<_> = selection.groups_of("nextest").into_iter().map(binary).collect();
    let mut tests: Vec<_> = selection.names.iter().map(|name| format!("test(~{name})")).collect();
    if tests.is_empty() {
        tests.push("all()".into());
    }
    format!(
        "-E=({}) and ({})",
        Vec::from_iter(binaries).join(" or "),
        tests.join(" or ")
    )
}
