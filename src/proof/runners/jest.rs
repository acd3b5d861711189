//! Jest, through its JSON report.

use super::launch::Launch;
use super::{Ending, Parsed, Runner, jest_report};
use crate::error::Result;

pub struct Jest;

impl Runner for Jest {
    fn prepare(&mut self, launch: &mut Launch) -> Result<()> {
        launch.add_hook("jest.hook.cjs", include_str!("hooks/jest.hook.cjs"))?;
        launch.add_hook("jest-filter.cjs", include_str!("hooks/jest-filter.cjs"))?;
        launch.add_hook("jest-projects.cjs", include_str!("hooks/jest-projects.cjs"))
    }

    fn finish(&mut self, ending: &Ending) -> Vec<Parsed> {
        ending
            .reports("jest")
            .iter()
            .map(|text| jest_report::read("jest", text))
            .collect()
    }
}
