export interface Corpus {
  secrets: { name: string; text: string; secret: string }[]
  harmless: { name: string; text: string }[]
}

/**
 * In the family files, "§name" opens a template and its text follows after a space or a newline.
 * "!{kind}" is the secret, "@{kind}" any other generated value, "$\{" a literal dollar and brace,
 * and a line that starts with "×N " is a listing row, printed N times with fresh values.
 * A template with several secrets gives one case for each; one with none is harmless.
 */
export function fillTemplates(families: Record<string, string>, make: (kind: string) => string): Corpus {
  const out: Corpus = { secrets: [], harmless: [] }
  for (const [family, source] of Object.entries(families)) {
    for (const block of source.split('\n§').slice(1)) {
      const cut = block.search(/\s/)
      const name = `${family}/${block.slice(0, cut)}`
      const found: string[] = []
      const text = block
        .slice(cut + 1)
        .trimEnd()
        .replace(/^×(\d+) (.*)$/gm, (_, n: string, row: string) => Array<string>(Number(n)).fill(row).join('\n'))
        .replaceAll('$\\{', () => '${')
        .replace(/([!@])\{([A-Za-z]\w*)\}/g, (_, mark: string, kind: string) => {
          const value = make(kind)
          if (mark === '!') found.push(value)
          return value
        })
      if (found.length === 0) out.harmless.push({ name, text })
      found.forEach((secret, i) => out.secrets.push({ name: i ? `${name}#${i + 1}` : name, text, secret }))
    }
  }
  return out
}
