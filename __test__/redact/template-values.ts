import { corpusIntegers } from './corpus-integers.ts'

/** Seeded value makers. A kind is a name below, or an alphabet letter and a length (h40). */
export function values(seed: number, words: string[], ownFormats: Record<string, string>): (kind: string) => string {
  const int = corpusIntegers(seed)
  const l = 'abcdefghijklmnopqrstuvwxyz',
    U = l.toUpperCase(),
    d = '0123456789',
    a = l + U + d
  const sets: Record<string, string> = {
    h: d + 'abcdef',
    H: d + 'ABCDEF',
    a,
    l: l + d,
    U: U + d,
    d,
    u: a + '-_',
    z: U + '234567',
    c: a + './',
    w: l,
  }
  const of = (set: string, n: number): string => Array.from({ length: n }, () => set.charAt(int(set.length))).join('')
  const bytes = (n: number): string => btoa(String.fromCharCode(...Array.from({ length: n }, () => int(256))))
  const word = (): string => words[int(words.length)] ?? ''
  const cap = (): string => word().replace(/^./, c => c.toUpperCase())
  const json = (o: object): string => btoa(JSON.stringify(o)).replace(/=/g, '').replace(/\+/g, '-').replace(/\//g, '_')
  // A "|" splits a vendor prefix in the source and is dropped from the value.
  const formats: Record<string, string> = {
    uuid: '<h8>-<h4>-4<h3>-a<h3>-<h12>',
    akid: 'AK|IA<z16>',
    sts: 'IQoJ|b3JpZ2luX2Vj<b210>',
    ghp: 'gh|p_<a36>',
    gho: 'gh|o_<a36>',
    ghs: 'gh|s_<a36>',
    ghpat: 'git|hub_pat_11<U20>_<a59>',
    glpat: 'gl|pat-<u20>',
    glrt: 'gl|rt-<u20>',
    npm: 'np|m_<a36>',
    pypi: 'py|pi-AgEIcHlwaS5vcmc<u140>',
    gem: 'ruby|gems_<h48>',
    cargo: 'ci|o<a32>',
    nuget: 'oy|2<l43>',
    stripe: 'sk|_live_51<a97>',
    whsec: 'wh|sec_<a32>',
    slack: 'xo|xb-<d12>-<d13>-<a24>',
    sendgrid: 'S|G.<u22>.<u43>',
    openai: 'sk|-proj-<u74>T3Bl|bkFJ<u74>',
    anthropic: 'sk|-ant-api03-<u93>AA',
    hf: 'h|f_<a34>',
    google: 'AI|zaSy<u33>',
    ya: 'ya|29.a0<u160>',
    gocs: 'GOC|SPX-<u28>',
    refresh: '1/|/0g<u98>',
    azsp: '<a3>8|Q~<u34>',
    do: 'do|p_v1_<h64>',
    avns: 'AV|NS_<u19>',
    heroku: 'HR|KU-<uuid>',
    fly: 'fm|2_lJPE<b180>',
    hvs: 'hv|s.<a24>',
    hvlong: 'hv|s.CAESI<u90>',
    tfc: '<a14>.atl|asv1.<a67>',
    pulumi: 'pu|l-<h40>',
    docker: 'dckr|_pat_<u27>',
    grafana: 'gl|sa_<a32>_<h8>',
    telegram: '<d10>:A|A<u33>',
    shopify: 'shp|at_<h32>',
    doppler: 'dp|.st.prd.<a43>',
    age: 'AGE-SEC|RET-KEY-1<U58>',
    databricks: 'da|pi<h32>',
    sonar: 'sq|p_<h40>',
    tailscale: 'ts|key-auth-k<a11>CNTRL-<a32>',
    neon: 'np|g_<a12>',
    ...ownFormats,
  }
  const make = (kind: string): string => {
    const format = formats[kind]
    if (format) return format.replaceAll('|', '').replace(/<(\w+)>/g, (_, k: string) => make(k))
    switch (kind) {
      case 'pw':
        return of(l + U, 1) + of(a + '!#%*+-_^?@', 6 + int(6)) + of('!#%*^@', 1) + of(a, 5 + int(6))
      case 'wild':
        return of(a, 2) + of(a + '!#$%&*()-_=+[]{}<>:?', 14 + int(8)) + of(a, 1)
      case 'hum':
        return int(2) ? cap() + (1985 + int(42)) + '!' : cap() + '@' + of(d, 3)
      case 'soft':
        return [word() + of(d, 2), cap() + cap() + of(d, 2), word() + '_' + word() + of(d, 1)][int(3)] ?? ''
      case 'phrase':
        return [word(), word(), word(), word()].join(' ')
      case 'dash':
        return [word(), word(), word(), word()].join('-')
      case 'enc':
        return encodeURIComponent(make('pw'))
      case 'sig':
        return encodeURIComponent(bytes(32))
      case 'basic':
        return btoa(word() + ':' + make('pw'))
      case 'pw64':
        return btoa(make('pw'))
      case 'jwt':
        return [
          json({ alg: 'HS256', typ: 'JWT' }),
          json({ sub: make('uuid'), exp: 1800000000 + int(1e7) }),
          make('u43'),
        ].join('.')
      case 'body':
        return Array.from({ length: 4 }, () => bytes(48)).join('\n')
      case 'priv':
        return 'PRIV' + 'ATE KEY'
      case 'word':
        return word()
      case 'n':
        return String(1 + int(900))
      case 'ip':
        return `10.${int(32)}.${int(256)}.${1 + int(254)}`
      case 't':
        return new Date(1790000000000 + int(8e6) * 1000).toISOString().replace('.000', '')
    }
    const size = Number(kind.slice(1)),
      set = sets[kind.charAt(0)]
    if (size > 0 && kind.startsWith('b')) return bytes(size)
    if (size > 0 && set) return of(set, size)
    throw new Error(`unknown kind: ${kind}`)
  }
  return make
}
