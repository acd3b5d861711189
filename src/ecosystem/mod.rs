//! What is known of each language's tools.

/// Each lock file, and the command that installs what it lists.
const LOCK_FILES: [(&str, &str); 10] = [
    ("package-lock.json", "npm install"),
    ("pnpm-lock.yaml", "pnpm install"),
    ("yarn.lock", "yarn install"),
    ("bun.lock", "bun install"),
    ("uv.lock", "uv sync"),
    ("poetry.lock", "poetry install"),
    ("Pipfile.lock", "pipenv sync"),
    ("requirements.txt", "pip install -r requirements.txt"),
    ("Gemfile.lock", "bundle install"),
    ("composer.lock", "composer install"),
];

pub fn install_command(file_name: &[u8]) -> Option<&'static str> {
    LOCK_FILES
        .iter()
        .find(|(name, _)| name.as_bytes() == file_name)
        .map(|(_, install)| *install)
}

/// The file without which `program` would look for a project in the folders above.
pub fn manifest_of(program: &str) -> Option<&'static str> {
    match program {
        "npm" | "pnpm" | "yarn" | "bun" => Some("package.json"),
        "cargo" => Some("Cargo.toml"),
        "go" => Some("go.mod"),
        "mvn" => Some("pom.xml"),
        _ => None,
    }
}
