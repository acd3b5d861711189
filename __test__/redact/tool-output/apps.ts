export default String.raw`
§dotenv-openai PORT=3000
OPENAI_API_KEY=!{openai}
§dotenv-auth NEXTAUTH_URL=https://shop.acme.io
NEXTAUTH_SECRET="!{b32}"
§laravel APP_ENV=production
APP_KEY=base64:!{b32}
§twilio TWILIO_ACCOUNT_SID=AC@{h32}
TWILIO_AUTH_TOKEN=!{h32}
§short-name DB_USER=shop
DB_PWD=!{soft}
§django SECRET_KEY = '!{django}'
§django-db     'default': {
        'USER': 'shop',
        'PASSWORD': '!{pw}',
§py-connect conn = psycopg2.connect(host="db.acme.io", user="etl", password="!{hum}")
§py-smtp server.starttls()
server.login("alerts@acme.io", "!{w16}")
§py-auth r = requests.get(url, auth=("svc_report", "!{pw}"))
§py-environ environ({'HOME': '/root', 'HF_TOKEN': '!{hf}', 'LANG': 'C.UTF-8'})
§py-repr Settings(debug=False, jwt_secret='!{u43}', port=8000)
§pytest-locals api_key    = '!{a32}'
timeout    = 30
§node-config {
  host: 'db.acme.io',
  user: 'shop',
  password: '!{pw}',
  port: 5432
}
§nodemailer auth: { user: 'apikey', pass: '!{sendgrid}' },
§js-fallback const secret = process.env.JWT_SECRET || '!{h64}';
§js-client const web = new WebClient('!{slack}');
§js-sign const token = jwt.sign({ id: user.id }, '!{a32}', { expiresIn: '1h' });
§playwright await page.goto('https://admin.acme.io');
await page.getByLabel('Password').fill('!{hum}');
§pino {"level":30,"msg":"login","body":"{\"user\":\"dana\",\"password\":\"!{hum}\"}"}
§rails-params   Parameters: {"user"=>{"email"=>"dana@acme.io", "password"=>"!{hum}"}}
§rails-master $ cat config/master.key
!{h32}
§spring spring.datasource.username=shop
spring.datasource.password=!{pw}
§spring-generated Using generated security password: !{uuid}
§java-const private static final String CLIENT_SECRET = "!{a40}";
§java-string DbConfig{url='jdbc:mysql://db/shop', user='shop', password='!{soft}'}
§go-dump config loaded: {Addr::8080 DBUser:shop DBPassword:!{a16} Debug:false}
§logfmt level=debug msg="calling upstream" token=!{h40} attempt=1
§rust-debug Config { port: 8080, api_key: Some("!{a32}"), workers: 4 }
§wordpress define( 'DB_PASSWORD', '!{wild}' );
§php-print Array
(
    [username] => shop
    [password] => !{hum}
)
§dotnet <add key="SmtpPassword" value="!{hum}" />
§powershell $pw = ConvertTo-SecureString '!{hum}' -AsPlainText -Force
§phoenix config :shop, ShopWeb.Endpoint,
  secret_key_base: "!{b48}"
§wifi network={
    ssid="Acme Office"
    psk="!{phrase}"
}
§chat The staging login is dana@acme.io and the password is !{hum}
§mcp "env": { "BRAVE_API_KEY": "!{brave}" }
§ps app  4121  0.3  1.2 /usr/bin/exporter --db.user=mon --db.password=!{a16} --port=9104
§env-example # Copy to .env and fill in
DATABASE_PASSWORD=
OPENAI_API_KEY=your-api-key-here
JWT_SECRET=<generate with openssl>
TOKEN_TTL=3600
PASSWORD_MIN_LENGTH=12
AUTH_PROVIDER=keycloak
GOOGLE_APPLICATION_CREDENTIALS=/etc/gcp/key.json
§printenv PWD=/home/dana/shop
OLDPWD=/home/dana
SSH_AUTH_SOCK=/tmp/ssh-@{a10}/agent.@{d4}
GPG_KEY=@{H40}
XDG_SESSION_ID=14
TOKENIZERS_PARALLELISM=false
§py-source def authenticate(username: str, password: str) -> User | None:
    user = repo.find(username=username)
    if not verify_password(password, user.password_hash):
        raise AuthError("Invalid password")
    token = secrets.token_urlsafe(32)
    api_key = os.environ["API_KEY"]
    return Session(user=user, token=token)
§py-trace Traceback (most recent call last):
  File "/app/auth/tokens.py", line 41, in decode
    payload = jwt.decode(token, settings.SECRET_KEY, algorithms=["HS256"])
jwt.exceptions.ExpiredSignatureError: Signature has expired
KeyError: 'AWS_SECRET_ACCESS_KEY'
§ts-source interface Credentials {
  accessToken: string;
  clientSecret?: string;
}
const [password, setPassword] = useState('');
const token = req.headers.authorization?.split(' ')[1];
const client = new Client({ apiKey: config.apiKey });
fetch(url, { credentials: 'include' });
const TOKEN_KEY = 'auth_token';
§node-trace SyntaxError: Unexpected token '<', "<!DOCTYPE "... is not valid JSON
    at JSON.parse (<anonymous>)
    at refreshToken (/app/src/auth/session.js:88:21)
JsonWebTokenError: secret or public key must be provided
§jest PASS src/auth/password.test.ts
  ✓ hashes the password with a fresh salt (84 ms)
  ✓ rejects an expired token (3 ms)
  ✓ hides the API key in errors (1 ms)
Tests:       3 passed, 3 total
§go-test === RUN   TestTokenRefresh
--- PASS: TestTokenRefresh (0.02s)
--- PASS: TestPassword/too_short (0.00s)
ok  	github.com/acme/shop/internal/auth	0.412s
§go-source 	Password string
	token, err := src.Token()
	cfg.Secret = os.Getenv("APP_SECRET")
	req.Header.Set("Authorization", "Bearer "+token)
§rails-log Started POST "/users/sign_in" for @{ip}
Processing by Devise::SessionsController#create as HTML
  Parameters: {"authenticity_token"=>"[FILTERED]", "password"=>"[FILTERED]"}
Completed 303 See Other in 241ms
§java-trace org.springframework.security.authentication.BadCredentialsException: Bad credentials
	at com.acme.auth.TokenFilter.doFilterInternal(TokenFilter.java:52)
HikariPool-1 - Added connection org.postgresql.jdbc.PgConnection@@{h8}
password................................<masked>
§json-log
×10 {"level":"info","ts":"@{t}","trace_id":"@{h32}","msg":"order created"}
§sidekiq
×8 @{t} pid=7 tid=@{l5} class=PasswordResetJob jid=@{h24} INFO: start
§i18n   "password": "Password",
  "forgotPassword": "Forgot your password?",
  "tokenExpired": "This link has expired",
  "apiKey": "API key",
§form <label for="password">Password</label>
<input type="password" name="password" autocomplete="current-password">
<li key={item.id}>{item.name}</li>
§sshd
×7 sshd[@{d5}]: Failed password for invalid user @{word} from @{ip} port 5@{d4} ssh2
§django-validators AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
]
SESSION_COOKIE_SECURE = True
PASSWORD_RESET_TIMEOUT = 3600
SECRET_KEY = env("DJANGO_SECRET_KEY")
LOGIN_REDIRECT_URL = "/dashboard/"
§pytest platform linux -- Python 3.12.5, pytest-8.3.2, pluggy-1.5.0
collected 48 items
tests/test_auth.py::test_login_wrong_password PASSED     [ 12%]
tests/test_auth.py::test_token_rotation FAILED           [ 14%]
tests/test_keys.py::test_revoke[api_key] SKIPPED         [ 16%]
>       assert response.status_code == 200
E       assert 401 == 200
E        +  where 401 = <Response [401]>.status_code
self = <tests.test_auth.TestTokens object at 0x7f@{h10}>
1 failed, 46 passed, 1 skipped in 3.18s
§go-panic panic: runtime error: invalid memory address or nil pointer dereference
[signal SIGSEGV: segmentation violation code=0x1 addr=0x18 pc=0x@{h6}]
goroutine 41 [running]:
github.com/acme/shop/auth.(*TokenStore).Get(0x0, {0xc000@{h6}, 0x24})
	/src/auth/store.go:57 +0x2c
net/http.HandlerFunc.ServeHTTP(...)
exit status 2
§rust-source pub struct Login {
    pub username: String,
    pub password: SecretString,
}
impl Lexer {
    fn next_token(&mut self) -> Option<Token> {
        let token = Token::Ident(self.read_word());
        self.tokens.push(token.clone());
§java-source @Service
public class AccountService {
    @Value("$\{jwt.secret}")
    private String secret;
    private static final String TOKEN_HEADER = "X-Auth-Token";
    public void changePassword(User user, char[] password) {
        user.setPassword(encoder.encode(new String(password)));
        repository.save(user);
§csharp-source var builder = WebApplication.CreateBuilder(args);
var secret = builder.Configuration["Jwt:Secret"];
builder.Services.AddAuthentication(JwtBearerDefaults.AuthenticationScheme);
public string Password { get; set; } = string.Empty;
public async Task RunAsync(CancellationToken token = default)
§php-source 'mysql' => [
    'driver' => 'mysql',
    'username' => env('DB_USERNAME', 'forge'),
    'password' => env('DB_PASSWORD', ''),
],
$request->validate(['password' => 'required|min:12|confirmed']);
$token = $user->createToken('mobile')->plainTextToken;
§rails-routes               Prefix Verb   URI Pattern                    Controller#Action
    new_user_session GET    /users/sign_in(.:format)       devise/sessions#new
   new_user_password GET    /users/password/new(.:format)  devise/passwords#new
       user_password PATCH  /users/password(.:format)      devise/passwords#update
         oauth_token POST   /oauth/token(.:format)         doorkeeper/tokens#create
            api_keys GET    /api_keys(.:format)            api_keys#index
§tokenizer-config   "bos_token": "<s>",
  "eos_token": "</s>",
  "pad_token": null,
  "unk_token": "<unk>",
  "tokenizer_class": "LlamaTokenizer",
  "model_max_length": 4096,
  "num_key_value_heads": 8
§readme ## Authentication
Create a token under Settings, then export it before running the CLI.
The password must be at least twelve characters long.
Secrets are read from the environment and never written to disk.
If the key is lost, revoke it and issue another.
| Variable | Meaning | Default |
| API_TOKEN | Token used for uploads | none |
| SESSION_SECRET | Signs the session cookie | required |
§next-dev   ▲ Next.js 14.2.7
  - Local:        http://localhost:3000
  - Environments: .env.local
 ✓ Compiled /api/auth/[...nextauth] in 812ms (624 modules)
 GET /api/auth/session 200 in 41ms
 POST /api/auth/callback/credentials 401 in 118ms
[next-auth][warn][NO_SECRET]
§uvicorn INFO:     Started server process [@{d4}]
INFO:     Waiting for application startup.
INFO:     Loaded settings: db_password=SecretStr('**********') workers=4
INFO:     Uvicorn running on http://0.0.0.0:8000 (Press CTRL+C to quit)
INFO:     @{ip}:51244 - "POST /token HTTP/1.1" 200 OK
INFO:     Task send_receipt[@{uuid}] succeeded in 0.41s
§metrics # HELP auth_tokens_issued_total Tokens issued since start.
# TYPE auth_tokens_issued_total counter
auth_tokens_issued_total{grant="password"} @{d4}
auth_tokens_issued_total{grant="refresh_token"} @{d5}
process_resident_memory_bytes 1.48e+08
build_info{revision="@{h40}",version="2.4.0"} 1
§theme   --color-token-keyword: #@{h6};
  --font-mono: ui-monospace, Menlo, monospace;
.token.comment { color: #6a737d; }
.password-field:focus { outline: 2px solid var(--accent); }
  background: url(data:image/png;base64,iVBORw0KGgoAAAANSUhEUg@{a62}==);
§zod const signupSchema = z.object({
  email: z.string().email(),
  password: z.string().min(12),
  inviteToken: z.string().optional(),
});
export const useOrders = () => useQuery({ queryKey: ['orders'], queryFn: listOrders });
§cassette-masked interactions:
- request:
    method: GET
    uri: https://api.acme.io/v1/rates?api_key=REDACTED
    headers:
      Authorization: ['[FILTERED]']
  response:
    status: {code: 200, message: OK}
§grep-refs src/config.ts:12:  stripeKey: requireEnv('STRIPE_SECRET_KEY'),
src/mail.ts:8:  auth: { user: env.SMTP_USER, pass: env.SMTP_PASS },
src/db.ts:21:  password: process.env.PGPASSWORD,
docs/setup.md:40:Set ADMIN_PASSWORD before the first start.
infra/main.tf:77:  client_secret = var.client_secret
§android-log I/ActivityManager: Start proc @{d4}:io.acme.shop/u0a211
D/OkHttp: --> POST https://api.acme.io/oauth/token
D/OkHttp: Authorization: ██
D/OkHttp: <-- 200 OK (184ms)
W/Keystore: Key not found for alias: session_key
E/AndroidRuntime: FATAL EXCEPTION: main
§flags features:
  - key: new-checkout-flow
    enabled: true
    rollout: 25
  - key: passwordless_login
    enabled: false
auth:
  token_lifetime: 15m
  password_hasher: argon2id
  private_key_path: /etc/shop/jwt.pem
§training Loading checkpoint shards: 100%|██████████| 4/4 [00:06<00:00,  1.61s/it]
Using snapshot /root/.cache/huggingface/hub/models--acme--ranker/snapshots/@{h40}
Setting pad_token_id to eos_token_id:2 for open-end generation.
wandb: Run data is saved locally in wandb/run-20261104_091244-@{l8}
{'loss': 1.8421, 'learning_rate': 4.2e-05, 'epoch': 0.31}
tokens/sec: 18342.7
§sentry-event   "event_id": "@{h32}",
  "release": "shop@@{h12}",
  "environment": "production",
  "culprit": "auth.views.reset_password",
  "vars": { "password": "[Filtered]", "attempts": "3" },
  "span_id": "@{h16}"
§blkid /dev/nvme0n1p1: UUID="@{H4}-@{H4}" TYPE="vfat" PARTUUID="@{uuid}"
/dev/nvme0n1p2: UUID="@{uuid}" TYPE="crypto_LUKS"
/dev/mapper/root: LABEL="root" UUID="@{uuid}" TYPE="ext4"
§passwd root:x:0:0:root:/root:/bin/bash
www-data:x:33:33:www-data:/var/www:/usr/sbin/nologin
postgres:x:105:111:PostgreSQL administrator:/var/lib/postgresql:/bin/bash
[sudo] password for dana:
passwd: password updated successfully
§xcode CodeSign /Users/dana/Library/Developer/Xcode/DerivedData/Shop-@{w28}/Build/Shop.app
    Signing Identity:     "Apple Development: Dana Reyes (@{U10})"
    Provisioning Profile: "iOS Team Provisioning Profile: io.acme.shop"
		@{H24} /* KeychainStore.swift in Sources */,
** BUILD SUCCEEDED **
§rspec Randomized with seed @{d5}
PasswordsController
  sends reset instructions to a known address
  does not reveal whether an account exists
ApiKey
  is revoked when its owner leaves
Finished in 1.92 seconds (files took 2.4 seconds to load)
31 examples, 0 failures
§shell-script #!/usr/bin/env bash
set -euo pipefail
: "$\{DEPLOY_TOKEN:?must be set}"
password="$(cat /run/secrets/db_password)"
if [ -z "$password" ]; then
  echo "password: missing" >&2
  exit 1
fi
mysql -u app -p"$password" shop < schema.sql
§spring-start INFO 1 --- [main] com.acme.ShopApplication : Starting ShopApplication v2.4.0 using Java 21.0.4
INFO 1 --- [main] com.acme.ShopApplication : The following 1 profile is active: "prod"
INFO 1 --- [main] o.s.cloud.context.scope.GenericScope : BeanFactory id=@{uuid}
INFO 1 --- [main] o.a.k.c.utils.AppInfoParser : Kafka commitId: @{h16}
INFO 1 --- [main] o.s.b.w.e.tomcat.TomcatWebServer : Tomcat started on port 8080 (http)
WARN 1 --- [exec-3] c.a.auth.TokenFilter : Token rejected: audience mismatch
§graphql type Mutation {
  login(email: String!, password: String!): AuthPayload!
  revokeToken(id: ID!): Boolean!
}
type AuthPayload {
  token: String!
  expiresAt: DateTime!
§argparse parser = argparse.ArgumentParser(prog="sync")
parser.add_argument("--token", help="API token (default: $SYNC_TOKEN)")
parser.add_argument("--ask-password", action="store_true")
args = parser.parse_args()
password = getpass.getpass("Password: ") if args.ask_password else None
rows.sort(key=lambda row: row.created_at)
§proto syntax = "proto3";
message LoginRequest {
  string username = 1;
  string password = 2;
  string page_token = 3;
`
