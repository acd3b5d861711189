// Tools that a checkout does not bring, installed once into a cache folder that all checkouts share.
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { run } from '../steps.mjs'

const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'dsh-retake')

/** The folder that `install` filled for these exact packages. An interrupted install starts again. */
export function cached(name: string, packages: string[], install: (folder: string) => void): string {
  const folder = join(cache, `${name}-${createHash('sha256').update(packages.join()).digest('hex').slice(0, 8)}`)
  const marker = join(folder, '.installed')
  if (existsSync(marker)) return folder
  rmSync(folder, { recursive: true, force: true })
  mkdirSync(cache, { recursive: true })
  install(folder)
  writeFileSync(marker, packages.join('\n'))
  return folder
}

/** The files of one release of an npm package, with no dependencies and no script run. */
export function fromNpm(release: string): string {
  const folder = cached('npm', [release], folder => {
    mkdirSync(folder)
    run('npm', ['pack', '--silent', '--pack-destination', folder, release])
    run('tar', ['-xzf', join(folder, readdirSync(folder)[0]!), '-C', folder])
  })
  return join(folder, 'package')
}

function fromCondaForge(name: string, packages: string[]): string {
  return join(
    cached(name, packages, folder =>
      run('micromamba', ['create', '-qy', '-p', folder, '-c', 'conda-forge', ...packages]),
    ),
    'bin',
  )
}

/** Each of these gives a folder for PATH. */
export function crossRust(): string {
  const libraries = [
    'aarch64-unknown-linux-gnu',
    'x86_64-apple-darwin',
    'aarch64-apple-darwin',
    'x86_64-pc-windows-msvc',
  ]
  return fromCondaForge(
    'rust',
    ['rust', 'rust-src', ...libraries.map(triple => `rust-std-${triple}`)].map(name => `${name}=1.94.0`),
  )
}

export const actionlint = (): string => fromCondaForge('actionlint', ['actionlint', 'shellcheck'])

export function zigbuild(): string {
  const packages = ['ziglang==0.17.1', 'cargo-zigbuild==0.24.1']
  const environment = cached('zig', packages, folder => {
    run('python3', ['-m', 'venv', folder])
    run(join(folder, 'bin', 'pip'), ['install', '--quiet', '--disable-pip-version-check', ...packages])
  })
  return join(environment, 'bin')
}
