// Other vendors, syntaxes and disguises than those of the first corpus. Model-labelled.
import { ALPHANUMERIC, seeded } from '../support/random.ts'
import type { Row } from './corpus.ts'
import { harmlessLines } from './harmless.ts'

type Wraps = Record<string, (value: string) => string | [text: string, secret: string]>

const ESC = '\u001b'
const base64 = (text: string): string => Buffer.from(text).toString('base64')
const each = (text: string, escape: (hex: string) => string): string =>
  text.replace(/./g, letter => escape(letter.charCodeAt(0).toString(16)))
const within = (before: string, secret: string, after = ''): [string, string] => [before + secret + after, secret]

export function secondCorpus(seed: number): Row[] {
  const random = seeded(seed)
  const from = (alphabet: string) => (length: number) => random.text(alphabet, length)
  const [alnum, hex, digits] = [from(ALPHANUMERIC), from('0123456789abcdef'), from('0123456789')]
  const [url, std, lower] = [from(`${ALPHANUMERIC}-_`), from(`${ALPHANUMERIC}+/`), from(ALPHANUMERIC.slice(26))]
  const uuid = (): string => [8, 4, 4, 4, 12].map(hex).join('-')
  const rows: Row[] = []
  const add = (makers: Record<string, () => string>, wraps: Wraps): void => {
    for (const [kind, make] of Object.entries(makers)) {
      for (const [context, wrap] of Object.entries(wraps)) {
        const value = make()
        const wrapped = wrap(value)
        const [text, secret] = typeof wrapped === 'string' ? [wrapped, value] : wrapped
        rows.push({ kind, context, text, secret })
      }
    }
  }

  add(
    {
      groq: () => `gsk_${alnum(52)}`,
      replicate: () => `r8_${alnum(37)}`,
      perplexity: () => `pplx-${hex(48)}`,
      moonshot: () => `sk-${alnum(48)}`,
      zhipu: () => `${hex(32)}.${alnum(16)}`,
      langsmith: () => `lsv2_pt_${hex(32)}_${hex(10)}`,
      digitalocean: () => `dop_v1_${hex(64)}`,
      databricks: () => `dapi${hex(32)}`,
      cloudflare: () => url(39) + alnum(1),
      supabase: () => `sbp_${hex(40)}`,
      shopify: () => `shpat_${hex(32)}`,
      gitlab: () => `glrt-${url(20)}`,
      docker: () => `dckr_pat_${url(27)}`,
      rubygems: () => `rubygems_${hex(48)}`,
      crates: () => `cio${alnum(32)}`,
      nuget: () => `oy2${lower(43)}`,
      square: () => `EAAA${url(60)}`,
      twilio: () => `SK${hex(32)}`,
      mailchimp: () => `${hex(32)}-us14`,
      slack: () => `xapp-1-A${digits(10)}-${digits(13)}-${hex(64)}`,
      discord: () => `${base64(`11${digits(16)}`)}.${url(6)}.${url(38)}`,
      refresh: () => `1//0g${url(98)}`,
      linear: () => `lin_api_${alnum(40)}`,
      terraform: () => `${alnum(14)}.atlasv1.${alnum(67)}`,
      stripe: () => `sk_${'test'}_${alnum(24)}`,
      unknown: () => `acme_live_${alnum(40)}`,
      shapeless: () => alnum(44),
    },
    {
      alone: value => value,
      sentence: value => `I found it in the old notes: ${value}. Try again.`,
      markdown: value => `| staging | \`${value}\` | 2026-01-02 |`,
      list: value => `args=['--verbose', '${value}']`,
      chinese: value => `请使用${value}登录`,
      'hard:grep-colour': value =>
        within('.env:3:', `${ESC}[01;31m${ESC}[K${value.slice(0, 4)}${ESC}[m${ESC}[K${value.slice(4)}`),
      'hard:escaped-colour': value => JSON.stringify({ out: `got ${ESC}[1m${value}${ESC}[0m` }),
      'hard:twice-escaped': value => JSON.stringify(JSON.stringify({ out: `a\t${value}\r\n` })),
      'hard:unicode-escapes': value =>
        within(
          '"',
          each(value, code => `\\u00${code}`),
          '"',
        ),
      'hard:entities': value =>
        within(
          '<failure message="got &quot;',
          each(value, code => `&#x${code};`),
          '&quot;"/>',
        ),
      'hard:all-percent': value =>
        within(
          '/cb?k=',
          each(value, code => `%${code}`),
        ),
      'hard:twice-percent': value => within('/a?next=%252Fb%253Fk%253D', encodeURIComponent(encodeURIComponent(value))),
      'hard:base64-json': value =>
        within('blob: ', Buffer.from(JSON.stringify({ env: 'prod', k: value })).toString('base64url')),
      'hard:base64-twice': value => within('echo ', base64(base64(value)), ' | base64 -d'),
      'hard:base64-wrapped': value => {
        const text = base64(`# settings of the staging cluster\nREGION=eu\nK=${value}\n`).replace(/.{76}/g, '$&\n')
        return [text, text.slice(60)]
      },
    },
  )

  const symbols = from(`${ALPHANUMERIC}!@#$%^&*()-_+`)
  add(
    { hex: () => hex(32), alnum: () => alnum(20), lower: () => lower(24), uuid, base64: () => `${std(43)}=` },
    {
      toml: value => `api_key = "${value}"`,
      ini: value => `aws_secret_access_key = ${value}`,
      npmrc: value => `//registry.example.test/:_authToken=${value}`,
      properties: value => `app.oauth.client-secret=${value}`,
      dockerfile: value => `ENV API_TOKEN ${value}`,
      compose: value => `      - JWT_SECRET=${value}`,
      kubernetes: value => `- name: API_KEY\n  value: "${value}"`,
      block: value => `secret: >-\n  ${value}`,
      wrapped: value => `const apiKey =\n  '${value}'`,
      element: value => `<apiKey>${value}</apiKey>`,
      appSettings: value => `<add key="ClientSecret" value="${value}" />`,
      attribute: value => `<server token="${value}"/>`,
      pair: value => `{"name":"SECRET_KEY","value":"${value}"}`,
      rust: value => `const API_KEY: &str = "${value}";`,
      go: value => `token := "${value}"`,
      php: value => `'secret' => '${value}',`,
      define: value => `define('AUTH_KEY', '${value}');`,
      environ: value => `os.environ["API_KEY"] = "${value}"`,
      keyword: value => `Client(api_key='${value}')`,
      fallback: value => `const secret = process.env.JWT_SECRET || '${value}'`,
      shellDefault: value => `: "\${API_TOKEN:-${value}}"`,
      powershell: value => `$env:API_KEY = "${value}"`,
      flag: value => `tool --token ${value} -v`,
      flagEquals: value => `tool --api-key=${value}`,
      header: value => `curl -H 'PRIVATE-TOKEN: ${value}' x`,
      azure: value => `Ocp-Apim-Subscription-Key: ${value}`,
      logfmt: value => `level=info token=${value} user=ada`,
      prose: value => `Your API key is ${value}`,
      label: value => `Secret Access Key: ${value}`,
      suffix: value => `API_KEY_BACKUP=${value}`,
      rails: value => `secret_key_base: ${value}`,
      bearer: value => `sent Bearer ${value} upstream`,
      proxy: value => `Proxy-Authorization: Negotiate ${value}`,
      setHeader: value => `req.setHeader('x-api-key', '${value}')`,
      jar: value => `set-cookie: __Host-id=${value}; Secure`,
      sas: value => within('https://a.example.test/c?sv=2024-01-01&sig=', encodeURIComponent(value), '&sp=r'),
      grep: value => `config/.env:4:SECRET_KEY=${value}`,
      'hard:xml-quotes': value => `<out>{&quot;token&quot;:&quot;${value}&quot;}</out>`,
      'hard:form': value => within('body=%7B%22secret%22%3A%22', encodeURIComponent(value), '%22%7D'),
      'hard:jq': value => `${ESC}[34;1m"apiKey"${ESC}[0m${ESC}[1;39m: ${ESC}[0;32m"${value}"${ESC}[0m`,
      'hard:base64-env': value => within('env: ', base64(`HOST=db\nAPI_KEY=${value}\n`)),
    },
  )

  add(
    {
      symbols: () => alnum(1) + symbols(16) + alnum(1),
      short: () => `${alnum(9)}7`,
      chosen: () => `Winter${digits(4)}!`,
      word: () => `marmalade${digits(2)}`,
    },
    {
      env: value => `PGPASSWORD=${value} psql`,
      yaml: value => `    password: ${value}`,
      json: value => `{"user":"a","passwd":"${value}"}`,
      maven: value => `<password>${value}</password>`,
      ado: value => `Data Source=db;User ID=sa;Password=${value};Encrypt=true`,
      mysql: value => `mysql -u root -p'${value}' app`,
      sshpass: value => `sshpass -p '${value}' ssh host`,
      docker: value => `docker login -u ci -p ${value} r.example.test`,
      sql: value => `CREATE USER app WITH PASSWORD '${value}';`,
      identified: value => `ALTER USER a IDENTIFIED BY '${value}';`,
      netrc: value => `machine example.test login ada password ${value}`,
      libpq: value => `host=db user=app password=${value} sslmode=require`,
      amqp: value => within('amqps://guest:', encodeURIComponent(value), '@mq.example.test'),
      raw: value => `postgres://app:${value}@db/app`,
      dsn: value => `app:${value}@tcp(db:3306)/app`,
      java: value => `java -Ddb.password=${value} -jar a.jar`,
      chinese: value => `数据库密码：${value}`,
      'hard:docker-auth': value => within('{"auth":"', base64(`ci:${value}`), '"}'),
    },
  )

  const fence = (word: string, label = 'PRIVATE KEY'): string => `-----${word} ${label}-----`
  const prefixed =
    (prefix: (line: number) => string) =>
    (body: string): [string, string] => [
      [fence('BEGIN'), ...body.split('\n'), fence('END')].map((line, at) => prefix(at + 1) + line).join('\n'),
      body,
    ]
  add(
    { key: () => [std(64), std(64), std(64), `${std(19)}=`].join('\n') },
    {
      numbered: prefixed(line => `${String(line).padStart(6)}\t`),
      logger: prefixed(line => `2026-01-02T03:04:0${line}Z web_1 | `),
      comment: prefixed(() => '// '),
      removed: prefixed(() => '-'),
      grep: prefixed(line => `keys/id.pem-${line}-`),
      pgp: body => `${fence('BEGIN', 'PGP PRIVATE KEY BLOCK')}\nVersion: 2\n\n${body}\n=${std(4)}`,
      encrypted: body =>
        `${fence('BEGIN', 'RSA PRIVATE KEY')}\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,${hex(32)}\n\n${body}`,
      putty: body => `Private-Lines: 4\n${body}`,
      tail: body => `${body}\n${fence('END')}`,
      spaces: body => [`KEY=${fence('BEGIN')} ${body.replaceAll('\n', ' ')} ${fence('END')}`, body],
      source: body => [[fence('BEGIN'), ...body.split('\n')].map(line => `  "${line}\\n" +`).join('\n'), body],
      'hard:base64': body => within('tls.key: ', base64(`${fence('BEGIN')}\n${body}\n${fence('END')}\n`)),
      'hard:percent': body => within(encodeURIComponent(`${fence('BEGIN')}\n`), encodeURIComponent(body)),
      'hard:xml': body => [`<out>${fence('BEGIN')}&#10;${body.replaceAll('\n', '&#10;')}</out>`, body],
    },
  )

  return [
    ...rows,
    ...harmlessLines({ alnum, hex, digits, url, std, lower, uuid, base64 }).map(text => ({ kind: 'benign', text })),
  ]
}
