use std::path::Path;

use super::{Language, Syntax};

pub const RUST: Language = Language {
    extensions: &["rs"],
    is_compiled: true,
    syntax: Syntax::Braces,
    programs: &["cargo"],
    manifests: &["Cargo.toml"],
    installed_in: None,
    lock_files: &[],
    rewritten: &["Cargo.lock"],
    leftovers: &[
        "**/target/debug/",
        "**/target/release/",
        "**/target/doc/",
        "**/target/tmp/",
        "**/target/nextest/",
        "**/target/.rustdoc_fingerprint.json",
        "**/target/CACHEDIR.TAG",
        "**/target/.rustc_info.json",
    ],
    offline: &[("CARGO_NET_OFFLINE", "true"), ("RUSTUP_AUTO_INSTALL", "0")],
    test_paths: &[],
    settings_names: &[r"\.cargo/config(\.toml)?", r"nextest\.toml"],
    missing_module: &[],
    missing_name: &[
        r"cannot\ find\ [a-z,\ ]+",
        r"no\ [a-z,\ ]+\ named",
        r"no\ field",
        r"unresolved\ imports?",
    ],
    compile_error: &[r"error\[E\d+\]", r"error:\ could\ not\ compile"],
    build: |_| None,
};

pub const GO: Language = Language {
    extensions: &["go"],
    is_compiled: true,
    syntax: Syntax::Braces,
    programs: &["go"],
    manifests: &["go.mod"],
    installed_in: None,
    lock_files: &[],
    rewritten: &["go.sum", "go.work.sum"],
    leftovers: &[],
    offline: &[("GOPROXY", "off"), ("GONOPROXY", "none")],
    test_paths: &[r"\.golden $"],
    settings_names: &[],
    missing_module: &[],
    missing_name: &["undefined:", r"has\ no\ field\ or\ method", r"unknown\ field"],
    compile_error: &[r"\.go:\d+:\d+:\ "],
    build: |_| None,
};

pub const JVM: Language = Language {
    extensions: &["java", "kt", "scala", "groovy"],
    is_compiled: true,
    syntax: Syntax::Braces,
    programs: &["mvn"],
    manifests: &["pom.xml", "build.gradle", "build.gradle.kts"],
    installed_in: None,
    lock_files: &[],
    rewritten: &[],
    leftovers: &[
        "**/target/classes/",
        "**/target/test-classes/",
        "**/target/surefire-reports/",
        "**/target/maven-status/",
        ".gradle/",
    ],
    offline: &[],
    test_paths: &[r"[a-z]Tests?\.(java|kt) $"],
    settings_names: &[],
    missing_module: &[],
    missing_name: &[r"symbol:\ +(?:method|class|variable)", r"Unresolved\ reference:?"],
    compile_error: &[r"COMPILATION\ ERROR", r"\.java:\d+:\ error:"],
    build: |_| None,
};

pub const C: Language = Language {
    extensions: &["c", "h", "cc", "cpp", "cxx", "hpp", "hh"],
    is_compiled: true,
    syntax: Syntax::Braces,
    programs: &[],
    manifests: &["CMakeLists.txt", "meson.build"],
    installed_in: None,
    lock_files: &[],
    rewritten: &[],
    leftovers: &[],
    offline: &[],
    test_paths: &[],
    settings_names: &[],
    missing_module: &[],
    missing_name: &[
        r"undefined\ reference\ to",
        r"implicit\ declaration\ of\ function",
        r"undeclared\ (?:identifier|function)",
        r"has\ no\ member\ named",
    ],
    compile_error: &[
        r"\.[ch]\w{0,2}:\d+:\d+:\ (?:fatal\ )?error:",
        r"undefined\ reference\ to",
    ],
    build: build_c,
};

fn build_c(folder: &Path) -> Option<String> {
    folder
        .join("CMakeLists.txt")
        .exists()
        .then(|| "sh -c 'cmake -S . -B build && cmake --build build'".into())
}
