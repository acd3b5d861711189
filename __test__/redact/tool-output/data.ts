export default String.raw`
§psql-url psql "postgresql://app:!{enc}@db.acme.io:5432/shop?sslmode=require"
§pgpassword PGPASSWORD='!{pw}' pg_dump -h db.acme.io -U app shop > shop.sql
§pgpass $ cat ~/.pgpass
db.acme.io:5432:shop:app:!{soft}
§pg-role shop=# CREATE ROLE report WITH LOGIN PASSWORD '!{hum}';
CREATE ROLE
§libpq host=@{ip} port=5432 user=app password=!{a20} dbname=shop sslmode=disable
§mysql-p mysql -h db.acme.io -u root -p!{soft} shop
§mycnf [client]
user=backup
password="!{pw}"
§mysql-user CREATE USER 'app'@'%' IDENTIFIED BY '!{pw}';
§mysql-temp @{t} 6 [Note] [MY-010454] [Server] A temporary password is generated for root@localhost: !{pw}
§go-dsn dsn := "app:!{soft}@tcp(db.acme.io:3306)/shop?parseTime=true"
§mongo-url MONGODB_URI=mongodb+srv://shop:!{a16}@cluster0.@{l5}.mongodb.net/?retryWrites=true
§mongo-user db.createUser({ user: "app", pwd: "!{hum}", roles: ["readWrite"] })
§redis-cli redis-cli -h cache.acme.io -a !{a32} ping
§redis-url REDIS_URL=rediss://:!{h40}@cache.acme.io:6380/0
§redis-auth 127.0.0.1:6379> AUTH !{soft}
OK
§jdbc jdbc:postgresql://db.acme.io/shop?user=app&password=!{a18}&ssl=true
§ado "Default": "Server=tcp:acme.database.windows.net,1433;User ID=app;Password=!{pw};Encrypt=True;"
§sqlcmd sqlcmd -S sql01 -U sa -P '!{hum}' -Q "SELECT 1"
§oracle sqlplus billing/!{soft}@//ora01:1521/ORCLPDB1
§elastic Password for the [elastic] user successfully reset.
New value: !{a20}
§kafka sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username="orders" password="!{b48}";
§celery broker_url = 'amqp://worker:!{soft}@mq.acme.io:5672//'
§rabbit rabbitmqctl add_user orders '!{pw}'
§clickhouse <users><etl>
  <password>!{pw}</password>
</etl></users>
§influx influx write --bucket metrics --token !{b64}
§dbt       type: snowflake
      user: DBT_PROD
      password: "!{hum}"
      warehouse: TRANSFORM
§ldap ldapsearch -x -D "cn=admin,dc=acme,dc=io" -w '!{hum}' -b dc=acme,dc=io
§token-rows  id |   name   |                api_key
----+----------+----------------------------------------
  1 | importer | !{h40}
§supabase service_role key: !{jwt}
§pg-errors psql: error: FATAL:  password authentication failed for user "app"
DETAIL:  Connection matched pg_hba.conf line 100: "host all all all scram-sha-256"
fe_sendauth: no password supplied
Password for user postgres:
§pg-describe      Column      |           Type           | Nullable
 id              | uuid                     | not null
 email           | text                     | not null
 password_hash   | character varying(255)   | not null
 reset_token     | text                     |
 token_expires   | timestamp with time zone |
Indexes:
    "users_pkey" PRIMARY KEY, btree (id)
    "users_email_key" UNIQUE CONSTRAINT, btree (email)
§pg-rows                   id                  | status  | total
×12  @{uuid} | shipped | @{n}.00
(12 rows)
§ddl CREATE TABLE api_keys (
  id BIGSERIAL PRIMARY KEY,
  secret BYTEA NOT NULL,
  token VARCHAR(64) UNIQUE,
  owner_id BIGINT REFERENCES users(id)
);
UPDATE users SET password = $1 WHERE id = $2;
§mysql-denied ERROR 1045 (28000): Access denied for user 'root'@'localhost' (using password: YES)
mysql: [Warning] Using a password on the command line interface can be insecure.
Enter password:
§mysql-vars | default_authentication_plugin | caching_sha2_password |
| default_password_lifetime     | 0                     |
| key_buffer_size               | 8388608               |
| server_uuid                   | @{uuid} |
§mongo-find shop> db.orders.find({}, { sku: 1 })
×9   { _id: ObjectId('@{h24}'), sku: 'SKU-@{U6}' },
§redis-scan
×9 "cache:product:@{h32}"
§redis-info redis_version:7.2.5
redis_build_id:@{h16}
run_id:@{h40}
master_replid:@{h40}
expired_keys:@{d4}
keyspace_hits:@{d7}
§es-indices health status index uuid pri rep
×9 green  open   logs-@{word} @{u22} 1 1
§kafka-config key.serializer = class org.apache.kafka.common.serialization.StringSerializer
sasl.jaas.config = [hidden]
sasl.mechanism = PLAIN
ssl.key.password = null
ssl.keystore.type = JKS
ssl.truststore.password = [hidden]
§prisma datasource db {
  provider = "postgresql"
  url      = env("DATABASE_URL")
}
Applying migration 20261104091244_add_password_reset_tokens
§alembic
×7 INFO  [alembic.runtime.migration] Running upgrade @{h12} -> @{h12}
§url-docs postgresql://USER:PASSWORD@HOST:PORT/DATABASE
mongodb+srv://<username>:<password>@cluster0.example.net/
postgres://app:$\{DB_PASSWORD}@db:5432/shop
Engine(postgresql://app:***@db/shop)
redis://localhost:6379/1
§pg-subscription CREATE SUBSCRIPTION s CONNECTION 'host=db1 dbname=shop user=repl password=!{a24}' PUBLICATION p;
§meili meilisearch --env production --master-key="!{u43}"
§explain Limit  (cost=0.42..8.44 rows=1 width=72) (actual time=0.031..0.032 rows=1 loops=1)
  ->  Index Scan using sessions_token_idx on sessions  (cost=0.42..8.44 rows=1 width=72)
        Index Cond: (token = $1)
        Filter: (expires_at > now())
  Sort Key: created_at DESC
  Group Key: account_id
Planning Time: 0.114 ms
Execution Time: 0.058 ms
§pg-log LOG:  starting PostgreSQL 16.4 on x86_64-pc-linux-gnu
LOG:  listening on IPv4 address "0.0.0.0", port 5432
LOG:  checkpoint starting: time
LOG:  redo starts at 0/@{H7}
LOG:  connection authorized: user=app database=shop application_name=psql
ERROR:  duplicate key value violates unique constraint "orders_pkey"
DETAIL:  Key (id)=(@{uuid}) already exists.
STATEMENT:  INSERT INTO orders (id, total) VALUES ($1, $2)
§pg-conf listen_addresses = '*'
max_connections = 200
password_encryption = scram-sha-256
ssl_key_file = '/etc/ssl/private/server.key'
authentication_timeout = 1min
shared_buffers = 2GB
wal_level = logical
§mysql-replica              Replica_IO_State: Waiting for source to send event
                  Source_Host: db1.acme.io
                  Source_User: repl
              Source_Log_File: binlog.000142
          Read_Source_Log_Pos: @{d8}
               Source_SSL_Key:
                  Source_UUID: @{uuid}
            Executed_Gtid_Set: @{uuid}:1-@{d6}
        Get_Source_public_key: 1
§mongosh Current Mongosh Log ID:	@{h24}
Connecting to:		mongodb://<credentials>@db.acme.io:27017/shop?authSource=admin
Using MongoDB:		7.0.12
Using Mongosh:		2.3.0
MongoServerError: Authentication failed.
§redis-errors (error) NOAUTH Authentication required.
(error) WRONGPASS invalid username-password pair or user is disabled.
(error) WRONGTYPE Operation against a key holding the wrong kind of value
127.0.0.1:6379> TTL ratelimit:@{ip}
(integer) 42
§es-analyze   "tokens": [
    {
      "token": "running",
      "start_offset": 0,
      "end_offset": 7,
      "type": "<ALPHANUM>",
      "position": 0
§orm-model class ApiToken(Base):
    __tablename__ = "api_tokens"
    id = Column(Integer, primary_key=True)
    token = Column(String(64), unique=True, nullable=False)
    user_id = Column(ForeignKey("users.id"))
    revoked_at = Column(DateTime)
§django-migrate Operations to perform:
  Apply all migrations: admin, auth, authtoken, sessions
Running migrations:
  Applying auth.0001_initial... OK
  Applying auth.0008_alter_user_username_max_length... OK
  Applying authtoken.0003_tokenproxy... OK
  Applying sessions.0001_initial... OK
`
