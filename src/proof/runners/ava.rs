//! AVA, which is asked to print TAP.

use serde_json::json;

use super::launch::Launch;
use super::{Ending, Parsed, Runner};
use crate::error::Result;

pub struct Ava;

impl Runner for Ava {
    fn prepare(&mut self, launch: &mut Launch) -> Result<()> {
        // AVA can select files too, but then shortens the names of their tests.
        let names = launch.selection_for("ava").map(|selection| &selection.names[..]);
        launch.add_hook("ava-titles.json", &json!(names.unwrap_or_default()).to_string())?;
        launch.add_hook("ava.hook.cjs", include_str!("hooks/ava.hook.cjs"))
    }

    fn finish(&mut self, ending: &Ending) -> Vec<Parsed> {
        let reports = ending.reports("ava");
        reports
            .iter()
            .map(|text| Parsed {
                runner: "ava",
                may_be_echo: false,
                ..super::tap::read(text)
            })
            .collect()
    }
}
