use std::fs;
use std::path::Path;

use serde_json::Value;

use super::{Language, Syntax};

pub const JAVASCRIPT: Language = Language {
    extensions: &["js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx"],
    is_compiled: false,
    syntax: Syntax::JavaScript,
    programs: &["npm", "pnpm", "yarn", "bun"],
    manifests: &["package.json"],
    installed_in: Some("node_modules"),
    lock_files: &[
        ("package-lock.json", "npm install"),
        ("pnpm-lock.yaml", "pnpm install"),
        ("yarn.lock", "yarn install"),
        ("bun.lock", "bun install"),
    ],
    rewritten: &["package-lock.json", "pnpm-lock.yaml", "yarn.lock", ".tsbuildinfo"],
    leftovers: &[
        "node_modules",
        ".nyc_output/",
        ".tap/",
        "lcov-report/",
        "**/coverage/tmp/",
        "*.tsbuildinfo",
        ".eslintcache",
        ".turbo/",
    ],
    offline: &[
        ("npm_config_offline", "true"),
        ("COREPACK_ENABLE_NETWORK", "0"),
        ("YARN_ENABLE_NETWORK", "0"),
    ],
    test_paths: &[
        "(^|/) (cypress | __(tests|mocks|snapshots|fixtures)__) /",
        r"(^|/) setupTests\.\w+ $",
        r"[._-]test-d\.\w+ $",
        r"\.snap $",
    ],
    settings_names: &[
        r"(vitest|jest|vite|babel|playwright|karma|ava|node)\.(config|setup|workspace|projects|conf)[\w.-]*",
        r"\.(babelrc|swcrc|mocharc|npmrc|taprc)[\w.]*",
        r"mocha\.opts",
        r"tsconfig[\w.-]*\.json",
    ],
    missing_module: &[
        r"Cannot\ find\ (?:module|package)",
        r"Failed\ to\ (?:resolve\ import|load\ url)",
    ],
    missing_name: &[
        r"an\ export\ named",
        r"Named\ export",
        r"has\ no\ exported\ member(?:\ named)?",
        r"TS2339:\ Property",
        r"Cannot\ find\ name",
    ],
    compile_error: &[r"\bTS\d{4,5}:", r"is\ not\ assignable\ to"],
    build,
};

fn build(folder: &Path) -> Option<String> {
    let text = fs::read_to_string(folder.join("package.json")).ok()?;
    let manifest: Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()?;
    let script = ["build", "compile", "bundle", "prepare", "prepack"]
        .into_iter()
        .find(|script| manifest["scripts"][script].is_string())?;
    let is_in_use = |(lock, _): &&(&str, &str)| folder.ancestors().any(|above| above.join(lock).exists());
    let install = JAVASCRIPT
        .lock_files
        .iter()
        .find(is_in_use)
        .map_or("npm install", |(_, install)| install);
    Some(install.replace("install", &format!("run {script}")))
}
