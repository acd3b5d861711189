//! The Test Anything Protocol: tape, node-tap, bats, Perl and others.
//!
//! Where assertions stand under a heading or in a subtest, that is the test. Their own names repeat, and change when they fail.

use super::launch::Launch;
use super::{Ending, Parsed, Runner};
use crate::error::Result;
use crate::proof::cases::{Case, Status};

#[derive(Default)]
pub struct Tap {
    cases: Vec<Case>,
    /// A version line or a plan has been seen. Without one, `ok` may be any program's word.
    is_tap: bool,
    document: Document,
    /// The open subtests, each with the indentation of its assertions and the number of cases before it.
    subtests: Vec<(String, usize, usize)>,
    /// The case that the next assertion at this place joins.
    open: Option<usize>,
    /// The case that diagnostics go to.
    quoting: Option<usize>,
    /// The indentation of the YAML block that is open.
    yaml: Option<usize>,
}

#[derive(Default)]
struct Document {
    is_open: bool,
    planned: Option<usize>,
    results: usize,
    /// tape starts each test with a comment.
    heading: Option<String>,
    /// What was printed since the last result, which tells of a crash.
    other_lines: String,
}

pub fn read(text: &str) -> Parsed {
    let mut tap = Tap::default();
    for line in text.lines() {
        if tap.is_full() {
            let mut parsed = tap.end();
            parsed.give_up();
            return parsed;
        }
        tap.read_line(&super::tidy::without_colour(line));
    }
    tap.end()
}

impl Runner for Tap {
    fn prepare(&mut self, launch: &mut Launch) -> Result<()> {
        launch.add_hook("tape.hook.cjs", include_str!("hooks/tape.hook.cjs"))
    }

    fn read_line(&mut self, line: &str) {
        let text = line.trim_start();
        let indentation = line.len() - text.len();
        if let Some(level) = self.yaml.filter(|&level| indentation >= level || text.is_empty()) {
            if text == "..." && indentation == level {
                (self.yaml, self.quoting) = (None, None);
            } else {
                self.quote(line.get(level..).unwrap_or_default());
            }
            return;
        }
        self.yaml = None;
        if line.starts_with("TAP version ") {
            self.close_document();
            (self.is_tap, self.document.is_open) = (true, true);
        } else if let Some((has_passed, rest)) = result_in(text).filter(|_| indentation == 0 || self.is_tap) {
            self.read_result(has_passed, rest, indentation);
        } else if let Some(planned) = plan_in(line) {
            if self.document.planned.is_some() {
                self.close_document();
            }
            (self.is_tap, self.document.is_open, self.document.planned) = (true, true, Some(planned));
        } else if let Some(name) = text.strip_prefix("# Subtest: ") {
            self.subtests.retain(|(_, level, _)| *level <= indentation);
            self.subtests.push((name.to_owned(), indentation + 4, self.cases.len()));
            (self.open, self.quoting) = (None, None);
        } else if text == "---" && indentation > 0 && self.document.is_open {
            self.yaml = Some(indentation);
        } else if let Some(comment) = text.strip_prefix('#') {
            self.read_comment(comment.trim());
        } else if self.document.is_open {
            crate::proof::cases::append_line(&mut self.document.other_lines, line);
        }
    }

    fn tests_held(&self) -> usize {
        self.cases.len() + self.subtests.len()
    }

    fn finish(&mut self, ending: &Ending) -> Vec<Parsed> {
        let mut found: Vec<_> = ending.reports("tap").iter().map(|text| read(text)).collect();
        if found.is_empty() && self.is_tap {
            found.push(self.end());
        }
        found
    }
}

impl Tap {
    fn quote(&mut self, line: &str) {
        if let Some(at) = self.quoting {
            self.cases[at].add_line(line);
        }
    }

    fn read_comment(&mut self, comment: &str) {
        let Document {
            is_open,
            planned,
            results,
            heading,
            ..
        } = &self.document;
        let has_headings = heading.is_some() || *results == 0;
        if *is_open && planned.is_none() && has_headings && self.subtests.is_empty() {
            (self.document.heading, self.open) = (Some(comment.to_owned()), None);
        } else {
            self.quote(comment);
        }
    }

    fn read_result(&mut self, has_passed: bool, rest: &str, indentation: usize) {
        let (name, directive) = rest
            .split_once("# ")
            .filter(|(name, _)| !name.ends_with('\\'))
            .unwrap_or((rest, ""));
        let is_skipped = ["skip", "todo"]
            .iter()
            .any(|word| directive.to_lowercase().starts_with(word));
        let name = if is_skipped || directive.starts_with("time=") {
            name.trim()
        } else {
            rest
        };
        let status = match (is_skipped, has_passed) {
            (true, _) => Status::Skipped,
            (false, true) => Status::Passed,
            (false, false) => Status::Failed,
        };
        if indentation == 0 {
            if self
                .document
                .planned
                .is_some_and(|planned| self.document.results >= planned)
            {
                self.close_document();
            }
            self.document.is_open = true;
            self.document.results += 1;
        }
        self.document.other_lines.clear();

        let closed = self.subtests.iter().position(|(_, level, _)| *level > indentation);
        let mut titles: Vec<_> = self.subtests.iter().map(|(name, ..)| name.clone()).collect();
        if let Some(at) = closed {
            let inner = &self.cases[self.subtests[at].2..];
            let is_explained =
                !inner.is_empty() && (status != Status::Failed || inner.iter().any(|case| case.status.is_bad()));
            self.subtests.truncate(at);
            titles.truncate(at + 1);
            (self.open, self.quoting) = (None, None);
            if is_explained {
                return;
            }
        }
        titles.extend(self.document.heading.clone());
        let is_grouped = !titles.is_empty() && closed.is_none();
        if titles.is_empty() {
            titles = name.split(" › ").map(str::to_owned).collect();
        }
        for title in &mut titles {
            *title = title.replace("\\#", "#").replace("\\\\", "\\");
        }
        let at = self.open.unwrap_or_else(|| {
            self.cases.push(Case {
                place: self.cases.len(),
                ..Case::new("", titles, status)
            });
            self.cases.len() - 1
        });
        self.open = is_grouped.then_some(at);
        let case = &mut self.cases[at];
        if status == Status::Failed || case.status == Status::Skipped {
            case.status = status;
        }
        self.quoting = (status == Status::Failed).then_some(at);
        self.quote(name);
    }

    /// A producer that throws ends before its plan is met, in the test that was open.
    fn close_document(&mut self) {
        let Document {
            is_open,
            planned,
            results,
            heading,
            other_lines,
        } = std::mem::take(&mut self.document);
        if is_open && planned != Some(results) && self.is_tap {
            match (self.open, heading) {
                (Some(at), _) => {
                    self.cases[at].status = Status::Failed;
                    self.cases[at].message += &other_lines;
                }
                (None, Some(heading)) => self.cases.push(Case {
                    message: other_lines,
                    place: self.cases.len(),
                    ..Case::new("", vec![heading], Status::Failed)
                }),
                (None, None) => self.cases.push(Case::error("the plan of the tests", other_lines)),
            }
        }
        self.subtests.clear();
        (self.open, self.quoting) = (None, None);
    }

    fn end(&mut self) -> Parsed {
        self.close_document();
        Parsed {
            may_be_echo: true,
            ..Parsed::of("tap", std::mem::take(&mut self.cases))
        }
    }
}

/// Whether it passed, and what follows its number.
fn result_in(text: &str) -> Option<(bool, &str)> {
    let rest = text.strip_prefix("not ").unwrap_or(text).strip_prefix("ok")?;
    // Go prints `ok  \tPACKAGE`.
    if !rest.is_empty() && (!rest.starts_with(' ') || rest.starts_with("  ")) {
        return None;
    }
    let rest = rest
        .trim_start()
        .trim_start_matches(|digit: char| digit.is_ascii_digit())
        .trim_start();
    Some((text.starts_with("ok"), rest.strip_prefix("- ").unwrap_or(rest)))
}

fn plan_in(line: &str) -> Option<usize> {
    line.strip_prefix("1..")?.split([' ', '#']).next()?.parse().ok()
}

#[test]
fn each_dialect_gives_its_tests() {
    let dialects = [
        (
            "1..3\r\nok 1 a\r\nnot ok 2 b\r\n# why\r\nok 3 c # skip\r\n",
            "a Passed, b Failed, c Skipped",
        ),
        (
            "TAP version 13\n# a\nok 1 same\nnot ok 2 same\n  ---\n  ok: 1\n  ...\n# b\nok 3 same\n\n1..3\n# tests 3",
            "a Failed, b Passed",
        ),
        ("TAP version 13\n# a\nok 1 same\n# b\nError: boom", "a Passed, b Failed"),
        (
            "TAP version 14\n1..1\n# Subtest: f\n    # Subtest: a\n        not ok 1 - x\n        1..1\n    not ok 1 - a\n    1..1\nnot ok 1 - f # time=1ms",
            "f/a Failed",
        ),
        ("1..1\nok 1 - fixes \\#1 in \\\\d", "fixes #1 in \\d Passed"),
        ("1..2\nok 1 - a", "a Passed,  Error"),
    ];
    for (text, expected) in dialects {
        let cases = read(text).cases;
        let found: Vec<_> = cases
            .iter()
            .map(|case| format!("{} {:?}", case.titles.join("/"), case.status))
            .collect();
        assert_eq!(found.join(", "), expected);
    }
}

#[test]
fn endless_results_are_let_go() {
    let parsed = read(&format!("TAP version 13\n{}", "ok\n".repeat(super::MOST_TESTS + 2)));
    assert_eq!(
        (parsed.cases.len(), parsed.gap.unwrap()),
        (0, "tap reported more than 500000 tests".into())
    );
}
