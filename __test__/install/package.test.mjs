import assert from 'node:assert/strict'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { publint } from 'publint'
import { packPlatform } from '../../scripts/platforms/packages.ts'
import { targets } from '../../scripts/platforms/targets.ts'
import { projectRoot, tempDir } from '../support/files.ts'
import { packedTarball } from '../support/host.ts'
import { run } from '../support/programs.ts'
import {
  binary,
  mainTarball,
  npmInstall,
  platform,
  platformTarball,
  published,
  readJson,
  registryOf,
} from './release.ts'

const manifest = readJson(projectRoot, 'package.json')
const retakeIn = (project, ...args) => run([join(project, 'node_modules', '.bin', 'retake'), ...args], { cwd: project })
const importIn = (cwd, prelude = '') =>
  run(
    [process.execPath, '-e', `${prelude}; import('dsh-retake').catch(error => console.log(error.code, error.message))`],
    { cwd },
  )

test('publint has nothing to say about any tarball', async () => {
  for (const tarball of [await packedTarball(), mainTarball, platformTarball]) {
    const { messages } = await publint({
      pack: { tarball: new Uint8Array(readFileSync(tarball)).buffer },
      level: 'suggestion',
    })
    assert.deepEqual(messages, [], tarball)
  }
})

test('the crate, the package and the platform packages share one version', () => {
  const [main, ...platforms] = published().map(({ manifest }) => manifest)
  assert.deepEqual(main.optionalDependencies, Object.fromEntries(platforms.map(({ name, version }) => [name, version])))
  assert.equal(/^version = "(.*)"/m.exec(readFileSync(join(projectRoot, 'Cargo.toml'), 'utf8'))[1], main.version)
})

test('a binary is not packed for another system or CPU', () => {
  for (const target of targets.filter(target => !target.platform.startsWith(`${process.platform}-${process.arch}`))) {
    assert.throws(() => packPlatform(target.platform, binary, tempDir()), /is built for/)
  }
})

test('installing by name downloads the one binary that fits, and no DSH', async t => {
  const registry = await registryOf(t, published())
  const project = await npmInstall(registry, ['dsh-retake'])
  const expected = ['dsh-retake', `dsh-retake-${platform}`]
  assert.deepEqual(registry.downloads.toSorted(), expected)
  assert.deepEqual(
    readdirSync(join(project, 'node_modules')).filter(name => !name.startsWith('.')),
    expected,
  )
  assert.ok(!existsSync(join(project, 'node_modules', 'dsh-retake', `retake.${platform}.node`)))
  assert.deepEqual(await retakeIn(project, '--version'), {
    code: 0,
    stdout: `retake ${manifest.version}\n`,
    stderr: '',
  })
})

test('without its binary, the library and every command say what to install', async t => {
  const project = await npmInstall(await registryOf(t, published()), ['dsh-retake', '--omit=optional'])
  const advice = new RegExp(
    `BINARY_MISSING.* install dsh-retake-${platform}@${manifest.version}, or build it from source`,
  )
  assert.match((await importIn(project)).stdout, advice)
  for (const name of Object.keys(manifest.bin)) {
    const { code, stderr } = await run([join(project, 'node_modules', '.bin', name), '--help'])
    assert.equal(code, 1)
    assert.match(stderr, advice)
    assert.equal(stderr.trimEnd().split('\n').length, 1, stderr)
  }

  const pretend = (system, cpu) =>
    `Object.defineProperties(process, { platform: { value: '${system}' }, arch: { value: '${cpu}' } })`
  assert.match(
    (await importIn(project, pretend('freebsd', 'x64'))).stdout,
    /BINARY_MISSING .*no prebuilt core for freebsd-x64; build it from source/,
  )
  for (const { platform } of targets.filter(({ platform }) => !platform.endsWith('musl'))) {
    assert.match(
      (await importIn(project, pretend(...platform.split('-')))).stdout,
      new RegExp(`install dsh-retake-${platform}@`),
    )
  }
})

test('a damaged binary, or one from another release, is refused with the cause', async t => {
  const project = await npmInstall(await registryOf(t), [mainTarball, platformTarball])
  const folder = join(project, 'node_modules', `dsh-retake-${platform}`)

  writeFileSync(join(folder, `retake.${platform}.node`), 'not a library')
  assert.match(
    (await retakeIn(project, '--version')).stderr,
    /^retake: BINARY_UNUSABLE: cannot load .*retake\..*\.node.*install it again/,
  )

  writeFileSync(join(folder, 'package.json'), JSON.stringify({ ...readJson(folder, 'package.json'), version: '0.0.1' }))
  assert.match(
    (await retakeIn(project, '--version')).stderr,
    /^retake: BINARY_UNUSABLE: .* is at 0\.0\.1 but dsh-retake is at/,
  )
})
