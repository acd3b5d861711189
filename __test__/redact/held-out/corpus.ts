// Test corpus for a secret redactor. Exports
//   corpus(seed: number): { secrets: { name: string; text: string; secret: string }[]; harmless: { name: string; text: string }[] }
// It is model-labelled and was written without sight of the redactor's rules.
//
// In the sibling files, "@@ name" starts a text, «kind» is a generated harmless value (see values.ts),
// «!kind» is the text's one secret, and "$\{" stands for "${". A text with no «!kind» is harmless.
import { values } from './values.ts'
import cloud from './cloud.ts'
import containers from './containers.ts'
import data from './data.ts'
import build from './build.ts'
import apps from './apps.ts'
import system from './system.ts'
import platforms from './platforms.ts'

export function corpus(seed: number): {
  secrets: { name: string; text: string; secret: string }[]
  harmless: { name: string; text: string }[]
} {
  const value = values(seed)
  const secrets: { name: string; text: string; secret: string }[] = []
  const harmless: { name: string; text: string }[] = []
  for (const [family, source] of Object.entries({ cloud, containers, data, build, apps, system, platforms })) {
    for (const block of source.split('\n@@ ').slice(1)) {
      const end = block.indexOf('\n')
      const name = `${family}/${block.slice(0, end)}`
      let secret = ''
      const text = block
        .slice(end + 1)
        .trimEnd()
        .replaceAll('$\\{', '${')
        .replace(/«(!?)(\w+)»/g, (_: string, mark: string, kind: string) =>
          mark ? (secret ||= value(kind)) : value(kind),
        )
      if (secret) secrets.push({ name, text, secret })
      else harmless.push({ name, text })
    }
  }
  return { secrets, harmless }
}
