// The packages that a release of the current build would publish, and projects outside the checkout to install them in.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { TestContext } from 'node:test'
import { packMain, packPlatform } from '../../scripts/platforms/packages.ts'
import { projectRoot, tempDir } from '../support/files.ts'
import { run } from '../support/programs.ts'
import { startRegistry, type Published, type Registry } from './registry.ts'

const binaryName = readdirSync(projectRoot).find(name => name.startsWith(`retake.${process.platform}-${process.arch}`))!
export const platform = binaryName.split('.')[1]!
export const binary = join(projectRoot, binaryName)

export const mainTarball = packMain(tempDir())
export const platformTarball = packPlatform(platform, binary, tempDir())

export const readJson = <T>(...path: string[]): T => JSON.parse(readFileSync(join(...path), 'utf8'))

/** Every package of the release, though only this platform's can be downloaded. */
export function published(): Published[] {
  const main = JSON.parse(execFileSync('tar', ['-xzOf', mainTarball, 'package/package.json'], { encoding: 'utf8' }))
  const platforms = readdirSync(join(projectRoot, 'npm')).map(name => ({
    manifest: readJson<Published['manifest']>(projectRoot, 'npm', name, 'package.json'),
    ...(name === platform && { tarball: platformTarball }),
  }))
  return [{ manifest: main, tarball: mainTarball }, ...platforms]
}

export async function registryOf(t: TestContext, packages: Published[] = []): Promise<Registry> {
  const registry = await startRegistry(packages, tempDir())
  t.after(registry.close)
  return registry
}

export async function npmInstall(
  { env }: Registry,
  args: string[],
  cwd = tempDir({ 'package.json': '{ "type": "module" }' }),
): Promise<string> {
  const installed = await run(['npm', 'install', ...args], { cwd, env })
  assert.equal(installed.code, 0, installed.stderr)
  return cwd
}
