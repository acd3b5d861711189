use std::fs;
use std::path::Path;

use super::{Language, Syntax};

pub const PYTHON: Language = Language {
    extensions: &["py", "pyi", "pyx"],
    is_compiled: false,
    syntax: Syntax::Python,
    programs: &[],
    manifests: &["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile"],
    installed_in: None,
    lock_files: &[
        ("uv.lock", "uv sync"),
        ("poetry.lock", "poetry install"),
        ("Pipfile.lock", "pipenv sync"),
        ("requirements.txt", "pip install -r requirements.txt"),
    ],
    rewritten: &["uv.lock", ".pyc", ".coverage"],
    leftovers: &[
        ".venv",
        "venv/",
        ".tox/",
        ".nox/",
        "__pycache__/",
        "*.pyc",
        "*.pyo",
        "*.egg-info/",
        "__editable__.*",
        ".pytest_cache/",
        ".mypy_cache/",
        ".ruff_cache/",
        ".hypothesis/",
        "htmlcov/",
    ],
    offline: &[("PIP_NO_INDEX", "1"), ("UV_OFFLINE", "1")],
    test_paths: &[r"\.ambr $", r"(^|/) (run_?tests|tests_\w+)\.py $"],
    settings_names: &[
        r"(conftest|pytest|sitecustomize|usercustomize|noxfile)\.py",
        r"\.?pytest\.(ini|toml)",
        r"tox\.ini",
        r"entry_points\.txt",
    ],
    missing_module: &[r"No\ module\ named", r"can't\ open\ file"],
    missing_name: &[
        r"cannot\ import\ name",
        r"has\ no\ attribute",
        r"unexpected\ keyword\ argument",
    ],
    compile_error: &[r"\.pyi?:\d+:\ error:"],
    build,
};

fn build(folder: &Path) -> Option<String> {
    let holds = |file, words| fs::read_to_string(folder.join(file)).is_ok_and(|text| text.contains(words));
    if holds("pyproject.toml", "maturin") {
        return Some("maturin develop".into());
    }
    holds("setup.py", "ext_modules").then(|| "python setup.py build_ext --inplace".into())
}
