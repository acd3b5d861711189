export default String.raw`
§npm-config npm config set //npm.pkg.github.com/:_authToken !{ghp}
§npm-password //pkgs.dev.azure.com/fleet/_packaging/main/npm/registry/:username=fleet
//pkgs.dev.azure.com/fleet/_packaging/main/npm/registry/:_password=!{b39}
§package-git     "@fleet/sdk": "git+https://!{ghp}@github.com/fleet/sdk.git#v2",
§bunfig [install.scopes]
fleet = { token = "!{npm}", url = "https://registry.npmjs.org/" }
§twine twine upload -u __token__ -p !{pypi} dist/*
§pip-conf [global]
index-url = https://omar:!{a56}@fleet.jfrog.io/artifactory/api/pypi/pypi/simple
§uv UV_INDEX_FLEET_PASSWORD=!{a32} uv sync --frozen
§cargo-credentials [registries.fleet]
token = "Bearer !{a43}"
§bundler BUNDLE_GEMS__CONTRIBSYS__COM: "@{h8}:!{h8}"
§gradle-properties org.gradle.jvmargs=-Xmx4g
ossrhUsername=fleet
ossrhPassword=!{b33}
§gradle-signing ./gradlew publish -Psigning.keyId=@{H8} -Psigning.password='!{phrase}'
§nuget-config <fleet>
  <add key="Username" value="ci" />
  <add key="ClearTextPassword" value="!{z52}" />
</fleet>
§composer-basic composer config http-basic.repo.fleet.dev omar !{h32}
§go-private git config --global url."https://x-access-token:!{ghs}@github.com/".insteadOf "https://github.com/"
§git-clone Cloning into 'firmware'...
fatal: unable to access 'https://omar:!{enc}@git.fleet.dev/fw/firmware.git/': The requested URL returned error: 403
§gh-hosts github.com:
    user: omar
    oauth_token: !{gho}
    git_protocol: ssh
§gh-runner ./config.sh --url https://github.com/fleet/api --token !{z29} --unattended
§gitlab-variables variables:
  DOCKER_DRIVER: overlay2
  DEPLOY_PASS: "!{hum}"
§gitlab-api {"variable_type":"env_var","key":"SIGNING_SECRET","value":"!{h40}","protected":true}
§gitlab-trigger curl -X POST -F token=!{h30} -F ref=main https://gitlab.com/api/v4/projects/@{d8}/trigger/pipeline
§jenkins-cli java -jar jenkins-cli.jar -s https://ci.fleet.dev -auth omar:!{h34} build deploy
§jenkins-agent java -jar agent.jar -url https://ci.fleet.dev/ -secret !{h64} -name linux-2
§jenkins-trace [Pipeline] sh
+ curl -sS --user deployer:!{a20} -T app.war https://nexus.fleet.dev/repository/releases/
§azure-pipeline ##vso[task.setvariable variable=dbPassword]!{pw}
§buildkite name="%hostname-%spawn"
token="!{h50}"
tags="queue=deploy"
§coveralls service_name: circleci
repo_token: !{a33}
§snyk $ snyk auth !{uuid}
Your account has been authenticated.
§signtool signtool sign /f fleet.pfx /p !{soft} /fd SHA256 setup.exe
§notary xcrun notarytool submit Fleet.dmg --apple-id omar@fleet.dev --password !{apple} --wait
§keychain security unlock-keychain -p '!{hum}' build.keychain
§key-properties storeFile=../upload.jks
keyAlias=upload
keyPassword=!{hum}
§history   412  cd infra
  413  export NEW_RELIC_API_KEY=!{newrelic}
  414  make plan
§diff-added +++ b/src/mail.ts
@@ -1,3 +1,4 @@
+const resend = new Resend('!{resend}');
§numbered     11	LOG_FORMAT=json
    12	LINEAR_API_KEY=!{linear}
§sed sed -i 's/^DB_PASSWORD=.*/DB_PASSWORD=!{a20}/' /opt/fleet/.env
§append echo "SUPABASE_ACCESS_TOKEN=!{supabase}" >> .env.local
§windows-set C:\fleet> set ARM_CLIENT_SECRET=!{azsp}
§blame
×3 @{h8} (Omar Haddad 2026-08-14 @{n}) // TODO: cache the @{word} lookup
@{h8} (Omar Haddad 2026-08-14 41) const token = await auth.getToken();
@{h8} (Lin Zhou    2026-09-02 42) headers.authorization = bearer(token);
§reflog @{h7} HEAD@{0}: rebase (finish): returning to refs/heads/fix/secret-rotation
@{h7} HEAD@{1}: commit (amend): token: shorten the default lifetime
@{h7} HEAD@{2}: checkout: moving from main to fix/secret-rotation
@{h7} HEAD@{3}: pull: Fast-forward
§tree
×8 100644 blob @{h40}	src/@{word}.rs
040000 tree @{h40}	secrets
§diffstat  internal/auth/password.go       | 42 ++++++++----
 internal/auth/token_test.go     | 18 +++++
 deploy/sealed-secret.yaml       |  4 +-
 docs/api-keys.md                | 61 +++++++++++++++++
 4 files changed, 109 insertions(+), 16 deletions(-)
§conflict <<<<<<< HEAD
    apiKey: settings.maps.apiKey,
=======
    apiKey: await secrets.get('maps'),
>>>>>>> @{h7} (Read the maps key from the store)
CONFLICT (content): Merge conflict in src/maps.ts
§git-denied Username for 'https://github.com': omar
Password for 'https://omar@github.com':
remote: Support for password authentication was removed.
fatal: Authentication failed for 'https://github.com/fleet/api.git/'
§pnpm-lock   '@octokit/auth-token@5.1.1':
    resolution: {integrity: sha512-@{b64}}
    engines: {node: '>= 18'}
  comma-separated-tokens@2.0.3:
    resolution: {integrity: sha512-@{b64}}
  keyv@4.5.4:
    resolution: {integrity: sha512-@{b64}}
      '@azure/keyvault-secrets': 4.8.0
      registry-auth-token: 5.0.2
§yarn-lock "passport-jwt@npm:^4.0.1":
  version: 4.0.1
  resolution: "passport-jwt@npm:4.0.1"
  dependencies:
    jsonwebtoken: "npm:^9.0.0"
  checksum: 10c0/@{h128}
  linkType: hard
§npm-audit # npm audit report
jsonwebtoken  <=8.5.1
Severity: high
Insecure handling of key types - https://github.com/advisories/GHSA-@{l4}-@{l4}-@{l4}
fix available via npm audit fix --force
added 812 packages, and audited 813 packages in 14s
§poetry-lock name = "azure-keyvault-secrets"
python-versions = ">=3.8"
files = [
×6     {file = "@{word}-1.@{n}.0-py3-none-any.whl", hash = "sha256:@{h64}"},
content-hash = "@{h64}"
§freeze argon2-cffi==23.1.0
asttokens==2.4.1
google-auth==2.34.0
google-cloud-secret-manager==2.20.2
PyJWT==2.9.0
SecretStorage==3.3.3
tokenizers==0.19.1
fleet-core @ git+https://github.com/fleet/core.git@@{h40}
§go-mod module github.com/fleet/tracker
require (
	github.com/aws/aws-sdk-go-v2/credentials v1.17.30
	github.com/golang-jwt/jwt/v5 v5.2.1
	github.com/sethvargo/go-password v0.3.1
	golang.org/x/exp v0.0.0-20240823005443-@{h12} // indirect
go: downloading google.golang.org/genproto v0.0.0-20240827150818-@{h12}
§gemfile-lock GIT
  remote: https://github.com/heartcombo/devise.git
  revision: @{h40}
    bcrypt (3.1.20)
    devise_token_auth (1.2.3)
    omniauth-oauth2 (1.8.0)
BUNDLED WITH
§nix
×6 copying path '/nix/store/@{l32}-@{word}-1.@{n}' from 'https://cache.nixos.org'...
        "narHash": "sha256-@{b32}",
        "rev": "@{h40}",
trusted-public-keys = fleet.cachix.org-1:@{b32}
§gradle-log > Task :auth:compileKotlin UP-TO-DATE
> Task :app:validateSigningRelease FAILED
Execution failed for task ':app:validateSigningRelease'.
> Keystore was tampered with, or password was incorrect
Build cache key for task ':auth:test' is @{h32}
BUILD FAILED in 48s
            storePassword = System.getenv("STORE_PASSWORD")
§dotnet-build   Determining projects to restore...
  Restored /src/Fleet.Api/Fleet.Api.csproj (in 1.2 sec).
    <UserSecretsId>@{uuid}</UserSecretsId>
    <PackageReference Include="Microsoft.IdentityModel.Tokens" Version="8.0.2" />
System.Runtime, Version=8.0.0.0, Culture=neutral, PublicKeyToken=@{h16}
Passed!  - Failed: 0, Passed: 214, Skipped: 2, Total: 216
§runner-setup Current runner version: '2.319.1'
##[group]GITHUB_TOKEN Permissions
Contents: read
Packages: write
Download action repository 'actions/setup-go@v5' (SHA:@{h40})
[command]/usr/bin/git config --local http.https://github.com/.extraheader AUTHORIZATION: basic ***
  AWS_SESSION_TOKEN: ***
Artifact ID is @{d10}
Post job cleanup.
§reusable-workflow on:
  workflow_call:
    secrets:
      NPM_TOKEN:
        required: true
jobs:
  release:
    secrets: inherit
    env:
      NODE_AUTH_TOKEN: $\{{ secrets.NPM_TOKEN }}
      GH_TOKEN: $\{{ github.token }}
§circleci version: 2.1
    docker:
      - image: cimg/node:22.6
        auth:
          username: $DOCKERHUB_USER
          password: $DOCKERHUB_PASSWORD
      - restore_cache:
          key: deps-v3-{{ checksum "yarn.lock" }}
§gh-secrets NAME                    UPDATED
CODECOV_TOKEN           about 2 months ago
DEPLOY_SSH_KEY          about 1 year ago
SLACK_WEBHOOK_URL       about 6 days ago
✓ Set Actions secret SENTRY_AUTH_TOKEN for fleet/api
§gh-runs STATUS  TITLE                       WORKFLOW  ID
✓       Hash passwords with argon2  CI        @{d11}
X       Refresh token on 401        CI        @{d11}
✓       Update the lockfile         Release   @{d11}
§turbo • Packages in scope: @fleet/auth, @fleet/portal, @fleet/tokens
@fleet/tokens:build: cache hit, replaying logs @{h16}
@fleet/auth:build: cache miss, executing @{h16}
@fleet/portal:build: asset main.@{h20}.js 412 KiB [emitted] [immutable]
 Tasks:    3 successful, 3 total
§precommit trim trailing whitespace.................................Passed
detect private key.......................................Passed
Detect hardcoded secrets.................................Passed
ruff.....................................................Failed
fleet/auth.py:18:5: F841 Local variable 'secret' is assigned to but never used
§gpg-list pub   ed25519/0x@{H16} 2026-01-09 [SC]
      Key fingerprint = @{H4} @{H4} @{H4} @{H4} @{H4}  @{H4} @{H4} @{H4} @{H4} @{H4}
      Keygrip = @{H40}
uid                   [ultimate] Omar Haddad <omar@fleet.dev>
sub   cv25519/0x@{H16} 2026-01-09 [E]
§gitignore # Local credentials
.env*.local
*.pem
secrets.auto.tfvars
config/master.key
!secrets.example.yml
§makefile .PHONY: deploy secrets
TOKEN := $(shell cat ~/.fleet/token)
secrets: ## Decrypt the secrets for this environment
	sops -d secrets/$(ENV).yaml > .secrets.yaml
deploy: secrets
	helm upgrade tracker ./chart --set api.token=$(TOKEN)
§npm-publish npm notice package: @fleet/sdk@2.8.1
npm notice 4.1kB dist/auth/token.js
npm notice 1.2kB dist/auth/credentials.d.ts
npm notice package size: 41.8 kB
npm notice integrity: sha512-@{a13}[...]@{a13}==
npm notice Publishing to https://registry.npmjs.org/ with tag latest and public access
+ @fleet/sdk@2.8.1
§brew ==> Fetching hashicorp/tap/vault
==> Downloading https://ghcr.io/v2/homebrew/core/libsodium/blobs/sha256:@{h64}
==> Pouring libsodium--1.0.20.arm64_sonoma.bottle.tar.gz
  url "https://github.com/fleet/fleetctl/archive/refs/tags/v2.8.1.tar.gz"
  sha256 "@{h64}"
  depends_on "go" => :build
§conda # Name                    Version                   Build  Channel
ca-certificates           2024.8.30            h@{h7}_0    conda-forge
keyutils                  1.6.1                h@{h7}_0    conda-forge
openssl                   3.3.2                h@{h7}_0    conda-forge
tiktoken                  0.7.0           py312h@{h7}_1    conda-forge
§pods SPEC CHECKSUMS:
  AppAuth: @{h40}
  FirebaseAuth: @{h40}
  KeychainAccess: @{h40}
PODFILE CHECKSUM: @{h40}
COCOAPODS: 1.15.2
§bazel INFO: Invocation ID: @{uuid}
INFO: Analyzed 214 targets (0 packages loaded, 0 targets configured).
//auth:token_test                                    (cached) PASSED in 0.4s
//auth:password_test                                          PASSED in 2.1s
Executed 1 out of 2 tests: 2 tests pass.
§configure checking for gcc... gcc
checking for getpass... yes
checking for struct passwd.pw_gecos... yes
checking whether to enable PAM authentication... no
[ 42%] Building C object src/CMakeFiles/agent.dir/keystore.c.o
[100%] Linking C executable agent
§azure-yaml - task: AzureKeyVault@2
  inputs:
    azureSubscription: fleet-prod
    KeyVaultName: fleet
    SecretsFilter: '*'
    SYSTEM_ACCESSTOKEN: $(System.AccessToken)
    DB_PASSWORD: $(dbPassword)
§junit <testsuite name="TokenServiceTest" tests="3" failures="0" time="0.412">
  <testcase name="issuesTokenForValidPassword" classname="dev.fleet.TokenServiceTest" time="0.201"/>
  <testcase name="rejectsRevokedKey" classname="dev.fleet.TokenServiceTest" time="0.018"/>
  <property name="java.vendor" value="Eclipse Adoptium"/>
</testsuite>
`
