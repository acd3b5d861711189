// The packages of a release: the main one, with no binary in it, and one for each platform.
import { execFileSync } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { root } from '../steps.mjs'
import { targets } from './targets.ts'

interface Manifest {
  name: string
  version: string
  [field: string]: unknown
}

interface Packed {
  filename: string
  files: { path: string }[]
}

export const packageFolder = join(root, 'target', 'packages')

const readManifest = (folder: string): Manifest => JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'))

export function tarballName(platform?: string): string {
  const { name, version } = readManifest(platform ? join('npm', platform) : '.')
  return `${name}-${version}.tgz`
}

/** The checkout's manifest cannot name the platform packages: `npm ci` fails on a version that is not published yet. */
export function packMain(destination: string): string {
  const {
    scripts: _scripts,
    devDependencies: _devDependencies,
    allowScripts: _allowScripts,
    napi: _napi,
    ...manifest
  } = readManifest('.')
  const optionalDependencies = Object.fromEntries(
    targets.map(({ platform }) => [`${manifest.name}-${platform}`, manifest.version]),
  )
  const paths = npmPack(root, '--dry-run').files.map(({ path }) => path)
  return pack({ ...manifest, optionalDependencies }, destination, staging => {
    for (const path of paths) if (!path.endsWith('.node')) cpSync(join(root, path), join(staging, path))
  })
}

export function packPlatform(platform: string, binary: string, destination: string, notices?: string): string {
  const manifest = readManifest(join('npm', platform))
  const { version } = readManifest('.')
  if (manifest.version !== version)
    throw new Error(`npm/${platform}/package.json is at ${manifest.version}, not ${version}`)
  const builtFor = systemAndCpu(readFileSync(binary))
  if (!builtFor || !platform.startsWith(builtFor))
    throw new Error(`${binary} is built for ${builtFor ?? 'an unknown system'}, not ${platform}`)
  return pack(manifest, destination, staging => {
    cpSync(binary, join(staging, `retake.${platform}.node`))
    cpSync(join(root, 'LICENSE'), join(staging, 'LICENSE'))
    if (notices) writeFileSync(join(staging, 'THIRD-PARTY-NOTICES'), notices)
    writeFileSync(
      join(staging, 'README.md'),
      `# ${manifest.name}\n\n${manifest.description}. Install \`dsh-retake\`, which brings it.\n`,
    )
  })
}

/** Read from the ELF, Mach-O or PE header. */
function systemAndCpu(binary: Buffer): string | undefined {
  const magic = binary.toString('hex', 0, 4)
  if (magic === '7f454c46') return { 0x3e: 'linux-x64', 0xb7: 'linux-arm64' }[binary.readUInt16LE(18)]
  if (magic === 'cffaedfe') return { 0x07: 'darwin-x64', 0x0c: 'darwin-arm64' }[binary.readUInt16LE(4)]
  if (magic.startsWith('4d5a')) return { 0x8664: 'win32-x64' }[binary.readUInt16LE(binary.readUInt32LE(0x3c) + 4)]
  return undefined
}

function pack(manifest: Manifest, destination: string, fill: (staging: string) => void): string {
  // npm accepts a provenance statement only from the repository that the manifest names.
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: name } = process.env
  const repository = name && { type: 'git', url: `git+${server}/${name}.git` }
  const staging = mkdtempSync(join(tmpdir(), 'retake-pack-'))
  try {
    fill(staging)
    writeFileSync(
      join(staging, 'package.json'),
      `${JSON.stringify({ ...manifest, ...(repository && { repository }) }, null, 2)}\n`,
    )
    mkdirSync(destination, { recursive: true })
    return join(destination, npmPack(staging, '--pack-destination', destination).filename)
  } finally {
    rmSync(staging, { recursive: true })
  }
}

function npmPack(cwd: string, ...args: string[]): Packed {
  const report = execFileSync('npm', ['pack', '--json', '--ignore-scripts', ...args], { cwd, encoding: 'utf8' })
  // A list up to npm 11; from npm 12, an object keyed by package name.
  return Object.values<Packed>(JSON.parse(report))[0]!
}
