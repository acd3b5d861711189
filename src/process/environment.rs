use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};

use crate::error::{Code, Error, Result};

pub type Environment = BTreeMap<OsString, OsString>;

/// Our environment, less what the host itself withholds from children.
pub fn scrubbed_environment() -> Environment {
    std::env::vars_os().filter(|(name, _)| !is_withheld(name)).collect()
}

/// The names of the variables that are named like secrets, which a child does not get.
pub fn withheld_names() -> Vec<String> {
    let names = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
    names.filter(|name| is_secret_name(&name.to_uppercase())).collect()
}

/// `NAME=VALUE`, or `NAME` for the value that it has now.
pub fn parse_variable(setting: &str) -> Result<(String, String)> {
    let given = setting
        .split_once('=')
        .map(|(name, value)| (name.to_owned(), value.to_owned()));
    given
        .or_else(|| Some((setting.to_owned(), std::env::var(setting).ok()?)))
        .ok_or_else(|| {
            Error::new(
                Code::InvalidArgument,
                format!("--env {setting}: no such variable is set; write NAME=VALUE"),
            )
        })
}

/// The values of the variables that are named like secrets.
pub fn secret_values() -> Vec<String> {
    let secrets = std::env::vars_os().filter(|(name, _)| is_secret_name(&name.to_string_lossy().to_uppercase()));
    secrets.filter_map(|(_, value)| value.into_string().ok()).collect()
}

fn is_secret_name(upper_case: &str) -> bool {
    ["KEY", "PASSWORD", "SECRET", "TOKEN"]
        .iter()
        .any(|word| upper_case.contains(word))
}

fn is_withheld(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_uppercase();
    is_secret_name(&name)
        || name.starts_with("DSH_")
        // GIT_CONFIG_KEY_n is gone, and git refuses to start with only the rest of that family.
        || name == "GIT_CONFIG_COUNT"
        || name.starts_with("GIT_CONFIG_VALUE_")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secret_names_and_host_settings_are_withheld_in_any_case() {
        for name in [
            "MONKEY",
            "db_password",
            "A_Secret_B",
            "NPM_TOKEN",
            "dsh_home",
            "GIT_CONFIG_COUNT",
        ] {
            assert!(is_withheld(name.as_ref()), "{name}");
        }
        for name in ["PATH", "PASSWD", "DATABASE_URL", "MY_DSH_HOME", "GIT_CONFIG_GLOBAL"] {
            assert!(!is_withheld(name.as_ref()), "{name}");
        }
    }
}
