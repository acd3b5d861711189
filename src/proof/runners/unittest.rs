//! Python's unittest, and so Django, through the result object of its text runner.

use super::launch::Launch;
use super::{Ending, Parsed, Runner, events};
use crate::error::Result;

pub struct Unittest;

impl Runner for Unittest {
    fn prepare(&mut self, launch: &mut Launch) -> Result<()> {
        launch.add_hook("unittest_hook.py", include_str!("hooks/unittest_hook.py"))
    }

    fn finish(&mut self, ending: &Ending) -> Vec<Parsed> {
        ending
            .reports("unittest")
            .iter()
            .map(|text| events::read("unittest", text))
            .collect()
    }
}
