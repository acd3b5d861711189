//! node:test, through the events of its own stream.

use super::launch::Launch;
use super::{Ending, Parsed, Runner, events};
use crate::error::Result;

pub struct NodeTest;

impl Runner for NodeTest {
    fn prepare(&mut self, launch: &mut Launch) -> Result<()> {
        launch.add_hook("node-test.hook.cjs", include_str!("hooks/node-test.hook.cjs"))
    }

    fn finish(&mut self, ending: &Ending) -> Vec<Parsed> {
        ending
            .reports("node")
            .iter()
            .map(|text| events::read("node:test", text))
            .collect()
    }
}
