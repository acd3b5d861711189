import assert from 'node:assert/strict'
import { test } from 'node:test'
import { redact } from 'dsh-retake'
import { ALPHANUMERIC, seeded } from '../support/random.ts'
import { firstCorpus, fourthCorpus, groupOf, isWrong, thirdCorpus } from './corpus.ts'
import { secondCorpus } from './second-corpus.ts'
import { assertRedacts } from './marks.ts'

const random = seeded(1)
const alnum = length => random.text(ALPHANUMERIC, length)
const base64 = text => Buffer.from(text).toString('base64')
const fence = (word, label = 'RSA PRIVATE KEY') => `-----${word} ${label}-----`
const token = `ghp_${alnum(36)}`
const ESC = '\u001b'
const inPlaces = places => places.map(place => place.replaceAll('§', '«q7Zk39dXw2Pv8Rj4»'))

const corpora = { first: firstCorpus, second: secondCorpus, third: thirdCorpus, fourth: fourthCorpus }
for (const [name, corpus] of Object.entries(corpora)) {
  test(`the ${name} corpus meets the targets, and no harmless line changes`, () => {
    const groups = Object.groupBy([1, 2, 3].flatMap(corpus), groupOf)
    for (const [group, allowed] of Object.entries({ plain: 0.005, disguised: 0.05, harmless: 0 })) {
      const rows = groups[group] ?? []
      const wrong = rows.filter(row => isWrong(row, redact(row.text).text))
      assert.ok(wrong.length <= rows.length * allowed, `${group}:\n${wrong.map(row => row.text).join('\n')}`)
    }
  })
}

test('only the value of a named secret goes', () => {
  assertRedacts([
    'password=«hunter2»',
    'db.password=«letmein»',
    'PASSWORD=«secret»',
    'token=«abc123secret» user=ada',
    'PASSWORD=«пароль123»',
    '密码：«hunter22»，请保存',
    "export DB_PASSWORD='«it is a secret»' && run",
    '{"apiKey":"«plain-secret-value»","port":1}',
    '{"password":"«a\\"b9!Kq»","n":1}',
    '"password": «12345678»,',
    'passphrase: «correct horse battery staple»',
    "password: '«it''s-Q9x!aa»'",
    'DB_PASSWORD=«ab#cd;ef,gh&9K»',
    `  api_key: «${alnum(24)}» # production`,
    'Server=a;Password=«{ab;c1!dD}»;Pooling=true',
    'server=a;pwd=«swordfish»;',
    `SESSION_TOKEN=«${alnum(2000)}» next`,
    '<entry key="password">«hunter22»</entry>',
    '<wsse:Password Type="x">«hunter22»</wsse:Password>',
    '<password><![CDATA[«hunter22»]]></password>',
    `<key>APIKey</key>\n<string>«${alnum(20)}»</string>`,
    '- name: DB_PASSWORD\r\n  value: «hunter22»\r\n- name: PORT\r\n  value: 5432',
    '\ufeffPASSWORD=«hunter22»\r\n',
    'openssl enc -pass pass:«hunter22» -in a',
  ])
})

test('a harmless word in a name does not excuse its secret', () => {
  assertRedacts([
    ...inPlaces(['BUILD_TOKEN=§', 'ARTIFACT_TOKEN=§', 'PAGERDUTY_ROUTING_KEY=§', 'AZURE_BLOB_KEY=§']),
    `token.txt:«${alnum(40)}»`,
    'enable_password: «Cisco123»',
    'ENABLE_SECRET=«cisco12345»',
    'DB_PASSWORD=«kqz/8f3a/x91m»',
    `blobKey: '${alnum(32)}'`,
    'ENABLE_PASSWORD=true',
    'DB_PASSWORD=projects/12/secrets/db',
  ])
})

test('an unquoted password goes whole, with its quotes and spaces', () => {
  assertRedacts([
    "DB_PASSWORD=«L2s9'0G6XggvU»",
    'password: «hQRz"9FJzzL0IJ»',
    "echo 'DB_PASSWORD=«hunter22»' > .env",
    'EMAIL_PASSWORD=«abcd gbax junf aswi»',
    'password: «haqi dqek iinq zqgm»',
    'PGPASSWORD=«hunter22» psql -h db main',
    'token=«abcd1234»',
    'Log in with password=«QWERTYUI» now',
  ])
  assert.equal(redact('password=[REDACTED]hunter22').text, 'password=[REDACTED]')
})

test('a memorable password is found beside its name', () => {
  assertRedacts([
    "define('DB_PASSWORD', '«Dragon9931»');",
    "process.env.DB_PASSWORD || '«Dragon9931»'",
    '"password":\n  "«Dragon9931»",',
    'machine a\n  password «Dragon9931»',
    'setPassphrase("«orbit-velvet-maple-quartz»")',
    'ENV GPG_PASSPHRASE «orbit-velvet-maple-quartz»',
    "fields = ['password', 'address12']",
    'password argon2id',
  ])
})

test('the secrets within a collection go, and its ids and labels stay', () => {
  const hex = () => random.text('0123456789abcdef', 32)
  assertRedacts([
    `{"secret":{"id":"${hex()}","a":"«${hex()}»"},"passwords":["«${hex()}»","«${hex()}»"],"b":"${hex()}"}`,
    `api_keys:\n  - first\n  - «${hex()}»\nids:\n  - ${hex()}`,
    `"apiKeys": [\n  "«${hex()}»",\n  "«${hex()}»"\n],\n"${hex()}"`,
    `'set-cookie': [\n  'sid=«${hex()}»; Path=/',\n]`,
    'kind: Secret\nmetadata:\n  name: main\ndata:\n  db: «bGVtb24=»\n  other: «bWVsb24=»\ntype: Opaque\n---\nkind: ConfigMap\ndata:\n  db: bGVtb24=',
  ])
})

test('a secret is known by its place in a command, a call or a file', () => {
  const places = [
    'curl -b "sid=§" h',
    'sqlcmd -U sa -P §',
    'ldapsearch -D cn=a -w §',
    'htpasswd -b file ada §',
    'htpasswd -nb ada §',
    'echo § | docker login --password-stdin',
    'gh secret set A --body §',
    'db:5432:app:ada:§',
    "get(url, auth=('ada', '§'))",
    'new NetworkCredential("ada", "§")',
    'Password for ada: §',
    'Invalid API key provided: §',
    'https://§:x-oauth-basic@example.test/a.git',
    '.example.test\tTRUE\t/\tTRUE\t0\tsid\t§',
    'cargo login §',
    'twine upload -u ada -p §',
    'unzip -P § a.zip',
    'echo § | sudo -S ls',
    '$ kubectl create secret generic a --from-literal=db=§',
    'ConvertTo-SecureString "§"',
    'https_proxy=ada:§@example.test',
    "jwt.sign(claims, '§')",
    'mysql -p§ main && mysql -p§',
    'redis-cli -a § ping redis-cli -a §',
  ]
  assertRedacts(inPlaces(places))
})

test('a label names the value of its record, past other members and tags', () => {
  const places = [
    '<input name="csrf_token" type="hidden" value="§">',
    '<meta name="csrf-token" content="§">',
    '<property name="password"><value>§</value></property>',
    '<name>db.password</name><value>§</value>',
    '<name>db.password</name>\n<value>§</value>',
    '<key>Password</key><string>§</string>',
    'password:\n  value: §',
    '<string name="api_key" translatable="false">§</string>',
    '{"ParameterKey":"DBPassword","ParameterValue":"§"}',
    'variable "db_password" { default = "§" }',
    '{"Name":"/prod/db/password","Type":"SecureString","Value":"§"}',
  ]
  assertRedacts(inPlaces(places))
  assertRedacts([
    '[{"name":"password"},{"value":"q7Zk39dXw2Pv8Rj4"}]',
    '<a name="password"/><a value="q7Zk39dXw2Pv8Rj4"/>',
    '<a name="password"><b value="q7Zk39dXw2Pv8Rj4">',
  ])
})

test('a name reaches its value past a remark, an anchor or a scheme, and in other languages', () => {
  assertRedacts(
    inPlaces([
      'Secret Access Key [None]: §',
      'Client Secret (prod): §',
      'char password[32] = "§";',
      'password: &main §',
      'password: !!str §',
      'PASSWORD += §',
      'let secret = r#"§"#;',
      'run /password:§',
      'a.yml:3:secret:§',
      'java -Dapikey=§',
      'Authorization: Acme §',
      'bindpw §',
      '{"bearer":"§"}',
      'code_verifier=§',
      'Passwort: §',
      'Contraseña: §',
      'пароль: §',
      'パスワード: §',
      '密钥是§请保密',
    ]),
  )
})

test('an odd cookie does not hide those after it', () => {
  assertRedacts(
    inPlaces([
      'Cookie: prefs={"a":1}; id=§',
      'Cookie: a=b c; id=§',
      'Cookie: user[id]=§',
      'Set-Cookie: a=1; Expires=Wed, 21 Oct 2026 07:28:00 GMT, id=§; Path=/',
      "cookies={'sid': '§'}",
    ]),
  )
})

test('a made-up secret goes where its prefix or name leaves no doubt', () => {
  assertRedacts([
    'sent Bearer «secret-token-value»',
    'Bearer «abc12345»',
    'use «sk-test-secret-value»',
    'SECRET=«918273645501»',
    "define('PGPASSWORD', '«s3cr3t-passw0rd»');",
    'credentials: "«WlKJy@nszQv*WMfu»"',
    'AZURE_KEY=«bjVVs?Y2.CEHy3yvPoE»',
    'Bearer token-based-auth',
    'sk-test-your-key-here',
    'MAX_TOKEN=10000000000',
  ])
})

test('switches, messages, patterns and paths under a secret name stay', () => {
  assertRedacts([
    'hasPassword: "sometimes"',
    'API_KEY=not_set',
    '{"password": "too short"}',
    '"password": "wachtwoord"',
    '密码：至少8个字符',
    'password: "^[a-zA-Z0-9_]{8,}$"',
    'secret: projects/123/secrets/db/versions/1',
    'privateKey = rsa2048Key',
    'FIRST_PASS=analysis',
    'EOS_TOKEN=endoftext',
    `fix-token ${'a1b2c'.repeat(8)}`,
    'arn:aws:secretsmanager:us-east-1:123456789012:secret:db-Xk3Zq9Wv',
  ])
})

test('public keys, certificates and files stay, even when wrapped', () => {
  assertRedacts([
    `ca: MIIDdTCC${alnum(200)}`,
    `p=MIGfMA0G${alnum(200)}`,
    `{"kty":"EC","kid":"${alnum(43)}","x":"${alnum(43)}","d":"«${alnum(43)}»"}`,
    `ipfs://Qm${alnum(44)}`,
    `JVBERi0x${alnum(200)}`,
    `iVBORw0KGgo${alnum(65)}\n${alnum(76)}\n${alnum(40)}\n«${alnum(40)}»`,
  ])
})

test('references, validation rules and public ids stay', () => {
  assertRedacts([
    'set PASSWORD=%DB_PASSWORD%',
    "password: 'required|min:8',",
    `Qm${alnum(44)}`,
    `/watch?v=a&list=PL${alnum(32)}`,
    'echo "$PASSWORD" | docker login --password-stdin',
  ])
})

test('colour hides no token when its escape character is spelled out or dropped', () => {
  const id = `AKIA${random.text('ABCDEFGHIJKLMNOPQRSTUVWXYZ234567', 16)}`
  assertRedacts(
    ['#x1B', '#x1b', '_x001B_', 'ESC', '^[', '␛', '\ufffd', ''].flatMap(escape => [
      `got ${escape}[31m«${id}»${escape}[39m`,
      `«${id.slice(0, 7)}${escape}[7m${id.slice(7)}»`,
    ]),
  )
})

test('no escape hides the start of a token', () => {
  const key = `sk-${random.text('0123456789abcdef', 32)}`
  assertRedacts([...'nrtbfv0'].map(letter => `a\\${letter}«${key}»`))
})

test('a drawn secret needs no digit, and may hold any sign', () => {
  assertRedacts([
    'run --password «vUss!gmdAW» -v',
    'client_secret: «zqihtunascuybqbn»',
    'token: «sfz36@vXxh7~p8s3»',
    "SECRET_KEY = '«v_n)m_fj%_$s2b7#4g*(h=3bne3i2(%(m-do!e%few-j16xh=!»'",
    'UNRESERVED_PAT = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"',
  ])
})

test('headers and URLs keep all but their credentials', () => {
  assertRedacts([
    `Authorization: Bearer «${alnum(20)}»`,
    `Authorization: Basic «${base64('user:pass')}»`,
    `Cookie: theme=dark; sid=«${alnum(20)}»; lang=en`,
    `Set-Cookie: id=«${alnum(20)}»; Path=/; Expires=Wed, 21 Oct 2026 07:28:00 GMT`,
    'https://ada:«p@ss9»@example.test/a@b',
    'https://ada:«secret»@example.test',
    `/file?X-Amz-Expires=900&X-Amz-Signature=«${random.text('0123456789abcdef', 64)}»&a=1`,
  ])
})

test('a mark replaces a disguised secret and leaves the escapes around it whole', () => {
  assertRedacts([
    `${ESC}[31m«${token}»${ESC}[39m`,
    `got${ESC}[31m«${token}»${ESC}[39m`,
    `«${token.slice(0, 9)}${ESC}[7m${token.slice(9)}»${ESC}[27m`,
    `{"out":"a\\n«${token}»\\nPASSWORD=«hunter22»\\nb"}`,
    `%3Fk%3D«${token}»%26a`,
    `&quot;«${token}»&quot;`,
    `echo «${base64(`x ${token}`)}» | base64 -d`,
  ])
})

test('a private key loses its body and keeps its lines, whole or cut short', () => {
  assertRedacts([
    `${fence('BEGIN')}\r\n«${alnum(64)}»\r\n«Qz==»\r\n${fence('END')}\r\ndone`,
    `+${fence('BEGIN')}\n+«${alnum(64)}»\n+«${alnum(11)}=»\n+${fence('END')}`,
    `1: ${fence('BEGIN')}\n2: «${alnum(64)}»\n3: «Qz7Xk2Wq9Zp»[cut]\ntest keys::loads ... OK\ncommit ${'a1'.repeat(20)}`,
    `${fence('BEGIN', 'CERTIFICATE')}\n${alnum(64)}\n${fence('END', 'CERTIFICATE')}\n${fence('BEGIN')}\n«${alnum(64)}»`,
  ])
})

test('a private key goes without its header too', () => {
  assertRedacts([
    `der «MIIEvQIBADAN${alnum(1600)}»`,
    `«b3BlbnNzaC1rZXktdjEA${alnum(2000)}»`,
    `# «${alnum(64)}»\n# «${alnum(18)}==»\n# ${fence('END')}`,
    `«${alnum(64)}»\n«${base64('the end')}»\ndone`,
    `keys/a.pem:1:«${alnum(30)}/${alnum(33)}»`,
    `secret: «${alnum(20)}»\nsha256: ${alnum(43)}=`,
  ])
})

test('a token of fixed length may end in a hyphen', () => {
  assertRedacts([`{"id":"«EAAA${alnum(59)}-»"}`, `{"id":"«pa-${alnum(42)}-»"}`])
})

test('a known value is masked in every spelling', () => {
  const value = 'plain "words" & 100%41 é😀/\\n'
  const spellings = [
    value,
    JSON.stringify(value).slice(1, -1),
    encodeURIComponent(value),
    new URLSearchParams({ v: value }).toString().slice(2),
    value.replaceAll('&', '&amp;').replaceAll('"', '&quot;'),
    value.replace(/[^]/g, unit => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
    `${value.slice(0, 3)}${ESC}[1m${value.slice(3)}`,
    ...['', 'a', 'ab'].flatMap(start => [
      base64(`${start}${value}!`),
      Buffer.from(start + value).toString('base64url'),
    ]),
  ]
  assertRedacts(
    spellings.map(spelling => `saw «${spelling}» here`),
    { knownValues: [value] },
  )
})

test('known values of several lines, of great length, or that overlap are masked whole', () => {
  const long = random.text('abcdefé', 20_000)
  assertRedacts(['«first line»\n«second line»', `a «${long}» b`, '«lemon-melon-apple»'], {
    knownValues: ['first line\nsecond line\n', long, 'lemon-melon', 'melon-apple'],
  })
})

test('a known value is masked on both sides of a break in wrapped base64', () => {
  const [first, second] = base64(`${'.'.repeat(48)}lemon-melon-apple`).match(/.{1,76}/g)
  assertRedacts([`«${first}»\n«${second}»\ndone`], { knownValues: ['lemon-melon-apple'] })
})

test('very short known values are not masked', () => {
  assertRedacts(['true 8080 seven77 «eight888»'], { knownValues: ['', 'true', '8080', 'seven77', 'eight888'] })
})

test("users' patterns mean what they mean in JavaScript", () => {
  const text = 'Acme-12 acme-7x é😀\ud800 aa\nbb  K'
  for (const pattern of [
    'acme-\\d+',
    '(?<=acme-)\\d(?!\\d)',
    '(\\w)\\1',
    'a\\nb',
    '\\ud800',
    '\\bk\\b',
    '[^\\0-\\x7f]+',
    '^',
    'É',
    '\\ud83d\\ude00',
    'b\\u{1}|\\u{61}',
  ]) {
    assert.equal(
      redact(text, { patterns: [pattern] }).text,
      text.replace(new RegExp(pattern, 'gi'), '[REDACTED]'),
      pattern,
    )
  }
})

test('a pattern that matches nothing adds no mark on a second pass', () => {
  const options = { patterns: ['x*'] }
  const once = redact('axb', options).text
  assert.equal(once, 'axb'.replace(/x*/gi, '[REDACTED]'))
  assert.deepEqual(redact(once, options), { text: once, count: 0 })
})

test('a long text is one text, wherever its pairs and secrets fall', () => {
  const pairs = '😀'.repeat(20_000)
  assertRedacts([`«.${pairs}» ${`«${token}» `.repeat(1000)}`], { knownValues: [`.${pairs}`] })
})

test('marks land in the right place after any script, pair or lone surrogate', () => {
  assertRedacts(
    Array.from({ length: 70 }, (_, length) => `${'.'.repeat(length)}😀é\ud800密 «${token}» \udc00😀 «${token}»`),
  )
})

test('an allow pattern keeps a finding, but never a known value', () => {
  assertRedacts([`fixture ${token} and «ghp_${alnum(36)}»`, 'fixture «lemon-melon»'], {
    allow: ['fixture \\S+'],
    knownValues: ['lemon-melon'],
  })
})

test('stock dummies are masked unless the caller keeps them', () => {
  const dummies = [
    'password: "«password123»"',
    'postgres://postgres:«postgres»@localhost/app',
    'DB_PASSWORD=«testpass»',
    'POSTGRES_PASSWORD: «postgres»',
  ]
  assertRedacts(dummies)
  const kept = dummies.map(line => line.replaceAll(/[«»]/g, ''))
  assertRedacts([...kept, 'password: "«Winter2931!»"', 'DB_PASSWORD=«admin8841»'], { keepDummies: true })
  assertRedacts(['password: "«password123»"'], { keepDummies: true, knownValues: ['password123'] })
})

test('bad patterns and arguments are errors up front', () => {
  assert.throws(() => redact('', { patterns: ['('] }), { code: 'INVALID_CONFIG', message: /pattern 1 of 1/ })
  assert.throws(() => redact('', { allow: ['[z-a]'] }), { code: 'INVALID_CONFIG' })
  assert.throws(() => redact('', { pattern: ['a'] }), { code: 'INVALID_ARGUMENT', message: /pattern/ })
  assert.throws(() => redact(1), { code: 'INVALID_ARGUMENT' })
  assert.throws(() => redact('', []), { code: 'INVALID_ARGUMENT', message: /expected an object/ })
  assert.throws(() => redact('', { patterns: [/a/] }), { code: 'INVALID_ARGUMENT', message: /source/ })
})

test('no error repeats a value that may be a secret', () => {
  const secret = 'lemon, expected melon'
  const messages = [
    [{ knownValues: secret }, 'invalid redact options: knownValues: expected an array'],
    [{ knownValues: [123_456_789] }, 'invalid redact options: knownValues[0]: expected a string'],
    [secret, 'invalid redact options: expected an object'],
    [{ allow: ['a', `(${secret}`] }, /^(?!.*melon)allow pattern 2 of 2 /],
  ]
  for (const [options, message] of messages) assert.throws(() => redact('', options), { message })
})

test('redacting twice changes nothing more, even in spliced text', () => {
  const texts = [...firstCorpus(4), ...secondCorpus(4), ...thirdCorpus(4), ...fourthCorpus(4)].map(row => row.text)
  const slice = text => (random.below(2) ? text : text.slice(random.below(text.length)).slice(0, random.below(120)))
  const splice = () =>
    Array.from(
      { length: 4 },
      () => slice(random.pick(texts)) + random.pick(['', ' ', '\n', '\\n', '"', '=', '%']),
    ).join('')
  for (const text of [...texts, ...Array.from({ length: 2000 }, splice)]) {
    const once = redact(text).text
    assert.deepEqual(redact(once), { text: once, count: 0 }, text)
    assert.equal(once.split('\n').length, text.split('\n').length)
  }
})

test("a password's confirmation is masked as the password is", () => {
  for (const name of ['password_confirmation', 'passwordConfirm', 'password_repeat'])
    assert.equal(redact(`{"${name}":"Summ3rRain!"}`).text, `{"${name}":"[REDACTED]"}`)
})
