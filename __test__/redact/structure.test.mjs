// A name and its value in records, blocks, tables and commands, as real tools print them.
import { test } from 'node:test'
import { ALPHANUMERIC, seeded } from '../support/random.ts'
import { assertRedacts } from './marks.ts'

const random = seeded(7)
const hex = length => random.text('0123456789abcdef', length)
const uuid = () => [8, 4, 4, 4, 12].map(hex).join('-')
const drawn = () => `${random.text(ALPHANUMERIC, 5)}7qK${random.text(ALPHANUMERIC, 4)}Z3`
const words = 'orbit velvet maple quartz secret token lemon river change window pencil harbor'

/** Puts a fresh secret for each `§`, and tries each text as a logger, a terminal and Windows would leave it. */
function assertInLogs(texts) {
  const filled = texts.map(text => text.replaceAll('§', () => `«${drawn()}»`))
  assertRedacts(filled)
  assertRedacts(filled.map(text => text.replaceAll('\n', '\r\n')))
  assertRedacts(filled.map(text => text.replaceAll(/^.+$/gm, '\u001b[32m$&\u001b[0m')))
}

test('a name and its value belong together anywhere in a record', () => {
  assertInLogs([
    '{"value":"§","name":"DB_PASSWORD"}',
    '[{"value":"§","name":"DB_PASSWORD"},{"value":"hunter22","name":"USER"}]',
    '{"name":"API_TOKEN","tags":{"team":"a"},"created":"2026-01-02","description":"for the build (main)","value":"§"}',
    '{"key":"DEPLOY","value":"§","masked":true}',
    "{ value: '§', label: 'Admin password' }",
    '<add value="§" key="SmtpPassword" />',
    '<input type="password" value="§">',
    '<Parameter><Value>§</Value><Type>String</Type><Name>/db/password</Name></Parameter>',
    'level=info value=§ source=env name=DB_PASSWORD',
    'ParameterKey=Size,ParameterValue=large42 ParameterKey=DBPassword,ParameterValue=§',
    '{"db_password":{"type":"string","value":"§"},"host":{"value":"db42main"}}',
  ])
})

test('a name and its value belong together anywhere in a block', () => {
  const blocks = [
    '{\n  "Name": "/prod/db/password",\n  "Type": "String",\n  "Value": "§"\n}',
    '{\n  "Name": "/prod/db/main",\n  "Type": "SecureString",\n  "Value": "§"\n}',
    '[\n  {\n    "value": "§",\n    "tags": {\n      "name": "a"\n    },\n    "name": "db-password"\n  },\n  {\n    "value": "hunter22",\n    "name": "user"\n  }\n]',
    '{\n  "main": {\n    "sensitive": true,\n    "type": "string",\n    "value": "§"\n  },\n  "host": {\n    "sensitive": false,\n    "value": "hunter22"\n  }\n}',
    'env:\n- value: §\n  name: DB_PASSWORD\n- value: hunter22\n  name: USER\n- name: API_KEY\n  value: §',
    'variable "db_password" {\n  description = "For the main database"\n  type        = string\n  default     = "§"\n}',
    '  + resource "aws_ssm_parameter" "main" {\n      + id    = (known after apply)\n      + name  = "/db/password"\n      + tier  = "Standard"\n      + value = "§"\n    }',
    '  - environment_variable {\n      - name  = "API_TOKEN"\n      - type  = "PLAINTEXT"\n      ~ value = "§" -> "§"\n    }',
    '<property>\n  <value>§</value>\n  <description>For the store</description>\n  <name>db.password</name>\n</property>',
    'Name  : DB_PASSWORD\nScope : User\nValue : §\n\nName  : USER\nScope : User\nValue : hunter22',
    'Variable_name: report_password\n        Value: §',
    'aws ssm put-parameter \\\n  --value § \\\n  --type String \\\n  --name /db/password',
  ]
  assertInLogs(blocks)
  assertInLogs(blocks.map(block => block.replaceAll(/^/gm, '2026-01-02T03:04:05.1234567Z ')))
})

test('the data of a Kubernetes secret goes, before its kind or after', () => {
  assertInLogs([
    'apiVersion: v1\ndata:\n  db: «bGVtb24=»\nkind: Secret\nmetadata:\n  name: main',
    '{\n    "data": {\n        "db": "«bGVtb24=»"\n    },\n    "kind": "Secret"\n}',
    'data:\n  db: bGVtb24=\nkind: ConfigMap\n---\nkind: Secret',
  ])
})

test('a cell is named by its row or by its column', () => {
  assertInLogs([
    `│ API_KEY │ «${hex(40)}» │`,
    `│ «${hex(40)}» │ API_KEY │`,
    `| DB_PASSWORD | production | «${hex(32)}» | 2026-01-02 |`,
    'Key         Value\n---         -----\npassword    «swordfish»\nusername    appuser01',
    '+----+-------+----------------+\n| id | user  | password       |\n+----+-------+----------------+\n|  1 | ada42 | § |\n|  2 | bob42 | «Dragon9931» |\n+----+-------+----------------+\n2 rows in set',
    ` id | api_key | owner\n----+---------+------\n  1 | «${hex(32)}» | ${uuid()}\n(1 row)`,
    'USERNAME    PASSWORD          PASSWORD2\n----------  ----------------  ---------\nregistry01  §    §',
    'User name,Password,Console\nada42,§,https://example.test\nbob42,"«Winter24!,a»",none',
    'PARAMETER\t/db/password\tString\t§\t1',
    `ID                          NAME          CREATED\n${hex(25)}   db_password   2 days ago`,
    'NAME          TYPE     DATA   AGE\ndb-password   Opaque   1      5d12h',
    '| Option | Type | Description |\n|---|---|---|\n| `password` | `string` | The password of the user |\n| `apiKey` | `Uint8Array` | Needed |',
  ])
})

test('a command gives a name and its value as flags or as words', () => {
  assertInLogs([
    'vault-cli put --name db-password --value §',
    'az keyvault secret set --value "§" --vault-name main --name api-key',
    'tool put --name region --value europe42 && tool put --name db-password --value «swordfish»',
    'mysql --password «swordfish» shop',
    `tracker login «${hex(40)}»`,
    'tracker login -u ada -p §',
    'git config set smtp.password «Dragon9931»',
    'rabbitmqctl add_user ada §',
    `$ terraform output -raw api_token\n«${hex(32)}»`,
    'Use the --password option to sign in',
    '  -p, --password name   Password to use',
    'psql --no-password mydb',
    `user login ${uuid()}`,
    'docker login registry42.example.test',
  ])
})

test('a value ends where its own syntax says', () => {
  const [first, second] = [drawn(), drawn()]
  assertInLogs([
    `Driver={SQL Driver};Uid=sa;Pwd=«{${first};${second}}»;Database=shop`,
    `Uid=sa;Pwd=«{${first}}};a=${second}}»`,
    `Server=db;User ID=sa;Password=«${first} ${second}»;Encrypt=True`,
    '"Main": "Server=db;Password=«open sesame now»"',
    'Password=«my pet;rex»;Data Source=db',
    `password: «${first} and more» # rotated`,
    `password: «my ${second}»`,
    `password = «${first} then ${second}»`,
    `DB_PASSWORD=«${first}&x=${second})»`,
    `connecting with password=«${first} ${second}» to db`,
    `password: «${first}» user: ada`,
    '~ password = "§" -> "§"',
    'f"Server=db;Pwd={password};"',
  ])
})

test('names count when run together, and when they are phrases', () => {
  assertInLogs([
    `weatherapikey=«${hex(40)}»`,
    `STRIPESECRETKEY=«${hex(32)}»`,
    `myaccesstokenprod: «${hex(32)}»`,
    'dbpass=«swordfish»',
    'adminpwd: «Dragon9931»',
    `Recovery phrase: «${words}»`,
    `MNEMONIC="«${words}»"`,
    `Write down your seed phrase:\n\n«${words}»`,
    'pass phrase: «orbit velvet maple quartz»',
    'security_answer: "«marmalade»"',
    `Recovery code: «${hex(5)}-${hex(5)}»`,
    `monkey=${hex(32)}`,
    'bypass=swordfish',
    'mnemonic: "vpaddb"',
  ])
})

test('a sentence gives its value after a clause', () => {
  assertInLogs([
    'A temporary password is generated for root@localhost: §',
    'The password for the admin user is §',
    `Please use the following password to proceed to installation:\n\n«${hex(32)}»`,
    `Secret created with id: ${hex(32)}`,
    'Password for user ada is incorrect',
  ])
})

test('SQL names the values of its rows', () => {
  assertInLogs([
    "INSERT INTO users (name, password, born) VALUES ('ada42', '§', now()), ('bob42', '«swordfish»', NULL);",
    `INSERT INTO users (name, api_key)\nVALUES\n  ('ada42', '«${hex(32)}»'),\n  ('bob42', '«${hex(32)}»');`,
    `COPY public.users (id, api_key) FROM stdin;\n${hex(32)}\t«${hex(32)}»`,
  ])
})

test('a strong value goes from a line that mentions a secret in an unknown syntax', () => {
  assertInLogs([
    "page.getByLabel('Password').fill('«Biscuit@811»')",
    'tool -u ada -p «Dragon9931»',
    'db_password = <<EOT\n§\nEOT',
    'Content-Disposition: form-data; name="password"\n\n§\n--b',
    'NEO4J_AUTH=«neo4j/harbor_velvet6»',
  ])
})

test('ids stay beside the names of secrets', () => {
  assertInLogs([
    `NAME            DIGEST            CREATED AT\nSMTP_PASSWORD   ${hex(16)}  9d ago`,
    `class=PasswordResetJob jid=${hex(24)} start`,
    `deleted token ${uuid()}`,
    `${hex(40)}\trefs/heads/fix-password`,
    'gcloud run deploy api --set-secrets=DB_PASSWORD=db-password:latest',
  ])
})

test('a crowd of names hides no value', () => {
  assertRedacts([`${'password=&'.repeat(20)}password=«hunter22»&${'token=&'.repeat(20)}`])
})

test('a table keeps its headings for as long as its rows hold secrets', () => {
  assertInLogs([`name,value,scope\n${'DB_PASSWORD,§,prod\n'.repeat(60)}`])
})

test('a command is read when it is written as a list', () => {
  assertRedacts([
    'test: ["CMD", "redis-cli", "-a", "«swordfish»", "ping"]',
    "spawn('mysql', ['-uroot', '-p«swordfish»'])",
    'args:\n  - --password\n  - «Dragon9931»\n  - Harbor2024',
    'CMD ["mkdir", "-p", "build"]',
  ])
})

test('a string is read behind what a dump or a pipeline puts before it', () => {
  assertRedacts([
    '["db_pass"]=>\n  string(10) "«Dragon9931»"',
    's:8:"password";s:10:"«Dragon9931»";',
    'Password: (string) (len=10) "«Dragon9931»"',
    '{user = 0x55a0 "ada", password = 0x55b0 "«Dragon9931»"}',
    '##vso[task.setvariable variable=dbPassword]«Dragon9931»',
    '##vso[task.setvariable variable=deploy;issecret=true]«Dragon9931»',
  ])
})

test('a password is found beside its user, and where a program takes it without a name', () => {
  const places = [
    'net use Z: //files/share /user:ada §',
    'openssl enc -aes-256-cbc -k § -in a',
    'user app on >§ +@all',
    'docker login -u a --password-stdin <<< "§"',
    'echo "§" | wrangler secret put STRIPE',
    'pulumi config set stripe § --secret',
    'etcdctl --user root:§ get a',
    'consul kv put app/db/password §',
    'enable secret §',
    'Default credentials: admin:§',
    '[mail.example.test]:587 ada:§',
    'Connecting to ada:§@db:5432',
    'bad password [§] for user ada',
    'ldap.simple_bind_s("cn=ada", "§")',
    "cy.get('#password').type('§')",
    'ENV["SECRET"] ||= "§"',
    'ERLANG_COOKIE=§',
    'KEYSTORE_PIN=§',
  ]
  assertRedacts(places.map(place => place.replace('§', '«Dragon9931»')))
})

test('what only names or identifies a secret stays', () => {
  assertRedacts([
    'secret: tls-cert-2024',
    'imagePullSecret: ghcr-pull2',
    'credentials=com.example.Creds@4f2a9c1d',
    `kms_key = "${uuid()}"`,
    `signing key: ${hex(40).toUpperCase()}`,
    'GPIO_PIN=123456',
  ])
})
