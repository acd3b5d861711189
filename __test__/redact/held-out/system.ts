export default String.raw`
@@ ssh-key
$ cat ~/.ssh/id_ed25519
-----BEGIN OPENSSH «PK»-----
«!ssh»
-----END OPENSSH «PK»-----
@@ tls-key
-----BEGIN «PK»-----
«!pem»
-----END «PK»-----
@@ sshpass
sshpass -p '«!human»' ssh admin@10.0.0.12 uptime
@@ chpasswd
echo 'deploy:«!simple»' | chpasswd
@@ sudo
echo '«!human»' | sudo -S systemctl restart nginx
@@ htpasswd
htpasswd -bc /etc/nginx/.htpasswd admin «!a14»
@@ openssl
openssl pkcs12 -export -in cert.pem -inkey key.pem -out site.pfx -passout pass:«!simple»
@@ gpg
gpg --batch --passphrase "«!phrase»" --decrypt backup.tar.gpg
@@ age
# created: «ts»
«!age»
@@ wireguard
[Interface]
Address = 10.8.0.2/24
PrivateKey = «!b32»
@@ wifi
network={
    ssid="acme-office"
    psk="«!phrase»"
}
@@ systemd
[Service]
Environment="RESTIC_PASSWORD=«!dashed»"
@@ ps
app  2211  0.3  1.2 ?  Ssl  09:14  0:41 /usr/bin/exporter --db.user=metrics --db.password=«!a16» --port=9187
@@ proxy
https_proxy=http://jdoe:«!pwurl»@proxy.acme.io:3128
@@ fstab
//nas/share /mnt/share cifs username=backup,password=«!simple»,uid=1000 0 0
@@ ldap
ldapsearch -x -D cn=admin,dc=acme,dc=io -w '«!human»' -b dc=acme,dc=io
@@ ansible-inventory
web1 ansible_host=10.0.0.21 ansible_user=ops ansible_become_pass=«!simple»
@@ ansible-debug
ok: [db1] => {
    "vault_db_password": "«!pw»"
}
@@ nginx
    proxy_set_header X-Internal-Token "«!h40»";
@@ alertmanager
  smtp_auth_username: alerts@acme.io
  smtp_auth_password: '«!apppw»'
@@ pagerduty
    pagerduty_configs:
      - routing_key: «!h32»
@@ grafana
GRAFANA_AUTH=«!grafana» terraform plan
@@ rclone
[r2]
type = s3
secret_access_key = «!h64»
@@ powershell
$password = ConvertTo-SecureString "«!human»" -AsPlainText -Force
@@ powershell-env
$env:AZURE_OPENAI_KEY = "«!h32»"
@@ totp
otpauth://totp/Acme:ana@acme.io?secret=«!B32»&issuer=Acme
@@ handover-note
Staging is up at https://staging.acme.io. Log in as admin, the password is «!human»
@@ installer
Installation complete.
  Admin user:     admin
  Admin password: «!pw»
@@ ssh-debug
debug1: Server host key: ssh-ed25519 SHA256:«s43»
debug1: kex: algorithm: curve25519-sha256
debug1: Authentications that can continue: publickey,password
debug1: Next authentication method: publickey
debug1: Offering public key: /home/dev/.ssh/id_ed25519 ED25519 SHA256:«s43»
debug1: Trying private key: /home/dev/.ssh/id_rsa
Enter passphrase for key '/home/dev/.ssh/id_rsa':
Authenticated to bastion ([10.0.0.2]:22) using "publickey".
@@ ssh-public
$ cat ~/.ssh/id_ed25519.pub
ssh-ed25519 «sshpub» ana@laptop
$ ssh-keyscan git.acme.io
git.acme.io ssh-ed25519 «sshpub»
@@ sshd-config
PermitRootLogin prohibit-password
PasswordAuthentication no
PubkeyAuthentication yes
PermitEmptyPasswords no
HostKey /etc/ssh/ssh_host_ed25519_key
AuthorizedKeysFile .ssh/authorized_keys
deploy ALL=(ALL) NOPASSWD: /bin/systemctl
password  requisite  pam_pwquality.so retry=3
passwd:         files systemd
@@ auth-log
Nov 10 09:14:02 web1 sshd[2211]: Failed password for invalid user test from 203.0.113.9 port 50122 ssh2
Nov 10 09:14:40 web1 sshd[2230]: Accepted publickey for deploy from 10.0.0.2 port 41100 ssh2: RSA SHA256:«s43»
Nov 10 09:15:01 web1 sudo: deploy : TTY=pts/0 ; PWD=/srv/app ; USER=root ; COMMAND=/bin/ls
Nov 10 09:15:20 web1 passwd[2301]: pam_unix(passwd:chauthtok): password changed for ana
-- Boot «h32» --
[sudo] password for ana:
@@ certificate
-----BEGIN CERTIFICATE-----
«cert»
-----END CERTIFICATE-----
@@ public-key
-----BEGIN PUBLIC KEY-----
MCowBQYDK2VwAyEA«b32»
-----END PUBLIC KEY-----
@@ x509
        Signature Algorithm: ecdsa-with-SHA384
        Issuer: C=US, O=Let's Encrypt, CN=E6
        Subject Public Key Info:
            Public Key Algorithm: id-ecPublicKey
                Public-Key: (256 bit)
            X509v3 Key Usage: critical
            X509v3 Subject Key Identifier:
serial=«H36»
Server Temp Key: X25519, 253 bits
Verify return code: 0 (ok)
@@ certbot
  Certificate Name: acme.io
    Serial Number: «h35»
    Key Type: ECDSA
    Expiry Date: 2027-02-08 09:14:02+00:00 (VALID: 89 days)
    Certificate Path: /etc/letsencrypt/live/acme.io/fullchain.pem
    Private Key Path: /etc/letsencrypt/live/acme.io/privkey.pem
@@ gpg-list
sec   ed25519/«H16» 2025-03-01 [SC]
      «H40»
uid                 [ultimate] Ana Ruiz <ana@acme.io>
gpg: key «H16»: public key "Acme Releases" imported
W: GPG error: https://apt.acme.io stable InRelease: NO_PUBKEY «H16»
gpgkey=https://rpm.acme.io/RPM-GPG-KEY-acme
@@ wg-show
interface: wg0
  public key: «b32»
  private key: (hidden)
  listening port: 51820
peer: «b32»
  allowed ips: 10.8.0.0/24
  latest handshake: 41 seconds ago
@@ env
SHELL=/bin/bash
PWD=/home/dev/src/api
OLDPWD=/home/dev
SSH_AUTH_SOCK=/tmp/ssh-«a10»/agent.«d4»
XDG_SESSION_ID=14
TERM_SESSION_ID=«uuid»
INVOCATION_ID=«h32»
GOOGLE_APPLICATION_CREDENTIALS=/etc/gcp/service-account.json
GIT_ASKPASS=/usr/lib/git-core/askpass
TOKENIZERS_PARALLELISM=false
AWS_PROFILE=staging
VAULT_ADDR=https://vault.acme.io:8200
PASSWORD_STORE_DIR=/home/dev/.password-store
@@ ls
total 48
drwx------ 2 dev dev 4096 Nov 10 09:14 secrets
-rw------- 1 dev dev  411 Nov 10 09:14 id_ed25519
-rw-r--r-- 1 dev dev 2310 Nov 10 09:14 credentials.json.example
-rw------- 1 dev dev   32 Nov 10 09:14 master.key
lrwxrwxrwx 1 root root 12 Nov 10 09:14 token -> ..data/token
cat: /run/secrets/api_key: No such file or directory
@@ checksums
«h64»  acme_2.4.0_linux_amd64.tar.gz
«h64»  acme_2.4.0_darwin_arm64.tar.gz
MD5 (backup.sql) = «h32»
app: ELF 64-bit LSB pie executable, x86-64, BuildID[sha1]=«h40», stripped
/dev/nvme0n1p1: UUID="«uuid»" TYPE="ext4"
      Machine ID: «h32»
@@ shell-script
#!/usr/bin/env bash
set -euo pipefail
: "$\{API_TOKEN:?API_TOKEN is not set}"
read -rsp "Password: " password
TOKEN=$(vault kv get -field=token secret/ci)
SECRET="$(openssl rand -hex 32)"
export PGPASSWORD="$DB_PASSWORD"
mysql -u root -p"$MYSQL_ROOT_PASSWORD" < schema.sql
mkdir -p /var/lib/acme/keys
ssh -p 2222 -i "$KEY_FILE" deploy@"$HOST"
docker run -u 1000:1000 -p 8080:80 -e API_TOKEN acme/web
unset TOKEN
@@ cli-help
Flags:
      --api-key string         API key (default: $ACME_API_KEY)
      --token-file PATH        read the token from PATH
      --password PASSWORD      password for the account
      --no-password            never prompt for a password
      --secret-name NAME       name of the secret to update
      --client-key FILE        private key for mutual TLS
  -k, --insecure               skip certificate checks
usage: sync.py [-h] [--user USER] [--token TOKEN] source dest
@@ ansible-play
- name: Create the database user
  community.postgresql.postgresql_user:
    name: app
    password: "{{ vault_db_password }}"
  no_log: true
- name: Add the deploy account
  ansible.builtin.user:
    update_password: on_create
    generate_ssh_key: true
@@ ansible-output
TASK [common : Write the API token file] ***************************
changed: [web1] => {"changed": true, "checksum": "«h40»", "mode": "0600"}
            "login_password": "VALUE_SPECIFIED_IN_NO_LOG_PARAMETER",
ERROR! Attempting to decrypt but no vault secrets found
web1 : ok=14 changed=2 unreachable=0 failed=0
@@ nginx-config
server {
    listen 443 ssl;
    ssl_certificate_key /etc/ssl/private/acme.key;
    server_tokens off;
    auth_basic "Restricted";
    auth_basic_user_file /etc/nginx/.htpasswd;
    proxy_pass http://127.0.0.1:3000;
    fastcgi_pass unix:/run/php/php8.3-fpm.sock;
    proxy_set_header Authorization $http_authorization;
    proxy_cache_key $scheme$host$request_uri;
@@ access-log
10.0.0.8 - - [10/Nov/2026:09:14:02 +0000] "POST /oauth/token HTTP/1.1" 200 912
10.0.0.8 - - [10/Nov/2026:09:14:03 +0000] "GET /orders/«uuid» HTTP/1.1" 200 412
10.0.0.9 - - [10/Nov/2026:09:14:05 +0000] "GET /?utm_source=mail&gclid=«u40» HTTP/1.1" 200 8812
10.0.0.9 - - [10/Nov/2026:09:14:06 +0000] "GET /items?cursor=«u24»&limit=50 HTTP/1.1" 200 5120
10.0.0.4 - - [10/Nov/2026:09:14:09 +0000] "GET /avatar/«h32»?s=80 HTTP/1.1" 304 0
@@ prometheus
  - job_name: kubelet
    bearer_token_file: /var/run/secrets/kubernetes.io/serviceaccount/token
    basic_auth:
      password: <secret>
# TYPE auth_tokens_issued_total counter
auth_tokens_issued_total{grant="password"} 1822
vault_secret_kv_count{mount_point="secret/"} 41
build_info{revision="«h40»",version="2.4.0"} 1
@@ readme
## Authentication
Create a personal access token in your account settings and export it as ACME_TOKEN.
The password must be at least twelve characters long.
Tokens expire after one hour; the client refreshes them for you.
| API_KEY | Key used to call the billing service | required |
| SESSION_SECRET | Signs session cookies | none |
Note: the secret is shown only once.
- Passwords: now hashed with Argon2id
See https://docs.acme.io/guides/api-keys#rotating-a-key for details.
@@ agent-notes
The failure comes from a missing STRIPE_SECRET_KEY in the CI environment.
I moved the password check into validateCredentials and added two tests.
The token is refreshed in src/auth/refresh.ts, line 41.
This regressed in «h7», which renamed api_key to apiKey.
// TODO: rotate the signing key without a restart
# password is optional when using IAM authentication
 * @param token - the bearer token from the request
    :param password: plain text password to verify
@@ gitignore
.env
.env.*.local
*.pem
secrets/
config/credentials/*.key
terraform.tfstate*
@@ powershell-refs
$credential = Get-Credential
$token = (Get-AzAccessToken).Token
$secret = Get-AzKeyVaultSecret -VaultName acme -Name DbPassword
Password             : System.Security.SecureString
PasswordLastSet      : 11/10/2026 9:14:02 AM
Thumbprint           : «H40»
ObjectGUID           : «uuid»
@@ systemctl
● acme-api.service - Acme API
     Loaded: loaded (/etc/systemd/system/acme-api.service; enabled)
     Active: active (running) since Tue 2026-11-10 09:14:02 UTC; 2h ago
   Main PID: «d4» (node)
     CGroup: /system.slice/docker-«h64».scope
EnvironmentFile=/etc/acme/secrets.env
LoadCredential=db-password:/etc/acme/db-password
@@ apt
Get:1 http://deb.debian.org/debian bookworm/main amd64 libsecret-1-0 amd64 0.20.5-3 [92.8 kB]
Setting up passwd (1:4.13+dfsg1-1) ...
Unpacking gnome-keyring (42.1-1+b2) ...
deb [signed-by=/etc/apt/keyrings/docker.gpg] https://download.docker.com/linux/debian bookworm stable
SHA256: «h64»
MD5sum: «h32»
@@ backups
repository «h8» opened (version 2, compression level auto)
using parent snapshot «h8»
Files:  41 new, 12 changed, 8812 unmodified
snapshot «h8» saved
Fatal: wrong password or no key found
@@ dns-mail
acme.io.  300  IN  TXT  "google-site-verification=«u43»"
mail._domainkey.acme.io.  300  IN  TXT  "v=DKIM1; k=ed25519; p=«b32»"
Message-ID: <«uuid»@mail.acme.io>
Subject: Reset your password
Authentication-Results: mx.acme.io; dkim=pass; spf=pass
Content-Type: multipart/alternative; boundary="«h28»"
postfix/smtp[«d4»]: «H10»: to=<ana@acme.io>, status=sent (250 2.0.0 OK)
@@ wrangler
name = "edge-auth"
account_id = "«h32»"
[[kv_namespaces]]
binding = "TOKENS"
id = "«h32»"
✨ Success! Uploaded secret API_TOKEN
Current Version ID: «uuid»
@@ vercel-env
 name                 value        environments    created
 AUTH_SECRET          Encrypted    Production      12d ago
 POSTGRES_PASSWORD    Encrypted    Preview         40d ago
Inspect: https://vercel.com/acme/web/«a28»
{"projectId":"prj_«a28»","orgId":"team_«a24»"}
@@ xcode
    Signing Identity: "Apple Development: Ana Ruiz («U10»)"
    DEVELOPMENT_TEAM = «U10»;
    «H24» /* KeychainStore.swift in Sources */ = {isa = PBXBuildFile; fileRef = «H24»; };
    <key>NSFaceIDUsageDescription</key>
    <string>Unlock your saved passwords</string>
    let token = try keychain.string(forKey: .accessToken)
    android:inputType="textPassword"
@@ iam-policy
  "Statement": [{
    "Sid": "ReadAppSecrets",
    "Effect": "Allow",
    "Action": ["secretsmanager:GetSecretValue", "kms:Decrypt"],
    "Resource": "arn:aws:secretsmanager:eu-west-1:«d12»:secret:prod/*",
    "Condition": {
      "StringEquals": {
        "token.actions.githubusercontent.com:aud": "sts.amazonaws.com"
@@ queue-message
    "MessageId": "«uuid»",
    "MD5OfBody": "«h32»",
    "SequenceNumber": "«d20»",
    "PartitionKey": "customer-«d5»",
    "AttributeName": "pk",
    "KeyType": "HASH"
    "ConsumedCapacity": null
@@ celery
[«ts»: INFO/MainProcess] Connected to amqp://worker:**@mq:5672//
[«ts»: INFO/MainProcess] Task accounts.send_password_reset[«uuid»] received
[«ts»: INFO/ForkPoolWorker-2] Task accounts.purge_tokens[«uuid»] succeeded in 0.41s: None
INFO:     Uvicorn running on http://0.0.0.0:8000 (Press CTRL+C to quit)
INFO:     10.0.0.7:50122 - "POST /auth/token HTTP/1.1" 422 Unprocessable Entity
@@ app-config
[auth]
token_lifetime = 3600
password_min_length = 12
secret_backend = "vault"
api_key_header = "X-Api-Key"
require_password_change = false
signing_key_file = "/etc/acme/signing.pem"
password_encryption = scram-sha-256
session_cookie_name = "acme_session"
client_secret = "op://prod/oidc/client-secret"
@@ editor-config
  { "key": "ctrl+shift+t", "command": "workbench.action.tasks.test" },
  "editor.semanticTokenColorCustomizations": {},
  "git.terminalAuthentication": false,
  "env": { "GITHUB_TOKEN": "$\{input:github_token}" },
  "keywords": ["auth", "token", "oauth"],
  "author": "Ana Ruiz <ana@acme.io>",
  "private": true,
@@ doctl-list
ID           Name      Public IPv4     Region    Status
«d9»    web-01    203.0.113.14    fra1      active
«uuid»    prod-pg    pg    16    online
Validating token... OK
Error: Unable to initialize DigitalOcean API client: access token is required.
@@ c-source
#define MAX_PASSWORD_LEN 128
#define TOKEN_EOF 0x100
static int read_secret(const char *path, unsigned char *key, size_t key_len)
    char *token = strtok(line, " \t");
    struct passwd *pwd = getpwuid(uid);
    explicit_bzero(password, sizeof(password));
#1  0x0000«h12» in next_token (lexer=0x«h12») at lexer.c:88
==«d5»==ERROR: AddressSanitizer: heap-use-after-free on address 0x«h12»
@@ playwright
  await page.getByLabel("Password").fill(process.env.E2E_PASSWORD!);
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page.getByText("Invalid password")).toBeVisible();
Running 14 tests using 4 workers
  ✓  3 [chromium] › auth/reset-password.spec.ts:12:5 › sends a reset link (1.4s)
    attachment #1: screenshot (image/png) test-results/auth-login-«h5»-chromium/test-failed-1.png
`
