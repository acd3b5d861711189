export default String.raw`
§env-groq # Inference
GROQ_API_KEY=!{groq}
MODEL=llama-3.1-70b
§env-discord DISCORD_TOKEN=!{discord}
GUILD_ID=@{d18}
§env-mail MAIL_USERNAME=noreply@fleet.dev
MAIL_PASSWORD="!{apppw}"
§env-salt API_TOKEN_SALT=!{b16}
§env-commented # old: STRIPE_KEY=!{rk}
§declare declare -x HOME="/home/omar"
declare -x ANTHROPIC_API_KEY="!{anthropic}"
§flask app = Flask(__name__)
app.secret_key = "!{flask}"
§flask-config app.config['JWT_SECRET_KEY'] = '!{dash}'
§py-setenv os.environ["GOOGLE_API_KEY"] = "!{google}"
§py-typed class Settings(BaseSettings):
    admin_password: str = "!{hum}"
§py-getenv DB_PASS = os.getenv("DB_PASS", "!{a18}")
§py-fernet cipher = Fernet(b"!{fernet}")
§py-traceback   File "/srv/fleet/sync.py", line 22, in <module>
    ssh.connect("depot.fleet.dev", username="sync", password="!{soft}")
paramiko.ssh_exception.SSHException: Error reading SSH protocol banner
§py-namespace INFO:root:args: Namespace(host='api.fleet.dev', token='!{h40}', dry_run=False)
§py-superuser >>> user.set_password('!{hum}')
>>> user.save()
§notebook     "wandb.login(key=\"!{h40}\")\n",
§streamlit [connections.warehouse]
account = "xy@{d5}"
private_key_passphrase = "!{phrase}"
§express app.use(session({ secret: '!{dash}', resave: false }));
§js-algolia const ALGOLIA_ADMIN_KEY = '!{h32}';
§js-console Connecting with {"host":"mqtt.fleet.dev","username":"gateway","password":"!{wild}"}
§js-debug   fleet:auth refreshed access token: !{jwt} +212ms
§pm2 env_production: {
  PORT: 8080,
  COOKIE_SECRET: "!{u48}",
},
§ruby-inspect #<Partner id: 12, name: "Depot West", api_token: "!{a24}", active: true>
§ruby-config Devise.setup do |config|
  config.pepper = '!{h128}'
§rails-credentials $ bin/rails credentials:show
mailgun:
  smtp_password: !{mailgun}
§java-jdbc Connection c = DriverManager.getConnection("jdbc:postgresql://pg/fleet", "fleet", "!{pw}");
§java-opts Picked up JAVA_TOOL_OPTIONS: -Xmx2g -Djavax.net.ssl.keyStorePassword=!{soft}
§spring-yaml         registration:
          keycloak:
            client-id: portal
            client-secret: !{a32}
§tomcat <user username="manager" password="!{hum}" roles="manager-gui"/>
§kotlin LoginRequest(email=omar@fleet.dev, password=!{hum}, remember=true)
§android-string <string name="partner_client_secret" translatable="false">!{h40}</string>
§swift static let apiSecret: String = "!{a44}"
§plist <key>APIToken</key>
<string>!{h40}</string>
§go-bytes var jwtKey = []byte("!{a40}")
§go-struct redis.Options{Addr:"cache:6379", Username:"", Password:"!{a28}", DB:0}
§rust-const const WEBHOOK_SECRET: &str = "!{whsec}";
§c-define #define WIFI_SSID "DepotWest"
#define WIFI_PASS "!{soft}"
§php-dump   ["db_pass"]=>
  string(16) "!{a16}"
§php-array     'username' => 'fleet',
    'password' => '!{wild}',
§dotnet-secrets $ dotnet user-secrets list
Jwt:SigningKey = !{b48}
§csharp var credential = new NetworkCredential("svc_dispatch", "!{hum}");
§net-user net user dispatch !{hum} /add
§gitea [security]
INSTALL_LOCK   = true
INTERNAL_TOKEN = !{jwt}
§first-boot Created the first administrator.
  Login:    admin@fleet.dev
  Password: !{a14}
§handover | Service | User | Password |
|---|---|---|
| Grafana | admin | !{hum} |
§prompt Can you call the routing API for me? My API key is !{uuid}
§seed-phrase MNEMONIC="!{mnemonic}"
§wallet DEPLOYER_PRIVATE_KEY=0x!{h64}
§env-sample MQTT_PASSWORD=changeme
MAPS_API_KEY=xxxxxxxxxxxxxxxx
SESSION_SECRET=__REPLACE_ME__
ACCESS_TOKEN_EXPIRE_MINUTES=30
JWT_ALGORITHM=RS256
JWT_PUBLIC_KEY_PATH=./keys/jwt.pub
SECRETS_BACKEND=vault
OAUTH_TOKEN_URL=https://sso.fleet.dev/token
CACHE_KEY_PREFIX=fleet_prod
§ci-env GITHUB_SHA=@{h40}
GITHUB_RUN_ID=@{d11}
RUNNER_TRACKING_ID=github_@{uuid}
INVOCATION_ID=@{h32}
PYTHON_SHA256=@{h64}
XAUTHORITY=/run/user/1000/gdm/Xauthority
GIT_ASKPASS=/usr/share/code/askpass.sh
PASSWORD_STORE_DIR=/home/omar/.password-store
§fastapi oauth2_scheme = OAuth2PasswordBearer(tokenUrl="token")
@router.post("/token", response_model=Token)
async def login(form: OAuth2PasswordRequestForm = Depends()):
    driver = await drivers.verify(form.username, form.password)
    access_token = create_access_token(subject=driver.id)
    return {"access_token": access_token, "token_type": "bearer"}
§py-client class Client:
    def __init__(self, api_key: Optional[str] = None, timeout: float = 10.0):
        """Create a client.
        :param api_key: Key from the dashboard; read from FLEET_API_KEY if omitted.
        """
        self._api_key = api_key or os.environ.get("FLEET_API_KEY")
        self.headers = {"Authorization": f"Bearer {self._api_key}"}
        self.dsn = f"postgresql://{user}:{password}@{self.host}/{name}"
§py-errors pydantic_core._pydantic_core.ValidationError: 2 validation errors for Settings
secret_key
  Field required [type=missing, input_value={}, input_type=dict]
django.core.exceptions.ImproperlyConfigured: The SECRET_KEY setting must not be empty.
botocore.exceptions.NoCredentialsError: Unable to locate credentials
AttributeError: 'NoneType' object has no attribute 'access_token'
§django-debug DATABASES	{'default': {'ENGINE': 'django.db.backends.postgresql', 'PASSWORD': '********************'}}
EMAIL_HOST_PASSWORD	'********************'
CSRF_COOKIE_NAME	'csrftoken'
SESSION_ENGINE	'django.contrib.sessions.backends.db'
SIGNING_BACKEND	'django.core.signing.TimestampSigner'
§airflow [@{t}] {base.py:84} INFO - Using connection ID 'warehouse' for task execution.
[@{t}] {base.py:73} INFO - Host: pg.fleet.dev, Login: etl, Password: ***
[@{t}] {taskinstance.py:1206} INFO - Marking task as SUCCESS. dag_id=trips, task_id=refresh_token
[@{t}] {local_task_job_runner.py:240} INFO - Task exited with return code 0
§nest [Nest] 41  - LOG [InstanceLoader] JwtModule dependencies initialized +1ms
[Nest] 41  - LOG [RoutesResolver] AuthController {/auth}: +4ms
[Nest] 41  - LOG [RouterExplorer] Mapped {/auth/reset-password/:token, POST} route +0ms
[Nest] 41  - ERROR [ExceptionHandler] JwtStrategy requires a secret or key
    at new JwtStrategy (/srv/node_modules/passport-jwt/lib/strategy.js:45:15)
§js-service async function rotate(account) {
  const { accessToken, refreshToken } = await provider.refresh(account);
  const secret = crypto.randomBytes(32).toString('hex');
  account.password = await bcrypt.hash(input.password, 12);
  localStorage.setItem('refresh_token', refreshToken);
  const cacheKey = ['account', account.id].join(':');
  return { token: accessToken, password: undefined };
§vue <template>
  <PasswordInput v-model="form.password" :minlength="10" />
  <tr v-for="key in apiKeys" :key="key.id">
    <td>{{ key.name }}</td>
  <button @click="revokeToken(key)">Revoke</button>
</template>
§enum export enum AuthError {
  InvalidPassword = 'INVALID_PASSWORD',
  TokenExpired = 'TOKEN_EXPIRED',
  MissingApiKey = 'MISSING_API_KEY',
}
export const RESET_PASSWORD = 'auth/RESET_PASSWORD';
export const API_KEY_HEADER = 'x-api-key';
§vitest  RUN  v2.0.5 /srv/portal
 ✓ src/auth/token.spec.ts (14 tests) 22ms
 ❯ src/auth/secret.spec.ts (6 tests | 1 failed) 41ms
AssertionError: expected undefined to be defined
    expect(body.token).toEqual(expect.any(String));
    expect(user).not.toHaveProperty('password');
 Test Files  1 failed | 11 passed (12)
§cargo-test running 5 tests
test lexer::tests::string_token_with_escape ... ok
test auth::tests::secret_is_zeroed_on_drop ... ok
test auth::tests::wrong_password ... FAILED
  left: Token { kind: Ident, span: 4..9 }
 right: Token { kind: Keyword, span: 4..9 }
note: run with RUST_BACKTRACE=1 to display a backtrace
  12:     0x55@{h10} - tracker::auth::verify::h@{h16}
§go-config type Config struct {
	APIKey       string
	ClientSecret string
	TokenTTL     time.Duration
}
var ErrInvalidToken = errors.New("token: invalid signature")
	password := r.FormValue("password")
	return nil, fmt.Errorf("read secret %q: %w", name, err)
	dsn := fmt.Sprintf("user=%s password=%s host=%s", c.User, c.Password, c.Host)
§zerolog
×7 time=@{t} level=INFO msg="position stored" truck=@{uuid} req=@{l20}
time=@{t} level=WARN msg="token expires soon" expires_in=42s
time=@{t} level=INFO msg="config loaded" password_set=true api_key=[REDACTED]
§ruby-model class Driver < ApplicationRecord
  has_secure_password
  has_secure_token :auth_token
  validates :password, length: { minimum: 10 }, allow_nil: true
  encrypts :otp_secret
Rails.application.config.filter_parameters += [:passw, :secret, :token, :_key]
  password: <%= ENV["FLEET_DATABASE_PASSWORD"] %>
§activejob [ActiveJob] Enqueued RouteJob (Job ID: @{uuid}) to Sidekiq(default)
[@{uuid}]   Driver Load (0.6ms)  SELECT "drivers".* FROM "drivers" WHERE "auth_token" = $1
[@{uuid}] Can't verify CSRF token authenticity.
[@{uuid}]   Disk Storage (0.4ms) Uploaded file to key: @{l28} (checksum: @{b16})
§jvm-trace javax.net.ssl.SSLHandshakeException: PKIX path building failed
	at java.base/sun.security.ssl.Alert.createSSLException(Alert.java:130)
Caused by: java.security.UnrecoverableKeyException: Password verification failed
	at java.base/java.security.KeyStore.load(KeyStore.java:1500)
	... 42 common frames omitted
"http-nio-8080-exec-4" #38 daemon prio=5 tid=0x00007f@{h10} nid=0x@{h4} waiting on condition
§spring-refs spring.mail.password=$\{MAIL_PASSWORD}
server.ssl.key-store=classpath:fleet.p12
server.ssl.key-alias=fleet
spring.cloud.vault.authentication=KUBERNETES
security.token.validity-seconds=900
      <password>$\{env.NEXUS_PASSWORD}</password>
§keycloak WARN  [org.keycloak.events] type="LOGIN_ERROR", realmId="@{uuid}", clientId="portal", error="invalid_user_credentials"
WARN  [org.keycloak.events] type="REFRESH_TOKEN_ERROR", grant_type="refresh_token", client_auth_method="client-secret"
INFO  [org.keycloak.events] type="UPDATE_PASSWORD", userId="@{uuid}", credential_type="password"
§aspnet info: Microsoft.Hosting.Lifetime[14]
      Now listening on: http://[::]:8080
warn: Microsoft.AspNetCore.DataProtection.KeyManagement.XmlKeyManager[35]
      No XML encryptor configured. Key {@{uuid}} may be persisted in unencrypted form.
      Bearer was not authenticated. Failure message: IDX10223: Lifetime validation failed.
      Request id "0HN@{U10}:00000002" finished in 12.4ms
§laravel-log production.ERROR: No application encryption key has been specified.
#0 /var/www/vendor/laravel/framework/src/Illuminate/Database/Connectors/Connector.php(65): PDO->__construct('mysql:host=db;p...', 'fleet', Object(SensitiveParameterValue))
#1 /var/www/app/Http/Middleware/VerifyCsrfToken.php(28): handle()
  2019_12_14_000001_create_personal_access_tokens_table ........ 31ms DONE
   INFO  Application key set successfully.
§elixir [info] POST /api/sessions
[debug] Processing with FleetWeb.SessionController.create/2
  Parameters: %{"email" => "omar@fleet.dev", "password" => "[FILTERED]"}
request_id=@{u20} [info] Sent 201 in 212ms
    field :password, :string, virtual: true, redact: true
  secret_key_base: System.fetch_env!("SECRET_KEY_BASE")
§c-source static int load_key(const char *path, const char *passphrase)
{
    char *token = strtok(line, " \t");
    unsigned char secret[crypto_box_SECRETKEYBYTES];
#define MAX_PASSWORD_LEN 128
    explicit_bzero(secret, sizeof secret);
parser.c:88:14: error: expected ';' before '}' token
§swift-source func save(token: String, for account: String) throws {
    let query: [String: Any] = [kSecClass as String: kSecClassGenericPassword]
    @State private var password = ""
    SecureField("Password", text: $password)
    case accessToken = "access_token"
§powershell $cred = Get-Credential -UserName svc_dispatch
$secret = Get-AzKeyVaultSecret -VaultName fleet -Name MailKey
PasswordLastSet      : 10/12/2026 8:14:02 AM
PasswordNeverExpires : False
ObjectGUID           : @{uuid}
SID                  : S-1-5-21-@{d10}-@{d10}-@{d9}-1104
Thumbprint           : @{H40}
§journal Oct 12 08:14:02 depot sshd[@{d4}]: Accepted publickey for omar from @{ip} port 50122 ssh2: RSA SHA256:@{a43}
Oct 12 08:14:09 depot sudo[@{d4}]: omar : TTY=pts/0 ; PWD=/opt/fleet ; USER=root ; COMMAND=/usr/bin/systemctl restart ingest
Oct 12 08:14:09 depot sudo[@{d4}]: pam_unix(sudo:session): session opened for user root(uid=0)
Oct 12 08:14:10 depot systemd[1]: Started Forward Password Requests to Wall Directory Watch.
Oct 12 08:14:12 depot systemd[1]: docker-@{h64}.scope: Deactivated successfully.
§review The token is refreshed twice when two tabs wake together.
I moved the secret out of the compose file and into the vault.
Key point: the password never reaches the client bundle.
Basic authentication stays available for the old depot scanners.
Next step: rotate the credentials in staging, then in production.
Fixed by @{h40}.
§schema     "apiKey": {
      "type": "string",
      "description": "Key issued to the partner",
      "writeOnly": true
    "required": ["clientId", "clientSecret"],
    "passwordPolicy": "length(10) and notUsername",
§keybindings   { "key": "ctrl+shift+t", "command": "workbench.action.tasks.test" },
  "editor.semanticTokenColorCustomizations": { "enabled": true },
  "editor.maxTokenizationLineLength": 20000,
  "git.terminalAuthentication": false,
§chain   transactionHash: '0x@{h64}',
  blockHash: '0x@{h64}',
  tokenAddress: '0x@{h40}',
  tokenId: 4182n,
  gasUsed: 51234n,
§hexdump 00000000: 7f45 4c46 0201 0100 0000 0000 0000 0000  .ELF............
tracker: ELF 64-bit LSB pie executable, x86-64, BuildID[sha1]=@{h40}, stripped
	libcrypto.so.3 => /lib/x86_64-linux-gnu/libcrypto.so.3 (0x00007f@{h10})
	libkeyutils.so.1 => /lib/x86_64-linux-gnu/libkeyutils.so.1 (0x00007f@{h10})
§cli-usage Usage: fleetctl auth <command>
Commands:
  login        Sign in and store a token
  token        Print the current access token
  secret       Manage vehicle secrets
  passwd       Change your password
Flags:
      --client-secret string   OAuth client secret (or FLEET_CLIENT_SECRET)
      --token-ttl duration     Lifetime of new tokens (default 1h0m0s)
§e2e Running 4 tests using 2 workers
  ✓  1 [chromium] › login.spec.ts:12:5 › signs in with a password (2.1s)
  ✘  2 [chromium] › keys.spec.ts:30:5 › shows a new key once (30.0s)
    Error: locator.click: Test timeout of 30000ms exceeded.
      - waiting for getByRole('button', { name: 'Reveal secret' })
    > 34 |   await page.fill('#password', process.env.E2E_PASSWORD!);
    attachment #1: trace (application/zip)
§locale-yaml de:
  sessions:
    password: Passwort
    password_confirmation: Passwort bestätigen
    invalid_token: Der Link ist ungültig.
    api_key: API-Schlüssel
§kotlin-source data class Session(val token: String, val expiresAt: Instant)
class AuthInterceptor(private val store: TokenStore) : Interceptor {
    private val prefKey = stringPreferencesKey("access_token")
        val password = binding.passwordInput.text.toString()
        builder.addHeader("Authorization", "Bearer $token")
§py-lexer for token in tokenize(source):
    if token.type == TokenType.STRING:
        key = token.value.strip('"')
    elif token.type is TokenType.EOF:
        pass
next_token = logits[:, -1].argmax(dim=-1)
key_states = self.k_proj(hidden_states)
§mypy fleet/auth.py:42: error: Argument "password" to "verify" has incompatible type "str | None"; expected "str"  [arg-type]
fleet/keys.py:17: error: "Settings" has no attribute "api_secret"  [attr-defined]
fleet/keys.py:58: note: Revealed type is "pydantic.types.SecretStr"
Found 2 errors in 2 files (checked 84 source files)
§llama llama_model_loader: - kv  14: tokenizer.ggml.model str = gpt2
llm_load_print_meta: n_vocab          = 128256
llm_load_print_meta: BOS token        = 128000
llm_load_print_meta: max token length = 256
llama_perf: eval time = 4120.18 ms / 212 runs (19.43 ms per token)
pulling @{h12}... 100% 4.7 GB
§design-tokens export const tokens = {
  colorPrimary: '#@{h6}',
  radius: { sm: 4, md: 8 },
  <path d="M12 2a5 5 0 0 0-5 5v3H6a2 2 0 0 0-2 2v8h16v-8a2 2 0 0 0-2-2h-1V7a5 5 0 0 0-5-5z"/>
  <div class="PasswordField_root__@{a5} css-@{l7}">
§processes USER       PID %CPU %MEM COMMAND
omar      @{d4}  0.0  0.1 /usr/bin/gnome-keyring-daemon --components=pkcs11,secrets
root      @{d4}  0.1  0.2 /usr/bin/containerd-shim-runc-v2 -namespace moby -id @{h64}
omar      @{d4}  2.4  3.1 /opt/chrome/chrome --password-store=basic --no-first-run
vault     @{d4}  0.3  0.9 vault agent -config=/etc/vault.d/agent.hcl
§gdb Program received signal SIGABRT, Aborted.
#3  0x000055@{h10} in parse_header (token=0x0, len=0) at src/http.c:212
#4  0x000055@{h10} in check_auth (req=0x7ffc@{h8}, password=<optimized out>) at src/auth.c:64
==@{d5}== Invalid read of size 1
==@{d5}==    definitely lost: 64 bytes in 1 blocks
`
