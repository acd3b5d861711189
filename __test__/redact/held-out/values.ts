// Seeded value makers. Vendor prefixes are split so that secret scanners stay quiet.
import { corpusIntegers } from '../corpus-integers.ts'

const LOWER = 'abcdefghijklmnopqrstuvwxyz',
  UPPER = LOWER.toUpperCase(),
  DIGITS = '0123456789'
const ALNUM = LOWER + UPPER + DIGITS
const ALPHABETS: Record<string, string> = {
  h: DIGITS + 'abcdef',
  H: DIGITS + 'ABCDEF',
  a: ALNUM,
  l: LOWER + DIGITS,
  U: UPPER + DIGITS,
  d: DIGITS,
  u: ALNUM + '-_',
  s: ALNUM + '+/',
  B: UPPER + '234567',
}
const WORDS = (
  'amber badger candle delta ember falcon garden harbor island jungle kettle lantern meadow nickel orchid ' +
  'pepper quartz river saddle timber velvet walnut yellow zebra monkey summer dragon coffee rocket winter purple tiger'
).split(' ')

/** Returns a maker for a named kind, or for an alphabet letter and a length (`h32`); `b32` is 32 bytes in base64. */
export function values(seed: number): (kind: string) => string {
  const int = corpusIntegers(seed)
  const from = (chars: string, n: number): string =>
    Array.from({ length: n }, () => chars.charAt(int(chars.length))).join('')
  const word = (): string => WORDS[int(WORDS.length)] ?? ''
  const capital = (): string => word().replace(/^./, c => c.toUpperCase())
  const bytes = (n: number): string => String.fromCharCode(...Array.from({ length: n }, () => int(256)))
  const url64 = (s: string): string => btoa(s).replace(/=/g, '').replace(/\+/g, '-').replace(/\//g, '_')
  const wrap = (s: string, n: number): string => (s.match(new RegExp(`.{1,${n}}`, 'g')) ?? []).join('\n')
  const punctuated = (marks: string): string =>
    v('a3') + from(marks, 1) + from(ALNUM + marks + marks, 8 + int(10)) + v('a2')
  const jwt = (alg: string, n: number): string =>
    [
      JSON.stringify({ alg, typ: 'JWT' }),
      JSON.stringify({ sub: v('uuid'), iat: 1790000000 + int(9e6), exp: 1830000000 }),
      bytes(n),
    ]
      .map(url64)
      .join('.')
  const named: Record<string, () => string> = {
    uuid: () => `${v('h8')}-${v('h4')}-4${v('h3')}-${from('89ab', 1)}${v('h3')}-${v('h12')}`,
    ts: () => new Date(1790000000000 + int(8e9)).toISOString(),
    pw: () => punctuated('!#$%&*()-_=+[]{}<>:?@^'),
    django: () => from(LOWER + DIGITS + '!@#$%^&*(-_=+)', 50),
    pwsafe: () => punctuated('-_.+^%'),
    pwurl: () => encodeURIComponent(punctuated('@#$/+=!')),
    human: () => capital() + (int(2) ? capital() : '') + (1975 + int(52)) + from('!!@*', 1),
    simple: () => word() + (int(2) ? word() : '') + v('d' + (2 + int(3))),
    phrase: () => [word(), word(), word(), word()].join(' '),
    dashed: () => [word(), word(), word(), word()].join('-'),
    apppw: () => [0, 1, 2, 3].map(() => from(LOWER, 4)).join(' '),
    basic: () => btoa(`deploy:${v('a18')}`),
    pw64: () => btoa(v('pw')),
    jwt: () => jwt('HS256', 32),
    rsjwt: () => jwt('RS256', 256),
    pem: () => wrap('MIGH' + 'AgEAMBMGByqGSM49AgEGCCqGSM49AwEHBG0wawIBAQQg' + v('s136'), 64),
    pemjson: () => v('pem').replace(/\n/g, '\\n'),
    pem64: () => btoa(`-----BEGIN ${v('PK')}-----\n${v('pem')}\n-----END ${v('PK')}-----\n`),
    ssh: () => wrap(btoa('openssh-key-v1\0\0\0\0\x04none\0\0\0\x04none\0\0\0\0\0\0\0\x01' + bytes(215)), 70),
    cert: () => wrap('MIIB' + v('s380'), 64),
    sshpub: () => 'AAAAC3NzaC1lZDI1NTE5AAAAI' + from('ABCDEFGHIJKLMNOP', 1) + v('s42'),
    PK: () => 'PRIVATE' + ' KEY',
    sendgrid: () => 'S' + 'G.' + v('u22') + '.' + v('u43'),
    slack: () => 'xo' + `xb-${v('d12')}-${v('d13')}-${v('a24')}`,
    slackapp: () => 'xa' + `pp-1-A${v('U10')}-${v('d13')}-${v('h64')}`,
    ghpat: () => 'github' + `_pat_11${v('U20')}_${v('a59')}`,
    openai: () => 'sk' + `-proj-${v('u74')}T3Blb` + `kFJ${v('u74')}`,
    anthropic: () => 'sk' + '-ant-' + `api03-${v('u93')}AA`,
    azsp: () => v('a3') + '8Q' + '~' + from(ALNUM + '~._-', 34),
    telegram: () => `${v('d10')}:A` + `A${v('u33')}`,
    discord: () => `${url64('1' + v('d18'))}.${v('u6')}.${v('u38')}`,
    tfc: () => `${v('a14')}.atlas` + `v1.${v('a67')}`,
    grafana: () => 'gl' + `sa_${v('a32')}_${v('h8')}`,
    tailscale: () => 'ts' + `key-auth-k${v('a10')}CNTRL-${v('a32')}`,
    kubeadm: () => `${v('l6')}.${v('l16')}`,
    age: () => 'AGE-SECRET' + '-KEY-1' + from('QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L', 58),
  }
  const prefixed: Record<string, [string, string, string]> = {
    sts: ['IQoJb3', 'JpZ2luX2Vj', 's320'],
    ghp: ['gh', 'p_', 'a36'],
    gho: ['gh', 'o_', 'a36'],
    ghs: ['gh', 's_', 'a36'],
    glpat: ['gl', 'pat-', 'u20'],
    glrt: ['gl', 'rt-', 'u20'],
    npm: ['np', 'm_', 'a36'],
    pypi: ['py', 'pi-AgEIcHlwaS5vcmc', 'u150'],
    stripe: ['sk', '_live_', 'a99'],
    whsec: ['wh', 'sec_', 'a32'],
    gkey: ['AI', 'zaSy', 'u33'],
    ya: ['ya', '29.a0', 'u170'],
    goc: ['GOC', 'SPX-', 'u28'],
    grefresh: ['1/', '/0g', 'u98'],
    do: ['do', 'p_v1_', 'h64'],
    hvs: ['hv', 's.', 'a24'],
    hvslong: ['hv', 's.CAESI', 'u86'],
    fly: ['fm', '2_lJPE', 's180'],
    heroku: ['HR', 'KU-', 'uuid'],
    pulumi: ['pu', 'l-', 'h40'],
    docker: ['dckr', '_pat_', 'u27'],
    hf: ['h', 'f_', 'a34'],
    shopify: ['shp', 'at_', 'h32'],
    aiven: ['AV', 'NS_', 'u19'],
    neon: ['np', 'g_', 'a12'],
    pscale: ['pscale', '_pw_', 'u43'],
    crates: ['c', 'io', 'a32'],
    gem: ['ruby', 'gems_', 'h48'],
    sonar: ['sq', 'p_', 'h40'],
    bricks: ['da', 'pi', 'h32'],
    doppler: ['dp', '.st.prd.', 'a43'],
    netlify: ['nf', 'p_', 'a36'],
    linear: ['lin', '_api_', 'a40'],
    groq: ['gs', 'k_', 'a52'],
  }
  function v(kind: string): string {
    const make = named[kind],
      parts = prefixed[kind]
    if (make) return make()
    if (parts) return parts[0] + parts[1] + v(parts[2])
    const letter = kind.charAt(0),
      length = Number(kind.slice(1)),
      alphabet = ALPHABETS[letter]
    if (length > 0 && letter === 'b') return btoa(bytes(length))
    if (length > 0 && alphabet) return from(alphabet, length)
    throw new Error(`unknown kind of value: ${kind}`)
  }
  return v
}
