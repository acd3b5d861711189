//! Mocha, through the events of its runner.

use super::launch::Launch;
use super::{Ending, Parsed, Runner, events};
use crate::error::Result;

pub struct Mocha;

impl Runner for Mocha {
    fn prepare(&mut self, launch: &mut Launch) -> Result<()> {
        launch.add_hook("mocha.hook.cjs", include_str!("hooks/mocha.hook.cjs"))
    }

    fn finish(&mut self, ending: &Ending) -> Vec<Parsed> {
        ending
            .reports("mocha")
            .iter()
            .map(|text| events::read("mocha", text))
            .collect()
    }
}
