//! Sorts the files whose names say too little by who names them: expected output and mocks go with the test.

use std::sync::LazyLock;

use regex::Regex;

use super::conventions::{file_name, is_test};
use super::inline::Parts;
use super::{Changed, Hints, MOST_TEXT_BYTES, Role};
use crate::ecosystem;
use crate::error::Result;
use crate::git::{Entry, Objects};
use crate::proof::pattern;

/// How far after a folder's name the extension of a path that is put together may stand.
const PATH_EXPRESSION_BYTES: usize = 60;

static ABOUT_THE_PROJECT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix-u) (^|/) (readme|changelog|changes|history|news|licen[sc]e|authors|contribut\w+|security) ([._-][\w.-]+)? $",
    )
});
static PROSE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?ix-u) \.(md|mdx|markdown|rst|adoc) $"));
static DOCS_FOLDER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?ix-u) (^|/) (docs?|\.changeset|changelog\.d|newsfragments) /"));
static EXPECTATION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?ix-u) (^|[/_.-]) (expected|golden|goldens|snapshots?|baselines?|approved) ([/_.-]|$)")
});
static STAND_IN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x-u) (^|[/_.-]) (?i: mock|stub|fake|fixture|dummy|factorie|(sample|seed|example|input)[-_]?data|test[-_]?(util|helper|case|kit)) s? ([/_.A-Z-]|$) | [a-z] (Mock|Stub|Fake|Fixture) s? \. | (^|/) (testing|cases|samples) /",
    )
});
/// Code that is not shipped, such as the script that writes the expected output anew.
static TOOLING: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?x-u) ^ (scripts|tools|bench|benches|benchmarks?|examples?|docs?|\.github) /"));

static SOURCE_FOLDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[^/]*$|(^|/)(src|lib|app|bin)/"));
static READING: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i-u)read|open\(|include_(str|bytes)|snapshot"));

pub fn is_documentation(name: &str) -> bool {
    let is_plain = PROSE.is_match(name) || name.ends_with(".txt") || !file_name(name).contains('.');
    (is_plain && ABOUT_THE_PROJECT.is_match(name)) || (PROSE.is_match(name) && DOCS_FOLDER.is_match(name))
}

/// An unchanged or changed file of the checkout, cut into what is the product and what is a test.
struct Reader {
    name: String,
    product: String,
    tests: String,
}

pub fn refine_roles(files: &mut [Changed], hints: &Hints, objects: &Objects, tree: &str) -> Result<()> {
    let read_as_data = read_as_data(files, hints, objects, tree)?;
    let is_open = |file: &Changed| match file.role {
        Role::Fix if file.change.new.as_ref().is_some_and(Entry::is_submodule) => false,
        Role::Fix => !is_code(&file.name) || is_test_like(&file.name) || read_as_data.contains(&file.name),
        role => role == Role::Test && file.change.old.is_some(),
    };
    let open = files.iter().filter(|file| is_open(file));
    let mut words: Vec<_> = open
        .flat_map(|file| [stem(&file.name), folder(&file.name)])
        .filter(|word| !word.is_empty() && !word.contains('\n'))
        .map(str::to_owned)
        .collect();
    words.sort();
    words.dedup();
    if words.is_empty() {
        return Ok(());
    }
    let readers = readers_of(&words, hints, objects, tree)?;
    for file in files.iter_mut().filter(|file| is_open(file)) {
        let others: Vec<_> = readers.iter().filter(|reader| reader.name != file.name).collect();
        if file.role == Role::Test {
            file.is_imported = others.iter().any(|reader| uses_test_file(&reader.tests, &file.name));
        } else if is_code(&file.name) {
            file.role = role_of_stand_in(&file.name, &others);
        } else {
            file.role = role_of_data(file, &others);
        }
    }
    Ok(())
}

/// The changed code outside the usual source folders that a test opens as a file, such as expected CSS or SQL.
fn read_as_data(files: &[Changed], hints: &Hints, objects: &Objects, tree: &str) -> Result<Vec<String>> {
    let is_candidate = |file: &&Changed| {
        file.role == Role::Fix
            && is_code(&file.name)
            && !SOURCE_FOLDER.is_match(&file.name)
            && !file.name.contains('\n')
    };
    let mut names: Vec<_> = files
        .iter()
        .filter(is_candidate)
        .map(|file| file.name.clone())
        .collect();
    if !names.is_empty() {
        let words: Vec<_> = names.iter().map(|name| file_name(name).to_owned()).collect();
        let readers = readers_of(&words, hints, objects, tree)?;
        let reading: Vec<_> = readers
            .iter()
            .flat_map(|reader| reader.tests.lines())
            .filter(|line| READING.is_match(line))
            .collect();
        names.retain(|name| reading.iter().any(|line| names_path(line, file_name(name))));
    }
    Ok(names)
}

fn readers_of(words: &[String], hints: &Hints, objects: &Objects, tree: &str) -> Result<Vec<Reader>> {
    let mut names = objects.files_holding(tree, words)?;
    names.retain(|name| {
        is_code(name)
            || ecosystem::is_manifest(file_name(name))
            || !file_name(name).contains('.')
            || name.ends_with(".html")
    });
    let texts = objects.blobs(
        &names.iter().map(|name| format!("{tree}:{name}")).collect::<Vec<_>>(),
        MOST_TEXT_BYTES / 8,
    )?;
    let reader = |(name, text): (String, Vec<u8>)| {
        let text = String::from_utf8_lossy(&text).into_owned();
        let local = name
            .strip_prefix(hints.cwd)
            .map_or(&*name, |rest| rest.trim_start_matches('/'));
        let (product, tests) = if is_test(local, &text) || is_test_like(local) || hints.runs(&name) {
            (String::new(), text)
        } else if TOOLING.is_match(local) || is_documentation(local) {
            Default::default()
        } else {
            let parts = Parts::of(&name, &text);
            let code = parts.as_ref().map_or(text.clone(), Parts::code);
            // A comment that mentions a file does not read it.
            let code = ecosystem::language_of(&name).map_or(code.clone(), |language| language.syntax.code_of(&code));
            (code, parts.map(|parts| parts.test_text()).unwrap_or_default())
        };
        Reader { name, product, tests }
    };
    Ok(names.into_iter().zip(texts).map(reader).collect())
}

/// Code is the product unless it looks like a stand-in, since a library too is named only by its tests.
fn role_of_stand_in(name: &str, readers: &[&Reader]) -> Role {
    let is_index = ["index", "mod", "__init__"].contains(&stem(name)) || name.ends_with(".go");
    let module = if is_index && is_test_like(&format!("{}/", folder(name))) {
        folder(name)
    } else {
        stem(name)
    };
    let is_shipped = readers
        .iter()
        .any(|reader| imports(&reader.product, module) || names_path(&reader.product, file_name(name)));
    let has_own_test = readers.iter().any(|reader| {
        let tested = stem(&reader.name)
            .trim_start_matches("test_")
            .trim_end_matches("_test")
            .trim_end_matches(".test")
            .trim_end_matches(".spec");
        is_test(&reader.name, "")
            && tested == stem(name)
            && (ecosystem::is_compiled(name) || loads(&reader.tests, stem(name)))
    });
    // The files of one package in Go or Java use each other with no import.
    let is_in_package = ecosystem::is_compiled(name)
        && !STAND_IN.is_match(name)
        && readers
            .iter()
            .any(|reader| folder(&reader.name) == folder(name) && !reader.product.is_empty());
    let is_loaded = !is_test_like(name) && readers.iter().any(|reader| loads(&reader.tests, stem(name)));
    if is_shipped || has_own_test || is_in_package || is_loaded {
        Role::Fix
    } else {
        Role::Test
    }
}

fn role_of_data(file: &Changed, readers: &[&Reader]) -> Role {
    let name = file.name.as_str();
    let names_file =
        |text: &str| names_path(text, file_name(name)) || (name.ends_with(".json") && imports(text, stem(name)));
    let names_folder = |text: &str| names_path(text, folder(name));
    let is_code = |reader: &&&Reader| is_code(&reader.name);
    let by_product = |names: &dyn Fn(&str) -> bool| readers.iter().any(|reader| names(&reader.product));
    let by_tests = |names: &dyn Fn(&str) -> bool| readers.iter().any(|reader| names(&reader.tests));
    if is_documentation(name) {
        let is_read = readers.iter().filter(is_code).any(|reader| names_file(&reader.product));
        return if is_read && !ABOUT_THE_PROJECT.is_match(name) {
            Role::Fix
        } else {
            Role::Inert
        };
    }
    // Tools read these, and a program without an extension is run by its tests.
    let is_tools = ecosystem::is_manifest(file_name(name))
        || file_name(name).starts_with('.')
        || name.ends_with(".lock")
        || name.ends_with(".sum");
    let is_executable =
        file.new.starts_with("#!") || file.change.new.as_ref().is_some_and(|entry| entry.mode == "100755");
    // As in `rates/${country}.json`. The folder's name alone may be any word, such as `data`.
    let extension = &file_name(name)[stem(name).len()..];
    let picks_from_folder = |text: &str| {
        let is_pick = |(at, _): (usize, &str)| {
            let rest = &text[at..];
            rest[..rest.floor_char_boundary(PATH_EXPRESSION_BYTES)].contains(extension)
        };
        names_folder(text) && !extension.is_empty() && text.match_indices(folder(name)).any(is_pick)
    };
    let may_be_shipped = !EXPECTATION.is_match(name);
    if is_tools || is_executable || by_product(&names_file) || (may_be_shipped && by_product(&picks_from_folder)) {
        Role::Fix
    } else if by_tests(&names_file) {
        Role::Test
    } else if may_be_shipped && by_product(&names_folder) {
        Role::Fix
    } else if by_tests(&names_folder) || is_test_like(name) {
        Role::Test
    } else {
        Role::Fix
    }
}

fn uses_test_file(tests: &str, name: &str) -> bool {
    let module = stem(name);
    if name.ends_with(".rs") {
        // `use calc::add` means the product's module, not `tests/add.rs`.
        tests.contains(&format!("mod {module};")) || names_path(tests, file_name(name))
    } else if ecosystem::is_compiled(name) {
        // The classes of one package need no import.
        tests
            .split(|character| !is_word_part(character))
            .any(|word| word == module)
    } else {
        imports(tests, module)
    }
}

/// Whether a test imports the module, as opposed to reading its file.
fn loads(tests: &str, module: &str) -> bool {
    tests
        .lines()
        .any(|line| !READING.is_match(line) && imports(line, module))
}

fn is_code(name: &str) -> bool {
    ecosystem::language_of(name).is_some()
}

fn is_test_like(name: &str) -> bool {
    STAND_IN.is_match(name) || EXPECTATION.is_match(name)
}

fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The name of the innermost folder, unless nearly every import names it.
fn folder(path: &str) -> &str {
    let name = path.rsplit('/').nth(1).unwrap_or_default();
    if ["src", "lib", "app"].contains(&name) {
        ""
    } else {
        name
    }
}

/// Whether `name` stands in the text as a whole part of a path, in quotes or beside a slash.
fn names_path(text: &str, name: &str) -> bool {
    let is_edge = |character: char| "'\"`/\\".contains(character);
    let is_whole = |(at, _): (usize, &str)| {
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        let may_stand_bare = name.contains('.') || after.starts_with('/');
        let is_bare =
            !before.ends_with(is_word_part) && !after.starts_with(is_word_part) && !before.ends_with(['.', '-']);
        (before.ends_with(is_edge) && after.starts_with(is_edge)) || (may_stand_bare && is_bare)
    };
    !name.is_empty() && text.match_indices(name).any(is_whole)
}

fn is_word_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Whether the name ends a path in quotes, or stands in an import of a language that has no quotes there.
fn imports(text: &str, module: &str) -> bool {
    let is_import = |(at, _): (usize, &str)| {
        let (before, after) = (&text[..at], &text[at + module.len()..]);
        if before.ends_with(is_word_part) || after.starts_with(is_word_part) {
            return false;
        }
        let statement = before
            .rsplit(['\n', ';', '}'])
            .next()
            .unwrap_or_default()
            .trim_start()
            .trim_start_matches("pub ");
        let is_declared = ["import ", "from ", "from.", "use ", "mod ", "#include"]
            .iter()
            .any(|word| statement.starts_with(word));
        (is_declared && !statement.contains(['\'', '{']))
            || (before.ends_with('/') && after.starts_with(['\'', '"', '`', '.', '/']))
    };
    !module.is_empty() && text.match_indices(module).any(is_import)
}
