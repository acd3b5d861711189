use std::fs;
use std::path::Path;

use serde_json::Value;

const PACKAGE_MANAGERS: [&str; 4] = ["npm", "pnpm", "yarn", "bun"];

/// The words of a command, and of the scripts in `folder`'s `package.json` that it runs. A guide, not a shell's reading.
pub fn words(argv: &[String], folder: &Path) -> Vec<String> {
    let split = |line: &str| -> Vec<String> {
        let words = line.split(|character: char| character.is_whitespace() || "\"'=;&|()".contains(character));
        words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
    };
    let mut words: Vec<_> = argv.iter().flat_map(|arg| split(arg)).collect();
    // A path may hold any of those separators.
    words.extend(argv.iter().filter(|arg| split(arg).len() > 1).cloned());
    if !words.iter().any(|word| PACKAGE_MANAGERS.contains(&word.as_str()) || word == "--run") {
        return words;
    }
    let manifest = folder.ancestors().find_map(|folder| fs::read_to_string(folder.join("package.json")).ok());
    let mut manifest: Value =
        serde_json::from_str(manifest.unwrap_or_default().trim_start_matches('\u{feff}')).unwrap_or_default();
    let Some(scripts) = manifest.get_mut("scripts").and_then(Value::as_object_mut) else { return words };
    let mut at = 0;
    while let Some(word) = words.get(at) {
        let name = if word == "t" { "test" } else { word };
        // Taking each script out ends a cycle of them.
        let found = ["pre", "", "post"].map(|prefix| scripts.remove(&format!("{prefix}{name}")));
        words.extend(found.iter().flatten().filter_map(Value::as_str).flat_map(split));
        at += 1;
    }
    words
}
