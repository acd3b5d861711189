use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};

pub type Environment = BTreeMap<OsString, OsString>;

/// Our environment, less what the host itself withholds from children.
pub fn scrubbed_environment() -> Environment {
    std::env::vars_os().filter(|(name, _)| !is_withheld(name)).collect()
}

fn is_withheld(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_uppercase();
    ["KEY", "PASSWORD", "SECRET", "TOKEN"].iter().any(|word| name.contains(word))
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
