export default String.raw`
@@ git-remote
$ git remote -v
origin  https://acmebot:«!ghpat»@github.com/acme/api.git (fetch)
@@ git-clone
fatal: unable to access 'https://oauth2:«!glpat»@gitlab.acme.io/web/shop.git/': Could not resolve host
@@ git-azure
git clone https://«!l52»@dev.azure.com/acme/web/_git/shop
@@ git-credential
protocol=https
host=github.com
username=x-access-token
password=«!ghs»
@@ git-extraheader
[http "https://git.acme.io/"]
	extraheader = AUTHORIZATION: basic «!basic»
@@ git-diff
--- a/.env.production
+++ b/.env.production
-STRIPE_SECRET_KEY=
+STRIPE_SECRET_KEY=«!stripe»
@@ gh-hosts
github.com:
    oauth_token: «!gho»
    git_protocol: https
@@ gh-secret
gh secret set DEPLOY_PASSWORD --body "«!a24»" --repo acme/api
@@ actions-env
«ts» env:
«ts»   CODECOV_TOKEN: «!uuid»
«ts» ##[endgroup]
@@ actions-runner
./config.sh --url https://github.com/acme --token «!B29»
@@ gitlab-runner
[[runners]]
  url = "https://gitlab.acme.io"
  token = "«!glrt»"
@@ jenkins-initial
Please use the following password to proceed to installation:

«!h32»
@@ jenkins-agent
java -jar agent.jar -url https://ci.acme.io/ -secret «!h64» -name linux-1
@@ sonar
[Pipeline] sh
+ mvn sonar:sonar -Dsonar.token=«!sonar»
@@ circle
curl -H 'Circle-Token: «!h40»' https://circleci.com/api/v2/me
@@ netlify
+ netlify deploy --prod --site «uuid» --auth «!netlify»
@@ pulumi-ci
++ export PULUMI_ACCESS_TOKEN=«!pulumi»
@@ npmrc
//registry.npmjs.org/:_authToken=«!npm»
@@ npmrc-basic
//nexus.acme.io/repository/npm/:_auth=«!basic»
always-auth=true
@@ yarnrc
npmScopes:
  acme:
    npmAuthToken: "«!uuid»"
@@ pypirc
[pypi]
username = __token__
password = «!pypi»
@@ pip-conf
[global]
extra-index-url = https://ci:«!a24»@pypi.acme.io/simple
@@ poetry
poetry config http-basic.acme ci «!a20»
@@ twine
twine upload -u ci -p '«!human»' dist/*
@@ cargo
[registry]
token = "«!crates»"
@@ gem
---
:rubygems_api_key: «!gem»
@@ bundler
BUNDLE_GEMS__ACME__IO: "deploy:«!h24»"
@@ maven
    <server>
      <id>releases</id>
      <password>«!pwsafe»</password>
    </server>
@@ gradle
        release {
            keyAlias 'upload'
            storePassword '«!simple»'
@@ nuget
dotnet nuget push Acme.1.2.0.nupkg --api-key oy2«!l43» --source nuget.org
@@ nuget-config
<add key="ClearTextPassword" value="«!a32»" />
@@ composer
{"github-oauth": {"github.com": "«!ghp»"}}
@@ netrc
machine api.heroku.com
  login dev@acme.io
  password «!uuid»
@@ keytool
keytool -list -keystore release.jks -storepass «!simple»
@@ fastlane
MATCH_PASSWORD="«!phrase»" bundle exec fastlane beta
@@ doppler
DOPPLER_TOKEN=«!doppler» doppler run -- npm start
@@ git-log
commit «h40» (HEAD -> main, origin/main)
Merge: «h7» «h7»
Author: Ana Ruiz <ana@acme.io>
Date:   Tue Nov 10 14:02:11 2026 +0100

    auth: refresh the token before it expires

    Change-Id: I«h40»
@@ git-oneline
«h7» Fix password reset for SSO accounts
«h7» secrets: load from the mounted volume
«h7» Bump jsonwebtoken from 9.0.0 to 9.0.2
«h7» Remove unused API key scopes
«h7» fix(token): handle clock skew
«h7» Merge pull request #412 from acme/rotate-credentials
@@ git-status
On branch feature/api-key-rotation
Changes not staged for commit:
	modified:   src/auth/password.ts
	deleted:    config/secrets.example.yml
Untracked files:
	migrations/20261110140211_add_token_index.sql
 src/auth/token.ts       | 24 ++++++---
 2 files changed, 31 insertions(+), 9 deletions(-)
@@ git-push
Enumerating objects: 14, done.
Writing objects: 100% (8/8), 1.21 KiB | 1.21 MiB/s, done.
To github.com:acme/api.git
   «h7»..«h7»  main -> main
«h40»	refs/tags/v2.4.0
Submodule path 'vendor/crypto': checked out '«h40»'
gpg: using RSA key «H40»
@@ git-diff-code
diff --git a/src/client.ts b/src/client.ts
index «h7»..«h7» 100644
--- a/src/client.ts
+++ b/src/client.ts
-  const token = readToken();
+  const token = await tokenStore.get(accountId);
+  headers.Authorization = "Bearer " + token;
@@ git-auth-failure
Username for 'https://github.com':
remote: Invalid username or password.
fatal: Authentication failed for 'https://github.com/acme/api.git/'
git@github.com: Permission denied (publickey).
credential.helper=osxkeychain
user.signingkey=«H16»
@@ gh-status
  ✓ Logged in to github.com account acmebot (keyring)
  - Active account: true
  - Token: gho_************************************
  - Token scopes: 'gist', 'read:org', 'repo'
NPM_TOKEN           Updated 2026-09-14
DEPLOY_SSH_KEY      Updated 2026-03-02
@@ gh-api
  "node_id": "PR_kwDO«u12»",
  "merge_commit_sha": "«h40»",
  "html_url": "https://github.com/acme/api/commit/«h40»",
  "author_association": "MEMBER",
  "endCursor": "Y3Vyc29yOnYyOpHO«a8»",
  "hasNextPage": true
@@ actions-log
##[group]GITHUB_TOKEN Permissions
Contents: read
Secret source: Actions
Download action repository 'actions/checkout@v4' (SHA:«h40»)
  token: ***
  persist-credentials: true
  ssh-strict: true
[command]/usr/bin/git config --local http.https://github.com/.extraheader AUTHORIZATION: basic ***
Temporarily overriding HOME='/home/runner/work/_temp/«uuid»'
Cache restored from key: Linux-node-«h64»
  NODE_AUTH_TOKEN: ***
##[error]Process completed with exit code 1.
@@ actions-workflow
permissions:
  id-token: write
steps:
  - uses: actions/cache@«h40» # v4
    with:
      key: $\{{ runner.os }}-$\{{ hashFiles('**/package-lock.json') }}
      restore-keys: npm-deps-
  - uses: docker/login-action@v3
    with:
      username: $\{{ github.actor }}
      password: $\{{ secrets.GITHUB_TOKEN }}
  - run: echo "::add-mask::$TOKEN"
@@ gitlab-log
Running with gitlab-runner 17.5.0 («h8»)
  on docker-runner «a8», system ID: s_«h12»
Checking out «h8» as detached HEAD (ref is main)...
$ docker login -u gitlab-ci-token -p $CI_JOB_TOKEN $CI_REGISTRY
Login Succeeded
DEPLOY_TOKEN=[MASKED]
Uploading artifacts as "archive" to coordinator... 201 Created
Job succeeded
@@ jenkinsfile
environment {
    NEXUS_PASSWORD = credentials('nexus-deploy')
}
withCredentials([string(credentialsId: 'sonar-token', variable: 'SONAR_TOKEN')]) {
    sh 'mvn -B verify -Dsonar.token=$SONAR_TOKEN'
    git credentialsId: '«uuid»', url: repoUrl
@@ npm-lock
    "node_modules/js-tokens": {
      "version": "4.0.0",
      "resolved": "https://registry.npmjs.org/js-tokens/-/js-tokens-4.0.0.tgz",
      "integrity": "sha512-«b64»",
      "license": "MIT"
    "jsonwebtoken": "^9.0.2",
    "passport": "^0.7.0",
    "@aws-sdk/client-secrets-manager": "^3.680.0",
    "registry-auth-token": "5.0.2",
@@ npm-output
npm notice package size: 18.2 kB
npm notice shasum: «h40»
npm notice integrity: sha512-«s13»[...]«s13»==
npm error code ENEEDAUTH
npm error need auth This command requires you to be logged in.
//registry.npmjs.org/:_authToken=$\{NPM_TOKEN}
added 812 packages, and audited 813 packages in 9s
@@ pnpm-yarn-lock
  cookie-signature@1.0.6:
    resolution: {integrity: sha512-«b64»}
"keyv@npm:^4.5.3":
  checksum: 10c0/«h128»
  languageName: node
  "packageManager": "pnpm@9.12.0+sha512.«h128»"
@@ pip
Looking in indexes: https://pypi.org/simple, https://ci:****@pypi.acme.io/simple
Collecting tiktoken==0.8.0
  Downloading SecretStorage-3.3.3-py3-none-any.whl (15 kB)
  Created wheel for passlib: filename=passlib-1.7.4-py3-none-any.whl size=525554 sha256=«h64»
  Stored in directory: /root/.cache/pip/wheels/«h2»/«h2»/«h2»/«h50»
keyring==25.4.1 \
    --hash=sha256:«h64»
Successfully installed google-auth-2.35.0 tokenizers-0.20.1
@@ cargo-lock
[[package]]
name = "secrecy"
version = "0.10.3"
source = "registry+https://github.com/rust-lang/crates.io-index"
checksum = "«h64»"
   Compiling oauth2 v4.4.2
     Running unittests src/lib.rs (target/debug/deps/auth-«h16»)
@@ go-sum
github.com/golang-jwt/jwt/v5 v5.2.1 h1:«b32»
golang.org/x/oauth2 v0.23.0/go.mod h1:«b32»
go: downloading golang.org/x/exp v0.0.0-20241009180824-«h12»
GOPRIVATE='github.com/acme/*'
GOAUTH='netrc'
@@ maven-refs
<dependency>
  <groupId>org.springframework.security</groupId>
  <artifactId>spring-security-oauth2-client</artifactId>
</dependency>
<password>$\{env.NEXUS_PASSWORD}</password>
<assemblyIdentity name="Acme.Core" publicKeyToken="«h16»" culture="neutral" />
<UserSecretsId>«uuid»</UserSecretsId>
@@ gradle-refs
signingConfigs {
    create("release") {
        storeFile = file("release.jks")
        storePassword = System.getenv("STORE_PASSWORD")
        keyPassword = keystoreProperties["keyPassword"] as String
> Task :app:validateSigningRelease
Build cache key for task ':app:compileKotlin' is «h32»
BUILD SUCCESSFUL in 1m 4s
@@ bundler-output
vite v5.4.10 building for production...
dist/assets/index-«u8».js            212.40 kB │ gzip: 68.11 kB
dist/assets/ResetPassword-«u8».js      3.10 kB │ gzip:  1.20 kB
├ ƒ /api/auth/[...nextauth]   0 B
  ├ chunks/«h8»-«h16».js   53.6 kB
web:build: cache hit, replaying logs «h16»
@@ nix
copying path '/nix/store/«l32»-openssl-3.3.2' from 'https://cache.nixos.org'...
    "narHash": "sha256-«b32»",
    "rev": "«h40»",
trusted-public-keys = acme.cachix.org-1:«b32»
@@ jest
PASS src/auth/token.test.ts
  token service
    ✓ rejects an expired token (4 ms)
    ✓ hashes the password before saving (61 ms)
    ✕ rotates the refresh token (12 ms)
    Expected: 401
    Received: 200
    > 41 |     expect(response.body.accessToken).toBeDefined();
Tests:       1 failed, 2 passed, 3 total
@@ pytest
platform linux -- Python 3.12.7, pytest-8.3.3, pluggy-1.5.0
collected 48 items
tests/test_auth.py::test_wrong_password PASSED                  [ 12%]
tests/test_keys.py::test_api_key_scopes[read-only] PASSED       [ 25%]
tests/test_secrets.py::test_missing_secret FAILED               [ 37%]
>       assert user.check_password(new_password)
E       KeyError: 'access_token'
token = <Token id=4 user=ana>
======== 1 failed, 47 passed in 2.31s ========
@@ go-cargo-test
=== RUN   TestValidateToken/expired
--- PASS: TestValidateToken (0.00s)
--- PASS: TestHashPassword (0.21s)
    lexer_test.go:88: unexpected token: IDENT
ok  	github.com/acme/api/internal/secrets	0.412s
test credentials::tests::reads_profile ... ok
test result: ok. 31 passed; 0 failed; 1 ignored
@@ compilers
src/auth.ts(14,7): error TS2322: Type 'string | undefined' is not assignable to type 'string'.
  22:9  warning  'apiKey' is assigned a value but never used  no-unused-vars
app/auth.py:31:5: S105 Possible hardcoded password assigned to: "token_type"
./client.go:44:2: declared and not used: secret
error[E0382]: borrow of moved value: 'token'
parser.c:102:14: error: expected ';' before '}' token
 src/token.ts      |   94.11 |    83.33 |     100 | 41-44
@@ grep-code
src/config.ts:12:  jwtSecret: env.JWT_SECRET,
src/db.ts:8:  password: config.db.password,
src/routes/token.ts:31:export async function issueToken(user: User) {
docs/setup.md:40:export API_KEY=your_api_key_here
deploy/values.yaml:18:  secretName: api-secrets
Makefile:22:	docker login -u $(REGISTRY_USER) -p $(REGISTRY_PASSWORD)
`
