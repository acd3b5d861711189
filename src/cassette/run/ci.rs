//! Continuous integration: whether this is one, and the variables by which programs tell.

const NAMES: [&str; 22] = [
    "CI",
    "CONTINUOUS_INTEGRATION",
    "BUILD_ID",
    "BUILD_NUMBER",
    "BUILD_TAG",
    "BUILD_URL",
    "RUN_ID",
    "APPVEYOR",
    "BUILDKITE",
    "CIRCLECI",
    "DRONE",
    "FORGEJO_ACTIONS",
    "GITEA_ACTIONS",
    "GITLAB_CI",
    "HUDSON_URL",
    "JENKINS_HOME",
    "JENKINS_URL",
    "SEMAPHORE",
    "SYSTEM_TEAMFOUNDATIONCOLLECTIONURI",
    "TEAMCITY_VERSION",
    "TF_BUILD",
    "TRAVIS",
];

/// Those of GitHub are spelt out, since people keep settings of their own under `GITHUB_`.
const STARTS: [&str; 37] = [
    "CI_",
    "ACTIONS_",
    "APPVEYOR_",
    "BITBUCKET_BUILD_",
    "BITBUCKET_COMMIT",
    "BUILDKITE_",
    "CIRCLE_",
    "CIRRUS_",
    "CODEBUILD_",
    "DRONE_",
    "RUNNER_",
    "SEMAPHORE_",
    "TRAVIS_",
    "GITHUB_ACTION",
    "GITHUB_ACTOR",
    "GITHUB_API_URL",
    "GITHUB_BASE_REF",
    "GITHUB_ENV",
    "GITHUB_EVENT_",
    "GITHUB_GRAPHQL_URL",
    "GITHUB_HEAD_REF",
    "GITHUB_JOB",
    "GITHUB_OUTPUT",
    "GITHUB_PATH",
    "GITHUB_REF",
    "GITHUB_REPOSITORY",
    "GITHUB_RETENTION_DAYS",
    "GITHUB_RUN_",
    "GITHUB_SERVER_URL",
    "GITHUB_SHA",
    "GITHUB_STATE",
    "GITHUB_STEP_SUMMARY",
    "GITHUB_TRIGGERING_ACTOR",
    "GITHUB_WORKFLOW",
    "GITHUB_WORKSPACE",
    "SYSTEM_TEAMPROJECT",
    "TEAMCITY_",
];

/// The host keeps these from commands anyway, and its plugins may need them.
const CREDENTIALS: [&str; 4] = ["KEY", "PASSWORD", "SECRET", "TOKEN"];

pub fn is_ci() -> bool {
    // The last four services do not set `CI`.
    [
        "CI",
        "TF_BUILD",
        "TEAMCITY_VERSION",
        "JENKINS_URL",
        "CODEBUILD_BUILD_ID",
    ]
    .iter()
    .any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()))
}

pub fn is_ci_variable(name: &str) -> bool {
    let is_listed = NAMES.contains(&name) || STARTS.iter().any(|start| name.starts_with(start));
    is_listed && !CREDENTIALS.iter().any(|word| name.contains(word))
}
