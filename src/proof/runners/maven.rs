//! Maven, through the reports of Surefire and Failsafe.

use super::launch::{Amendment, Launch};
use super::{Ending, Parsed, Runner, junit};
use crate::error::Result;

pub struct Maven;

impl Runner for Maven {
    fn prepare(&mut self, launch: &mut Launch) -> Result<()> {
        let mut add = vec!["--fail-at-end".to_owned()];
        if !launch.is_online {
            add.push("--offline".into());
        }
        launch.amend(&Amendment {
            program: "mvn",
            subcommands: &[],
            other_subcommands: &[],
            drop: &["-ff", "--fail-fast"],
            add: &add,
        })
    }

    fn finish(&mut self, ending: &Ending) -> Vec<Parsed> {
        let is_ours = |path: &std::path::Path| {
            path.parent()
                .is_some_and(|folder| folder.ends_with("surefire-reports") || folder.ends_with("failsafe-reports"))
        };
        let reports = ending.junit_files.iter().filter(|(path, _)| is_ours(path));
        let mut found: Vec<_> = reports.map(|(_, text)| junit::read("maven", text)).collect();
        for case in found.iter_mut().flat_map(|parsed| &mut parsed.cases) {
            let outer_class = case.group.split('$').next().unwrap_or_default();
            case.file = Some(format!("{}.java", outer_class.replace('.', "/")));
        }
        found
    }
}
