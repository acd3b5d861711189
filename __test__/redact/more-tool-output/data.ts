export default String.raw`
§pg-alter ALTER USER fleet WITH ENCRYPTED PASSWORD '!{pw}';
§pg-mapping CREATE USER MAPPING FOR analyst SERVER prod OPTIONS (user 'ro', password '!{a20}');
§pg-service [reporting]
host=pg.fleet.dev
user=ro
password=!{dash}
§neon DIRECT_URL="postgresql://neondb_owner:!{neon}@ep-@{word}-@{l8}.us-east-2.aws.neon.tech/neondb"
§sqlalchemy engine = create_engine("mysql+pymysql://etl:!{enc}@mysql.fleet.dev/trips", pool_pre_ping=True)
§migrate-error error: failed to open database "postgres://fleet:!{soft}@pg:5432/fleet?sslmode=disable": connection refused
§pgbouncer $ cat /etc/pgbouncer/userlist.txt
"fleet" "!{a24}"
§mysqldump 0 3 * * * mysqldump --user=dump --password='!{pw}' trips | gzip > /var/backups/trips.gz
§mysql-source CHANGE REPLICATION SOURCE TO SOURCE_HOST='db1', SOURCE_USER='repl', SOURCE_PASSWORD='!{hum}';
§mysql-env MYSQL_PWD=!{a16} mysql -u ro -e 'show tables'
§planetscale   username: @{l20}
  host: aws.connect.psdb.cloud
  password: !{pscale}
§mongodump mongodump --host mongo1 -u backup -p '!{pw}' --authenticationDatabase admin
§mongo-auth admin> db.auth("root", "!{soft}")
{ ok: 1 }
§mongo-replica connecting to mongodb://svc:!{a20}@m1:27017,m2:27017,m3:27017/trips?replicaSet=rs0
§redis-conf bind 0.0.0.0
protected-mode yes
requirepass !{h64}
§redis-master replicaof @{ip} 6379
masterauth !{a32}
§redis-acl ACL SETUSER worker on >!{a24} ~jobs:* +@all
§redis-azure fleet.redis.cache.windows.net:6380,password=!{b32},ssl=True,abortConnect=False
§odbc DRIVER={ODBC Driver 18 for SQL Server};SERVER=sql.fleet.dev;UID=etl;PWD=!{hum};
§mssql-login CREATE LOGIN dispatch WITH PASSWORD = N'!{pw}', CHECK_POLICY = ON;
§oracle-jdbc url=jdbc:oracle:thin:fleet/!{soft}@ora.fleet.dev:1521/PROD
§cqlsh cqlsh cass1 9042 -u fleet -p !{a18}
§es-client es = Elasticsearch("https://es.fleet.dev:9200", basic_auth=("elastic", "!{a20}"))
§es-key   "name" : "filebeat",
  "api_key" : "!{u22}",
§logstash output { elasticsearch {
    user => "logstash_writer"
    password => "!{hum}"
} }
§kafka-registry basic.auth.credentials.source=USER_INFO
basic.auth.user.info=@{U16}:!{b48}
§mosquitto mosquitto_sub -h mqtt.fleet.dev -u gateway -P '!{soft}' -t 'trucks/#'
§redshift COPY trips FROM 's3://fleet-raw/trips' CREDENTIALS 'aws_access_key_id=@{akid};aws_secret_access_key=!{b30}';
§spark spark.conf.set("fs.azure.account.key.fleetdata.dfs.core.windows.net", "!{b64}")
§database-yml production:
  adapter: postgresql
  username: fleet
  password: !{a24}
  pool: 10
§hibernate <property name="hibernate.connection.password">!{soft}</property>
§flyway flyway -url=jdbc:postgresql://pg/fleet -user=owner -password=!{a20} migrate
§mysql-vertical *************************** 1. row ***************************
         name: partner-portal
client_secret: !{a40}
§pg-roles                    List of roles
 Role name |              Attributes
 fleet     | Create DB
 postgres  | Superuser, Create role, Replication, Bypass RLS
 ro        | Password valid until 2027-06-01 00:00:00+00
§pg-expanded -[ RECORD 1 ]----+-------------------------------------
id               | @{uuid}
vehicle_vin      | 1FT@{U14}
token_type       | refresh
token_count      | 3
checksum         | @{h32}
revoked          | f
last_used_at     | 2026-10-12 08:14:02.118+00
§pg-dump -- Dumped from database version 15.8
SET statement_timeout = 0;
ALTER TABLE ONLY public.credentials
    ADD CONSTRAINT credentials_driver_id_fkey FOREIGN KEY (driver_id) REFERENCES public.drivers(id);
CREATE UNIQUE INDEX index_drivers_on_reset_password_token ON public.drivers USING btree (reset_password_token);
GRANT SELECT ON TABLE public.trips TO ro;
COPY public.trips (id, driver_id, km) FROM stdin;
×7 @{uuid}	@{n}	@{n}.4
§pg-hba # TYPE  DATABASE  USER   ADDRESS        METHOD
local   all       postgres              peer
hostssl fleet     fleet  10.0.0.0/8     scram-sha-256
host    replication repl 10.2.0.0/16    md5
§pg-help Connection options:
  -h, --host=HOSTNAME      database server host or socket directory
  -U, --username=USERNAME  database user name
  -w, --no-password        never prompt for password
  -W, --password           force password prompt
§mysql-describe +----------------+--------------+------+-----+
| Field          | Type         | Null | Key |
| id             | bigint       | NO   | PRI |
| password       | varchar(255) | NO   |     |
| remember_token | varchar(100) | YES  |     |
| api_secret     | char(40)     | YES  | UNI |
4 rows in set (0.01 sec)
§mysql-explain   select_type: SIMPLE
        table: oauth_access_tokens
possible_keys: PRIMARY,idx_driver_id
          key: idx_driver_id
      key_len: 8
          ref: const
        Extra: Using index condition
§slow-log # User@Host: fleet[fleet] @  [@{ip}]  Id: @{d5}
# Query_time: 4.218803  Lock_time: 0.000041 Rows_sent: 1
SET timestamp=17@{d8};
SELECT id FROM drivers WHERE email = ? AND password_digest = ? LIMIT 1;
§mongo-status   set: 'rs0',
  myState: 1,
  electionId: ObjectId('7fffffff@{h16}'),
  keyId: Long('@{d19}'),
  key: { driverId: 1, startedAt: -1 },
  queryHash: '@{H8}',
  planCacheKey: '@{H8}',
  totalKeysExamined: 412,
§redis-cluster
×6 @{h40} @{ip}:6379@16379 master - 0 17@{d11} 3 connected
§redis-monitor 17@{d8}.104 [0 @{ip}:50212] "AUTH" "(redacted)"
17@{d8}.221 [0 @{ip}:50212] "EVALSHA" "@{h40}" "1" "bull:trips:wait"
17@{d8}.380 [0 @{ip}:50212] "HGETALL" "truck:@{uuid}"
# requirepass <password>
§es-search   "took" : 12,
  "timed_out" : false,
  "_index" : "trips-2026.10",
  "_id" : "@{u20}",
  "_score" : 1.0,
  "key" : "dispatch",
  "key_as_string" : "2026-10-12T00:00:00.000Z",
  "doc_count" : @{d4},
  "cluster_uuid" : "@{u22}",
§kafka-groups GROUP    TOPIC      PARTITION  LAG  CONSUMER-ID
×6 tracker  positions  @{d1}          @{n}  consumer-tracker-1-@{uuid}
Topic: positions	TopicId: @{u22}	PartitionCount: 12
§nodetool Datacenter: west
--  Address     Load       Tokens  Owns   Host ID
×4 UN  @{ip}  @{n} GiB  256     33.1%  @{uuid}
§dbt-run 08:14:02  Running with dbt=1.8.6
08:14:04  1 of 3 START sql view model staging.stg_api_tokens ....... [RUN]
08:14:05  2 of 3 PASS unique_dim_driver_driver_key ................. [PASS in 0.41s]
08:14:06  Done. PASS=3 WARN=0 ERROR=0 SKIP=0 TOTAL=3
      password: "{{ env_var('DBT_PASSWORD') }}"
§knex export async function up(knex) {
  await knex.schema.createTable('credentials', (t) => {
    t.uuid('id').primary();
    t.string('password_hash').notNullable();
    t.string('totp_secret', 64);
    t.timestamp('token_expires_at');
§mssql-errors Msg 18456, Level 14, State 1, Server sql01, Line 1
Login failed for user 'dispatch'. Reason: Password did not match that for the login provided.
ClientConnectionId:@{uuid}
Server=sql01;Database=Fleet;Integrated Security=True;TrustServerCertificate=True
ORA-01017: invalid username/password; logon denied
ORA-28002: the password will expire within 7 days
§csv trip_id,driver,idempotency_key,km
×8 @{d6},@{word},@{uuid},@{n}
§pg-activity   pid  | usename | state  | wait_event    | query
 @{d5} | fleet   | active | DataFileRead  | SELECT * FROM tokens WHERE digest = $1
 @{d5} | fleet   | idle   | ClientRead    | COMMIT
 @{d5} | etl     | active | transactionid | DELETE FROM password_resets WHERE used
(3 rows)
§rabbit-status Status of node rabbit@mq1 ...
RabbitMQ version: 3.13.7
 cookie hash    : @{b16}
Listing users ...
dispatch	[monitoring]
PLAIN login refused: user 'gateway' - invalid credentials
Listing queues for vhost / ...
amq.gen-@{u22}	0
§sqlite sqlite> .tables
api_keys      drivers       oauth_tokens  schema_migrations
sqlite> PRAGMA foreign_keys = ON;
sqlite> SELECT count(*) FROM oauth_tokens WHERE token IS NULL;
Runtime error: UNIQUE constraint failed: api_keys.prefix (19)
§clickhouse Query id: @{uuid}
ENGINE = MergeTree
PARTITION BY toYYYYMM(recorded_at)
PRIMARY KEY (truck_id, recorded_at)
Code: 516. DB::Exception: default: Authentication failed: password is incorrect
10 rows in set. Elapsed: 0.041 sec. Processed 2.10 million rows
§liquibase <changeSet id="20261012-add-token-expiry" author="omar">
  <addColumn tableName="api_token">
    <column name="expires_at" type="timestamptz"/>
    <column name="secret_version" type="int" defaultValueNumeric="1"/>
  </addColumn>
Validation Failed: was: 9:@{h32} but is now: 9:@{h32}
§dataframe RangeIndex: 48210 entries, 0 to 48209
 #   Column        Non-Null Count  Dtype
 0   session_id    48210 non-null  object
 1   tokens        48210 non-null  int64
 2   api_key_name  47902 non-null  object
memory usage: 1.1+ MB
§spark-log INFO SecurityManager: authentication disabled; ui acls disabled
INFO Client: Submitting application application_@{d13}_0042 to ResourceManager
INFO DiskBlockManager: Created local directory at /tmp/blockmgr-@{uuid}
	 client token: N/A
spark.hadoop.fs.s3a.secret.key=*********(redacted)
INFO DAGScheduler: Job 3 finished: parquet at trips.py:41, took 18.2 s
`
