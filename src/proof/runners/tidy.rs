//! Takes out of a runner's text what differs between the sides, or is ours.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use crate::proof::pattern;
use crate::scratch::{OWN_FOLDER, Scratch};

/// In XML, pytest spells the escape character `#x1B`.
static COLOUR: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\x1b|#x1B)(\[[0-9;]*[mK]|\(B)"));

pub fn without_colour(text: &str) -> Cow<'_, str> {
    COLOUR.replace_all(text, "")
}

pub fn tidy(text: &str, scratch: &Scratch) -> String {
    let plain = without_folder(&without_colour(text), &scratch.tree.to_string_lossy());
    let plain = plain.replace(&*scratch.root.to_string_lossy(), "..");
    let is_our_frame = |line: &&str| {
        let is_frame = ["at ", "File \"", "❯ "]
            .iter()
            .any(|start| line.trim_start().starts_with(start));
        is_frame && line.contains(OWN_FOLDER) && !line.contains("site-packages")
    };
    plain.split_inclusive('\n').filter(|line| !is_our_frame(line)).collect()
}

/// On Windows, vitest and file URLs spell a folder with slashes.
fn without_folder(text: &str, folder: &str) -> String {
    let slashed = folder.replace('\\', "/");
    let url = format!("file:///{}/", slashed.trim_start_matches('/'));
    let text = [url, format!("{slashed}/"), format!("{folder}\\")]
        .iter()
        .fold(text.to_owned(), |text, within| text.replace(within, ""));
    text.replace(folder, ".").replace(&slashed, ".")
}

#[test]
fn a_folder_is_taken_out_however_it_is_spelled() {
    assert_eq!(without_folder("/w/t/a.js file:///w/t/b.js /w/t", "/w/t"), "a.js b.js .");
    assert_eq!(
        without_folder(r"C:\w\a.js C:/w/b.js file:///C:/w/c.js C:\w", r"C:\w"),
        "a.js b.js c.js ."
    );
}
