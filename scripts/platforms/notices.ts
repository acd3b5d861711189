// The licences of the crates in a binary, which ask to be passed on with it.
import { execFileSync } from 'node:child_process'
import { globSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { root } from '../steps.mjs'

interface Crate {
  name: string
  version: string
  license: string
  manifest_path: string
}

const cargo = (...args: string[]): string =>
  execFileSync('cargo', [...args, '--locked', '--quiet'], { cwd: root, encoding: 'utf8', maxBuffer: 1 << 28 })

export function notices(triple: string): string {
  const linked = new Set(
    cargo(
      'tree',
      '--package',
      'dsh-retake',
      '--target',
      triple,
      '--edges',
      'normal,no-proc-macro',
      '--prefix',
      'none',
    ).split('\n'),
  )
  const crates: Crate[] = JSON.parse(cargo('metadata', '--format-version', '1', '--filter-platform', triple)).packages
  const usersOfText = new Map<string, string[]>()
  for (const { name, version, license, manifest_path } of crates.filter(({ name, version }) =>
    linked.has(`${name} v${version}`),
  )) {
    const folder = dirname(manifest_path)
    // One level down lies the licence of bundled C code, such as zstd's.
    const files = globSync('{,*/}{LICENSE,LICENCE,COPYING,NOTICE,license}*', { cwd: folder }).filter(
      file => !/^(src|tests|sqlcipher)\b|\/COPYING/.test(file),
    )
    const texts =
      files.length > 0
        ? files.map(file => readFileSync(join(folder, file), 'utf8').trim())
        : [`The crate declares its licence as ${license}.`]
    for (const text of new Set(texts))
      usersOfText.set(text, [...(usersOfText.get(text) ?? []), `${name} ${version} (${license})`])
  }
  return [...usersOfText].map(([text, users]) => `${users.join('\n')}\n\n${text}\n`).join(`\n${'-'.repeat(80)}\n\n`)
}
