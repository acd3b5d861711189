//! Vitest, through its JSON report. That leaves out unhandled errors, which are read from its output.

use super::launch::Launch;
use super::{Ending, Parsed, Runner, jest_report};
use crate::error::Result;
use crate::proof::cases::Case;

#[derive(Default)]
pub struct Vitest {
    unhandled: Vec<Case>,
    is_in_error: bool,
}

impl Runner for Vitest {
    fn prepare(&mut self, launch: &mut Launch) -> Result<()> {
        launch.add_hook("vitest.hook.cjs", include_str!("hooks/vitest.hook.cjs"))
    }

    fn read_line(&mut self, line: &str) {
        if line.starts_with('⎯') {
            let heading = line.trim_matches(['⎯', ' ']);
            self.is_in_error = ["Unhandled Rejection", "Uncaught Exception", "Unhandled Error"].contains(&heading);
            if self.is_in_error {
                self.unhandled.push(Case::error("the run (an unhandled error)", ""));
            }
        } else if let Some(case) = self.unhandled.last_mut().filter(|_| self.is_in_error) {
            // What follows the stack says which test ran last, which is chance.
            self.is_in_error = !line.is_empty();
            case.add_line(line);
        }
    }

    fn tests_held(&self) -> usize {
        self.unhandled.len()
    }

    fn finish(&mut self, ending: &Ending) -> Vec<Parsed> {
        let mut found: Vec<_> = ending
            .reports("vitest")
            .iter()
            .map(|text| jest_report::read("vitest", text))
            .collect();
        if let Some(last) = found.last_mut() {
            self.unhandled.sort_by(|one, other| one.message.cmp(&other.message));
            last.cases.append(&mut self.unhandled);
        }
        found
    }
}
