//! JUnit XML, from pytest or any other runner.

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::Parsed;
use crate::ecosystem::is_javascript;
use crate::proof::cases::{Case, Status};

pub fn read(runner: &'static str, text: &str) -> Parsed {
    match cases(text.trim_start_matches('\u{feff}')) {
        Some(cases) => Parsed::of(runner, cases),
        None => Parsed {
            gap: Some("the JUnit file is cut short, too large or not XML".into()),
            ..Parsed::of(runner, Vec::new())
        },
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let value = tag
        .try_get_attribute(name)
        .ok()??
        .normalized_value(XmlVersion::Implicit1_0)
        .ok()?
        .into_owned();
    Some(value).filter(|value| !value.is_empty())
}

fn cases(text: &str) -> Option<Vec<Case>> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut cases = Vec::new();
    let mut suites: Vec<String> = Vec::new();
    let mut open: Option<Case> = None;
    let (mut depth, mut has_root, mut is_in_failure) = (0_usize, false, false);
    loop {
        let said = match reader.read_event().ok()? {
            Event::Start(tag) => {
                (depth, has_root) = (depth + 1, true);
                match (tag.local_name().into_inner(), &mut open) {
                    ("testsuite", _) => suites.push(attribute(&tag, "name").unwrap_or_default()),
                    ("testcase", _) => open = start_case(&tag, &suites),
                    // PHPUnit lists a test that passed with no assertion as an error.
                    ("error", _) if attribute(&tag, "type").is_some_and(|kind| kind.contains("Risky")) => {}
                    (kind @ ("failure" | "error"), Some(case)) => {
                        is_in_failure = true;
                        let message = attribute(&tag, "message").unwrap_or_default();
                        // Most runners call any exception an error; pytest keeps the word for collection and fixtures.
                        let is_outside_test = message == "collection failure" || message.starts_with("failed on ");
                        if case.status != Status::Error {
                            case.status = if kind == "error" && is_outside_test {
                                Status::Error
                            } else {
                                Status::Failed
                            };
                        }
                        case.message += &(message + "\n");
                    }
                    ("skipped", Some(case)) if !case.status.is_bad() => case.status = Status::Skipped,
                    ("flakyFailure" | "flakyError", Some(case)) if case.status == Status::Passed => {
                        case.status = Status::Flaky
                    }
                    _ => {}
                }
                continue;
            }
            Event::End(tag) => {
                (depth, is_in_failure) = (depth.checked_sub(1)?, false);
                match tag.local_name().into_inner() {
                    "testsuite" => drop(suites.pop()),
                    "testcase" => cases.extend(open.take().and_then(unless_whole_file)),
                    _ => {}
                }
                continue;
            }
            Event::Text(text) => text.into_inner().into_owned(),
            Event::CData(text) => text.into_inner().into_owned(),
            Event::GeneralRef(name) => unescape(&format!("&{};", name.into_inner()))
                .unwrap_or_default()
                .into_owned(),
            Event::Eof => return (has_root && depth == 0).then_some(cases),
            _ => continue,
        };
        if let Some(case) = open.as_mut().filter(|_| is_in_failure) {
            case.message += &said;
        }
    }
}

/// node:test reports an empty file, an early exit and an import error as one test named after the file.
fn unless_whole_file(case: Case) -> Option<Case> {
    if case.group != "test" || !is_javascript(&case.titles[0]) {
        return Some(case);
    }
    let file = case.titles[0].clone();
    let whole = Case {
        group: file.clone(),
        titles: Vec::new(),
        file: Some(file),
        status: Status::Error,
        ..case
    };
    case.status.is_bad().then_some(whole)
}

/// pytest leaves a nameless case for a test that exits the process.
fn start_case(tag: &BytesStart, suites: &[String]) -> Option<Case> {
    let was_left_out = matches!(
        attribute(tag, "status").as_deref(),
        Some("notrun" | "skipped" | "disabled")
    );
    let group = attribute(tag, "classname").or_else(|| suites.last().cloned());
    let status = if was_left_out { Status::Skipped } else { Status::Passed };
    Some(Case {
        file: attribute(tag, "file"),
        place: attribute(tag, "line").and_then(|line| line.parse().ok()).unwrap_or(0),
        ..Case::new(group.unwrap_or_default(), vec![attribute(tag, "name")?], status)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const REPORT: &str = r#"<?xml version="1.0"?><testsuites><testsuite name="s">
        <testcase name="a &amp; b"><system-out>failure</system-out></testcase>
        <testcase classname="C" name="b"><error message="NPE">1 &lt; 2<![CDATA[<at>]]></error></testcase>
        <testcase name="c"><skipped/></testcase><testcase name="d"><flakyFailure/></testcase>
        <testcase name="e" status="notrun"/></testsuite></testsuites>"#;

    #[test]
    fn each_outcome_is_read_with_or_without_a_bom_and_crlf() {
        for text in [REPORT.to_owned(), format!("\u{feff}{}", REPORT.replace('\n', "\r\n"))] {
            let cases = read("junit", &text).cases;
            let statuses: Vec<_> = cases.iter().map(|case| case.status).collect();
            assert_eq!(
                statuses,
                [
                    Status::Passed,
                    Status::Failed,
                    Status::Skipped,
                    Status::Flaky,
                    Status::Skipped
                ]
            );
            assert_eq!(
                [&cases[0].group, &cases[0].titles[0], &cases[1].message],
                ["s", "a & b", "NPE\n1 < 2<at>"]
            );
        }
    }

    #[test]
    fn a_report_cut_anywhere_is_a_gap() {
        assert!((0..REPORT.len()).all(|end| read("junit", &REPORT[..end]).gap.is_some()));
    }
}
