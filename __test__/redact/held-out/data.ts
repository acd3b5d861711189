export default String.raw`
@@ pg-url
DATABASE_URL=postgresql://app:«!pwurl»@db.internal:5432/app?sslmode=require
@@ pg-neon
psql 'postgresql://owner:«!neon»@ep-calm-sea-«l8».us-east-2.aws.neon.tech/main'
@@ pg-env
PGPASSWORD='«!human»' pg_dump -h db.internal -U backup orders
@@ pgpass
$ cat ~/.pgpass
db.internal:5432:orders:app:«!a20»
@@ pg-dsn
failed to connect: host=10.0.3.7 user=app password=«!pwsafe» dbname=app sslmode=disable
@@ pg-role
«ts» [812] STATEMENT:  CREATE ROLE reporter WITH LOGIN PASSWORD '«!pw»';
@@ mysql-cli
mysqldump -h db -uroot -p«!simple» shop > shop.sql
@@ mysql-user
mysql> CREATE USER 'wp'@'%' IDENTIFIED BY '«!human»';
Query OK, 0 rows affected (0.01 sec)
@@ mycnf
[client]
user=admin
password=«!aiven»
@@ go-dsn
db, err := sql.Open("mysql", "shop:«!a16»@tcp(10.0.0.5:3306)/shop?parseTime=true")
@@ planetscale
DATABASE_URL='mysql://«l20»:«!pscale»@aws.connect.psdb.cloud/shop'
@@ mongo-url
Connecting to mongodb+srv://api:«!a16»@cluster0.«l5».mongodb.net/?retryWrites=true
@@ mongo-user
db.createUser({ user: "api", pwd: "«!human»", roles: ["readWrite"] })
@@ redis-url
CELERY_BROKER_URL=rediss://:«!h48»@cache.internal:6380/0
@@ redis-cli
redis-cli -h cache.internal -a «!a24» info memory
@@ redis-auth
cache.internal:6379> AUTH «!dashed»
OK
@@ redis-conf
replicaof 10.0.0.4 6379
masterauth «!b24»
@@ jdbc
jdbc:postgresql://db.internal:5432/crm?user=crm&password=«!a18»&ssl=true
@@ ado
"Default": "Server=tcp:acme.database.windows.net,1433;Database=crm;User ID=crm;Password=«!human»;Encrypt=True;"
@@ odbc
Driver={ODBC Driver 18 for SQL Server};Server=sql01;Uid=etl;Pwd=«!pwsafe»;
@@ sqlcmd
sqlcmd -S sql01 -U sa -P '«!human»' -Q "SELECT 1"
@@ oracle
sqlplus hr/«!simple»@//ora01:1521/ORCLPDB1
@@ kafka
sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username="svc" password="«!s64»";
@@ amqp
[AMQP] reconnecting to amqps://worker:«!u32»@mq.acme.io/prod
@@ elastic
Password for the [elastic] user successfully reset.
New value: «!u20»
@@ dbt
      type: snowflake
      user: DBT_PROD
      password: '«!pw»'
@@ databricks
[DEFAULT]
host = https://dbc-«h8».cloud.databricks.com
token = «!bricks»
@@ supabase
SUPABASE_SERVICE_ROLE_KEY=«!jwt»
@@ curl-bearer
> GET /v2/orders HTTP/2
> Host: api.acme.io
> Authorization: Bearer «!jwt»
@@ curl-basic
* Server auth using Basic with user 'deploy'
> Authorization: Basic «!basic»
@@ curl-user
curl -u elastic:«!a20» https://es.internal:9200/_cat/indices
@@ curl-key
curl -H "X-API-Key: «!uuid»" https://api.acme.io/v1/usage
@@ curl-gitlab
curl --header "PRIVATE-TOKEN: «!glpat»" https://gitlab.acme.io/api/v4/projects
@@ curl-login
curl -X POST https://app.acme.io/login -d '{"email":"ana@acme.io","password":"«!human»"}'
@@ http-cookie
Cookie: theme=dark; sessionid=«!l32»; lang=en
@@ http-set-cookie
< HTTP/1.1 302 Found
< Set-Cookie: JSESSIONID=«!H32»; Path=/; HttpOnly
@@ oauth-request
grant_type=client_credentials&client_id=«a32»&client_secret=«!u64»
@@ oauth-response
{"access_token":"«!u48»","token_type":"Bearer","expires_in":3600}
@@ har
        "name": "authorization",
        "value": "Token «!h40»"
@@ access-log
10.0.0.8 - - [12/Nov/2026:10:01:44 +0000] "GET /v1/forecast?q=Oslo&api_key=«!h32» HTTP/1.1" 200 812
@@ gemini-url
POST https://generativelanguage.googleapis.com/v1beta/models?key=«!gkey» 429
@@ slack-hook
curl -d '{"text":"deployed"}' https://hooks.slack.com/services/T«U10»/B«U10»/«!a24»
@@ discord-hook
ALERT_URL=https://discord.com/api/webhooks/«d19»/«!u68»
@@ telegram
INFO:httpx:HTTP Request: POST https://api.telegram.org/bot«!telegram»/getUpdates
@@ shopify
X-Shopify-Access-Token: «!shopify»
@@ apim
Ocp-Apim-Subscription-Key: «!h32»
@@ psql-table
     Column      |           Type           | Nullable
 id              | uuid                     | not null
 password_hash   | text                     | not null
 reset_token     | character varying(64)    |
 token_expires   | timestamp with time zone |
Indexes:
    "users_pkey" PRIMARY KEY, btree (id)
    "users_reset_token_key" UNIQUE CONSTRAINT, btree (reset_token)
@@ psql-rows
                  id                  | status | stripe_customer
 «uuid» | active | cus_«a14»
 «uuid» | paused | cus_«a14»
(2 rows)
@@ db-errors
Password for user app:
FATAL:  password authentication failed for user "app"
psql: error: fe_sendauth: no password supplied
ERROR 1045 (28000): Access denied for user 'root'@'localhost' (using password: YES)
DETAIL:  Key (id)=(«uuid») already exists.
(error) NOAUTH Authentication required.
MongoServerError: bad auth : Authentication failed.
@@ sql-source
CREATE TABLE api_keys (
  id BIGSERIAL PRIMARY KEY,
  key_prefix CHAR(8) NOT NULL,
  secret BYTEA NOT NULL,
  user_id BIGINT REFERENCES users(id)
);
UPDATE users SET password = $1 WHERE id = $2;
SELECT token FROM sessions WHERE token = ? LIMIT 1;
ALTER ROLE app WITH PASSWORD :'new_password';
@@ mongo-doc
Current Mongosh Log ID: «h24»
Connecting to: mongodb://<credentials>@db.internal:27017/?directConnection=true
  _id: ObjectId('«h24»'),
  sku: 'SKU-«U8»',
  passwordChangedAt: ISODate('«ts»'),
  key: { email: 1 },
@@ redis-info
redis_version:7.4.1
redis_build_id:«h16»
run_id:«h40»
master_replid:«h40»
expired_keys:«d5»
db0:keys=1822,expires=40,avg_ttl=0
1) "cache:product:«h32»"
@@ kafka-config
    sasl.jaas.config = [hidden]
    sasl.mechanism = SCRAM-SHA-512
    ssl.key.password = null
    ssl.keystore.type = JKS
    ssl.truststore.location = /etc/kafka/truststore.jks
    key.serializer = class org.apache.kafka.common.serialization.StringSerializer
INFO Cluster ID: «u22»
@@ elastic-hit
  "cluster_uuid" : "«u22»",
  "build_hash" : "«h40»",
  "_id" : "«u20»",
  "tokenizer" : "standard",
  "token" : "running",
  "key" : "electronics",
  "doc_count" : 412
@@ http-response
< HTTP/2 200
< content-type: application/json; charset=utf-8
< etag: W/"«h32»"
< x-request-id: «uuid»
< x-amz-cf-id: «u54»==
< cf-ray: «h16»-FRA
< traceparent: 00-«h32»-«h16»-01
< access-control-allow-credentials: true
< access-control-allow-headers: Authorization, X-API-Key
< x-ratelimit-remaining-tokens: 149984
< content-security-policy: script-src 'sha256-«b32»'
@@ http-401
HTTP/1.1 401 Unauthorized
WWW-Authenticate: Bearer realm="api", error="invalid_token"
Set-Cookie: session=; Max-Age=0; Path=/
X-GitHub-Request-Id: «H4»:«H5»:«H7»:«H8»
{"message":"Bad credentials","status":"401"}
@@ http-docs
curl https://api.acme.io/v1/charges \
  -H "Authorization: Bearer $API_TOKEN" \
  -H "Idempotency-Key: «uuid»" \
  -d amount=2000
curl -H "X-API-Key: <your-api-key>" https://api.acme.io/v1/me
curl -u "$USER:$PASSWORD" https://repo.acme.io/
@@ oidc
  "issuer": "https://id.acme.io",
  "token_endpoint": "https://id.acme.io/oauth/token",
  "token_endpoint_auth_methods_supported": ["client_secret_basic", "private_key_jwt"],
  "id_token_signing_alg_values_supported": ["RS256"],
  "jwks_uri": "https://id.acme.io/.well-known/jwks.json"
@@ jwks
{"keys": [{
  "kty": "EC",
  "kid": "«u43»",
  "x": "«u43»",
  "y": "«u43»"
@@ llm-response
  "id": "chatcmpl-«a29»",
  "system_fingerprint": "fp_«h10»",
  "tool_call_id": "call_«a24»",
  "usage": {
    "prompt_tokens": 1843,
    "completion_tokens": 212,
    "total_tokens": 2055
@@ stripe-listen
--> payment_intent.succeeded [evt_«a24»]
<-- [200] POST http://localhost:3000/webhooks [evt_«a24»]
  "payment_method": "pm_«a24»",
  "fingerprint": "«a16»",
  "last4": "4242",
`
