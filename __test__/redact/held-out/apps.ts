export default String.raw`
@@ django-key
SECRET_KEY = '«!django»'
DEBUG = False
@@ django-db
        "ENGINE": "django.db.backends.postgresql",
        "PASSWORD": "«!human»",
@@ django-form
DEBUG form data: <QueryDict: {'username': ['ana'], 'password': ['«!human»']}>
@@ flask
app.config["SECRET_KEY"] = "«!h48»"
@@ python-repr
Settings(debug=False, smtp_host='smtp.acme.io', smtp_password='«!a16»', workers=4)
@@ python-openai
client = OpenAI(api_key="«!openai»")
@@ python-environ
environ({'HOME': '/root', 'ANTHROPIC_API_KEY': '«!anthropic»', 'LANG': 'C.UTF-8'})
@@ python-smtp
server.starttls()
server.login("alerts@acme.io", "«!apppw»")
@@ python-requests
r = requests.get(url, auth=("reporting", "«!a20»"), timeout=10)
@@ python-wire
send: b'GET /v1/me HTTP/1.1\r\nHost: api.acme.io\r\nAuthorization: Bearer «!a40»\r\n\r\n'
@@ pytest-locals
dsn = None, kwargs = {'host': 'prod-db.acme.io', 'password': '«!pw»', 'user': 'etl'}
E   psycopg2.OperationalError: connection timed out
@@ python-wandb
wandb.login(key="«!h40»")
@@ python-discord
bot.run("«!discord»")
@@ python-setenv
os.environ["GROQ_API_KEY"] = "«!groq»"
@@ node-axios
    headers: Object [AxiosHeaders] {
      Accept: 'application/json',
      Authorization: 'Bearer «!sendgrid»',
@@ node-pool
  options: {
    user: 'api',
    password: '«!pw»',
    port: 5432
@@ node-session
app.use(session({ secret: '«!phrase»', resave: false }));
@@ node-fallback
const jwtSecret = process.env.JWT_SECRET || "«!h64»";
@@ node-slack
const web = new WebClient("«!slack»");
@@ node-pino
{"level":30,"req":{"method":"GET","headers":{"x-api-key":"«!a32»","host":"api.acme.io"}},"msg":"incoming request"}
@@ node-escaped-body
{"level":"debug","body":"{\"clientId\":\"portal\",\"clientSecret\":\"«!u40»\"}"}
@@ nextauth
NEXTAUTH_URL=https://app.acme.io
NEXTAUTH_SECRET=«!b32»
@@ twilio
TWILIO_AUTH_TOKEN=«!h32»
@@ slack-app
SLACK_APP_TOKEN=«!slackapp»
@@ encryption-key
ENCRYPTION_KEY=«!h64»
@@ commented-env
# staging
# DB_PASS=«!simple»
@@ mcp
      "command": "npx",
      "env": { "LINEAR_API_KEY": "«!linear»" }
@@ stripe-listen
Ready! Your webhook signing secret is «!whsec» (^C to quit)
@@ rails-params
  Parameters: {"user"=>{"email"=>"ana@acme.io", "password"=>"«!human»"}}
@@ rails-master
$ cat config/master.key
«!h32»
@@ rails-db
production:
  adapter: mysql2
  password: «!a24»
@@ ruby-inspect
#<Acme::Client:0x0000«h12» @api_key="«!h40»", @timeout=30>
@@ laravel
APP_ENV=production
APP_KEY=base64:«!b32»
@@ wordpress
define( 'DB_PASSWORD', '«!pw»' );
@@ php-array
    'username' => 'postmaster@mg.acme.io',
    'password' => '«!h32»',
@@ php-printr
Array
(
    [db_user] => shop
    [db_pass] => «!simple»
)
@@ php-vardump
  ["api_secret"]=>
  string(32) "«!a32»"
@@ spring-properties
spring.datasource.username=orders
spring.datasource.password=«!pw»
@@ spring-generated
Using generated security password: «!uuid»
@@ spring-yaml
          keycloak:
            client-id: portal
            client-secret: «!a32»
@@ java-tostring
INFO  c.a.Startup - Loaded MailConfig[host=smtp.acme.io, user=noreply, password=«!human», tls=true]
@@ java-jdbc
Connection c = DriverManager.getConnection(url, "billing", "«!human»");
@@ java-opts
java -Xmx2g -Djavax.net.ssl.keyStorePassword=«!a14» -jar app.jar
@@ dotnet-secrets
$ dotnet user-secrets list
Jwt:SigningKey = «!b48»
@@ go-struct
config loaded: {Addr::8080 DB:{Host:db User:api Password:«!a18»} Debug:false}
@@ go-source
var hmacSecret = []byte("«!a48»")
@@ go-logfmt
time=«ts» level=DEBUG msg="token refreshed" user=41 refresh_token=«!u43»
@@ rust-debug
[src/main.rs:41:5] &config = Config { port: 8080, api_token: Some("«!a40»") }
@@ phoenix
config :shop, ShopWeb.Endpoint,
  secret_key_base: "«!s64»"
@@ jupyter
[I ServerApp] Jupyter Server is running at:
[I ServerApp] http://127.0.0.1:8888/lab?token=«!h48»
@@ python-source
class Credentials(BaseModel):
    username: str
    password: SecretStr
    api_key: str | None = None

def authenticate(db: Session, email: str, password: str) -> User:
    hashed_password = pwd_context.hash(password)
    token = secrets.token_urlsafe(32)
    payload = jwt.decode(token, settings.SECRET_KEY, algorithms=["HS256"])
    headers = {"Authorization": f"Bearer {token}"}
    conn = connect(host=host, user=user, password=password)
    return {"access_token": access_token, "token_type": "bearer"}
@@ django-settings
SECRET_KEY = os.environ["DJANGO_SECRET_KEY"]
AUTH_USER_MODEL = "accounts.User"
PASSWORD_RESET_TIMEOUT = 3600
SESSION_COOKIE_SECURE = True
EMAIL_HOST_PASSWORD = env("EMAIL_HOST_PASSWORD", default="")
PASSWORD_HASHERS = ["django.contrib.auth.hashers.Argon2PasswordHasher"]
CACHE_KEY_PREFIX = "shop-v2"
    path("reset/<uidb64>/<token>/", views.confirm, name="password_reset_confirm"),
@@ migrations
  Applying auth.0012_alter_user_first_name_max_length... OK
  Applying authtoken.0003_tokenproxy... OK
INFO  [alembic.runtime.migration] Running upgrade «h12» -> «h12», add api keys
revision = "«h12»"
    sa.Column("password_hash", sa.String(255), nullable=False),
@@ python-traceback
Traceback (most recent call last):
  File "/app/auth/tokens.py", line 52, in refresh
    self.token = self._fetch_token(client_secret=self.client_secret)
  File "/usr/lib/python3.12/site-packages/google/auth/_default.py", line 691, in default
    raise exceptions.DefaultCredentialsError(message)
jwt.exceptions.ExpiredSignatureError: Signature has expired
Settings(db_password=SecretStr('**********'), api_key=None)
Engine(postgresql://app:***@db:5432/app)
@@ ml
tokenizer = AutoTokenizer.from_pretrained(model_id, token=hf_token)
tokenizer.pad_token = tokenizer.eos_token
  "bos_token": "<|begin_of_text|>",
  "eos_token_id": 128009,
  "num_key_value_heads": 8,
max_new_tokens=512, temperature=0.7
step 1200 | loss 2.113 | tokens/s 48211
wandb: Run data is saved locally in wandb/run-20261110_140211-«l8»
/root/.cache/huggingface/hub/models--gpt2/snapshots/«h40»/config.json
@@ typescript-source
export interface AuthOptions {
  clientId: string;
  clientSecret: string;
  refreshToken?: string;
  tokenTtlSeconds: number;
}
const apiKey = process.env.OPENAI_API_KEY;
const TOKEN_STORAGE_KEY = "acme.auth.token";
const { email, password } = req.body;
const passwordHash = await bcrypt.hash(password, 12);
if (!token) throw new UnauthorizedError("Missing token");
const schema = z.object({ password: z.string().min(12) });
await fetch(url, { credentials: "include" });
@@ react
const [password, setPassword] = useState("");
<label htmlFor="password">Password</label>
<input
  type="password"
  autoComplete="current-password"
  value={password}
  onChange={(e) => setPassword(e.target.value)}
/>
{items.map((item) => <Row key={item.id} item={item} />)}
<PasswordField showPassword={visible} />
useQuery({ queryKey: ["api-keys", orgId], queryFn: listKeys });
@@ i18n
  "password": "Password",
  "confirmPassword": "Confirm your password",
  "forgotPassword": "Forgot your password?",
  "passwordTooShort": "Use at least {{min}} characters",
  "apiKey": "API key",
  "tokenExpired": "Your session has ended. Sign in again.",
@@ node-stack
JsonWebTokenError: invalid signature
    at /app/node_modules/jsonwebtoken/verify.js:171:19
    at getSecret (/app/node_modules/jsonwebtoken/verify.js:97:14)
    at TokenService.verify (/app/dist/auth/token.service.js:41:28)
    at process.processTicksAndRejections (node:internal/process/task_queues:95:5)
SyntaxError: Unexpected token '<', "<!DOCTYPE "... is not valid JSON
Error: secretOrPrivateKey must have a value
  digest: '«d10»'
@@ json-logs
{"level":"info","trace_id":"«h32»","span_id":"«h16»","msg":"token issued","user_id":"«uuid»"}
{"level":"warn","event":"login_failed","reason":"wrong_password","attempts":3}
{"level":"info","req":{"headers":{"authorization":"[Redacted]"}},"responseTime":12}
{"level":"info","job":"send_receipt","jid":"«h24»","elapsed":0.41}
{"level":"debug","cache_key":"user:«d5»:profile","hit":true}
{"level":"info","api_key_id":"key_«a12»","action":"revoked"}
@@ env-example
# Copy to .env and fill in
NODE_ENV=development
DB_PASSWORD=
OPENAI_API_KEY=sk-...
GITHUB_TOKEN=<your-token>
DATABASE_URL=postgresql://USER:PASSWORD@HOST:5432/DATABASE
JWT_EXPIRES_IN=15m
ACCESS_TOKEN_TTL=900
PRIVATE_KEY_PATH=./keys/app.pem
GOOGLE_CLIENT_ID=«d12»-«l32».apps.googleusercontent.com
SENTRY_RELEASE=«h40»
@@ rails-log
[«uuid»] Started POST "/users/sign_in" for 10.0.0.7
Processing by Devise::SessionsController#create as HTML
  Parameters: {"authenticity_token"=>"[FILTERED]", "user"=>{"password"=>"[FILTERED]"}}
  User Load (0.6ms)  SELECT "users".* FROM "users" WHERE "users"."reset_password_token" = $1
[ActiveJob] Enqueued WelcomeJob (Job ID: «uuid») to Sidekiq(default)
Completed 303 See Other in 212ms (ActiveRecord: 3.1ms)
@@ ruby-source
class User < ApplicationRecord
  has_secure_password
  has_secure_token :api_token
  validates :password, length: { minimum: 12 }
end
Stripe.api_key = Rails.application.credentials.dig(:stripe, :secret_key)
  password: <%= ENV["DATABASE_PASSWORD"] %>
config.filter_parameters += [:passw, :secret, :token]
@@ php-source
'password' => env('DB_PASSWORD', ''),
'password' => ['required', 'confirmed', 'min:8'],
$user->password = Hash::make($request->password);
$token = $user->createToken('mobile')->plainTextToken;
protected $hidden = ['password', 'remember_token'];
#3 /var/www/vendor/laravel/framework/src/Illuminate/Auth/SessionGuard.php(389): validateCredentials()
@@ java-source
@Value("$\{jwt.secret}")
private String jwtSecret;
private static final String TOKEN_PREFIX = "Bearer ";
public static final String PASSWORD_PROPERTY = "db.password";
public void setPassword(String password) {
    this.password = passwordEncoder.encode(password);
    String token = header.substring(TOKEN_PREFIX.length());
    SecretKey key = Keys.hmacShaKeyFor(keyBytes);
@@ java-stack
org.springframework.security.authentication.BadCredentialsException: Bad credentials
	at org.springframework.security.authentication.ProviderManager.authenticate(ProviderManager.java:182)
	at com.acme.auth.TokenFilter.doFilterInternal(TokenFilter.java:58)
	at com.acme.auth.AuthService$$SpringCGLIB$$0.login(<generated>)
Caused by: java.io.IOException: keystore password was incorrect
	... 42 common frames omitted
HikariPool-1 - Added connection org.postgresql.jdbc.PgConnection@«h8»
DEBUG HikariConfig - password................................<masked>
spring.datasource.password=$\{DB_PASSWORD}
@@ go-source-refs
type Config struct {
	APIKey   string
	Password string
}
const tokenHeader = "X-Auth-Token"
	token, err := jwt.ParseWithClaims(raw, &claims, keyFunc)
	secret := os.Getenv("WEBHOOK_SECRET")
	req.Header.Set("Authorization", "Bearer "+c.token)
	dsn := fmt.Sprintf("postgres://%s:%s@%s/%s", user, pass, host, name)
		Password: cfg.RedisPassword,
		return nil, fmt.Errorf("read secret: %w", err)
@@ go-panic
panic: runtime error: invalid memory address or nil pointer dereference
[signal SIGSEGV: segmentation violation code=0x1 addr=0x18 pc=0x«h6»]
goroutine 41 [running]:
github.com/acme/api/auth.(*TokenSource).Token(0xc000«h6»)
	/src/auth/token.go:77 +0x«h3»
@@ rust-source
pub struct Client {
    api_key: SecretString,
    token: Option<AccessToken>,
}
let password = std::env::var("DB_PASSWORD")?;
let token = self.lexer.next_token()?;
    Token::Ident(name) => self.parse_ident(name),
thread 'main' panicked at src/config.rs:19:10:
   3: acme::auth::load_credentials::h«h16»
             at /rustc/«h40»/library/core/src/result.rs:1679:5
@@ csharp
public async Task<User> LoginAsync(string password, CancellationToken token = default)
public string ClientSecret { get; set; } = string.Empty;
var secret = builder.Configuration["Jwt:Secret"];
options.Password.RequiredLength = 12;
info: Microsoft.AspNetCore.DataProtection.KeyManagement.XmlKeyManager[58]
      Creating key {«uuid»} with creation date 2026-11-10
      Request id "0HN«U10»:00000001" finished with 401
@@ openapi
components:
  securitySchemes:
    bearerAuth:
      type: http
      scheme: bearer
      bearerFormat: JWT
    apiKey:
      in: header
      name: X-API-Key
    password:
      format: password
      tokenUrl: https://id.acme.io/oauth/token
@@ prisma-graphql
model Session {
  id           String   @id @default(cuid())
  sessionToken String   @unique
  expires      DateTime
}
type Mutation {
  login(email: String!, password: String!): AuthPayload!
  revokeApiKey(id: ID!): Boolean
  string next_page_token = 2;
@@ html
<script src="/static/app.«h8».js" integrity="sha384-«b48»"></script>
<meta name="csrf-token" content="{{ csrf_token() }}">
<img src="data:image/png;base64,iVBORw0KGgoAAAANSUhEUg«s90»">
<a href="/account/password">Change password</a>
<div class="css-«l7» token keyword">
`
