//! Maven, through the reports of Surefire and Failsafe.

use super::launch::{Amendment, Launch};
use super::{Ending, Parsed, Runner, junit};
use crate::error::Result;
use crate::proof::selection::Selection;

pub struct Maven;

impl Runner for Maven {
    fn prepare(&mut self, launch: &mut Launch) -> Result<()> {
        let mut add = vec!["--fail-at-end".to_owned()];
        if !launch.is_online {
            add.push("--offline".into());
        }
        if let Some(classes) = launch.selection_for("maven").and_then(class_patterns)
            && !launch.mentions(&["-Dtest"])
        {
            // Most modules hold none of them.
            let allowances = ["-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false"];
            add.push(format!("-Dtest={classes}"));
            add.extend(allowances.map(str::to_owned));
        }
        launch.amend(&Amendment {
            program: "mvn",
            drop: &["-ff", "--fail-fast"],
            add: &add,
            ..Amendment::default()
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
            case.file = Some(format!("{}.java", outer_class(&case.group).replace('.', "/")));
        }
        found
    }
}

fn outer_class(class: &str) -> &str {
    class.split('$').next().unwrap_or_default()
}

/// Each with the classes nested in it. `None` if one is Failsafe's, which Surefire would then run too.
fn class_patterns(selection: &Selection) -> Option<String> {
    let pattern = |class| {
        let class = outer_class(class);
        let name = class.rsplit('.').next()?;
        let is_failsafes = name.starts_with("IT") || name.ends_with("IT") || name.ends_with("ITCase");
        (!is_failsafes).then(|| format!("{0},{0}$*", class.replace('.', "/")))
    };
    let patterns: Option<Vec<_>> = selection.groups_of("maven").into_iter().map(pattern).collect();
    Some(patterns?.join(","))
}
