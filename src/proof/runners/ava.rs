//! AVA, which is asked to print TAP.

use super::launch::Launch;
use super::{Ending, Parsed, Runner};
use crate::error::Result;

pub struct Ava;

impl Runner for Ava {
    fn prepare(&mut self, launch: &mut Launch) -> Result<()> {
        launch.add_hook("ava.hook.cjs", include_str!("hooks/ava.hook.cjs"))
    }

    fn finish(&mut self, ending: &Ending) -> Vec<Parsed> {
        ending.reports("ava").iter().map(|text| read(text)).collect()
    }
}

fn read(text: &str) -> Parsed {
    let mut parsed = super::tap::read(text);
    // The hook puts `⟦FILE⟧ ` between AVA's own prefix and a test's title.
    for case in &mut parsed.cases {
        let printed = case.titles.join(" › ");
        if let Some((file, title)) = printed.split_once('⟦').and_then(|(_, rest)| rest.split_once("⟧ ")) {
            (case.group, case.file, case.titles) = (file.into(), Some(file.into()), vec![title.into()]);
            case.message = case.message.replacen(&printed, title, 1);
        }
    }
    Parsed {
        runner: "ava",
        may_be_echo: false,
        ..parsed
    }
}
