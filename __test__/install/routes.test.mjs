import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { packedTarball } from '../support/host.ts'
import { run } from '../support/programs.ts'
import { mainTarball, npmInstall, platform, platformTarball, published, readJson, registryOf } from './release.ts'
import { doesThreeJobs } from './three-jobs.ts'

async function plugin(dsh, { env }, ...args) {
  const { code, stdout, stderr } = await dsh(['plugin', '--profile', 'headless', ...args], { env })
  assert.equal(code, 0, stdout + stderr)
}

test('dsh plugin add, with the tarball of a checkout', t =>
  doesThreeJobs(async dsh => plugin(dsh, await registryOf(t), 'add', await packedTarball())))

test('dsh plugin add, with a main tarball and a platform tarball', t =>
  doesThreeJobs(async dsh => plugin(dsh, await registryOf(t), 'add', mainTarball, platformTarball)))

test('dsh plugin add, by name', t =>
  doesThreeJobs(async dsh => {
    const registry = await registryOf(t, published())
    await plugin(dsh, registry, 'add', 'dsh-retake')
    assert.deepEqual(registry.downloads.toSorted(), ['dsh-retake', `dsh-retake-${platform}`])
  }))

test('npm install in a profile, with the tarball of a checkout', t =>
  doesThreeJobs(async (dsh, profile) => {
    const registry = await registryOf(t)
    await plugin(dsh, registry, 'list')
    await npmInstall(registry, [await packedTarball()], profile)
    const manifest = readJson(profile, 'package.json')
    manifest.dsh.profile.bundles.push('dsh-retake')
    writeFileSync(join(profile, 'package.json'), JSON.stringify(manifest))
  }))

test('the library and the command pass the smoke test with no DSH installed', async t => {
  const cwd = await npmInstall(await registryOf(t), [mainTarball, platformTarball])
  const { code, stdout, stderr } = await run(
    [process.execPath, '--test-reporter=tap', join(import.meta.dirname, 'smoke.mjs')],
    { cwd },
  )
  assert.equal(code, 0, stdout + stderr)
  assert.match(stdout, /^# skipped 0$/m)
})
