export default String.raw`
§npmrc //registry.npmjs.org/:_authToken=!{npm}
§npmrc-auth //nexus.acme.io/repository/npm/:_auth=!{basic}
§yarnrc npmScopes:
  acme:
    npmAuthToken: "!{uuid}"
§pypirc [pypi]
username = __token__
password = !{pypi}
§pip-index pip install --extra-index-url https://ci:!{a32}@pypi.acme.io/simple acme-core
§poetry poetry config http-basic.acme deploy !{a24}
§cargo cargo login !{cargo}
§gem ---
:rubygems_api_key: !{gem}
§nuget dotnet nuget push Acme.1.2.0.nupkg -k !{nuget} -s nuget.org
§maven <server>
  <id>releases</id>
  <username>deployer</username>
  <password>!{hum}</password>
</server>
§gradle signingConfigs { release {
    keyAlias 'upload'
    storePassword '!{soft}'
} }
§composer {"github-oauth": {"github.com": "!{ghp}"}}
§netrc machine git.acme.io login ci password !{a28}
§git-remote origin	https://oauth2:!{glpat}@gitlab.com/acme/shop.git (fetch)
§git-header git -c http.extraheader="AUTHORIZATION: basic !{basic}" fetch origin
§git-credential protocol=https
host=github.com
username=dana
password=!{gho}
§gh-secret gh secret set DEPLOY_PASSWORD --body '!{pw}'
§gh-login echo !{ghpat} | gh auth login --with-token
§actions-env @{t} env:
@{t}   NODE_ENV: production
@{t}   CYPRESS_RECORD_KEY: !{uuid}
§xtrace + export SENTRY_AUTH_TOKEN=!{h64}
+ sentry-cli releases new @{h7}
§runner [[runners]]
  url = "https://gitlab.com"
  token = "!{glrt}"
§jenkins-setup Please use the following password to proceed to installation:

!{h32}
§sonar mvn sonar:sonar -Dsonar.projectKey=shop -Dsonar.login=!{h40}
§codecov ./codecov upload-process -t !{uuid} -f coverage.xml
§keytool keytool -list -keystore release.jks -storepass !{soft}
§openssl openssl pkcs12 -export -in cert.pem -out cert.p12 -passout pass:!{soft}
§gpg gpg --batch --passphrase '!{phrase}' -d backup.gpg
§diff-env @@ -3,2 +3,2 @@
-MAILGUN_API_KEY=key-!{h32}
+MAILGUN_API_KEY=
§grep-hit deploy/prod.sh:14:ADMIN_PASS="!{hum}"
§makefile DEPLOY_TOKEN ?= !{a32}
§git-log
×3 @{h7} Bump version to 1.@{n}.0
@{h7} Fix token refresh race
@{h7} auth: reject empty passwords
@{h7} Move secrets to the parameter store
§git-show commit @{h40}
Author: Dana Reyes <dana@acme.io>
    Add password strength meter
diff --git a/src/auth/token.ts b/src/auth/token.ts
index @{h7}..@{h7} 100644
--- a/src/auth/token.ts
+++ b/src/auth/token.ts
§ls-remote
×10 @{h40}	refs/tags/v2.@{n}.0
§npm-lock     "node_modules/js-tokens": {
      "version": "4.0.0",
      "resolved": "https://registry.npmjs.org/js-tokens/-/js-tokens-4.0.0.tgz",
      "integrity": "sha512-@{b64}",
      "license": "MIT"
§deps     "jsonwebtoken": "^9.0.2",
    "passport": "^0.7.0",
    "next-auth": "5.0.0-beta.20",
    "@aws-sdk/client-secrets-manager": "^3.620.0",
    "generate-password": "1.7.1",
§npm-error npm error code E401
npm error Incorrect or missing password.
npm error To correct this please try logging in again with:
npm error   npm login
npm notice shasum: @{h40}
§go-sum
×8 github.com/acme/@{word} v1.@{n}.0 h1:@{b32}
golang.org/x/oauth2 v0.21.0/go.mod h1:@{b32}
§pip-hashes cryptography==43.0.1 \
×9     --hash=sha256:@{h64} \
    # via secretstorage
§cargo-lock [[package]]
name = "secrecy"
version = "0.8.0"
source = "registry+https://github.com/rust-lang/crates.io-index"
checksum = "@{h64}"
§workflow permissions:
  id-token: write
steps:
  - uses: actions/checkout@@{h40}
    with:
      token: $\{{ secrets.GITHUB_TOKEN }}
      persist-credentials: false
  - uses: actions/cache@v4
    with:
      key: npm-$\{{ hashFiles('package-lock.json') }}
§actions-log ##[group]Run docker/login-action@v3
  username: acmeci
  password: ***
##[endgroup]
Secret source: Actions
Cache restored from key: Linux-node-@{h64}
Temporarily overriding HOME='/home/runner/work/_temp/@{uuid}'
§gh-status github.com
  ✓ Logged in to github.com account dana (keyring)
  - Git operations protocol: https
  - Token: gho_************************************
  - Token scopes: 'gist', 'read:org', 'repo'
§vite vite v5.4.2 building for production...
×9 dist/assets/@{word}-@{u8}.js   @{n}.12 kB
dist/assets/ResetPassword-@{u8}.js   4.02 kB
✓ built in 6.41s
§checksums
×7 @{h64}  shop-@{word}-linux-amd64.tar.gz
§shell-refs export GITHUB_TOKEN=$(gh auth token)
echo "$REGISTRY_PASSWORD" | docker login -u ci --password-stdin
read -rs -p "Password: " PASSWORD
SECRET_KEY=$(openssl rand -hex 32)
//registry.npmjs.org/:_authToken=$\{NPM_TOKEN}
§help Options:
  -u, --username string   Registry user name
  -p, --password string   Password or personal access token
      --token-file PATH   Read the token from a file
      --api-key <KEY>     Key used to authenticate [env: API_KEY]
      --no-auth           Disable authentication
§fastlane ENV["MATCH_PASSWORD"] = "!{phrase}"
§git-status On branch feat/rotate-keys
Your branch is ahead of 'origin/feat/rotate-keys' by 2 commits.
Changes not staged for commit:
	modified:   config/credentials.yml.enc
	modified:   src/auth/password.ts
	deleted:    scripts/print-token.sh
Untracked files:
	.env.local
§git-push Enumerating objects: 17, done.
Compressing objects: 100% (9/9), done.
Writing objects: 100% (9/9), 1.84 KiB | 1.84 MiB/s, done.
remote: Resolving deltas: 100% (6/6), completed with 6 local objects.
To github.com:acme/shop.git
   @{h7}..@{h7}  main -> main
§git-signature gpg: Signature made Wed Nov  4 09:12:44 2026 UTC
gpg:                using RSA key @{H40}
gpg: Good signature from "Dana Reyes <dana@acme.io>" [ultimate]
user.signingkey=@{H16}
credential.helper=osxkeychain
commit.gpgsign=true
§pip-install Collecting tiktoken==0.7.0
  Downloading tiktoken-0.7.0-cp312-cp312-manylinux_2_17_x86_64.whl (1.1 MB)
Requirement already satisfied: passlib>=1.7 in ./.venv/lib/python3.12/site-packages
  Created wheel for shop: filename=shop-1.2.0-py3-none-any.whl size=@{d5} sha256=@{h64}
  Stored in directory: /root/.cache/pip/wheels/4f/a1/09/@{h50}
Successfully installed keyring-25.3.0 oauthlib-3.2.2 tiktoken-0.7.0
§cargo-build    Compiling proc-macro2 v1.0.86
   Compiling password-hash v0.5.0
   Compiling tokio v1.39.3
warning: unused variable: 'token'
  --> src/auth.rs:48:9
48 |     let token = header.strip_prefix("Bearer ");
    Finished test [unoptimized + debuginfo] target(s) in 31.02s
     Running unittests src/lib.rs (target/debug/deps/shop-@{h16})
§maven-log [INFO] Scanning for projects...
[INFO] Building auth-service 2.4.0-SNAPSHOT
[INFO] --- surefire:3.2.5:test (default-test) @ auth-service ---
[INFO] Running com.acme.auth.PasswordEncoderTest
[INFO] Tests run: 12, Failures: 0, Errors: 0, Skipped: 0
[INFO] BUILD SUCCESS
[INFO] Total time:  18.204 s
§gitlab-job Running with gitlab-runner 17.3.1 (@{h8})
  on docker-large @{a9}, system ID: s_@{h12}
Preparing the "docker" executor
Fetching changes with git depth set to 20...
Checking out @{h8} as detached HEAD (ref is main)...
$ docker login -u gitlab-ci-token -p $CI_JOB_TOKEN $CI_REGISTRY
Cleaning up project directory and file based variables
Job succeeded
§jenkinsfile pipeline {
  agent any
  environment {
    SONAR_TOKEN = credentials('sonar-token')
  }
  stages {
    stage('Publish') {
      steps {
        withCredentials([usernamePassword(credentialsId: 'nexus', passwordVariable: 'PASS', usernameVariable: 'USER')]) {
§apt Get:1 http://deb.debian.org/debian bookworm InRelease [151 kB]
Hit:2 https://download.docker.com/linux/debian bookworm InRelease
W: GPG error: the public key is not available: NO_PUBKEY @{H16}
Reading package lists... Done
Setting up debian-archive-keyring (2023.3+deb12u1) ...
Unpacking passwd (1:4.13+dfsg1-1+b1) ...
Setting up libsecret-1-0:amd64 (0.20.5-3) ...
§coverage File              | % Stmts | % Branch | Uncovered Line #s
All files         |   91.42 |    84.10 |
 credentials.ts   |   88.00 |    75.00 | 41-44
 password.ts      |     100 |      100 |
 token.ts         |   93.75 |    87.50 | 102
 session.ts       |   84.21 |    70.00 | 18,77-80
§ls total 48
drwx------ 2 dana dana 4096 Nov  4 09:12 secrets
-rw------- 1 dana dana  411 Nov  4 09:12 id_ed25519
-rw-r--r-- 1 dana dana   96 Nov  4 09:12 id_ed25519.pub
-rw------- 1 dana dana 2310 Oct 19 14:02 credentials.json
-rw-r--r-- 1 dana dana  612 Oct 19 14:02 .env.example
-rwxr-xr-x 1 dana dana 1480 Oct 21 11:37 rotate-token.sh
§changelog ## 3.2.0
### Added
- Passkey sign-in for administrators (#812)
- API keys can be limited to one project (@{h7})
### Fixed
- Password reset: links now expire after one hour
- Bearer tokens were dropped on redirect
§linter src/auth/login.ts
  14:7   error    'password' is assigned a value but never used  no-unused-vars
  52:19  warning  Unexpected any. Specify a different type       no-explicit-any
src/api/client.ts(31,5): error TS2322: Type 'undefined' is not assignable to type 'Token'.
✖ 2 problems (1 error, 1 warning)
`
