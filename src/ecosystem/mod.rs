//! What is known of each language's tools. A language is one [`Language`], so no list can forget it.

mod code;
mod compiled;
mod javascript;
mod python;
mod scripts;

use std::path::Path;

use regex::Regex;

pub use self::code::Syntax;

/// Patterns are regular expressions in which spaces do not count, and `\w` is ASCII.
pub struct Language {
    pub extensions: &'static [&'static str],
    /// A compiler takes the code under test as arguments, so a command that names such a file says nothing about it.
    pub is_compiled: bool,
    pub syntax: Syntax,
    /// The programs that look for one of `manifests` in the folders above, and those files.
    pub programs: &'static [&'static str],
    pub manifests: &'static [&'static str],
    /// Where its packages are installed, beside a manifest.
    pub installed_in: Option<&'static str>,
    /// Each lock file whose packages have to be installed, and the command that does it.
    pub lock_files: &'static [(&'static str, &'static str)],
    /// Endings of files that its tools rewrite as they run.
    pub rewritten: &'static [&'static str],
    /// Ignore patterns for what its tools leave behind.
    pub leftovers: &'static [&'static str],
    /// Variables that keep its package managers offline.
    pub offline: &'static [(&'static str, &'static str)],
    /// Patterns for the path of a test, and for the name of a runner's settings.
    pub test_paths: &'static [&'static str],
    pub settings_names: &'static [&'static str],
    /// Patterns for the words that come just before a module that was not found, and before a name that was not.
    pub missing_module: &'static [&'static str],
    pub missing_name: &'static [&'static str],
    pub compile_error: &'static [&'static str],
    /// The command that builds the project in this folder, if it is one of this language and needs building.
    pub build: fn(&Path) -> Option<String>,
}

pub const LANGUAGES: [&Language; 10] = [
    &javascript::JAVASCRIPT,
    &python::PYTHON,
    &compiled::RUST,
    &compiled::GO,
    &compiled::JVM,
    &compiled::C,
    &scripts::PHP,
    &scripts::RUBY,
    &scripts::SHELL,
    &scripts::OTHER,
];

pub fn language_of(path: &str) -> Option<&'static Language> {
    let (_, extension) = path.rsplit_once('.')?;
    LANGUAGES
        .into_iter()
        .find(|language| language.extensions.contains(&extension))
}

/// One list of every language, joined.
pub fn all<T: 'static>(list: fn(&Language) -> &'static [T]) -> impl Iterator<Item = &'static T> {
    LANGUAGES.into_iter().flat_map(list)
}

/// `template`, with each language's patterns as alternatives in place of `{}`.
pub fn pattern(template: &str, list: fn(&Language) -> &'static [&'static str]) -> Regex {
    let alternatives: Vec<_> = all(list).copied().collect();
    let source = template.replace("{}", &format!("(?:{})", alternatives.join("|")));
    Regex::new(&format!("(?x-u){source}")).expect("the patterns are valid")
}

pub fn is_javascript(path: &str) -> bool {
    language_of(path).is_some_and(|language| language.extensions == javascript::JAVASCRIPT.extensions)
}

pub fn is_compiled(path: &str) -> bool {
    language_of(path).is_some_and(|language| language.is_compiled)
}

pub fn is_manifest(file_name: &str) -> bool {
    all(|language| language.manifests).any(|name| *name == file_name)
}

pub fn install_command(file_name: &[u8]) -> Option<&'static str> {
    let found = all(|language| language.lock_files).find(|(name, _)| name.as_bytes() == file_name);
    found.map(|(_, install)| *install)
}

/// The file without which `program` would look for a project in the folders above.
pub fn manifest_of(program: &str) -> Option<&'static str> {
    let language = LANGUAGES
        .into_iter()
        .find(|language| language.programs.contains(&program))?;
    language.manifests.first().copied()
}

pub fn build_command(folder: &Path) -> Option<String> {
    LANGUAGES.into_iter().find_map(|language| (language.build)(folder))
}
